//! Writes a chapter, or the whole book, as Typst, and has the typst CLI make it a PDF.

mod blocks;
mod figures;
mod inlines;
mod install;
mod log;
mod typst;

use std::collections::{BTreeSet, VecDeque};

use itertools::Itertools;

pub use install::install;
pub use typst::{Typst, creation_time};

use crate::cache::Key;
use crate::document::{Chapter, Environment, Materials, Printed, STAND_IN, plain_text};
use crate::draw::Stills;
use crate::findings::parse_svg;
use crate::source::Span;
use crate::theme::Theme;

/// What the text calls. They are imported by name, so that a theme's other names cannot hide those of Typst's math.
const THEME_FUNCTIONS: &str = "\
    algorithm, aligned, anchor, boxed, cell-output, data-frame, data-table, definitions, displayed, exhibit, \
    figure-blocks, fit-page, labelled-works, lead-in, listing, margin-block, new-chapter, note, note-mark, notes, \
    notice, part, power, readouts, rule, run-in, section, see-solution, side-by-side, work";

/// All that typst needs to make one PDF.
pub struct Manuscript<'a> {
    main: String,
    theme: &'a Theme,
    /// Pictures and fonts, by file name.
    files: Vec<(String, &'a [u8])>,
    /// From each of these offsets in `main`, the part of a chapter that is being set.
    origins: Vec<(usize, Span)>,
    /// Seconds since 1970.
    created: i64,
}

impl<'a> Manuscript<'a> {
    /// The chapter at `position`, or the whole book.
    pub fn of(
        chapters: &'a [Chapter],
        position: Option<usize>,
        materials: &'a Materials<'a>,
        stills: &'a Stills,
        theme: &'a Theme,
        created: i64,
    ) -> Self {
        let shown = position.map_or(chapters, |position| &chapters[position..=position]);
        let fonts = materials.glyphs.project_fonts.iter().enumerate();
        let files = fonts.map(|(index, font)| (format!("font-{index}.otf"), font.bytes.as_slice())).collect();
        let main = format!(
            "#import \"theme.typ\": {THEME_FUNCTIONS}\n{}\n#show: notes.with({})\n",
            crate::math::TYPST_PRELUDE,
            settings(materials, position.map(|_| &shown[0]))
        );
        let manuscript = Self { main, theme, files, origins: Vec::new(), created };
        let mut writer = Writer {
            manuscript,
            materials,
            stills,
            shown,
            printed: &[],
            solutions: VecDeque::new(),
            solution_count: 0,
            in_link: false,
            quoting: false,
            in_note: false,
            in_table: false,
            share: 1.0,
            undrawable: materials.glyphs.forgiven(),
        };
        shown.iter().for_each(|chapter| writer.chapter(chapter, position.is_none()));
        writer.manuscript
    }

    /// All the files that typst is given, by name.
    fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let theme = self.theme.typst.iter().map(|(name, source)| (*name, source.text.as_bytes()));
        let others = self.files.iter().map(|(name, bytes)| (name.as_str(), *bytes));
        [("main.typ", self.main.as_bytes())].into_iter().chain(theme).chain(others)
    }

    /// Changes whenever the PDF would, given the same typst.
    pub fn stamp(&self) -> Key {
        let contents = self.files().map(|(_, bytes)| Key::of_bytes(bytes)).collect_vec();
        Key::of("pdf", &(contents, self.created, typst::ARGUMENTS))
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
    /// The chapters in this PDF.
    shown: &'a [Chapter],
    printed: &'a [Printed],
    /// Solutions that wait for the chapter's end, each with the label that links to it.
    solutions: VecDeque<(String, &'a Environment)>,
    solution_count: usize,
    in_link: bool,
    /// Writing a heading, which typst repeats in the contents: no notes and no links.
    quoting: bool,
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
