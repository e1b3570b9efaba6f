//! Where nothing can move, a figure is followed by slides of it at several settings.

use itertools::Itertools;

use super::measure::{Measure, is_flat};
use crate::document::bind::typical_settings;
use crate::document::tree::{Block, Content, Figure, GridCell, Inline, Label, PlotView};
use crate::document::walk::{Node, walk_blocks};
use crate::document::{Alignment, MovingCell, Room, frame_blocks};
use crate::findings::Plot;

/// On one slide, each setting is a column and each panel of the plot a row.
const MOST_COLUMNS: usize = 3;
const MOST_ROWS: usize = 2;

/// Leaves each figure in `blocks` at its printed setting, and returns the content of the slides that follow.
pub fn in_place_of_controls(blocks: &mut Vec<Block>, measure: Measure) -> Vec<Vec<Block>> {
    let mut slides = Vec::new();
    walk_blocks(blocks, |node, _| {
        let Node::Block(Block::Figure(figure)) = node else { return };
        let contents = match &mut figure.content {
            Content::Plot { view, alt, .. } => {
                let mut settings = std::mem::take(&mut view.multiples);
                if view.live && measure.is_live {
                    return;
                }
                if std::mem::take(&mut view.live) && settings.is_empty() {
                    settings = typical_settings(&measure.materials.project.runs[&view.run].controls);
                }
                let plot = |view| Content::Plot { view, alt: alt.clone(), readouts: Vec::new() };
                views(view, &settings, measure.panels(view)).into_iter().map(plot).collect()
            }
            Content::Moving { cell, .. } if !measure.is_live => Vec::from_iter(frames(cell, measure)),
            _ => return,
        };
        let label = figure.label.clone().map(|label| Label { id: String::new(), ..label });
        let caption = vec![Inline::Text(measure.materials.words.get("several_settings").into())];
        let slide = |content| {
            let (label, caption, span) = (label.clone(), caption.clone(), figure.span.clone());
            vec![Block::Figure(Box::new(Figure { label, caption, content, span }))]
        };
        slides.extend(contents.into_iter().map(slide));
    });
    slides
}

fn views(view: &PlotView, settings: &[(String, usize)], panels: &[Plot]) -> Vec<PlotView> {
    // A panel that is true to scale gets narrow as it gets low.
    let rows = if panels.iter().any(|panel| panel.equal_aspect && !is_flat(panel)) { 1 } else { MOST_ROWS };
    let columns = settings.len().div_ceil(settings.len().div_ceil(MOST_COLUMNS).max(1)).max(1);
    let parts = settings.chunks(columns).cartesian_product((0..panels.len()).step_by(rows));
    let part = |(settings, first): (&[_], usize)| {
        let room = Room { panels: (first, rows.min(panels.len() - first)), ..Room::default() };
        PlotView { multiples: settings.to_vec(), room: Some(room), ..view.clone() }
    };
    parts.map(part).collect()
}

fn frames(cell: &MovingCell, measure: Measure) -> Option<Content> {
    let settings = typical_settings(&cell.controls).into_iter().map(|(title, at)| (title, &cell.movement.frames[at]));
    let settings = settings.filter(|(_, frame)| frame.refusal.is_none()).collect_vec();
    let mut is_wide = false;
    let mut column = |(title, frame): &(String, &crate::cells::Frame)| {
        let title = Block::Paragraph(measure.materials.label(title, &cell.span).unwrap_or_default());
        let mut blocks = frame_blocks(cell, &frame.outputs, measure.materials);
        walk_blocks(&mut blocks, |node, _| {
            if let Node::Block(Block::Figure(figure)) = node
                && let Content::Picture(picture) = &mut figure.content
            {
                picture.width = Some(1.0);
                is_wide |= picture.image.size().is_some_and(|(width, height)| width > 2.0 * height);
            }
        });
        blocks.insert(0, Block::Aligned(Alignment::Center, vec![title]));
        blocks
    };
    let mut cells = settings.iter().map(&mut column).collect_vec();
    let across = if is_wide { 2 } else { cells.len().max(1) };
    cells.resize(cells.len().next_multiple_of(across), Vec::new());
    let cells = cells.into_iter().map(|blocks| GridCell { share: 1.0 / across as f64, blocks }).collect_vec();
    (settings.len() > 1).then(|| Content::Blocks(vec![Block::Grid(cells.chunks(across).map(<[_]>::to_vec).collect())]))
}
