//! Courses from Quarto and Jupyter, as far as they need no kernel.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Scratch, assert_contains, binary};

const NOTEBOOK: &str = r##"{"nbformat": 4, "cells": [
    {"cell_type": "markdown", "source": "# Saved\n漢 <u>under</u> ![](https://a.org/b.png)"},
    {"cell_type": "code", "source": "6 * 7", "outputs": [{"output_type": "execute_result", "data": {"text/plain": "42 </pre>#panic()"}}]}
]}"##;

#[test]
fn init_carries_a_quarto_book_over_and_lists_the_rest() {
    let quarto = "project: {type: book}\nbook:\n  title: 'A \"book\"'\n  author: [{name: A}, B]\n  date: today\n  chapters:\n    - index.qmd\n    \
        - part: First\n      chapters: [a/index.qmd, gone.qmd]\n  appendices: [b.qmd]\nexecute: {echo: false, freeze: auto}\n\
        format:\n  html: {theme: cosmo, code-fold: true, include-in-header: head.tex}\n";
    let project = Scratch::with(&[
        ("_quarto.yml", quarto),
        ("index.qmd", "# Preface\n\nSee [it](a/index.qmd) in $\\R$."),
        ("a/index.qmd", "# A\n\n```{python}\n#| eval: false\nsecret\n```"),
        ("b.qmd", "# B"),
        ("head.tex", "\\newcommand{\\R}{\\mathbb{R}}"),
        (".gitignore", "_book"),
    ]);
    let said =
        ["3 chapters", "building will run", "gone.qmd", "date: \"today\"", "execute.freeze", "format.html.theme"];
    project.run(&["init"]).exits(0, &said);
    assert_contains(
        &project.read("companion.toml"),
        &["authors = [\"A\", \"B\"]", "part = \"First\"", "echo = false", "code-fold = true"],
    );
    assert!(project.read(".gitignore").starts_with("_book\n/report/*.html\n"));
    project.run(&["init"]).exits(2, &["already"]);
    project.run(&["build", "--strict"]).succeeds();
    assert_contains(&project.read("report/home.html"), &["href=\"a.html#a\"", "ℝ"]);
    project.neither_shows("a", &["secret"]);
}

#[test]
fn init_finds_chapters_in_a_readers_order() {
    let names =
        ["10 ten.md", "2 two.qmd", "2 two.ipynb", "index.md", "README.md", "_part.qmd", ".ipynb_checkpoints/a.ipynb"];
    let project = Scratch::with(&names.map(|name| (name, "text")));
    project.run(&["init"]).succeeds();
    assert!(
        project
            .read("companion.toml")
            .ends_with("\"\nchapters = [\n  \"index.md\",\n  \"2 two.qmd\",\n  \"10 ten.md\",\n]\n")
    );
    Scratch::with(&[]).run(&["init"]).exits(2, &["no .qmd, .ipynb or .md chapter"]);
}

#[test]
fn a_notebook_that_is_not_run_shows_its_saved_outputs_and_check_lists_them() {
    let project = Scratch::with(&[("companion.toml", "title = 'T'\nchapters = ['a.ipynb']"), ("a.ipynb", NOTEBOOK)]);
    project.run(&["build"]).exits(0, &["no font has the character `漢`", "on the web", "a.ipynb, cell 1:2:"]);
    project.both_show("a", &["42 </pre>#panic()", "saved output, not recomputed", "under"]);
    assert_contains(&project.read("report/a.html"), &["漢", "class=\"code-number\">6<"]);
    project.run(&["check"]).exits(0, &["Saved outputs", "  a.ipynb, cell 2\n"]);
    project.write("companion.toml", "title = 'T'\nchapters = ['a.ipynb']\nexecute = true\ncells.skip = 'a.*'");
    project.run(&["check"]).exits(0, &["Saved outputs"]);
}

#[test]
fn a_missing_kernel_is_an_error_that_says_how_to_install_it() {
    let project = Scratch::with(&[
        ("companion.toml", "title = 'T'\nchapters = ['a.ipynb']\nexecute = true"),
        ("a.ipynb", NOTEBOOK),
    ]);
    let mut command = project.command(&["check"]);
    command.env("PATH", project.root()).env_remove("VIRTUAL_ENV").env_remove("CONDA_PREFIX");
    let said = [
        "no Jupyter kernel for python",
        "a.ipynb, cell 2:1:1",
        "python3 -m venv .venv && .venv/bin/python -m pip install ipykernel",
    ];
    crate::support::Outcome::from(command.output().unwrap()).exits(2, &said);
}

#[test]
fn the_environment_that_companion_is_installed_in_is_used_if_it_has_the_kernel() {
    let project = Scratch::with(&[
        ("companion.toml", "title = 'T'\nchapters = ['a.ipynb']\nexecute = true"),
        ("a.ipynb", NOTEBOOK),
        ("host/pyvenv.cfg", ""),
    ]);
    // Each Python fails, so that the error names the one that was tried.
    for python in ["host/bin/python3", "active/bin/python3", "path/python3"] {
        project.write(python, "#!/bin/sh\nexit 1");
        std::fs::set_permissions(project.path(python), PermissionsExt::from_mode(0o755)).unwrap();
    }
    assert!(Command::new("cp").arg(binary()).arg(project.path("host/bin/companion")).status().unwrap().success());
    std::os::unix::fs::symlink("../host/bin/companion", project.path("path/companion")).unwrap();
    let check = |active: &str| {
        let mut command = Command::new(project.path("path/companion"));
        command.arg("check").current_dir(project.root()).env_remove("CONDA_PREFIX");
        command.env("PATH", project.path("path")).env("VIRTUAL_ENV", project.path(active));
        crate::support::Outcome::from(command.output().unwrap())
    };
    check("none").exits(2, &["path/python3 was tried"]);
    project.write("host/lib/python3.11/site-packages/ipykernel/__init__.py", "");
    check("none").exits(2, &["host/bin/python3 was tried"]);
    check("active").exits(2, &["active/bin/python3 was tried"]);
}
