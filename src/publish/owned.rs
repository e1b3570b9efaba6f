//! Tells the files that `companion` wrote from the user's own.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use super::{FIGURES, Ledger, REPORT, STUDENT_REPORT, output_folders};
use crate::audit::NUMBERS_FILE;
use crate::figure::SIGNATURE;

/// The names of the files that a full build writes, kept in git so that a fresh clone knows them too.
pub const OWNED_LIST: &str = "report/.outputs";

pub fn is_figure(name: &str) -> bool {
    name.starts_with(&format!("{FIGURES}/"))
}

/// Whether `name` is a file directly in one of the output folders. Names from lists on disk are trusted no further.
pub fn is_output_name(name: &str) -> bool {
    static FOLDERS: LazyLock<BTreeSet<String>> = LazyLock::new(|| output_folders().collect());
    name.rsplit_once('/').is_some_and(|(folder, file)| FOLDERS.contains(folder) && !["", ".", ".."].contains(&file))
}

pub fn listed(root: &Path) -> Vec<String> {
    let list = std::fs::read_to_string(root.join(OWNED_LIST)).unwrap_or_default();
    list.lines().filter(|name| is_output_name(name)).map(str::to_owned).collect()
}

/// What earlier builds may have left in a project.
pub struct Owned<'a> {
    root: &'a Path,
    ledger: &'a Ledger,
    pub names: BTreeSet<String>,
}

impl<'a> Owned<'a> {
    pub fn of(root: &'a Path, ledger: &'a Ledger) -> Self {
        let listed = listed(root);
        let is_page = |name: &&String| !is_figure(name) && *name != NUMBERS_FILE;
        let for_students = listed.iter().filter(is_page).map(|name| name.replacen(REPORT, STUDENT_REPORT, 1));
        let names = for_students.chain(listed.iter().cloned()).chain(ledger.names().cloned());
        Self { root, ledger, names: names.filter(|name| is_output_name(name)).collect() }
    }

    /// Whether any of them lies in `folder`, which ends with a slash.
    pub fn has_any_in(&self, folder: &str) -> bool {
        self.names.iter().any(|name| name.starts_with(folder) && self.root.join(name).exists())
    }

    /// The output that `path` leads to, however it is spelt.
    pub fn name_of(&self, path: &Path) -> Option<&String> {
        let namesakes = self.names.iter().filter(|name| Path::new(name).file_name() == path.file_name());
        namesakes.into_iter().find(|name| same_file::is_same_file(self.root.join(name), path).unwrap_or(false))
    }

    pub fn may_replace(&self, name: &str) -> bool {
        // Where names ignore case, a renamed chapter's old file is its new one.
        let is_renamed = || self.names.iter().any(|old| old.to_lowercase() == name.to_lowercase());
        !self.root.join(name).is_file()
            || name == NUMBERS_FILE
            || self.names.contains(name)
            || self.is_signed(name)
            || is_renamed()
    }

    /// A page must still be the very file that was written, unless the ledger has been lost. Figures travel through
    /// git, so the ledger may not know this version of one.
    pub fn may_remove(&self, name: &str) -> bool {
        let is_unrecorded =
            if is_figure(name) { self.ledger.entry(name).is_none() } else { self.ledger.names().next().is_none() };
        self.root.join(name).is_file()
            && (is_unrecorded || self.ledger.is_intact(self.root, name) || self.is_signed(name))
    }

    fn is_signed(&self, name: &str) -> bool {
        is_figure(name) && std::fs::read_to_string(self.root.join(name)).is_ok_and(|svg| svg.contains(SIGNATURE))
    }
}
