//! The chapters of one edition, taken through each pass in order. One that was not read repeats its trace instead.

use serde::{Deserialize, Serialize};

use super::checks::Uses;
use super::citations::Cited;
use super::index::{Deed, Index};
use crate::cache::Key;
use crate::document::{Chapter, Materials};
use crate::project::ChapterFile;
use crate::source::Diagnostics;

#[allow(clippy::large_enum_variant, reason = "there is one for each chapter")]
pub enum Member<'a> {
    /// As it was bound, with the materials and the sink that are its own.
    Read(Chapter, &'a Materials<'a>, &'a Diagnostics),
    Recalled(&'a Trace),
}

/// All that a chapter gave to the rest of its edition, and took from it.
#[derive(Default, Serialize, Deserialize)]
pub struct Trace {
    pub(super) passes: Vec<Vec<Deed>>,
    pub(super) cited: Cited,
    /// A hash of what the other chapters' citations do to its own.
    pub(super) bearing: Option<Key>,
    pub(super) uses: Uses,
    /// The positions of the checks in its table.
    pub(super) checks: Vec<usize>,
    /// The other chapters that its exercises refer to.
    pub lenders: Vec<String>,
    /// The other chapter that holds the book's one list of references.
    pub home: Option<String>,
}

/// Chapters, by position, that have to be read before the edition can be resolved.
#[derive(Default)]
pub struct Unread {
    /// They would not come out as they did.
    pub outdated: Vec<usize>,
    /// Another chapter needs something of theirs.
    pub needed: Vec<usize>,
}

pub struct Live<'a> {
    pub file: &'a ChapterFile,
    pub chapter: Chapter,
    pub materials: &'a Materials<'a>,
    pub sink: &'a Diagnostics,
    pub trace: Trace,
}

#[allow(clippy::large_enum_variant, reason = "there is one for each chapter")]
pub enum Seat<'a> {
    Live(Live<'a>),
    Recalled(&'a Trace),
}

impl Seat<'_> {
    pub fn trace(&self) -> &Trace {
        match self {
            Self::Live(live) => &live.trace,
            Self::Recalled(trace) => trace,
        }
    }
}

pub struct Book<'a> {
    pub files: &'a [ChapterFile],
    pub seats: Vec<Seat<'a>>,
    pub unread: Unread,
    index: Index,
    passes_made: usize,
}

impl<'a> Book<'a> {
    pub fn new(files: &'a [ChapterFile], members: Vec<Member<'a>>) -> Self {
        let seat = |(file, member)| match member {
            Member::Read(chapter, materials, sink) => {
                Seat::Live(Live { file, chapter, materials, sink, trace: Trace::default() })
            }
            Member::Recalled(trace) => Seat::Recalled(trace),
        };
        let seats: Vec<_> = files.iter().zip(members).map(seat).collect();
        let deeds = seats.iter().flat_map(|seat| &seat.trace().passes).flatten();
        let index =
            Index::with_capacity(deeds.filter(|deed| matches!(deed, Deed::Claim(..) | Deed::Fresh(..))).count());
        Self { files, seats, unread: Unread::default(), index, passes_made: 0 }
    }

    /// Every build must make the same passes, since a trace knows them by their order.
    pub fn pass(&mut self, mut work: impl FnMut(&mut Live<'a>, &mut Index)) {
        for (position, (file, seat)) in self.files.iter().zip(&mut self.seats).enumerate() {
            self.index.turn_to(&file.name, position);
            match seat {
                Seat::Live(live) => {
                    work(live, &mut self.index);
                    live.trace.passes.push(self.index.take_log());
                }
                Seat::Recalled(trace) if self.index.replay(&trace.passes[self.passes_made]) => {}
                Seat::Recalled(_) => self.unread.outdated.push(position),
            }
        }
        self.unread.needed.append(&mut self.index.needed);
        self.passes_made += 1;
    }

    /// Gives each chapter's trace what `now` finds for it. One that is not read is outdated if it had something else.
    pub fn settle<T: PartialEq>(
        &mut self,
        now: impl Fn(&Trace) -> T,
        had: impl Fn(&Trace) -> &T,
        give: impl Fn(&mut Trace, T),
    ) {
        for (position, seat) in self.seats.iter_mut().enumerate() {
            let found = now(seat.trace());
            match seat {
                Seat::Live(live) => give(&mut live.trace, found),
                Seat::Recalled(trace) if *had(trace) == found => {}
                Seat::Recalled(_) => self.unread.outdated.push(position),
            }
        }
    }

    pub fn finish(self) -> Result<Vec<Option<(Chapter, Trace)>>, Unread> {
        if !self.unread.outdated.is_empty() || !self.unread.needed.is_empty() {
            return Err(self.unread);
        }
        let resolved = |seat| if let Seat::Live(live) = seat { Some((live.chapter, live.trace)) } else { None };
        Ok(self.seats.into_iter().map(resolved).collect())
    }
}
