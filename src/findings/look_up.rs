//! Finds what a path names in a run's findings.

use super::{Findings, Step, Value, ValuePath, Values};
use crate::source::did_you_mean;

impl Findings {
    /// A value or, as in a chapter, `params.eta` or `tables.errors.rows[0][1]`.
    pub fn look_up(&self, path: &ValuePath, params: &Values) -> Option<Value> {
        use Step::{Index, Key};
        match (path.name.as_str(), path.steps.as_slice()) {
            ("params", [Key(name), steps @ ..]) => {
                ValuePath { name: name.clone(), steps: steps.to_vec() }.get(params).cloned()
            }
            ("tables", [Key(name), Key(part), within @ ..]) if part == "rows" => {
                let rows = &self.tables.get(name)?.rows;
                match *within {
                    [] => Some(rows.clone().into()),
                    [Index(row)] => rows.get(row).cloned().map(Value::List),
                    [Index(row), Index(column)] => rows.get(row)?.get(column).cloned(),
                    _ => None,
                }
            }
            _ => path.get(&self.values).cloned(),
        }
    }

    /// All that a chapter can name after the run's name: the values, `params` and `tables`.
    pub fn named(&self, params: &Values) -> Values {
        let tables = self.tables.iter().map(|(name, table)| {
            let parts = [("columns", table.columns.clone().into()), ("rows", table.rows.clone().into())];
            (name.clone(), Value::Map(parts.into_iter().map(|(key, part)| (key.to_owned(), part)).collect()))
        });
        let mut values = self.values.clone();
        values.insert("params".into(), Value::Map(params.clone()));
        values.insert("tables".into(), Value::Map(tables.collect()));
        values
    }

    /// A hint for a path that names nothing.
    pub fn nearest(&self, path: &ValuePath) -> Option<String> {
        let mut found = path.clone();
        while let Some(missing) = found.steps.pop() {
            match (found.get(&self.values), missing) {
                (None, _) => {}
                (Some(Value::Map(entries)), Step::Key(key)) => return did_you_mean(&key, entries.keys()),
                (Some(Value::List(items)), _) => {
                    return Some(format!("`{found}` is a list of {}, counted from 0", items.len()));
                }
                (Some(value), _) => return Some(format!("`{found}` is {value}")),
            }
        }
        did_you_mean(&path.name, self.values.keys())
    }
}
