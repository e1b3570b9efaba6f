use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::super::rounded::{Part, pack};
use super::super::{Step, tag_length};
use super::{FINDINGS, Outcome, findings, run, run_with};
use crate::document::printed::{Format, Piece};
use crate::findings::Values;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Text that comes as near as text can to a rounded number, a tag, or a name of Tera's or ours.
fn lookalike() -> impl Strategy<Value = String> {
    let rounded = pack([Part::of(&0.5.into(), Format::Fixed(2))]);
    let bytes = rounded.as_bytes().unwrap();
    let encodings = [String::from_utf8_lossy(bytes).into_owned(), bytes.iter().copied().map(char::from).collect()];
    let words = [
        "\u{FDD0}",
        "\u{FDD1}",
        "\u{FDD2}",
        "0",
        "0.50",
        "1e-9",
        "NaN",
        "none",
        "{{ a.x }}",
        "{% endif %}",
        "') | keep }}",
        "\"",
        "\\",
        "__tera_context",
        "\0",
    ];
    let pieces = words.into_iter().map(String::from).chain(encodings).collect_vec();
    prop::collection::vec(prop_oneof![4 => select(pieces), 1 => "\\PC"], 1..6).prop_map(|pieces| pieces.concat())
}

fn binary(
    left: BoxedStrategy<String>,
    operators: &'static [&str],
    right: BoxedStrategy<String>,
) -> BoxedStrategy<String> {
    (left, select(operators), right).prop_map(|(left, operator, right)| format!("{left} {operator} {right}")).boxed()
}

/// Expressions with few brackets, so that precedence decides their values.
fn expression() -> BoxedStrategy<String> {
    let leaves = &["1", "2", "7", "a.n", "a.list[1]", "a.list[-1]", "a.fit.offset", "a.list | length", "a.list[1:][0]"];
    let number = select(leaves).prop_map(String::from).prop_recursive(4, 12, 2, |inner| {
        prop_oneof![
            4 => binary(inner.clone(), &["+", "-", "*", "//", "%", "**"], inner.clone()),
            1 => inner.clone().prop_map(|inner| format!("(-{inner})")),
            1 => inner.prop_map(|inner| format!("{inner} | abs")),
        ]
    });
    let number = number.boxed();
    let test = select(&["in a.list", "not in a.list", "is odd", "is not divisible_by(divisor=3)", ""]);
    let truth = prop_oneof![
        binary(number.clone(), &["<", "<=", ">", ">=", "==", "!="], number.clone()),
        (number, test).prop_map(|(number, test)| format!("{number} {test}")),
    ];
    let whole = truth.prop_recursive(3, 6, 3, |inner| {
        prop_oneof![
            binary(inner.clone(), &["and", "or"], inner.clone()),
            inner.clone().prop_map(|inner| format!("not {inner}")),
            [inner.clone(), inner.clone(), inner].prop_map(|[a, b, c]| format!("{a} if {b} else {c}")),
        ]
    });
    whole.boxed()
}

/// Nested statements that print their variables.
fn program() -> impl Strategy<Value = String> {
    let leaves = &[
        "{{ v }}",
        "{{ x }}",
        "{{ loop.index }}/{{ loop.length }}",
        "{{ loop.index0 }}{{ loop.first }}{{ loop.last }}",
        "{% set v = v + x %}",
        "{% set x = 9 %}",
        "{% set_global v = v + 1 %}",
        "{% if v > 3 %}{% break %}{% endif %}",
        "{% if x == 1 %}{% continue %}{% endif %}",
        "{{ [x + loop.index for x in a.list if x > 1] | join }}",
    ];
    let body = select(leaves).prop_map(String::from).prop_recursive(4, 24, 4, |inner| {
        let head =
            select(&["x in a.list", "x in []", "x in range(end=2)", "k, x in {'p': 1, 'q': 2}", "x in {'p': 4}"]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.join(";")),
            [inner.clone(), inner.clone(), inner.clone()].prop_map(|[a, b, c]| {
                format!("{{% if x == 3 %}}{a}{{% elif v is odd %}}{b}{{% else %}}{c}{{% endif %}}")
            }),
            (head, inner.clone(), inner)
                .prop_map(|(head, a, b)| format!("{{% for {head} %}}{a}{{% else %}}{b}{{% endfor %}}")),
        ]
    });
    body.prop_map(|body| format!("{{% set v = 0 %}}{{% for x in a.list %}}{body}{{% endfor %}}{{{{ v }}}}"))
}

/// What Tera makes of the whole chapter by itself.
fn by_tera(chapter: &str) -> Option<String> {
    let mut context = tera::Context::new();
    context.insert("a", &serde_json::from_str::<Values>(FINDINGS).unwrap());
    tera::Tera::one_off(chapter, &context, false).ok()
}

const FRAGMENTS: [&str; 40] = [
    "{{ ",
    " }}",
    "{% ",
    " %}",
    "{{-",
    "-%}",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "?.",
    "?[",
    "...",
    ":",
    ",",
    "'",
    "\n",
    "é",
    " if ",
    " else ",
    " for x in ",
    " not ",
    " | sig",
    " ~ ",
    "a.list",
    "a.never",
    "x",
    "1.",
    "{% if a.n %}",
    "{% elif x %}",
    "{% else %}",
    "{% endif %}",
    "{% for x in a.list %}",
    "{% endfor %}",
    "{% break %}",
    "{% set x = ",
    "{% raw %}",
    "{% endraw %}",
];

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_text_is_taken_for_anything_but_text(text in lookalike()) {
        let mut values = findings();
        values.insert("text".into(), text.as_str().into());
        let literal = format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"));
        let routes = ["_", "_ | str", "_ ~ ''", "[_] | join", "[c for c in _] | join", "_ | reverse | reverse", "{'k': _}['k']"];
        for (written, route) in [literal.as_str(), "a.text"].into_iter().cartesian_product(routes) {
            let expression = route.replace('_', written);
            let chapter = format!("{{% set t = {expression} %}}{{{{ t }}}}{{{{ t ~ a.x | fixed(n=2) ~ t }}}}{{{{ t is string }}}}");
            let Outcome { expansion, problems, .. } = run_with(&chapter, values.clone());
            prop_assert!(problems.is_empty(), "{problems:?}");
            let plain = Piece::Text(text.clone());
            let [alone, around, is_string] = [0, 1, 2].map(|index| &expansion.printed[index].shown);
            prop_assert_eq!(&alone.0, std::slice::from_ref(&plain));
            prop_assert!(matches!(&around.0[..], [before, Piece::Number(number), after]
                if *before == plain && number.digits == "0.50" && *after == plain));
            prop_assert_eq!(is_string.ascii(), "true");
        }
    }

    #[test]
    fn expressions_agree_with_tera(expression in expression()) {
        let chapter = format!("{{{{ ({expression}) | str }}}}");
        let ours = run(&chapter);
        let is_beyond_floats = ours.problems.iter().any(|problem| problem.contains("a float") || problem.contains("NaN"));
        if let Some(wanted) = by_tera(&chapter).filter(|_| !is_beyond_floats) {
            prop_assert_eq!(ours.text, wanted, "{:?}", ours.problems);
        }
    }

    #[test]
    fn statements_agree_with_tera(chapter in program()) {
        prop_assert_eq!(Some(run(&chapter).text), by_tera(&chapter));
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn whatever_is_typed_each_failure_is_reported(fragments in prop::collection::vec(select(&FRAGMENTS), 0..16)) {
        let chapter = fragments.concat();
        let Outcome { template, expansion, problems, .. } = run(&chapter);
        let mut steps = expansion.steps;
        for step in &mut steps {
            if let Step::Value { tag, printed } = step {
                prop_assert_eq!(tag_length(&chapter[tag.start..]), Some(tag.len()));
                prop_assert!(printed.take().is_some() || !problems.is_empty());
            }
        }
        prop_assert!(expansion.is_complete || !problems.is_empty());
        prop_assert!(template.first_branch().is_some() || steps == template.as_written());
    }
}
