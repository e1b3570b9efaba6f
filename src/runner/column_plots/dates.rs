//! Dates and times as spreadsheets save them, turned into the ISO form that plots take.

use std::sync::LazyLock;

use chrono::{Month, NaiveDate, NaiveTime, TimeDelta};
use itertools::Itertools;
use regex::Regex;

use crate::figure::is_moment;
use crate::project::{Dialect, Node};
use crate::runner::data::is_missing;
use crate::source::{Error, Result};

/// As in spreadsheets, a year of two digits below this is in the 2000s.
const CENTURY_TURNS: i32 = 30;

/// Two or three fields, after the name of a day; then a time. Either may stand alone.
static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let field = r"([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?";
    let date = format!(r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{field}(?:[-/., ]+{field})?[-/., ]+{field}\.?");
    let time = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})([.,][0-9]+)?)?(?:\s?([ap])\.?m\.?)?";
    Regex::new(&format!(r"(?i)^(?:{date})?(?:(?:^|[T, ]+){time})?$")).expect("this is a regular expression")
});

/// Of day and month, where both are numbers and the year comes last.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// The key `dates`.
#[derive(Clone, Copy)]
pub enum Spelling {
    Ordered(Order),
    /// The numbers along x are dates.
    Numbers,
}

impl Spelling {
    pub fn read(node: &Node) -> Result<Self> {
        match node.verbatim()? {
            "day-month" => Ok(Self::Ordered(Order::DayFirst)),
            "month-day" => Ok(Self::Ordered(Order::MonthFirst)),
            "numbers" => Ok(Self::Numbers),
            _ => Err(node.must_be("\"day-month\", \"month-day\" or \"numbers\"")),
        }
    }
}

/// 20240131, or the days since 30 December 1899 that a spreadsheet counts, to the second.
pub fn iso_of_number(number: f64) -> Option<String> {
    if number >= 1e7 {
        return NaiveDate::parse_from_str(&number.to_string(), "%Y%m%d").ok().map(|date| date.to_string());
    }
    // Before March 1900 spreadsheets disagree, since Excel takes 1900 for a leap year.
    let seconds =
        (61.0..2_958_466.0).contains(&number).then(|| TimeDelta::seconds((number * 86_400.0).round() as i64))?;
    Some((NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN) + seconds).to_string())
}

fn date(fields: &[&str], order: Order) -> Option<NaiveDate> {
    let number = |field: &str| field.parse::<u32>().ok();
    let named = |field: &str| {
        field
            .to_lowercase()
            .replace("sept", "sep")
            .parse::<Month>()
            .or(field.parse())
            .ok()
            .map(|it| it.number_from_month())
    };
    let (year, month, day) = match *fields {
        [year, month, day] if year.len() == 4 && number(year).is_some() => {
            (year, number(month).or(named(month))?, number(day)?)
        }
        [month, day, year] if named(month).is_some() => (year, named(month)?, number(day)?),
        [day, month, year] if named(month).is_some() => (year, named(month)?, number(day)?),
        [day, month, year] if order == Order::DayFirst => (year, number(month)?, number(day)?),
        [month, day, year] => (year, number(month)?, number(day)?),
        // "Mar-24" might be a day or a year, and "2011/12" a season.
        [month, year] if year.len() == 4 => (year, named(month).or(number(month).filter(|_| month.len() <= 2))?, 1),
        _ => return None,
    };
    let year = match (year.len(), number(year)?.cast_signed()) {
        (2, year) => year + if year < CENTURY_TURNS { 2000 } else { 1900 },
        (4, year) => year,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year, month, day)
}

fn iso(cell: &str, order: Order) -> Option<String> {
    if is_moment(cell) {
        return Some(cell.to_owned());
    }
    let found = WRITTEN.captures(cell)?;
    let part = |group: usize| found.get(group).map(|part| part.as_str());
    let fields = (1..=3).filter_map(part).collect_vec();
    let date = if fields.is_empty() { None } else { Some(date(&fields, order)?.to_string()) };
    let [hour, minute, second] = [4, 5, 6].map(|group| part(group).and_then(|digits| digits.parse::<u32>().ok()));
    let Some(hour) = hour else { return date };
    let hour = match part(8) {
        Some(half) if (1..=12).contains(&hour) => hour % 12 + if half.eq_ignore_ascii_case("p") { 12 } else { 0 },
        Some(_) => return None,
        None => hour,
    };
    let time = NaiveTime::from_hms_opt(hour, minute?, second.unwrap_or(0))?;
    Some(date.into_iter().chain([format!("{time}{}", part(7).unwrap_or_default().replace(',', "."))]).join("T"))
}

/// `None` for a column of names. One that is mostly dates must be all dates, with day and month in one order.
pub fn iso_dates(cells: &[Option<&str>], order: Option<Order>) -> Result<Option<Vec<Option<String>>>> {
    let dialect = Dialect::default();
    let cells = cells.iter().map(|cell| cell.filter(|cell| !is_missing(cell, &dialect))).collect_vec();
    let read = |order: Order| cells.iter().map(|cell| iso((*cell)?, order)).collect_vec();
    let [day_first, month_first] = [Order::DayFirst, Order::MonthFirst].map(read);
    let dates = day_first.iter().zip(&month_first).filter(|(one, other)| one.is_some() || other.is_some()).count();
    // ISO months may be seasons, as in 2011-12 and 2012-13; the plot tells which.
    let is_iso = cells.iter().zip(&day_first).all(|(cell, date)| date.is_none() || *cell == date.as_deref());
    if 2 * dates <= cells.iter().flatten().count() || is_iso && cells.iter().flatten().all(|cell| cell.len() == 7) {
        return Ok(None);
    }
    let unread = |dates: &[Option<String>]| (0..cells.len()).find(|&row| cells[row].is_some() && dates[row].is_none());
    let cell = |row: usize| format!("`{}` in row {}", cells[row].unwrap_or_default(), row + 1);
    let fault = match (order, unread(&day_first), unread(&month_first)) {
        (None, None, None) if day_first != month_first => {
            let row = (0..cells.len()).find(|&row| day_first[row] != month_first[row]).unwrap_or_default();
            let error = Error::new(format!("{} is ambiguous: its day and month could be swapped", cell(row)));
            return Err(error.hint("beside `x`, name the order: dates = \"day-month\" or dates = \"month-day\""));
        }
        (None | Some(Order::DayFirst), None, _) => return Ok(Some(day_first)),
        (None | Some(Order::MonthFirst), _, None) => return Ok(Some(month_first)),
        (_, Some(row), _) if month_first[row].is_none() => {
            format!("{} is not a date, though most of the column is", cell(row))
        }
        (_, _, Some(row)) if day_first[row].is_none() => {
            format!("{} is not a date, though most of the column is", cell(row))
        }
        (None, Some(one), Some(other)) => format!("{} has the month first, but {} the day", cell(one), cell(other)),
        (Some(Order::DayFirst), Some(row), _) | (Some(Order::MonthFirst), _, Some(row)) => {
            format!("{} is not a date in the order that `dates` names", cell(row))
        }
    };
    Err(Error::new(fault))
}
