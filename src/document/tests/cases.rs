//! Runs the case files in `tests/cases/`, and compares what comes out with the snapshot beside each.
//!
//! A line `==== name` starts a case, whose text is the chapter `one.md`; `==== one.qmd: name` names
//! another. A line `==== + file` adds a file to it.

use itertools::Itertools;

use super::{Outcome, outline, read_for};
use crate::document::Medium;
use crate::source::Severity;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

/// The diagnostics and, unless there are errors, the tree; also the students', if it differs.
fn describe(outcome: &Outcome) -> String {
    let diagnostics = outcome.sink.entries().into_iter().map(|(severity, error)| {
        let place = error.span().map_or(String::new(), |span| format!("{span:?}"));
        let hint = error.first_hint().map_or(String::new(), |hint| format!(" ({hint})"));
        format!(
            "{} {place}: {}{hint}\n",
            if severity == Severity::Error { "error" } else { "warning" },
            error.message()
        )
    });
    let [full, student] = [&outcome.full, &outcome.student].map(|chapters| outline::of(chapters));
    let trees = if full == student { full } else { format!("{full}-- for students\n{student}") };
    diagnostics.chain((!outcome.has_errors()).then_some(trees)).join("")
}

fn run(name: &str) {
    let text = format!("\n{}", std::fs::read_to_string(format!("{FOLDER}/{name}.md")).unwrap());
    let mut cases: Vec<(&str, Vec<(&str, &str)>)> = Vec::new();
    for (head, body) in text.split("\n==== ").skip(1).map(|part| part.split_once('\n').unwrap()) {
        match head.strip_prefix("+ ") {
            Some(file) => cases.last_mut().unwrap().1.push((file, body)),
            None => cases.push((
                head,
                vec![(
                    head.split_once(": ")
                        .map(|(file, _)| file)
                        .filter(|file| file.starts_with("one."))
                        .unwrap_or("one.md"),
                    body,
                )],
            )),
        }
    }
    let medium = match name {
        "deck" => Some(Medium::HtmlSlides),
        "problem_sheet" => Some(Medium::Problems),
        "solution_sheet" => Some(Medium::Solutions),
        _ => None,
    };
    let results =
        cases.iter().map(|(name, files)| format!("==== {name}\n{}", describe(&read_for(medium, files)))).join("\n");
    insta::with_settings!({ snapshot_path => FOLDER, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, results);
    });
}

macro_rules! case_files {
    ($($name:ident),*) => {
        $(#[test] fn $name() { run(stringify!($name)); })*

        #[test]
        fn every_case_file_is_run() {
            let files = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
            let names = files.filter_map(|file| Some(file.strip_suffix(".md")?.to_owned())).sorted().collect_vec();
            assert_eq!(names, [$(stringify!($name)),*]);
        }
    };
}

case_files!(
    blocks,
    cells,
    deck,
    errors,
    foreign,
    forgiven,
    formulas,
    front_matter,
    html,
    includes,
    inlines,
    notebooks,
    problem_sheet,
    references,
    slides,
    solution_sheet,
    solutions,
    tables,
    tags
);
