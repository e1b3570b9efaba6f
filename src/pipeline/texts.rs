//! Reads the chapters. Before anything runs, those are read that have changed or have code; any other, once it is due.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;

use super::Halt;
use crate::cells::Script;
use crate::document::{self, ChapterText, Syntax};
use crate::project::Project;
use crate::source::{Diagnostics, Entries, Severity};

/// The most chapters whose syntax is in memory at once.
pub const MOST_PARSED: usize = 32;

/// A chapter's syntax, unless it could not be read, and what there was to say of it.
pub type Parsed = (Option<Syntax>, Diagnostics);

pub struct Texts {
    /// The chapters that have code, as they were when it ran.
    with_scripts: Vec<Option<(Arc<ChapterText>, Entries)>>,
    /// Each is handed out once.
    parsed: Vec<Mutex<Option<Parsed>>>,
}

fn parse(project: &Project, text: Option<Arc<ChapterText>>, sink: Diagnostics) -> Parsed {
    let run_names = project.runs.keys().map(String::as_str).collect_vec();
    (text.map(|text| Syntax::read(text, &run_names, &sink)), sink)
}

impl Texts {
    /// `known` says of each chapter whether it has code; it is `None` for one that has changed. The runs that cells make
    /// are added to the project.
    pub fn read(project: &mut Project, known: &[Option<bool>], sink: &Diagnostics) -> Self {
        // A warning belongs to its chapter, and goes when that is mended.
        let tell_errors = |own: &Diagnostics| sink.extend(own.entries().iter().filter(|it| it.0 == Severity::Error));
        let skim = |(file, known): (_, &Option<bool>)| {
            let own = Diagnostics::default();
            let text = (*known != Some(false)).then(|| ChapterText::read(project, file, &own)).flatten();
            tell_errors(&own);
            (text.map(Arc::new), own)
        };
        let skimmed: Vec<_> = project.chapters.par_iter().zip(known).map(skim).collect();
        document::add_runs(project, skimmed.iter().filter_map(|(text, _)| text.as_deref()), sink);
        let with_script = |(text, own): &(Option<Arc<ChapterText>>, Diagnostics)| {
            Some((text.clone().filter(|text| text.script.is_some())?, own.entries()))
        };
        let with_scripts = skimmed.iter().map(with_script).collect();
        // Those that have changed are parsed now, so that a fault in one is found before a long script starts.
        let may_keep = known.iter().filter(|known| known.is_none()).count() <= MOST_PARSED;
        let if_changed = |((text, own), known): (_, &Option<bool>)| {
            let parsed = known.is_none().then(|| parse(project, text, own));
            Mutex::new(parsed.inspect(|(_, own)| tell_errors(own)).filter(|_| may_keep))
        };
        Self { with_scripts, parsed: skimmed.into_par_iter().zip(known).map(if_changed).collect() }
    }

    pub fn scripts(&self) -> Vec<&Script> {
        self.with_scripts.iter().flatten().filter_map(|(text, _)| text.script.as_ref()).collect()
    }

    /// The files may be saved again before the next round.
    pub fn forget_parsed(&self) {
        self.parsed.iter().for_each(|parsed| *parsed.lock().unwrap_or_else(PoisonError::into_inner) = None);
    }

    pub fn take(&self, project: &Project, position: usize) -> Result<Parsed, Halt> {
        if let Some(parsed) = self.parsed[position].lock().unwrap_or_else(PoisonError::into_inner).take() {
            return Ok(parsed);
        }
        let (file, sink) = (&project.chapters[position], Diagnostics::default());
        if let Some((text, said)) = &self.with_scripts[position] {
            sink.extend(said);
            return Ok(parse(project, Some(Arc::clone(text)), sink));
        }
        match ChapterText::read(project, file, &sink) {
            Some(text) if text.script.is_some() => Err(Halt::HasNewCode(file.path.value.clone())),
            text => Ok(parse(project, text.map(Arc::new), sink)),
        }
    }
}
