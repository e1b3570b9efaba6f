//! An HTML table as one of ours or, if it only lays out pictures and blocks, as a grid.

use itertools::Itertools;

use super::super::tree::{Block, Inline, Table, Tag};
use super::blocks::{Child, alignment, as_lines, flattened, hidden, is_lines, take_lines};
use crate::document::table::Alignment;

/// A browser takes no more.
const MOST_SPANNED: usize = 1000;

#[derive(Default)]
struct Rows {
    /// Each with whether it is part of the head.
    rows: Vec<(bool, Vec<Vec<Block>>)>,
    /// For each column, how many more rows a cell above still covers.
    covered: Vec<usize>,
    alignments: Vec<Option<Alignment>>,
    /// What stands in the table, but in no cell.
    strays: Vec<Block>,
}

impl Rows {
    /// `around` are the groups and the row that the children are in.
    fn gather(&mut self, children: Vec<Child>, around: &[&Tag]) {
        let mut cells = Vec::new();
        for child in children {
            match child {
                Child::Part(tag, inside) if tag.name == "td" || tag.name == "th" => cells.push((tag, inside)),
                Child::Part(tag, inside) => self.gather(inside, &[around, &[&tag]].concat()),
                Child::Block(block) => {
                    self.strays.extend(around.iter().fold(vec![block], |blocks, tag| hidden(tag, blocks)))
                }
            }
        }
        if !cells.is_empty() {
            self.add_row(cells, around);
        }
    }

    /// A cell that spans several stands in the first of them.
    fn add_row(&mut self, cells: Vec<(Tag, Vec<Child>)>, around: &[&Tag]) {
        let is_heads = cells.iter().all(|(tag, inside)| tag.name == "th" || inside.is_empty());
        let is_head = around.iter().any(|tag| tag.name == "thead") || self.rows.is_empty() && is_heads;
        let mut row: Vec<Vec<Block>> = Vec::new();
        for (tag, inside) in cells {
            while self.covered.get(row.len()).is_some_and(|rows| *rows > 0) {
                row.push(Vec::new());
            }
            let spanned =
                |key| tag.get(key).and_then(|count| count.parse().ok()).unwrap_or(1_usize).clamp(1, MOST_SPANNED);
            let columns = row.len()..(row.len() + spanned("colspan")).min(MOST_SPANNED).max(row.len() + 1);
            self.covered.resize(self.covered.len().max(columns.end), 0);
            self.covered[columns.clone()].fill(spanned("rowspan"));
            self.alignments.resize(self.covered.len(), None);
            self.alignments[columns.start] = self.alignments[columns.start].or(alignment(&tag).filter(|_| !is_head));
            row.push(
                around.iter().copied().chain([&tag]).fold(flattened(inside), |blocks, tag| hide_text(tag, blocks)),
            );
            row.resize_with(columns.end, Vec::new);
        }
        self.covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        self.rows.push((is_head, row));
    }
}

/// A hidden cell is still a cell of a table.
fn hide_text(tag: &Tag, blocks: Vec<Block>) -> Vec<Block> {
    let Some(class) = tag.hiding_class() else { return blocks };
    match as_lines(blocks) {
        Ok(content) => vec![Block::Paragraph(vec![Inline::Span { attributes: tag.with_class(class), content }])],
        Err(blocks) => hidden(tag, blocks),
    }
}

fn has_picture(block: &Block) -> bool {
    let is_picture = |inline: &Inline| match inline {
        Inline::Link { content, .. } => matches!(content[..], [Inline::Image(_)]),
        other => matches!(other, Inline::Image(_)),
    };
    match block {
        Block::Paragraph(content) => content.iter().any(is_picture),
        Block::Aligned(_, inside) => inside.iter().any(has_picture),
        _ => false,
    }
}

pub fn table(tag: &Tag, mut children: Vec<Child>) -> Vec<Block> {
    let (caption, mut rows) = (take_lines(&mut children, "caption"), Rows::default());
    rows.gather(children, &[]);
    let Rows { rows, alignments, strays: mut blocks, .. } = rows;
    if !rows.iter().flat_map(|(_, row)| row).all(|cell| is_lines(cell) && !cell.iter().any(has_picture)) {
        blocks.extend(caption.map(Block::Paragraph));
        blocks.push(Block::Grid(rows.into_iter().map(|(_, row)| row).collect()));
    } else if !rows.is_empty() {
        let (mut head, mut body) = (Vec::<Vec<Inline>>::new(), Vec::new());
        for (is_head, row) in rows {
            let row = row.into_iter().map(|cell| as_lines(cell).unwrap_or_default()).collect_vec();
            if !is_head || !body.is_empty() {
                body.push(row);
                continue;
            }
            // Several rows of heads become several lines of one.
            head.resize_with(alignments.len(), Vec::new);
            for (lines, line) in head.iter_mut().zip(row).filter(|(_, line)| !line.is_empty()) {
                lines.extend((!lines.is_empty()).then_some(Inline::LineBreak).into_iter().chain(line));
            }
        }
        blocks.push(Block::Table(Table { head, rows: body, alignments, caption, span: tag.typed.whole_span() }));
    }
    blocks
}
