//! A marker at each point, with an error bar if `low` and `high` are given.

use itertools::{Itertools, izip};

use super::data::{Data, Stance, entry};
use super::{Row, Rows, Shape};
use crate::figure::chart::Chart;
use crate::figure::dimension::Places;
use crate::figure::extent::{AIRY, Extent, Z};
use crate::figure::fault::{Verdict, require};
use crate::figure::geometry::Point;
use crate::figure::sketch::{Sketch, Tally};
use crate::figure::style::{Look, Sample};
use crate::findings::{Marker, Paint};

/// Markers within one cell of this size, in px, look like one.
pub const SAME_PLACE: f64 = 0.5;
/// More points than this are a cloud, and are drawn small.
const CLOUD: usize = 150;
/// Half the width of the end of an error bar, in px.
pub const ERROR_CAP: f64 = 3.0;

pub struct Points<'a> {
    x: Places<'a>,
    y: Places<'a>,
    z: &'a [Option<f64>],
    errors: [&'a [Option<f64>]; 2],
    stance: Stance,
    faint: bool,
    is_on_scale: bool,
    /// Its own, and those that it makes one cloud with.
    count: usize,
}

impl<'a> Points<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "z", "low", "high", "label", "color", "marker"])?;
        let (z, stance) = (data.heights()?, data.stance());
        let errors = data.error_bars(stance.values)?;
        require(z.is_empty() || errors[0].is_empty(), "low", || "points that have a `z` have no error bars".into())?;
        let is_on_scale = matches!(data.layer.color, Some(Paint::Scaled(_)));
        Ok(Self { z, errors, stance, faint: data.layer.faint, is_on_scale, count: data.x.len(), x: data.x, y: data.y })
    }
}

/// The layers on the colour scale are one cloud.
pub fn arrange(mut layers: Vec<&mut Points>) {
    layers.retain(|layer| layer.is_on_scale);
    let count = layers.iter().map(|layer| layer.count).sum();
    layers.into_iter().for_each(|layer| layer.count = count);
}

impl Shape for Points<'_> {
    fn look(&self) -> Look {
        let radius = match self.count {
            count if count > CLOUD => 1.7,
            _ if self.faint => 2.1,
            _ => 3.5,
        };
        Look { marker: Some(Marker::Circle), radius, ..Look::of(Sample::Marker) }
    }

    fn extend(&self, extent: &mut Extent) {
        let (keys, values) = self.stance.turned(&self.x, &self.y);
        extent.add_graph(self.stance.keys, keys, &[values, self.errors[0], self.errors[1]], AIRY);
        extent.add(Z, self.z.iter().copied(), 0.0);
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let (keys, _) = self.stance.turned(&self.x, &self.y);
        let spans = izip!(keys.iter(), self.errors[0], self.errors[1]).filter_map(|(&key, &low, &high)| {
            Some(span(chart, self.stance, chart.view.ruler(self.stance.keys).share(key?)?, [low?, high?], ERROR_CAP))
        });
        let places = chart.view.places([&self.x, &self.y, self.z]).flatten().collect_vec();
        let tally = Tally::of(places.iter().copied());
        let markers = distinct(chart.points(places).into_iter());
        Sketch {
            lines: spans.flatten().unique_by(|line| line.iter().map(cell).collect_vec()).collect(),
            markers,
            tally,
            ..Sketch::default()
        }
    }

    fn rows(&self) -> Rows<'_> {
        Box::new((0..self.x.len()).map(|index| Row {
            x: self.x[index],
            y: self.y[index],
            low: entry(self.errors[0], index),
            high: entry(self.errors[1], index),
            z: entry(self.z, index),
            ..Row::default()
        }))
    }
}

fn cell(at: &Point) -> (i32, i32) {
    ((at.x / SAME_PLACE) as i32, (at.y / SAME_PLACE) as i32)
}

/// The markers that do not lie on top of an earlier one.
pub fn distinct(centres: impl Iterator<Item = Point>) -> Vec<Point> {
    centres.unique_by(cell).collect()
}

/// A line between two values at the share `key`. Only an end that is in the frame gets a cap, `cap` px to each side.
pub fn span(chart: &Chart, stance: Stance, key: f64, values: [f64; 2], cap: f64) -> Vec<Vec<Point>> {
    let [Some(low), Some(high)] = values.map(|value| chart.view.ruler(stance.values).share(value)) else {
        return Vec::new();
    };
    let ends = [low, high].map(|value| stance.point(key, value));
    let (across, down) = stance.turned(cap, 0.0);
    let caps = chart.points(ends).into_iter().map(|end| vec![end.moved(-across, -down), end.moved(across, down)]);
    chart.line(&ends).into_iter().chain(caps).collect()
}
