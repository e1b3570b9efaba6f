use super::*;

#[test]
fn plain_text_keeps_the_meaning() {
    for (latex, expected) in [
        (r"\eta=3.2\times10^{-9}", "η = 3.2 × 10^(−9)"),
        (r"x_12+x^23", "x_12 + x^23"),
        (r"a<-b", "a < −b"),
        (r"\frac{a+b}{2c}+\frac{\partial f}{\partial x}", "(a + b)/(2c) + ∂f/∂x"),
        (r"\frac12 x - {a \over b}^2", "(1/2)x − (a/b)^2"),
        (r"\sqrt{x+1}\,f'(x)", "√(x + 1) f′(x)"),
        (r"\sin x\cos(y)", "sin x cos(y)"),
        (r"1,\dots,n+\dots+m", "1, …, n + ⋯ + m"),
        (r"\text{50\% of \#1}", "50% of #1"),
        (r"\text{if $x>0$ --- ``ok''}", "if x > 0 — “ok”"),
        (r"\begin{bmatrix}1&2\\[3pt]3&4\\\end{bmatrix}", "[1, 2; 3, 4]"),
        (r"\begin{aligned}a&=b\\ [c]&=d\end{aligned}", "a = b; [c] = d"),
        (r"\mathbb R^n\not\subset\mathcal L", "ℝ^n ⊄ ℒ"),
        ("a % a comment\n+ b", "a + b"),
        (r"\phantom{x}", "blank"),
    ] {
        assert_eq!(text(latex), expected, "{latex}");
    }
}

#[test]
fn a_script_without_braces_takes_one_digit() {
    assert!(parsed("x_12", false).mathml().contains("<msub><mi>x</mi><mn>1</mn></msub><mn>2</mn>"));
    assert!(parsed("12.5^2", false).mathml().contains("<msup><mn>12.5</mn><mn>2</mn></msup>"));
}

#[test]
fn spellings_of_one_thing_agree() {
    assert_same(r"α≤β−∑_i x", r"\alpha \le \beta - \sum_i x");
    assert_same(r"a \over b", r"\frac ab");
    assert_same(r"n \choose k", r"\binom nk");
    assert_same("f'^2", r"f^{\prime2}");
    assert_same(r"A^\mathsf{T}", r"A^{\mathsf T}");
    assert_same(r"\begin{equation*}x\end{equation*}", "x");
    assert_same("a\r\n+\tb", "a+b");
}

#[test]
fn signs_are_spaced_as_in_tex() {
    let spaces = |latex| parsed(latex, true).typst().matches("#std.h(").count();
    assert_eq!(
        [spaces("a-b"), spaces("-b"), spaces("(-b)"), spaces("a=-b"), spaces("x^{a-b}"), spaces("a{-}b")],
        [2, 0, 0, 2, 0, 0]
    );
    assert!(parsed("a=b", true).mathml().contains(r#"<mo lspace="0.278em" rspace="0.278em">=</mo>"#));
}

#[test]
fn limits_follow_the_style() {
    let stacked = |latex, display| parsed(latex, display).mathml().contains("<munder>");
    assert!(stacked(r"\sum_i", true) && stacked(r"\displaystyle\max_i", false) && stacked(r"\int\limits_0", false));
    assert!(!stacked(r"\sum_i", false) && !stacked(r"\int_0", true) && !stacked(r"\frac{\sum_i}2", true));
}

#[test]
fn a_long_inline_formula_may_break_after_its_signs() {
    let formula = parsed(r"a + b + c + d = e + f + g + h", false);
    assert_eq!(formula.mathml().matches("<mrow>").count(), 8);
    assert!(formula.typst().contains(r#"class("relation""#));
    assert!(!parsed("a = b", false).mathml().contains("long"));
}

#[test]
fn macros_last_and_may_use_later_ones() {
    let mut typesetter = Typesetter::default();
    typesetter.define("norm", r"\lVert #1 \rVert_\p").unwrap();
    assert!(
        typesetter
            .parse(r"\newcommand\p{2} \DeclareMathOperator{\tr}{tr} \providecommand{\sin}{no}", true, &[])
            .unwrap()
            .is_empty()
    );
    assert_eq!(typesetter.parse(r"\tr \norm{x} \sin y", false, &[]).unwrap().text(), "tr‖x‖_2 sin y");
    let mut copy = typesetter.clone();
    assert_eq!(copy.parse(r"\renewcommand{\p}[1][q]{#1} \p \p[r]", false, &[]).unwrap().text(), "qr");
    assert_eq!(typesetter.parse(r"\p", false, &[]).unwrap().text(), "2");
    assert_eq!(text(r"\def\s{a+b} \frac\s2"), "(a + b)/2");
}

#[test]
fn any_string_stays_text() {
    let written = r#"<b>*x*</b> #panic() $5 @a \ 50% {a}_^~ -- `'" &é"#;
    let formula = parsed(&text_latex(written), false);
    assert_eq!(formula.text(), written);
    let mathml = formula.mathml();
    let page = roxmltree::Document::parse(&mathml).unwrap();
    assert_eq!(
        page.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect::<String>(),
        written
    );
    assert_typst_accepts(&[formula]);
}

#[test]
fn only_explicit_tags_number_lines() {
    assert!(!parsed(r"\begin{align}a&=b\\c&=d\end{align}", true).has_tag());
    let tagged = parsed(r"\begin{align}a&=b\\c&=d\tag{A}\end{align}", true);
    assert!(tagged.has_tag());
    assert_eq!(tagged.text(), "a = b; c = d (A)");
}

#[test]
fn a_formula_that_is_repeated_follows_the_macros_of_its_place() {
    let (mut typesetter, mut repeats) = (crate::math::Typesetter::default(), crate::math::Repeats::default());
    let mut parse = |latex| repeats.parse(&mut typesetter, latex, false, &[]).unwrap();
    let texts = [r"\def\v{x}", r"\v", r"\v", r"\def\v{y}", r"\v", r"\def\v{x}", r"\v"].map(&mut parse);
    assert!(std::sync::Arc::ptr_eq(&texts[1], &texts[2]));
    assert_eq!([1, 4, 6].map(|index| texts[index].text().to_string()), ["x", "y", "x"]);
}
