//! Removes what is for other readers, so that nothing after it has to know of audiences.

use crate::document::tree::{Block, Chapter, Heading, Inline};
use crate::document::walk::{Node, walk, walk_blocks};
use crate::document::{Audience, Edition, Medium};

/// What becomes of a stretch that has an audience.
#[derive(Clone, Copy)]
enum Fate {
    Removed,
    /// It keeps its audience, for a later stage.
    Marked,
    Plain,
}

/// What remains is marked if some output lacks it, since that bears on how it is numbered.
pub fn keep_edition(chapter: &mut Chapter, edition: Edition) {
    if edition == Edition::Student {
        walk(chapter, |node, _| remove_solutions(node));
    }
    sift(chapter, &|audience| match audience {
        Audience::EVERYONE => Fate::Plain,
        _ if audience.includes(edition) => Fate::Marked,
        _ => Fate::Removed,
    });
}

/// What remains is marked if students do not see it, or if it is for the slides alone.
pub fn keep_medium(chapter: &mut Chapter, medium: Medium) {
    sift(chapter, &|audience| match audience {
        _ if !audience.is_for(medium) => Fate::Removed,
        Audience { student: true, notes: true, .. } => Fate::Plain,
        _ => Fate::Marked,
    });
}

/// No audience remains after this, but those between which a page switches in print.
pub fn drop_marks(chapter: &mut Chapter) {
    sift(chapter, &|audience| if audience.is_for_page() { Fate::Marked } else { Fate::Plain });
    close_gaps_in_notes(chapter);
}

/// Takes from the blocks of a full edition all that students do not see.
pub fn remove_answers(list: &mut Vec<Block>) {
    walk_blocks(list, |node, _| remove_solutions(node));
    walk_blocks(list, |node, _| {
        sift_node(node, &|audience| if audience.student { Fate::Marked } else { Fate::Removed })
    });
}

pub fn has_answers(list: &mut Vec<Block>) -> bool {
    let mut found = false;
    walk_blocks(list, |node, _| {
        found |= match node {
            Node::Block(Block::Only(audience, _)) | Node::Inline(Inline::Only(audience, _)) => !audience.student,
            Node::Block(Block::Environment(environment)) => environment.is_solution(),
            _ => false,
        }
    });
    found
}

fn remove_solutions(node: Node<'_>) {
    if let Node::Blocks(blocks) = node {
        blocks.retain(|block| !matches!(block, Block::Environment(inner) if inner.is_solution()));
    }
}

/// A reader who met notes 1 and 3 would look for note 2.
fn close_gaps_in_notes(chapter: &mut Chapter) {
    let mut numbers = Vec::new();
    walk(chapter, |node, _| {
        if let Node::Inline(Inline::Note { number, .. }) = node {
            numbers.push(*number);
        }
    });
    numbers.sort_unstable();
    walk(chapter, |node, _| {
        if let Node::Inline(Inline::Note { number, .. }) = node {
            *number = numbers.partition_point(|other| other <= number);
        }
    });
}

fn sift_node(node: Node<'_>, fate: &dyn Fn(Audience) -> Fate) {
    match node {
        Node::Blocks(list) => *list = blocks(std::mem::take(list), fate),
        Node::Inlines(list) => *list = inlines(std::mem::take(list), fate),
        _ => {}
    }
}

fn sift(chapter: &mut Chapter, fate: &dyn Fn(Audience) -> Fate) {
    walk(chapter, |node, _| sift_node(node, fate));
    if is_blank(&chapter.title.content) {
        chapter.title.content.push(Inline::Text(chapter.name.clone()));
    }
}

fn blocks(list: Vec<Block>, fate: &dyn Fn(Audience) -> Fate) -> Vec<Block> {
    let mut kept = Vec::new();
    for block in list {
        match block {
            Block::Only(audience, content) => match fate(audience) {
                Fate::Removed => {}
                Fate::Marked => kept.push(Block::Only(audience, content)),
                Fate::Plain => kept.extend(blocks(content, fate)),
            },
            Block::Paragraph(content) => {
                let mut content = inlines(content, fate);
                if let Some(Inline::Text(first)) = content.first_mut() {
                    *first = first.trim_start_matches(' ').to_owned();
                }
                kept.extend((!is_blank(&content)).then_some(Block::Paragraph(content)));
            }
            Block::Heading(heading) => match inlines(heading.content, fate) {
                content if !is_blank(&content) => kept.push(Block::Heading(Heading { content, ..heading })),
                // Links may lead to a heading whose words are all hidden.
                _ => kept.extend((!heading.label.id.is_empty()).then_some(Block::Anchor(heading.label))),
            },
            other => kept.push(other),
        }
    }
    kept
}

fn is_blank(content: &[Inline]) -> bool {
    content.iter().all(|inline| matches!(inline, Inline::Text(text) if text.trim_matches(' ').is_empty()))
}

fn inlines(list: Vec<Inline>, fate: &dyn Fn(Audience) -> Fate) -> Vec<Inline> {
    let mut kept = Vec::new();
    for inline in list {
        match inline {
            Inline::Only(audience, content) => match fate(audience) {
                Fate::Removed => {}
                Fate::Marked => kept.push(Inline::Only(audience, content)),
                Fate::Plain => kept.extend(inlines(content, fate)),
            },
            // A link whose words are all hidden would still show its address.
            Inline::Link { target, content } => {
                let content = inlines(content, fate);
                kept.extend((!content.is_empty()).then_some(Inline::Link { target, content }));
            }
            Inline::Styled(style, content) => {
                let content = inlines(content, fate);
                kept.extend((!content.is_empty()).then_some(Inline::Styled(style, content)));
            }
            other => kept.push(other),
        }
    }
    // A sentence that is left out had a space on either side.
    let mut follows_space = false;
    for inline in &mut kept {
        match inline {
            Inline::Text(text) if follows_space => {
                *text = text.trim_start_matches(' ').to_owned();
                follows_space = text.is_empty() || text.ends_with(' ');
            }
            _ => follows_space = matches!(inline, Inline::Text(text) if text.ends_with(' ')),
        }
    }
    kept
}
