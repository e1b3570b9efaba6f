//! Where plotters is wrong for us, which is why `figure` does these things itself. If one of these tests fails after an
//! upgrade, the code that it names may go.

use itertools::Itertools;
use plotters::coord::types::{IntoMonthly, RangedCoordf64};
use plotters::prelude::*;

use crate::figure::chart::Recording;
use crate::figure::geometry::{Rect, point};

const FRAME: Rect = Rect { left: 0.0, top: 0.0, right: 100.0, bottom: 100.0 };

/// `chart/clip.rs` and `ruler.rs`.
#[test]
fn a_point_out_of_range_is_moved_onto_the_frame_and_a_gap_onto_the_axis() {
    let recording = Recording::default();
    let mut chart =
        ChartBuilder::on(&recording.area(FRAME)).build_cartesian_2d(0.0..1.0, (1.0..10.0).log_scale()).unwrap();
    chart.draw_series(LineSeries::new([(0.0, 1.0), (1.0, 1e10), (0.5, f64::NAN)], BLACK)).unwrap();
    assert_eq!(recording.take().lines[0].1, [point(0.0, 100.0), point(100.0, 0.0), point(50.0, 100.0)]);
    assert_eq!(RangedCoordf64::from(f64::MIN..f64::MAX).map(&0.0, (0, 100)), 0);
}

/// `axes/ticks.rs`.
#[test]
fn ticks_of_floats_are_not_round_and_small_ones_are_missing() {
    assert!(RangedCoordf64::from(0.0..1.0).key_points(11).contains(&0.300_000_000_000_000_04));
    assert_eq!(RangedCoordf64::from(0.0..1e-17).key_points(11), [0.0]);
    assert!(LogCoord::from((1e-30..1e-20).log_scale()).key_points(11).is_empty());
}

/// `dimension.rs`.
#[test]
fn a_lone_category_is_off_centre() {
    assert_eq!((0..0).into_segmented().map(&SegmentValue::CenterOf(0), (20, 120)), 50);
}

/// `axes/calendar.rs`.
#[test]
fn quarters_and_years_are_counted_from_wherever_the_axis_starts() {
    let date = |year, month| chrono::NaiveDate::from_ymd_opt(year, month, 1).unwrap();
    assert_eq!((date(2023, 2)..date(2024, 2)).monthly().key_points(5)[1], date(2023, 5));
    assert_eq!((date(1871, 1)..date(1970, 1)).yearly().key_points(5)[1], date(1891, 1));
}

/// `marks/boxes.rs`.
#[test]
fn whiskers_end_where_there_is_no_sample() {
    assert_eq!(Quartiles::new(&[1.0, 2.0, 3.0]).values(), [0.0, 1.5, 2.0, 2.5, 4.0]);
}

/// `marks/bars.rs` and `marks/histogram.rs`.
#[test]
fn bars_come_in_another_order_each_time() {
    let recording = Recording::default();
    let mut chart =
        ChartBuilder::on(&recording.area(FRAME)).build_cartesian_2d((0..40).into_segmented(), 0..1).unwrap();
    let mut drawn = || {
        chart.draw_series(Histogram::vertical(&chart).data((0..40).map(|bin| (bin, 1)))).unwrap();
        recording.take().areas
    };
    assert_ne!(drawn(), drawn());
}

/// `marks/surface.rs`.
#[test]
fn the_cells_of_a_surface_are_not_ordered_by_depth() {
    let order = |yaw: f64| {
        let recording = Recording::default();
        let mut chart = ChartBuilder::on(&recording.area(FRAME)).build_cartesian_3d(0..3, 0..3, 0..3).unwrap();
        chart.with_projection(|mut projection| {
            projection.yaw = yaw;
            projection.into_matrix()
        });
        chart.draw_series(SurfaceSeries::xoz(0..2, 0..4, |_, _| 0)).unwrap();
        recording.take().areas.iter().map(|cell| cell[0].y).tuple_windows().all(|(far, near)| far < near)
    };
    assert!(order(0.0) && !order(std::f64::consts::PI));
}
