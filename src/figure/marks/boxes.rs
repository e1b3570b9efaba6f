//! Tukey's box plot of each group: quartiles, whiskers to the last samples within 1.5 boxes, and the samples beyond.

use itertools::Itertools;

use super::bars::add_block;
use super::data::{Data, Stance};
use super::points::distinct;
use super::slots::Slot;
use super::{Row, Rows, Shape};
use crate::figure::chart::Chart;
use crate::figure::dimension::Dimension;
use crate::figure::extent::{AIRY, Extent};
use crate::figure::fault::{Verdict, at_most, require};
use crate::figure::ruler::position;
use crate::figure::sketch::{Sketch, Tally};
use crate::figure::style::{Look, Sample};
use crate::findings::Marker;

const MAX_GROUPS: usize = 1_000;
const LEVELS: [&str; 5] = ["lower whisker", "lower quartile", "median", "upper quartile", "upper whisker"];
/// No box is wider, in px.
const WIDEST: f64 = 56.0;

pub struct Boxes {
    groups: Vec<Group>,
    stance: Stance,
    slot: Slot,
}

struct Group {
    key: f64,
    /// As `LEVELS` names them.
    levels: [f64; 5],
    outliers: Vec<f64>,
}

impl Group {
    /// Quartiles are interpolated between the sorted samples, as NumPy and R do by default.
    fn new(key: f64, sorted: &[f64]) -> Self {
        let quantile = |share: f64| {
            let rank = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
            below + (above / 2.0 - below / 2.0) * rank.fract() * 2.0
        };
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(quantile);
        let fences = lower - 1.5 * (upper - lower)..=upper + 1.5 * (upper - lower);
        let (within, outliers): (Vec<f64>, _) = sorted.iter().partition(|&sample| fences.contains(sample));
        let (least, most) =
            (within.first().map_or(lower, |it| it.min(lower)), within.last().map_or(upper, |it| it.max(upper)));
        Self { key, levels: [least, lower, median, upper, most], outliers }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.levels.iter().chain(&self.outliers).copied()
    }
}

impl Boxes {
    pub fn read(data: Data) -> Verdict<Self> {
        data.takes(&["y", "label", "color", "marker"])?;
        require(data.x.is_empty() == data.y.is_empty(), "x", || {
            "a box needs both the samples and the group of each".into()
        })?;
        data.as_long_as_x("y", data.y.len())?;
        let stance = data.stance();
        let (key_name, value_name) = stance.turned("x", "y");
        data.holds_numbers(stance.values, value_name)?;
        let (keys, values) = stance.turned(&data.x, &data.y);
        let placed =
            |side: usize, place: Option<f64>| place.filter(|&it| position(data.dimensions[side].is_log, it).is_some());
        let pair = |(&key, &value)| placed(stance.keys, key).zip(placed(stance.values, value));
        let samples = keys.iter().zip(values.iter()).filter_map(pair);
        let samples = samples.sorted_by(|a, b| a.partial_cmp(b).expect("these are finite")).collect_vec();
        let group = |samples: &[(f64, f64)]| Group::new(samples[0].0, &samples.iter().map(|it| it.1).collect_vec());
        let groups = samples.chunk_by(|a, b| a.0 == b.0).map(group).collect_vec();
        at_most(MAX_GROUPS, groups.len(), key_name, "groups")?;
        Ok(Self { groups, stance, slot: Slot::default() })
    }
}

/// Layers stand side by side only if they share a group.
pub fn arrange(layers: Vec<&mut Boxes>, dimensions: &[Dimension; 3]) {
    let Some(first) = layers.first() else { return };
    let keys = || layers.iter().flat_map(|layer| &layer.groups).map(|group| group.key);
    let count = if keys().map(f64::to_bits).all_unique() { 1 } else { layers.len() };
    let slots = Slot::row(count, keys(), &dimensions[first.stance.keys], 0.76);
    layers.into_iter().zip(slots.iter().cycle()).for_each(|(layer, &slot)| layer.slot = slot);
}

impl Shape for Boxes {
    fn look(&self) -> Look {
        Look { marker: Some(Marker::Ring), radius: 2.1, ..Look::of(Sample::Block) }
    }

    fn extend(&self, extent: &mut Extent) {
        let Stance { keys, values } = self.stance;
        extent.add(keys, self.groups.iter().map(|group| Some(group.key)), 0.0);
        extent.stretch(keys, self.groups.iter().flat_map(|group| self.slot.sides(group.key)), AIRY[0] / 2.0);
        let shown = self.groups.iter().filter(|group| extent.shows(keys, Some(group.key))).collect_vec();
        extent.add(values, shown.into_iter().flat_map(Group::values).map(Some), AIRY[1]);
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let (stance, frame, mut sketch) = (self.stance, chart.view.frame, Sketch::default());
        let (keys, values) = (chart.view.ruler(stance.keys), chart.view.ruler(stance.values));
        let (length, _) = stance.turned(frame.width(), frame.height());
        let (mut places, mut outliers) = (Vec::new(), Vec::new());
        for group in &self.groups {
            let Some([from, to]) = self.slot.shares(group.key, keys) else { continue };
            let (middle, reach) = (from / 2.0 + to / 2.0, (0.42 * (to - from).abs()).min(WIDEST / 2.0 / length));
            let at = |aside: f64, value: f64| stance.point(middle + aside * reach, values.share_or_floor(value));
            let [least, lower, median, upper, most] = group.levels;
            add_block(&mut sketch, chart, [at(-1.0, lower), at(1.0, upper)]);
            for (start, end) in [(lower, least), (upper, most)] {
                let whisker = [[at(0.0, start), at(0.0, end)], [at(-0.5, end), at(0.5, end)]];
                sketch.lines.extend(whisker.iter().flat_map(|line| chart.line(line)));
            }
            sketch.accents.extend(chart.line(&[at(-1.0, median), at(1.0, median)]));
            outliers.extend(group.outliers.iter().map(|&value| at(0.0, value)));
            places.extend(group.levels.map(|value| at(0.0, value)));
        }
        Sketch { markers: distinct(chart.points(outliers).into_iter()), tally: Tally::of(places.into_iter()), ..sketch }
    }

    fn rows(&self) -> Rows<'_> {
        Box::new(self.groups.iter().flat_map(|group| {
            let notes = LEVELS.into_iter().chain(std::iter::repeat("outlier"));
            group.values().zip(notes).map(|(value, note)| {
                let (x, y) = self.stance.turned(Some(group.key), Some(value));
                Row { x, y, note: note.to_owned(), ..Row::default() }
            })
        }))
    }
}
