//! Splits a BibTeX file into entries and fields. A fault spoils only the entry that it is in.

use std::ops::Range;
use std::sync::Arc;

use crate::source::{Error, Result, Source, Span};

pub struct Entry {
    /// Such as `article`, in lower case. A `string` holds abbreviations, and has no key.
    pub kind: String,
    pub key: Span,
    pub span: Span,
    pub fields: Result<Vec<Field>>,
}

pub struct Field {
    /// In lower case.
    pub name: String,
    /// What `#` joins.
    pub parts: Vec<Part>,
    pub span: Span,
}

pub enum Part {
    Text(Range<usize>),
    Abbreviation(Range<usize>),
}

pub fn entries(source: &Arc<Source>) -> Vec<Entry> {
    let text = &source.text;
    // An entry that is left open ends where a line starts the next one, so that it cannot swallow the rest.
    let starts_line = |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
    let opens_entry = |at: usize| Reader { source, at, end: text.len() }.opening().is_some();
    let starts: Vec<usize> =
        text.match_indices('@').map(|(at, _)| at).filter(|&at| starts_line(at) && opens_entry(at)).collect();
    let (mut entries, mut at) = (Vec::new(), 0);
    while let Some(found) = text[at..].find(['@', '%']) {
        at += found;
        if text[at..].starts_with('%') {
            at += text[at..].find('\n').unwrap_or(text.len() - at);
            continue;
        }
        let end = starts.get(starts.partition_point(|&start| start <= at)).copied().unwrap_or(text.len());
        let mut reader = Reader { source, at, end };
        entries.extend(reader.entry());
        at = reader.at;
    }
    entries
}

/// Reads an entry with no regard to where lines start, for a field may quote another entry.
pub fn to_its_end(entry: &Entry) -> Option<Entry> {
    let Span { source, range } = &entry.span;
    Reader { source, at: range.start, end: source.text.len() }.entry().filter(|entry| entry.fields.is_ok())
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    at: usize,
    end: usize,
}

impl Reader<'_> {
    fn rest(&self) -> &str {
        &self.source.text[self.at..self.end]
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().find(|c| !is_wanted(c)).unwrap_or(self.rest().len());
        start..self.at
    }

    fn skip_space(&mut self) {
        self.take_while(char::is_whitespace);
        while self.rest().starts_with('%') {
            self.take_while(|c| c != '\n');
            self.take_while(char::is_whitespace);
        }
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.skip_space();
        let found = self.rest().starts_with(wanted);
        self.at += usize::from(found);
        found
    }

    fn name(&mut self) -> Range<usize> {
        self.skip_space();
        self.take_while(|c| !c.is_whitespace() && !"@{}()\"#,=%".contains(c))
    }

    /// Reads `@kind{`, and gives the kind and the bracket that will close it.
    fn opening(&mut self) -> Option<(String, char)> {
        self.at += 1;
        self.take_while(|c| c == ' ');
        let kind = self.take_while(|c| c.is_alphanumeric() || "-_:".contains(c));
        self.take_while(char::is_whitespace);
        let closer = [('{', '}'), ('(', ')')].into_iter().find(|(opener, _)| self.rest().starts_with(*opener))?.1;
        self.at += 1;
        (!kind.is_empty()).then(|| (self.source.text[kind].to_lowercase(), closer))
    }

    fn entry(&mut self) -> Option<Entry> {
        let start = self.at;
        let (kind, closer) = self.opening()?;
        if kind == "comment" || kind == "preamble" {
            return self.text_until(closer).map_or_else(|_| self.give_up(), |_| None);
        }
        self.skip_space();
        let has_key = kind != "string";
        let key = self.take_while(|c| has_key && !c.is_whitespace() && c != ',' && c != closer);
        let fields = self.fields(closer, has_key);
        if fields.is_err() {
            self.give_up();
        }
        Some(Entry { kind, key: self.source.span(key), span: self.source.span(start..self.at), fields })
    }

    fn give_up(&mut self) -> Option<Entry> {
        self.at = self.end;
        None
    }

    fn fields(&mut self, closer: char, follows_key: bool) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        loop {
            let (last_end, mut is_separated) = (self.at, !follows_key && fields.is_empty());
            while self.eat(',') {
                is_separated = true;
            }
            if self.eat(closer) {
                return Ok(fields);
            }
            if self.rest().is_empty() {
                return Err(self.error(last_end, &format!("the entry is not closed by `{closer}`")));
            }
            if !is_separated {
                return Err(self.error(last_end, "expected a comma"));
            }
            fields.push(self.field()?);
        }
    }

    fn field(&mut self) -> Result<Field> {
        let name = self.name();
        if name.is_empty() || !self.eat('=') {
            return Err(self.error(name.start, "expected a field, such as `year = {2015}`"));
        }
        let mut parts = vec![self.part()?];
        let mut end = self.at;
        while self.eat('#') {
            parts.push(self.part()?);
            end = self.at;
        }
        self.at = end;
        Ok(Field { span: self.source.span(name.start..end), name: self.source.text[name].to_lowercase(), parts })
    }

    fn part(&mut self) -> Result<Part> {
        if self.eat('{') {
            return self.text_until('}').map(Part::Text);
        }
        if self.eat('"') {
            return self.text_until('"').map(Part::Text);
        }
        // An empty name is an empty value, as in `year = ,`.
        let name = self.name();
        let is_abbreviation = self.source.text[name.clone()].starts_with(|c: char| !c.is_ascii_digit());
        Ok(if is_abbreviation { Part::Abbreviation(name) } else { Part::Text(name) })
    }

    /// The text before the next `closer` that is outside braces.
    fn text_until(&mut self, closer: char) -> Result<Range<usize>> {
        let (start, mut depth, mut escaped) = (self.at, 0_usize, false);
        let length = self.rest().find(|c| {
            let closes = !escaped && depth == 0 && c == closer;
            depth = (depth + usize::from(c == '{' && !escaped)).saturating_sub(usize::from(c == '}' && !escaped));
            escaped = c == '\\' && !escaped;
            closes
        });
        self.at += length.ok_or_else(|| self.error(start - 1, &format!("this is not closed by `{closer}`")))? + 1;
        Ok(start..self.at - 1)
    }

    fn error(&self, at: usize, cause: &str) -> Error {
        self.source.span(at..at + 1).error(format!("cannot read this BibTeX: {cause}"))
    }
}
