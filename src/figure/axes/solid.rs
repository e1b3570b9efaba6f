//! The box of a plot in three dimensions, with the names of its axes around it.

use itertools::Itertools;

use super::mesh::Mesh;
use super::side::{Plan, Side};
use super::ticks::Room;
use super::{Axes, EDGE, Metrics, SHORTEST, UPRIGHT_LABEL};
use crate::figure::chart::{Chart, View, box_size};
use crate::figure::geometry::{Point, Rect, point};
use crate::figure::text::{Anchor, Label};
use crate::findings::Viewpoint;
use crate::source::Result;

/// The middle of each of the four edges of the box that run along `side`, with the way from its start to its end.
fn edges(chart: &Chart, side: usize) -> Vec<(Point, Point)> {
    let corner = |along: f64, (first, second): (f64, f64)| {
        let mut shares = vec![first, second];
        shares.insert(side, along);
        Point { x: shares[0], y: shares[1], z: shares[2], step: 0.0 }
    };
    let edge = |others: (f64, f64)| chart.points([corner(0.0, others), corner(1.0, others)]);
    let edges = [0.0, 1.0].into_iter().cartesian_product([0.0, 1.0]).map(edge);
    edges.map(|ends| (ends[0].towards(ends[1], 0.5), ends[1].moved(-ends[0].x, -ends[0].y))).collect()
}

/// The view has the box as its frame. Also returns the sides, and the height of the box with its labels.
pub fn fit(mut view: View, plans: [Plan; 3], viewpoint: Viewpoint, height: f64) -> Result<(View, [Side; 3], f64)> {
    let Metrics { width, numerals, .. } = plans[0].metrics;
    let (shape, rulers) = (box_size(viewpoint), [view.x, view.y, view.z.unwrap_or(view.x)]);
    // Margins depend on the ticks, and ticks on the room that the margins leave. Margins only grow, so this ends.
    let (mut beside, mut below) = (EDGE, EDGE);
    loop {
        let edge = ((width - 2.0 * beside).max(SHORTEST) / shape.0)
            .min((height + 3.0 * numerals - below).max(SHORTEST) / shape.1);
        view.frame = Rect::new((width - edge * shape.0) / 2.0, 0.0, edge * shape.0, edge * shape.1);
        let chart = Chart::new(view, None);
        let mut sides = <[Side; 3]>::default();
        let mut needed = (beside, below);
        for (index, side) in sides.iter_mut().enumerate() {
            let (_, way) = edges(&chart, index)[0];
            let horizontal = way.x.abs() > way.y.abs();
            let room = Room { length: way.x.abs().max(way.y.abs()), text_size: numerals, horizontal, air: 0.4 };
            *side = Side { tilt: 0, ..Side::new(&plans[index], rulers[index], room, 0.2 * width)? };
            let margin = if horizontal { &mut needed.1 } else { &mut needed.0 };
            *margin = margin.max((side.depth() + EDGE).ceil());
        }
        if needed == (beside, below) {
            return Ok((view, sides, view.frame.bottom + below.max(numerals)));
        }
        (beside, below) = needed;
    }
}

/// Each name stands off the middle of its axis, beyond the numerals.
pub fn labels_svg(axes: &Axes, mesh: &Mesh, labels: [Label; 3]) -> String {
    let (chart, frame) = (Chart::new(axes.view, None), axes.view.frame);
    let bounds = Rect::new(0.0, frame.top, axes.width, axes.bottom() - frame.top);
    let label = |(index, label): (usize, Label)| {
        let numerals = mesh.numerals.iter().filter(|numeral| numeral.side == index).map(|it| it.place()).collect_vec();
        let nearest =
            |(middle, _): &(Point, Point)| numerals.iter().map(|it| it.centre().distance(*middle)).sum::<f64>();
        let (middle, way) = edges(&chart, index).into_iter().min_by(|a, b| nearest(a).total_cmp(&nearest(b)))?;
        let length = way.distance(Point::default());
        let block = label.fitted(
            length.max(SHORTEST),
            Some(axes.sides[index].label).filter(|&room| room > 0.0)?,
            axes.metrics.text,
        );
        let is_turned = way.y.abs() > way.x.abs() && label.width() > UPRIGHT_LABEL;
        let (width, height) = if is_turned { (block.height(), block.width()) } else { (block.width(), block.height()) };
        let aside = point(way.y / length, -way.x / length);
        let reach = |at: Point| (at.x - middle.x) * aside.x + (at.y - middle.y) * aside.y;
        let outwards = -reach(frame.centre()).signum();
        let beyond = numerals.iter().flat_map(|it| it.corners()).map(|at| outwards * reach(at)).fold(0.0, f64::max);
        let far = outwards * (beyond + 4.0 + (width * aside.x.abs() + height * aside.y.abs()) / 2.0);
        let place = Rect::around(middle.moved(far * aside.x, far * aside.y), width, height).pushed_into(bounds);
        Some(block.svg_turned(place.centre(), Anchor::Middle, if is_turned { 90 } else { 0 }))
    };
    labels.into_iter().enumerate().filter_map(label).collect()
}
