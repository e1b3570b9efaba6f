//! Figures for a lecture room: laid out to fill part of a slide, with text and lines that carry to the back row.

use std::ops::Range;

use itertools::Itertools;

use super::axes::{Metrics, SHORTEST};
use super::drawing::Drawing;
use super::layout::Layout;
use super::multiples::{panels_of, take_shared_legends, titled};
use crate::findings::Plot;
use crate::math::Typesetter;
use crate::source::Result;

/// How many px of a slide each px of a figure becomes; small multiples have less room for their text.
const ZOOM: f64 = 1.6;
const ZOOM_OF_MULTIPLES: f64 = 1.4;
const TEXT: f64 = 15.0;
/// No panel is narrower than this, or wider than so many times its height.
const NARROWEST: f64 = 150.0;
const FLATTEST: f64 = 2.1;

/// The room that there is, in a figure's own px.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub width: f64,
    height: f64,
    pub zoom: f64,
}

impl Canvas {
    /// `width` and `height` are px of the slide.
    pub fn new(width: u32, height: u32, holds_multiples: bool) -> Self {
        let zoom = if holds_multiples { ZOOM_OF_MULTIPLES } else { ZOOM };
        Self { width: (f64::from(width) / zoom).floor().max(NARROWEST), height: f64::from(height) / zoom, zoom }
    }

    pub fn layout(self, printed: &Plot, typesetter: &Typesetter) -> Result<Layout> {
        let count = printed.each_panel().len();
        let rows = count.div_ceil(((self.width / NARROWEST) as usize).clamp(1, 4));
        let (width, height) = (self.width / count.div_ceil(rows) as f64, self.height / rows as f64);
        fitted(printed, &[printed], if count == 1 { width.min(FLATTEST * height) } else { width }, height, typesetter)
    }

    /// Each setting is a column, and each of the plot's `panels` a row.
    pub fn multiples(
        self,
        printed: &Plot,
        settings: &[(String, Plot)],
        panels: Range<usize>,
        typesetter: &Typesetter,
    ) -> Result<Drawing> {
        let panel = |plot: &Plot, index: usize| panels_of(plot).nth(index).unwrap_or_default();
        let mut rows =
            panels.clone().map(|index| settings.iter().map(|(_, plot)| panel(plot, index)).collect_vec()).collect_vec();
        let legends = rows.iter_mut().map(|row| take_shared_legends(row, self.width, TEXT - 1.0, typesetter));
        let legends = legends.collect::<Result<Vec<_>>>()?.into_iter().flatten().dedup().collect_vec();
        let mut drawing = Drawing { panels: legends, warnings: Vec::new() };
        let width = self.width / settings.len().max(1) as f64;
        for (row, (index, mut frames)) in panels.clone().zip(rows).enumerate() {
            if row == 0 {
                frames = frames.iter().zip(settings).map(|(frame, (title, _))| titled(frame, title)).collect();
            }
            let height = (self.height - drawing.size(self.width).1) / (panels.len() - row) as f64;
            // The first row has the titles to hold as well.
            let height = height + if row == 0 && panels.len() > 1 { TEXT / 2.0 } else { 0.0 };
            let layout = fitted(&panel(printed, index), &frames.iter().collect_vec(), width, height, typesetter)?;
            for frame in &frames {
                drawing.panels.extend(layout.draw(frame, typesetter)?.panels);
            }
        }
        Ok(drawing)
    }
}

/// Panels of about this size. What stands around a frame is known only once it is laid out, so that is done again.
fn fitted(printed: &Plot, frames: &[&Plot], width: f64, height: f64, typesetter: &Typesetter) -> Result<Layout> {
    let width = width.floor();
    let lay_out = |frame_height: f64| {
        let frame_height = frame_height.max(SHORTEST);
        let metrics = Metrics {
            width,
            text: TEXT,
            numerals: TEXT - 1.0,
            frame_height,
            tallest_frame: frame_height,
            tallest_list: frame_height,
        };
        Layout::with_room_for(printed, frames, metrics, typesetter)
    };
    let mut frame_height = (height - 3.0 * TEXT).min(width);
    for _ in 0..3 {
        let layout = lay_out(frame_height)?;
        if layout.height() <= height {
            return Ok(layout);
        }
        frame_height -= (layout.height() - height).ceil();
    }
    lay_out(frame_height)
}
