//! Pairs the marks of emphasis, strikes, scripts and quotes, by CommonMark's rules.

use std::collections::HashMap;
use std::ops::Range;

use super::Text;
use super::atoms::run_length;
use super::tree::Inline;
use crate::document::tree::Style;
use crate::source::Located;

/// Inline content whose marks are not yet paired.
pub enum Token {
    /// What is printed, and the range that it was read from.
    Text(String, Range<usize>),
    /// With the number of levels that lie inside it.
    Inline(Inline, usize),
    Marks(Marks),
}

/// A run of `*`, `_`, `~` or `^`, or one quote.
pub struct Marks {
    pub mark: char,
    /// The marks that are not yet used.
    pub range: Range<usize>,
    length: usize,
    can_open: bool,
    can_close: bool,
    /// Which word of the text it is in.
    word: usize,
}

impl Marks {
    pub fn at(text: &str, at: usize, word: usize) -> Self {
        let mark = text.as_bytes()[at];
        let length = if b"'\"".contains(&mark) { 1 } else { run_length(&text[at..], mark) };
        let before = text[..at].chars().next_back().unwrap_or(' ');
        let after = text[at + length..].chars().next().unwrap_or(' ');
        // A formula or a mention counts as a word.
        let is_sign = |c: char| !c.is_alphanumeric() && !c.is_whitespace() && !"$@".contains(c);
        let touches = |inner: char, outer: char| {
            !inner.is_whitespace() && (!is_sign(inner) || outer.is_whitespace() || is_sign(outer))
        };
        let (left, right) = (touches(after, before), touches(before, after));
        let (can_open, can_close) = match (mark, length) {
            (b'_', _) => (left && (!right || is_sign(before)), right && (!left || is_sign(after))),
            (b'\'' | b'"', _) => (left && (!right || "([".contains(before)) && !"])".contains(before), right),
            // The carets of `a^2+b^2` and `e^{x}+e^{y}` both raise what follows.
            (b'^', 1) => (true, !after.is_ascii_digit() && after != '{'),
            (b'~', 1) => (true, true),
            (b'*', _) | (b'~', 2) => (left, right),
            _ => (false, false),
        };
        Self { mark: mark.into(), range: at..at + length, length, can_open, can_close, word }
    }

    fn pairs_with(&self, closer: &Self) -> bool {
        let is_ambiguous = (self.can_close || closer.can_open)
            && (self.length + closer.length).is_multiple_of(3)
            && !closer.length.is_multiple_of(3);
        self.mark == closer.mark
            && match self.mark {
                '*' | '_' => !is_ambiguous,
                // As in Pandoc a script holds no space, so the ties of `Fig.~3 and Eq.~4` make none.
                '~' | '^' => self.length == closer.length && (self.length == 2 || self.word == closer.word),
                _ => true,
            }
    }

    /// A quote that opens, or what is left when nothing pairs with it.
    fn settle(&self, is_paired_opener: bool) -> Token {
        let text = match self.mark {
            '"' => return Token::Inline(Inline::Quote { opens: is_paired_opener || !self.can_close }, 0),
            '\'' => String::from(if is_paired_opener { '‘' } else { '’' }),
            mark => mark.to_string().repeat(self.range.len()),
        };
        Token::Text(text, self.range.clone())
    }
}

/// Inline content, and how many levels deep it is.
pub struct Nested {
    pub content: Vec<Inline>,
    pub depth: usize,
}

impl Nested {
    /// Content past the limit is dropped, so that no recursion grows without end; its depth still tells.
    pub fn wrap(self, wrap: impl FnOnce(Vec<Inline>) -> Inline) -> Token {
        let content = if self.depth > super::log::MAX_DEPTH { Vec::new() } else { self.content };
        Token::Inline(wrap(content), self.depth + 1)
    }
}

pub fn nest(tokens: Vec<Token>, text: &Text) -> Nested {
    let mut done: Vec<Token> = Vec::new();
    // Each with its index in `done`, where a stand-in keeps its place.
    let mut openers: Vec<(usize, Marks)> = Vec::new();
    // For each kind of closer, the offset before which it is known to find no opener.
    let mut floors = HashMap::new();
    for token in tokens {
        let Token::Marks(mut closer) = token else {
            done.push(token);
            continue;
        };
        while closer.can_close && !closer.range.is_empty() {
            let floor = floors.entry((closer.mark, closer.can_open, closer.length % 3)).or_insert(0);
            let candidates =
                openers.iter().enumerate().rev().take_while(|(_, (_, opener))| opener.range.start >= *floor);
            let Some((found, _)) = candidates.into_iter().find(|(_, (_, opener))| opener.pairs_with(&closer)) else {
                *floor = closer.range.start;
                break;
            };
            if "'\"".contains(closer.mark) {
                let (index, opener) = openers.remove(found);
                (done[index], closer.can_open) = (opener.settle(true), false);
                break;
            }
            openers.truncate(found + 1);
            let (index, opener) = &mut openers[found];
            let used = opener.range.len().min(closer.range.len()).min(2);
            let style = match (closer.mark, used) {
                ('^', _) => Style::Superscript,
                ('~', 1) => Style::Subscript,
                ('~', _) => Style::Struck,
                (_, 1) => Style::Emphasis,
                _ => Style::Strong,
            };
            (opener.range.end, closer.range.start) = (opener.range.end - used, closer.range.start + used);
            let inside = join(done.split_off(*index + 1), text);
            done[*index] = opener.settle(false);
            openers.pop_if(|(_, opener)| opener.range.is_empty());
            done.push(inside.wrap(|content| Inline::Styled(style, content)));
        }
        done.push(closer.settle(false));
        if closer.can_open && !closer.range.is_empty() {
            openers.push((done.len() - 1, closer));
        }
    }
    join(done, text)
}

/// Runs neighbouring pieces of text together.
fn join(tokens: Vec<Token>, text: &Text) -> Nested {
    let mut nested = Nested { content: Vec::new(), depth: 0 };
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            Token::Text(mut value, mut range) => {
                while let Some(Token::Text(more, next)) = tokens.next_if(|next| matches!(next, Token::Text(..))) {
                    value += &more;
                    range.end = next.end;
                }
                nested
                    .content
                    .extend((!value.is_empty()).then(|| Inline::Text(Located { value, span: text.span(range) })));
            }
            Token::Inline(inline, depth) => {
                nested.content.push(inline);
                nested.depth = nested.depth.max(depth);
            }
            Token::Marks(_) => unreachable!("marks are settled before they are joined"),
        }
    }
    nested
}
