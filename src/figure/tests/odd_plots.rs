//! Any valid plot, on the axes of any other: no panic, well-formed XML, and nothing out of bounds.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::figure::COLUMN_WIDTH;
use crate::figure::{csv, multiples};
use crate::findings::{Layer, Mark, Marker, Scale};

/// Markers are centred within the frame, and may overhang it by this much.
const OVERHANG: f64 = 7.0;

fn number() -> impl Strategy<Value = f64> {
    let extremes =
        vec![0.0, -0.0, 1.0, 1.0 + f64::EPSILON, 5e-324, 1e-300, 1e300, f64::MAX, f64::MIN, f64::INFINITY, f64::NAN];
    prop_oneof![5 => -10.0..10.0, 1 => select(extremes), 1 => any::<f64>()]
}

fn label() -> impl Strategy<Value = String> {
    let samples = ["", " ", "loss", "$x^2_i$ per step", "<&\">\u{7}", &"long ".repeat(60), &"w".repeat(150)];
    select(samples.map(String::from).to_vec())
}

fn axis() -> impl Strategy<Value = Axis> {
    let parts = (label(), any::<bool>(), option::of([number(), number()]), option::weighted(0.1, vec(number(), 0..4)));
    let axis = parts.prop_map(|(label, is_log, range, ticks)| Axis {
        label,
        scale: if is_log { Scale::Log } else { Scale::Linear },
        range,
        ticks,
        hidden: false,
    });
    axis.prop_filter("invalid", |axis| Plot::new(axis.clone(), Axis::default()).validate().is_ok())
}

fn layer() -> impl Strategy<Value = Layer> {
    let marker = select(vec![Marker::Circle, Marker::Star, Marker::Ring]);
    (0..9, vec((number(), number(), number()), 0..12), label(), marker).prop_map(|(kind, rows, label, marker)| {
        let points = rows.iter().map(|&(x, y, _)| (x, y));
        let first = points.clone().next().unwrap_or_default();
        let mut side: Vec<f64> = rows.iter().map(|row| row.0).filter(|x| x.is_finite()).collect();
        side.sort_by(f64::total_cmp);
        side.dedup();
        match kind {
            0 => Layer::line(points).label(label),
            1 => Layer::line(points).marker(marker).played([]),
            2 => Layer::points(points).marker(marker).error_bars(rows.iter().map(|&(_, low, high)| (low, high))),
            3 => Layer { mark: Mark::Arrow, ..Layer::line(points.take(rows.len() / 2 * 2)) }.label(label),
            4 => Layer::band(rows.iter().copied()).label(label),
            5 => Layer { mark: Mark::Rule, ..Layer::line(points) },
            6 => Layer::text(first, label),
            7 => Layer::contour(&side, &side, Vec::new(), |x, y| x * y + first.1),
            _ => Layer::heatmap(&side, &side, |x, y| (x != y).then_some(x / y)),
        }
    })
}

fn panel() -> impl Strategy<Value = Plot> {
    let parts = (option::of(label()), [axis(), axis(), axis()], any::<bool>(), vec(layer(), 0..5));
    parts.prop_map(|(title, [x, y, z], equal, layers)| Plot {
        title,
        equal_aspect: equal && x.scale == y.scale,
        x,
        y,
        z,
        layers,
        ..Plot::default()
    })
}

fn assert_in_bounds(drawing: &Drawing) {
    let svg = drawing.standalone(COLUMN_WIDTH);
    roxmltree::Document::parse(&svg).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("inf") && !svg.contains(" id="));
    for panel in &drawing.panels {
        assert!(panel.width <= 660.0 && panel.height < 1200.0, "{} by {}", panel.width, panel.height);
        for (index, part) in panel.parts.iter().enumerate() {
            let is_layer = (FIRST_LAYER..panel.parts.len() - 1).contains(&index);
            let bounds =
                if is_layer { frame(panel).grown(OVERHANG) } else { Rect::new(0.0, 0.0, panel.width, panel.height) };
            let mut places = shapes(part).into_iter().flatten().chain(words(part).into_iter().map(|(_, at)| at));
            assert!(places.all(|at| bounds.contains(at)), "{part} is not within {bounds:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn odd_plots_stay_in_bounds(panels in vec(panel(), 1..4)) {
        let plot = Plot::side_by_side(panels);
        assert_in_bounds(&draw(&plot));
        prop_assert!(csv::Reader::from_reader(csv(&plot).as_bytes()).records().all(|row| row.is_ok()));
    }

    #[test]
    fn odd_frames_stay_in_bounds_on_other_axes(printed in panel(), frame in panel(), title in label()) {
        let printed = printed.layer(Layer::heatmap(&[], &[], |_, _| None));
        assert_in_bounds(&draw_on(&printed, &frame));
        assert_in_bounds(&multiples(&printed, &vec![(title, frame); 3], &typesetter()).unwrap());
    }
}
