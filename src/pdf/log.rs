//! Reads typst's errors and warnings, and moves them from files that the author has never seen to the chapters' lines.

use super::Manuscript;
use crate::source::{Diagnostics, Error, Severity, Span};

/// One error or warning.
#[derive(Debug, PartialEq)]
struct Entry<'a> {
    severity: Severity,
    message: &'a str,
    /// Where it arose, then each call that led there.
    places: Vec<Place<'a>>,
    hints: Vec<&'a str>,
}

#[derive(Debug, PartialEq)]
struct Place<'a> {
    file: &'a str,
    /// Counted from 1.
    line: usize,
    /// In characters, counted from 0.
    column: usize,
}

impl<'a> Place<'a> {
    fn read(text: &'a str) -> Option<Self> {
        let (rest, column) = text.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(Self { file, line: line.parse().ok()?, column: column.parse().ok()? })
    }

    fn offset_in(&self, text: &str) -> usize {
        let start: usize = text.split_inclusive('\n').take(self.line.saturating_sub(1)).map(str::len).sum();
        text[start..].char_indices().nth(self.column).map_or(text.len(), |(at, _)| start + at)
    }
}

/// Lines of source that typst quotes start with their number, so an author's text is never taken for any of these.
fn entries(log: &str) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    for line in log.lines() {
        let opening = [(Severity::Error, "error: "), (Severity::Warning, "warning: ")]
            .into_iter()
            .find_map(|(severity, prefix)| Some((severity, line.strip_prefix(prefix)?)));
        if let Some((severity, message)) = opening {
            entries.push(Entry { severity, message, places: Vec::new(), hints: Vec::new() });
        } else if let Some(entry) = entries.last_mut() {
            let line = line.trim();
            let call = || Some(line.strip_prefix("while ")?.rsplit_once(" at ")?.1);
            entry.places.extend(line.strip_prefix("┌─ ").or_else(call).and_then(Place::read));
            entry.hints.extend(line.strip_prefix("= hint: "));
        }
    }
    entries
}

/// The names of the notes for which the theme has found no room in the margin.
pub fn crowded_notes(log: &str) -> impl Iterator<Item = &str> {
    entries(log)
        .into_iter()
        .filter_map(|entry| Some(entry.message.split_once("the margin has no room for the note ")?.1))
}

impl Manuscript<'_> {
    /// Reports all that typst said of this manuscript, and counts the errors.
    pub fn report(&self, log: &str, sink: &Diagnostics) -> usize {
        let entries = entries(log);
        entries.iter().for_each(|entry| sink.add(entry.severity, self.translate(entry)));
        entries.iter().filter(|entry| entry.severity == Severity::Error).count()
    }

    /// The PDF is not named, since a chapter is in several and its fault is told once.
    fn translate(&self, entry: &Entry) -> Error {
        let message = entry.message.trim_start_matches("panicked with: ").trim_start_matches("assertion failed: ");
        let context = if entry.severity == Severity::Error { "typst cannot make the PDF" } else { "typst" };
        let error = entry.hints.iter().fold(Error::new(message).within(context), |error, hint| error.note(*hint));
        let in_text = entry.places.iter().find_map(|place| self.in_text(place));
        let in_theme = entry.places.iter().find_map(|place| self.in_theme(place));
        match (in_text, in_theme) {
            (Some(text), Some(theme)) => error.at(&text).note(format!("it arose in {theme:?}")),
            (Some(span), None) | (None, Some(span)) => error.at(&span),
            (None, None) => error,
        }
    }

    fn in_text(&self, place: &Place) -> Option<Span> {
        let at = (place.file == "main.typ").then(|| place.offset_in(&self.main))?;
        self.origins.iter().rfind(|(start, _)| *start <= at).map(|(_, span)| span.clone())
    }

    fn in_theme(&self, place: &Place) -> Option<Span> {
        let (_, source) = self.theme.iter().find(|(name, _)| *name == place.file)?;
        let at = place.offset_in(&source.text);
        Some(source.span(at..at))
    }
}
