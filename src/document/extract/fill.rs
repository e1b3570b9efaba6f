//! Makes a slide's content as large as the slide allows.

use super::measure::{
    BOX_TITLE, CODE_LINE, CONTROL_COLUMN, CONTROL_ROW, INDENT, LOWEST_FIGURE, Measure, cell_width, code_line,
    picture_size,
};
use crate::document::slide::{SLIDE_HEIGHT, SLIDE_WIDTH};
use crate::document::tree::{Block, Code, Content};
use crate::document::walk::{Node, walk_blocks};
use crate::document::{Room, Slide};
use crate::source::Span;

/// A slide with little on it is set larger, by the first of these that fits.
const ENLARGEMENTS: [f64; 2] = [1.25, 1.12];

fn place_of(block: &Block) -> Option<&Span> {
    match block {
        Block::Figure(figure) => Some(&figure.span),
        Block::Equation { math, .. } => Some(&math.span),
        Block::Environment(environment) => environment.label.as_ref().map(|label| &label.span),
        _ => None,
    }
}

impl Measure<'_> {
    /// Gives the slide's figures the room that its text leaves.
    pub fn fill(self, slide: &mut Slide) {
        let has_room_for = |scale: &f64| {
            let extent = self.blocks(&slide.blocks, SLIDE_WIDTH / scale);
            let stays_whole = |block: &Block| match block {
                Block::Code(Code { text, .. }) | Block::Output(_, text) => {
                    text.lines().all(|line| code_line(line, SLIDE_WIDTH / scale) == CODE_LINE)
                }
                _ => true,
            };
            slide.blocks.iter().all(stays_whole)
                && extent.stretchers == 0
                && extent.scale == 1.0
                && extent.height * scale <= 0.92 * SLIDE_HEIGHT
        };
        slide.scale = ENLARGEMENTS
            .into_iter()
            .find(has_room_for)
            .unwrap_or_else(|| self.blocks(&slide.blocks, SLIDE_WIDTH).fit());
        let placed =
            slide.blocks.iter().filter_map(|block| Some((place_of(block)?, self.block(block, SLIDE_WIDTH).fit())));
        if let Some((span, _)) = placed.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
            slide.span = span.clone();
        }
        self.share_out(&mut slide.blocks, SLIDE_WIDTH, SLIDE_HEIGHT);
        // Those in a list or the like are left at their least size.
        walk_blocks(&mut slide.blocks, |node, _| {
            if let Node::Block(Block::Figure(figure)) = node
                && matches!(&figure.content, Content::Plot { view, .. } if view.room.is_none())
            {
                self.size(&mut figure.content, SLIDE_WIDTH - 3.0 * INDENT, LOWEST_FIGURE);
            }
        });
    }

    fn share_out(self, blocks: &mut [Block], width: f64, height: f64) {
        let whole = self.blocks(blocks, width);
        let spare = (height - whole.height).max(0.0) / whole.stretchers.max(1) as f64;
        for block in blocks {
            let own = self.block(block, width);
            let height = own.height + spare * own.stretchers as f64;
            match block {
                Block::Figure(figure) => {
                    let height = height - self.caption(figure, width);
                    self.size(&mut figure.content, width, height);
                }
                Block::Environment(inner) => self.share_out(&mut inner.blocks, width - INDENT, height - BOX_TITLE),
                Block::Grid(rows) => {
                    for row in rows {
                        let (own, count) = (self.grid_row(row, width), row.len());
                        for cell in row {
                            let width = cell_width(cell, count, width);
                            self.share_out(&mut cell.blocks, width, own.height + spare * own.stretchers as f64);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn size(self, content: &mut Content, width: f64, height: f64) {
        match content {
            Content::Plot { view, readouts, .. } => {
                let (beside, below) = self.around(view, readouts.len(), width);
                let (width, height) = ((width - beside) as u32, (height - below) as u32);
                view.room =
                    Some(Room { width, height, is_beside_controls: beside > 0.0, ..view.room.unwrap_or_default() });
                view.across = 1;
            }
            Content::Picture(picture) => {
                let (across, aspect) = picture_size(picture, width);
                picture.width = Some(across.min(height / aspect) / width);
            }
            Content::Blocks(blocks) => self.share_out(blocks, width, height),
            Content::Moving { blocks, .. } if self.is_live => self.share_out(blocks, width - CONTROL_COLUMN, height),
            Content::Moving { blocks, .. } => self.share_out(blocks, width, height - CONTROL_ROW),
            Content::Table(_) => {}
        }
    }
}
