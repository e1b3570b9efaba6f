//! Waits until the author has changed the project.
//!
//! What changed is settled by comparing two surveys of the files. The system's notifications only say when to look,
//! so reads and editors' litter start no build, and a drive that sends none is merely slower.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::sleep;
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::cache::Key;
use crate::project::{PROJECT_FILE, Project, files};
use crate::runner::{Stamp, named_by_runs};
use crate::source::{Error, read_bytes};

/// An editor saves in several steps, which are over once the files have held still for this long.
const QUIET: Duration = Duration::from_millis(30);
const MOST_QUIET_WAITS: usize = 20;
const UNPROMPTED_LOOK: Duration = Duration::from_secs(1);
/// How many builds in a row may be started by files that changed during the build before.
const MOST_FOLLOW_UPS: usize = 2;

type Survey = BTreeMap<PathBuf, Stamp>;

pub struct Watcher {
    root: PathBuf,
    named: Named,
    /// The files as they were when the last build began.
    seen: Survey,
    /// The hash of the book's own sources at that moment.
    book: Key,
    follow_ups: usize,
    bell: Bell,
}

impl Watcher {
    pub fn new(root: &Path) -> Self {
        let named = Named::by_project(root).unwrap_or_default();
        let (seen, book) = (survey(root, &named), named.hash_of_book(root));
        Self { root: root.to_owned(), named, seen, book, follow_ups: 0, bell: Bell::new() }
    }

    /// To be called as soon as a build ends; returns when the next should begin.
    ///
    /// A file that changed during the build was saved by the author or written by a command. Only the first is news,
    /// but there is no telling which, so a chain of such builds is cut short unless the book's own text moves on.
    pub fn wait_for_change(&mut self, warn: impl FnOnce(&Error)) {
        let after = survey(&self.root, &self.named);
        match first_difference(&self.seen, &after) {
            Some(_) if self.named.hash_of_book(&self.root) != self.book => self.follow_ups = 0,
            Some(_) if self.follow_ups < MOST_FOLLOW_UPS => self.follow_ups += 1,
            restless => {
                if let Some(file) = restless {
                    warn(&restless_warning(file));
                }
                self.follow_ups = 0;
                self.wait_for_difference_from(&after);
            }
        }
        self.settle();
    }

    fn wait_for_difference_from(&mut self, before: &Survey) {
        self.bell.listen_to(before.keys().filter_map(|file| Some(self.root.join(file.parent()?))).collect());
        loop {
            let started = Instant::now();
            if survey(&self.root, &self.named) != *before {
                return;
            }
            // A huge project is looked over less often, so that waiting stays cheap.
            self.bell.wait(UNPROMPTED_LOOK.max(20 * started.elapsed()));
            sleep(QUIET);
        }
    }

    fn settle(&mut self) {
        self.seen = survey(&self.root, &self.named);
        for _ in 0..MOST_QUIET_WAITS {
            sleep(QUIET);
            let earlier = std::mem::replace(&mut self.seen, survey(&self.root, &self.named));
            if earlier == self.seen {
                break;
            }
        }
        if let Some(named) = Named::by_project(&self.root) {
            self.named = named;
            // Stamps already taken stand, so that a save since then is not missed.
            self.seen = survey(&self.root, &self.named)
                .into_iter()
                .map(|(file, stamp)| {
                    let stamp = self.seen.get(&file).copied().unwrap_or(stamp);
                    (file, stamp)
                })
                .collect();
        }
        self.book = self.named.hash_of_book(&self.root);
    }
}

fn restless_warning(file: &Path) -> Error {
    Error::new(format!("{} changed during this build, as files did during the last few", files::name(file)))
        .note("the preview takes it for the output of a command, and waits for the next save")
}

fn first_difference<'a>(before: &'a Survey, after: &'a Survey) -> Option<&'a PathBuf> {
    after.keys().chain(before.keys()).find(|file| before.get(*file) != after.get(*file))
}

fn survey(root: &Path, named: &Named) -> Survey {
    let found = files::under(root, "", usize::MAX).unwrap_or_default();
    let all = found.into_iter().chain(named.book.iter().chain(&named.others).cloned()).chain([PROJECT_FILE.into()]);
    all.filter_map(|file| Stamp::of(&root.join(&file)).map(|stamp| (file, stamp))).collect()
}

/// The files that `companion.toml` names, which count even outside the project or in a folder that a search skips.
#[derive(Default)]
struct Named {
    /// Chapters, bibliography, citation style and references.
    book: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

impl Named {
    fn by_project(root: &Path) -> Option<Self> {
        let project = Project::load(root, crate::experiments::ALL).ok()?;
        let mut others = named_by_runs(&project);
        let style = project.style_file().cloned();
        let Project { chapters, bibliography, reference_files, fonts, .. } = project;
        let book = chapters.into_iter().map(|chapter| chapter.path.value).chain(bibliography).chain(reference_files);
        let book = book.chain(style);
        others.extend(fonts.into_iter().map(PathBuf::from));
        Some(Self { book: book.map(PathBuf::from).collect(), others })
    }

    fn hash_of_book(&self, root: &Path) -> Key {
        let names = self.book.iter().map(|file| files::name(file)).chain([PROJECT_FILE.to_owned()]);
        let hashes: Vec<_> =
            names.map(|name| read_bytes(root, &name).ok().map(|bytes| Key::of_bytes(&bytes))).collect();
        Key::of("book", &hashes)
    }
}

/// Rings when something is written in one of some folders.
struct Bell {
    ring: SyncSender<()>,
    rung: Receiver<()>,
    folders: BTreeSet<PathBuf>,
    notifier: Option<RecommendedWatcher>,
}

impl Bell {
    fn new() -> Self {
        let (ring, rung) = mpsc::sync_channel(1);
        Self { ring, rung, folders: BTreeSet::new(), notifier: None }
    }

    /// Each folder is watched alone, since watching the project whole would enter every environment and build folder.
    fn listen_to(&mut self, folders: BTreeSet<PathBuf>) {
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

    fn wait(&self, longest: Duration) {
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
        let watcher = Watcher::new(folder.path());
        assert_eq!(watcher.seen.keys().map(|file| files::name(file)).collect::<Vec<_>>(), sources);
    }
}
