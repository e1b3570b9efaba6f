//! Every value under its name, with enough of its exact digits for LaTeX to round it as a chapter would.

use itertools::Itertools;

use super::{Selection, escape, refusal};
use crate::document::{Address, Format, Materials, Origin, Printed, Shown, has_lost_digits};
use crate::findings::{Step, Value, ValuePath};
use crate::project::Run;

/// pdfTeX's memory is fixed, and the document needs its share.
const MOST_NUMBERS: usize = 10_000;
/// The most that one value may hold: the first of these with which the whole fits.
const LIMITS: [usize; 4] = [1000, 100, 10, 1];
/// Text counts as one number for so many bytes.
const BYTES_OF_A_NUMBER: usize = 100;
/// `percent=17` of a float below 2⁵³ looks at no more.
const DIGITS_KEPT: usize = 36;
/// A float's decimal expansion ends within so many digits.
const EXACT_DIGITS: usize = 767;

fn weight(value: &Value) -> usize {
    match value {
        Value::List(items) => items.iter().map(weight).sum(),
        Value::Map(entries) => entries.values().map(weight).sum(),
        Value::Text(text) => 1 + text.len() / BYTES_OF_A_NUMBER,
        _ => 1,
    }
}

fn inner(Address { run, path }: &Address, step: Step) -> Address {
    let steps = path.steps.iter().cloned().chain([step]).collect();
    Address { run: run.clone(), path: ValuePath { name: path.name.clone(), steps } }
}

/// Each value, parameter and table's rows that is not a group, and whether there is room for it.
fn entries<'a>(materials: &'a Materials) -> Vec<(&'a Run, Address, Value, bool)> {
    fn ungrouped(address: Address, value: Value) -> Vec<(Address, Value)> {
        let Value::Map(entries) = value else { return vec![(address, value)] };
        entries.into_iter().flat_map(|(key, value)| ungrouped(inner(&address, Step::Key(key)), value)).collect()
    }
    let of_run = |run: &'a Run| {
        let values = materials.findings.get(&run.name).map(|findings| findings.named(&run.params)).unwrap_or_default();
        let address = |name| Address { run: run.name.clone(), path: ValuePath::named(name) };
        values.into_iter().flat_map(move |(name, value)| ungrouped(address(name), value)).map(move |it| (run, it))
    };
    let all = materials.project.runs.values().flat_map(of_run).collect_vec();
    let weights = all.iter().map(|(_, (_, value))| weight(value)).collect_vec();
    let fits = |limit: &usize| weights.iter().filter(|weight| *weight <= limit).sum::<usize>() <= MOST_NUMBERS;
    let limit = LIMITS.into_iter().find(fits).unwrap_or(1);
    all.into_iter()
        .zip(weights)
        .map(|((run, (address, value)), weight)| (run, address, value, weight <= limit))
        .collect()
}

/// For numbers.json: all that the package holds, as it is printed with no option.
pub fn printed(materials: &Materials) -> Vec<Printed> {
    let is_held = |(_, address, _, has_room): &(_, Address, _, bool)| *has_room || address.path.name == "tables";
    let printed = |(run, address, value, _): (&Run, Address, Value, _)| Printed {
        expression: address.to_string(),
        origin: Origin::Exact(address),
        shown: match weight(&value) > super::tables::MOST_CELLS {
            true => Shown::default(),
            false => Shown::of(&value, Format::Default),
        },
        value,
        span: run.span.clone(),
    };
    entries(materials).into_iter().filter(is_held).map(printed).collect()
}

pub fn definitions(materials: &Materials, selection: &Selection) -> impl Iterator<Item = String> + use<> {
    let mut lines = Vec::new();
    for (_, address, value, has_room) in entries(materials) {
        match has_room {
            true => drop(define(&address, &value, selection, &mut lines)),
            false if is_typable(&address) && selection.has(&address) => {
                lines.push(refusal("value", &address.to_string(), "is too long for the package to hold"));
            }
            false => {}
        }
    }
    lines.into_iter()
}

/// Whether its name could stand in a LaTeX argument.
fn is_typable(address: &Address) -> bool {
    !address.to_string().contains(|c: char| c.is_control() || r"%#\{}^".contains(c))
}

/// Defines the value and its parts, and says whether it can be printed.
fn define(address: &Address, value: &Value, selection: &Selection, lines: &mut Vec<String>) -> bool {
    let mut part = |step: Step, value: &Value| define(&inner(address, step), value, selection, lines);
    let body = match value {
        Value::Map(entries) => {
            entries.iter().for_each(|(key, value)| _ = part(Step::Key(key.clone()), value));
            Err("is a group of values")
        }
        Value::List(items) => match items.iter().enumerate().filter(|(at, item)| !part(Step::Index(*at), item)).count()
        {
            0 => Ok(format!("\\companion@list{{{address}}}{{{}}}", items.len())),
            _ => Err("holds something that cannot be printed"),
        },
        Value::Null => Err("is null"),
        Value::Float(number) if !number.is_finite() => Err("is not a finite number"),
        single => Ok(piece(single)),
    };
    if is_typable(address) && selection.has(address) {
        lines.push(match &body {
            Ok(body) => format!("\\companion@define{{value}}{{{address}}}{{{body}}}\n"),
            Err(reason) => refusal("value", &address.to_string(), reason),
        });
    }
    body.is_ok()
}

/// One number or text.
pub fn piece(value: &Value) -> String {
    let sign = if value.as_f64().is_some_and(|number| number < 0.0) { "-" } else { "" };
    match value {
        Value::Int(number) => {
            let digits = number.unsigned_abs().to_string();
            let (power, digits) = (digits.len() - 1, digits.trim_end_matches('0'));
            format!(
                "\\companion@number{{integer}}{{{sign}}}{{{{{digits}}}{{{power}}}}}{{{{{digits}}}{{{}}}}}",
                power + 2
            )
        }
        Value::Float(number) if number.is_finite() => {
            let kind = if has_lost_digits(*number) { "long" } else { "float" };
            format!("\\companion@number{{{kind}}}{{{sign}}}{{{}}}{{{}}}", expansion(*number), expansion(100.0 * number))
        }
        other => format!("\\companion@text{{{}}}", escape::text(&Shown::of(other, Format::Default).unicode())),
    }
}

/// `{digits}{power of the first}`, with no zeros at the end. A last 1 stands for any digits that are cut off.
fn expansion(number: f64) -> String {
    let written = format!("{:.EXACT_DIGITS$e}", number.abs().min(f64::MAX));
    let (mantissa, power) = written.split_once('e').expect("a finite number has an exponent");
    let digits = mantissa.replace('.', "");
    match digits.trim_end_matches('0') {
        long if long.len() > DIGITS_KEPT => format!("{{{}1}}{{{power}}}", &long[..DIGITS_KEPT]),
        digits => format!("{{{digits}}}{{{power}}}"),
    }
}
