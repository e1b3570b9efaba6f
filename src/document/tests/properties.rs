//! What holds for any chapter, however oddly it is nested or typed.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::{outline, read};
use crate::document::Syntax;
use crate::document::syntax::ChapterText;
use crate::project::tests::Folder;
use crate::project::{PROJECT_FILE, Project};
use crate::source::{Diagnostics, Source};

pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() }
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
            let text = ChapterText::of(&EXECUTING, Source::new(name, &pieces.concat()), Default::default(), &sink).unwrap();
            Syntax::read(text.into(), &["lab"], &sink);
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
