//! What the last build on this machine wrote, and from what.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cache::Key;

pub const LEDGER: &str = ".companion/published.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    content: String,
    recipe: Option<(String, String)>,
}

impl Entry {
    pub fn new(bytes: &[u8], recipe: Option<&(Key, String)>) -> Self {
        Self {
            content: Key::of_bytes(bytes).to_string(),
            recipe: recipe.map(|(stamp, maker)| (stamp.to_string(), maker.clone())),
        }
    }

    pub fn has_stamp(&self, stamp: Key) -> bool {
        self.recipe.as_ref().is_some_and(|(recorded, _)| *recorded == stamp.to_string())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger(BTreeMap<String, Entry>);

impl Ledger {
    /// A missing or damaged ledger is an empty one.
    pub fn read(root: &Path) -> Self {
        std::fs::read(root.join(LEDGER)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Whether the file in place, whose hash `found` gives, is what `recipe` would give.
    pub fn is_current(&self, name: &str, (stamp, maker): &(Key, String), found: impl FnOnce() -> u128) -> bool {
        self.entry(name).is_some_and(|entry| {
            entry.recipe == Some((stamp.to_string(), maker.clone()))
                && entry.content == hex::encode(found().to_le_bytes())
        })
    }

    /// Whether the file was written with this content.
    pub fn has_written(&self, name: &str, content: Key) -> bool {
        self.entry(name).is_some_and(|entry| entry.content == content.to_string())
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    pub(super) fn is_intact(&self, root: &Path, name: &str) -> bool {
        let content = || std::fs::read(root.join(name)).map(|bytes| Key::of_bytes(&bytes).to_string());
        self.entry(name).is_some_and(|entry| content().is_ok_and(|content| content == entry.content))
    }

    pub(super) fn entry(&self, name: &str) -> Option<&Entry> {
        self.0.get(name)
    }

    pub(super) fn insert(&mut self, name: &str, entry: Option<Entry>) {
        self.0.extend(entry.map(|entry| (name.to_owned(), entry)));
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("plain data is JSON")
    }
}
