//! The axes of a figure, which hold still while its frames change.

use itertools::{Itertools, izip};

use super::axes::{Axes, Metrics};
use super::content::{Content, contents};
use super::drawing::{COLUMN_WIDTH, Drawing, Panel};
use super::gaps::unintended_gaps;
use super::header::Header;
use super::panel::PanelLayout;
use crate::findings::Plot;
use crate::math::Typesetter;
use crate::source::{Error, Result};

/// On a phone 360 px wide, this leaves the numerals 11 px and their exponents 9 px.
const LONE_PANEL_WIDTH: f64 = 464.0;
/// A lone panel that `equal_aspect` makes narrow keeps this much for its title and legend.
const NARROWEST_LONE_PANEL: f64 = 340.0;

/// Axes, ticks, margins, the room for the legend and the colour scale, fixed from the printed frame.
pub struct Layout {
    panels: Vec<PanelLayout>,
}

/// The width of each of `count` panels: they stand two or three to a row.
pub fn panel_width(count: usize) -> f64 {
    match count {
        1 => LONE_PANEL_WIDTH,
        2 | 4 => COLUMN_WIDTH / 2.0,
        _ => COLUMN_WIDTH / 3.0,
    }
}

impl Layout {
    pub fn of(printed: &Plot, typesetter: &Typesetter) -> Result<Self> {
        Self::narrowed(printed, 1, typesetter)
    }

    /// For a place so narrow that `across` of them fit across the column.
    pub fn narrowed(printed: &Plot, across: usize, typesetter: &Typesetter) -> Result<Self> {
        let width = panel_width(printed.each_panel().len()).min(panel_width(across.min(3)));
        Self::with_room_for(printed, &[printed], Metrics::for_width(width), typesetter)
    }

    /// With room for the title and legend of each of `frames`.
    pub(super) fn with_room_for(
        printed: &Plot,
        frames: &[&Plot],
        metrics: Metrics,
        typesetter: &Typesetter,
    ) -> Result<Self> {
        let panels = contents(printed, &[])?;
        let axes = aligned_axes(&panels, metrics, typesetter)?;
        let mut headers = vec![Header::default(); panels.len()];
        for frame in frames {
            let frame = contents(frame, &axes.iter().map(|axes| &axes.dimensions).collect_vec())?;
            for (header, panel, axes) in izip!(&mut headers, frame, &axes) {
                *header = header.max(Header::for_panel(&panel, axes, typesetter)?);
            }
        }
        Header::align_titles(&mut headers);
        let top = headers.iter().copied().map(Header::height).fold(0.0, f64::max);
        let depth = axes.iter().map(Axes::bottom).fold(0.0, f64::max);
        let panel = |(axes, header, printed)| PanelLayout::new(axes, header, printed, top, depth);
        Ok(Self { panels: izip!(axes, headers, &panels).map(panel).collect() })
    }

    pub(super) fn height(&self) -> f64 {
        self.panels.iter().map(|panel| panel.height).fold(0.0, f64::max)
    }

    /// Draws any frame on these axes. What lies beyond them is cut off.
    pub fn draw(&self, plot: &Plot, typesetter: &Typesetter) -> Result<Drawing> {
        let panels = contents(plot, &self.panels.iter().map(|panel| &panel.axes.dimensions).collect_vec())?;
        let expected = self.panels.len();
        if panels.len() != expected {
            let message =
                format!("the number of panels is {}, but at the printed setting it is {expected}", panels.len());
            return Err(Error::new(message).hint("give the plot the same panels at every setting"));
        }
        let logs = self.panels.iter().map(|panel| panel.axes.dimensions.each_ref().map(|axis| axis.is_log));
        let of_marks = panels.iter().flat_map(|panel| &panel.marks).filter_map(|mark| mark.warning());
        let warnings = unintended_gaps(plot, logs).into_iter().chain(of_marks).collect();
        let panels = self.panels.iter().zip(panels).map(|(layout, panel)| layout.draw(panel, typesetter));
        Ok(Drawing { panels: panels.collect::<Result<Vec<Panel>>>()?, warnings })
    }
}

/// Frames of one height. Panels with `equal_aspect` or many categories have no choice, so the others follow them.
fn aligned_axes(panels: &[Content], metrics: Metrics, typesetter: &Typesetter) -> Result<Vec<Axes>> {
    let width = metrics.width;
    let fit = |panel: &Content, height: f64| Axes::fit(panel, metrics, height, typesetter);
    let mut tallest = None::<f64>;
    for panel in panels {
        let scaled = panel.plot.equal_aspect.then(|| fit(panel, metrics.frame_height)).transpose()?;
        let needed = scaled.map(|axes| axes.view.frame.height()).or(metrics.height_for(panel));
        tallest = needed.into_iter().chain(tallest).max_by(f64::total_cmp);
    }
    let least_width = if width == LONE_PANEL_WIDTH { NARROWEST_LONE_PANEL } else { width };
    let aligned = |panel| {
        let mut axes = fit(panel, tallest.unwrap_or(metrics.frame_height))?;
        axes.widen(least_width);
        Ok(axes)
    };
    panels.iter().map(aligned).collect()
}
