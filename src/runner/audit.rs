//! Makes sure that the replies of a persistent command do not depend on what it was asked before.
//!
//! A new process is asked again for the last frame that each process gave, and then for the first of all. A script that
//! keeps state, or whose replies are out of step with its requests, then answers otherwise.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::basis::{Basis, Origin};
use super::command::Call;
use super::persistent::{ask, dismiss};
use super::{Fault, Runner, locate, scratch, supply};
use crate::cache::Key;
use crate::findings::{Findings, ImageFormat, Values};
use crate::project::{Run, files};
use crate::source::{Error, Result};

/// What the processes of one basis have done since the last audit.
pub struct Transcript {
    pub id: usize,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    /// The first findings of all.
    first: Option<Sample>,
    /// By worker: its latest findings, unless they answered its first request.
    latest: IndexMap<usize, Option<Sample>>,
    /// One that nobody has been told of.
    fault: Option<Error>,
    is_spoilt: bool,
    /// Whether any process has replied with its input still open.
    has_replies: bool,
}

#[derive(Clone)]
struct Sample {
    params: Values,
    /// A hash of each value, table, plot and image, by its path.
    parts: IndexMap<String, Key>,
}

pub fn new_id() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Transcript {
    pub fn new() -> Self {
        Self { id: new_id(), notes: Mutex::default() }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A refusal has no findings.
    pub fn note(&self, worker: usize, params: &Values, findings: Option<&Findings>, out_dir: &Path) {
        let sample = findings.map(|findings| Sample { params: params.clone(), parts: parts(findings, out_dir) });
        let Notes { first, latest, has_replies, .. } = &mut *self.notes();
        *has_replies = true;
        if first.is_none() {
            first.clone_from(&sample);
        }
        latest.entry(worker).and_modify(|last| *last = sample.or(last.take())).or_default();
    }

    pub fn has_replies(&self) -> bool {
        self.notes().has_replies
    }

    /// Fails the audit, for a cause that is reported elsewhere.
    pub fn spoil(&self) {
        self.notes().is_spoilt = true;
    }

    pub fn fault(&self, error: Error) {
        self.spoil();
        self.notes().fault.get_or_insert(error);
    }

    pub fn take_fault(&self) -> Option<Error> {
        self.notes().fault.take()
    }

    fn verdict(&self) -> Result<()> {
        let mut notes = self.notes();
        if notes.is_spoilt { Err(notes.fault.take().unwrap_or_else(Error::reported)) } else { Ok(()) }
    }

    /// In the order in which they are asked again; none if no process gave more than one answer.
    fn take_samples(&self) -> Vec<Sample> {
        let Notes { first, latest, .. } = &mut *self.notes();
        let mut samples: Vec<_> = latest.drain(..).rev().filter_map(|(_, sample)| sample).collect();
        samples.extend(first.take().filter(|_| !samples.is_empty()));
        samples
    }
}

/// Leaves out what differs between any two answers: the name of `out_dir`, and the date and ids in an SVG.
fn parts(findings: &Findings, out_dir: &Path) -> IndexMap<String, Key> {
    let values = findings.values.iter().map(|(name, value)| {
        let mut value = value.clone();
        supply::replace(&mut value, &out_dir.to_string_lossy(), "");
        (format!("values.{name}"), Key::of("value", &value))
    });
    let tables = findings.tables.iter().map(|(name, table)| (format!("tables.{name}"), Key::of("table", table)));
    let plots = findings.plots.iter().map(|(name, plot)| (format!("plots.{name}"), Key::of("plot", plot)));
    let images = findings.images.iter().map(|(name, image)| {
        let drawing = (image.format == ImageFormat::Svg).then(|| crate::svg::repeatable(&image.bytes));
        (format!("images.{name}"), Key::of_bytes(drawing.as_deref().unwrap_or(&image.bytes)))
    });
    values.chain(tables).chain(plots).chain(images).collect()
}

impl Runner<'_> {
    /// Ends every process. Returns an error for each run that fails, none of whose frames a later build will use.
    pub(super) fn audit(&self) -> Vec<Error> {
        dismiss(self.pool.remove(|_| true));
        let runs = self.project.runs.values().filter(|run| run.persistent);
        let runs: Vec<_> = runs.filter_map(|run| Some((run, &self.settled(run)?.basis))).collect();
        let failure = |(run, basis)| {
            let result = self.ask_again(run, basis);
            basis.end_audit(result.is_ok(), self.cache);
            result.err().map(|error| self.with_other_cause(error, run, basis))
        };
        runs.into_par_iter().with_max_len(1).filter_map(failure).collect()
    }

    /// A new process reads the files as they are now.
    fn with_other_cause(&self, error: Error, run: &Run, basis: &Basis) -> Error {
        match self.survey().inputs[run.name.as_str()].changes_since(&basis.inputs).altered.first() {
            Some(file) => error.note(format!("{} changed meanwhile, which may be the cause", files::name(file))),
            None => error,
        }
    }

    fn ask_again(&self, run: &Run, basis: &Basis) -> Result<()> {
        let verdict = || basis.transcript.verdict().map_err(|error| locate(error, run, &run.params));
        verdict()?;
        let Origin::Command { arguments } = &basis.origin else { return Ok(()) };
        let mut witness = None;
        for sample in basis.transcript.take_samples() {
            let (call, out_dir) = (Call::new(&self.project.root, run, arguments, basis)?, scratch()?);
            let result = match ask(&mut witness, &call, &sample.params, out_dir.path()) {
                Ok(findings) => compare(&sample.parts, &parts(&findings, out_dir.path())),
                Err(Fault::Refused { reason, .. }) => Err(keeps_state("its answer").note(format!("now: {reason}"))),
                Err(Fault::Failed(error)) => Err(error),
            };
            result.map_err(|error| locate(error, run, &sample.params))?;
        }
        dismiss(witness);
        verdict()
    }
}

fn compare(before: &IndexMap<String, Key>, now: &IndexMap<String, Key>) -> Result<()> {
    let differing = before.keys().chain(now.keys()).find(|path| before.get(*path) != now.get(*path));
    differing.map_or(Ok(()), |path| Err(keeps_state(&format!("`{path}`"))))
}

fn keeps_state(what: &str) -> Error {
    let error = Error::new(format!("{what} changed when this setting was asked for again, in another order"));
    let error = error.hint("seed random generators for each request, and carry nothing from one to the next");
    error.note("a command whose findings vary by themselves, as timings do, cannot be `persistent`")
}
