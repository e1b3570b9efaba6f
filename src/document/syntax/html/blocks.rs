//! Pairs the tags of block elements among one list of blocks.

use std::collections::HashMap;

use itertools::Itertools;

use super::super::log::{Log, MAX_DEPTH, too_deep};
use super::super::tree::{Block, Inline, Tag};
use super::inlines::{is_blank, pair, text_of};
use super::{CONTENT, is_among, tables};
use crate::document::table::Alignment;
use crate::document::tree::Counting;

/// Each element that need not be closed, those that it ends, and those that it belongs in.
const PARTS: [(&str, &str, &str); 6] = [
    ("li", "li", "ul ol"),
    ("dt dd", "dt dd", "dl"),
    ("td th", "td th", "table"),
    ("tr", "tr td th", "table"),
    ("thead tbody tfoot caption colgroup", "thead tbody tfoot caption colgroup tr td th", "table"),
    ("summary figcaption", "", "details figure"),
];

enum Event {
    Tag(Tag),
    Text(Vec<Inline>),
    ParagraphEnd,
    Block(Block),
}

pub enum Child {
    Block(Block),
    /// An element that has a meaning only in its parent, such as a row.
    Part(Tag, Vec<Child>),
}

struct Open {
    tag: Tag,
    /// If not, it ends with its paragraph.
    lasts: bool,
    before: Vec<Child>,
}

struct Builder<'a> {
    open: Vec<Open>,
    children: Vec<Child>,
    log: &'a mut Log,
}

pub fn arrange(blocks: Vec<Block>, depth: usize, log: &mut Log) -> Vec<Block> {
    let events = blocks.into_iter().flat_map(events_of).collect_vec();
    let (mut has_partner, mut waiting) = (vec![false; events.len()], HashMap::<_, Vec<_>>::new());
    for (index, event) in events.iter().enumerate() {
        match event {
            Event::Tag(tag) if !tag.is_closing => waiting.entry(&tag.name).or_default().push(index),
            Event::Tag(tag) => {
                waiting.get_mut(&tag.name).and_then(Vec::pop).into_iter().for_each(|at| has_partner[at] = true)
            }
            _ => {}
        }
    }
    let mut builder = Builder { open: Vec::new(), children: Vec::new(), log };
    for (event, has_partner) in events.into_iter().zip(has_partner) {
        match event {
            Event::Tag(tag) if tag.is_closing => builder.end(&tag.name),
            Event::Tag(tag) if depth + builder.open.len() >= MAX_DEPTH => {
                builder.log.error(too_deep(&tag.typed.whole_span()))
            }
            Event::Tag(tag) => builder.start(tag, has_partner),
            Event::Text(content) => builder.add(Block::Paragraph(content)),
            Event::ParagraphEnd => {
                builder.close_to(builder.open.iter().rposition(|open| open.lasts).map_or(0, |at| at + 1))
            }
            Event::Block(block) => builder.add(block),
        }
    }
    builder.close_to(0);
    flattened(builder.children)
}

fn events_of(block: Block) -> Vec<Event> {
    let Block::Paragraph(content) = block else { return vec![Event::Block(block)] };
    let mut events = Vec::new();
    for inline in content {
        match (inline, events.last_mut()) {
            (Inline::Tag(tag), _) if tag.is_block() => events.push(Event::Tag(*tag)),
            (inline, Some(Event::Text(content))) => content.push(inline),
            (inline, _) => events.push(Event::Text(vec![inline])),
        }
    }
    events.push(Event::ParagraphEnd);
    events
}

impl Builder<'_> {
    fn add(&mut self, mut block: Block) {
        let mut anchors = Vec::new();
        let phrases = match &mut block {
            Block::Paragraph(content) | Block::Heading { content, .. } => vec![content],
            Block::Definitions(entries) => entries.iter_mut().map(|(term, _)| term).collect(),
            Block::Table(table) => {
                table.head.iter_mut().chain(table.rows.iter_mut().flatten()).chain(&mut table.caption).collect()
            }
            _ => Vec::new(),
        };
        for phrase in phrases {
            *phrase = pair(std::mem::take(phrase), &mut anchors, self.log);
        }
        self.children.extend(anchors.into_iter().map(Block::Anchor).map(Child::Block));
        // Breaks at the ends of a paragraph were only there to make room.
        let is_room = |inline: &Inline| is_blank(inline) || matches!(inline, Inline::LineBreak);
        if let Block::Paragraph(content) = &mut block {
            content.truncate(content.iter().rposition(|inline| !is_room(inline)).map_or(0, |last| last + 1));
            content.drain(..content.iter().take_while(|inline| is_room(inline)).count());
        }
        self.children.extend(
            (!matches!(&block, Block::Paragraph(content) if content.is_empty())).then_some(Child::Block(block)),
        );
    }

    fn start(&mut self, tag: Tag, has_partner: bool) {
        let mut lasts = has_partner;
        if let Some((_, ended, parents)) = PARTS.iter().find(|(names, ..)| is_among(&tag.name, names))
            && let Some(parent) = self.open.iter().rposition(|open| is_among(&open.tag.name, parents))
        {
            lasts |= self.open[parent].lasts && !ended.is_empty();
            let sibling = self.open.iter().skip(parent + 1).position(|open| is_among(&open.tag.name, ended));
            sibling.into_iter().for_each(|at| self.close_to(parent + 1 + at));
        } else if self
            .open
            .last()
            .is_some_and(|open| open.tag.name == tag.name && !open.lasts && is_among(&tag.name, "p li center"))
        {
            self.close_to(self.open.len() - 1);
        }
        if is_among(&tag.name, "hr col") || tag.get(CONTENT).is_some() {
            return self.children.extend(element(tag, Vec::new()));
        }
        self.open.push(Open { tag, lasts, before: std::mem::take(&mut self.children) });
    }

    fn end(&mut self, name: &str) {
        if let Some(at) = self.open.iter().rposition(|open| open.tag.name == name) {
            self.close_to(at + 1);
            self.close();
        }
    }

    /// Ends elements that their author has not ended, until `count` are open.
    fn close_to(&mut self, count: usize) {
        while self.open.len() > count {
            self.open.last().inspect(|open| open.tag.check_unclosed(self.log));
            self.close();
        }
    }

    fn close(&mut self) {
        if let Some(Open { tag, before, .. }) = self.open.pop() {
            let inside = std::mem::replace(&mut self.children, before);
            self.children.extend(element(tag, inside));
        }
    }
}

/// A part that is not in its parent stands for its content, and an item for a list of one.
pub fn flattened(children: Vec<Child>) -> Vec<Block> {
    let blocks = |child| match child {
        Child::Block(block) => vec![block],
        Child::Part(tag, inside) if tag.name == "li" => {
            vec![Block::List { start: None, tight: true, items: vec![hidden(&tag, flattened(inside))] }]
        }
        Child::Part(tag, inside) => hidden(&tag, flattened(inside)),
    };
    children.into_iter().flat_map(blocks).collect()
}

pub fn hidden(tag: &Tag, blocks: Vec<Block>) -> Vec<Block> {
    match tag.hiding_class() {
        Some(class) => vec![Block::Div { attributes: tag.with_class(class), blocks }],
        None => blocks,
    }
}

/// Paragraphs as one run of lines, if there is nothing else among the blocks.
pub fn as_lines(blocks: Vec<Block>) -> Result<Vec<Inline>, Vec<Block>> {
    if !is_lines(&blocks) {
        return Err(blocks);
    }
    let mut lines = Vec::new();
    for block in blocks {
        lines.extend((!lines.is_empty()).then_some(Inline::LineBreak));
        match block {
            Block::Paragraph(content) | Block::Heading { content, .. } => lines.extend(content),
            Block::Aligned(_, inside) => lines.extend(as_lines(inside).unwrap_or_default()),
            _ => {}
        }
    }
    Ok(lines)
}

pub fn is_lines(blocks: &[Block]) -> bool {
    blocks.iter().all(|block| match block {
        Block::Aligned(_, inside) => is_lines(inside),
        other => matches!(other, Block::Paragraph(_) | Block::Heading { .. }),
    })
}

/// Takes out the first part called `name`, if it is only text that everyone sees.
pub fn take_lines(children: &mut Vec<Child>, name: &str) -> Option<Vec<Inline>> {
    let at = children.iter().position(|child| matches!(child, Child::Part(tag, _) if tag.name == name))?;
    as_lines(flattened(vec![children.remove(at)]))
        .map_err(|blocks| drop(children.splice(at..at, blocks.into_iter().map(Child::Block))))
        .ok()
}

pub fn alignment(tag: &Tag) -> Option<Alignment> {
    let written = tag.style("text-align").or(tag.get("align").map(|text| &**text));
    match written.unwrap_or(&tag.name).to_lowercase().as_str() {
        "center" | "middle" => Some(Alignment::Center),
        "right" => Some(Alignment::Right),
        "left" => Some(Alignment::Left),
        _ => None,
    }
}

fn element(tag: Tag, mut children: Vec<Child>) -> Vec<Child> {
    if PARTS.iter().any(|(names, ..)| is_among(&tag.name, names)) {
        return vec![Child::Part(tag, children)];
    }
    let span = tag.typed.whole_span();
    let code = |text| vec![Block::Code { language: String::new(), attributes: None, text, span: span.clone() }];
    let mut blocks = match tag.name.as_str() {
        "hr" => vec![Block::Rule],
        "table" => tables::table(&tag, children),
        "ul" | "ol" => list(&tag, children),
        "blockquote" => vec![Block::Quote(flattened(children))],
        "figure" => figure(children),
        "details" => {
            let summary = take_lines(&mut children, "summary").unwrap_or_default();
            vec![Block::Details { summary, is_open: tag.get("open").is_some(), blocks: flattened(children) }]
        }
        "pre" => match (tag.get(CONTENT), flattened(children)) {
            (Some(text), _) => code(text.clone()),
            (_, blocks) => match &blocks[..] {
                [Block::Paragraph(content)]
                    if content.iter().all(|inline| matches!(inline, Inline::Text(_) | Inline::Code(_))) =>
                {
                    code(tag.typed.standing_for(text_of(content).trim_matches('\n')))
                }
                _ => blocks,
            },
        },
        name if let Some(Ok(level)) = name.strip_prefix('h').map(str::parse) => match as_lines(flattened(children)) {
            Ok(content) => Vec::from_iter((!content.is_empty()).then(|| Block::Heading { level, content, span })),
            Err(blocks) => blocks,
        },
        _ => aligned(alignment(&tag), flattened(children)),
    };
    if let Some(class) = callout(&tag) {
        blocks = vec![Block::Div { attributes: tag.with_class(class), blocks }];
    }
    blocks.splice(..0, tag.get("id").filter(|id| !id.is_empty()).cloned().map(Block::Anchor));
    hidden(&tag, blocks).into_iter().map(Child::Block).collect()
}

/// Notebooks make their boxes with Bootstrap's classes.
fn callout(tag: &Tag) -> Option<&'static str> {
    tag.get("class")?.split_whitespace().find_map(|class| match class {
        "alert-info" | "alert-primary" | "alert-secondary" => Some("callout-note"),
        "alert-success" => Some("callout-tip"),
        "alert-warning" => Some("callout-warning"),
        "alert-danger" => Some("callout-important"),
        _ => None,
    })
}

/// A heading is left as it is, so that it stays a section.
fn aligned(alignment: Option<Alignment>, blocks: Vec<Block>) -> Vec<Block> {
    let Some(alignment) = alignment.filter(|alignment| *alignment != Alignment::Left) else { return blocks };
    let place =
        |block| if matches!(block, Block::Paragraph(_)) { Block::Aligned(alignment, vec![block]) } else { block };
    blocks.into_iter().map(place).collect()
}

fn list(tag: &Tag, children: Vec<Child>) -> Vec<Block> {
    let mut items: Vec<Vec<Block>> = Vec::new();
    for child in children {
        match (child, items.last_mut()) {
            (Child::Part(tag, inside), _) if tag.name == "li" => items.push(hidden(&tag, flattened(inside))),
            (other, Some(item)) => item.extend(flattened(vec![other])),
            (other, None) => items.push(flattened(vec![other])),
        }
    }
    let counting = match tag.get("type").map(|kind| kind.to_lowercase()).as_deref() {
        Some("a") => Counting::Letters,
        Some("i") => Counting::Roman,
        _ => Counting::Digits,
    };
    let first = tag.get("start").and_then(|start| start.parse::<u32>().ok()).map_or(1, |first| first as usize);
    Vec::from_iter((!items.is_empty()).then(|| Block::List {
        start: (tag.name == "ol").then_some((counting, first)),
        tight: true,
        items,
    }))
}

fn figure(mut children: Vec<Child>) -> Vec<Block> {
    let (caption, mut blocks) = (take_lines(&mut children, "figcaption"), flattened(children));
    match (caption, &mut blocks[..]) {
        (Some(caption), [Block::Paragraph(content)]) if matches!(content[..], [Inline::Image(_)]) => {
            if let Inline::Image(image) = &mut content[0] {
                image.caption = caption;
            }
        }
        (Some(caption), _) => blocks.push(Block::Aligned(Alignment::Center, vec![Block::Paragraph(caption)])),
        (None, _) => {}
    }
    blocks
}
