//! Computes every run at its printed setting.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Runner;
use crate::findings::Findings;
use crate::progress::Progress;
use crate::project::Run;
use crate::source::Diagnostics;

/// A run that failed, or was not started, is in neither list.
#[derive(Default)]
pub struct Printed {
    pub findings: IndexMap<String, Findings>,
    /// The names of the runs that were not in the cache.
    pub computed: Vec<String>,
}

impl Runner<'_> {
    /// Without `start_commands`, a command has findings only if they are in the cache.
    pub fn run_all(&self, start_commands: bool, progress: &dyn Progress, sink: &Diagnostics) -> Printed {
        let is_ready = |run: &&Run| {
            start_commands
                || !matches!(run.kind, crate::project::RunKind::Command { .. })
                || run.cache && self.cache.get::<Findings>(self.bases[run.name.as_str()].key(&run.params)).is_some()
        };
        let runs: Vec<&Run> = self.project.runs.values().filter(is_ready).collect();
        progress.begin("Running experiments", runs.len());
        let one = |run: &&Run| sink.accept(self.run(run, &run.params).inspect(|_| progress.advance(&run.name)));
        let results: Vec<_> = runs.par_iter().with_max_len(1).map(one).collect();
        let mut printed = Printed::default();
        for (run, result) in runs.iter().zip(results).filter_map(|(run, result)| Some((run, result?))) {
            printed.computed.extend((!result.cached).then(|| run.name.clone()));
            printed.findings.insert(run.name.clone(), result.findings);
        }
        printed
    }
}
