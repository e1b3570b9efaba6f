//! Runs the chapters whose code or inputs have changed, side by side.
//!
//! Any change to the project's files between builds makes every chapter run. A file that changes during a build was
//! most likely written by a chapter or a command; then those that read it run again, alone and in the book's order.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::files::{self, Files, Opened, Survey};
use super::kernel::Launcher;
use super::literal::substituted;
use super::session::Session;
use super::{Performances, Performed, Script, Step};
use crate::cache::{Cache, Key};
use crate::findings::{Findings, Values};
use crate::progress::{Progress, UnderWay};
use crate::project::Project;
use crate::runner::{Printed, Stamp, check_readouts};
use crate::source::{Diagnostics, Error, Result};

const MOST_PASSES: usize = 4;
/// These choose which packages a kernel finds. Any other variable counts if the code names it.
const SEARCH_PATHS: [&str; 5] = ["PYTHONPATH", "PYTHONHOME", "R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"];

/// What a chapter's results stand on, besides its code and its interpreter.
#[derive(Clone, Serialize, Deserialize)]
struct Basis {
    /// The key under which the results are.
    results: Key,
    inputs: Key,
    opened: Opened,
    /// The hash of each of its inputs, in their order.
    read: Vec<[u8; 16]>,
    package_folders: Vec<PathBuf>,
    packages: Key,
}

struct Attempt {
    result: Result<(Key, Vec<Arc<Performed>>)>,
    opened: Opened,
    package_folders: Vec<PathBuf>,
    /// Whether it was run in this build.
    is_fresh: bool,
}

struct Chapter<'a> {
    script: &'a Script,
    launcher: Result<Launcher>,
    attempt: Option<Attempt>,
    /// A file that changed after the chapter had read it.
    outdated_by: Option<PathBuf>,
}

pub struct Scheduler<'a> {
    project: &'a Project,
    cache: &'a Cache,
    files: Files<'a>,
    /// As last seen: the inputs, and every other file that a chapter has read.
    inputs: Survey,
    others: Survey,
    chapters: Vec<Chapter<'a>>,
}

impl<'a> Scheduler<'a> {
    /// Takes what it can from the cache.
    pub fn new(project: &'a Project, scripts: &[&'a Script], cache: &'a Cache) -> Result<Self> {
        let mut files = Files::new(project, cache);
        let inputs = if scripts.is_empty() { Survey::new() } else { files.survey()? };
        let (digest, mut packages, mut others) = (files::digest(&inputs), HashMap::new(), Survey::new());
        let mut chapters = scripts.iter().map(|script| Chapter::new(script, &files.root)).collect_vec();
        for chapter in &mut chapters {
            let Some(basis) = cache.get::<Basis>(chapter.key(project)) else { continue };
            let folders = packages.entry(basis.package_folders.clone());
            let has_packages = *folders.or_insert_with_key(|folders| files::packages(folders)) == basis.packages;
            let read =
                basis.opened.inputs().map(|path| *others.entry(path.clone()).or_insert_with(|| files.hash(path)));
            if has_packages && basis.inputs == digest && read.map(u128::to_le_bytes).eq(basis.read) {
                let Basis { results, opened, package_folders, .. } = basis;
                let attempt =
                    |steps| Attempt { result: Ok((results, steps)), opened, package_folders, is_fresh: false };
                chapter.attempt = cache.get(results).map(attempt);
            }
        }
        Ok(Self { project, cache, files, inputs, others, chapters })
    }

    /// Runs every chapter that has no results, or outdated ones.
    pub fn run(&mut self, progress: &dyn Progress) -> Result<()> {
        let due = self.chapters.iter().positions(|chapter| chapter.attempt.is_none()).collect_vec();
        if !due.is_empty() {
            self.run_together(&due, progress)?;
        }
        for index in (0..MOST_PASSES).flat_map(|_| 0..self.chapters.len()).collect_vec() {
            if self.chapters[index].outdated_by.is_some() {
                self.run_together(&[index], progress)?;
            }
        }
        Ok(())
    }

    /// Whether something else, such as a command, has changed a file that a chapter reads.
    pub fn is_outdated(&mut self) -> Result<bool> {
        if !self.chapters.is_empty() {
            self.review(&[])?;
        }
        Ok(self.chapters.iter().any(|chapter| chapter.outdated_by.is_some()))
    }

    fn run_together(&mut self, due: &[usize], progress: &dyn Progress) -> Result<()> {
        progress.begin("Running cells", due.iter().map(|&index| self.chapters[index].script.steps.len()).sum());
        let started = std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
        let attempt = |&index: &usize| self.chapters[index].attempt(self.project, &self.files, progress);
        let attempts: Vec<_> = due.par_iter().with_max_len(1).map(attempt).collect();
        for (&index, attempt) in due.iter().zip(attempts) {
            // What a file held before it was first seen is unknown if it has been touched since.
            for path in attempt.opened.inputs().filter(|path| !self.inputs.contains_key(*path)) {
                let is_touched = Stamp::of(path).is_some_and(|stamp| stamp.changed >= started);
                self.others.entry(path.clone()).or_insert_with(|| if is_touched { 1 } else { self.files.hash(path) });
            }
            attempt.result.iter().for_each(|(key, steps)| self.cache.put(*key, steps));
            (self.chapters[index].attempt, self.chapters[index].outdated_by) = (Some(attempt), None);
        }
        self.review(due)
    }

    /// Looks at the files again, now that the chapters `ended` have run, and marks those that are outdated.
    fn review(&mut self, ended: &[usize]) -> Result<()> {
        let inputs = self.files.survey()?;
        let others: Survey = self.others.keys().map(|path| (path.clone(), self.files.hash(path))).collect();
        let changed = &files::changes(&self.inputs, &inputs) | &files::changes(&self.others, &others);
        (self.inputs, self.others) = (inputs, others);
        let written = |index: &usize| self.chapters[*index].attempt.iter().flat_map(|attempt| &attempt.opened.written);
        let contested: BTreeSet<PathBuf> = ended.iter().flat_map(written).duplicates().cloned().collect();
        for (index, chapter) in self.chapters.iter_mut().enumerate() {
            let Some(Attempt { opened, .. }) = &chapter.attempt else { continue };
            // Whatever changes while a chapter runs alone is taken for its own doing, unless it was only read.
            let is_outdated_by = |path: &&PathBuf| match (opened.read.contains(*path), opened.written.contains(*path)) {
                (_, true) => ended.contains(&index) && contested.contains(*path),
                (true, _) => true,
                _ => ended != [index] && chapter.mentions(path),
            };
            let cause = changed.iter().chain(&contested).find(is_outdated_by).cloned();
            chapter.outdated_by = chapter.outdated_by.take().or(cause);
        }
        Ok(())
    }

    /// Reports what failed, keeps what did not, and adds the cells' runs to `printed`.
    pub fn conclude(mut self, printed: &mut Printed, sink: &Diagnostics) -> Performances {
        let (mut performances, inputs, mut packages) =
            (Performances::new(), files::digest(&self.inputs), HashMap::new());
        for mut chapter in std::mem::take(&mut self.chapters) {
            let (key, script) = (chapter.key(self.project), chapter.script);
            let Some(Attempt { result, opened, package_folders, is_fresh }) = chapter.attempt.take() else { continue };
            let restless = chapter.outdated_by.map(|file| {
                let file = file.strip_prefix(&self.files.root).unwrap_or(&file).display();
                let error =
                    script.steps[0].span().error(format!("{file} keeps changing after this chapter has read it"));
                error.hint("let only one chapter or command write it, and the same each time")
            });
            let Some((results, steps)) = sink.accept(restless.map_or(result, Err)) else { continue };
            let hash =
                |path| self.inputs.get(path).or(self.others.get(path)).map_or([0; 16], |hash| hash.to_le_bytes());
            let read = opened.inputs().map(hash).collect();
            let stored = self.cache.get::<Basis>(key);
            if is_fresh || stored.is_none_or(|stored| stored.inputs != inputs || stored.read != read) {
                let packages =
                    *packages.entry(package_folders.clone()).or_insert_with_key(|folders| files::packages(folders));
                self.cache.put(key, &Basis { results, inputs, opened, read, package_folders, packages });
            }
            for (step, performed) in script.steps.iter().zip(&steps) {
                performed.warnings.iter().for_each(|warning| sink.warn(step.span().error(warning)));
                let Some(run) = &step.run else { continue };
                if sink.accept(check_readouts(run, &performed.findings)).is_some() && !step.exports.is_empty() {
                    printed.findings.insert(run.name.clone(), performed.findings.clone());
                    printed.computed.extend(is_fresh.then(|| run.name.clone()));
                }
            }
            printed.chapters_run += usize::from(is_fresh);
            performances
                .insert(script.chapter.clone(), script.steps.iter().map(|step| step.offset).zip(steps).collect());
        }
        self.files.save(self.cache);
        performances
    }
}

impl<'a> Chapter<'a> {
    fn new(script: &'a Script, root: &Path) -> Self {
        let launcher = Launcher::find(root, &script.language, script.kernel.as_deref());
        Self { script, launcher, attempt: None, outdated_by: None }
    }

    /// A hash of the code, of the options that bear on running it, and of the interpreter. Prose is not in it.
    fn key(&self, project: &Project) -> Key {
        let step = |step: &'a Step| {
            let controls = step.run.iter().flat_map(|run| &run.controls).map(|control| {
                (
                    &control.name,
                    &control.label.value,
                    control.stops.iter().map(|stop| (&stop.value, &stop.label)).collect_vec(),
                )
            });
            let exports = step.exports.iter().map(|name| &name.value).collect_vec();
            (step.is_inline, &step.code, &step.tolerance, step.figure_size, exports, controls.collect_vec())
        };
        let launcher = self.launcher.as_ref().ok();
        let interpreter = launcher.and_then(|it| Some(Stamp::of(&it.program)?.digest(&it.program).to_le_bytes()));
        let is_named = |name: &str| ["\"", "'"].iter().any(|quote| self.holds(&format!("{quote}{name}{quote}")));
        let variables =
            std::env::vars_os().map(|(name, value)| [name, value].map(|it| it.to_string_lossy().into_owned()));
        let variables =
            variables.filter(|[name, _]| SEARCH_PATHS.contains(&name.as_str()) || name.len() > 1 && is_named(name));
        let steps = self.script.steps.iter().map(step).collect_vec();
        let setting =
            (env!("COMPANION_PROGRAM"), project.max_frames, launcher, interpreter, variables.sorted().collect_vec());
        Key::of("script", &(&self.script.chapter, steps, setting))
    }

    fn holds(&self, text: &str) -> bool {
        self.script.steps.iter().any(|step| step.code.contains(text))
    }

    /// A library in C, or R, opens files unseen; but the code usually has their names.
    fn mentions(&self, file: &Path) -> bool {
        file.file_name().is_some_and(|name| self.holds(&name.to_string_lossy()))
    }

    fn start(&self, project: &'a Project, files: &Files) -> Result<Session<'a>> {
        let start = |launcher| Session::start(project, &files.root, self.script, launcher, files.has_stale_bytecode);
        self.launcher
            .as_ref()
            .map_err(Error::clone)
            .and_then(start)
            .map_err(|error| error.at(self.script.steps[0].span()))
    }

    fn attempt(&self, project: &'a Project, files: &Files, progress: &dyn Progress) -> Attempt {
        let (mut opened, mut package_folders) = (Opened::default(), Vec::new());
        let result = self.start(project, files).and_then(|mut session| {
            let perform = |step: &Step| {
                let _mark = UnderWay::mark(format!("The cell at {}:{}", step.span().file(), step.span().line()));
                session.perform(step).map(Arc::new).inspect(|_| progress.advance(&self.script.chapter))
            };
            let steps = self.script.steps.iter().map(perform).collect::<Result<Vec<_>>>().and_then(|steps| {
                package_folders = session.finish().map_err(|error| error.at(self.script.steps[0].span()))?;
                Ok((Key::of("performed", &steps), steps))
            });
            opened = Opened { named: files.named_in(self.script), ..session.opened() };
            steps
        });
        Attempt { result, opened, package_folders, is_fresh: true }
    }
}

/// What the cell of the run `name` exports at `params`, after the cells before it. No frame is computed.
pub fn run_alone(project: &Project, script: &Script, name: &str, params: &Values) -> Result<Findings> {
    let mut files = Files::new(project, &Cache::disabled());
    files.survey()?;
    let mut session = Chapter::new(script, &files.root).start(project, &files)?;
    for step in script.steps.iter().filter(|step| !step.is_inline) {
        let is_wanted = !step.exports.is_empty() && step.run.as_ref().is_some_and(|run| run.name == name);
        let code = if is_wanted {
            substituted(&step.code, &step.literals, params, &script.language)
        } else {
            step.code.clone()
        };
        let performed = session.cell(step, &code).map_err(|error| error.at(step.span()))?;
        if is_wanted {
            return Ok(performed.findings);
        }
    }
    Err(Error::new(format!("no cell of {} exports the run `{name}`", script.chapter)))
}
