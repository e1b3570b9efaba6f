//! What holds for any chapter, however oddly it is nested or typed.

use std::sync::LazyLock;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{outline, read};
use crate::document::Syntax;
use crate::document::syntax::ChapterText;
use crate::pipeline::{self, Built, Goal, Options};
use crate::progress::Progress;
use crate::project::tests::Folder;
use crate::project::{PROJECT_FILE, Project};
use crate::publish::{Content, STUDENT_REPORT};
use crate::source::{Diagnostics, Source};

const SECRET: &str = "xyzzy";

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() }
}

/// What may stand beside a hidden thing and lead a reader astray.
const STRAYS: [&str; 18] =
    ["", "", "", "", "", "a", "`", "`c`", "$", "$x$", "$$", "*", "[", "]", "{", "\\(", "~", "https://a.b/"];

const HIDING: [&str; 6] = [
    "{.solution}",
    "{.hidden}",
    "{.content-hidden when-profile=\"student\"}",
    "{.content-visible when-profile=\"full\"}",
    "{.content-visible unless-profile='student'}",
    "{.aside .solution}",
];

const INLINE_SECRETS: [&str; 10] = [
    "xyzzy [0, 1)",
    "(0, 1] xyzzy",
    "xyzzy",
    "*xyzzy*",
    "`xyzzy`",
    "$\\text{xyzzy}$",
    "[a](https://a.b/xyzzy)",
    "![xyzzy](dot.svg) a",
    "{{ \"xyzzy\" }}",
    "[xyzzy]{.content-visible when-format=\"html\"}",
];

const BLOCK_SECRETS: [&str; 7] = [
    "## xyzzy",
    "```\n:::\nxyzzy\n```",
    "$$\n\\text{xyzzy}\n- 1\n$$",
    "| xyzzy |\n|---|\n| xyzzy |",
    "![xyzzy](dot.svg)",
    "::: {.callout-note title=\"xyzzy\"}\na\n:::\n\nxyzzy",
    "- a\n\n  xyzzy",
];

fn prefixed(first: &str, others: &str, text: &str) -> String {
    format!("{first}{}", text.lines().join(&format!("\n{others}")))
}

fn hidden_span() -> impl Strategy<Value = String> {
    let around = select(&[("", ""), ("**", "**"), ("^[", "]"), ("[a ", "](https://a.b)"), ("![a ", "](dot.svg)")][..]);
    (select(&STRAYS[..]), select(&INLINE_SECRETS[..]), select(&HIDING[..]), around, select(&STRAYS[..])).prop_map(
        |(before, secret, hiding, (open, close), after)| {
            format!("a {before} {open}b [{secret}]{hiding} c{close} {after} d")
        },
    )
}

fn hidden_block() -> impl Strategy<Value = String> {
    let secret = prop_oneof![select(&INLINE_SECRETS[..]), select(&BLOCK_SECRETS[..])];
    let line =
        select(&["{}", "## {}", "| h |\n|---|\n| {} |", "| h |\n|---|\n: {}", "{}\n:   b", "+---+\n| {} |\n+---+"][..]);
    prop_oneof![
        (select(&HIDING[..]), secret).prop_map(|(hiding, secret)| format!("::: {hiding}\n{secret}\n:::")),
        select(&HIDING[..]).prop_map(|hiding| format!("```python {hiding}\n{SECRET}\n```")),
        (line, hidden_span()).prop_map(|(line, span)| line.replace("{}", &span)),
        Just(format!("a[^NAME]\n\n::: {{.solution}}\n[^NAME]: {SECRET}\n:::")),
    ]
}

/// A hidden thing inside lists, quotes, boxes, notes, definitions and conditions, with stray signs around it.
fn chapter() -> impl Strategy<Value = String> {
    let layer = (0..8, select(&STRAYS[..]), select(&STRAYS[..]), select(&["\n", "\n\n"][..]));
    (hidden_block(), prop::collection::vec(layer, 0..4)).prop_map(|(hidden, layers)| {
        layers.into_iter().enumerate().fold(hidden, |inner, (depth, (kind, before, after, gap))| match kind {
            0 => format!("- a {before}{gap}{}{gap}- {after} b", prefixed("- ", "  ", &inner)),
            1 => format!("1. a {before}{gap}{}{gap}2. {after} b", prefixed("   ", "   ", &inner)),
            2 => format!("(a) a {before}{gap}{}", prefixed("(b) ", "    ", &inner)),
            3 => format!("a {before}{gap}{}{gap}{after} b", prefixed("> ", "> ", &inner)),
            4 => format!("::: {{.exercise}}\na {before}{gap}{inner}{gap}{after} b\n:::"),
            5 => format!(
                "a[^NAME{depth}] {before}\n\n{}",
                prefixed(&format!("[^NAME{depth}]: b\n\n    "), "    ", &inner)
            ),
            6 => format!("term {before}\n{}", prefixed(":   ", "    ", &inner)),
            _ => format!("{{% if true %}}\n{inner}\n{{% endif %}}{gap}{after}"),
        })
    })
}

/// Signs of all kinds, among them what stands in for a tag while it is read, and what once marked a value.
const PIECES: [&str; 58] = [
    "ø",
    "øøøøøøøøøøø",
    "\u{fdd0}0\u{fdd2}",
    "\u{fdd1}0\u{fdd2}",
    "&#xF8;",
    "&#xFDD0;",
    "\\computed{0}{1}",
    "a",
    "é",
    " ",
    "\t",
    "\n",
    "\n\n",
    "    ",
    "$",
    "$$",
    "\\(",
    "\\)",
    "\\[",
    "\\]",
    "\\",
    "`",
    "```",
    "~~~",
    "*",
    "_",
    "~",
    "^",
    "\"",
    "'",
    "[",
    "]",
    "(",
    ")",
    "^[",
    "![",
    "[^a]",
    "[a]: b",
    "|",
    "|---|",
    "+---+",
    "-- --",
    "---\n",
    "title: ",
    "# ",
    "- ",
    "(a) ",
    "> ",
    ": ",
    ":::",
    "{",
    "}",
    "{.a}",
    "@",
    "<",
    "<!--",
    "-->",
    "www.a",
];

/// With these a text may hold more values, or hide some.
const MORE_PIECES: [&str; 32] = [
    "\n",
    "\n\n",
    "é",
    "“",
    "\u{a0}",
    "](",
    "](é)",
    "{{ lab.n }}",
    "{% if true %}",
    "{% endif %}",
    "{% raw %}",
    "{.solution}",
    "{a=",
    "{#é",
    "::: a\n",
    "\\begin{align}",
    "\\end{align}",
    "\\newcommand",
    "\\eqref{",
    "\\text{",
    "@a",
    ";",
    "[p. ",
    "&",
    "<a b=",
    ">",
    "a@b.c",
    "1. ",
    "| é |\n|-|\n",
    "+-+\n|é|\n+-+\n",
    "---\ntitle: \"é",
    "\n---\n",
];

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn nothing_hidden_is_in_the_tree_for_students(chapter in chapter()) {
        let outcome = read(&[("one.md", &chapter)]);
        let text = outline::of(&outcome.student);
        prop_assert!(outcome.has_errors() || !text.lines().any(|line| line.contains(SECRET) && !line.starts_with("recorded")), "{text}");
    }

    /// The one tag gives one value, and whatever else is typed gives none, even if it looks like the tag's stand-in.
    #[test]
    fn no_typed_text_is_taken_for_a_value(pieces in prop::collection::vec(select(&PIECES[..]), 0..16)) {
        let typed = pieces.concat();
        let outcome = read(&[("one.md", &format!("{typed}\n\n<!-- -->\n\n{{{{ lab.n }}}}"))]);
        let text = outline::of(&outcome.full);
        prop_assert!(outcome.sink.entries().iter().all(|(_, error)| error.span().is_some()));
        prop_assert!(outcome.has_errors() || text.matches("value").count() == 1 && text.matches("688").count() == 1, "{text}");
    }

    #[test]
    fn no_stand_in_for_a_tag_is_printed(pieces in prop::collection::vec(select(&PIECES[7..]), 0..12), at in 0..12_usize) {
        let (before, after) = pieces.split_at(at.min(pieces.len()));
        let outcome = read(&[("one.md", &format!("{}{{{{ lab.n }}}}{}", before.concat(), after.concat()))]);
        let text = outline::of(&outcome.full);
        prop_assert!(!text.contains('ø'), "{text}");
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn any_text_is_read_without_a_panic(pieces in prop::collection::vec(prop_oneof![select(&PIECES[..]), select(&MORE_PIECES[..]), select(&IMPORTED_PIECES[..])], 0..24)) {
        let sink = Diagnostics::default();
        for name in ["one.md", "one.qmd"] {
            let text = ChapterText::read(&EXECUTING, Source::new(name, &pieces.concat()), &sink).unwrap();
            Syntax::read(text, &["lab"], &sink);
        }
        prop_assert!(sink.entries().iter().all(|(_, error)| error.span().is_some()));
    }
}

#[rustfmt::skip]
const IMPORTED_PIECES: [&str; 36] = [
    "\n```{python}\n", "\n```{r a, echo=FALSE, fig.cap=\"é\"}\n", "\n```\n", "#| fig-cap: ", "#| label: fig-é\n", "#| export: [a]\n",
    "#| sliders: {a: [1, 2]}\n", "a = 1\n", "`{python} é`", "`r a`", "<div class=é>", "</div>", "<table>", "<tr>", "<td colspan=2>",
    "<th rowspan=3>", "</table>", "<b>", "</b>", "<a href='é&amp;' id=a>", "<img src=é width=", "<pre>", "</pre>", "<code>", "</code>",
    "<ul>", "<li>", "<details>", "<summary>", "</details>", "<h2>", "<figure>", "<figcaption>", "{{< video é", ">}}", "$ ",
];

static EXECUTING: LazyLock<Project> = LazyLock::new(|| {
    let folder = Folder::with("", &[("one.md", "")]);
    folder.write(PROJECT_FILE, "title = 'T'\nchapters = ['one.md']\nexecute = true");
    folder.load().unwrap()
});

struct Quiet;

impl Progress for Quiet {
    fn begin(&self, _: &'static str, _: usize) {}
    fn advance(&self, _: &str) {}
    fn say(&self, _: &str) {}
}

/// A PDF's text, and its objects once they are unpacked: bookmarks, links and alt text are among them.
fn unpacked(pdf: &[u8]) -> String {
    let pdf = lopdf::Document::load_mem(pdf).unwrap();
    let text = pdf.extract_text(&pdf.get_pages().into_keys().collect_vec()).unwrap();
    format!("{text}{:?}", pdf.objects).replace(['\0', '\n', ' '], "")
}

#[test]
fn nothing_hidden_is_in_any_byte_of_the_files_for_students() {
    let mut runner = TestRunner::new(config(0));
    let drawn =
        (0..200).map(|index| chapter().new_tree(&mut runner).unwrap().current().replace("NAME", &format!("n{index}-")));
    let accepted = drawn.filter(|chapter| !read(&[("one.md", chapter)]).has_errors()).collect_vec();
    assert!(accepted.len() > 100, "only {} chapters were accepted", accepted.len());
    let folder = Folder::with("", &[("dot.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>")]);
    folder.write("text/a.md", &accepted.join("\n\n***\n\n"));
    let formats = crate::write::FORMATS.into();
    let options = Options { formats, student: true, cache: false, strict: false, goal: Goal::Preview };
    let sink = Diagnostics::default();
    let Ok(Built::Done(summary)) = pipeline::build(&folder.path(""), &options, &Quiet, &sink) else {
        panic!("{}", sink.report().errors.join("\n"));
    };
    let files = summary.outputs.iter().filter(|output| output.name.ends_with(".html") || output.name.ends_with(".pdf"));
    let found = files.map(|output| {
        let Content::Made(bytes) = &output.content else { panic!("{} was not made", output.name) };
        let text =
            if output.name.ends_with(".pdf") { unpacked(bytes) } else { String::from_utf8_lossy(bytes).into_owned() };
        (output.name.starts_with(STUDENT_REPORT), text.contains(SECRET))
    });
    assert_eq!(found.sorted().collect_vec(), [[(false, true); 4], [(true, false); 4]].concat());
}
