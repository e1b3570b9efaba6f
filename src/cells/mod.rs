//! Runs the chapters' code in Jupyter kernels, or finds what it gave in the cache.
//!
//! `document` reads a `Script` off each chapter, and later binds each `Performed` where its cell stands.

mod collect;
mod files;
mod kernel;
mod language;
mod literal;
mod output;
mod schedule;
mod session;
mod sliders;
mod terminal;
mod widgets;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use collect::saved_outputs;
pub use literal::Literal;
pub use output::{Channel, Dial, Frame, Movement, Output, joined};
pub use schedule::{Scheduler, run_alone};

use crate::findings::Findings;
use crate::project::Run;
use crate::source::{Located, Span};

/// All the code of one chapter, in the order in which it is run.
pub struct Script {
    /// The chapter's path.
    pub chapter: String,
    /// In small letters.
    pub language: String,
    /// The name of the kernel that the chapter asks for.
    pub kernel: Option<String>,
    /// Not empty.
    pub steps: Vec<Step>,
}

/// A cell, or an inline expression.
pub struct Step {
    /// Where it starts in the chapter's source, by which its result is found.
    pub offset: usize,
    pub is_inline: bool,
    pub code: String,
    /// Where each line of the code is; at least one.
    pub lines: Vec<Span>,
    pub tolerance: Tolerance,
    /// Width and height, in inches.
    pub figure_size: [Option<f64>; 2],
    pub exports: Vec<Located<String>>,
    /// If it has exports or sliders.
    pub run: Option<Run>,
    /// One for each of the run's parameters.
    pub literals: Vec<Literal>,
}

/// Which exceptions a cell is meant to show.
#[derive(Clone, Default, Serialize)]
pub enum Tolerance {
    #[default]
    None,
    /// The one that was saved with the notebook, by its name.
    Saved(String),
    Any,
}

impl Step {
    fn span(&self) -> &Span {
        &self.lines[0]
    }
}

/// What one step gave.
#[derive(Default, Serialize, Deserialize)]
pub struct Performed {
    pub outputs: Vec<Output>,
    /// What a cell exports. An inline expression has `value` and, if that is Markdown, `markup`.
    pub findings: Findings,
    pub warnings: Vec<String>,
}

/// By a chapter's path and a step's offset. A chapter whose code failed, or was not started, is absent.
pub type Performances = BTreeMap<String, BTreeMap<usize, Arc<Performed>>>;
