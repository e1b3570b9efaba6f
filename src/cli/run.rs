//! `companion run`: one experiment at one setting.

use std::path::Path;

use itertools::Itertools;

use super::columns::aligned;
use crate::experiments::{self, Experiment};
use crate::findings::{Findings, Table, Value};
use crate::project::{Node, PROJECT_FILE, Project, RunKind, Setting};
use crate::runner::run_alone;
use crate::source::{Diagnostics, Error, Result, did_you_mean};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in experiment (see `companion list`), or a run of the project as NAME or run.NAME
    experiment: String,
    /// Set a parameter, or a part of one such as start[1]; VALUE is TOML, or a bare word
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<String>,
    /// Print all the findings as JSON
    #[arg(long)]
    json: bool,
    /// Print the data of one plot as CSV
    #[arg(long, value_name = "PLOT", conflicts_with = "json")]
    csv: Option<String>,
}

pub fn execute(root: &Path, arguments: Arguments) -> Result<String> {
    let findings = match experiments::find(&arguments.experiment) {
        Some(experiment) => builtin(experiment, &arguments.settings)?,
        None => of_project(root, &arguments.experiment, &arguments.settings)?,
    };
    match arguments.csv {
        Some(name) => csv(&findings, &name),
        None if arguments.json => json(findings),
        None => Ok(summary(&findings)),
    }
}

fn builtin(experiment: &Experiment, assignments: &[String]) -> Result<Findings> {
    let mut setting = Setting::defaults(experiment);
    assignments.iter().try_for_each(|assignment| assign(&mut setting, assignment))?;
    (experiment.run)(&setting.values).map_err(|refusal| Error::new(refusal.message))
}

fn of_project(root: &Path, written: &str, assignments: &[String]) -> Result<Findings> {
    let name = written.strip_prefix("run.").unwrap_or(written);
    let unknown = |what: &str, runs: Vec<&str>| {
        let known = runs.into_iter().chain(experiments::ALL.iter().map(|experiment| experiment.name));
        Error::new(format!("unknown {what} `{name}`")).maybe_hint(did_you_mean(name, known))
    };
    if name == written && !root.join(PROJECT_FILE).exists() {
        return Err(unknown("experiment", Vec::new()));
    }
    let mut project = Project::load(root, experiments::ALL)?;
    let sink = Diagnostics::default();
    let may_be_cell = project.cells.execute && !project.runs.contains_key(name);
    let chapters = if may_be_cell { crate::document::parse(&mut project, &sink) } else { Vec::new() };
    sink.stop_on_error().inspect_err(|_| super::show(&sink))?;
    if !project.runs.contains_key(name) {
        return Err(unknown("experiment or run", project.runs.keys().map(String::as_str).collect()));
    }
    let run = &project.runs[name];
    let experiment = if let RunKind::Builtin(experiment) = run.kind { Some(experiment) } else { None };
    let mut setting = Setting::new(run.params.clone(), experiment);
    assignments.iter().try_for_each(|assignment| assign(&mut setting, assignment))?;
    if let Some(script) =
        chapters.iter().flat_map(|chapter| &chapter.text.script).find(|script| script.chapter == run.span.source.name)
    {
        return crate::cells::run_alone(&project, script, name, &setting.values);
    }
    let findings = run_alone(project, name, &setting.values, &sink);
    super::show(&sink);
    findings
}

fn assign(setting: &mut Setting, assignment: &str) -> Result<()> {
    let Some((name, written)) = assignment.split_once('=').map(|(name, value)| (name.trim(), value.trim())) else {
        return Err(Error::new(format!("`--set {assignment}` gives no value")).hint("write --set NAME=VALUE"));
    };
    let value = match (Node::parse_value(written), written.parse::<f64>()) {
        (Some(value), _) => value,
        (None, Ok(_)) if written.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit()) => {
            Value::of_integer(written).ok_or_else(|| {
                Error::new(format!("parameter `{name}` is set to {written}, which cannot be held exactly"))
                    .hint("put the digits in quotes, or write a float such as 1.5e25")
            })?
        }
        // TOML refuses `.5` and `5.`, which people type.
        (None, Ok(number)) => number.into(),
        _ if written.starts_with(['[', '{', '"', '\'']) => {
            return Err(Error::new(format!("parameter `{name}` is set to {written}, which is not valid TOML")));
        }
        _ => written.into(),
    };
    setting.set(name, &value)
}

fn csv(findings: &Findings, name: &str) -> Result<String> {
    let Some(plot) = findings.plots.get(name) else {
        return Err(
            Error::new(format!("there is no plot `{name}`")).maybe_hint(did_you_mean(name, findings.plots.keys()))
        );
    };
    Ok(crate::figure::csv(plot))
}

/// Strict JSON, in which NaN and infinity are null. Images are files, and are left out.
fn json(mut findings: Findings) -> Result<String> {
    findings.images.clear();
    serde_json::to_string(&findings).map(|json| json + "\n").map_err(|fault| Error::new(fault.to_string()))
}

fn summary(findings: &Findings) -> String {
    let values = findings.values.iter().map(|(name, value)| vec![name.clone(), plain(value)]).collect_vec();
    let values = (!values.is_empty()).then(|| format!("values\n{}", aligned(&values)));
    let tables = findings.tables.iter().map(|(name, Table { columns, rows })| {
        let rows = rows.iter().map(|row| row.iter().map(plain).collect());
        format!("table {name}\n{}", aligned(&std::iter::once(columns.clone()).chain(rows).collect_vec()))
    });
    let names = [("plots", findings.plots.keys().join(", ")), ("images", findings.images.keys().join(", "))];
    let names = names.into_iter().filter(|(_, names)| !names.is_empty()).map(|(kind, it)| format!("{kind}\n  {it}\n"));
    values.into_iter().chain(tables).chain(names).join("\n")
}

fn plain(value: &Value) -> String {
    match value {
        Value::Text(text) if !text.contains(char::is_control) => text.clone(),
        _ => value.to_string(),
    }
}
