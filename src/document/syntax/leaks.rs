//! Finds markup that was meant to keep something from students, in places where it has no effect.
//!
//! Each of these would print an answer for everyone, so each is an error.

use super::Text;
use super::atoms::closing;
use super::log::Log;
use super::tree::AttributeList;
use crate::source::{Error, Span, closest};

const CLASSES: [&str; 4] = ["solution", "hidden", "content-hidden", "content-visible"];
const OTHER_SIGNS: [&str; 3] = ["#sol-", "when-profile", "unless-profile"];

/// How names start that an author may take for a solution's.
pub const SOLUTION_WORDS: [&str; 6] = ["sol", "soln", "solution", "solutions", "answer", "answers"];
const FENCES: [&str; 3] = ["```", "~~~", ":::"];

/// Languages in which a block of code may well show how a solution is written.
const MARKUP: [&str; 7] = ["", "markdown", "md", "qmd", "quarto", "text", "default"];

pub fn is_hiding_class(name: &str) -> bool {
    CLASSES.contains(&name)
}

/// Whether the text of an attribute list, however malformed, asks for something to be hidden.
pub fn hides(attributes: &str) -> bool {
    let attributes = attributes.to_lowercase();
    let starts_class = |at: &usize| attributes[..*at].chars().next_back().is_none_or(|c| !c.is_alphanumeric());
    let mut classes = attributes.match_indices('.').map(|(at, _)| at).filter(starts_class);
    classes.any(|at| CLASSES.iter().any(|class| attributes[at + 1..].trim_start().starts_with(class)))
        || OTHER_SIGNS.iter().any(|sign| attributes.contains(sign))
}

pub fn first_word(name: &str) -> String {
    name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase()
}

/// Whether markup so much as hints at hiding something, in which case no fault in it is forgiven.
pub fn may_hide(markup: &str) -> bool {
    let words = || markup.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_hint = |word: &str| {
        SOLUTION_WORDS.contains(&first_word(word).as_str())
            || closest(word, ["solution", "hidden", "visible", "profile"]).is_some()
    };
    words().any(is_hint)
}

pub fn shown_to_everyone(span: &Span, cause: &str) -> Error {
    span.error(format!("{cause}, so what it should hide would be shown to everyone"))
}

/// The text from the brace at `at` to its partner or, failing that, to the end of the line.
pub fn braced(text: &str, at: usize) -> &str {
    let rest = &text[at..text.floor_char_boundary(at + 200)];
    closing(rest, b'{', b'}').map_or(rest.lines().next().unwrap_or_default(), |close| &rest[..=close])
}

/// The first attribute list in `text` that hides the span or link before it.
fn hiding_span(text: &Text) -> Option<Span> {
    let follows_bracket = |at: &usize| text[..*at].ends_with([']', ')']);
    let at = text.match_indices('{').map(|(at, _)| at).filter(follows_bracket).find(|at| hides(braced(text, *at)))?;
    Some(text.span(at..at + braced(text, at).len()))
}

/// The `name` of `::: name`.
fn fence_word(fence: &str) -> &str {
    fence.trim_start_matches([':', ' ']).split(' ').next().unwrap_or_default()
}

fn is_hiding_fence(line: &str) -> bool {
    line.strip_prefix(":::").is_some_and(|rest| hides(rest) || is_hiding_class(rest.trim_matches([':', ' ', '{', '}'])))
}

/// Whether `word` could open a quote, a list item, a definition or a note, and so stand before a fence on its line.
fn is_block_marker(word: &str) -> bool {
    matches!(word, "" | ">" | "-" | "*" | "+" | ":" | "~")
        || !word.starts_with([':', '`', '~']) && (word.ends_with(['.', ')']) || word.ends_with("]:"))
}

/// The first line of `code` that would open a hidden block.
fn hiding_fence(code: &Text) -> Option<Span> {
    let mut end = 0;
    code.split_inclusive('\n').find_map(|line| {
        end += line.len();
        let markers = line.split_inclusive([' ', '\t', '>']).take_while(|word| is_block_marker(word.trim_end()));
        let rest = line[markers.map(str::len).sum::<usize>()..].trim_start_matches([' ', '\t', '>', '-', '*', '+']);
        let is_hiding =
            is_hiding_fence(rest.trim_end()) || FENCES.iter().any(|fence| rest.starts_with(fence)) && hides(rest);
        is_hiding.then(|| code.span(end - rest.len()..end))
    })
}

/// What hides something in code whose lines have been joined, from the fence at `fence` on.
fn hiding_from_fence(code: &Text, fence: usize) -> Option<Span> {
    let rest = &code[fence..];
    let at = if rest.starts_with(":::") && is_hiding_class(fence_word(rest)) {
        0
    } else {
        rest.match_indices('{').map(|(at, _)| at).find(|at| hides(braced(rest, *at)))?
    };
    Some(code.span(fence + at..code.len()))
}

pub fn check_indented_code(code: &Text, log: &mut Log) {
    if let Some(span) = hiding_fence(code).or_else(|| hiding_span(code)) {
        let error = shown_to_everyone(&span, "this is indented so far that it is code");
        log.error(error.hint("unindent it or, if code is meant, put it between lines of ```"));
    }
}

/// A block whose closing fence was forgotten runs on to the end of the next one.
pub fn check_fenced_code(code: &Text, language: &str, fence: &str, log: &mut Log) {
    let runs_on = code.lines().any(|line| line.trim_start().starts_with(fence));
    if let Some(span) = hiding_fence(code).or_else(|| hiding_span(code).filter(|_| runs_on))
        && (runs_on || !MARKUP.contains(&language))
    {
        let error = shown_to_everyone(&span, "this is inside a block of code");
        log.error(error.hint("close the code before it; to show such markup, use a longer fence marked `markdown`"));
    }
}

/// Code that is nothing but one span, or starts with a fence, shows how these are written. A fence in a paragraph or a
/// cell is read as code, and so is one that follows a stray backtick.
pub fn check_code_span(code: &Text, is_fence: bool, log: &mut Log) {
    let inner = FENCES.into_iter().filter_map(|fence| code.find(fence)).min().filter(|at| *at > 0);
    let in_fence = is_fence.then_some(0).or(inner).and_then(|fence| hiding_from_fence(code, fence));
    if let Some(span) = hiding_span(code).filter(|_| !(code.starts_with('[') && code.ends_with('}'))).or(in_fence) {
        log.error(shown_to_everyone(&span, "this is inside code").hint(r"write \` for a backtick that opens no code"));
    }
}

pub fn check_attribute_values(list: &AttributeList, log: &mut Log) {
    for span in list.pairs.iter().filter_map(|(_, value)| hiding_span(value)) {
        log.error(shown_to_everyone(&span, "an attribute holds no Markdown").hint("move this into the text"));
    }
}

/// Whether the bracket at `at`, or after the sign there, reads like that of `[0, 1)`.
fn opens_interval(text: &str, at: usize) -> bool {
    let inside = text[at..].split(['[', ']']).nth(1).unwrap_or_default();
    let mut round = inside.matches(['(', ')']);
    round.try_fold(0_usize, |open, sign| if sign == "(" { Some(open + 1) } else { open.checked_sub(1) }).is_none()
}

fn partner_taken(between: &Span) -> Error {
    shown_to_everyone(between, "a later `[` takes this one's partner")
        .hint(r"write `\[` for a bracket that opens no span")
}

/// The bracket at `stray` is never closed, and a span that hides opens at `span`. Unless the first is an interval's,
/// the words between them may be meant to be hidden.
pub fn check_stray_bracket(text: &Text, stray: usize, span: usize, log: &mut Log) {
    if !opens_interval(text, stray) {
        log.error(partner_taken(&text.span(stray..span)));
    }
}

/// A span that hides opens at `span`, while the bracket at `outer` is open. If it starts like an interval, `outer` was
/// meant to open it, even if another interval's `]` closes that later.
pub fn check_inner_span(text: &Text, outer: usize, span: usize, log: &mut Log) {
    if opens_interval(text, span) {
        log.error(partner_taken(&text.span(outer..span)));
    }
}

/// Says whether the formula is refused.
pub fn check_formula(latex: &Text, log: &mut Log) -> bool {
    let Some(span) = hiding_span(latex).or_else(|| hiding_fence(latex)) else { return false };
    log.error(shown_to_everyone(&span, "this is inside a formula").hint(r"write `\$` for a dollar that opens none"));
    true
}

/// The `:::` at `at` stands in a paragraph, a heading or a table.
pub fn check_loose_fence(text: &Text, at: usize, log: &mut Log) {
    let line = text[at..text.floor_char_boundary(at + 200)].lines().next().unwrap_or_default();
    let span = text.span(at..at + line.len());
    if text[..at].ends_with('\n') {
        log.error(span.error("this `:::` is indented too far"));
    } else if is_hiding_class(fence_word(line)) {
        log.error(shown_to_everyone(&span, "this `:::` is not alone on its line"));
    }
}
