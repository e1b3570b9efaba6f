//! What a `:::` block means.

use super::Binder;
use super::attributes::{Attributes, NO_SLIDE};
use super::layout::{self, Layout};
use super::notes::in_margin;
use crate::document::tree::{Block, Content, Environment, Figure, Inline, Label};
use crate::document::words::{BOXES, Words};
use crate::document::{Audience, Slide};
use crate::source::Located;

const OTHER_CLASSES: [&str; 9] =
    ["slide", NO_SLIDE, "columns", "column", "column-margin", "aside", "content-visible", "content-hidden", "hidden"];
const BOX_KEYS: [&str; 5] = ["title", "name", "collapse", "appearance", "icon"];

impl Binder<'_> {
    /// A fault in the attributes still leaves the content to be checked.
    pub(super) fn div(&mut self, attributes: &Attributes, mut blocks: Vec<Block>) -> Vec<Block> {
        let words = &self.materials.words;
        let own = attributes
            .classes
            .iter()
            .map(|class| class.value.as_str())
            .filter(|class| kind_of_class(class, words).is_some());
        let own = own.chain(self.in_slide.then_some("notes"));
        let known: Vec<&str> = BOXES.iter().map(|(class, _)| *class).chain(OTHER_CLASSES).chain(own).collect();
        self.check_classes(attributes, &known);
        let audience = self.accept(attributes.audience());
        let layout = Layout::asked(attributes).map_err(|warning| self.sink.warn(warning)).ok().flatten();
        if layout.is_none() {
            blocks = blocks.into_iter().flat_map(layout::ungrouped).collect();
        }
        let kind = kind(attributes, &self.materials.words);
        let is_slide = attributes.has_class("slide");
        let slide_title =
            if is_slide && kind.is_none() { self.take_title(attributes, &mut blocks) } else { Vec::new() };
        if audience == Some(None) {
            self.check_keys(kind, attributes);
        }
        match kind {
            Some("figure" | "table" | "listing") => blocks = vec![self.figure_block(attributes, layout, blocks)],
            Some("section" | "equation") => {
                self.accept::<()>(Err(attributes.span.error("this id belongs on a heading or a formula")));
            }
            Some(kind) => blocks = vec![self.environment(kind, attributes, layout, blocks)],
            None => {
                blocks = layout::arranged(layout, blocks);
                match &attributes.label {
                    Some(label) if label.id == "refs" => blocks.push(Block::Bibliography(Vec::new())),
                    Some(label) => blocks.insert(0, Block::Anchor(label.clone())),
                    None => {}
                }
            }
        }
        if attributes.is_marginal() || self.in_slide && attributes.has_class("notes") {
            blocks = self.accept(in_margin(blocks, &attributes.span)).map(Block::Margin).into_iter().collect();
        }
        if is_slide {
            let slide = Block::Slide(Box::new(Slide::new(slide_title, blocks, &attributes.span)));
            blocks = vec![Block::Only(Audience::SLIDES, vec![slide])];
        }
        if attributes.has_class(NO_SLIDE) {
            blocks = vec![Block::Only(Audience::NOTES, blocks)];
        }
        // The chapter's title is looked for among its outermost blocks.
        let may_hold_title = blocks.iter().any(|block| matches!(block, Block::Heading(heading) if heading.level == 1));
        let group = (blocks.len() > 1 && !may_hold_title).then_some(Audience::EVERYONE);
        match audience.flatten().or(group) {
            Some(audience) => vec![Block::Only(audience, blocks)],
            None => blocks,
        }
    }

    /// Text in an attribute, which may hold `$math$`.
    pub(super) fn label(&mut self, text: &Located<String>) -> Vec<Inline> {
        let label = self.materials.label_with(&self.typesetter, &text.value, &text.span);
        let as_typed = |fault| self.sink.forgive(fault).map(|()| vec![Inline::Text(text.value.clone())]);
        self.accept(label.or_else(as_typed)).unwrap_or_default()
    }

    /// An unknown key is only a warning on the blocks that have always taken any key.
    fn check_keys(&mut self, kind: Option<&str>, attributes: &Attributes) {
        let allow = |own: &[&str]| attributes.allow_keys(&[own, &layout::KEYS].concat());
        let checked = match kind {
            None if attributes.has_class("column") => allow(&["width"]),
            None if attributes.has_class("slide") => allow(&["title"]),
            None | Some("figure" | "table") => allow(&[]),
            Some("listing") => allow(&["lst-cap"]),
            Some("algorithm") => allow(&BOX_KEYS),
            Some(_) if attributes.has_class("callout") => allow(&BOX_KEYS),
            Some(_) => return self.report_unknown(attributes, allow(&BOX_KEYS)),
        };
        checked.unwrap_or_else(|warning| self.sink.warn(warning));
    }

    /// The title that is given, or else the heading that `blocks` start with.
    fn take_title(&mut self, attributes: &Attributes, blocks: &mut Vec<Block>) -> Vec<Inline> {
        match (attributes.get("title").or(attributes.get("name")), blocks.first()) {
            (Some(title), _) => self.label(title),
            (None, Some(Block::Heading(heading))) => {
                let (title, label) = (heading.content.clone(), heading.label.clone());
                blocks.splice(..1, (!label.id.is_empty()).then_some(Block::Anchor(label)));
                title
            }
            (None, _) => Vec::new(),
        }
    }

    fn environment(
        &mut self,
        kind: &str,
        attributes: &Attributes,
        layout: Option<Layout>,
        mut blocks: Vec<Block>,
    ) -> Block {
        let title = self.take_title(attributes, &mut blocks);
        let folded = attributes.flag("collapse").map_err(|warning| self.sink.warn(warning)).ok().flatten();
        Block::Environment(Environment {
            kind: kind.to_owned(),
            label: attributes.label.clone().or((kind == "exercise").then(|| Label::new("", &attributes.span))),
            heading: String::new(),
            title,
            blocks: layout::arranged(layout, blocks),
            solves: None,
            folded: folded.or((kind == "solution").then_some(true)),
        })
    }

    /// The last paragraph of several blocks is the caption.
    fn figure_block(&mut self, attributes: &Attributes, layout: Option<Layout>, mut blocks: Vec<Block>) -> Block {
        let has_content = blocks.len() > 1;
        let caption = match attributes.get("lst-cap") {
            Some(caption) => self.label(caption),
            None => match blocks.pop_if(|last| has_content && matches!(last, Block::Paragraph(_))) {
                Some(Block::Paragraph(caption)) => caption,
                _ => Vec::new(),
            },
        };
        let (label, span) = (attributes.label.clone(), attributes.span.clone());
        if let [Block::Figure(inner)] = blocks.as_slice()
            && inner.label.is_none()
            && inner.caption.is_empty()
        {
            return Block::Figure(Box::new(Figure { label, caption, ..(**inner).clone() }));
        }
        // A panel with a caption needs a label, if only for its letter.
        for block in blocks.iter_mut().filter(|_| layout.is_some()) {
            if let Block::Figure(panel) = block
                && !panel.caption.is_empty()
            {
                panel.label.get_or_insert_with(|| Label::new("", &panel.span));
            }
        }
        let content = Content::Blocks(layout::arranged(layout, blocks));
        Block::Figure(Box::new(Figure { label, caption, content, span }))
    }
}

fn kind_of_class<'a>(class: &str, words: &'a Words) -> Option<&'a str> {
    let class = if class == "callout" { "callout-note" } else { class };
    BOXES.iter().find(|(known, _)| *known == class).map(|(_, kind)| *kind).or_else(|| words.own_theorem(class))
}

/// The key of the block's word. Whatever says "solution" wins, and a callout is only a look for a theorem or exercise.
fn kind<'a>(attributes: &Attributes, words: &'a Words) -> Option<&'a str> {
    let by_id = attributes.label.as_ref().and_then(|label| words.noun(label.prefix()));
    let classes = || attributes.classes.iter().map(|class| class.value.as_str());
    let by_class = |is_callout: bool| {
        let classes = classes().filter(|class| class.starts_with("callout") == is_callout);
        classes.filter_map(|class| kind_of_class(class, words)).min_by_key(|kind| *kind != "exercise")
    };
    if attributes.is_solution() {
        return Some("solution");
    }
    let is_box = |kind: &&str| !["figure", "table", "listing", "section", "equation"].contains(kind);
    by_class(false).or(by_id.filter(is_box)).or(by_class(true)).or(by_id)
}
