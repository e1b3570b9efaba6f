//! Shapes in px that are ready to paint, and their SVG.

use std::f64::consts::TAU;

use itertools::Itertools;

use super::chart::is_inside;
use super::geometry::{Point, Rect, STEP_GRAIN, point};
use super::path::{path_data, units};
use super::raster::Raster;
use super::style::{Fill, Look, Sample};
use super::tint::Tint;
use crate::findings::{Dash, Marker};

/// How much wider, in px, the paper-coloured edge is than the line on a heat map.
const HALO: f64 = 1.8;
const RING_WIDTH: f64 = 1.3;
/// From one line of hatching to the next, in px along an edge.
const HATCH: f64 = 7.0;

#[derive(Default)]
pub struct Sketch {
    pub lines: Vec<Vec<Point>>,
    /// Lines behind a surface.
    pub veiled: Vec<Vec<Point>>,
    /// Lines that have to stand out from a block: medians and error bars.
    pub accents: Vec<Vec<Point>>,
    /// Bands, or the heads of arrows.
    pub areas: Vec<Vec<Point>>,
    /// The insides of bars and boxes.
    pub blocks: Vec<Rect>,
    /// Areas in colours of their own, in painting order.
    pub shades: Vec<(Tint, Vec<Vec<Point>>)>,
    pub markers: Vec<Point>,
    /// Where a text belongs.
    pub anchor: Option<Point>,
    /// The end of a played line.
    pub last_step: Option<u64>,
    /// Its step is linear in x.
    pub is_even: bool,
    pub tally: Tally,
}

/// How many points a layer has, and how many of them are in the frame.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    all: usize,
    inside: usize,
}

impl Tally {
    /// Of points in shares of the axes.
    pub fn of(points: impl Iterator<Item = Point>) -> Self {
        points.fold(Self::default(), |Self { all, inside }, at| Self {
            all: all + 1,
            inside: inside + usize::from(is_inside(at)),
        })
    }

    /// A lone point is no curve, and never counts as lost.
    pub fn share_inside(self) -> f64 {
        if self.all <= 1 { 1.0 } else { self.inside as f64 / self.all as f64 }
    }
}

impl Sketch {
    pub fn is_blank(&self) -> bool {
        let lines = [&self.lines, &self.veiled, &self.accents, &self.areas];
        lines.iter().all(|lines| lines.is_empty())
            && self.blocks.is_empty()
            && self.shades.is_empty()
            && self.markers.is_empty()
            && self.anchor.is_none()
    }

    /// A `<g>`. With `halo`, an edge in the colour of the paper sets it off from what lies beneath.
    pub fn paint(&self, look: &Look, halo: bool) -> String {
        let opacity = match (look.sample, look.faint) {
            (Sample::Wash, true) => r#" opacity=".1""#,
            (Sample::Wash, false) => r#" opacity=".2""#,
            (_, true) => r#" opacity=".45""#,
            (_, false) => "",
        };
        if !self.shades.is_empty() {
            let mesh = format!(
                r#" {} stroke="currentColor" stroke-opacity=".4" stroke-width="{}""#,
                look.tint,
                units(look.width)
            );
            return format!("<g{}{opacity}>{}</g>", if look.width > 0.0 { &mesh } else { "" }, self.shades_svg());
        }
        let played = self.last_step.map(|last| format!(r#" data-last-step="{last}""#)).unwrap_or_default();
        let halo = if halo && look.sample != Sample::Wash {
            format!(r#"<g {} opacity=".85">{}</g>"#, Tint::PAPER, self.paths(look, HALO))
        } else {
            String::new()
        };
        let (blocks, paths) = (self.blocks_svg(look.fill), self.paths(look, 0.0));
        format!(r#"<g {} fill="none" stroke="currentColor"{opacity}{played}>{blocks}{halo}{paths}</g>"#, look.tint)
    }

    pub fn shades_svg(&self) -> String {
        self.shades.iter().map(|(tint, areas)| format!(r#"<path {} d="{}"/>"#, tint.fill(), polygons(areas))).collect()
    }

    fn blocks_svg(&self, fill: Fill) -> String {
        if self.blocks.is_empty() {
            return String::new();
        }
        let (opacity, slopes): (_, &[bool]) = match fill {
            Fill::Dense => (".55", &[]),
            Fill::Pale => (".14", &[]),
            Fill::Rising => (".1", &[true]),
            Fill::Falling => (".3", &[false]),
            Fill::Crossed => (".1", &[true, false]),
        };
        let data = path_data(|pen| self.blocks.iter().for_each(|block| pen.polygon(&block.corners())));
        let hatched = self.blocks.iter().cartesian_product(slopes).flat_map(|(&block, &rises)| hatching(block, rises));
        let hatching = path_data(|pen| hatched.for_each(|line| pen.line(&line)));
        let hatching = if slopes.is_empty() { hatching } else { format!(r#"<path stroke-width="7" d="{hatching}"/>"#) };
        format!(r#"<path fill="currentColor" fill-opacity="{opacity}" stroke="none" d="{data}"/>{hatching}"#)
    }

    fn paths(&self, look: &Look, extra_width: f64) -> String {
        let stroked = |width: f64| format!(r#"stroke-width="{}""#, units(width + extra_width));
        let filled = format!(
            r#"fill="currentColor" {}"#,
            if extra_width > 0.0 { stroked(0.0) } else { r#"stroke="none""#.into() }
        );
        // Dots have little ink, so they need to be wider to weigh as much as a line.
        let width = if look.dash == Dash::Dotted { look.width + 0.4 } else { look.width };
        let strokes = [
            (&self.veiled, format!(r#"{} opacity=".4""#, stroked(0.6 * width))),
            (&self.lines, stroked(width) + &dashes(look)),
            (&self.accents, format!("{} {}", Tint::INK, stroked(1.4))),
        ];
        let mut svg = String::new();
        for (lines, paint) in strokes.into_iter().filter(|(lines, _)| !lines.is_empty()) {
            let data = path_data(|pen| lines.iter().for_each(|line| pen.line(line)));
            svg += &format!(r#"<path {paint} d="{data}"{}/>"#, self.line_steps(lines));
        }
        if !self.areas.is_empty() {
            svg += &format!(r#"<path {filled} d="{}"/>"#, polygons(&self.areas));
        }
        if !self.markers.is_empty() {
            let marker = look.marker.unwrap_or(Marker::Circle);
            let corners = outline(marker, look.radius);
            let data = path_data(|pen| {
                self.markers.iter().for_each(|&centre| match marker {
                    Marker::Circle => pen.dot(centre),
                    Marker::Ring => pen.circle(centre, look.radius * 1.15),
                    _ => pen.stamp(centre, &corners),
                });
            });
            let paint = match marker {
                Marker::Circle => stroked(2.0 * look.radius),
                Marker::Ring => stroked(RING_WIDTH),
                _ => filled,
            };
            let steps = self.steps("data-marker-steps", self.markers.iter());
            svg += &format!(r#"<path {paint} d="{data}"{steps}/>"#);
        }
        svg
    }

    fn line_steps(&self, lines: &[Vec<Point>]) -> String {
        let mut steps = lines.iter().flatten().map(|at| (at.step / STEP_GRAIN).round() / STEP_GRAIN.recip());
        match steps.next().zip(steps.next_back()).filter(|_| self.is_even) {
            Some((first, last)) => format!(r#" data-step-span="{first} {last}""#),
            None => self.steps("data-steps", lines.iter().flatten()),
        }
    }

    /// For `play.js`: the steps from each point to the next, with `1*40` for forty ones.
    fn steps<'a>(&self, attribute: &str, points: impl Iterator<Item = &'a Point>) -> String {
        if self.last_step.is_none() {
            return String::new();
        }
        let grains = std::iter::once(0.0).chain(points.map(|at| (at.step / STEP_GRAIN).round()));
        let strides = grains.tuple_windows().map(|(from, to)| (to - from) / STEP_GRAIN.recip());
        let mut runs = strides.dedup_with_count().map(|(count, stride)| match count {
            1 => stride.to_string(),
            _ => format!("{stride}*{count}"),
        });
        format!(r#" {attribute}="{}""#, runs.join(" "))
    }

    pub fn occupy(&self, look: &Look, raster: &mut Raster) {
        for (&from, &to) in self.lines.iter().chain(&self.accents).flat_map(|line| line.iter().tuple_windows()) {
            raster.mark_segment(from, to);
        }
        for area in &self.areas {
            raster.mark_area(area);
        }
        self.blocks.iter().for_each(|&block| raster.mark_rect(block));
        for &centre in &self.markers {
            raster.mark_rect(Rect::around(centre, 2.4 * look.radius, 2.4 * look.radius));
        }
    }
}

fn polygons(areas: &[Vec<Point>]) -> String {
    path_data(|pen| areas.iter().for_each(|area| pen.polygon(area)))
}

/// Diagonals that run on from one block to the next. A pattern would need an id, and figures have none.
fn hatching(block: Rect, rises: bool) -> impl Iterator<Item = [Point; 2]> {
    // Along each, y + slope·x is constant.
    let slope = if rises { 1.0 } else { -1.0 };
    let (start, end) = if rises { (block.left, block.right) } else { (-block.right, -block.left) };
    let (first, last) = (((start + block.top) / HATCH).ceil() as i32, ((end + block.bottom) / HATCH).floor() as i32);
    (first..=last).map(move |line| {
        let constant = f64::from(line) * HATCH;
        [start.max(constant - block.bottom), end.min(constant - block.top)].map(|x| point(slope * x, constant - x))
    })
}

/// The round caps lengthen each dash by one width, at the cost of the gap.
fn dashes(look: &Look) -> String {
    let widths: &[f64] = match look.dash {
        Dash::Solid => return String::new(),
        Dash::Dashed => &[3.0, 2.9],
        Dash::Dotted => &[0.05, 2.4],
        Dash::DashDot => &[4.0, 2.4, 0.05, 2.4],
    };
    let unit = look.width.max(1.4);
    format!(r#" stroke-dasharray="{}""#, widths.iter().map(|widths| units(widths * unit)).join(" "))
}

/// The corners of a marker, scaled to look as heavy as a disc of this radius.
fn outline(marker: Marker, radius: f64) -> Vec<(i32, i32)> {
    // Each corner of one arm as its distance from the centre and its angle in turns, and then the number of arms.
    let (arm, arms): (&[(f64, f64)], u8) = match marker {
        Marker::Circle | Marker::Ring => return Vec::new(),
        Marker::Square => (&[(1.27, 0.125)], 4),
        Marker::Diamond => (&[(1.3, 0.0)], 4),
        Marker::Triangle => (&[(1.42, 0.0)], 3),
        Marker::Star => (&[(1.9, 0.0), (0.8, 0.1)], 5),
        Marker::Cross => (&[(0.36, 0.0), (1.45, 0.097), (1.45, 0.153)], 4),
    };
    let corner = |(index, &(distance, turn)): (u8, &(f64, f64))| {
        let (sin, cos) = libm::sincos(TAU * (turn + f64::from(index) / f64::from(arms)));
        (units(radius * distance * sin), units(-radius * distance * cos))
    };
    (0..arms).cartesian_product(arm).map(corner).collect()
}
