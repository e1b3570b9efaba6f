//! The runs' findings as a chapter's tags see them.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::document::Found;
use crate::document::printed::Address;
use crate::findings::{Step, Value, ValuePath, Values};
use crate::project::Project;
use crate::source::{Error, Result, closest, did_you_mean};

/// The runs that tags name. One that failed, or was not started, has no findings.
pub struct Results(IndexMap<String, Option<Run>>);

/// A run's values, `params` and `tables`.
struct Run {
    values: Values,
    for_tera: tera::Value,
}

impl Results {
    /// Of those `words` that are names of runs.
    pub fn new<'a>(project: &Project, findings: &Found, words: impl Iterator<Item = &'a str>) -> Self {
        let runs = words.filter_map(|word| project.runs.get(word)).unique_by(|run| &run.name);
        Self::of(runs.map(|run| (run.name.clone(), findings.get(&run.name).map(|found| found.named(&run.params)))))
    }

    /// From each run's name and, if it has findings, all that a tag can name in it.
    pub fn of(runs: impl IntoIterator<Item = (String, Option<Values>)>) -> Self {
        let run = |values: Values| Run { for_tera: tera::Value::from_serializable(&values), values };
        Self(runs.into_iter().map(|(name, values)| (name, values.map(run))).collect())
    }

    /// All of one run, which is undefined if there is no such run.
    pub(super) fn run(&self, name: &str) -> Result<tera::Value> {
        match self.0.get(name) {
            Some(Some(run)) => Ok(run.for_tera.clone()),
            Some(None) => Err(Error::reported()),
            None => Ok(tera::Value::undefined()),
        }
    }

    fn values(&self, run: &str) -> Option<&Values> {
        Some(&self.0.get(run)?.as_ref()?.values)
    }

    pub(super) fn get(&self, address: &Address) -> Option<&Value> {
        address.path.get(self.values(&address.run)?)
    }

    /// Explains a name in `address` that does not exist. An index is left to the moment it is used.
    pub(super) fn misspelling(&self, address: &Address) -> Option<Error> {
        let Address { run, path } = address;
        let values = self.values(run)?;
        if !values.contains_key(&path.name) {
            let error = Error::new(format!("run `{run}` has no value `{}`", path.name));
            let is_parameter =
                matches!(values.get("params"), Some(Value::Map(params)) if params.contains_key(&path.name));
            let meant =
                if is_parameter { Some(format!("params.{}", path.name)) } else { closest(&path.name, values.keys()) };
            let hint = meant.map(|name| format!("did you mean `{run}.{name}`?"));
            return Some(error.maybe_hint(hint.or_else(|| did_you_mean(&path.name, values.keys()))));
        }
        let mut known = ValuePath::named(&path.name);
        for step in &path.steps {
            let hint = match (known.get(values)?, step) {
                (Value::Map(entries), Step::Key(key)) if !entries.contains_key(key) => {
                    Some((key, did_you_mean(key, entries.keys())))
                }
                (Value::Map(_) | Value::Null, _) | (_, Step::Index(_)) => None,
                (_, Step::Key(key)) => Some((key, None)),
            };
            if let Some((key, hint)) = hint {
                return Some(Error::new(format!("`{run}.{known}` has no `{key}`")).maybe_hint(hint));
            }
            known.steps.push(step.clone());
        }
        None
    }
}
