//! The helpers that are loaded into Python and R kernels. Each has the same functions, which answer in a file.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use crate::findings::Value;

pub struct Helper {
    /// Defines the helper, and leaves no name behind among the author's.
    pub loading: String,
    /// What comes before the name of one of its functions.
    prefix: &'static str,
}

impl Helper {
    pub fn of(language: &str) -> Option<Self> {
        match language {
            "python" => Some(Self {
                loading: format!(
                    "exec(compile({}, 'companion', 'exec'), __import__('sys').modules.setdefault('_companion', \
                     type(__import__('sys'))('_companion')).__dict__)",
                    Value::from(include_str!("helper.py"))
                ),
                prefix: "__import__('_companion').",
            }),
            "r" => Some(Self {
                loading: format!(
                    "local({{\n{}\n}}, envir = attach(NULL, name = 'companion'))",
                    include_str!("helper.R")
                ),
                prefix: ".companion$",
            }),
            _ => None,
        }
    }

    /// Both languages read a JSON string as their own.
    pub fn call(&self, function: &str, arguments: &[&str]) -> String {
        format!("{}{function}({})", self.prefix, arguments.iter().map(|argument| Value::from(*argument)).format(", "))
    }
}

/// Keeps a kernel's own files out of the project and the home folder, and its results the same from run to run.
pub fn prepare(command: &mut Command, scratch: &Path, has_stale_bytecode: bool) {
    command.env("COMPANION_SCRATCH", scratch).env("TMPDIR", scratch).env("IPYTHONDIR", scratch.join("ipython"));
    command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTHONHASHSEED", "0").env("PYDEVD_DISABLE_FILE_VALIDATION", "1");
    command.env("MPLBACKEND", "module://matplotlib_inline.backend_inline").env("PLOTLY_RENDERER", "plotly_mimetype");
    command.env("COLUMNS", "80").env("LINES", "24");
    if has_stale_bytecode {
        command.env("COMPANION_STALE_BYTECODE", "1");
    }
}
