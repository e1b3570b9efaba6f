//! Results kept on disk under a hash of everything that they depend on.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::process::is_cancelled;
use crate::source::{Error, Result};

const MAX_BYTES: u64 = 1 << 30;
/// The folder is measured only when this much has been written to it, since that means a look at every entry.
const MEASURED_AFTER: u64 = MAX_BYTES / 16;

/// The hash of a result's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(#[serde(with = "serde_bytes")] [u8; 32]);

impl Key {
    /// `kind` keeps different sorts of result apart.
    pub fn of(kind: &str, inputs: &impl Serialize) -> Self {
        let mut encoded = Vec::new();
        rmp_serde::encode::write_named(&mut encoded, &(kind, inputs)).expect("plain data can be encoded in memory");
        Self::of_bytes(&encoded)
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub fn of_file(path: &Path) -> std::io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(std::fs::File::open(path)?)?.finalize().into()))
    }

    /// The half that is displayed.
    pub fn short(self) -> u128 {
        u128::from_le_bytes(std::array::from_fn(|index| self.0[index]))
    }
}

impl From<blake3::Hash> for Key {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.into())
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&blake3::Hash::from(self.0).to_hex()[..32])
    }
}

/// An entry is a checksum followed by MessagePack, which keeps every float exactly, NaN and infinity included.
/// An entry that is damaged, or cannot be written, is simply computed again.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// The bytes written since the last trim.
    growth: AtomicU64,
    /// What had to be kept, and could not be written.
    held: Mutex<HashMap<Key, Arc<[u8]>>>,
    has_lost: AtomicBool,
}

impl Cache {
    pub fn at(folder: &Path) -> Self {
        Self { folder: std::fs::create_dir_all(folder).is_ok().then(|| folder.to_owned()), ..Self::default() }
    }

    /// Forgets what `folder` holds, so that a later build cannot go back to results older than this one's.
    pub fn emptied(folder: &Path) -> Self {
        if std::fs::remove_dir_all(folder).is_err() && folder.exists() { Self::disabled() } else { Self::at(folder) }
    }

    /// A cache that starts empty and writes nothing.
    pub fn disabled() -> Self {
        Self::default()
    }

    fn held(&self) -> MutexGuard<'_, HashMap<Key, Arc<[u8]>>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let held = self.held().get(&key).cloned();
        if let Some(body) = held {
            return rmp_serde::from_slice(&body).ok();
        }
        let entry = std::fs::read(self.folder.as_ref()?.join(key.to_string())).ok()?;
        let (checksum, body) = entry.split_at_checked(blake3::OUT_LEN)?;
        (blake3::keyed_hash(&key.0, body) == *checksum).then(|| rmp_serde::from_slice(body).ok())?
    }

    pub fn get_or_compute<T: Serialize + DeserializeOwned>(
        &self,
        key: Key,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.get(key).map_or_else(|| compute().inspect(|value| self.put(key, value)), Ok)
    }

    /// Keeps a copy of a file, which may be too large to hold in memory, under the hash of its content.
    pub fn put_file(&self, key: Key, path: &Path) {
        self.write(key, |file| std::fs::copy(path, file.path()));
    }

    /// Writes the file with this hash to `path`, and says whether it was there and whole.
    pub fn copy_file(&self, key: Key, path: &Path) -> bool {
        let is_copied =
            self.folder.as_ref().is_some_and(|folder| std::fs::copy(folder.join(key.to_string()), path).is_ok());
        is_copied && Key::of_file(path).is_ok_and(|found| found == key)
    }

    /// Once the cache is over its size, removes the oldest entries until it is half as large.
    pub fn trim(&self) {
        let (growth, counter) = (self.growth.swap(0, Ordering::Relaxed), Key::of("growth", &()));
        let Some(folder) = self.folder.as_ref().filter(|_| growth > 0) else { return };
        let unmeasured = growth + self.get(counter).unwrap_or(0);
        if unmeasured > MEASURED_AFTER {
            remove_oldest(folder);
        }
        self.put(counter, &if unmeasured > MEASURED_AFTER { 0 } else { unmeasured });
        self.growth.store(0, Ordering::Relaxed);
    }

    pub fn put(&self, key: Key, value: &impl Serialize) {
        if let Some(Ok(body)) = self.folder.as_ref().map(|_| rmp_serde::to_vec_named(value)) {
            self.write_entry(key, &body);
        }
    }

    /// For what this same build will ask for: if it cannot be written, it is held in memory.
    pub fn keep(&self, key: Key, value: &impl Serialize) {
        let body = rmp_serde::to_vec_named(value).expect("plain data can be encoded in memory");
        if !self.write_entry(key, &body) && !is_cancelled() {
            self.held().insert(key, body.into());
        }
    }

    /// Fails if an earlier build kept it, and it has been removed since.
    pub fn kept<T: DeserializeOwned>(&self, key: Key) -> Result<T> {
        self.get(key).ok_or_else(|| {
            self.has_lost.store(true, Ordering::Relaxed);
            Error::new("a part of a page has gone from the cache").hint("build again")
        })
    }

    /// Whether `kept` has failed.
    pub fn has_lost(&self) -> bool {
        self.has_lost.load(Ordering::Relaxed)
    }

    fn write_entry(&self, key: Key, body: &[u8]) -> bool {
        self.write(key, |file| {
            file.write_all(blake3::keyed_hash(&key.0, body).as_bytes())?;
            file.write_all(body).map(|()| body.len() as u64)
        })
    }

    /// A cancelled build writes nothing, since a script that was killed looks like one that refused its setting.
    fn write(&self, key: Key, fill: impl FnOnce(&mut tempfile::NamedTempFile) -> std::io::Result<u64>) -> bool {
        let Some(folder) = self.folder.as_ref().filter(|_| !is_cancelled()) else { return false };
        let written = tempfile::NamedTempFile::new_in(folder).and_then(|mut file| {
            self.growth.fetch_add(fill(&mut file)?, Ordering::Relaxed);
            Ok(file.persist(folder.join(key.to_string()))?)
        });
        written.is_ok()
    }
}

fn remove_oldest(folder: &Path) {
    let describe = |entry: std::fs::DirEntry| {
        let metadata = entry.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len(), entry.path()))
    };
    let mut entries: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
    if total > MAX_BYTES {
        entries.sort();
        for (_, bytes, path) in entries {
            if total > MAX_BYTES / 2 && std::fs::remove_file(path).is_ok() {
                total -= bytes;
            }
        }
    }
}
