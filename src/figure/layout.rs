//! The axes of a figure, which hold still while its frames change.

use std::borrow::Cow;

use itertools::izip;

use super::axes::{Axes, Metrics};
use super::drawing::{COLUMN_WIDTH, Drawing, Panel};
use super::gaps::unintended_gaps;
use super::panel::{Header, PanelLayout};
use crate::findings::{Legend, Plot};
use crate::math::Typesetter;
use crate::source::{Error, Result};

const LONE_PANEL_WIDTH: f64 = 520.0;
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

/// The panels of a plot, each with the legend setting that applies to it.
pub fn panels_of(plot: &Plot) -> Vec<Cow<'_, Plot>> {
    let inherits = |panel: &Plot| panel.legend == Legend::Auto && plot.legend != Legend::Auto;
    let panels = plot.each_panel().iter();
    panels
        .map(|panel| if inherits(panel) { Cow::Owned(panel.clone().legend(plot.legend)) } else { Cow::Borrowed(panel) })
        .collect()
}

fn checked(plot: &Plot) -> Result<()> {
    plot.validate().map_err(|(path, cause)| Error::new(format!("`{path}`: {cause}")))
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
        checked(printed)?;
        let panels = printed.each_panel();
        let axes = aligned_axes(panels, metrics, typesetter)?;
        let mut headers = vec![Header::default(); panels.len()];
        for frame in frames {
            checked(frame)?;
            for (header, panel, axes) in izip!(&mut headers, panels_of(frame), &axes) {
                *header = header.max(Header::for_panel(&panel, axes, typesetter)?);
            }
        }
        Header::align_titles(&mut headers);
        let top = headers.iter().copied().map(Header::height).fold(0.0, f64::max);
        let depth = axes.iter().map(Axes::bottom).fold(0.0, f64::max);
        Ok(Self {
            panels: izip!(axes, headers).map(|(axes, header)| PanelLayout::new(axes, header, top, depth)).collect(),
        })
    }

    pub(super) fn height(&self) -> f64 {
        self.panels.iter().map(|panel| panel.height).fold(0.0, f64::max)
    }

    /// Draws any frame on these axes. What lies beyond them is cut off.
    pub fn draw(&self, plot: &Plot, typesetter: &Typesetter) -> Result<Drawing> {
        checked(plot)?;
        let (expected, panels) = (self.panels.len(), panels_of(plot));
        if panels.len() != expected {
            let message =
                format!("the number of panels is {}, but at the printed setting it is {expected}", panels.len());
            return Err(Error::new(message).hint("give the plot the same panels at every setting"));
        }
        let scales = self.panels.iter().map(PanelLayout::scales);
        let warnings = unintended_gaps(plot, scales).into_iter().collect();
        let panels = self.panels.iter().zip(panels).map(|(layout, panel)| layout.draw(&panel, typesetter));
        Ok(Drawing { panels: panels.collect::<Result<Vec<Panel>>>()?, warnings })
    }
}

/// Frames of one height. Panels with `equal_aspect` have no choice, so the others follow them.
fn aligned_axes(panels: &[Plot], metrics: Metrics, typesetter: &Typesetter) -> Result<Vec<Axes>> {
    let width = metrics.width;
    let fit = |panel: &Plot, height: f64| Axes::fit(panel, metrics, height, typesetter);
    let mut tallest = None::<f64>;
    for panel in panels.iter().filter(|panel| panel.equal_aspect) {
        tallest = Some(fit(panel, metrics.frame_height)?.view.frame.height().max(tallest.unwrap_or_default()));
    }
    let least_width = if width == LONE_PANEL_WIDTH { NARROWEST_LONE_PANEL } else { width };
    let aligned = |panel| {
        let mut axes = fit(panel, tallest.unwrap_or(metrics.frame_height))?;
        axes.widen(least_width);
        Ok(axes)
    };
    panels.iter().map(aligned).collect()
}
