//! What the build says when it runs a command again.

use crate::support::Scratch;

#[track_caller]
fn assert_says(project: &Scratch, expected: &[&str]) {
    let said = project.run(&["check", "--strict"]).succeeds().stderr;
    assert_eq!(said.lines().filter(|line| line.contains(" again")).collect::<Vec<_>>(), expected);
}

#[test]
fn a_rerun_names_what_changed_since_the_last_findings() {
    let settings = "title = 'T'\nchapters = []
        run.fit = { command = ['cat', 'fit.json'], params.n = 1 }
        run.use = { command = ['echo', '{}'], needs = 'fit', inputs = [] }";
    let project = Scratch::with(&[("companion.toml", settings), ("fit.json", "{}"), ("data/a.csv", "1")]);
    assert_says(&project, &[]);
    assert_says(&project, &[]);

    project.write("data/a.csv", "2");
    assert_says(&project, &["Running `fit` again: data/a.csv changed."]);
    project.write("data/a.csv", "1");
    assert_says(&project, &[]);
    project.edit("companion.toml", "n = 1", "n = 2");
    assert_says(&project, &["Running `fit` again: parameter `n` changed."]);

    std::fs::remove_file(project.path("data/a.csv")).unwrap();
    ["b", "c", "d", "e", "f"].into_iter().for_each(|name| project.write(name, ""));
    assert_says(&project, &["Running `fit` again: b, c, d and 2 more were added; data/a.csv is gone."]);

    project.write("fit.json", r#"{"values": {"x": 1}}"#);
    project.edit("companion.toml", "'cat',", "'cat', '--',");
    let both =
        ["Running `fit` again: its command changed; fit.json changed.", "Running `use` again: run `fit` changed."];
    assert_says(&project, &both);
}
