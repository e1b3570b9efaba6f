//! From places to shares of an axis: the stretch of values that it covers.

use super::dimension::Dimension;
use super::extent::Y;

/// Anything further than this many axis lengths away counts as this far, so that differences stay finite.
const FARTHEST: f64 = 1e300;
/// Values that differ by a smaller share of their size than this differ only by rounding.
const CONSTANT: f64 = 1e-13;
/// The powers of ten that a float can hold.
const DECADES: [f64; 2] = [-323.0, 308.25];

/// `from` and `to` are positions: the values themselves, or their logarithms.
#[derive(Clone, Copy, Debug)]
pub struct Ruler {
    pub is_log: bool,
    from: f64,
    to: f64,
}

/// `None` for a value that has no place on such a scale.
pub fn position(is_log: bool, value: f64) -> Option<f64> {
    let position = if is_log { libm::log10(value) } else { value };
    position.is_finite().then_some(position)
}

impl Ruler {
    /// The axis's own range, or else one that holds each value with its margin, a share of the whole.
    pub fn fitting(axis: &Dimension, values: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let is_log = axis.is_log;
        if let Some([Some(from), Some(to)]) = axis.range.map(|ends| ends.map(|end| position(is_log, end))) {
            return if from == to { Self::around(is_log, from) } else { Self { is_log, from, to } };
        }
        let spots: Vec<_> =
            values.into_iter().filter_map(|(value, margin)| Some((position(is_log, value)?, margin))).collect();
        let extent = |half_span: f64| {
            spots.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), (at, margin)| {
                (low.min(at - half_span * (2.0 * margin)), high.max(at + half_span * (2.0 * margin)))
            })
        };
        let (low, high) = extent(0.0);
        if spots.is_empty() {
            return Self { is_log, from: 0.0, to: 1.0 };
        }
        let size = low.abs().max(high.abs()).max(if is_log { 1.0 } else { 0.0 });
        if high - low <= CONSTANT * size {
            return Self::around(is_log, low);
        }
        let (from, to) = extent(high / 2.0 - low / 2.0);
        Self::bounded(is_log, from, to)
    }

    /// Each gets an equal part of the axis. Up the side they are read from the top, as in a table.
    pub fn of_categories(count: usize, side: usize) -> Self {
        let (first, last) = (-0.5, count.max(1) as f64 - 0.5);
        let (from, to) = if side == Y { (last, first) } else { (first, last) };
        Self { is_log: false, from, to }
    }

    fn around(is_log: bool, centre: f64) -> Self {
        let reach = if is_log || !centre.is_normal() { 1.0 } else { centre.abs() / 5.0 };
        Self::bounded(is_log, centre - reach, centre + reach)
    }

    fn bounded(is_log: bool, from: f64, to: f64) -> Self {
        let [least, most] = if is_log { DECADES } else { [f64::MIN, f64::MAX] };
        let bounded = Self { is_log, from: from.clamp(least, most), to: to.clamp(least, most) };
        if bounded.from == bounded.to { Self { is_log, from, to } } else { bounded }
    }

    /// With no margin below zero.
    pub fn above_zero(self) -> Self {
        if self.is_log { self } else { Self { from: self.from.max(0.0), ..self } }
    }

    /// The same centre, and `factor` times the length.
    pub fn widened(self, factor: f64) -> Self {
        let extra = (self.to / 2.0 - self.from / 2.0) * (factor - 1.0);
        if extra.is_finite() { Self::bounded(self.is_log, self.from - extra, self.to + extra) } else { self }
    }

    /// Half the length, which unlike the whole cannot overflow.
    pub fn half_span(self) -> f64 {
        (self.to / 2.0 - self.from / 2.0).abs().max(f64::MIN_POSITIVE)
    }

    /// The positions at the start and at the end.
    pub fn ends(self) -> [f64; 2] {
        [self.from, self.to]
    }

    /// The least and greatest position.
    pub fn positions(self) -> [f64; 2] {
        [self.from.min(self.to), self.from.max(self.to)]
    }

    /// The least and greatest value.
    pub fn values(self) -> [f64; 2] {
        self.positions().map(|at| value(self.is_log, at))
    }

    /// 0 at the start of the axis and 1 at its end.
    pub fn share(self, value: f64) -> Option<f64> {
        let at = position(self.is_log, value)?;
        let (part, whole) = (at - self.from, self.to - self.from);
        let share = if part.is_finite() && whole.is_finite() {
            part / whole
        } else {
            (at / 2.0 - self.from / 2.0) / (self.to / 2.0 - self.from / 2.0)
        };
        Some(share.clamp(-FARTHEST, FARTHEST))
    }

    /// The share of the foot of a bar: on a log scale, zero lies beyond the low end.
    pub fn share_or_floor(self, value: f64) -> f64 {
        self.share(value).unwrap_or(if self.from < self.to { -1.0 } else { 2.0 })
    }

    /// The share of a value that lies on the axis.
    pub fn share_within(self, value: f64) -> Option<f64> {
        self.share(value).filter(|share| (-1e-9..=1.0 + 1e-9).contains(share))
    }
}

/// The value at a position.
pub fn value(is_log: bool, position: f64) -> f64 {
    if is_log { libm::exp10(position).min(f64::MAX) } else { position }
}
