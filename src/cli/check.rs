//! `companion check`

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::build::show_failures;
use super::{Outcome, Status, Threads, check_overwrite, counted, verdicts};
use crate::audit::{Coverage, Tally};
use crate::check::Verdict;
use crate::document::{Origin, Printed};
use crate::pipeline;
use crate::source::{Error, Result, Severity, Span};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print the verdicts as JSON
    #[arg(long)]
    json: bool,
    /// Also write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Empty the cache, and compute everything afresh
    #[arg(long)]
    no_cache: bool,
    /// Fail on a warning
    #[arg(long)]
    strict: bool,
}

pub fn execute(root: &Path, arguments: &Arguments) -> Result<Outcome> {
    let junit = arguments.junit.as_ref().map(|file| root.join(file));
    junit.iter().try_for_each(|file| check_overwrite(file, "xml", b"<?xml"))?;
    let write_junit = |verdicts: &[Verdict], errors: &[Error]| {
        junit.iter().try_for_each(|file| {
            std::fs::write(file, verdicts::junit(verdicts, errors))
                .map_err(|cause| Error::new(format!("cannot write {}: {cause}", file.display())))
        })
    };
    // However this ends, an earlier check's verdicts must not pass for its own.
    if junit.as_deref().is_some_and(Path::is_file) {
        write_junit(&[], &[Error::new("the check did not finish")])?;
    }
    let (checked, sink) = arguments
        .threads
        .diagnose(|progress, sink| pipeline::check(root, !arguments.no_cache, arguments.strict, progress, sink));
    let errors = sink.entries().into_iter().filter(|(severity, _)| *severity == Severity::Error);
    let errors = errors.map(|(_, error)| error).collect_vec();
    let verdicts = checked.as_ref().map_or(&[][..], |(verdicts, _)| verdicts);
    let failed = show_failures(verdicts);
    write_junit(verdicts, &errors)?;
    let (verdicts, coverage) = checked.ok_or_else(Error::reported)?;
    let output = if arguments.json {
        let mut report = verdicts::json(&verdicts);
        report["errors"] = errors.len().into();
        report["coverage"] = coverage.as_ref().map(as_json).into();
        format!("{report:#}\n")
    } else {
        let passed = verdicts.len() - failed;
        let errors = if errors.is_empty() { String::new() } else { format!("; {}", counted(errors.len(), "error")) };
        format!(
            "{}{} passed, {failed} failed{errors}.\n",
            coverage.as_ref().map(as_text).unwrap_or_default(),
            counted(passed, "check")
        )
    };
    let status = match (failed, errors.len()) {
        (0, 0) => Status::Success,
        (0, _) => Status::Failure,
        _ => Status::Disagreement,
    };
    Ok(Outcome { output, status })
}

fn as_json(coverage: &Coverage) -> serde_json::Value {
    let entry = |printed: &Printed| {
        json!({
            "value": printed.expression,
            "printed": printed.shown.ascii(),
            "derived": matches!(printed.origin, Origin::Derived(_)),
            "file": printed.span.file(),
            "line": printed.span.line(),
        })
    };
    json!({ "printed": coverage.tally().total, "with_reference": coverage.checked, "without_reference": coverage.unchecked.iter().map(entry).collect_vec(),
        "saved_outputs": coverage.saved_cells.iter().map(Span::file).collect_vec(), })
}

/// The cells of a table, and the turns of a loop, share one line.
fn as_text(coverage: &Coverage) -> String {
    let line = |group: &[Printed]| {
        let Printed { expression, shown, span, origin, .. } = &group[0];
        let what = if group.len() == 1 {
            format!("{expression} = {}", shown.ascii())
        } else {
            format!("{} ({} numbers)", span.text(), group.len())
        };
        let derived = if matches!(origin, Origin::Derived(_)) { " (derived)" } else { "" };
        format!("  {}:{}  {what}{derived}\n", span.file(), span.line())
    };
    let place = |printed: &Printed| {
        let name = printed.origin.addresses().first().map(|address| address.path.name.clone());
        (printed.span.source.name.clone(), printed.span.range.start, name)
    };
    let unchecked = coverage.unchecked.iter().cloned().sorted_by_key(place).collect_vec();
    let lines = unchecked.chunk_by(|a, b| place(a) == place(b)).map(line).join("");
    let heading = if lines.is_empty() { "" } else { "Printed without a reference:\n" };
    let saved = coverage.saved_cells.iter().map(|cell| format!("  {}\n", cell.file())).join("");
    let saved =
        if saved.is_empty() { saved } else { format!("Saved outputs, shown without being recomputed:\n{saved}") };
    format!("{saved}{heading}{lines}{}\n", tally(coverage.tally()))
}

pub fn tally(Tally { checked, total }: Tally) -> String {
    let verb = if checked == 1 { "has" } else { "have" };
    format!("{checked} of {} {verb} a reference.", counted(total, "printed number"))
}
