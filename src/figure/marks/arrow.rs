//! Arrows from the first point to the second, from the third to the fourth, and so on.

use itertools::Itertools;

use super::data::Data;
use super::points::SAME_PLACE;
use super::{Row, Rows, Shape};
use crate::figure::chart::{Chart, is_inside};
use crate::figure::dimension::Places;
use crate::figure::extent::{AIRY, Extent, X};
use crate::figure::fault::{Verdict, require};
use crate::figure::geometry::Point;
use crate::figure::sketch::{Sketch, Tally};
use crate::figure::style::{Look, Sample};

const HEAD_LENGTH: f64 = 10.0;

pub struct Arrow<'a> {
    x: Places<'a>,
    y: Places<'a>,
}

impl<'a> Arrow<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "label", "color", "dash"])?;
        data.as_long_as_x("y", data.y.len())?;
        require(data.x.len().is_multiple_of(2), "x", || {
            format!("each arrow takes a tail and a head, so there cannot be {} points", data.x.len())
        })?;
        Ok(Self { x: data.x, y: data.y })
    }
}

impl Shape for Arrow<'_> {
    fn look(&self) -> Look {
        Look { width: 1.8, ..Look::of(Sample::Arrow) }
    }

    fn extend(&self, extent: &mut Extent) {
        extent.add_graph(X, &self.x, &[&self.y], AIRY);
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let places = chart.view.places([&self.x, &self.y, &[]]).collect_vec();
        let mut sketch = Sketch { tally: Tally::of(places.iter().flatten().copied()), ..Sketch::default() };
        for (tail, tip) in places.into_iter().tuples().filter_map(|(tail, tip)| tail.zip(tip)) {
            let Some(shaft) = chart.line(&[tail, tip]).pop() else { continue };
            match shaft[..] {
                [from, to] if is_inside(tip) && from.distance(to) >= SAME_PLACE => add_head(&mut sketch, from, to),
                // A head at the edge of the frame would misstate the length.
                _ => sketch.lines.push(shaft),
            }
        }
        sketch
    }

    fn rows(&self) -> Rows<'_> {
        Box::new(self.x.iter().zip(self.y.iter()).map(|(&x, &y)| Row { x, y, ..Row::default() }))
    }
}

/// A shaft with its head, in px.
pub fn add_head(sketch: &mut Sketch, from: Point, to: Point) {
    let length = from.distance(to);
    let scale = HEAD_LENGTH.min(0.6 * length) / length;
    let (back_x, back_y) = ((from.x - to.x) * scale, (from.y - to.y) * scale);
    let at = |back: f64, aside: f64| to.moved(back * back_x - aside * back_y, back * back_y + aside * back_x);
    sketch.lines.push(vec![from, at(0.7, 0.0)]);
    sketch.areas.push(vec![to, at(1.0, 0.38), at(0.78, 0.0), at(1.0, -0.38)]);
}
