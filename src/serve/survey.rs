//! The files that a build may depend on, as they are at one moment.
//!
//! What changed is settled by comparing two surveys. The system's notifications only say when to look, so reads and
//! editors' litter start no build, and a drive that sends none is merely slower.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use itertools::{EitherOrBoth, Itertools};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::project::{PROJECT_FILE, Project, RunKind, files};
use crate::runner::{Stamp, named_by_runs};

/// The endings of files that people write and commands do not.
const CODE: &str = "bash c cc cpp f90 go h hpp hs java jl js lua m mjs pl py r rb rs sh sql stan ts";

pub type Survey = BTreeMap<PathBuf, Stamp>;

pub fn differences<'a>(before: &'a Survey, after: &'a Survey) -> impl Iterator<Item = &'a PathBuf> {
    before.iter().merge_join_by(after, |a, b| a.0.cmp(b.0)).filter_map(|pair| match pair {
        EitherOrBoth::Both(a, b) if a.1 == b.1 => None,
        other => Some(other.into_left().0),
    })
}

/// The files that `companion.toml` names, which count even outside the project or in a folder that a search skips.
#[derive(Default)]
pub struct Named {
    pub chapters: BTreeSet<PathBuf>,
    /// Chapters, bibliography, citation style and references.
    book: BTreeSet<PathBuf>,
    others: Vec<PathBuf>,
    /// The first word of each command.
    programs: BTreeSet<PathBuf>,
    runs_cells: bool,
}

impl Named {
    pub fn by_project(root: &Path) -> Option<Self> {
        let project = Project::load(root, crate::experiments::ALL).ok()?;
        let programs = project.runs.values().filter_map(|run| match &run.kind {
            RunKind::Command { arguments, .. } => Some(PathBuf::from(arguments.first()?.trim_start_matches("./"))),
            _ => None,
        });
        Some(Self {
            chapters: project.chapters.iter().map(|chapter| PathBuf::from(&chapter.path.value)).collect(),
            book: project.book_files().map(PathBuf::from).collect(),
            others: named_by_runs(&project).into_iter().chain(project.fonts.iter().map(PathBuf::from)).collect(),
            programs: programs.collect(),
            runs_cells: project.cells.execute,
        })
    }

    pub fn survey(&self, root: &Path) -> Survey {
        let found = files::under(root, "", usize::MAX).unwrap_or_default();
        let all = found.into_iter().chain(self.book.iter().chain(&self.others).cloned()).chain([PROJECT_FILE.into()]);
        let distinct = all.map(PathBuf::into_os_string).sorted().dedup().map(PathBuf::from);
        distinct.filter_map(|file| Stamp::of(&root.join(&file)).map(|stamp| (file, stamp))).collect()
    }

    pub fn is_of_book(&self, file: &Path) -> bool {
        self.book.contains(file) || file == Path::new(PROJECT_FILE)
    }

    /// Whether a change to it may change what is running.
    pub fn is_code(&self, file: &Path) -> bool {
        let has_ending = |ending| file.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending));
        file == Path::new(PROJECT_FILE)
            || self.programs.contains(file)
            || self.runs_cells && self.chapters.contains(file)
            || CODE.split(' ').any(has_ending)
    }
}

/// Rings when something is written in one of some folders.
pub struct Bell {
    pub ring: SyncSender<()>,
    rung: Receiver<()>,
    folders: BTreeSet<PathBuf>,
    notifier: Option<RecommendedWatcher>,
}

impl Bell {
    pub fn new() -> Self {
        let (ring, rung) = mpsc::sync_channel(1);
        Self { ring, rung, folders: BTreeSet::new(), notifier: None }
    }

    /// Each folder is watched alone, since watching the project whole would enter every environment and build folder.
    pub fn listen_to(&mut self, folders: BTreeSet<PathBuf>) {
        if folders == self.folders {
            return;
        }
        let ring = self.ring.clone();
        let on_event = move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = ring.try_send(());
            }
        };
        self.notifier = notify::recommended_watcher(on_event).ok();
        if let Some(notifier) = &mut self.notifier {
            for folder in &folders {
                let _ = notifier.watch(folder, RecursiveMode::NonRecursive);
            }
        }
        self.folders = folders;
    }

    pub fn wait(&self, longest: Duration) {
        let _ = self.rung.recv_timeout(longest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_sources_are_surveyed() {
        let folder = tempfile::tempdir().unwrap();
        let sources = ["build/named.csv", "companion.toml", "one.md", "templates/theme/custom.css"];
        let litter =
            [".companion/a", ".git/index", "figures/a.svg", "report/a.html", "target/a", ".one.md.swp", "one.md~"];
        for name in sources.iter().chain(&litter) {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "title = 'T'\nchapters = 'one.md'\nrun.lab.data = 'build/named.csv'").unwrap();
        }
        let survey = Named::by_project(folder.path()).unwrap().survey(folder.path());
        assert_eq!(survey.keys().map(|file| files::name(file)).collect::<Vec<_>>(), sources);
    }
}
