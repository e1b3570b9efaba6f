//! What every chapter draws on.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::glyphs::Glyphs;
use super::tree::{Inline, Math};
use super::words::Words;
use crate::bibliography::Bibliography;
use crate::cache::{Cache, Key};
use crate::findings::Findings;
use crate::math::{LabelPart, Typesetter};
use crate::project::Project;
use crate::runner::Runner;
use crate::source::{Consulted, Diagnostics, Result, Severity, Span};

/// A chapter has a branch of its own, which notes the runs, files and missing characters that it meets.
pub struct Materials<'a> {
    pub project: &'a Project,
    pub findings: Found<'a>,
    /// For a command's images at other settings.
    pub runner: Option<&'a Runner<'a>>,
    pub typesetter: Typesetter,
    pub glyphs: Glyphs,
    pub words: Arc<Words>,
    pub files: Consulted,
    pub(super) bibliography: Arc<Bibliography>,
    /// With a hash of the project's settings and of the files that they name.
    cache: Option<(&'a Cache, Key)>,
}

/// Each run's findings at its printed setting. A run that failed, or was not started, is absent.
pub struct Found<'a> {
    all: &'a IndexMap<String, Findings>,
    /// Their positions.
    asked: Mutex<BTreeSet<usize>>,
}

impl<'a> Found<'a> {
    fn asked(&self) -> MutexGuard<'_, BTreeSet<usize>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that something depends on this run, if it is one.
    pub fn note(&self, run: &str) {
        self.asked().extend(self.all.get_index_of(run));
    }

    pub fn get(&self, run: &str) -> Option<&'a Findings> {
        self.note(run);
        self.all.get(run)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a String, &'a Findings)> {
        self.all.keys().filter_map(|name| Some((name, self.get(name)?)))
    }

    /// The runs that have been asked for.
    pub fn used(&self) -> Vec<&'a String> {
        self.asked().iter().filter_map(|position| Some(self.all.get_index(*position)?.0)).collect()
    }
}

impl std::ops::Index<&String> for Found<'_> {
    type Output = Findings;

    fn index(&self, run: &String) -> &Findings {
        self.get(run).expect("only a run with findings is shown")
    }
}

impl<'a> Materials<'a> {
    pub fn gather(project: &'a Project, findings: &'a IndexMap<String, Findings>, sink: &Diagnostics) -> Self {
        let glyphs = Glyphs::of(project, sink);
        let lecture_title = project.lecture.iter().flat_map(|lecture| &lecture.title);
        for text in project.authors.iter().chain(&project.date).chain([&project.title]).chain(lecture_title) {
            glyphs.check(text.value.chars(), &text.span);
        }
        if let Some(warning) = project.lecture.as_ref().and_then(|lecture| lecture.dead_link.clone()) {
            sink.add(Severity::Advice, warning);
        }
        let mut typesetter = Typesetter::new(project.decimal_mark);
        for (name, body) in &project.macros {
            if let Err(error) = typesetter.define(name, &body.value) {
                sink.error(body.span.error(error.message).maybe_hint(error.hint));
                // An empty macro keeps each use of it from being an error too.
                let _ = typesetter.define(name, "");
            }
        }
        Self {
            project,
            findings: Found { all: findings, asked: Mutex::default() },
            runner: None,
            typesetter,
            words: Arc::new(Words::of(project, &glyphs, sink)),
            glyphs,
            files: Consulted::default(),
            bibliography: Arc::new(Bibliography::of(project, sink)),
            cache: None,
        }
    }

    pub fn with_runner(self, runner: &'a Runner<'a>) -> Self {
        Self { runner: Some(runner), ..self }
    }

    pub fn with_cache(self, cache: &'a Cache, settings: Key) -> Self {
        Self { cache: Some((cache, settings)), ..self }
    }

    pub fn branch(&self) -> Self {
        Self {
            findings: Found { all: self.findings.all, asked: Mutex::default() },
            typesetter: self.typesetter.clone(),
            glyphs: self.glyphs.branch(),
            words: Arc::clone(&self.words),
            files: Consulted::default(),
            bibliography: Arc::clone(&self.bibliography),
            ..*self
        }
    }

    /// What `work` gives, which depends on nothing but `inputs` and the project's settings.
    pub(super) fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        inputs: &impl Serialize,
        work: impl Fn() -> T,
    ) -> T {
        let recall = |(cache, settings): (&Cache, Key)| {
            cache.get_or_compute(Key::of(kind, &(settings, inputs)), || Ok(work())).ok()
        };
        self.cache.and_then(recall).unwrap_or_else(work)
    }

    /// Text that may hold `$math$`, such as a column head.
    pub fn label(&self, text: &str, span: &Span) -> Result<Vec<Inline>> {
        self.label_with(&self.typesetter, text, span)
    }

    pub(super) fn label_with(&self, typesetter: &Typesetter, text: &str, span: &Span) -> Result<Vec<Inline>> {
        self.glyphs.check(text.chars(), span);
        let parts = typesetter
            .label(text)
            .map_err(|error| span.error(format!("in `{text}`: {}", error.message)).maybe_hint(error.hint))?;
        let inline = |part| match part {
            LabelPart::Text(text) => Inline::Text(text),
            LabelPart::Math(formula) => {
                Inline::Math(Math { formula: Arc::new(formula), values: Vec::new(), span: span.clone() })
            }
        };
        Ok(parts.into_iter().map(inline).collect())
    }
}
