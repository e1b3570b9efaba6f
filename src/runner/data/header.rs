//! Tells the header from the titles and notes above it.

use std::sync::Arc;

use itertools::Itertools;

use super::cells::{is_missing, is_number};
use super::rows::{Row, SAMPLE};
use crate::project::Dialect;
use crate::source::{Error, Result, Source};

/// The index of the header among `rows`, of which there is at least one.
pub fn find(source: &Arc<Source>, rows: &[Row], dialect: &Dialect) -> Result<usize> {
    if let Some(line) = dialect.header_row {
        let blank = || Error::new(format!("`header_row` is {line}, but that line of {} is blank", source.name));
        return if rows[0].line == line { Ok(0) } else { Err(blank()) };
    }
    let sample = &rows[..rows.len().min(SAMPLE)];
    let width = usual_width(sample);
    let first = sample.iter().position(|row| spans(row, width)).unwrap_or(0);
    let index = first + preamble(&sample[first..], width, dialect).unwrap_or(0);
    let row = &sample[index];
    // Years often name columns; measurements do not.
    if row.filled().all(is_number) || row.filled().any(|cell| is_number(cell) && cell.contains(['.', ','])) {
        let error = row.span(source).error("the header should be here, but this row looks like data");
        let error = error.hint(way_out(row));
        let may_be_split = index > 0 && width == 2;
        return Err(if may_be_split {
            error.note("for one column with decimal commas, set decimal = \",\"")
        } else {
            error
        });
    }
    Ok(index)
}

fn way_out(row: &Row) -> String {
    format!(
        "if there is no header, name the columns, as in columns = [\"a\", \"b\"]; if this is it, set header_row = {}",
        row.line
    )
}

/// The header of a file that has none, from the `columns` that the author names.
pub fn given(source: &Arc<Source>, rows: &[Row], columns: &[String]) -> Result<Row> {
    let width =
        |row: &Row| (0..row.fields.len()).rfind(|field| !row.cell(*field).is_empty()).map_or(0, |last| last + 1);
    match rows.iter().rev().max_by_key(|row| width(row)) {
        Some(widest) if width(widest) != columns.len() => {
            let message =
                format!("`columns` has {} names, but the widest row has {} cells", columns.len(), width(widest));
            Err(widest.span(source).error(message).note("if the file is being misread, set `delimiter`"))
        }
        _ => Ok(Row { start: rows[0].start, line: rows[0].line, fields: columns.iter().collect() }),
    }
}

/// A warning, if a head is like the cells below it: a number or a gap among numbers, a date among dates, or a word
/// that recurs.
pub fn doubt(source: &Arc<Source>, header: &Row, rows: &[Row], dialect: &Dialect) -> Option<Error> {
    let shape = |cell: &str| cell.replace(|c: char| c.is_ascii_digit(), "0");
    let is_like_data = |field: &usize| {
        let head = header.cell(*field);
        let cells = || rows.iter().take(SAMPLE).map(|row| row.cell(*field));
        // Sodium is not a gap.
        let is_figure = is_number(head) || (is_missing(head, dialect) && head != "Na");
        let has_their_shape =
            head.contains(|c: char| c.is_ascii_digit()) && cells().any(|cell| shape(cell) == shape(head));
        !head.is_empty()
            && ((is_figure && cells().any(is_number)) || has_their_shape || cells().any(|cell| cell == head))
    };
    let field = (0..header.fields.len()).find(is_like_data)?;
    let message = format!("this row is taken for the header, but `{}` looks like data", header.cell(field));
    Some(header.cell_span(source, field).error(message).hint(way_out(header)))
}

fn usual_width(rows: &[Row]) -> usize {
    let widths = rows.iter().map(|row| row.filled().count()).counts();
    widths.into_iter().map(|(width, count)| (width > 1, count, width)).max().map_or(1, |(.., width)| width)
}

/// Whether a row is as wide as the table. The head over an index may be blank.
fn spans(row: &Row, width: usize) -> bool {
    let own = row.filled().count();
    if row.cell(0).starts_with("# ") { own == width } else { own + usize::from(row.cell(0).is_empty()) >= width }
}

/// The length of a block of notes that is as wide as the table, and that a blank line sets off from the header.
fn preamble(rows: &[Row], width: usize, dialect: &Dialect) -> Option<usize> {
    let is_header = |index: &usize| {
        let (above, row) = (&rows[index - 1], &rows[*index]);
        row.line > above.line + 1
            && spans(row, width)
            && !row.filled().any(|cell| is_number(cell) || is_missing(cell, dialect))
            && rows.get(index + 1).is_some_and(Row::has_number)
    };
    let length = (1..rows.iter().take_while(|row| !is_number(row.cell(0))).count()).find(is_header)?;
    let is_a_table_too = length > 1 && !rows[0].has_number() && rows[1..length].iter().all(Row::has_number);
    (!is_a_table_too).then_some(length)
}
