//! The cells of a named column, as a plot takes them.

use indexmap::IndexMap;
use itertools::Itertools;

use super::dates::{Spelling, iso_dates, iso_of_number};
use crate::figure::is_moment;
use crate::findings::{Table, Value, column_named};
use crate::math::literal_label;
use crate::project::Node;
use crate::source::{Result, did_you_mean};

type Tables = IndexMap<String, Table>;

#[derive(Clone, Copy)]
pub struct Columns<'a> {
    tables: &'a Tables,
    /// The `table` and `dates` keys in force.
    chosen: Option<&'a Node>,
    dates: Option<&'a Node>,
}

/// Whether the cells would make an axis of categories.
pub fn are_names(cells: &[Value]) -> bool {
    cells.iter().any(|cell| matches!(cell, Value::Text(text) if !is_moment(text)))
}

impl<'a> Columns<'a> {
    pub fn of(tables: &'a Tables) -> Self {
        Self { tables, chosen: None, dates: None }
    }

    pub fn within(self, node: &'a Node) -> Self {
        Self { chosen: node.get("table").or(self.chosen), dates: node.get("dates").or(self.dates), ..self }
    }

    fn table(&self, user: &Node) -> Result<&'a Table> {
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

    fn column(&self, node: &Node) -> Result<(String, Vec<&'a Value>)> {
        let (name, table) = (node.text()?.value, self.table(node)?);
        let Some(column) = column_named(&table.columns, &name) else {
            let error = node.span.error(format!("there is no column `{name}`"));
            return Err(error.maybe_hint(did_you_mean(&name, &table.columns)));
        };
        Ok((name, table.rows.iter().map(|row| &row[column]).collect()))
    }

    pub fn has(&self, node: &Node) -> bool {
        self.column(node).is_ok()
    }

    /// Numbers, ISO dates, or names, for a layer's `key`.
    pub fn cells(&self, key: &str, node: &Node) -> Result<Vec<Value>> {
        let (name, cells) = self.column(node)?;
        let spelling = self.dates.map(Spelling::read).transpose()?;
        let Some(word) = cells.iter().find(|cell| matches!(cell, Value::Text(_) | Value::Bool(_))) else {
            let read = |cell: &Value| match cell
                .as_f64()
                .filter(|_| key == "x" && matches!(spelling, Some(Spelling::Numbers)))
            {
                Some(number) => iso_of_number(number)
                    .map(Value::from)
                    .ok_or_else(|| node.span.error(format!("column `{name}` holds {cell}, which is not a date"))),
                None => Ok(cell.clone()),
            };
            return cells.into_iter().map(read).collect();
        };
        if cells.iter().any(|cell| cell.as_f64().is_some()) {
            return Err(node.span.error(format!("column `{name}` holds {word}, which is not a number")));
        }
        let texts = cells.iter().map(|cell| if let Value::Text(text) = cell { Some(text.as_str()) } else { None });
        let order = if let Some(Spelling::Ordered(order)) = spelling { Some(order) } else { None };
        let dates = iso_dates(&texts.collect_vec(), order)
            .map_err(|error| error.within(format_args!("in column `{name}`")).at(&node.span))?;
        Ok(dates.map_or_else(
            || cells.into_iter().map(as_label).collect(),
            |dates| dates.into_iter().map(Value::from).collect(),
        ))
    }

    /// Each value of a column with the rows that have it, in the order in which they first come.
    pub fn groups(&self, node: &Node) -> Result<Vec<(Value, Vec<usize>)>> {
        let (name, cells) = self.column(node)?;
        if let Some(row) = cells.iter().position(|cell| **cell == Value::Null) {
            return Err(node.span.error(format!("row {} has no `{name}`, so it has no colour", row + 1)));
        }
        let mut groups: IndexMap<String, (Value, Vec<usize>)> = IndexMap::new();
        for (row, cell) in cells.into_iter().enumerate() {
            let key = cell.as_f64().map_or_else(|| cell.to_string(), |number| number.to_string());
            groups.entry(key).or_insert_with(|| (as_label(cell), Vec::new())).1.push(row);
        }
        Ok(groups.into_values().collect())
    }
}

/// A cell is plain text, and a label may hold math.
fn as_label(cell: &Value) -> Value {
    match cell {
        Value::Text(text) => literal_label(text).into(),
        Value::Bool(truth) => truth.to_string().into(),
        other => other.clone(),
    }
}
