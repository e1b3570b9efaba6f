//! Plotters' charts in two and three dimensions, over shares of our axes.

use std::ops::Range;

use plotters::coord::CoordTranslate;
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::ranged3d::Cartesian3d;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{Cartesian2d, ChartBuilder, ChartContext, LabelAreaPosition, Ranged};
use plotters_backend::BackendCoord;

use super::recorder::{Recorder, Recording, pixels, recorded};
use crate::figure::geometry::{Point, Rect};
use crate::findings::Viewpoint;

/// The height of the box of a plot in three dimensions, as a share of its width.
const BOX_HEIGHT: f64 = 0.7;
/// The room in px beside a frame within which plotters draws ticks.
const LABEL_AREA: f64 = 6.0;

pub type FlatChart = ChartContext<'static, Recorder, Cartesian2d<Graduation, Graduation>>;
pub type SolidChart = ChartContext<'static, Recorder, Cartesian3d<Graduation, Graduation, Graduation>>;

/// An axis from 0 to 1, with ticks that have been chosen to suit their labels.
#[derive(Clone, Default)]
pub struct Graduation {
    pub ticks: Vec<f64>,
    is_reversed: bool,
}

impl Graduation {
    pub fn with(ticks: impl Iterator<Item = f64>) -> Self {
        Self { ticks: ticks.collect(), is_reversed: false }
    }
}

impl Ranged for Graduation {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, share: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(if self.is_reversed { 1.0..0.0 } else { 0.0..1.0 }).map(share, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

/// With an axis on each of `sides`.
pub fn flat_chart(on: &Recording, frame: Rect, [x, y]: [Graduation; 2], sides: &[LabelAreaPosition]) -> FlatChart {
    let mut place = frame;
    for side in sides {
        match side {
            LabelAreaPosition::Top => place.top -= LABEL_AREA,
            LabelAreaPosition::Bottom => place.bottom += LABEL_AREA,
            LabelAreaPosition::Left => place.left -= LABEL_AREA,
            LabelAreaPosition::Right => place.right += LABEL_AREA,
        }
    }
    let area = on.area(place);
    let mut builder = ChartBuilder::on(&area);
    for &side in sides {
        builder.set_label_area_size(side, pixels(LABEL_AREA));
    }
    recorded(builder.build_cartesian_2d(x, y))
}

/// The width and height on the page of a box whose floor is 1 by 1.
pub fn box_size(Viewpoint { azimuth, elevation }: Viewpoint) -> (f64, f64) {
    let ((sin, cos), (rise, run)) = (libm::sincos(azimuth.to_radians()), libm::sincos(elevation.to_radians()));
    let floor = sin.abs() + cos.abs();
    (floor, floor * rise + BOX_HEIGHT * run)
}

/// The way from any point in the box to the eye, in shares of the axes.
pub fn towards_eye(Viewpoint { azimuth, elevation }: Viewpoint) -> Point {
    let ((y, x), (rise, run)) = (libm::sincos(azimuth.to_radians()), libm::sincos(elevation.to_radians()));
    Point { x, y, z: rise / run / BOX_HEIGHT, step: 0.0 }
}

/// The largest box that `frame` holds. Plotters' axes run to the right, up and towards the eye: x, z and y reversed.
pub fn solid_chart(on: &Recording, frame: Rect, [x, y, z]: [Graduation; 3], viewpoint: Viewpoint) -> SolidChart {
    let (width, height) = box_size(viewpoint);
    let edge = (frame.width() / width).min(frame.height() / height);
    let y = Graduation { is_reversed: true, ..y };
    let mut chart = recorded(ChartBuilder::on(&on.area(frame)).build_cartesian_3d(x, z, y));
    chart.set_3d_pixel_range((pixels(edge), pixels(BOX_HEIGHT * edge), pixels(edge)));
    chart.with_projection(|mut projection| {
        projection.yaw = (viewpoint.azimuth + 90.0).to_radians();
        projection.pitch = viewpoint.elevation.to_radians();
        projection.into_matrix()
    });
    chart
}

/// The coordinates of either kind of chart, so that a mark is drawn in the same way on both.
pub enum Projection {
    Flat(Cartesian2d<Graduation, Graduation>),
    Solid(Cartesian3d<Graduation, Graduation, Graduation>),
}

impl CoordTranslate for Projection {
    type From = Point;

    fn translate(&self, at: &Point) -> BackendCoord {
        match self {
            Self::Flat(coordinates) => coordinates.translate(&(at.x, at.y)),
            Self::Solid(coordinates) => coordinates.translate(&(at.x, at.z, at.y)),
        }
    }
}
