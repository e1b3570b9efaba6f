//! Many frames on the axes of one.

use super::*;
use crate::figure::{COLUMN_WIDTH, multiples};
use crate::findings::{Column, Layer};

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
fn a_frame_names_the_curves_that_it_pushes_out_unless_they_may_go() {
    let pushed_out = |frame: Plot| draw_on(&growth(-0.01), &frame).panels.remove(0).pushed_out;
    assert_eq!(pushed_out(growth(0.5)), ["descent"]);
    assert!(pushed_out(growth(-0.5)).is_empty() && pushed_out(growth(0.5).may_overflow()).is_empty());
    let zoomed = window(100.0, 1.0).layers(growth(-0.01).layers);
    assert!(draw(&zoomed).panels[0].pushed_out.is_empty());
}

#[test]
fn a_graph_against_the_steps_of_a_path_plays_with_it() {
    let beside = |last: f64, x: Axis| {
        let path = window(1.0, 1.0).layer(Layer::line([(0.0, 0.0), (1.0, 1.0)]).played([0, 40]));
        let graph = Plot::new(x, Axis::linear("")).layer(Layer::line([(1.0, 1.0), (10.0, 3.0), (last, 2.0)]));
        draw(&Plot::side_by_side([path, graph])).panels.remove(1).parts.remove(FIRST_LAYER)
    };
    let played = beside(40.0, Axis::linear("step"));
    assert!(played.contains(r#"data-last-step="40""#) && played.contains(r#"data-step-span="1 40""#), "{played}");
    assert!(beside(40.0, Axis::linear("step").range(0.0, 25.0)).contains(r#"data-step-span="1 25""#));
    assert!(beside(40.0, Axis::log("step")).contains(r#"data-steps="1 9 30""#));
    assert!(!beside(41.0, Axis::linear("size")).contains("data-"));
}

#[test]
fn categories_hold_still_unless_a_frame_has_new_ones() {
    let bars = |names: &[&str]| {
        plot(json!({"layers": [{"mark": "bars", "x": names, "y": vec![1; names.len()]}], "y": {"hidden": true}}))
    };
    let on_printed = |names: &[&str]| numerals(&draw_on(&bars(&["a", "b", "c"]), &bars(names)).panels[0]);
    assert_eq!(on_printed(&["c", "a"]), ["a", "b", "c"]);
    assert_eq!(on_printed(&[]), ["a", "b", "c"]);
    assert_eq!(on_printed(&["d", "a"]), ["d", "a"]);
    let refusal = Layout::of(&bars(&["a"]), &typesetter()).unwrap().draw(&growth(0.0), &typesetter()).unwrap_err();
    assert!(refusal.message().contains("at the printed setting it holds categories"), "{refusal}");
}

#[test]
fn a_number_as_a_colour_keeps_its_colour_in_every_frame_and_is_ordered_in_grey() {
    let family = |values: &[f64]| {
        plot(
            json!({"layers": values.iter().map(|it| json!({"x": [0, 1], "y": [0, it], "color": it})).collect::<Vec<_>>()}),
        )
    };
    let greys = |frame: &[f64]| {
        let drawing = draw_on(&family(&[1.0, 2.0, 3.0]), &family(frame));
        let grey = |part: &String| {
            let hex = &part[part.find("color=\"#").unwrap() + 8..];
            (0..3).map(|at| [30, 59, 11][at] * u32::from_str_radix(&hex[2 * at..2 * at + 2], 16).unwrap() / 100).sum()
        };
        drawing.panels[0].parts[FIRST_LAYER..][..frame.len()].iter().map(grey).collect::<Vec<u32>>()
    };
    let [low, middle, high] = greys(&[1.0, 2.0, 3.0])[..] else { panic!() };
    assert!(low + 40 < middle && middle + 40 < high, "{low} {middle} {high}");
    assert_eq!(greys(&[2.0, 9.0]), [middle, high]);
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
    assert!(
        refusal(Plot::default().layer(Layer { x: Column::of([None]), ..Layer::default() })).contains("`layers[0].y`")
    );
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
