//! Rewrites the TeX that BibTeX files commonly hold and that the `biblatex` crate would leave as it is.

use crate::document::syntax::closing;

/// Commands that only choose a typeface, which a list of references chooses for itself.
const STYLES: [&str; 23] = [
    "emph",
    "textit",
    "textbf",
    "textsc",
    "textrm",
    "textsf",
    "textsl",
    "texttt",
    "textup",
    "textnormal",
    "text",
    "mbox",
    "em",
    "it",
    "bf",
    "sc",
    "rm",
    "sl",
    "tt",
    "itshape",
    "bfseries",
    "relax",
    "protect",
];

const REPLACEMENTS: [(&str, &str); 7] =
    [("~", " "), ("``", "“"), ("''", "”"), (r"\ ", " "), (r"\,", " "), (r"\/", ""), (r"\@", "")];

pub fn simplified(field: &str, written: &str) -> String {
    match field.to_ascii_lowercase().as_str() {
        "doi" | "url" | "eprint" => written.replace(r"\url", "").replace(['\\', '{', '}'], ""),
        "author" | "editor" => {
            let lower_and = |word| if str::eq_ignore_ascii_case(word, "and") { "and" } else { word };
            prose(&written.split_ascii_whitespace().map(lower_and).collect::<Vec<_>>().join(" "))
        }
        _ => prose(written),
    }
}

fn prose(mut rest: &str) -> String {
    let mut plain = String::new();
    while let Some(first) = rest.chars().next() {
        let unchanged = |length: usize| (rest[..length].to_owned(), &rest[length..]);
        let replaced = REPLACEMENTS.iter().find_map(|(old, new)| Some((new.to_string(), rest.strip_prefix(old)?)));
        let (text, after) = replaced.unwrap_or_else(|| match first {
            '$' => unchanged(rest[1..].find('$').map_or(1, |close| close + 2)),
            '\\' => command(&rest[1..], &plain).unwrap_or_else(|| unchanged(rest.ceil_char_boundary(2))),
            _ => unchanged(first.len_utf8()),
        });
        plain += &text;
        rest = after;
    }
    plain
}

/// What stands for the command at the start of `text`, and the text after it.
fn command<'a>(text: &'a str, before: &str) -> Option<(String, &'a str)> {
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let (name, after) = (&text[..text.len() - after.len()], after.trim_start());
    let argument = || closing(after, b'{', b'}').filter(|&end| end > 0).map(|end| (&after[1..end], &after[end + 1..]));
    let is_accented =
        || before.rsplit_once('\\').is_some_and(|(_, mark)| ["'", "`", "^", "\"", "~", "="].contains(&mark));
    match name {
        "i" | "j" if is_accented() => Some((name.into(), after)),
        "url" => argument().map(|(address, after)| (address.replace('~', r"\textasciitilde{}"), after)),
        "href" => argument().map(|(_, after)| (String::new(), after)),
        "textsubscript" => argument().map(|(text, after)| (format!(r"${{}}_{{\text{{{text}}}}}$"), after)),
        "textsuperscript" => argument().map(|(text, after)| (format!(r"${{}}^{{\text{{{text}}}}}$"), after)),
        "ensuremath" => argument().map(|(latex, after)| (format!("${latex}$"), after)),
        _ => STYLES.contains(&name).then(|| (String::new(), after)),
    }
}
