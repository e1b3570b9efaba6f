//! The student edition holds no trace of any solution.

use crate::notes::{book, refused};
use crate::support::Scratch;

const CHAPTER: &str = r#"# One

::: {#exr-a}
How many steps? It ends as {{ bowl.outcome }}.
:::

::: {.solution}
Secretly {{ bowl.steps }} steps [@key].[^hint]

::: {.callout-note}
Secret box.
:::

```
:::
```

Secret tail.

![Secret figure.](plot:lab.fit){#fig-secret}
:::

Public text.^[Public note.]

![Public figure.](table:lab.errors){#fig-public}

::: {.content-hidden when-profile="student"}
Secret aside.
:::

[^hint]: Secret note.
"#;

fn course() -> Scratch {
    let notes = book(CHAPTER);
    notes.edit("companion.toml", "chapters", "references = [\"checks.toml\"]\nchapters");
    notes.write("checks.toml", "[[check]]\nrun = \"bowl\"\nsource = \"oracle\"\nexpect.steps = 688\nexpect.outcome = \"converged\"\nexpect.final_loss = { max = 0.4321 }\n");
    notes.write("works.bib", "@book{key, author={Secretary, The}, title={Answers}, year=2000}");
    notes.run(&["build", "--edition", "student"]).succeeds();
    notes
}

#[test]
fn a_solution_ends_at_its_own_fence_and_leaves_no_trace() {
    let notes = course();
    notes.both_show(
        "one",
        &[
            "Secretly 688",
            "Secret box",
            "Secret tail",
            "Figure 1.2. Secret figure",
            "Secret note",
            "Secret aside",
            "steps = 688",
            "Figure 1.1. Public",
        ],
    );
    notes.both_show("student/one", &["Public text", "Public note", "Figure 1.1. Public", "outcome = converged"]);
    notes.neither_shows("student/one", &["Secret", "Solution", "688", "Solution", "0.4321"]);
    for page in ["one", "index"] {
        let page = notes.read(&format!("report/student/{page}.html"));
        let body = &page[page.find("<body").unwrap()..];
        assert!(
            ["Secret", "Solution", "688", "0.4321", "<svg class", "id=\"frames-"]
                .iter()
                .all(|trace| !body.contains(trace))
        );
    }
    let names: Vec<String> = notes.snapshot(&["report/student"]).into_keys().collect();
    assert_eq!(names, ["index.html", "notes.pdf", "one.html", "one.pdf"].map(|name| format!("report/student/{name}")));
}

#[test]
fn the_student_edition_stays_until_it_is_out_of_date() {
    let notes = course();
    let before = notes.snapshot(&["report/student"]);
    notes.edit("one.md", "Secret tail", "Secret end");
    notes.run(&["build"]).succeeds();
    assert_eq!(notes.snapshot(&["report/student"]), before);
    notes.edit("one.md", "Public text", "Public words");
    notes.run(&["build"]).exits(0, &["Removed report/student/one.pdf"]);
    assert!(!notes.path("report/student").exists());
}

#[test]
fn text_for_students_cannot_refer_into_a_solution() {
    let notes = book("See @eq-a.\n\n::: {.solution}\n$$a$$ {#eq-a}\n:::\n");
    notes.run(&["build", "--edition", "student"]).exits(2, &["one.md:1:5", "not in the student edition"]);
}

#[test]
fn what_is_nearly_a_solution_is_refused() {
    for id in ["solution-1", "sol:a", "sol_a", "Sol-a"] {
        refused(&format!("::: {{#{id}}}\na\n:::"), &["does not make a solution"]);
    }
    refused("::: {#exr-a}\nQ\n\n    ::: {.solution}\n    A\n    :::\n:::", &["one.md:4:", "indented"]);
}

#[test]
fn students_see_no_check_on_a_value_that_a_solution_only_tests() {
    let notes = course();
    notes.edit("one.md", "{{ bowl.steps }}", "{% if bowl.steps > 4 %}many{% endif %}");
    notes.run(&["build", "--edition", "student"]).succeeds();
    notes.neither_shows("student/one", &["688"]);
}
