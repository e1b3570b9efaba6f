//! Where links lead: destinations in brackets, their definitions, and addresses that stand bare in the text.

use std::ops::Range;

use itertools::Itertools;

use super::Text;
use super::log::{LinkDefinition, Log};
use super::tree::Inline;
use crate::source::Located;

/// CommonMark's limits.
const MAX_LABEL_BYTES: usize = 1000;
const MAX_BRACKET_DEPTH: usize = 32;

const SCHEMES: [&str; 4] = ["https://", "http://", "ftp://", "www."];

pub struct Destination {
    pub address: Text,
    pub title: Text,
    pub end: usize,
}

/// The characters that the entity at the start of `text` stands for, and its length.
pub fn entity(text: &str) -> Option<(String, usize)> {
    let name = text[1..].bytes().take(40).take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    let typed = text.get(..name + 2).filter(|typed| typed.ends_with(';'))?;
    let decoded = html_escape::decode_html_entities(typed);
    (decoded != typed).then(|| (decoded.into_owned(), typed.len()))
}

/// With its escapes and entities read.
fn unescaped(text: &Text, range: Range<usize>) -> Text {
    let (mut plain, mut from) = (text.fresh(), range.start);
    for (offset, sign) in text[range.clone()].match_indices(['\\', '&']) {
        let (at, rest) = (range.start + offset, &text[range.start + offset..range.end]);
        let escaped = || rest.get(1..2).filter(|c| c.as_bytes()[0].is_ascii_punctuation()).map(|c| (c.to_owned(), 2));
        if let Some((meant, length)) = if sign == "&" { entity(rest) } else { escaped() }.filter(|_| at >= from) {
            plain.push_slice(text, from..at);
            plain.push_str(&meant, &text.span(at..at + length));
            from = at + length;
        }
    }
    plain.push_slice(text, from..range.end);
    plain
}

/// The offset of the first character for which `stops` holds, leaving out those that are escaped.
fn find_unescaped(text: &str, mut stops: impl FnMut(char) -> bool) -> Option<usize> {
    let mut escaped = false;
    text.find(|c: char| {
        let is_escaped = escaped && c.is_ascii_punctuation();
        escaped = c == '\\' && !is_escaped;
        !is_escaped && stops(c)
    })
}

fn skip_space(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}

/// What stands in the square brackets at the start of `text`.
pub fn label(text: &str) -> Option<&str> {
    let inside = text[..text.floor_char_boundary(MAX_LABEL_BYTES)].strip_prefix('[')?;
    let end = find_unescaped(inside, |c| "[]".contains(c))?;
    inside[end..].starts_with(']').then(|| &inside[..end])
}

pub fn normal_label(label: &str) -> String {
    label.split_whitespace().join(" ").to_lowercase()
}

/// The range of the address at `at`, without angle brackets, and where it ends.
fn address(text: &str, at: usize) -> Option<(Range<usize>, usize)> {
    if let Some(inside) = text[at..].strip_prefix('<') {
        let length = find_unescaped(inside, |c| "<>\n".contains(c)).filter(|end| inside[*end..].starts_with('>'))?;
        return Some((at + 1..at + 1 + length, at + length + 2));
    }
    let mut depth = 0;
    let length = find_unescaped(&text[at..], |c| {
        let ends = c.is_ascii_whitespace() || c == ')' && depth == 0 || depth > MAX_BRACKET_DEPTH;
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        ends
    });
    let end = length.map_or(text.len(), |length| at + length);
    (depth == 0).then_some((at..end, end))
}

/// The range inside the quotes or brackets that follow `from` after a space.
fn title(text: &str, from: usize) -> Option<Range<usize>> {
    let at = Some(skip_space(text, from)).filter(|at| *at > from)?;
    let opener = text[at..].chars().next().filter(|c| "\"'(".contains(*c))?;
    let closer = if opener == '(' { ')' } else { opener };
    let end = at + 1 + find_unescaped(&text[at + 1..], |c| c == opener || c == closer)?;
    text[end..].starts_with(closer).then_some(at + 1..end)
}

/// `(address "title")` at `at`.
pub fn inline_destination(text: &Text, at: usize) -> Option<Destination> {
    text[at..].strip_prefix('(')?;
    let (address, end) = address(text, skip_space(text, at + 1))?;
    let title = title(text, end);
    let close = skip_space(text, title.as_ref().map_or(end, |title| title.end + 1));
    text[close..].strip_prefix(')')?;
    Some(Destination {
        address: unescaped(text, address),
        title: unescaped(text, title.unwrap_or(0..0)),
        end: close + 1,
    })
}

/// Takes each `[label]: address "title"` off the start of a paragraph.
pub fn take_definitions(text: Text, log: &mut Log) -> Text {
    let definition = |at: usize| {
        let label = label(&text[at..]).filter(|label| !label.trim().is_empty() && !label.starts_with('@'))?;
        text[at + label.len() + 2..].strip_prefix(':')?;
        let start = skip_space(&text, at + label.len() + 3);
        let (address, end) = address(&text, start).filter(|(_, end)| *end > start)?;
        let ends_line = |at: usize| text[at..].lines().next().is_none_or(|rest| rest.trim().is_empty());
        let title = title(&text, end).filter(|title| ends_line(title.end + 1));
        let end = Some(title.as_ref().map_or(end, |title| title.end + 1)).filter(|end| ends_line(*end))?;
        let (address, title) = (unescaped(&text, address), unescaped(&text, title.unwrap_or(0..0)));
        // `[//]: # (words)` is a way to write a comment.
        let is_used = matches!(&*address, "" | "#");
        Some((normal_label(label), LinkDefinition { address, title, span: text.span(at..end), is_used }, end))
    };
    let mut at = 0;
    while let Some((label, definition, end)) = definition(at) {
        log.links.entry(label).or_insert(definition);
        at = skip_space(&text, end);
    }
    if at == 0 { text } else { text.slice(at..text.len()) }
}

/// A link whose words are its address.
pub fn self_link(text: &Text, range: Range<usize>, scheme: &str) -> Inline {
    let (typed, span) = (text.slice(range.clone()), text.span(range.clone()));
    let part = |(range, slot): (Range<usize>, Option<usize>)| {
        slot.map_or_else(|| Inline::Text(Located { value: typed[range].to_owned(), span: span.clone() }), Inline::Value)
    };
    let mut address = text.fresh();
    address.push_str(scheme, &span);
    address.push_slice(text, range);
    Inline::Link { address, content: typed.parts().map(part).collect(), span }
}

fn mail_length(text: &str) -> Option<usize> {
    let run = |text: &str, signs: &[u8]| {
        text.bytes().take(255).take_while(|byte| byte.is_ascii_alphanumeric() || signs.contains(byte)).count()
    };
    let name = run(text, b".+-_");
    let domain = text[name..].strip_prefix('@').filter(|_| name > 0)?;
    let domain = domain[..run(domain, b".-_")].trim_end_matches(['.', '_']);
    let is_domain = domain.contains('.') && domain.ends_with(|c: char| c.is_ascii_alphabetic());
    is_domain.then_some(name + 1 + domain.len())
}

/// `<scheme:address>` or `<name@domain>` at `at`.
pub fn angled_link(text: &Text, at: usize) -> Option<(Inline, usize)> {
    let end = at + 1 + text[at + 1..].find(|c: char| c.is_whitespace() || "<>".contains(c))?;
    let inside = text[end..].starts_with('>').then(|| &text[at + 1..end])?;
    let is_scheme = |name: &str| {
        name.len() > 1
            && name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
    };
    let scheme = match inside.split_once(':') {
        Some((name, _)) if is_scheme(name) => "",
        _ => (mail_length(inside)? == inside.len()).then_some("mailto:")?,
    };
    Some((self_link(text, at + 1..end, scheme), end + 1))
}

/// A web or mail address that starts the word at `at`. Punctuation at its end belongs to the sentence.
pub fn bare_link(text: &Text, at: usize) -> Option<(Inline, usize)> {
    let rest = &text[at..];
    if text[..at].ends_with(char::is_alphanumeric) || !rest.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let Some(scheme) = SCHEMES.into_iter().find(|scheme| rest.starts_with(scheme)) else {
        let end = at + mail_length(rest)?;
        return Some((self_link(text, at..end, "mailto:"), end));
    };
    rest[scheme.len()..].strip_prefix(char::is_alphanumeric)?;
    let mut address = rest.split(|c: char| c.is_whitespace() || "<[]`".contains(c)).next()?;
    let mut unopened = address.matches(')').count().saturating_sub(address.matches('(').count());
    while let Some(shorter) = address.strip_suffix(|c| "?!.,:;*_~'\"\\".contains(c) || c == ')' && unopened > 0) {
        unopened -= usize::from(address.ends_with(')'));
        address = shorter;
    }
    let end = at + address.len();
    Some((self_link(text, at..end, if scheme == "www." { "http://" } else { "" }), end))
}
