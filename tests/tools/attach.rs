//! `companion attach` on lectures from pdfTeX, typst and Chromium, judged by qpdf and poppler.

use itertools::Itertools;
use serde_json::Value;

use crate::programs::{chromium, output_of};
use crate::support::{REPOSITORY, Scratch, assert_contains};

const CHAPTER: &str =
    "# Downhill {#sec-end}\n\nBack to @sec-end.\n\n::: {#exr-a}\nAsk.\n:::\n\n::: {.solution}\nSecret.\n:::\n";

fn project() -> Scratch {
    Scratch::with(&[
        ("companion.toml", "title = \"Notes\"\nchapters = [\"one.md\", \"two.md\"]\n"),
        ("one.md", CHAPTER),
        ("two.md", "# Uphill\n\nSteep.\n"),
    ])
}

/// Each bookmark, at any depth, and the page to which it leads.
fn bookmarks(project: &Scratch, file: &str) -> Vec<(String, u64)> {
    fn flatten(items: &Value, pages: &[Value]) -> Vec<(String, u64)> {
        let own = |item: &Value| {
            let place = item["dest"].get("/D").unwrap_or(&item["dest"]);
            let index = pages.iter().position(|page| page["object"] == place[0]).expect("the bookmark leads to a page");
            (item["title"].as_str().unwrap().to_owned(), index as u64 + 1)
        };
        items
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|item| [vec![own(item)], flatten(&item["kids"], pages)].concat())
            .collect()
    }
    let listing = output_of(project.root(), "qpdf", &["--json", "--json-key=outlines", "--json-key=pages", file]);
    let listing: Value = serde_json::from_str(&listing).unwrap();
    flatten(&listing["outlines"], listing["pages"].as_array().unwrap())
}

/// The page to which each link within the document leads, as poppler follows it.
fn landings(project: &Scratch, file: &str) -> Vec<u64> {
    let page = output_of(project.root(), "pdftohtml", &["-xml", "-i", "-stdout", file]);
    page.split(".html#").skip(1).map(|rest| rest.split('"').next().unwrap().parse().unwrap()).collect()
}

fn assert_attaches(project: &Scratch, pages: u64) {
    let before = std::fs::read(project.path("lecture.pdf")).unwrap();
    project.run(&["attach", "lecture.pdf", "-o", "out.pdf"]).exits(0, &["out.pdf"]);
    assert_eq!(std::fs::read(project.path("lecture.pdf")).unwrap(), before);
    assert_contains(
        &output_of(project.root(), "qpdf", &["--check", "out.pdf"]),
        &["No syntax or stream encoding errors"],
    );

    let of_lecture = bookmarks(project, "lecture.pdf");
    assert!(of_lecture.len() > 1);
    let of_notes = bookmarks(project, "report/notes.pdf").into_iter().map(|(title, page)| (title, page + pages));
    let expected = of_lecture.into_iter().chain([("Notes".to_owned(), pages + 1)]).chain(of_notes).collect_vec();
    assert_eq!(bookmarks(project, "out.pdf"), expected);

    let in_notes = landings(project, "report/notes.pdf").into_iter().map(|page| page + pages).collect_vec();
    assert!(in_notes.len() > 2);
    assert_eq!(landings(project, "out.pdf"), [landings(project, "lecture.pdf"), in_notes].concat());

    let text = |file| output_of(project.root(), "pdftotext", &[file, "-"]);
    assert_eq!(text("out.pdf"), text("lecture.pdf") + &text("report/notes.pdf"));
    let addresses = |file| output_of(project.root(), "pdfinfo", &["-url", file]);
    assert_contains(&addresses("out.pdf"), &["https://example.org/", &addresses("lecture.pdf")]);
}

#[test]
fn beamer_slides() {
    let project = project();
    project.write("lecture.pdf", include_bytes!("../lectures/beamer.pdf"));
    assert_attaches(&project, 3);
}

#[test]
fn a_typst_lecture_stays_tagged() {
    let project = project();
    let found = project.run(&["setup"]).succeeds().stdout;
    let (_, typst) = found.trim_end().split_once(" is at ").unwrap();
    output_of(project.root(), typst, &["compile", &format!("{REPOSITORY}/tests/lectures/typst.typ"), "lecture.pdf"]);
    assert_attaches(&project, 2);
    let structure = output_of(project.root(), "pdfinfo", &["-struct-text", "out.pdf"]);
    assert_contains(&structure, &["Detail", "Steep."]);
    assert_eq!(structure.lines().filter(|line| line.starts_with("Document")).count(), 1);
}

#[test]
fn a_page_printed_by_chromium() {
    let project = project();
    let page = r##"<!doctype html><title>Web</title><h1>One</h1><a href="#sec-end">on</a>
        <a href="https://example.org/web">out</a><h1 id="sec-end" style="break-before: page">Two</h1>"##;
    project.write("lecture.html", page);
    chromium(&project, &["--generate-pdf-document-outline", "--print-to-pdf=lecture.pdf", "lecture.html"]);
    assert_attaches(&project, 2);
}

#[test]
fn one_chapter_for_students() {
    let project = project();
    project.write("lecture.pdf", include_bytes!("../lectures/beamer.pdf"));
    let attach = |more: &[&str]| project.run(&[&["attach", "lecture.pdf", "-o", "out.pdf"], more].concat());
    attach(&["--chapter", "onee"]).exits(2, &["no chapter `onee`", "did you mean `one`?"]);
    for (edition, has_solution) in [("full", true), ("student", false)] {
        attach(&["--chapter", "one.md", "--edition", edition]).succeeds();
        let text = output_of(project.root(), "pdftotext", &["out.pdf", "-"]);
        assert_eq!(["Ask.", "Secret.", "Steep."].map(|words| text.contains(words)), [true, has_solution, false]);
    }
}

#[test]
fn encryption_by_qpdf_is_refused_before_anything_is_built() {
    let project = project();
    project.write("plain.pdf", include_bytes!("../lectures/beamer.pdf"));
    for password in ["", "secret"] {
        output_of(project.root(), "qpdf", &["--encrypt", password, "owner", "256", "--", "plain.pdf", "lecture.pdf"]);
        project.run(&["attach", "lecture.pdf", "-o", "out.pdf"]).exits(2, &["lecture.pdf is encrypted"]);
    }
    assert!(!project.path("out.pdf").exists() && !project.path("report").exists());
}
