use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

const LEAVES: &str = r#"x f 1 2.5 . + - = , ; : ( ) [ ] | ' " / * @ < > ! ? ~ é α ∑ √ ² \alpha \sum \int \lim \, \! \quad \{ \| \# \$
    \& \_ \backslash \dots \prime \not= \bigl( \Big| \big. \big/ \limits \displaystyle \scriptstyle \color{red} \bf \rm {} \mathscr{F}
    \bm+ \hspace{0pt} «-3» \text{} \text{~} \left.\right. \over \choose \tag1 \relax \label{a} \notag \eqref{a} \Large \rule{1em}{1pt} \dd \SI{1e3}{\m\per\s}"#;

const BROKEN: &str = r"{ } ^ _ & \\ $ # % \ \left \right \middle \begin{matrix} \end{matrix} \begin{array} \text{ \def \a #1
    \newcommand \sqrt[ \frac \hline \kern \color \symbol \not \' \label \eqref \let \abs \qty \dv \si{ \per \num \genfrac 🦀";

/// `A` and `B` stand for smaller formulas.
const SHAPES: &str = r"{A}{B} A{}B {A}^{B} A_{B} A^{B}_1 \frac{A}{B} \binom{A}{B} \sqrt{A}B \sqrt[{A}]{B} \left({}A\right]B
    \left.A\middle|B\right\} \left/A\right\uparrow{}B \hat{A}B \widetilde{A}B \vec{A}B \widehat{A}B \overline{A}B \underbrace{A}_{B}
    \overset{A}{B} \xrightarrow[{A}]{B} \boxed{A}B \cancel{A}B \phantom{A}B \smash{A}B \mathclap{A}B \mathop{A}_{B} \mathrel{A}B
    \bm{A}B \mathbb{A}B \text{a$A$}B \textcolor{blue}{A}B \operatorname{A}B \substack{A\\B} \begin{pmatrix}A&B\end{pmatrix}
    \begin{aligned}A&B\\&\end{aligned} \begin{array}{|c|r}\hline{}A\\[-9pt]B\end{array} \not{A}B A\\B
    \cfrac[l]{A}{B} \smash[b]{A}B \raisebox{-1ex}{$A$}B \colorbox{red}{$A$}B \textcircled{$A$}B \mathchoice{A}{B}{A}{B} \utilde{A}B
    \underbracket{A}_{B} \abs{A}B \dv*{A}{B} \ip{A}{B} \begin{aligned}[t]A\\B\end{aligned} \genfrac{[}{}{0pt}{1}{A}{B}
    \begin{array}[b]{:c@{A}>{x}c||}B\\\hline\hline\end{array} \mathreflectbox{A}B";

fn words(list: &'static str) -> impl Strategy<Value = String> + Clone {
    select(list.split_whitespace().collect::<Vec<_>>()).prop_map(|word| format!("{word} "))
}

fn samples(strategy: impl Strategy<Value = String>, count: usize) -> Vec<String> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// The formulas among `sources` that parse, once every writer has been tried on them.
fn written(sources: &[String]) -> Vec<Formula> {
    let write = |(index, latex): (usize, &String)| match attempt(latex, index % 2 == 0) {
        Ok(formula) => {
            assert_valid_mathml(&formula);
            assert_eq!(formula.text().is_empty(), formula.is_empty(), "{latex}");
            assert!(formula.runs().iter().all(|run| run.space_before.is_finite()), "{latex}");
            formula.characters().all(crate::fonts::covers).then_some(formula)
        }
        Err(error) => {
            assert!(latex.get(error.range).is_some_and(|place| !place.is_empty()), "{latex}");
            None
        }
    };
    sources.iter().enumerate().filter_map(write).collect()
}

#[test]
fn token_soup_is_set_or_refused_in_place() {
    let soup = prop::collection::vec(prop_oneof![3 => words(LEAVES), 1 => words(BROKEN)], 0..8)
        .prop_map(|words| words.concat());
    let sources = samples(soup, 2000);
    for source in &sources {
        if let Err(error) = Typesetter::default().label(&format!("${}$", source.trim())) {
            assert!(error.range.end <= source.len() + 2, "{source}");
        }
    }
    let formulas = written(&sources);
    assert!(formulas.len() > 300);
    assert_typst_accepts(&formulas);
}

#[test]
fn whatever_parses_compiles() {
    let nested = words(LEAVES).prop_recursive(3, 12, 2, |inner| {
        (words(SHAPES), inner.clone(), inner).prop_map(|(shape, a, b)| {
            shape
                .chars()
                .map(|c| {
                    if c == 'A' {
                        a.clone()
                    } else if c == 'B' {
                        b.clone()
                    } else {
                        c.into()
                    }
                })
                .collect()
        })
    });
    let formulas = written(&samples(nested, 1000));
    assert!(formulas.len() > 500);
    assert_typst_accepts(&formulas);
}

#[test]
fn any_printable_string_is_set_literally() {
    for string in samples("[!-~éЖ]{1,12}", 300) {
        assert_eq!(parsed(&text_latex(&string), false).text(), string);
    }
}
