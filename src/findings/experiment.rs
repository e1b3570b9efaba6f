//! What the rest of the program knows of a built-in experiment: its parameters, and a function to its findings.

use super::{Findings, Value, Values};

pub struct Experiment {
    pub name: &'static str,
    pub summary: &'static str,
    pub parameters: fn() -> Vec<Parameter>,
    /// Parameters that are not given take their defaults.
    pub run: fn(&Values) -> Result<Findings, Refusal>,
}

/// One parameter, as `companion list` shows it.
pub struct Parameter {
    pub name: &'static str,
    pub meaning: &'static str,
    pub default: Value,
    /// What it accepts, as in "a number".
    pub accepts: String,
    /// Whether a value has the right type.
    pub fits: fn(&Value) -> bool,
}

/// Why an experiment gives no findings at a setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The parameter at fault, when there is one.
    pub parameter: Option<String>,
    pub message: String,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self { parameter: None, message: message.into() }
    }

    /// Reads "parameter `eta` must be positive" for the complaint "must be positive".
    pub fn of(parameter: &str, complaint: impl std::fmt::Display) -> Self {
        Self { parameter: Some(parameter.to_owned()), message: format!("parameter `{parameter}` {complaint}") }
    }
}
