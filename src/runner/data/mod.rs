//! Reads a CSV or TSV file as spreadsheets save it. What is ambiguous is an error that names the key to settle it.

mod cells;
mod header;
mod layout;
mod rows;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

pub use self::cells::is_missing;
use crate::findings::{Findings, Table, Value, Values};
use crate::project::Dialect;
use crate::source::{Error, Result, Source};

/// A table named `data`, the number of its `rows`, and the `min`, `max`, `mean` and `sum` of each column of numbers.
pub fn read(file: &str, bytes: &[u8], dialect: &Dialect, warnings: &mut Vec<Error>) -> Result<Findings> {
    let source = text(file, bytes, dialect)?;
    let sheet = layout::sheet(&source, dialect, warnings)?;
    let columns = cells::columns(&sheet, dialect, warnings)?;
    let mut findings = Findings::default().value("rows", sheet.rows.len());
    for (name, summarise) in SUMMARIES {
        let summary = |(head, cells): (&String, &Vec<Value>)| {
            cells.iter().any(|cell| cell.as_f64().is_some()).then(|| (head.clone(), summarise(cells)))
        };
        findings =
            findings.value(name, Value::Map(sheet.heads.iter().zip(&columns).filter_map(summary).collect::<Values>()));
    }
    let rows = (0..sheet.rows.len()).map(|row| columns.iter().map(|column| column[row].clone()).collect());
    Ok(findings.table("data", Table::new(&sheet.heads, rows)))
}

type Summary = fn(&[Value]) -> Value;

const SUMMARIES: [(&str, Summary); 4] = [
    ("min", |cells| {
        integers(cells).min().map_or_else(|| numbers(cells).fold(f64::INFINITY, f64::min).into(), Value::Int)
    }),
    ("max", |cells| {
        integers(cells).max().map_or_else(|| numbers(cells).fold(f64::NEG_INFINITY, f64::max).into(), Value::Int)
    }),
    ("mean", |cells| (sum(cells).as_f64().unwrap_or(f64::NAN) / numbers(cells).count() as f64).into()),
    ("sum", sum),
];

fn numbers(cells: &[Value]) -> impl Iterator<Item = f64> {
    cells.iter().filter_map(Value::as_f64)
}

/// The numbers of a column are all integers, or none are.
fn integers(cells: &[Value]) -> impl Iterator<Item = i64> {
    cells.iter().filter_map(|cell| if let Value::Int(number) = cell { Some(*number) } else { None })
}

/// A sum of integers is exact, or else a float.
fn sum(cells: &[Value]) -> Value {
    match integers(cells).map(i128::from).reduce(|a, b| a + b) {
        Some(sum) => sum.try_into().map_or(Value::Float(sum as f64), Value::Int),
        None => numbers(cells).sum::<f64>().into(),
    }
}

fn text(file: &str, bytes: &[u8], dialect: &Dialect) -> Result<Arc<Source>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Error::new(format!("{file} is a workbook, not text")).hint("save the sheet as CSV"));
    }
    let encoding = dialect.encoding.as_ref().and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8);
    let (text, encoding, malformed) = encoding.decode(bytes);
    let source = Source::new(file, &text);
    match source.text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        Some(at) => {
            let likely = if bytes.contains(&0) { "utf-16le" } else { "windows-1252" };
            let error = source.span(at..at).error(format!("{file} is not {} text", encoding.name()));
            Err(error.hint(format!("save it as UTF-8, or name its encoding, as in encoding = \"{likely}\"")))
        }
        None => Ok(source),
    }
}
