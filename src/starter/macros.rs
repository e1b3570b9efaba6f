//! The macros in a file that Quarto puts at the head of each page, for LaTeX or for MathJax.

use std::sync::LazyLock;

use regex::Regex;

/// A definition that takes one line: `\newcommand{\R}[1]{…}`, `\def\R{…}` or `\DeclareMathOperator{\R}{…}`.
static LATEX: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"\\(newcommand|renewcommand|providecommand|def|DeclareMathOperator)(\*?) *\{?\\([a-zA-Z]+)\}?";
    Regex::new(&format!(r"(?m)^[ \t]*{start} *(?:\[\d\]|(?:#\d)*) *\{{(.*)\}}[ \t]*$")).expect("it is valid")
});

/// `R: "…"` or `R: ["…", 1]`.
static MATHJAX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"["']?([a-zA-Z]+)["']? *: *\[? *["']((?:[^"\\\n]*\\\\)+[^"\\\n]*)["']"#).expect("it is valid")
});

/// Each name, and its body.
pub fn macros_in(text: &str) -> Vec<(String, String)> {
    let latex = LATEX.captures_iter(text).map(|found| {
        let [command, star, name, body] = found.extract().1;
        let is_operator = command == "DeclareMathOperator";
        (name.to_owned(), if is_operator { format!(r"\operatorname{star}{{{body}}}") } else { body.to_owned() })
    });
    let table = text.to_ascii_lowercase().find("macros").map_or("", |start| &text[start..]);
    latex
        .chain(MATHJAX.captures_iter(table).map(|found| (found[1].to_owned(), found[2].replace(r"\\", r"\"))))
        .collect()
}

#[test]
fn macros_are_read_in_both_spellings() {
    let text = r#"\newcommand{\R}{\mathbb{R}}
        \def\v#1{\vec{#1}}
        % \newcommand{\no}{1}
        \DeclareMathOperator*{\amin}{arg\,min}
        tex: { tags: "ams", macros: { bs: ["\\boldsymbol{#1}", 1], "E": "\\mathbb{E}" } }"#;
    let expected = [
        ("R", r"\mathbb{R}"),
        ("v", r"\vec{#1}"),
        ("amin", r"\operatorname*{arg\,min}"),
        ("bs", r"\boldsymbol{#1}"),
        ("E", r"\mathbb{E}"),
    ];
    assert_eq!(macros_in(text), expected.map(|(name, body)| (name.to_owned(), body.to_owned())));
}
