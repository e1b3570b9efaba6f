//! About how much of a slide each block takes. Lengths are px, as in the themes.
//!
//! These are estimates, made before anything is laid out. Where one falls short, the theme shrinks the slide.

use itertools::Itertools;

use crate::document::printed::Printed;
use crate::document::slide::{SLIDE_HEIGHT, SLIDE_WIDTH};
use crate::document::table::Cell;
use crate::document::tree::{Block, Content, Figure, GridCell, Inline, Picture, PlotView, plain_text};
use crate::document::{Materials, Table};
use crate::figure::COLUMN_WIDTH;
use crate::findings::Plot;
use crate::fonts::{self, Face};
use crate::project::{Control, ControlKind};

pub const GAP: f64 = 16.0;
const TEXT: f64 = 28.0;
const CAPTION: f64 = 22.0;
const TABLE: f64 = 24.0;
const DATA_FRAME: f64 = 20.0;
const LEADING: f64 = 1.35;
pub const INDENT: f64 = 36.0;
pub const CODE_LINE: f64 = 28.0;
const CODE_CHARACTER: f64 = 12.1;
pub const CODE_PADDING: f64 = 20.0;
pub const BOX_TITLE: f64 = TEXT * LEADING + 10.0;
const COLUMN_GAP: f64 = 32.0;
/// The height of a row of readouts or of two controls, and the width of a column of them.
pub const CONTROL_ROW: f64 = 38.0;
pub const CONTROL_COLUMN: f64 = 344.0;
/// A plot or a picture takes whatever is left, but no less.
pub const LOWEST_FIGURE: f64 = 300.0;
/// How much larger than in the notes a picture may be shown.
const MOST_ENLARGED: f64 = SLIDE_WIDTH / COLUMN_WIDTH;

#[derive(Clone, Copy)]
pub struct Extent {
    pub height: f64,
    /// How far the widest thing that cannot wrap has to shrink.
    pub scale: f64,
    /// How many figures, one above another, can take more height.
    pub stretchers: usize,
}

impl Extent {
    fn fixed(height: f64) -> Self {
        Self { height, scale: 1.0, stretchers: 0 }
    }

    fn squeezed(height: f64, needed: f64, width: f64) -> Self {
        let scale = (width / needed).min(1.0);
        Self { height: height * scale, scale, stretchers: 0 }
    }

    /// How far it has to shrink on a slide.
    pub fn fit(self) -> f64 {
        self.scale * (SLIDE_HEIGHT / self.height).min(1.0)
    }

    fn plus(self, height: f64) -> Self {
        Self { height: self.height + height, ..self }
    }

    fn stacked(parts: impl Iterator<Item = Self>, gap: f64) -> Self {
        let stack = |a: Self, b: Self| Self {
            height: a.height + gap + b.height,
            scale: a.scale.min(b.scale),
            stretchers: a.stretchers + b.stretchers,
        };
        parts.filter(|part| part.height > 0.0).reduce(stack).unwrap_or(Self::fixed(0.0))
    }
}

#[derive(Clone, Copy)]
pub struct Measure<'a> {
    pub materials: &'a Materials<'a>,
    pub printed: &'a [Printed],
    /// Whether figures have their controls.
    pub is_live: bool,
}

pub fn code_line(line: &str, width: f64) -> f64 {
    let length = line.chars().count() + 3 * line.matches('\t').count();
    CODE_LINE * (length as f64 * CODE_CHARACTER / (width - 2.0 * CODE_PADDING).max(1.0)).ceil().max(1.0)
}

/// Whether a panel is true to scale and wider than it is high, so that it needs width rather than height.
pub fn is_flat(panel: &Plot) -> bool {
    panel.equal_aspect && panel.x.span().zip(panel.y.span()).is_some_and(|(across, up)| across > 1.4 * up)
}

pub fn cell_width(cell: &GridCell, count: usize, width: f64) -> f64 {
    (cell.share * (width - COLUMN_GAP * (count - 1) as f64)).max(1.0)
}

/// Its width as a slide would have it if there were no limit to the height, and its height for each px of that.
pub fn picture_size(picture: &Picture, width: f64) -> (f64, f64) {
    let (own_width, own_height) = picture.image.size().unwrap_or((COLUMN_WIDTH, 0.75 * COLUMN_WIDTH));
    (picture.width.map_or(own_width * MOST_ENLARGED, |share| share * width).min(width), own_height / own_width)
}

impl<'a> Measure<'a> {
    pub fn blocks(self, blocks: &[Block], width: f64) -> Extent {
        Extent::stacked(blocks.iter().map(|block| self.block(block, width)), GAP)
    }

    pub fn block(self, block: &Block, width: f64) -> Extent {
        let lines = |text: &str| Extent::fixed(CODE_PADDING + text.lines().map(|it| code_line(it, width)).sum::<f64>());
        match block {
            Block::Heading(heading) => Extent::fixed(self.text(&heading.content, TEXT, width)),
            Block::Paragraph(content) => Extent::fixed(self.text(content, TEXT, width)),
            Block::List(list) => Extent::stacked(list.items.iter().map(|item| self.blocks(item, width - INDENT)), GAP),
            Block::Definitions(entries) => Extent::stacked(entries.iter().map(|it| self.definition(it, width)), GAP),
            Block::Quote(blocks) => self.blocks(blocks, width - INDENT),
            Block::Aligned(_, blocks) => self.blocks(blocks, width),
            Block::Code(code) => lines(&code.text),
            Block::Output(_, text) => lines(text),
            Block::Notice(_) | Block::Rule => Extent::fixed(CAPTION),
            Block::Equation { math, .. } => {
                let (across, down) = math.formula.size();
                Extent::squeezed(TEXT * (down + 0.8), TEXT * across, width)
            }
            Block::Figure(figure) => self.content(&figure.content, width).plus(self.caption(figure, width)),
            Block::Environment(environment) => self.blocks(&environment.blocks, width - INDENT).plus(BOX_TITLE),
            Block::Grid(rows) => Extent::stacked(rows.iter().map(|row| self.grid_row(row, width)), GAP),
            Block::Bibliography(works) => Extent::stacked(works.iter().map(|it| self.work(&it.text, width)), GAP),
            Block::Anchor(_) | Block::PageBreak(_) | Block::Margin(_) | Block::Only(..) | Block::Slide(_) => {
                Extent::fixed(0.0)
            }
        }
    }

    pub fn definition(self, (term, meaning): &(Vec<Inline>, Vec<Block>), width: f64) -> Extent {
        self.blocks(meaning, width - INDENT).plus(self.text(term, TEXT, width))
    }

    pub fn work(self, text: &[Inline], width: f64) -> Extent {
        Extent::fixed(self.text(text, CAPTION, width - 2.0 * INDENT))
    }

    pub fn grid_row(self, cells: &[GridCell], width: f64) -> Extent {
        let extents = cells.iter().map(|cell| self.blocks(&cell.blocks, cell_width(cell, cells.len(), width)));
        extents.fold(Extent::fixed(0.0), |a, b| Extent {
            height: a.height.max(b.height),
            scale: a.scale.min(b.scale),
            stretchers: a.stretchers.max(b.stretchers).min(1),
        })
    }

    /// The length of each line that the author made, in em.
    fn lengths(self, content: &[Inline]) -> impl Iterator<Item = f64> {
        let lines = content.split(|inline| matches!(inline, Inline::LineBreak));
        lines.map(move |line| fonts::width(&plain_text(line, self.printed), Face::Regular))
    }

    fn text(self, content: &[Inline], size: f64, width: f64) -> f64 {
        // A line that wraps leaves part of a word's length unused.
        let lines: f64 =
            self.lengths(content).map(|length| (length * size / (width - 2.0 * size).max(size)).ceil()).sum();
        let pictures = content.iter().map(|inline| match inline {
            Inline::Picture(picture) => picture_size(picture, width),
            _ => (0.0, 0.0),
        });
        lines * size * LEADING + pictures.map(|(across, aspect)| across * aspect).fold(0.0, f64::max)
    }

    pub fn caption(self, figure: &Figure, width: f64) -> f64 {
        let content = figure.lead().map(Inline::Text).into_iter().chain(figure.caption.clone()).collect_vec();
        if content.is_empty() { 0.0 } else { self.text(&content, CAPTION, width) + GAP / 2.0 }
    }

    fn content(self, content: &Content, width: f64) -> Extent {
        let stretching = |height| Extent { height, scale: 1.0, stretchers: 1 };
        match content {
            Content::Plot { view, readouts, .. } => {
                stretching(LOWEST_FIGURE + self.around(view, readouts.len(), width).1)
            }
            Content::Picture(picture) => {
                let (across, aspect) = picture_size(picture, width);
                stretching((across * aspect).min(LOWEST_FIGURE))
            }
            Content::Table(table) => {
                let (rows, scale) = self.table_rows(table, width);
                let controls = table.live.iter().map(|view| self.controls(self.control_count(&view.run))).sum::<f64>();
                Extent { scale, ..Extent::fixed(rows.iter().sum::<f64>() + controls) }
            }
            Content::Blocks(blocks) => self.blocks(blocks, width),
            Content::Moving { blocks, .. } if self.is_live => {
                Extent { stretchers: 1, ..self.blocks(blocks, width - CONTROL_COLUMN) }
            }
            Content::Moving { blocks, .. } => self.blocks(blocks, width).plus(CONTROL_ROW),
        }
    }

    /// A row of buttons takes the room of two sliders.
    fn control_count(self, run: &str) -> usize {
        let is_wide = |control: &&Control| {
            matches!(control.kind, ControlKind::Choice | ControlKind::Presets) && control.stops.len() > 2
        };
        let controls = &self.materials.project.runs[run].controls;
        controls.len() + controls.iter().filter(is_wide).count()
    }

    /// The height of so many controls, below what they move.
    fn controls(self, count: usize) -> f64 {
        if self.is_live { CONTROL_ROW * count.div_ceil(2) as f64 + GAP } else { 0.0 }
    }

    /// The panels of the plot that gives an overlay its axes.
    pub fn panels(self, view: &PlotView) -> &'a [Plot] {
        let plot = view.plots.first().and_then(|(run, name)| self.materials.findings.get(run)?.plots.get(name));
        plot.map_or(&[], Plot::each_panel)
    }

    /// The width and the height that a plot's readouts and controls take from it.
    pub fn around(self, view: &PlotView, readouts: usize, width: f64) -> (f64, f64) {
        let is_wide = width > 2.5 * CONTROL_COLUMN;
        let (readouts, rows) = (if readouts > 0 { CONTROL_ROW } else { 0.0 }, if is_wide { 1.0 } else { 2.0 });
        let (panels, count) = (self.panels(view), self.control_count(&view.run));
        let has_player = panels.iter().flat_map(|panel| &panel.layers).any(|layer| layer.play);
        match view.live {
            // Below two panels, many controls would leave them too low.
            true if is_wide && (panels.len() == 1 || panels.len() == 2 && count > 2 && !panels.iter().any(is_flat)) => {
                (CONTROL_COLUMN, 0.0)
            }
            true => (0.0, rows * (readouts + self.controls(count + usize::from(has_player)))),
            false => (0.0, rows * readouts),
        }
    }

    /// The height of the head and then of each row, and how far the table has to shrink.
    pub fn table_rows(self, table: &Table, width: f64) -> (Vec<f64>, f64) {
        let size = if table.is_frame { DATA_FRAME } else { TABLE };
        let needed = |cell: &Cell| size * (self.lengths(&cell.content).fold(0.0, f64::max) + cell.pad + 1.3);
        let column_width = |column: usize| {
            // A head can wrap, except in a frame.
            let head = table.head.get(column).map_or(0.0, |cell| needed(cell) / if table.is_frame { 1.0 } else { 2.0 });
            table.rows.iter().map(|row| needed(&row[column])).fold(head, f64::max)
        };
        let widths = (0..table.alignments.len()).map(column_width).collect_vec();
        let share = width / widths.iter().sum::<f64>();
        let scale = if table.is_frame || table.is_terse(self.printed) { share.min(1.0) } else { 1.0 };
        let row = |cells: &Vec<Cell>| {
            let heights =
                cells.iter().zip(&widths).map(|(cell, own)| self.text(&cell.content, size, own * share / scale + size));
            scale * (heights.fold(size * LEADING, f64::max) + 0.4 * size)
        };
        ([&table.head].into_iter().chain(&table.rows).map(row).collect(), scale)
    }
}
