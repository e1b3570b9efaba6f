//! What the experiments on optimisers share: names, looks, and the map of a surface with paths on it.

use super::limits;
use super::palette::{self, Look};
use super::parameters::Refusal;
use crate::findings::{Axis, Color, Column, Dash, Layer, Marker, Plot, Value};
use crate::numerics::optimiser::{Descent, ESCAPED_BEYOND, Optimiser, Outcome, Trip};
use crate::numerics::surface::{Point, Surface, distance, length};

/// Points closer than this share of the map's width look like one.
const RESOLUTION: f64 = 1.0 / 500.0;
/// The share of the map's width that two step numbers keep between them.
const NUMBER_SPACING: f64 = 0.075;

choices!(Optimiser {
    "gd" => GradientDescent,
    "momentum" => Momentum,
    "nesterov" => Nesterov,
    "adam" => Adam,
});

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        Self::from(match outcome {
            Outcome::Diverged => "diverged",
            Outcome::Escaped => "escaped",
            Outcome::Converged => "converged",
            Outcome::StepLimit => "step_limit",
        })
    }
}

/// The name of a value that there is one of for each optimiser, such as `adam_steps`.
pub fn key(optimiser: Optimiser, value: &str) -> String {
    format!("{}_{value}", Value::from(optimiser).to_string().trim_matches('"'))
}

pub fn name(optimiser: Optimiser) -> &'static str {
    match optimiser {
        Optimiser::GradientDescent => "gradient descent",
        Optimiser::Momentum => "momentum",
        Optimiser::Nesterov => "Nesterov",
        Optimiser::Adam => "Adam",
    }
}

pub fn look(optimiser: Optimiser) -> Look {
    match optimiser {
        Optimiser::GradientDescent => palette::PLAIN,
        Optimiser::Momentum => palette::MOMENTUM,
        Optimiser::Nesterov => palette::NESTEROV,
        Optimiser::Adam => palette::ADAM,
    }
}

/// Checks the parameters that every run of an optimiser has.
pub fn validate(eta: f64, beta: f64, max_steps: usize) -> Result<(), Refusal> {
    limits::positive("eta", eta)?;
    limits::momentum("beta", beta)?;
    limits::steps("max_steps", max_steps, 0)
}

/// The steps of a trip, and where it is at each, until it overflows.
pub fn finite_path(trip: &Trip) -> impl Iterator<Item = (usize, Point)> {
    trip.path.iter().copied().filter(|(_, point)| length(*point).is_finite())
}

/// A view of a surface. It depends on the start alone, so it holds still while other parameters move.
pub struct Map {
    surface: Surface,
    start: Point,
    x: [f64; 2],
    y: [f64; 2],
}

impl Map {
    pub fn of(Descent { surface, start, .. }: Descent) -> Self {
        let [x, y] = start.map(|coordinate| coordinate.abs().min(1e6));
        let (x, y) = match surface {
            Surface::Bowl { .. } => {
                let across = 1.2 * x.max(y).max(1e-6);
                let up = (1.5 * y).max(0.5 * across);
                ([-across, across], [-up, up])
            }
            Surface::Valley => {
                let across = (1.25 * x).max(1.5);
                ([-across, across], [(start[1].max(-y) - 0.5).min(-0.5), (y + 0.5).max(1.75)])
            }
            Surface::Saddle => {
                let (across, up) = ((1.5 * x).max(2.0), (1.1 * y).max(ESCAPED_BEYOND + 0.4));
                ([-across, across], [if start[1] < 0.0 { -up } else { -0.6 }, if start[1] < 0.0 { 0.6 } else { up }])
            }
        };
        Self { surface, start, x, y }
    }

    /// A square view about the origin that holds the start however it is turned.
    pub fn square(Descent { surface, start, .. }: Descent) -> Self {
        let reach = 1.1 * length(start).clamp(1e-6, 1e6);
        Self { surface, start, x: [-reach, reach], y: [-reach, reach] }
    }

    /// The contours, then `paths`, then the start and the minimum. A path that diverges leaves the map.
    pub fn plot(&self, paths: impl IntoIterator<Item = Layer>) -> Plot {
        let spot = |[x, y]: Point, marker| Layer::points([(x, y)]).color(Color::Ink).marker(marker);
        Plot::new(Axis::linear("$x$").range(self.x[0], self.x[1]), Axis::linear("$y$").range(self.y[0], self.y[1]))
            .equal_aspect()
            .may_overflow()
            .layer(self.contours())
            .layers(paths)
            .layer(spot(self.start, Marker::Ring).name("start"))
            .layers(self.surface.minimum().map(|minimum| spot(minimum, Marker::Star).name("minimum")))
    }

    /// The path of a trip, without the points that the eye could not tell from the one before.
    pub fn path(&self, optimiser: Optimiser, trip: &Trip) -> Layer {
        let resolution = RESOLUTION * (self.x[1] - self.x[0]);
        let mut kept: Vec<(usize, Point)> = Vec::new();
        let last = finite_path(trip).last().map(|(step, _)| step);
        for (step, point) in finite_path(trip) {
            if Some(step) == last || kept.last().is_none_or(|&(_, last)| distance(last, point) > resolution) {
                kept.push((step, point));
            }
        }
        // A dash would break up the zig-zags.
        let line = Layer::line(kept.iter().map(|&(_, [x, y])| (x, y))).color(look(optimiser).color).dash(Dash::Solid);
        line.name(name(optimiser)).played(kept.iter().map(|&(step, _)| step as u64))
    }

    /// The path with round step numbers written beside it where there is room, to show where the time goes.
    pub fn numbered_path(&self, optimiser: Optimiser, trip: &Trip) -> Vec<Layer> {
        let room = NUMBER_SPACING * (self.x[1] - self.x[0]);
        let mut taken: Vec<Point> = self.surface.minimum().into_iter().chain([self.start]).collect();
        let mut shown = Vec::new();
        for &(step, point @ [x, y]) in trip.milestones.iter().rev() {
            let in_view = (self.x[0]..self.x[1]).contains(&x) && (self.y[0]..self.y[1]).contains(&y);
            if in_view && taken.iter().all(|&other| distance(other, point) > room) {
                taken.push(point);
                shown.push((step, (x, y)));
            }
        }
        let marks = look(optimiser).points(shown.iter().map(|&(_, at)| at)).name("numbered steps");
        let numbers = shown.iter().map(|&(step, at)| Layer::text(at, step.to_string()).color(Color::Ink));
        [self.path(optimiser, trip), marks].into_iter().chain(numbers).collect()
    }

    fn contours(&self) -> Layer {
        let reach = self.x[1].max(self.y[1]).max(-self.y[0]);
        let levels: Vec<f64> = match self.surface {
            // Evenly spaced up the steep side; the first is small enough to show the bowl's shape whole.
            Surface::Bowl { .. } => [0.03, 0.21, 0.39, 0.57, 0.75, 0.93]
                .map(|share| share * self.y[1])
                .map(|height| height * height / 2.0)
                .into(),
            Surface::Valley => vec![0.25, 1.0, 4.0, 16.0, 64.0],
            Surface::Saddle => vec![-4.5, -2.0, -1.125, -0.5, -0.125, 0.0, 0.125, 0.5, 1.125],
        };
        let (mut x, mut y) = (Vec::new(), Vec::new());
        for curve in levels.into_iter().flat_map(|level| self.surface.contour(level, reach)) {
            x.extend(curve.iter().map(|point| Some(point[0])).chain([None]));
            y.extend(curve.iter().map(|point| Some(point[1])).chain([None]));
        }
        let curves = Layer { x: Column::Numbers(x), y: Column::Numbers(y), ..Layer::default() };
        curves.name("contours").color(Color::Grey).dash(Dash::Solid).faint()
    }
}
