//! Addresses of values, such as `steps`, `start[1]` or `fit.slope`.

use serde::{Deserialize, Serialize};

use super::{Value, Values};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A name, then any number of keys and indices.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ValuePath {
    pub name: String,
    pub steps: Vec<Step>,
}

impl ValuePath {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), steps: Vec::new() }
    }

    /// Reads `name`, `name[2]`, `name.key` and their combinations.
    pub fn parse(text: &str) -> Option<Self> {
        let split_key = |text: &str| text.find(['.', '[']).unwrap_or(text.len());
        let (name, mut rest) = text.split_at(split_key(text));
        let mut path = Self::named(name);
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix('[') {
                let (index, after) = after.split_once(']')?;
                path.steps.push(Step::Index(index.trim().parse().ok()?));
                rest = after;
            } else {
                let after = rest.strip_prefix('.')?;
                let (key, after) = after.split_at(split_key(after));
                path.steps.push(Step::Key((!key.is_empty()).then(|| key.to_owned())?));
                rest = after;
            }
        }
        (!name.is_empty()).then_some(path)
    }

    pub fn get<'a>(&self, values: &'a Values) -> Option<&'a Value> {
        values.get(&self.name)?.part(&self.steps)
    }

    pub fn get_mut<'a>(&self, values: &'a mut Values) -> Option<&'a mut Value> {
        self.steps.iter().try_fold(values.get_mut(&self.name)?, |value, step| match (value, step) {
            (Value::List(items), Step::Index(index)) => items.get_mut(*index),
            (Value::Map(entries), Step::Key(key)) => entries.get_mut(key),
            _ => None,
        })
    }

    /// Whether `inner` is this value or a part of it.
    pub fn contains(&self, inner: &Self) -> bool {
        self.name == inner.name && inner.steps.starts_with(&self.steps)
    }

    /// Every path that contains this one, from the bare name to this one itself.
    pub fn and_holders(&self) -> impl Iterator<Item = Self> {
        (0..=self.steps.len()).map(|length| Self { name: self.name.clone(), steps: self.steps[..length].to_vec() })
    }
}

impl Value {
    pub fn part(&self, steps: &[Step]) -> Option<&Self> {
        steps.iter().try_fold(self, |value, step| match (value, step) {
            (Self::List(items), Step::Index(index)) => items.get(*index),
            (Self::Map(entries), Step::Key(key)) => entries.get(key),
            _ => None,
        })
    }
}

impl std::fmt::Display for ValuePath {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.name)?;
        self.steps.iter().try_for_each(|step| match step {
            Step::Key(key) => write!(out, ".{key}"),
            Step::Index(index) => write!(out, "[{index}]"),
        })
    }
}
