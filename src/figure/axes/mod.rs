//! The frame of one panel with its ticks and colour bar, and the room around it for labels.

mod calendar;
mod mesh;
mod names;
mod side;
mod solid;
mod ticks;

use itertools::Itertools;
use plotters::prelude::LabelAreaPosition;

pub use ticks::round_values;

use self::mesh::Mesh;
use self::side::{Plan, Side, TICK_ROOM, label_length};
use self::ticks::Room;
use super::chart::View;
use super::content::Content;
use super::dimension::Dimension;
use super::extent::{Extent, X, Y, Z};
use super::geometry::{Rect, point};
use super::marks::color_bar;
use super::ruler::Ruler;
use super::text::{Anchor, Label};
use super::tint::Ramp;
use crate::findings::{Axis, Plot};
use crate::math::Typesetter;
use crate::source::Result;

/// Blank at the edge of a panel, so that neighbours do not touch.
pub const EDGE: f64 = 4.0;
const BAR_GAP: f64 = 10.0;
const BAR_WIDTH: f64 = 11.0;
/// No side of a frame is shorter.
pub const SHORTEST: f64 = 64.0;
/// A label of the y axis up to this many em long is not turned on its side.
const UPRIGHT_LABEL: f64 = 1.25;

/// The sizes, in px, that follow from the width of a panel.
#[derive(Clone, Copy)]
pub struct Metrics {
    pub width: f64,
    pub text: f64,
    pub numerals: f64,
    pub frame_height: f64,
    /// The most that `equal_aspect` or a third dimension may ask for.
    pub tallest_frame: f64,
    /// The same for categories up the side.
    pub tallest_list: f64,
}

impl Metrics {
    /// A wide panel has larger text, since it shrinks most on a phone.
    pub fn for_width(width: f64) -> Self {
        let (text, frame_height, tallest_frame) = match width {
            400.0.. => (16.0, 245.0, 320.0),
            300.0.. => (15.0, 205.0, 270.0),
            _ => (14.0, 140.0, 190.0),
        };
        Self { width, text, numerals: text - 1.0, frame_height, tallest_frame, tallest_list: 760.0 }
    }

    /// The height of the frame of a panel that needs more than the usual.
    pub fn height_for(self, panel: &Content) -> Option<f64> {
        let listed = panel.dimensions[Y].domain.categories().map(|names| 1.35 * self.numerals * names.len() as f64);
        let listed = listed.filter(|_| !panel.plot.y.hidden).map(|height| height.min(self.tallest_list));
        panel.viewpoint.map(|_| self.tallest_frame).or(listed).filter(|&height| height > self.frame_height)
    }
}

#[derive(Clone)]
pub struct Axes {
    pub view: View,
    pub dimensions: [Dimension; 3],
    pub ramp: Ramp,
    pub metrics: Metrics,
    /// Of the whole panel.
    pub width: f64,
    /// How far the numerals and the label reach below the frame.
    below: f64,
    sides: [Side; 3],
    /// A map, as opposed to a graph, gets a box instead of grid lines.
    boxed: bool,
}

fn plans<'a>(panel: &'a Content, counts: [bool; 3], metrics: Metrics, typesetter: &'a Typesetter) -> [Plan<'a>; 3] {
    let axes = [&panel.plot.x, &panel.plot.y, &panel.plot.z];
    [X, Y, Z].map(|side| Plan {
        axis: axes[side],
        dimension: &panel.dimensions[side],
        counts: counts[side],
        metrics,
        typesetter,
    })
}

/// The room along the bottom of a frame, and up its side.
fn rooms(frame: Rect, metrics: Metrics, air: f64) -> [Room; 2] {
    let across = Room { length: frame.width(), text_size: metrics.numerals, horizontal: true, air };
    [across, Room { length: frame.height(), horizontal: false, air: 1.0, ..across }]
}

impl Axes {
    /// The frame starts at the very top. It is `height` tall, unless `equal_aspect` decides otherwise.
    pub fn fit(panel: &Content, metrics: Metrics, height: f64, typesetter: &Typesetter) -> Result<Self> {
        let extent = Extent::of(panel);
        let ([x, y], z) = extent.rulers(panel);
        let plans = plans(panel, [extent.are_counts(X), extent.are_counts(Y), false], metrics, typesetter);
        let view = View { frame: Rect::default(), x, y, z, viewpoint: panel.viewpoint };
        let (view, sides, width, bottom) = match panel.viewpoint {
            Some(viewpoint) => solid::fit(view, plans, viewpoint, height)
                .map(|(view, sides, bottom)| (view, sides, metrics.width, bottom))?,
            None => fit_flat(view, plans, panel, height)?,
        };
        Ok(Self {
            view,
            dimensions: panel.dimensions.clone(),
            ramp: if panel.has_heat_map() || panel.viewpoint.is_some() && panel.is_filled() {
                Ramp::Full
            } else {
                Ramp::Strokes
            },
            metrics,
            width,
            below: bottom - view.frame.bottom,
            sides,
            boxed: panel.plot.equal_aspect || panel.is_filled(),
        })
    }

    /// If a frame has categories that the printed setting lacks, the same axes with its own in their place.
    pub fn with_categories_of(&self, panel: &Content, typesetter: &Typesetter) -> Result<Option<Self>> {
        let (mut renamed, plans) = (None, plans(panel, [false; 3], self.metrics, typesetter));
        for side in [X, Y].into_iter().filter(|&side| panel.dimensions[side].domain != self.dimensions[side].domain) {
            let Some(names) = panel.dimensions[side].domain.categories() else { continue };
            let (axes, ruler) = (renamed.get_or_insert_with(|| self.clone()), Ruler::of_categories(names.len(), side));
            let (old, room) = (&self.sides[side], rooms(self.view.frame, self.metrics, 0.0)[side]);
            let deepest = (old.numerals - TICK_ROOM).max(0.0) + if side == X { 0.3 * room.text_size } else { 0.0 };
            let new = Side::new(&plans[side], ruler, room, deepest)?;
            axes.sides[side] = Side { ticks: new.ticks, tilt: new.tilt, stride: new.stride, ..old.clone() };
            *[&mut axes.view.x, &mut axes.view.y][side] = ruler;
        }
        Ok(renamed)
    }

    pub fn advice(&self) -> impl Iterator<Item = String> {
        ["x", "y"].into_iter().zip(&self.sides).filter(|(_, side)| side.stride > 1).map(|(name, side)| {
            format!(
                "the {name} axis has room to name only one category in {}; show fewer, or hide the axis",
                side.stride
            )
        })
    }

    /// Centres the axes in a panel at least `width` wide.
    pub fn widen(&mut self, width: f64) {
        let spare = (width - self.width).max(0.0);
        self.view.frame = self.view.frame.moved((spare / 2.0).floor(), 0.0);
        self.width += spare;
    }

    /// The lowest point of the numerals and the label.
    pub fn bottom(&self) -> f64 {
        self.view.frame.bottom + self.below
    }

    fn bar(&self) -> Rect {
        let frame = self.view.frame;
        Rect::new(frame.right + BAR_GAP, frame.top, BAR_WIDTH, frame.height())
    }

    /// Grid lines, axis lines, ticks, numerals and the colour bar.
    pub fn svg(&self) -> String {
        let (frame, [x, y, z], mut mesh, none) = (self.view.frame, &self.sides, Mesh::default(), Side::default());
        if let Some(viewpoint) = self.view.viewpoint {
            mesh.add_solid(frame, [x, y, z], viewpoint);
            return mesh.svg("", self.metrics.numerals);
        }
        mesh.add_flat(frame, [x, y], LabelAreaPosition::Left, !self.boxed);
        if self.boxed && x.shown && y.shown {
            mesh.lines.push(frame.corners()[..3].to_vec());
        }
        if z.shown {
            mesh.add_flat(self.bar(), [&none, z], LabelAreaPosition::Right, false);
        }
        mesh.svg(&if z.shown { color_bar(self.bar(), self.ramp) } else { String::new() }, self.metrics.numerals)
    }

    /// The axis labels of any frame, in the room that was made for those of the printed one.
    pub fn labels_svg(&self, panel: &Plot, typesetter: &Typesetter) -> Result<String> {
        let label = |axis: &Axis| Label::new(&axis.label, typesetter);
        let [x_label, y_label, z_label] = [label(&panel.x)?, label(&panel.y)?, label(&panel.z)?];
        let (frame, size, [x, y, z]) = (self.view.frame, self.metrics.text, &self.sides);
        if let Some(viewpoint) = self.view.viewpoint {
            let mut mesh = Mesh::default();
            mesh.add_solid(frame, [x, y, z], viewpoint);
            return Ok(solid::labels_svg(self, &mesh, [x_label, y_label, z_label]));
        }
        let mut svg = String::new();
        if x.label > 0.0 {
            let block = x_label.fitted(label_length(frame.width()), x.label, size);
            svg += &block.svg(point(frame.centre().x, frame.bottom + x.depth() - block.height() / 2.0), Anchor::Middle);
        }
        let beside = [(y_label, y, frame.left - y.depth(), 1.0), (z_label, z, self.bar().right + z.depth(), -1.0)];
        for (label, side, outer_edge, inwards) in beside.into_iter().filter(|(_, side, ..)| side.label > 0.0) {
            let block = label.fitted(label_length(frame.height()), side.label, size);
            let centre = point(outer_edge + inwards * block.height() / 2.0, frame.centre().y);
            svg += &block.svg_turned(centre, Anchor::Middle, if label.width() <= UPRIGHT_LABEL { 0 } else { 90 });
        }
        Ok(svg)
    }
}

/// The view and the sides, with the width and the height that they take.
fn fit_flat(data: View, plans: [Plan; 3], panel: &Content, height: f64) -> Result<(View, [Side; 3], f64, f64)> {
    let (metrics, equal_aspect) = (plans[X].metrics, panel.plot.equal_aspect);
    // Margins depend on the ticks, and ticks on the room that the margins leave. Margins only grow, so this ends.
    let (mut left, mut right) = (2.0 * EDGE, 3.0 * EDGE);
    loop {
        let free = View { frame: Rect::new(left, 0.0, (metrics.width - left - right).max(SHORTEST), height), ..data };
        let view = if equal_aspect { true_to_scale(panel, free, metrics) } else { free };
        let [across, up] = rooms(view.frame, metrics, if equal_aspect { 0.9 } else { 1.6 });
        let x = Side::new(&plans[X], view.x, across, 0.45 * metrics.frame_height)?;
        // With one unit on both axes, their ticks should be equally far apart.
        let spacing = x.labelled().tuple_windows().next().filter(|_| equal_aspect && panel.plot.x.ticks.is_none());
        let up = spacing.map_or(up, |((a, _), (b, _))| up.spaced((b - a).abs() * across.length));
        let y = Side::new(&plans[Y], view.y, up, 0.36 * metrics.width)?;
        let z = view.z.map(|colors| Side::new(&plans[Z], colors, up, 0.0)).transpose()?.unwrap_or_default();
        let bar = if z.shown { BAR_GAP + BAR_WIDTH + z.depth() } else { 0.0 };
        let [before, after] = x.overhang(across.length);
        let needed = [y.depth().max(before), bar.max(after + EDGE)].map(|depth| (depth + EDGE).ceil());
        if needed[0] <= left && needed[1] <= right {
            let bottom = view.frame.bottom + x.depth().max(metrics.numerals / 2.0);
            return Ok((view, [x, y, z], (view.frame.right + right).ceil(), bottom));
        }
        (left, right) = (left.max(needed[0]), right.max(needed[1]));
    }
}

/// The largest frame with the shape of the data. Where that would be a sliver, the short axis shows more instead.
fn true_to_scale(panel: &Content, view: View, metrics: Metrics) -> View {
    let View { frame: free, x, y, .. } = view;
    let shape = y.half_span() / x.half_span();
    let fills_frame = panel.is_filled();
    let least =
        |axis: &Axis, roomy: f64| if axis.range.is_some() || fills_frame { SHORTEST } else { roomy.max(SHORTEST) };
    let height = (free.width() * shape).clamp(least(&panel.plot.y, 0.6 * metrics.frame_height), metrics.tallest_frame);
    let width = (height / shape).max(least(&panel.plot.x, 0.5 * free.width())).min(free.width());
    let stretch = height / width / shape;
    let (x, y) = if stretch > 1.0 { (x, y.widened(stretch)) } else { (x.widened(stretch.recip()), y) };
    View { frame: Rect::new(free.left, 0.0, width, height), x, y, ..view }
}
