//! ISO dates and times, as seconds since 1970 on one clock.

use std::sync::LazyLock;

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use regex::Regex;

static ISO: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"(?<year>[0-9]{4})-(?<month>[0-9]{2})(?:-(?<day>[0-9]{2}))?";
    let time = r"(?<hour>[0-9]{2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?<fraction>\.[0-9]+)?)?";
    let zone = r"(?<zone>Z|UTC|(?<sign>[+-])(?<hours>[0-9]{2})(?::?(?<minutes>[0-9]{2}))?)";
    Regex::new(&format!("^(?:{date})?(?:(?:^|[T ]){time} ?{zone}?)?$")).expect("this is a regular expression")
});

/// One date or time, as it is written.
#[derive(Clone, Copy)]
pub struct Moment {
    seconds: f64,
    pub clock: Clock,
}

/// How an axis counts time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// Seconds ahead of UTC.
    offset: Option<f64>,
    /// Otherwise it has times of day.
    pub has_dates: bool,
}

impl Moment {
    pub fn parse(text: &str) -> Option<Self> {
        let found = ISO.captures(text).filter(|_| !text.is_empty() && !text.starts_with([' ', 'T']))?;
        let field = |name| found.name(name).and_then(|digits| digits.as_str().parse::<u32>().ok());
        let date = match field("year") {
            Some(year) => NaiveDate::from_ymd_opt(year.cast_signed(), field("month")?, field("day").unwrap_or(1))?,
            None => NaiveDate::default(),
        };
        let [hour, minute, second, hours, minutes] =
            ["hour", "minute", "second", "hours", "minutes"].map(|name| field(name).unwrap_or(0));
        let whole = date.and_time(NaiveTime::from_hms_opt(hour, minute, second)?);
        let fraction = found.name("fraction").map_or(Ok(0.0), |digits| digits.as_str().parse()).ok()?;
        let sign = if found.name("sign").is_some_and(|sign| sign.as_str() == "-") { -1.0 } else { 1.0 };
        let offset = found.name("zone").map(|_| sign * f64::from(3600 * hours + 60 * minutes));
        Some(Self { seconds: seconds(whole) + fraction, clock: Clock { offset, has_dates: field("year").is_some() } })
    }
}

impl Clock {
    /// A moment in another zone is moved to this one. One with no zone is taken as it is.
    pub fn place(self, text: &str) -> Option<f64> {
        let moment = Moment::parse(text).filter(|moment| moment.clock.has_dates == self.has_dates)?;
        Some(moment.seconds + self.offset.zip(moment.clock.offset).map_or(0.0, |(own, other)| own - other))
    }

    /// The first clock that names a zone gives it to the axis.
    pub fn or(self, other: Self) -> Self {
        Self { offset: self.offset.or(other.offset), ..self }
    }

    pub fn text(self, place: f64) -> String {
        match date_time(place) {
            Some(moment) if !self.has_dates => moment.time().to_string(),
            Some(moment) if moment.time() == NaiveTime::MIN => moment.date().to_string(),
            moment => moment.unwrap_or_default().to_string(),
        }
    }
}

pub fn is_moment(text: &str) -> bool {
    Moment::parse(text).is_some()
}

pub fn seconds(moment: NaiveDateTime) -> f64 {
    moment.and_utc().timestamp() as f64 + f64::from(moment.nanosecond()) / 1e9
}

/// To the microsecond, which is about as fine as a float can count them.
pub fn date_time(seconds: f64) -> Option<NaiveDateTime> {
    DateTime::from_timestamp_micros((seconds * 1e6).round() as i64).map(|moment| moment.naive_utc())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn iso_forms_are_read_on_the_clock_of_the_axis() {
        let berlin = Moment::parse("2024-03-30T12:00+01:00").unwrap().clock;
        let cases = [
            ("2024-03", "2024-03-01"),
            ("1851-02-28", "1851-02-28"),
            ("2024-03-31 04:00", "2024-03-31 04:00:00"),
            ("2024-03-31T04:00:00.250", "2024-03-31 04:00:00.250"),
            ("2024-03-31T04:00:00+02:00", "2024-03-31 03:00:00"),
            ("2024-03-31T04:00-0130", "2024-03-31 06:30:00"),
            ("2024-03-31T23:30Z", "2024-04-01 00:30:00"),
        ];
        for (written, expected) in cases {
            assert_eq!(berlin.text(berlin.place(written).unwrap()), expected);
        }
        for other in ["", "2023-02-29", "2019-20", "2024", "14:00", "2024-03-01T25:00", "2024-03-0112:00"] {
            assert_eq!(berlin.place(other), None, "{other}");
        }
    }
}
