//! Compares findings with the references.

mod compare;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;

use crate::findings::{Findings, Value};
use crate::project::{Project, Reference};
use crate::source::Error;

/// How one reference fared.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub reference: Reference,
    pub passed: bool,
    /// `None` if the run has no such value.
    pub got: Option<Value>,
    /// What else may help to find the cause of a failure.
    hint: Option<String>,
}

/// One verdict for each reference, in order, given the findings of each run at its printed setting. A run
/// that has none has failed or was not started, and its references get no verdict.
pub fn verdicts(project: &Project, findings: &IndexMap<String, Findings>) -> Vec<Verdict> {
    let verdict = |reference: &Reference| {
        let findings = findings.get(&reference.run)?;
        let got = findings.look_up(&reference.path, &project.runs[&reference.run].params);
        let fault = match &got {
            Some(got) => compare::compare(&reference.expected, got).err(),
            None => Some(findings.nearest(&reference.path)),
        };
        Some(Verdict { reference: reference.clone(), passed: fault.is_none(), got, hint: fault.flatten() })
    };
    project.references.iter().filter_map(verdict).collect()
}

impl Verdict {
    pub fn got_text(&self) -> String {
        self.got.as_ref().map_or("no such value".into(), Value::to_string)
    }

    pub fn failure(&self) -> Error {
        let Reference { run, path, source, span, .. } = &self.reference;
        span.error(format!("check failed: run `{run}`, value `{path}`"))
            .maybe_hint(self.hint.clone())
            .note(format!("expected:  {}", self.reference.expected_text()))
            .note(format!("got:       {}", self.got_text()))
            .note(format!("tolerance: {}", self.reference.tolerance_text()))
            .note(format!("source:    {source}"))
    }
}
