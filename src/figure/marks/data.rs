//! What every mark is read from: a layer, with its `x` and `y` as places.

use itertools::Itertools;

use super::name;
use crate::figure::dimension::{Dimension, Domain, Places};
use crate::figure::extent::{X, Y};
use crate::figure::fault::{Verdict, require};
use crate::figure::geometry::{Point, point};
use crate::findings::{Layer, Paint};

pub struct Data<'a, 'd> {
    pub layer: &'a Layer,
    pub x: Places<'a>,
    pub y: Places<'a>,
    pub dimensions: &'d [Dimension; 3],
}

impl<'a, 'd> Data<'a, 'd> {
    pub fn read(layer: &'a Layer, dimensions: &'d [Dimension; 3]) -> Verdict<Self> {
        if let Some(Paint::Scaled(value)) = layer.color {
            require(value.is_finite() && (value > 0.0 || !dimensions[2].is_log), "color", || {
                format!("{value} has no place on the colour scale")
            })?;
        }
        let (x, y) = (dimensions[X].domain.places("x", &layer.x)?, dimensions[Y].domain.places("y", &layer.y)?);
        Ok(Self { layer, x, y, dimensions })
    }

    /// Refuses any other key. Every mark takes `x`, `name` and `faint`.
    pub fn takes(&self, keys: &[&str]) -> Verdict {
        let layer = self.layer;
        let given = [
            ("y", !layer.y.is_empty()),
            ("low", !layer.low.is_empty()),
            ("high", !layer.high.is_empty()),
            ("z", !layer.z.is_empty()),
            ("levels", !layer.levels.is_empty()),
            ("bins", layer.bins.is_some()),
            ("density", layer.density),
            ("stack", layer.stack),
            ("text", layer.text.is_some()),
            ("label", layer.label.is_some()),
            ("color", layer.color.is_some()),
            ("dash", layer.dash.is_some()),
            ("marker", layer.marker.is_some()),
            ("play", layer.play),
            ("steps", !layer.steps.is_empty()),
        ];
        given.into_iter().try_for_each(|(key, is_given)| {
            require(!is_given || keys.contains(&key), key, || {
                let (mark, keys) = (name(layer.mark), keys.iter().format("`, `"));
                format!("the mark `{mark}` does not use `{key}`; it takes `x`, `{keys}`, `name`, `faint`")
            })
        })
    }

    pub fn as_long_as_x(&self, key: &str, length: usize) -> Verdict {
        require(length == self.x.len(), key, || format!("its length is {length}, but that of `x` is {}", self.x.len()))
    }

    /// Checks that each `x` has a `y`, and returns their heights, which are empty in two dimensions.
    pub fn heights(&self) -> Verdict<&'a [Option<f64>]> {
        self.as_long_as_x("y", self.y.len())?;
        let z = self.layer.z.numbers().ok_or_else(|| ("z".to_owned(), "it needs a number for each `x`".to_owned()))?;
        if z.is_empty() { Ok(z) } else { self.as_long_as_x("z", z.len()).map(|()| z) }
    }

    /// `low` and `high`, which run along `side`.
    pub fn spans(&self, side: usize) -> Verdict<[&'a [Option<f64>]; 2]> {
        let Layer { low, high, .. } = self.layer;
        self.as_long_as_x("low", low.len())?;
        self.as_long_as_x("high", high.len())?;
        self.holds_numbers(side, "low").map(|()| [&low[..], high])
    }

    /// The same, where both may be left out.
    pub fn error_bars(&self, side: usize) -> Verdict<[&'a [Option<f64>]; 2]> {
        if self.layer.low.is_empty() && self.layer.high.is_empty() { Ok([&[], &[]]) } else { self.spans(side) }
    }

    pub fn holds_numbers(&self, side: usize, key: &str) -> Verdict {
        let domain = &self.dimensions[side].domain;
        require(*domain == Domain::Numbers, key, || {
            format!("this needs numbers along {}, but that axis holds {}", ["x", "y"][side], domain.holds())
        })
    }

    pub fn stance(&self) -> Stance {
        let is_numeric = |side: usize| self.dimensions[side].domain == Domain::Numbers;
        if is_numeric(X) && !is_numeric(Y) { Stance { keys: Y, values: X } } else { Stance { keys: X, values: Y } }
    }
}

/// Along which axis a mark has its groups, and along which its amounts. With names or dates in `y`, it lies on its side.
#[derive(Clone, Copy)]
pub struct Stance {
    pub keys: usize,
    pub values: usize,
}

impl Stance {
    /// Turns (x, y) into (key, value), and back.
    pub fn turned<T>(self, first: T, second: T) -> (T, T) {
        if self.keys == X { (first, second) } else { (second, first) }
    }

    pub fn point(self, key: f64, value: f64) -> Point {
        let (x, y) = self.turned(key, value);
        point(x, y)
    }
}

/// The stretches between gaps.
pub fn unbroken<T>(items: impl Iterator<Item = Option<T>>) -> Vec<Vec<T>> {
    let chunks = items.chunk_by(Option::is_some);
    chunks.into_iter().filter(|(is_some, _)| *is_some).map(|(_, chunk)| chunk.flatten().collect()).collect()
}

/// The entry of a list that may have been left out.
pub fn entry(series: &[Option<f64>], index: usize) -> Option<f64> {
    series.get(index).copied().flatten()
}
