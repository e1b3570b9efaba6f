//! Round dates and times along an axis. They are written as ISO 8601 has them, which is the same in every language.

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};
use itertools::Itertools;
use plotters::coord::ranged1d::DiscreteRanged;
use plotters::coord::types::{IntoMonthly, RangedDate, RangedDateTime};
use plotters::prelude::Ranged;

use super::ticks::{Choice, MOST_TICKS, round_integers};
use crate::figure::clock::{Clock, date_time, seconds};
use crate::figure::text::Label;

/// From the finest to the coarsest.
pub fn moment_choices(ends: [f64; 2], clock: Clock) -> Vec<Choice<Label>> {
    let [Some(start), Some(end)] = ends.map(date_time) else { return Vec::new() };
    let on_axis =
        |moments: Vec<NaiveDateTime>| moments.into_iter().filter(|it| (start..=end).contains(it)).collect_vec();
    let midnights = |dates: Vec<NaiveDate>| dates.into_iter().map(|date| date.and_time(NaiveTime::MIN)).collect_vec();
    let dated =
        days(start.date(), end.date()).chain(months(start.date(), end.date())).chain(years(start.date(), end.date()));
    let choices = times(start, end).chain(dated.filter(|_| clock.has_dates).map(midnights)).map(on_axis);
    let choices = choices.filter(|moments| (2..=MOST_TICKS).contains(&moments.len())).unique();
    choices.sorted_by_key(|moments| moments[1] - moments[0]).map(|moments| labelled(&moments, clock)).collect()
}

fn times(start: NaiveDateTime, end: NaiveDateTime) -> impl Iterator<Item = Vec<NaiveDateTime>> {
    // Plotters leaves out the end of a range.
    let range = RangedDateTime::from(start..end + TimeDelta::microseconds(1));
    let is_short = end - start < TimeDelta::days(3);
    (2..=MOST_TICKS).filter(move |_| is_short).map(move |most| range.key_points(most))
}

/// Every day or other day, or the same days of each month. Plotters would count weeks from wherever the axis starts.
fn days(start: NaiveDate, end: NaiveDate) -> impl Iterator<Item = Vec<NaiveDate>> {
    let days = RangedDate::from(start..end.min(start + Days::new(200))).values().collect_vec();
    let of_month = [&[1, 8, 15, 22][..], &[1, 15]]
        .map(|wanted| days.iter().copied().filter(|day| wanted.contains(&day.day())).collect());
    let strides =
        [1, 2, 3].map(|stride| days.iter().copied().filter(|day| day.num_days_from_ce() % stride == 0).collect());
    strides.into_iter().chain(of_month).filter(move |_| days.last() == Some(&end))
}

/// Counted from January, which plotters' own quarters are not.
fn months(start: NaiveDate, end: NaiveDate) -> impl Iterator<Item = Vec<NaiveDate>> {
    let first = start.with_day(1).filter(|_| end.year() - start.year() <= MOST_TICKS as i32);
    let months = first.map(|first| (first..end).monthly().values().collect_vec()).unwrap_or_default();
    [1, 2, 3, 6].into_iter().map(move |stride| months.iter().copied().filter(|it| it.month0() % stride == 0).collect())
}

fn years(start: NaiveDate, end: NaiveDate) -> impl Iterator<Item = Vec<NaiveDate>> {
    let new_year = |year: i64| NaiveDate::from_yo_opt(year.try_into().ok()?, 1);
    round_integers([start.year(), end.year()].map(i64::from))
        .map(move |years| years.into_iter().filter_map(new_year).collect())
}

/// As much of each as differs between them. A time has its date if it is the first of its day.
fn labelled(moments: &[NaiveDateTime], clock: Clock) -> Choice<Label> {
    let all = |holds: fn(&NaiveDateTime) -> bool| moments.iter().all(holds);
    let are_dates = clock.has_dates && all(|it| it.time() == NaiveTime::MIN);
    let format = match are_dates {
        true if all(|it| it.ordinal() == 1) => "%Y",
        true if all(|it| it.day() == 1) => "%Y-%m",
        true => "%Y-%m-%d",
        false if all(|it| it.second() == 0 && it.nanosecond() == 0) => "%H:%M",
        false => "%H:%M:%S%.f",
    };
    let label = |(index, moment): (usize, &NaiveDateTime)| {
        let starts_day = clock.has_dates && !are_dates && moments[..index].iter().all(|it| it.date() != moment.date());
        let date = if starts_day { format!(" {}", moment.date()) } else { String::new() };
        (seconds(*moment), Label::plain(&format!("{}{date}", moment.format(format))))
    };
    moments.iter().enumerate().map(label).collect()
}
