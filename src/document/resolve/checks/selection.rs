//! Which references each chapter lists, in one edition.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::document::Edition;
use crate::document::printed::{Address, Origin};
use crate::document::tree::Chapter;
use crate::findings::ValuePath;
use crate::project::{Project, Reference};

type Addresses<'a> = BTreeSet<&'a Address>;

/// The project's checks, each known by its position.
pub struct Checks<'a> {
    list: Vec<&'a [Reference]>,
    by_run: HashMap<&'a String, Vec<usize>>,
    edition: Edition,
}

/// What one chapter has to do with the checks.
#[derive(Default, Serialize, Deserialize)]
pub struct Uses {
    /// The checks that it may list, each with whether it prints one of their values.
    candidates: Vec<(usize, bool)>,
    /// In the student edition, the values that it shows and those that it uses without showing them.
    readable: Vec<Address>,
    unseen: Vec<Address>,
}

/// The checks on values that some chapter prints, and on values that students do not get.
pub struct Shown {
    printed: HashSet<usize>,
    withheld: HashSet<usize>,
}

impl<'a> Checks<'a> {
    pub fn of(project: &'a Project, edition: Edition) -> Self {
        let list = project.references.iter().as_slice().chunk_by(are_described_together).collect_vec();
        let by_run = list.iter().enumerate().map(|(position, check)| (&check[0].run, position)).into_group_map();
        Self { list, by_run, edition }
    }

    fn of_run(&self, run: &String) -> impl Iterator<Item = usize> {
        self.by_run.get(run).into_iter().flatten().copied()
    }

    /// Those that bear on one of `addresses`.
    fn bearing_on<'b>(&self, addresses: impl IntoIterator<Item = &'b Address>) -> HashSet<usize> {
        let bears = |at: &Address, check: usize| self.list[check].iter().any(|reference| at.overlaps(reference));
        addresses.into_iter().flat_map(|at| self.of_run(&at.run).filter(move |check| bears(at, *check))).collect()
    }

    /// Any value could be an answer, so students are told only of checks on values that their text prints.
    pub fn uses(&self, chapter: &Chapter) -> Uses {
        let here: Addresses = readable(chapter).collect();
        let (printed, is_full) = (self.bearing_on(here.iter().copied()), self.edition == Edition::Full);
        let may_list = |check: &usize| match &self.list[*check][0] {
            _ if is_full => true,
            Reference { what: None, run, path, .. } => gives_away(&here, run, path),
            _ => printed.contains(check),
        };
        let of_its_runs = chapter.inventory.runs.iter().flat_map(|run| self.of_run(run)).sorted();
        let for_students = |addresses: Addresses| addresses.into_iter().filter(|_| !is_full).cloned().collect();
        Uses {
            candidates: of_its_runs.filter(may_list).map(|check| (check, printed.contains(&check))).collect(),
            unseen: for_students(unseen(chapter).collect()),
            readable: for_students(here),
        }
    }

    pub fn shown(&self, book: &[&Uses]) -> Shown {
        let printed = book.iter().flat_map(|uses| &uses.candidates).filter(|(_, is_printed)| *is_printed);
        let in_book: Addresses = book.iter().flat_map(|uses| &uses.readable).collect();
        let unseen = book.iter().flat_map(|uses| &uses.unseen);
        Shown {
            printed: printed.map(|(check, _)| *check).collect(),
            withheld: self.bearing_on(unseen.filter(|at| !gives_away(&in_book, &at.run, &at.path))),
        }
    }

    pub fn listed(&self, uses: &Uses, shown: &Shown) -> Vec<usize> {
        let is_listed = |(check, is_printed): &&(usize, bool)| match (&self.list[*check][0].what, self.edition) {
            (None, _) => true,
            (Some(_), Edition::Full) => *is_printed || !shown.printed.contains(check),
            // Its words speak of all its values, so they could tell of one that only a solution prints.
            (Some(_), Edition::Student) => !shown.withheld.contains(check),
        };
        uses.candidates.iter().filter(is_listed).map(|(check, _)| *check).collect()
    }

    pub fn references(&self, checks: &[usize]) -> Vec<&'a Reference> {
        checks.iter().flat_map(|check| self.list[*check]).collect()
    }
}

/// The values that a reader of the chapter is shown as they are, but for rounding.
fn readable(chapter: &Chapter) -> impl Iterator<Item = &Address> {
    chapter.values().filter_map(|(_, printed)| if let Origin::Exact(at) = &printed.origin { Some(at) } else { None })
}

/// The values that the chapter uses without showing them: in another edition, or in a condition.
fn unseen(chapter: &Chapter) -> impl Iterator<Item = &Address> {
    let hidden = chapter.printed.iter().enumerate().filter(|(index, _)| !chapter.inventory.values.contains(index));
    hidden.map(|(_, printed)| printed).chain(&chapter.indirect).flat_map(|printed| printed.origin.addresses())
}

/// Whether both come from one check that has a `what`.
fn are_described_together(one: &Reference, next: &Reference) -> bool {
    let place = |it: &'_ Reference| it.what.as_ref().map(|what| what.span.place());
    one.what.is_some() && place(one) == place(next)
}

/// Whether all of a value is among `shown`.
fn gives_away(shown: &Addresses, run: &str, path: &ValuePath) -> bool {
    path.and_holders().any(|path| shown.contains(&Address { run: run.to_owned(), path }))
}
