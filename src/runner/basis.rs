//! Everything that a run's findings depend on, apart from its parameters.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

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
    content: Key,
    /// Tells this build's results from earlier ones that have the same content but cannot be trusted.
    generation: Option<String>,
    trust: Mutex<Trust>,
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
                let what = (env!("COMPANION_PROGRAM"), &run.name, arguments, inputs.content(), needs);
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
            Record { generation, unconfirmed: None } => generation,
            Record { generation, unconfirmed: Some(stamps) } => {
                let generation = if stamps == inputs.stamps() { generation } else { Some(new_generation()) };
                cache.put(content, &Record { generation: generation.clone(), unconfirmed: None });
                generation
            }
        };
        Ok(Self { origin, inputs, needs, is_cached, content, generation, trust: Mutex::new(Trust::Confirmed) })
    }

    pub fn key(&self, params: &Values) -> Key {
        Key::of("frame", &(self.content, &self.generation, params))
    }

    fn trust(&self) -> MutexGuard<'_, Trust> {
        self.trust.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, cache: &Cache, generation: Option<String>, unconfirmed: Option<Key>) {
        if self.is_cached {
            cache.put(self.content, &Record { generation, unconfirmed });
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
