//! What a run hands on to those that need it: its values, and the files in its `out_dir`.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::inputs::{Stamped, stamped};
use super::protocol::Need;
use crate::cache::{Cache, Key};
use crate::findings::{Value, Values};
use crate::process::Scratch;
use crate::project::files;
use crate::source::{Error, Result};

pub struct Supply {
    pub run: String,
    /// Changes whenever the run's findings or files do.
    pub key: Key,
    values: Values,
    out_dir: Scratch,
    stamps: Stamped,
}

/// The list of what an `out_dir` held. The files themselves are in the cache, each under its hash.
#[derive(Serialize, Deserialize)]
pub struct Listing {
    /// Where the folder was, which the run's values may mention.
    place: String,
    /// A folder has no hash.
    entries: Vec<(PathBuf, Option<Key>)>,
}

impl Listing {
    pub fn of(out_dir: &Path) -> Result<Self> {
        let hash = |path: PathBuf| {
            let file = out_dir.join(&path);
            Ok((path, file.is_file().then(|| Key::of_file(&file)).transpose()?))
        };
        let entries = contents(out_dir).and_then(|paths| paths.into_iter().map(hash).collect::<io::Result<_>>());
        let entries = entries.map_err(|cause| Error::new(format!("cannot read what it left in `out_dir`: {cause}")))?;
        Ok(Self { place: out_dir.to_string_lossy().into_owned(), entries })
    }

    pub fn key(&self) -> Key {
        Key::of("out_dir", &self.entries)
    }

    pub fn store(&self, out_dir: &Path, cache: &Cache) {
        for (path, key) in &self.entries {
            key.inspect(|key| cache.put_file(*key, &out_dir.join(path)));
        }
    }

    /// A new folder with the same files, if the cache still has every one.
    pub fn restore(&self, cache: &Cache) -> Option<Scratch> {
        let out_dir = Scratch::new().ok()?;
        let restore = |(path, key): &(PathBuf, Option<Key>)| match key {
            Some(key) => cache.copy_file(*key, &out_dir.path().join(path)),
            None => std::fs::create_dir(out_dir.path().join(path)).is_ok(),
        };
        self.entries.iter().all(restore).then_some(out_dir)
    }
}

/// The files and folders under `out_dir`, each folder before what it holds. A link stands for its target.
fn contents(out_dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(out_dir).min_depth(1).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_dir() || entry.file_type().is_file() {
            paths.extend(entry.path().strip_prefix(out_dir).map(Path::to_owned));
        }
        if paths.len() > files::MAX_FILES {
            return Err(io::Error::other(format!("there are more than the limit of {} files", files::MAX_FILES)));
        }
    }
    Ok(paths)
}

impl Supply {
    /// `out_dir` holds what `listing` lists.
    pub fn new(run: &str, key: Key, values: &Values, listing: &Listing, out_dir: Scratch) -> Self {
        let mut values = values.clone();
        values.values_mut().for_each(|value| replace(value, &listing.place, &out_dir.path().to_string_lossy()));
        let stamps = stamped(out_dir.path(), listing.entries.iter().map(|(path, _)| path.clone()));
        Self { run: run.to_owned(), key, values, out_dir, stamps }
    }

    pub fn need(&self) -> Need<'_> {
        Need { name: &self.run, values: &self.values, out_dir: self.out_dir.path() }
    }

    /// The folder is shared by every frame of every run that needs it, so a change would reach some and not others.
    pub fn check_untouched(&self) -> Result<()> {
        let is_touched =
            |(file, stamp): &&(PathBuf, _)| super::Stamp::of(&self.out_dir.path().join(file)) != Some(*stamp);
        self.stamps.iter().find(is_touched).map_or(Ok(()), |(file, _)| {
            let error = Error::new(format!("{} in the `out_dir` of run `{}` was changed", files::name(file), self.run));
            Err(error.hint("only read there; to change a file, copy it to this run's own `out_dir`"))
        })
    }
}

pub fn replace(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::Text(text) => *text = text.replace(old, new),
        Value::List(items) => items.iter_mut().for_each(|item| replace(item, old, new)),
        Value::Map(entries) => entries.values_mut().for_each(|item| replace(item, old, new)),
        _ => {}
    }
}
