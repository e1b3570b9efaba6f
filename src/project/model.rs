//! A project, once it has been read and validated.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;

use super::{CellSettings, ChapterFile, Expected, Lecture, Node, Readout, References};
use crate::cache::Key;
use crate::findings::{Experiment, Value, ValuePath, Values};
use crate::number::DecimalMark;
use crate::source::{Error, Located, Result, Span, did_you_mean};

pub struct Project {
    pub root: PathBuf,
    /// A hash of `companion.toml` and of the references, as they were read.
    pub fingerprint: Key,
    pub title: Located<String>,
    pub authors: Vec<Located<String>>,
    /// Printed as written.
    pub date: Option<Located<String>>,
    /// A BCP 47 tag, such as `en` or `de-CH`.
    pub language: String,
    pub decimal_mark: DecimalMark,
    /// A paper size, by typst's name for it.
    pub paper: &'static str,
    pub lecture: Option<Lecture>,
    /// The author's own words for "Figure", "Exercise" and the like.
    pub words: IndexMap<String, Located<String>>,
    /// The word for each of the author's own kinds of theorem, by the prefix of its ids.
    pub theorems: IndexMap<String, Located<String>>,
    /// The names of the formats that a build makes unless it is told otherwise.
    pub formats: Vec<&'static str>,
    /// The appendices come last.
    pub chapters: Vec<ChapterFile>,
    /// BibTeX files, relative to the root.
    pub bibliography: Vec<String>,
    /// The citation style: a bundled one's name, or a file relative to the root.
    pub csl: Option<Located<String>>,
    /// Font files, relative to the root.
    pub fonts: Vec<String>,
    /// LaTeX macros: name without its backslash, and body.
    pub macros: IndexMap<String, Located<String>>,
    pub cells: CellSettings,
    /// The most frames that one run or cell may have.
    pub max_frames: usize,
    pub runs: IndexMap<String, Run>,
    pub references: References,
    /// The files that hold the references, relative to the root.
    pub reference_files: Vec<String>,
    /// What is odd in these files, but no fault.
    pub warnings: Vec<Error>,
}

#[derive(Clone)]
pub struct Run {
    pub name: String,
    pub span: Span,
    pub kind: RunKind,
    /// The runs that this one comes after, and whose values and files a command is given.
    pub needs: Vec<String>,
    /// The length of the longest chain of needs behind this run.
    pub depth: usize,
    /// The printed setting, with the defaults of a built-in experiment filled in.
    pub params: Values,
    pub controls: Vec<Control>,
    pub readouts: Vec<Readout>,
    /// Where each parameter that the author set is written.
    pub param_spans: IndexMap<String, Span>,
    /// Plots whose series may name columns of the run's tables.
    pub plots: IndexMap<String, Node>,
    /// Whether results may be kept between builds.
    pub cache: bool,
    /// How long a command may take over one frame.
    pub timeout: Duration,
    /// Whether one process of a command serves many frames.
    pub persistent: bool,
    /// Patterns for the files that a command reads, if the author lists them.
    pub inputs: Option<Vec<Located<String>>>,
    /// Patterns for files that a command does not read.
    pub not_inputs: Vec<Located<String>>,
    pub dialect: Dialect,
}

/// What the author says about a data file. Whatever is left unsaid is read off the file.
#[derive(Clone, Default, serde::Serialize)]
pub struct Dialect {
    pub delimiter: Option<u8>,
    pub decimal: Option<char>,
    /// The line of the column heads, counted from 1.
    pub header_row: Option<usize>,
    /// The names of the columns, for a file that has no header.
    pub columns: Vec<String>,
    /// A label that `encoding_rs` knows.
    pub encoding: Option<String>,
    pub skip_rows: Vec<usize>,
    /// Whether rows that look like totals belong to the table.
    pub keep_totals: Option<bool>,
    /// Further spellings of "no value".
    pub missing: Vec<String>,
    /// Columns that are text, whatever they look like.
    pub text: Vec<String>,
}

#[derive(Clone)]
pub enum RunKind {
    Builtin(&'static Experiment),
    Command {
        arguments: Vec<String>,
    },
    Data {
        file: Located<String>,
    },
    /// A chapter's cell that exports values.
    Cell,
}

/// One thing that the reader can move.
#[derive(Clone)]
pub struct Control {
    /// The parameter's path as written, or `preset`.
    pub name: String,
    /// May hold `$math$`. Empty for presets that the author has not named.
    pub label: Located<String>,
    pub kind: ControlKind,
    pub stops: Vec<Stop>,
    /// The index of the stop at the printed setting.
    pub printed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ControlKind {
    Slider,
    Choice,
    Toggle,
    Seed,
    Presets,
}

#[derive(Clone)]
pub struct Stop {
    /// The parameter's value here, or the preset's name.
    pub value: Value,
    /// What to show instead of the value; may hold `$math$`.
    pub label: Option<String>,
    pub settings: Vec<(ValuePath, Value)>,
    /// Its number as frames count it. Presets that have the same `settings` share one.
    pub place: usize,
    /// The (control, stop) pairs that choosing this preset also selects. A parameter that has a slider is never among
    /// a preset's `settings`: the preset moves the slider instead, and the page must do so.
    pub moves: Vec<(usize, usize)>,
}

/// What one value of one run should be, and who says so.
#[derive(Clone, Debug)]
pub struct Reference {
    pub run: String,
    pub run_span: Span,
    pub path: ValuePath,
    /// What its check is about, in words for a reader.
    pub what: Option<Located<String>>,
    pub source: String,
    pub span: Span,
    pub expected: Expected,
}

impl Project {
    /// The name of the outputs of the chapter at `path`.
    pub fn chapter_name(&self, path: &str) -> String {
        self.chapters
            .iter()
            .find(|chapter| chapter.path.value == path)
            .map(|chapter| chapter.name.clone())
            .unwrap_or_default()
    }

    /// The name of the chapter that `written` gives by that name or by its file.
    pub fn chapter_called(&self, written: &str) -> Result<String> {
        let names = || self.chapters.iter().map(|chapter| chapter.name.clone());
        let stem = Path::new(written).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut meant = [self.chapter_name(written), written.to_owned(), stem].into_iter();
        meant.find(|name| names().any(|known| known == *name)).ok_or_else(|| {
            Error::new(format!("there is no chapter `{written}`")).maybe_hint(did_you_mean(written, names()))
        })
    }

    /// The title, the authors and the date, each as a line, if there is one.
    pub fn credits(&self) -> impl Iterator<Item = String> + use<> {
        let authors = self.authors.iter().map(|author| author.value.as_str()).collect::<Vec<_>>().join(", ");
        let date = self.date.as_ref().map(|date| date.value.clone());
        [self.title.value.clone(), authors].into_iter().chain(date).filter(|line| !line.is_empty())
    }

    /// The files that the book itself is made from, relative to the root.
    pub fn book_files(&self) -> impl Iterator<Item = &String> {
        let chapters = self.chapters.iter().map(|chapter| &chapter.path.value);
        chapters.chain(&self.bibliography).chain(&self.reference_files).chain(self.style_file())
    }

    /// The file that `csl` names, unless it names a bundled style.
    pub fn style_file(&self) -> Option<&String> {
        self.csl.as_ref().map(|name| &name.value).filter(|name| name.to_lowercase().ends_with(".csl"))
    }
}
