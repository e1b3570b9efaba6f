//! Turns the cells of a sheet into numbers, text and nulls, a column at a time.

use super::layout::Sheet;
use super::rows::Row;
use crate::findings::{Value, column_named};
use crate::project::Dialect;
use crate::source::{Error, Result, did_you_mean};

/// In a column of numbers these mean "no value", in any case.
const MISSING: [&str; 10] = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"];
/// What may stand between thousands, besides whichever of point and comma is not the decimal mark.
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// A float above this, such as 6.0e23, is whole only because it has run out of digits.
const LARGEST_COUNT: f64 = 1e9;

pub fn is_missing(cell: &str, dialect: &Dialect) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)) || dialect.missing.iter().any(|word| word == cell)
}

pub fn is_number(cell: &str) -> bool {
    number(cell, '.').is_some() || number(cell, ',').is_some()
}

/// Reads a cell in which `decimal` is the decimal mark.
pub fn number(cell: &str, decimal: char) -> Option<Value> {
    let plain = plain(cell, decimal)?;
    plain.parse().map(Value::Int).or_else(|_| plain.parse().map(Value::Float)).ok()
}

/// A cell that may be a number, without grouping, and with ASCII signs and a decimal point.
fn plain(cell: &str, decimal: char) -> Option<String> {
    let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
    let sign = if cell.starts_with(['-', '−']) { "-" } else { "" };
    let (whole, rest) = unsigned.split_at(unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len()));
    if ["inf", "infinity"].iter().any(|word| unsigned.eq_ignore_ascii_case(word)) {
        return Some(format!("{sign}inf"));
    }
    let mut groups = whole.split(|c| c == '.' || c == ',' || GROUPING.contains(&c));
    let first = groups.next()?;
    let mut digits = format!("{sign}{first}");
    for group in groups {
        let is_grouped = group.len() == 3 && (1..=3).contains(&first.len()) && !first.starts_with('0');
        digits += is_grouped.then_some(group)?;
    }
    if !digits[sign.len()..].bytes().all(|byte| byte.is_ascii_digit()) || (decimal == ',' && rest.contains('.')) {
        return None;
    }
    Some(digits + &rest.replace(decimal, ".").replace('−', "-"))
}

/// A column of numbers, and what its cells say about the decimal mark.
#[derive(Default)]
struct Evidence<'a> {
    /// A row that can be read only with a decimal point, and one only with a decimal comma.
    point: Option<&'a Row>,
    comma: Option<&'a Row>,
    /// A row such as `1,234`, which can be read both ways.
    ambiguous: Option<&'a Row>,
}

pub fn columns(sheet: &Sheet, dialect: &Dialect, warnings: &mut Vec<Error>) -> Result<Vec<Vec<Value>>> {
    if let Some(name) = dialect.text.iter().find(|name| column_named(&sheet.heads, name).is_none()) {
        let error = Error::new(format!("`text` names `{name}`, which is not a column"));
        return Err(error.maybe_hint(did_you_mean(name, &sheet.heads)));
    }
    let columns = sheet.heads.iter().zip(&sheet.fields).map(|(head, &field)| Column { sheet, dialect, head, field });
    let columns = columns.map(|column| Ok((column.evidence()?, column))).collect::<Result<Vec<_>>>()?;
    let numeric = || columns.iter().filter_map(|(evidence, _)| evidence.as_ref());
    let elsewhere = match (numeric().any(|it| it.point.is_some()), numeric().any(|it| it.comma.is_some())) {
        (true, false) => Some('.'),
        (false, true) if sheet.delimiter != b',' => Some(','),
        _ => None,
    };
    let cells = |(evidence, column): &(Option<Evidence>, Column)| match evidence {
        Some(evidence) => column.numbers(column.decimal(evidence, elsewhere)?, warnings),
        None => Ok(column.texts()),
    };
    columns.iter().map(cells).collect()
}

struct Column<'a> {
    sheet: &'a Sheet,
    dialect: &'a Dialect,
    head: &'a str,
    field: usize,
}

impl<'a> Column<'a> {
    fn error(&self, row: &Row, complaint: &str) -> Error {
        let message = format!("`{}` in column `{}` {complaint}", row.cell(self.field), self.head);
        row.cell_span(&self.sheet.source, self.field).error(message)
    }

    /// `None` for a column of text. One that is at least half numbers must be all numbers.
    fn evidence(&self) -> Result<Option<Evidence<'a>>> {
        if self
            .dialect
            .text
            .iter()
            .filter_map(|name| column_named(&self.sheet.heads, name))
            .any(|at| self.sheet.heads[at] == self.head)
        {
            return Ok(None);
        }
        let (mut evidence, mut numbers, mut texts) = (Evidence::default(), 0, Vec::new());
        for row in self.sheet.rows.iter().filter(|row| !is_missing(row.cell(self.field), self.dialect)) {
            match (number(row.cell(self.field), '.'), number(row.cell(self.field), ',')) {
                (None, None) => {
                    texts.push(row);
                    continue;
                }
                (Some(_), None) => evidence.point = evidence.point.or(Some(row)),
                (None, Some(_)) => evidence.comma = evidence.comma.or(Some(row)),
                (Some(one), Some(other)) if one != other => evidence.ambiguous = evidence.ambiguous.or(Some(row)),
                _ => {}
            }
            numbers += 1;
        }
        match texts.first() {
            None => Ok(Some(evidence)),
            Some(_) if texts.len() > numbers => Ok(None),
            Some(row) => Err(self.stray_text(row)),
        }
    }

    fn stray_text(&self, row: &Row) -> Error {
        let (cell, head, line) = (Value::from(row.cell(self.field)), Value::from(self.head), row.line);
        self.error(row, "is not a number, though most of the column is")
            .note(format!("if it means that there is no value, set missing = [{cell}]"))
            .note(format!("if the row holds units, totals or a note, set skip_rows = [{line}]"))
            .note(format!("if the row is the header, set header_row = {line}"))
            .note(format!("if the column is text, set text = [{head}]"))
    }

    /// `elsewhere` is the mark that the other columns show.
    fn decimal(&self, evidence: &Evidence, elsewhere: Option<char>) -> Result<char> {
        match (self.dialect.decimal, evidence.point, evidence.comma, evidence.ambiguous) {
            (Some(decimal), ..) => Ok(decimal),
            (_, Some(point), Some(comma), _) => {
                Err(self.error(comma, &format!("has a decimal comma, but line {} has a decimal point", point.line)))
            }
            (_, None, Some(_), _) => Ok(','),
            (_, None, None, Some(row)) => {
                let is_plain = self.sheet.delimiter != b';' && row.cell(self.field).contains('.');
                elsewhere.or(is_plain.then_some('.')).ok_or_else(|| {
                    let error = self.error(row, "is ambiguous: the mark may start the decimals or group thousands");
                    error.hint("name the decimal mark: decimal = \",\" or decimal = \".\"")
                })
            }
            _ => Ok('.'),
        }
    }

    /// All integers or all floats, since a spreadsheet saves 2.0 as 2, and pandas saves 2 as 2.0. Rather than lose a
    /// digit of an integer, the column becomes text.
    fn numbers(&self, decimal: char, warnings: &mut Vec<Error>) -> Result<Vec<Value>> {
        let cell = |row: &Row| match row.cell(self.field) {
            cell if is_missing(cell, self.dialect) => Ok(Value::Null),
            cell => number(cell, decimal)
                .ok_or_else(|| self.error(row, &format!("is not a number when `decimal` is \"{decimal}\""))),
        };
        let cells = self.sheet.rows.iter().map(cell).collect::<Result<Vec<_>>>()?;
        let is_whole =
            |cell: &Value| !matches!(cell, Value::Float(it) if it.fract() != 0.0 || it.abs() > LARGEST_COUNT);
        let all_whole = cells.iter().all(is_whole);
        let loses_digits = |(row, cell): &(&Row, &Value)| {
            let is_long = cell.as_f64().is_some_and(|number| number.abs() > LARGEST_COUNT);
            let digits = is_long.then(|| plain(row.cell(self.field), decimal)).flatten();
            let integer = digits.filter(|digits| digits.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()));
            !all_whole && integer.is_some_and(|digits| Value::float_of_integer(&digits).is_none())
        };
        if let Some((row, _)) = self.sheet.rows.iter().zip(&cells).find(loses_digits) {
            let warning = self.error(row, "has more digits than a number can keep, so the column is read as text");
            let head = Value::from(self.head);
            warnings.push(warning.hint(format!("set text = [{head}], or round it, as in 1.55e25")));
            return Ok(self.texts());
        }
        let settle = |cell| match cell {
            Value::Float(number) if all_whole => Value::Int(number as i64),
            Value::Int(number) if !all_whole => Value::Float(number as f64),
            other => other,
        };
        Ok(cells.into_iter().map(settle).collect())
    }

    fn texts(&self) -> Vec<Value> {
        let is_given = |cell: &&str| !cell.is_empty() && !self.dialect.missing.iter().any(|word| word == cell);
        self.sheet.rows.iter().map(|row| Some(row.cell(self.field)).filter(is_given).into()).collect()
    }
}
