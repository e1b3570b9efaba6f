//! How the stages tell whoever is watching what they are doing.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub trait Progress: Sync {
    /// Announces `steps` more pieces of work; none at all is not worth a word.
    fn begin(&self, task: &'static str, steps: usize);
    /// One piece of work, named `item`, is done.
    fn advance(&self, item: &str);
    /// A warning, or another line that is no result.
    fn say(&self, message: &str);
}

/// The authors' code that is running, the oldest first.
static UNDER_WAY: Mutex<Vec<(String, Instant)>> = Mutex::new(Vec::new());

fn list() -> MutexGuard<'static, Vec<(String, Instant)>> {
    UNDER_WAY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks something as running, until this is dropped.
pub struct UnderWay((String, Instant));

impl UnderWay {
    pub fn mark(what: String) -> Self {
        let entry = (what, Instant::now());
        list().push(entry.clone());
        Self(entry)
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        list().retain(|entry| *entry != self.0);
    }
}

pub fn longest_under_way() -> Option<(String, Duration)> {
    list().first().map(|(what, since)| (what.clone(), since.elapsed()))
}
