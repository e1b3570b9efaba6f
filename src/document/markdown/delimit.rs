//! Finds the ends of formulas and mentions, which are read before Markdown is.

use std::ops::Range;

use crate::document::mapped::{self, Mapped, VALUE};
use crate::document::tree::{Inline, Mention, MentionItem};

/// How far ahead a bracket or brace is looked for.
const LOOKAHEAD: usize = 2000;

const DISPLAY_ENVIRONMENTS: [&str; 6] = ["equation", "align", "gather", "multline", "alignat", "eqnarray"];
const DEFINITIONS: [&str; 5] =
    [r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareMathOperator", r"\def\"];

/// The offset of the bracket that closes the one at the start of `text`.
pub fn closing(text: &str, open: u8, close: u8) -> Option<usize> {
    let (mut depth, mut escaped) = (0, false);
    text.bytes().take(LOOKAHEAD).position(|byte| {
        depth += i32::from(byte == open && !escaped) - i32::from(byte == close && !escaped);
        escaped = byte == b'\\' && !escaped;
        depth == 0
    })
}

/// The offset of the `$` that closes the one at the start of `text`, by Pandoc's rule, which spares prices.
pub fn inline_math_end(text: &str) -> Option<usize> {
    if text[1..].starts_with(char::is_whitespace) {
        return None;
    }
    let mut at = 1;
    loop {
        at += text.get(at..)?.find(['$', '\\'])?;
        let rest = &text[at + 1..];
        if text[at..].starts_with('$') {
            let spaced = text[..at].ends_with(char::is_whitespace) && !text[..at].ends_with("\\ ");
            let is_price = rest.starts_with(|c: char| c.is_ascii_digit())
                || rest.starts_with(VALUE) && text[1..].starts_with(VALUE);
            return (!spaced && !is_price).then_some(at);
        }
        // Text inside a formula may hold formulas of its own.
        let command = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let is_text = (rest.starts_with("text") || rest.starts_with("mbox")) && command.starts_with('{');
        at = match closing(command, b'{', b'}').filter(|_| is_text) {
            Some(close) => text.len() - command.len() + close,
            None => text.ceil_char_boundary(at + 2),
        };
    }
}

/// The offset of the `$$` that closes the one at the start of `text`, before any blank line.
pub fn display_math_end(text: &str) -> Option<usize> {
    let mut at = 2;
    loop {
        at += text.get(at..)?.find(['$', '\\', '\n'])?;
        match text.as_bytes()[at] {
            b'$' if text[at..].starts_with("$$") => return Some(at),
            b'\n' if text[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n') => return None,
            b'\\' => at = text.ceil_char_boundary(at + 2),
            _ => at += 1,
        }
    }
}

/// The length of the `\(…\)` or `\[…\]` at the start of `text`, unless these look like escaped brackets around words.
pub fn bracket_math_length(text: &str) -> Option<usize> {
    let closer = [(r"\(", r"\)"), (r"\[", r"\]")].iter().find(|(opener, _)| text.starts_with(opener))?.1;
    let (inside, _) = text[2..text.floor_char_boundary(LOOKAHEAD)].split_once(closer)?;
    let is_short = closer == r"\)" && !inside.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 2);
    let is_math = is_short || inside.starts_with([' ', '\n']) || inside.contains(['\\', '^', '_', '=', '+', '<', '>']);
    (is_math && !inside.contains("\n\n")).then_some(inside.len() + 4)
}

/// The length of the macro definitions or the displayed environment with which a line starts.
pub fn bare_latex_length(text: &str) -> Option<usize> {
    if DEFINITIONS.iter().any(|command| text.starts_with(command)) {
        let mut at = 0;
        while let Some(found) = text[at..].find(['{', '\n']) {
            at += found;
            if text[at..].starts_with('\n') {
                return Some(at);
            }
            at += closing(&text[at..], b'{', b'}').unwrap_or(0) + 1;
        }
        return Some(text.len());
    }
    let name = text.strip_prefix(r"\begin")?;
    let name = name.strip_prefix('{')?.get(..closing(name, b'{', b'}')? - 1)?;
    DISPLAY_ENVIRONMENTS.contains(&name.trim_end_matches('*')).then(|| {
        let end = format!(r"\end{{{name}}}");
        text.find(&end).map_or(text.len(), |at| at + end.len())
    })
}

/// The length of the key after the `@` at `at`. An `@` inside a word or an address opens none.
pub fn key_length(text: &str, at: usize) -> Option<usize> {
    let is_letter = |c: char| c.is_alphanumeric() || mapped::is_reserved(c);
    let key = &text[at + 1..];
    if text[..at].ends_with(|c| is_letter(c) || "/.=\\".contains(c)) || !key.starts_with(char::is_alphabetic) {
        return None;
    }
    let ends = |&(offset, c): &(usize, char)| {
        !(is_letter(c) || "-_:./+".contains(c) && key[offset + 1..].starts_with(is_letter))
    };
    Some(key.char_indices().find(ends).map_or(key.len(), |(offset, _)| offset))
}

/// The item whose `@` is at `at`, with what else lies `within` as its prefix and suffix.
pub fn mention_item(
    source: &Mapped,
    within: Range<usize>,
    at: usize,
    plain: impl Fn(&str) -> String,
) -> Option<MentionItem> {
    let text = &source.text[..within.end];
    let end = at + 1 + key_length(text, at)?;
    let before = &text[within.start..at];
    let words = |text: String| if text.is_empty() { Vec::new() } else { vec![Inline::Text(text)] };
    Some(MentionItem {
        key: plain(&text[at + 1..end]),
        prefix: words(plain(before.trim_end_matches('-').trim_start())),
        suffix: words(plain(&text[end..]).replace("--", "–").replace('~', "\u{a0}")),
        short: before.ends_with('-'),
        span: source.span(at..end),
    })
}

/// Reads `[see @a, p. 3; @b]` at `start`, and says where it ends. Brackets that hold markup are left to Markdown.
pub fn bracketed_mention(source: &Mapped, start: usize, plain: impl Fn(&str) -> String) -> Option<(Mention, usize)> {
    let text = &source.text;
    let close = start + 1 + text[start + 1..].find(['[', ']', '$', '*', '`', '|', '\\', '<'])?;
    if !text[close..].starts_with(']')
        || text[close + 1..].starts_with(['(', '{'])
        || text[..start].ends_with(['!', '^'])
    {
        return None;
    }
    let (mut items, mut at) = (Vec::new(), start + 1);
    for item in text[start + 1..close].split(';') {
        if item.matches('@').count() != 1 || item.contains("\n\n") {
            return None;
        }
        items.push(mention_item(source, at..at + item.len(), at + item.find('@')?, &plain)?);
        at += item.len() + 1;
    }
    Some((Mention { items, bracketed: true, text: Vec::new() }, close + 1))
}
