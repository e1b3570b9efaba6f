//! Computes the frames of runs, or finds them in the cache.

mod basis;
mod column_plots;
mod command;
mod data;
mod decode;
mod inputs;
mod protocol;
mod schedule;
mod stamps;
#[cfg(test)]
mod tests;
mod validate;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use itertools::Itertools;

use crate::cache::{Cache, Key};
use crate::experiments::{Experiment, Refusal};
use crate::findings::{Findings, Values};
use crate::project::{Project, Run, RunKind};
use crate::source::{Error, Result};
use basis::{Basis, Origin};
pub use schedule::Printed;
pub use stamps::Stamp;

pub struct Computed {
    pub findings: Findings,
    pub cached: bool,
}

#[allow(clippy::large_enum_variant, reason = "nearly every frame is the large variant")]
pub enum Frame {
    Computed(Computed),
    /// The experiment has no findings at this setting. The reason is one line, the same on every machine.
    Refused(String),
}

/// Why a frame has no findings.
enum Fault {
    Refused { reason: String, error: Error },
    Failed(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub struct Runner<'a> {
    project: &'a Project,
    cache: &'a Cache,
    bases: IndexMap<&'a str, Basis<'a>>,
    /// For each run that had an input change under it, that file.
    disturbed: Mutex<BTreeMap<String, String>>,
    /// What this build has put in the cache, where a run with the same setting will find it.
    fresh_keys: Mutex<HashSet<Key>>,
    /// For each command, why it refused the frames that it did.
    refusals: Mutex<BTreeMap<String, Vec<String>>>,
}

impl<'a> Runner<'a> {
    /// Reads and hashes the inputs of every run, once.
    pub fn new(project: &'a Project, cache: &'a Cache) -> Result<Self> {
        let bases = basis::of_each_run(project, cache)?;
        Ok(Self {
            project,
            cache,
            bases,
            disturbed: Mutex::default(),
            fresh_keys: Mutex::default(),
            refusals: Mutex::default(),
        })
    }

    /// A hash of everything that one frame's findings depend on.
    pub fn key(&self, run: &Run, params: &Values) -> Key {
        let plots = run.plots.iter().map(|(name, plot)| (name, plot.value())).collect_vec();
        Key::of("findings", &(self.bases[run.name.as_str()].key(params), plots))
    }

    /// One frame that must have findings, such as the printed one.
    pub fn run(&self, run: &Run, params: &Values) -> Result<Computed> {
        let computed = self.compute(run, params);
        computed.map_err(|(Fault::Refused { error, .. } | Fault::Failed(error))| locate(error, run, params))
    }

    /// One frame that the experiment may refuse.
    pub fn frame(&self, run: &Run, params: &Values) -> Result<Frame> {
        match self.compute(run, params) {
            Ok(computed) => Ok(Frame::Computed(computed)),
            Err(Fault::Refused { reason, .. }) => {
                if matches!(run.kind, RunKind::Command { .. }) {
                    let mut refusals = self.refusals.lock().unwrap_or_else(PoisonError::into_inner);
                    refusals.entry(run.name.clone()).or_default().push(reason.clone());
                }
                Ok(Frame::Refused(reason))
            }
            Err(Fault::Failed(error)) => Err(locate(error, run, params)),
        }
    }

    /// What the author should know about the frames computed so far.
    pub fn warnings(&self) -> Vec<Error> {
        let warning = |(run, file): (&String, &String)| {
            let message = format!("{file} changed while run `{run}` was going, so its results are not cached");
            let hint = format!("if the command does not read that file, add \"!{file}\" to its `inputs`");
            self.project.runs[run].span.error(message).hint(hint)
        };
        // A script that crashed looks like one that refused, so the author has to be the judge.
        let refusal = |(name, reasons): (&String, &Vec<String>)| {
            let run = &self.project.runs[name];
            let message = format!("run `{name}` failed at {} of its {} settings", reasons.len(), run.frame_count());
            let error = run.span.error(message).hint("the page shows the reason; `--no-cache` tries them again");
            error.note(reasons.iter().sorted().dedup().take(3).join("\n"))
        };
        let disturbed = self.disturbed.lock().unwrap_or_else(PoisonError::into_inner);
        let refusals = self.refusals.lock().unwrap_or_else(PoisonError::into_inner);
        disturbed.iter().map(warning).chain(refusals.iter().map(refusal)).collect()
    }

    fn compute(&self, run: &Run, params: &Values) -> std::result::Result<Computed, Fault> {
        let basis = &self.bases[run.name.as_str()];
        let key = basis.key(params);
        let mut computed = match run.cache.then(|| self.cache.get(key)).flatten() {
            Some(findings) => Computed { findings, cached: !self.fresh_keys().contains(&key) },
            None => {
                let findings = self.compute_afresh(run, basis, params);
                let is_repeatable = run.cache && self.inputs_held_still(run, basis);
                let findings = findings?;
                validate::findings(&findings)?;
                if is_repeatable {
                    self.fresh_keys().insert(key);
                    self.cache.put(key, &findings);
                }
                Computed { findings, cached: false }
            }
        };
        column_plots::add(&run.plots, &mut computed.findings)?;
        if *params == run.params {
            validate::readouts(run, &computed.findings)?;
        }
        Ok(computed)
    }

    fn fresh_keys(&self) -> MutexGuard<'_, HashSet<Key>> {
        self.fresh_keys.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn compute_afresh(&self, run: &Run, basis: &Basis, params: &Values) -> std::result::Result<Findings, Fault> {
        match &basis.origin {
            Origin::Builtin(experiment) => builtin(experiment, run, params),
            Origin::Command { arguments, inputs } => command::run(&self.project.root, run, arguments, inputs, params),
            Origin::Data { file, bytes } => Ok(data::read(file, bytes, &run.dialect)?),
        }
    }

    fn inputs_held_still(&self, run: &Run, basis: &Basis) -> bool {
        let Origin::Command { arguments, inputs } = &basis.origin else { return true };
        let Some(file) = inputs.first_change(self.project, run, arguments) else { return true };
        basis.retire(self.cache);
        self.disturbed.lock().unwrap_or_else(PoisonError::into_inner).entry(run.name.clone()).or_insert(file);
        false
    }
}

fn builtin(experiment: &Experiment, run: &Run, params: &Values) -> std::result::Result<Findings, Fault> {
    (experiment.run)(params).map_err(|Refusal { parameter, message }| {
        let is_as_written = |name: &String| params.get(name) == run.params.get(name);
        let span = parameter.filter(is_as_written).and_then(|name| run.param_spans.get(&name)).unwrap_or(&run.span);
        Fault::Refused { error: span.error(&message), reason: message }
    })
}

/// Names the run, and the parameters in which the frame differs from the printed one.
fn locate(error: Error, run: &Run, params: &Values) -> Error {
    let moved = params.iter().filter(|(name, value)| run.params.get(*name) != Some(value));
    let moved = moved.map(|(name, value)| format!("{name} = {value}")).join(", ");
    let at = if moved.is_empty() { "" } else { " at " };
    error.within(format_args!("run `{}`{at}{moved}", run.name)).at(&run.span)
}
