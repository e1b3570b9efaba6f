//! Finds the table in a file: its column heads and its rows of data.

use std::sync::Arc;

use itertools::Itertools;

use super::cells::{is_number, number};
use super::header;
use super::rows::{self, Row};
use crate::project::Dialect;
use crate::source::{Error, Result, Source};

const MAX_ROWS: usize = 1_000_000;
const MAX_CELLS: usize = 5_000_000;

/// How spreadsheets label a row of totals.
const TOTALS: [&str; 22] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "mean",
    "average",
    "median",
    "sd",
    "std",
    "stdev",
    "total result",
    "all",
    "gesamtergebnis",
    "total général",
    "summe",
    "gesamt",
    "mittelwert",
    "totale",
    "somme",
    "moyenne",
    "итого",
];

pub struct Sheet {
    pub source: Arc<Source>,
    pub delimiter: u8,
    pub heads: Vec<String>,
    /// The field that each head stands over.
    pub fields: Vec<usize>,
    pub rows: Vec<Row>,
}

pub fn sheet(source: &Arc<Source>, dialect: &Dialect, warnings: &mut Vec<Error>) -> Result<Sheet> {
    let delimiter = rows::delimiter(source, dialect);
    let mut rows = rows::split(source, delimiter, dialect).take(MAX_ROWS + 1).collect_vec();
    let width = rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    if rows.len() > MAX_ROWS || rows.len().saturating_mul(width) > MAX_CELLS {
        return Err(Error::new(format!("{} is past the limit of {MAX_ROWS} rows or {MAX_CELLS} cells", source.name)));
    }
    let Some(last) = rows.last() else { return Err(Error::new(format!("{} holds no table", source.name))) };
    if last.fields.iter().any(|field| field.contains('\n')) && source.text[last.start..].matches('"').count() % 2 == 1 {
        return Err(last.span(source).error("a quote in this row is never closed"));
    }
    let header = if dialect.columns.is_empty() {
        add_head_over_row_names(source, &mut rows);
        rows.drain(..header::find(source, &rows, dialect)?);
        rows.remove(0)
    } else {
        header::given(source, &rows, &dialect.columns)?
    };
    // Long exports repeat the header on every page.
    rows.retain(|row| header.has_number() || row.fields != header.fields);
    if dialect.delimiter.is_none() {
        refuse_spaced_columns(source, &header, &rows)?;
    }
    settle_totals(source, &mut rows, dialect)?;
    refuse_footnote(source, &header, &rows)?;
    if dialect.header_row.is_none() && dialect.columns.is_empty() {
        warnings.extend(header::doubt(source, &header, &rows, dialect));
    }
    let is_used = |field: &usize| std::iter::once(&header).chain(&rows).any(|row| !row.cell(*field).is_empty());
    let fields = (0..width.max(header.fields.len())).filter(is_used).collect_vec();
    let heads = fields.iter().map(|field| header.cell(*field).split_whitespace().join(" ")).collect_vec();
    let sheet = Sheet { source: Arc::clone(source), delimiter, heads, fields, rows };
    check_heads(&sheet, &header)?;
    Ok(sheet)
}

fn is_total(row: &Row) -> bool {
    let is_label = |cell: &str| TOTALS.contains(&cell.trim_end_matches(':').to_lowercase().as_str());
    row.filled().next().is_some_and(is_label) && row.has_number()
}

/// Whether the last row, which unlike the one above has no first cell, holds the sums of the columns.
fn ends_in_sums(rows: &[Row]) -> bool {
    let [above @ .., last] = rows else { return false };
    let is_sum = |field: usize, decimal: char| {
        let value = |row: &Row| number(row.cell(field), decimal)?.as_f64();
        value(last)
            .is_some_and(|total| (above.iter().filter_map(value).sum::<f64>() - total).abs() <= 1e-9 * total.abs())
    };
    let mut filled = (0..last.fields.len()).filter(|&field| !last.cell(field).is_empty());
    matches!(above, [_, .., previous] if !previous.cell(0).is_empty())
        && last.cell(0).is_empty()
        && filled.all(|field| is_sum(field, '.') || is_sum(field, ','))
}

/// R's `write.table` quotes its row names, and puts no head over them.
fn add_head_over_row_names(source: &Source, rows: &mut [Row]) {
    let [header, body @ ..] = rows else { return };
    let is_quoted = |row: &Row| source.text[row.start..].starts_with('"');
    let width = header.fields.len();
    let is_one_wider = |row: &Row| is_quoted(row) && row.fields.len() == width + 1 && !row.cell(width).is_empty();
    if is_quoted(header) && body.first().is_some_and(Row::has_number) && body.iter().all(is_one_wider) {
        header.fields = std::iter::once("").chain(&header.fields).collect();
    }
}

/// `1 100` under the head `n count` may be two columns, or one number with grouped thousands.
fn refuse_spaced_columns(source: &Arc<Source>, header: &Row, rows: &[Row]) -> Result<()> {
    let words = |row: &Row| row.cell(0).split_ascii_whitespace().count();
    let is_spaced = |row: &Row| row.fields.len() == 1 && words(row) == words(header);
    let has_number = |row: &Row| row.cell(0).split_ascii_whitespace().any(is_number);
    if words(header) > 1 && is_spaced(header) && rows.iter().all(is_spaced) && rows.iter().any(has_number) {
        let error = header.span(source).error("these look like columns with spaces between them");
        return Err(error.hint(r#"set delimiter = " " if they are, or delimiter = "tab" for a single column"#));
    }
    Ok(())
}

fn settle_totals(source: &Arc<Source>, rows: &mut Vec<Row>, dialect: &Dialect) -> Result<()> {
    let ends_in_sums = ends_in_sums(rows);
    match (dialect.keep_totals, rows.iter().find(|row| is_total(row)).or(rows.last().filter(|_| ends_in_sums))) {
        (Some(false), _) => {
            rows.pop_if(|_| ends_in_sums);
            rows.retain(|row| !is_total(row));
        }
        (None, Some(total)) => {
            let error = total.span(source).error("this row looks like a total, which would be counted as data");
            return Err(error.hint("set keep_totals = false to leave such rows out, or true to keep them"));
        }
        _ => {}
    }
    Ok(())
}

/// A last row of a single text, under a wider table and not in line with it, is a note.
fn refuse_footnote(source: &Arc<Source>, header: &Row, rows: &[Row]) -> Result<()> {
    let [.., above, last] = rows else { return Ok(()) };
    let is_apart = last.fields.len() == 1 || last.line > above.line + 1;
    if is_apart && header.filled().count() > 1 && last.filled().count() == 1 && !last.has_number() {
        let error = last.span(source).error("this looks like a note under the table, not a row of it");
        return Err(error.hint(format!("remove it, or set skip_rows = [{}]", last.line)));
    }
    Ok(())
}

fn check_heads(sheet: &Sheet, header: &Row) -> Result<()> {
    let columns = || sheet.heads.iter().zip(sheet.fields.iter().copied());
    if let Some((head, field)) = columns().duplicates_by(|(head, _)| *head).find(|(head, _)| !head.is_empty()) {
        let error = header.cell_span(&sheet.source, field).error(format!("two columns are named `{head}`"));
        return Err(error.hint("rename one or, if this is not the header, set `header_row`"));
    }
    let unnamed = columns().skip(1).filter(|(head, _)| head.is_empty());
    let mut strays = unnamed.filter_map(|(_, it)| Some((sheet.rows.iter().find(|row| !row.cell(it).is_empty())?, it)));
    match strays.next() {
        Some((row, field)) => Err(row
            .cell_span(&sheet.source, field)
            .error(format!("this cell has no column name above it, on line {}", header.line))
            .hint("name the column, or quote a cell that holds the delimiter")
            .note("if the file is being misread, set `delimiter` or `header_row`")),
        None => Ok(()),
    }
}
