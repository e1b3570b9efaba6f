//! What a project says about its chapters' cells, and the run that a cell makes.

use std::path::Path;
use std::time::Duration;

use indexmap::IndexMap;
use itertools::{Either, Itertools};

use super::{CellOptions, Dialect, Node, Project, Run, RunKind, Setting, controls, files, run};
use crate::findings::Values;
use crate::source::{Located, Result, all, did_you_mean};

/// `execute` and `[cells]`.
pub struct CellSettings {
    pub execute: bool,
    pub options: CellOptions,
    /// How long one cell may take.
    pub timeout: Duration,
    /// Patterns for the files that cells read, if the author lists them.
    pub inputs: Vec<Located<String>>,
    pub not_inputs: Vec<Located<String>>,
    /// The chapters whose code is not run.
    skipped: Vec<String>,
}

impl CellSettings {
    pub(super) fn read(root: &Path, file: &Node) -> Result<Self> {
        let mut settings = Self {
            execute: file.optional("execute", Node::flag)?.unwrap_or(false),
            options: CellOptions::default(),
            timeout: run::DEFAULT_TIMEOUT,
            inputs: Vec::new(),
            not_inputs: Vec::new(),
            skipped: Vec::new(),
        };
        let keys = [&CellOptions::KEYS[..], &["timeout", "inputs", "skip"]].concat();
        let read = |table: &Node| {
            gather!(
                _options = settings.options.update(table),
                timeout = table.optional("timeout", run::timeout),
                patterns = table.each_item("inputs", run::input),
                skipped = table.each_item("skip", |entry| files::matching(root, &files::path(entry)?)),
            );
            settings.timeout = timeout.unwrap_or(settings.timeout);
            (settings.not_inputs, settings.inputs) = patterns.into_iter().partition_map(|it: Either<_, _>| it);
            settings.skipped = skipped.iter().flatten().map(|file| files::name(file)).collect();
            Ok(())
        };
        file.optional("cells", |table| table.with_keys(&keys, read))?;
        Ok(settings)
    }

    pub fn runs(&self, chapter: &str) -> bool {
        self.execute && !self.skipped.iter().any(|skipped| skipped == chapter)
    }
}

impl Run {
    /// `options` is the cell's table of them, under the run's name; `params` are the variables that its sliders move.
    pub fn of_cell(options: &Node, params: Values, max_frames: usize) -> Result<Self> {
        let setting = Setting::new(params, None);
        gather!(
            controls = controls::read(options, &setting, max_frames),
            readouts = options.each_item("readouts", super::Readout::read),
        );
        Ok(Self {
            name: options.name().to_owned(),
            span: options.key.span.clone(),
            kind: RunKind::Cell,
            needs: Vec::new(),
            depth: 0,
            params: setting.values,
            controls,
            readouts,
            param_spans: IndexMap::new(),
            plots: IndexMap::new(),
            cache: true,
            timeout: run::DEFAULT_TIMEOUT,
            persistent: false,
            inputs: None,
            not_inputs: Vec::new(),
            dialect: Dialect::default(),
        })
    }
}

impl Project {
    /// Adds the run of a cell that exports values. Its controls stay with the cell, whose kernel has the frames.
    pub fn add_cell(&mut self, run: &Run) -> Result<()> {
        run::check_name(&run.name, &run.span)?;
        if let Some(namesake) = self.runs.get(&run.name) {
            let error = run.span.error(format!("there is a run `{}` already", run.name));
            return Err(error.hint("give the cell another label").note(format!("it is at {:?}", namesake.span)));
        }
        self.runs.insert(run.name.clone(), Run { controls: Vec::new(), ..run.clone() });
        Ok(())
    }

    /// Where cells may add runs, this can be known only once the chapters have been read.
    pub fn refuse_references_to_unknown_runs(&self) -> Result<()> {
        let unknown = self.references.iter().filter(|reference| !self.runs.contains_key(&reference.run));
        all(unknown.unique_by(|reference| &reference.run).map(|reference| {
            let error = reference.run_span.error(format!("unknown run `{}`", reference.run));
            Err::<(), _>(error.maybe_hint(did_you_mean(&reference.run, self.runs.keys())))
        }))
    }
}
