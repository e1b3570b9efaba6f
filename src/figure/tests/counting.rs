//! Bars, histograms and boxes, and the axes of names and dates that they stand on.

use itertools::Itertools;

use super::*;
use crate::figure::csv;

/// The left, bottom, right and top of each of the first `count` blocks of a layer, in hundredths of the frame.
fn blocks(panel: &Panel, layer: usize, count: usize) -> Vec<[i32; 4]> {
    let corners = percents(panel, layer).into_iter().take(count);
    corners.map(|corners| [corners[3].0, corners[3].1, corners[1].0, corners[1].1]).collect()
}

/// These columns of the plot's CSV.
fn columns(plot: &Plot, heads: &[&str]) -> Vec<String> {
    let text = csv(plot);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let at =
        heads.iter().map(|head| reader.headers().unwrap().iter().position(|it| it == *head).unwrap()).collect_vec();
    reader.records().flatten().map(|row| at.iter().map(|&at| &row[at]).join(" ")).collect()
}

fn two_layers(stack: bool) -> Plot {
    plot(json!({"y": {"range": [-10, 10]}, "layers": [
        {"mark": "bars", "x": ["a", "b"], "y": [3, 5], "stack": stack},
        {"mark": "bars", "x": ["b", "a"], "y": [-4, 2]},
    ]}))
}

#[test]
fn bars_stand_side_by_side_or_on_one_another() {
    let panel = &draw(&two_layers(false)).panels[0];
    assert_eq!(numerals(panel), ["−10", "−5", "0", "5", "10", "a", "b"]);
    assert_eq!(blocks(panel, 0, 2), [[6, 50, 25, 65], [56, 50, 75, 75]]);
    assert_eq!(blocks(panel, 1, 2), [[75, 30, 94, 50], [25, 50, 44, 60]]);
    let panel = &draw(&two_layers(true)).panels[0];
    assert_eq!(blocks(panel, 1, 2), [[56, 30, 94, 50], [6, 65, 44, 75]]);
}

#[test]
fn bars_start_at_zero_and_with_names_in_y_are_read_from_the_top() {
    let lying = plot(json!({"layers": [{"mark": "bars", "y": ["first", "second"], "x": [100, 105]}]}));
    assert_eq!(blocks(&draw(&lying).panels[0], 0, 2), [[0, 56, 91, 94], [0, 6, 95, 44]]);
    assert_eq!(columns(&lying, &["x", "y"]), ["100.0 first", "105.0 second"]);
}

#[test]
fn layers_of_bars_differ_without_their_colours() {
    let layer = |color: &str| json!({"mark": "bars", "x": [1], "y": [1], "color": color});
    let panel = &draw(&plot(json!({"layers": (["blue", "orange", "green", "red", "sky"].map(layer))}))).panels[0];
    let fill = |part: &String| (part.split("fill-opacity").nth(1).unwrap()[..5].to_owned(), shapes(part).len());
    assert!(panel.parts[FIRST_LAYER..][..5].iter().map(fill).all_unique());
}

fn histogram(samples: &[f64], keys: serde_json::Value) -> Plot {
    let mut layer = json!({"mark": "histogram", "x": samples});
    layer.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    plot(json!({"layers": [layer]}))
}

#[test]
fn a_histogram_counts_as_numpy_does() {
    let bins = |keys| columns(&histogram(&[0.0, 1.0, 1.0, 2.5, 4.0], keys), &["x", "x_end", "y"]);
    assert_eq!(bins(json!({"bins": 4})), ["0.0 1.0 1.0", "1.0 2.0 2.0", "2.0 3.0 1.0", "3.0 4.0 1.0"]);
    assert_eq!(bins(json!({"bins": [0, 2, 10], "density": true})), ["0.0 2.0 0.3", "2.0 10.0 0.05"]);
    let drawn = draw(&histogram(&[0.0, 1.0, 1.0, 4.0], json!({"bins": 2})));
    assert_eq!(blocks(&drawn.panels[0], 0, 2), [[2, 0, 50, 95], [50, 0, 98, 32]]);
}

#[test]
fn bins_by_default_are_round_and_hold_whole_numbers_evenly() {
    let tenths = (0..50).map(|index| 0.13 + f64::from(index) / 70.0).collect_vec();
    assert_eq!(columns(&histogram(&tenths, json!({})), &["x"]).join(" "), "0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8");
    assert_eq!(columns(&histogram(&[1.0, 3.0, 3.0], json!({})), &["x", "y"]), ["0.5 1.0", "1.5 0.0", "2.5 2.0"]);
    let days = plot(json!({"layers": [{"mark": "histogram", "x": ["2024-02-28", "2024-03-01", "2024-03-01"]}]}));
    assert_eq!(columns(&days, &["y"]), ["1.0", "0.0", "2.0"]);
    let names = plot(json!({"layers": [{"mark": "histogram", "x": ["no", "yes", "no"]}]}));
    assert_eq!(columns(&names, &["x", "y"]), ["no 2.0", "yes 1.0"]);
}

#[test]
fn histograms_share_their_bins_and_tell_of_samples_that_none_holds() {
    let pair = plot(
        json!({"layers": [{"mark": "histogram", "x": [0, 1], "bins": 2}, {"mark": "histogram", "x": [4], "bins": 2}]}),
    );
    assert_eq!(columns(&pair, &["x", "y"]), ["0.0 2.0", "2.0 0.0", "0.0 0.0", "2.0 1.0"]);
    let warnings = draw(&histogram(&[-1.0, 0.5, 7.0], json!({"bins": [0, 1]}))).warnings;
    assert_eq!(warnings, ["2 of its 3 samples lie beyond the edges in `bins`, and are not drawn"]);
}

#[test]
fn whiskers_end_at_samples_and_those_beyond_are_marked() {
    let boxed = plot(
        json!({"y": {"range": [0, 100]}, "layers": [{"mark": "box", "x": vec!["a"; 6], "y": [90, 10, 20, 24, 28, 40]}]}),
    );
    let expected = [
        "10.0 lower whisker",
        "21.0 lower quartile",
        "26.0 median",
        "37.0 upper quartile",
        "40.0 upper whisker",
        "90.0 outlier",
    ];
    assert_eq!(columns(&boxed, &["y", "note"]), expected);
    let heights =
        percents(&draw(&boxed).panels[0], 0).concat().into_iter().map(|at| at.1).sorted().dedup().collect_vec();
    assert_eq!(heights, [10, 21, 26, 37, 40, 90]);
}

#[test]
fn dates_are_spaced_by_time_and_seasons_evenly() {
    let across = |x: [&str; 3], scale: &str| {
        let line = plot(json!({"x": {"scale": scale}, "layers": [{"x": x, "y": [0, 1, 0]}]}));
        percents(&draw(&line).panels[0], 0)[0].iter().map(|at| at.0).collect_vec()
    };
    assert_eq!(across(["2024-02-28", "2024-03-01", "2024-03-09"], "linear"), [0, 20, 100]);
    assert_eq!(across(["2024-02-28", "2024-03-01", "2024-03-09"], "category"), [17, 50, 83]);
    assert_eq!(across(["2010-11", "2011-12", "2012-13"], "linear"), [17, 50, 83]);
}

#[test]
fn names_wrap_or_slant_to_keep_clear_and_too_many_are_pointed_out() {
    let panel = |count: usize, name: &str| {
        let names = (0..count).map(|number| format!("{name} {number}")).collect_vec();
        draw(&plot(json!({"y": {"hidden": true}, "layers": [{"mark": "bars", "x": names, "y": vec![1; count]}]})))
            .panels
            .remove(0)
    };
    assert_eq!(numerals(&panel(5, "the long name")).len(), 10);
    assert_eq!(panel(12, "Thermal_Expansion").parts[0].matches("rotate(-45").count(), 12);
    assert!(panel(30, "state").advice.is_empty() && numerals(&panel(30, "state")).len() == 30);
    assert!(panel(90, "state").advice[0].contains("only one category in 3"));
}
