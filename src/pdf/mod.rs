//! Writes the whole book, a chapter, a sheet or a deck as Typst, and has the typst CLI make it a PDF.

mod blocks;
mod figures;
mod floats;
mod inlines;
mod install;
mod jpeg;
mod log;
mod slides;
mod tables;
mod typst;

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use itertools::Itertools;

pub use install::install;
pub use typst::{Typst, creation_time};

use crate::cache::Key;
use crate::document::{Chapter, Environment, Materials, Printed, STAND_IN, plain_text};
use crate::draw::Stills;
use crate::findings::parse_svg;
use crate::source::{Source, Span};
use crate::svg;
use crate::theme::Theme;

/// What the text calls. They are imported by name, so that a theme's other names cannot hide those of Typst's math.
const THEME_FUNCTIONS: &str = "\
    algorithm, aligned, anchor, bookmarked, boxed, cell-output, checks-table, data-frame, data-table, definitions, \
    displayed, exhibit, figure-blocks, fit-page, fitted-table, floating, in-line, labelled-works, lead-in, listing, \
    margin-block, new-chapter, note, note-mark, notes, notice, part, power, readouts, rule, run-in, section, \
    see-solution, side-by-side, work";

/// What a deck calls besides, or instead.
const DECK_FUNCTIONS: &str = "\
    algorithm, boxed, cell-output, data-frame, data-table, deck, displayed, exhibit, fit-page, fitted-table, \
    in-line, labelled-works, listing, readouts, side-by-side, slide, work";

/// The standards make typst refuse what it would otherwise hide, such as a missing glyph.
const DOCUMENT: &[&str] = &["--pdf-standard=ua-1,a-2b"];
/// pdfTeX warns of any later version, and drops the tags.
const PICTURE: &[&str] = &["--pdf-standard=1.5", "--no-pdf-tags"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// All the chapters, with a title page.
    Book,
    Chapter,
    /// As a chapter, but solutions stay where they stand.
    Sheet,
    Deck,
}

/// What all the PDFs of a build are made from.
#[derive(Clone, Copy)]
pub struct Supplies<'a> {
    pub materials: &'a Materials<'a>,
    pub stills: &'a Stills,
    pub theme: &'a Theme,
    /// Seconds since 1970.
    pub created: i64,
}

/// All that typst needs to make one PDF.
pub struct Manuscript<'a> {
    main: String,
    theme: &'a [(String, Arc<Source>)],
    /// Pictures and fonts, by file name.
    files: Vec<(String, Cow<'a, [u8]>)>,
    /// From each of these offsets in `main`, the part of a chapter that is being set.
    origins: Vec<(usize, Span)>,
    created: i64,
    /// typst's arguments for the kind of PDF.
    standard: &'static [&'static str],
}

impl<'a> Manuscript<'a> {
    fn blank(materials: &'a Materials<'a>) -> Self {
        let fonts = materials.glyphs.project_fonts.iter().enumerate();
        let files = fonts.map(|(index, font)| (format!("font-{index}.otf"), font.bytes.as_slice().into())).collect();
        Self { main: String::new(), theme: &[], files, origins: Vec::new(), created: 0, standard: PICTURE }
    }

    /// A picture on a page of its own size: `width` in mm, or else the picture's own.
    pub fn of_picture(
        bytes: &[u8],
        extension: &str,
        width: Option<f64>,
        span: &Span,
        materials: &'a Materials<'a>,
    ) -> Self {
        let (name, width) = (format!("picture.{extension}"), width.map_or("auto".into(), |mm| format!("{mm:.2}mm")));
        let main = format!(
            "#set document(date: none)\n#set page(width: auto, height: auto, margin: 0pt, fill: none)\n\
             #image({}, width: {width})\n",
            string(&name)
        );
        let mut manuscript = Self { main, origins: vec![(0, span.clone())], ..Self::blank(materials) };
        manuscript.files.push((name, svg::printable(bytes).into_owned().into()));
        manuscript
    }

    /// Unless the form is a book, `shown` is one chapter.
    pub fn of(shown: &[&'a Chapter], form: Form, Supplies { materials, stills, theme, created }: Supplies<'a>) -> Self {
        let (look, imports, frame) = match form {
            Form::Deck => (&theme.decks, format!("#import \"slides.typ\": {DECK_FUNCTIONS}\n"), "deck"),
            _ => (&theme.pages, String::new(), "notes"),
        };
        let main = format!(
            "#import \"notes.typ\": {THEME_FUNCTIONS}\n{imports}{}\n#show: {frame}.with({})\n",
            crate::math::TYPST_PRELUDE,
            settings(materials, shown.first().copied().filter(|_| form != Form::Book))
        );
        let mut writer = Writer {
            manuscript: Self { main, theme: &look.typst, created, standard: DOCUMENT, ..Self::blank(materials) },
            materials,
            stills,
            only_chapter: shown.first().filter(|_| form != Form::Book).map(|chapter| &chapter.name),
            form,
            printed: &[],
            solutions: VecDeque::new(),
            solution_count: 0,
            in_link: false,
            quoting: false,
            marks_only: false,
            in_note: false,
            in_table: false,
            share: 1.0,
            undrawable: materials.glyphs.forgiven(),
        };
        shown.iter().for_each(|chapter| writer.chapter(chapter));
        writer.manuscript
    }

    /// All the files that typst is given, by name.
    fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let theme = self.theme.iter().map(|(name, source)| (name.as_str(), source.text.as_bytes()));
        let others = self.files.iter().map(|(name, bytes)| (name.as_str(), &**bytes));
        [("main.typ", self.main.as_bytes())].into_iter().chain(theme).chain(others)
    }

    /// Changes whenever the PDF would, given the same typst.
    pub fn stamp(&self) -> Key {
        let contents = self.files().map(|(_, bytes)| Key::of_bytes(bytes)).collect_vec();
        Key::of("pdf", &(contents, self.created, typst::ARGUMENTS, self.standard))
    }

    /// Every character of the text, and of the text in pictures.
    pub fn characters(&self) -> BTreeSet<char> {
        let mut characters: BTreeSet<char> = self.main.chars().collect();
        for picture in self.files.iter().filter_map(|(_, bytes)| parse_svg(bytes)) {
            characters.extend(picture.descendants().filter_map(|node| node.text()).flat_map(str::chars));
        }
        characters
    }
}

/// A Typst string literal. All text goes through here, so none is ever read as markup.
fn string(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    format!("\"{escaped}\"")
}

fn optional(text: Option<&String>) -> String {
    text.map_or("none".into(), |text| string(text))
}

/// The arguments of the theme's `notes` function.
fn settings(materials: &Materials, chapter: Option<&Chapter>) -> String {
    let Materials { project, words, glyphs, .. } = materials;
    let array = |items: Vec<&String>| format!("({})", items.into_iter().map(|item| string(item) + ",").join(""));
    let mut subtags = project.language.split('-').map(str::to_owned);
    let (language, region) = (subtags.next(), subtags.find(|subtag| subtag.len() == 2));
    let lecture = project.lecture.as_ref().map_or("none".into(), |lecture| {
        let title = lecture.title.as_ref().map_or(words.get("lecture"), |title| &title.value);
        format!("(title: {}, url: {})", string(title), string(&lecture.url))
    });
    [
        ("book", string(&project.title.value)),
        ("chapter", optional(chapter.map(|chapter| plain_text(&chapter.title.content, &chapter.printed)).as_ref())),
        ("authors", array(project.authors.iter().map(|author| &author.value).collect())),
        ("date", optional(project.date.as_ref().map(|date| &date.value))),
        ("language", optional(language.as_ref())),
        ("region", optional(region.as_ref())),
        ("paper", string(project.paper)),
        ("lecture", lecture),
        ("fonts", array(glyphs.project_fonts.iter().map(|font| &font.family).unique().collect())),
        ("contents", string(words.get("contents"))),
    ]
    .iter()
    .map(|(name, value)| format!("{name}: {value}"))
    .join(", ")
}

struct Writer<'a> {
    manuscript: Manuscript<'a>,
    materials: &'a Materials<'a>,
    stills: &'a Stills,
    /// Unless this is the whole book.
    only_chapter: Option<&'a String>,
    form: Form,
    printed: &'a [Printed],
    /// Solutions that wait for the chapter's end, each with the label that links to it.
    solutions: VecDeque<(String, &'a Environment)>,
    solution_count: usize,
    in_link: bool,
    /// Writing a heading, which typst repeats in the contents: no notes and no links.
    quoting: bool,
    /// Writing what may be repeated, so that its notes are set apart from their marks.
    marks_only: bool,
    in_note: bool,
    in_table: bool,
    /// How much of the column's width there is to write in.
    share: f64,
    /// The characters that no font has, and that have a stand-in.
    undrawable: BTreeSet<char>,
}

impl Writer<'_> {
    fn push(&mut self, markup: impl AsRef<str>) {
        let drawn = |c| if self.undrawable.contains(&c) { STAND_IN } else { c };
        match markup.as_ref() {
            markup if self.undrawable.is_empty() || markup.is_ascii() => self.manuscript.main.push_str(markup),
            markup => self.manuscript.main.extend(markup.chars().map(drawn)),
        }
    }

    /// From here on, an error or a warning of typst's is blamed on `span`.
    fn blame(&mut self, span: &Span) {
        self.manuscript.origins.push((self.manuscript.main.len(), span.clone()));
    }
}
