//! Fits blocks to where they stand.

use crate::document::tree::{Block, Chapter, Content};
use crate::document::walk::{Node, walk, walk_blocks};
use crate::source::Diagnostics;

pub fn fit(chapter: &mut Chapter, sink: &Diagnostics) {
    walk(chapter, |node, place| match node {
        Node::Blocks(blocks) if place.nested => blocks.retain(|block| {
            let Block::PageBreak(span) = block else { return true };
            let warning = span.error("a page cannot be broken inside a list, box, figure or note");
            sink.warn(warning.hint("move the break outside it"));
            false
        }),
        Node::Block(Block::Grid(rows)) => {
            for cell in rows.iter_mut().flatten() {
                narrow_plots(&mut cell.blocks, cell.share);
            }
        }
        _ => {}
    });
}

/// A plot that is drawn for its cell keeps its text readable, which scaling it down would not.
fn narrow_plots(blocks: &mut Vec<Block>, share: f64) {
    let across = (1.0 / share).round() as usize;
    walk_blocks(blocks, |node, _| {
        if let Node::Block(Block::Figure(figure)) = node
            && let Content::Plot { view, .. } = &mut figure.content
        {
            view.across = view.across.saturating_mul(across);
        }
    });
}
