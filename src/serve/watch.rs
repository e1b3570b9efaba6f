//! Says when the author has changed the project, and cancels a build that the change has made useless.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use super::Preview;
use super::survey::{Bell, Named, Survey, differences};
use crate::cache::Key;
use crate::process;
use crate::project::files;
use crate::source::Error;

/// An editor saves in several steps, which are over once the files have held still for this long.
const QUIET: Duration = Duration::from_millis(8);
const MOST_QUIET_WAITS: usize = 75;
const UNPROMPTED_LOOK: Duration = Duration::from_secs(1);
/// How many builds in a row may be started by files that changed during the build before.
const MOST_FOLLOW_UPS: usize = 2;
/// A build may run for this long before it is cancelled, doubled for each one before it that was. So a command that
/// writes code does get to its end.
const GRACE: Duration = Duration::from_millis(50);

/// The files that changed, or `None` if a page has to be made again though none did.
type Change = Option<Vec<PathBuf>>;

/// The building thread's end. A build is taken to be under way except during `wait`.
pub struct Watcher {
    done: Sender<()>,
    bell: SyncSender<()>,
    changes: Mutex<Receiver<Change>>,
}

impl Watcher {
    pub fn start(root: &Path, preview: Preview) -> Self {
        let ((done, ends), (sender, changes)) = (mpsc::channel(), mpsc::channel());
        let mut watch = Watch::new(root, preview, ends);
        let bell = watch.bell.ring.clone();
        thread::spawn(move || while sender.send(watch.next_change()).is_ok() {});
        Self { done, bell, changes: Mutex::new(changes) }
    }

    pub fn wait(&self) -> Change {
        let _ = (self.done.send(()), self.bell.try_send(()));
        self.changes.lock().unwrap_or_else(PoisonError::into_inner).recv().expect("the watch never ends")
    }
}

struct Watch {
    root: PathBuf,
    preview: Preview,
    ends: Receiver<()>,
    named: Named,
    /// The files as they were when the last build began.
    seen: Survey,
    /// The hash of each of the book's own files at that moment.
    book: HashMap<PathBuf, Option<Key>>,
    follow_ups: usize,
    /// How many builds in a row were cancelled before they showed anything.
    cancelled: u32,
    bell: Bell,
}

impl Watch {
    fn new(root: &Path, preview: Preview, ends: Receiver<()>) -> Self {
        let named = Named::by_project(root).unwrap_or_default();
        let (root, seen, book, bell) = (root.to_owned(), named.survey(root), HashMap::new(), Bell::new());
        let mut watch = Self { root, preview, ends, named, seen, book, follow_ups: 0, cancelled: 0, bell };
        watch.hash_book(&watch.seen.keys().cloned().collect::<Vec<_>>());
        watch
    }

    fn hash_book(&mut self, files: &[PathBuf]) {
        for file in files.iter().filter(|file| self.named.is_of_book(file)) {
            self.book.insert(file.clone(), Key::of_file(&self.root.join(file)).ok());
        }
    }

    /// Whether it is one of the book's own files, and its text has changed since the last build began.
    fn is_rewritten(&self, file: &Path) -> bool {
        self.book.get(file).is_some_and(|hash| *hash != Key::of_file(&self.root.join(file)).ok())
    }

    /// A file that changed during the build was saved by the author or written by a command. Only the first is news,
    /// but there is no telling which, so a chain of such builds is cut short unless the book's own text moves on.
    fn next_change(&mut self) -> Change {
        self.oversee_build();
        let after = self.named.survey(&self.root);
        let first = differences(&self.seen, &after).next().cloned();
        let now = match first {
            _ if differences(&self.seen, &after).any(|file| self.is_rewritten(file)) => {
                self.follow_ups = 0;
                Some(after)
            }
            _ if process::is_cancelled() => Some(after),
            Some(_) if self.follow_ups < MOST_FOLLOW_UPS => {
                self.follow_ups += 1;
                Some(after)
            }
            restless => {
                restless.into_iter().for_each(|file| self.preview.warn(&restless_warning(&file)));
                self.follow_ups = 0;
                self.wait_for_difference_from(&after)
            }
        };
        let change = now.map(|now| self.settle(now));
        process::resume();
        self.preview.begin();
        change
    }

    fn listen(&mut self) {
        self.bell.listen_to(self.seen.keys().filter_map(|file| Some(self.root.join(file.parent()?))).collect());
    }

    /// Returns when the build has ended.
    fn oversee_build(&mut self) {
        self.listen();
        let (started, mut pause) = (Instant::now(), UNPROMPTED_LOOK);
        while self.ends.try_recv().is_err() {
            self.bell.wait(pause);
            // A command may be writing files all the time.
            if self.ends.recv_timeout(GRACE).is_ok() {
                break;
            }
            let (is_drawing, now) = (self.preview.is_drawing_frames(), self.named.survey(&self.root));
            self.cancelled = if is_drawing { 0 } else { self.cancelled };
            // Prose is worth the loss of a frame, but not of a run that would only start again.
            let outdates = |file: &PathBuf| match self.named.is_of_book(file) {
                true => (is_drawing || self.named.is_code(file)) && self.is_rewritten(file),
                false => self.named.is_code(file) && self.seen.contains_key(file),
            };
            if !process::is_cancelled() && differences(&self.seen, &now).any(outdates) {
                pause = (GRACE * 2u32.saturating_pow(self.cancelled)).saturating_sub(started.elapsed());
                if pause.is_zero() {
                    process::cancel();
                }
            }
        }
        self.cancelled = if process::is_cancelled() { self.cancelled + 1 } else { 0 };
    }

    /// `None` if the cache loses a page first.
    fn wait_for_difference_from(&mut self, before: &Survey) -> Option<Survey> {
        let mut pause = UNPROMPTED_LOOK;
        while !self.preview.has_lost_pages() {
            self.bell.wait(pause);
            let (started, now) = (Instant::now(), self.named.survey(&self.root));
            if now != *before {
                return Some(now);
            }
            // A huge project is looked over less often, so that waiting stays cheap.
            pause = UNPROMPTED_LOOK.max(20 * started.elapsed());
            sleep(QUIET);
        }
        None
    }

    /// Waits for the files to hold still, and returns those that differ from what the last build saw.
    fn settle(&mut self, mut now: Survey) -> Vec<PathBuf> {
        for _ in 0..MOST_QUIET_WAITS {
            sleep(QUIET);
            let earlier = std::mem::replace(&mut now, self.named.survey(&self.root));
            if earlier == now {
                break;
            }
        }
        let changed: Vec<_> = differences(&self.seen, &now).cloned().collect();
        let is_same_book = changed.iter().all(|file| self.named.chapters.contains(file) && now.contains_key(file));
        self.seen = now;
        if let Some(named) = (!is_same_book).then(|| Named::by_project(&self.root)).flatten() {
            self.named = named;
            // Stamps already taken stand, so that a save since then is not missed.
            let as_seen = |(file, stamp)| (self.seen.get(&file).copied().unwrap_or(stamp), file);
            self.seen =
                self.named.survey(&self.root).into_iter().map(as_seen).map(|(stamp, file)| (file, stamp)).collect();
            self.hash_book(
                &self.seen.keys().filter(|file| !self.book.contains_key(*file)).cloned().collect::<Vec<_>>(),
            );
        }
        self.hash_book(&changed);
        changed
    }
}

fn restless_warning(file: &Path) -> Error {
    Error::new(format!("{} changed during this build, as files did during the last few", files::name(file)))
        .note("the preview takes it for the output of a command, and waits for the next save")
}
