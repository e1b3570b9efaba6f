//! Users' text as LaTeX that stays text.

use itertools::Itertools;

use crate::math::{command_for, split_label};

/// pdfLaTeX knows the Latin letters below this, and the dashes and quotes.
const FIRST_SYMBOL: char = '\u{370}';

/// The command for a character that pdfLaTeX would not know.
fn symbol(c: char) -> Option<String> {
    match c {
        '−' => Some("-".into()),
        '†' | '‡' | '…' | '€' => None,
        _ => command_for(c).filter(|_| c >= FIRST_SYMBOL).map(|name| format!("\\{name} ")),
    }
}

pub fn text(text: &str) -> String {
    let literal = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '"' => r"\textquotedbl{}".into(),
        '`' => r"\textasciigrave{}".into(),
        // Two of these would make a ligature; a bracket or a star could be read as part of a row's `\\`.
        '-' | '\'' | ',' | '[' | '*' => format!("{{{c}}}{{}}"),
        _ if c.is_control() => " ".into(),
        _ => symbol(c).map_or(c.to_string(), |symbol| format!("\\ensuremath{{{symbol}}}")),
    };
    text.chars().map(literal).collect()
}

/// LaTeX for a formula, which our own parser has accepted. It may end in a comment.
pub fn math(latex: &str) -> String {
    let known = latex.chars().map(|c| symbol(c).unwrap_or(c.to_string())).join("");
    known.lines().filter(|line| !line.trim().is_empty()).map(|line| format!("{line} %\n")).collect()
}

/// Text that may hold `$math$`.
pub fn label(label: &str) -> String {
    let parts = split_label(label).into_iter();
    parts
        .map(|(words, latex)| text(&words) + &latex.map(|at| format!("${}$", math(&label[at]))).unwrap_or_default())
        .collect()
}
