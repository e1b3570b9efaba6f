//! Plots that `companion.toml` draws from the columns of a run's tables.

mod columns;
mod dates;
mod layers;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use itertools::Itertools;

use self::columns::Columns;
use self::layers::{Layer, layer, short_layers};
use super::decode::{Misfit, decode};
use super::validate;
use crate::figure;
use crate::findings::{Findings, Plot, Step, Value, ValuePath, Values};
use crate::project::Node;
use crate::source::{Result, Span, all};

const AXES: [&str; 3] = ["x", "y", "z"];
/// The keys that the short form hands on to each of its layers.
const LAYER_KEYS: [&str; 10] = ["mark", "low", "high", "color", "dash", "marker", "stack", "bins", "density", "levels"];
/// The keys that say how columns are read. They hold for everything within.
const SOURCE_KEYS: [&str; 2] = ["table", "dates"];
const PLOT_KEYS: [&str; 10] =
    ["x", "y", "z", "title", "equal_aspect", "legend", "view", "may_overflow", "layers", "panels"];

pub fn add(plots: &IndexMap<String, Node>, findings: &mut Findings) -> Result<()> {
    all(plots.iter().map(|(name, node)| {
        validate::name(name).map_err(|cause| node.key.span.error(cause))?;
        if findings.plots.keys().chain(findings.images.keys()).any(|taken| taken.eq_ignore_ascii_case(name)) {
            return Err(node.key.span.error(format!("it already has a plot or image named `{name}`")));
        }
        let filled = panel(node, Columns::of(&findings.tables))?;
        let plot: Plot =
            decode(filled.value).map_err(|Misfit { steps, error }| error.at(filled.origin.place(&steps)))?;
        figure::validate(&plot).map_err(|(path, cause)| {
            let steps = ValuePath::parse(&format!("plot.{path}")).map(|path| path.steps).unwrap_or_default();
            filled.origin.place(&steps).error(format!("plot `{name}`, at `{path}`: {cause}"))
        })?;
        findings.plots.insert(name.clone(), plot);
        Ok(())
    }))
}

/// Where a plot and its parts are written. One layer in companion.toml, or the short form, may make many.
struct Origin<'a> {
    node: &'a Node,
    layers: Vec<&'a Node>,
    panels: Vec<Origin<'a>>,
}

impl<'a> Origin<'a> {
    /// The key nearest to where `steps` lead.
    fn place(&self, steps: &[Step]) -> &'a Span {
        match steps {
            [Step::Key(key), Step::Index(at), rest @ ..] if key == "layers" => place(self.layers[*at], rest),
            [Step::Key(key), Step::Index(at), rest @ ..] if key == "panels" => self.panels[*at].place(rest),
            _ => place(self.node, steps),
        }
    }
}

fn place<'a>(node: &'a Node, steps: &[Step]) -> &'a Span {
    let inner = match steps.first() {
        Some(Step::Key(key)) => node.get(key),
        Some(Step::Index(index)) => node.items().get(*index),
        None => None,
    };
    inner.map_or(&node.key.span, |inner| place(inner, &steps[1..]))
}

/// A plot or a panel in the shape of findings, with cells in place of the names of columns.
struct Filled<'a> {
    value: Value,
    origin: Origin<'a>,
}

fn panel<'a>(node: &'a Node, columns: Columns<'a>) -> Result<Filled<'a>> {
    let keys = [&PLOT_KEYS[..], &SOURCE_KEYS, if is_short(node) { &LAYER_KEYS } else { &[] }].concat();
    node.with_keys(&keys, |_| fill_panel(node, columns.within(node)))
}

fn is_short(node: &Node) -> bool {
    node.get("layers").is_none() && node.get("panels").is_none()
}

fn fill_panel<'a>(node: &'a Node, columns: Columns<'a>) -> Result<Filled<'a>> {
    let (is_short, items) = (is_short(node), |key| node.get(key).map_or(&[][..], Node::items));
    let mut plot = copy(node, |key| PLOT_KEYS.contains(&key) && !["layers", "panels"].contains(&key))?;
    let layers: Vec<Layer> = match is_short {
        true => short_layers(node, columns)?,
        false => all(items("layers").iter().map(|it| layer(it, columns.within(it))))?,
    };
    let layers: Vec<Vec<Layer>> = all(layers.into_iter().map(Layer::split))?;
    let layers = layers.into_iter().flatten().collect_vec();
    for (side, name) in AXES.into_iter().enumerate() {
        let mut axis = match node.get(name) {
            Some(axis) if axis.is_table() => copy(axis, |key| !(is_short && key == "column"))?,
            Some(axis) if !is_short => {
                return Err(axis.must_be("an axis, such as { label = \"time\" }, beside `layers`"));
            }
            _ => Values::new(),
        };
        let shown = layers.iter().filter_map(|layer| layer.axes[side].as_deref()).unique().collect_vec();
        if !shown.is_empty() {
            axis.entry("label".into()).or_insert_with(|| shown.join(", ").into());
        }
        plot.insert(name.into(), Value::Map(axis));
    }
    let panels: Vec<Filled> = all(items("panels").iter().map(|it| panel(it, columns)))?;
    let (panel_values, panels) = panels.into_iter().map(|panel| (panel.value, panel.origin)).unzip();
    let (layer_values, layers) = layers.into_iter().map(|layer| (Value::Map(layer.fields), layer.node)).unzip();
    plot.extend([("layers".into(), Value::List(layer_values)), ("panels".into(), Value::List(panel_values))]);
    Ok(Filled { value: Value::Map(plot), origin: Origin { node, layers, panels } })
}

/// The entries of a table whose keys are `wanted`.
fn copy(node: &Node, wanted: impl Fn(&str) -> bool) -> Result<Values> {
    let entry = |entry: &Node| {
        let value = if entry.verbatim().is_ok() { entry.text()?.value.into() } else { entry.value() };
        Ok((entry.name().to_owned(), value))
    };
    node.entries()?.values().filter(|entry| wanted(entry.name())).map(entry).collect()
}
