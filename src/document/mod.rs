//! From a chapter's source to the one tree that both outputs are written from.
//!
//! `syntax` reads the Markdown and `template` the tags, before anything has run. `bind` puts in what the runs found,
//! and `resolve` numbers and links one edition.

mod bind;
mod glyphs;
mod printed;
mod resolve;
mod syntax;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod walk;
mod words;

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use glyphs::Glyphs;
pub use printed::{Address, Format, Origin, Piece, Printed, Shown};
pub use resolve::{for_medium, resolve};
pub use syntax::Syntax;
pub use table::{Cell, Table, TableView};
pub use tree::*;
use words::Words;

use crate::bibliography::Bibliography;
use crate::findings::Findings;
use crate::math::{LabelPart, Typesetter};
use crate::project::Project;
use crate::source::{Diagnostics, Located, Result, Source, Span, all};

/// The names of the whole book's outputs, which no chapter may take.
pub const BOOK_PAGE: &str = "index";
pub const BOOK_PDF: &str = "notes";

/// What every chapter draws on.
pub struct Materials<'a> {
    pub project: &'a Project,
    /// Each run's findings at its printed setting. A run that failed, or was not started, is absent.
    pub findings: &'a IndexMap<String, Findings>,
    pub typesetter: Typesetter,
    pub glyphs: Glyphs,
    pub words: Words,
    bibliography: Bibliography,
}

impl<'a> Materials<'a> {
    pub fn gather(project: &'a Project, findings: &'a IndexMap<String, Findings>, sink: &Diagnostics) -> Self {
        let glyphs = Glyphs::of(project, sink);
        let lecture_title = project.lecture.iter().flat_map(|lecture| &lecture.title);
        for text in project.authors.iter().chain(&project.date).chain([&project.title]).chain(lecture_title) {
            glyphs.check(text.value.chars(), &text.span);
        }
        let mut typesetter = Typesetter::default();
        for (name, body) in &project.macros {
            if let Err(error) = typesetter.define(name, &body.value) {
                sink.error(body.span.error(error.message).maybe_hint(error.hint));
                // An empty macro keeps each use of it from being an error too.
                let _ = typesetter.define(name, "");
            }
        }
        let words = Words::of(project, &glyphs, sink);
        let bibliography = Bibliography::of(project, sink);
        Self { project, findings, typesetter, glyphs, words, bibliography }
    }

    /// Text that may hold `$math$`, such as a column head.
    pub fn label(&self, text: &str, span: &Span) -> Result<Vec<Inline>> {
        self.label_with(&self.typesetter, text, span)
    }

    fn label_with(&self, typesetter: &Typesetter, text: &str, span: &Span) -> Result<Vec<Inline>> {
        self.glyphs.check(text.chars(), span);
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

/// Every chapter that can be read.
pub fn parse(project: &Project, sink: &Diagnostics) -> Vec<Syntax> {
    let paths: Vec<_> = project.chapters.iter().map(|chapter| &chapter.path).collect();
    sink.accept(check_output_names(&paths));
    let run_names: Vec<&str> = project.runs.keys().map(String::as_str).collect();
    let read = |path: &&Located<String>| {
        let source = Source::read(&project.root, &path.value).map_err(|error| error.at(&path.span));
        Some(Syntax::read(sink.accept(source)?, &run_names, sink))
    };
    paths.par_iter().filter_map(read).collect()
}

/// Every chapter with all its editions' content, not yet numbered.
pub fn bind(chapters: &[Syntax], materials: &Materials, sink: &Diagnostics) -> Vec<Chapter> {
    let Materials { project, findings, .. } = materials;
    let results = template::Results::new(project, findings);
    let bind = || chapters.par_iter().map(|syntax| bind::chapter(syntax, materials, &results, sink)).collect();
    rayon::join(bind, || materials.bibliography.prepare()).0
}

pub fn chapter_name(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Names are compared without case, as some file systems compare them.
fn check_output_names(chapters: &[&Located<String>]) -> Result<()> {
    let mut taken: IndexMap<String, &str> =
        [BOOK_PAGE, BOOK_PDF].iter().map(|name| (name.to_string(), "the whole book")).collect();
    all(chapters.iter().map(|path| {
        let name = chapter_name(&path.value);
        if name.is_empty() || name.starts_with('.') {
            return Err(path.span.error("a chapter's file name cannot be empty or start with a dot"));
        }
        taken.insert(name.to_lowercase(), &path.value).map_or(Ok(()), |other| {
            let error = path.span.error(format!("the outputs of {} would collide with those of {other}", path.value));
            Err(error.hint("rename the chapter's file"))
        })
    }))
}
