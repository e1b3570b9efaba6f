//! `@key`, `@{key}`, `@key [p. 3]`, `[see @a, p. 3; @b]` and `\eqref{id}`.

use std::ops::Range;

use itertools::Itertools;

use super::atoms::closing;
use super::brackets::Opener;
use super::emphasis::{Token, nest};
use super::inlines::InlineReader;
use super::tree::{Inline, Mention, MentionItem};
use crate::source::Located;

/// How a locator starts. Brackets that start otherwise are only text that follows a mention.
const LOCATORS: [&str; 26] = [
    "p", "pp", "page", "pages", "ch", "chap", "chaps", "chapter", "sec", "secs", "section", "eq", "eqs", "equation",
    "fig", "figure", "table", "thm", "theorem", "lemma", "vol", "no", "para", "appendix", "s", "kap",
];

fn key_length(key: &str) -> usize {
    let ends = |&(offset, c): &(usize, char)| {
        !(c.is_alphanumeric() || "-_:./+".contains(c) && key[offset + 1..].starts_with(char::is_alphanumeric))
    };
    key.char_indices().find(ends).map_or(key.len(), |(offset, _)| offset)
}

/// The range of what stands in the braces at `at`, if it is one word.
fn braced_key(text: &str, at: usize) -> Option<Range<usize>> {
    let close = at + closing(&text[at..], b'{', b'}').filter(|close| *close > 1)?;
    (!text[at..close].contains(char::is_whitespace)).then_some(at + 1..close)
}

fn is_mention(token: &Token) -> bool {
    matches!(token, Token::Inline(Inline::Mention(Mention { bracketed: false, items }), _) if !items[0].short)
}

impl InlineReader<'_> {
    /// An `@` inside a word or an address opens no mention.
    pub fn mention(&mut self, at: usize) -> Option<usize> {
        let (text, rest) = (self.text, &self.text[at + 1..]);
        if text[..at].ends_with(|c: char| c.is_alphanumeric() || "/.=\\".contains(c)) || text.value_at(at + 1).is_some()
        {
            return None;
        }
        let key = match rest.chars().next()? {
            '{' => braced_key(text, at + 1)?,
            first if first.is_alphanumeric() => at + 1..at + 1 + key_length(rest),
            _ => return None,
        };
        let end = key.end + usize::from(rest.starts_with('{'));
        Some(self.push_mention(key, at..end, false))
    }

    pub fn latex_reference(&mut self, at: usize) -> Option<usize> {
        let command = [r"\eqref{", r"\ref{"].into_iter().find(|command| self.text[at..].starts_with(command))?;
        let key = braced_key(self.text, at + command.len() - 1)?;
        // A tie keeps the number beside its word.
        if let Some(tie) = self.tokens.pop_if(|last| matches!(last, Token::Marks(marks) if marks.mark == '~')) {
            self.tokens.push(untie(tie));
        }
        Some(self.push_mention(key.clone(), at..key.end + 1, true))
    }

    fn push_mention(&mut self, key: Range<usize>, whole: Range<usize>, short: bool) -> usize {
        let (key, typed) = (self.text.slice(key), self.text.slice(whole.clone()));
        let is_doubtful = !typed.strip_prefix('@').is_some_and(|name| name.starts_with(char::is_alphabetic));
        let item =
            MentionItem { key, prefix: Vec::new(), suffix: Vec::new(), short, is_doubtful, span: typed.whole_span() };
        self.push(Inline::Mention(Mention { items: vec![item], bracketed: false }), whole.end)
    }

    /// Makes one mention of the brackets, if each of their parts between semicolons holds one key.
    pub fn mention_group(&mut self, opener: &Opener, close: usize) -> Option<usize> {
        let parts_so_far = |count: &mut usize, token: &Token| {
            *count += if let Token::Text(text, _) = token { text.matches(';').count() } else { 0 };
            Some(is_mention(token).then_some(*count))
        };
        let parts = self.tokens[opener.token..].iter().scan(0, parts_so_far).flatten().collect_vec();
        if parts.first() != Some(&0) || parts.iter().tuple_windows().any(|(before, after)| before == after) {
            return None;
        }
        let mut items: Vec<MentionItem> = Vec::new();
        let mut between = Vec::new();
        for token in self.tokens.split_off(opener.token).into_iter().skip(1) {
            let is_key = is_mention(&token);
            match token {
                Token::Inline(Inline::Mention(mention), _) if is_key => {
                    if let Some(previous) = items.last_mut() {
                        previous.suffix = nest(take_to_semicolon(&mut between), self.text).content;
                    }
                    let short = trim_prefix(&mut between);
                    let mut prefix = Some(nest(std::mem::take(&mut between), self.text).content);
                    let with_prefix = |item| MentionItem { prefix: prefix.take().unwrap_or_default(), short, ..item };
                    items.extend(mention.items.into_iter().map(with_prefix));
                }
                other => between.push(untie(other)),
            }
        }
        items.last_mut()?.suffix = nest(between, self.text).content;
        Some(self.push(Inline::Mention(Mention { items, bracketed: true }), close + 1))
    }

    /// Gives the content of the brackets to the mention before them, as in `@key [p. 3]`.
    pub fn locator(&mut self, opener: &Opener, close: usize) -> Option<usize> {
        let content = &self.text[opener.at + 1..close];
        let word = content.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
        let is_locator =
            LOCATORS.contains(&word.as_str()) || content.starts_with(|c: char| c == '§' || c.is_ascii_digit());
        match &self.tokens[..opener.token] {
            [.., mention, Token::Text(space, _)] if is_locator && is_mention(mention) && space == " " => {}
            _ => return None,
        }
        let inside = self.tokens.split_off(opener.token + 1).into_iter().map(untie).collect();
        self.tokens.truncate(opener.token - 1);
        let comma = Inline::Text(Located { value: ", ".to_owned(), span: self.text.span(opener.at..opener.at + 1) });
        let Some(Token::Inline(Inline::Mention(mention), _)) = self.tokens.last_mut() else { return None };
        mention.items[0].suffix.extend(std::iter::once(comma).chain(nest(inside, self.text).content));
        Some(close + 1)
    }
}

/// Beside a mention, `~` is TeX's tie.
fn untie(token: Token) -> Token {
    match token {
        Token::Marks(marks) if marks.mark == '~' => Token::Text("\u{a0}".repeat(marks.range.len()), marks.range),
        other => other,
    }
}

/// Takes what comes before the last semicolon, and drops that.
fn take_to_semicolon(tokens: &mut Vec<Token>) -> Vec<Token> {
    for (index, token) in tokens.iter_mut().enumerate().rev() {
        if let Token::Text(text, range) = token
            && let Some((before, after)) = text.rsplit_once(';')
        {
            let last = Token::Text(before.to_owned(), range.clone());
            *text = after.to_owned();
            return tokens.drain(..index).chain([last]).collect();
        }
    }
    Vec::new()
}

/// Takes off the space before a prefix and the `-` after it, and says whether there was one.
fn trim_prefix(tokens: &mut [Token]) -> bool {
    if let Some(Token::Text(text, _)) = tokens.first_mut() {
        *text = text.trim_start().to_owned();
    }
    let Some(Token::Text(text, _)) = tokens.last_mut() else { return false };
    text.ends_with('-') && text.pop().is_some()
}
