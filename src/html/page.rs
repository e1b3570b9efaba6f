//! Puts the text of a page or a deck into the theme's layout, with its styles, scripts and data.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::contents::{Listed, Quoted};
use super::payload::{DATA, FONTS, Payload, Skeleton, marked};
use super::search::{self, Deflated};
use super::{Writer, cells, page_url, script_json};
use crate::cache::{Cache, Key};
use crate::document::{Chapter, Materials, plain_text};
use crate::draw::{Drawer, Stills, View};
use crate::findings::Image;
use crate::fonts;
use crate::project::BOOK_PAGE;
use crate::source::{Error, Result, Source};
use crate::theme::Look;

/// The words that the scripts put on the page.
const SCRIPT_WORDS: [&str; 20] = [
    "at_chapter_end",
    "copied",
    "copy",
    "derived",
    "full_value",
    "link_here",
    "next",
    "no_reference",
    "no_results",
    "parameters",
    "pause",
    "play",
    "previous",
    "reference",
    "run",
    "search",
    "source",
    "speaker_notes",
    "step",
    "tolerance",
];

/// The theme's `page.html` or `slides.html`, compiled.
pub struct Layout<'a> {
    source: &'a Arc<Source>,
    pub(super) look: &'a Look,
    template: tera::Tera,
}

/// The name under which Tera knows a layout. Its ending turns escaping on.
const TEMPLATE: &str = "page.html";

impl<'a> Layout<'a> {
    pub fn of(source: &'a Arc<Source>, look: &'a Look) -> Result<Self> {
        let mut template = tera::Tera::new();
        template.add_raw_template(TEMPLATE, &source.text).map_err(|error| layout_error(&error, source))?;
        Ok(Self { source, look, template })
    }
}

fn layout_error(error: &tera::Error, source: &Arc<Source>) -> Error {
    match error.kind() {
        tera::ErrorKind::SyntaxError(report) | tera::ErrorKind::RenderingError(report) => {
            source.span(report.span().range.clone()).error(report.message())
        }
        other => Error::new(format!("cannot use {}", source.name)).note(other.to_string()),
    }
}

enum Body {
    Text(String),
    /// The place in the cache of each chapter's article.
    Articles(Vec<Key>),
}

/// A page without its large parts, which wait until it is known to be out of date.
pub struct Page<'a> {
    supplies: Supplies<'a>,
    context: tera::Context,
    body: Body,
    pub payloads: Vec<Payload>,
    /// On a site, the pictures that it links to.
    pub pictures: Vec<Arc<Image>>,
}

impl Page<'_> {
    /// Changes whenever the finished page would.
    pub fn stamp(&self) -> Result<Key> {
        let (body, articles) = match &self.body {
            Body::Text(text) => (text.as_str(), &[][..]),
            Body::Articles(keys) => ("", keys.as_slice()),
        };
        let text = self.render_around(body, &self.supplies.styles(""), "", &self.supplies.layout.look.scripts)?;
        Ok(Key::of("page", &(env!("COMPANION_PROGRAM"), Key::of_bytes(text.as_bytes()), articles, &self.payloads)))
    }

    /// One file that holds all it needs.
    pub fn finish(&self) -> Result<String> {
        let Supplies { cache, layout, .. } = self.supplies;
        let data: String = self.payloads.par_iter().map(|payload| payload.element(cache)).collect::<Result<_>>()?;
        self.render(&self.supplies.styles(fonts::FACE_CSS), &data, &layout.look.scripts)
    }

    pub fn skeleton(&self) -> Result<Skeleton> {
        let text =
            self.render(&self.supplies.styles(&marked(FONTS)), &marked(DATA), &self.supplies.layout.look.scripts)?;
        Ok(Skeleton { text: self.supplies.keep("skeleton", &text, || &text), payloads: self.payloads.clone() })
    }

    pub(super) fn render(&self, styles: &str, frames: &str, scripts: &str) -> Result<String> {
        match &self.body {
            Body::Text(text) => self.render_around(text, styles, frames, scripts),
            Body::Articles(keys) => {
                let articles = keys.par_iter().map(|key| self.supplies.cache.kept::<String>(*key));
                self.render_around(&articles.collect::<Result<String>>()?, styles, frames, scripts)
            }
        }
    }

    fn render_around(&self, body: &str, styles: &str, frames: &str, scripts: &str) -> Result<String> {
        let mut context = self.context.clone();
        for (name, text) in [("body", body), ("styles", styles), ("frames", frames), ("scripts", scripts)] {
            context.insert(name, text);
        }
        let Layout { template, source, .. } = self.supplies.layout;
        template.render(TEMPLATE, &context).map_err(|error| layout_error(&error, source))
    }
}

/// What a chapter gives to the page of the whole book.
#[derive(Serialize, Deserialize)]
pub struct Article {
    text: Key,
    pub length: usize,
    sections: Vec<Quoted>,
    payloads: Vec<Payload>,
    search: Key,
}

/// What all the pages of one layout are made from.
#[derive(Clone, Copy)]
pub struct Supplies<'a> {
    pub cache: &'a Cache,
    pub materials: &'a Materials<'a>,
    pub stills: &'a Stills,
    pub drawer: &'a Drawer<'a>,
    pub layout: &'a Layout<'a>,
    pub contents: &'a [Listed],
    /// False if no page will be finished, so that no part of one need be kept.
    pub wanted: bool,
}

impl<'a> Supplies<'a> {
    /// The place in the cache of a part that is made of `text`.
    fn keep<T: Serialize>(self, kind: &str, text: &str, part: impl FnOnce() -> T) -> Key {
        let key = Key::of(kind, &(env!("COMPANION_PROGRAM"), Key::of_bytes(text.as_bytes())));
        if self.wanted {
            self.cache.keep(key, &part());
        }
        key
    }

    /// `page` is the address of the chapter's page.
    pub(super) fn search_entry(self, chapter: &Chapter, page: &str) -> Key {
        let entry = search::entry(chapter, page);
        self.keep("search entry", &entry, || Deflated::of(&entry))
    }

    /// The frames of the figures are drawn later, and only if a page needs them.
    fn payloads(self, chapter: &Chapter) -> Result<Vec<Payload>> {
        let figures = View::all_in(chapter).map(|view| Ok(Payload::Frames(view.id(), self.drawer.frames_key(&view))));
        let cells = chapter.inventory.moving_cells.iter().map(|cell| {
            self.wanted.then(|| cells::keep_frames(cell, self.materials, self.cache)).transpose()?;
            Ok(Payload::Frames(cells::frames_id(cell), cells::frames_key(cell)))
        });
        figures.chain(cells).process_results(|payloads| payloads.unique_by(|it| it.id().to_owned()).collect())
    }

    pub fn article(self, chapter: &'a Chapter) -> Result<Article> {
        let text = Writer { chapter: None, ..self.writer(chapter) }.article(chapter, "")?.out;
        Ok(Article {
            text: self.keep("article", &text, || &text),
            length: text.len(),
            sections: Quoted::sections(chapter, self.materials),
            payloads: self.payloads(chapter)?,
            search: self.search_entry(chapter, ""),
        })
    }

    /// The whole book on one page.
    pub fn book(self, articles: &[&Article]) -> Result<Page<'a>> {
        let contents = self.contents.iter().zip(articles).map(|(listed, it)| listed.in_contents(Some(&it.sections)));
        let mut page = self.page(None, String::new())?;
        page.context.insert("contents", &contents.collect_vec());
        let frames = articles.iter().flat_map(|article| &article.payloads).unique_by(|payload| payload.id()).cloned();
        Ok(Page {
            body: Body::Articles(articles.iter().map(|article| article.text).collect()),
            payloads: frames.chain([Payload::Search(articles.iter().map(|it| it.search).collect())]).collect(),
            ..page
        })
    }

    /// On a site, its pictures are linked to, and `downloads` follows its title.
    pub fn chapter(self, chapter: &'a Chapter, position: usize, downloads: Option<&str>) -> Result<Page<'a>> {
        let writer = Writer { linked: downloads.map(|_| Vec::new()), ..self.writer(chapter) };
        let Writer { out, linked, .. } = writer.article(chapter, downloads.unwrap_or_default())?;
        let neighbour = |step: isize| self.contents.get(position.checked_add_signed(step)?).map(Listed::as_neighbour);
        let sections = Quoted::sections(chapter, self.materials);
        let entry = |(index, listed): (usize, &'a Listed)| listed.in_contents((index == position).then_some(&sections));
        let contents = self.contents.iter().enumerate().map(entry).collect_vec();
        let mut page = self.page(Some(chapter), out)?;
        page.context.insert("contents", &contents);
        page.context.insert("previous", &neighbour(-1));
        page.context.insert("next", &neighbour(1));
        Ok(Page { pictures: linked.unwrap_or_default(), ..page })
    }

    pub fn deck(self, chapter: &'a Chapter) -> Result<Page<'a>> {
        self.page(Some(chapter), self.writer(chapter).deck(chapter)?)
    }

    pub(super) fn page(self, chapter: Option<&Chapter>, body: String) -> Result<Page<'a>> {
        let Materials { project, words, .. } = self.materials;
        let context = json!({
            "language": project.language,
            "book": project.title.value,
            "book_url": page_url(BOOK_PAGE),
            "chapter": chapter.map(|chapter| plain_text(&chapter.title.content, &chapter.printed)),
            "authors": project.authors.iter().map(|author| &author.value).collect_vec(),
            "date": project.date.as_ref().map(|date| &date.value),
            "lecture": project.lecture.as_ref().map(|lecture| {
                json!({ "url": lecture.url, "title": lecture.title.as_ref().map_or(words.get("lecture"), |title| &title.value) })
            }),
            "words": words,
            "words_json": script_json(&BTreeMap::from(SCRIPT_WORDS.map(|key| (key, words.get(key))))),
            "contents": [],
            "previous": null,
            "next": null,
        });
        Ok(Page {
            supplies: self,
            context: tera::Context::from_serialize(&context)
                .map_err(|error| layout_error(&error, self.layout.source))?,
            body: Body::Text(body),
            payloads: chapter.map(|chapter| self.payloads(chapter)).transpose()?.unwrap_or_default(),
            pictures: Vec::new(),
        })
    }

    /// `faces` are the rules for the bundled fonts.
    pub(super) fn styles(self, faces: &str) -> String {
        let fonts = &self.materials.glyphs.project_fonts;
        let families = fonts.iter().map(|font| format!("{}, ", font.css_family())).unique().join("");
        let own_faces = fonts.iter().map(|font| font.face_css()).join("");
        format!("{faces}{own_faces}:root {{ --project-fonts: {families}serif; }}\n{}", self.layout.look.styles)
    }

    fn writer(self, chapter: &'a Chapter) -> Writer<'a> {
        let writer = Writer::new(self.materials, self.stills, &chapter.printed);
        Writer { chapter: Some(&chapter.name), cache: Some(self.cache), ..writer }
    }
}
