//! A deck for each chapter, as HTML and as PDF.

use rayon::prelude::*;

use super::html::{self, Html};
use super::pdf::{Compiler, DECKS};
use super::{Book, Context, Draft, SLIDES, Scope, Writer};
use crate::document::{Block, Medium, PlotView, plain_text};
use crate::draw::Stills;
use crate::source::{Diagnostics, Result, Span, all};

/// Below this, the back row cannot read a slide's text.
const SMALLEST_SCALE: f64 = 0.6;

struct Slides<'a> {
    html: Html<'a>,
    /// None in a preview.
    pdf: Option<Compiler<'a>>,
    /// None if the author has not asked for slides, and should hear nothing of them.
    sink: Option<&'a Diagnostics>,
}

pub fn open<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    let html = Html::open(context, "slides.html", &context.theme.decks);
    Ok(Box::new(Slides { html, pdf: Some(Compiler::open(context)?), sink: Some(context.sink) }))
}

pub fn open_preview<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    let html = Html::open(context, "slides.html", &context.theme.decks);
    Ok(Box::new(Slides {
        html,
        pdf: None,
        sink: context.project.formats.contains(&SLIDES.name).then_some(context.sink),
    }))
}

impl Slides<'_> {
    fn media(&self) -> impl Iterator<Item = Medium> {
        [Medium::HtmlSlides].into_iter().chain(self.pdf.as_ref().map(|_| DECKS.medium))
    }
}

impl Writer for Slides<'_> {
    fn check(&self, book: &Book) -> Result<()> {
        let Some(sink) = self.sink else { return Ok(()) };
        for chapter in self.media().flat_map(|medium| book.chapters(medium)) {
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
        self.pdf.as_ref().map_or(Ok(()), |pdf| pdf.check(book, DECKS))
    }

    fn plots(&self, book: &Book) -> Vec<(PlotView, Span)> {
        self.media().flat_map(|medium| book.plots(medium)).collect()
    }

    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let supplies = self.html.supplies(book, stills)?;
        let decks = book.chapters(Medium::HtmlSlides).par_iter();
        let decks =
            decks.map(|chapter| html::draft(supplies.deck(chapter)?, &chapter.name, Scope::Chapter(&chapter.name)));
        let mut drafts: Vec<_> = all(decks.collect::<Vec<_>>())?;
        drafts.extend(self.pdf.iter().flat_map(|pdf| pdf.series(book, stills, DECKS)));
        Ok(drafts)
    }
}
