//! Paragraphs, headings, lists and the other blocks of CommonMark.

use comrak::Node;
use comrak::nodes::{ListType, NodeCodeBlock, NodeList, NodeValue};

use super::Parser;
use super::attributes::Attributes;
use super::inlines::{Item, trimmed};
use super::lift::Construct;
use crate::document::mapped::{self, Part};
use crate::document::tree::{Block, Counting, Heading, Inline, Label, List};
use crate::document::{lettered, walk};
use crate::source::{Error, Result, Span};

pub fn raw_html(span: &Span) -> Error {
    span.error("raw HTML cannot be shown in the PDF").hint(r"use Markdown, or write `\<` for the character")
}

/// The content of the margin note at `span`, which has no margin of its own.
pub fn in_margin(mut blocks: Vec<Block>, span: &Span) -> Result<Vec<Block>> {
    let mut holds_note = false;
    walk::walk_blocks(&mut blocks, |node, _| {
        holds_note |= matches!(node, walk::Node::Block(Block::Margin(_)) | walk::Node::Inline(Inline::Note { .. }));
    });
    if holds_note { Err(span.error("a note cannot hold another note")) } else { Ok(blocks) }
}

impl<'a, 'arena> Parser<'a, 'arena> {
    /// The children of `parent`, with each pair of `:::` fences made into one block.
    pub(super) fn blocks(&mut self, parent: Node<'arena>) -> Result<Vec<Block>> {
        let mut open: Vec<(&Attributes, Vec<Block>)> = Vec::new();
        let mut blocks = Vec::new();
        let mut children = parent.children().peekable();
        let misplaced = |span: &Span| {
            span.error("this `:::` is not level with its partner")
                .hint("indent both fences alike, in the same list item or quote")
        };
        while let Some(node) = children.next() {
            match self.fence(node) {
                Some(Construct::OpenFence(attributes)) => {
                    open.push((attributes, std::mem::take(&mut blocks)));
                    self.check_depth(open.len(), node)?;
                }
                Some(_) => {
                    let (attributes, before) = open.pop().ok_or_else(|| misplaced(&self.span(node)))?;
                    let inside = std::mem::replace(&mut blocks, before);
                    blocks.extend(self.div(attributes, inside)?);
                }
                None if matches!(node.data().value, NodeValue::Table(_)) => {
                    let caption = children.next_if(|next| self.is_table_caption(next));
                    blocks.push(self.written_table(node, caption)?);
                }
                None => blocks.extend(self.deeper(open.len(), node, |parser| parser.block(node))?),
            }
        }
        open.pop().map_or(Ok(blocks), |(attributes, _)| Err(misplaced(&attributes.span)))
    }

    fn fence(&self, node: Node<'arena>) -> Option<&'a Construct> {
        let NodeValue::HtmlBlock(html) = &node.data().value else { return None };
        match mapped::parts(html.literal.trim().strip_prefix("<!--")?).next()? {
            (_, Part::Lifted(index)) => self.markdown.lifted.get(index).map(|lifted| &lifted.construct),
            _ => None,
        }
    }

    fn block(&mut self, node: Node<'arena>) -> Result<Vec<Block>> {
        let value = node.data().value.clone();
        Ok(vec![match value {
            NodeValue::Paragraph => return self.paragraph(node),
            NodeValue::Heading(heading) => self.heading(node, heading.level.into())?,
            NodeValue::List(list) => return self.lists(node, list),
            NodeValue::BlockQuote => Block::Quote(self.deeper(1, node, |parser| parser.blocks(node))?),
            NodeValue::CodeBlock(code) => self.code(node, &code)?,
            NodeValue::ThematicBreak(_) => Block::Rule,
            NodeValue::FootnoteDefinition(_) => return Ok(Vec::new()),
            NodeValue::HtmlBlock(html) if html.literal.trim() == "<!-- -->" => return Ok(Vec::new()),
            _ => return Err(raw_html(&self.span(node))),
        }])
    }

    fn paragraph(&mut self, node: Node<'arena>) -> Result<Vec<Block>> {
        self.warn_of_foreign_syntax(node);
        let items = self.items(node)?;
        self.flow(items)
    }

    /// Displayed formulas and figures split their paragraph.
    pub(super) fn flow(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        let mut items = items.into_iter().peekable();
        while items.peek().is_some() {
            let text = std::iter::from_fn(|| items.next_if(|item| !matches!(item, Item::Block(..)))).collect();
            let content = trimmed(self.settle(text)?);
            blocks.extend((!content.is_empty()).then_some(Block::Paragraph(content)));
            if let Some(Item::Block(block, _)) = items.next() {
                blocks.push(block);
            }
        }
        Ok(blocks)
    }

    fn heading(&mut self, node: Node<'arena>, level: usize) -> Result<Block> {
        let span = self.span(node);
        let (content, attributes) = self.line_with_attributes(node)?;
        attributes.allow_keys(&[])?;
        attributes.allow_classes(&["unnumbered"])?;
        if content.is_empty() {
            return Err(span.error("this heading has no text"));
        }
        let numbered = !attributes.has_class("unnumbered");
        Ok(Block::Heading(Heading {
            level,
            numbered,
            label: attributes.label.unwrap_or(Label::new("", &span)),
            content,
        }))
    }

    /// One list, or several where the letters of its items do not count on.
    fn lists(&mut self, node: Node<'arena>, list: NodeList) -> Result<Vec<Block>> {
        let mut lists: Vec<List> = Vec::new();
        for item in node.children() {
            let span = self.span(item);
            let letters = lettered::marker(span.text()).map(|(letters, _)| letters);
            let counts_on = |last: &&mut List| {
                let next =
                    last.start.and_then(|(counting, first)| lettered::spelled(counting, first + last.items.len()));
                next.as_deref() == letters
            };
            let blocks = self.deeper(1, node, |parser| parser.blocks(item))?;
            if let Some(last) = lists.last_mut().filter(counts_on) {
                last.items.push(blocks);
                continue;
            }
            let numbered = (list.list_type == ListType::Ordered).then_some((Counting::Digits, list.start));
            let start = letters.and_then(lettered::position).or(numbered);
            lists.push(List { start, tight: list.tight, items: vec![blocks] });
        }
        Ok(lists.into_iter().map(Block::List).collect())
    }

    fn code(&mut self, node: Node<'arena>, code: &NodeCodeBlock) -> Result<Block> {
        let span = self.span(node);
        if code.fenced && !code.closed {
            return Err(span.error("this code block is never closed").hint("end it with a fence like its first"));
        }
        let hides = |line: &str| {
            let attributes = line.trim_start().strip_prefix(":::").unwrap_or_default();
            ["solution", "#sol-", "content-", "hidden"].iter().any(|word| attributes.contains(word))
        };
        if !code.fenced && code.literal.lines().any(hides) {
            let error = span.error("this `:::` block is indented so far that it would be shown to everyone, as code");
            return Err(error.hint("unindent it or, if code is meant, put it between lines of ```"));
        }
        let language = code.info.trim_start_matches(['{', '.']).split([' ', '}', ',']).next().unwrap_or_default();
        if code.info.starts_with('{') && !code.info.starts_with("{.") {
            let warning = span.error("this cell is printed as code, and not run");
            self.warnings.push(warning.hint("to run it, make it a `command` in companion.toml"));
        }
        let text = self.restored(code.literal.strip_suffix('\n').unwrap_or(&code.literal));
        self.materials.glyphs.check(text.chars(), &span);
        Ok(Block::Code { language: language.to_owned(), text })
    }
}
