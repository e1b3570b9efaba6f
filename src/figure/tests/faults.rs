//! Plots that make no sense, and what is said of them.

use super::*;
use crate::figure::fault::Verdict;
use crate::figure::validate;
use crate::findings::Layer;

fn verdict(json: &str) -> Verdict {
    validate(&serde_json::from_str(json).unwrap())
}

#[test]
fn faults_are_named_by_path_and_cause() {
    let layers = [
        (r#""x": [1, 2], "y": [1]"#, "y", "its length is 1, but that of `x` is 2"),
        (r#""y": [1]"#, "y", "that of `x` is 0"),
        (r#""x": [1], "y": [1], "low": [0]"#, "low", "the mark `line` does not use `low`"),
        (r#""x": [1], "y": [1], "steps": [0]"#, "steps", "only a line with `play`"),
        (r#""x": [1, 2], "y": [1, 2], "play": true, "steps": [2, 1]"#, "steps", "cannot go down"),
        (r#""mark": "points", "x": [1], "y": [1], "low": [0]"#, "high", "its length is 0"),
        (r#""mark": "band", "x": [1], "high": [1]"#, "low", "its length is 0"),
        (r#""mark": "arrow", "x": [1], "y": [1]"#, "x", "a tail and a head"),
        (r#""mark": "text", "x": [1], "y": [1]"#, "text", "needs `text`"),
        (r#""mark": "text", "text": "a""#, "x", "one point, not 0"),
        (r#""mark": "contour", "x": [1, 1], "y": [1], "z": [[1, 2]]"#, "x", "all rise or all fall"),
        (r#""mark": "heatmap", "x": [1, 2], "y": [1], "z": [[1], [2]]"#, "z", "it has 2 rows"),
        (r#""mark": "heatmap", "x": [1, 2], "y": [1], "z": [[1]]"#, "z[0]", "its length is 1"),
        (r#""mark": "heatmap", "x": [1, 1], "y": [2, 2], "z": [1, 2]"#, "z[1]", "second height at x = 1.0, y = 2.0"),
        (r#""x": [[1]], "y": [1]"#, "x[0]", "found a list"),
        (r#""x": [1], "y": [1], "z": [[1]]"#, "z", "a number for each `x`"),
        (r#""x": ["2024-02-28", "2024-02-29", "2024-02-30"], "y": [1, 2, 3]"#, "x[2]", "not one of the dates"),
        (r#""mark": "bars", "x": ["a", "a"], "y": [1, 2]"#, "x", "it has a twice"),
        (r#""mark": "bars", "x": ["a"], "y": ["b"]"#, "y", "needs numbers along y"),
        (r#""mark": "box", "x": ["a"], "y": [1], "stack": true"#, "stack", "the mark `box` does not use"),
        (r#""mark": "box", "y": [1]"#, "x", "the group of each"),
        (r#""mark": "histogram", "x": [1], "y": [1]"#, "y", "does not use `y`"),
        (r#""mark": "histogram", "x": [1], "bins": 2.5"#, "bins", "cannot be 2.5 bins"),
        (r#""mark": "histogram", "x": [1], "bins": 1e18"#, "bins", "the limit is 10000"),
        (r#""mark": "histogram", "x": [1], "bins": [0, 2, 1]"#, "bins", "rising numbers"),
    ];
    let layers = layers
        .map(|(layer, field, cause)| (format!(r#"{{"layers": [{{{layer}}}]}}"#), format!("layers[0].{field}"), cause));
    let plots = [
        (r#"{"x": {"range": [1, 1]}}"#, "x.range", "must differ"),
        (r#"{"y": {"scale": "log", "range": [0, 1]}}"#, "y.range", "cannot reach 0"),
        (r#"{"y": {"scale": "log"}, "equal_aspect": true}"#, "equal_aspect", "no common unit"),
        (r#"{"x": {"range": [1]}}"#, "x.range", "two ends"),
        (r#"{"x": {"range": [0, 1]}, "layers": [{"x": ["2024-01-01"], "y": [1]}]}"#, "x.range", "holds dates"),
        (r#"{"x": {"scale": "log"}, "layers": [{"x": ["a"], "y": [1]}]}"#, "x.scale", "categories have no logarithm"),
        (r#"{"layers": [{"x": ["a"], "y": [1]}, {"x": [1], "y": [1]}]}"#, "layers[1].x", "holds categories"),
        (r#"{"z": {"scale": "log"}, "layers": [{"color": 0}]}"#, "layers[0].color", "no place on the colour scale"),
        (r#"{"layers": [{"mark": "surface"}, {"x": [1], "y": [1]}]}"#, "layers[1].z", "three dimensions"),
        (r#"{"layers": [{"mark": "surface"}, {"mark": "surface"}]}"#, "layers[1].mark", "one surface"),
        (r#"{"layers": [{"mark": "surface"}], "view": {"elevation": 90}}"#, "view.elevation", "from 5 to 75"),
        (r#"{"view": {}}"#, "view", "three dimensions"),
        (r#"{"panels": [{}, {"panels": [{}]}]}"#, "panels[1].panels", "cannot hold panels"),
        (r#"{"panels": [{}], "layers": [{}]}"#, "layers", "put it in a panel"),
        (r#"{"panels": [{"layers": [{"x": [1]}]}]}"#, "panels[0].layers[0].y", "its length is 0"),
    ];
    let plots = plots.map(|(json, path, cause)| (json.to_owned(), path.to_owned(), cause));
    for (json, path, cause) in layers.into_iter().chain(plots) {
        let fault = verdict(&json).unwrap_err();
        assert!(fault.0 == path && fault.1.contains(cause), "{json}: {fault:?}");
    }
}

#[test]
fn empty_series_gaps_and_reversed_ranges_are_fine() {
    let json = r#"{"y": {"range": [5, 1]}, "layers": [{}, {"x": [1, 2], "y": [null, 1]}, {"mark": "heatmap"}]}"#;
    assert_eq!(verdict(json), Ok(()));
}

#[test]
fn sizes_are_limited() {
    let long = Layer::line((0..=2_000_000).map(|_| (0.0, 0.0)));
    assert!(validate(&Plot::default().layer(long)).unwrap_err().1.contains("2000001 points"));
    assert!(validate(&Plot::default().layers(vec![Layer::default(); 10_001])).is_err());
    assert!(validate(&Plot::side_by_side(vec![Plot::default(); 13])).is_err());
}
