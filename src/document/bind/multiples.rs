//! The `print` attribute: settings of a run's controls, shown side by side where nothing can move.

use itertools::Itertools;

use crate::document::printed::{Format, Shown};
use crate::findings::Value;
use crate::project::{Control, ControlKind, Run, Stop};
use crate::source::{Located, Result, Span, did_you_mean};

const MAX_SETTINGS: usize = 12;

/// The title and frame of each setting in `eta=0.6; eta=1.5, kappa=10`.
pub fn frames(run: &Run, settings: &Located<String>) -> Result<Vec<(String, usize)>> {
    let written: Vec<&str> = settings.value.split(';').filter(|setting| !setting.trim().is_empty()).collect();
    if written.len() > MAX_SETTINGS {
        return Err(settings.span.error(format!("a figure can show at most {MAX_SETTINGS} settings")));
    }
    written.into_iter().map(|setting| frame(run, setting, &settings.span)).collect()
}

fn frame(run: &Run, setting: &str, span: &Span) -> Result<(String, usize)> {
    let mut stops: Vec<usize> = run.controls.iter().map(|control| control.printed).collect();
    let mut titles = Vec::new();
    for assignment in setting.split(',') {
        let (name, value) =
            assignment.split_once('=').ok_or_else(|| span.error("settings look like `eta=0.6; eta=1.5, kappa=10`"))?;
        let (name, value) = (name.trim(), value.trim().trim_matches(['"', '\'']));
        let names = || run.controls.iter().map(|control| &control.name);
        let unknown =
            || span.error(format!("run `{}` has no slider `{name}`", run.name)).maybe_hint(did_you_mean(name, names()));
        let index = names().position(|known| known == name).ok_or_else(unknown)?;
        let control = &run.controls[index];
        stops[index] = control.stops.iter().position(|stop| is_named(stop, value)).ok_or_else(|| {
            let known = control.stops.iter().map(|stop| Shown::of(&stop.value, Format::Exact).ascii()).join(", ");
            span.error(format!("`{name}` has no stop at {value}")).note(format!("its stops are {known}"))
        })?;
        let stop = &control.stops[stops[index]];
        stop.moves.iter().for_each(|&(other, stop)| stops[other] = stop);
        titles.push(title(control, stop));
    }
    Ok((titles.join(", "), frame_at(&run.controls, stops)))
}

fn frame_at(controls: &[Control], stops: Vec<usize>) -> usize {
    controls.iter().zip(stops).fold(0, |frame, (control, stop)| frame * control.stops.len() + stop)
}

/// Where the author names none: the ends and the middle of the first slider, with the printed stop for the nearest.
pub fn typical_settings(controls: &[Control]) -> Vec<(String, usize)> {
    let movable = controls.iter().enumerate().filter(|(_, control)| control.stops.len() > 1);
    let Some((index, control)) = movable.min_by_key(|(_, control)| control.kind != ControlKind::Slider) else {
        return Vec::new();
    };
    let last = control.stops.len() - 1;
    let mut chosen = [0, last / 2, last].into_iter().dedup().collect_vec();
    if let Some(nearest) = chosen.iter_mut().min_by_key(|stop| stop.abs_diff(control.printed)) {
        *nearest = control.printed;
    }
    let setting = |stop: usize| {
        let mut stops = controls.iter().map(|control| control.printed).collect_vec();
        control.stops[stop].moves.iter().chain(&[(index, stop)]).for_each(|&(moved, stop)| stops[moved] = stop);
        (title(control, &control.stops[stop]), frame_at(controls, stops))
    };
    chosen.into_iter().map(setting).collect()
}

fn is_named(stop: &Stop, written: &str) -> bool {
    match (stop.value.as_f64(), written.parse::<f64>()) {
        (Some(value), Ok(number)) => value == number,
        _ => Shown::of(&stop.value, Format::Exact).ascii() == written,
    }
}

fn title(control: &Control, stop: &Stop) -> String {
    let shown = Shown::of(&stop.value, Format::Exact);
    match (&stop.label, &stop.value) {
        (Some(label), Value::Text(_) | Value::Bool(_)) => label.clone(),
        (Some(label), _) => format!("{}: {label}", control.label.value),
        (None, Value::Text(word)) => word.replace('$', r"\$"),
        (None, _) => format!("{} = ${}$", control.label.value, shown.latex()),
    }
}
