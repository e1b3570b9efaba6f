use itertools::Itertools;

use super::super::builtins::{BUILTINS, Role, Takes};
use super::{check, run};
use crate::document::printed::{Origin, Piece};

#[track_caller]
fn prints(cases: &[(&str, &str)]) {
    check(cases.iter().map(|(expression, text)| (format!("{{{{ {expression} }}}}"), *text, &[][..])));
}

#[track_caller]
fn refuses(cases: &[(&str, &str)]) {
    check(
        cases.iter().map(|(expression, error)| (format!("{{{{ {expression} }}}}"), "?", std::slice::from_ref(error))),
    );
}

#[test]
fn rounded_numbers_compare_as_they_are_printed() {
    prints(&[
        ("a.x | fixed(n=2) == a.y | fixed(n=2)", "true"),
        ("a.x | fixed(n=3) == a.y | fixed(n=3)", "false"),
        ("a.x | fixed(n=2) != a.y | sig(n=1)", "false"),
        ("a.x | fixed(n=2) > a.y | fixed(n=2)", "false"),
        ("a.x | fixed(n=2) <= 0.5", "true"),
        ("9 | fixed < 10 | fixed", "true"),
        ("a.x | fixed(n=2) == '0.50'", "true"),
        ("a.x | fixed(n=2) in [1, 0.5]", "true"),
        ("0.5 in [a.y | fixed(n=1)]", "true"),
        ("a.floats | fixed(n=2) == [0.13, 0.5]", "true"),
        ("a.x | percent == a.y | percent", "true"),
        ("a.tiny | sci(n=1) == 3e-9", "true"),
        ("a.big | fixed(n=1) == a.big", "true"),
        ("'some' if a.tiny | fixed(n=2) else 'nothing'", "nothing"),
        ("a.mean | fixed is odd", "true"),
        ("a.x | fixed(n=2) ~ ' m' == a.y | fixed(n=2) ~ ' m'", "true"),
    ]);
    refuses(&[
        ("a.x | percent > 0.4", "4: this compares a percentage"),
        ("a.x | fixed(n=2) < '1'", "4: `a.x | fixed(n=2)` cannot be compared"),
    ]);
}

#[test]
fn rounded_numbers_join_with_text_and_their_digits_cannot_change() {
    prints(&[
        ("a.x | fixed(n=2) ~ ' m'", "0.50 m"),
        ("[x | fixed(n=1) for x in a.floats] | join(sep='; ')", "0.1; 0.5"),
        ("'about N m' | replace(from='N', to=a.x | sig(n=2))", "about 0.50 m"),
        ("(' up ' ~ a.tiny | sci(n=2) ~ ' m ') | trim | upper", "UP 3.2e-9 M"),
        ("a.other | default(value=a.x | percent)", "50%"),
        ("[a.x | sig(n=1), 2] | first", "0.5"),
    ]);
    let pieces = &run("{{ 'at ' ~ a.tiny | sci(n=2) }}").expansion.printed[0].shown.0;
    assert!(matches!(&pieces[..], [Piece::Text(_), Piece::Number(number)] if number.exponent == Some(-9)));
    refuses(&[
        ("a.total / a.n | sig(n=2)", "14: `a.n | sig(n=2)` is rounded"),
        ("a.x | fixed(n=2) | length", "4: `a.x | fixed(n=2)` is rounded"),
        ("a.x | fixed(n=2) | replace(from='.', to=',')", "4: `a.x | fixed(n=2)` is rounded"),
        ("a.x | fixed(n=2) | truncate(length=9)", "4: `a.x | fixed(n=2)` is rounded"),
        ("a.x | sig | sig", "4: `a.x | sig` is rounded"),
        ("(a.floats | sig)[0]", "4: `(a.floats | sig)` is rounded"),
        ("[a.x | sig, a.y | sig] | sort | first", "4: `[a.x | sig, a.y | sig]` is rounded"),
        ("[a.x | sig] ~ ''", "4: `[a.x | sig]` is rounded"),
        ("[a.x | sig]", "4: `[a.x | sig]` puts rounded numbers in a list"),
    ]);
}

#[test]
fn null_and_nan_are_neither_numbers_nor_text() {
    let uses = [
        "@ > 0.99",
        "0.99 <= @",
        "@ == 1",
        "'a' != @",
        "@ == @",
        "@ in [1]",
        "@ + 1",
        "2 * @",
        "1 ** @",
        "-@",
        "@ ~ ' m'",
        "'' ~ [@]",
        "@ | str",
        "@ | upper",
        "@ | abs",
        "@ | round",
        "@ | int",
        "@ | float",
        "@ | pluralize",
        "@ is odd",
        "[1, @] | sort",
        "[1, @] | join",
        "[[@]] | sort(attribute='0')",
        "[[@]] | group_by(attribute='0')",
        "[@] < [1]",
        "[@] == [1]",
        "a.list[@]",
        "a.list[:@]",
        "range(end=@)",
        "1.5 | round(precision=@)",
        "@ | sig > 1",
        "@ | sig ~ ''",
        "'a' | replace(from='a', to=@)",
        "a.list is containing(pat=@)",
        "@",
        "@ | fixed",
        "[@]",
    ];
    for ((name, what), usage) in
        [("a.never", " null, which"), ("a.nan", " NaN, which")].into_iter().cartesian_product(uses)
    {
        let found = run(&format!("{{{{ {} }}}}", usage.replace('@', name)));
        assert!(found.text == "?" && found.problems[0].contains(what), "{usage}, {name}: {:?}", found.problems);
    }
    refuses(&[
        ("1 if a.nan else 2", "9: `a.nan` is NaN, which cannot be a condition"),
        ("not a.nan", "8: `a.nan` is NaN"),
        ("a.nan or 1", "4: `a.nan` is NaN"),
        ("a.nan | default(value=1, boolean=true)", "4: `a.nan` is NaN"),
        ("a.inf - a.inf > 0", "4: `a.inf - a.inf` is NaN"),
        ("a.nans | sort | last", "4: `a.nans` holds NaN"),
        ("a.fit?.other ~ ''", "4: `a.fit?.other` is undefined"),
        ("a.inf", "4: `a.inf` is infinite"),
    ]);
}

#[test]
fn null_and_nan_can_be_asked_about() {
    prints(&[
        ("[a.never is none, a.never == none, a.x != none, a.nan == none]", "(true, true, true, false)"),
        ("[a.nan is nan, a.x is nan, a.never is nan]", "(true, false, false)"),
        ("[none in a.gaps, 1 in a.gaps, a.never in [0, none]]", "(true, true, true)"),
        ("a.never or 'never'", "never"),
        ("a.never is not none and a.never > 1", "false"),
        ("a.never | sig is none", "true"),
        ("[x for x in a.nans if x is not nan]", "(1)"),
        ("[a.gaps | length, a.gaps | first]", "(2, 1)"),
        ("[row[0] for row in a.rows | sort(attribute='0')]", "(1, 2, 3)"),
        ("a.inf > 1e300", "true"),
        ("[a.never?.x is defined, a.fit?.other == 1, a.fit?.other is none]", "(false, false, false)"),
        ("a.other if a.other is defined else 0", "0"),
    ]);
}

/// The digits are Python's.
#[test]
fn integers_are_exact_or_refused() {
    let factorial = format!("({})", (1..=25).join(" * "));
    prints(&[
        (&factorial, "15511210043330985984000000"),
        (&format!("{factorial} | sig(n=17)"), "1.5511210043330986e25"),
        ("a.big + 2", "9007199254740995"),
        ("a.big | sci(n=16)", "9.007199254740993e15"),
        ("a.big | percent(n=1)", "900719925474099300.0%"),
        ("-(2 ** 100) | fixed(n=1)", "-1267650600228229401496703205376.0"),
        ("a.big == 9007199254740992.0", "false"),
        ("a.big / 3", "3.002e15"),
        ("1e18 | fixed", "1000000000000000000"),
    ]);
    refuses(&[
        ("2 ** 127", "4: "),
        ("a.big * a.big * a.big", "4: "),
        ("a.big % 2.0", "4: `a.big` has more digits than a float holds"),
        ("a.big - 9007199254740992.0", "4: `a.big` has more digits"),
        ("a.big | round", "4: `a.big` has more digits"),
        ("(a.big / 1) | fixed", "4: `(a.big / 1)` has more digits"),
        ("6.022e23 | int", "4: `6.022e23` has more digits"),
        ("1e300 / (1e200 * 1e200)", "13: `1e200 * 1e200` is too large"),
        ("1e999", "4: this number is out of range"),
        ("1e-999", "4: this number is out of range"),
    ]);
}

#[test]
fn an_expression_that_reads_otherwise_than_it_computes_gets_a_warning() {
    let cases = [
        (
            "{{ a.total / a.mean | round }}",
            "3.3333333333333335",
            &["warning 4: `round` applies only to what follows the `/`"][..],
        ),
        ("{{ 1 - a.n | abs }}", "-2", &["warning 4: `abs` applies only"]),
        ("{{ -a.n ** 2 }}", "9", &["warning 4: the minus sign is applied before the power"]),
        ("{{ 3 == a.n == 3 }}", "false", &["warning 4: this compares `3` with the true or false"]),
        ("{{ a.mean | round(n=1) }}", "3", &["warning 19: `round` takes `precision` and `method`, not `n`"]),
        ("{{ (a.total / a.mean) | round }} {{ a.total * (a.mean | round) }}", "4 30", &[]),
        ("{{ -(a.n ** 2) }} {{ (-a.n) ** 2 }} {{ 2 ** -1 }} {{ 6 / a.list | length }}", "-9 9 0.5 2", &[]),
    ];
    check(cases.map(|(chapter, text, problems)| (chapter.to_owned(), text, problems)));
}

#[test]
fn a_faulty_expression_is_refused_at_the_faulty_part() {
    refuses(&[
        ("1 + a.totl", "8: run `a` has no value `totl`"),
        ("b.total", "4: there is no run or variable `b`"),
        ("a.list[3]", "4: `a.list[3]` does not exist here"),
        ("a.rows[7][0]", "4: `a.rows[7]` does not exist here"),
        ("1 if (a.rows | first)[7] else 2", "9: `(a.rows | first)[7]` does not exist here"),
        ("a.x | sgi", "10: there is no filter `sgi`"),
        ("a.x | keep", "10: there is no filter `keep`"),
        ("a.x is big", "11: there is no test `big`"),
        ("a.x | sig(3)", "14: expected a named argument"),
        ("a.x | sig(n=0)", "4: `sig` takes `n` from 1 to 17"),
        ("a.x +", "10: expected a value before the end"),
        ("a.x a.y", "8: expected an operator"),
        ("'\\alpha'", "4: `\\a` is not an escape"),
        ("1 + a.x / 0", "8: "),
        ("loop.index", "4: there is no run or variable `loop`"),
    ]);
}

#[test]
fn groups_come_in_the_order_of_their_keys() {
    prints(&[("[[c] for c in 'qwertyuiop'] | group_by(attribute='0') | keys | join", "eiopqrtuwy")]);
}

#[test]
fn tera_has_every_builtin_that_is_listed() {
    let mut engine = super::super::engine::Engine::new();
    for builtin in BUILTINS.iter().filter(|builtin| builtin.takes != Takes::ToRound) {
        let call = match builtin.role {
            Role::Filter => "1 | ",
            Role::Test => "1 is ",
            Role::Function => "",
        };
        // The call is compiled, which is when Tera looks the name up, but never made.
        let applied = engine.apply(&format!("false and {call}{}()", builtin.name), &[]);
        assert!(applied.is_ok(), "{}", builtin.name);
    }
    assert!(engine.apply("false and 1 | unheard_of()", &[]).is_err());
}

#[test]
fn only_a_value_that_is_at_most_rounded_keeps_its_address() {
    for (chapter, wanted) in [
        ("{{ a.fit.slope }}", "exact a.fit.slope"),
        ("{{ a['list'][1] | sig(n=2) }}", "exact a.list[1]"),
        ("{% set f = a.fit %}{{ f.slope }}", "exact a.fit.slope"),
        ("{% set v = a.x | sig %}{{ v }}", "exact a.x"),
        ("{{ a.list[-1] }}", "from a.list"),
        ("{{ a.x | sig(n=a.n) }}", "from a.n a.x"),
        ("{{ a.y + a.x + a.y }}", "from a.x a.y"),
        ("{% for x in a.list %}{{ x }}{% endfor %}", "from a.list"),
        ("{% set v = a.x %}{% if false %}{% set v = a.y %}{% endif %}{{ v }}", "from a.y"),
    ] {
        let origin = &run(chapter).expansion.printed[0].origin;
        let kind = if matches!(origin, Origin::Exact(_)) { "exact" } else { "from" };
        assert_eq!(format!("{kind} {}", origin.addresses().iter().join(" ")), wanted, "{chapter}");
    }
}
