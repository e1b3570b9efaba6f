//! A run's parameters, and the rules for changing one.

use crate::findings::{Experiment, Parameter, Value, ValuePath, Values};
use crate::source::{Error, Result, did_you_mean};

/// A value for every parameter. A built-in experiment declares its parameters; a command has those under `params`.
pub struct Setting {
    pub values: Values,
    declared: Option<Vec<Parameter>>,
}

impl Setting {
    pub fn defaults(experiment: &Experiment) -> Self {
        let declared = (experiment.parameters)();
        let values = declared.iter().map(|parameter| (parameter.name.to_owned(), parameter.default.clone())).collect();
        Self { values, declared: Some(declared) }
    }

    pub fn new(values: Values, experiment: Option<&Experiment>) -> Self {
        Self { values, declared: experiment.map(|experiment| (experiment.parameters)()) }
    }

    /// The path that `written` spells, which must lead to a value.
    pub fn path(&self, written: &str) -> Result<ValuePath> {
        let path = ValuePath::parse(written).filter(|_| !self.values.contains_key(written));
        let path = path.unwrap_or_else(|| ValuePath::named(written));
        let Some(whole) = self.values.get(&path.name) else {
            let error = Error::new(format!("unknown parameter `{}`", path.name));
            let error = error.maybe_hint(did_you_mean(&path.name, self.values.keys()));
            return Err(match self.declared {
                Some(_) => error,
                None => error.note("a command's parameters are those under its `params`, which is the printed setting"),
            });
        };
        match path.get(&self.values) {
            Some(_) => Ok(path),
            None => Err(Error::new(format!("there is no `{path}`: parameter `{}` is {whole}", path.name))),
        }
    }

    /// The parameters with one of them changed, if the new value has the right type.
    pub fn with(&self, path: &ValuePath, value: &Value) -> Result<Values> {
        let mut values = self.values.clone();
        let place = path.get_mut(&mut values).ok_or_else(|| Error::new(format!("there is no parameter `{path}`")))?;
        *place = value.clone();
        let whole = &values[&path.name];
        match self.declaration(path) {
            Some(parameter) if !(parameter.fits)(whole) => {
                Err(Error::new(format!("parameter `{}` must be {}, not {whole}", path.name, parameter.accepts)))
            }
            None if !is_finite(value) => {
                Err(Error::new(format!("parameter `{path}` is {value}, which JSON cannot hold")))
            }
            _ => Ok(values),
        }
    }

    pub fn set(&mut self, written: &str, value: &Value) -> Result<()> {
        self.values = self.with(&self.path(written)?, value)?;
        Ok(())
    }

    /// Whether a built-in experiment takes only whole numbers here; `None` for a command.
    pub(super) fn needs_whole(&self, path: &ValuePath) -> Option<bool> {
        self.declaration(path).map(|_| self.with(path, &Value::Float(0.5)).is_err())
    }

    fn declaration(&self, path: &ValuePath) -> Option<&Parameter> {
        self.declared.iter().flatten().find(|parameter| parameter.name == path.name)
    }
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::Float(number) => number.is_finite(),
        Value::List(items) => items.iter().all(is_finite),
        Value::Map(entries) => entries.values().all(is_finite),
        _ => true,
    }
}
