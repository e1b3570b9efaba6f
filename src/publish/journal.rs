//! Changes many files as one: stage them all, write a journal, then rename each into place.
//!
//! Before the journal exists nothing visible has changed; once it does, any later command can finish the job.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::ledger::LEDGER;
use super::{REPORT, STATE, is_output_name, output_folders};
use crate::cache::Key;
use crate::source::{Error, Result};

const JOURNAL: &str = ".companion/journal.json";
const STAGED_PREFIX: &str = ".companion-staged-";

#[derive(Default, Serialize, Deserialize)]
struct Journal {
    written: Vec<String>,
    removed: Vec<String>,
}

pub struct Transaction<'a> {
    root: &'a Path,
    journal: Journal,
    committed: bool,
}

/// A file is staged in its own folder, since a rename cannot cross file systems.
fn staged(root: &Path, name: &str) -> PathBuf {
    root.join(name).with_file_name(format!("{STAGED_PREFIX}{}", Key::of_bytes(name.as_bytes())))
}

fn stage(root: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let path = staged(root, name);
    if root.join(name).is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::File::create_new(path)?.write_all(bytes)
}

fn unwritable(name: &str, cause: io::Error) -> Error {
    Error::new(format!("cannot write {name}: {cause}")).note("the last good report is untouched")
}

impl<'a> Transaction<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, journal: Journal::default(), committed: false }
    }

    /// A file that already holds `bytes` is not touched.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.root.join(name);
        let has_length = path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64);
        if has_length && std::fs::read(path).is_ok_and(|present| present == bytes) {
            return Ok(());
        }
        self.journal.written.push(name.to_owned());
        stage(self.root, name, bytes).map_err(|cause| unwritable(name, cause))
    }

    pub fn remove(&mut self, name: &str) {
        self.journal.removed.push(name.to_owned());
    }

    pub fn commit(mut self) -> Result<()> {
        if self.journal.written.is_empty() && self.journal.removed.is_empty() {
            return Ok(());
        }
        let bytes = serde_json::to_vec(&self.journal).expect("plain data is JSON");
        stage(self.root, JOURNAL, &bytes)
            .and_then(|()| std::fs::rename(staged(self.root, JOURNAL), self.root.join(JOURNAL)))
            .map_err(|cause| unwritable(JOURNAL, cause))?;
        self.committed = true;
        self.journal.apply(self.root)
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.committed {
            sweep(self.root);
        }
    }
}

impl Journal {
    /// Can be repeated from any point: a file that is no longer there has already been dealt with.
    fn apply(&self, root: &Path) -> Result<()> {
        let settle = |name: &str, outcome: io::Result<()>| match outcome {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::new(format!("cannot finish publishing {name}: {cause}")))
            }
            _ => Ok(()),
        };
        // Removals come first: where names ignore case, a renamed chapter's old file is its new one.
        for name in self.removed.iter().filter(|name| is_output_name(name)) {
            settle(name, std::fs::remove_file(root.join(name)))?;
        }
        for name in self.written.iter().filter(|name| is_output_name(name) || *name == LEDGER) {
            settle(name, std::fs::rename(staged(root, name), root.join(name)))?;
        }
        let is_emptied = |folder: &String| self.removed.iter().any(|name| name.starts_with(&format!("{folder}/")));
        for folder in output_folders().filter(|folder| folder.starts_with(REPORT) && is_emptied(folder)) {
            // This fails, as it should, while anything is left in the folder.
            let _ = std::fs::remove_dir(root.join(folder));
        }
        settle(JOURNAL, std::fs::remove_file(root.join(JOURNAL)))
    }
}

pub fn recover(root: &Path) -> Result<()> {
    if let Ok(bytes) = std::fs::read(root.join(JOURNAL)) {
        serde_json::from_slice::<Journal>(&bytes).unwrap_or_default().apply(root)?;
    }
    sweep(root);
    Ok(())
}

/// Removes files that were staged and never committed.
fn sweep(root: &Path) {
    let entries = output_folders().chain([STATE.to_owned()]).filter_map(|folder| root.join(folder).read_dir().ok());
    for entry in
        entries.flatten().flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with(STAGED_PREFIX))
    {
        let _ = std::fs::remove_file(entry.path());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovery_finishes_a_journal_from_any_point() {
        let names = ["report/a.html", "report/b.pdf", "figures/c.svg"];
        for already_renamed in 0..=names.len() {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            for name in names.iter().chain(&["figures/old.svg", JOURNAL]) {
                std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
                std::fs::write(root.join(name), "old").unwrap();
            }
            names.iter().for_each(|name| stage(root, name, b"new").unwrap());
            let journal = Journal { written: names.map(String::from).into(), removed: vec!["figures/old.svg".into()] };
            std::fs::write(root.join(JOURNAL), serde_json::to_vec(&journal).unwrap()).unwrap();
            for name in &names[..already_renamed] {
                std::fs::rename(staged(root, name), root.join(name)).unwrap();
            }
            recover(root).unwrap();
            assert_eq!(names.map(|name| std::fs::read_to_string(root.join(name)).unwrap()), ["new"; 3]);
            assert!(!root.join("figures/old.svg").exists() && !root.join(JOURNAL).exists());
        }
    }

    #[test]
    fn staged_files_without_a_journal_are_discarded() {
        let folder = tempfile::tempdir().unwrap();
        stage(folder.path(), "report/a.html", b"half").unwrap();
        recover(folder.path()).unwrap();
        assert_eq!(folder.path().join(REPORT).read_dir().unwrap().count(), 0);
    }
}
