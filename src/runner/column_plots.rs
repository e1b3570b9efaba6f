//! Plots that `companion.toml` draws from the columns of a run's tables.

use indexmap::IndexMap;
use itertools::Itertools;

use super::decode::{Misfit, decode};
use super::validate;
use crate::findings::{Findings, Plot, Step, Table, Value, ValuePath, Values, column_named};
use crate::project::{Content, Node};
use crate::source::{Result, Span, all, did_you_mean};

const SERIES: [&str; 4] = ["x", "y", "low", "high"];
/// The keys that the short form hands on to each of its layers.
const LAYER_KEYS: [&str; 6] = ["mark", "low", "high", "color", "dash", "marker"];
const PLOT_KEYS: [&str; 9] = ["table", "x", "y", "z", "title", "equal_aspect", "legend", "layers", "panels"];

type Tables = IndexMap<String, Table>;

pub fn add(plots: &IndexMap<String, Node>, findings: &mut Findings) -> Result<()> {
    all(plots.iter().map(|(name, node)| {
        validate::name(name).map_err(|cause| node.key.span.error(cause))?;
        if findings.plots.keys().chain(findings.images.keys()).any(|taken| taken.eq_ignore_ascii_case(name)) {
            return Err(node.key.span.error(format!("it already has a plot or image named `{name}`")));
        }
        let plot: Plot = decode(panel(node, None, &findings.tables)?)
            .map_err(|Misfit { steps, error }| error.at(place(node, &steps)))?;
        plot.validate().map_err(|(path, cause)| {
            let steps = ValuePath::parse(&format!("plot.{path}")).map(|path| path.steps).unwrap_or_default();
            place(node, &steps).error(format!("plot `{name}`, at `{path}`: {cause}"))
        })?;
        findings.plots.insert(name.clone(), plot);
        Ok(())
    }))
}

/// The key nearest to where `steps` lead.
fn place<'a>(node: &'a Node, steps: &[Step]) -> &'a Span {
    let inner = match steps.first() {
        // The short form has its layers' keys on the plot itself.
        Some(Step::Key(key)) if key == "layers" && node.get(key).is_none() && steps.len() > 2 => {
            return place(node, &steps[2..]);
        }
        Some(Step::Key(key)) => node.get(key),
        Some(Step::Index(index)) => node.items().get(*index),
        None => None,
    };
    inner.map_or(&node.key.span, |inner| place(inner, &steps[1..]))
}

/// A plot or a panel in the shape of findings, with numbers in place of the names of columns.
fn panel(node: &Node, outer_table: Option<&Node>, tables: &Tables) -> Result<Value> {
    let keys = [&PLOT_KEYS[..], if is_short(node) { &LAYER_KEYS } else { &[] }].concat();
    node.with_keys(&keys, |node| fill_panel(node, outer_table, tables))
}

fn is_short(node: &Node) -> bool {
    node.get("layers").is_none() && node.get("panels").is_none()
}

fn fill_panel(node: &Node, outer_table: Option<&Node>, tables: &Tables) -> Result<Value> {
    let (columns, is_short) = (Columns { tables, chosen: node.get("table").or(outer_table) }, is_short(node));
    let mut plot = copy(node, |key| !["table", "layers", "panels"].contains(&key) && !LAYER_KEYS.contains(&key))?;
    let layers =
        if is_short { short_layers(node, &columns)? } else { node.each_item("layers", |it| layer(it, &columns))? };
    for (side, name) in ["x", "y"].into_iter().enumerate() {
        let mut axis = match node.get(name) {
            Some(axis) if axis.is_table() => copy(axis, |key| !(is_short && key == "column"))?,
            Some(axis) if !is_short => {
                return Err(axis.must_be("an axis, such as { label = \"time\" }, beside `layers`"));
            }
            _ => Values::new(),
        };
        let shown = layers.iter().filter_map(|layer| layer.columns[side].as_deref()).unique().collect_vec();
        if !shown.is_empty() {
            axis.entry("label".into()).or_insert_with(|| shown.join(", ").into());
        }
        plot.insert(name.into(), Value::Map(axis));
    }
    plot.insert("layers".into(), Value::List(layers.into_iter().map(|layer| Value::Map(layer.fields)).collect()));
    plot.insert("panels".into(), Value::List(node.each_item("panels", |it| panel(it, columns.chosen, tables))?));
    Ok(Value::Map(plot))
}

struct Layer {
    fields: Values,
    /// The columns on the two axes.
    columns: [Option<String>; 2],
}

fn layer(node: &Node, columns: &Columns) -> Result<Layer> {
    let columns = Columns { chosen: node.get("table").or(columns.chosen), ..*columns };
    let mut fields = copy(node, |key| key != "table")?;
    columns.fill(&mut fields, SERIES.iter().filter_map(|key| node.get(key)))?;
    Ok(Layer { fields, columns: ["x", "y"].map(|key| Some(node.get(key)?.verbatim().ok()?.to_owned())) })
}

/// `x = "time"` and `y = ["a", "b"]` make one layer for each `y`.
fn short_layers(node: &Node, columns: &Columns) -> Result<Vec<Layer>> {
    let named = |key| {
        let axis = node.require(key, "\"COLUMN\"")?;
        if axis.is_table() { axis.require("column", "\"COLUMN\"") } else { Ok(axis) }
    };
    let (x, ys) = (named("x")?, named("y")?.items());
    if ys.is_empty() {
        return Err(named("y")?.span.error("name at least one column"));
    }
    let layer = |y: &Node| {
        let mut fields = copy(node, |key| LAYER_KEYS.contains(&key))?;
        fields.entry("mark".into()).or_insert_with(|| if node.get("low").is_some() { "points" } else { "line" }.into());
        fields.extend([("x".into(), columns.series(x)?), ("y".into(), columns.series(y)?)]);
        columns.fill(&mut fields, ["low", "high"].iter().filter_map(|key| node.get(key)))?;
        if ys.len() > 1 {
            fields.insert("label".into(), y.value());
        }
        Ok(Layer { fields, columns: [Some(x.text()?.value), Some(y.text()?.value)] })
    };
    all(ys.iter().map(layer))
}

/// The entries of a table whose keys are `wanted`.
fn copy(node: &Node, wanted: impl Fn(&str) -> bool) -> Result<Values> {
    let entry = |entry: &Node| {
        let value = if entry.verbatim().is_ok() { entry.text()?.value.into() } else { entry.value() };
        Ok((entry.name().to_owned(), value))
    };
    node.entries()?.values().filter(|entry| wanted(entry.name())).map(entry).collect()
}

#[derive(Clone, Copy)]
struct Columns<'a> {
    tables: &'a Tables,
    /// The `table` key in force.
    chosen: Option<&'a Node>,
}

impl Columns<'_> {
    fn fill<'a>(&self, fields: &mut Values, series: impl Iterator<Item = &'a Node>) -> Result<()> {
        for node in series {
            let numbers = match &node.content {
                Content::Scalar(Value::Text(_)) => self.series(node)?,
                _ => Value::List(node.items().iter().map(Node::value).collect()),
            };
            fields.insert(node.name().to_owned(), numbers);
        }
        Ok(())
    }

    fn table(&self, user: &Node) -> Result<&Table> {
        match (self.chosen, self.tables.first()) {
            (Some(node), _) => {
                let name = node.verbatim()?;
                let unknown = || node.span.error(format!("there is no table `{name}`"));
                self.tables.get(name).ok_or_else(|| unknown().maybe_hint(did_you_mean(name, self.tables.keys())))
            }
            (None, Some((_, only))) if self.tables.len() == 1 => Ok(only),
            (None, Some((first, _))) => {
                Err(user.span.error("there are several tables").hint(format!("choose one, as in table = \"{first}\"")))
            }
            (None, None) => Err(user.span.error("there is no table to take this column from")),
        }
    }

    fn series(&self, node: &Node) -> Result<Value> {
        let (name, table) = (node.text()?.value, self.table(node)?);
        let Some(column) = column_named(&table.columns, &name) else {
            let error = node.span.error(format!("there is no column `{name}`"));
            return Err(error.maybe_hint(did_you_mean(&name, &table.columns)));
        };
        let cells = table.rows.iter().map(|row| &row[column]);
        match cells.clone().find(|cell| **cell != Value::Null && cell.as_f64().is_none()) {
            Some(cell) => Err(node.span.error(format!("column `{name}` holds {cell}, which is not a number"))),
            None => Ok(Value::List(cells.cloned().collect())),
        }
    }
}
