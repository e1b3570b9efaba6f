use super::super::{Step, Template, tag_length};
use super::run;
use crate::source::{Diagnostics, Source};

#[track_caller]
fn check(cases: &[(&str, &str, &[&str])]) {
    super::check(cases.iter().map(|&(chapter, text, problems)| (chapter.to_owned(), text, problems)));
}

#[test]
fn a_tag_ends_at_its_closer_outside_strings_and_braces() {
    for tag in ["{{ a }}", "{%- if a -%}", "{{ '}}' }}", "{{ {'a': {'b': 1}} }}", "{{\na\n}}"] {
        assert_eq!(tag_length(&format!("{tag}}} b }}}}")), Some(tag.len()), "{tag}");
    }
    for text in ["", "{", "{{a}}", "{{ }}", "{{ a\n\n}}", "{{ 'a }}", "{% a }}", "{{ a {{ b }}", " {{ a }}"] {
        assert_eq!(tag_length(text), None, "{text}");
    }
}

#[test]
fn steps_are_ranges_of_the_source() {
    let source = Source::new("one.md", "a {{ 1 }}`{{ 2 }}`\n{% set x = 1 %}\nb {{- x }}");
    let template = Template::read(&source, std::slice::from_ref(&(9..18)), &[], &[], &Diagnostics::default());
    let value = |tag| Step::Value { tag, printed: None };
    assert_eq!(
        template.as_written(),
        [Step::Text(0..2), value(2..9), Step::Text(9..19), Step::Text(35..36), value(37..45)]
    );
    assert_eq!(template.first_branch(), None);
    assert_eq!(run("ab {% if true %}{% for x in [] %}{% endfor %}{% endif %}").template.first_branch(), Some(3));
}

#[test]
fn statements_on_lines_of_their_own_vanish() {
    check(&[
        ("a\n  {% for x in a.list %}\n- {{ x }}\n{% endfor %}\nb", "a\n- 3\n- 1\n- 2\nb", &[]),
        ("a {% raw %}{{ x }} {%if {% endraw %} b", "a {{ x }} {%if  b", &[]),
        ("\\frac{{a+b}}{2}", "\\frac{{a+b}}{2}", &[]),
    ]);
}

#[test]
fn each_faulty_tag_is_reported_and_the_rest_go_on() {
    check(&[
        (
            "{{ a.nn }} {{ a.n }} {{ a.never }} {{ b }} {{ 1 + }} {{ a.n }}",
            "? 3 ? ? ? 3",
            &["4: run `a` has no value `nn`", "25: `a.never` is null", "39: there is no run", "51: expected a value"],
        ),
        (
            "{{a.n}} {{ a.n } {{ a.n }} {{ }}",
            "{{a.n}} {{ a.n } 3 {{ }}",
            &["1: a tag needs a space", "9: this tag is never", "28: this tag is empty"],
        ),
        ("{% if false %}{{ a.nn }}{% endif %}b", "b", &["18: run `a` has no value `nn`"]),
        ("{% for n in [200, 1, 300] %}{{ 2 ** n }}{% endfor %}", "???", &["32: "]),
        ("{% include 'b' %}{{ a.never }}", "?", &["4: `include` is not a statement", "21: `a.never` is null"]),
    ]);
}

#[test]
fn nothing_is_reported_that_follows_from_another_fault() {
    check(&[
        ("{{ failed.x }}{% set v = failed.y %}{{ v }}{{ failed.z is defined }}", "???", &[]),
        ("{% set v = a.nn %}{{ v + 1 }}{{ v.w }}", "??", &["12: run `a` has no value `nn`"]),
        ("{% if a.nan %}{% set v = 1 %}{% else %}{{ a.never }}{% endif %}{{ v }}", "?", &["7: `a.nan` is NaN"]),
        ("{% for x in [1, 0] %}{{ 1 // x }}{% if failed.x %}{% break %}{% endif %}{% endfor %}", "1", &[]),
        ("{% for x of a.list %}{{ x }}{% endfor %}b", "b", &["10: expected `in`"]),
        ("{% fro x in a.list %}{{ x }}{{ loop.index }}{% endfor %}", "??", &["4: `fro` is not a statement"]),
        ("{%if a.never %}{{ a.never }}{% endif %}", "{%if a.never %}?", &["1: a tag needs a space"]),
        ("{% if false %}{% else if true %}{% else %}{% endif %}", "", &["23: nothing can follow `else`"]),
    ]);
}

#[test]
fn statements_out_of_place() {
    check(&[
        ("a{% if true %}b", "a", &["2: this `if` is never closed"]),
        ("{% for x in [1] %}{% if true %}a{% endfor %}b", "b", &["19: this `if` is never closed"]),
        ("{% if true %}a{% endfor %}", "a", &["15: this `endfor` ends the `if` of line 1"]),
        ("a{% endif %}", "a", &["2: this `endif` closes nothing"]),
        ("a{% elif true %}b{% endif %}", "ab", &["2: this `elif` belongs to no `if`"]),
        ("{% if true %}{% else %}{% else %}{% endif %}", "", &["24: this `else` comes after an `else`"]),
        ("{% for x in [] %}{% else %}{% break %}{% endfor %}", "", &["28: this `break` is not in a loop"]),
        ("{% for x in [1] %}{{ loop.count }}{% endfor %}", "?", &["22: `loop` has no `count`"]),
        ("{% for x in a.never %}{% endfor %}", "", &["13: `a.never` is null"]),
        ("{% raw %}a", "a", &["1: this `raw` is never closed"]),
    ]);
}

#[test]
fn an_expansion_is_incomplete_only_if_text_is_missing() {
    for (chapter, is_complete) in [
        ("{{ a.never }}{{ failed.x }}{% set v = b %}", true),
        ("{% if false %}{% if a.nan %}{% endif %}{% endif %}", true),
        ("{% if failed.x %}{% endif %}", false),
        ("{% for x in a.n %}{% endfor %}", false),
        ("{% if true %}", false),
    ] {
        assert_eq!(run(chapter).expansion.is_complete, is_complete, "{chapter}");
    }
}

#[test]
fn a_written_none_can_stand_for_no_value_yet() {
    let chapter = "{% set last = none %}{% for row in a.rows | sort(attribute='1') %}\
        {% if row[1] != last %}{{ row[1] }}{% endif %}{% set_global last = row[1] %}{% endfor %}";
    check(&[(chapter, "ab", &[])]);
}

#[test]
fn decisions_record_outcomes_and_no_floats() {
    let chapter = "{% for x in a.list %}{%- if x  > 2.5 -%}{% elif a.x %}{% endif %}{% endfor %}";
    let decisions = run(chapter).expansion.decisions;
    let spelt: Vec<_> = decisions.iter().map(|it| format!("{}: {}", it.expression, it.shown.ascii())).collect();
    assert_eq!(spelt, ["for x in a.list: 3 turns", "if x > 2.5: true, false (2 times)", "elif a.x: true (2 times)"]);
}

#[test]
fn input_past_a_limit_gives_one_error() {
    let repeated =
        |statement: &str| format!("{{% set s = 'ab' %}}{{% for i in range(end=999) %}}{statement}{{% endfor %}}");
    for chapter in [
        repeated("{% set_global s = s ~ s %}"),
        repeated("{% set_global s = [s] %}"),
        repeated("{% set_global s = s | replace(from='', to=s) %}"),
        repeated("{% for j in range(end=9999) %}{% endfor %}"),
        repeated(&"long ".repeat(9999)),
        format!("{{{{ {}1{} }}}}", "(".repeat(5000), ")".repeat(5000)),
        format!("{{{{ 1{} }}}}", " + 1".repeat(5000)),
        format!("{{{{ [{}] }}}}", "1, ".repeat(50_000)),
        "{% if true %}".repeat(5000),
    ] {
        let problems = run(&chapter).problems;
        assert!(problems.len() == 1 && problems[0].contains("limit"), "{chapter:.90}: {problems:?}");
    }
    assert_eq!(run(&format!("{{{{ 1{} }}}}", " + 1".repeat(256))).text, "257");
    assert_eq!(run(&format!("{{{{ 1{} }}}}", " | abs".repeat(256))).text, "1");
}
