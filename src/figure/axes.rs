//! The frame of one panel with its ticks and colour bar, and the room around it for labels.

use itertools::Itertools;

use super::field::color_bar;
use super::geometry::{Point, Rect, point};
use super::pen::{path_data, units};
use super::ruler::{Ruler, View, color_ruler, rulers};
use super::style::Tint;
use super::text::{Anchor, LEADING, Label};
use super::ticks::{Room, Tick, ticks};
use crate::findings::{Axis, Layer, Plot, Series};
use crate::math::Typesetter;
use crate::source::Result;

const TICK: f64 = 4.0;
const MINOR_TICK: f64 = 2.2;
/// From the frame to the numerals.
const TICK_ROOM: f64 = 7.0;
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
    /// The most that `equal_aspect` may ask for.
    pub tallest_frame: f64,
}

impl Metrics {
    /// A wide panel has larger text, since it shrinks most on a phone.
    pub fn for_width(width: f64) -> Self {
        let (text, frame_height, tallest_frame) = match width {
            400.0.. => (16.0, 260.0, 340.0),
            300.0.. => (15.0, 205.0, 270.0),
            _ => (14.0, 140.0, 190.0),
        };
        Self { width, text, numerals: text - 1.0, frame_height, tallest_frame }
    }
}

/// What stands along one axis.
#[derive(Default)]
struct Side {
    ticks: Vec<Tick>,
    shown: bool,
    /// How far the numerals reach from the frame.
    numerals: f64,
    /// How much further the label does.
    label: f64,
}

impl Side {
    fn new(axis: &Axis, label: &Label, ruler: Ruler, counts: bool, room: Room, metrics: Metrics) -> Self {
        if axis.hidden {
            return Self::default();
        }
        let ticks = ticks(ruler, axis.ticks.as_deref(), counts, room);
        let labels = ticks.iter().filter_map(|tick| tick.label.as_ref());
        let depth = labels.map(|label| if room.horizontal { 1.0 } else { label.width() }).fold(0.0, f64::max);
        let lines = label.fitted(label_length(room.length), 3.0 * LEADING * metrics.text, metrics.text).height();
        let gap = if room.horizontal { 3.0 } else { 6.0 };
        Self {
            ticks,
            shown: true,
            numerals: TICK_ROOM + depth * room.text_size,
            label: if lines > 0.0 { lines + gap } else { 0.0 },
        }
    }

    fn depth(&self) -> f64 {
        self.numerals + self.label
    }

    fn labelled(&self) -> impl Iterator<Item = (f64, &Label)> {
        self.ticks.iter().filter_map(|tick| Some((tick.share, tick.label.as_ref()?)))
    }

    fn tick_lines(&self, line: impl Fn(f64, f64) -> [Point; 2]) -> impl Iterator<Item = [Point; 2]> {
        self.ticks.iter().map(move |tick| line(tick.share, if tick.label.is_some() { TICK } else { MINOR_TICK }))
    }
}

/// A label may overhang its axis a little.
fn label_length(axis_length: f64) -> f64 {
    axis_length + 16.0
}

pub struct Axes {
    pub view: View,
    pub colors: Option<Ruler>,
    pub metrics: Metrics,
    /// Of the whole panel.
    pub width: f64,
    sides: [Side; 3],
    /// A map, as opposed to a graph, gets a box instead of grid lines.
    boxed: bool,
}

impl Axes {
    /// The frame starts at the very top. It is `height` tall, unless `equal_aspect` decides otherwise.
    pub fn fit(panel: &Plot, metrics: Metrics, height: f64, typesetter: &Typesetter) -> Result<Self> {
        let [x_label, y_label, z_label] = labels(panel, typesetter)?;
        let (data, colors) = (rulers(panel), color_ruler(panel));
        let boxed = panel.equal_aspect || panel.layers.iter().any(Layer::is_grid);
        let (x_counts, y_counts) = (are_counts(panel, |layer| &layer.x), are_counts(panel, |layer| &layer.y));
        let air = if panel.equal_aspect { 0.9 } else { 1.6 };
        // Margins depend on the ticks, and ticks on the room that the margins leave. Margins only grow, so this ends.
        let (mut left, mut right) = (2.0 * EDGE, 3.0 * EDGE);
        loop {
            let free = Rect::new(left, 0.0, (metrics.width - left - right).max(SHORTEST), height);
            let view = if panel.equal_aspect {
                true_to_scale(panel, data, free, metrics)
            } else {
                View { frame: free, x: data[0], y: data[1] }
            };
            let across = Room { length: view.frame.width(), text_size: metrics.numerals, horizontal: true, air };
            let x = Side::new(&panel.x, &x_label, view.x, x_counts, across, metrics);
            let up = Room { length: view.frame.height(), horizontal: false, air: 1.0, ..across };
            // With one unit on both axes, their ticks should be equally far apart.
            let spacing = x.labelled().tuple_windows().next().filter(|_| panel.equal_aspect && panel.x.ticks.is_none());
            let up = spacing.map_or(up, |((a, _), (b, _))| up.spaced((b - a).abs() * across.length));
            let y = Side::new(&panel.y, &y_label, view.y, y_counts, up, metrics);
            let z = colors.map(|colors| Side::new(&panel.z, &z_label, colors, false, up, metrics)).unwrap_or_default();
            let overhang = |end: f64| {
                let beyond = |(share, label): (f64, &Label)| {
                    label.width() * metrics.numerals / 2.0 - (share - end).abs() * across.length
                };
                x.labelled().map(beyond).fold(0.0, f64::max)
            };
            let bar = if z.shown { BAR_GAP + BAR_WIDTH + z.depth() } else { 0.0 };
            let needed =
                [y.depth().max(overhang(0.0)), bar.max(overhang(1.0) + EDGE)].map(|depth| (depth + EDGE).ceil());
            if needed[0] <= left && needed[1] <= right {
                return Ok(Self {
                    view,
                    colors,
                    metrics,
                    width: (view.frame.right + right).ceil(),
                    sides: [x, y, z],
                    boxed,
                });
            }
            (left, right) = (left.max(needed[0]), right.max(needed[1]));
        }
    }

    /// Centres the axes in a panel at least `width` wide.
    pub fn widen(&mut self, width: f64) {
        let spare = (width - self.width).max(0.0);
        self.view.frame = self.view.frame.moved((spare / 2.0).floor(), 0.0);
        self.width += spare;
    }

    /// The lowest point of the numerals and the label.
    pub fn bottom(&self) -> f64 {
        self.view.frame.bottom + self.sides[0].depth().max(self.metrics.numerals / 2.0)
    }

    fn bar(&self) -> Rect {
        let frame = self.view.frame;
        Rect::new(frame.right + BAR_GAP, frame.top, BAR_WIDTH, frame.height())
    }

    /// Grid lines, axis lines, ticks, numerals and the colour bar.
    pub fn svg(&self) -> String {
        let (frame, bar, [x, y, z]) = (self.view.frame, self.bar(), &self.sides);
        let along = |share: f64| point(frame.left + share * frame.width(), frame.bottom);
        let up = |share: f64| point(frame.left, frame.bottom - share * frame.height());
        let up_bar = |share: f64| point(bar.right, up(share).y);

        let upright = x.labelled().map(|(share, _)| [along(share), along(share).moved(0.0, -frame.height())]);
        let level = y.labelled().map(|(share, _)| [up(share), up(share).moved(frame.width(), 0.0)]);
        let grid = if self.boxed { String::new() } else { strokes(Tint::GRID, upright.chain(level)) };

        let [top_left, top_right, bottom_right, bottom_left] = frame.corners();
        let is_box = self.boxed && x.shown && y.shown;
        let edges = [
            ([bottom_left, bottom_right], x.shown),
            ([bottom_left, top_left], y.shown),
            ([top_left, top_right], is_box),
            ([top_right, bottom_right], is_box),
        ];
        let lines = (edges.into_iter().filter_map(|(edge, shown)| shown.then_some(edge)))
            .chain(x.tick_lines(|share, length| [along(share), along(share).moved(0.0, length)]))
            .chain(y.tick_lines(|share, length| [up(share), up(share).moved(-length, 0.0)]))
            .chain(z.tick_lines(|share, length| [up_bar(share), up_bar(share).moved(length, 0.0)]));

        let size = self.metrics.numerals;
        let numeral = |label: &Label, at: Point, anchor| label.wrapped(f64::INFINITY, size).svg(at, anchor);
        let numerals: String = (x.labelled())
            .map(|(share, label)| numeral(label, along(share).moved(0.0, TICK_ROOM + size / 2.0), Anchor::Middle))
            .chain(y.labelled().map(|(share, label)| numeral(label, up(share).moved(-TICK_ROOM, 0.0), Anchor::End)))
            .chain(
                z.labelled().map(|(share, label)| numeral(label, up_bar(share).moved(TICK_ROOM, 0.0), Anchor::Start)),
            )
            .collect();
        let shades = if z.shown { color_bar(bar) } else { String::new() };
        let lines = strokes(Tint::AXIS, lines);
        format!(r#"<g>{grid}{lines}{shades}<g {} fill="currentColor">{numerals}</g></g>"#, Tint::NUMERALS)
    }

    /// The axis labels of any frame, in the room that was made for those of the printed one.
    pub fn labels_svg(&self, panel: &Plot, typesetter: &Typesetter) -> Result<String> {
        let [x_label, y_label, z_label] = labels(panel, typesetter)?;
        let (frame, size, [x, y, z]) = (self.view.frame, self.metrics.text, &self.sides);
        let mut svg = String::new();
        if x.label > 0.0 {
            let block = x_label.fitted(label_length(frame.width()), x.label, size);
            svg += &block.svg(point(frame.centre().x, frame.bottom + x.depth() - block.height() / 2.0), Anchor::Middle);
        }
        let beside = [(y_label, y, frame.left - y.depth(), 1.0), (z_label, z, self.bar().right + z.depth(), -1.0)];
        for (label, side, outer_edge, inwards) in beside.into_iter().filter(|(_, side, ..)| side.label > 0.0) {
            let block = label.fitted(label_length(frame.height()), side.label, size);
            let centre = point(outer_edge + inwards * block.height() / 2.0, frame.centre().y);
            svg += &if label.width() <= UPRIGHT_LABEL {
                block.svg(centre, Anchor::Middle)
            } else {
                block.svg_upwards(centre)
            };
        }
        Ok(svg)
    }
}

/// Whether the data along an axis are whole numbers, and more than just the two ends of something.
fn are_counts(panel: &Plot, side: fn(&Layer) -> &Series) -> bool {
    let all = || panel.layers.iter().map(side);
    all().any(|series| series.len() > 2) && all().flatten().flatten().all(|value| value.fract() == 0.0)
}

fn labels(panel: &Plot, typesetter: &Typesetter) -> Result<[Label; 3]> {
    let label = |axis: &Axis| Label::new(&axis.label, typesetter);
    Ok([label(&panel.x)?, label(&panel.y)?, label(&panel.z)?])
}

fn strokes(tint: Tint, lines: impl Iterator<Item = [Point; 2]>) -> String {
    let data = path_data(|pen| lines.for_each(|line| pen.line(&line)));
    format!(r#"<path {tint} stroke="currentColor" stroke-width="{}" d="{data}"/>"#, units(0.8))
}

/// The largest frame with the shape of the data. Where that would be a sliver, the short axis shows more instead.
fn true_to_scale(panel: &Plot, [x, y]: [Ruler; 2], free: Rect, metrics: Metrics) -> View {
    let shape = y.half_span() / x.half_span();
    let fills_frame = panel.layers.iter().any(Layer::is_grid);
    let least =
        |axis: &Axis, roomy: f64| if axis.range.is_some() || fills_frame { SHORTEST } else { roomy.max(SHORTEST) };
    let height = (free.width() * shape).clamp(least(&panel.y, 0.6 * metrics.frame_height), metrics.tallest_frame);
    let width = (height / shape).max(least(&panel.x, 0.5 * free.width())).min(free.width());
    let stretch = height / width / shape;
    let (x, y) = if stretch > 1.0 { (x, y.widened(stretch)) } else { (x.widened(stretch.recip()), y) };
    View { frame: Rect::new(free.left, 0.0, width, height), x, y }
}
