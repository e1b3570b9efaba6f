//! What makes a chapter's cells run again, and what does not.

use crate::cells::{HTML, cell, project};
use crate::programs::output_of;
use crate::support::{Scratch, assert_contains};

const CACHED: &str = "(0 run,";

#[track_caller]
fn runs_and_shows(project: &Scratch, phrase: &str) {
    project.run(&HTML).exits(0, &["(1 run,"]);
    assert_contains(&project.markup("one"), &[phrase]);
    project.run(&HTML).exits(0, &[CACHED]);
}

#[test]
fn prose_runs_nothing_and_every_input_does() {
    let outside = Scratch::with(&[("far.txt", "far1")]);
    let code = format!(
        "#| echo: false\nimport model, os, subprocess\nopen('log.txt', 'w').write(str(os.getpid()))\n\
         print(model.x, subprocess.getoutput('cat *.csv'), open({:?}).read(), os.environ.get('COURSE_YEAR'))",
        outside.path("far.txt")
    );
    let project = project(&format!("Some prose.\n\n{}", cell(&code)), "");
    project.write("model.py", "x = 1");
    project.write("data.csv", "a");
    runs_and_shows(&project, "1 a far1 None");
    project.edit("one.qmd", "Some prose.", "Other\nprose.");
    project.edit("one.qmd", "echo: false", "code-fold: true");
    project.write("notes to self.md", "words");
    project.run(&HTML).exits(0, &[CACHED]);

    // Python would trust this bytecode after an edit of the same size in the same second.
    output_of(project.root(), "python3", &["-m", "compileall", "-q", "model.py"]);
    let modified = project.path("model.py").metadata().unwrap().modified().unwrap();
    project.write("model.py", "x = 2");
    std::fs::File::options().write(true).open(project.path("model.py")).unwrap().set_modified(modified).unwrap();
    runs_and_shows(&project, "2 a far1");
    project.write("data.csv", "b");
    runs_and_shows(&project, "2 b far1");
    outside.write("far.txt", "far2");
    runs_and_shows(&project, "2 b far2");
    assert!(project.command(&HTML).env("COURSE_YEAR", "2031").output().unwrap().status.success());
    assert_contains(&project.markup("one"), &["far2 2031"]);
}

#[test]
fn a_file_that_r_reads_outside_the_project_is_an_input_and_one_that_it_writes_is_no_trouble() {
    let outside = Scratch::with(&[("far.txt", "far1\n")]);
    let code = format!("writeLines(format(Sys.getpid()), 'log.txt')\ncat(readLines({:?}))", outside.path("far.txt"));
    let project = project(&format!("```{{r}}\n{code}\n```"), "");
    runs_and_shows(&project, "far1");
    outside.write("far.txt", "far2\n");
    runs_and_shows(&project, "far2");
}

#[test]
fn installing_a_package_runs_the_cells_again() {
    let project = project(
        &cell("import importlib.util\nprint('found' if importlib.util.find_spec('fresh') else 'lacking', 1)"),
        "",
    );
    let purelib = ["-c", "import sysconfig; print(sysconfig.get_path('purelib'), end='')"];
    output_of(project.root(), "python3", &["-m", "venv", "--without-pip", ".venv"]);
    let own = output_of(project.root(), project.path(".venv/bin/python3").to_str().unwrap(), &purelib);
    project.write(&format!("{own}/shared.pth"), output_of(project.root(), "python3", &purelib));
    runs_and_shows(&project, "lacking 1");
    project.write(&format!("{own}/fresh/__init__.py"), "");
    runs_and_shows(&project, "found 1");
}

#[test]
fn a_file_from_another_chapter_or_a_command_is_never_read_stale() {
    let command = r#"[run.make]
        command = ["sh", "-c", "cp seed.txt made.txt; echo {}"]
        inputs = ["seed.txt"]"#;
    let project = project(&cell("print('got', open('passed.txt').read(), open('made.txt').read())"), command);
    project.write("seed.txt", "m1");
    project.write("first.qmd", cell("import time; time.sleep(1)\nfile = open('passed.txt', 'w'); file.write('p1')"));
    project.run(&HTML).succeeds();
    assert_contains(&project.markup("one"), &["got p1 m1"]);
    project.run(&HTML).exits(0, &[CACHED]);
    project.edit("first.qmd", "p1", "p2");
    project.run(&HTML).succeeds();
    assert_contains(&project.markup("one"), &["got p2 m1"]);
    project.write("seed.txt", "m2");
    project.run(&HTML).succeeds();
    assert_contains(&project.markup("one"), &["got p2 m2"]);
}
