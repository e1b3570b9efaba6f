//! Labels: plain text with `$math$` in it.

use std::ops::Range;

use super::parse::Place;
use super::{Formula, MathError, Result, Typesetter};

#[derive(Clone, Debug)]
pub enum LabelPart {
    Text(String),
    Math(Formula),
}

impl Typesetter {
    /// Splits `text` into words and formulas. An error's range counts bytes of `text`.
    pub fn label(&self, text: &str) -> Result<Vec<LabelPart>> {
        let mut typesetter = self.clone();
        let mut parts = Vec::new();
        for (words, latex) in split_label(text) {
            parts.extend((!words.is_empty()).then_some(LabelPart::Text(words)));
            let Some(Range { start, end }) = latex else { continue };
            let shift =
                |error: MathError| MathError { range: start + error.range.start..start + error.range.end, ..error };
            parts.push(LabelPart::Math(typesetter.parse_in(&text[start..end], Place::Label, &[]).map_err(shift)?));
        }
        Ok(parts)
    }
}

/// A label that shows `text` as it is, with no math.
pub fn literal_label(text: &str) -> String {
    text.replace('$', r"\$")
}

/// Each stretch of words, with where the formula after it stands. The last has none.
pub fn split_label(text: &str) -> Vec<(String, Option<Range<usize>>)> {
    let (mut parts, mut words, mut at) = (Vec::new(), String::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let start = at + c.len_utf8();
        if text[at..].starts_with(r"\$") {
            words.push('$');
            at += 2;
        } else if let Some(length) = (c == '$').then(|| formula_length(&text[start..])).flatten() {
            parts.push((std::mem::take(&mut words), Some(start..start + length)));
            at = start + length + 1;
        } else {
            words.push(c);
            at = start;
        }
    }
    parts.push((words, None));
    parts
}

/// The length of the formula that `rest` starts with, after a `$`. Pandoc's rule tells formulas from prices: there is
/// no space just inside either dollar, and no digit after the closing one.
fn formula_length(rest: &str) -> Option<usize> {
    let (mut characters, mut depth) = (rest.char_indices(), 0);
    let mut nested = None;
    let length = loop {
        match characters.next() {
            Some((_, '\\')) => drop(characters.next()),
            Some((_, '{')) => depth += 1,
            Some((_, '}')) => depth -= 1,
            Some((at, '$')) if depth <= 0 => break at,
            Some((at, '$')) => drop(nested.get_or_insert(at)),
            Some(_) => {}
            // With a brace left open, the first dollar closes the formula, so that the parser can name the fault.
            None => break nested?,
        }
    };
    let (latex, after) = (&rest[..length], &rest[length + 1..]);
    (!latex.is_empty() && latex.trim() == latex && !after.starts_with(|c: char| c.is_ascii_digit())).then_some(length)
}
