//! A page for each chapter, and one for the whole book.

use rayon::prelude::*;

use super::{Book, Context, Draft, Scope, Writer};
use crate::cache::Cache;
use crate::document::Medium;
use crate::draw::Stills;
use crate::html::{Layout, Page, Payload, Supplies};
use crate::project::BOOK_PAGE;
use crate::source::{Error, Result, all};
use crate::theme::Look;

/// Has no layout if a fault in it has been reported.
pub struct Html<'a>(Option<Layout<'a>>, &'a Cache);

impl<'c> Html<'c> {
    /// `layout` names a file of the theme.
    pub fn open(context: Context<'c>, layout: &str, look: &'c Look) -> Self {
        Self(context.sink.accept(Layout::of(context.theme.file(layout), look)), context.cache)
    }

    pub fn supplies<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Supplies<'a>> {
        let layout = self.0.as_ref().ok_or_else(Error::reported)?;
        Ok(Supplies { cache: self.1, materials: book.materials, stills, layout })
    }
}

/// A page that is one file.
pub fn draft<'a>(page: Page<'a>, stem: &str, scope: Scope<'a>) -> Result<Draft<'a>> {
    let (stamp, views) = (page.stamp()?, page.payloads.iter().filter_map(Payload::view).collect());
    let finish = Box::new(move |frames: &_| page.finish(frames).map(String::into_bytes));
    Ok(Draft::new(format!("{stem}.html"), scope, stamp, views, finish))
}

pub fn open_pages<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Html::open(context, "page.html", &context.theme.pages)))
}

impl Writer for Html<'_> {
    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let (supplies, chapters) = (self.supplies(book, stills)?, book.chapters(Medium::Html));
        let whole = rayon::iter::once(()).map(|()| draft(supplies.book(chapters)?, BOOK_PAGE, Scope::Book));
        let each = chapters.par_iter().enumerate().map(|(position, chapter)| {
            draft(supplies.chapter(chapters, position, None)?, &chapter.name, Scope::Chapter(&chapter.name))
        });
        all(whole.chain(each).chain(book.lecture().transpose()).collect::<Vec<_>>())
    }
}
