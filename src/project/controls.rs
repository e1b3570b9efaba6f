//! A run's `sliders` and `presets`.

use itertools::Itertools;

use super::frames::assign;
use super::stops::Range;
use super::{Control, ControlKind, Node, Setting, Stop};
use crate::findings::{Value, ValuePath, Values};
use crate::source::{Located, Result, all};

const RANGE_KEYS: [&str; 5] = ["from", "to", "step", "stops", "scale"];

/// A slider whose stops have been counted, but not yet listed.
struct Slider<'a> {
    node: &'a Node,
    label: Option<Located<String>>,
    path: ValuePath,
    plan: Plan,
}

enum Plan {
    Range(Range),
    Listed(Vec<(Value, Option<String>)>),
}

struct Preset {
    name: String,
    label: Option<String>,
    params: Values,
}

pub(super) fn read(run: &Node, setting: &Setting, max_frames: usize) -> Result<Vec<Control>> {
    let sliders = run.each_entry("sliders", |node| Slider::read(node, setting)).and_then(|sliders: Vec<_>| {
        gather!(
            _count = limit_frames(run, sliders.iter().map(Slider::count), max_frames),
            _apart = refuse_overlaps(&sliders),
        );
        Ok(sliders)
    });
    gather!(sliders = sliders, presets = presets(run, setting), label = run.optional("preset_label", Node::text));
    let mut controls: Vec<_> = all(sliders.iter().map(|slider| slider.control(setting, &presets)))?;
    if let Some(node) = run.get("presets").filter(|_| !presets.is_empty()) {
        if let Some(namesake) = sliders.iter().find(|slider| slider.node.name() == "preset") {
            return Err(namesake.node.key.span.error("a run with `presets` cannot also have a slider named `preset`"));
        }
        let stops = placed(presets.iter().map(|preset| preset.stop(setting, &presets, &sliders, &controls)));
        let printed = presets.iter().position(|preset| preset.is_printed(setting)).unwrap_or(0);
        let label = label.unwrap_or_else(|| Located { value: String::new(), span: node.key.span.clone() });
        controls.insert(0, Control { name: "preset".into(), label, kind: ControlKind::Presets, stops, printed });
    }
    limit_frames(run, controls.iter().map(Control::places), max_frames)?;
    Ok(controls)
}

/// Presets that differ only in where they put the sliders share a place, and so their frames.
fn placed(presets: impl Iterator<Item = Stop>) -> Vec<Stop> {
    let mut stops: Vec<Stop> = Vec::new();
    for stop in presets {
        let is_twin = |other: &&Stop| {
            other.settings.len() == stop.settings.len()
                && other.settings.iter().zip(&stop.settings).all(|(a, b)| a.0 == b.0 && a.1.same_as(&b.1))
        };
        let next_free = stops.iter().map(|other| other.place + 1).max().unwrap_or(0);
        let place = stops.iter().find(is_twin).map_or(next_free, |twin| twin.place);
        stops.push(Stop { place, ..stop });
    }
    stops
}

fn limit_frames(run: &Node, counts: impl Iterator<Item = usize> + Clone, max_frames: usize) -> Result<()> {
    let frames = counts.clone().fold(1, usize::saturating_mul);
    if frames <= max_frames {
        return Ok(());
    }
    let asked = if frames == usize::MAX { "countless".into() } else { frames.to_string() };
    let error = run.key.span.error(format!("run `{}` has {asked} frames, and the limit is {max_frames}", run.name()));
    Err(error
        .hint("use fewer stops, or raise `max_frames` at the top of this file")
        .note(format!("a frame is computed for each combination of stops: {}", counts.format(" × "))))
}

fn refuse_overlaps(sliders: &[Slider]) -> Result<()> {
    all(sliders.iter().enumerate().map(|(index, later)| {
        let overlaps = |earlier: &&Slider| earlier.path.contains(&later.path) || later.path.contains(&earlier.path);
        if let Some(earlier) = sliders[..index].iter().find(overlaps) {
            let message = format!("the sliders `{}` and `{}` move the same value", earlier.path, later.path);
            return Err(later.node.key.span.error(message));
        }
        Ok(())
    }))
}

impl<'a> Slider<'a> {
    fn read(node: &'a Node, setting: &Setting) -> Result<Self> {
        let read = |keys: &Node| {
            let plan = setting.path(node.name()).map_err(|error| error.at(&node.key.span));
            gather!(
                plan = plan.and_then(|path| Ok((Self::plan(keys, &path, setting)?, path))),
                label = keys.optional("label", Node::text),
            );
            Ok(Self { node, label, path: plan.1, plan: plan.0 })
        };
        if node.is_table() {
            node.with_keys(&[&RANGE_KEYS[..], &["values", "labels", "label"]].concat(), read)
        } else {
            read(node)
        }
    }

    fn plan(node: &Node, path: &ValuePath, setting: &Setting) -> Result<Plan> {
        let printed = value_at(path, &setting.values);
        if !node.is_table() {
            return Ok(Plan::Listed(listed(node, None, path, setting)?));
        }
        Ok(match (node.get("values"), RANGE_KEYS.iter().find_map(|key| node.get(key)), node.get("labels")) {
            (Some(_), Some(stray), _) => {
                return Err(stray.key.span.error(format!("a slider with `values` cannot have `{}`", stray.name())));
            }
            (Some(values), None, labels) => Plan::Listed(listed(values, labels, path, setting)?),
            (None, _, Some(labels)) => return Err(labels.key.span.error("`labels` go with `values`")),
            (None, None, _) if matches!(printed, Value::Bool(_)) => {
                Plan::Listed(vec![(false.into(), None), (true.into(), None)])
            }
            _ if printed.as_f64().is_none() => {
                let error = node.span.error(format!("`{path}` is {printed}, not a number, so it has no range"));
                return Err(error.hint("list its `values`"));
            }
            _ => Plan::Range(Range::read(node, printed, setting.needs_whole(path))?),
        })
    }

    fn count(&self) -> usize {
        match &self.plan {
            Plan::Range(range) => range.count,
            Plan::Listed(stops) => stops.len(),
        }
    }

    fn control(&self, setting: &Setting, presets: &[Preset]) -> Result<Control> {
        let Self { node, label, path, plan } = self;
        let printed = value_at(path, &setting.values);
        let mut stops = match plan {
            Plan::Range(range) => range.values().into_iter().map(|value| (value, None)).collect(),
            Plan::Listed(stops) => stops.clone(),
        };
        if let Some(preset) = presets.iter().find(|preset| path.get(&preset.params).is_none()) {
            return Err(node
                .key
                .span
                .error(format!("under the preset `{}` there is no `{path}` to move", preset.name)));
        }
        for needed in std::iter::once(printed).chain(presets.iter().map(|preset| value_at(path, &preset.params))) {
            if !stops.iter().any(|(value, _)| value.same_as(needed)) {
                stops.push((needed.clone(), None));
            }
        }
        if stops.len() < 2 {
            return Err(node.span.error(format!("the slider `{path}` has only one stop, so it cannot move")));
        }
        let kind = kind(path, &stops);
        if matches!(kind, ControlKind::Slider | ControlKind::Toggle) {
            let rank = |value: &Value| value.as_f64().unwrap_or(f64::from(*value == Value::Bool(true)));
            let falls = kind == ControlKind::Slider && self.count() > 1 && rank(&stops[0].0) > rank(&stops[1].0);
            stops.sort_by(|(a, _), (b, _)| rank(a).total_cmp(&rank(b)));
            if falls {
                stops.reverse();
            }
        }
        let stop = |(place, (value, label)): (usize, (Value, _))| {
            // The printed frame has the very parameters of the printed run: 2 where that has 2, not 2.0.
            let value = if value.same_as(printed) { printed.clone() } else { value };
            Stop { settings: vec![(path.clone(), value.clone())], value, label, place, moves: Vec::new() }
        };
        let stops = stops.into_iter().enumerate().map(stop).collect_vec();
        let label = label.clone().unwrap_or_else(|| node.key.clone());
        Ok(Control { name: node.name().to_owned(), label, kind, printed: position(&stops, printed), stops })
    }
}

fn value_at<'a>(path: &ValuePath, params: &'a Values) -> &'a Value {
    path.get(params).unwrap_or(&Value::Null)
}

fn position(stops: &[Stop], value: &Value) -> usize {
    stops.iter().position(|stop| stop.value.same_as(value)).unwrap_or(0)
}

fn kind(path: &ValuePath, stops: &[(Value, Option<String>)]) -> ControlKind {
    if *path == ValuePath::named("seed") {
        ControlKind::Seed
    } else if stops.iter().all(|(value, _)| value.as_f64().is_some()) {
        ControlKind::Slider
    } else if stops.iter().all(|(value, _)| matches!(value, Value::Bool(_))) {
        ControlKind::Toggle
    } else {
        ControlKind::Choice
    }
}

fn listed(
    values: &Node,
    labels: Option<&Node>,
    path: &ValuePath,
    setting: &Setting,
) -> Result<Vec<(Value, Option<String>)>> {
    let count = values.items().len();
    if let Some(labels) = labels.filter(|labels| labels.items().len() != count) {
        return Err(labels.span.error(format!("there are {} labels for {count} values", labels.items().len())));
    }
    let spelling = |item: &&Node| item.value().as_f64().map_or_else(|| item.value(), Value::Float).to_string();
    if let Some(repeat) = values.items().iter().duplicates_by(spelling).next() {
        return Err(repeat.span.error(format!("{} is listed twice", repeat.value())));
    }
    let stop = |(index, item): (usize, &Node)| {
        setting.with(path, &item.value()).map_err(|error| error.at(&item.span))?;
        Ok((item.value(), labels.map(|labels| labels.items()[index].text()).transpose()?.map(|label| label.value)))
    };
    all(values.items().iter().enumerate().map(stop))
}

/// The author's presets, after one for the printed setting if none of them is that.
fn presets(run: &Node, setting: &Setting) -> Result<Vec<Preset>> {
    let nodes = run.entries_of("presets")?;
    let mut presets: Vec<_> = all(nodes.iter().map(|node| Preset::read(node, setting)))?;
    if !presets.is_empty() && !presets.iter().any(|preset| preset.is_printed(setting)) {
        if let Some(namesake) = nodes.iter().find(|node| node.name() == "printed") {
            return Err(namesake
                .key
                .span
                .error("the preset `printed` differs from the printed setting")
                .hint("rename it"));
        }
        presets.insert(0, Preset { name: "printed".into(), label: None, params: setting.values.clone() });
    }
    match nodes.first() {
        Some(only) if presets.iter().all(|preset| preset.is_printed(setting)) => {
            Err(only.key.span.error("no preset differs from the printed setting, so there is nothing to choose"))
        }
        _ => Ok(presets),
    }
}

impl Preset {
    fn read(node: &Node, setting: &Setting) -> Result<Self> {
        let mut params = setting.values.clone();
        let set = |entry: &Node| {
            let path = setting.path(entry.name()).map_err(|error| error.at(&entry.key.span))?;
            setting.with(&path, &entry.value()).map_err(|error| error.at(&entry.span))?;
            assign(&mut params, &path, &entry.value());
            Ok(())
        };
        gather!(
            _params = all::<(), ()>(node.entries()?.values().filter(|entry| entry.name() != "label").map(set)),
            label = node.optional("label", Node::text),
        );
        Ok(Self { name: node.name().to_owned(), label: label.map(|label| label.value), params })
    }

    fn is_printed(&self, setting: &Setting) -> bool {
        self.params.values().zip(setting.values.values()).all(|(own, printed)| own.same_as(printed))
    }

    /// `controls` are those of the `sliders`; the presets' own control will go in front of them.
    fn stop(&self, setting: &Setting, all: &[Preset], sliders: &[Slider], controls: &[Control]) -> Stop {
        let mut params = self.params.clone();
        let mut moves = Vec::new();
        for (index, (Slider { path, .. }, control)) in sliders.iter().zip(controls).enumerate() {
            let printed = value_at(path, &setting.values);
            // A button that says "printed" means all of that setting.
            if self.name == "printed" || all.iter().any(|preset| !value_at(path, &preset.params).same_as(printed)) {
                moves.push((index + 1, position(&control.stops, value_at(path, &self.params))));
                assign(&mut params, path, printed);
            }
        }
        let changed = params.into_iter().filter(|(name, value)| !value.same_as(&setting.values[name]));
        let settings = changed.map(|(name, value)| (ValuePath::named(name), value)).collect();
        Stop { value: self.name.as_str().into(), label: self.label.clone(), settings, place: 0, moves }
    }
}
