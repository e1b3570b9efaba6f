//! What a pair of square brackets makes: a link, an image, a span, a note or a group of mentions.

use super::addresses::{self, Destination};
use super::blocks::note_name_length;
use super::emphasis::{Nested, Token, nest};
use super::inlines::InlineReader;
use super::leaks;
use super::tree::{AttributeList, Image, Inline};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Plain,
    Image,
    Note,
}

pub struct Opener {
    kind: Bracket,
    pub at: usize,
    /// The index of the token that prints the bracket, should it make nothing.
    pub token: usize,
    /// Where the first span that hides something opens, of those after this bracket.
    pub before_hidden: Option<usize>,
}

impl InlineReader<'_> {
    pub fn open_bracket(&mut self, kind: Bracket, at: usize, length: usize) -> usize {
        let text = self.text;
        if let Some(name) = note_name_length(&text[at..]).filter(|name| !text[at + name + 3..].starts_with("{.")) {
            let end = at + name + 3;
            return self.push(Inline::NoteUse { name: text.slice(at + 2..end - 1), span: text.span(at..end) }, end);
        }
        self.openers.push(Opener { kind, at, token: self.tokens.len(), before_hidden: None });
        self.tokens.push(Token::Text(text[at..at + length].to_owned(), at..at + length));
        self.last_opener = at;
        at + length
    }

    pub fn close_bracket(&mut self, at: usize) -> Option<usize> {
        let (text, opener) = (self.text, self.openers.pop()?);
        if let Some(outer) = self.openers.last_mut() {
            outer.before_hidden = outer.before_hidden.or(opener.before_hidden);
        }
        let attributes = AttributeList::read(text, at + 1);
        if opener.kind == Bracket::Note && attributes.is_none() {
            let span = text.span(opener.at..at + 1);
            let note = self.inside(&opener).wrap(|content| Inline::Note { content, span });
            self.tokens.push(note);
            return Some(at + 1);
        }
        let holds_link = opener.kind != Bracket::Image && self.last_link > Some(opener.at);
        let destination = addresses::inline_destination(text, at + 1).or_else(|| self.defined(&opener, at));
        let (token, end) = match (destination.filter(|_| !holds_link), attributes) {
            (Some(destination), _) => self.link(&opener, destination),
            (None, Some((attributes, end))) => {
                if let Some(outer) = self.openers.last_mut().filter(|_| leaks::hides(&text[at..end])) {
                    outer.before_hidden.get_or_insert(opener.at);
                    leaks::check_inner_span(text, outer.at, opener.at, self.log);
                }
                let inside = self.inside(&opener);
                // The sign before the bracket was text after all.
                if opener.kind != Bracket::Plain {
                    self.push_text(&text[opener.at..=opener.at], opener.at..opener.at + 1);
                }
                (inside.wrap(|content| Inline::Span { attributes, content }), end)
            }
            (None, None) if opener.kind == Bracket::Plain && self.last_opener == opener.at => {
                return self.mention_group(&opener, at).or_else(|| self.locator(&opener, at));
            }
            (None, None) => return None,
        };
        self.tokens.push(token);
        Some(end)
    }

    /// Takes all that has been read since `opener`.
    pub fn inside(&mut self, opener: &Opener) -> Nested {
        let inside = self.tokens.split_off(opener.token + 1);
        self.tokens.pop();
        nest(inside, self.text)
    }

    /// The destination of `[words][label]`, `[label][]` or `[label]`, whose first `]` is at `close`.
    fn defined(&mut self, opener: &Opener, close: usize) -> Option<Destination> {
        let text = self.text;
        let own = (self.last_opener == opener.at).then(|| text[opener.at..close].trim_start_matches('!').get(1..));
        let (label, end) = match addresses::label(&text[close + 1..]) {
            Some("") => (own??, close + 3),
            Some(label) => (label, close + label.len() + 3),
            None => (own??, close + 1),
        };
        let definition = self.log.links.get_mut(&addresses::normal_label(label))?;
        definition.is_used = true;
        Some(Destination { address: definition.address.clone(), title: definition.title.clone(), end })
    }

    fn link(&mut self, opener: &Opener, Destination { address, title, end }: Destination) -> (Token, usize) {
        let (inside, span) = (self.inside(opener), self.text.span(opener.at..end));
        if opener.kind == Bracket::Image {
            let (attributes, end) = self.attributes_after(end);
            attributes.iter().for_each(|list| leaks::check_attribute_values(list, self.log));
            return (
                inside.wrap(|caption| Inline::Image(Box::new(Image { address, title, caption, attributes, span }))),
                end,
            );
        }
        self.last_link = Some(opener.at);
        let link = inside.wrap(|content| Inline::Link { address, content, span });
        match AttributeList::read(self.text, end) {
            Some((attributes, end)) => {
                (nest(vec![link], self.text).wrap(|content| Inline::Span { attributes, content }), end)
            }
            None => (link, end),
        }
    }
}
