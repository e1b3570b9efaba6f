//! Where frames, legends and text go.

use super::*;
use crate::figure::COLUMN_WIDTH;
use crate::findings::{Layer, Legend};

#[test]
fn equal_aspect_gives_the_frame_the_shape_of_the_window() {
    for (width, height) in [(6.0, 3.0), (1.0, 1.0), (1.0, 2.0)] {
        let panel = &draw(&window(width, height).equal_aspect()).panels[0];
        assert!((frame(panel).width() / frame(panel).height() - width / height).abs() < 0.002);
        assert!(panel.height < frame(panel).height() + 70.0);
    }
}

#[test]
fn equal_aspect_spaces_ticks_alike_on_both_axes() {
    let drawing = draw(&Plot::side_by_side(vec![window(9.0, 9.0).equal_aspect(); 2]));
    assert_eq!(numerals(&drawing.panels[0]).concat(), "0123456789".repeat(2));
}

#[test]
fn equal_aspect_holds_even_for_a_sliver_of_a_window() {
    for (width, height) in [(1000.0, 10.0), (10.0, 1000.0)] {
        let diagonal = Layer::line([(0.0, 0.0), (10.0, 10.0)]);
        let panel = &draw(&window(width, height).equal_aspect().layer(diagonal)).panels[0];
        let line = &shapes(&panel.parts[FIRST_LAYER])[0];
        assert!(((line[1].x - line[0].x) - (line[0].y - line[1].y)).abs() < 0.2, "{line:?}");
        assert!(frame(panel).width().min(frame(panel).height()) > 60.0);
    }
}

#[test]
fn panels_side_by_side_line_up() {
    let titled = window(2.0, 1.0).equal_aspect().title("A title").layer(Layer::vertical_rule(1.0).label("rule"));
    let drawing = draw(&Plot::side_by_side([titled, window(1.0, 1.0)]));
    let [left, right] = [0, 1].map(|index| frame(&drawing.panels[index]));
    assert!(left.top == right.top && (left.bottom - right.bottom).abs() < 1e-9);
    assert_eq!(drawing.size(COLUMN_WIDTH), (660.0, drawing.panels[1].height));
}

#[test]
fn a_long_legend_takes_a_blank_corner_or_else_goes_above() {
    let fan = |layer: fn(Layer) -> Layer| {
        let line = |number: u8| {
            Layer::line([(0.0, 0.0), (1.0, f64::from(number) / 8.0)]).label(format!("the method number {number}"))
        };
        window(1.0, 1.0).layers((1..=4).map(line).map(layer))
    };
    let legend = |plot: Plot| {
        let panel = &draw(&plot).panels[0];
        let (frame, entries) = (frame(panel), words(panel.parts.last().unwrap()));
        let inside = entries.iter().filter(|(_, at)| frame.contains(*at) && at.y < frame.centre().y).count();
        (inside, entries.iter().filter(|(_, at)| at.y < frame.top).count())
    };
    assert_eq!(legend(fan(|line| line)), (4, 0));
    assert_eq!(legend(fan(|line| line).legend(Legend::Above)), (0, 4));
    assert_eq!(legend(fan(|line| line).legend(Legend::None)), (0, 0));
    assert_eq!(legend(fan(|line| line.played([]))), (0, 4));
    assert_eq!(legend(fan(|line| line).layer(Layer::horizontal_rule(0.9))), (0, 4));
}

#[test]
fn text_keeps_off_lines_and_other_text_and_inside_the_frame() {
    let texts = [(0.5, 0.5), (0.5, 0.5), (1.0, 1.0)].map(|at| Layer::text(at, "some words"));
    let panel = &draw(&window(1.0, 1.0).layers(texts).layer(Layer::horizontal_rule(0.5))).panels[0];
    let [first, second, cornered] = [0, 1, 2].map(|layer| words(&panel.parts[FIRST_LAYER + layer])[0].1);
    let frame = frame(panel);
    assert!(first.y < frame.centre().y - 3.0 && second.y > frame.centre().y + 12.0, "{first:?} {second:?}");
    assert!(cornered.x < frame.right - 30.0 && cornered.y > frame.top + 12.0, "{cornered:?}");
}

#[test]
fn text_that_must_cover_something_covers_faint_lines() {
    let level = |y: f64| Layer::line([(0.0, y), (1.0, y)]);
    let faint = (5..20).flat_map(|step| [-0.007, 0.007].map(|stride| level(0.5 + stride * f64::from(step)).faint()));
    let plot = window(1.0, 1.0).layer(Layer::text((0.5, 0.5), "100")).layer(level(0.5)).layers(faint);
    let panel = &draw(&plot).panels[0];
    let at = words(&panel.parts[FIRST_LAYER])[0].1;
    assert!(at.y < frame(panel).centre().y - 3.0, "{at:?}");
}
