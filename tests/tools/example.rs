//! The projects in examples/, built with the `python3` on PATH.

use crate::programs::output_of;
use crate::support::{Scratch, assert_contains};

#[test]
fn the_example_builds_repeats_itself_and_notices_a_wrong_filter() {
    let project = Scratch::copy_of("examples/nile", &["."]);
    let built = project.run(&["build"]).exits(0, &["7 checks passed"]);
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    assert_contains(&project.read("report/nile.html"), &[">0.27<", "Cobb", r#"type="range""#]);
    assert_contains(&output_of(project.root(), "pdftotext", &["report/nile.pdf", "-"]), &["0.0973", "Biometrika"]);
    project.run(&["build", "--locked", "--format", "html"]).succeeds();

    project.edit("kalman.py", "+ q + 1)", "+ 1)");
    project.run(&["check"]).exits(1, &["last_gain", "Durbin and Koopman"]);
}

#[test]
fn the_example_of_the_last_release_prints_the_same_numbers() {
    let project = Scratch::released("example");
    let built = project.run(&["build", "--strict"]).exits(0, &["7 checks passed"]);
    assert!(!built.stdout.contains("moved"), "{}", built.stdout);
    project.both_show("nile", &["0.0973", "Biometrika"]);
}

#[test]
fn the_notebook_course_builds_hides_its_solutions_and_notices_a_wrong_sum() {
    let project = Scratch::copy_of("examples/signals", &["."]);
    project.run(&["build", "--strict", "--edition", "student"]).exits(0, &["2 checks passed"]);
    project.both_show("aliasing", &["reports 3 Hz", "Exercise 1.1", "2.0 turns a second"]);
    project.both_show("gibbs", &["1.17898", "8.9%", "midpoint rule"]);
    project.neither_shows("student/aliasing", &["turns a second", "frames_a_second"]);
    project.neither_shows("student/gibbs", &["midpoint"]);
    project.edit("gibbs.ipynb", "np.arange(1, 2 * terms, 2)", "np.arange(1, terms, 2)");
    project.run(&["check"]).exits(1, &["run `peaks`, value `limit`"]);
}
