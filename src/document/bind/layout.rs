//! Blocks side by side: `layout-ncol`, `layout-nrow` and `layout`.

use super::attributes::Attributes;
use crate::document::Audience;
use crate::document::syntax::tree as syntax;
use crate::document::table::Alignment;
use crate::document::tree::{Block, Content, GridCell, Inline};
use crate::document::walk::{Node, walk_blocks};
use crate::source::{Located, Result};

pub const KEYS: [&str; 3] = ["layout", "layout-ncol", "layout-nrow"];

/// More would leave no room for a word.
const MOST_COLUMNS: usize = 12;

#[derive(Clone, serde::Serialize)]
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

/// Of a cell's outputs only the figures and tables are laid out; any text comes before them.
pub fn figures_arranged(layout: Option<Layout>, mut blocks: Vec<Block>) -> Vec<Block> {
    let figures = blocks.extract_if(.., |block| layout.is_some() && matches!(block, Block::Figure(_))).collect();
    blocks.extend(arranged(layout, figures));
    blocks
}

/// Quarto's `.columns` is a layout with the widths of the `.column` blocks inside it.
pub fn with_columns(mut attributes: Attributes, blocks: &[syntax::Block]) -> Attributes {
    let width = |block: &syntax::Block| {
        let syntax::Block::Div { attributes, .. } = block else { return None };
        let (_, width) = attributes.pairs.iter().find(|(key, _)| &**key == "width")?;
        let share = width.trim_end_matches('%').parse::<f64>().ok()?;
        Some((share, matches!(block, syntax::Block::Div { blocks, .. } if blocks.is_empty())))
    };
    if attributes.has_class("columns") && !blocks.is_empty() {
        let even = (100.0 / blocks.len() as f64, false);
        let widths = blocks.iter().map(|block| width(block).unwrap_or(even));
        let widths: Vec<f64> = widths.map(|(share, is_gap)| if is_gap { -share } else { share }).collect();
        let written = |value: String| Located { value, span: attributes.span.clone() };
        attributes.pairs.push((written("layout".into()), written(format!("{widths:?}"))));
    }
    attributes
}

/// A figure is centred already.
pub fn aligned(alignment: Alignment, blocks: Vec<Block>) -> Vec<Block> {
    let place =
        |block| if matches!(block, Block::Paragraph(_)) { Block::Aligned(alignment, vec![block]) } else { block };
    blocks.into_iter().map(place).collect()
}

/// The cells of each row are equally wide. A picture's width, which is a share of the column, becomes one of its cell.
pub fn grid(rows: Vec<Vec<Vec<Block>>>) -> Block {
    let row = |cells: Vec<Vec<Block>>| {
        let share = 1.0 / cells.len() as f64;
        let cell = |mut blocks| {
            walk_blocks(&mut blocks, |node, _| {
                let picture = match node {
                    Node::Inline(Inline::Picture(picture)) => picture,
                    Node::Block(Block::Figure(figure)) => match &mut figure.content {
                        Content::Picture(picture) => picture,
                        _ => return,
                    },
                    _ => return,
                };
                picture.width = picture.width.map(|width| (width / share).min(1.0));
            });
            GridCell { share, blocks }
        };
        cells.into_iter().map(cell).collect()
    };
    Block::Grid(rows.into_iter().map(row).collect())
}
