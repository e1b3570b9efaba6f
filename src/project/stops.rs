//! The stops of a slider that is given as a range, as round decimal numbers.

use super::Node;
use crate::findings::Value;
use crate::source::Result;

/// Significant figures of a logarithmic stop, and of the distance between linear ones that do not come out even.
const FIGURES: usize = 3;
/// Figures that survive a few operations on an f64.
const RELIABLE_FIGURES: usize = 12;
/// Up to here a float holds every integer.
const LARGEST_WHOLE: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub(super) struct Range {
    from: f64,
    to: f64,
    spacing: Spacing,
    pub count: usize,
    whole: bool,
}

enum Spacing {
    Step(f64),
    Even,
    Log,
}

impl Range {
    /// `needs_whole` is what a built-in experiment demands. For a command, what is written in integers stays so.
    pub fn read(node: &Node, printed: &Value, needs_whole: Option<bool>) -> Result<Self> {
        let end_of_range = |key, example| node.require(key, example).and_then(|end| Ok((end, end.number()?)));
        gather!(
            start = end_of_range("from", "0"),
            end = end_of_range("to", "1"),
            is_log = node.optional("scale", is_log),
            _step = node.optional("step", Node::number),
            _stops = node.optional("stops", |stops| stops.count(2)),
        );
        let ((start, from), (end, to), is_log) = (start, end, is_log.unwrap_or(false));
        if to <= from || !(to - from).is_finite() {
            return Err(end.must_be(&format!("greater than `from`, {}", start.span.text())));
        }
        if is_log && from <= 0.0 {
            return Err(start.must_be("positive on a log scale"));
        }
        let is_integer = |key| node.get(key).is_none_or(|node| matches!(node.value(), Value::Int(_)));
        let all_integers = ["from", "to", "step"].into_iter().all(is_integer) && matches!(printed, Value::Int(_));
        let by_step = |step: f64| (Spacing::Step(step), rounded((to - from) / step + 1.0, RELIABLE_FIGURES) as usize);
        let (spacing, count) = match (node.get("step"), node.get("stops")) {
            (Some(_), Some(stops)) => return Err(stops.key.span.error("give `step` or `stops`, not both")),
            (Some(step), None) if is_log => return Err(step.key.span.error("a log scale takes `stops`, not `step`")),
            (Some(step), None) if step.number()? <= 0.0 => return Err(step.must_be("positive")),
            (Some(step), None) => by_step(step.number()?),
            (None, Some(stops)) => (if is_log { Spacing::Log } else { Spacing::Even }, stops.count(2)?),
            (None, None) if needs_whole.unwrap_or(all_integers) && !is_log => by_step(1.0),
            (None, None) => return Err(node.span.error("this slider needs a `step` or a number of `stops`")),
        };
        let whole = needs_whole.unwrap_or(all_integers && count as f64 <= to - from + 1.0);
        if whole && from.abs().max(to.abs()) > LARGEST_WHOLE {
            return Err(node.span.error("a range cannot count exactly past 9e15").hint("list the slider's `values`"));
        }
        Ok(Self { from, to, spacing, count, whole })
    }

    pub fn values(&self) -> Vec<Value> {
        let value = |index| match self.stop(index) {
            stop if self.whole => Value::Int(stop.round() as i64),
            // Adding zero turns −0 into 0.
            stop => Value::Float(stop + 0.0),
        };
        let mut values: Vec<Value> = (0..self.count).map(value).collect();
        values.dedup();
        values
    }

    fn stop(&self, index: usize) -> f64 {
        let Self { from, to, count, .. } = *self;
        let (steps, intervals) = (index as f64, (count - 1) as f64);
        match self.spacing {
            Spacing::Step(step) => with_decimals(from + steps * step, decimals(from).max(decimals(step))),
            _ if index == 0 => from,
            _ if index == count - 1 => to,
            Spacing::Even => {
                let step = (to - from) / intervals;
                let exact = decimals(rounded(step, RELIABLE_FIGURES));
                let rough = (FIGURES as f64 - 1.0 - libm::log10(step).floor()).clamp(0.0, 340.0) as usize;
                let places = if exact <= rough + FIGURES { exact } else { rough };
                with_decimals(from + steps * step, places.max(decimals(from)))
            }
            Spacing::Log => {
                let step = (libm::log(to) - libm::log(from)) / intervals;
                // Stops that lie close together need more figures to stay apart.
                let figures = (2.0 - libm::log10(step).floor()).clamp(FIGURES as f64, 17.0) as usize;
                rounded(libm::exp(libm::log(from) + steps * step), figures)
            }
        }
    }
}

fn is_log(node: &Node) -> Result<bool> {
    match node.verbatim()? {
        "log" => Ok(true),
        "linear" => Ok(false),
        _ => Err(node.must_be("\"linear\" or \"log\"")),
    }
}

/// How many digits follow the point when `number` is written as shortly as it can be.
fn decimals(number: f64) -> usize {
    number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

fn with_decimals(number: f64, places: usize) -> f64 {
    format!("{number:.places$}").parse().unwrap_or(number)
}

fn rounded(number: f64, figures: usize) -> f64 {
    format!("{number:.*e}", figures - 1).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn stops(slider: &str, printed: impl Into<Value>) -> String {
        let file = Node::parse(&Source::new("a.toml", &format!("slider = {{ {slider} }}"))).unwrap();
        Value::List(Range::read(file.get("slider").unwrap(), &printed.into(), None).unwrap().values()).to_string()
    }

    #[test]
    fn stops_are_round_decimals() {
        assert_eq!(stops("from = 0.1, to = 0.7, step = 0.1", 0.1), "[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]");
        assert_eq!(stops("from = -0.9, to = 0.4, step = 0.3", 0.0), "[-0.9, -0.6, -0.3, 0.0, 0.3]");
        assert_eq!(stops("from = 1e-9, to = 3e-9, step = 1e-9", 0.0), "[1e-9, 2e-9, 3e-9]");
        assert_eq!(stops("from = 0, to = 1, stops = 4", 0.0), "[0.0, 0.333, 0.667, 1.0]");
        assert_eq!(stops("from = 0, to = 0.125, stops = 5", 0.0), "[0.0, 0.03125, 0.0625, 0.09375, 0.125]");
        assert_eq!(stops("from = 0.02, to = 2, stops = 5, scale = 'log'", 0.2), "[0.02, 0.0632, 0.2, 0.632, 2.0]");
        assert_eq!(stops("from = 1, to = 1.002, stops = 3, scale = 'log'", 1.0), "[1.0, 1.001, 1.002]");
    }

    #[test]
    fn integers_stay_integers_unless_there_are_too_few() {
        assert_eq!(stops("from = 1, to = 3", 1_i64), "[1, 2, 3]");
        assert_eq!(stops("from = 10, to = 1000, stops = 5, scale = 'log'", 10_i64), "[10, 32, 100, 316, 1000]");
        assert_eq!(stops("from = 0, to = 1, stops = 3", 1_i64), "[0.0, 0.5, 1.0]");
    }
}
