//! Puts the text of a page or a deck into the theme's layout, with its styles, scripts and data.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::{Writer, cells, page_url, script_json, search};
use crate::cache::{Cache, Key};
use crate::document::{Chapter, Heading, Materials, MovingCell, plain_text};
use crate::draw::{Frames, Stills, View, packed};
use crate::findings::Image;
use crate::fonts;
use crate::project::BOOK_PAGE;
use crate::source::{Error, Result, Source, all};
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

/// Data that a page's scripts unpack.
#[derive(Clone)]
pub enum Payload<'a> {
    Frames(View),
    Cell(&'a MovingCell),
    /// With the address of each chapter's page.
    Search(&'a [Chapter], fn(&str) -> String),
}

impl<'a> Payload<'a> {
    fn all_in(chapters: &'a [Chapter]) -> Vec<Self> {
        let cells = chapters.iter().flat_map(|chapter| &chapter.inventory.moving_cells).map(|cell| Self::Cell(cell));
        chapters.iter().flat_map(View::all_in).map(Self::Frames).chain(cells).unique_by(Self::id).collect()
    }

    pub fn id(&self) -> String {
        match self {
            Self::Frames(view) => view.id(),
            Self::Cell(cell) => cells::frames_id(cell),
            Self::Search(..) => search::ID.to_owned(),
        }
    }

    pub fn view(&self) -> Option<View> {
        if let Self::Frames(view) = self { Some(view.clone()) } else { None }
    }

    /// Changes whenever the data would, given the same frames.
    pub fn stamp(&self) -> Key {
        let index =
            if let Self::Search(chapters, page_of) = self { search::index(chapters, page_of) } else { String::new() };
        Key::of("payload", &(env!("COMPANION_PROGRAM"), self.id(), index))
    }

    /// Gzipped JSON, in base64.
    pub fn data(&self, frames: &Frames, supplies: Supplies) -> Result<String> {
        match self {
            Self::Frames(view) => Ok(frames.of(view).to_owned()),
            Self::Cell(cell) => cells::frames(cell, supplies.materials, supplies.cache),
            Self::Search(chapters, page_of) => Ok(packed(&search::index(chapters, page_of))),
        }
    }
}

/// A page without its large parts, the bundled fonts and the data, which wait until it is known to be out of date.
pub struct Page<'a> {
    pub(super) supplies: Supplies<'a>,
    context: tera::Context,
    pub payloads: Vec<Payload<'a>>,
    /// On a site, the pictures that it links to.
    pub pictures: Vec<Arc<Image>>,
}

impl Page<'_> {
    /// Changes whenever the finished page would, given the same frames.
    pub fn stamp(&self) -> Result<Key> {
        let text = self.render(&self.supplies.styles(""), "", &self.supplies.layout.look.scripts)?;
        Ok(Key::of("page", &(env!("COMPANION_PROGRAM"), Key::of_bytes(text.as_bytes()))))
    }

    /// One file that holds all it needs.
    pub fn finish(&self, frames: &Frames) -> Result<String> {
        let script = |payload: &Payload| {
            let (id, data) = (payload.id(), payload.data(frames, self.supplies)?);
            Ok(format!("<script type=\"application/gzip\" id=\"{id}\">{data}</script>\n"))
        };
        let data = self.payloads.iter().map(script).collect::<Result<String>>()?;
        self.render(&self.supplies.styles(fonts::FACE_CSS), &data, &self.supplies.layout.look.scripts)
    }

    pub(super) fn render(&self, styles: &str, frames: &str, scripts: &str) -> Result<String> {
        let mut context = self.context.clone();
        context.insert("styles", styles);
        context.insert("frames", frames);
        context.insert("scripts", scripts);
        let Layout { template, source, .. } = self.supplies.layout;
        template.render(TEMPLATE, &context).map_err(|error| layout_error(&error, source))
    }
}

/// What all the pages of one layout are made from.
#[derive(Clone, Copy)]
pub struct Supplies<'a> {
    pub cache: &'a Cache,
    pub materials: &'a Materials<'a>,
    pub stills: &'a Stills,
    pub layout: &'a Layout<'a>,
}

impl<'a> Supplies<'a> {
    /// The whole book on one page.
    pub fn book(self, chapters: &'a [Chapter]) -> Result<Page<'a>> {
        let articles = chapters.iter().map(|chapter| self.writer(chapter, true).article(chapter, "").map(|it| it.out));
        let mut page = self.page(None, all(articles)?, json!({ "contents": self.contents(chapters, None) }))?;
        page.payloads = Payload::all_in(chapters);
        page.payloads.push(Payload::Search(chapters, |_| String::new()));
        Ok(page)
    }

    /// On a site, its pictures are linked to, and `downloads` follows its title.
    pub fn chapter(self, chapters: &'a [Chapter], position: usize, downloads: Option<&str>) -> Result<Page<'a>> {
        let chapter = &chapters[position];
        let writer = Writer { linked: downloads.map(|_| Vec::new()), ..self.writer(chapter, false) };
        let Writer { out, linked, .. } = writer.article(chapter, downloads.unwrap_or_default())?;
        let neighbour = |step: isize| {
            let chapter = chapters.get(position.checked_add_signed(step)?)?;
            let appendix = chapter.title.label.title.iter().filter(|_| chapter.is_appendix).cloned();
            let title = appendix.chain([plain_text(&chapter.title.content, &chapter.printed)]).join(": ");
            Some(json!({ "url": page_url(&chapter.name), "title": title }))
        };
        let contents = self.contents(chapters, Some(position));
        let page = self.page(
            Some(chapter),
            out,
            json!({ "contents": contents, "previous": neighbour(-1), "next": neighbour(1) }),
        )?;
        Ok(Page { pictures: linked.unwrap_or_default(), ..page })
    }

    pub fn deck(self, chapter: &'a Chapter) -> Result<Page<'a>> {
        self.page(Some(chapter), self.writer(chapter, false).deck(chapter)?, json!({}))
    }

    /// `more` holds further variables for the layout.
    pub(super) fn page(self, chapter: Option<&'a Chapter>, body: String, more: serde_json::Value) -> Result<Page<'a>> {
        let Materials { project, words, .. } = self.materials;
        let mut context = json!({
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
            "body": body,
        });
        more.as_object().into_iter().flatten().for_each(|(name, value)| context[name] = value.clone());
        Ok(Page {
            supplies: self,
            context: tera::Context::from_serialize(&context)
                .map_err(|error| layout_error(&error, self.layout.source))?,
            payloads: Payload::all_in(chapter.map_or(&[], std::slice::from_ref)),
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

    fn writer(self, chapter: &'a Chapter, whole_book: bool) -> Writer<'a> {
        Writer {
            chapter: (!whole_book).then_some(&chapter.name),
            cache: Some(self.cache),
            ..Writer::new(self.materials, self.stills, &chapter.printed)
        }
    }

    /// A heading's words, to stand inside a link.
    pub(super) fn quoted(self, chapter: &'a Chapter, heading: &'a Heading) -> String {
        let mut writer = Writer { in_link: true, quoting: true, ..self.writer(chapter, true) };
        writer.inlines(&heading.content);
        writer.out
    }

    /// Every chapter, with the sections of those on this page.
    fn contents(self, chapters: &'a [Chapter], position: Option<usize>) -> Vec<serde_json::Value> {
        let describe = |(index, chapter): (usize, &'a Chapter)| {
            let is_here = position.is_none_or(|position| position == index);
            let entry = |heading: &'a Heading| {
                let url = if is_here { format!("#{}", heading.label.id) } else { page_url(&chapter.name) };
                let html = self.quoted(chapter, heading);
                json!({ "url": url, "number": heading.label.number, "title": heading.label.title, "html": html })
            };
            let sections = chapter.inventory.sections.iter().filter(|_| is_here).map(entry).collect_vec();
            json!({ "part": chapter.part.as_ref().map(entry), "title": entry(&chapter.title), "sections": sections })
        };
        chapters.iter().enumerate().map(describe).collect()
    }
}
