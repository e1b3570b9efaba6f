//! Paragraphs, headings and lists.

use super::Binder;
use super::attributes::NO_SLIDE;
use super::inlines::{Item, trimmed};
use super::layout::aligned;
use crate::document::Audience;
use crate::document::syntax::{MAX_DEPTH, too_deep, tree as syntax};
use crate::document::tree::{Block, Environment, Heading, Inline, Label, List};
use crate::document::walk::{Node, walk_blocks};
use crate::source::{Result, Span};

impl<'a> Binder<'a> {
    pub(super) fn blocks(&mut self, blocks: &'a [syntax::Block]) -> Vec<Block> {
        blocks.iter().flat_map(|block| self.block(block)).collect()
    }

    pub(super) fn nested(&mut self, blocks: &'a [syntax::Block]) -> Vec<Block> {
        self.depth += 1;
        let blocks = self.blocks(blocks);
        self.depth -= 1;
        blocks
    }

    /// A note's blocks lie as deep as its definition has them, below the place that uses it.
    pub(super) fn check_depth(&self, more: usize, span: &Span) -> Result<()> {
        if self.depth + more > MAX_DEPTH { Err(too_deep(span)) } else { Ok(()) }
    }

    fn block(&mut self, block: &'a syntax::Block) -> Vec<Block> {
        let one = |block| Ok(vec![block]);
        let bound = match block {
            syntax::Block::Paragraph(content) => Ok(self.paragraph(content)),
            syntax::Block::Heading { level, content, span } => self.heading(*level, content, span).map(Vec::from_iter),
            syntax::Block::List { start, tight, items } => {
                let items = items.iter().map(|item| self.nested(item)).collect();
                one(Block::List(List { start: *start, tight: *tight, items }))
            }
            syntax::Block::Definitions(entries) => {
                let entry = |(term, meaning): &'a (Vec<_>, Vec<_>)| (trimmed(self.inlines(term)), self.nested(meaning));
                one(Block::Definitions(entries.iter().map(entry).collect()))
            }
            syntax::Block::Quote(blocks) => one(Block::Quote(self.nested(blocks))),
            syntax::Block::Code { language, attributes, text, span } => {
                self.code(language, attributes.as_ref(), text, span)
            }
            syntax::Block::Cell(cell) => self.cell(cell),
            syntax::Block::Aligned(alignment, blocks) => Ok(aligned(*alignment, self.nested(blocks))),
            syntax::Block::Details { summary, is_open, blocks } => one(self.details(summary, *is_open, blocks)),
            syntax::Block::Grid(rows) => one(super::layout::grid(
                rows.iter().map(|row| row.iter().map(|cell| self.nested(cell)).collect()).collect(),
            )),
            syntax::Block::Anchor(id) => {
                self.shown_text(id).and_then(|name| one(Block::Anchor(Label::new(name, &id.whole_span()))))
            }
            syntax::Block::Div { attributes, blocks: written } => {
                let was_in_slide = self.in_slide;
                self.in_slide |= attributes.classes.iter().any(|class| &**class == "slide");
                let blocks = self.nested(written);
                self.in_slide = was_in_slide;
                // A fault in the fence still leaves its content to be checked.
                let attributes = self.attributes(attributes);
                match self.accept(attributes) {
                    Some(attributes) => Ok(self.div(&super::layout::with_columns(attributes, written), blocks)),
                    None => Ok(blocks),
                }
            }
            syntax::Block::Table(table) => self.written_table(table).and_then(one),
            syntax::Block::NoteDefinition { .. } => Ok(Vec::new()),
            syntax::Block::Rule => one(Block::Rule),
            syntax::Block::PageBreak(span) => one(Block::PageBreak(span.clone())),
        };
        self.accept(bound).unwrap_or_default()
    }

    /// Displayed formulas and figures split their paragraph.
    pub(super) fn paragraph(&mut self, content: &'a [syntax::Inline]) -> Vec<Block> {
        let is_image_or_space = |inline: &syntax::Inline| match inline {
            syntax::Inline::Text(text) => text.value.trim().is_empty(),
            other => matches!(other, syntax::Inline::Image(_)),
        };
        let mut items = self.items(content, content.iter().all(is_image_or_space)).into_iter().peekable();
        let mut blocks = Vec::new();
        while items.peek().is_some() {
            let text = std::iter::from_fn(|| items.next_if(|item| matches!(item, Item::Inline(_)))).collect();
            let content = trimmed(self.settle(text));
            blocks.extend((!content.is_empty()).then_some(Block::Paragraph(content)));
            if let Some(Item::Block(block, _)) = items.next() {
                blocks.push(block);
            }
        }
        blocks
    }

    fn heading(&mut self, level: usize, content: &'a [syntax::Inline], span: &Span) -> Result<Option<Block>> {
        let (content, attributes) = self.line_with_attributes(content, span)?;
        self.report_unknown(&attributes, attributes.allow_only(&["unnumbered", "appendix", NO_SLIDE], &[]));
        if content.is_empty() && !self.is_damaged {
            return self.sink.forgive(span.error("this heading has no text")).map(|()| None);
        }
        self.appendix_marks.extend(attributes.has_class("appendix").then(|| span.clone()));
        self.no_slide_marks.extend(attributes.has_class(NO_SLIDE).then(|| span.clone()));
        let numbered = !attributes.has_class("unnumbered");
        Ok(Some(Block::Heading(Heading {
            level,
            numbered,
            label: attributes.label.unwrap_or(Label::new("", span)),
            content,
        })))
    }

    /// Whether the heading is marked `.no-slide`. Each mark answers once.
    pub(super) fn take_no_slide_mark(&mut self, heading: &Heading) -> bool {
        let is_its = |mark: &Span| mark.range.contains(&heading.label.span.range.start);
        self.no_slide_marks.iter().position(is_its).map(|at| self.no_slide_marks.remove(at)).is_some()
    }

    /// A marked heading takes its whole section off the slides.
    pub(super) fn keep_sections_off_slides(&mut self, blocks: &mut Vec<Block>) {
        walk_blocks(blocks, |node, _| {
            let Node::Blocks(list) = node else { return };
            let mut rest = std::mem::take(list).into_iter().peekable();
            while let Some(block) = rest.next() {
                list.push(match &block {
                    Block::Heading(heading) if self.take_no_slide_mark(heading) => {
                        let level = heading.level;
                        let is_inside = |next: &Block| !matches!(next, Block::Heading(next) if next.level <= level);
                        let section = std::iter::once(block).chain(std::iter::from_fn(|| rest.next_if(is_inside)));
                        Block::Only(Audience::NOTES, section.collect())
                    }
                    _ => block,
                });
            }
        });
    }

    fn details(&mut self, summary: &'a [syntax::Inline], is_open: bool, blocks: &'a [syntax::Block]) -> Block {
        let mut title = trimmed(self.inlines(summary));
        title.extend(title.is_empty().then(|| Inline::Text(self.materials.words.get("details").to_owned())));
        let (kind, heading, blocks) = ("details".to_owned(), String::new(), self.nested(blocks));
        Block::Environment(Environment {
            kind,
            label: None,
            heading,
            title,
            blocks,
            solves: None,
            folded: Some(!is_open),
        })
    }
}
