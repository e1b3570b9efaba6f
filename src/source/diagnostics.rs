//! The one sink into which every stage of a build reports.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Error, Result, Span};

/// How many errors are shown, and how many warnings; the rest are counted.
const MOST_SHOWN: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Severity {
    /// A warning that `--strict` lets pass, since released projects that earn it must go on building.
    Advice,
    Warning,
    Error,
}

/// A file's name, and an offset in it.
type Place = (String, usize);

fn place_of(error: &Error) -> Option<Place> {
    error.span().map(Span::place)
}

pub type Entries = Vec<(Severity, Error)>;

#[derive(Default)]
pub struct Diagnostics(Mutex<State>);

#[derive(Default)]
struct State {
    entries: Entries,
    /// A fault in a loop, or in both editions, is met many times and told once.
    seen: HashSet<(Severity, Option<Place>, String)>,
    files: Vec<String>,
}

/// What a build has to say, each part in source order and ready to be shown.
#[derive(Default)]
pub struct Report {
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

impl Diagnostics {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, severity: Severity, error: Error) {
        let mut state = self.state();
        for error in error.split() {
            if state.seen.insert((severity, place_of(&error), error.message().to_owned())) {
                state.entries.push((severity, error));
            }
        }
    }

    pub fn extend<'a>(&self, entries: impl IntoIterator<Item = &'a (Severity, Error)>) {
        entries.into_iter().for_each(|(severity, error)| self.add(*severity, error.clone()));
    }

    pub fn error(&self, error: Error) {
        self.add(Severity::Error, error);
    }

    pub fn warn(&self, warning: Error) {
        self.add(Severity::Warning, warning);
    }

    /// The value, if there is one; otherwise the error is reported, and the caller carries on without.
    pub fn accept<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    /// Makes a warning of a fault that has a stand-in, if the text that it is in is forgiven such faults.
    pub fn forgive(&self, fault: Error) -> Result<()> {
        if !fault.span().is_some_and(|span| span.source.is_forgiven()) {
            return Err(fault);
        }
        self.warn(fault);
        Ok(())
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.state().entries.iter().filter(|(found, _)| *found == severity).count()
    }

    /// Ends the build here if anything so far was an error.
    pub fn stop_on_error(&self) -> Result<()> {
        if self.count(Severity::Error) > 0 { Err(Error::reported()) } else { Ok(()) }
    }

    /// The order of the book's files. Any others come before them, by name.
    pub fn order_files(&self, names: impl IntoIterator<Item = String>) {
        self.state().files = names.into_iter().collect();
    }

    /// Everything so far, in source order, whichever thread was quickest.
    pub fn entries(&self) -> Entries {
        let State { entries, files, seen } = &*self.state();
        let is_also_warning = |(severity, error): &&(Severity, Error)| {
            *severity == Severity::Advice
                && seen.contains(&(Severity::Warning, place_of(error), error.message().into()))
        };
        let order = |(_, error): &(Severity, Error)| {
            let place = place_of(error).map(|place| (files.iter().position(|name| *name == place.0), place));
            (place, error.message().to_owned())
        };
        entries.iter().filter(|entry| !is_also_warning(entry)).cloned().sorted_by_cached_key(order).collect()
    }

    pub fn report(&self) -> Report {
        let entries = self.entries();
        let shown = |severities: &[Severity], noun: &str, render: fn(&Error) -> String| {
            let found = entries.iter().filter(|(found, _)| severities.contains(found)).collect_vec();
            let rest = found.len().saturating_sub(MOST_SHOWN);
            let count = (rest > 0).then(|| format!("… and {rest} more {noun}{}.", if rest == 1 { "" } else { "s" }));
            found.iter().take(MOST_SHOWN).map(|(_, error)| render(error)).chain(count).collect()
        };
        Report {
            warnings: shown(&[Severity::Advice, Severity::Warning], "warning", Error::as_warning),
            errors: shown(&[Severity::Error], "error", Error::to_string),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{Source, all};

    #[test]
    fn errors_come_once_each_in_the_order_of_the_book_and_past_fifty_are_counted() {
        let (first, second) = (Source::new("z.md", &"a\n".repeat(60)), Source::new("a.md", "b"));
        let sink = Diagnostics::default();
        sink.order_files(["z.md".to_owned(), "a.md".to_owned()]);
        sink.error(second.span(0..1).error("last"));
        for _ in 0..2 {
            sink.accept(all::<(), ()>((0..60).rev().map(|line| Err(first.span(2 * line..2 * line).error("wrong")))));
        }
        let errors = sink.report().errors;
        assert!(errors[0].contains("z.md:1:1") && errors[49].contains("z.md:50:1"), "{errors:?}");
        assert_eq!(errors[50..], ["… and 11 more errors."]);
    }
}
