//! The HTML that authors type, and that cells show, as our own nodes. No markup is ever passed on.
//!
//! The inline reader leaves each tag that is known here as a node. Once a list of blocks has been read, `arrange`
//! pairs the tags, so an element may hold Markdown, and may reach over blank lines and over a notebook's cells.

mod blocks;
mod inlines;
mod tables;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

pub use blocks::arrange;
pub use inlines::pair;

use super::log::Log;
use super::tree::{AttributeList, Block, Inline, Tag};
use super::{Text, leaks};
use crate::source::Located;

const BLOCK_ELEMENTS: &str = "p div center section article aside header footer main nav figure figcaption blockquote \
    details summary h1 h2 h3 h4 h5 h6 ul ol li dl dt dd hr pre table caption thead tbody tfoot tr th td colgroup col \
    html body head";
const INLINE_ELEMENTS: &str = "a b strong i em cite var dfn u ins s del strike sub sup code tt kbd samp q span font \
    small big mark abbr img br wbr iframe embed video audio source picture";
/// An attribute with no value that is none of these makes a tag doubtful, as in `a <b and c> d`.
const FLAGS: &str = "open hidden controls autoplay loop muted playsinline allowfullscreen webkitallowfullscreen \
    mozallowfullscreen seamless nowrap border markdown reversed noshade download center scoped";
/// How far the end of a tag is looked for, apart from a picture that is embedded in it.
const LOOKAHEAD: usize = 2000;

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn leading_name(line: &str) -> String {
    let name = line.strip_prefix('<').map_or("", |rest| rest.trim_start_matches('/'));
    name[..name.floor_char_boundary(12)].split([' ', '\t', '\n', '>', '/']).next().unwrap_or_default().to_lowercase()
}

pub fn starts_with_block_tag(line: &str) -> bool {
    is_among(&leading_name(line), BLOCK_ELEMENTS)
}

pub fn starts_with_tag(line: &str) -> bool {
    starts_with_block_tag(line) || is_among(&leading_name(line), INLINE_ELEMENTS)
}

fn tokens(html: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten().filter(|token| !matches!(token, Token::Error(_)))
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl Tag {
    /// The token's spans count from `at` in `text`.
    fn of(token: &Token<usize>, text: &Text, at: usize) -> Option<Self> {
        let (name, attributes, span) = match token {
            Token::StartTag(StartTag { name, attributes, span, .. }) => (name, Some(attributes), span),
            Token::EndTag(tag) => (&tag.name, None, &tag.span),
            _ => return None,
        };
        let typed = text.slice(at + span.start..at + span.end);
        // A value that is typed without entities keeps its place, and so any computed value in it.
        let value = |value: String, from: usize| match typed.get(from..).and_then(|rest| rest.find(&value)) {
            Some(offset) => typed.slice(from + offset..from + offset + value.len()),
            None => typed.standing_for(&value),
        };
        let is_closing = attributes.is_none();
        let attributes = attributes.into_iter().flatten().map(|(key, found)| {
            (string(key), value(string(&found.value), found.span.start.saturating_sub(span.start) + key.len()))
        });
        Some(Self { name: string(name), attributes: attributes.collect(), is_closing, typed })
    }

    fn get(&self, key: &str) -> Option<&Text> {
        self.attributes.iter().find(|(name, _)| name.trim_start_matches([',', ';']) == key).map(|(_, value)| value)
    }

    /// The value of one property in its `style`.
    fn style(&self, property: &str) -> Option<&str> {
        let mut rules = self.get("style")?.split(';').filter_map(|rule| rule.split_once(':'));
        rules.find(|(name, _)| name.trim() == property).map(|(_, value)| value.trim())
    }

    fn is_block(&self) -> bool {
        is_among(&self.name, BLOCK_ELEMENTS)
    }

    fn is_known(&self) -> bool {
        let is_meant = |(key, value): &(String, Text)| {
            !value.is_empty()
                || is_among(key, FLAGS)
                || !key.contains(char::is_alphanumeric)
                || self.typed.contains('=')
        };
        (self.is_block() || is_among(&self.name, INLINE_ELEMENTS)) && self.attributes.iter().all(is_meant)
    }

    /// Our class for an element that keeps its content from some readers.
    fn hiding_class(&self) -> Option<&'static str> {
        let classes = || self.get("class").into_iter().flat_map(|classes| classes.split_whitespace());
        let is_solution = |word: &str| leaks::SOLUTION_WORDS.contains(&leaks::first_word(word).as_str());
        if self.get("hidden").is_some()
            || self.style("display") == Some("none")
            || classes().any(|class| is_among(class, "hidden content-hidden"))
        {
            return Some("hidden");
        }
        (classes().any(is_solution) || self.get("id").is_some_and(|id| id.starts_with("sol-"))).then_some("solution")
    }

    fn with_class(&self, class: &str) -> AttributeList {
        AttributeList { classes: vec![self.typed.standing_for(class)], ..AttributeList::empty(self.typed.whole_span()) }
    }

    /// An element that hides something must end where its author ends it.
    fn check_unclosed(&self, log: &mut Log) {
        if self.hiding_class().is_some() {
            let error =
                leaks::shown_to_everyone(&self.typed.whole_span(), "this element is not closed where it is opened");
            log.error(error.hint(format!("end it with `</{}>`, or write `::: {{.solution}}`", self.name)));
        }
    }
}

/// The known tag at `at`, and where it ends. Any other is left to be printed as text.
pub fn read_tag(text: &Text, at: usize, log: &mut Log) -> Option<(Inline, usize)> {
    text[at + 1..].trim_start_matches('/').strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    let near = text.floor_char_boundary(at + LOOKAHEAD);
    let embedded = if text[at..near].contains(";base64,") { text[near..].find(['<', '>']).unwrap_or(0) } else { 0 };
    let html = &text[at..text.floor_char_boundary(near + embedded + usize::from(embedded > 0) * LOOKAHEAD)];
    let tag = Tag::of(&tokens(html).next()?, text, at)?;
    let (end, span) = (at + tag.typed.len(), tag.typed.whole_span());
    if !tag.is_known() {
        let is_word = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c));
        if tag.hiding_class().is_some() || !tag.is_closing && leaks::SOLUTION_WORDS[2..4].contains(&tag.name.as_str()) {
            log.error(leaks::shown_to_everyone(&span, "this tag is not understood").hint("write `::: {.solution}`"));
        } else if !tag.is_closing && is_word(&tag.name) && tag.attributes.iter().all(|(key, _)| is_word(key)) {
            let warning =
                span.error(format!("the HTML tag `{}` is not understood, so it is printed as text", tag.name));
            log.warn(warning.hint(r"use Markdown, or write `\<` for the character"));
        }
        return None;
    }
    if ["color", "background-color", "font-size", "font-family"]
        .iter()
        .any(|it| tag.style(it).is_some() || tag.get(it).is_some())
        && !std::mem::replace(&mut log.has_styles, true)
    {
        log.warn(span.error("HTML's colours and fonts are left out, here and in the rest of this chapter"));
    }
    if is_among(&tag.name, "div center table details ul ol figure p") {
        log.open_elements = if tag.is_closing { log.open_elements.saturating_sub(1) } else { log.open_elements + 1 };
    }
    // Markdown means nothing inside these.
    let closer = format!("</{}>", tag.name);
    if let Some(length) =
        html[end - at..].find(&closer).filter(|_| !tag.is_closing && is_among(&tag.name, "code pre tt"))
    {
        let content = tokens(&text[end..end + length]).filter_map(|token| match token {
            Token::String(words) => Some(string(&words.value)),
            _ => None,
        });
        let (inside, end) = (text.slice(end..end + length), end + length + closer.len());
        let content: String = content.collect();
        let code = if content == *inside { inside } else { inside.standing_for(&content) };
        log.verbatim.push(text.span(at..end).range);
        let attributes = tag.attributes.into_iter().chain([(CONTENT.to_owned(), code)]).collect();
        return Some((Inline::Tag(Box::new(Tag { attributes, ..tag })), end));
    }
    Some((Inline::Tag(Box::new(tag)), end))
}

/// The key under which a tag holds its element's text, if that has been read with it. No attribute has such a name.
const CONTENT: &str = " content";

/// Reads a text that is all HTML. Its style sheets are left out, and an unknown element stands for its content.
pub fn read_whole(text: &Text) -> (Vec<Block>, Log) {
    let (mut content, mut within, mut log) = (Vec::new(), String::new(), Log::default());
    for token in tokens(text) {
        if let Token::String(words) = &token {
            let (value, span) = (string(&words.value), text.span(words.span.start..words.span.end));
            content.extend((!is_among(&within, "style script title")).then_some(Inline::Text(Located { value, span })));
        } else if let Some(tag) = Tag::of(&token, text, 0) {
            within = if tag.is_closing { String::new() } else { tag.name.clone() };
            if tag.is_known() {
                // Libraries give each cell of a table an id.
                let attributes = tag.attributes.into_iter().filter(|(key, _)| key != "id" && key != "name").collect();
                content.push(Inline::Tag(Box::new(Tag { attributes, ..tag })));
            } else if is_among(&within, "svg canvas math form input button object") {
                log.warn(
                    tag.typed.whole_span().error(format!("of the HTML element `{within}`, only the text is shown")),
                );
            }
        }
    }
    (arrange(vec![Block::Paragraph(content)], 0, &mut log), log)
}
