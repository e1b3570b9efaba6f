//! Text, emphasis, links, formulas and notes.

use std::sync::Arc;

use comrak::Node;
use comrak::nodes::NodeValue;
use itertools::Itertools;

use super::Parser;
use super::attributes::Attributes;
use super::blocks::{in_margin, raw_html};
use super::lift::{Construct, Lifted};
use crate::document::mapped::{self, Mapped, Part};
use crate::document::printed::Piece;
use crate::document::tree::{Block, Inline, Math, Style, Target};
use crate::document::words::noun_for;
use crate::math::Computed;
use crate::source::{Result, Span};

/// What a paragraph holds, before its blocks and attributes have found their places.
pub enum Item<'a> {
    Inline(Inline),
    Block(Block, Span),
    Attributes(&'a Attributes, &'a Lifted),
}

/// Without white space at either end.
pub fn trimmed(mut content: Vec<Inline>) -> Vec<Inline> {
    if let Some(Inline::Text(text)) = content.first_mut() {
        *text = text.trim_start_matches(' ').to_owned();
    }
    if let Some(Inline::Text(text)) = content.last_mut() {
        text.truncate(text.trim_end_matches(' ').len());
    }
    content.retain(|inline| !matches!(inline, Inline::Text(text) if text.is_empty()));
    content
}

/// Appends text, with each run of white space as one space.
fn push_text(items: &mut Vec<Item<'_>>, more: &str) {
    if !matches!(items.last(), Some(Item::Inline(Inline::Text(_)))) {
        items.push(Item::Inline(Inline::Text(String::new())));
    }
    if let Some(Item::Inline(Inline::Text(text))) = items.last_mut() {
        for c in more.chars() {
            if !c.is_ascii_whitespace() {
                text.push(c);
            } else if !text.ends_with(' ') {
                text.push(' ');
            }
        }
    }
}

impl<'a, 'arena> Parser<'a, 'arena> {
    pub(super) fn inlines(&mut self, parent: Node<'arena>) -> Result<Vec<Inline>> {
        let items = self.deeper(1, parent, |parser| parser.items(parent))?;
        self.settle(items)
    }

    /// The content of a heading or a caption, and the attributes at its end.
    pub(super) fn line_with_attributes(&mut self, node: Node<'arena>) -> Result<(Vec<Inline>, Attributes)> {
        let mut items = self.items(node)?;
        let attributes = match items.pop_if(|item| matches!(item, Item::Attributes(..))) {
            Some(Item::Attributes(attributes, _)) => attributes.clone(),
            _ => Attributes::none(&self.span(node)),
        };
        Ok((trimmed(self.settle(items)?), attributes))
    }

    /// Items in a place that holds only inline content.
    pub(super) fn settle(&self, items: Vec<Item<'a>>) -> Result<Vec<Inline>> {
        let settle = |item| match item {
            Item::Inline(inline) => Ok(inline),
            Item::Block(Block::Equation { label: None, math }, _) => Ok(Inline::Math(math)),
            Item::Block(_, span) => Err(span.error("this needs a paragraph of its own")),
            Item::Attributes(attributes, lifted) => {
                let is_meant = !attributes.classes.is_empty()
                    || attributes.label.as_ref().is_some_and(|label| noun_for(label.prefix()).is_some());
                if is_meant {
                    let error = lifted.span.error("these attributes belong to nothing");
                    return Err(
                        error.hint("they go right after a heading, an image, a `$$` formula or a table's caption")
                    );
                }
                Ok(Inline::Text(lifted.original.clone()))
            }
        };
        items.into_iter().map(settle).collect()
    }

    pub(super) fn items(&mut self, parent: Node<'arena>) -> Result<Vec<Item<'a>>> {
        let mut items = Vec::new();
        for node in parent.children() {
            let value = node.data().value.clone();
            let inline = match value {
                NodeValue::Text(text) => {
                    self.text(&text, node, &mut items)?;
                    continue;
                }
                NodeValue::SoftBreak => {
                    push_text(&mut items, " ");
                    continue;
                }
                NodeValue::Image(link) => {
                    items.push(self.image(node, &link)?);
                    continue;
                }
                // As in Pandoc a subscript holds no space, so the ties of `Fig.~3 and Eq.~4` make none.
                NodeValue::Subscript if self.markdown.text.text[self.range(node)].contains([' ', '\n']) => {
                    push_text(&mut items, "~");
                    items.extend(self.deeper(1, node, |parser| parser.items(node))?);
                    push_text(&mut items, "~");
                    continue;
                }
                NodeValue::LineBreak => Inline::LineBreak,
                NodeValue::HtmlInline(html) if ["<br>", "<br/>", "<br />"].contains(&html.as_str()) => {
                    Inline::LineBreak
                }
                NodeValue::Code(code) => {
                    let text = self.restored(&code.literal);
                    self.materials.glyphs.check(text.chars(), &self.span(node));
                    Inline::Code(text)
                }
                NodeValue::Emph(_) => Inline::Styled(Style::Emphasis, self.inlines(node)?),
                NodeValue::Strong(_) => Inline::Styled(Style::Strong, self.inlines(node)?),
                NodeValue::Strikethrough(_) => Inline::Styled(Style::Struck, self.inlines(node)?),
                NodeValue::Subscript => Inline::Styled(Style::Subscript, self.inlines(node)?),
                NodeValue::Link(link) => self.link(node, &link.url)?,
                NodeValue::FootnoteReference(note) => self.note(node, &note.name)?,
                _ => return Err(raw_html(&self.span(node))),
            };
            items.push(Item::Inline(inline));
        }
        Ok(items)
    }

    /// `text` with its markers turned back into what they stand for.
    pub(super) fn restored(&self, text: &str) -> String {
        let restore = |(_, part)| match part {
            Part::Text(text) => text.to_owned(),
            Part::Value(index) => self.printed.get(index).map(|printed| printed.shown.ascii()).unwrap_or_default(),
            Part::Lifted(index) => {
                self.markdown.lifted.get(index).map(|lifted| lifted.original.clone()).unwrap_or_default()
            }
        };
        mapped::parts(text).map(restore).collect()
    }

    fn text(&mut self, text: &str, node: Node<'arena>, items: &mut Vec<Item<'a>>) -> Result<()> {
        let markdown = self.markdown;
        for (range, part) in mapped::parts(text) {
            match part {
                Part::Value(index) if index < self.printed.len() => {
                    let printed = &self.printed[index];
                    self.materials.glyphs.check(printed.shown.unicode().chars(), &printed.span);
                    items.push(Item::Inline(Inline::Value(index)));
                }
                Part::Lifted(index) if index < markdown.lifted.len() => self.lifted(&markdown.lifted[index], items)?,
                _ => {
                    self.check_prose(&text[range.clone()], node)?;
                    push_text(items, &self.with_own_quotes(&text[range], node));
                }
            }
        }
        Ok(())
    }

    /// Markdown curls straight quotes in the English way. Those that the author curled are left alone.
    fn with_own_quotes(&self, text: &str, node: Node<'arena>) -> String {
        if !text.contains(['“', '”']) || self.markdown.text.text[self.range(node)].contains(['“', '”']) {
            return text.to_owned();
        }
        let words = &self.materials.words;
        text.split('”').map(|part| part.replace('“', words.get("open_quote"))).join(words.get("close_quote"))
    }

    fn check_prose(&mut self, text: &str, node: Node<'arena>) -> Result<()> {
        if text.is_ascii() && !text.contains(|c: char| c == '\\' || c.is_control()) {
            return Ok(());
        }
        let span = self.span(node);
        let is_command = |word: &&str| {
            word.strip_prefix('\\').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
        };
        if let Some(command) = text.split([' ', '$', '(']).find(is_command) {
            let warning = span.error(format!("`{command}` stands outside math, and is printed as it is"));
            self.warnings.push(warning.hint("a formula has no space just inside its dollars"));
        }
        self.materials.glyphs.check(text.chars(), &span);
        Ok(())
    }

    fn lifted(&mut self, lifted: &'a Lifted, items: &mut Vec<Item<'a>>) -> Result<()> {
        match &lifted.construct {
            Construct::Math { latex, display, attributes } => {
                let math = self.math(latex, *display, &lifted.span)?;
                if let Some(attributes) = attributes {
                    attributes.allow_keys(&[])?;
                    attributes.allow_classes(&[])?;
                }
                let label = attributes.as_ref().and_then(|attributes| attributes.label.clone());
                match (math.formula.is_empty(), label) {
                    (true, Some(label)) => return Err(label.span.error("this labels an empty formula")),
                    (true, None) => {}
                    (false, Some(label)) if math.formula.has_tag() => {
                        return Err(label
                            .span
                            .error("this formula would get two numbers")
                            .hint(r"drop its `\tag`, or the label"));
                    }
                    (false, label) if *display => {
                        items.push(Item::Block(Block::Equation { label, math }, lifted.span.clone()))
                    }
                    (false, _) => items.push(Item::Inline(Inline::Math(math))),
                }
            }
            Construct::Mention(mention) => {
                self.materials.glyphs.check(lifted.original.chars(), &lifted.span);
                items.push(Item::Inline(Inline::Mention(mention.clone())));
            }
            Construct::Attributes(attributes) => items.push(Item::Attributes(attributes, lifted)),
            Construct::SpanEnd(attributes) => self.close_span(attributes, items)?,
            Construct::OpenFence(_) | Construct::CloseFence => {
                return Err(lifted.span.error("this `:::` is indented too far"));
            }
        }
        Ok(())
    }

    /// The items end in `]`: wraps all since the matching `[`.
    fn close_span(&mut self, attributes: &Attributes, items: &mut Vec<Item<'a>>) -> Result<()> {
        attributes.allow_classes(&["content-visible", "content-hidden", "aside", "column-margin"])?;
        let mut depth = 0;
        let opener = items.iter().enumerate().rev().find_map(|(index, item)| {
            let Item::Inline(Inline::Text(text)) = item else { return None };
            let (at, _) = text.char_indices().rev().find(|&(_, c)| {
                depth += i32::from(c == ']') - i32::from(c == '[');
                depth == 0 && c == '['
            })?;
            Some((index, text[..at].to_owned(), text[at + 1..].to_owned()))
        });
        let (index, before, after) =
            opener.ok_or_else(|| attributes.span.error("this span has no opening `[` in its paragraph"))?;
        let mut inside = items.split_off(index);
        inside[0] = Item::Inline(Inline::Text(after));
        if let Some(Item::Inline(Inline::Text(text))) = inside.last_mut() {
            text.pop();
        }
        push_text(items, &before);
        let content = self.settle(inside)?;
        if span_depth(&content) >= 4 {
            return Err(attributes.span.error("spans are nested deeper than the limit of 4 levels"));
        }
        items.push(Item::Inline(match attributes.audience()? {
            Some(audience) => Inline::Only(audience, content),
            None => Inline::Note { number: 0, blocks: in_margin(vec![Block::Paragraph(content)], &attributes.span)? },
        }));
        Ok(())
    }

    fn math(&mut self, written: &Mapped, display: bool, span: &Span) -> Result<Math> {
        let computed = mapped::parts(&written.text).into_iter().filter_map(|(range, part)| {
            let Part::Value(index) = part else { return None };
            let shown = &self.printed[index].shown;
            let number = if let [Piece::Number(number)] = &shown.0[..] { Some(number.clone()) } else { None };
            Some(Computed { range, index, latex: shown.latex(), number })
        });
        let parsed = self.typesetter.parse(&written.text, display, &computed.collect_vec());
        let formula = parsed.map_err(|error| written.span(error.range).error(error.message).maybe_hint(error.hint))?;
        self.materials.glyphs.check(formula.characters(), span);
        Ok(Math { values: formula.values().to_vec(), formula: Arc::new(formula), span: span.clone() })
    }

    fn link(&mut self, node: Node<'arena>, url: &str) -> Result<Inline> {
        let (span, url, content) = (self.span(node), self.restored(url), self.inlines(node)?);
        let scheme = url.split_once(':').map(|(scheme, _)| scheme.trim().to_lowercase()).unwrap_or_default();
        let target = match url.strip_prefix('#') {
            Some(id) => Target::Anchor { id: id.to_owned(), chapter: String::new(), span: Some(span) },
            None if ["plot", "table", "image"].contains(&scheme.as_str()) => {
                return Err(span
                    .error("this is a link, where a figure seems meant")
                    .hint("put `!` before the bracket"));
            }
            None if url.is_empty() || content.is_empty() => {
                return Err(span.error("a link needs both words and an address"));
            }
            None if ["javascript", "vbscript", "data"].contains(&scheme.replace(char::is_control, "").as_str()) => {
                return Err(span.error(format!("a link cannot use `{scheme}:`")));
            }
            None => Target::Url(url),
        };
        Ok(Inline::Link { target, content })
    }

    fn note(&mut self, node: Node<'arena>, name: &str) -> Result<Inline> {
        let definition = self.notes.get(&name.to_lowercase()).copied().filter(|_| !self.in_note);
        let definition = definition.ok_or_else(|| self.span(node).error("a note cannot hold another note"))?;
        self.in_note = true;
        let blocks = self.deeper(1, node, |parser| parser.blocks(definition));
        self.in_note = false;
        Ok(Inline::Note { number: 0, blocks: in_margin(blocks?, &self.span(node))? })
    }
}

fn span_depth(content: &[Inline]) -> usize {
    let depth = |inline: &Inline| match inline {
        Inline::Only(_, content) => 1 + span_depth(content),
        _ => 0,
    };
    content.iter().map(depth).max().unwrap_or(0)
}
