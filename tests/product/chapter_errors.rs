//! A fault in a chapter is an error at its file, line and column.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::notes::{book, refused};

#[test]
fn faults_in_tags() {
    for (chapter, phrases) in [
        (
            "\nIt takes {{ bowl.step }} steps.",
            &["one.md:2:13", "run `bowl` has no value `step`", "did you mean `bowl.steps`?"][..],
        ),
        ("{% if bowl.outcom == \"converged\" %}a{% else %}b{% endif %}", &["one.md:1:7", "`bowl.outcome`"]),
        ("{% if false %}{{ bowl.typo }}{% endif %}", &["one.md:1:18"]),
        ("{% if bwol %}a{% endif %}", &["one.md:1:7", "did you mean `bowl`?"]),
        ("{{ bowl.eta }}", &["`bowl.params.eta`"]),
        ("{{ bowl.params.etta }}", &["`bowl.params` has no `etta`", "`eta`"]),
        (
            "{% for row in lab.tables.errors.rows %}\n{% if row[2] %}a{% endif %}\n{% endfor %}",
            &["one.md:2:7", "`row[2]` does not exist"],
        ),
        (
            "{% for row in lab.tables.errors.rows %}\n\n{{ row[0] }} $\\alpah$\n{% endfor %}",
            &["one.md:3:15", "\\alpha"],
        ),
        ("a {{bowl.steps}}", &["one.md:1:3", "needs a space"]),
        ("{% for x in lab.point %}{{x}}{% endfor %}", &["one.md:1:25", "needs a space"]),
        ("{%if true %}a{% endif %}", &["one.md:1:1", "needs a space"]),
        ("a\n{{ lab.never }}", &["one.md:2:4", "is null"]),
        ("{{ lab.never | sig(n=2) }}", &["is null"]),
        ("{{ lab.tables }}", &["group of values"]),
        ("\n{{ bowl.steps | sgi(n=2) }}", &["one.md:2:17", "`sig`"]),
        ("{{ bowl.steps | sig(digits=2) }}", &["takes `n`"]),
        ("{{ bowl.outcome | fixed(n=2) }}", &["rounds a number"]),
        ("\n\n{{ bowl.steps + }}", &["one.md:3:1"]),
        ("\n{{ bowl.steps / 0 }}", &["one.md:2:"]),
        ("a {{ bowl.steps\n\nb", &["one.md:1:3", "never closed"]),
        ("\n{% for x in lab.point %}", &["one.md:2:1", "endfor"]),
        ("{% include \"a\" %}", &["`include` is not a statement"]),
    ] {
        refused(chapter, phrases);
    }
}

#[test]
fn faults_in_markdown() {
    for (chapter, phrases) in [
        ("{{ bowl.steps }} and @fig-nope", &["one.md:1:22", "unknown reference `fig-nope`"][..]),
        ("As [@nobody2020] says", &["one.md:1:5", "unknown citation `nobody2020`"]),
        ("[there](#nowhere)", &["one.md:1:1", "unknown reference"]),
        ("a\n\n::: {.solution}\nb", &["one.md:3:1", "never closed"]),
        ("a\n\n:::", &["one.md:3:1", "closes no block"]),
        ("::: {.soluton}\nb\n:::", &["one.md:1:7", "`.solution`"]),
        ("::: {.solution\nb\n:::", &["one.md:1:1", "cannot read"]),
        ("- a\n\n  ::: {.solution}\n  b\n:::", &["not level"]),
        ("$$a\n\nb", &["one.md:1:1", "never closed"]),
        ("$\\frac{a$", &["one.md:1:"]),
        ("```\ncode", &["never closed"]),
        ("a <span class=\"solution\">b", &["one.md:1:3", "not closed"]),
        ("$$a \\tag{A}$$ {#eq-a}", &["one.md:1:17", "two numbers"]),
        ("::: {.column-margin}\na^[b]\n:::", &["one.md:1:5", "cannot hold another"]),
        ("a[^1]\n\n[^1]: b\n\n    ::: aside\n    c\n    :::", &["one.md:1:2", "cannot hold another"]),
        ("| a |\n|---|\n| b | c |", &["one.md:3:1", "2 cells"]),
        ("![a](plot:lab.fti)", &["one.md:1:6", "did you mean `fit`?"]),
        ("![a](plot:lab.fit){fig-atl=\"b\"}", &["`fig-alt`"]),
        ("![a](plot:lab.fit){#fig-a fig-alt=\"b}", &["cannot read these attributes"]),
        ("![a](missing.png)", &["one.md:1:6", "cannot read missing.png"]),
        ("[a](javascript:alert(1))", &["cannot use"]),
        ("$$a$$ {#eq-a}\n\n$$b$$ {#eq-a}", &["one.md:3:9", "used twice", "one.md:1:9"]),
        ("$$a$$\n\nb {#eq-a}", &["belong to nothing"]),
        ("::: {.content-visible when-format=\"html\"}\n$$a$$ {#eq-a}\n:::", &["both HTML and PDF"]),
        ("[a]{.content-visible when-format=\"htlm\"}", &["`html`"]),
    ] {
        refused(chapter, phrases);
    }
}

#[test]
fn an_svg_that_the_pdf_would_show_differently_is_refused() {
    for (content, phrase) in [
        ("<foreignObject><p>Label</p></foreignObject>", "foreignObject"),
        ("<text>漢</text>", "U+6F22"),
        ("<image href='photo.png'/>", "links to another picture"),
    ] {
        let notes = book("\n![Diagram.](d.svg)");
        notes.write("d.svg", format!("<svg xmlns='http://www.w3.org/2000/svg'>{content}</svg>"));
        notes.run(&["build"]).exits(2, &["one.md:2:13", phrase]);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let endless = "{% for a in range(end=100000) %}{% for b in range(end=100000) %}{% endfor %}{% endfor %}";
    let doubling = "{% set_global s = \"ab\" %}{% for a in range(end=99) %}{% set_global s = s ~ s %}{% endfor %}";
    let divs = format!("{}{}", "::: {.remark}\n".repeat(5000), ":::\n".repeat(5000));
    let emphasis = format!("{}a{}", "*a **a ".repeat(3000), " a** a*".repeat(3000));
    let spans = format!("{}a{}", "[".repeat(3000), "]{.content-visible}".repeat(3000));
    let braces = format!("${}a{}$", "{".repeat(5000), "}".repeat(5000));
    let cells = format!("{}\n{}\n{}", "|a".repeat(1000), "|-".repeat(1000), "b\n".repeat(1000));
    let notes = format!("{}\n\n[^a]: {}", "[^a]".repeat(1000), "b".repeat(5000));
    for chapter in
        [endless, doubling, &cells, &notes, &divs, &emphasis, &spans, &braces, &format!("{} a", ">".repeat(5000))]
    {
        refused(chapter, &["one.md:", "limit"]);
    }
}

#[test]
fn chapters_whose_outputs_would_collide_get_other_names_or_are_refused() {
    let with = |other: &str| {
        let notes = book("a");
        notes.write(other, "the other");
        notes.edit("companion.toml", "\"one.md\"", &format!("\"one.md\", \"{other}\""));
        (notes.run(&["build", "--format", "html"]), notes)
    };
    for (other, name) in
        [("more/One.md", "more-One"), ("Index.md", "home"), ("more/index.md", "more"), ("more/notes.md", "more-notes")]
    {
        let (outcome, notes) = with(other);
        outcome.succeeds();
        assert!(notes.markup(name).contains("the other") && !notes.markup("one").contains("the other"));
    }
    for other in ["notes.md", "one.qmd"] {
        with(other).0.exits(2, &["companion.toml:2:", "would collide"]);
    }
}

const PIECES: [&str; 52] = [
    "(a) ",
    "\nb) ",
    "\\(",
    "\\)",
    "a",
    "é",
    " ",
    "\n",
    "\n\n",
    "    ",
    "$",
    "$$",
    "$x$",
    "$$y$$",
    "\\",
    "`",
    "```",
    "*",
    "**",
    "_",
    "[",
    "]",
    "(",
    ")",
    "^[",
    "|",
    "| a |\n|---|\n",
    "# ",
    "- ",
    "> ",
    ": ",
    "\n::: {.solution}\na\n:::\n",
    "\n::: {#exr-a}\n",
    "\n:::\n",
    "{#eq-a}",
    "{",
    "}",
    "{{ lab.tiny }}",
    "{{ lab.hostile }}",
    "{{ ",
    " }}",
    "{% if true %}",
    "{% endif %}",
    "![",
    "](plot:lab.fit)",
    "](table:lab.errors)",
    "](https://a.b)",
    "@",
    "<!--",
    "-->",
    "]{.aside}",
    "&#xFDD1;0&#xFDD2;",
];

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, max_shrink_iters: 60, ..Config::default() })]

    /// Whatever the parser accepts, typst can set; whatever it refuses, it points at.
    #[test]
    fn odd_chapters_build_or_are_refused_in_place(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..14)) {
        let outcome = book(&pieces.concat()).run(&["build"]);
        let is_refused_in_place = outcome.status == Some(2) && outcome.stderr.contains("one.md:") && !outcome.stderr.contains("typst");
        prop_assert!(outcome.status == Some(0) || is_refused_in_place, "{}", outcome.stderr);
    }
}
