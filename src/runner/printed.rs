//! One run at its printed setting, which unlike its other frames may leave files for other runs.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::basis::{Basis, Origin};
use super::inputs::{Stamped, Survey};
use super::supply::{Listing, Supply};
use super::{Computed, Fault, Runner, Stamp, Stored, complete, scratch};
use crate::cache::Key;
use crate::findings::Values;
use crate::process::Scratch;
use crate::project::Run;
use crate::source::{Error, Result};

/// What a run left behind. Its cached findings stand for it only while all this can be had as well.
#[derive(Serialize, Deserialize)]
pub struct Traces {
    /// The files that were written while it ran, whether by it or by a run beside it, and their hashes.
    written: Vec<(PathBuf, u128)>,
    /// If another run needs it.
    out_dir: Option<Listing>,
}

pub struct Outcome {
    pub computed: Computed,
    /// For a command, a hash of the findings that it gave.
    pub answer: Option<Key>,
    pub written: Vec<PathBuf>,
    pub supply: Option<Arc<Supply>>,
    pub warnings: Vec<Error>,
}

/// The files as they were before a batch of runs began.
pub struct Before<'a> {
    pub survey: &'a Survey<'a>,
    /// Listed only when the first command is about to start.
    pub within_reach: OnceLock<Stamped>,
}

impl Runner<'_> {
    /// The outcome, if the cache has it.
    pub(super) fn recall(&self, run: &Run, basis: &Basis, params: &Values, before: &Before) -> Option<Result<Outcome>> {
        let (stored, cached) = self.stored(basis, params)?;
        let is_needed = self.project.is_needed(run);
        let mut out_dir = None;
        if is_needed || matches!(basis.origin, Origin::Command { .. }) {
            let traces = stored.traces.as_ref()?;
            let is_in_place = |(file, hash): &(PathBuf, u128)| {
                Stamp::of(&self.project.root.join(file)).is_some_and(|stamp| {
                    !(is_needed || before.survey.is_read_by_another(run, file))
                        || self.hashes().of_file(file, &stamp) == *hash
                })
            };
            if !traces.written.iter().all(is_in_place) {
                return None;
            }
            if is_needed {
                out_dir = Some(traces.out_dir.as_ref()?.restore(self.cache)?);
            }
        }
        Some(outcome(run, basis, params, stored, cached, out_dir))
    }

    pub(super) fn compute_printed(
        &self,
        run: &Run,
        basis: &Basis,
        params: &Values,
        before: &Before,
    ) -> Result<Outcome> {
        let (is_command, is_needed) = (matches!(basis.origin, Origin::Command { .. }), self.project.is_needed(run));
        let out_dir = is_needed.then(scratch).transpose()?;
        let files_before = is_command.then(|| before.within_reach.get_or_init(|| before.survey.within_reach()));
        let mut warnings = Vec::new();
        let findings =
            self.compute_afresh(run, basis, params, out_dir.as_ref(), &mut warnings).map_err(Fault::into_error)?;
        let written = files_before.map(|files| before.survey.written_since(files)).unwrap_or_default();
        let hashed = |(file, stamp): (PathBuf, Stamp)| {
            let hash = self.hashes().of_file(&file, &stamp);
            (file, hash)
        };
        let listing = out_dir.as_ref().map(|out_dir| Listing::of(out_dir.path())).transpose()?;
        let traces = Traces { written: written.into_iter().map(hashed).collect(), out_dir: listing };
        if let (Some(listing), Some(out_dir), true) = (&traces.out_dir, &out_dir, basis.is_cached) {
            listing.store(out_dir.path(), self.cache);
        }
        let stored = Stored { findings, traces: Some(traces) };
        // The cache does not keep warnings, and they are due in every build.
        if warnings.is_empty() {
            self.store(basis, params, &stored);
        }
        Ok(Outcome { warnings, ..outcome(run, basis, params, stored, false, out_dir)? })
    }
}

fn outcome(
    run: &Run,
    basis: &Basis,
    params: &Values,
    stored: Stored,
    cached: bool,
    out_dir: Option<Scratch>,
) -> Result<Outcome> {
    let Stored { findings, traces } = stored;
    let Traces { written, out_dir: listing } = traces.unwrap_or(Traces { written: Vec::new(), out_dir: None });
    let answer = matches!(basis.origin, Origin::Command { .. }).then(|| Key::of("answer", &findings));
    let supply = listing.zip(out_dir).map(|(listing, out_dir)| {
        let key = Key::of("supply", &(&findings, listing.key(), &written));
        Arc::new(Supply::new(&run.name, key, &findings.values, &listing, out_dir))
    });
    let written = written.into_iter().map(|(file, _)| file).collect();
    let computed = Computed { findings: complete(run, params, findings)?, cached };
    Ok(Outcome { computed, answer, written, supply, warnings: Vec::new() })
}
