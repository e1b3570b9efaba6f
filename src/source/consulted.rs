//! The files that something was made from, each as it was when it was read.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Result, Source, read_bytes};
use crate::cache::Key;

/// By path, the short hash of what was read; zero if there was nothing to read.
#[derive(Default)]
pub struct Consulted(Mutex<BTreeMap<String, u128>>);

impl Consulted {
    fn files(&self) -> MutexGuard<'_, BTreeMap<String, u128>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A file that changed between two looks gets a hash that no file has.
    fn note(&self, name: &str, hash: u128) {
        let mut files = self.files();
        let known = files.entry(name.to_owned()).or_insert(hash);
        *known = if *known == hash { hash } else { 1 };
    }

    pub fn bytes(&self, root: &Path, name: &str) -> Result<Vec<u8>> {
        let bytes = read_bytes(root, name);
        self.note(name, bytes.as_ref().map_or(0, |bytes| Key::of_bytes(bytes).short()));
        bytes
    }

    pub fn text(&self, root: &Path, name: &str) -> Result<Arc<Source>> {
        Source::decode(name, &self.bytes(root, name)?)
    }

    /// For a file that is read next if it is there.
    pub fn exists(&self, root: &Path, name: &Path) -> bool {
        let exists = root.join(name).exists();
        if !exists {
            self.note(&name.to_string_lossy(), 0);
        }
        exists
    }

    pub fn list(&self) -> Vec<(String, u128)> {
        self.files().iter().map(|(name, hash)| (name.clone(), *hash)).collect()
    }
}
