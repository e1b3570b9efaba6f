//! Hashes of files, remembered for as long as the file system shows that they were not touched.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::cache::{Cache, Key};

/// File systems keep time coarsely: a file younger than this could change again and keep its stamp.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// What the file system says of a file. Times are counted from 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    size: u64,
    pub modified: Duration,
    /// Unlike `modified`, no program can set this back.
    pub changed: Duration,
    identity: u64,
}

impl Stamp {
    /// `None` for anything but a regular file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(Metadata::is_file)?;
        let modified = since_1970(metadata.modified().unwrap_or(UNIX_EPOCH));
        #[cfg(unix)]
        let (changed, identity) = {
            use std::os::unix::fs::MetadataExt;
            (Duration::new(metadata.ctime().unsigned_abs(), metadata.ctime_nsec() as u32), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, identity) = (modified, 0);
        Some(Self { size: metadata.len(), modified, changed, identity })
    }

    /// One number for this stamp on this file.
    pub fn digest(&self, file: &Path) -> u128 {
        let mut hasher = blake3::Hasher::new();
        for number in [self.size.into(), self.identity.into(), self.modified.as_nanos(), self.changed.as_nanos()] {
            hasher.update(&u128::to_le_bytes(number));
        }
        Key::from(hasher.update(file.as_os_str().as_encoded_bytes()).finalize()).short()
    }
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// Maps the digest of a stamp to the hash of the content.
type Memory = HashMap<u128, u128>;

pub struct Hashes {
    key: Key,
    root: PathBuf,
    earlier: Memory,
    current: Memory,
    /// The hashes of files that have not settled, which hold only for one look.
    young: Memory,
    settled_before: Duration,
}

impl Hashes {
    /// Each `user` has a memory of its own, which keeps the files that it last asked about.
    pub fn new(cache: &Cache, root: &Path, user: &str) -> Self {
        let key = Key::of("hashes of files", &user);
        Self {
            key,
            root: root.to_owned(),
            earlier: cache.get(key).unwrap_or_default(),
            current: Memory::new(),
            young: Memory::new(),
            settled_before: Duration::ZERO,
        }
    }

    /// To be called before the stamps are taken anew.
    pub fn look_again(&mut self) {
        self.young.clear();
        self.settled_before = since_1970(SystemTime::now()).saturating_sub(SETTLING_TIME);
    }

    /// A file that cannot be read differs from every file that can.
    pub fn of_file(&mut self, file: &Path, stamp: &Stamp) -> u128 {
        let digest = stamp.digest(file);
        let known = [&self.earlier, &self.current, &self.young].into_iter().find_map(|memory| memory.get(&digest));
        let read = || Key::of_file(&self.root.join(file)).ok().map(Key::short);
        let Some(hash) = known.copied().or_else(read) else { return 0 };
        if stamp.changed < self.settled_before { &mut self.current } else { &mut self.young }.insert(digest, hash);
        hash
    }

    /// Zero if there is no such file.
    pub fn of_name(&mut self, name: &str) -> u128 {
        Stamp::of(&self.root.join(name)).map_or(0, |stamp| self.of_file(Path::new(name), &stamp))
    }

    /// Whether each file still has the hash that comes with it.
    pub fn are_unchanged(&mut self, files: &[(String, u128)]) -> bool {
        files.iter().all(|(name, hash)| self.of_name(name) == *hash)
    }

    pub fn save(&mut self, cache: &Cache) {
        if self.current != self.earlier {
            cache.put(self.key, &self.current);
            self.earlier.clone_from(&self.current);
        }
    }
}
