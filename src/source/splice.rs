//! A text that is put together from several: a notebook's cells, or a chapter and the files that it includes.

use std::sync::Arc;

use super::{Flavour, Source};

/// A stretch of a source that the author knows by a name and by line numbers of its own.
#[derive(Debug)]
pub(super) struct Part {
    pub start: usize,
    /// Such as `_setup.qmd`, or `waves.ipynb, cell 3`.
    pub name: String,
    pub first_line: usize,
}

#[derive(Default)]
pub struct Splice {
    text: String,
    parts: Vec<Part>,
}

impl Splice {
    /// How many bytes it holds so far.
    pub fn end(&self) -> usize {
        self.text.len()
    }

    /// Appends whole lines, of which the first is line `first_line` of `name`.
    pub fn push(&mut self, name: &str, first_line: usize, lines: &str) {
        if !lines.is_empty() {
            self.parts.push(Part { start: self.end(), name: name.to_owned(), first_line });
            self.add(lines);
        }
    }

    /// Appends whole lines to the last part.
    pub fn add(&mut self, lines: &str) {
        self.text += &super::with_plain_line_ends(lines);
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    pub fn finish(self, name: &str, flavour: Flavour) -> Arc<Source> {
        Arc::new(Source { parts: self.parts, flavour, ..Source::plain(name.to_owned(), self.text) })
    }
}
