//! The `print` attribute: settings of a run's controls, shown side by side where nothing can move.

use itertools::Itertools;

use super::attributes::Attributes;
use crate::document::printed::{Format, Shown};
use crate::document::tree::{Block, GridCell, Inline};
use crate::document::{Alignment, Materials};
use crate::findings::Value;
use crate::math::literal_label;
use crate::project::{Control, ControlKind, Run, Stop, frame_at};
use crate::source::{Result, Span, did_you_mean};

const MAX_SETTINGS: usize = 12;

/// A title, which may hold `$math$`, and a frame.
pub type Setting = (String, usize);

/// Each setting in `print="eta=0.6; eta=1.5, kappa=10"`.
pub(super) fn asked(run: &Run, attributes: &Attributes, materials: &Materials) -> Result<Vec<Setting>> {
    let Some(settings) = attributes.get("print") else { return Ok(Vec::new()) };
    let written: Vec<&str> = settings.value.split(';').filter(|setting| !setting.trim().is_empty()).collect();
    if written.len() > MAX_SETTINGS {
        return Err(settings.span.error(format!("a figure can show at most {MAX_SETTINGS} settings")));
    }
    written.into_iter().map(|setting| frame(run, setting, materials, &settings.span)).collect()
}

fn frame(run: &Run, setting: &str, materials: &Materials, span: &Span) -> Result<Setting> {
    let mut stops: Vec<usize> = run.controls.iter().map(|control| control.printed).collect();
    let (mut titles, mut named) = (Vec::new(), Vec::new());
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
        stop.moves.iter().filter(|(other, _)| !named.contains(other)).for_each(|&(other, stop)| stops[other] = stop);
        named.push(index);
        titles.push(title(control, stop, materials));
    }
    Ok((titles.join(", "), frame_at(&run.controls, stops)))
}

/// Where the author names none: the ends and the middle of the first slider, with the printed stop for the nearest.
pub fn typical_settings(controls: &[Control], materials: &Materials) -> Vec<Setting> {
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
        (title(control, &control.stops[stop], materials), frame_at(controls, stops))
    };
    chosen.into_iter().map(setting).collect()
}

fn is_named(stop: &Stop, written: &str) -> bool {
    match (stop.value.as_f64(), written.parse::<f64>()) {
        (Some(value), Ok(number)) => value == number,
        _ => Shown::of(&stop.value, Format::Exact).ascii() == written,
    }
}

fn title(control: &Control, stop: &Stop, materials: &Materials) -> String {
    let (name, shown) = (materials.name_of(control), Shown::of(&stop.value, Format::Exact));
    match (materials.label_of(control, stop), &stop.value) {
        (Some(label), Value::Text(_) | Value::Bool(_)) => label.to_owned(),
        (Some(label), _) => format!("{name}: {label}"),
        (None, Value::Text(word)) => literal_label(word),
        (None, _) => format!("{name} = ${}$", shown.latex()),
    }
}

impl Materials<'_> {
    /// What a control is called; may hold `$math$`.
    pub fn name_of<'c>(&'c self, control: &'c Control) -> &'c str {
        let is_unnamed = control.kind == ControlKind::Presets && control.label.value.is_empty();
        if is_unnamed { self.words.get("preset") } else { &control.label.value }
    }

    /// What stands in place of a stop's value, if anything does; may hold `$math$`.
    pub fn label_of<'c>(&'c self, control: &Control, stop: &'c Stop) -> Option<&'c str> {
        let is_printed = control.kind == ControlKind::Presets && stop.value == Value::from("printed");
        stop.label.as_deref().or(is_printed.then(|| self.words.get("printed")))
    }
}

pub fn titled(title: Vec<Inline>, mut blocks: Vec<Block>) -> Vec<Block> {
    blocks.insert(0, Block::Aligned(Alignment::Center, vec![Block::Paragraph(title)]));
    blocks
}

/// How many of `count` things to put in a row of at most `most`, so that the rows are about equally full.
pub fn even_rows(count: usize, most: usize) -> usize {
    count.div_ceil(count.div_ceil(most.max(1)).max(1)).max(1)
}

pub fn grid(mut columns: Vec<Vec<Block>>, across: usize) -> Block {
    columns.resize(columns.len().next_multiple_of(across), Vec::new());
    let cells = columns.into_iter().map(|blocks| GridCell { share: 1.0 / across as f64, blocks }).collect_vec();
    Block::Grid(cells.chunks(across).map(<[_]>::to_vec).collect())
}
