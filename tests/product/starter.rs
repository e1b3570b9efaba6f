//! `companion new`, and the project that it writes.

use std::process::Command;

use crate::support::{Outcome, Scratch, assert_contains, companion};

#[test]
fn the_starter_builds_without_a_warning_and_its_check_can_fail() {
    let parent = Scratch::with(&[]);
    let in_parent =
        |arguments: &[&str]| Outcome::from(companion().current_dir(parent.root()).args(arguments).output().unwrap());
    in_parent(&["new", "l'été prochain"]).exits(0, &[r"cd 'l'\''été prochain'", "companion serve"]);
    let built = in_parent(&["-C", "l'été prochain", "build"]).exits(0, &["3 checks passed", "notes.pdf"]);
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    assert_contains(&parent.read("l'été prochain/report/descent.html"), &[">162<", r#"type="range""#]);
    in_parent(&["-C", "l'été prochain", "build", "--locked", "--format", "html"]).succeeds();

    parent.edit("l'été prochain/companion.toml", "eta = 0.5", "eta = 0.6");
    in_parent(&["-C", "l'été prochain", "build"]).exits(1, &["check failed", "162"]);
}

#[test]
fn the_current_folder_is_filled_around_what_it_holds() {
    let folder = Scratch::with(&[("chapters/mine.md", "# Mine")]);
    let outcome = Outcome::from(companion().current_dir(folder.root()).args(["new", "."]).output().unwrap());
    assert!(!outcome.exits(0, &["in this folder"]).stdout.contains("cd "));
    assert_eq!(folder.read("chapters/mine.md"), "# Mine");
    assert_contains(&folder.read(".gitignore"), &["/report/student/"]);
}

#[test]
fn nothing_is_written_if_anything_is_in_the_way() {
    let folder = Scratch::with(&[(".gitignore", "mine"), ("checks", "a file")]);
    folder.run(&["new", "."]).exits(2, &["already has checks, .gitignore", "nothing was written"]);
    assert_eq!(folder.read(".gitignore"), "mine");
    assert_eq!(folder.root().read_dir().unwrap().count(), 2);
    folder.run(&["new", "checks"]).exits(2, &["cannot write", "checks"]);
}

/// Runs the workflow's first script, which chooses what to install. Its outputs are on standard output.
fn choose_version(variables: &[(&str, &str)]) -> Outcome {
    let folder = Scratch::with(&[]);
    folder.run(&["new", "."]).succeeds();
    let workflow = folder.read(".github/workflows/notes.yml");
    let script = workflow.split_once("run: |\n").unwrap().1.split_once("\n\n").unwrap().0;
    let mut bash = Command::new("bash");
    bash.args(["-ec", &format!("{script}\ncat outputs")]).current_dir(folder.root());
    bash.env("GITHUB_OUTPUT", "outputs").env("RUNNER_TEMP", folder.root());
    bash.envs([("WHEEL_URL", ""), ("GIT_URL", ""), ("GIT_REV", "")]).envs(variables.iter().copied());
    bash.output().unwrap().into()
}

#[test]
fn the_workflow_asks_for_its_variable() {
    choose_version(&[]).exits(1, &["::error::Set the repository variable COMPANION_WHEEL_URL", "COMPANION_GIT_URL"]);
    let id = |wheel| choose_version(&[("WHEEL_URL", wheel), ("GIT_URL", "unused")]).exits(0, &["id=wheel-"]).stdout;
    assert_ne!(id("one.whl"), id("two.whl"));
}
