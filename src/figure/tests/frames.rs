//! Many frames on the axes of one.

use super::*;
use crate::figure::{COLUMN_WIDTH, multiples};
use crate::findings::Layer;

fn growth(rate: f64) -> Plot {
    let curve = Layer::line((0..=1000).map(|step| (f64::from(step), libm::exp(rate * f64::from(step)))));
    Plot::new(Axis::linear("step"), Axis::linear("loss")).layer(curve.label("descent"))
}

#[test]
fn a_diverging_frame_leaves_the_picture_and_changes_only_its_own_part() {
    let (printed, diverging) = (draw(&growth(-0.01)), draw_on(&growth(-0.01), &growth(0.5)));
    let same = printed.panels[0].parts.iter().zip(&diverging.panels[0].parts).map(|(a, b)| a == b);
    assert_eq!(same.collect::<Vec<_>>(), [true, true, false, true]);
    assert_eq!(percents(&diverging.panels[0], 0), [[(0, 95), (0, 100)]]);
}

#[test]
fn contours_do_not_depend_on_the_frames_drawn_before() {
    let side = [0.0, 0.5, 1.0];
    let bowl =
        |slope: f64| window(1.0, 1.0).layer(Layer::contour(&side, &side, Vec::new(), |x, y| 1.0 + slope * x + y));
    let frames = [bowl(1.0), bowl(50.0), bowl(50.0).color_scale(Axis::log("")), bowl(1.0)];
    let layout = Layout::of(&frames[0], &typesetter()).unwrap();
    let drawings = frames.each_ref().map(|frame| layout.draw(frame, &typesetter()).unwrap());
    assert_eq!(drawings, frames.each_ref().map(|frame| draw_on(&frames[0], frame)));
    assert!(drawings[0] != drawings[1] && drawings[1] != drawings[2]);
}

#[test]
fn a_smooth_curve_takes_few_bytes() {
    let part = &draw(&growth(-0.01)).panels[0].parts[FIRST_LAYER];
    assert!(part.len() < 400, "{part}");
}

#[test]
fn a_frame_brings_its_own_labels_and_legend() {
    let other = Plot::new(Axis::linear("time"), Axis::linear("error"));
    let other = other.layers((1..=12).map(|number| Layer::line([(0.0, 0.0)]).label(format!("method {number}"))));
    let panel = &draw_on(&growth(-0.01), &other).panels[0];
    assert_eq!(words(&panel.parts[1]).into_iter().map(|(word, _)| word).collect::<Vec<_>>(), ["time", "error"]);
    assert_eq!(words(panel.parts.last().unwrap()).len(), 12);
}

#[test]
fn a_frame_that_cannot_go_on_the_printed_axes_is_refused() {
    let layout = Layout::of(&growth(0.0), &typesetter()).unwrap();
    let refusal = |plot: Plot| layout.draw(&plot, &typesetter()).unwrap_err().message().to_owned();
    assert!(refusal(Plot::side_by_side([growth(0.0), growth(0.0)])).contains("number of panels is 2"));
    assert!(refusal(Plot::default().layer(Layer::heatmap(&[1.0], &[1.0], |x, _| Some(x)))).contains("no colour scale"));
    assert!(refusal(Plot::default().layer(Layer { x: vec![None], ..Layer::default() })).contains("`layers[0].y`"));
}

#[test]
fn the_children_of_a_panel_are_its_parts() {
    let panel = &draw(&growth(-0.01)).panels[0];
    let svg = panel.svg();
    let xml = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(xml.root_element().children().map(|child| &svg[child.range()]).collect::<Vec<_>>(), panel.parts);
}

#[test]
fn small_multiples_share_axes_and_one_legend() {
    let settings = [("slow", -0.001), ("fast", -0.1), ("wild", 0.1)].map(|(title, rate)| (title.into(), growth(rate)));
    let drawing = multiples(&growth(-0.01), &settings, &typesetter()).unwrap();
    let [legend, panels @ ..] = &drawing.panels[..] else { panic!() };
    assert_eq!(drawing.size(COLUMN_WIDTH), (COLUMN_WIDTH, legend.height + panels[0].height));
    assert_eq!(drawing.standalone(COLUMN_WIDTH).matches("descent").count(), 1);
    for (panel, (title, _)) in panels.iter().zip(&settings) {
        assert_eq!((&panel.parts[0], &words(&panel.parts[1])[0].0), (&panels[0].parts[0], title));
    }
}

#[test]
fn multiples_of_several_panels_take_a_row_each_and_keep_legends_that_differ() {
    let pair =
        |name: &str| Plot::side_by_side([growth(0.0), window(1.0, 1.0).layer(Layer::vertical_rule(0.5).label(name))]);
    let settings = ["first", "second"].map(|name| (format!("{name} row"), pair(name)));
    let drawing = multiples(&pair("printed"), &settings, &typesetter()).unwrap();
    assert_eq!(drawing.panels.iter().map(|panel| panel.width).collect::<Vec<_>>(), [660.0, 330.0, 330.0].repeat(2));
    assert_eq!(words(drawing.panels[5].parts.last().unwrap())[0].0, "second");
}
