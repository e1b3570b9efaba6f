//! Reads Quarto's attribute lists: `{#id .class key="value"}`.

use std::ops::Range;

use super::Text;
use super::tree::AttributeList;
use crate::source::Span;

/// Longer than any real list, and short enough that looking for its end costs little.
const MAX_BYTES: usize = 4000;

fn name_length(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || "-_:.".contains(c))).unwrap_or(text.len())
}

/// The range of the value at the start of `text`, without quotes, and the length of all of it.
fn read_value(text: &str) -> Option<(Range<usize>, usize)> {
    let first = text.chars().next()?;
    let Some(closer) = [('"', '"'), ('\'', '\''), ('“', '”')].iter().find(|pair| pair.0 == first).map(|pair| pair.1)
    else {
        let length = text.find(|c: char| c.is_whitespace() || c == '}').unwrap_or(text.len());
        return Some((0..length, length));
    };
    let (close, _) = text.match_indices(closer).find(|&(at, _)| at > 0 && !text[..at].ends_with('\\'))?;
    Some((first.len_utf8()..close, close + closer.len_utf8()))
}

impl AttributeList {
    pub fn empty(span: Span) -> Self {
        Self { id: None, classes: Vec::new(), pairs: Vec::new(), span }
    }

    /// As in Pandoc, `class="a b"` is `.a .b`, and `id="a"` is `#a`.
    fn add(&mut self, key: Text, value: Text) {
        match &*key {
            "id" if self.id.is_none() && name_length(&value) == value.len() => self.id = Some(value),
            "class" => {
                let mut end = 0;
                for word in value.split(' ') {
                    end += word.len() + 1;
                    self.classes.extend((!word.is_empty()).then(|| value.slice(end - 1 - word.len()..end - 1)));
                }
            }
            _ => self.pairs.push((key, value)),
        }
    }

    /// Reads the list that opens at `start`, if it is one, and says where it ends.
    pub fn read(text: &Text, start: usize) -> Option<(Self, usize)> {
        text.get(start..)?.strip_prefix('{')?;
        let (list, end) = Self::read_bare(text, start + 1..text.floor_char_boundary(start + MAX_BYTES))?;
        text[end..].starts_with('}').then(|| (Self { span: text.span(start..end + 1), ..list }, end + 1))
    }

    /// Reads one or more attributes, up to a closing brace or the end of `within`.
    pub fn read_bare(text: &Text, within: Range<usize>) -> Option<(Self, usize)> {
        let (mut list, mut at) = (None, within.start);
        loop {
            let rest = text[at..within.end].trim_start_matches([' ', '\t', '\n', ',']);
            at = within.end - rest.len();
            let Some(first) = rest.chars().next().filter(|first| *first != '}') else { return Some((list?, at)) };
            let list = list.get_or_insert_with(|| Self::empty(text.span(within.clone())));
            let sigil = usize::from(matches!(first, '#' | '.'));
            let name = text.slice(at + sigil..at + sigil + name_length(&rest[sigil..]));
            at += sigil + name.len();
            match first {
                '-' if &*name == "-" => list.classes.push(name),
                _ if !name.starts_with(char::is_alphabetic) => return None,
                '#' if list.id.is_none() => list.id = Some(name),
                '#' => return None,
                '.' => list.classes.push(name),
                _ => {
                    let after = text[at..within.end].trim_start_matches(' ').strip_prefix('=')?.trim_start_matches(' ');
                    at = within.end - after.len();
                    let (inside, length) = read_value(after)?;
                    list.add(name, text.slice(at + inside.start..at + inside.end));
                    at += length;
                }
            }
        }
    }
}
