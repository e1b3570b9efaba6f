//! Reads the chapters that are due, and finds which others they put out of date or need.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::Halt;
use super::memo::{Memo, Standing};
use super::session::Session;
use super::texts::MOST_PARSED;
use crate::cache::Key;
use crate::document::{self, Chapter, ChapterText, Materials, Medium, Member, Syntax, Trace, Unread};
use crate::html::Listed;
use crate::source::Diagnostics;

/// A chapter that has been read.
pub struct Read<'a> {
    pub text: Arc<ChapterText>,
    pub materials: Materials<'a>,
    pub sink: Diagnostics,
    /// For what is found only when a file is finished.
    pub late: Diagnostics,
}

pub struct Resolved<'a> {
    /// The chapters that have to be written, by position. Those that lend to them are read too.
    pub due: BTreeSet<usize>,
    pub read: BTreeMap<usize, Read<'a>>,
    pub editions: Vec<Arranged>,
}

/// One edition.
pub struct Arranged {
    /// Of each chapter that has been read.
    pub chapters: BTreeMap<usize, Chapter>,
    /// Of each that is due.
    pub standings: BTreeMap<usize, Standing>,
    pub lenders: BTreeMap<usize, Vec<usize>>,
    pub contents: Vec<Listed>,
}

/// The chapters that could not be left as they are, or those that could not be left unread.
type Attempt<T> = Result<T, Unread>;

struct Resolver<'s, 'a> {
    session: &'s Session<'a>,
    memos: &'s [Option<Arc<Memo>>],
    positions: HashMap<&'a str, usize>,
    due: BTreeSet<usize>,
    read: BTreeMap<usize, Read<'a>>,
    bound: BTreeMap<usize, Chapter>,
}

/// `memos` are those that hold, as far as each chapter alone can tell. Every other chapter must be among the `due`.
pub fn resolve<'a>(
    session: &Session<'a>,
    memos: &[Option<Arc<Memo>>],
    due: BTreeSet<usize>,
    sink: &Diagnostics,
) -> Result<Resolved<'a>, Halt> {
    let positions = session.project.chapters.iter().zip(0..).map(|(file, position)| (file.name.as_str(), position));
    let (positions, read, bound) = (positions.collect(), BTreeMap::new(), BTreeMap::new());
    let mut resolver = Resolver { session, memos, positions, due, read, bound };
    let mut needed = Vec::new();
    loop {
        resolver.read(needed, sink)?;
        let said: BTreeMap<_, _> = resolver.read.keys().map(|position| (*position, Diagnostics::default())).collect();
        match (0..session.editions.len()).map(|edition| resolver.edition(edition, &said, sink)).try_collect() {
            Ok(editions) => {
                resolver.read.iter().for_each(|(position, read)| read.sink.extend(&said[position].entries()));
                return Ok(Resolved { due: resolver.due, read: resolver.read, editions });
            }
            Err(unread) => {
                let is_new = |position| !resolver.read.contains_key(position);
                assert!(!unread.outdated.is_empty() || unread.needed.iter().any(is_new), "each attempt reads more");
                resolver.due.extend(unread.outdated);
                needed = unread.needed;
            }
        }
    }
}

impl Resolver<'_, '_> {
    /// Reads and binds what is due or `needed`, and has not been read.
    fn read(&mut self, needed: Vec<usize>, sink: &Diagnostics) -> Result<(), Halt> {
        let unread =
            self.due.iter().copied().chain(needed).filter(|it| !self.read.contains_key(it)).unique().collect_vec();
        unread.chunks(MOST_PARSED).try_for_each(|positions| self.bind(positions, sink))?;
        // With a chapter missing, every reference into it would be an error.
        if unread.iter().all(|position| self.read.contains_key(position)) { Ok(()) } else { Err(Halt::reported()) }
    }

    fn bind(&mut self, unread: &[usize], sink: &Diagnostics) -> Result<(), Halt> {
        let Session { project, texts, materials, cells, .. } = self.session;
        let parsed: Vec<_> =
            unread.par_iter().map(|&position| texts.take(project, position)).collect::<Result<_, _>>()?;
        let branches = parsed.iter().map(|_| materials.branch()).collect_vec();
        let readable =
            parsed.iter().zip(&branches).filter_map(|((syntax, own), branch)| Some((syntax.as_ref()?, branch, own)));
        let bound = document::bind(&readable.collect_vec(), materials, cells);
        parsed.iter().for_each(|(_, own)| sink.extend(&own.entries()));
        let mut bound = bound.into_iter();
        for (&position, (syntax, sink), materials) in itertools::izip!(unread, parsed, branches) {
            let Some(Syntax { text, .. }) = syntax else { continue };
            self.bound.extend(bound.next().map(|chapter| (position, chapter)));
            self.read.insert(position, Read { text, materials, sink, late: Diagnostics::default() });
        }
        Ok(())
    }

    /// Of a chapter that is not due.
    fn recalled(&self, position: usize, edition: usize) -> &Standing {
        &self.memos[position].as_ref().expect("a chapter with no memo is due").standings[edition]
    }

    /// Each chapter's faults go to its entry in `said`, if the edition was asked for.
    fn edition(
        &mut self,
        edition: usize,
        said: &BTreeMap<usize, Diagnostics>,
        sink: &Diagnostics,
    ) -> Attempt<Arranged> {
        let (which, wanted) = self.session.editions[edition];
        let unheard: BTreeMap<_, _> = said.keys().map(|position| (*position, Diagnostics::default())).collect();
        // With every chapter due, no attempt follows this one.
        let is_last_use = self.due.len() == self.memos.len() && edition + 1 == self.session.editions.len();
        let mut bound = if is_last_use { std::mem::take(&mut self.bound) } else { self.bound.clone() };
        let member = |position| match self.read.get(&position).zip(bound.remove(&position)) {
            Some((read, chapter)) => {
                Member::Read(chapter, &read.materials, &if wanted { said } else { &unheard }[&position])
            }
            None => Member::Recalled(&self.recalled(position, edition).trace),
        };
        let has_failed = said.values().chain([sink]).any(|sink| sink.stop_on_error().is_err());
        let resolved =
            document::resolve((0..self.memos.len()).map(member).collect(), which, &self.session.materials, has_failed)?;

        let (mut chapters, mut standings, mut outdated) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for (position, (chapter, trace)) in resolved.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?))) {
            if self.due.contains(&position) {
                let is_broken = unheard[&position].stop_on_error().is_err();
                standings.insert(position, Standing { is_broken, ..self.standing(position, &chapter, trace) });
            } else if Key::of("trace", &trace) != Key::of("trace", &self.recalled(position, edition).trace) {
                outdated.push(position);
            }
            chapters.insert(position, chapter);
        }
        if !outdated.is_empty() {
            return Err(Unread { outdated, needed: Vec::new() });
        }
        self.surround(edition, chapters, standings)
    }

    fn standing(&self, position: usize, chapter: &Chapter, trace: Trace) -> Standing {
        let read = &self.read[&position];
        let title = document::for_medium(&chapter.title_only(), (&[], 0), Medium::Html, &read.materials);
        let listed = Listed::of(title.as_ref().unwrap_or(chapter), &read.materials);
        let version = Key::of("version", &(self.session.basis(position, read), &trace));
        Standing { trace, listed, version, surroundings: None, is_broken: false }
    }

    /// Settles what each chapter's files show of the others.
    fn surround(
        &self,
        edition: usize,
        chapters: BTreeMap<usize, Chapter>,
        mut standings: BTreeMap<usize, Standing>,
    ) -> Attempt<Arranged> {
        let standing = |position| standings.get(&position).unwrap_or_else(|| self.recalled(position, edition));
        let everyone = 0..self.memos.len();
        let contents = everyone.clone().map(|position| standing(position).listed.clone()).collect_vec();
        let (contents_key, borrows) = (Key::of("contents", &contents), self.session.writers.borrow());
        let (mut unread, mut lenders, mut surroundings) = (Unread::default(), BTreeMap::new(), Vec::new());
        for position in everyone {
            let Trace { lenders: names, home, .. } = &standing(position).trace;
            let names = names.iter().chain(home).filter(|_| borrows);
            let own = names.map(|name| self.positions[name.as_str()]).sorted().dedup().collect_vec();
            let versions = own.iter().map(|lender| standing(*lender).version).collect_vec();
            let key = Some(Key::of("surroundings", &(contents_key, versions)));
            if self.due.contains(&position) {
                unread.needed.extend(own.iter().filter(|lender| !chapters.contains_key(lender)));
                lenders.insert(position, own);
                surroundings.push(key);
            } else if standing(position).surroundings != key {
                unread.outdated.push(position);
            }
        }
        standings.values_mut().zip(surroundings).for_each(|(standing, key)| standing.surroundings = key);
        let is_settled = unread.outdated.is_empty() && unread.needed.is_empty();
        if is_settled { Ok(Arranged { chapters, standings, lenders, contents }) } else { Err(unread) }
    }
}
