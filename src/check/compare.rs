//! Whether one value is what was expected.

use crate::findings::Value;
use crate::number::Number;
use crate::project::{Expected, Figure};

/// A failure may come with a hint.
type Outcome = Result<(), Option<String>>;

pub fn compare(expected: &Expected, got: &Value) -> Outcome {
    match expected {
        Expected::None => require(*got == Value::Null),
        Expected::Exact(value) => entry_by_entry(value, got, &exactly),
        Expected::Near { value, rel, abs, each } => {
            let largest = largest(value);
            let allowed = |own: f64| rel.unwrap_or(0.0) * if *each { own.abs() } else { largest } + abs.unwrap_or(0.0);
            entry_by_entry(value, got, &|value, got| match value.as_f64() {
                Some(own) if own.is_finite() => within(allowed(own), value, got),
                _ => require(value == got),
            })
        }
        Expected::Between { min, max } => between(*min, *max, got),
        Expected::Printed(figure) => as_printed(&Figure::parse(figure).ok_or(None)?, got),
    }
}

fn as_printed(figure: &Figure, got: &Value) -> Outcome {
    match &figure.integer {
        Some(digits) if figure.is_too_fine() => match (Value::of_integer(digits), got) {
            (_, Value::Text(text)) => require(text == digits),
            (Some(value), _) => within(figure.margin, &value, got),
            (None, _) => Err(Some("no number here has so many digits; a run can give them as text".into())),
        },
        _ => within(figure.allowed(), &figure.value.into(), got),
    }
}

fn require(holds: bool) -> Outcome {
    if holds { Ok(()) } else { Err(None) }
}

fn exactly(value: &Value, got: &Value) -> Outcome {
    match (value, got) {
        _ if value.same_as(got) => Ok(()),
        (Value::Int(whole), Value::Float(_)) => {
            Err(Some(format!("an integer must match exactly; write {whole}.0 to allow the check's tolerance")))
        }
        (Value::Text(_), Value::Int(_) | Value::Float(_)) => Err(Some("write a number without quotes".into())),
        _ => Err(None),
    }
}

fn within(allowed: f64, value: &Value, got: &Value) -> Outcome {
    let distance = got.minus(value).ok_or(None)?.abs();
    let rough = |number| Number::significant(number, 3).trimmed();
    require(distance <= allowed).map_err(|_| {
        distance.is_finite().then(|| format!("off by {}, where {} is allowed", rough(distance), rough(allowed)))
    })
}

fn between(min: Option<f64>, max: Option<f64>, got: &Value) -> Outcome {
    match got {
        Value::List(items) if !items.is_empty() => items.iter().try_for_each(|item| between(min, max, item)),
        _ => {
            let above = |bound: f64| got.minus(&bound.into()).unwrap_or(f64::NAN);
            require(min.is_none_or(|min| above(min) >= 0.0) && max.is_none_or(|max| above(max) <= 0.0))
        }
    }
}

fn entry_by_entry(value: &Value, got: &Value, compare: &dyn Fn(&Value, &Value) -> Outcome) -> Outcome {
    match (value, got) {
        (Value::List(values), Value::List(items)) if values.len() != items.len() => {
            Err(Some(format!("expected {} entries, got {}", values.len(), items.len())))
        }
        (Value::List(values), Value::List(items)) => {
            values.iter().zip(items).enumerate().try_for_each(|(index, (value, got))| {
                let locate =
                    |hint: Option<_>| format!("at [{index}]: {}", hint.unwrap_or_else(|| format!("got {got}")));
                entry_by_entry(value, got, compare).map_err(|hint| Some(locate(hint)))
            })
        }
        _ => compare(value, got),
    }
}

/// The largest finite magnitude in a number or a list.
fn largest(value: &Value) -> f64 {
    match value {
        Value::List(items) => items.iter().map(largest).fold(0.0, f64::max),
        _ => value.as_f64().filter(|number| number.is_finite()).map_or(0.0, f64::abs),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn near(value: impl Into<Value>, rel: f64, each: bool) -> Expected {
        Expected::Near { value: value.into(), rel: Some(rel), abs: None, each }
    }

    #[test]
    fn a_nan_fails_every_kind_of_check() {
        let kinds = [
            Expected::Exact(1_i64.into()),
            near(1.0, 0.5, false),
            Expected::Between { min: Some(0.0), max: None },
            Expected::Between { min: None, max: Some(0.0) },
            Expected::None,
            Expected::Printed("1".into()),
        ];
        for expected in kinds {
            assert!(compare(&expected, &f64::NAN.into()).is_err(), "{expected:?}");
            assert!(compare(&expected, &Value::List(Vec::new())).is_err(), "{expected:?}");
        }
    }

    #[test]
    fn a_list_is_measured_against_its_largest_entry_unless_each_is_asked_for() {
        let got = Value::from([Some(100.0), Some(1.05), None]);
        let expected = [Some(100.0), Some(1.0), None];
        assert_eq!(compare(&near(expected, 1e-3, false), &got), Ok(()));
        let hint = "at [1]: off by 0.05, where 0.001 is allowed";
        assert_eq!(compare(&near(expected, 1e-3, true), &got), Err(Some(hint.into())));
        assert!(compare(&near([f64::INFINITY, 1.0], 1e-3, false), &[f64::INFINITY, 2.0].into()).is_err());
        assert!(compare(&near([100.0, 1.05, 0.0], 1e-3, false), &got).is_err());
    }

    #[test]
    fn a_printed_figure_allows_half_a_unit_and_no_more() {
        let passes = |figure: &str, got: f64| compare(&Expected::Printed(figure.into()), &got.into()).is_ok();
        assert!(passes("56", 55.5) && passes("56", 56.5) && passes("0.3", 0.35) && passes("1.1", 1.05));
        assert!(!passes("56", 56.501) && !passes("0.30", 0.306) && !passes("−0.08", 0.08));
    }
}
