//! Lists with bullets, numbers or letters, and lists of definitions.

use super::blocks::Start;
use super::lines::{CODE_INDENT, Container, Line, Reader};
use super::tree::Block;
use crate::document::tree::Counting;

const ROMAN: [&str; 12] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];

#[derive(Clone, Copy)]
pub struct Marker {
    length: usize,
    /// The bullet, or what follows the number.
    sign: char,
    count: Option<(Counting, usize)>,
}

impl Marker {
    /// Whether it starts an item, and does not just happen to begin a line of the paragraph that holds `so_far`.
    pub fn interrupts(self, line: Line, so_far: &str, is_inside: bool) -> bool {
        let is_mid_sentence = so_far.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == ',');
        match self.count {
            Some((Counting::Letters | Counting::Roman, 1)) if is_mid_sentence && line.trimmed().column == 0 => false,
            Some((Counting::Digits, number)) if number != 1 => !is_inside,
            _ => !is_inside || !line.trimmed().skip(self.length).is_blank(),
        }
    }

    fn follows(self, previous: Self) -> bool {
        match (previous.count, self.count) {
            (None, None) | (Some((Counting::Digits, _)), Some((Counting::Digits, _))) => self.sign == previous.sign,
            (Some((counting, number)), next) => next == Some((counting, number + 1)),
            (None, Some(_)) => false,
        }
    }
}

/// The length of the `:` or `~` with which `line` starts a definition. One with a table's id starts a caption.
pub fn definition_marker(line: Line) -> Option<usize> {
    let is_marked = [": ", ":\t", "~ ", "~\t"].iter().any(|marker| line.content().starts_with(marker));
    (is_marked && line.indent() < CODE_INDENT && !line.rest.contains("{#tbl-")).then_some(1)
}

impl<'a> Reader<'a> {
    pub fn marker(&self, text: &str) -> Option<Marker> {
        let bare = text.strip_prefix('(').unwrap_or(text);
        let (name, rest) = bare.split_at(bare.bytes().take(10).take_while(u8::is_ascii_alphanumeric).count());
        let sign = rest.chars().next()?;
        let (is_bracketed, after) = (bare.len() < text.len(), &rest[sign.len_utf8()..]);
        let count = match (name.parse(), sign) {
            _ if !(after.is_empty() || after.starts_with([' ', '\t'])) => return None,
            (_, '-' | '+' | '*') if name.is_empty() && !is_bracketed => None,
            (Ok(number), '.' | ')') if name.len() < 10 && !is_bracketed => Some((Counting::Digits, number)),
            (Err(_), '.' | ')') if !after.is_empty() && (sign == ')' || !is_bracketed) => Some(self.lettered(name)?),
            _ => return None,
        };
        Some(Marker { length: text.len() - after.len(), sign, count })
    }

    /// Letters make an item if they are `a` or `i`, or count on from an earlier one.
    fn lettered(&self, letters: &str) -> Option<(Counting, usize)> {
        let letter = ('a'..='z').position(|letter| letters.chars().eq([letter])).map(|at| (Counting::Letters, at + 1));
        let numeral = ROMAN.iter().position(|numeral| *numeral == letters).map(|at| (Counting::Roman, at + 1));
        [letter, numeral].into_iter().flatten().find(|count| count.1 == 1 || self.awaited_letters.contains(count))
    }

    pub fn list(&mut self, mut line: Line<'a>, mut marker: Marker) -> Block {
        let (start, mut tight, mut items) = (marker.count, true, Vec::new());
        loop {
            if let Some((counting, number)) = marker.count {
                self.awaited_letters.remove(&(counting, number));
                self.awaited_letters.insert((counting, number + 1));
            }
            let (blocks, is_loose) = self.item(line, marker.length);
            items.push(blocks);
            tight &= !is_loose;
            let next = self.next_filled_line().and_then(|line| Some((line, self.start(line)?)));
            match next {
                Some((next, Start::Item(following))) if following.follows(marker) => (line, marker) = (next, following),
                _ => return Block::List { start, tight, items },
            }
            tight &= !self.follows_blank(line);
        }
    }

    pub fn next_filled_line(&self) -> Option<Line<'a>> {
        self.lines_from(self.line).take_while(|line| self.is_inside(*line)).find(|line| !line.is_blank())
    }

    /// The item's lines are indented as far as the text after its marker.
    fn item(&mut self, line: Line<'a>, marker_length: usize) -> (Vec<Block>, bool) {
        let after = line.trimmed().skip(marker_length);
        if after.is_blank() && self.lines_after(line).next().is_some_and(Line::is_blank) {
            self.pass(line);
            return (Vec::new(), false);
        }
        let gap = if after.is_blank() || after.indent() > CODE_INDENT { 1 } else { after.indent() };
        self.contained(Container::Indented(after.column + gap - line.column), after.unindented(gap))
    }

    /// The definitions of the term that has just been read, if any follow.
    pub fn meaning(&mut self) -> Option<Vec<Block>> {
        let mut meaning: Option<Vec<Block>> = None;
        while let Some((line, length)) = self.next_filled_line().and_then(|line| Some((line, definition_marker(line)?)))
        {
            meaning.get_or_insert_default().extend(self.item(line, length).0);
        }
        meaning
    }
}
