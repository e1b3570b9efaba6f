//! A PDF for each chapter and one for the whole book; and each chapter's two sheets.

use itertools::Itertools;

use super::{Book, Context, Draft, Leaf, Scope, Share, Volume, Writer};
use crate::cache::Key;
use crate::document::{Materials, Medium, PlotView};
use crate::draw::{self, Stills};
use crate::pdf::{self, Form, Manuscript, Supplies, Typst};
use crate::project::BOOK_PDF;
use crate::source::{Diagnostics, Error, Result, Span, all};

/// A PDF of each chapter: what it holds, how it is set, and what follows the chapter's name.
#[derive(Clone, Copy)]
pub struct Series {
    pub medium: Medium,
    form: Form,
    pub ending: &'static str,
}

pub const NOTES: Series = Series { medium: Medium::Pdf, form: Form::Chapter, ending: ".pdf" };
pub const DECKS: Series = Series { medium: Medium::PdfSlides, form: Form::Deck, ending: ".pdf" };
pub const PROBLEMS: Series = Series { medium: Medium::Problems, form: Form::Sheet, ending: "-problems.pdf" };
pub const SOLUTIONS: Series = Series { medium: Medium::Solutions, form: Form::Sheet, ending: "-solutions.pdf" };

/// Turns manuscripts into drafts.
pub struct Compiler<'a> {
    pub context: Context<'a>,
    /// `None` if no PDF is wanted.
    typst: Option<Typst>,
    /// Seconds since 1970.
    created: i64,
}

impl<'c> Compiler<'c> {
    pub fn open(context: Context<'c>) -> Result<Self> {
        let typst = context.wanted.then(|| Typst::find(context.cache)).transpose()?;
        Ok(Self { context, typst, created: pdf::creation_time(context.project)? })
    }

    fn maker(&self) -> String {
        self.typst.as_ref().map(|typst| typst.version.clone()).unwrap_or_default()
    }

    pub fn circumstances(&self) -> String {
        format!("{} {}", self.maker(), self.created)
    }

    fn supplies<'a>(&'a self, materials: &'a Materials<'a>, stills: &'a Stills) -> Supplies<'a> {
        Supplies { materials, stills, theme: self.context.theme, created: self.created }
    }

    /// A browser finds a font of its own for any character, but a PDF has only those of the project.
    pub fn check(&self, leaf: &Leaf, series: Series, sink: &Diagnostics) -> Result<()> {
        let (Some(chapter), materials) = (leaf.shown_in(series.medium), leaf.materials) else { return Ok(()) };
        let shown = || {
            let stills = draw::blank_stills(chapter);
            let form = if series.form == Form::Chapter { Form::Book } else { series.form };
            let manuscript = Manuscript::of(&[chapter], form, self.supplies(materials, &stills));
            let in_plots = stills.keys().flat_map(|view| draw::characters(view, materials));
            manuscript.characters().into_iter().chain(in_plots).chain(materials.glyphs.forgiven()).collect()
        };
        materials.glyphs.refuse_among(shown, sink)
    }

    pub fn of_chapter<'a>(&'a self, leaf: &'a Leaf<'a>, stills: &'a Stills, series: Series) -> Option<Draft<'a>> {
        let chapter = leaf.shown_in(series.medium)?;
        let manuscript = Manuscript::of(&[chapter], series.form, self.supplies(leaf.materials, stills));
        Some(self.draft(manuscript, format!("{}{}", chapter.name, series.ending), Scope::Chapter, leaf.book, leaf.late))
    }

    pub fn draft<'a>(
        &'a self,
        manuscript: Manuscript<'a>,
        name: String,
        scope: Scope,
        book: Book,
        sink: &'a Diagnostics,
    ) -> Draft<'a> {
        let Context { cache, progress, wanted, .. } = self.context;
        let (stamp, maker) = (manuscript.stamp(), self.maker());
        // What is kept is typst's own text, since a chapter's lines can move while its PDF stays the same.
        let log_key = Key::of("typst log", &(stamp, &maker));
        let log: Option<String> = (wanted && book.wanted).then(|| cache.get(log_key)).flatten();
        if let Some(log) = &log {
            manuscript.report(log, sink);
        }
        let item = name.clone();
        let finish = Box::new(move || {
            progress.begin("Typesetting", 1);
            let (pdf, log) =
                self.typst.as_ref().expect("only a wanted draft is finished").compile(&manuscript, &item, sink)?;
            cache.put(log_key, &log);
            progress.advance(&item);
            Ok(pdf)
        });
        Draft { maker, warnings_known: log.is_some(), ..Draft::new(name, scope, stamp, finish) }
    }
}

struct Notes<'a>(Compiler<'a>);

pub fn open_notes<'a>(context: Context<'a>, _: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Notes(Compiler::open(context)?)))
}

impl Writer for Notes<'_> {
    fn circumstances(&self) -> String {
        self.0.circumstances()
    }

    fn check(&self, leaf: &Leaf, sink: &Diagnostics) -> Result<()> {
        self.0.check(leaf, NOTES, sink)
    }

    fn chapter<'a>(&'a self, leaf: &'a Leaf<'a>, stills: &'a Stills) -> Result<(Vec<Draft<'a>>, Share)> {
        let (chapter, supplies) = (leaf.notes(NOTES.medium), self.0.supplies(leaf.materials, stills));
        let in_book = || Manuscript::of(&[chapter], Form::Book, supplies).stamp();
        let (draft, stamp) = rayon::join(|| self.0.of_chapter(leaf, stills, NOTES), in_book);
        Ok((Vec::from_iter(draft), Share::Stamp(stamp)))
    }

    /// The stamp comes from the shares, so that the file in place can be judged without reading the book.
    fn volume<'a>(&'a self, volume: &'a Volume<'a>) -> Result<Option<Vec<Draft<'a>>>> {
        let (name, stamp) = (format!("{BOOK_PDF}.pdf"), Key::of("book", &volume.shares));
        let whole = if volume.is_asked_for {
            if !volume.is_read() {
                return Ok(None);
            }
            let chapters = volume.leaves.iter().map(|leaf| leaf.notes(NOTES.medium)).collect_vec();
            let manuscript = Manuscript::of(&chapters, Form::Book, self.0.supplies(volume.materials, volume.stills));
            Draft { stamp, ..self.0.draft(manuscript, name, Scope::Book, volume.book, volume.sink) }
        } else {
            Draft::new(name, Scope::Book, stamp, Box::new(|| Err(Error::new("the whole book was not asked for"))))
        };
        Ok(Some([whole].into_iter().chain(volume.lecture()?).collect()))
    }
}

struct Sheets<'a>(Compiler<'a>);

pub fn open_sheets<'a>(context: Context<'a>, _: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Sheets(Compiler::open(context)?)))
}

impl Writer for Sheets<'_> {
    fn circumstances(&self) -> String {
        self.0.circumstances()
    }

    fn borrows(&self) -> bool {
        true
    }

    fn check(&self, leaf: &Leaf, sink: &Diagnostics) -> Result<()> {
        all([PROBLEMS, SOLUTIONS].map(|series| self.0.check(leaf, series, sink)))
    }

    fn plots(&self, leaf: &Leaf) -> Vec<(PlotView, Span)> {
        [PROBLEMS, SOLUTIONS].map(|series| leaf.plots(series.medium)).concat()
    }

    fn chapter<'a>(&'a self, leaf: &'a Leaf<'a>, stills: &'a Stills) -> Result<(Vec<Draft<'a>>, Share)> {
        let sheets = [PROBLEMS, SOLUTIONS].into_iter().filter_map(|series| self.0.of_chapter(leaf, stills, series));
        Ok((sheets.collect(), Share::Nothing))
    }

    fn volume<'a>(&'a self, volume: &'a Volume<'a>) -> Result<Option<Vec<Draft<'a>>>> {
        Ok(Some(Vec::from_iter(volume.lecture()?)))
    }
}
