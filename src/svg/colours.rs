//! Colours that depend on the reader's theme or on CSS variables. Typst would paint them black.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Node};

use super::Edit;

const ATTRIBUTES: [&str; 6] = ["style", "fill", "stroke", "color", "stop-color", "flood-color"];

/// Bounds the work on variables that are defined by one another.
const MOST_SUBSTITUTIONS: usize = 16;

static CHOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(light-dark|var)\("));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn is_sheet(node: Node) -> bool {
    node.is_text() && node.parent().is_some_and(|parent| parent.has_tag_name("style"))
}

/// Every style sheet, and every attribute that may hold a colour.
fn styles<'a>(svg: &'a Document) -> impl Iterator<Item = (std::ops::Range<usize>, &'a str)> {
    svg.descendants().flat_map(|node| {
        let attributes = node.attributes().filter(|attribute| ATTRIBUTES.contains(&attribute.name()));
        let sheet = node.text().filter(|_| is_sheet(node)).map(|text| (node.range(), text));
        attributes.map(|attribute| (attribute.range_value(), attribute.value())).chain(sheet)
    })
}

/// Where the first of `ends` stands outside any brackets, or the bracket that closes one which was open before.
fn end_of(css: &str, ends: &[char]) -> usize {
    let mut depth = 0;
    let is_end = |c: char| {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        depth < 0 || depth == 0 && ends.contains(&c)
    };
    css.find(is_end).unwrap_or(css.len())
}

/// Each variable's value on a light page; `None` if that depends on where it is used.
fn variables(svg: &Document) -> HashMap<String, Option<String>> {
    static DECLARED_OR_DARK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(--[\w-]+)\s*:|@media[^{]*prefers-color-scheme\s*:\s*dark[^{]*\{"));
    let mut variables = HashMap::new();
    for (_, mut css) in styles(svg) {
        while let Some(found) = DECLARED_OR_DARK.captures(css) {
            let rest = &css[found.get_match().end()..];
            let (value, after) = rest.split_at(end_of(rest, if found.get(1).is_some() { &[';'] } else { &[] }));
            if let Some(name) = found.get(1) {
                let value = Some(value.trim().to_owned());
                let known = variables.entry(name.as_str().to_owned()).or_insert(value.clone());
                known.take_if(|known| Some(&*known) != value.as_ref());
            }
            css = after;
        }
    }
    variables
}

fn resolved(css: &str, variables: &HashMap<String, Option<String>>, budget: &mut usize) -> String {
    let (mut result, mut rest) = (String::new(), css);
    let is_outermost = *budget == MOST_SUBSTITUTIONS;
    while let Some(call) = CHOICE.find(rest) {
        let inside = &rest[call.end()..];
        let (arguments, after) = inside.split_at(end_of(inside, &[]));
        let (first, second) = arguments.split_at(end_of(arguments, &[',']));
        let chosen = match (call.as_str(), variables.get(first.trim())) {
            ("light-dark(", _) => Some(first),
            (_, Some(value)) => value.as_deref(),
            (_, None) => second.strip_prefix(','),
        };
        let end = rest.len() - after.strip_prefix(')').unwrap_or(after).len();
        result += &rest[..call.start()];
        match chosen.filter(|_| *budget > 0) {
            Some(chosen) => {
                *budget -= 1;
                result += resolved(chosen, variables, budget).trim();
            }
            None => result += &rest[call.start()..end],
        }
        if is_outermost {
            *budget = MOST_SUBSTITUTIONS;
        }
        rest = &rest[end..];
    }
    result + rest
}

pub fn edits(svg: &Document) -> Vec<Edit> {
    let variables = variables(svg);
    let edit = |(range, css): (_, &str)| {
        let css = resolved(css, &variables, &mut { MOST_SUBSTITUTIONS });
        (range, html_escape::encode_quoted_attribute(&css).into_owned())
    };
    styles(svg).filter(|(_, css)| CHOICE.is_match(css)).map(edit).collect()
}

/// A colour of a `printable` picture that typst still cannot read.
pub fn unprintable_colour<'a>(svg: &'a Document) -> Option<&'a str> {
    static UNKNOWN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:^|(?:fill|stroke|color)\s*:)\s*((?:var|light-dark|(?:ok)?l(?:ab|ch)|hwb|color(?:-mix)?)\([^;}]*)")
    });
    styles(svg).find_map(|(_, css)| Some(UNKNOWN.captures(css)?.get(1)?.as_str().trim()))
}
