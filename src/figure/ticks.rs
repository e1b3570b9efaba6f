//! Round numbers along an axis, as many as can be read.

use itertools::Itertools;

use super::ruler::Ruler;
use super::text::Label;
use crate::findings::Scale;
use crate::number::Number;

const MOST_TICKS: f64 = 12.0;
/// The least distance, in em, from a label to the one above it.
const STACKED: f64 = 1.25;
/// A decade at least this many px long is subdivided.
const SUBDIVIDED_DECADE: f64 = 36.0;

#[derive(Clone)]
pub struct Tick {
    /// From 0 at the start of the axis to 1 at its end.
    pub share: f64,
    /// A minor tick has none.
    pub label: Option<Label>,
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
        let width = |tick: &Tick| tick.label.as_ref().map_or(0.0, Label::width);
        ticks.iter().tuple_windows().all(|(a, b)| {
            let needed = if self.horizontal { (width(a) + width(b)) / 2.0 + 0.7 } else { STACKED };
            (b.share - a.share).abs() * self.length >= (needed + air) * self.text_size
        })
    }
}

type Choice = Vec<(f64, Number)>;

/// With `counts`, the data are whole numbers, such as steps, and ticks between them would mean nothing.
pub fn ticks(ruler: Ruler, given: Option<&[f64]>, counts: bool, room: Room) -> Vec<Tick> {
    let placed = |choice: Choice| {
        let tick =
            |(value, number)| Some(Tick { share: ruler.share_within(value)?, label: Some(Label::number(&number)) });
        choice.into_iter().filter_map(tick).collect_vec()
    };
    if let Some(values) = given {
        return placed(values.iter().map(|&value| (value, as_typed(value))).collect());
    }
    let mut choices = match ruler.scale {
        Scale::Linear => linear_choices(ruler.values()),
        Scale::Log => log_choices(ruler),
    };
    let is_whole = |choice: &Choice| choice.len() > 1 && choice.iter().all(|(value, _)| value.fract() == 0.0);
    if counts && ruler.scale == Scale::Linear && choices.iter().any(is_whole) {
        choices.retain(is_whole);
    }
    let choices = choices.into_iter().map(placed).collect_vec();
    let is_legible = |ticks: &Vec<Tick>| ticks.len() > 1 && room.holds(ticks, 0.0);
    let mut legible = choices.iter().filter(|ticks| is_legible(ticks)).cloned().collect_vec();
    if legible.is_empty() {
        // On a very short axis, some of the round numbers are better than its ends.
        let coarsest =
            choices.iter().rfind(|ticks| ticks.len() > 2).into_iter().cartesian_product(2..MOST_TICKS as usize);
        legible
            .extend(coarsest.map(|(ticks, stride)| ticks.iter().step_by(stride).cloned().collect()).find(is_legible));
    }
    let mut telling = legible.iter().filter(|ticks| ticks.len() > 2);
    let best = telling.clone().find(|ticks| room.holds(ticks, room.air)).or(telling.next_back()).or(legible.first());
    let mut ticks = best.cloned().unwrap_or_else(|| {
        let ends = placed(ruler.values().map(|end| (end, Number::exact(end))).to_vec());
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

/// Multiples of 1, 2 or 5 times a power of ten, from the finest to the coarsest.
fn linear_choices([low, high]: [f64; 2]) -> Vec<Choice> {
    let magnitude = libm::log10((high / 2.0 - low / 2.0).max(f64::MIN_POSITIVE)).floor() as i32;
    let is_plain = Number::exact(low.abs().max(high.abs())).exponent.is_none();
    let choice = |(exponent, unit): (i32, i64)| {
        let step = decimal(unit, exponent);
        let (first, last) = ((low / step - 1e-9).ceil(), (high / step + 1e-9).floor());
        let number = |value: f64| {
            let decimals = exponent.min(0).unsigned_abs() as usize;
            if is_plain && value != 0.0 { Number::fixed(value, decimals) } else { Number::exact(value) }
        };
        (last - first < MOST_TICKS && first.abs() < 1e14).then(|| {
            let values = (first as i64..=last as i64).map(|multiple| decimal(multiple * unit, exponent));
            values.map(|value| (value, number(value))).collect()
        })
    };
    (magnitude - 1..=magnitude + 1).cartesian_product([1, 2, 5]).filter_map(choice).collect()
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
        return choices.into_iter().filter(|choice| choice.len() as f64 <= MOST_TICKS).collect();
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
    let digits: &[i64] = match ruler.scale {
        Scale::Log if decade >= SUBDIVIDED_DECADE => &[1, 2, 3, 4, 5, 6, 7, 8, 9],
        Scale::Log if decade >= 6.0 => &[1],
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
    let choices = if ruler.scale == Scale::Log { log_choices(ruler) } else { linear_choices(ruler.values()) };
    choices.into_iter().next().unwrap_or_default().into_iter().map(|(value, _)| value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::Axis;

    fn labels(axis: &Axis) -> String {
        let room = Room { length: 400.0, text_size: 14.0, horizontal: true, air: 1.6 };
        let ticks = ticks(Ruler::fitting(axis, []), axis.ticks.as_deref(), false, room);
        ticks.iter().filter_map(|tick| tick.label.as_ref()).map(Label::plain).join(" ").replace('\u{a0}', "")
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
    fn given_ticks_print_as_typed_and_only_within_the_range() {
        let ticks = Some(vec![-1.0, std::f64::consts::PI, 10.125]);
        assert_eq!(labels(&Axis { ticks, ..Axis::linear("").range(0.0, 20.0) }), "3.142 10.125");
    }
}
