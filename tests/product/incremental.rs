//! A build that reads only the chapters that an edit touches must give what a build from nothing gives.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Outcome, Scratch};

/// Its "PDF" is all that it was given, so that PDFs are quick to make and can be compared.
const TYPST: &str = "#!/bin/sh\n[ \"$1\" = --version ] && echo 'typst 0.15.1' || { echo %PDF; cat ./*; }\n";

const PROJECT: &str = r#"title = "Walks"
chapters = ["a.md", "b.md", "c.md", "d.md"]
references = "checks.toml"
bibliography = "works.bib"
macros.R = 'r'
run.lab = { command = ["cat", "lab.json"], inputs = [] }
run.other = { command = ["cat", "other.json"], inputs = [] }
run.walk = { experiment = "descent", params = { kappa = 2 }, sliders.kappa.values = [2, 3] }
"#;
const CHECKS: &str = "[[check]]\nrun = 'lab'\nsource = 'Fingers'\nexpect.n = { max = 10 }\n";
const WORKS: &str = "@book{one, author={Amari, S.}, title={Zeta}, year={2016}}\n\
                     @book{two, author={Amari, S.}, title={Alpha}, year={2016}}\n";
const LAB: &str = r#"{"values": {"n": 7, "m": 1}, "plots": {"p": {"layers": [{"x": [1, 2], "y": [3, 4]}]}}}"#;
const A: &str = "# First\n\nWe count {{ lab.n }} [@one].\n\n## Start\n\n$$\\R = 1$$ {#eq-one}\n\n\
                 ![A line.](plot:lab.p){#fig-line}\n\n{{< include _part.md >}}\n\nSee @sec-end and [there](c.md#middle).\n";
const B: &str = "# Second\n\n## Start\n\nBy @eq-one, {{ other.m }}.\n\n![A dot.](dot.svg)\n\n\
                 ::: {#exr-why}\nWhy @eq-one and @fig-line?\n:::\n\n::: {.solution}\nBecause of {{ lab.m }}.\n:::\n";
const C: &str = "# Third\n\n## Middle\n\n![A walk.](plot:walk.progress){#fig-walk}\n\nIt takes {{ walk.steps }} steps.\n\n\
                 ```{python}\nprint(1)\n```\n";
const D: &str = "# Fourth\n\nAs @exr-why asks [@one].\n\n## End {#sec-end}\n\nDone.\n";
const DOT: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>";

/// A file, and two texts, each of which is replaced by the other in turn.
const EDITS: [(&str, &str, &str); 26] = [
    ("a.md", "We count", "We find"),
    ("a.md", "# First", "# Opening"),
    ("a.md", "## Start\n", "## Begin\n\n$$x$$ {#eq-extra}\n"),
    ("a.md", "\\R = 1", "\\R = 2"),
    ("a.md", "A line.", "A ray."),
    ("a.md", "c.md#middle", "c.md#fig-walk"),
    ("a.md", "{{ lab.n }}", "{{ lab.m }}"),
    ("b.md", "By @eq-one", "From [@two] and @eq-one"),
    ("b.md", "Because of", "Owing to {{ lab.n }} and"),
    ("b.md", "{{ other.m }}.", "{{ other.m }} ![Again.](plot:other.p)\n"),
    ("c.md", "# Third\n", "# Third\n\n\n\nLater."),
    ("c.md", "{#fig-walk}", "{#fig-walk sliders=false}"),
    ("d.md", "## End", "## Before\n\n## Last"),
    ("d.md", "Done.", "::: {#refs}\n:::"),
    ("d.md", "asks", "needs {{ lab.n }}"),
    ("d.md", "{#sec-end}", "{#sec-gone}"),
    ("_part.md", "Included", "Put in {{ other.n }}"),
    ("dot.svg", "width='9'", "width='8'"),
    ("lab.json", "\"n\": 7", "\"n\": 8"),
    ("lab.json", "[3, 4]", "[3, 5]"),
    ("other.json", "\"m\": 1", "\"m\": 2"),
    ("works.bib", "Zeta", "Aardvark"),
    ("checks.toml", "Fingers", "Toes"),
    ("companion.toml", "R = 'r'", "R = 's'"),
    ("companion.toml", "\"c.md\", \"d.md\"", "\"d.md\", \"c.md\""),
    ("templates/theme/custom.css", "red", "blue"),
];

fn course() -> Scratch {
    let course = Scratch::with(&[
        ("companion.toml", PROJECT),
        ("checks.toml", CHECKS),
        ("works.bib", WORKS),
        ("lab.json", LAB),
        ("other.json", LAB),
        ("a.md", A),
        ("b.md", B),
        ("c.md", C),
        ("d.md", D),
        ("_part.md", "Included.\n"),
        ("dot.svg", DOT),
        ("templates/theme/custom.css", "em { color: red }\n"),
        ("typst", TYPST),
    ]);
    std::fs::set_permissions(course.path("typst"), PermissionsExt::from_mode(0o755)).unwrap();
    course
}

fn build(course: &Scratch, options: &[&str]) -> Outcome {
    course.command(&["build"]).args(options).env("TYPST", course.path("typst")).output().unwrap().into()
}

fn apply(course: &Scratch, (file, one, other): (&str, &str, &str)) {
    let (old, new) = if course.read(file).contains(other) { (other, one) } else { (one, other) };
    course.edit(file, old, new);
}

fn outputs(course: &Scratch) -> BTreeMap<String, Vec<u8>> {
    let files = ["figures", "report"].into_iter().flat_map(|folder| walkdir::WalkDir::new(course.path(folder)));
    let name = |path: &std::path::Path| path.strip_prefix(course.root()).unwrap().display().to_string();
    files.flatten().filter_map(|file| Some((name(file.path()), std::fs::read(file.path()).ok()?))).collect()
}

/// Without what tells how much there was to do.
fn said(course: &Scratch, Outcome { stdout, stderr, .. }: &Outcome) -> Vec<String> {
    let lines = stderr
        .lines()
        .chain(stdout.lines())
        .filter(|line| !line.starts_with("Running") && !line.ends_with('…') && !line.contains(" cached)"));
    lines.map(|line| line.replace(course.root().to_str().unwrap(), "")).collect()
}

/// The second copy is told the same story, and forgets its memos before each build.
fn compare(steps: impl IntoIterator<Item = usize>, options: &[&str]) {
    let (course, forgetful) = (course(), course());
    build(&course, options).exits(0, &["this cell is printed as code"]);
    build(&forgetful, options).succeeds();
    for edit in steps.into_iter().map(|step| EDITS[step % EDITS.len()]) {
        let both = [&course, &forgetful].map(|copy| (apply(copy, edit), copy).1);
        std::fs::remove_dir_all(forgetful.path(".companion/cache")).unwrap();
        let [quick, whole] = both.map(|copy| said(copy, &build(copy, options)));
        assert_eq!(quick, whole, "after {edit:?}");
        let [quick, whole] = both.map(outputs);
        let differing: Vec<_> =
            quick.keys().chain(whole.keys()).filter(|name| quick.get(*name) != whole.get(*name)).collect();
        assert!(differing.is_empty(), "after {edit:?}: {differing:?}");
        // This edit breaks the book, which must not hide the rest.
        if edit.2 == "{#sec-gone}" {
            build(&course, options).exits(2, &["a.md", "sec-end"]);
            both.into_iter().for_each(|copy| apply(copy, edit));
        }
    }
}

#[test]
fn each_kind_of_edit_reaches_every_file_that_shows_it() {
    compare(0..EDITS.len(), &["--format", "html,slides,sheets,site,latex", "--edition", "student"]);
}

#[test]
fn so_it_does_in_another_order_and_when_undone() {
    compare((0..EDITS.len() + 8).map(|step| step * 7 + 3), &["--format", "html"]);
}

#[test]
fn one_chapter_is_built_as_it_is_within_the_book() {
    compare([0, 2, 7, 12, 13, 19, 8], &["--chapter", "b"]);
}

#[test]
fn the_pdf_of_the_book_goes_when_any_chapter_of_it_changes() {
    for edit in [EDITS[0], EDITS[5], EDITS[17], EDITS[19]] {
        let course = course();
        build(&course, &[]).succeeds();
        build(&course, &["--format", "html"]).succeeds();
        assert!(course.path("report/notes.pdf").exists());
        apply(&course, edit);
        build(&course, &["--format", "html"]).exits(0, &["Removed report/notes.pdf"]);
        assert!(course.path("report/d.pdf").exists(), "{edit:?}");
    }
}

#[test]
fn whatever_is_lost_from_the_cache_or_the_report_is_made_again() {
    let course = course();
    build(&course, &[]).succeeds();
    let whole = outputs(&course);
    for name in ["figures/walk-progress.svg", "report/notes.pdf", "report/index.html", "report/c.html", "report/d.pdf"]
    {
        std::fs::remove_file(course.path(name)).unwrap();
        build(&course, &[]).succeeds();
        assert!(outputs(&course) == whole, "{name}");
    }
    let entries = course.path(".companion/cache").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_article = |path: &_| String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains("<article");
    assert_eq!(entries.filter(is_article).map(|path| std::fs::remove_file(path).unwrap()).count(), 4);
    std::fs::remove_file(course.path("report/index.html")).unwrap();
    build(&course, &[]).succeeds();
    assert!(outputs(&course) == whole);
}
