//! The link to the main lecture notes.

use crate::support::{Scratch, assert_contains};

fn project(url: &str) -> Scratch {
    let settings = format!("title = 'T'\nchapters = ['lecture.md']\nlecture = {{ url = '{url}' }}\n");
    let chapter = "# One\n\n::: {#exr-a}\nWhy?\n:::\n";
    Scratch::with(&[("companion.toml", &settings), ("lecture.md", chapter), ("main notes.pdf", "%PDF the lecture")])
}

#[test]
fn a_pdf_of_the_project_is_published_beside_all_that_links_to_it() {
    let project = project("main%20notes.pdf#page=2");
    let build = ["build", "--strict", "--format", "html,pdf,sheets,site", "--edition", "student"];
    assert!(!project.run(&build).succeeds().stderr.contains("warning"));
    for edition in ["report", "report/student"] {
        for page in ["lecture.html", "site/index.html"] {
            assert_contains(&project.read(&format!("{edition}/{page}")), &["href=\"linked-lecture.pdf#page=2\""]);
        }
        for folder in ["", "sheets/", "site/", "site/notes/", "site/sheets/"] {
            assert_eq!(project.read(&format!("{edition}/{folder}linked-lecture.pdf")), "%PDF the lecture");
        }
    }
    project.write("main notes.pdf", "%PDF revised");
    project.run(&["build", "--format", "html"]).succeeds();
    assert_eq!(project.read("report/linked-lecture.pdf"), "%PDF revised");
}

#[test]
fn a_relative_link_that_leads_nowhere_is_advised_against_until_the_file_is_there() {
    let project = project("talk/index.html");
    let build = ["build", "--strict", "--format", "html"];
    project.run(&build).exits(0, &["leads to report/talk/index.html, which does not exist", "companion.toml:3"]);
    project.write("report/talk/index.html", "");
    assert!(!project.run(&build).succeeds().stderr.contains("warning"));
    assert_contains(&project.read("report/lecture.html"), &["href=\"talk/index.html\""]);
}
