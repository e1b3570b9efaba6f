//! The room that a bar or a box has at its key, beside those of other layers.

use itertools::Itertools;

use crate::figure::dimension::Dimension;
use crate::figure::ruler::{Ruler, position, value};

/// How far the two sides lie from the key, in positions along its axis.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    reach: [f64; 2],
    is_log: bool,
}

impl Slot {
    /// `count` slots side by side, which together take `filled` of the way from one of `keys` to the nearest other.
    pub fn row(count: usize, keys: impl Iterator<Item = f64>, axis: &Dimension, filled: f64) -> Vec<Self> {
        let positions = keys.filter_map(|key| position(axis.is_log, key)).sorted_by(f64::total_cmp).dedup();
        let nearest = positions.tuple_windows().map(|(a, b)| b - a).min_by(f64::total_cmp);
        let width = filled * nearest.filter(|_| axis.domain.categories().is_none()).unwrap_or(1.0);
        let edge = |index: usize| width * (index as f64 / count as f64 - 0.5);
        (0..count).map(|index| Self { reach: [edge(index), edge(index + 1)], is_log: axis.is_log }).collect()
    }

    /// The places of the two sides.
    pub fn sides(self, key: f64) -> [Option<f64>; 2] {
        self.reach.map(|reach| Some(value(self.is_log, position(self.is_log, key)? + reach)))
    }

    /// The shares of the two sides.
    pub fn shares(self, key: f64, ruler: Ruler) -> Option<[f64; 2]> {
        let [from, to] = self.sides(key).map(|side| ruler.share(side?));
        Some([from?, to?])
    }
}
