//! A PDF for each chapter, and one for the whole book.

use rayon::prelude::*;

use super::{Book, Context, Draft, Writer};
use crate::cache::Key;
use crate::draw::{self, Stills};
use crate::pdf::{self, Manuscript, Typst};
use crate::project::BOOK_PDF;
use crate::source::Result;

struct Pdf<'a> {
    context: Context<'a>,
    /// `None` if no PDF is wanted.
    typst: Option<Typst>,
    /// Seconds since 1970.
    created: i64,
}

pub fn open<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    let typst = context.wanted.then(|| Typst::find(context.cache)).transpose()?;
    Ok(Box::new(Pdf { context, typst, created: pdf::creation_time(context.project)? }))
}

impl Writer for Pdf<'_> {
    /// A browser finds a font of its own for any character, but a PDF has only those of the project.
    fn check(&self, Book { chapters, materials, .. }: &Book) -> Result<()> {
        materials.glyphs.refuse_among(
            || {
                let stills = draw::blank_stills(chapters);
                let manuscript = Manuscript::of(chapters, None, materials, &stills, self.context.theme, self.created);
                let in_plots = stills.keys().flat_map(|view| draw::characters(view, materials));
                manuscript.characters().into_iter().chain(in_plots).chain(materials.glyphs.forgiven()).collect()
            },
            self.context.sink,
        )
    }

    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let Context { theme, cache, progress, sink, .. } = self.context;
        let draft = |(position, name): (Option<usize>, String)| {
            let manuscript = Manuscript::of(&book.chapters, position, book.materials, stills, theme, self.created);
            let stamp = manuscript.stamp();
            let maker = self.typst.as_ref().map(|typst| typst.version.clone()).unwrap_or_default();
            // What is kept is typst's own text, since a chapter's lines can move while its PDF stays the same.
            let log_key = Key::of("typst log", &(stamp, &maker));
            let log: Option<String> = book.wanted.then(|| cache.get(log_key)).flatten();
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
            Draft { name, stamp, maker, views: Vec::new(), warnings_known: log.is_some(), finish }
        };
        Ok(book.volumes(BOOK_PDF, "pdf").into_par_iter().map(draft).collect())
    }
}
