//! Computes every run at its printed setting, in the order of `needs`.
//!
//! Runs of one depth go in parallel. A command may write a file that another run reads without saying so, so the
//! files are surveyed after each batch, and a run whose inputs have changed is stale. Stale runs are computed again one
//! at a time, since only then is it plain who wrote what, until none is left.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::basis::Basis;
use super::inputs::{Inputs, Survey};
use super::persistent::dismiss;
use super::printed::{Before, Outcome};
use super::supply::Supply;
use super::{Runner, Settled, locate, warnings};
use crate::cache::{Cache, Key};
use crate::findings::{Findings, Values};
use crate::progress::Progress;
use crate::project::{Project, Run, RunKind};
use crate::source::{Diagnostics, Error, Result};

/// How often the stale runs are gone through. Each pass carries a change at least one file further along a chain.
const MOST_PASSES: usize = 8;

/// A run that failed, or was not started, is in neither list.
#[derive(Default)]
pub struct Printed {
    pub findings: IndexMap<String, Findings>,
    /// The names of the runs that were not in the cache.
    pub computed: Vec<String>,
    /// How many chapters had their cells run.
    pub chapters_run: usize,
}

impl Runner<'_> {
    /// Without `start_commands`, a command has findings only if they are in the cache.
    pub fn run_all(&self, start_commands: bool, progress: &dyn Progress, sink: &Diagnostics) -> Printed {
        progress.begin("Running experiments", scheduled(self.project).count());
        Schedule::new(self, start_commands, None, Some(progress)).complete(sink)
    }
}

/// The findings of one run at `params`. It is computed afresh, and so are the runs that it needs; no other starts.
pub fn run_alone(mut project: Project, name: &str, params: &Values, sink: &Diagnostics) -> Result<Findings> {
    let needed: HashSet<String> = project.needed_by(&project.runs[name]).into_iter().map(Into::into).collect();
    project.runs.retain(|other, _| other == name || needed.contains(other));
    project.runs.values_mut().for_each(|run| run.cache = false);
    let cache = Cache::disabled();
    let runner = Runner::new(&project, &cache);
    let mut printed = Schedule::new(&runner, true, Some((name, params)), None).complete(sink);
    crate::source::all::<(), ()>(runner.audit().into_iter().map(Err))?;
    printed.findings.swap_remove(name).ok_or_else(Error::reported)
}

fn scheduled(project: &Project) -> impl Iterator<Item = &Run> {
    project.runs.values().filter(|run| !matches!(run.kind, RunKind::Cell))
}

struct Schedule<'s, 'a> {
    runner: &'s Runner<'a>,
    start_commands: bool,
    /// A run that is wanted at another setting than its printed one.
    moved: Option<(&'s str, &'s Values)>,
    progress: Option<&'s dyn Progress>,
    survey: Survey<'a>,
    attempts: HashMap<&'a str, Attempt>,
    /// The commands that were going when each file last changed.
    writers: HashMap<PathBuf, Vec<&'a str>>,
    /// The files that made each run stale.
    fed_by: HashMap<&'a str, Vec<PathBuf>>,
    /// How many inputs of any run each command altered, when it last went alone.
    alterations: BTreeMap<&'a str, usize>,
}

/// The latest try at one run.
struct Attempt {
    inputs: Arc<Inputs>,
    needs: Vec<Key>,
    basis: Option<Basis>,
    result: Result<Outcome>,
    /// Its command was started, and its inputs have not been surveyed since.
    has_just_run: bool,
    is_stale: bool,
    /// Its inputs are no longer what its key stands for.
    has_drifted: bool,
    /// An input that changed while its command, and no other, was going.
    disturbed_by: Option<PathBuf>,
}

impl<'s, 'a> Schedule<'s, 'a> {
    fn new(
        runner: &'s Runner<'a>,
        start_commands: bool,
        moved: Option<(&'s str, &'s Values)>,
        progress: Option<&'s dyn Progress>,
    ) -> Self {
        let (attempts, writers, fed_by, alterations) = Default::default();
        Self {
            runner,
            start_commands,
            moved,
            progress,
            survey: runner.survey(),
            attempts,
            writers,
            fed_by,
            alterations,
        }
    }

    fn complete(mut self, sink: &Diagnostics) -> Printed {
        let runs = scheduled(self.runner.project).sorted_by_key(|run| run.depth).collect_vec();
        for batch in runs.chunk_by(|a, b| a.depth == b.depth) {
            self.step(batch);
        }
        let unsettled = self.repeat_stale(runs);
        self.runner.hashes().save(self.runner.cache);
        self.conclude(&unsettled, sink)
    }

    /// Returns the runs whose findings never came to rest.
    fn repeat_stale(&mut self, mut runs: Vec<&'a Run>) -> Vec<&'a str> {
        let mut earlier = None;
        for pass in 1..=MOST_PASSES {
            runs.sort_by_key(|run| (run.depth, self.alterations.get(run.name.as_str()) == Some(&0)));
            runs.iter().for_each(|run| self.step(&[run]));
            let stale = self.attempts.iter().filter(|(_, attempt)| attempt.is_stale);
            let answers: BTreeMap<_, _> = stale.map(|(name, attempt)| (*name, attempt.answer())).collect();
            // Logs and time stamps differ for ever. A pass that goes just as the one before has only those left.
            match earlier.replace((answers.clone(), self.alterations.clone())) {
                _ if answers.is_empty() => break,
                Some((before, alterations)) if before == answers && alterations == self.alterations => break,
                Some((before, _)) if pass == MOST_PASSES => {
                    return answers.keys().copied().filter(|name| before.get(name) != answers.get(name)).collect();
                }
                _ => {}
            }
        }
        Vec::new()
    }

    /// Tries, side by side, those of `batch` that are stale, untried, or were given other needs than there are now.
    fn step(&mut self, batch: &[&'a Run]) {
        let mut due = Vec::new();
        for &run in batch {
            let supply = |name: &String| self.attempts.get(name.as_str())?.result.as_ref().ok()?.supply.clone();
            let Some(needs) = run.needs.iter().map(supply).collect::<Option<Vec<_>>>() else {
                self.attempts.remove(run.name.as_str());
                continue;
            };
            let is_current =
                |attempt: &Attempt| !attempt.is_stale && needs.iter().map(|need| &need.key).eq(&attempt.needs);
            if !self.attempts.get(run.name.as_str()).is_some_and(is_current) {
                due.push((run, needs));
            }
        }
        let before = Before { survey: &self.survey, within_reach: OnceLock::new() };
        let attempt = |(run, needs): (&'a Run, _)| (run.name.as_str(), self.attempt(run, needs, &before));
        let attempts: Vec<_> = due.into_par_iter().with_max_len(1).map(attempt).collect();
        let started = attempts.iter().filter(|(_, attempt)| attempt.has_just_run).map(|(name, _)| *name).collect_vec();
        self.attempts.extend(attempts);
        if !started.is_empty() {
            self.review(&started);
        }
    }

    fn attempt(&self, run: &'a Run, needs: Vec<Arc<Supply>>, before: &Before) -> Attempt {
        let Runner { project, cache, .. } = self.runner;
        let params = self.moved.filter(|(name, _)| *name == run.name).map_or(&run.params, |(_, params)| params);
        let inputs = Arc::clone(&self.survey.inputs[run.name.as_str()]);
        let keys = needs.iter().map(|need| need.key).collect();
        let basis = Basis::of(project, run, Arc::clone(&inputs), needs, cache);
        let (is_command, mut has_just_run) = (matches!(run.kind, RunKind::Command { .. }), false);
        let result = basis.as_ref().map_err(Error::clone).and_then(|basis| {
            match self.runner.recall(run, basis, params, before) {
                Some(result) => result,
                None if is_command && !self.start_commands => Err(Error::reported()),
                None => {
                    has_just_run = is_command;
                    if let Some((progress, reason)) = self.progress.zip(self.runner.reason_to_rerun(run, basis)) {
                        progress.say(&reason);
                    }
                    let result = self.runner.compute_printed(run, basis, params, before);
                    basis.check_needs(cache).and(result)
                }
            }
        });
        if let (Ok(basis), Ok(_)) = (&basis, &result) {
            self.runner.remember(run, basis);
        }
        if let Some(progress) = self.progress.filter(|_| !self.attempts.contains_key(run.name.as_str())) {
            progress.advance(&run.name);
        }
        Attempt {
            inputs,
            needs: keys,
            basis: basis.ok(),
            result: result.map_err(|error| locate(error, run, params)),
            has_just_run,
            is_stale: false,
            has_drifted: false,
            disturbed_by: None,
        }
    }

    /// Surveys the files, now that the commands `started` have ended, and marks the runs that they have made stale.
    fn review(&mut self, started: &[&'a str]) {
        let Runner { project, cache, .. } = self.runner;
        self.survey = self.runner.survey();
        let needed = started.iter().map(|name| project.needed_by(&project.runs[*name])).collect_vec();
        let mut altered = HashSet::new();
        for (name, attempt) in &mut self.attempts {
            let now = Arc::clone(&self.survey.inputs[name]);
            let changes = now.changes_since(&attempt.inputs);
            attempt.inputs = now;
            if let Some(basis) = attempt.basis.as_ref().filter(|_| !changes.touched.is_empty()) {
                dismiss(self.runner.pool.remove(|owner| owner == basis.transcript.id));
            }
            self.writers.extend(changes.touched.iter().map(|file| (file.clone(), started.to_vec())));
            altered.extend(changes.altered.iter().cloned());
            attempt.has_drifted |= !changes.altered.is_empty();
            let cause = match (std::mem::take(&mut attempt.has_just_run), &attempt.basis, changes.touched.first()) {
                (true, Some(basis), None) => {
                    basis.confirm(cache);
                    continue;
                }
                (true, Some(basis), Some(file)) => {
                    basis.retire(cache);
                    if started.len() == 1 {
                        attempt.disturbed_by = Some(file.clone());
                        continue;
                    }
                    // Even a file that is written again as it was may have been read half way.
                    changes.touched
                }
                // What is written by those that need a run is not meant for it.
                _ if needed.iter().all(|needs| needs.contains(name)) => continue,
                _ => changes.altered,
            };
            attempt.is_stale |= !cause.is_empty();
            self.fed_by.entry(name).or_default().extend(cause);
        }
        if let [alone] = started {
            self.alterations.insert(alone, altered.len());
        }
    }

    /// A file that made `run` stale, and the runs that may have written it, unless it says that it needs them.
    fn feeder(&self, run: &Run) -> Option<(&PathBuf, Vec<&str>)> {
        let needed = self.runner.project.needed_by(run);
        self.fed_by.get(run.name.as_str())?.iter().find_map(|file| {
            let writers = self.writers[file].iter().copied().filter(|name| *name != run.name && !needed.contains(name));
            Some((file, writers.collect_vec())).filter(|(_, writers)| !writers.is_empty())
        })
    }

    fn conclude(mut self, unsettled: &[&str], sink: &Diagnostics) -> Printed {
        let (mut printed, mut settled) = (Printed::default(), HashMap::new());
        for run in self.runner.project.runs.values() {
            let Some(attempt) = self.attempts.remove(run.name.as_str()) else { continue };
            let feeder = self.feeder(run);
            if unsettled.contains(&run.name.as_str()) {
                sink.error(warnings::never_at_rest(run, feeder));
                continue;
            }
            let (Some(outcome), Some(mut basis)) = (sink.accept(attempt.result), attempt.basis) else { continue };
            let disturbed = attempt.disturbed_by.filter(|_| run.cache).map(|file| warnings::disturbed(run, &file));
            let fed = feeder.map(|(file, writers)| warnings::fed(run, file, &writers));
            let gap = attempt.inputs.gap.clone().filter(|_| run.cache).map(|gap| warnings::untracked(run, &gap));
            outcome.warnings.into_iter().chain(disturbed).chain(fed).chain(gap).for_each(|warning| sink.warn(warning));
            if attempt.has_drifted {
                basis.retire(self.runner.cache);
            }
            basis.inputs = attempt.inputs;
            printed.computed.extend((!outcome.computed.cached).then(|| run.name.clone()));
            printed.findings.insert(run.name.clone(), outcome.computed.findings);
            settled.insert(run.name.clone(), Settled::new(basis, outcome.answer, outcome.written));
        }
        assert!(self.runner.settled.set(settled).is_ok(), "a runner computes the printed settings once");
        printed
    }
}

impl Attempt {
    fn answer(&self) -> Option<Key> {
        self.result.as_ref().ok()?.answer
    }
}
