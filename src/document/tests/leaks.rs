//! Nothing that is hidden from students reaches them: not in the tree, not in any format, and not across the room.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::properties::config;
use super::{outline, read, read_for};
use crate::document::{Block, Medium};
use crate::pipeline::{self, Built, Goal, Options};
use crate::progress::Progress;
use crate::project::tests::Folder;
use crate::publish::{Content, REPORT, STUDENT_REPORT};
use crate::source::Diagnostics;

const SECRET: &str = "xyzzy";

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

/// A hidden thing inside lists, quotes, boxes, notes, slides, definitions and conditions, with stray signs around it.
fn chapter() -> impl Strategy<Value = String> {
    let layer = (0..11, select(&STRAYS[..]), select(&STRAYS[..]), select(&["\n", "\n\n"][..]));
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
            7 => format!("::: {{.slide}}\na {before}{gap}{inner}{gap}{after} b\n:::"),
            8 => format!("::: {{.slide}}\na\n\n::: {{.notes}}\n{before}{gap}{inner}\n:::\n:::"),
            9 => format!("::: {{.content-visible when-format=\"slides\"}}\n{inner}{gap}{after} b\n:::"),
            _ => format!("{{% if true %}}\n{inner}\n{{% endif %}}{gap}{after}"),
        })
    })
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn nothing_hidden_is_in_the_tree_for_students(chapter in chapter()) {
        let outcome = read(&[("one.md", &chapter)]);
        let text = outline::of(&outcome.student);
        prop_assert!(outcome.has_errors() || !text.lines().any(|line| line.contains(SECRET) && !line.starts_with("recorded")), "{text}");
    }

    #[test]
    fn in_the_full_edition_no_slide_shows_it_uncovered(chapter in chapter()) {
        let mut outcome = read_for(Some(Medium::HtmlSlides), &[("one.md", &chapter)]);
        for block in outcome.full.iter_mut().flat_map(|chapter| &mut chapter.blocks) {
            let Block::Slide(slide) = block else { panic!("a deck holds only slides") };
            slide.notes.clear();
            if slide.answer.is_some() {
                (slide.title, slide.blocks) = Default::default();
            }
        }
        let text = outline::of(&outcome.full);
        prop_assert!(outcome.has_errors() || !text.lines().any(|line| line.contains(SECRET) && !line.starts_with("recorded")), "{text}");
    }
}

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

/// A file's text, with every stretch of gzip in it unpacked: frames, the search index, and what is told of numbers.
fn inflated(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let inflate = |(at, _)| {
        let packed = text[at..].split(['<', '"']).next().unwrap();
        let mut data = String::new();
        flate2::read::GzDecoder::new(&BASE64_STANDARD.decode(packed).ok()?[..]).read_to_string(&mut data).ok()?;
        Some(data)
    };
    text.match_indices("H4sI").filter_map(inflate).join("") + &text
}

/// A value, a table and a plot that only a solution shows.
const LAB: &str = r#"{"values": {"word": "xyzzy"}, "tables": {"t": {"columns": ["a"], "rows": [["xyzzy"]]}},
    "plots": {"p": {"title": "xyzzy", "layers": [{"mark": "line", "x": [1, 2], "y": [3, 4]}]}}}"#;
const COMPUTED: &str = "::: {.solution}\n{{ lab.word }}\n\n![a](table:lab.t)\n\n![a](plot:lab.p)\n:::";

#[test]
fn nothing_hidden_is_in_any_byte_of_the_files_for_students() {
    let mut runner = TestRunner::new(config(0));
    let drawn =
        (0..200).map(|index| chapter().new_tree(&mut runner).unwrap().current().replace("NAME", &format!("n{index}-")));
    let accepted = drawn.filter(|chapter| !read(&[("one.md", chapter)]).has_errors()).collect_vec();
    assert!(accepted.len() > 100, "only {} chapters were accepted", accepted.len());
    let files = [("dot.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>"), ("lab.json", LAB)];
    let folder = Folder::with("run.lab.command = ['cat', 'lab.json']", &files);
    folder.write("text/a.md", &format!("{}\n\n{COMPUTED}", accepted.join("\n\n***\n\n")));
    let formats = crate::write::FORMATS.into();
    let options = Options { formats, chapter: None, student: true, cache: false, strict: false, goal: Goal::Publish };
    let sink = Diagnostics::default();
    let Ok(Built::Done(summary)) = pipeline::build(&folder.path(""), &options, &Quiet, &sink) else {
        panic!("{}", sink.report().errors.join("\n"));
    };
    let holding = summary.outputs.iter().filter(|output| {
        let Content::Made(bytes) = &output.content else { panic!("{} was not made", output.name) };
        if output.name.ends_with(".pdf") { unpacked(bytes) } else { inflated(bytes) }.contains(SECRET)
    });
    let holding = holding.map(|output| output.name.as_str()).collect_vec();
    let is_handed_out = |name: &&&str| name.starts_with(STUDENT_REPORT) || name.ends_with("-problems.pdf");
    assert_eq!(holding.iter().find(is_handed_out), None);

    // The same search finds it in each kind of file for the teacher, and students have each kind that is no answer.
    let exists = |name: String| summary.outputs.iter().any(|output| output.name == name);
    let shared = "index.html a.html notes.pdf a.pdf slides/a.html slides/a.pdf site/a.html site/assets/search.js \
        site/notes/a.pdf site/slides/a.html latex/companion.sty";
    for name in shared.split(' ').chain(["sheets/a-solutions.pdf", "latex/lab-t.tex", "latex/lab-p.pdf"]) {
        assert!(holding.contains(&format!("{REPORT}/{name}").as_str()), "{name}");
        assert_eq!(exists(format!("{STUDENT_REPORT}/{name}")), shared.contains(name), "{name}");
    }
    assert!(exists(format!("{REPORT}/sheets/a-problems.pdf")));
}
