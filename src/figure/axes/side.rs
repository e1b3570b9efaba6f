//! What stands along one axis: its ticks and their labels, and the room for them and for its name.

use super::Metrics;
use super::names::{Names, names};
use super::ticks::{Room, Tick, ticks};
use crate::figure::chart::Graduation;
use crate::figure::dimension::Dimension;
use crate::figure::ruler::Ruler;
use crate::figure::text::{Block, LEADING, Label};
use crate::findings::Axis;
use crate::math::Typesetter;
use crate::source::Result;

pub const TICK: f64 = 4.0;
/// From the frame to the numerals. Plotters makes it twice a tick.
pub const TICK_ROOM: f64 = 2.0 * TICK;

/// All that is known of an axis before it has a length.
pub struct Plan<'a> {
    pub axis: &'a Axis,
    pub dimension: &'a Dimension,
    /// Its data are whole numbers.
    pub counts: bool,
    pub metrics: Metrics,
    pub typesetter: &'a Typesetter,
}

#[derive(Clone, Default)]
pub struct Side {
    pub ticks: Vec<Tick>,
    /// Of the labels, in degrees.
    pub tilt: u8,
    /// One category in so many is named. It is 0 on an axis that has none.
    pub stride: usize,
    pub shown: bool,
    /// How far the numerals reach from the frame.
    pub numerals: f64,
    /// How much further the label does.
    pub label: f64,
}

impl Side {
    /// The names of categories get up to `deepest` px.
    pub fn new(plan: &Plan, ruler: Ruler, room: Room, deepest: f64) -> Result<Self> {
        let label = Label::new(&plan.axis.label, plan.typesetter)?;
        if plan.axis.hidden {
            return Ok(Self::default());
        }
        let Names { ticks, tilt, stride } = match plan.dimension.domain.categories() {
            Some(categories) => names(categories, ruler, room, deepest, plan.typesetter)?,
            None => Names {
                ticks: ticks(ruler, plan.dimension, plan.counts, room, plan.typesetter.decimal_mark),
                tilt: 0,
                stride: 0,
            },
        };
        let (sin, cos) = libm::sincos(f64::from(tilt).to_radians());
        let depth =
            |block: &Block| if room.horizontal { block.width() * sin + block.height() * cos } else { block.width() };
        // A line of text has some blank above and below its letters.
        let blank = if room.horizontal && tilt == 0 { 0.3 * room.text_size } else { 0.0 };
        let depth = ticks.iter().filter_map(|tick| tick.label.as_ref()).map(depth).fold(blank, f64::max) - blank;
        let text = plan.metrics.text;
        let lines = label.fitted(label_length(room.length), 3.0 * LEADING * text, text).height();
        let gap = if room.horizontal { 3.5 } else { 5.0 };
        Ok(Self {
            ticks,
            tilt,
            stride,
            shown: true,
            numerals: TICK_ROOM + depth,
            label: if lines > 0.0 { lines + gap } else { 0.0 },
        })
    }

    pub fn depth(&self) -> f64 {
        self.numerals + self.label
    }

    pub fn labelled(&self) -> impl Iterator<Item = (f64, &Block)> {
        self.ticks.iter().filter_map(|tick| Some((tick.share, tick.label.as_ref()?)))
    }

    /// How far the labels of a level axis `length` px long reach beyond its start, and beyond its end.
    pub fn overhang(&self, length: f64) -> [f64; 2] {
        let (sin, cos) = libm::sincos(f64::from(self.tilt).to_radians());
        let reach = |block: &Block| match self.tilt {
            0 => [block.width() / 2.0; 2],
            _ => [block.width() * cos + block.height() * sin / 2.0, block.height() * sin / 2.0],
        };
        [0, 1].map(|end| {
            let beyond = |(share, block): (f64, &Block)| reach(block)[end] - (share - end as f64).abs() * length;
            self.labelled().map(beyond).fold(0.0, f64::max)
        })
    }

    pub fn graduation(&self, is_major: bool) -> Graduation {
        Graduation::with(
            self.ticks.iter().filter(|tick| tick.label.is_some() == is_major).map(|tick| tick.share.clamp(0.0, 1.0)),
        )
    }
}

/// A label may overhang its axis a little.
pub fn label_length(axis_length: f64) -> f64 {
    axis_length + 16.0
}
