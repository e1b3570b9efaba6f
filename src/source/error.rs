//! The one error type: a cause, a place, and a way out.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Span;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A problem to show to the author, as an error or as a warning; or several that do not follow from one another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Error(Vec<Problem>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Problem {
    message: String,
    span: Option<Span>,
    hint: Option<String>,
    notes: Vec<String>,
}

/// Every value, or every error; `collect` would stop at the first.
pub fn all<T, C: FromIterator<T>>(results: impl IntoIterator<Item = Result<T>>) -> Result<C> {
    let (values, errors): (Vec<T>, Vec<Error>) = results.into_iter().partition_result();
    if errors.is_empty() {
        return Ok(values.into_iter().collect());
    }
    Err(Error(errors.into_iter().flat_map(|error| error.0).collect()))
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self(vec![Problem { message: message.into(), span: None, hint: None, notes: Vec::new() }])
    }

    /// A failure with nothing more to say, since it follows from an error that has been reported.
    pub fn reported() -> Self {
        Self(Vec::new())
    }

    fn each(mut self, change: impl FnMut(&mut Problem)) -> Self {
        self.0.iter_mut().for_each(change);
        self
    }

    /// Points at `span`, unless the error already has a more exact place.
    pub fn at(self, span: &Span) -> Self {
        self.each(|problem| problem.span = problem.span.take().or_else(|| Some(span.clone())))
    }

    /// Names the way out.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.maybe_hint(Some(hint.into()))
    }

    pub fn maybe_hint(self, hint: Option<String>) -> Self {
        self.each(|problem| problem.hint = hint.clone().or(problem.hint.take()))
    }

    /// Adds background, such as the end of a command's standard error.
    pub fn note(self, note: impl Into<String>) -> Self {
        let note = note.into();
        self.each(|problem| problem.notes.push(note.clone()))
    }

    /// Puts `context` before the message, as in "run `fit`: …".
    pub fn within(self, context: impl std::fmt::Display) -> Self {
        self.each(|problem| problem.message = format!("{context}: {}", problem.message))
    }

    /// The message of the first problem.
    pub fn message(&self) -> &str {
        self.0.first().map_or("", |problem| &problem.message)
    }

    #[cfg(test)]
    pub fn first_hint(&self) -> Option<&str> {
        self.0.first()?.hint.as_deref()
    }

    /// The place of the first problem.
    pub fn span(&self) -> Option<&Span> {
        self.0.first()?.span.as_ref()
    }

    /// One error for each problem.
    pub fn split(self) -> impl Iterator<Item = Self> {
        self.0.into_iter().map(|problem| Self(vec![problem]))
    }

    pub fn as_warning(&self) -> String {
        self.render(&Level::WARNING)
    }

    fn render(&self, level: &Level<'_>) -> String {
        self.0.iter().map(|problem| problem.render(level.clone())).join("\n\n")
    }
}

impl Problem {
    fn render(&self, level: Level<'_>) -> String {
        let Self { message, span, hint, notes } = self;
        let mut group = Group::with_title(level.primary_title(message));
        if let Some(span) = span {
            let first_line = span.text().find('\n').unwrap_or(span.range.len());
            let (name, line, home) = span.home();
            let start = span.range.start - home.start;
            let mark = AnnotationKind::Primary.span(start..start + first_line).label(hint.as_ref());
            group =
                group.element(Snippet::source(&span.source.text[home]).line_start(line).path(name).annotation(mark));
        } else if let Some(hint) = hint {
            group = group.element(Level::HELP.message(hint));
        }
        Renderer::plain().render(&[group.elements(notes.iter().map(|note| Level::NOTE.message(note)))])
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.render(&Level::ERROR))
    }
}

impl std::error::Error for Error {}
