//! Reads `date`, or `year` and `month`, as people and exporters write them.

use hayagriva::citationberg::json::{DateValue, VecDate, VecDateRange};

/// How each month's name starts in English, German, French and Spanish.
const MONTHS: [&str; 12] = [
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
];
const SEASONS: [&str; 4] = ["spring", "summer", "autumn fall", "winter"];

#[derive(Default)]
pub struct Date {
    /// The year, month and day, as far as they are known.
    pub parts: Vec<i16>,
    season: Option<i16>,
    /// What is printed for the year, where its number does not say it all: "1984–1986", "in press".
    pub year_text: Option<String>,
}

/// The position, from 1, of the entry of `table` that holds a name which `word` shortens.
fn position(word: &str, table: &[&str]) -> Option<i16> {
    let word = word.to_lowercase();
    let is_meant = |names: &str| word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(&word));
    table.iter().zip(1..).find(|(names, _)| is_meant(names)).map(|(_, number)| number)
}

pub fn month(word: &str) -> Option<i16> {
    position(word, &MONTHS)
}

/// `2015`, `2015-05` or `2015-05-06`, perhaps with a time after it.
fn iso(text: &str) -> Option<Date> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |text| (-1, text));
    let mut numbers = text.split(['T', ' ']).next()?.split('-');
    let year = numbers.next().filter(|year| year.len() == 4)?.parse::<i16>().ok()? * sign;
    let rest: Vec<i16> = numbers.map(|number| number.parse().ok()).collect::<Option<_>>()?;
    match rest[..] {
        _ if year == 0 || rest.len() < 2 && text.contains(['T', ' ']) => None,
        [] | [1..=12] | [1..=12, 1..=31] => Some(Date { parts: [vec![year], rest].concat(), ..Date::default() }),
        _ => None,
    }
}

impl Date {
    pub fn read(text: &str) -> Self {
        if let Some(date) = iso(text) {
            return date;
        }
        if let Some((start, end)) = text.split_once('/')
            && let Some(start) = iso(start)
            && let Some(end) = if end.is_empty() { Some(Self::default()) } else { iso(end) }
        {
            let last = end.parts.first().map(i16::to_string).unwrap_or_default();
            let year_text = (end.parts.first() != start.parts.first()).then(|| format!("{}–{last}", start.parts[0]));
            return Self { year_text, ..start };
        }
        let year = text.split(|c: char| !c.is_ascii_digit()).find_map(iso).unwrap_or_default();
        Self { year_text: Some(text.to_owned()), ..year }
    }

    /// Adds a `month` field such as "June", "6" or "17--19 Jun", and says whether it was understood.
    pub fn add_month(&mut self, text: &str, day: Option<&str>) -> bool {
        let words = || text.split(|c: char| !c.is_alphanumeric());
        let number = || words().next()?.parse().ok().filter(|number| (1..=12).contains(number));
        let month = words().find_map(month).or_else(number);
        let season = words().find_map(|word| position(word, &SEASONS));
        if self.parts.len() == 1 {
            let day =
                day.and_then(|day| day.parse::<i16>().ok()).filter(|day| month.is_some() && (1..=31).contains(day));
            self.parts.extend(month.into_iter().chain(day));
            self.season = season;
        }
        month.or(season).is_some()
    }

    pub fn for_csl(&self) -> Option<DateValue> {
        (!self.parts.is_empty()).then(|| DateValue::DateParts {
            date_parts: VecDateRange(vec![VecDate(self.parts.clone())]),
            literal: None,
            season: self.season.map(|season| season.to_string()),
            circa: false,
        })
    }
}
