//! Cells in real kernels: what they show, and how they fail. The `python3` on PATH has ipykernel.

use std::process::Stdio;

use crate::support::{Scratch, assert_contains, eventually, send_signal};

pub const HTML: [&str; 3] = ["build", "--format", "html"];

pub fn cell(code: &str) -> String {
    format!("```{{python}}\n{code}\n```\n\n")
}

/// The one chapter is `one.qmd`.
pub fn project(chapter: &str, settings: &str) -> Scratch {
    let toml = format!("title = 'T'\nexecute = true\nchapters = ['*.qmd']\n{settings}");
    Scratch::with(&[("companion.toml", &toml), ("one.qmd", chapter)])
}

#[test]
fn outputs_are_native_in_both_formats_and_the_same_bytes_each_time() {
    let chapter = [
        cell("#| include: false\nimport matplotlib.pyplot as plt, numpy as np, pandas as pd, sympy, tqdm, warnings\nfrom IPython.display import *"),
        cell("#| label: fig-a\n#| fig-cap: Noise.\nplt.plot(np.random.default_rng(1).normal(size=9))"),
        cell("#| label: tbl-a\n#| echo: false\npd.DataFrame({'speed': [1.25, 30.5]})"),
        cell("#| echo: false\nprint('\\x1b[1m<script>#panic()', object())\nwarnings.warn('mind')\nfor _ in tqdm.trange(3): pass\nsympy.sqrt(2)"),
        cell("#| echo: false\n#| output: asis\nprint('## Made *up*')\ndisplay(HTML('<i onclick=\"steal()\">slanted</i>'), Javascript('steal()'))"),
        cell("#| echo: false\n#| error: true\n{}['key']"),
        cell("#| echo: false\nfor n in range(10**5): print('line', n)"),
        "`{python} 2 / 3`, $x = `{python} f'{-0.5:.2f}'`$, `{python} '*plain*'`, `{python} Markdown('**bold**')` in @fig-a, @tbl-a.".into(),
    ];
    let project = project(&chapter.concat(), "");
    project.run(&["build"]).exits(0, &["cut at the limit of 500 lines", "shows a script"]);
    let shown = [
        "Figure 1.1",
        "Table 1.1",
        "30.50",
        "<script>#panic()",
        "UserWarning: mind",
        "3/3",
        "Made up",
        "slanted",
        "KeyError: 'key'",
    ];
    project.both_show("one", &[&shown[..], &["line 499", "0.6667", "*plain*"]].concat());
    project.neither_shows("one", &["Line2D", "line 500", "steal", "import", "it/s"]);
    assert_contains(&project.markup("one"), &["<msqrt>", "<strong>bold</strong>", "data:image/svg+xml"]);
    assert_contains(
        &project.read("report/numbers.json"),
        &[r#""value":"2 / 3","printed":"0.6667""#, r#""printed":"-0.50""#],
    );
    let first = project.outputs();
    assert!(first.contains_key("figures/fig-a.svg"));
    project.run(&["build", "--no-cache"]).exits(0, &["1 run, 0 cached"]);
    assert!(first == project.outputs());
}

#[test]
fn exports_are_printed_checked_and_watched_like_any_run() {
    let code = "#| label: tbl-my-sum\n#| export: [total, parts]\nimport pandas as pd\nparts = pd.DataFrame({'n': [1, 2]})\ntotal = parts.n.sum()\nparts";
    let chapter = cell(code) + "It is {{ my_sum.total }}.\n\n![Parts](table:my_sum.parts)";
    let project = project(&chapter, "references = ['checks.toml']");
    project.write("checks.toml", "[[check]]\nrun = 'my_sum'\nsource = 'By hand'\nexpect.total = { min = 3, max = 4 }");
    project.run(&HTML).exits(0, &["1 check passed"]);
    project.edit("one.qmd", "[1, 2]", "[1, 3]");
    project.run(&HTML).exits(0, &["my_sum.total: 3 → 4"]);
    project.edit("one.qmd", "[1, 3]", "[1, 4]");
    project.run(&HTML).exits(1, &["check failed: run `my_sum`, value `total`"]);
    project.edit("one.qmd", "[total,", "[totl,");
    project.run(&HTML).exits(2, &["cannot export `totl`", "one.qmd:3:"]);
    project.edit("checks.toml", "my_sum", "my_sun");
    project.run(&HTML).exits(2, &["unknown run `my_sun`", "did you mean `my_sum`"]);
}

#[test]
fn an_exception_is_an_error_at_its_line() {
    let project = project(&(cell("def f():\n    return 1 / 0") + &cell("#| echo: true\n\nx = 1\nf()")), "");
    project.run(&HTML).exits(2, &["ZeroDivisionError", "one.qmd:10:1", "in f: return 1 / 0"]);
    project.write("one.qmd", cell("x = 1\ny = = 2"));
    project.run(&HTML).exits(2, &["SyntaxError", "one.qmd:3:1"]);
    project.write("one.qmd", "Text.\n\nIt is `{python} nothing`.");
    project.run(&HTML).exits(2, &["NameError", "one.qmd:3:17"]);

    let notebook = r#"{"cells": [{"cell_type": "markdown", "source": "a"},
        {"cell_type": "code", "source": "x = 1\nint('a')", "outputs": [{"output_type": "error", "ename": "KeyError"}]}]}"#;
    project.write("one.ipynb", notebook);
    project.edit("companion.toml", "*.qmd", "one.ipynb");
    project.run(&HTML).exits(2, &["ValueError", "one.ipynb, cell 2:2:1"]);
    project.edit("one.ipynb", "KeyError", "ValueError");
    project.run(&HTML).exits(0, &["as it did when the notebook was saved"]);
}

#[test]
fn a_hang_a_dead_kernel_input_and_an_interrupt_leave_no_process_and_the_last_report() {
    let project = project(&cell("print('good')"), "cells.timeout = 5");
    project.run(&HTML).succeeds();
    let good = project.outputs();
    let start = "import os, subprocess, time\nchild = subprocess.Popen(['sleep', '600'])\n\
        open('ids.tmp', 'w').write(f'{os.getpid()} {child.pid}')\nos.rename('ids.tmp', 'ids')\n";
    let all_is_gone = || {
        for id in project.read("ids").split(' ') {
            let is_running =
                || std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z"));
            eventually("the process ends", || (!is_running()).then_some(()));
        }
        std::fs::remove_file(project.path("ids")).unwrap();
        assert!(good == project.outputs());
    };
    for (code, cause) in [
        ("while True: print(1)", "timed out after 5 s"),
        ("os._exit(3)", "the kernel died"),
        ("exit()", "asks the kernel to quit"),
        ("input()", "nobody is there"),
    ] {
        project.write("one.qmd", cell(&format!("{start}{code}")));
        project.run(&HTML).exits(2, &[cause, "one.qmd:"]);
        all_is_gone();
    }
    project.edit("companion.toml", "= 5", "= 600");
    project.write("one.qmd", cell(&format!("{start}time.sleep(600)")));
    let mut build = project.command(&HTML).stderr(Stdio::null()).spawn().unwrap();
    eventually("the cell starts", || project.path("ids").exists().then_some(()));
    send_signal(&build, "INT");
    assert_eq!(build.wait().unwrap().code(), Some(2));
    all_is_gone();
}

#[test]
fn a_cell_in_a_solution_leaves_no_trace_for_students() {
    let code =
        "#| label: fig-hush\n#| export: [hush]\n#| sliders: {hush: [7331, 7332]}\nhush = 7331\nprint('hush', hush)";
    let project = project(&format!("Open.\n\n::: {{.solution}}\n{}`{{python}} hush + 9`\n:::\n", cell(code)), "");
    project.run(&["build", "--edition", "student"]).succeeds();
    project.both_show("one", &["hush 7331", "7340"]);
    project.neither_shows("student/one", &["hush", "7331", "7340"]);
    let page = project.read("report/student/index.html");
    assert!(!page.contains("\"hush") && !page.contains("id=\"frames-"));
}

#[test]
fn the_projects_own_environment_is_used_and_named_if_it_lacks_the_kernel() {
    let project = project(&cell("1"), "");
    crate::programs::output_of(project.root(), "python3", &["-m", "venv", "--without-pip", ".venv"]);
    project.run(&HTML).exits(2, &["no Jupyter kernel for python", ".venv/bin/python3 -m pip install ipykernel"]);
}

#[test]
fn r_runs_with_figures_values_and_sliders() {
    let chapter = "```{r fig-draws, fig.cap='Draws.'}\n#| export: [total]\n#| sliders: {n: [3, 4]}\nn <- 3\nset.seed(1)\n\
        total <- sum(1:n)\nplot(rnorm(n))\n```\n\n```{r}\ndata.frame(speed = 2.5)\n```\n\nSum {{ draws.total }}, half `r total / 4`.";
    let project = project(chapter, "");
    project.run(&["build", "--strict"]).succeeds();
    project.both_show("one", &["Figure 1.1", "Sum 6, half 1.5", "<dbl>"]);
    assert_contains(&crate::cells_frames::frames(&project)[0][1].to_string(), &[">10<", "--set n=4"]);
    project.run(&["build", "--locked"]).succeeds();
    for (code, cause) in [
        ("stop('no good')", "no good"),
        ("readline()", "nobody is there"),
        ("quit('no')", "asks the kernel to quit"),
        ("tools::pskill(Sys.getpid(), 9)", "the kernel died"),
    ] {
        project.write("one.qmd", format!("```{{r}}\n{code}\n```"));
        project.run(&HTML).exits(2, &[cause]);
    }
}
