//! Data that leaves the frame, has holes, or has no extent.

use super::*;
use crate::findings::{Layer, Marker};

#[test]
fn a_steep_line_leaves_the_frame_where_it_truly_does() {
    let drawing = draw(&window(1.0, 10.0).layer(Layer::line([(0.0, 0.0), (1.0, 100.0)])));
    assert_eq!(percents(&drawing.panels[0], 0), [[(0, 0), (10, 100)]]);
}

#[test]
fn a_reversed_range_flips_the_axis() {
    let plot = Plot::new(Axis::log("u").range(1.0, 1e-4), Axis::linear("y").range(0.0, 1.0));
    let drawing = draw(&plot.layer(Layer::line([(0.1, 0.0), (1e-4, 1.0)])));
    assert_eq!(percents(&drawing.panels[0], 0), [[(25, 0), (100, 100)]]);
}

#[test]
fn values_with_no_place_on_the_axis_are_gaps_with_one_warning() {
    let with = |odd: Option<f64>| {
        let line = Layer::line((0..5).map(f64::from).zip([Some(1.0), Some(10.0), odd, Some(10.0), Some(100.0)]));
        let plot = Plot::new(Axis::linear("x"), Axis::log("y").range(1.0, 100.0));
        draw(&plot.layers([line.clone(), line]))
    };
    let intended = with(None);
    assert_eq!(percents(&intended.panels[0], 0), [[(0, 0), (25, 50)], [(75, 50), (100, 100)]]);
    assert!(intended.warnings.is_empty());
    let log = ", which a log scale cannot show";
    for (odd, reason) in [(0.0, log), (-1.0, log), (f64::NAN, ""), (f64::INFINITY, ""), (f64::NEG_INFINITY, "")] {
        let drawing = with(Some(odd));
        assert_eq!(drawing.panels, intended.panels);
        assert_eq!(drawing.warnings, [format!("`layers[0].y[2]` is {odd:?}{reason}; it and 1 more are left as gaps")]);
    }
}

#[test]
fn data_without_extent_or_with_too_much_gets_labelled_axes() {
    let cases: [&[f64]; 7] =
        [&[3.0, 3.0, 3.0], &[5.0], &[], &[1e-300, 1e10], &[0.3, 0.1 + 0.2], &[1e-300, 2e-300], &[1.5, f64::MAX]];
    for (values, y) in cases.into_iter().flat_map(|values| [(values, Axis::linear("y")), (values, Axis::log("y"))]) {
        let line = Layer::line((0..).map(f64::from).zip(values.iter().copied()));
        let panel = &draw(&Plot::new(Axis::linear("x"), y).layer(line)).panels[0];
        let numerals = words(&panel.parts[0]);
        let of_x = numerals.iter().filter(|(_, at)| at.y > frame(panel).bottom + 10.0).count();
        assert!(of_x >= 2 && numerals.len() - of_x >= 3, "{values:?}: {numerals:?}");
        assert!(numerals.iter().all(|(numeral, _)| numeral.chars().count() < 12), "{numerals:?}");
        assert_eq!(percents(panel, 0).iter().any(|shape| shape.len() > 1), !values.is_empty(), "{values:?}");
    }
}

#[test]
fn whole_steps_get_whole_ticks() {
    let steps = Layer::line([(0.0, 0.5), (1.0, 0.2), (2.0, 0.1)]);
    let panel = &draw(&Plot::new(Axis::linear("step"), Axis::hidden()).layer(steps)).panels[0];
    assert_eq!(numerals(panel), ["0", "1", "2"]);
}

#[test]
fn an_automatic_axis_fits_what_the_other_shows() {
    let plot = |last: f64| {
        let line = Layer::line([(0.0, 0.0), (1.0, 1.0), (2.0, last)]);
        draw(&Plot::new(Axis::linear("x").range(0.0, 1.0), Axis::linear("y")).layer(line))
    };
    assert_eq!(plot(1e9).panels[0].parts[0], plot(1.0).panels[0].parts[0]);
}

#[test]
fn every_mark_is_cut_at_the_frame() {
    let plot = window(10.0, 10.0).layers([
        Layer::band([(-10.0, 5.0, 50.0), (20.0, 5.0, 50.0)]),
        Layer::arrow((5.0, 5.0), (25.0, 15.0)),
        Layer::points([(2.0, 11.0)]).error_bars([(9.0, 13.0)]),
        Layer::vertical_rule(11.0),
        Layer::horizontal_rule(3.0),
        Layer::text((-1.0, 5.0), "out of sight"),
        Layer::contour(&[-20.0, 20.0], &[-20.0, 20.0], vec![5.0], |x, y| x + y),
    ]);
    let panel = &draw(&plot).panels[0];
    let corners = |layer| percents(panel, layer).concat().into_iter().collect::<std::collections::BTreeSet<_>>();
    assert_eq!(corners(0), [(0, 50), (0, 100), (100, 50), (100, 100)].into());
    assert_eq!(percents(panel, 1), [[(50, 50), (100, 75)]]);
    assert_eq!(percents(panel, 2), [[(20, 90), (20, 100)], [(19, 90), (21, 90)]]);
    assert!(corners(3).is_empty());
    assert_eq!(percents(panel, 4), [[(0, 30), (100, 30)]]);
    assert!(words(&panel.parts[FIRST_LAYER + 5]).is_empty());
    assert_eq!(corners(6), [(0, 50), (50, 0)].into());
}

#[test]
fn a_heat_map_fills_its_cells_and_leaves_nulls_blank() {
    let heights = |x: f64, y: f64| (x + y < 4.0).then_some(x);
    let panel = &draw(&Plot::default().layer(Layer::heatmap(&[1.0, 2.0], &[1.0, 2.0], heights))).panels[0];
    let part = &panel.parts[FIRST_LAYER];
    assert!(part.contains("#440154") && part.contains("#fee825"), "{part}");
    let [lowest, highest] = &percents(panel, 0)[..] else { panic!("{part}") };
    assert!(lowest.contains(&(50, 50)) && lowest.contains(&(0, 100)) && !lowest.contains(&(100, 100)), "{lowest:?}");
    assert!([(50, 0), (100, 0), (100, 50), (50, 50)].iter().all(|corner| highest.contains(corner)), "{highest:?}");
    assert!(highest.iter().all(|&(x, y)| x >= 50 && y <= 50), "{highest:?}");
}

#[test]
fn a_played_line_tells_the_step_of_each_point_and_marker() {
    let heights = [Some(5.0), Some(15.0), Some(5.0), None, Some(1.0), Some(2.0)];
    let line = Layer::line((0..).map(f64::from).zip(heights)).played([0, 1, 2, 3, 10, 20]).marker(Marker::Circle);
    let part = &draw(&window(5.0, 10.0).layer(line)).panels[0].parts[FIRST_LAYER];
    for attribute in [r#"last-step="20""#, r#"data-steps="0 0.5 1 0.5 8 10""#, r#"marker-steps="0 2 8 10""#] {
        assert!(part.contains(attribute), "{part}");
    }
}

#[test]
fn a_range_that_leaves_out_all_the_data_is_pointed_out() {
    let advice =
        |layer: Layer| draw(&window(1.0, 1.0).layers([layer, Layer::horizontal_rule(0.5)])).panels.remove(0).advice;
    let expected = "none of the data is in the frame: `y.range` is from 0.0 to 1.0, but there is y = 7.0";
    assert_eq!(advice(Layer::line([(0.0, 7.0), (1.0, 8.0)])), [expected]);
    assert_eq!(advice(Layer::band([(0.0, 7.0, 8.0), (1.0, 7.0, 8.0)])), [expected]);
    assert!(advice(Layer::heatmap(&[5.0, 6.0], &[0.0, 1.0], |x, _| Some(x)))[0].contains("`x.range`"));
    assert!(advice(Layer::line([(-1.0, -1.0), (2.0, 2.0)])).is_empty());
    assert!(advice(Layer::line::<f64>([])).is_empty());
}

#[test]
fn dates_that_were_saved_as_numbers_are_pointed_out() {
    let advice = |label: &str, first: f64| {
        let line = Layer::line([(first, 1.0), (first + 9.0, 2.0)]);
        draw(&Plot::new(Axis::linear(label), Axis::default()).layer(line)).panels.remove(0).advice.concat()
    };
    assert!(advice("Order Date", 45_537.0).contains("dates = \"numbers\"") && !advice("date", 20_240_101.0).is_empty());
    assert!(advice("date", 1990.0).is_empty() && advice("updates", 45_537.0).is_empty());
}

#[test]
fn numbers_in_quotes_are_pointed_out_unless_they_are_meant_as_names() {
    let advice = |x: [&str; 2], scale: &str| {
        draw(&plot(json!({"x": {"scale": scale}, "layers": [{"x": x, "y": [1, 2]}]}))).panels.remove(0).advice.concat()
    };
    assert!(advice(["1", "2.5"], "linear").starts_with("the numbers in `x` are text"));
    assert!(advice(["1", "2.5"], "category").is_empty() && advice(["1", "more"], "linear").is_empty());
}

#[test]
fn markup_in_a_label_stays_text() {
    let text = "<b>&amp; ]]> \"x\"";
    let panel = &draw(&window(1.0, 1.0).title(text)).panels[0];
    assert_eq!(words(&panel.parts[1])[0].0, text);
}
