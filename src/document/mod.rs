//! From a chapter's source to the one tree that every output is written from.
//!
//! `syntax` reads the Markdown and `template` the tags, before anything has run. `bind` puts in what the runs found,
//! `resolve` numbers and links one edition, and `extract` takes from it the notes, a deck or a sheet.

mod audience;
mod bind;
mod extract;
mod glyphs;
mod passages;
mod printed;
mod readouts;
mod resolve;
mod slide;
mod syntax;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod walk;
mod words;

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

pub use audience::{Audience, Edition, Medium};
pub use bind::{ImageView, MovingCell, MovingImage};
pub use extract::for_medium;
use glyphs::Glyphs;
pub use glyphs::STAND_IN;
pub use passages::{Passage, passages};
pub use printed::{Address, DASH, Format, Origin, Piece, Printed, Shown, has_lost_digits};
pub use readouts::{advise_words, unworded};
pub use resolve::resolve;
pub use slide::{Room, SLIDE_WIDTH, Slide, SlideKind};
use syntax::ChapterText;
pub use syntax::Syntax;
pub use table::{Alignment, Cell, Table, TableView};
pub use tree::*;
pub use walk::{Node, look_through};
use words::Words;

use crate::bibliography::Bibliography;
use crate::cells::Performances;
use crate::findings::Findings;
use crate::math::{LabelPart, Typesetter};
use crate::project::{ChapterFile, Project};
use crate::runner::Runner;
use crate::source::{Diagnostics, Result, Severity, Source, Span};

/// What every chapter draws on.
pub struct Materials<'a> {
    pub project: &'a Project,
    /// Each run's findings at its printed setting. A run that failed, or was not started, is absent.
    pub findings: &'a IndexMap<String, Findings>,
    /// For a command's images at other settings.
    pub runner: Option<&'a Runner<'a>>,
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
        if let Some(warning) = project.lecture.as_ref().and_then(|lecture| lecture.dead_link.clone()) {
            sink.add(Severity::Advice, warning);
        }
        let mut typesetter = Typesetter::new(project.decimal_mark);
        for (name, body) in &project.macros {
            if let Err(error) = typesetter.define(name, &body.value) {
                sink.error(body.span.error(error.message).maybe_hint(error.hint));
                // An empty macro keeps each use of it from being an error too.
                let _ = typesetter.define(name, "");
            }
        }
        let words = Words::of(project, &glyphs, sink);
        let bibliography = Bibliography::of(project, sink);
        Self { project, findings, runner: None, typesetter, glyphs, words, bibliography }
    }

    pub fn with_runner(self, runner: &'a Runner<'a>) -> Self {
        Self { runner: Some(runner), ..self }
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

/// Every chapter that can be read. The runs that its cells make are added to the project.
pub fn parse(project: &mut Project, sink: &Diagnostics) -> Vec<Syntax> {
    let read = |ChapterFile { path, .. }: &ChapterFile| {
        let text = Source::read(&project.root, &path.value).and_then(|file| ChapterText::read(project, file, sink));
        sink.accept(text.map_err(|error| error.at(&path.span)))
    };
    let texts: Vec<_> = project.chapters.par_iter().filter_map(read).collect();
    let steps = texts.iter().flat_map(|text| &text.script).flat_map(|script| &script.steps);
    for run in steps.filter(|step| !step.exports.is_empty()).flat_map(|step| &step.run) {
        sink.accept(project.add_cell(run));
    }
    // A cell with a fault may be the one that makes the run.
    if sink.stop_on_error().is_ok() {
        sink.accept(project.refuse_references_to_unknown_runs());
    }
    let run_names: Vec<&str> = project.runs.keys().map(String::as_str).collect();
    texts.into_par_iter().map(|text| Syntax::read(text, &run_names, sink)).collect()
}

/// Every chapter with all its editions' content, not yet numbered.
pub fn bind(chapters: &[Syntax], materials: &Materials, cells: &Performances, sink: &Diagnostics) -> Vec<Chapter> {
    let Materials { project, findings, .. } = materials;
    let results = template::Results::new(project, findings);
    let bind = || chapters.par_iter().map(|syntax| bind::chapter(syntax, materials, &results, cells, sink)).collect();
    rayon::join(bind, || materials.bibliography.prepare()).0
}

/// What a cell shows at one setting of its controls, ready for a page.
pub fn frame_blocks(cell: &MovingCell, outputs: &[crate::cells::Output], materials: &Materials) -> Vec<Block> {
    resolve::detached(bind::frame(cell, outputs, materials), &cell.span)
}
