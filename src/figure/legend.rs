//! The legend: a sample of each labelled layer, in as few rows as the width allows.

use indexmap::IndexMap;
use itertools::Itertools;

use super::content::Content;
use super::geometry::{Point, Rect, point};
use super::marks::add_head;
use super::sketch::Sketch;
use super::style::{Look, Sample};
use super::text::{Anchor, Block, LEADING, Label, shrinking};
use super::tint::Tint;
use crate::findings::Legend;
use crate::math::Typesetter;
use crate::source::Result;

const MOST_COLUMNS: usize = 8;
/// Lengths in em.
const SAMPLE: f64 = 1.8;
const MARKER_SAMPLE: f64 = 0.8;
const AFTER_SAMPLE: f64 = 0.4;
const BETWEEN_COLUMNS: f64 = 1.1;
const BETWEEN_ROWS: f64 = 0.05;

/// Each label of a panel's legend, with the looks of the layers that bear it.
pub fn entries<'a>(panel: &Content<'a>) -> IndexMap<&'a str, Vec<Look>> {
    let mut entries: IndexMap<&str, Vec<Look>> = IndexMap::new();
    for (layer, &look) in panel.plot.layers.iter().zip(&panel.looks) {
        if let Some(label) = layer.label.as_deref().filter(|label| !label.is_empty() && panel.legend != Legend::None) {
            let looks = entries.entry(label).or_default();
            if looks.iter().all(|other| other.sample != look.sample) {
                looks.push(look);
            }
        }
    }
    entries
}

pub struct Key(Vec<(Label, Vec<Look>)>);

/// A key that is laid out, from the origin.
#[derive(Default)]
pub struct Arranged<'a> {
    /// The place of each sample, with its looks and its text.
    items: Vec<(Rect, &'a [Look], Block)>,
    size: f64,
    pub width: f64,
    pub height: f64,
}

impl Key {
    pub fn of(panel: &Content, typesetter: &Typesetter) -> Result<Self> {
        let entry = |(label, looks)| Ok((Label::new(label, typesetter)?, looks));
        entries(panel).into_iter().map(entry).try_collect().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In as many columns as fit.
    pub fn in_rows(&self, width: f64, size: f64) -> Arranged<'_> {
        let mut wide = (2..=self.0.len().min(MOST_COLUMNS)).rev().map(|columns| {
            let evenly = self.0.len().div_ceil(self.0.len().div_ceil(columns));
            self.arranged(evenly, f64::INFINITY, size)
        });
        wide.find(|arranged| arranged.width <= width).unwrap_or_else(|| self.arranged(1, width, size))
    }

    /// In one column, made as much smaller as it takes to fit.
    pub fn in_column(&self, width: f64, height: f64, size: f64) -> Arranged<'_> {
        let size = size.min(height / (self.0.len() as f64 * (LEADING + BETWEEN_ROWS)));
        let choices = shrinking(size).map(|size| self.arranged(1, width, size));
        choices.find_or_last(|arranged| arranged.height <= height + 1e-9).unwrap_or_default()
    }

    fn arranged(&self, columns: usize, width: f64, size: f64) -> Arranged<'_> {
        let text_width = width - (SAMPLE + AFTER_SAMPLE) * size;
        let blocks = self.0.iter().map(|(label, _)| label.fitted(text_width, f64::INFINITY, size)).collect_vec();
        let (mut samples, mut texts) = (vec![0.0_f64; columns], vec![0.0_f64; columns]);
        for (index, ((_, looks), block)) in self.0.iter().zip(&blocks).enumerate() {
            let sample = if looks.iter().all(|look| look.sample == Sample::Marker) { MARKER_SAMPLE } else { SAMPLE };
            samples[index % columns] = samples[index % columns].max(sample * size);
            texts[index % columns] = texts[index % columns].max(block.width());
        }
        let mut arranged = Arranged { size, ..Arranged::default() };
        for row in &self.0.iter().zip(blocks).chunks(columns) {
            let (mut left, top) = (0.0, arranged.height);
            for (column, ((_, looks), block)) in row.enumerate() {
                let height = block.height().max(LEADING * size) + BETWEEN_ROWS * size;
                let right = left + samples[column] + AFTER_SAMPLE * size + texts[column];
                arranged.items.push((Rect::new(left, top, samples[column], height), looks, block));
                arranged.width = arranged.width.max(right);
                arranged.height = arranged.height.max(top + height);
                left = right + BETWEEN_COLUMNS * size;
            }
        }
        arranged
    }
}

impl Arranged<'_> {
    pub fn is_one_row(&self) -> bool {
        self.height < 2.0 * LEADING * self.size
    }

    pub fn svg(&self, top_left: Point) -> String {
        let item = |(room, looks, text): &(Rect, &[Look], Block)| {
            let room = room.moved(top_left.x, top_left.y);
            let samples: String = looks.iter().map(|look| sample(look, room, self.size).paint(look, false)).collect();
            samples + &text.svg(point(room.right + AFTER_SAMPLE * self.size, room.centre().y), Anchor::Start)
        };
        format!(r#"<g {}>{}</g>"#, Tint::INK.fill(), self.items.iter().map(item).join(""))
    }
}

fn sample(look: &Look, room: Rect, size: f64) -> Sketch {
    let centre = room.centre().moved(0.0, 0.03 * size);
    let (start, end) = (point(room.left, centre.y), point(room.right, centre.y));
    let mut sketch = Sketch::default();
    let patch = Rect::around(centre, room.width(), 0.7 * size);
    match look.sample {
        Sample::Wash => sketch.areas.push(patch.corners().to_vec()),
        Sample::Block => {
            sketch.blocks.push(patch);
            sketch.lines.push(patch.corners().into_iter().cycle().take(5).collect());
        }
        Sample::Arrow => add_head(&mut sketch, start, end),
        Sample::Marker => {}
        Sample::Stroke | Sample::Guide => sketch.lines.push(vec![start, end]),
    }
    sketch.markers.extend(look.marker.filter(|_| look.sample != Sample::Block).map(|_| centre));
    sketch
}
