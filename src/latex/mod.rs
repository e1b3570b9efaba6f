//! A LaTeX package of the project's values, plots and tables. `package.sty` is its code; this writes its data.

mod escape;
mod tables;
mod values;

use itertools::Itertools;

pub use tables::{Tabular, tables};
pub use values::printed;

use crate::document::{Address, Chapter, Materials, Origin};

pub const PACKAGE: &str = "companion.sty";

/// What one edition's package may hold.
#[derive(serde::Serialize)]
pub struct Selection(Option<Vec<Address>>);

impl Selection {
    pub const ALL: Self = Self(None);

    /// Any value could be an answer, so students get only those that their text prints.
    pub fn printed_in<'a>(chapters: impl Iterator<Item = &'a Chapter>) -> Self {
        let origins = chapters.flat_map(Chapter::values).map(|(_, printed)| &printed.origin);
        let exact = origins.filter(|origin| matches!(origin, Origin::Exact(_))).flat_map(Origin::addresses);
        Self(Some(exact.cloned().sorted().dedup().collect()))
    }

    fn is_all(&self) -> bool {
        self.0.is_none()
    }

    fn has(&self, Address { run, path }: &Address) -> bool {
        let is_among = |printed: &Vec<Address>| {
            path.and_holders().any(|path| printed.binary_search(&Address { run: run.clone(), path }).is_ok())
        };
        self.0.as_ref().is_none_or(is_among)
    }
}

/// `figures` has the name and the file of each.
pub fn package<'a>(
    materials: &Materials,
    selection: &Selection,
    figures: impl Iterator<Item = (&'a str, &'a str)>,
    tables: &[Tabular],
) -> String {
    let figures = figures.map(|(name, file)| format!("\\companion@define{{figure}}{{{name}}}{{{file}}}\n"));
    let tables = tables.iter().map(Tabular::definition);
    let data = values::definitions(materials, selection).chain(figures).chain(tables);
    format!("{}\n{}", include_str!("package.sty"), data.format(""))
}

/// Makes it a LaTeX error to use a name, and says why.
fn refusal(kind: &str, name: &str, reason: &str) -> String {
    format!("\\companion@refuse{{{kind}}}{{{name}}}{{{reason}}}\n")
}
