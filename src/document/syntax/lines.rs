//! Goes through a text line by line, and takes off the marks of the quotes and list items that a line lies in.

use std::collections::HashSet;
use std::ops::Range;

use super::Text;
use super::log::{Log, MAX_DEPTH, too_deep};
use super::notebook::CELL_BREAK;
use super::tree::Block;
use crate::document::tree::Counting;
use crate::source::{Flavour, Span};

/// Four columns of indentation make code, and a tab stops at every fourth.
pub const CODE_INDENT: usize = 4;

#[derive(Clone, Copy)]
pub enum Container {
    Quote,
    /// A list item, note or definition, whose lines are indented by this many columns.
    Indented(usize),
}

/// What is left of a line.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub rest: &'a str,
    /// The offset of `rest`.
    pub at: usize,
    pub column: usize,
    /// The offset of the whole line.
    start: usize,
    /// `rest` starts with a tab of which some columns are used up.
    in_tab: bool,
    /// How many of the open containers it lies in.
    depth: usize,
}

impl<'a> Line<'a> {
    pub fn end(self) -> usize {
        self.at + self.rest.len()
    }

    pub fn content(self) -> &'a str {
        self.rest.trim_start_matches([' ', '\t'])
    }

    pub fn content_range(self) -> Range<usize> {
        self.end() - self.content().len()..self.end()
    }

    pub fn is_blank(self) -> bool {
        self.content().is_empty()
    }

    pub fn indent(self) -> usize {
        self.trimmed().column - self.column
    }

    pub fn trimmed(self) -> Self {
        self.unindented(usize::MAX)
    }

    /// Without up to `columns` of indentation.
    pub fn unindented(mut self, columns: usize) -> Self {
        for _ in 0..columns {
            if !self.rest.starts_with([' ', '\t']) {
                break;
            }
            if self.rest.starts_with('\t') && !(self.column + 1).is_multiple_of(CODE_INDENT) {
                (self.column, self.in_tab) = (self.column + 1, true);
            } else {
                self = self.skip(1);
            }
        }
        self
    }

    pub fn skip(self, bytes: usize) -> Self {
        Self { rest: &self.rest[bytes..], at: self.at + bytes, column: self.column + bytes, in_tab: false, ..self }
    }

    pub fn inside(self, container: Container) -> Option<Self> {
        match container {
            Container::Quote => (self.indent() < CODE_INDENT && self.content().starts_with('>'))
                .then(|| self.trimmed().skip(1).unindented(1)),
            Container::Indented(width) => Some(self.unindented(width))
                .filter(|inner| inner.column == self.column + width || inner.rest.is_empty()),
        }
    }
}

pub struct Reader<'a> {
    pub text: &'a Text,
    pub log: Log,
    /// The next line to be read; it may lie outside the innermost containers.
    pub line: Option<Line<'a>>,
    pub containers: Vec<Container>,
    /// Counts `:::` blocks as well as containers.
    pub depth: usize,
    /// Whether a blank line parts two blocks of the innermost container.
    pub is_loose: bool,
    /// The letters that would count on from an earlier item.
    pub awaited_letters: HashSet<(Counting, usize)>,
    pub unclosed_divs: Vec<Span>,
    pub stray_closers: Vec<Span>,
    /// The rest of the text was given up, so that what is still open is no fault of its own.
    pub is_cut_short: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a Text, log: Log) -> Self {
        Self {
            text,
            log,
            line: None,
            containers: Vec::new(),
            depth: 0,
            is_loose: false,
            awaited_letters: HashSet::new(),
            unclosed_divs: Vec::new(),
            stray_closers: Vec::new(),
            is_cut_short: false,
        }
    }

    pub fn line_at(&self, start: usize) -> Option<Line<'a>> {
        let rest = self.text.get(start..).filter(|rest| !rest.is_empty())?.split('\n').next()?;
        let mut line = Line { rest, at: start, column: 0, start, in_tab: false, depth: 0 };
        while let Some(inner) = self.containers.get(line.depth).and_then(|container| line.inside(*container)) {
            line = Line { depth: line.depth + 1, ..inner };
        }
        Some(line)
    }

    /// `first` and the lines after it.
    pub fn lines_from(&self, first: Option<Line<'a>>) -> impl Iterator<Item = Line<'a>> {
        std::iter::successors(first, |line| self.line_at(line.end() + 1))
    }

    /// The lines after `line`, up to the end of the innermost container.
    pub fn lines_after(&self, line: Line<'a>) -> impl Iterator<Item = Line<'a>> {
        self.lines_from(Some(line)).skip(1).take_while(|line| self.is_inside(*line))
    }

    pub fn is_cell_break(&self, line: Line) -> bool {
        self.text.flavour() == Flavour::Jupyter && line.rest == CELL_BREAK
    }

    pub fn is_inside(&self, line: Line) -> bool {
        line.depth >= self.containers.len()
    }

    /// The next line, unless the innermost container has ended.
    pub fn current(&self) -> Option<Line<'a>> {
        self.line.filter(|line| self.is_inside(*line))
    }

    /// Goes on after `line`.
    pub fn pass(&mut self, line: Line) {
        self.line = self.line_at(line.end() + 1);
        self.log.read_up_to = self.line.map_or(usize::MAX, |next| self.span(next).range.end);
    }

    /// Goes on in the middle of `line`, at the offset `at`.
    pub fn resume(&mut self, line: Line<'a>, at: usize) {
        self.line = Some(Line { depth: self.containers.len(), ..line.skip(at - line.at) }.trimmed());
    }

    pub fn follows_blank(&self, line: Line) -> bool {
        let before = line.start.checked_sub(1).map(|end| self.text[..end].rfind('\n').map_or(0, |at| at + 1));
        before.and_then(|start| self.line_at(start)).is_some_and(Line::is_blank)
    }

    pub fn span(&self, line: Line) -> Span {
        self.text.span(line.content_range())
    }

    /// Appends a line of code with its line end. What is left of a tab becomes spaces.
    pub fn push_code(&self, code: &mut Text, line: Line) {
        let spaces = if line.in_tab { CODE_INDENT - line.column % CODE_INDENT } else { 0 };
        code.push_str(&" ".repeat(spaces), &self.span(line));
        code.push_slice(self.text, line.at + usize::from(line.in_tab)..line.end());
        code.push_str("\n", &self.text.span(line.end()..line.end()));
    }

    /// Reads the blocks one level further down, which starts at `line`.
    pub fn deeper(&mut self, line: Line, read: impl FnOnce(&mut Self) -> Vec<Block>) -> Vec<Block> {
        if self.depth == MAX_DEPTH {
            self.log.error(too_deep(&self.span(line)));
            (self.line, self.is_cut_short) = (None, true);
        }
        self.depth += 1;
        let blocks = read(self);
        self.depth -= 1;
        blocks
    }

    /// The blocks of a container whose content starts at `first`, and whether blank lines part them.
    pub fn contained(&mut self, container: Container, first: Line<'a>) -> (Vec<Block>, bool) {
        self.containers.push(container);
        self.line = Some(Line { depth: self.containers.len(), ..first });
        let outer = std::mem::take(&mut self.is_loose);
        let blocks = self.deeper(first, |reader| reader.blocks(false));
        self.containers.pop();
        (blocks, std::mem::replace(&mut self.is_loose, outer))
    }
}
