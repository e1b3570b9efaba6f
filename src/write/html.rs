//! A page for each chapter, and one for the whole book.

use itertools::Itertools;

use super::{Book, Context, Draft, Leaf, Scope, Share, Volume, Writer};
use crate::document::{Materials, Medium};
use crate::draw::{Stills, View};
use crate::html::{Layout, Page, Supplies};
use crate::project::BOOK_PAGE;
use crate::source::{Diagnostics, Error, Result};
use crate::theme::Look;

/// A book with more bytes of markup than this takes a browser too long to load again at every save.
const LONGEST_PREVIEWED: usize = 4_000_000;

pub struct Html<'a> {
    context: Context<'a>,
    /// `None` if a fault in it has been reported.
    layout: Option<Layout<'a>>,
    is_preview: bool,
}

impl<'c> Html<'c> {
    /// `layout` names a file of the theme.
    pub fn open(context: Context<'c>, layout: &str, look: &'c Look, sink: &Diagnostics) -> Self {
        Self { context, layout: sink.accept(Layout::of(context.theme.file(layout), look)), is_preview: false }
    }

    pub fn pages(context: Context<'c>, sink: &Diagnostics) -> Self {
        Self::open(context, "page.html", &context.theme.pages, sink)
    }

    pub fn for_preview(self) -> Self {
        Self { is_preview: true, ..self }
    }

    pub fn supplies<'a>(
        &'a self,
        book: Book<'a>,
        materials: &'a Materials,
        stills: &'a Stills,
    ) -> Result<Supplies<'a>> {
        let (layout, wanted) = (self.layout.as_ref().ok_or_else(Error::reported)?, self.context.wanted && book.wanted);
        let Book { drawer, contents, .. } = book;
        Ok(Supplies { cache: self.context.cache, materials, stills, drawer, layout, contents, wanted })
    }

    /// A page that is one file.
    pub fn draft<'a>(&self, page: Page<'a>, stem: &str, scope: Scope, views: Vec<View>) -> Result<Draft<'a>> {
        let (stamp, skeleton) = (page.stamp()?, self.is_preview.then(|| page.skeleton()).transpose()?);
        let finish = Box::new(move || page.finish().map(String::into_bytes));
        Ok(Draft { views, skeleton, ..Draft::new(format!("{stem}.html"), scope, stamp, finish) })
    }
}

pub fn open_pages<'a>(context: Context<'a>, sink: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Html::pages(context, sink)))
}

pub fn open_preview<'a>(context: Context<'a>, sink: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Html::pages(context, sink).for_preview()))
}

impl Writer for Html<'_> {
    fn chapter<'a>(&'a self, leaf: &'a Leaf<'a>, stills: &'a Stills) -> Result<(Vec<Draft<'a>>, Share)> {
        let (supplies, chapter) = (self.supplies(leaf.book, leaf.materials, stills)?, leaf.notes(Medium::Html));
        let own = || {
            let page = supplies.chapter(chapter, leaf.position, None)?;
            self.draft(page, &chapter.name, Scope::Chapter, View::all_in(chapter).collect())
        };
        let (draft, article) = rayon::join(own, || supplies.article(chapter));
        Ok((vec![draft?], Share::Article(article?)))
    }

    fn volume<'a>(&'a self, volume: &'a Volume<'a>) -> Result<Option<Vec<Draft<'a>>>> {
        let article = |share: &&'a Share| if let Share::Article(article) = share { Some(article) } else { None };
        let articles = volume.shares.iter().filter_map(article).collect_vec();
        let whole = || {
            let page = self.supplies(volume.book, volume.materials, volume.stills)?.book(&articles)?;
            let views = volume.leaves.iter().flat_map(|leaf| View::all_in(leaf.notes(Medium::Html)));
            self.draft(page, BOOK_PAGE, Scope::Book, views.collect())
        };
        let lecture = if self.is_preview { None } else { volume.lecture()? };
        let is_left_out = self.is_preview && articles.iter().map(|it| it.length).sum::<usize>() > LONGEST_PREVIEWED;
        Ok(Some((!is_left_out).then(whole).transpose()?.into_iter().chain(lecture).collect()))
    }
}
