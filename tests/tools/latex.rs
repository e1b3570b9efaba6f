//! The LaTeX package, under pdflatex.

use std::process::Command;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};

use crate::notes::{book, squeezed};
use crate::programs::output_of;
use crate::support::{Outcome, Scratch, assert_contains};

const CHECKS: &str = "[[check]]\nrun = 'bowl'\nsource = 'The oracle'\nexpect.steps = 688";
const BODY: &str = r"It takes \computed{bowl.steps} steps to reach $L = \computed[sig=3]{bowl.final_loss}$.
\par\noindent\computedfigure[width=0.4\linewidth]{bowl.path} \computedtable{lab.errors}";

fn project() -> Scratch {
    let project = book("");
    project.edit("companion.toml", "chapters = [\"one.md\"]", "formats = ['latex']\nreferences = 'checks.toml'");
    project.write("checks.toml", CHECKS);
    project
}

/// Compiles `main.tex` in `folder`. The log is the outcome's `stdout`.
fn pdflatex(project: &Scratch, folder: &str, class: &str, package: &str, body: &str) -> Outcome {
    let text = format!(
        "\\documentclass{{{class}}}\n\\usepackage{{{package}}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    );
    project.write(&format!("{folder}/main.tex"), text);
    let mut command = Command::new("pdflatex");
    command.args(["-interaction=nonstopmode", "main.tex"]).env("max_print_line", "1000");
    command.current_dir(project.path(folder)).output().expect("pdflatex").into()
}

fn text(project: &Scratch, folder: &str) -> String {
    squeezed(&output_of(&project.path(folder), "pdftotext", &["-raw", "main.pdf", "-"]))
}

fn article(project: &Scratch, body: &str) -> Outcome {
    pdflatex(project, ".", "article", "report/latex/companion", body)
}

#[test]
fn an_article_and_a_beamer_deck_print_the_checked_numbers_and_follow_a_parameter() {
    let project = project();
    let deck = format!(
        "\\section{{\\computed{{bowl.steps}}}}\\begin{{frame}}{{In \\computed{{bowl.steps}}}}{BODY}\\end{{frame}}"
    );
    let both_show = |phrases: &[&str]| {
        project.run(&["build"]).succeeds();
        let log = article(&project, BODY).succeeds().stdout;
        assert!(!log.to_lowercase().contains("warning"), "{log}");
        pdflatex(&project, "talks/week 1", "beamer", "../../report/latex/companion", &deck).succeeds();
        for folder in [".", "talks/week 1"] {
            assert_contains(&text(&project, folder), phrases);
            // Below its two lines of heads, it lists no raster image.
            assert_eq!(output_of(&project.path(folder), "pdfimages", &["-list", "main.pdf"]).lines().count(), 2);
        }
    };
    both_show(&["Ittakes688steps", "×10−9", "error", "0.125", "12.5"]);

    // At κ = 1 a step of 1/2 halves the distance, and 2⁻¹³ is the first power that brings √20 below 0.001.
    project.edit("companion.toml", "\"descent\"", "\"descent\"\nparams = { kappa = 1, eta = 0.5 }");
    project.edit("checks.toml", "688", "13");
    both_show(&["Ittakes13steps", "L=1.49×10−7"]);
}

#[test]
fn the_folder_alone_is_enough_as_on_overleaf() {
    let (project, upload) = (project(), Scratch::with(&[]));
    project.run(&["build"]).succeeds();
    for file in project.path("report/latex").read_dir().unwrap().flatten() {
        upload.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    pdflatex(&upload, ".", "article", "companion", BODY).succeeds();
    assert_contains(&text(&upload, "."), &["Ittakes688steps"]);
}

#[test]
fn a_table_aligns_on_the_point() {
    let project = project();
    project.run(&["build"]).succeeds();
    article(&project, r"\computedtable{lab.errors}").succeeds();
    let words = output_of(project.root(), "pdftotext", &["-bbox", "main.pdf", "-"]);
    let left_of = |word: &str| -> f64 {
        let line = words.lines().find(|line| line.contains(&format!(">{word}<"))).expect(word);
        line.split('"').nth(1).unwrap().parse().unwrap()
    };
    // A digit of Computer Modern is half of 10 pt wide.
    assert!((left_of("0.125") - left_of("12.5") - 5.0).abs() < 0.05, "{words}");
}

#[test]
fn text_stays_text_in_a_sentence_a_formula_and_a_table() {
    let project = project();
    let hostile = r"\\input{x} 50% & #1 $a^b$ ~ <|> [c] η --";
    let table = format!(r#"{{"columns": ["[%] $\\R^η$"], "rows": [["[x] {hostile}"], ["*"]]}}"#);
    project.write("lab.json", format!(r#"{{"values": {{"word": "{hostile}"}}, "tables": {{"t": {table}}}}}"#));
    project.edit("companion.toml", "formats", "macros.R = '\\mathbf{Q}'\nformats");
    project.run(&["build"]).succeeds();
    article(&project, r"\computed{lab.word}\par $\computed{lab.word}$\par \computedtable{lab.t}").succeeds();
    let text = text(&project, ".");
    assert_eq!(text.matches(r"\input{x}50%&#1$a").count(), 3, "{text}");
    assert_eq!(text.matches("<|>[c]η").count(), 3, "{text}");
    assert_contains(&text, &["[%]Qη", "[x]"]);
}

#[test]
fn what_cannot_be_printed_is_a_latex_error_that_says_why() {
    let project = project();
    project.run(&["build"]).succeeds();
    for (body, reason) in [
        (r"\computed{bowl.step}", "There is no value `bowl.step'"),
        (r"\computedfigure{bowl.paths}", "There is no figure `bowl.paths'"),
        (r"\computedtable{bowl.path}", "There is no table `bowl.path'"),
        (r"\computed{lab.never}", "`lab.never' is null"),
        (r"\computed[sig=0]{lab.tiny}", "`sig=0' is not one of"),
        (r"\computed[digit=2]{lab.tiny}", "`digit=2' is not one of"),
        (r"\computed[sig=2,fixed=1]{lab.tiny}", "is not one of"),
        (r"\computed[sig=2]{lab.hostile}", "rounds a number"),
        (r"\computedtable[digits={1,2,3}]{lab.errors}", "one for each of the 2 columns"),
    ] {
        article(&project, body).exits(1, &["Package companion Error", reason]);
    }
}

/// Ties, carries, the edges of plain notation, and then any float.
fn awkward_numbers() -> Vec<String> {
    let chosen = "0 0.0 -0.0 7 -25 35 250 999999 1000000 12345678901234567 -9007199254740993 0.5 1.5 2.5 -0.125 0.375 \
        0.15 0.25 0.35 1.005 2.675 999.96 9999.5 99999.5 999999.5 0.00009999 0.0001 -0.004 1e-300 1e6 1e15 1e22 \
        0.1 0.285 0.575 123456.0 4503599627370495.5";
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(11);
    let drawn = (0..25).map(|_| random.random_range(-10.0..10.0) * 10_f64.powi(random.random_range(-9..9)));
    chosen.split(' ').map(str::to_owned).chain(drawn.map(|number| format!("{number:e}"))).collect()
}

#[test]
fn values_round_exactly_as_in_a_chapter() {
    let numbers = awkward_numbers();
    let options = ["sig", "sci", "fixed", "percent"].into_iter().cartesian_product([0, 1, 2, 3, 4, 6, 17]);
    let options = options.filter(|(name, count)| *count > 0 || !name.starts_with('s')).map(Some).chain([None]);
    let cases = (0..numbers.len()).cartesian_product(options.collect_vec()).collect_vec();
    let tag = |(at, option): &(usize, Option<(&str, i32)>)| {
        let filter = option.map(|(name, count)| format!(" | {name}(n={count})")).unwrap_or_default();
        format!("{{{{ lab.x[{at}]{filter} }}}};\n\n")
    };
    let command = |(at, option): &(usize, Option<(&str, i32)>)| {
        let option = option.map(|(name, count)| format!("[{name}={count}]")).unwrap_or_default();
        format!("\\computed{option}{{lab.x[{at}]}};\\par\n")
    };
    let project = book(&format!("# ;\n\n{}", cases.iter().map(tag).join("")));
    project.write("lab.json", format!(r#"{{"values": {{"x": [{}]}}}}"#, numbers.join(", ")));
    project.run(&["build", "--format", "html,latex"]).succeeds();
    article(&project, &format!("\\pagestyle{{empty}};{}", cases.iter().map(command).join(""))).succeeds();

    let chapter = squeezed(&crate::notes::html_text(&project.read("report/one.html")));
    let typeset = text(&project, ".");
    let [expected, found] = [&chapter, &typeset].map(|text| text.split(';').skip(1).take(cases.len()).collect_vec());
    assert_eq!((expected.len(), found.len()), (cases.len(), cases.len()));
    for ((at, option), (expected, found)) in cases.iter().zip(expected.iter().zip(found)) {
        assert_eq!(found, *expected, "{} with {option:?}", numbers[*at]);
    }
}
