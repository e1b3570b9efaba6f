//! Bars from zero, side by side with those of other layers or stacked on them.

use std::collections::HashMap;

use itertools::Itertools;

use super::data::{Data, Stance, entry};
use super::points::{ERROR_CAP, span};
use super::slots::Slot;
use super::{Row, Rows, Shape};
use crate::figure::chart::Chart;
use crate::figure::dimension::{Dimension, Places};
use crate::figure::extent::{AIRY, Extent};
use crate::figure::fault::{Verdict, at_most, require};
use crate::figure::geometry::Point;
use crate::figure::sketch::{Sketch, Tally};
use crate::figure::style::{Look, Sample};

const MAX_BARS: usize = 10_000;

pub struct Bars<'a> {
    keys: Places<'a>,
    values: Places<'a>,
    errors: [&'a [Option<f64>]; 2],
    stance: Stance,
    stack: bool,
    slot: Slot,
    /// Where each bar starts, if they are stacked.
    feet: Vec<f64>,
}

impl<'a> Bars<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "low", "high", "stack", "label", "color"])?;
        data.as_long_as_x("y", data.y.len())?;
        at_most(MAX_BARS, data.x.len(), "x", "bars")?;
        let (stance, stack) = (data.stance(), data.layer.stack);
        let (key_name, value_name) = stance.turned("x", "y");
        data.holds_numbers(stance.values, value_name)?;
        let errors = data.error_bars(stance.values)?;
        let domain = &data.dimensions[stance.keys].domain;
        let (keys, values) = stance.turned(data.x, data.y);
        let twin = keys.iter().flatten().filter(|key| key.is_finite()).duplicates_by(|key| key.to_bits()).next();
        require(twin.is_none(), key_name, || {
            let twin = twin.map(|&key| domain.text(key)).unwrap_or_default();
            format!(
                "it has {twin} twice, so one bar would hide another; for samples, use the mark `box` or `histogram`"
            )
        })?;
        Ok(Self { keys, values, errors, stance, stack, slot: Slot::default(), feet: Vec::new() })
    }

    /// The index, key, foot and top of each.
    fn each(&self) -> impl Iterator<Item = (usize, f64, f64, f64)> {
        self.keys.iter().zip(self.values.iter()).enumerate().filter_map(|(index, (&key, &value))| {
            let foot = self.feet.get(index).copied().unwrap_or(0.0);
            Some((index, key.filter(|key| key.is_finite())?, foot, foot + value.filter(|value| value.is_finite())?))
        })
    }
}

/// If any layer asks for it, all are stacked: gains upwards from zero, and losses downwards.
pub fn arrange(layers: Vec<&mut Bars>, dimensions: &[Dimension; 3]) {
    let Some(first) = layers.first() else { return };
    let stack = layers.iter().any(|layer| layer.stack);
    let keys = layers.iter().flat_map(|layer| layer.keys.iter().flatten().copied());
    let slots = Slot::row(if stack { 1 } else { layers.len() }, keys, &dimensions[first.stance.keys], 0.76);
    let mut piles: HashMap<(u64, bool), f64> = HashMap::new();
    for (layer, &slot) in layers.into_iter().zip(slots.iter().cycle()) {
        layer.slot = slot;
        if stack {
            let mut feet = vec![0.0; layer.keys.len()];
            for (index, key, _, value) in layer.each() {
                let pile = piles.entry((key.to_bits(), value < 0.0)).or_default();
                feet[index] = std::mem::replace(pile, *pile + value);
            }
            layer.feet = feet;
        }
    }
}

impl Shape for Bars<'_> {
    fn look(&self) -> Look {
        Look::of(Sample::Block)
    }

    fn extend(&self, extent: &mut Extent) {
        let Stance { keys, values } = self.stance;
        extent.add(keys, self.keys.iter().copied(), 0.0);
        extent.stretch(keys, self.each().flat_map(|(_, key, ..)| self.slot.sides(key)), AIRY[0] / 2.0);
        let shown = self.each().filter(|(_, key, ..)| extent.shows(keys, Some(*key))).collect_vec();
        let errors =
            |&(index, _, foot, _): &(usize, f64, f64, f64)| self.errors.map(|it| Some(foot + entry(it, index)?));
        extent.stretch(values, shown.iter().flat_map(errors), AIRY[1]);
        extent.add_lengths(values, shown.iter().map(|(.., top)| *top).collect());
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let (stance, mut sketch) = (self.stance, Sketch::default());
        let (keys, values) = (chart.view.ruler(stance.keys), chart.view.ruler(stance.values));
        let mut tops = Vec::new();
        for (index, key, foot, top) in self.each() {
            let (Some([from, to]), Some(top)) = (self.slot.shares(key, keys), values.share(top)) else { continue };
            let middle = from / 2.0 + to / 2.0;
            tops.push(stance.point(middle, top));
            add_block(&mut sketch, chart, [stance.point(from, values.share_or_floor(foot)), stance.point(to, top)]);
            if let [Some(low), Some(high)] = self.errors.map(|errors| entry(errors, index)) {
                sketch.accents.extend(span(chart, stance, middle, [foot + low, foot + high], ERROR_CAP));
            }
        }
        Sketch { tally: Tally::of(tops.into_iter()), ..sketch }
    }

    fn rows(&self) -> Rows<'_> {
        Box::new((0..self.keys.len()).map(|index| {
            let (x, y) = self.stance.turned(self.keys[index], self.values[index]);
            Row { x, y, low: entry(self.errors[0], index), high: entry(self.errors[1], index), ..Row::default() }
        }))
    }
}

/// A filled rectangle. It has no outline where the frame cuts it, since it does not end there.
pub fn add_block(sketch: &mut Sketch, chart: &Chart, [a, b]: [Point; 2]) {
    sketch.blocks.extend(chart.block([a, b]));
    sketch.lines.extend(chart.line(&[a, Point { y: b.y, ..a }, b, Point { y: a.y, ..b }, a]));
}
