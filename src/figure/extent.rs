//! How far a panel's marks reach, from which its axes take their ranges.

use super::content::{Content, uses_z};
use super::dimension::Dimension;
use super::ruler::Ruler;
use crate::findings::Paint;

pub const X: usize = 0;
pub const Y: usize = 1;
pub const Z: usize = 2;

/// The blank beyond the data along x and y, as shares of their extent.
pub const AIRY: [f64; 2] = [0.04, 0.05];

pub struct Extent {
    sides: [Reach; 3],
    /// A grid goes right up to the frame, so nothing else gets a margin.
    is_filled: bool,
    pub equal_aspect: bool,
}

struct Reach {
    /// The range that the author gave.
    window: Option<Ruler>,
    /// Each place, with its margin.
    spots: Vec<(f64, f64)>,
    /// Bars stand on it.
    has_floor: bool,
    is_whole: bool,
    longest: usize,
}

impl Extent {
    pub fn of(content: &Content) -> Self {
        let reach = |dimension: &Dimension| {
            let window = dimension.range.map(|_| Ruler::fitting(dimension, []));
            Reach { window, spots: Vec::new(), has_floor: false, is_whole: true, longest: 0 }
        };
        let mut extent = Self {
            sides: content.dimensions.each_ref().map(reach),
            is_filled: content.is_filled() || content.viewpoint.is_some(),
            equal_aspect: content.plot.equal_aspect,
        };
        for (mark, layer) in content.marks.iter().zip(&content.plot.layers) {
            mark.extend(&mut extent);
            if let Some(Paint::Scaled(value)) = layer.color {
                extent.add(Z, [Some(value)], 0.0);
            }
        }
        extent
    }

    /// Makes room for data.
    pub fn add(&mut self, side: usize, places: impl IntoIterator<Item = Option<f64>>, margin: f64) {
        let before = self.sides[side].spots.len();
        self.stretch(side, places, margin);
        let Reach { spots, is_whole, longest, .. } = &mut self.sides[side];
        *is_whole &= spots[before..].iter().all(|(place, _)| place.fract() == 0.0);
        *longest = (spots.len() - before).max(*longest);
    }

    /// Makes room for what is drawn around data, such as the sides of a bar.
    pub fn stretch(&mut self, side: usize, places: impl IntoIterator<Item = Option<f64>>, margin: f64) {
        let margin = if self.is_filled { 0.0 } else { margin };
        self.sides[side].spots.extend(places.into_iter().flatten().map(|place| (place, margin)));
    }

    /// Makes room for bars. Their lengths mean something only if the axis reaches zero; a log axis goes below the least.
    pub fn add_lengths(&mut self, side: usize, lengths: Vec<f64>) {
        let least = lengths.iter().copied().filter(|&length| length > 0.0).min_by(f64::total_cmp);
        self.stretch(side, [Some(0.0), least.map(|least| least / 2.0)], 0.0);
        self.add(side, lengths.into_iter().map(Some), AIRY[Y]);
        self.sides[side].has_floor = true;
    }

    /// Whether the author's range, if there is one, holds a place.
    pub fn shows(&self, side: usize, place: Option<f64>) -> bool {
        self.sides[side].window.is_none_or(|ruler| place.and_then(|place| ruler.share_within(place)).is_some())
    }

    /// Adds `values` over `keys`, where `side` is that of the keys. Only what a range shows counts for the other axis.
    pub fn add_graph(&mut self, side: usize, keys: &[Option<f64>], values: &[&[Option<f64>]], margins: [f64; 2]) {
        let other = 1 - side;
        // A graph keeps its whole domain, but a path that runs off the top must not stretch x with it.
        let is_path = !keys.iter().flatten().is_sorted();
        let counts = |index: usize| !is_path || values[0].get(index).is_none_or(|&value| self.shows(other, value));
        let kept: Vec<_> = keys.iter().enumerate().map(|(index, key)| key.filter(|_| counts(index))).collect();
        // A line that only passes through the window has no point in it.
        let passes_through = !keys.iter().any(|&key| self.shows(side, key));
        for series in values {
            let shown = keys.iter().zip(*series).filter(|(key, _)| passes_through || self.shows(side, **key));
            self.add(other, shown.map(|(_, value)| *value).collect::<Vec<_>>(), margins[1]);
        }
        self.add(side, kept, margins[0]);
    }

    /// Whether the data are whole numbers, such as steps, and more than just the two ends of something.
    pub fn are_counts(&self, side: usize) -> bool {
        self.sides[side].is_whole && self.sides[side].longest > 2
    }

    /// For x and y, and for z if anything uses it.
    pub fn rulers(&self, content: &Content) -> ([Ruler; 2], Option<Ruler>) {
        let ruler = |side: usize| {
            let (dimension, Reach { spots, has_floor, window, .. }) = (&content.dimensions[side], &self.sides[side]);
            let fitted = Ruler::fitting(dimension, spots.iter().copied());
            match dimension.domain.categories() {
                Some(names) => Ruler::of_categories(names.len(), side),
                None if *has_floor && window.is_none() && spots.iter().all(|spot| spot.0 >= 0.0) => fitted.above_zero(),
                None => fitted,
            }
        };
        ([ruler(X), ruler(Y)], uses_z(content.plot).then(|| ruler(Z)))
    }
}
