//! From a chapter's source to the one tree that both outputs are written from.
//!
//! `template` expands the Tera tags, `markdown` parses the result, and `resolve` numbers and links one edition.

mod bibliography;
mod glyphs;
mod lettered;
mod mapped;
mod markdown;
mod printed;
mod resolve;
mod table;
mod template;
mod tree;
mod verbatim;
mod walk;
mod words;

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use bibliography::Bibliography;
use glyphs::Glyphs;
pub use printed::{Address, Format, Origin, Piece, Printed, Shown};
pub use resolve::resolve;
pub use table::{Cell, Table, TableView};
pub use tree::*;
use words::Words;

use crate::findings::Findings;
use crate::math::{LabelPart, Typesetter};
use crate::project::Project;
use crate::source::{Error, Located, Result, Source, Span};

/// The names of the whole book's outputs, which no chapter may take.
pub const BOOK_PAGE: &str = "index";
pub const BOOK_PDF: &str = "notes";

/// What every chapter draws on.
pub struct Materials<'a> {
    pub project: &'a Project,
    /// Each run's findings at its printed setting.
    pub findings: &'a IndexMap<String, Findings>,
    pub typesetter: Typesetter,
    pub glyphs: Glyphs,
    pub words: Words,
    bibliography: Bibliography,
}

impl<'a> Materials<'a> {
    pub fn gather(project: &'a Project, findings: &'a IndexMap<String, Findings>) -> Result<Self> {
        let glyphs = Glyphs::of(project)?;
        let lecture_title = project.lecture.iter().flat_map(|lecture| &lecture.title);
        for text in project.authors.iter().chain(&project.date).chain([&project.title]).chain(lecture_title) {
            glyphs.check(text.value.chars(), &text.span)?;
        }
        let mut typesetter = Typesetter::default();
        for (name, body) in &project.macros {
            typesetter
                .define(name, &body.value)
                .map_err(|error| body.span.error(error.message).maybe_hint(error.hint))?;
        }
        let words = Words::of(project, &glyphs)?;
        Ok(Self { project, findings, typesetter, glyphs, words, bibliography: Bibliography::of(project)? })
    }

    /// Text that may hold `$math$`, such as a column head.
    pub fn label(&self, text: &str, span: &Span) -> Result<Vec<Inline>> {
        self.label_with(&self.typesetter, text, span)
    }

    fn label_with(&self, typesetter: &Typesetter, text: &str, span: &Span) -> Result<Vec<Inline>> {
        self.glyphs.check(text.chars(), span)?;
        let parts = typesetter
            .label(text)
            .map_err(|error| span.error(format!("in `{text}`: {}", error.message)).maybe_hint(error.hint))?;
        let inline = |part| match part {
            LabelPart::Text(text) => Inline::Text(text),
            LabelPart::Math(formula) => {
                Inline::Math(Math { formula: Arc::new(formula), values: Vec::new(), span: span.clone() })
            }
        };
        Ok(parts.into_iter().map(inline).collect())
    }
}

/// Every chapter with all its editions' content, not yet numbered; and the warnings that reading them gave.
pub fn read_chapters(materials: &Materials) -> Result<(Vec<Chapter>, Vec<Error>)> {
    let project = materials.project;
    let results = template::Results::new(project, materials.findings);
    let read = |(path, name): (&Located<String>, String)| {
        let source = Source::read(&project.root, &path.value).map_err(|error| error.at(&path.span))?;
        let (expanded, printed) = template::expand(&source, &results)?;
        markdown::parse(&name, &expanded, printed, materials)
    };
    // Collected in order first, so that the error shown does not depend on which thread is quickest.
    let paths: Vec<_> = project.chapters.iter().map(|chapter| chapter.path.clone()).collect();
    let read: Vec<_> = paths.par_iter().zip(output_names(&paths)?).map(read).collect();
    let (chapters, warnings): (Vec<_>, Vec<_>) = read.into_iter().collect::<Result<_>>()?;
    Ok((chapters, warnings.concat()))
}

pub fn chapter_name(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Names are compared without case, as some file systems compare them.
fn output_names(chapters: &[Located<String>]) -> Result<Vec<String>> {
    let mut taken: IndexMap<String, &str> =
        [BOOK_PAGE, BOOK_PDF].iter().map(|name| (name.to_string(), "the whole book")).collect();
    for path in chapters {
        let name = chapter_name(&path.value);
        if name.is_empty() || name.starts_with('.') {
            return Err(path.span.error("a chapter's file name cannot be empty or start with a dot"));
        }
        if let Some(other) = taken.insert(name.to_lowercase(), &path.value) {
            let error = path.span.error(format!("the outputs of {} would collide with those of {other}", path.value));
            return Err(error.hint("rename the chapter's file"));
        }
    }
    Ok(chapters.iter().map(|path| chapter_name(&path.value)).collect())
}
