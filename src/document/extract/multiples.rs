//! Where nothing can move, a figure is shown at several settings: on paper in its place, in a deck on further slides.

use itertools::Itertools;

use super::measure::{Measure, is_flat};
use crate::document::bind::multiples::{Setting, even_rows, grid, titled, typical_settings};
use crate::document::tree::{Block, Chapter, Content, Figure, Inline, Label, Mover, PlotView};
use crate::document::walk::{Node, walk, walk_blocks};
use crate::document::{MovingCell, MovingImage, Room, frame_blocks};
use crate::findings::Plot;
use crate::source::Span;

/// On one slide, each setting is a column and each panel of the plot a row.
const MOST_COLUMNS: usize = 3;
const MOST_ROWS: usize = 2;

/// Gives each image the form that its author chose for print. A plot has that among its stills.
pub fn on_paper(chapter: &mut Chapter) {
    walk(chapter, |node, _| {
        if let Node::Block(Block::Figure(figure)) = node
            && let Content::Moving { mover: Mover::Image(image), .. } = &figure.content
            && !image.multiples.is_empty()
        {
            figure.content = Content::Blocks(image.multiples.clone());
        }
    });
}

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
                    settings = typical_settings(&measure.materials.project.runs[&view.run].controls, measure.materials);
                }
                let plot = |view| Content::Plot { view, alt: alt.clone(), readouts: Vec::new() };
                views(view, &settings, measure.panels(view)).into_iter().map(plot).collect()
            }
            Content::Moving { mover: Mover::Cell(cell), .. } if !measure.is_live => {
                Vec::from_iter(of_cell(cell, measure))
            }
            Content::Moving { mover: Mover::Image(image), .. } if !(image.live && measure.is_live) => {
                let contents = of_image(image, measure, &figure.span);
                if !image.live {
                    figure.content = Content::Picture(image.printed.clone());
                }
                contents
            }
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

fn views(view: &PlotView, settings: &[Setting], panels: &[Plot]) -> Vec<PlotView> {
    // A panel that is true to scale gets narrow as it gets low.
    let rows = if panels.iter().any(|panel| panel.equal_aspect && !is_flat(panel)) { 1 } else { MOST_ROWS };
    let columns = even_rows(settings.len(), MOST_COLUMNS);
    let parts = settings.chunks(columns).cartesian_product((0..panels.len()).step_by(rows));
    let part = |(settings, first): (&[_], usize)| {
        let room = Room { panels: (first, rows.min(panels.len() - first)), ..Room::default() };
        PlotView { multiples: settings.to_vec(), room: Some(room), ..view.clone() }
    };
    parts.map(part).collect()
}

fn of_cell(cell: &MovingCell, measure: Measure) -> Option<Content> {
    let column = |(title, at): Setting| {
        let frame = Some(&cell.movement.frames[at]).filter(|frame| frame.refusal.is_none())?;
        let title = measure.materials.label(&title, &cell.span).unwrap_or_default();
        Some(titled(title, frame_blocks(cell, &frame.outputs, measure.materials)))
    };
    let columns = typical_settings(&cell.controls, measure.materials).into_iter().filter_map(column).collect_vec();
    (columns.len() > 1).then(|| side_by_side(columns))
}

/// The author may not have chosen these settings, so one that has no such image is passed over.
fn of_image(image: &MovingImage, measure: Measure, span: &Span) -> Vec<Content> {
    let materials = measure.materials;
    let typical = typical_settings(&materials.project.runs[&image.view.run].controls, materials);
    let settings = if image.settings.is_empty() { &typical } else { &image.settings };
    let columns = settings.iter().filter_map(|setting| image.column(setting, materials, span).ok()).collect_vec();
    if image.settings.is_empty() && columns.len() < 2 {
        return Vec::new();
    }
    columns.chunks(even_rows(columns.len(), MOST_COLUMNS)).map(|columns| side_by_side(columns.to_vec())).collect()
}

fn side_by_side(mut columns: Vec<Vec<Block>>) -> Content {
    let mut is_wide = false;
    for blocks in &mut columns {
        walk_blocks(blocks, |node, _| {
            if let Node::Block(Block::Figure(figure)) = node
                && let Content::Picture(picture) = &mut figure.content
            {
                picture.width = Some(1.0);
                is_wide |= picture.image.size().is_some_and(|(width, height)| width > 2.0 * height);
            }
        });
    }
    let across = if is_wide { 2 } else { columns.len() };
    Content::Blocks(vec![grid(columns, across)])
}
