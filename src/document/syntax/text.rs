//! Text put together from stretches of a source file, which remembers where each came from.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{Flavour, Source, Span};

/// Stands in for each character of a tag, so that Markdown takes the tag for one word of the same width. It means
/// nothing by itself: only the list of pieces says where a value is.
const FILLER: &str = "ø";

#[derive(Clone, Copy)]
enum Kind {
    /// Maps to the source byte for byte.
    Copy,
    /// Maps to its origin as a whole.
    Insert,
    /// The place of a value; they are counted through the chapter.
    Value(usize),
}

#[derive(Clone)]
struct Piece {
    start: usize,
    origin: Range<usize>,
    kind: Kind,
}

#[derive(Clone)]
pub struct Text {
    string: String,
    source: Arc<Source>,
    pieces: Vec<Piece>,
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl Text {
    pub fn empty(source: &Arc<Source>) -> Self {
        Self { string: String::new(), source: Arc::clone(source), pieces: Vec::new() }
    }

    /// An empty text over the same source.
    pub fn fresh(&self) -> Self {
        Self::empty(&self.source)
    }

    pub fn flavour(&self) -> Flavour {
        self.source.flavour
    }

    /// `string`, standing for all of this text.
    pub fn standing_for(&self, string: &str) -> Self {
        let mut text = self.fresh();
        text.push_str(string, &self.whole_span());
        text
    }

    /// Where the byte at `origin` in the source has come to stand.
    pub fn offset_of(&self, origin: usize) -> Option<usize> {
        (0..self.len()).find(|&offset| self.origin(offset).contains(&origin))
    }

    fn push(&mut self, string: &str, origin: Range<usize>, kind: Kind) {
        if !string.is_empty() {
            self.pieces.push(Piece { start: self.string.len(), origin, kind });
            self.string.push_str(string);
        }
    }

    pub fn push_source(&mut self, range: Range<usize>) {
        self.push(&Arc::clone(&self.source).text[range.clone()], range, Kind::Copy);
    }

    /// Makes room for the value of the tag at `tag` in the source.
    pub fn push_value(&mut self, tag: Range<usize>, slot: usize) {
        self.push(&FILLER.repeat(self.source.text[tag.clone()].chars().count()), tag, Kind::Value(slot));
    }

    /// Appends `string`, which stands for `origin`.
    pub fn push_str(&mut self, string: &str, origin: &Span) {
        self.push(string, origin.range.clone(), Kind::Insert);
    }

    pub fn push_slice(&mut self, from: &Self, range: Range<usize>) {
        for (part, piece) in from.pieces_in(range) {
            let skipped = if matches!(piece.kind, Kind::Copy) { part.start - piece.start } else { 0 };
            self.push(&from[part], piece.origin.start + skipped..piece.origin.end, piece.kind);
        }
    }

    /// Appends `range` of `from` as a line of its own.
    pub fn push_line(&mut self, from: &Self, range: Range<usize>) {
        if !self.is_empty() {
            self.push_str("\n", &from.span(range.start..range.start));
        }
        self.push_slice(from, range);
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = self.fresh();
        slice.push_slice(self, range);
        slice
    }

    fn pieces_in(&self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, &Piece)> {
        let first = self.pieces.partition_point(|piece| piece.start <= range.start).saturating_sub(1);
        let ends = self.pieces[first..].iter().skip(1).map(|next| next.start).chain([self.len()]);
        let pieces = self.pieces[first..].iter().zip(ends).take_while(move |(piece, _)| piece.start < range.end);
        pieces.map(move |(piece, end)| (piece.start.max(range.start)..end.min(range.end), piece))
    }

    /// Each stretch, with the slot of the value that it stands for, if it does.
    pub fn parts(&self) -> impl Iterator<Item = (Range<usize>, Option<usize>)> {
        let slot = |piece: &Piece| if let Kind::Value(slot) = piece.kind { Some(slot) } else { None };
        self.pieces_in(0..self.len()).map(move |(range, piece)| (range, slot(piece)))
    }

    /// The slot of the value that stands at `at`, and where it ends.
    pub fn value_at(&self, at: usize) -> Option<(usize, usize)> {
        match self.get(at..)?.starts_with(FILLER).then(|| self.pieces_in(at..self.len()).next())?? {
            (range, Piece { kind: Kind::Value(slot), .. }) => Some((*slot, range.end)),
            _ => None,
        }
    }

    /// Where in the source the byte at `offset` came from.
    fn origin(&self, offset: usize) -> Range<usize> {
        match self.pieces[..self.pieces.partition_point(|piece| piece.start <= offset)].last() {
            Some(Piece { start, origin, kind: Kind::Copy }) => {
                let at = origin.start + offset - start;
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

    pub fn whole_span(&self) -> Span {
        self.span(0..self.len())
    }
}
