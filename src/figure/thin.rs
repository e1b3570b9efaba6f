//! Drops the points of a line that the eye would not miss, in time proportional to their number.

use itertools::Itertools;

use super::geometry::{Point, Rect};
use super::raster::Raster;

/// How far, in px, the thinned line may stray from the true one.
const SHAPE_SLACK: f64 = 0.1;
/// How far, along each axis, the head of a played line may be from where it was at that step.
const TIMING_SLACK: f64 = 0.5;
/// A line that still has more points than this is a scribble, of which only the ink matters.
const SCRIBBLE: usize = 2_000;
/// The same for a played line, whose head is exact only until then.
const PLAYED_SCRIBBLE: usize = 10_000;
/// The size in px of the finest detail of a scribble.
const GRAIN: f64 = 0.5;

/// Thins the stretches of one layer, which lie in `frame`.
pub fn thin_all(stretches: &[Vec<Point>], frame: Rect, played: bool) -> Vec<Vec<Point>> {
    let thinned = stretches.iter().map(|stretch| thin(stretch, played)).collect_vec();
    if thinned.iter().map(Vec::len).sum::<usize>() <= if played { PLAYED_SCRIBBLE } else { SCRIBBLE } {
        return thinned;
    }
    let mut inked = Raster::new(frame, GRAIN);
    thinned.iter().flat_map(|stretch| without_retracing(&envelope(stretch, 1.0), &mut inked)).collect()
}

/// Keeps a point only where no straight line from the last kept one passes near all the points between.
pub fn thin(line: &[Point], played: bool) -> Vec<Point> {
    let Some(&first) = line.first() else { return Vec::new() };
    let mut kept = vec![first];
    let mut sleeve = Sleeve::starting_at(first, played);
    for pair in line.windows(2) {
        if !sleeve.extend(pair[1]) {
            kept.push(pair[0]);
            sleeve = Sleeve::starting_at(pair[0], played);
            sleeve.extend(pair[1]);
        }
    }
    kept.extend(line[1..].last());
    kept
}

/// Where a line runs one way across, its first, lowest, highest and last point in each narrow column. A unit of
/// its x is `px` long.
pub fn envelope(line: &[Point], px: f64) -> Vec<Point> {
    if !line.is_sorted_by(|a, b| a.x <= b.x) && !line.is_sorted_by(|a, b| a.x >= b.x) {
        return line.to_vec();
    }
    let columns = line.chunk_by(|a, b| (a.x * px / GRAIN).floor() == (b.x * px / GRAIN).floor());
    let outline = columns.flat_map(|column| {
        let extremes = column.iter().position_minmax_by(|a, b| a.y.total_cmp(&b.y)).into_option();
        let (top, bottom) = extremes.unwrap_or_default();
        [0, top.min(bottom), top.max(bottom), column.len() - 1].into_iter().dedup().map(|index| column[index])
    });
    outline.collect()
}

fn without_retracing(line: &[Point], inked: &mut Raster) -> Vec<Vec<Point>> {
    let mut stretches: Vec<Vec<Point>> = Vec::new();
    let mut joined = false;
    for pair in line.windows(2) {
        // Leaving out a short segment would save nothing, and would restart the dashes.
        let keep = inked.mark_segment(pair[0], pair[1]) || (joined && pair[0].distance(pair[1]) < 2.0 * GRAIN);
        match stretches.last_mut() {
            Some(stretch) if keep && joined => stretch.push(pair[1]),
            _ if keep => stretches.push(pair.to_vec()),
            _ => {}
        }
        joined = keep;
    }
    stretches
}

/// The slopes of the lines through the origin that pass near every point so far: the "swinging door".
#[derive(Clone, Copy)]
struct Door {
    low: f64,
    high: f64,
}

impl Door {
    const OPEN: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// Whether the line to this point is among them; the door then closes further.
    fn pass(&mut self, run: f64, rise: f64, slack: f64) -> bool {
        let passes = (self.low..=self.high).contains(&(rise / run));
        *self = Self { low: self.low.max((rise - slack) / run), high: self.high.min((rise + slack) / run) };
        passes
    }
}

/// The points since the last kept one, as far as they constrain the next.
struct Sleeve {
    start: Point,
    heading: Option<(f64, f64)>,
    reach: f64,
    shape: Door,
    timing: Option<[Door; 2]>,
}

impl Sleeve {
    fn starting_at(start: Point, played: bool) -> Self {
        Self { start, heading: None, reach: 0.0, shape: Door::OPEN, timing: played.then_some([Door::OPEN; 2]) }
    }

    /// Whether one segment from the start to `next` can stand for all the points so far.
    fn extend(&mut self, next: Point) -> bool {
        let (across, down) = (next.x - self.start.x, next.y - self.start.y);
        if let Some([x, y]) = &mut self.timing {
            let elapsed = (next.step - self.start.step).max(f64::EPSILON);
            if !(x.pass(elapsed, across, TIMING_SLACK) && y.pass(elapsed, down, TIMING_SLACK)) {
                return false;
            }
        }
        if self.heading.is_none() {
            let distance = self.start.distance(next);
            self.heading = (distance > SHAPE_SLACK).then(|| (across / distance, down / distance));
        }
        let Some((cos, sin)) = self.heading else { return true };
        let (along, aside) = (across * cos + down * sin, down * cos - across * sin);
        self.reach = self.reach.max(along);
        along > self.reach - SHAPE_SLACK && self.shape.pass(along, aside, SHAPE_SLACK)
    }
}

#[cfg(test)]
mod tests {
    use super::super::geometry::point;
    use super::*;

    const FRAME: Rect = Rect { left: 0.0, top: 0.0, right: 400.0, bottom: 300.0 };

    fn sampled(count: u32, at: impl Fn(f64) -> (f64, f64)) -> Vec<Point> {
        (0..count).map(f64::from).map(|step| Point { step, ..point(at(step).0, at(step).1) }).collect()
    }

    #[test]
    fn a_straight_line_keeps_its_ends_and_the_place_where_it_turns_back() {
        let line = sampled(151, |t| (100.0 - (t - 100.0).abs(), 0.0));
        assert_eq!(thin(&line, false), [line[0], line[100], line[150]]);
    }

    #[test]
    fn a_circle_stays_round() {
        let kept = thin(&sampled(6284, |t| (100.0 * libm::cos(t / 1e3), 100.0 * libm::sin(t / 1e3))), false);
        assert!(kept.len() < 90, "{}", kept.len());
        for pair in kept.windows(2) {
            assert!(pair[0].towards(pair[1], 0.5).distance(point(0.0, 0.0)) > 100.0 - 1.1 * SHAPE_SLACK);
        }
    }

    #[test]
    fn a_played_line_is_in_the_right_place_at_every_step() {
        let line = sampled(5000, |t| (400.0 * libm::pow(0.99, t), 7.0));
        let kept = thin(&line, true);
        assert!(kept.len() < 40, "{}", kept.len());
        for pair in kept.windows(2) {
            for truth in &line[pair[0].step as usize..pair[1].step as usize] {
                let shown = pair[0].towards(pair[1], (truth.step - pair[0].step) / (pair[1].step - pair[0].step));
                assert!(shown.distance(*truth) <= TIMING_SLACK + 1e-9);
            }
        }
    }

    #[test]
    fn a_cycle_is_drawn_once() {
        let line = sampled(100_000, |t| (100.0 + 200.0 * (t % 2.0), 50.0));
        assert_eq!(thin_all(std::slice::from_ref(&line), FRAME, false), [&line[..2]]);
    }

    #[test]
    fn noise_is_thinned_but_keeps_its_spike() {
        let line = sampled(200_000, |t| (t / 500.0, if t == 77_777.0 { 1.0 } else { 150.0 + 50.0 * libm::sin(t * t) }));
        let kept = thin_all(&[line], FRAME, false).concat();
        assert!(kept.len() < 4000 && kept.iter().any(|at| at.y == 1.0), "{}", kept.len());
    }
}
