//! Which figures may go overleaf, while the text after them fills the page.

use super::Writer;
use crate::document::{Block, Content, Figure, Inline, Node, look_through};

impl<'a> Writer<'a> {
    /// The blocks of a chapter itself. A figure is set before the next heading or figure, so it stays near its text.
    pub(super) fn blocks_with_floats(&mut self, blocks: &'a [Block]) {
        let mut may_be_waiting = false;
        for (position, block) in blocks.iter().enumerate() {
            if may_be_waiting && waits_for_figures(block) {
                self.push("#place.flush()\n");
                may_be_waiting = false;
            }
            let (previous, next) = (blocks[..position].last(), blocks.get(position + 1));
            match block {
                Block::Figure(figure)
                    if previous.is_some_and(|previous| !leads_into_next(previous))
                        && next.is_some_and(|next| !waits_for_figures(next))
                        && may_float(figure) =>
                {
                    self.push("#floating[");
                    self.figure(figure);
                    self.push("]");
                    may_be_waiting = true;
                }
                _ => self.block(block, next),
            }
            self.push("\n\n");
        }
        if may_be_waiting {
            self.push("#place.flush()\n");
        }
    }
}

/// Text can only point to a figure that has a number. One with a note stays, so that the notes keep their order.
fn may_float(figure: &Figure) -> bool {
    let mut is_free = figure.label.as_ref().is_some_and(|label| label.number.is_some()) && !figure.has_caption_above();
    look_through(&[Block::Figure(Box::new(figure.clone()))], |node| {
        is_free &= !matches!(node, Node::Inline(Inline::Note { .. }) | Node::Block(Block::Margin(_) | Block::Code(_)));
        is_free &= !matches!(node, Node::Block(Block::Figure(inner)) if matches!(inner.content, Content::Table(_)));
    });
    is_free
}

/// Whether the figure after `block` belongs directly below it, as a cell's output does below its code.
fn leads_into_next(block: &Block) -> bool {
    match block {
        Block::Heading(_) | Block::Code(_) | Block::Output(..) | Block::Margin(_) | Block::Anchor(_) => true,
        Block::Paragraph(content) => {
            matches!(content.last(), Some(Inline::Text(text)) if text.trim_end().ends_with(':'))
        }
        Block::Figure(figure) => match &figure.content {
            Content::Blocks(blocks) => blocks.last().is_some_and(leads_into_next),
            // An earlier output of the same cell, perhaps.
            _ => figure.label.is_none(),
        },
        _ => false,
    }
}

/// Whether `block` must not come before a figure that was written above it.
fn waits_for_figures(block: &Block) -> bool {
    let mut waits = matches!(block, Block::Heading(_) | Block::Notice(_) | Block::PageBreak(_));
    look_through(std::slice::from_ref(block), |node| {
        waits |= matches!(node, Node::Block(Block::Figure(figure)) if !figure.has_caption_above());
    });
    waits
}
