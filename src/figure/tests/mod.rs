//! Whole figures, judged by reading their SVG back.

mod awkward_data;
mod counting;
mod faults;
mod frames;
mod grids;
mod odd_plots;
mod placement;
mod plotters_limits;

use serde_json::json;

use super::drawing::Panel;
use super::geometry::{Point, Rect, point};
use super::path::UNITS_PER_PX;
use super::{Drawing, Layout};
use crate::findings::{Axis, Plot};
use crate::math::Typesetter;

/// The axes and their labels come before the first layer.
const FIRST_LAYER: usize = 2;

fn typesetter() -> Typesetter {
    Typesetter::default()
}

fn draw_on(printed: &Plot, frame: &Plot) -> Drawing {
    Layout::of(printed, &typesetter()).unwrap().draw(frame, &typesetter()).unwrap()
}

fn draw(plot: &Plot) -> Drawing {
    draw_on(plot, plot)
}

fn plot(json: serde_json::Value) -> Plot {
    serde_json::from_value(json).unwrap()
}

fn window(width: f64, height: f64) -> Plot {
    Plot::new(Axis::linear("x").range(0.0, width), Axis::linear("y").range(0.0, height))
}

/// The points of each subpath in path data, in px.
fn subpaths(data: &str) -> Vec<Vec<Point>> {
    let mut subpaths: Vec<Vec<Point>> = Vec::new();
    let mut at = point(0.0, 0.0);
    let arguments = data.split(char::is_alphabetic).skip(1);
    for (command, arguments) in data.matches(char::is_alphabetic).zip(arguments) {
        let arguments = arguments.replace('-', " -");
        let numbers: Vec<_> = arguments.split_whitespace().map(|n| n.parse::<f64>().unwrap() / UNITS_PER_PX).collect();
        let moves = match command {
            "m" | "l" => numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect(),
            "h" => vec![(numbers[0], 0.0)],
            "v" => vec![(0.0, numbers[0])],
            "a" => vec![(numbers[5], numbers[6])],
            "z" => Vec::new(),
            other => panic!("unknown command {other}"),
        };
        subpaths.extend((command == "m").then(Vec::new));
        let subpath = subpaths.last_mut().unwrap();
        for (across, down) in moves {
            at = at.moved(across, down);
            subpath.push(at);
        }
        at = if command == "z" { subpath[0] } else { at };
    }
    subpaths
}

/// The subpaths of all the paths in a part.
fn shapes(part: &str) -> Vec<Vec<Point>> {
    let xml = roxmltree::Document::parse(part).unwrap();
    xml.descendants().filter_map(|node| node.attribute("d")).flat_map(subpaths).collect()
}

/// Each line of text in a part, with the start of its baseline or its middle, as it is anchored.
fn words(part: &str) -> Vec<(String, Point)> {
    let xml = roxmltree::Document::parse(part).unwrap();
    let lines = xml.descendants().filter(|node| node.has_tag_name("text")).map(|line| {
        let [x, y] = ["x", "y"].map(|name| line.attribute(name).unwrap().parse::<f64>().unwrap() / UNITS_PER_PX);
        (line.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect(), point(x, y))
    });
    lines.collect()
}

/// Read from the two axis lines, so both must be shown.
fn frame(panel: &Panel) -> Rect {
    let xml = roxmltree::Document::parse(&panel.parts[0]).unwrap();
    let axis = xml.descendants().find(|node| node.attribute("class") == Some("tint-axis")).unwrap();
    let lines = subpaths(axis.attribute("d").unwrap());
    let [across, up] = [|way: Point| way.x.abs(), |way: Point| way.y.abs()].map(|length| {
        let ways = lines.iter().map(|line| (line, length(line[1].moved(-line[0].x, -line[0].y)).round()));
        ways.rev().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
    });
    Rect { left: across[0].x, bottom: across[0].y, right: across[1].x, top: up[0].y.min(up[1].y) }
}

/// The subpaths of a layer in hundredths of the frame, from its bottom left.
fn percents(panel: &Panel, layer: usize) -> Vec<Vec<(i32, i32)>> {
    let frame = frame(panel);
    let percent = |at: &Point| {
        let (across, up) = ((at.x - frame.left) / frame.width(), (frame.bottom - at.y) / frame.height());
        ((100.0 * across).round() as i32, (100.0 * up).round() as i32)
    };
    shapes(&panel.parts[FIRST_LAYER + layer]).iter().map(|shape| shape.iter().map(percent).collect()).collect()
}

/// The labels of the ticks.
fn numerals(panel: &Panel) -> Vec<String> {
    words(&panel.parts[0]).into_iter().map(|(numeral, _)| numeral).collect()
}

#[test]
fn the_example_in_the_manual_draws() {
    let manual = include_str!("../../../docs/plots.md");
    let example = manual.split("```").nth(1).and_then(|block| block.strip_prefix("json")).unwrap();
    let drawing = draw(&serde_json::from_str(example).unwrap());
    assert_eq!(words(drawing.panels[0].parts.last().unwrap()).len(), 2);
    assert!(drawing.warnings.is_empty());
}

#[test]
fn a_fault_in_a_label_is_an_error_that_quotes_it() {
    let error = Layout::of(&window(1.0, 1.0).title(r"$\alhpa$"), &typesetter()).err().unwrap();
    assert!(error.message().starts_with(r"in the label `$\alhpa$`: "), "{error}");
}
