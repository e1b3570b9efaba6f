//! Builds for the live preview: the printed settings first, then the frames, a few chapters at a time.
//!
//! While only prose changes, the project and its findings stay in hand, and a save costs one round.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::memo::{Memory, Shelf};
use super::round::{Choice, Round};
use super::session::{self, Session};
use super::{Goal, Halt, Options};
use crate::cache::{Cache, Key};
use crate::check::Verdict;
use crate::html::Skeleton;
use crate::process::is_cancelled;
use crate::progress::Progress;
use crate::publish::{self, Lock};
use crate::runner::named_by_runs;
use crate::source::{Diagnostics, Result, read_bytes};
use crate::write::PREVIEWED;

/// The most chapters whose frames are drawn before the pages are shown again.
const MOST_AT_ONCE: usize = 8;

pub trait Audience: Progress {
    fn show(&self, outcome: Previewed, sink: &Diagnostics);
    /// The names of the pages that are open.
    fn viewed(&self) -> Vec<String>;
    /// Returns when the next build should begin: the files that changed, or `None` if the cache has lost a page.
    fn wait(&self) -> Option<Vec<PathBuf>>;
}

pub enum Previewed<'a> {
    Failed,
    ChecksFailed(&'a [Verdict]),
    Done(Showing),
}

pub struct Showing {
    /// Each by its name within the edition, with a hash that changes whenever it does.
    pub pages: Vec<(String, Skeleton, Key)>,
    /// The name and title of each.
    pub chapters: Vec<(String, String)>,
    pub lecture: Option<Arc<[u8]>>,
    pub cache: Arc<Cache>,
    pub checks: usize,
    /// How many chapters still lack frames.
    pub unfinished: usize,
}

pub fn preview(root: &Path, student: bool, audience: &dyn Audience) -> ! {
    let options =
        Options { formats: PREVIEWED.into(), chapter: None, student, cache: true, strict: false, goal: Goal::Preview };
    let mut memory = Memory::default();
    loop {
        let sink = Diagnostics::default();
        let held = session::hold(root, &options, &mut memory, (audience, &sink), |session, shelf, lock| {
            let file = session.project.lecture.as_ref().and_then(|lecture| lecture.file.as_ref());
            let lecture = file.map(|file| read_bytes(root, file)).transpose()?.map(Arc::from);
            Watch { session, shelf, audience, lecture, opening: &sink }.keep(lock)
        });
        if sink.accept(held).is_none() {
            if !is_cancelled() {
                audience.show(Previewed::Failed, &sink);
            }
            audience.wait();
        }
    }
}

struct Watch<'a, 's> {
    session: &'a Session<'a>,
    shelf: Shelf<'s>,
    audience: &'a dyn Audience,
    lecture: Option<Arc<[u8]>>,
    /// What there was to say before any chapter was bound.
    opening: &'a Diagnostics,
}

impl Watch<'_, '_> {
    /// Builds at each save, and returns at the first that takes more than a round.
    fn keep(&mut self, mut lock: Lock) -> Result<()> {
        let mut prose = self.prose();
        // Frames may still show that a command's inputs moved.
        let said = Diagnostics::default();
        said.extend(&self.opening.entries());
        loop {
            if let Err(Halt::HasNewCode(_)) = self.build(&said) {
                return Ok(());
            }
            drop(lock);
            if is_cancelled()
                || said.entries().len() > self.opening.entries().len()
                || self.opening.stop_on_error().is_err()
            {
                prose.clear();
            }
            let is_reworded = |file: &PathBuf| prose.contains(file) && self.session.project.root.join(file).is_file();
            match self.audience.wait() {
                Some(files) if !files.is_empty() && files.iter().all(is_reworded) => {}
                Some(_) => return Ok(()),
                None => self.shelf.clear(),
            }
            lock = publish::lock(&self.session.project.root, self.audience)?;
        }
    }

    /// The files on which nothing that has run can depend.
    fn prose(&self) -> HashSet<PathBuf> {
        let Session { project, texts, .. } = self.session;
        let is_settled = texts.scripts().is_empty() && project.runs.values().all(|run| run.cache);
        let inputs: HashSet<_> = named_by_runs(project).into_iter().collect();
        let chapters = project.chapters.iter().map(|chapter| PathBuf::from(&chapter.path.value));
        chapters.filter(|file| is_settled && !inputs.contains(file)).collect()
    }

    fn build(&mut self, said: &Diagnostics) -> Result<(), Halt> {
        let (session, mut chosen, mut tried) = (self.session, BTreeSet::new(), BTreeSet::<usize>::new());
        loop {
            let sink = Diagnostics::default();
            session::introduce(session.project, &sink);
            sink.extend(&said.entries());
            let round = match session.round(&mut self.shelf, &Choice::Chapters(chosen), &sink) {
                Err(halt @ Halt::HasNewCode(_)) => return Err(halt),
                round => sink.accept(round.map_err(Halt::into_error)),
            };
            let is_unfinished = |at: &usize| round.as_ref().is_some_and(|it| it.memos[*at].late_warnings.is_none());
            let unfinished =
                (0..session.project.chapters.len()).filter(|at| is_unfinished(at) && !tried.contains(at)).collect_vec();
            if unfinished.is_empty() && !is_cancelled() {
                session.runner.finish(said);
                sink.extend(&said.entries());
                session.cache.trim();
            }
            if is_cancelled() {
                return Ok(());
            }
            let outcome = match round.filter(|_| sink.stop_on_error().is_ok()) {
                _ if session.has_failed_checks() => Previewed::ChecksFailed(&session.verdicts),
                Some(round) => Previewed::Done(self.showing(&round, unfinished.len())),
                None => Previewed::Failed,
            };
            self.audience.show(outcome, &sink);
            if unfinished.is_empty() {
                return Ok(());
            }
            chosen = self.next_in_line(unfinished);
            tried.extend(&chosen);
        }
    }

    /// Those that somebody is looking at do not wait for any other.
    fn next_in_line(&self, unfinished: Vec<usize>) -> BTreeSet<usize> {
        let viewed = self.audience.viewed();
        let is_viewed = |position: &usize| {
            let name = format!("{}.html", self.session.project.chapters[*position].name);
            viewed.iter().any(|page| page.rsplit('/').next() == Some(&name))
        };
        // A round has a cost for each chapter of the book, so a longer book takes more of them in one.
        let count = (self.session.project.chapters.len() / 16).clamp(1, MOST_AT_ONCE);
        let (open, others): (Vec<_>, Vec<_>) = unfinished.into_iter().partition(is_viewed);
        if open.is_empty() { others.into_iter().take(count).collect() } else { open.into_iter().collect() }
    }

    fn showing(&self, round: &Round, unfinished: usize) -> Showing {
        let Session { project, editions, writers, cache, verdicts, .. } = self.session;
        let edition = editions.len() - 1;
        let folder = writers.0[0].folder(editions[edition].0);
        let page = |(file, chapter, _): super::round::Listing| {
            let lacking = chapter.map_or(unfinished, |at| round.memos[at].late_warnings.is_none().into());
            let name = file.name.strip_prefix(&folder)?.to_owned();
            Some((name, file.skeleton.clone()?, Key::of("page", &(file.recipe.0, lacking))))
        };
        let titles = round.memos.iter().map(|memo| memo.standings[edition].listed.plain_title.clone());
        Showing {
            pages: round.files(self.session, &Choice::Book).filter_map(page).collect(),
            chapters: project.chapters.iter().map(|chapter| chapter.name.clone()).zip(titles).collect(),
            lecture: self.lecture.clone(),
            cache: Arc::clone(cache),
            checks: verdicts.len(),
            unfinished,
        }
    }
}
