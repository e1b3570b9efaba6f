//! Finds where a tag ends, and splits it into tokens.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{Error, Source, Span};

const MAX_TAG_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Quoted,
    Symbol,
}

pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub struct Tag {
    /// `{{ … }}` rather than `{% … %}`.
    pub prints: bool,
    pub tokens: Vec<Token>,
    pub span: Span,
}

impl Tag {
    /// The text of the token at `index`, or nothing past the end.
    pub fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token.span.text())
    }

    pub fn span_of(&self, tokens: Range<usize>) -> Span {
        self.span.source.span(self.tokens[tokens.start].span.range.start..self.tokens[tokens.end - 1].span.range.end)
    }
}

/// A tag that cannot be read.
pub struct Malformed {
    pub error: Error,
    /// How far into the source the attempt got.
    pub end: usize,
}

/// The length of the well-formed tag at the start of `text`.
pub fn tag_length(text: &str) -> Option<usize> {
    let mut is_empty = true;
    let length = opens_tag(text).then(|| scan(text, |_, _| is_empty = false))?.ok()?;
    (!is_empty).then_some(length)
}

pub fn opens_tag(text: &str) -> bool {
    let after = text.strip_prefix("{{").or(text.strip_prefix("{%"));
    after.is_some_and(|after| after.strip_prefix('-').unwrap_or(after).starts_with(char::is_whitespace))
}

pub fn word_length(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || c == '_')).unwrap_or(text.len())
}

/// Reads the tag that opens at `start`.
pub fn read_tag(source: &Arc<Source>, start: usize) -> Result<Tag, Malformed> {
    let text = &source.text[start..];
    let span = |range: Range<usize>| source.span(start + range.start..start + range.end);
    let prints = text.starts_with("{{");
    let mut tokens = Vec::new();
    let (error, length) = match scan(text, |kind, range| tokens.push(Token { kind, span: span(range) })) {
        Ok(length) if tokens.is_empty() => (span(0..length).error("this tag is empty"), length),
        Ok(length) => return Ok(Tag { prints, tokens, span: span(0..length) }),
        Err(length) if length >= MAX_TAG_BYTES => {
            (span(0..2).error(format!("this tag is longer than the limit of {} kB", MAX_TAG_BYTES >> 10)), length)
        }
        Err(length) => {
            let error = span(0..2).error(format!("this tag is never closed by `{}`", closer(text)));
            (error.hint("if this is LaTeX, put no space after the two braces"), length)
        }
    };
    Err(Malformed { error, end: start + length })
}

fn closer(tag: &str) -> &'static str {
    if tag.starts_with("{{") { "}}" } else { "%}" }
}

/// Passes on each token, and gives the length of the tag, or else the length that was searched for its end.
fn scan(text: &str, mut found: impl FnMut(TokenKind, Range<usize>)) -> Result<usize, usize> {
    let text = &text[..text.ceil_char_boundary(MAX_TAG_BYTES)];
    let mut at = 2 + usize::from(text[2..].starts_with('-'));
    let mut braces = 0_usize;
    loop {
        let rest = text[at..].trim_start();
        // No expression holds an opener, so that is the next tag.
        if text[at..text.len() - rest.len()].contains("\n\n") || rest.starts_with("{{") || rest.starts_with("{%") {
            return Err(at);
        }
        at = text.len() - rest.len();
        if let Some(after) = rest.strip_prefix('-').unwrap_or(rest).strip_prefix(closer(text)).filter(|_| braces == 0) {
            return Ok(text.len() - after.len());
        }
        let (kind, length) = read_token(rest).ok_or_else(|| at + rest.find('\n').unwrap_or(rest.len()))?;
        braces = (braces + usize::from(rest.starts_with('{'))).saturating_sub(usize::from(rest.starts_with('}')));
        found(kind, at..at + length);
        at += length;
    }
}

fn read_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    Some(match first {
        '"' | '\'' | '`' => {
            let mut escaped = false;
            let mut line = text.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
            let (close, _) = line.find(|&(_, c)| {
                let closes = c == first && !escaped;
                escaped = c == '\\' && !escaped;
                closes
            })?;
            (TokenKind::Quoted, close + 1)
        }
        '0'..='9' => (TokenKind::Number, number_length(text)),
        _ if word_length(text) > 0 => (TokenKind::Word, word_length(text)),
        _ if text.starts_with("...") => (TokenKind::Symbol, 3),
        _ if ["==", "!=", "<=", ">=", "**", "//", "?.", "?["].iter().any(|pair| text.starts_with(pair)) => {
            (TokenKind::Symbol, 2)
        }
        _ => (TokenKind::Symbol, first.len_utf8()),
    })
}

fn number_length(text: &str) -> usize {
    let digits_from = |at: usize| text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_from(0);
    if text[end..].starts_with('.') {
        end += 1 + digits_from(end + 1);
    }
    let leads_exponent = |lead: &&str| text[end..].starts_with(lead) && digits_from(end + lead.len()) > 0;
    ["e-", "e+", "e"]
        .into_iter()
        .find(leads_exponent)
        .map_or(end, |lead| end + lead.len() + digits_from(end + lead.len()))
}

/// The tag with the white space that goes with it: what a `-` trims, or the whole line if a statement is alone on it.
pub fn removed_range(text: &str, tag: &Tag) -> Range<usize> {
    let Range { start, end } = tag.span.range;
    let (before, after) = (text[..start].trim_end_matches([' ', '\t']), text[end..].trim_start_matches([' ', '\t']));
    let alone = (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with('\n'));
    if alone && !tag.prints {
        return before.len()..text.len() - after.strip_prefix('\n').unwrap_or(after).len();
    }
    let start = if text[start + 2..].starts_with('-') { text[..start].trim_end().len() } else { start };
    let end = if text[..end - 2].ends_with('-') { text.len() - text[end..].trim_start().len() } else { end };
    start..end
}
