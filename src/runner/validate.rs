//! The rules that findings must keep, beyond their shape.

use itertools::Itertools;

use crate::figure;
use crate::findings::{Findings, Table, Value};
use crate::project::Run;
use crate::source::{Error, Result, all};

/// In a chapter these follow a run's name, as its values do.
const RESERVED: [&str; 3] = ["params", "tables", "plots"];
const MAX_NAME: usize = 80;

fn fault(path: impl std::fmt::Display, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("in its findings at `{path}`: {cause}"))
}

pub fn findings(findings: &Findings) -> Result<()> {
    let Findings { values, tables, plots, images } = findings;
    if let Some(name) = RESERVED.iter().find(|name| values.contains_key(**name)) {
        return Err(fault(format_args!("values.{name}"), format_args!("no value may be named `{name}`")));
    }
    let names = tables.keys().map(|it| ("tables", it)).chain(plots.keys().map(|it| ("plots", it)));
    for (kind, written) in names.chain(images.keys().map(|it| ("images", it))) {
        name(written).map_err(|cause| fault(kind, cause))?;
    }
    if let Some(twin) = plots.keys().chain(images.keys()).duplicates_by(|name| name.to_lowercase()).next() {
        return Err(Error::new(format!("two plots or images are named `{twin}`, so they would share a file")));
    }
    for (name, rows) in tables {
        table(name, rows)?;
    }
    plots.iter().try_for_each(|(name, plot)| {
        figure::validate(plot).map_err(|(path, cause)| fault(format_args!("plots.{name}.{path}"), cause))
    })
}

/// The name of a plot, table or image becomes part of a file's name.
pub fn name(name: &str) -> std::result::Result<(), String> {
    let is_safe = name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if is_safe && (1..=MAX_NAME).contains(&name.len()) {
        Ok(())
    } else {
        Err(format!("{name:?} cannot be a name: use up to {MAX_NAME} letters, digits, `_` and `-`"))
    }
}

fn table(name: &str, Table { columns, rows }: &Table) -> Result<()> {
    if columns.is_empty() {
        return Err(fault(format_args!("tables.{name}.columns"), "a table needs at least one column"));
    }
    for (index, row) in rows.iter().enumerate() {
        if row.len() != columns.len() {
            let cause = format!("the row has {} cells, but there are {} columns", row.len(), columns.len());
            return Err(fault(format_args!("tables.{name}.rows[{index}]"), cause));
        }
        if let Some(column) = row.iter().position(|cell| matches!(cell, Value::List(_) | Value::Map(_))) {
            let cause = "a cell holds a number, text, true, false or null";
            return Err(fault(format_args!("tables.{name}.rows[{index}][{column}]"), cause));
        }
    }
    Ok(())
}

/// Each readout must name something that the printed frame has.
pub fn readouts(run: &Run, findings: &Findings) -> Result<()> {
    let paths = run.readouts.iter().map(|readout| &readout.path);
    all(paths.filter(|path| findings.look_up(&path.value, &run.params).is_none()).map(|path| {
        let error = path.span.error(format!("there is no value `{}` to read out", path.value));
        Err::<(), _>(error.maybe_hint(findings.nearest(&path.value)))
    }))
}
