//! Heights on a grid: what thinning must keep, and what a surface hides.

use itertools::Itertools;

use super::*;
use crate::findings::{Column, Layer, MarkKind};

fn side(count: u32) -> Vec<f64> {
    (0..count).map(f64::from).collect()
}

/// The corners of all that has the hottest colour, in px.
fn hottest(plot: &Plot) -> (Vec<Vec<Point>>, Rect) {
    let panel = &draw(plot).panels[0];
    let xml = roxmltree::Document::parse(&panel.parts[FIRST_LAYER]).unwrap();
    let paths = xml.descendants().filter(|node| node.attribute("fill") == Some("#fee825"));
    (paths.flat_map(|path| subpaths(path.attribute("d").unwrap())).collect(), frame(panel))
}

#[test]
fn one_hot_cell_shows_in_its_own_colour_wherever_it_lies() {
    for (count, hot) in [(800, 401.0), (300, 150.0), (300, 151.0), (150, 75.0)] {
        let map = Layer::heatmap(&side(count), &side(count), |x, y| Some(f64::from(x == hot && y == hot)));
        let (areas, frame) = hottest(&Plot::default().layer(map));
        let square = areas.last().unwrap();
        assert!(square[0].distance(square[2]) > 4.0 && square[0].distance(frame.centre()) < 5.0, "{square:?}");
    }
}

#[test]
fn a_thin_ridge_stays_unbroken_and_a_smooth_map_gets_no_spikes() {
    let map = |height: fn(f64, f64) -> f64| {
        Plot::default().layer(Layer::heatmap(&side(400), &side(400), |x, y| Some(height(x, y))))
    };
    let across =
        hottest(&map(|x, y| f64::from(x == y))).0.iter().map(|area| area[0].x).sorted_by(f64::total_cmp).collect_vec();
    assert!(across.len() > 100 && across.iter().tuple_windows().all(|(a, b)| b - a < 4.0), "{across:?}");
    assert_eq!(hottest(&map(|x, y| x + y)).0.len(), 1);
}

#[test]
fn contours_and_surfaces_keep_a_peak_between_the_nodes_that_are_kept() {
    let peak = |x: f64, y: f64| f64::from(x == 201.0 && y == 203.0);
    let contour = Layer::contour(&side(400), &side(400), vec![0.5], peak);
    assert_eq!(percents(&draw(&Plot::default().layer(contour.clone())).panels[0], 0).len(), 1);
    let surface = Layer { mark: MarkKind::Surface, levels: Vec::new(), ..contour };
    let cells = shapes(&draw(&Plot::default().layer(surface)).panels[0].parts[FIRST_LAYER]);
    let height = |cell: &Vec<Point>| cell.iter().array_combinations().map(|[a, b]| a.distance(*b)).fold(0.0, f64::max);
    assert!(cells.len() < 1200 && cells.iter().filter(|cell| height(cell) > 80.0).count() == 4);
}

#[test]
fn a_list_of_points_gives_the_same_grid() {
    let listed = plot(json!({"layers": [{"mark": "heatmap", "x": [2, 1, 1], "y": [5, 6, 5], "z": [20, 30, 10]}]}));
    let gridded = plot(json!({"layers": [{"mark": "heatmap", "x": [1, 2], "y": [5, 6], "z": [[10, 20], [30, null]]}]}));
    assert_eq!(draw(&listed), draw(&gridded));
}

/// A wall along x, seen from low y, and a path on the ground from `from` to `to`.
fn path_by_a_wall(from: f64, to: f64) -> String {
    let wall = Layer::heatmap(&side(21), &side(21), |_, y| Some((3.0 - (y - 10.0).abs()).max(0.0)));
    let path = Layer { z: Column::of([0.0, 0.0]), ..Layer::line([(10.0, from), (10.0, to)]) };
    draw(&Plot::default().layers([Layer { mark: MarkKind::Surface, ..wall }, path]))
        .panels
        .remove(0)
        .parts
        .remove(FIRST_LAYER + 1)
}

#[test]
fn a_path_behind_a_surface_is_veiled() {
    assert!(!path_by_a_wall(0.0, 6.0).contains(r#"opacity=".4""#));
    assert!(path_by_a_wall(14.0, 20.0).contains(r#"opacity=".4""#));
}

#[test]
fn three_dimensions_are_right_handed() {
    let line = |x: f64, y: f64, z: f64| json!({"x": [0, x], "y": [0, y], "z": [0, z]});
    let panel =
        &draw(&plot(json!({"layers": [line(1.0, 0.0, 0.0), line(0.0, 1.0, 0.0), line(0.0, 0.0, 1.0)]}))).panels[0];
    let slopes = [0, 1, 2].map(|layer| {
        let ends = &shapes(&panel.parts[FIRST_LAYER + layer])[0];
        libm::atan2(ends[0].y - ends[1].y, ends[1].x - ends[0].x).to_degrees().round()
    });
    // From azimuth −60° and elevation 30°, x runs to (cos 30°, −sin² 30°) and y to (sin 30°, cos 30° sin 30°).
    assert_eq!(slopes, [-16.0, 41.0, 90.0]);
}
