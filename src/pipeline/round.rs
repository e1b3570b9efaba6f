//! One pass over the book: the chapters that are due are read and written, and the others give what they gave before.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::finishing::Made;
use super::memo::{File, Memo, Shelf};
use super::resolving::{self, Resolved};
use super::session::Session;
use super::writing::{Desk, Written};
use super::{Goal, Halt, figures};
use crate::audit::{Coverage, Numbers};
use crate::cache::Key;
use crate::source::{Diagnostics, Error};
use crate::write::{PDF, Scope};

/// How many chapters a preview has on its desk at once, which bounds its memory.
const PREVIEW_BATCH: usize = 8;

/// The chapters whose files are finished, frames and all.
pub enum Choice {
    Book,
    Chapters(BTreeSet<usize>),
}

impl Choice {
    /// `chapter` is the one that the file was drafted for, if any.
    pub fn takes(&self, scope: Scope, chapter: Option<usize>) -> bool {
        match (self, scope) {
            (Self::Book, _) | (_, Scope::Shared) => true,
            (Self::Chapters(chosen), Scope::Chapter) => chapter.is_some_and(|chapter| chosen.contains(&chapter)),
            (Self::Chapters(_), Scope::Book) => false,
        }
    }

    pub fn has(&self, chapter: usize) -> bool {
        self.takes(Scope::Chapter, Some(chapter))
    }
}

pub struct Round {
    pub memos: Vec<Arc<Memo>>,
    /// By edition and writer, the files that belong to no one chapter.
    pub volumes: HashMap<(usize, usize), Vec<File>>,
    /// The names of those under `figures/`, and the hashes of their content.
    pub figures: Vec<(String, Key)>,
    pub made: Made,
}

/// A file, the chapter that it was drafted for, and whether the build was asked for it.
pub type Listing<'a> = (&'a File, Option<usize>, bool);

impl Round {
    /// Two chapters may both have a file that they share.
    pub fn files<'a>(&'a self, session: &'a Session, choice: &'a Choice) -> impl Iterator<Item = Listing<'a>> {
        let places = (0..session.writers.0.len()).cartesian_product(0..session.editions.len());
        let with_volume =
            places.filter_map(|(writer, edition)| Some((writer, edition, self.volumes.get(&(edition, writer))?)));
        with_volume.flat_map(move |(writer, edition, volume)| {
            let own = move |(position, memo): (usize, &'a Arc<Memo>)| {
                memo.yields[edition].files[writer].iter().map(move |file| (file, Some(position)))
            };
            let files = volume.iter().map(|file| (file, None)).chain(self.memos.iter().enumerate().flat_map(own));
            files.map(move |(file, chapter)| {
                (file, chapter, session.wants(edition, writer) && choice.takes(file.scope, chapter))
            })
        })
    }
}

impl Session<'_> {
    pub fn wants(&self, edition: usize, writer: usize) -> bool {
        self.editions[edition].1 && self.writers.0[writer].wanted
    }

    /// If the memos turn out not to be enough, it is done again without them.
    pub fn round(&self, shelf: &mut Shelf, choice: &Choice, sink: &Diagnostics) -> Result<Round, Halt> {
        self.hashes().look_again();
        let holding = |position| shelf.get(position).filter(|memo| self.holds(position, &memo.basis)).cloned();
        let memos = (0..self.project.chapters.len()).map(holding).collect_vec();
        let round = match self.attempt(&memos, shelf, choice, sink) {
            Err(Halt::NeedsEveryChapter) => self.attempt(&vec![None; memos.len()], shelf, choice, sink),
            round => round,
        };
        self.texts.forget_parsed();
        self.hashes().save(self.cache);
        round
    }

    fn lacks_files(&self, memo: &Memo) -> bool {
        let places = (0..self.editions.len()).cartesian_product(0..self.writers.0.len());
        let mut files = places
            .filter(|&(edition, writer)| self.wants(edition, writer) && self.options.goal != Goal::Preview)
            .flat_map(|(edition, writer)| &memo.yields[edition].files[writer]);
        memo.late_warnings.is_none() || files.any(|file| !self.is_current(&file.name, &file.recipe))
    }

    fn due(&self, memos: &[Option<Arc<Memo>>], choice: &Choice) -> BTreeSet<usize> {
        let is_due = |&at: &usize| memos[at].as_ref().is_none_or(|memo| choice.has(at) && self.lacks_files(memo));
        let due: BTreeSet<_> = (0..memos.len()).filter(is_due).collect();
        // The PDF of the whole book is set from all of it, which would otherwise come out only at the end.
        let sets_book = matches!(choice, Choice::Book) && self.wanted.iter().any(|format| format.name == PDF.name);
        if sets_book && !due.is_empty() { (0..memos.len()).collect() } else { due }
    }

    fn attempt(
        &self,
        memos: &[Option<Arc<Memo>>],
        shelf: &mut Shelf,
        choice: &Choice,
        sink: &Diagnostics,
    ) -> Result<Round, Halt> {
        let resolved = resolving::resolve(self, memos, self.due(memos, choice), sink)?;
        for (position, memo) in memos.iter().enumerate().filter(|(position, _)| !resolved.due.contains(position)) {
            let Memo { warnings, late_warnings, picture_files, .. } = memo.as_deref().ok_or_else(Error::reported)?;
            sink.extend(warnings);
            sink.extend(
                late_warnings.iter().flatten().filter(|_| choice.has(position) || self.options.goal == Goal::Preview),
            );
            sink.accept(figures::refuse_as_pictures(picture_files, &self.project.root, self.owned));
        }

        let mut desk = Desk::new(self, memos, &resolved, choice, sink);
        let due = resolved.due.iter().copied().collect_vec();
        let size = if self.options.goal == Goal::Preview { PREVIEW_BATCH } else { due.len().max(1) };
        let (earlier, last) = due.split_at(due.len().saturating_sub(size));
        earlier.chunks(size).try_for_each(|batch| desk.write(batch, false))?;
        desk.write(last, true)?;
        let Desk { written, volumes, figures, made, .. } = desk;

        let fresh = self.memos_of(resolved, written.into_values());
        self.hashes().look_again();
        if self.hashes().are_unchanged(&self.named_files) {
            shelf.put(&fresh);
        }
        let mut memos = memos.to_vec();
        fresh.into_iter().for_each(|(position, memo)| memos[position] = Some(memo));
        Ok(Round { memos: memos.into_iter().flatten().collect(), volumes, figures, made })
    }

    fn memos_of(&self, resolved: Resolved, written: impl Iterator<Item = Written>) -> Vec<(usize, Arc<Memo>)> {
        let Resolved { read, mut editions, .. } = resolved;
        let memo = |Written { position, yields, figures, is_finished }| {
            let standings = editions.iter_mut().filter_map(|edition| edition.standings.remove(&position)).collect();
            let (read, chapter) = (&read[&position], &editions[0].chapters[&position]);
            let memo = Memo {
                basis: self.basis(position, read),
                has_script: read.text.script.is_some(),
                warnings: read.sink.entries(),
                late_warnings: is_finished.then(|| read.late.entries()),
                picture_files: chapter.inventory.picture_files.clone(),
                numbers: Numbers::of(chapter),
                tally: Coverage::of([chapter], self.project).tally(),
                standings,
                yields,
                figures,
            };
            (position, Arc::new(memo))
        };
        written.map(memo).collect()
    }
}
