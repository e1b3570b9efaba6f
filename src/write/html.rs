//! A page for each chapter, and one for the whole book.

use rayon::prelude::*;

use super::{Book, Context, Draft, Writer};
use crate::cache::Cache;
use crate::draw::Stills;
use crate::html::{Layout, Site};
use crate::project::BOOK_PAGE;
use crate::source::{Error, Result, all};

/// Has no layout if a fault in it has been reported.
struct Html<'a>(Option<Layout<'a>>, &'a Cache);

pub fn open<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Html(context.sink.accept(Layout::of(context.theme)), context.cache)))
}

impl Writer for Html<'_> {
    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let site = Site {
            cache: self.1,
            materials: book.materials,
            stills,
            layout: self.0.as_ref().ok_or_else(Error::reported)?,
        };
        let draft = |(position, name)| {
            let page = site.page(&book.chapters, position)?;
            Ok(Draft {
                name,
                stamp: page.stamp()?,
                maker: String::new(),
                views: page.views.clone(),
                warnings_known: true,
                finish: Box::new(move |frames| page.finish(frames).map(String::into_bytes)),
            })
        };
        all(book.volumes(BOOK_PAGE, "html").into_par_iter().map(draft).collect::<Vec<_>>())
    }
}
