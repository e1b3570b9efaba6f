//! A PDF for each chapter and one for the whole book; and each chapter's two sheets.

use rayon::prelude::*;

use super::{Book, Context, Draft, Scope, Writer};
use crate::cache::Key;
use crate::document::Medium;
use crate::draw::{self, Stills};
use crate::pdf::{self, Form, Manuscript, Supplies, Typst};
use crate::project::BOOK_PDF;
use crate::source::{Result, all};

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

    fn supplies<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Supplies<'a> {
        Supplies { materials: book.materials, stills, theme: self.context.theme, created: self.created }
    }

    /// A browser finds a font of its own for any character, but a PDF has only those of the project.
    pub fn check(&self, book: &Book, series: Series) -> Result<()> {
        let (chapters, materials) = (book.chapters(series.medium), book.materials);
        let shown = || {
            let stills = draw::blank_stills(chapters);
            let form = if series.form == Form::Chapter { Form::Book } else { series.form };
            let manuscript = Manuscript::of(chapters, form, self.supplies(book, &stills));
            let in_plots = stills.keys().flat_map(|view| draw::characters(view, materials));
            manuscript.characters().into_iter().chain(in_plots).chain(materials.glyphs.forgiven()).collect()
        };
        materials.glyphs.refuse_among(shown, self.context.sink)
    }

    pub fn series<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills, series: Series) -> Vec<Draft<'a>> {
        let drafts = book.chapters(series.medium).par_iter().map(|chapter| {
            let manuscript = Manuscript::of(std::slice::from_ref(chapter), series.form, self.supplies(book, stills));
            self.draft(manuscript, format!("{}{}", chapter.name, series.ending), Scope::Chapter(&chapter.name), book)
        });
        drafts.collect()
    }

    pub fn draft<'a>(&'a self, manuscript: Manuscript<'a>, name: String, scope: Scope<'a>, book: &Book) -> Draft<'a> {
        let Context { cache, progress, sink, wanted, .. } = self.context;
        let stamp = manuscript.stamp();
        let maker = self.typst.as_ref().map(|typst| typst.version.clone()).unwrap_or_default();
        // What is kept is typst's own text, since a chapter's lines can move while its PDF stays the same.
        let log_key = Key::of("typst log", &(stamp, &maker));
        let log: Option<String> = (wanted && book.wanted).then(|| cache.get(log_key)).flatten();
        if let Some(log) = &log {
            manuscript.report(log, sink);
        }
        let item = name.clone();
        let finish = Box::new(move |_: &_| {
            progress.begin("Typesetting", 1);
            let (pdf, log) =
                self.typst.as_ref().expect("only a wanted draft is finished").compile(&manuscript, &item, sink)?;
            cache.put(log_key, &log);
            progress.advance(&item);
            Ok(pdf)
        });
        Draft { name, scope, stamp, maker, views: Vec::new(), warnings_known: log.is_some(), finish }
    }
}

struct Notes<'a>(Compiler<'a>);

pub fn open_notes<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Notes(Compiler::open(context)?)))
}

impl Writer for Notes<'_> {
    fn check(&self, book: &Book) -> Result<()> {
        self.0.check(book, NOTES)
    }

    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let whole = || {
            let manuscript = Manuscript::of(book.chapters(NOTES.medium), Form::Book, self.0.supplies(book, stills));
            self.0.draft(manuscript, format!("{BOOK_PDF}.pdf"), Scope::Book, book)
        };
        let (whole, each) = rayon::join(whole, || self.0.series(book, stills, NOTES));
        Ok([whole].into_iter().chain(each).chain(book.lecture()?).collect())
    }
}

struct Sheets<'a>(Compiler<'a>);

pub fn open_sheets<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Sheets(Compiler::open(context)?)))
}

impl Writer for Sheets<'_> {
    fn check(&self, book: &Book) -> Result<()> {
        all([PROBLEMS, SOLUTIONS].map(|series| self.0.check(book, series)))
    }

    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let sheets = [PROBLEMS, SOLUTIONS].into_iter().flat_map(|series| self.0.series(book, stills, series));
        Ok(sheets.chain(book.lecture()?).collect())
    }
}
