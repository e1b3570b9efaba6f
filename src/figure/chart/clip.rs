//! Cuts lines and polygons to the unit cube. Plotters would move their points onto its faces, and so falsify slopes.

use crate::figure::geometry::{Point, STEP_GRAIN};

/// Rounding errors must not push a point on the edge of the frame out of it.
const SLACK: f64 = 2e-5;

const FACES: [Face; 6] = [
    Face { side: 0, at: -SLACK, inwards: 1.0 },
    Face { side: 0, at: 1.0 + SLACK, inwards: -1.0 },
    Face { side: 1, at: -SLACK, inwards: 1.0 },
    Face { side: 1, at: 1.0 + SLACK, inwards: -1.0 },
    Face { side: 2, at: -SLACK, inwards: 1.0 },
    Face { side: 2, at: 1.0 + SLACK, inwards: -1.0 },
];

pub fn is_inside(at: Point) -> bool {
    let within = |share: f64| (-SLACK..=1.0 + SLACK).contains(&share);
    within(at.x) && within(at.y) && within(at.z)
}

/// The stretches of a line that lie inside.
pub fn clip_line(line: &[Point]) -> Vec<Vec<Point>> {
    if line.iter().all(|&at| is_inside(at)) {
        return if line.is_empty() { Vec::new() } else { vec![line.to_vec()] };
    }
    let mut stretches: Vec<Vec<Point>> = Vec::new();
    for pair in line.windows(2) {
        let Some([from, to]) = clip_segment(pair[0], pair[1]) else { continue };
        match stretches.last_mut() {
            Some(stretch) if is_inside(pair[0]) => stretch.push(to),
            _ => stretches.push(vec![from, to]),
        }
    }
    stretches
}

fn clip_segment(from: Point, to: Point) -> Option<[Point; 2]> {
    let mut ends = [from, to];
    for face in FACES {
        match ends.map(|end| face.depth(end) >= 0.0) {
            [true, true] => {}
            [false, false] => return None,
            [first_is_in, _] => ends[usize::from(first_is_in)] = face.crossing(ends[0], ends[1]),
        }
    }
    // A crossing happens strictly between two steps, however far away the other end is.
    for (end, original) in ends.iter_mut().zip([from, to]) {
        if from.step < to.step && !is_inside(original) {
            end.step = end.step.max(from.step + STEP_GRAIN).min(to.step - STEP_GRAIN);
        }
    }
    Some(ends)
}

/// The part of a polygon that lies inside (Sutherland and Hodgman, 1974).
pub fn clip_polygon(mut polygon: Vec<Point>) -> Vec<Point> {
    if polygon.iter().all(|&at| is_inside(at)) {
        return polygon;
    }
    for face in FACES {
        let Some(mut previous) = polygon.last().copied() else { break };
        for corner in std::mem::take(&mut polygon) {
            let is_in = face.depth(corner) >= 0.0;
            if is_in != (face.depth(previous) >= 0.0) {
                polygon.push(face.crossing(previous, corner));
            }
            if is_in {
                polygon.push(corner);
            }
            previous = corner;
        }
    }
    polygon
}

#[derive(Clone, Copy)]
struct Face {
    side: usize,
    at: f64,
    inwards: f64,
}

impl Face {
    /// Negative outside.
    fn depth(self, of: Point) -> f64 {
        ([of.x, of.y, of.z][self.side] - self.at) * self.inwards
    }

    /// Measured from the nearer end, which keeps its precision when the other is astronomically far.
    fn crossing(self, a: Point, b: Point) -> Point {
        let (near, far) = if self.depth(a).abs() <= self.depth(b).abs() { (a, b) } else { (b, a) };
        let mut crossing = near.towards(far, self.depth(near) / (self.depth(near) - self.depth(far)));
        *[&mut crossing.x, &mut crossing.y, &mut crossing.z][self.side] = self.at;
        crossing
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::geometry::{Rect, point};

    fn percents(points: &[Point]) -> Vec<(i32, i32)> {
        points.iter().map(|at| ((100.0 * at.x).round() as i32, (100.0 * at.y).round() as i32)).collect()
    }

    #[test]
    fn a_line_that_leaves_and_returns_is_two_stretches() {
        let stretches = clip_line(&[point(0.0, 0.5), point(0.5, 1.5), point(1.0, 0.5)]);
        let stretches: Vec<_> = stretches.iter().map(|stretch| percents(stretch)).collect();
        assert_eq!(stretches, [[(0, 50), (25, 100)], [(75, 100), (100, 50)]]);
    }

    #[test]
    fn a_far_end_keeps_the_slope_and_crosses_after_its_step() {
        let line = [Point { step: 3.0, ..point(0.0, 0.0) }, Point { step: 4.0, ..point(2e290, 1e290) }];
        let stretch = &clip_line(&line)[0];
        assert_eq!(percents(stretch), [(0, 0), (100, 50)]);
        assert_eq!([stretch[0].step, stretch[1].step], [3.0, 3.01]);
    }

    #[test]
    fn a_polygon_around_the_box_becomes_the_box() {
        let unit = Rect::new(0.0, 0.0, 1.0, 1.0);
        let clipped = percents(&clip_polygon(unit.grown(1e9).corners().to_vec()));
        assert!(clipped.len() == 4 && percents(&unit.corners()).iter().all(|corner| clipped.contains(corner)));
    }
}
