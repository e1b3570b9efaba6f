//! The cache, repeatability, and the record of printed numbers.

use std::collections::BTreeMap;
use std::time::SystemTime;

use crate::notes::{book, built};
use crate::support::{Outcome, Scratch, assert_contains};

const CHAPTER: &str = "# One\n\nIt takes {{ bowl.steps }} steps\nto {{ bowl.final_loss | sig(n=2) }}, at {{ bowl.params.eta }}.\n\n![Fit.](plot:lab.fit){#fig-fit}\n";

fn modified(notes: &Scratch, folder: &str) -> BTreeMap<String, SystemTime> {
    notes
        .snapshot(&[folder])
        .into_keys()
        .map(|name| (name.clone(), notes.path(&name).metadata().unwrap().modified().unwrap()))
        .collect()
}

fn with_slider() -> Scratch {
    let notes = book(&format!("{CHAPTER}\n![Path.](plot:bowl.path){{print=\"eta=0.2; eta=1\"}}\n"));
    notes.edit(
        "companion.toml",
        "\"descent\"",
        "\"descent\"\nreadouts = [\"steps\"]\nsliders.eta = { from = 0.2, to = 1, step = 0.4 }",
    );
    notes
}

#[test]
fn only_what_changed_is_done_again() {
    let notes = with_slider();
    notes.run(&["build"]).exits(0, &["(2 computed, 0 cached)"]);
    let (figures, report) = (modified(&notes, "figures"), modified(&notes, "report"));
    let unchanged = notes.run(&["build"]).exits(0, &["(0 computed, 2 cached)"]);
    assert!(!unchanged.stderr.contains("Typesetting"));
    assert_eq!(modified(&notes, "report"), report);

    notes.edit("one.md", "It takes", "It needs");
    let reworded = notes.run(&["build"]).exits(0, &["(0 computed, 2 cached)"]);
    assert!(!reworded.stderr.contains("Computing frames"));
    assert_eq!(modified(&notes, "figures"), figures);
    notes.both_show("one", &["It needs 688 steps"]);

    notes.edit("companion.toml", "\"descent\"", "\"descent\"\nparams.optimiser = \"momentum\"");
    notes.run(&["build"]).exits(0, &["(1 computed, 1 cached)", "one.md:3  bowl.steps: 688 → 144"]);
}

#[test]
fn an_edit_to_an_imported_file_reaches_every_chapter() {
    let notes = book("A {{ lab.answer }}.");
    notes.write("two.md", "B {{ lab.answer }}.");
    notes.edit("companion.toml", "\"one.md\"", "\"one.md\", \"two.md\"");
    notes.edit("companion.toml", "\"cat\", \"lab.json\"", "\"sh\", \"lab.sh\"");
    notes.write("lab.sh", ". ./lib/model.sh\necho \"{\\\"values\\\": {\\\"answer\\\": $ANSWER}}\"");
    for answer in [41, 42] {
        notes.write("lib/model.sh", format!("ANSWER={answer}"));
        notes.run(&["build"]).succeeds();
        notes.both_show("one", &[&format!("A {answer}.")]);
        notes.both_show("two", &[&format!("B {answer}.")]);
    }
}

/// A book whose command takes its answer from the environment, which the cache does not track.
fn untracked() -> (Scratch, impl Fn(&Scratch, &str, &[&str])) {
    let notes = book("It is {{ lab.answer }}.\n\n![Fit.](plot:lab.fit)\n");
    notes.edit("companion.toml", "\"cat\", \"lab.json\"", "\"sh\", \"lab.sh\"");
    let findings = r#"{"values": {"answer": %s}, "plots": {"fit": {"x": {"label": "x"}, "y": {"label": "height %s"},
        "layers": [{"mark": "line", "x": [1, 2], "y": [3, 4]}]}}}"#;
    notes.write("lab.sh", format!("printf '{findings}' $ANSWER $ANSWER"));
    let build = |notes: &Scratch, answer: &str, options: &[&str]| {
        Outcome::from(notes.command(&["build"]).args(options).env("ANSWER", answer).output().unwrap()).succeeds();
    };
    (notes, build)
}

#[test]
fn results_from_no_cache_replace_the_cached_ones() {
    let (notes, build) = untracked();
    build(&notes, "41", &[]);
    build(&notes, "42", &["--no-cache"]);
    build(&notes, "43", &[]);
    notes.both_show("one", &["It is 42."]);
    assert_contains(&notes.read("figures/lab-fit.svg"), &["height 42"]);
}

#[test]
fn a_figure_matches_the_printed_numbers_whichever_entry_of_the_cache_is_lost() {
    let (notes, build) = untracked();
    build(&notes, "41", &["--format", "html"]);
    let entry = |name: String| (name.clone(), std::fs::read(notes.path(&name)).unwrap());
    let cache: BTreeMap<_, _> = notes.snapshot(&[".companion/cache"]).into_keys().map(entry).collect();
    let mut recomputed = 0;
    for lost in cache.keys() {
        cache.iter().for_each(|(name, bytes)| notes.write(name, bytes));
        std::fs::remove_file(notes.path(lost)).unwrap();
        build(&notes, "42", &["--format", "html"]);
        let is_new = notes.read("report/numbers.json").contains("\"42\"");
        assert_contains(&notes.read("figures/lab-fit.svg"), &[if is_new { "height 42" } else { "height 41" }]);
        recomputed += usize::from(is_new);
    }
    assert_eq!(recomputed, 1);
}

#[test]
fn outputs_are_the_same_bytes_however_they_are_built() {
    let (first, second) = (with_slider(), with_slider());
    first.run(&["build", "--jobs", "1"]).succeeds();
    second.write("unrelated.txt", "a");
    let mut elsewhere = second.command(&["build", "--jobs", "4", "--no-cache"]);
    Outcome::from(elsewhere.env("TZ", "Pacific/Kiritimati").env("LC_ALL", "de_DE.UTF-8").output().unwrap()).succeeds();
    assert_eq!(first.outputs(), second.outputs());

    std::fs::remove_dir_all(first.path("report")).unwrap();
    first.run(&["build"]).exits(0, &["0 computed"]);
    assert_eq!(first.outputs(), second.outputs());
}

#[test]
fn a_damaged_cache_or_output_is_made_again() {
    let notes = with_slider();
    notes.run(&["build"]).succeeds();
    let good = notes.outputs();
    for name in notes.snapshot(&[".companion", "figures", "report"]).keys().filter(|name| *name != "report/.outputs") {
        let mut bytes = std::fs::read(notes.path(name)).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        notes.write(name, bytes);
    }
    notes.run(&["build"]).exits(0, &["2 computed"]);
    assert_eq!(notes.outputs(), good);
}

#[test]
fn source_date_epoch_is_the_date_of_the_pdf() {
    let notes = built(CHAPTER);
    let build =
        |epoch: &str| Outcome::from(notes.command(&["build"]).env("SOURCE_DATE_EPOCH", epoch).output().unwrap());
    build("1700000000").succeeds();
    assert_contains(
        &String::from_utf8_lossy(&std::fs::read(notes.path("report/one.pdf")).unwrap()),
        &["2023-11-14T22:13:20"],
    );
    build("yesterday").exits(2, &["SOURCE_DATE_EPOCH"]);
}

#[test]
fn locked_writes_nothing_and_names_what_is_out_of_date() {
    let notes = built(CHAPTER);
    std::fs::remove_dir_all(notes.path(".companion")).unwrap();
    let locked = |status, phrases: &[&str]| {
        let before = notes.snapshot(&[""]);
        notes.run(&["build", "--locked"]).exits(status, phrases);
        assert_eq!(notes.snapshot(&[""]), before);
    };
    locked(0, &["up to date"]);
    notes.edit("lab.json", "[3, 4]", "[4, 3]");
    locked(1, &["figures/lab-fit.svg is out of date"]);
    notes.edit("companion.toml", "\"descent\"", "\"descent\"\nparams.eta = 1");
    notes.edit("one.md", "plot:lab.fit", "plot:bowl.path");
    locked(
        1,
        &[
            "report/numbers.json is out of date",
            "figures/bowl-path.svg is missing",
            "figures/lab-fit.svg is no longer produced",
            "688 →",
        ],
    );
}

/// Format 1, as released. Projects keep this file in git, so it must always be understood.
const NUMBERS: &str = r#"{
"format": 1,
"numbers": [
{"chapter":"one","value":"bowl.final_loss | sig(n=2)","printed":"9.8e-9"},
{"chapter":"one","value":"bowl.params.eta","printed":"0.6"},
{"chapter":"one","value":"bowl.steps","printed":"688"}
],
"checks": [
{"run":"bowl","value":"steps","source":"oracle","passed":true}
]
}
"#;

fn with_check() -> Scratch {
    let notes = book(CHAPTER);
    notes.edit("companion.toml", "chapters", "references = [\"checks.toml\"]\nchapters");
    notes.write("checks.toml", "[[check]]\nrun = \"bowl\"\nsource = \"oracle\"\nexpect.steps = 688\n");
    notes
}

#[test]
fn the_record_of_numbers_keeps_its_format() {
    let notes = with_check();
    notes.write("report/numbers.json", NUMBERS.replace("688", "700"));
    notes.run(&["build", "--format", "html"]).exits(0, &["1 printed number moved", "700 → 688"]);
    let current =
        NUMBERS.replace("\"format\": 1", "\"format\": 2").replace("\"checks", "\"indirect\": [\n],\n\"checks");
    assert_eq!(notes.read("report/numbers.json"), current);
    notes.edit("report/numbers.json", "\"format\": 2", "\"format\": 3");
    notes.run(&["build", "--format", "html"]).exits(2, &["has format 3"]);
}

#[test]
fn check_lists_the_numbers_without_a_reference_and_publishes_nothing() {
    let notes = with_check();
    notes
        .run(&["check", "--junit", "junit.xml"])
        .exits(0, &["1 of 2 printed numbers", "one.md:4  bowl.final_loss | sig(n=2) = 9.8e-9", "1 check passed"]);
    assert_contains(&notes.read("junit.xml"), &["tests=\"1\" failures=\"0\""]);
    notes.edit("checks.toml", "688", "689");
    let report: serde_json::Value =
        serde_json::from_str(&notes.run(&["check", "--json"]).exits(1, &[]).stdout).unwrap();
    assert_eq!((&report["failed"], &report["coverage"]["with_reference"]), (&1.into(), &1.into()));
    assert!(notes.outputs().is_empty());
}

#[test]
fn junit_never_shows_success_for_a_check_that_stopped() {
    let (check, green) = (["check", "--junit", "junit.xml"], "tests=\"1\" failures=\"0\" errors=\"0\"");
    let faults = [
        ("one.md", "\n{{ bowl.stepz }}\n", Some(2), ["tests=\"2\"", "no value `stepz`"]),
        ("companion.toml", "\n[run.bad]\ncommand = ['false']\n", Some(2), ["tests=\"2\"", "exited with status 1"]),
        (
            "companion.toml",
            "\n[run.bad]\ncommand = ['sh', '-c', 'kill -9 $PPID']\n",
            None,
            ["tests=\"1\"", "not finish"],
        ),
    ];
    for (file, fault, status, phrases) in faults {
        let notes = with_check();
        notes.run(&check).succeeds();
        assert_contains(&notes.read("junit.xml"), &[green]);
        notes.write(file, notes.read(file) + fault);
        let stopped = notes.command(&check).env("TMPDIR", notes.path(".companion")).output().unwrap();
        assert_eq!(stopped.status.code(), status);
        assert_contains(&notes.read("junit.xml"), &phrases);
        assert_contains(&notes.read("junit.xml"), &["errors=\"1\""]);
    }
}

#[test]
fn an_unwritable_junit_file_does_not_hide_why_the_check_stopped() {
    let notes = with_check();
    notes.edit("companion.toml", "\"cat\"", "\"false\"");
    notes.run(&["check", "--junit", "missing/junit.xml"]).exits(2, &["cannot write", "exited with status 1"]);
}
