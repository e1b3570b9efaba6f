//! Plots that `companion.toml` draws from the columns of a run's tables.

mod columns;
mod dates;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use itertools::Itertools;

use self::columns::Columns;
use super::decode::{Misfit, decode};
use super::validate;
use crate::figure;
use crate::findings::{Color, Findings, Plot, Step, Value, ValuePath, Values};
use crate::project::{Content, Node};
use crate::source::{Result, Span, all};

const SERIES: [&str; 5] = ["x", "y", "z", "low", "high"];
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

#[derive(Clone)]
struct Layer<'a> {
    node: &'a Node,
    columns: Columns<'a>,
    fields: Values,
    /// What it has to say on the labels of the axes.
    axes: [Option<String>; 3],
}

impl<'a> Layer<'a> {
    /// Each of `series` is a key of the layer, with the name of a column or the values themselves.
    fn new(node: &'a Node, columns: Columns<'a>, fields: Values, series: Vec<(&str, &Node)>) -> Result<Self> {
        let mut layer = Self { node, columns, fields, axes: Default::default() };
        for (key, source) in series {
            let is_name = matches!(source.content, Content::Scalar(Value::Text(_)));
            let cells =
                if is_name { columns.cells(key, source)? } else { source.items().iter().map(Node::value).collect() };
            if is_name && key == "y" && layer.is("line") && columns::are_names(&cells) {
                let name = source.text()?.value;
                let error =
                    source.span.error(format!("column `{name}` holds text, so no line can be drawn through it"));
                return Err(error.hint("for categories up the side, set mark = \"bars\", \"box\" or \"points\""));
            }
            if let Some(side) = AXES.iter().position(|axis| *axis == key).filter(|_| is_name) {
                layer.axes[side] = Some(source.text()?.value);
            }
            layer.fields.insert(key.to_owned(), Value::List(cells));
        }
        if layer.is("histogram") {
            let has_density = layer.fields.get("density") == Some(&true.into());
            layer.axes[1] = Some(if has_density { "density" } else { "count" }.into());
        }
        Ok(layer)
    }

    fn is(&self, mark: &str) -> bool {
        self.fields.get("mark").map_or(mark == "line", |own| *own == mark.into())
    }

    /// A column as `color` makes a layer for each of its values: on the colour scale if they are numbers.
    fn split(mut self) -> Result<Vec<Self>> {
        let is_column = |node: &&Node| decode::<Color>(node.value()).is_err() && self.columns.has(node);
        let Some(source) = self.node.get("color").filter(is_column) else { return Ok(vec![self]) };
        let (name, groups) = (source.text()?.value, self.columns.groups(source)?);
        let count: usize = groups.iter().map(|(_, rows)| rows.len()).sum();
        let is_whole = |cells: &mut Value| matches!(cells, Value::List(cells) if cells.len() == count);
        let series = self.fields.iter_mut().filter_map(|(key, cells)| {
            (SERIES.contains(&key.as_str()) && is_whole(cells))
                .then(|| (key.clone(), std::mem::replace(cells, Value::Null)))
        });
        let series = series.collect_vec();
        let own_label = self.fields.shift_remove("label");
        self.fields.shift_remove("color");
        let of_group = |(group, rows): (Value, Vec<usize>)| {
            let mut layer = self.clone();
            for (key, cells) in &series {
                let Value::List(cells) = cells else { continue };
                layer.fields[key] = Value::List(rows.iter().map(|&row| cells[row].clone()).collect());
            }
            let label = match (group, &own_label) {
                (Value::Text(group), Some(Value::Text(own))) => Some(format!("{own}, {group}").into()),
                (group @ Value::Text(_), _) => Some(group),
                (number, own) => {
                    layer.axes[2].get_or_insert_with(|| name.clone());
                    layer.fields.insert("color".into(), number);
                    own.clone()
                }
            };
            layer.fields.extend(label.map(|label| ("label".into(), label)));
            layer
        };
        Ok(groups.into_iter().map(of_group).collect())
    }
}

fn layer<'a>(node: &'a Node, columns: Columns<'a>) -> Result<Layer<'a>> {
    let series = SERIES.into_iter().filter_map(|key| Some((key, node.get(key)?))).collect();
    Layer::new(node, columns, copy(node, |key| !SOURCE_KEYS.contains(&key))?, series)
}

/// `x = "time"` and `y = ["a", "b"]` make one layer for each `y`. Bars on their side, and histograms, list their `x`.
fn short_layers<'a>(node: &'a Node, columns: Columns<'a>) -> Result<Vec<Layer<'a>>> {
    let mut fields = copy(node, |key| LAYER_KEYS.contains(&key))?;
    let mark =
        fields.entry("mark".into()).or_insert_with(|| if node.get("low").is_some() { "points" } else { "line" }.into());
    let (is_histogram, is_box) = (*mark == "histogram".into(), *mark == "box".into());
    let named = |key: &'static str, is_optional: bool| {
        let column = node.get(key).and_then(|axis| if axis.is_table() { axis.get("column") } else { Some(axis) });
        match column.map(Node::items) {
            Some([]) => Err(node.require(key, "")?.span.error("name at least one column")),
            None if !is_optional => node.require(key, "\"COLUMN\"")?.require("column", "\"COLUMN\"").map(|_| &[][..]),
            names => Ok(names.unwrap_or_default()),
        }
    };
    let axes = [("x", named("x", is_box)?), ("y", named("y", is_histogram)?), ("z", named("z", true)?)];
    let listed = axes.iter().filter(|(_, names)| names.len() > 1).at_most_one();
    let listed =
        listed.map_err(|_| node.key.span.error("only one axis can list several columns").hint("use `layers`"))?;
    let layer = |index: usize| {
        let of_axes = axes.iter().filter_map(|(key, names)| Some((*key, names.get(index).or(names.first())?)));
        let spans = ["low", "high"].into_iter().filter_map(|key| Some((key, node.get(key)?)));
        let mut layer = Layer::new(node, columns, fields.clone(), of_axes.chain(spans).collect())?;
        match (listed, layer.fields.get("y")) {
            // With no groups, each column is one.
            (_, Some(Value::List(samples))) if axes[0].1.is_empty() => {
                let groups = vec![Value::from(layer.axes[1].take()); samples.len()];
                layer.fields.insert("x".into(), Value::List(groups));
            }
            (Some((_, names)), _) => drop(layer.fields.insert("label".into(), names[index].text()?.value.into())),
            (None, _) => {}
        }
        Ok(layer)
    };
    all((0..listed.map_or(1, |(_, names)| names.len())).map(layer))
}

/// The entries of a table whose keys are `wanted`.
fn copy(node: &Node, wanted: impl Fn(&str) -> bool) -> Result<Values> {
    let entry = |entry: &Node| {
        let value = if entry.verbatim().is_ok() { entry.text()?.value.into() } else { entry.value() };
        Ok((entry.name().to_owned(), value))
    };
    node.entries()?.values().filter(|entry| wanted(entry.name())).map(entry).collect()
}
