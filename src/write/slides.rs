//! A deck for each chapter, as HTML and as PDF.

use super::html::Html;
use super::pdf::{Compiler, DECKS};
use super::{Context, Draft, Leaf, SLIDES, Scope, Share, Writer};
use crate::document::{Block, Chapter, Medium, PlotView, plain_text};
use crate::draw::{Stills, View};
use crate::source::{Diagnostics, Result, Span};

/// Below this, the back row cannot read a slide's text.
const SMALLEST_SCALE: f64 = 0.6;

struct Slides<'a> {
    html: Html<'a>,
    /// None in a preview.
    pdf: Option<Compiler<'a>>,
    /// False if the author has not asked for slides, and should hear nothing of them.
    is_asked_for: bool,
}

pub fn open<'a>(context: Context<'a>, sink: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    let html = Html::open(context, "slides.html", &context.theme.decks, sink);
    Ok(Box::new(Slides { html, pdf: Some(Compiler::open(context)?), is_asked_for: true }))
}

pub fn open_preview<'a>(context: Context<'a>, sink: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    let html = Html::open(context, "slides.html", &context.theme.decks, sink).for_preview();
    Ok(Box::new(Slides { html, pdf: None, is_asked_for: context.project.formats.contains(&SLIDES.name) }))
}

impl Slides<'_> {
    fn media(&self) -> impl Iterator<Item = Medium> {
        [Medium::HtmlSlides].into_iter().chain(self.pdf.as_ref().map(|_| DECKS.medium))
    }
}

impl Writer for Slides<'_> {
    fn circumstances(&self) -> String {
        self.pdf.as_ref().map(Compiler::circumstances).unwrap_or_default()
    }

    fn borrows(&self) -> bool {
        true
    }

    fn check(&self, leaf: &Leaf, sink: &Diagnostics) -> Result<()> {
        for chapter in self.media().filter(|_| self.is_asked_for).filter_map(|medium| leaf.shown_in(medium)) {
            for (index, block) in chapter.blocks.iter().enumerate() {
                let Block::Slide(slide) = block else { continue };
                let (fault, fate) = match slide.scale {
                    ..SMALLEST_SCALE => {
                        ("cannot be split to fit", format!("is shrunk to about {:.0}%", 100.0 * slide.scale))
                    }
                    _ if slide.is_shortened => {
                        ("is too long to be shown whole", "says that the rest is in the notes".into())
                    }
                    _ => continue,
                };
                let warning = slide
                    .span
                    .error(format!("this {fault} on the slide “{}”", plain_text(&slide.title, &chapter.printed)));
                let warning = warning.note(format!("slide {} of `{}` {fate}", index + 1, chapter.name));
                sink.warn(warning.hint("make it smaller, or mark it `.no-slide`"));
            }
        }
        self.pdf.as_ref().map_or(Ok(()), |pdf| pdf.check(leaf, DECKS, sink))
    }

    fn plots(&self, leaf: &Leaf) -> Vec<(PlotView, Span)> {
        self.media().flat_map(|medium| leaf.plots(medium)).collect()
    }

    fn chapter<'a>(&'a self, leaf: &'a Leaf<'a>, stills: &'a Stills) -> Result<(Vec<Draft<'a>>, Share)> {
        let supplies = self.html.supplies(leaf.book, leaf.materials, stills)?;
        let draft = |deck: &'a Chapter| {
            self.html.draft(supplies.deck(deck)?, &deck.name, Scope::Chapter, View::all_in(deck).collect())
        };
        let page = leaf.shown_in(Medium::HtmlSlides).map(draft).transpose()?;
        let pdf = self.pdf.as_ref().and_then(|pdf| pdf.of_chapter(leaf, stills, DECKS));
        Ok((page.into_iter().chain(pdf).collect(), Share::Nothing))
    }
}
