//! Round numbers along an axis, as many as can be read.

use itertools::Itertools;
use plotters::coord::types::RangedCoordi64;
use plotters::prelude::Ranged;

use super::calendar::moment_choices;
use crate::figure::dimension::{Dimension, Domain};
use crate::figure::ruler::Ruler;
use crate::figure::text::{Block, LEADING, Label};
use crate::number::{DecimalMark, Number};

pub const MOST_TICKS: usize = 12;
/// The least distance, in em, from a label to the one above it.
const STACKED: f64 = 1.25;
/// A decade at least this many px long is subdivided.
const SUBDIVIDED_DECADE: f64 = 36.0;

#[derive(Clone)]
pub struct Tick {
    /// From 0 at the start of the axis to 1 at its end.
    pub share: f64,
    /// A minor tick has none.
    pub label: Option<Block>,
}

/// The room along an axis, in px.
#[derive(Clone, Copy)]
pub struct Room {
    pub length: f64,
    pub text_size: f64,
    /// Labels stand side by side, not one above another.
    pub horizontal: bool,
    /// The space between labels, in em, that looks best.
    pub air: f64,
}

impl Room {
    /// For stacked labels that look best `spacing` px apart.
    pub fn spaced(self, spacing: f64) -> Self {
        Self { air: 0.99 * spacing / self.text_size - STACKED, ..self }
    }

    /// Whether neighbouring labels keep clear of each other, with `air` em to spare.
    fn holds(self, ticks: &[Tick], air: f64) -> bool {
        let length = if self.horizontal { Block::width } else { Block::height };
        let length = |tick: &Tick| tick.label.as_ref().map_or(0.0, length) / self.text_size;
        ticks.iter().tuple_windows().all(|(a, b)| {
            let needed = (length(a) + length(b)) / 2.0 + if self.horizontal { 0.7 } else { STACKED - LEADING };
            (b.share - a.share).abs() * self.length >= (needed + air) * self.text_size
        })
    }
}

/// Places, each with its label.
pub type Choice<L = Number> = Vec<(f64, L)>;

/// With `counts`, the data are whole numbers, such as steps, and ticks between them would mean nothing.
pub fn ticks(ruler: Ruler, axis: &Dimension, counts: bool, room: Room, mark: DecimalMark) -> Vec<Tick> {
    let numeral = |number: Number| Label::number(&number.marked(mark));
    let labelled = |choice: Choice| choice.into_iter().map(|(place, number)| (place, numeral(number))).collect();
    let in_full = |place: f64, number: fn(f64) -> Number| match &axis.domain {
        Domain::Numbers => (place, numeral(number(place))),
        domain => (place, Label::plain(&domain.text(place))),
    };
    // Each word gets a line: a time stands above its date.
    let placed = |choice: Choice<Label>| {
        let tick = |(place, label): (f64, Label)| {
            let mut block = label.wrapped(0.0, room.text_size);
            block.inherits_style = true;
            Some(Tick { share: ruler.share_within(place)?, label: Some(block) })
        };
        choice.into_iter().filter_map(tick).collect_vec()
    };
    if let Some(places) = &axis.ticks {
        return placed(places.iter().map(|&place| in_full(place, as_typed)).collect());
    }
    let mut choices: Vec<Choice<Label>> = match axis.domain {
        Domain::Moments(clock) => moment_choices(ruler.values(), clock),
        _ if ruler.is_log => log_choices(ruler).into_iter().map(labelled).collect(),
        _ => linear_choices(ruler.values()).into_iter().map(labelled).collect(),
    };
    let is_whole = |choice: &Choice<Label>| choice.len() > 1 && choice.iter().all(|(value, _)| value.fract() == 0.0);
    if counts && !ruler.is_log && choices.iter().any(is_whole) {
        choices.retain(is_whole);
    }
    let choices = choices.into_iter().map(placed).collect_vec();
    let is_legible = |ticks: &Vec<Tick>| ticks.len() > 1 && room.holds(ticks, 0.0);
    let mut legible = choices.iter().filter(|ticks| is_legible(ticks)).cloned().collect_vec();
    if legible.is_empty() {
        // On a very short axis, some of the round numbers are better than its ends.
        let coarsest = choices.iter().rfind(|ticks| ticks.len() > 2).into_iter().cartesian_product(2..MOST_TICKS);
        legible
            .extend(coarsest.map(|(ticks, stride)| ticks.iter().step_by(stride).cloned().collect()).find(is_legible));
    }
    let mut telling = legible.iter().filter(|ticks| ticks.len() > 2);
    let best = telling.clone().find(|ticks| room.holds(ticks, room.air)).or(telling.next_back()).or(legible.first());
    let mut ticks = best.cloned().unwrap_or_else(|| {
        let ends = placed(ruler.values().map(|end| in_full(end, Number::exact)).to_vec());
        if room.holds(&ends, 0.0) { ends } else { ends[..1].to_vec() }
    });
    ticks.extend(minor_ticks(ruler, room, &ticks));
    ticks
}

/// A given tick prints as it was typed, unless it was computed, like π.
fn as_typed(value: f64) -> Number {
    Some(Number::exact(value)).filter(|exact| exact.digits.len() <= 10).unwrap_or_else(|| Number::float(value))
}

/// `digits` × 10^`exponent`, correctly rounded.
fn decimal(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().expect("this is the syntax of a float")
}

/// Plotters' choices of multiples of 1, 2 or 5 times a power of ten, from the finest to the coarsest.
pub fn round_integers([low, high]: [i64; 2]) -> impl Iterator<Item = Vec<i64>> {
    let within = move |most: usize| {
        let mut multiples = RangedCoordi64::from(low..high).key_points(most);
        multiples.retain(|multiple| (low..=high).contains(multiple));
        multiples
    };
    (2..=MOST_TICKS + 2).rev().map(within).dedup().filter(|multiples| multiples.len() <= MOST_TICKS)
}

/// The same for any numbers. They are counted in a small decimal unit, since plotters' floats would not be round.
fn linear_choices([low, high]: [f64; 2]) -> Vec<Choice> {
    let exponent = libm::log10((high / 2.0 - low / 2.0).max(f64::MIN_POSITIVE)).floor() as i32 - 1;
    let [first, last] = [(low / decimal(1, exponent) - 1e-9).ceil(), (high / decimal(1, exponent) + 1e-9).floor()];
    if first.abs() >= 1e15 || first >= last {
        return Vec::new();
    }
    let is_plain = Number::exact(low.abs().max(high.abs())).exponent.is_none();
    let choice = |multiples: Vec<i64>| {
        let zeros = (1..4).take_while(|&zeros| multiples.iter().all(|it| it % 10_i64.pow(zeros) == 0)).count() as i32;
        let decimals = (exponent + zeros).min(0).unsigned_abs() as usize;
        let number =
            |value: f64| if is_plain && value != 0.0 { Number::fixed(value, decimals) } else { Number::exact(value) };
        multiples.into_iter().map(|multiple| decimal(multiple, exponent)).map(|value| (value, number(value))).collect()
    };
    round_integers([first as i64, last as i64]).map(choice).collect()
}

/// Powers of ten; on a short axis, 1, 2, 5, 10; on a very short one, the same as on a linear axis.
fn log_choices(ruler: Ruler) -> Vec<Choice> {
    let powers = |stride: i32| -> Choice {
        let power = |exponent| Number { negative: false, digits: "1".into(), exponent: Some(exponent) };
        let exponents = decades(ruler).filter(|exponent| exponent % stride == 0);
        let powers = exponents.map(|exponent| (decimal(1, exponent), power(exponent)));
        powers.filter(|(value, _)| ruler.share_within(*value).is_some()).collect()
    };
    if powers(1).len() > 2 {
        let choices = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200].map(powers);
        return choices.into_iter().filter(|choice| choice.len() <= MOST_TICKS).collect();
    }
    let thirds = multiples(ruler, &[1, 2, 5]).map(|value| (value, Number::exact(value))).collect_vec();
    if thirds.len() > 2 { vec![thirds, powers(1)] } else { linear_choices(ruler.values()) }
}

fn decades(ruler: Ruler) -> std::ops::RangeInclusive<i32> {
    let [low, high] = ruler.positions();
    low.floor() as i32..=high.ceil() as i32
}

/// Each of `digits` times each power of ten, as far as they lie on a log axis.
fn multiples(ruler: Ruler, digits: &[i64]) -> impl Iterator<Item = f64> {
    let values = decades(ruler).cartesian_product(digits).map(|(exponent, &digit)| decimal(digit, exponent));
    values.filter(move |&value| ruler.share_within(value).is_some())
}

fn minor_ticks(ruler: Ruler, room: Room, major: &[Tick]) -> Vec<Tick> {
    let decade = room.length / (2.0 * ruler.half_span());
    let digits: &[i64] = match ruler.is_log {
        true if decade >= SUBDIVIDED_DECADE => &[1, 2, 3, 4, 5, 6, 7, 8, 9],
        true if decade >= 6.0 => &[1],
        _ => return Vec::new(),
    };
    let shares = multiples(ruler, digits).filter_map(|value| ruler.share(value));
    shares
        .filter(|&share| major.iter().all(|tick| tick.share != share))
        .map(|share| Tick { share, label: None })
        .collect()
}

/// About ten round values within the range of `ruler`, for level curves.
pub fn round_values(ruler: Ruler) -> Vec<f64> {
    let choices = if ruler.is_log { log_choices(ruler) } else { linear_choices(ruler.values()) };
    choices.into_iter().next().unwrap_or_default().into_iter().map(|(value, _)| value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::{Axis, Column};

    fn labels(axis: &Axis) -> String {
        let room = Room { length: 400.0, text_size: 14.0, horizontal: true, air: 1.6 };
        let axis = Dimension::read(axis, &[], None).unwrap();
        let ticks = ticks(Ruler::fitting(&axis, []), &axis, false, room, DecimalMark::default());
        ticks.iter().filter_map(|tick| tick.label.as_ref()).map(Block::plain).join(" ").replace('\u{a0}', "")
    }

    #[test]
    fn linear_ticks_are_round_and_exact() {
        let cases = [
            (0.0, 1.0, "0 0.2 0.4 0.6 0.8 1.0"),
            (-4.5, 1.5, "−4 −3 −2 −1 0 1"),
            (0.7, 0.1, "0.1 0.2 0.3 0.4 0.5 0.6 0.7"),
            (0.0, 3e-9, "0 10^−9 2×10^−9 3×10^−9"),
            (1000.0001, 1000.0004, "1000.0001 1000.0002 1000.0003 1000.0004"),
            (1.0, 1.0 + f64::EPSILON, "1 1.0000000000000002"),
        ];
        for (from, to, expected) in cases {
            assert_eq!(labels(&Axis::linear("").range(from, to)), expected);
        }
    }

    #[test]
    fn log_ticks_are_powers_of_ten_unless_the_axis_is_short() {
        let cases = [
            (0.1, 1000.0, "10^−1 10^0 10^1 10^2 10^3"),
            (1e-300, 1e10, "10^−300 10^−200 10^−100 10^0"),
            (2.0, 60.0, "2 5 10 20 50"),
            (3.0, 4.0, "3.0 3.2 3.4 3.6 3.8 4.0"),
        ];
        for (from, to, expected) in cases {
            assert_eq!(labels(&Axis::log("").range(from, to)), expected);
        }
    }

    #[test]
    fn dates_are_marked_at_round_years_months_days_or_hours() {
        let cases = [
            ("1871-01-01", "1970-01-01", "1880 1900 1920 1940 1960"),
            ("2023-02-10", "2024-02-20", "2023-04 2023-07 2023-10 2024-01"),
            ("2024-02-27", "2024-03-01", "2024-02-27 2024-02-28 2024-02-29 2024-03-01"),
            ("2024-03-01T17:10", "2024-03-02T08:30", "20:00/2024-03-01 00:00/2024-03-02 04:00 08:00"),
            ("09:00", "10:00", "09:00 09:10 09:20 09:30 09:40 09:50 10:00"),
        ];
        for (from, to, expected) in cases {
            let range = Some(Column::Texts(vec![Some(from.into()), Some(to.into())]));
            assert_eq!(labels(&Axis { range, ..Axis::default() }), expected);
        }
    }

    #[test]
    fn given_ticks_print_as_typed_and_only_within_the_range() {
        let ticks = Some(Column::of([-1.0, std::f64::consts::PI, 10.125]));
        assert_eq!(labels(&Axis { ticks, ..Axis::linear("").range(0.0, 20.0) }), "3.142 10.125");
    }
}
