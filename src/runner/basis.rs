//! Everything that a run's findings depend on, apart from its parameters.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::audit::Transcript;
use super::inputs::Inputs;
use super::supply::Supply;
use crate::cache::{Cache, Key};
use crate::findings::{Experiment, Values};
use crate::project::{Project, Run, RunKind};
use crate::source::{Result, read_bytes};

pub enum Origin {
    Builtin(&'static Experiment),
    Command { arguments: Vec<String> },
    Data { file: String, bytes: Vec<u8> },
}

pub struct Basis {
    pub origin: Origin,
    /// As they were when last seen.
    pub inputs: Arc<Inputs>,
    pub needs: Vec<Arc<Supply>>,
    pub is_cached: bool,
    /// Also names the basis in the pool, so that no other is served by its processes.
    pub transcript: Arc<Transcript>,
    content: Key,
    /// Tells this build's results from earlier ones that have the same content but cannot be trusted.
    generation: Option<String>,
    trust: Mutex<Trust>,
    /// Changed only while `trust` is locked.
    is_unaudited: AtomicBool,
}

/// Whether what has been computed on a basis came from the inputs that its key stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Trust {
    Confirmed,
    /// The command has been started since its inputs were last seen.
    Unconfirmed,
    Retired,
}

/// What the cache holds under a basis's content.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    generation: Option<String>,
    /// The inputs' stamps, while results are unconfirmed. If the build is cut short, the next compares them instead.
    unconfirmed: Option<Key>,
    /// Whether there are results of a persistent command that a build was cut short before auditing.
    is_unaudited: bool,
}

impl Basis {
    pub fn of(
        project: &Project,
        run: &Run,
        inputs: Arc<Inputs>,
        needs: Vec<Arc<Supply>>,
        cache: &Cache,
    ) -> Result<Self> {
        inputs.fault.clone().map_or(Ok(()), Err)?;
        let (origin, content) = match &run.kind {
            RunKind::Builtin(experiment) => {
                (Origin::Builtin(experiment), Key::of("built in", &(env!("COMPANION_EXPERIMENTS"), experiment.name)))
            }
            RunKind::Command { arguments } => {
                let needs = needs.iter().map(|need| (&need.run, need.key)).collect_vec();
                let what = (env!("COMPANION_PROGRAM"), &run.name, arguments, run.persistent, inputs.content(), needs);
                (Origin::Command { arguments: arguments.clone() }, Key::of("command", &what))
            }
            RunKind::Cell => unreachable!("a cell is run by its chapter's kernel"),
            RunKind::Data { file } => {
                let bytes = read_bytes(&project.root, &file.value)?;
                let content = Key::of("data", &(env!("COMPANION_PROGRAM"), &run.dialect, Key::of_bytes(&bytes)));
                (Origin::Data { file: file.value.clone(), bytes }, content)
            }
        };
        let is_cached = run.cache && inputs.gap.is_none();
        let generation = match cache.get(content).unwrap_or_default() {
            _ if !is_cached => Some(new_generation()),
            Record { generation, unconfirmed: None, is_unaudited: false } => generation,
            Record { generation, unconfirmed, is_unaudited } => {
                let is_sound = !is_unaudited && unconfirmed == Some(inputs.stamps());
                let generation = if is_sound { generation } else { Some(new_generation()) };
                cache.put(content, &Record { generation: generation.clone(), ..Record::default() });
                generation
            }
        };
        let (transcript, trust) = (Arc::new(Transcript::new()), Mutex::new(Trust::Confirmed));
        Ok(Self {
            origin,
            inputs,
            needs,
            is_cached,
            transcript,
            content,
            generation,
            trust,
            is_unaudited: false.into(),
        })
    }

    pub fn key(&self, params: &Values) -> Key {
        Key::of("frame", &(self.content, &self.generation, params))
    }

    fn trust(&self) -> MutexGuard<'_, Trust> {
        self.trust.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, cache: &Cache, generation: Option<String>, unconfirmed: Option<Key>) {
        if self.is_cached {
            let is_unaudited = self.is_unaudited.load(Ordering::Relaxed);
            cache.put(self.content, &Record { generation, unconfirmed, is_unaudited });
        }
    }

    /// To be called before the command starts. Its inputs are then looked at once for all its frames, not once for each.
    pub fn begin(&self, cache: &Cache) {
        let mut trust = self.trust();
        if *trust == Trust::Confirmed {
            self.record(cache, self.generation.clone(), Some(self.inputs.stamps()));
            *trust = Trust::Unconfirmed;
        }
    }

    /// The inputs have held still since `begin`.
    pub fn confirm(&self, cache: &Cache) {
        let mut trust = self.trust();
        if *trust == Trust::Unconfirmed {
            self.record(cache, self.generation.clone(), None);
            *trust = Trust::Confirmed;
        }
    }

    /// To be called before a reply is stored whose process lives on.
    pub fn await_audit(&self, cache: &Cache) {
        self.set_unaudited(true, cache);
    }

    pub fn end_audit(&self, has_passed: bool, cache: &Cache) {
        if has_passed { self.set_unaudited(false, cache) } else { self.retire(cache) }
    }

    fn set_unaudited(&self, is_unaudited: bool, cache: &Cache) {
        let trust = self.trust();
        if self.is_unaudited.swap(is_unaudited, Ordering::Relaxed) != is_unaudited && *trust != Trust::Retired {
            self.record(cache, self.generation.clone(), (*trust == Trust::Unconfirmed).then(|| self.inputs.stamps()));
        }
    }

    /// Keeps later builds from arriving at this build's keys, even if the inputs return to what they were. So nothing
    /// that any stage has stored under those keys is used again.
    pub fn retire(&self, cache: &Cache) {
        self.record(cache, Some(new_generation()), None);
        *self.trust() = Trust::Retired;
    }

    /// Requires that the files of the runs that this one needs are as they were handed over.
    pub fn check_needs(&self, cache: &Cache) -> Result<()> {
        self.needs.iter().try_for_each(|need| need.check_untouched()).inspect_err(|_| self.retire(cache))
    }
}

fn new_generation() -> String {
    format!("{} {:?}", std::process::id(), SystemTime::now())
}
