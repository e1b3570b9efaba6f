//! The layers of a plot in `companion.toml`, with cells in place of the names of columns.

use itertools::Itertools;

use super::columns::{Columns, are_names};
use super::{AXES, LAYER_KEYS, SOURCE_KEYS, copy};
use crate::figure::is_moment;
use crate::findings::{Color, Value, Values};
use crate::project::{Content, Node};
use crate::runner::decode::decode;
use crate::source::{Result, all};

const SERIES: [&str; 5] = ["x", "y", "z", "low", "high"];

#[derive(Clone)]
pub struct Layer<'a> {
    pub node: &'a Node,
    columns: Columns<'a>,
    pub fields: Values,
    /// What it has to say on the labels of the axes.
    pub axes: [Option<String>; 3],
}

impl<'a> Layer<'a> {
    /// Each of `series` is a key of the layer, with the name of a column or the values themselves.
    fn new(node: &'a Node, columns: Columns<'a>, fields: Values, series: Vec<(&str, &Node)>) -> Result<Self> {
        let mut layer = Self { node, columns, fields, axes: Default::default() };
        for (key, source) in series {
            let is_name = matches!(&source.content, Content::Scalar(Value::Text(text)) if !is_moment(text) || columns.has(source));
            let cells =
                if is_name { columns.cells(key, source)? } else { source.items().iter().map(Node::value).collect() };
            if is_name && key == "y" && node.get("mark").is_none() && node.get("low").is_none() && are_names(&cells) {
                let name = source.text()?.value;
                let error =
                    source.span.error(format!("column `{name}` holds text, where a line would have its heights"));
                return Err(error.hint("for categories up the side, name the mark, as in mark = \"bars\""));
            }
            if let Some(side) = AXES.iter().position(|axis| *axis == key).filter(|_| is_name) {
                layer.axes[side] = Some(source.text()?.value);
            }
            layer.fields.insert(key.to_owned(), Value::List(cells));
        }
        if layer.fields.get("mark") == Some(&"histogram".into()) {
            let has_density = layer.fields.get("density") == Some(&true.into());
            layer.axes[1] = Some(if has_density { "density" } else { "count" }.into());
        }
        Ok(layer)
    }

    /// A column as `color` makes a layer for each of its values: on the colour scale if they are numbers.
    pub fn split(mut self) -> Result<Vec<Self>> {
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

pub fn layer<'a>(node: &'a Node, columns: Columns<'a>) -> Result<Layer<'a>> {
    let series = SERIES.into_iter().filter_map(|key| Some((key, node.get(key)?))).collect();
    Layer::new(node, columns, copy(node, |key| !SOURCE_KEYS.contains(&key))?, series)
}

/// `x = "time"` and `y = ["a", "b"]` make one layer for each `y`. Bars on their side, and histograms, list their `x`.
pub fn short_layers<'a>(node: &'a Node, columns: Columns<'a>) -> Result<Vec<Layer<'a>>> {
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
