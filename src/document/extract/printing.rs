//! A page that is printed should read as the PDF does, so it holds the words of both, and shows one or the other.

use crate::document::Audience;
use crate::document::tree::{Block, Chapter, Content, Inline};
use crate::document::walk::{Node, walk, walk_blocks};

use super::ids_of;

/// Gives `ON_SCREEN` or `ON_PAPER` to each stretch of mere words that is for only one of HTML and PDF.
pub fn keep_both_wordings(chapter: &mut Chapter) {
    let switched = |audience: &mut Audience, content: &dyn Fn() -> Vec<Block>| {
        if audience.notes && audience.html != audience.pdf && is_mere_words(content()) {
            *audience = if audience.html { Audience::ON_SCREEN } else { Audience::ON_PAPER };
        }
    };
    walk(chapter, |node, _| match node {
        Node::Block(Block::Only(audience, content)) => switched(audience, &|| content.clone()),
        Node::Inline(Inline::Only(audience, content)) => {
            switched(audience, &|| vec![Block::Paragraph(content.clone())])
        }
        _ => {}
    });
}

/// Anything else is numbered, linked to or heavy, and is printed just if the screen shows it.
fn is_mere_words(mut blocks: Vec<Block>) -> bool {
    let mut is_more = false;
    walk_blocks(&mut blocks, |node, _| {
        is_more |= match node {
            Node::Inline(Inline::Note { .. } | Inline::Picture(_)) | Node::Block(Block::Bibliography(_)) => true,
            Node::Block(Block::Environment(environment)) if environment.is_solution() => true,
            Node::Block(Block::Figure(figure)) => {
                figure.label.is_some() || !matches!(&figure.content, Content::Table(table) if table.live.is_none())
            }
            node => !ids_of(node).is_empty(),
        }
    });
    !is_more
}
