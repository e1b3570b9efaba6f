//! Results kept on disk under a hash of everything that they depend on.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::source::Result;

const MAX_BYTES: u64 = 1 << 30;

/// The hash of a result's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key([u8; 32]);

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
}

impl std::fmt::Display for Key {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&blake3::Hash::from(self.0).to_hex()[..32])
    }
}

/// An entry is a checksum followed by MessagePack, which keeps every float exactly, NaN and infinity included.
/// An entry that is damaged, or cannot be written, is simply computed again.
pub struct Cache {
    folder: Option<PathBuf>,
    grew: AtomicBool,
}

impl Cache {
    pub fn at(folder: &Path) -> Self {
        Self { folder: std::fs::create_dir_all(folder).is_ok().then(|| folder.to_owned()), grew: false.into() }
    }

    /// Forgets what `folder` holds, so that a later build cannot go back to results older than this one's.
    pub fn emptied(folder: &Path) -> Self {
        if std::fs::remove_dir_all(folder).is_err() && folder.exists() { Self::disabled() } else { Self::at(folder) }
    }

    /// A cache that holds nothing and writes nothing.
    pub fn disabled() -> Self {
        Self { folder: None, grew: false.into() }
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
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
        let Some(folder) = &self.folder else { return };
        self.grew.store(true, Ordering::Relaxed);
        let _ = tempfile::NamedTempFile::new_in(folder).and_then(|file| {
            std::fs::copy(path, file.path())?;
            Ok(file.persist(folder.join(key.to_string()))?)
        });
    }

    /// Writes the file with this hash to `path`, and says whether it was there and whole.
    pub fn copy_file(&self, key: Key, path: &Path) -> bool {
        let is_copied =
            self.folder.as_ref().is_some_and(|folder| std::fs::copy(folder.join(key.to_string()), path).is_ok());
        is_copied && Key::of_file(path).is_ok_and(|found| found == key)
    }

    /// Once the cache is over its size, removes the oldest entries until it is half as large.
    pub fn trim(&self) {
        let Some(folder) = self.folder.as_ref().filter(|_| self.grew.load(Ordering::Relaxed)) else { return };
        let describe = |entry: std::fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> =
            std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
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

    pub fn put(&self, key: Key, value: &impl Serialize) {
        let Some(folder) = &self.folder else { return };
        let Ok(body) = rmp_serde::to_vec_named(value) else { return };
        self.grew.store(true, Ordering::Relaxed);
        let _ = tempfile::NamedTempFile::new_in(folder).and_then(|mut file| {
            file.write_all(blake3::keyed_hash(&key.0, &body).as_bytes())?;
            file.write_all(&body)?;
            Ok(file.persist(folder.join(key.to_string()))?)
        });
    }
}
