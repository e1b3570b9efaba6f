//! Blocks side by side: `layout-ncol`, `layout-nrow` and `layout`.

use super::attributes::Attributes;
use crate::document::tree::{Audience, Block, GridCell};
use crate::source::{Located, Result};

pub const KEYS: [&str; 3] = ["layout", "layout-ncol", "layout-nrow"];

/// More would leave no room for a word.
const MOST_COLUMNS: usize = 12;

pub enum Layout {
    /// The relative widths in each row, of which the last repeats. A negative one is a gap.
    Widths(Vec<Vec<f64>>),
    Rows(usize),
}

impl Layout {
    pub fn asked(attributes: &Attributes) -> Result<Option<Self>> {
        Ok(match KEYS.map(|key| attributes.get(key)) {
            [Some(widths), ..] => Some(Self::Widths(read_widths(widths)?)),
            [_, Some(columns), _] => Some(Self::Widths(vec![vec![1.0; read_count(columns)?]])),
            [_, _, Some(rows)] => Some(Self::Rows(read_count(rows)?)),
            [None, None, None] => None,
        })
    }
}

fn read_count(written: &Located<String>) -> Result<usize> {
    let count = written.value.trim().parse().ok().filter(|count| (1..=MOST_COLUMNS).contains(count));
    count
        .ok_or_else(|| written.span.error(format!("expected a count from 1 to {MOST_COLUMNS}; the blocks are stacked")))
}

fn read_widths(written: &Located<String>) -> Result<Vec<Vec<f64>>> {
    let rows =
        serde_json::from_str(&written.value).or_else(|_| serde_json::from_str(&written.value).map(|row| vec![row]));
    let is_row = |row: &Vec<f64>| {
        row.len() <= MOST_COLUMNS
            && row.iter().any(|width| *width > 0.0)
            && row.iter().all(|width| (1e-3..=1e6).contains(&width.abs()))
    };
    rows.ok().filter(|rows: &Vec<_>| !rows.is_empty() && rows.iter().all(is_row)).ok_or_else(|| {
        let error = written.span.error("expected the widths in each row; the blocks are stacked");
        error.hint(format!("write layout=\"[[2, 1], [1]]\", with up to {MOST_COLUMNS} in a row"))
    })
}

/// The blocks that an inner `:::` kept together.
pub fn ungrouped(block: Block) -> Vec<Block> {
    match block {
        Block::Only(Audience::EVERYONE, blocks) => blocks,
        other => vec![other],
    }
}

/// Each block is a cell, except that a heading stays with the block below it.
pub fn arranged(layout: Option<Layout>, blocks: Vec<Block>) -> Vec<Block> {
    let Some(layout) = layout.filter(|_| !blocks.is_empty()) else { return blocks };
    let mut cells: Vec<Vec<Block>> = Vec::new();
    for block in blocks {
        match cells.last_mut() {
            Some(cell) if matches!(cell.last(), Some(Block::Heading(_) | Block::Anchor(_))) => cell.push(block),
            _ => cells.push(vec![block]),
        }
    }
    let widths = match layout {
        Layout::Widths(widths) => widths,
        Layout::Rows(rows) => vec![vec![1.0; cells.len().div_ceil(rows).min(MOST_COLUMNS)]],
    };
    let (mut cells, mut rows) = (cells.into_iter(), Vec::new());
    while cells.len() > 0 {
        let widths = &widths[rows.len().min(widths.len() - 1)];
        let total: f64 = widths.iter().map(|width| width.abs()).sum();
        let cell = |width: &f64| GridCell {
            share: width.abs() / total,
            blocks: if *width > 0.0 { cells.next().unwrap_or_default() } else { Vec::new() },
        };
        rows.push(widths.iter().map(cell).collect());
    }
    vec![Block::Grid(rows)]
}
