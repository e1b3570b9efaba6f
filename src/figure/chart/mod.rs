//! What marks are drawn on. They give shapes in shares of the axes; these are clipped, and plotters turns them into px.

mod clip;
mod context;
mod recorder;

use itertools::Itertools;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{BLACK, Circle, Color, DrawingArea, LineSeries, PointSeries, Polygon, Rectangle};

pub use clip::is_inside;
pub use context::{Graduation, box_size, flat_chart, solid_chart, towards_eye};
pub use recorder::{Recorder, Recording, pixels, recorded};

use self::clip::{clip_line, clip_polygon};
use self::context::Projection;
use super::field::Field;
use super::geometry::{Point, Rect, point};
use super::ruler::Ruler;
use crate::findings::Viewpoint;

/// The frame of a panel, and the data that it shows.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub frame: Rect,
    pub x: Ruler,
    pub y: Ruler,
    /// The colour scale, which in three dimensions is also the height.
    pub z: Option<Ruler>,
    pub viewpoint: Option<Viewpoint>,
}

impl View {
    pub fn place(&self, x: Option<f64>, y: Option<f64>) -> Option<Point> {
        Some(point(self.x.share(x?)?, self.y.share(y?)?))
    }

    /// `z` is empty in two dimensions.
    pub fn places<'a>(&'a self, [x, y, z]: [&'a [Option<f64>]; 3]) -> impl Iterator<Item = Option<Point>> + 'a {
        x.iter().zip(y).enumerate().map(move |(index, (&x, &y))| {
            let z = z.get(index).map_or(Some(0.0), |&z| self.z?.share(z?))?;
            Some(Point { z, ..self.place(x, y)? })
        })
    }

    pub fn ruler(&self, side: usize) -> Ruler {
        [self.x, self.y][side]
    }
}

pub struct Chart {
    pub view: View,
    /// The surface, behind which things can be out of sight.
    pub terrain: Option<Field>,
    recording: Recording,
    area: DrawingArea<Recorder, Projection>,
}

impl Chart {
    pub fn new(view: View, terrain: Option<Field>) -> Self {
        let recording = Recording::default();
        let area = match view.viewpoint {
            None => {
                let chart = flat_chart(&recording, view.frame, Default::default(), &[]);
                chart
                    .plotting_area()
                    .strip_coord_spec()
                    .apply_coord_spec(Projection::Flat(chart.as_coord_spec().clone()))
            }
            Some(viewpoint) => {
                let chart = solid_chart(&recording, view.frame, Default::default(), viewpoint);
                chart
                    .plotting_area()
                    .strip_coord_spec()
                    .apply_coord_spec(Projection::Solid(chart.as_coord_spec().clone()))
            }
        };
        Self { view, terrain, recording, area }
    }

    fn draw<E: Drawable<Recorder>>(&self, series: impl IntoIterator<Item = E>) -> Recorder
    where
        for<'e> &'e E: PointCollection<'e, Point>,
    {
        series.into_iter().for_each(|element| recorded(self.area.draw(&element)));
        self.recording.take()
    }

    /// The stretches of a line that lie in the frame.
    pub fn line(&self, line: &[Point]) -> Vec<Vec<Point>> {
        let stretches = clip_line(line);
        let drawn = self.draw(stretches.iter().flat_map(|stretch| LineSeries::new(stretch.iter().copied(), BLACK)));
        drawn.lines.into_iter().zip(&stretches).map(|((_, line), stretch)| with_steps(line, stretch)).collect()
    }

    /// Those of the points that lie in the frame.
    pub fn points(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let inside = points.into_iter().filter(|&at| is_inside(at)).collect_vec();
        let drawn = self.draw(PointSeries::<_, _, Circle<_, u32>, _>::new(inside.iter().copied(), 0, BLACK));
        with_steps(drawn.centres, &inside)
    }

    /// The part of a polygon that lies in the frame.
    pub fn area(&self, corners: Vec<Point>) -> Option<Vec<Point>> {
        self.draw([Polygon::new(clip_polygon(corners), BLACK)]).areas.pop().filter(|corners| corners.len() > 2)
    }

    /// The same for the rectangle between two corners, which moving them onto the frame does not falsify.
    pub fn block(&self, corners: [Point; 2]) -> Option<Rect> {
        let [a, b] = corners.map(|at| point(at.x.clamp(0.0, 1.0), at.y.clamp(0.0, 1.0)));
        let drawn = self.draw([Rectangle::new([a, b], BLACK.filled())]).areas.pop()?;
        let [from, _, to, _] = drawn[..] else { return None };
        Some(Rect { left: from.x, top: from.y, right: to.x, bottom: to.y }).filter(|_| a.x != b.x && a.y != b.y)
    }
}

fn with_steps(mut drawn: Vec<Point>, given: &[Point]) -> Vec<Point> {
    drawn.iter_mut().zip(given).for_each(|(at, given)| at.step = given.step);
    drawn
}
