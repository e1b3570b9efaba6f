use super::*;
use crate::math::parse::{MAX_BOX_DEPTH, MAX_DEPTH};

fn assert_refused(latex: &str, display: bool, place: &str, words: &str) {
    let error = attempt(latex, display).expect_err(latex);
    assert_eq!(&latex[error.range.clone()], place, "{latex}: {error:?}");
    assert!(format!("{} {}", error.message, error.hint.as_deref().unwrap_or("")).contains(words), "{latex}: {error:?}");
}

#[test]
fn an_error_names_its_place_and_cause() {
    for (latex, place, words) in [
        (r"é + \alpah x", r"\alpah", r"did you mean `\alpha`?"),
        (r"\Sigam", r"\Sigam", r"did you mean `\Sigma`?"),
        (r"\zzzzz", r"\zzzzz", r"\newcommand"),
        (r"\def\f#1{\nosuch #1} a \f{b}", r"\f", r"`\nosuch` (in `\f`)"),
        (r"\def\f#1{#1} \f{\nosuch}", r"\nosuch", "unknown"),
        (r"x \label{a} \label{b}", r"\label{b}", "second"),
        (r"\begin{multline}x \label{a} \\ y \label{b}\end{multline}", r"\label{b}", "second"),
        (r"x \tag{\ref{a}} \label{b}", r"\label{b}", "reference"),
        (r"x \label{ }", r"\label", "needs a name"),
        (r"x\begin{align}a\label{a}\end{align}", r"\begin", "whole formula"),
        (r"\frac{a}", r"\frac", "lacks an argument"),
        (r"\frac{a}{b", "{", "never closed"),
        ("a}", "}", "closes nothing"),
        ("x^", "^", "lacks an argument"),
        ("x_a_b", "_", "second subscript"),
        (r"\left( x", r"\left", r"\right"),
        (r"x \right)", r"\right", r"no `\left`"),
        (r"\left x \right)", "x", "delimiter"),
        (r"\left( {\middle|} \right)", r"\middle", "directly between"),
        ("a &= b", "&", "aligned"),
        ("5% of x", "%", r"\%"),
        ("x = 5%\n", "%", r"\%"),
        ("«5» % of\n", "%", r"\%"),
        ("\u{c}rac12 \u{8}eta", "\u{8}", "backslashes"),
        (r"\begin{pmatirx}a\end{pmatirx}", r"\begin", "`pmatrix`"),
        (r"\begin{pmatrix}a\end{bmatrix}", r"\end", r"\end{pmatrix}"),
        (r"\begin{cases}a&b&c\end{cases}", "&", "2 columns"),
        (r"\begin{array}{}a\end{array}", r"\begin", "needs its columns"),
        (r"\begin{array}{cp{1cm}}a\end{array}", "p", "list of columns"),
        (r"\begin{array}{c|||c}a\end{array}", "|", "double"),
        (r"\smash[x]{a}", "[", "no option `x`"),
        (r"\hbox to 1cm{a}", r"\hbox", "not supported"),
        (r"\abs", r"\abs", r"`\abs` lacks an argument"),
        (r"\qty x", r"\qty", r"`\qty` is not followed by the brackets"),
        (r"\dd(x", "(", "never closed"),
        (r"\@fenced", r"\@", "unknown"),
        (r"\num{1.2.3}", r"\num", "not a number"),
        (r"\num{1e2.5}", r"\num", "not a number"),
        (r"\SI[round-precision=2]{1.234}{m}", r"\SI", "`round-precision=2` is not supported"),
        (r"\si{\metre\per}", r"\si", "unit is missing"),
        (r"\si{\meterr}", r"\meterr", "unknown"),
        (r"\def\f#2{}", r"\def", "in order"),
        (r"\begin{matrix}a\\[b]\end{matrix}", r"\\", "needs a length"),
        (r"x\begin{align}a\tag1\end{align}", r"\begin", "whole formula"),
        (r"a\tag1\tag2", r"\tag", "second"),
        (r"\color{redd}x", r"\color", "`red`"),
        (r"\hspace{1e9em}", r"\hspace", "limit"),
        (r"x\limits_a", r"\limits", "operator"),
        (r"\text{\alpha}", r"\alpha", "dollars"),
        (r"\newcommand{\f}[1]{#2}", "#", "arguments"),
        (r"\computed{0}{1}", r"\computed", "unknown"),
    ] {
        assert_refused(latex, true, place, words);
    }
    assert_refused(r"x \tag{1}", false, r"\tag", "$$");
    assert_refused(r"x \label{a}", false, r"\label", "$$");
    assert_refused(r"a \\ b", false, r"\\", "aligned");
}

#[test]
fn a_faulty_definition_points_into_its_body() {
    assert_eq!(Typesetter::default().define("f", r"\frac{#1}{2").unwrap_err().range, 9..10);
    assert!(Typesetter::default().define(r"\f", "x").unwrap_err().hint.unwrap().contains("no backslash"));
}

#[test]
fn recursion_and_explosion_are_refused() {
    let doubling = format!(r"\def\d#1{{#1#1}}{}x{}", r"\d{".repeat(30), "}".repeat(30));
    for latex in [
        r"\def\a{\a}\a",
        r"\def\a{x\b}\def\b{\a}\a",
        r"\def\a{{\a}}\a",
        r"\def\a#1{#1#1}\a\a",
        r"\def\a{x^\a}\a",
        &doubling,
    ] {
        let error = Typesetter::default().parse(latex, false, &[]).unwrap_err();
        assert!(error.message.contains("limit"), "{latex}: {error:?}");
    }
    let sparse = format!(r"\begin{{matrix}}{}{}\end{{matrix}}", "&".repeat(5000), r"\\".repeat(5000));
    for latex in ["x".repeat(MAX_BYTES + 1), sparse] {
        assert!(Typesetter::default().parse(&latex, false, &[]).unwrap_err().message.contains("limit"));
    }
}

/// Tests run on a stack of 2 MB, as the build's threads do.
#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    let mut deepest = Vec::new();
    for (open, close, limit) in [
        ("{", "}", MAX_DEPTH),
        ("x^{", "}", MAX_DEPTH),
        (r"\frac1{", "}", MAX_DEPTH),
        (r"\sqrt[", "]x", MAX_DEPTH),
        (r"\left(", r"\right)", MAX_DEPTH),
        (r"\text{$", "$}", MAX_DEPTH / 2),
        (r"\boxed{", "}", MAX_BOX_DEPTH),
        (r"\left(a\middle|", r"\right)", MAX_BOX_DEPTH),
        (r"\begin{pmatrix}", r"\end{pmatrix}", MAX_BOX_DEPTH),
    ] {
        let nested = |depth: usize| format!("{}x{}", open.repeat(depth), close.repeat(depth));
        // Square brackets pair only outside braces.
        let nested = |depth: usize| nested(depth).replace('[', "[{").replace(']', "}]");
        let formula = parsed(&nested(if open.contains('[') { limit / 2 } else { limit }), true);
        assert_valid_mathml(&formula);
        assert!(formula.text().contains('x') && !formula.runs().is_empty());
        deepest.push(formula);
        for depth in [limit + 1, 1000] {
            assert!(
                Typesetter::default().parse(&nested(depth), true, &[]).unwrap_err().message.contains("limit"),
                "{open}"
            );
        }
    }
    assert_typst_accepts(&deepest);
}
