use itertools::Itertools;

use super::*;
use crate::math::numbering::Line;

/// Each line as its label, then `#` if it is counted, or its tag.
fn lines(latex: &str) -> String {
    let spelt = |line: &Line| {
        let label = line.label.as_ref().map_or("", |label| &label.name);
        match &line.numbering {
            Numbering::Counted => format!("{label}#"),
            Numbering::Tagged(tag) => format!("{label}={tag}"),
            Numbering::Unnumbered => label.to_owned(),
        }
    };
    parsed(latex, true).lines().map(spelt).join(" ")
}

#[test]
fn lines_are_numbered_as_in_amsmath() {
    for (latex, expected) in [
        (r"\begin{align}a\\b\end{align}", ""),
        (r"\begin{align}a\label{eq:a_1}\\b\\c\notag\\\end{align}", "eq:a_1# #"),
        (r"\begin{eqnarray}a\nonumber\\b\end{eqnarray}", "#"),
        (r"\begin{alignat}{2}a\tag{A}\label{a}\\b\tag{B}\\c\end{alignat}", "a=A #"),
        (r"\begin{gather*}a\label{a}\\b\label{b}\tag*{$\star$}\\c\end{gather*}", "a b=⋆"),
        (r"\begin{multline}\label{a}a\\b\end{multline}", "a#"),
        (r"\begin{equation}\begin{split}a\label{a}\\b\end{split}\end{equation}", "a#"),
        (r"\begin{equation}a\notag\end{equation}", ""),
        (r"x\label{a}", "a#"),
        (r"x\\y\label{row «2»}", "row 2#"),
        (r"\label{a}\begin{align}a\\b\end{align}", "a#"),
        (r"x\begin{align}a\notag\\b\end{align}", ""),
    ] {
        assert_eq!(lines(latex), expected, "{latex}");
    }
}

#[test]
fn a_resolved_formula_shows_numbers_and_carries_anchors() {
    let latex = r"\begin{align}a&=b\label{x}\\&=c\notag\\&\overset{\eqref{x}}=d\text{ by \ref{y}}\end{align}";
    let formula = parsed(latex, true);
    let places = formula.lines().filter_map(|line| line.label.as_ref()).chain(formula.references());
    assert_eq!(places.map(|name| &latex[name.range.clone()]).join(" "), r"\label{x} \eqref{x} \ref{y}");
    assert!(!formula.has_tag());

    let line = |number: &str, id: Option<&str>| ResolvedLine { number: Some(number.into()), id: id.map(Into::into) };
    let resolved = formula.resolved(&[line("1.1", Some("x\"<")), line("1.2", None)], &["1.1".into(), "A".into()]);
    assert_eq!(resolved.text(), "a = b (1.1); = c; =^((1.1)) d by A (1.2)");
    assert!(resolved.mathml().contains(r#"<mtr id="x&quot;&lt;">"#));
    assert_valid_mathml(&resolved);
    assert_typst_accepts(&[resolved]);
}

#[test]
fn the_number_of_a_multline_stands_on_its_last_line() {
    let formula = parsed(r"\begin{multline}\label{a}a\\b\end{multline}", true);
    assert_eq!(formula.resolved(&[ResolvedLine { number: Some("3".into()), id: None }], &[]).text(), "a; b (3)");
}
