//! Runs the chapters' cells and the project's runs, each of which may write a file that the other reads.

use itertools::Itertools;

use crate::cache::Cache;
use crate::cells::{Performances, Scheduler, Script};
use crate::progress::Progress;
use crate::project::Project;
use crate::runner::{Printed, Runner};
use crate::source::{Diagnostics, Result};

const MOST_ROUNDS: usize = 3;

pub struct Computed<'a> {
    pub runner: Runner<'a>,
    pub printed: Printed,
    pub cells: Performances,
}

/// Without `may_start`, cells and commands have results only if those are in the cache.
pub fn compute<'a>(
    project: &'a Project,
    scripts: &[&Script],
    cache: &'a Cache,
    may_start: bool,
    progress: &dyn Progress,
    sink: &Diagnostics,
) -> Result<Computed<'a>> {
    let (mut cells, mut computed, mut round) = (Scheduler::new(project, scripts, cache)?, Vec::new(), 0);
    loop {
        round += 1;
        if may_start {
            cells.run(progress)?;
        }
        let (runner, heard) = (Runner::new(project, cache), Diagnostics::default());
        let mut printed = runner.run_all(may_start, progress, &heard);
        computed.append(&mut printed.computed);
        let has_commands_run = may_start && (!computed.is_empty() || heard.stop_on_error().is_err());
        if has_commands_run && cells.is_outdated()? && round < MOST_ROUNDS {
            continue;
        }
        sink.extend(&heard.entries());
        printed.computed = computed.into_iter().unique().collect();
        return Ok(Computed { cells: cells.conclude(&mut printed, sink), runner, printed });
    }
}
