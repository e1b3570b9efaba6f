//! Slides, sheets, the site and the LaTeX package: which files a build makes, and when it takes them away.

use crate::notes::{book, pdf_text, squeezed};
use crate::support::{Scratch, assert_contains};

const CHAPTER: &str = r"# One

## Steps

It takes {{ bowl.steps }} steps, as is spoken.

![The path.](plot:bowl.path){#fig-path}

::: {.slide}
Written for the room: {{ lab.hostile }}
:::

::: {#exr-a}
Explain @fig-path.
:::

::: {.solution}
Because.
:::
";

fn course(settings: &str) -> Scratch {
    let course = book(CHAPTER);
    course.write("two.md", "# Two\n\n![A dot.](dot.svg)\n");
    course.write("dot.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>");
    course.edit("companion.toml", "chapters = [\"one.md\"]", &format!("chapters = ['one.md', 'two.md']\n{settings}"));
    course
}

fn files(course: &Scratch, folder: &str) -> Vec<String> {
    let names = course.snapshot(&[folder]).into_keys();
    names.map(|name| name[folder.len() + 1..].to_owned()).filter(|name| !name.starts_with('.')).collect()
}

#[test]
fn formats_sets_the_default_and_the_flag_replaces_it() {
    let course = course("formats = ['slides', 'sheets']");
    course.run(&["build", "--strict"]).succeeds();
    let made = "numbers.json sheets/one-problems.pdf sheets/one-solutions.pdf slides/one.html slides/one.pdf \
        slides/two.html slides/two.pdf";
    assert_eq!(files(&course, "report").join(" "), made);
    let before = course.snapshot(&["report/slides", "report/sheets"]);
    course.run(&["build", "--format", "html"]).succeeds();
    assert!(course.path("report/one.html").exists());
    assert_eq!(course.snapshot(&["report/slides", "report/sheets"]), before);

    course.edit("companion.toml", "'sheets'", "'sheet'");
    course.run(&["build"]).exits(2, &["companion.toml:3:", "unknown format `sheet`", "sheets"]);
}

#[test]
fn a_format_that_is_not_built_again_goes_when_it_is_out_of_date() {
    let course = course("");
    course.run(&["build", "--format", "slides,sheets,latex"]).succeeds();
    course.edit("companion.toml", "\"descent\"", "\"descent\"\nparams.eta = 0.5");
    course.run(&["build", "--format", "html"]).exits(0, &["Removed report/slides/one.pdf", "companion.sty"]);
    assert_eq!(files(&course, "report/slides"), ["two.html", "two.pdf"]);
    assert_eq!(files(&course, "report/sheets"), ["one-solutions.pdf"]);
}

#[test]
fn one_chapter_is_built_alone_with_its_number_in_the_book() {
    let course = course("");
    course.run(&["build", "--chapter", "two.md", "--format", "html,pdf,slides"]).succeeds();
    assert_eq!(files(&course, "report"), ["numbers.json", "slides/two.html", "slides/two.pdf", "two.html", "two.pdf"]);
    assert_contains(&course.markup("slides/two"), &["Chapter\u{a0}2"]);
    course.run(&["build", "--chapter", "tow"]).exits(2, &["there is no chapter `tow`", "two"]);
}

#[test]
fn a_deck_is_sixteen_to_nine_and_its_text_stays_text() {
    let course = course("");
    course.run(&["build", "--format", "html,pdf,slides"]).succeeds();
    course.both_show("slides/one", &["Figure 1.1. The path", r"room: <b>*x*</b> #panic() $5 @a \", "Solution 1.1"]);
    course.neither_shows("one", &["Written for the room"]);
    let [html, pdf] = course.texts("slides/one");
    assert!(html.contains("688steps,asisspoken") && !pdf.contains("spoken"));
    let pdf = lopdf::Document::load(course.path("report/slides/one.pdf")).unwrap();
    for page in pdf.page_iter() {
        let corners = pdf.get_dictionary(page).unwrap().get(b"MediaBox").unwrap().as_array().unwrap();
        assert_eq!(corners.iter().map(|it| it.as_float().unwrap()).collect::<Vec<_>>(), [0.0, 0.0, 960.0, 540.0]);
    }
}

#[test]
fn in_print_a_slider_becomes_small_multiples() {
    let course = course("");
    let sliding = "\"descent\"\nparams.eta = 0.6\nsliders.eta = { values = [0.2, 0.4, 0.6, 0.8, 1.2], label = 'pace' }";
    course.edit("companion.toml", "\"descent\"", sliding);
    course.run(&["build", "--format", "slides"]).succeeds();
    let [html, pdf] = course.texts("slides/one");
    assert_contains(&pdf, &["pace=0.2", "pace=0.6", "pace=1.2", "Atseveralsettings"]);
    assert!(!html.contains("Atseveralsettings") && course.markup("slides/one").contains("type=\"range\""));
}

#[test]
fn what_cannot_be_split_to_fit_is_named() {
    let wide = format!("# One\n\n## Wide\n\n$${}$$ {{#eq-a}}\n", "a + b + c + ".repeat(20));
    let course = book(&wide);
    course.run(&["build", "--strict"]).succeeds();
    course
        .run(&["build", "--format", "slides"])
        .exits(0, &["one.md:5:1", "cannot be split to fit on the slide “Wide”", "slide 3"]);
    course.edit("one.md", "#eq-a", "#eq-a .no-slide");
    course.run(&["build", "--format", "slides", "--strict"]).succeeds();
}

#[test]
fn a_long_table_is_split_and_an_endless_one_is_cut_with_a_warning() {
    let course = book("| n |\n|---|\n{% for n in range(end=120) %}\n| row{{ n }}. |\n{% endfor %}\n");
    course.run(&["build", "--format", "slides", "--strict"]).succeeds();
    course.both_show("slides/one", &["row0.", "row119."]);
    course.edit("one.md", "120", "121");
    course.run(&["build", "--format", "slides"]).exits(0, &["one.md:1:1", "too long to be shown whole"]);
    course.both_show("slides/one", &["row119.", "The rest is in the notes"]);
}

#[test]
fn a_title_marked_no_slide_leaves_its_chapter_without_a_deck() {
    let course = course("");
    course.edit("two.md", "# Two", "# Two {.no-slide}");
    course.run(&["build", "--format", "slides", "--strict"]).succeeds();
    assert_eq!(files(&course, "report/slides"), ["one.html", "one.pdf"]);
}

#[test]
fn the_sheets_are_numbered_as_the_notes() {
    let course = course("");
    course.run(&["build", "--format", "sheets", "--edition", "student"]).succeeds();
    let text = |name: &str| squeezed(&pdf_text(&course.path(&format!("report/sheets/one-{name}.pdf"))));
    let (problems, solutions) = (text("problems"), text("solutions"));
    assert_contains(&problems, &["Exercise1.1", "Figure1.1.Thepath"]);
    assert_contains(&solutions, &["Solution1.1", "Because"]);
    assert!(!problems.contains("Because") && !solutions.contains("Explain"));
    assert_eq!(files(&course, "report/student"), ["sheets/one-problems.pdf"]);
}

#[test]
fn every_link_of_a_site_leads_to_a_file_inside_it() {
    let course = course("");
    course.run(&["build", "--format", "site", "--edition", "student"]).succeeds();
    for (site, has_solutions) in [("report/site", true), ("report/student/site", false)] {
        let pages = ["index", "one", "two"].map(|name| course.read(&format!("{site}/{name}.html"))).concat();
        let addresses =
            [" href=\"", " src=\"", " data-file=\"", "@import \""].iter().flat_map(|it| pages.split(it).skip(1));
        let linked: Vec<_> = addresses.map(|rest| rest.split(['"', '#']).next().unwrap()).collect();
        let held = files(&course, site);
        for address in linked.iter().filter(|address| !["", "data:,"].contains(address)) {
            assert!(held.iter().any(|file| file == address), "{site} lacks {address}");
        }
        for file in ["notes/one.pdf", "slides/one.html", "slides/two.pdf", "sheets/one-problems.pdf"] {
            assert!(linked.contains(&file), "{site} does not link to {file}");
        }
        assert_eq!(linked.contains(&"sheets/one-solutions.pdf"), has_solutions);
        assert!(!pages.contains("base64"));
    }
}

fn without_chapters() -> Scratch {
    let project = book("");
    project.edit("companion.toml", "chapters = [\"one.md\"]", "formats = ['latex']");
    project.run(&["build", "--strict"]).succeeds();
    project
}

#[test]
fn a_latex_package_needs_no_chapter_and_keeps_the_time_of_what_is_unchanged() {
    let project = without_chapters();
    let times = || {
        let time =
            |name: String| (project.path("report/latex").join(&name).metadata().unwrap().modified().unwrap(), name);
        files(&project, "report/latex").into_iter().map(time).collect::<Vec<_>>()
    };
    let before = times();
    project.run(&["build", "--no-cache"]).succeeds();
    assert_eq!(times(), before);
    project.edit("lab.json", "999.96", "12.5");
    project.run(&["build"]).exits(0, &["lab.nearly: 1000 → 12.5"]);
    let changed: Vec<_> = times().into_iter().filter(|file| !before.contains(file)).map(|(_, name)| name).collect();
    assert_eq!(changed, ["companion.sty"]);
    project.run(&["build", "--format", "html"]).exits(2, &["there is nothing to build"]);
}

#[test]
fn locked_covers_the_values_and_tables_of_the_package() {
    let project = without_chapters();
    std::fs::remove_dir_all(project.path("report/latex")).unwrap();
    project.run(&["build", "--locked"]).succeeds();
    project.edit("lab.json", "[100, 12.5]", "[100, 13.5]");
    project.edit("lab.json", "\"minus\": -3", "\"minus\": -4");
    project.run(&["build", "--locked"]).exits(1, &["lab.minus: -3 → -4", "lab.tables.errors.rows", "out of date"]);
}

#[test]
fn a_failed_check_leaves_the_package_as_it_was() {
    let project = without_chapters();
    let before = project.outputs();
    project.edit("companion.toml", "formats", "references = 'checks.toml'\nformats");
    project.write("checks.toml", "[[check]]\nrun = 'lab'\nsource = 'Counted'\nexpect.minus = -3");
    project.edit("lab.json", "\"minus\": -3", "\"minus\": -4");
    project.run(&["build"]).exits(1, &["nothing was published"]);
    assert_eq!(project.outputs(), before);
}
