//! Has Tera apply one operation to typed values, and hands back the typed result.

use std::sync::{Arc, Mutex, PoisonError};

use tera::{Context, ErrorKind, Kwargs, State, Tera, Value};

use crate::source::{Error, Result};

pub struct Engine {
    tera: Tera,
    /// Tera itself returns only text, so a last filter leaves the value here.
    kept: Arc<Mutex<Value>>,
}

impl Engine {
    pub fn new() -> Self {
        let (mut tera, kept) = (Tera::new(), Arc::new(Mutex::new(Value::none())));
        let slot = Arc::clone(&kept);
        tera.register_filter("keep", move |value: Value, _: Kwargs, _: &State| {
            *slot.lock().unwrap_or_else(PoisonError::into_inner) = value;
            ""
        });
        tera.register_test("nan", |value: Value, _: Kwargs, _: &State| value.as_f64().is_some_and(f64::is_nan));
        Self { tera, kept }
    }

    /// Evaluates `operation`, such as `a + b`, which is compiled once and holds nothing that an author wrote.
    pub fn apply(&mut self, operation: &str, operands: &[(&'static str, &Value)]) -> Result<Value> {
        if !self.tera.contains_template(operation) {
            self.tera.add_raw_template(operation, &format!("{{{{ ({operation}) | keep }}}}")).map_err(translate)?;
        }
        let mut context = Context::new();
        for &(name, value) in operands {
            context.insert_value(name, value.clone());
        }
        self.tera.render_to(operation, &context, std::io::sink()).map_err(translate)?;
        Ok(self.kept.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }
}

/// Tera's message, without its excerpt of our template.
fn translate(error: tera::Error) -> Error {
    match error.kind() {
        ErrorKind::RenderingError(report) => Error::new(report.message()),
        other => Error::new(other.to_string()),
    }
}
