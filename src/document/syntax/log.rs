//! What reading a text turns up besides its tree.

use std::collections::HashMap;
use std::ops::Range;

use super::Text;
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
    /// Whether an HTML tag has been refused, so that closing tags need no error of their own.
    pub has_html: bool,
}

impl Log {
    pub fn error(&mut self, error: Error) {
        self.problems.push((Severity::Error, error, self.read_up_to));
    }

    pub fn warn(&mut self, warning: Error) {
        self.problems.push((Severity::Warning, warning, self.read_up_to));
    }
}
