//! What a project's style sheet lacks: the built-in rules for classes and variables that it never names.
//!
//! Only the built-in sheets are taken apart here, and they have no brace or semicolon inside a string.

use std::collections::HashSet;

use itertools::Itertools;

pub fn lacking(built_in: &str, own: &str) -> String {
    let mut pieces = built_in.split("/*");
    let start = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once("*/").map_or("", |(_, after)| after)).join("");
    rules_for_others(&format!("{start}{rest}"), &names(own).collect())
}

/// Each `.class` and `--variable`.
fn names(css: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    css.match_indices('.').chain(css.match_indices("--")).filter_map(move |(at, sign)| {
        let after = &css[at + sign.len()..];
        let length = after.find(|c| !is_name(c)).unwrap_or(after.len());
        after.starts_with(|c: char| c.is_ascii_alphabetic()).then(|| &css[at..at + sign.len() + length])
    })
}

/// Cuts `text` after each `end` that lies inside no bracket.
fn split_outside_brackets(text: &str, end: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = text.split_inclusive(move |c| {
        depth += i32::from("{([".contains(c)) - i32::from("})]".contains(c));
        c == end && depth == 0
    });
    parts.map(move |part| part.strip_suffix(end).unwrap_or(part).trim())
}

fn rules_for_others(css: &str, known: &HashSet<&str>) -> String {
    let is_unknown = |text: &str| names(text).any(|name| !known.contains(name));
    let block = |head: &str, body: &str| {
        if head.is_empty() || body.is_empty() { String::new() } else { format!("{head} {{ {body} }}\n") }
    };
    let rule = |(head, body): (&str, &str)| {
        let (head, body) = (head.trim(), body.trim());
        if head.starts_with('@') {
            return block(head, rules_for_others(body, known).trim());
        }
        let selectors = split_outside_brackets(head, ',').filter(|selector| is_unknown(selector)).join(", ");
        let sets_unknown = |line: &&str| line.split_once(':').is_some_and(|(property, _)| is_unknown(property));
        let variables = split_outside_brackets(body, ';').filter(sets_unknown).join("; ");
        block(head, if selectors == head { "" } else { &variables }) + &block(&selectors, body)
    };
    split_outside_brackets(css, '}').filter_map(|rule| rule.split_once('{')).map(rule).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rules_for_unnamed_classes_and_variables_are_supplied() {
        let built_in = "/* .comment { } */ :root { --ink: black; --fold: 0.5em; color: var(--fold) }\n\
            p, .box { margin: 0 } .box, .box:is(.a, .claim) { padding: 1em }\n\
            @media print { .box { color: red } .part > h1 { color: blue } } @media screen { .box { top: 0 } }";
        assert_eq!(
            lacking(built_in, ".box.a { color: var(--ink) }"),
            ":root { --fold: 0.5em }\n.box:is(.a, .claim) { padding: 1em }\n@media print { .part > h1 { color: blue } }\n"
        );
    }

    #[test]
    fn a_copy_lacks_nothing_and_an_empty_sheet_lacks_every_class() {
        for (name, sheet) in crate::theme::BUILT_IN.iter().filter(|(name, _)| name.ends_with(".css")) {
            assert_eq!(lacking(sheet, sheet), "", "{name}");
            let supplied = lacking(sheet, "");
            assert_eq!(supplied.matches('{').count(), supplied.matches('}').count(), "{name}");
            let one_line_rules = sheet.lines().filter(|line| line.starts_with('.') && line.ends_with('}'));
            for line in one_line_rules {
                assert!(supplied.contains(line.split_once('{').unwrap().1), "{name} loses {line}");
            }
        }
    }
}
