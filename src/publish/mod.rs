//! Puts a finished build in place, so that every file is whole at every moment and no file of the user's is removed.

mod journal;
mod ledger;
mod owned;

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::path::Path;

pub use ledger::Ledger;
use ledger::{Entry, LEDGER};
pub use owned::Owned;
use owned::{OWNED_LIST, is_figure, is_output_name, listed};

use crate::cache::Key;
use crate::process::uninterrupted;
use crate::progress::Progress;
use crate::source::{Error, Result};
use journal::Transaction;

/// The folder for the cache and the records. Nothing in it is needed, and git ignores it.
pub const STATE: &str = ".companion";
pub const FIGURES: &str = "figures";
pub const REPORT: &str = "report";
pub const STUDENT_REPORT: &str = "report/student";

/// Every folder that holds outputs, each before the one that it is in.
fn output_folders() -> impl Iterator<Item = String> {
    const IN_EDITION: [&str; 9] =
        ["/slides", "/sheets", "/latex", "/site/assets", "/site/notes", "/site/slides", "/site/sheets", "/site", ""];
    let of_edition = |edition| IN_EDITION.map(|folder| format!("{edition}{folder}"));
    [STUDENT_REPORT, REPORT].into_iter().flat_map(of_edition).chain([FIGURES.to_owned()])
}

/// A file under `figures/` or `report/`.
pub struct Output {
    pub name: String,
    /// For a page: the hash of what it is made from, and the version of any program besides this that makes it.
    pub recipe: Option<(Key, String)>,
    pub content: Content,
}

pub enum Content {
    Made(Vec<u8>),
    /// The file in place is already what the recipe gives.
    Current,
    /// This build was not asked for it. It stays only if it is not out of date.
    Skipped,
}

/// Holds the project against other builds, until it is dropped or the process ends.
pub struct Lock(#[expect(dead_code, reason = "the open file is the lock")] File);

/// Locks the project's folder itself, which needs nothing to be written.
pub fn lock(root: &Path, progress: &dyn Progress) -> Result<Lock> {
    let unlockable = |cause| Error::new(format!("cannot open the project at {}: {cause}", root.display()));
    let folder = File::open(root).map_err(unlockable)?;
    if matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) {
        progress.say("Waiting for another build of this project to finish.");
        folder.lock().map_err(unlockable)?;
    }
    Ok(Lock(folder))
}

/// Completes a publication that was cut short, or clears away one that never began.
pub fn recover(root: &Path, _: &Lock) -> Result<()> {
    uninterrupted(|| journal::recover(root))
}

/// Creates the state folder, if that is possible; a build without it is only slower.
pub fn prepare_state(root: &Path) {
    let ignore = root.join(STATE).join(".gitignore");
    if !ignore.exists() {
        let _ = std::fs::create_dir_all(root.join(STATE)).and_then(|()| std::fs::write(ignore, "*\n"));
    }
}

/// Writes the outputs that changed and removes those that are gone. Returns the names of the removed.
pub fn publish(root: &Path, outputs: &[Output], ledger: &Ledger, _: &Lock) -> Result<Vec<String>> {
    uninterrupted(|| replace_outputs(root, outputs, ledger))
}

fn replace_outputs(root: &Path, outputs: &[Output], ledger: &Ledger) -> Result<Vec<String>> {
    let mut transaction = Transaction::new(root);
    let mut next = Ledger::default();
    let earlier = Owned::of(root, ledger);
    for Output { name, recipe, content } in outputs {
        let entry = match (content, recipe) {
            (Content::Made(bytes), _) => {
                if !earlier.may_replace(name) && std::fs::read(root.join(name)).is_ok_and(|found| found != *bytes) {
                    let error = Error::new(format!("this build would replace {name}, which companion did not write"));
                    return Err(error.hint("move that file, or rename the chapter or plot of the same name"));
                }
                transaction.write(name, bytes)?;
                Some(Entry::new(bytes, recipe.as_ref()))
            }
            (Content::Current, _) => ledger.entry(name).cloned(),
            (Content::Skipped, recipe) => ledger
                .entry(name)
                .filter(|entry| recipe.as_ref().is_some_and(|(stamp, _)| entry.has_stamp(*stamp)))
                .cloned(),
        };
        next.insert(name, entry);
    }
    let gone = |name: &&String| next.entry(name).is_none() && earlier.may_remove(name);
    let removed: Vec<String> = earlier.names.iter().filter(gone).cloned().collect();
    removed.iter().for_each(|name| transaction.remove(name));
    let owned: BTreeSet<String> = outputs
        .iter()
        .filter(|output| !output.name.starts_with(&format!("{STUDENT_REPORT}/")))
        .filter(|output| !matches!(output.content, Content::Skipped) || earlier.may_replace(&output.name))
        .map(|output| format!("{}\n", output.name))
        .collect();
    transaction.write(OWNED_LIST, owned.into_iter().collect::<String>().as_bytes())?;
    transaction.write(LEDGER, &next.to_bytes())?;
    transaction.commit()?;
    Ok(removed)
}

/// The tracked files that differ from `outputs`, each with how.
pub fn differences(root: &Path, outputs: &[Output]) -> Vec<(String, &'static str)> {
    let tracked = || outputs.iter().filter(|output| output.recipe.is_none());
    let compare = |output: &Output| match (std::fs::read(root.join(&output.name)), &output.content) {
        (Err(_), _) => Some((output.name.clone(), "is missing")),
        (Ok(found), Content::Made(bytes)) if !same_but_for_line_ends(&found, bytes) => {
            Some((output.name.clone(), "is out of date"))
        }
        _ => None,
    };
    let is_left_over =
        |name: &String| is_figure(name) && root.join(name).exists() && tracked().all(|output| output.name != *name);
    let left_over = listed(root).into_iter().filter(is_left_over).map(|name| (name, "is no longer produced"));
    tracked().filter_map(compare).chain(left_over).collect()
}

/// Git may check a text file out with CRLF.
fn same_but_for_line_ends(found: &[u8], made: &[u8]) -> bool {
    found == made || std::str::from_utf8(found).is_ok_and(|text| text.replace("\r\n", "\n").as_bytes() == made)
}
