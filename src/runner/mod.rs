//! Computes the frames of runs, or finds them in the cache: first `run_all`, then any other frames, then `finish`.

mod audit;
mod basis;
mod column_plots;
mod command;
mod data;
mod decode;
#[cfg(test)]
mod feeding_tests;
mod history;
mod inputs;
mod named;
mod persistent;
mod pool;
mod printed;
mod protocol;
mod schedule;
mod stamps;
mod supply;
#[cfg(test)]
mod tests;
mod validate;
mod warnings;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::cache::{Cache, Key};
use crate::findings::{Experiment, Findings, Refusal, Values};
use crate::process::Scratch;
use crate::progress::UnderWay;
use crate::project::{Project, Run};
use crate::source::{Diagnostics, Error, Result};
use basis::{Basis, Origin};
use command::Call;
use inputs::Survey;
pub use inputs::{THEME_FOLDER, has_stale_bytecode, named_by_runs};
use persistent::Worker;
use pool::Pool;
use printed::Traces;
pub use schedule::{Printed, run_alone};
pub use stamps::{Hashes, Stamp};
pub use validate::readouts as check_readouts;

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

impl Fault {
    fn into_error(self) -> Error {
        let (Self::Refused { error, .. } | Self::Failed(error)) = self;
        error
    }
}

/// One frame, as the cache holds it.
#[derive(Serialize, Deserialize)]
struct Stored {
    findings: Findings,
    /// Only if it was computed as the printed setting.
    traces: Option<Traces>,
}

/// A run whose printed setting has findings.
struct Settled {
    basis: Basis,
    /// For a command: a hash of those findings, and the files that were written while it gave them.
    answer: Option<Key>,
    written: Vec<PathBuf>,
    /// Whether its command has been started since, for another frame.
    has_run_again: AtomicBool,
}

impl Settled {
    fn new(basis: Basis, answer: Option<Key>, written: Vec<PathBuf>) -> Self {
        Self { basis, answer, written, has_run_again: false.into() }
    }
}

pub struct Runner<'a> {
    project: &'a Project,
    cache: &'a Cache,
    hashes: Mutex<Hashes>,
    settled: OnceLock<HashMap<String, Settled>>,
    /// What this build has put in the cache, where a run with the same setting will find it.
    fresh_keys: Mutex<HashSet<Key>>,
    pool: Pool<Worker>,
}

/// A build that stops early still ends its processes, and keeps those of their frames that can be trusted.
impl Drop for Runner<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.audit();
        }
    }
}

impl<'a> Runner<'a> {
    pub fn new(project: &'a Project, cache: &'a Cache) -> Self {
        let hashes = Mutex::new(Hashes::new(cache, &project.root, "runs"));
        Self { project, cache, hashes, settled: OnceLock::new(), fresh_keys: Mutex::default(), pool: Pool::new() }
    }

    /// A hash of everything that one frame's findings depend on.
    pub fn key(&self, run: &Run, params: &Values) -> Key {
        let plots = run.plots.iter().map(|(name, plot)| (name, plot.value())).collect_vec();
        Key::of("findings", &(self.settled(run).map(|settled| settled.basis.key(params)), plots))
    }

    /// One frame that must have findings, such as a small multiple.
    pub fn run(&self, run: &Run, params: &Values) -> Result<Computed> {
        self.compute(run, params).map_err(|fault| locate(fault.into_error(), run, params))
    }

    /// One frame that the experiment may refuse.
    pub fn frame(&self, run: &Run, params: &Values) -> Result<Frame> {
        match self.compute(run, params) {
            Ok(computed) => Ok(Frame::Computed(computed)),
            Err(Fault::Refused { reason, .. }) => Ok(Frame::Refused(reason)),
            Err(Fault::Failed(error)) => Err(locate(error, run, params)),
        }
    }

    /// Makes sure, after the last frame, that no frame depended on their order, and that the inputs of the commands
    /// held still while their frames were computed.
    pub fn finish(&self, sink: &Diagnostics) {
        self.audit().into_iter().for_each(|error| sink.error(error));
        let runs = self.project.runs.values().filter_map(|run| Some((run, self.settled(run)?)));
        let busy = runs.filter(|(_, settled)| settled.has_run_again.load(Ordering::Relaxed)).collect_vec();
        if busy.is_empty() {
            return;
        }
        let survey = self.survey();
        for (run, Settled { basis, answer, .. }) in &busy {
            sink.accept(basis.check_needs(self.cache).map_err(|error| locate(error, run, &run.params)));
            let touched = BTreeSet::from_iter(survey.inputs[run.name.as_str()].changes_since(&basis.inputs).touched);
            let needed = self.project.needed_by(run);
            let overwritten = busy.iter().filter(|(other, _)| other.name != run.name).find_map(|(other, settled)| {
                let may_be_read = |file: &&PathBuf| needed.contains(other.name.as_str()) || touched.contains(*file);
                Some((settled.written.iter().find(may_be_read)?, &other.name))
            });
            // Whether a command reads a file shows only in what it answers, now that the file has changed.
            let is_misled = || {
                let again = self.compute_afresh(run, basis, &run.params, None, &mut Vec::new());
                again.ok().map(|findings| Key::of("answer", &findings)) != *answer
            };
            match (overwritten, touched.first()) {
                (Some((file, writer)), _) if is_misled() => sink.error(warnings::fed_by_frames(run, file, writer)),
                (_, Some(file)) if run.cache => sink.warn(warnings::disturbed(run, file)),
                _ => {
                    basis.confirm(self.cache);
                    continue;
                }
            }
            basis.retire(self.cache);
        }
    }

    fn settled(&self, run: &Run) -> Option<&Settled> {
        self.settled.get()?.get(run.name.as_str())
    }

    fn hashes(&self) -> MutexGuard<'_, Hashes> {
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fresh_keys(&self) -> MutexGuard<'_, HashSet<Key>> {
        self.fresh_keys.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn survey(&self) -> Survey<'a> {
        Survey::take(self.project, &mut self.hashes())
    }

    /// A frame from the cache, and whether it was there before this build.
    fn stored(&self, basis: &Basis, params: &Values) -> Option<(Stored, bool)> {
        let key = basis.is_cached.then(|| basis.key(params))?;
        Some((self.cache.get(key)?, !self.fresh_keys().contains(&key)))
    }

    fn store(&self, basis: &Basis, params: &Values, stored: &Stored) {
        if basis.is_cached {
            self.fresh_keys().insert(basis.key(params));
            self.cache.put(basis.key(params), stored);
        }
    }

    fn compute(&self, run: &Run, params: &Values) -> std::result::Result<Computed, Fault> {
        let Settled { basis, has_run_again, .. } = self.settled(run).ok_or_else(Error::reported)?;
        let (stored, cached) = match self.stored(basis, params) {
            Some(found) => found,
            None => {
                has_run_again.store(matches!(basis.origin, Origin::Command { .. }), Ordering::Relaxed);
                let findings = self.compute_afresh(run, basis, params, None, &mut Vec::new())?;
                let stored = Stored { findings, traces: None };
                self.store(basis, params, &stored);
                (stored, false)
            }
        };
        Ok(Computed { findings: complete(run, params, stored.findings)?, cached })
    }

    /// A command that is given no `out_dir` gets one that is removed at once.
    fn compute_afresh(
        &self,
        run: &Run,
        basis: &Basis,
        params: &Values,
        out_dir: Option<&Scratch>,
        warnings: &mut Vec<Error>,
    ) -> std::result::Result<Findings, Fault> {
        let findings = match &basis.origin {
            Origin::Builtin(experiment) => builtin(experiment, run, params)?,
            Origin::Command { arguments } => {
                basis.begin(self.cache);
                let _mark = UnderWay::mark(format!("Run `{}`", run.name));
                let call = Call::new(&self.project.root, run, arguments, basis)?;
                let ask = |out_dir: &Scratch| match run.persistent {
                    true => self.ask_persistent(&call, params, out_dir.path()),
                    false => call.once(params, out_dir.path()),
                };
                out_dir.map_or_else(|| ask(&scratch()?), ask)?
            }
            Origin::Data { file, bytes } => data::read(file, bytes, &run.dialect, warnings)?,
        };
        validate::findings(&findings)?;
        Ok(findings)
    }
}

/// Findings from JSON in the form that a command prints.
pub fn read_findings(json: &[u8], out_dir: &std::path::Path) -> Result<Findings> {
    protocol::findings(json, out_dir).and_then(|findings| validate::findings(&findings).map(|()| findings))
}

pub fn scratch() -> Result<Scratch> {
    Scratch::new().map_err(|cause| Error::new(format!("cannot make a scratch folder: {cause}")))
}

/// Adds the plots of `companion.toml`, which are cheap, and so are not cached.
fn complete(run: &Run, params: &Values, mut findings: Findings) -> Result<Findings> {
    let plots = column_plots::add(&run.plots, &mut findings);
    let readouts = if *params == run.params { validate::readouts(run, &findings) } else { Ok(()) };
    crate::source::all::<(), ()>([plots, readouts]).map(|()| findings)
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
