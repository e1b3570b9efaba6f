//! Any valid plot, on the axes of any other: no panic, well-formed XML, and nothing out of bounds.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::figure::COLUMN_WIDTH;
use crate::figure::{csv, multiples, validate};
use crate::findings::{Bins, Column, Layer, MarkKind, Marker, Paint, Scale, Viewpoint};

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
        range: range.map(Column::of),
        ticks: ticks.map(Column::of),
        hidden: false,
    });
    axis.prop_filter("invalid", |axis| validate(&Plot::new(axis.clone(), Axis::default())).is_ok())
}

fn layer() -> impl Strategy<Value = Layer> {
    let marker = select(vec![Marker::Circle, Marker::Star, Marker::Ring]);
    (0..14, vec((number(), number(), number()), 0..12), label(), marker).prop_map(|(kind, rows, label, marker)| {
        let points = rows.iter().map(|&(x, y, _)| (x, y));
        let first = points.clone().next().unwrap_or_default();
        let mut side: Vec<f64> = rows.iter().map(|row| row.0).filter(|x| x.is_finite()).collect();
        side.sort_by(f64::total_cmp);
        side.dedup();
        match kind {
            0 => Layer::line(points).label(label),
            1 => Layer::line(points).marker(marker).played([]),
            2 => Layer::points(points).marker(marker).error_bars(rows.iter().map(|&(_, low, high)| (low, high))),
            3 => Layer { mark: MarkKind::Arrow, ..Layer::line(points.take(rows.len() / 2 * 2)) }.label(label),
            4 => Layer::band(rows.iter().copied()).label(label),
            5 => Layer { mark: MarkKind::Rule, ..Layer::line(points) },
            6 => Layer::text(first, label),
            7 => Layer::contour(&side, &side, Vec::new(), |x, y| x * y + first.1),
            8 => Layer {
                mark: MarkKind::Bars,
                stack: first.0 > 0.0,
                ..Layer::line(side.iter().copied().zip(points.map(|it| it.1)))
            },
            9 => Layer { mark: MarkKind::Box, ..Layer::line(points.map(|(x, y)| (x.signum(), y))) }.label(label),
            10 | 11 => {
                let bins = (kind == 10).then_some(Bins::Count(7.0));
                Layer {
                    mark: MarkKind::Histogram,
                    x: Column::of(points.map(|it| it.0)),
                    bins,
                    density: first.1 > 0.0,
                    ..Layer::default()
                }
            }
            12 => Layer { color: Some(Paint::Scaled(1.0 + rows.len() as f64)), ..Layer::line(points) },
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

/// The same layers over names or dates, either way round.
fn textual_panel() -> impl Strategy<Value = Plot> {
    let date = (1..9999, 1..13, 1..29, 0..24)
        .prop_map(|(year, month, day, hour)| format!("{year:04}-{month:02}-{day:02} {hour:02}:00"));
    let near = (0..3, 0..60, 0..1000)
        .prop_map(|(day, second, part)| format!("2024-01-0{}T00:00:{second:02}.{part:03}", day + 1));
    let name = (label(), 0..200).prop_map(|(label, number)| format!("{label}{number}"));
    let texts = prop_oneof![vec(date, 1..40), vec(near, 1..4), vec(name, 1..90)];
    let marks = select(vec![MarkKind::Line, MarkKind::Points, MarkKind::Bars, MarkKind::Box]);
    (texts, marks, vec(number(), 90), axis(), any::<bool>()).prop_map(|(texts, mark, values, axis, lies)| {
        let keys = Column::Texts(texts.into_iter().unique().map(Some).collect());
        let values = Column::of(values.into_iter().take(keys.len()));
        match lies {
            true => Plot::new(axis, Axis::linear("key")).layer(Layer { mark, x: values, y: keys, ..Layer::default() }),
            false => Plot::new(Axis::linear("key"), axis).layer(Layer { mark, x: keys, y: values, ..Layer::default() }),
        }
    })
}

fn solid_panel() -> impl Strategy<Value = Plot> {
    let view = (-360.0..360.0, 5.0..75.0).prop_map(|(azimuth, elevation)| Some(Viewpoint { azimuth, elevation }));
    ([axis(), axis(), axis()], view, vec(number(), 12), any::<bool>()).prop_map(|([x, y, z], view, values, play)| {
        let side = values.iter().copied().filter(|it| it.is_finite()).sorted_by(f64::total_cmp).dedup().collect_vec();
        let surface = Layer { mark: MarkKind::Surface, ..Layer::heatmap(&side, &side, |x, y| Some(x - y)) };
        let line = Layer {
            z: Column::of(values.clone()),
            play,
            ..Layer::line(values.iter().copied().zip(values.iter().copied().rev()))
        };
        Plot { x, y, z, view, layers: vec![surface, line], ..Plot::default() }
    })
}

fn assert_in_bounds(drawing: &Drawing) {
    let svg = drawing.standalone(COLUMN_WIDTH);
    roxmltree::Document::parse(&svg).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("inf") && !svg.contains(" id="));
    for panel in &drawing.panels {
        assert!(panel.width <= 660.0 && panel.height < 1200.0, "{} by {}", panel.width, panel.height);
        for (index, part) in panel.parts.iter().enumerate() {
            let is_layer =
                (FIRST_LAYER..panel.parts.len() - 1).contains(&index) && !panel.guide.contains(r#""frame":null"#);
            let bounds =
                if is_layer { frame(panel).grown(OVERHANG) } else { Rect::new(0.0, 0.0, panel.width, panel.height) };
            let mut places = shapes(part).into_iter().flatten().chain(words(part).into_iter().map(|(_, at)| at));
            assert!(places.all(|at| bounds.contains(at)), "{part} is not within {bounds:?}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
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
    fn odd_names_dates_and_surfaces_stay_in_bounds(panels in vec(prop_oneof![textual_panel(), solid_panel()], 1..3)) {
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
