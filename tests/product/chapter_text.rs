//! Ordinary text that breaks tools of this kind comes out right in both HTML and PDF.

use crate::notes::{book, built};
use crate::support::{REPOSITORY, assert_contains};

#[test]
fn prices_are_not_math_and_math_is_not_emphasis() {
    let notes = built("Runs cost $3 or $8; step $\\eta$.\n\nFrom $3-$8.\n\n$\\hat{v}_{t}+\\hat{m}_{t}$, $a*b*c$\n");
    notes.both_show("one", &["Runs cost $3 or $8; step 𝜂.", "From $3-$8.", "𝑎∗𝑏∗𝑐"]);
    assert_eq!(notes.markup("one").matches("<math").count(), 3);
    assert!(!notes.markup("one").contains("<em>"));
}

#[test]
fn braces_ids_and_code_are_untouched_by_the_template_engine() {
    let notes = built(
        "# T\n\n## Momentum {#sec-mom}\n\n$\\frac{{a+b}}{2}$ and `{{ y }}` in @sec-mom.\n\n```\n{{ x }} $a @b\n```\n\n    {{ z }}\n\n\
         - item\n\n  ~~~python\n  {% w %}\n  ~~~\n\n<!-- {{ gone }}\n\n::: -->\n\n{% raw %}{{ kept }}{% endraw %} $10^{{{ lab.minus }}}$\n",
    );
    notes.both_show(
        "one",
        &["1.1 Momentum", "𝑎+𝑏", "{{ y }} in Section 1.1", "{{ x }} $a @b", "{{ z }}", "{% w %}", "{{ kept }}", "10−3"],
    );
    notes.neither_shows("one", &["gone"]);
}

#[test]
fn bars_in_math_stay_in_their_cells() {
    let notes = built("| a | b |\n|---|---|\n| $|z|>1$ | $\\|x\\|$ |\n");
    notes.both_show("one", &["|𝑧|>1", "‖𝑥‖"]);
    assert_eq!(notes.markup("one").matches("<td").count(), 2);
}

#[test]
fn a_loop_writes_the_rows_of_one_table_aligned_on_the_point() {
    let notes = built(
        "| n | error |\n|--:|--:|\n{% for row in lab.tables.errors.rows %}\n| {{ row[0] }} | {{ row[1] }} |\n  {% endfor %}\n: Errors. {#tbl-e}\n",
    );
    notes.both_show("one", &["Table 1.1. Errors.", "10 0.125 100 12.5"]);
    let markup = notes.markup("one");
    assert_eq!((markup.matches("<table").count(), markup.matches("<tr>").count()), (1, 3));
    // 12.5 is two digits, of 0.465 em each, short of 0.125.
    assert_eq!(markup.matches("--pad").count(), 1);
    assert_contains(&markup, &["--pad: 0.930em"]);
}

#[test]
fn numbers_are_set_alike_in_prose_and_math() {
    let values = "{{ lab.tiny }}; {{ lab.zero }}; {{ lab.nearly | sig(n=3) }}";
    let notes = built(&format!(
        "Prose {values}. Math ${values}$. Square ${{{{ lab.minus }}}}^2$.\n\n{{{{ lab.point }}}}, {{{{ bowl.steps / 7 | abs }}}}, \
         {{{{ 0.123456 | round(precision=5) }}}}, {{{{ 0.5 | percent }}}}, {{{{ 1234 | sci(n=2) }}}}, {{{{ (1 / 3) | fixed(n=2) ~ \" m\" }}}}\n\n\
         {{% if lab.tiny < 1e-8 and lab.never is none and lab.other is not defined %}}Small.{{% endif %}}"
    ));
    notes.both_show(
        "one",
        &[
            "Prose 3.2 × 10−9; 0; 1000.",
            "Math 3.2 × 10−9; 0; 1000.",
            "(−3)2",
            "(1, 2.5), 98.29, 0.12346, 50%, 1.2 × 103, 0.33 m",
            "Small.",
        ],
    );
    assert_contains(&notes.markup("one"), &["10<sup>−9</sup>"]);
}

#[test]
fn a_string_is_text_everywhere() {
    let notes = built(
        "A {{ lab.hostile }} a\n\n![B {{ lab.hostile }} b](plot:lab.fit){fig-alt=\"{{ lab.hostile }} c\"}\n\n| h |\n|---|\n| C {{ lab.hostile }} c |\n\n\
         ![D](table:lab.words)\n\n$E {{ lab.hostile }}$\n",
    );
    let text = "<b>*x*</b> #panic() $5 @a \\";
    notes.both_show(
        "one",
        &[
            &format!("A {text} a"),
            &format!("B {text} b"),
            &format!("C {text} c"),
            &format!("word {text}"),
            &format!("𝐸 {text}"),
        ],
    );
    assert!(!notes.read("report/one.html").contains("<b>*x*"));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let chapter =
        "# T\n\n{% if true %}\n$$\na\n- b\n$$ {#eq-a}\n{% endif %}\n\n::: {.solution}\n{{ bowl.steps }}\n:::\n";
    let (clean, saved) = (built(chapter), book(chapter));
    for name in ["one.md", "companion.toml"] {
        saved.write(name, format!("\u{feff}{}", saved.read(name).replace('\n', "\r\n")));
    }
    saved.run(&["build"]).succeeds();
    assert_eq!(saved.outputs(), clean.outputs());
}

#[test]
fn every_construct_reaches_both_outputs() {
    let notes = book(&std::fs::read_to_string(format!("{REPOSITORY}/tests/fixtures/every-construct.md")).unwrap());
    notes.write(
        "dot.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"><circle cx="6" cy="6" r="5"/></svg>"#,
    );
    notes.write(
        "works.bib",
        r#"@book{a, author={G{\"o}del, Kurt and van Dam, Ann}, title={On $\pi$}, year=1931, publisher={Press}}
           @article{b, author={A, X and B, Y and C, Z}, title={Why?}, journal={J}, volume=3, pages={1--9}, date={2001-05-06}, doi={10.1/x_y}}"#,
    );
    let outcome = notes.run(&["build"]).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    notes.both_show(
        "one",
        &[
            "Every construct",
            "1.1.1 Deeper",
            "emphasis, strength, a strike, code and a link",
            "Ærø, Ελλάδα, Москва",
            "“quotes” – dashes",
            "A short note",
            "An inline note",
            "A note with a list",
            "A remark in the margin, on H2O, at ~5 or ~6 degrees.",
            "A heading’s note",
            "A caption’s note",
            "third",
            "nested",
            "Quoted 𝑥",
            "(1.1)",
            "𝑥∈ℝ",
            "Figure 1.1. The fit, with 688 steps.",
            "Figure 1.2. A dot.",
            "Figure 1.3. Two things.",
            "Table 1.1. Errors.",
            "0.12 100 12",
            "Theorem 1.1 Named",
            "Proof",
            "Tip Short cut",
            "Table 1.2. Side by side.",
            "Algorithm 1.1 Walking",
            "Listing 1.1. A step.",
            "Note Folded away.",
            "by (1.2)",
            "A term Its 2nd meaning.",
            "Compare Table 1.2 (a), Algorithm 1.1, Listing 1.1 and Equation 1.2.",
            "Exercise 1.1",
            "Solution 1.1",
            "Figure 1.4. In the solution.",
            "Section 1.1, Figure 1.1, Table 1.1, Equation 1.1, (1.1), Theorem 1.1 and Exercise 1.1",
            "Gödel and van Dam (1931) and (see A et al., 2001, p. 3; Gödel and van Dam, 1931)",
            "Kurt Gödel and Ann van Dam (1931). On 𝜋. Press.",
            "Why? J, 3, 1–9. doi:10.1/x_y",
            "me@example.org",
        ],
    );
    let [html, pdf] = notes.texts("one");
    assert!(pdf.contains("Onpaper") && !pdf.contains("Onscreen"));
    assert_contains(&notes.markup("one"), &["class=\"on-screen\">On <em>screen", "class=\"on-paper\"><p>On paper"]);
    assert!(pdf.find("Thelastword") < pdf.find("Theanswer") && html.find("Thelastword") > html.find("Theanswer"));
}

#[test]
fn a_reference_into_another_chapter_keeps_its_number() {
    let notes = book("# One\n\nSee @eq-b in @sec-two.\n");
    notes.edit("companion.toml", "\"one.md\"", "\"preface.md\", \"one.md\", \"zwei ü.md\"");
    notes.write("preface.md", "---\ntitle: \"Preface {.unnumbered}\"\n---\n\nHello.\n");
    notes.write("zwei ü.md", "# Two {#sec-two}\n\n$$b$$ {#eq-b}\n");
    notes.run(&["build"]).succeeds();
    notes.both_show("one", &["See Equation 2.1 in Chapter 2."]);
    assert_contains(&notes.markup("one"), &["href=\"zwei%20%C3%BC.html#eq-b\""]);
    assert_contains(&notes.markup("index"), &["href=\"#eq-b\""]);
}

#[test]
fn settings_and_theme_files_shape_both_outputs() {
    let notes = book("![Eins.](plot:lab.fit){#fig-a}\n\n::: {#exr-a}\nLos.\n:::\n");
    let settings = "authors = [\"Das Seminar\"]\ndate = 2026-03-01\nlanguage = \"de-CH\"\npaper = \"a5\"\nlecture = \"https://example.org/a\"\nwords.exercise = \"Übung\"\n";
    notes.edit("companion.toml", "chapters", &format!("{settings}chapters"));
    notes.write("templates/theme/custom.css", "p { color: teal }");
    notes.run(&["build"]).succeeds();
    notes.both_show("one", &["Das Seminar · 2026-03-01", "Abbildung 1.1. Eins.", "Übung 1.1"]);
    assert_contains(
        &notes.read("report/one.html"),
        &["lang=\"de-CH\"", "p { color: teal }", "href=\"https://example.org/a\""],
    );
    let pdf = String::from_utf8_lossy(&std::fs::read(notes.path("report/one.pdf")).unwrap()).into_owned();
    assert_contains(&pdf, &["419.52", "2026-03-01T00:00:00", "https://example.org/a"]);
}

#[test]
fn a_project_font_supplies_a_character_that_no_bundled_font_has() {
    let notes = book("Cherokee Ꭰ.");
    notes.run(&["build"]).exits(2, &["one.md:1:10", "U+13A0"]);
    let has_it = |font: &&[u8]| ttf_parser::Face::parse(font, 0).unwrap().glyph_index('Ꭰ').is_some();
    notes.write("fonts/more.otf", typst_assets::fonts().find(has_it).unwrap());
    notes.edit("companion.toml", "chapters", "fonts = [\"fonts\"]\nchapters");
    notes.run(&["build"]).succeeds();
    notes.both_show("one", &["Cherokee Ꭰ."]);
    assert_eq!(notes.read("report/one.html").matches("@font-face").count(), 5);
}

#[test]
fn the_deepest_nesting_allowed_can_be_typeset() {
    let boxes = format!("{}\nboxed $x$^[note]\n\n{}", "::: {.callout-note}\n".repeat(18), ":::\n".repeat(18));
    built(&format!("{boxes}\n{} listed\n\n{} quoted\n", "- ".repeat(20), "> ".repeat(20)))
        .both_show("one", &["boxed", "listed", "quoted"]);
}

#[test]
fn values_that_cannot_be_drawn_earn_one_warning_that_names_the_plot() {
    let notes = book("![](plot:lab.fit)\n\n![](plot:lab.fit){sliders=false}\n");
    notes.edit("lab.json", r#""x": [1, 2], "y": [3, 4]"#, r#""x": [1, 2, 3, 4, 5], "y": [3, NaN, 0, -1, Infinity]"#);
    notes.edit("lab.json", r#"{"label": "error"}"#, r#"{"scale": "log"}"#);
    for _cold_then_cached in 0..2 {
        let outcome = notes.run(&["build"]).exits(0, &["warning: plot `lab.fit`", "one.md:1:5"]);
        assert_eq!(outcome.stderr.matches("warning").count(), 1, "{}", outcome.stderr);
    }
}

#[test]
fn a_number_in_a_formula_gets_brackets_where_it_would_be_misread() {
    let formulas = [
        ("1/{{ lab.tiny }}", "1/(3.2 × 10−9)"),
        ("x - {{ lab.minus }}", "𝑥 − (−3)"),
        ("2{{ lab.point[1] }}", "2(2.5)"),
        ("y = {{ lab.minus }}", "𝑦 = −3"),
        ("a_{{{ lab.point[0] }}{{ bowl.steps }}}", "𝑎1688"),
    ];
    let notes = built(&formulas.map(|(latex, _)| format!("${latex}$\n\n")).concat());
    notes.both_show("one", &formulas.map(|(_, shown)| shown));
}

#[test]
fn the_parts_of_an_exercise_are_a_list() {
    let notes = built(
        "Solve:\n(a) first\n\n    More, with {{ bowl.steps }}.\n    (i) inner\n    (ii) again\n(b) second\n\nBetween.\n\nc) third\n\n\
         As in part\n(a) of the text.\n",
    );
    let markup = notes.markup("one");
    assert_contains(
        &markup,
        &[r#"type="a" start="1""#, r#"type="i" start="1""#, r#"type="a" start="3""#, "part (a) of"],
    );
    assert_eq!((markup.matches("<li").count(), markup.matches("<pre").count()), (5, 0));
    let [_, pdf] = notes.texts("one");
    assert_contains(&pdf, &["(a)firstMore,with688.(i)inner(ii)again(b)secondBetween.(c)third"]);
}

#[test]
fn habits_from_latex_and_yaml_come_out_as_meant() {
    let notes = built(
        "---\ntitle: \"On $\\\\theta$\"\n---\n\nLet \\(a*b_1\\), as in Fig.~3 and Eq.~4 \\[sic\\] \\(really\\).\n\n\\[\ny = 2\n\\]\n",
    );
    notes.both_show("one", &["On 𝜃", "Let 𝑎∗𝑏1, as in Fig.~3 and Eq.~4 [sic] (really).", "𝑦 = 2"]);
    assert_eq!(notes.markup("one").matches("<math").count(), 3);
}

#[test]
fn straight_quotes_follow_the_language() {
    let notes = book("Ein \"Schätzer\".\n\nEin „Wert“.\n");
    notes.edit("companion.toml", "chapters", "language = \"de\"\nchapters");
    notes.run(&["build"]).succeeds();
    notes.both_show("one", &["Ein „Schätzer“.", "Ein „Wert“."]);
}

#[test]
fn the_tex_of_real_bibtex_files_is_understood_or_refused() {
    let notes = book("See [@a, pp.~3--5] and @b.");
    notes.write(
        "works.bib",
        r#"@article{a, author={Mart{\'\i}n, J. AND D.~E.~Knuth}, title={The ``\emph{E. coli}'' and {\em its} CO\textsubscript{2}},
             journal={Cell}, year=2000, doi={10.1/9\_4}}
           @misc{b, author={Lab}, year=2001, howpublished={\url{https://example.org/~lab}}}
           @article{c, author={Sky}, year=2002, journal={\apj}}"#,
    );
    notes.run(&["build"]).succeeds();
    notes.both_show(
        "one",
        &[
            "(Martín and Knuth, 2000, pp. 3–5)",
            "J. Martín and D. E. Knuth (2000). The “E. coli” and its CO2. Cell. doi:10.1/9_4",
            "https://example.org/~lab.",
        ],
    );
    notes.write("one.md", "@c");
    notes.run(&["build"]).exits(2, &["works.bib:4:", r"unknown command `\apj`"]);
}
