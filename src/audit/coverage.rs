//! How many of the printed numbers are checked.

use std::collections::HashSet;

use crate::document::{Address, Chapter, Origin, Printed};
use crate::project::Project;
use crate::source::Span;

/// Each number counts once a chapter. Parameters are settings, not results, and do not count.
pub struct Coverage {
    pub checked: usize,
    pub unchecked: Vec<Printed>,
    /// The cells whose outputs were saved with their notebooks, and not recomputed.
    pub saved_cells: Vec<Span>,
}

impl Coverage {
    pub fn of<'a>(chapters: impl IntoIterator<Item = &'a Chapter>, project: &Project) -> Self {
        let mut coverage = Self { checked: 0, unchecked: Vec::new(), saved_cells: Vec::new() };
        for chapter in chapters {
            coverage.saved_cells.extend(chapter.saved_cells.iter().cloned());
            let mut seen = HashSet::new();
            for (_, printed) in chapter.values().filter(|(_, printed)| is_result(printed)) {
                let (name, is_checked) = match &printed.origin {
                    Origin::Exact(address) => (address.to_string(), address.references(project).next().is_some()),
                    Origin::Derived(_) | Origin::Kernel => {
                        (format!("{} = {}", printed.expression, printed.value), false)
                    }
                };
                match (seen.insert(name), is_checked) {
                    (false, _) => {}
                    (true, true) => coverage.checked += 1,
                    (true, false) => coverage.unchecked.push(printed.clone()),
                }
            }
        }
        coverage
    }

    pub fn tally(&self) -> Tally {
        Tally { checked: self.checked, total: self.checked + self.unchecked.len() }
    }
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    pub checked: usize,
    pub total: usize,
}

fn is_result(printed: &Printed) -> bool {
    let is_computed =
        matches!(printed.origin, Origin::Kernel) || !printed.origin.addresses().iter().all(Address::is_parameter);
    printed.shown.has_number() && is_computed
}
