//! The names of categories along an axis: level if they fit, else slanted, else upright, and at worst only some.

use indexmap::IndexSet;
use itertools::Itertools;

use super::ticks::{Room, Tick};
use crate::figure::ruler::Ruler;
use crate::figure::text::{Block, LEADING, Label, shrinking};
use crate::math::Typesetter;
use crate::source::Result;

/// Names shrink to this share of their size before any is left out.
const SMALLEST: f64 = 0.75;
/// Between names that stand side by side, in px.
const GAP: f64 = 6.0;

pub struct Names {
    pub ticks: Vec<Tick>,
    /// In degrees.
    pub tilt: u8,
    /// One name in so many is shown.
    pub stride: usize,
}

/// They reach no further than `deepest` px from the axis.
pub fn names(
    names: &IndexSet<String>,
    ruler: Ruler,
    room: Room,
    deepest: f64,
    typesetter: &Typesetter,
) -> Result<Names> {
    let (slot, size) = (room.length / (2.0 * ruler.half_span()), room.text_size);
    let is_slanted = room.horizontal && slot * std::f64::consts::FRAC_1_SQRT_2 >= 0.85 * LEADING * size;
    let (pitch, length) = match is_slanted {
        true => (slot * std::f64::consts::FRAC_1_SQRT_2, deepest * std::f64::consts::SQRT_2 - LEADING * size),
        false => (slot, deepest),
    };
    let stride = (LEADING * SMALLEST * size / pitch).ceil().max(1.0) as usize;
    let labels: Vec<Label> = names.iter().step_by(stride).map(|name| Label::new(name, typesetter)).try_collect()?;
    let placed = |blocks: Vec<Block>, tilt: u8| {
        let tick = |(index, block): (usize, Block)| {
            Some(Tick { share: ruler.share_within(index as f64)?, label: Some(block) })
        };
        Names { ticks: (0..).step_by(stride).zip(blocks).filter_map(tick).collect(), tilt, stride }
    };
    // All of one size, which is the largest at which each fits.
    let fitting = |largest: f64, least: f64, width: f64, height: f64| {
        let sizes = shrinking(largest).take_while(|&smaller| smaller >= least * size);
        let mut choices = sizes.map(|size| labels.iter().map(|label| label.wrapped(width, size)).collect_vec());
        choices.find(|blocks| blocks.iter().all(|block| block.width() <= width && block.height() <= height + 1e-9))
    };
    if let Some(level) = fitting(size, 0.85, slot - GAP, deepest.min(3.0 * LEADING * size)).filter(|_| room.horizontal)
    {
        return Ok(placed(level, 0));
    }
    let pitch = pitch * stride as f64;
    let largest = size.min(pitch / LEADING);
    let squeezed = || labels.iter().map(|label| label.fitted(length, pitch, largest)).collect();
    let tilt = if is_slanted { 45 } else { 90 * u8::from(room.horizontal) };
    Ok(placed(fitting(largest, SMALLEST, length, pitch).unwrap_or_else(squeezed), tilt))
}
