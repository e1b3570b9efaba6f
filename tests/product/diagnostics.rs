//! One build says all that there is to say, in order, and every build says it again.

use crate::notes::{LAB, book};
use crate::support::{Outcome, Scratch, assert_contains};

const WRONG_CHECK: &str = "[[check]]\nrun = 'bowl'\nsource = 'A guess'\nexpect.steps = 1";

/// typst warns of the `foreignObject`, and draws the text beside it.
const DIAGRAM: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><switch><foreignObject
    width="9" height="9"/><text y="15">a</text></switch></svg>"#;

fn two_chapters(first: &str, second: &str) -> Scratch {
    let notes = book(first);
    notes.write("another.md", second);
    notes.edit("companion.toml", "\"one.md\"]", "\"one.md\", \"another.md\"]\nreferences = 'checks.toml'");
    notes.write("checks.toml", WRONG_CHECK.replace("= 1", "= 688"));
    notes
}

#[track_caller]
fn assert_in_order(outcome: &Outcome, phrases: &[&str]) {
    assert_contains(&outcome.stderr, phrases);
    assert!(phrases.iter().map(|phrase| outcome.stderr.find(phrase)).is_sorted(), "{}", outcome.stderr);
}

fn count(outcome: &Outcome, severity: &str) -> usize {
    outcome.stderr.lines().filter(|line| line.starts_with(&format!("{severity}:"))).count()
}

#[test]
fn errors_of_the_project_a_run_and_every_chapter_come_at_once() {
    let notes = two_chapters("{{ bowl.step }}", "$\\nonsense$");
    notes.write("lab.json", "{");
    notes.edit("companion.toml", "[run.bowl]", "words.figur = 'Bild'\n[run.bowl]");
    let outcome = notes.run(&["build", "--format", "html"]).exits(2, &[]);
    assert_in_order(&outcome, &["`figur`", "run `lab`", "one.md:1:", "another.md:1:"]);
    assert_eq!(count(&outcome, "error"), 4, "{}", outcome.stderr);
}

#[test]
fn a_run_that_failed_is_not_blamed_again_where_it_is_used() {
    let notes = two_chapters("{{ lab.tiny }}\n\n![](plot:lab.fit){#fig-a}", "See @fig-a.");
    notes.write("checks.toml", "[[check]]\nrun = 'lab'\nsource = 'S'\nexpect.minus = -3");
    notes.write("lab.json", "{");
    for command in ["build", "check"] {
        let outcome = notes.run(&[command]).exits(2, &["run `lab`"]);
        assert_eq!(count(&outcome, "error"), 1, "{}", outcome.stderr);
    }
}

#[test]
fn no_command_starts_for_a_build_whose_chapter_cannot_be_read() {
    let notes = two_chapters("{{ bowl.step }}", "");
    notes.write("another.md", b"caf\xe9");
    let trace = tempfile::tempdir().unwrap();
    let started = trace.path().join("started");
    notes.write("lab.sh", format!("touch '{}'; cat lab.json", started.display()));
    notes.edit("companion.toml", "[\"cat\", \"lab.json\"]", "['sh', 'lab.sh']");
    notes.run(&["build"]).exits(2, &["another.md:1:4", "one.md:1:"]);
    assert!(!started.exists());
    notes.run(&["check"]).exits(2, &["another.md:1:4", "1 check passed, 0 failed; 2 errors."]);
    assert!(started.exists());
}

#[test]
fn a_failed_check_and_a_chapters_error_are_both_shown() {
    let notes = two_chapters("{{ bowl.step }}", "Fine.");
    notes.write("checks.toml", WRONG_CHECK);
    notes.run(&["build"]).exits(1, &["one.md:1:", "check failed", "1 of 1 check failed"]);
    let outcome = notes.run(&["check", "--json", "--junit", "out.xml"]).exits(1, &["one.md:1:", "check failed"]);
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!([&report["failed"], &report["errors"]], [1, 1]);
    assert_contains(&notes.read("out.xml"), &[r#"tests="2" failures="1" errors="1""#]);
}

#[test]
fn strict_fails_on_a_warning_and_publishes_nothing() {
    let notes = two_chapters("Text.\n\n[^unused]: A note.", "Fine.");
    notes.run(&["build", "--strict", "--format", "html"]).exits(2, &["one.md:3:", "1 warning", "--strict"]);
    notes.run(&["check", "--strict"]).exits(2, &["one.md:3:", "--strict", "1 check passed"]);
    assert!(notes.outputs().is_empty());
    notes.run(&["check"]).exits(0, &["one.md:3:"]);
    notes.run(&["build", "--format", "html"]).exits(0, &["one.md:3:"]);
}

#[test]
fn every_figure_that_cannot_be_drawn_is_reported() {
    let notes = two_chapters("![](plot:lab.fit)", "![](plot:lab.fit+bowl.path)");
    notes.write("lab.json", LAB.replace(r#""y": {"label": "error"}"#, r#""y": {"label": "$\\nonsense$"}"#));
    notes.run(&["build", "--format", "html"]).exits(2, &["one.md:1:", "another.md:1:"]);
}

#[test]
fn a_crash_at_one_setting_is_told_in_every_build_until_it_is_mended() {
    let notes = book("![](plot:lab.fit)");
    notes.edit("companion.toml", "[\"cat\", \"lab.json\"]", "['sh', 'lab.sh']\nparams.n = 1\nsliders.n = [1, 2, 3]");
    notes.write("lab.sh", "grep -q '\"n\":3' || exec cat lab.json\necho out of memory >&2; exit 1");
    let build = |more: &[&str]| notes.run(&[&["build", "--format", "html"], more].concat());
    let warning = ["run `lab` failed at 1 of its 3 settings", "at n = 3: ", "out of memory"];
    assert_eq!(count(&build(&[]).exits(0, &warning), "warning"), 1);
    assert!(!build(&[]).exits(0, &warning).stderr.contains("Computing frames"));
    notes.edit("one.md", "![]", "![A caption.]");
    assert!(!build(&["--strict"]).exits(2, &warning).stderr.contains("Computing frames"));
    build(&[]).exits(0, &warning);
    std::fs::remove_dir_all(notes.path(".companion/cache")).unwrap();
    build(&[]).exits(0, &warning);
    notes.write("lab.sh", "cat lab.json");
    build(&["--strict"]).succeeds();
}

#[test]
fn typsts_warning_is_told_once_in_every_build_at_the_line_where_the_picture_now_is() {
    let notes = book("Text.\n\nA ![diagram](d.svg) in a sentence.\n");
    notes.write("d.svg", DIAGRAM);
    let warns_at = |place: &str, arguments: &[&str]| {
        let outcome = notes.run(arguments).exits(0, &[]);
        let warnings: Vec<&str> = outcome.stderr.split("warning: typst: ").skip(1).collect();
        assert_eq!(warnings.len(), 1, "{}", outcome.stderr);
        assert_contains(warnings[0], &["foreign object", place, "might render incorrectly"]);
        outcome.stderr.contains("Typesetting")
    };
    assert!(warns_at("one.md:3:", &["build", "--edition", "student"]));
    notes.edit("one.md", "Text.", "Text.\n\n");
    assert!(!warns_at("one.md:5:", &["build"]));
    std::fs::remove_dir_all(notes.path(".companion/cache")).unwrap();
    assert!(warns_at("one.md:5:", &["build"]));
}

#[test]
fn typsts_errors_in_all_chapters_come_at_once() {
    let notes = two_chapters("Text.\n\n![A.](a.png)", "![B.](a.png)");
    notes.write("a.png", b"\x89PNG\r\n\x1a\n and nothing of a picture");
    let outcome = notes.run(&["build"]).exits(2, &["one.md:3:", "another.md:1:"]);
    assert_eq!(count(&outcome, "error"), 2, "{}", outcome.stderr);
}

#[test]
fn a_character_that_no_font_has_stops_only_a_pdf_that_would_show_it() {
    let notes =
        book("Thanks to 李明 and 王.\n\n[Well done 🦀]{.content-visible when-format=\"html\"}\n\n![](plot:lab.fit)");
    notes.write("lab.json", LAB.replace(r#""label": "error""#, r#""label": "误差""#));
    notes.run(&["build", "--format", "html", "--strict"]).succeeds();
    assert_contains(&notes.markup("one"), &["李明", "🦀", "误差"]);
    let outcome = notes.run(&["build"]).exits(2, &["`李`", "one.md:1:11", "`王`", "one.md:5:"]);
    assert_eq!(count(&outcome, "error"), 3, "{}", outcome.stderr);

    notes.write("one.md", "[Well done 🦀]{.content-visible when-format=\"html\"}");
    notes.run(&["build", "--strict"]).succeeds();
    notes.write("one.md", "`漢`\n\n$\\text{漢}$");
    notes.run(&["build"]).exits(2, &["one.md:1:2", "one.md:3:8", "U+6F22"]);
    notes.write("one.md", "A bell: \u{7}");
    notes.run(&["build", "--format", "html"]).exits(2, &["U+0007", "one.md:1:9"]);
}
