//! A line through the points, which the reader may play.

use itertools::Itertools;

use super::data::{Data, entry, unbroken};
use super::points::{SAME_PLACE, distinct};
use super::{Mark, Row, Rows, Shape};
use crate::figure::chart::{Chart, is_inside, towards_eye};
use crate::figure::dimension::Places;
use crate::figure::extent::{AIRY, Extent, X, Z};
use crate::figure::fault::{Verdict, require};
use crate::figure::geometry::Point;
use crate::figure::sketch::{Sketch, Tally};
use crate::figure::style::{Look, Sample};
use crate::figure::thin::thin_all;
use crate::findings::Layer;

/// Markers on a line are at least this many radii apart.
const MARKER_SPACING: f64 = 4.4;
/// A line through no more points than this joins measurements, and their markers are drawn large.
const FEW: usize = 25;
/// On a surface, a line is tested for being out of sight this often, as a share of the box.
const SIGHTINGS: f64 = 0.01;

pub struct Line<'a> {
    layer: &'a Layer,
    x: Places<'a>,
    y: Places<'a>,
    z: &'a [Option<f64>],
    timing: Timing,
}

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Still,
    Played,
    /// Its x counts the steps of a played line in another panel, which end here.
    Follows(u64),
}

impl<'a> Line<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "z", "label", "color", "dash", "marker", "play", "steps"])?;
        let (layer, z) = (data.layer, data.heights()?);
        if !layer.steps.is_empty() {
            require(layer.play, "steps", || "only a line with `play` has step numbers".into())?;
            data.as_long_as_x("steps", layer.steps.len())?;
            require(layer.steps.is_sorted(), "steps", || "step numbers cannot go down".into())?;
        }
        Ok(Self { layer, x: data.x, y: data.y, z, timing: if layer.play { Timing::Played } else { Timing::Still } })
    }

    fn step(&self, index: usize) -> Option<f64> {
        match self.timing {
            Timing::Still => None,
            Timing::Played => Some(self.layer.steps.get(index).map_or(index as f64, |&step| step as f64)),
            Timing::Follows(_) => self.x[index],
        }
    }

    fn last_step(&self) -> Option<u64> {
        let last = (0..self.x.len()).rev().find_map(|index| self.step(index))?.ceil() as u64;
        Some(if let Timing::Follows(end) = self.timing { last.min(end) } else { last })
    }

    fn is_graph(&self) -> bool {
        self.z.is_empty() && self.x.iter().flatten().is_sorted()
    }
}

/// Where a panel plots something against the steps of a path in another, playing the path plays its graphs too.
pub fn play_together(mut panels: Vec<&mut [Mark]>) {
    let lines = panels.iter_mut().map(|marks| {
        marks.iter_mut().filter_map(|mark| if let Mark::Line(line) = mark { Some(line) } else { None }).collect_vec()
    });
    let (played, still): (Vec<_>, Vec<_>) = lines.partition(|lines| lines.iter().any(|line| line.layer.play));
    let ends = played.iter().flatten().filter_map(|line| line.last_step()).collect_vec();
    let Some(&longest) = ends.iter().max() else { return };
    let counts_steps = |line: &Line| {
        let steps = || line.x.iter().flatten();
        line.is_graph()
            && steps().all(|step| step.fract() == 0.0 && *step >= 0.0)
            && steps().next_back().is_some_and(|&last| ends.contains(&(last as u64)))
    };
    for lines in still.into_iter().filter(|lines| lines.iter().any(|line| counts_steps(line))) {
        for line in lines.into_iter().filter(|line| line.is_graph() && !line.layer.faint) {
            line.timing = Timing::Follows(longest);
        }
    }
}

impl Shape for Line<'_> {
    fn look(&self) -> Look {
        let Layer { marker, play, faint, .. } = *self.layer;
        let width = if marker.is_some() || play { 1.4 } else { 1.8 };
        let radius = if !play && !faint && self.x.len() <= FEW { 2.8 } else { 2.1 };
        Look { width, radius, ..Look::of(Sample::Stroke) }
    }

    fn extend(&self, extent: &mut Extent) {
        let reaches_frame = self.is_graph() && !extent.equal_aspect && self.layer.marker.is_none();
        extent.add_graph(X, &self.x, &[&self.y], if reaches_frame { [0.0, AIRY[1]] } else { AIRY });
        extent.add(Z, self.z.iter().copied(), 0.0);
    }

    fn draw(&self, chart: &Chart, look: &Look) -> Sketch {
        let places = chart.view.places([&self.x, &self.y, self.z]).enumerate();
        let stretches =
            unbroken(places.map(|(index, at)| Some(Point { step: self.step(index).unwrap_or(0.0), ..at? })));
        let [mut lines, mut veiled] = [Vec::new(), Vec::new()];
        for stretch in &stretches {
            match chart.terrain {
                None => lines.extend(chart.line(stretch)),
                Some(_) => by_sight(stretch, chart).into_iter().for_each(|(is_hidden, part)| {
                    if is_hidden { &mut veiled } else { &mut lines }.extend(chart.line(&part));
                }),
            }
        }
        let markers = if look.marker.is_some() {
            let shown = chart.points(stretches.iter().flatten().copied()).into_iter();
            distinct(shown.dedup_by(|last, next| last.distance(*next) < MARKER_SPACING * look.radius))
        } else {
            // A stretch with no length would not show at all.
            let specks = lines.iter().filter(|line| line.iter().all(|at| at.distance(line[0]) < SAME_PLACE));
            distinct(specks.map(|line| line[0]))
        };
        // Where the step is linear in x, the shape alone says where the line is at each.
        let is_even = matches!(self.timing, Timing::Follows(_)) && !chart.view.x.is_log;
        let [lines, veiled] =
            [lines, veiled].map(|lines| thin_all(&lines, chart.view.frame, self.timing != Timing::Still && !is_even));
        let tally = Tally::of(stretches.iter().flatten().copied());
        Sketch { lines, veiled, markers, last_step: self.last_step(), is_even, tally, ..Sketch::default() }
    }

    fn rows(&self) -> Rows<'_> {
        let count = self.x.len();
        let skips = |span: &f64| *span > count as f64;
        let span = count.checked_sub(1).and_then(|last| Some(self.step(last)? - self.step(0)? + 1.0)).filter(skips);
        let note = span.map(|span| format!("thinned: {count} points for {} steps", span - 1.0)).unwrap_or_default();
        Box::new((0..count).map(move |index| Row {
            step: self.step(index).filter(|_| self.layer.play).map(|step| step as u64),
            x: self.x[index],
            y: self.y[index],
            z: entry(self.z, index),
            note: note.clone(),
            ..Row::default()
        }))
    }
}

/// The line in parts, each with whether the surface hides it.
fn by_sight(line: &[Point], chart: &Chart) -> Vec<(bool, Vec<Point>)> {
    let Some((terrain, viewpoint)) = chart.terrain.as_ref().zip(chart.view.viewpoint) else { return Vec::new() };
    let eye = towards_eye(viewpoint);
    let between = line.iter().tuple_windows().flat_map(|(&from, &to)| {
        let count = (from.distance(to).min(2.0) / SIGHTINGS) as u32 + 1;
        (1..=count)
            .map(move |part| if part == count { to } else { from.towards(to, f64::from(part) / f64::from(count)) })
    });
    let mut parts: Vec<(bool, Vec<Point>)> = Vec::new();
    let mut sighting: Option<(Point, bool)> = None;
    for at in line.first().copied().into_iter().chain(between) {
        let known = sighting.filter(|(last, _)| last.distance(at).max((last.z - at.z).abs()) < SIGHTINGS / 2.0);
        let (_, is_hidden) = *sighting.insert(known.unwrap_or_else(|| (at, is_inside(at) && terrain.hides(at, eye))));
        if let Some((_, part)) = parts.last_mut() {
            part.push(at);
        }
        if parts.last().is_none_or(|(was_hidden, _)| *was_hidden != is_hidden) {
            parts.push((is_hidden, vec![at]));
        }
    }
    parts
}
