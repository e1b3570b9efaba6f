//! All that a build has in hand once everything has run, and that stays true while only prose changes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;

use super::computing::{Computed, compute};
use super::formats::{self, Writers};
use super::memo::{Basis, Memory, Shelf};
use super::resolving::Read;
use super::texts::Texts;
use super::{Goal, Options};
use crate::cache::{Cache, Key};
use crate::cells::Performances;
use crate::check::{self, Verdict};
use crate::document::{Edition, Materials};
use crate::draw::{self, Drawer};
use crate::progress::Progress;
use crate::project::{Project, RunKind};
use crate::publish::{self, Ledger, Lock, Owned};
use crate::runner::{Hashes, Printed, Runner};
use crate::source::{Diagnostics, Result};
use crate::theme::Theme;
use crate::write::{Context, Format};

pub struct Session<'a> {
    pub project: &'a Project,
    pub options: &'a Options,
    pub cache: &'a Arc<Cache>,
    pub progress: &'a dyn Progress,
    pub ledger: &'a Ledger,
    pub owned: &'a Owned<'a>,
    pub wanted: &'a [Format],
    /// The name of the only chapter whose files are wanted.
    pub chapter: Option<String>,
    /// Each comes with whether it is wanted.
    pub editions: Vec<(Edition, bool)>,
    pub writers: Writers<'a>,
    pub texts: &'a Texts,
    pub runner: &'a Runner<'a>,
    pub printed: &'a Printed,
    pub cells: &'a Performances,
    pub verdicts: Vec<Verdict>,
    pub materials: Materials<'a>,
    pub drawer: Drawer<'a>,
    /// A hash of all that every chapter depends on.
    pub settings: Key,
    /// The files that the settings name, as they were when they were read.
    pub named_files: Vec<(String, u128)>,
    /// By name, a hash of all that a chapter can take from a run; by path, of what its own cells gave.
    pub run_keys: BTreeMap<&'a str, Key>,
    cell_keys: HashMap<&'a String, Key>,
    hashes: Mutex<Hashes>,
}

pub fn open(root: &Path, may_write: bool, use_cache: bool, progress: &dyn Progress) -> Result<(Lock, Project, Cache)> {
    let lock = publish::lock(root, progress)?;
    if may_write {
        publish::recover(root, &lock)?;
    }
    let project = Project::load(root, crate::experiments::ALL)?;
    if may_write {
        publish::prepare_state(root);
    }
    let folder = root.join(publish::STATE).join("cache");
    let cache = match (may_write, use_cache) {
        (false, _) => Cache::disabled(),
        (true, true) => Cache::at(&folder),
        (true, false) => Cache::emptied(&folder),
    };
    Ok((lock, project, cache))
}

/// Gives the warnings of the project's own files, and sets the order in which those of the chapters come.
pub fn introduce(project: &Project, sink: &Diagnostics) {
    project.warnings.iter().for_each(|warning| sink.warn(warning.clone()));
    sink.order_files(project.chapters.iter().map(|chapter| chapter.path.value.clone()));
}

/// Runs what has to be run, and hands over to `work`.
pub fn hold<T>(
    root: &Path,
    options: &Options,
    memory: &mut Memory,
    (progress, sink): (&dyn Progress, &Diagnostics),
    work: impl FnOnce(&Session, Shelf, Lock) -> Result<T>,
) -> Result<T> {
    let (lock, mut project, cache) = open(root, options.goal != Goal::Compare, options.cache, progress)?;
    let (cache, wanted) = (Arc::new(cache), formats::wanted(options, &project)?);
    let chapter = options.chapter.as_ref().map(|written| project.chapter_called(written)).transpose()?;
    introduce(&project, sink);
    let is_preview = options.goal == Goal::Preview;
    let ledger = if is_preview { Ledger::default() } else { Ledger::read(root) };
    let owned = Owned::of(root, &ledger);
    let concerned = formats::concerned(&wanted, &project, (!is_preview).then_some(&owned));
    let editions = formats::editions(options, &ledger);

    let names = concerned.iter().map(|(format, wanted)| (format.name, wanted)).collect_vec();
    let students = editions.get(1).map(|(_, wanted)| wanted);
    let request = Key::of("request", &(env!("COMPANION_PROGRAM"), project.fingerprint, names, students, is_preview));
    let (shelf, mut hashes) = (Shelf::open(&project, request, &cache, memory), Hashes::new(&cache, root, "book"));
    hashes.look_again();
    let known =
        |position| shelf.get(position).filter(|it| hashes.are_unchanged(&it.basis.files)).map(|it| it.has_script);
    let known = (0..project.chapters.len()).map(known).collect_vec();
    let texts = Texts::read(&mut project, &known, sink);

    let (project, theme) = (&project, Theme::load(root, sink));
    let writers =
        Writers::open(&concerned, Context { project, theme: &theme, cache: &cache, progress, wanted: true }, sink)?;
    // A script may take an hour, which is not spent on a build that has already failed.
    let Computed { runner, printed, cells } =
        compute(project, &texts.scripts(), &cache, sink.stop_on_error().is_ok(), progress, sink)?;

    hashes.look_again();
    let lecture = project.lecture.iter().flat_map(|lecture| &lecture.file);
    let named = project.bibliography.iter().chain(project.style_file()).chain(&project.fonts).chain(lecture);
    let named_files = named.map(|name| (name.clone(), hashes.of_name(name))).collect_vec();
    let circumstances = writers.0.iter().map(|open| open.writer.circumstances()).collect_vec();
    let (chapters, runs) = (project.chapters.iter().map(|it| &it.path.value), project.runs.keys());
    let settings =
        (request, &named_files, circumstances, theme.fingerprint(), chapters.collect_vec(), runs.collect_vec());
    let settings = Key::of("settings", &settings);

    let materials =
        Materials::gather(project, &printed.findings, sink).with_runner(&runner).with_cache(&cache, settings);
    let drawn_from = draw::run_keys(project, &printed.findings, &runner);
    let run_key = |(name, key): (&&str, &Key)| {
        // What a cell's options say of its run is in no other hash.
        let run = &project.runs[*name];
        let options = matches!(run.kind, RunKind::Cell).then(|| Key::of("cell", &(key, &*run.span.source.text)));
        (run.name.as_str(), options.unwrap_or(*key))
    };
    let session = Session {
        drawer: Drawer::new(&materials, &runner, &cache, &drawn_from),
        run_keys: drawn_from.iter().map(run_key).collect(),
        cell_keys: cells.par_iter().map(|(path, steps)| (path, Key::of("cells", steps))).collect(),
        verdicts: check::verdicts(project, &printed.findings),
        hashes: Mutex::new(hashes),
        cache: &cache,
        ledger: &ledger,
        owned: &owned,
        wanted: &wanted,
        texts: &texts,
        runner: &runner,
        printed: &printed,
        cells: &cells,
        project,
        chapter,
        options,
        progress,
        editions,
        writers,
        materials,
        settings,
        named_files,
    };
    work(&session, shelf, lock)
}

impl Session<'_> {
    pub fn hashes(&self) -> MutexGuard<'_, Hashes> {
        self.hashes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_failed_checks(&self) -> bool {
        self.verdicts.iter().any(|verdict| !verdict.passed)
    }

    fn cells_key(&self, position: usize) -> Option<Key> {
        self.cell_keys.get(&self.project.chapters[position].path.value).copied()
    }

    /// What the chapter has drawn on so far.
    pub fn basis(&self, position: usize, Read { text, materials, .. }: &Read) -> Basis {
        let runs = materials.findings.used().into_iter().map(|name| (name.clone(), self.run_keys[name.as_str()]));
        let files = [text.files.list(), materials.files.list()].concat();
        Basis { settings: self.settings, files, runs: runs.collect(), cells: self.cells_key(position) }
    }

    pub fn holds(&self, position: usize, Basis { settings, files, runs, cells }: &Basis) -> bool {
        (*settings, *cells) == (self.settings, self.cells_key(position))
            && runs.iter().all(|(name, key)| self.run_keys.get(name.as_str()) == Some(key))
            && self.hashes().are_unchanged(files)
    }

    /// Whether the file in place is what `recipe` gives.
    pub fn is_current(&self, name: &str, recipe: &(Key, String)) -> bool {
        self.options.cache && self.ledger.is_current(name, recipe, || self.hashes().of_name(name))
    }
}
