//! Numbers that a filter has rounded, alone or joined with text, and how any value is printed.
//!
//! Inside an expression they travel as Tera's bytes. No literal, filter or finding yields bytes, so nothing that an
//! author writes can be taken for one.

use serde::{Deserialize, Serialize};
use tera::Value;

use super::Results;
use super::expression::{Expression, Node, on_one_line};
use crate::document::printed::{Format, Origin, Piece, Printed, Shown, has_lost_digits};
use crate::findings;
use crate::source::{Error, Result};

#[derive(Clone, Serialize, Deserialize)]
pub enum Part {
    Text(String),
    /// A number, or a list of numbers.
    Rounded {
        value: findings::Value,
        shown: Shown,
        is_percent: bool,
    },
}

impl Part {
    pub fn of(value: &Value, format: Format) -> Self {
        let is_percent = matches!(format, Format::Percent(_));
        let (value, shown) = match value.as_i128() {
            Some(whole) if value.as_i64().is_none() => ((whole as f64).into(), Shown::of_integer(whole, format)),
            _ => {
                let value = typed(value);
                let shown = Shown::of(&value, format);
                (value, shown)
            }
        };
        Self::Rounded { value, shown, is_percent }
    }

    pub fn ascii(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Rounded { shown, .. } => shown.ascii(),
        }
    }
}

/// The parts of `value`, if it is rounded.
pub fn parts(value: &Value) -> Option<Vec<Part>> {
    Some(rmp_serde::from_slice(value.as_bytes()?).expect("only `pack` makes bytes"))
}

/// One value of all these parts, which is plain text if none of them is rounded.
pub fn pack(parts: impl IntoIterator<Item = Part>) -> Value {
    let mut merged: Vec<Part> = Vec::new();
    for part in parts {
        match (merged.last_mut(), part) {
            (_, Part::Text(text)) if text.is_empty() => {}
            (Some(Part::Text(last)), Part::Text(text)) => *last += &text,
            (_, part) => merged.push(part),
        }
    }
    match merged.as_slice() {
        [] => "".into(),
        [Part::Text(text)] => text.as_str().into(),
        _ => Value::bytes(rmp_serde::to_vec(&merged).expect("plain data is MessagePack")),
    }
}

/// The first answer that `ask` gives for `value` or for anything inside it.
pub fn find<T>(value: &Value, ask: &impl Fn(&Value) -> Option<T>) -> Option<T> {
    match (value.as_array(), value.as_map()) {
        (Some(items), _) => items.iter().find_map(|item| find(item, ask)),
        (_, Some(entries)) => entries.values().find_map(|entry| find(entry, ask)),
        _ => ask(value),
    }
}

pub fn holds_rounded(value: &Value) -> bool {
    find(value, &|leaf| leaf.is_bytes().then_some(())).is_some()
}

pub fn holds_percent(value: &Value) -> bool {
    let is_percent = |part: &Part| matches!(part, Part::Rounded { is_percent: true, .. });
    find(value, &|leaf| parts(leaf)?.into_iter().find(is_percent)).is_some()
}

pub fn changed_after_rounding(node: &Node) -> Error {
    node.span
        .error(format!("`{}` is rounded, and cannot be changed after that", on_one_line(&node.span)))
        .hint("put the rounding filter last, with brackets around what it rounds")
}

/// The printed text of a rounded value.
pub fn as_text(value: &Value) -> Value {
    parts(value).map_or_else(|| value.clone(), |parts| parts.iter().map(Part::ascii).collect::<String>().into())
}

/// `value` with the number that a reader sees in place of each rounded one.
pub fn as_read(value: &Value) -> Value {
    if !holds_rounded(value) {
        return value.clone();
    }
    if let Some(items) = value.as_array() {
        return items.iter().map(as_read).collect::<Vec<_>>().into();
    }
    if let Some(entries) = value.as_map() {
        return entries.iter().map(|(key, entry)| (key.clone(), as_read(entry))).collect::<tera::Map>().into();
    }
    match parts(value).as_deref() {
        Some([Part::Rounded { value, shown, .. }]) => read_back(value, &mut shown.0.iter()),
        _ => as_text(value),
    }
}

/// A value of the same shape as `value`, with the numbers among `pieces`.
fn read_back(value: &findings::Value, pieces: &mut std::slice::Iter<Piece>) -> Value {
    if let findings::Value::List(items) = value {
        return items.iter().map(|item| read_back(item, pieces)).collect::<Vec<_>>().into();
    }
    let digits = |piece: &Piece| match piece {
        Piece::Number(number) => Some(number.clone().trimmed().to_string()),
        Piece::Text(_) => None,
    };
    match value.as_f64().and_then(|_| pieces.find_map(digits)) {
        Some(digits) => digits.parse::<i128>().map_or_else(|_| digits.parse().unwrap_or(f64::NAN).into(), Value::from),
        None => Value::from_serializable(value),
    }
}

/// Refuses a float so large that, written out in full, it would end in digits that were never computed.
pub fn check_whole_digits(value: &Value, node: &Node) -> Result<()> {
    match find(value, &|leaf| leaf.as_f64().filter(|_| leaf.is_f64()).filter(|&number| has_lost_digits(number))) {
        Some(_) => Err(node.refuse("has more digits than a float holds").hint("print it with `sci` or `sig`")),
        None => Ok(()),
    }
}

pub fn print(expression: &Expression, value: &Value, results: &Results) -> Result<Printed> {
    let root = &expression.root;
    if find(value, &|leaf| leaf.is_undefined().then_some(())).is_some() {
        return Err(root.refuse("has no value").hint("give it one with `| default(value=…)`"));
    }
    if value.is_array() && holds_rounded(value) {
        return Err(root.refuse("puts rounded numbers in a list").hint("round the whole list, or `join` it"));
    }
    let format = if expression.keeps_digits { Format::Exact } else { Format::Default };
    let (mut shown, mut values) = (Shown::default(), Vec::new());
    for part in parts(value).unwrap_or_else(|| vec![Part::of(value, format)]) {
        match part {
            Part::Text(text) => {
                shown.push_text(&text);
                values.push(text.into());
            }
            Part::Rounded { value, shown: pieces, .. } => {
                shown.0.extend(pieces.0);
                values.push(value);
            }
        }
    }
    if let Some((cause, hint)) = values.iter().find_map(unprintable) {
        return Err(root.refuse(cause).hint(hint));
    }
    let value = if values.len() == 1 { values.remove(0) } else { shown.ascii().into() };
    let origin = match &expression.origin {
        // A variable may have been set again since, in a branch or a loop.
        Origin::Exact(address) if results.get(address) != Some(&value) => Origin::Derived(vec![address.clone()]),
        origin => origin.clone(),
    };
    Ok(Printed { expression: on_one_line(&root.span), origin, value, shown, span: root.span.clone() })
}

fn unprintable(value: &findings::Value) -> Option<(&'static str, &'static str)> {
    use findings::Value::{Float, List, Map, Null};
    match value {
        Null => Some(("is null, which cannot be printed", "test for it with `{% if … is none %}`")),
        Float(number) if number.is_nan() => Some(("is NaN, which cannot be printed", "check the experiment")),
        Float(number) if number.is_infinite() => Some(("is infinite, which cannot be printed", "check the experiment")),
        Map(_) => Some(("is a group of values", "print one of them")),
        List(items) => items.iter().find_map(unprintable),
        _ => None,
    }
}

/// A map cannot be printed, so its entries are left out. An integer too long for a finding keeps its digits as text.
fn typed(value: &Value) -> findings::Value {
    if value.is_none() || value.is_undefined() {
        findings::Value::Null
    } else if let Some(items) = value.as_array() {
        findings::Value::List(items.iter().map(typed).collect())
    } else if value.is_map() {
        findings::Value::Map(findings::Values::new())
    } else if let Some(flag) = value.as_bool() {
        flag.into()
    } else if let Some(number) = value.as_i64() {
        number.into()
    } else if let Some(number) = value.as_f64() {
        number.into()
    } else {
        value.to_string().into()
    }
}
