//! Text that is rewritten in stages, yet remembers where each part of it came from.

use std::ops::Range;
use std::sync::Arc;

use super::template::{Expansion, Results, Step, Template};
use crate::project::Project;
use crate::source::{Diagnostics, Error, Result, Source, Span};

/// The chapter's Markdown with a marker for each value, and the values.
pub fn expand(
    source: &Arc<Source>,
    project: &Project,
    results: &Results,
    sink: &Diagnostics,
) -> Result<(Mapped, Expansion)> {
    if let Some(at) = source.text.find(is_reserved) {
        return Err(source.span(at..at + 1).error("the text holds a Unicode noncharacter").hint("delete it"));
    }
    let runs = Vec::from_iter(project.runs.keys().map(String::as_str));
    let verbatim = Vec::from(super::verbatim::verbatim_ranges(&source.text));
    let expansion = Template::read(source, &verbatim, &runs, sink).run(results, sink);
    if !expansion.is_complete {
        return Err(Error::reported());
    }
    let mut expanded = Mapped::empty(source);
    for step in &expansion.steps {
        match *step {
            Step::Text(ref range) => expanded.copy_source(range.clone()),
            Step::Value { printed, .. } => {
                let index = printed.ok_or_else(Error::reported)?;
                expanded.insert(&marker(VALUE, index), &expansion.printed[index].span);
            }
        }
    }
    Ok((expanded, expansion))
}

/// A marker stands for something lifted out of the text: one of these, a number, then `END`.
/// They are Unicode noncharacters, which Markdown treats as letters and no author's text may hold.
pub const VALUE: char = '\u{FDD0}';
pub const LIFTED: char = '\u{FDD1}';
pub const END: char = '\u{FDD2}';

pub fn marker(kind: char, index: usize) -> String {
    format!("{kind}{index}{END}")
}

pub fn is_reserved(c: char) -> bool {
    matches!(c, VALUE | LIFTED | END)
}

pub enum Part<'a> {
    Text(&'a str),
    Value(usize),
    Lifted(usize),
}

/// Splits text at its markers, giving each part with its byte range.
pub fn parts(text: &str) -> impl Iterator<Item = (Range<usize>, Part<'_>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = &text[at..];
        let first = rest.chars().next()?;
        let after = &rest[first.len_utf8()..];
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        let index = after[..digits].parse().ok().filter(|_| after[digits..].starts_with(END));
        let marker_length = first.len_utf8() + digits + END.len_utf8();
        let (length, part) = match (first, index) {
            (VALUE, Some(index)) => (marker_length, Part::Value(index)),
            (LIFTED, Some(index)) => (marker_length, Part::Lifted(index)),
            _ => {
                let length = after.find([VALUE, LIFTED]).map_or(rest.len(), |next| first.len_utf8() + next);
                (length, Part::Text(&rest[..length]))
            }
        };
        at += length;
        Some((at - length..at, part))
    })
}

#[derive(Clone)]
struct Piece {
    start: usize,
    origin: Range<usize>,
    /// A copy maps byte for byte; anything else maps as a whole.
    copied: bool,
}

#[derive(Clone)]
pub struct Mapped {
    pub text: String,
    source: Arc<Source>,
    pieces: Vec<Piece>,
}

impl Mapped {
    pub fn empty(source: &Arc<Source>) -> Self {
        Self { text: String::new(), source: Arc::clone(source), pieces: Vec::new() }
    }

    /// An empty text over the same source.
    pub fn fresh(&self) -> Self {
        Self::empty(&self.source)
    }

    pub fn copy_source(&mut self, range: Range<usize>) {
        self.pieces.push(Piece { start: self.text.len(), origin: range.clone(), copied: true });
        self.text.push_str(&self.source.text[range]);
    }

    /// Appends `text`, which stands for `origin`.
    pub fn insert(&mut self, text: &str, origin: &Span) {
        self.pieces.push(Piece { start: self.text.len(), origin: origin.range.clone(), copied: false });
        self.text.push_str(text);
    }

    pub fn copy(&mut self, from: &Self, range: Range<usize>) {
        let first = from.pieces.partition_point(|piece| piece.start <= range.start).saturating_sub(1);
        for piece in from.pieces[first..].iter().take_while(|piece| piece.start < range.end) {
            let mut piece = piece.clone();
            if piece.copied {
                piece.origin.start += range.start.saturating_sub(piece.start);
            }
            piece.start = self.text.len() + piece.start.saturating_sub(range.start);
            self.pieces.push(piece);
        }
        self.text.push_str(&from.text[range]);
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = self.fresh();
        slice.copy(self, range);
        slice
    }

    /// Where in the source the byte at `offset` came from.
    fn origin(&self, offset: usize) -> Range<usize> {
        match self.pieces[..self.pieces.partition_point(|piece| piece.start <= offset)].last() {
            Some(piece) if piece.copied => {
                let at = piece.origin.start + offset - piece.start;
                at..at + 1
            }
            Some(piece) => piece.origin.clone(),
            None => 0..0,
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let first = self.origin(range.start);
        let last = self.origin(range.end.saturating_sub(1).max(range.start));
        self.source.span(first.start..last.end.max(first.end))
    }
}
