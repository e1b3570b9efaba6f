//! Writes a chapter, or the whole book, as one HTML file that needs no network.

mod blocks;
mod cells;
mod code;
mod controls;
mod figures;
mod frames;
mod inlines;
mod provenance;

use std::collections::{BTreeMap, BTreeSet};

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};
use itertools::Itertools;
use serde_json::json;

pub use frames::FrameMarkup;

use crate::cache::{Cache, Key};
use crate::document::{Block, Chapter, Heading, Materials, MovingCell, Printed, plain_text};
use crate::draw::{Frames, Stills, View};
use crate::fonts;
use crate::project::BOOK_PAGE;
use crate::source::{Error, Result, all};
use crate::theme::Theme;

/// The words that the scripts put on the page.
const SCRIPT_WORDS: [&str; 13] = [
    "copied",
    "copy",
    "derived",
    "full_value",
    "no_reference",
    "parameters",
    "pause",
    "play",
    "reference",
    "run",
    "source",
    "step",
    "tolerance",
];

/// The theme's `page.html`, compiled.
pub struct Layout<'a> {
    theme: &'a Theme,
    template: tera::Tera,
}

impl<'a> Layout<'a> {
    pub fn of(theme: &'a Theme) -> Result<Self> {
        let mut template = tera::Tera::new();
        template
            .add_raw_template("page.html", &theme.file("page.html").text)
            .map_err(|error| layout_error(&error, theme))?;
        Ok(Self { theme, template })
    }
}

/// A page without its two large parts, the bundled fonts and the frames, which wait until it is known to be out of date.
pub struct Page<'a> {
    site: Site<'a>,
    cells: Vec<&'a MovingCell>,
    context: tera::Context,
    styles: String,
    pub views: Vec<View>,
}

impl Page<'_> {
    /// Changes whenever the finished page would, given the same frames.
    pub fn stamp(&self) -> Result<Key> {
        Ok(Key::of("page", &(env!("COMPANION_PROGRAM"), Key::of_bytes(self.render("", "")?.as_bytes()))))
    }

    pub fn finish(&self, frames: &Frames) -> Result<String> {
        let script =
            |id: String, data: &str| format!("<script type=\"application/gzip\" id=\"{id}\">{data}</script>\n");
        let mut scripts = self.views.iter().map(|view| script(view.id(), frames.of(view))).join("");
        for cell in &self.cells {
            scripts += &script(cells::frames_id(cell), &cells::frames(cell, self.site.materials, self.site.cache)?);
        }
        self.render(fonts::FACE_CSS, &scripts)
    }

    fn render(&self, fonts: &str, frames: &str) -> Result<String> {
        let mut context = self.context.clone();
        context.insert("styles", &format!("{fonts}{}", self.styles));
        context.insert("frames", frames);
        let Layout { template, theme } = self.site.layout;
        template.render("page.html", &context).map_err(|error| layout_error(&error, theme))
    }
}

/// What all the pages are made from.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub cache: &'a Cache,
    pub materials: &'a Materials<'a>,
    pub stills: &'a Stills,
    pub layout: &'a Layout<'a>,
}

impl<'a> Site<'a> {
    /// The page of the chapter at `position`, or of the whole book.
    pub fn page(&self, chapters: &'a [Chapter], position: Option<usize>) -> Result<Page<'a>> {
        let Materials { project, words, glyphs, .. } = self.materials;
        let shown = position.map_or(chapters, |position| &chapters[position..=position]);
        let body: String = all(shown.iter().map(|chapter| self.writer(chapter, position.is_none()).article(chapter)))?;
        let theme = self.layout.theme;
        let neighbour = |step: isize| {
            let chapter = chapters.get(position?.checked_add_signed(step)?)?;
            let appendix = chapter.title.label.title.iter().filter(|_| chapter.is_appendix).cloned();
            let title = appendix.chain([plain_text(&chapter.title.content, &chapter.printed)]).join(": ");
            Some(json!({ "url": page_url(&chapter.name), "title": title }))
        };
        let extra_families =
            glyphs.project_fonts.iter().map(|font| format!("{}, ", font.css_family())).unique().join("");
        let extra_faces = glyphs.project_fonts.iter().map(|font| font.face_css()).join("");
        let context = json!({
            "language": project.language,
            "book": project.title.value,
            "book_url": page_url(BOOK_PAGE),
            "chapter": position.map(|_| plain_text(&shown[0].title.content, &shown[0].printed)),
            "authors": project.authors.iter().map(|author| &author.value).collect_vec(),
            "date": project.date.as_ref().map(|date| &date.value),
            "lecture": project.lecture.as_ref().map(|lecture| {
                json!({ "url": lecture.url, "title": lecture.title.as_ref().map_or(words.get("lecture"), |title| &title.value) })
            }),
            "words": words,
            "words_json": script_json(&BTreeMap::from(SCRIPT_WORDS.map(|key| (key, words.get(key))))),
            "contents": self.contents(chapters, position),
            "previous": neighbour(-1),
            "next": neighbour(1),
            "scripts": theme.scripts,
            "body": body,
        });
        Ok(Page {
            site: *self,
            cells: shown
                .iter()
                .flat_map(|chapter| &chapter.inventory.moving_cells)
                .map(|cell| &**cell)
                .unique_by(|cell| cell.key)
                .collect(),
            context: tera::Context::from_serialize(&context).map_err(|error| layout_error(&error, theme))?,
            styles: format!("{extra_faces}:root {{ --project-fonts: {extra_families}serif; }}\n{}", theme.styles),
            views: shown.iter().flat_map(View::all_in).unique_by(View::id).collect(),
        })
    }

    fn writer(&self, chapter: &'a Chapter, whole_book: bool) -> Writer<'a> {
        Writer {
            chapter: (!whole_book).then_some(&chapter.name),
            cache: Some(self.cache),
            ..Writer::new(self.materials, self.stills, &chapter.printed)
        }
    }

    /// Every chapter, with the sections of those on this page.
    fn contents(&self, chapters: &'a [Chapter], position: Option<usize>) -> Vec<serde_json::Value> {
        let describe = |(index, chapter): (usize, &'a Chapter)| {
            let is_here = position.is_none_or(|position| position == index);
            let entry = |heading: &Heading| {
                let mut writer = Writer { in_link: true, quoting: true, ..self.writer(chapter, true) };
                writer.inlines(&heading.content);
                let url = if is_here { format!("#{}", heading.label.id) } else { page_url(&chapter.name) };
                json!({ "url": url, "number": heading.label.number, "title": heading.label.title, "html": writer.out })
            };
            let sections = chapter.inventory.sections.iter().filter(|_| is_here).map(entry).collect_vec();
            json!({ "part": chapter.part.as_ref().map(entry), "title": entry(&chapter.title), "sections": sections })
        };
        chapters.iter().enumerate().map(describe).collect()
    }
}

fn page_url(chapter: &str) -> String {
    const UNSAFE: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    format!("{}.html", percent_encoding::utf8_percent_encode(chapter, UNSAFE))
}

/// JSON that cannot close the script element around it.
fn script_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data is JSON").replace('<', "\\u003c")
}

fn layout_error(error: &tera::Error, theme: &Theme) -> Error {
    let source = theme.file("page.html");
    match error.kind() {
        tera::ErrorKind::SyntaxError(report) | tera::ErrorKind::RenderingError(report) => {
            source.span(report.span().range.clone()).error(report.message())
        }
        other => Error::new(format!("cannot use {}", source.name)).note(other.to_string()),
    }
}

struct Writer<'a> {
    materials: &'a Materials<'a>,
    stills: &'a Stills,
    printed: &'a [Printed],
    /// For coloured code.
    cache: Option<&'a Cache>,
    /// The only chapter on the page, if it is not the whole book.
    chapter: Option<&'a String>,
    out: String,
    /// Notes that cannot stand where they are called, and follow the block instead.
    late_notes: Vec<(usize, &'a [Block])>,
    in_paragraph: bool,
    in_link: bool,
    in_table: bool,
    /// Writing a heading again, in the contents: no notes, and nothing to focus.
    quoting: bool,
    /// Writing a frame away from the printed setting.
    moved: bool,
    /// The runs that some figure of the chapter already has controls for.
    controlled: BTreeSet<&'a str>,
}

impl<'a> Writer<'a> {
    fn new(materials: &'a Materials<'a>, stills: &'a Stills, printed: &'a [Printed]) -> Self {
        Self {
            materials,
            stills,
            printed,
            cache: None,
            chapter: None,
            out: String::new(),
            late_notes: Vec::new(),
            in_paragraph: false,
            in_link: false,
            in_table: false,
            quoting: false,
            moved: false,
            controlled: BTreeSet::new(),
        }
    }

    fn push(&mut self, html: impl AsRef<str>) {
        self.out.push_str(html.as_ref());
    }

    fn word(&self, key: &str) -> String {
        attribute(self.materials.words.get(key)).into_owned()
    }
}
