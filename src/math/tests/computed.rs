use super::*;

#[test]
fn a_computed_value_stands_wherever_a_number_can() {
    for place in
        ["V", "x^V", r"\frac V2", r"\sqrt V", r"\text{in V steps}", r"\def\f#1{(#1)}\f V", r"\mathbf{V}", r"x \tag{V}"]
    {
        let formula = parsed(&place.replace('V', "«12»"), true);
        let marked = formula.mathml().matches(r#"<mrow class="value" data-value="0" tabindex="0"><mn>"#).count();
        assert_eq!((marked, formula.values()), (1, &[0][..]), "{place}");
    }
}

#[test]
fn the_bytes_of_a_tag_are_never_read() {
    let latex = "\\eta tag}%\\ $\n + 1";
    let value = Computed { range: 5..14, index: 4, latex: "7".into(), number: Some(Number::integer(7)) };
    assert_eq!(Typesetter::default().parse(latex, false, &[value]).unwrap().text(), "η7 + 1");
    let commented = parsed("a % «1» b\n + «2»", false);
    assert_eq!((commented.text().as_str(), commented.values()), ("a + 2", &[1][..]));
}

#[test]
fn no_macro_changes_a_value() {
    assert_eq!(text(r"\def\times{+}\def\text#1{} «2\times10^{3}», «\text{ok}»"), "2 × 10^3, ok");
}

#[test]
fn a_value_in_a_macro_belongs_to_the_formula_that_shows_it() {
    let mut typesetter = Typesetter::default();
    let value = Computed { range: 8..9, index: 4, latex: "-3".into(), number: None };
    assert!(typesetter.parse(r"\def\n{ ? }", true, &[value]).unwrap().values().is_empty());
    let user = typesetter.parse(r"x\n", false, &[]).unwrap();
    assert_eq!((user.text().as_str(), user.values()), ("x(−3)", &[4][..]));
}

#[test]
fn a_number_gets_brackets_where_it_would_be_misread() {
    for (latex, expected) in [
        (r"\eta«-3»", "η(−3)"),
        (r"\eta\,\color{red}{«-3»x}", "η (−3)x"),
        (r"\def\by#1{\eta #1}\by{«-3»}", "η(−3)"),
        ("x - «-3»", "x − (−3)"),
        ("e^{-«-3»}", "e^(−(−3))"),
        ("«-3»^2", "(−3)^2"),
        ("{«10^{4}»}^2", "(10^4)^2"),
        ("«-3»{}^2", "(−3)^2"),
        (r"\mathbf{«-3»}'", "(−𝟑)′"),
        ("«-3»!", "(−3)!"),
        (r"«5\text{\symbol{37}}»^2", "(5%)^2"),
        (r"1/«2\times10^{6}»", "1/(2 × 10^6)"),
        ("2«0.5»", "2(0.5)"),
        ("2 «0.5»", "2(0.5)"),
        ("«2»«5»", "2(5)"),
        ("«2»5", "(2)5"),
        ("x^2«5»", "x^2(5)"),
        (r"2\underbrace{«5»}_a", "2 (5)_a"),
        (r"\sin«-3»", "sin(−3)"),
        (r"\log_2«2\times10^{6}»", "log_2(2 × 10^6)"),
        (r"\frac{a}{b}«-3»", "(a/b)(−3)"),
        ("|x|«-3»", "|x|(−3)"),
        (r"\left(x\right)«-3»", "(x) (−3)"),
        ("a_{«1»«-2»}", "a_(1(−2))"),
        ("a_{2«0.5»}", "a_(2(0.5))"),
        (r"\begin{aligned}a&«-3»\end{aligned}", "a(−3)"),
    ] {
        assert_eq!(text(latex), expected, "{latex}");
    }
}

#[test]
fn a_number_that_reads_well_gets_none() {
    for (latex, expected) in [
        ("y = «-3»", "y = −3"),
        ("«3.5»^2", "3.5^2"),
        ("(«-3»)^2", "(−3)^2"),
        ("x^«-3»", "x^(−3)"),
        ("|«-3»|", "|−3|"),
        ("f(1, «-3»)", "f(1, −3)"),
        ("]«-1», 1[", "]−1, 1["),
        (r"«-3»^\circ", "−3^∘"),
        (r"x \quad «-3»", "x −3"),
        (r"\text{at } «-3»", "at −3"),
        (r"\log_2«8»", "log_2 8"),
        (r"x + «2\times10^{6}»", "x + 2 × 10^6"),
        ("a_{«1»«2»}", "a_12"),
        ("x«(1, -2)»", "x(1, −2)"),
        (r"\begin{matrix}a&«-3»\\«-1»&«2»\end{matrix}", "a, −3; −1, 2"),
    ] {
        assert_eq!(text(latex), expected, "{latex}");
    }
}
