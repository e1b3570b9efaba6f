//! The room above a panel's frame, for its title and its legend.

use super::axes::{Axes, EDGE, Metrics};
use super::content::Content;
use super::legend::Key;
use super::placement::best_corner;
use super::scene::Scene;
use super::text::{LEADING, Label};
use crate::findings::Legend;
use crate::math::Typesetter;
use crate::source::Result;

/// Between the frame and what is above it; the top numeral reaches into this.
pub const HEADROOM: f64 = 9.0;

/// The heights of what stands above the frame.
#[derive(Clone, Copy, Default)]
pub struct Header {
    pub title: f64,
    pub legend: f64,
}

impl Header {
    /// What `panel` needs above these axes. A legend of several rows goes into a blank corner if there is one.
    pub fn for_panel(panel: &Content, axes: &Axes, typesetter: &Typesetter) -> Result<Self> {
        let Metrics { text, numerals, .. } = axes.metrics;
        let width = axes.width - 2.0 * EDGE;
        let title = Label::new(panel.plot.title.as_deref().unwrap_or_default(), typesetter)?;
        let key = Key::of(panel, typesetter)?;
        let above = key.in_rows(width, numerals);
        let goes_anywhere =
            panel.is_filled() || panel.viewpoint.is_some() || panel.plot.layers.iter().any(|it| it.play);
        let goes_inside = !above.is_one_row() && panel.legend == Legend::Auto && !goes_anywhere && {
            let frame = axes.view.frame;
            let ink = Scene::of(panel, axes.view).ink();
            let column = key.in_column(f64::INFINITY, f64::INFINITY, numerals);
            let fits = column.width < 0.6 * frame.width() && column.height < 0.6 * frame.height();
            fits && best_corner(frame, column.width, column.height, &ink).1
        };
        Ok(Self {
            title: title.fitted(width, 3.0 * LEADING * text, text).height(),
            legend: if goes_inside { 0.0 } else { above.height },
        })
    }

    pub fn max(self, other: Self) -> Self {
        Self { title: self.title.max(other.title), legend: self.legend.max(other.legend) }
    }

    pub fn height(self) -> f64 {
        (EDGE + self.title + self.legend + HEADROOM).ceil()
    }

    /// Puts the titles of neighbouring panels on one line.
    pub fn align_titles(headers: &mut [Self]) {
        let is_titled = |header: &Self| header.title > 0.0;
        let largest = headers.iter().copied().filter(is_titled).fold(Self::default(), Self::max);
        headers.iter_mut().filter(|header| is_titled(header)).for_each(|header| *header = largest);
    }
}
