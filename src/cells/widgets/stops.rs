//! The stops of ipywidgets' controls, thinned until their combinations can all be computed.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::cells::Dial;
use crate::findings::Value;
use crate::project::ControlKind;

pub struct Input {
    label: String,
    scale: Scale,
    /// For a choice, its index.
    printed: Value,
}

enum Scale {
    /// With a `base`, the range is one of exponents.
    Range {
        from: f64,
        to: f64,
        step: f64,
        base: Option<f64>,
    },
    Choices {
        labels: Vec<String>,
        is_slider: bool,
    },
    Toggle,
}

/// Without the noise that adding steps leaves in the last digits.
fn rounded(number: f64, figures: usize) -> f64 {
    format!("{number:.*e}", figures - 1).parse().unwrap_or(number)
}

impl Input {
    pub fn of(state: &Json) -> Option<Self> {
        let model = state["_model_name"].as_str()?.strip_suffix("Model")?;
        let range = || {
            let (from, to) = (state["min"].as_f64()?, state["max"].as_f64()?);
            let step = state["step"].as_f64().filter(|step| *step > 0.0).unwrap_or(0.1);
            Some(Scale::Range { from, to, step, base: state["base"].as_f64() })
        };
        let (scale, printed) = match model {
            _ if state["disabled"] == true => return None,
            "IntSlider" | "BoundedIntText" => (range()?, state["value"].as_i64()?.into()),
            "FloatSlider" | "FloatLogSlider" | "BoundedFloatText" => (range()?, state["value"].as_f64()?.into()),
            "Checkbox" | "ToggleButton" => (Scale::Toggle, state["value"].as_bool()?.into()),
            "Dropdown" | "RadioButtons" | "ToggleButtons" | "Select" | "SelectionSlider" => {
                let labels: Vec<String> = serde_json::from_value(state["_options_labels"].clone()).ok()?;
                let index = state["index"].as_i64().filter(|index| (0..labels.len() as i64).contains(index))?;
                (Scale::Choices { labels, is_slider: model == "SelectionSlider" }, index.into())
            }
            _ => return None,
        };
        let label = state["description"].as_str().unwrap_or_default().replace(r"\(", "$").replace(r"\)", "$");
        Some(Self { label: label.trim_end_matches([':', ' ']).to_owned(), scale, printed })
    }

    pub fn count(&self) -> usize {
        match &self.scale {
            Scale::Range { from, to, step, .. } => rounded((to - from) / step + 1.0, 12) as usize,
            Scale::Choices { labels, .. } => labels.len(),
            Scale::Toggle => 2,
        }
    }

    fn value(&self, index: usize) -> Value {
        let Scale::Range { from, step, base, .. } = self.scale else {
            return if matches!(self.scale, Scale::Toggle) { (index == 1).into() } else { index.into() };
        };
        let at = from + step * index as f64;
        let at = if at.abs() < 1e-9 * step { 0.0 } else { rounded(at, 12) };
        match (base, &self.printed) {
            (Some(base), _) => rounded(libm::pow(base, at), 4).into(),
            (_, Value::Int(_)) => Value::Int(at.round() as i64),
            _ => at.into(),
        }
    }

    /// What sets the widget to a stop's value.
    pub fn state(&self, value: &Value) -> Json {
        if matches!(self.scale, Scale::Choices { .. }) { json!({ "index": value }) } else { json!({ "value": value }) }
    }

    /// Up to `most` stops, with both ends if there is room. The printed one is among them.
    fn dial(&self, position: usize, most: usize) -> Dial {
        let last = self.count() - 1;
        let stride = last.div_ceil(most.max(2) - 1).max(1);
        let mut values =
            (0..last).step_by(stride).chain([last]).take(most).map(|index| self.value(index)).collect_vec();
        let rank = |value: &Value| value.as_f64().unwrap_or(f64::from(*value == Value::Bool(true)));
        let distance = |value: &Value| (rank(value) - rank(&self.printed)).abs();
        let nearest = values.iter().position_min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        if values.len() == most && most <= last || distance(&values[nearest]) <= 1e-9 * rank(&self.printed).abs() {
            values.remove(nearest);
        }
        let printed = values.partition_point(|value| rank(value) < rank(&self.printed));
        values.insert(printed, self.printed.clone());
        let (kind, labels) = match &self.scale {
            Scale::Range { .. } => (ControlKind::Slider, &[][..]),
            Scale::Choices { labels, is_slider: true } => (ControlKind::Slider, &labels[..]),
            Scale::Choices { labels, .. } => (ControlKind::Choice, &labels[..]),
            Scale::Toggle => (ControlKind::Toggle, &[][..]),
        };
        let stop = |value: Value| {
            let label = labels.get(rank(&value) as usize).cloned();
            (value, label)
        };
        let name = if self.label.is_empty() { format!("control {}", position + 1) } else { self.label.clone() };
        Dial { label: name.clone(), name, kind, stops: values.into_iter().map(stop).collect(), printed }
    }
}

/// One dial for each input, with at most `max_frames` combinations.
pub fn dials(inputs: &[&Input], max_frames: usize, warnings: &mut Vec<String>) -> Vec<Dial> {
    let mut most = inputs.iter().map(|input| input.count().min(max_frames)).collect_vec();
    loop {
        let dials = inputs.iter().zip(&most).enumerate().map(|(at, (input, most))| input.dial(at, *most)).collect_vec();
        let counts = dials.iter().map(|dial| dial.stops.len()).collect_vec();
        if counts.iter().copied().fold(1, usize::saturating_mul) <= max_frames {
            if inputs.iter().zip(&counts).any(|(input, count)| *count < input.count()) {
                let asked = inputs.iter().map(|input| input.count()).join(" × ");
                let kept = counts.iter().join(" × ");
                warnings.push(format!(
                    "this widget's {asked} settings are thinned to {kept}, since `max_frames` is {max_frames}"
                ));
            }
            return dials;
        }
        let longest = counts.iter().position_max().unwrap_or(0);
        most[longest] = most[longest].min(counts[longest]) * 15 / 16;
    }
}

#[test]
fn thinning_keeps_the_limit_and_the_printed_setting() {
    let slider = |max: f64, step: f64, value: f64| {
        Input::of(&json!({ "_model_name": "FloatSliderModel", "min": -1, "max": max, "step": step, "value": value }))
            .unwrap()
    };
    let inputs = [slider(1.0, 0.1, 0.3), slider(1e12, 1.0, 7.5), slider(2.0, 0.25, 2.0)];
    for limit in [1, 2, 7, 100, 2000] {
        let mut warnings = Vec::new();
        let dials = dials(&inputs.iter().collect_vec(), limit, &mut warnings);
        assert!(dials.iter().map(|dial| dial.stops.len()).product::<usize>() <= limit && warnings.len() == 1);
        assert_eq!(dials.iter().map(|dial| dial.stops[dial.printed].0.to_string()).join(" "), "0.3 7.5 2.0");
    }
    let whole = dials(&[&slider(0.0, 0.2, -0.5)], 2000, &mut Vec::new());
    assert_eq!(whole[0].stops.iter().map(|(value, _)| value).join(" "), "-1.0 -0.8 -0.6 -0.5 -0.4 -0.2 0.0");
}
