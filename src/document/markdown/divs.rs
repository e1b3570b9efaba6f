//! What a `:::` block means.

use super::Parser;
use super::attributes::Attributes;
use super::blocks::in_margin;
use super::layout::{self, Layout};
use crate::document::tree::{Audience, Block, Content, Environment, Figure, Label};
use crate::document::words::{BOXES, Words};
use crate::source::{Result, closest};

const OTHER_CLASSES: [&str; 5] = ["column-margin", "aside", "content-visible", "content-hidden", "hidden"];
const BOX_KEYS: [&str; 5] = ["title", "name", "collapse", "appearance", "icon"];

impl Parser<'_, '_> {
    pub(super) fn div(&mut self, attributes: &Attributes, mut blocks: Vec<Block>) -> Result<Vec<Block>> {
        self.check_classes(attributes)?;
        let audience = attributes.audience()?;
        let layout = Layout::asked(attributes).unwrap_or_else(|warning| {
            self.warnings.push(warning);
            None
        });
        if layout.is_none() {
            blocks = blocks.into_iter().flat_map(layout::ungrouped).collect();
        }
        let kind = kind(attributes, &self.materials.words);
        if audience.is_none() {
            self.check_keys(kind, attributes)?;
        }
        match kind {
            Some("figure" | "table" | "listing") => blocks = vec![self.figure_block(attributes, layout, blocks)?],
            Some("section" | "equation") => {
                return Err(attributes.span.error("this id belongs on a heading or a formula"));
            }
            Some(kind) => blocks = vec![self.environment(kind, attributes, layout, blocks)?],
            None => {
                blocks = layout::arranged(layout, blocks);
                match &attributes.label {
                    Some(label) if label.id == "refs" => blocks.push(Block::Bibliography(Vec::new())),
                    Some(label) => {
                        check_id(label)?;
                        blocks.insert(0, Block::Anchor(label.clone()));
                    }
                    None => {}
                }
            }
        }
        if attributes.has_class("column-margin") || attributes.has_class("aside") {
            blocks = vec![Block::Margin(in_margin(blocks, &attributes.span)?)];
        }
        // The chapter's title is looked for among its outermost blocks.
        let may_hold_title = blocks.iter().any(|block| matches!(block, Block::Heading(heading) if heading.level == 1));
        let group = (blocks.len() > 1 && !may_hold_title).then_some(Audience::EVERYONE);
        Ok(match audience.or(group) {
            Some(audience) => vec![Block::Only(audience, blocks)],
            None => blocks,
        })
    }

    /// A misspelt `.solution` would hand the answer to students, so a near miss is an error.
    fn check_classes(&mut self, attributes: &Attributes) -> Result<()> {
        let known = || BOXES.iter().map(|(class, _)| *class).chain(OTHER_CLASSES);
        let words = &self.materials.words;
        let is_known = |class: &str| OTHER_CLASSES.contains(&class) || kind_of_class(class, words).is_some();
        for class in attributes.classes.iter().filter(|class| !is_known(&class.value)) {
            let unknown = class.span.error(format!("unknown kind of block `{}`", class.value));
            let is_answer = ["answer", "sol"].contains(&class.value.to_lowercase().as_str());
            match closest(&class.value, known()).or(is_answer.then(|| "solution".into())) {
                Some(meant) => return Err(unknown.hint(format!("did you mean `.{meant}`?"))),
                None => self.warnings.push(unknown.hint("its content is printed as ordinary text")),
            }
        }
        Ok(())
    }

    /// An unknown key is only a warning on the blocks that have always taken any key.
    fn check_keys(&mut self, kind: Option<&str>, attributes: &Attributes) -> Result<()> {
        let allow = |own: &[&str]| attributes.allow_keys(&[own, &layout::KEYS].concat());
        let checked = match kind {
            None | Some("figure" | "table") => allow(&[]),
            Some("listing") => allow(&["lst-cap"]),
            Some("algorithm") => allow(&BOX_KEYS),
            Some(_) if attributes.has_class("callout") => allow(&BOX_KEYS),
            Some(_) => return allow(&BOX_KEYS),
        };
        self.warnings.extend(checked.err());
        Ok(())
    }

    fn environment(
        &mut self,
        kind: &str,
        attributes: &Attributes,
        layout: Option<Layout>,
        mut blocks: Vec<Block>,
    ) -> Result<Block> {
        let title = match (attributes.get("title").or(attributes.get("name")), blocks.first()) {
            (Some(title), _) => self.materials.label_with(&self.typesetter, &title.value, &title.span)?,
            (None, Some(Block::Heading(heading))) => {
                let (title, label) = (heading.content.clone(), heading.label.clone());
                blocks.splice(..1, (!label.id.is_empty()).then_some(Block::Anchor(label)));
                title
            }
            (None, _) => Vec::new(),
        };
        let folded = attributes.flag("collapse").unwrap_or_else(|warning| {
            self.warnings.push(warning);
            None
        });
        Ok(Block::Environment(Environment {
            kind: kind.to_owned(),
            label: attributes.label.clone().or((kind == "exercise").then(|| Label::new("", &attributes.span))),
            heading: String::new(),
            title,
            blocks: layout::arranged(layout, blocks),
            solves: None,
            folded: folded.or((kind == "solution").then_some(true)),
        }))
    }

    /// The last paragraph of several blocks is the caption.
    fn figure_block(&self, attributes: &Attributes, layout: Option<Layout>, mut blocks: Vec<Block>) -> Result<Block> {
        let has_content = blocks.len() > 1;
        let caption = match attributes.get("lst-cap") {
            Some(caption) => self.materials.label_with(&self.typesetter, &caption.value, &caption.span)?,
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
            return Ok(Block::Figure(Box::new(Figure { label, caption, ..(**inner).clone() })));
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
        Ok(Block::Figure(Box::new(Figure { label, caption, content, span })))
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
    if by_id == Some("solution") || attributes.has_class("solution") {
        return Some("solution");
    }
    let is_box = |kind: &&str| !["figure", "table", "listing", "section", "equation"].contains(kind);
    by_class(false).or(by_id.filter(is_box)).or(by_class(true)).or(by_id)
}

/// An id such as `solution-1` or `sol:1` is taken for a plain anchor, which would hide nothing.
fn check_id(label: &Label) -> Result<()> {
    let first_word = label.id.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    if ["solution", "soln", "sol"].contains(&first_word.as_str()) {
        return Err(label.span.error("this id does not make a solution").hint("write `.solution` or `#sol-name`"));
    }
    Ok(())
}
