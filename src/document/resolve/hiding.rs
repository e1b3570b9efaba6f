//! Removes what is for other readers, so that nothing after it has to know of audiences.

use crate::document::tree::{Audience, Block, Chapter, Edition, Heading, Inline, Medium};
use crate::document::walk::{Node, walk};

/// What becomes of a stretch that has an audience.
#[derive(Clone, Copy)]
enum Fate {
    Removed,
    /// It keeps its audience, for a later stage.
    Marked,
    Plain,
}

/// What remains is marked if it is in one edition or one medium only, since that bears on how it is numbered.
pub fn keep_edition(chapter: &mut Chapter, edition: Edition) {
    if edition == Edition::Student {
        walk(chapter, |node, _| {
            if let Node::Blocks(blocks) = node {
                blocks.retain(|block| !matches!(block, Block::Environment(inner) if inner.is_solution()));
            }
        });
    }
    sift(chapter, &|audience| match audience {
        Audience::EVERYONE => Fate::Plain,
        _ if audience.includes(edition) => Fate::Marked,
        _ => Fate::Removed,
    });
}

/// No audience remains after this.
pub fn keep_medium(chapter: &mut Chapter, medium: Medium) {
    let is_for_medium = |audience: Audience| if medium == Medium::Html { audience.html } else { audience.pdf };
    sift(chapter, &|audience| if is_for_medium(audience) { Fate::Plain } else { Fate::Removed });
}

fn sift(chapter: &mut Chapter, fate: &dyn Fn(Audience) -> Fate) {
    walk(chapter, |node, _| match node {
        Node::Blocks(list) => *list = blocks(std::mem::take(list), fate),
        Node::Inlines(list) => *list = inlines(std::mem::take(list), fate),
        _ => {}
    });
    if chapter.title.content.is_empty() {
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
                let content = inlines(content, fate);
                kept.extend((!content.is_empty()).then_some(Block::Paragraph(content)));
            }
            Block::Heading(heading) => match inlines(heading.content, fate) {
                content if !content.is_empty() => kept.push(Block::Heading(Heading { content, ..heading })),
                // Links may lead to a heading whose words are all hidden.
                _ => kept.extend((!heading.label.id.is_empty()).then_some(Block::Anchor(heading.label))),
            },
            other => kept.push(other),
        }
    }
    kept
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
    kept
}
