//! What reading a text turns up besides its tree.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::Text;
use super::tree::Cell;
use crate::project::CellOptions;
use crate::source::{Error, Severity, Span};

/// How deep lists, quotes, blocks, spans and emphasis may lie inside one another. Typst can set no deeper.
pub const MAX_DEPTH: usize = 20;

pub fn too_deep(span: &Span) -> Error {
    span.error(format!("this is nested deeper than the limit of {MAX_DEPTH} levels"))
}

/// `[label]: address "title"`.
pub struct LinkDefinition {
    pub address: Text,
    pub title: Text,
    pub span: Span,
    pub is_used: bool,
}

#[derive(Default)]
pub struct Log {
    /// Each with how far the source had been read when it was found.
    pub problems: Vec<(Severity, Error, usize)>,
    pub read_up_to: usize,
    /// Only code and comments are wanted, so text without any need not be read.
    pub is_skimming: bool,
    /// The code and comments, as ranges of the source.
    pub verbatim: Vec<Range<usize>>,
    /// Each opener of a tag that stands in prose, unread.
    pub unread_tags: Vec<Span>,
    pub links: HashMap<String, LinkDefinition>,
    /// How many of HTML's block elements seem to be open.
    pub open_elements: usize,
    /// Whether the author has been told that HTML's colours and fonts are left out.
    pub has_styles: bool,
    /// The options that a cell starts from; none, if cells are only blocks of code.
    pub cell_options: Option<CellOptions>,
    pub cells: Vec<Arc<Cell>>,
    /// What the front matter says: the kernel's name, and that nothing is to be run.
    pub kernel: Option<String>,
    pub is_disabled: bool,
}

impl Log {
    pub fn error(&mut self, error: Error) {
        self.problems.push((Severity::Error, error, self.read_up_to));
    }

    /// A fault that has a stand-in: a warning where the text is forgiven such faults, and an error elsewhere.
    pub fn fault(&mut self, fault: Error) {
        if fault.span().is_some_and(|span| span.source.is_forgiven()) { self.warn(fault) } else { self.error(fault) }
    }

    pub fn warn(&mut self, warning: Error) {
        self.problems.push((Severity::Warning, warning, self.read_up_to));
    }
}
