//! A TOML file as a tree in which every key and value knows its place.

use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::findings::Value;
use crate::source::{Error, Located, Result, Source, Span, all, closest, did_you_mean};

const BACKSLASH_HINT: &str = "put text that holds backslashes in 'single quotes'";
const LONG_INTEGER_HINT: &str = "integers end near 9.2e18; put the digits in quotes, or write a float such as 1.5e25";

#[derive(Clone, Debug)]
pub struct Node {
    /// The key that this stands under; an item of a list has the list's.
    pub key: Located<String>,
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    /// A date is kept as the text that was written.
    Scalar(Value),
    List(Vec<Node>),
    Table(IndexMap<String, Node>),
}

impl Node {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let table = DeTable::parse(&source.text).map_err(|fault| syntax_error(source, &fault))?;
        let key = Located { value: source.name.clone(), span: source.span(0..0) };
        Self::convert(key, &Spanned::new(0..0, DeValue::Table(table.into_inner())))
    }

    /// Reads one TOML value, such as `[1, 2]`.
    pub fn parse_value(text: &str) -> Option<Value> {
        let key = Located { value: String::new(), span: Source::new("", text).span(0..0) };
        Some(Self::convert(key, &DeValue::parse(text).ok()?).ok()?.value())
    }

    fn convert(key: Located<String>, parsed: &Spanned<DeValue>) -> Result<Self> {
        let source = &key.span.source;
        let span = source.span(parsed.span());
        let too_large = || span.error("this number is too large");
        let content = match parsed.get_ref() {
            DeValue::String(text) => Content::Scalar(text.as_ref().into()),
            DeValue::Boolean(value) => Content::Scalar((*value).into()),
            DeValue::Datetime(_) => Content::Scalar(span.text().into()),
            DeValue::Integer(digits) => {
                let integer = i64::from_str_radix(digits.as_str(), digits.radix());
                Content::Scalar(integer.map_err(|_| too_large().hint(LONG_INTEGER_HINT))?.into())
            }
            DeValue::Float(digits) => {
                let in_range = |number: &f64| !number.is_infinite() || digits.as_str().contains("inf");
                Content::Scalar(digits.as_str().parse().ok().filter(in_range).ok_or_else(too_large)?.into())
            }
            DeValue::Array(items) => Content::List(all(items.iter().map(|item| Self::convert(key.clone(), item)))?),
            DeValue::Table(table) => {
                let entries = table.iter().map(|(name, value)| {
                    let key = Located { value: name.get_ref().to_string(), span: source.span(name.span()) };
                    Ok((key.value.clone(), Self::convert(key, value)?))
                });
                Content::Table(all(entries)?)
            }
        };
        Ok(Self { key, span, content })
    }

    pub fn name(&self) -> &str {
        &self.key.value
    }

    pub fn value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => Value::List(items.iter().map(Self::value).collect()),
            Content::Table(entries) => {
                Value::Map(entries.iter().map(|(name, node)| (name.clone(), node.value())).collect())
            }
        }
    }

    pub fn must_be(&self, wanted: &str) -> Error {
        let found = match &self.content {
            Content::Scalar(value) => value.to_string(),
            Content::List(_) => "a list".into(),
            Content::Table(_) => "a table".into(),
        };
        self.span.error(format!("`{}` must be {wanted}, not {found}", self.name()))
    }

    /// A string, with whatever escapes it holds.
    pub fn verbatim(&self) -> Result<&str> {
        match &self.content {
            Content::Scalar(Value::Text(text)) => Ok(text),
            _ => Err(self.must_be("text in quotes")),
        }
    }

    /// A string in which no LaTeX command or Windows path has turned into a control character, as `"\beta"` does.
    pub fn text(&self) -> Result<Located<String>> {
        let value = self.verbatim()?.to_owned();
        let written = self.span.text().replace(r"\\", "  ");
        let is_accident =
            |word: &[u8]| word[0] == b'\\' && b"befnrt".contains(&word[1]) && word[2].is_ascii_alphabetic();
        match written.as_bytes().windows(3).position(is_accident).filter(|_| written.starts_with('"')) {
            Some(at) => {
                let message = format!("in double quotes, TOML reads `{}` as a control character", &written[at..at + 2]);
                Err(self.span.part(at..at + 2).error(message).hint(BACKSLASH_HINT))
            }
            None => Ok(Located { value, span: self.span.clone() }),
        }
    }

    /// A finite number.
    pub fn number(&self) -> Result<f64> {
        match self.value() {
            Value::Int(whole) => Value::float_of_integer(&whole.to_string()).ok_or_else(|| {
                self.span.error(format!("`{}` is read as a float, which cannot hold all these digits", self.name()))
            }),
            Value::Float(number) if number.is_finite() => Ok(number),
            _ => Err(self.must_be("a finite number")),
        }
    }

    /// A whole number from `least` up.
    pub fn count(&self, least: usize) -> Result<usize> {
        let whole = self.value().as_f64().filter(|number| number.fract() == 0.0 && *number >= least as f64);
        whole.map(|number| number as usize).ok_or_else(|| self.must_be(&format!("a whole number, {least} or more")))
    }

    /// A whole number from 1 to `most`.
    pub fn count_up_to(&self, most: usize) -> Result<usize> {
        let count = self.count(1).ok().filter(|count| *count <= most);
        count.ok_or_else(|| self.must_be(&format!("a whole number from 1 to {most}")))
    }

    pub fn flag(&self) -> Result<bool> {
        match self.content {
            Content::Scalar(Value::Bool(value)) => Ok(value),
            _ => Err(self.must_be("true or false")),
        }
    }

    /// The items of a list; anything else is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.content, Content::Table(_))
    }

    pub fn entries(&self) -> Result<&IndexMap<String, Node>> {
        match &self.content {
            Content::Table(entries) => Ok(entries),
            _ => Err(self.must_be("a table")),
        }
    }

    /// Reads a table that may have no keys but the `known` ones. A misspelt key is an error, and is then read as the
    /// key that was meant, so that what follows from the slip is not reported too.
    pub fn with_keys<T>(&self, known: &[&str], read: impl FnOnce(&Node) -> Result<T>) -> Result<T> {
        let entries = self.entries()?;
        if entries.keys().all(|key| known.contains(&key.as_str())) {
            return read(self);
        }
        let (mut mended, mut faults) = (IndexMap::new(), Vec::new());
        for (name, entry) in entries {
            let mut entry = entry.clone();
            if !known.contains(&name.as_str()) {
                faults.push(Err(entry
                    .key
                    .span
                    .error(format!("unknown key `{name}`"))
                    .maybe_hint(did_you_mean(name, known))));
                let Some(meant) = closest(name, known).filter(|meant| !entries.contains_key(meant)) else { continue };
                entry.key.value = meant;
            }
            mended.insert(entry.name().to_owned(), entry);
        }
        gather!(
            _keys = all::<(), ()>(faults),
            value = read(&Self { key: self.key.clone(), span: self.span.clone(), content: Content::Table(mended) }),
        );
        Ok(value)
    }

    /// An error for each entry that `complaint` has something to say about.
    pub fn refuse_keys(&self, complaint: impl Fn(&str) -> Option<Error>) -> Result<()> {
        all(self
            .entries()?
            .values()
            .filter_map(|entry| Some(Err::<(), _>(complaint(entry.name())?.at(&entry.key.span)))))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.content {
            Content::Table(entries) => entries.get(key),
            _ => None,
        }
    }

    pub fn require(&self, key: &str, example: &str) -> Result<&Node> {
        self.get(key)
            .ok_or_else(|| self.span.error(format!("`{key}` is missing")).hint(format!("add {key} = {example}")))
    }

    pub fn optional<'a, T>(&'a self, key: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads each item of the list under `key`, which may be absent.
    pub fn each_item<T>(&self, key: &str, read: impl FnMut(&Node) -> Result<T>) -> Result<Vec<T>> {
        all(self.get(key).map_or(&[][..], Self::items).iter().map(read))
    }

    /// Reads each entry of the table under `key`, which may be absent.
    pub fn each_entry<'a, T, C: FromIterator<T>>(
        &'a self,
        key: &str,
        read: impl FnMut(&'a Node) -> Result<T>,
    ) -> Result<C> {
        all(self.entries_of(key)?.into_iter().map(read))
    }

    /// The entries of the table under `key`, which may be absent.
    pub fn entries_of(&self, key: &str) -> Result<Vec<&Node>> {
        Ok(self.optional(key, Self::entries)?.into_iter().flat_map(IndexMap::values).collect())
    }
}

fn syntax_error(source: &Arc<Source>, fault: &toml::de::Error) -> Error {
    let span = source.span(fault.span().unwrap_or(0..0));
    let line = source.text.lines().nth(span.line() - 1).unwrap_or_default();
    let key = line.split('=').next().unwrap_or_default();
    let hint = if fault.message().contains("escape") || fault.message().contains("unicode") {
        Some(BACKSLASH_HINT)
    } else if line.contains(['“', '”', '‘', '’', '„']) {
        Some("TOML takes only straight quotes, \" or '")
    } else if line.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        Some("this line holds a no-break or zero-width space; type a plain one")
    } else if line.contains('−') {
        Some("type the minus sign as a hyphen, -")
    } else if key.contains('[') && !key.trim_start().starts_with('[') && line.contains('=') && !key.contains('"') {
        Some("a key with an index needs quotes, as in \"start[1]\"")
    } else {
        None
    };
    span.error(format!("{} is not valid TOML: {}", source.name, fault.message())).maybe_hint(hint.map(Into::into))
}
