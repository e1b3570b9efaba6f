//! The entries of all the project's BibTeX files. Abbreviations and `crossref` are followed only for what is cited.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::syntax::{self, Entry, Field, Part};
use crate::source::{Diagnostics, Result, Source, Span, did_you_mean};

/// The most bytes in a field, with its abbreviations written out.
const MAX_FIELD_BYTES: usize = 1 << 20;
/// The longest chain of abbreviations, or of `crossref` parents.
const MAX_DEPTH: usize = 32;
const DATE_FIELDS: [&str; 4] = ["date", "year", "month", "day"];

#[derive(Default)]
pub struct Database {
    /// Every entry that has the key, in the order of the files.
    entries: BTreeMap<String, Vec<Entry>>,
    /// Every definition of each abbreviation, by its name in lower case.
    abbreviations: HashMap<String, Vec<Field>>,
}

/// An entry with what it inherits. No field is empty.
pub struct Record {
    pub kind: String,
    pub span: Span,
    pub fields: BTreeMap<String, Value>,
}

/// A field's TeX, or why there is none; a fault counts only if the field is printed.
#[derive(Clone)]
pub struct Value {
    pub tex: Result<String>,
    pub span: Span,
}

impl Database {
    pub fn add(&mut self, source: &Arc<Source>) {
        for entry in syntax::entries(source) {
            if entry.kind == "string" {
                for field in entry.fields.into_iter().flatten() {
                    self.abbreviations.entry(field.name.clone()).or_default().push(field);
                }
            } else {
                self.entries.entry(entry.key.text().to_owned()).or_default().push(entry);
            }
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    /// The first entry with `key`, which must be known.
    pub(super) fn record(&self, key: &str, diagnostics: &Diagnostics) -> Record {
        self.inheriting(key, &mut Vec::new(), diagnostics)
    }

    fn inheriting(&self, key: &str, children: &mut Vec<String>, diagnostics: &Diagnostics) -> Record {
        let mut record = self.own_fields(key, diagnostics);
        children.push(key.to_owned());
        let links = ["xdata", "crossref"].map(|name| record.fields.remove(name));
        for Value { tex, span } in links.into_iter().flatten() {
            for name in diagnostics.accept(tex).unwrap_or_default().split(',').map(str::trim) {
                // BibTeX finds a parent whatever its case.
                let exact = self.entries.get_key_value(name).map(|(key, _)| key);
                match exact.or_else(|| self.keys().find(|key| key.eq_ignore_ascii_case(name))) {
                    Some(parent) if children.contains(parent) => {}
                    Some(_) if children.len() > MAX_DEPTH => {
                        diagnostics.error(span.error(format!("an entry cannot have more than {MAX_DEPTH} parents")));
                    }
                    Some(parent) => record.inherit(self.inheriting(parent, children, diagnostics)),
                    None => diagnostics.warn(span.error(format!("no entry has the key `{name}`"))),
                }
            }
        }
        record
    }

    fn own_fields(&self, key: &str, diagnostics: &Diagnostics) -> Record {
        let first = &self.entries[key][0];
        let words = |entry: &Entry| entry.span.text().split_whitespace().collect::<String>();
        if let Some(other) = self.entries[key].iter().find(|other| words(other) != words(first)) {
            let warning = other.key.error(format!("another entry has the key `{key}`"));
            diagnostics.warn(warning.hint(format!("the first is used, at {:?}", first.key)));
        }
        let longer = first.fields.is_err().then(|| syntax::to_its_end(first)).flatten();
        let entry = longer.as_ref().unwrap_or(first);
        let mut fields = BTreeMap::new();
        for field in diagnostics.accept(entry.fields.as_ref().map_err(Clone::clone)).into_iter().flatten() {
            let (mut tex, mut budget) = (String::new(), MAX_FIELD_BYTES);
            let tex = self.write_out(field, 0, &mut tex, &mut budget).map(|()| tex);
            if !tex.as_ref().is_ok_and(|tex| tex.chars().all(|c| c.is_whitespace() || "{}".contains(c))) {
                fields.insert(field.name.clone(), Value { tex, span: field.span.clone() });
            }
        }
        Record { kind: entry.kind.clone(), span: entry.span.clone(), fields }
    }

    fn write_out(&self, field: &Field, depth: usize, tex: &mut String, budget: &mut usize) -> Result<()> {
        let source = &field.span.source;
        for part in &field.parts {
            let (Part::Text(range) | Part::Abbreviation(range)) = part;
            let written = source.span(range.clone());
            *budget = budget.checked_sub(range.len() + 1).ok_or_else(|| {
                field.span.error(format!("a field cannot be longer than {} MB", MAX_FIELD_BYTES >> 20))
            })?;
            match (part, self.definition(&written)) {
                (Part::Text(_), _) => tex.push_str(written.text()),
                (_, Some(_)) if depth == MAX_DEPTH => {
                    return Err(written.error(format!("the abbreviation `{}` is defined by itself", written.text())));
                }
                (_, Some(definition)) => self.write_out(definition, depth + 1, tex, budget)?,
                // BibTeX's styles define `jun`, and Crossref writes `June`.
                (_, None) if field.name == "month" || super::dates::month(written.text()).is_some() => {
                    tex.push_str(written.text());
                }
                (_, None) => {
                    let error = written.error(format!("unknown abbreviation `{}`", written.text()));
                    let error = error.note("define it with `@string`, or put text in braces");
                    return Err(error.maybe_hint(did_you_mean(written.text(), self.abbreviation_names())));
                }
            }
        }
        Ok(())
    }

    /// The last definition above `name` in its file, or else the first anywhere.
    fn definition(&self, name: &Span) -> Option<&Field> {
        let definitions = self.abbreviations.get(&name.text().to_lowercase())?;
        let is_above =
            |field: &&Field| Arc::ptr_eq(&field.span.source, &name.source) && field.span.range.end <= name.range.start;
        definitions.iter().rfind(is_above).or(definitions.first())
    }

    fn abbreviation_names(&self) -> std::collections::BTreeSet<&String> {
        self.abbreviations.keys().collect()
    }
}

impl Record {
    /// Takes from `parent` what the entry does not say itself. The parent's title is that of the book or journal.
    fn inherit(&mut self, parent: Self) {
        let is_dated = ["date", "year"].iter().any(|name| self.fields.contains_key(*name));
        let is_part = self.kind.starts_with("in") || ["article", "conference"].contains(&self.kind.as_str());
        let whole = match parent.kind.as_str() {
            "xdata" => "",
            "periodical" => "journal",
            kind if kind.starts_with("mv") => "main",
            kind if is_part && !kind.starts_with("in") && kind != "article" => "book",
            _ => "",
        };
        // In this order, a parent's own `booktitle` comes before its `title`.
        for (name, value) in parent.fields {
            let name = match name.as_str() {
                name if is_dated && DATE_FIELDS.contains(&name) => continue,
                "shorttitle" if !whole.is_empty() => continue,
                "title" if whole == "journal" => whole.to_owned(),
                "title" | "subtitle" | "titleaddon" => format!("{whole}{name}"),
                _ => name,
            };
            self.fields.entry(name).or_insert(value);
        }
    }
}
