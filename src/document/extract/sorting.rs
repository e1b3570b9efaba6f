//! Tells what is for the room from what is for the speaker, and parts the two.

use super::{cited, edited, ids_of};
use crate::document::resolve::hiding::remove_answers;
use crate::document::tree::{Block, Content, Environment, Inline};
use crate::document::walk::{Node, walk_blocks};
use crate::document::{Audience, Slide};

/// The boxes that are prose.
const SPOKEN: [&str; 7] = ["proof", "details", "note", "tip", "warning", "important", "caution"];

pub fn is_shown(environment: &Environment) -> bool {
    !SPOKEN.contains(&environment.kind.as_str())
}

pub fn without_notes(content: Vec<Inline>) -> Vec<Inline> {
    edited(content, |blocks| drop(take_asides(blocks)))
}

/// A title stands on slides that are not covered, so it holds no answer.
pub fn as_title(content: Vec<Inline>) -> Vec<Inline> {
    without_notes(edited(content, remove_answers))
}

/// Removes and returns the slides that the author wrote, however deep they lie.
pub fn take_slides(blocks: &mut Vec<Block>) -> Vec<Slide> {
    let mut taken = Vec::new();
    walk_blocks(blocks, |node, _| {
        let Node::Blocks(list) = node else { return };
        for block in std::mem::take(list) {
            match block {
                Block::Slide(slide) => taken.push(*slide),
                other => list.push(other),
            }
        }
    });
    taken
}

/// Removes the margin notes, and returns their text. Nothing on a slide is folded, or marked for an audience.
pub fn take_asides(blocks: &mut Vec<Block>) -> Vec<Block> {
    fn unmarked(block: Block, asides: &mut Vec<Block>) -> Vec<Block> {
        match block {
            Block::Only(_, inner) => return inner.into_iter().flat_map(|block| unmarked(block, asides)).collect(),
            Block::Margin(inner) => asides.extend(inner),
            Block::PageBreak(_) => {}
            other => return vec![other],
        }
        Vec::new()
    }
    let mut asides = Vec::new();
    walk_blocks(blocks, |node, _| match node {
        Node::Blocks(list) => {
            *list = std::mem::take(list).into_iter().flat_map(|it| unmarked(it, &mut asides)).collect()
        }
        Node::Inlines(list) => list.retain_mut(|inline| {
            let Inline::Note { blocks, .. } = inline else { return true };
            asides.append(blocks);
            false
        }),
        Node::Block(Block::Environment(environment)) => environment.folded = None,
        Node::Block(Block::Code(code)) => code.fold = None,
        _ => {}
    });
    asides
}

pub fn refers_to(said: &Block, shown: &mut Vec<Block>) -> bool {
    let mut ids = Vec::new();
    walk_blocks(shown, |node, _| ids.extend(ids_of(node)));
    !ids.is_empty() && cited(&mut vec![said.clone()]).iter().any(|id| ids.contains(id))
}

pub fn is_numbered(block: &Block) -> bool {
    matches!(block, Block::Equation { label, math } if label.is_some() || math.formula.has_tag())
}

/// Whether anything in `block` is for a slide. A figure of nothing but a notice is not.
pub fn holds_exhibit(block: &Block) -> bool {
    let mut found = false;
    walk_blocks(&mut vec![block.clone()], |node, _| {
        let Node::Block(block) = node else { return };
        found |= match block {
            Block::Figure(figure) => {
                !matches!(&figure.content, Content::Blocks(inner) if matches!(inner[..], [Block::Notice(_)]))
            }
            Block::Equation { .. } => is_numbered(block),
            Block::Environment(environment) => is_shown(environment),
            Block::Output(..) | Block::Slide(_) | Block::Only(Audience { notes: false, .. }, _) => true,
            _ => false,
        }
    });
    found
}

/// The blocks inside a list, a quote or the like.
pub fn contents(block: Block) -> Vec<Block> {
    let titled = |(title, blocks): (Vec<Inline>, Vec<Block>)| [Block::Paragraph(title)].into_iter().chain(blocks);
    match block {
        Block::List(list) => list.items.concat(),
        Block::Definitions(entries) => entries.into_iter().flat_map(titled).collect(),
        Block::Environment(environment) => titled((environment.title, environment.blocks)).collect(),
        Block::Quote(blocks) | Block::Aligned(_, blocks) | Block::Margin(blocks) => blocks,
        // Here the exhibit is in a note.
        Block::Heading(heading) => vec![Block::Paragraph(heading.content)],
        _ => Vec::new(),
    }
}
