//! A plot read for drawing: what its axes measure, its marks, and their looks. Reading finds every fault.

use itertools::Itertools;

use super::dimension::{Dimension, Domain};
use super::fault::{Verdict, at_most, require, under};
use super::marks::{self, Mark};
use super::ruler::Ruler;
use super::style::{Look, looks};
use super::tint::Ramp;
use crate::findings::{Axis, Column, Layer, Legend, MarkKind, Paint, Plot, Viewpoint};
use crate::source::{Error, Result};

const MAX_PANELS: usize = 12;
const MAX_LAYERS: usize = 10_000;
const MAX_POINTS: usize = 2_000_000;
/// From lower or higher, one of the three axes is seen almost end on.
const ELEVATIONS: std::ops::RangeInclusive<f64> = 5.0..=75.0;

/// One panel.
pub struct Content<'a> {
    pub plot: &'a Plot,
    pub dimensions: [Dimension; 3],
    /// One for each layer.
    pub marks: Vec<Mark<'a>>,
    pub looks: Vec<Look>,
    pub legend: Legend,
    /// `None` in two dimensions.
    pub viewpoint: Option<Viewpoint>,
}

/// Finds the first fault that the plot's JSON shape alone cannot rule out.
pub fn validate(plot: &Plot) -> Verdict {
    read(plot, &[]).map(drop)
}

/// The panels of a frame, on the dimensions that each has at the `printed` setting.
pub fn contents<'a>(plot: &'a Plot, printed: &[&[Dimension; 3]]) -> Result<Vec<Content<'a>>> {
    read(plot, printed).map_err(|(path, cause)| Error::new(format!("`{path}`: {cause}")))
}

fn read<'a>(plot: &'a Plot, printed: &[&[Dimension; 3]]) -> Verdict<Vec<Content<'a>>> {
    let layers = || plot.each_panel().iter().flat_map(|panel| &panel.layers);
    let holder = if plot.panels.is_empty() { "layers" } else { "panels" };
    at_most(MAX_PANELS, plot.panels.len(), "panels", "panels")?;
    at_most(MAX_LAYERS, layers().count(), holder, "layers")?;
    at_most(MAX_POINTS, layers().map(point_count).sum(), holder, "points")?;
    if plot.panels.is_empty() {
        return Ok(vec![Content::read(plot, plot.legend, printed.first().copied())?]);
    }
    let unset = Axis::default();
    let own = [
        ("title", plot.title.is_some()),
        ("x", plot.x != unset),
        ("y", plot.y != unset),
        ("z", plot.z != unset),
        ("equal_aspect", plot.equal_aspect),
        ("view", plot.view.is_some()),
        ("may_overflow", plot.may_overflow),
        ("layers", !plot.layers.is_empty()),
    ];
    for (key, is_set) in own {
        require(!is_set, key, || format!("a plot with `panels` has no `{key}` of its own; put it in a panel"))?;
    }
    let panel = |(index, panel): (usize, &'a Plot)| {
        require(panel.panels.is_empty(), "panels", || "a panel cannot hold panels".into())
            .and_then(|()| Content::read(panel, plot.legend, printed.get(index).copied()))
            .map_err(under(format_args!("panels[{index}]")))
    };
    let mut panels: Vec<Content> = plot.panels.iter().enumerate().map(panel).try_collect()?;
    marks::play_together(panels.iter_mut().map(|panel| &mut panel.marks[..]).collect());
    Ok(panels)
}

fn point_count(layer: &Layer) -> usize {
    let heights = if let Column::Rows(rows) = &layer.z { rows.iter().map(Vec::len).sum() } else { layer.z.len() };
    layer.x.len().max(layer.y.len()).max(heights)
}

impl<'a> Content<'a> {
    fn read(plot: &'a Plot, outer_legend: Legend, printed: Option<&[Dimension; 3]>) -> Verdict<Self> {
        let dimension = |side: usize, axis: &Axis, column: fn(&Layer) -> Option<&Column>| {
            let columns = plot.layers.iter().filter_map(column).collect_vec();
            let printed = printed.map(|printed| &printed[side].domain);
            Dimension::read(axis, &columns, printed).map_err(under(["x", "y", "z"][side]))
        };
        let dimensions = [
            dimension(0, &plot.x, |layer| Some(&layer.x))?,
            dimension(1, &plot.y, |layer| Some(&layer.y))?,
            dimension(2, &plot.z, |_| None)?,
        ];
        let [x, y, z] = &dimensions;
        require(z.domain == Domain::Numbers, "z", || "this axis holds only numbers".into())?;
        require(!plot.equal_aspect || x.is_log == y.is_log, "equal_aspect", || {
            "a linear axis and a log axis have no common unit".into()
        })?;
        require(!plot.equal_aspect || x.domain.holds() == y.domain.holds(), "equal_aspect", || {
            format!("{} and {} have no common unit", x.domain.holds(), y.domain.holds())
        })?;
        let viewpoint = viewpoint(plot)?;
        let marks = marks::read(&plot.layers, &dimensions, viewpoint.is_some())?;
        let legend = plot.legend.or(outer_legend);
        Ok(Self { looks: looks(&plot.layers, &marks), plot, dimensions, marks, legend, viewpoint })
    }

    /// Whether heights on a grid cover the whole frame.
    pub fn is_filled(&self) -> bool {
        self.marks.iter().any(|mark| mark.is_grid())
    }

    pub fn has_heat_map(&self) -> bool {
        has_heat_map(self.plot)
    }

    pub fn has_scaled_looks(&self) -> bool {
        has_scaled_looks(self.plot)
    }

    /// Gives the layers whose colour is a number their colours.
    pub fn colored(mut self, ramp: Ramp, scale: Option<Ruler>) -> Self {
        self.looks.iter_mut().for_each(|look| *look = look.on_scale(ramp, |value| scale?.share(value)));
        self
    }
}

fn has_heat_map(plot: &Plot) -> bool {
    plot.layers.iter().any(|layer| layer.mark == MarkKind::Heatmap)
}

/// Whether anything takes its height or its colour from the `z` axis.
pub fn uses_z(plot: &Plot) -> bool {
    has_heat_map(plot) || is_solid(plot) || has_scaled_looks(plot)
}

fn has_scaled_looks(plot: &Plot) -> bool {
    plot.layers.iter().any(|layer| matches!(layer.color, Some(Paint::Scaled(_))))
}

fn is_solid(plot: &Plot) -> bool {
    plot.layers.iter().any(marks::stands_in_space)
}

fn viewpoint(plot: &Plot) -> Verdict<Option<Viewpoint>> {
    if !is_solid(plot) {
        return require(plot.view.is_none(), "view", || "only a plot in three dimensions has one".into())
            .map(|()| None);
    }
    require(!plot.equal_aspect, "equal_aspect", || "a plot in three dimensions has none".into())?;
    let view @ Viewpoint { azimuth, elevation } = plot.view.unwrap_or_default();
    require(azimuth.is_finite(), "view.azimuth", || format!("{azimuth} is not a finite number"))?;
    require(ELEVATIONS.contains(&elevation), "view.elevation", || {
        format!("it is {elevation}, and must be from {} to {} degrees", ELEVATIONS.start(), ELEVATIONS.end())
    })?;
    Ok(Some(view))
}
