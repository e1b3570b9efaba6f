//! One optimiser on one surface, with plain gradient descent beside it for comparison.

use super::landscape::{self, Map};
use super::palette::on_log_axis;
use super::{Refusal, limits};
use crate::findings::{Axis, Findings, Plot};
use crate::numerics::optimiser::{Descent, Optimiser, Trip};
use crate::numerics::surface::Surface;

pub const SUMMARY: &str = "Gradient descent, momentum, Nesterov or Adam on a bowl, a valley or a saddle";

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Bowl,
    Valley,
    Saddle,
}

choices!(Shape {
    "bowl" => Bowl,
    "valley" => Valley,
    "saddle" => Saddle,
});

parameters! {
    /// The loss: (u²/κ + v²)/2, Rosenbrock's valley, or (x² − y²)/2
    surface: Shape = Shape::Bowl,
    /// The update rule
    optimiser: Optimiser = Optimiser::GradientDescent,
    /// Step size η
    eta: f64 = 0.6,
    /// Momentum β, at least 0 and less than 1; gd ignores it
    beta: f64 = 0.9,
    /// Condition number κ of the bowl, at least 1
    kappa: f64 = 50.0,
    /// Degrees by which the bowl is turned anticlockwise
    rotation: f64 = 0.0,
    /// Starting point; it does not turn with the bowl
    start: [f64; 2] = [-4.0, 2.0],
    /// Distance from the minimum within which a run has converged
    tolerance: f64 = 0.001,
    /// The most updates to make, up to 10⁷
    max_steps: usize = 100_000,
}

pub fn run(p: &Parameters) -> Result<Findings, Refusal> {
    landscape::validate(p.eta, p.beta, p.max_steps)?;
    limits::at_least("kappa", p.kappa, 1.0)?;
    limits::positive("tolerance", p.tolerance)?;
    let surface = match p.surface {
        Shape::Bowl => Surface::bowl(p.kappa, p.rotation),
        Shape::Valley => Surface::Valley,
        Shape::Saddle => Surface::Saddle,
    };
    let descent = Descent { surface, optimiser: p.optimiser, eta: p.eta, beta: p.beta, start: p.start };
    let mut optimisers = vec![Optimiser::GradientDescent, p.optimiser];
    optimisers.dedup();
    let travel = |optimiser| (optimiser, Descent { optimiser, ..descent }.run(p.tolerance, p.max_steps));
    let trips: Vec<(Optimiser, Trip)> = optimisers.into_iter().map(travel).collect();
    let (plain, trip) = (&trips[0].1, &trips[trips.len() - 1].1);

    let map = Map::of(descent);
    let paths = map.plot(trips.iter().map(|(optimiser, trip)| map.path(*optimiser, trip)));
    let bowl = matches!(p.surface, Shape::Bowl);
    Ok(Findings::default()
        .value("outcome", trip.outcome)
        .value("steps", trip.steps)
        .value("final_point", trip.end)
        .value("final_loss", surface.loss(trip.end))
        .value("gd_steps", plain.steps_to_goal())
        // The bowl's largest curvature is 1.
        .value("eta_lambda_max", bowl.then_some(p.eta))
        .value("steep_factor", bowl.then_some(1.0 - p.eta))
        .value("flat_factor", bowl.then_some(1.0 - p.eta / p.kappa))
        .plot("progress", Plot::side_by_side([paths, loss_plot(surface, &trips)]))
        .plot("path", map.plot(map.numbered_path(p.optimiser, trip))))
}

fn loss_plot(surface: Surface, trips: &[(Optimiser, Trip)]) -> Plot {
    let positive = surface.minimum().is_some();
    let height = |loss: f64| if positive { on_log_axis(loss) } else { loss.is_finite().then_some(loss) };
    let curves = trips.iter().map(|(optimiser, trip)| {
        let losses = landscape::finite_path(trip).map(|(step, point)| (step as f64, height(surface.loss(point))));
        let line = landscape::look(*optimiser).line(losses).name(landscape::name(*optimiser));
        if trips.len() > 1 { line.label(landscape::name(*optimiser)) } else { line }
    });
    // From a little above the start, to leave room for a run that climbs, down to where runs usually stop.
    let first = surface.loss(trips[0].1.path[0].1);
    let top = if (1e-100..1e100).contains(&first) { 1e3 * first } else { 1.0 };
    let loss = if positive { Axis::log("loss $L$").range(1e-12 * top, top) } else { Axis::linear("loss $L$") };
    // The axes hold still, so that slopes can be compared; a slow run goes on beyond them.
    Plot::new(Axis::linear("step"), loss).layers(curves).may_overflow()
}
