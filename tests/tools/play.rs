//! `play.js` in a real browser.

use crate::programs::title_in_chromium;

const SCRIPT: &str = include_str!("../../templates/theme/play.js");

/// Leaves the frame after step 0, is back at step 2, has a gap at step 3, and runs from step 10 to step 20.
const LINE: &str = "m0 100 50-100m100 0 50 100m200 80h100";
const MARKERS: &str = "m0 100h1m199 0h1m199 80h1m99 0h1";

/// For each step, what `showUpTo` leaves: the line, the number of markers, and the head.
fn played(steps: &str) -> Vec<String> {
    let page = format!(
        r#"<!doctype html>
        <svg><g data-last-step="20">
          <path stroke-width="14" d="{LINE}" data-steps="0 0.5 1 0.5 8 10"/>
          <path d="{MARKERS}" data-marker-steps="0 2 8 10"/>
        </g></svg>
        <svg><g><path d="m0 0h9"/></g></svg>
        <script>{SCRIPT}</script>
        <script>
          const [svg, still] = document.querySelectorAll("svg");
          const data = (selector) => svg.querySelector(selector)?.getAttribute("d") ?? "none";
          const states = [{steps}].map((step) => {{
            showUpTo(svg, step);
            return [data("[data-steps]"), data("[data-marker-steps]").split("m").length - 1, data(".play-head")];
          }});
          document.title = [[lastStep(svg), lastStep(still)], ...states].map((state) => state.join(", ")).join(";");
        </script>"#
    );
    title_in_chromium(&page).split(';').map(str::to_owned).collect()
}

#[test]
fn a_line_with_a_span_of_steps_grows_evenly_from_left_to_right() {
    let page = format!(
        r#"<!doctype html>
        <svg><g data-last-step="30"><path d="m0 0 100 50h300" data-step-span="10 30"/></g></svg>
        <script>{SCRIPT}</script>
        <script>
          const shown = (step) => (showUpTo(document.querySelector("svg"), step), document.querySelector("path").getAttribute("d"));
          document.title = [5, 15, 20, 30].map(shown).join(";");
        </script>"#
    );
    assert_eq!(title_in_chromium(&page), ";M0 0L100 50;M0 0L100 50L200 50;M0 0L100 50L400 50");
}

#[test]
fn the_head_follows_a_line_through_clipping_and_gaps() {
    let expected = [
        "20, 0",
        "M0 100, 1, M0 100h1",
        "M0 100L50 0, 1, none",
        "M0 100L50 0M150 0L200 100, 2, M200 100h1",
        "M0 100L50 0M150 0L200 100, 2, none",
        "M0 100L50 0M150 0L200 100M400 180L450 180, 3, M450 180h1",
        "M0 100L50 0M150 0L200 100M400 180L500 180, 4, M500 180h1",
        &format!("{LINE}, 4, none"),
    ];
    assert_eq!(played("0, 1, 2, 3, 15, 99, null"), expected);
}
