//! The keys of a plot that may hold one of several things.
//!
//! Serde's untagged enums would copy every list, and could not say which entry of it is wrong.

use serde::de::{self, IntoDeserializer, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Color;

/// Numbers along one axis. `None` is an intended gap; NaN and infinity are gaps that earn a warning.
pub type Series = Vec<Option<f64>>;

/// A list of coordinates. Its first entry decides what the others must be.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Column {
    Numbers(Series),
    /// Dates, or the names of categories.
    Texts(Vec<Option<String>>),
    Rows(Vec<Series>),
}

impl Default for Column {
    fn default() -> Self {
        Self::Numbers(Vec::new())
    }
}

impl Column {
    pub fn of<T: Into<Option<f64>>>(values: impl IntoIterator<Item = T>) -> Self {
        Self::Numbers(values.into_iter().map(Into::into).collect())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
            Self::Rows(rows) => rows.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn numbers(&self) -> Option<&[Option<f64>]> {
        if let Self::Numbers(numbers) = self { Some(numbers) } else { None }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let texts = if let Self::Texts(texts) = self { &texts[..] } else { &[] };
        texts.iter().flatten().map(String::as_str)
    }
}

/// A layer's `color`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Paint {
    Named(Color),
    /// A value on the plot's colour scale.
    Scaled(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Bins {
    Count(f64),
    Edges(Column),
}

impl<'de> Deserialize<'de> for Column {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(AnyColumn)
    }
}

impl<'de> Deserialize<'de> for Paint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Entry::deserialize(deserializer)? {
            Entry::Number(value) => Ok(Self::Scaled(value)),
            Entry::Text(word) => Color::deserialize(word.into_deserializer()).map(Self::Named),
            Entry::List(_) => Err(de::Error::invalid_type(Unexpected::Seq, &"the name of a colour, or a number")),
        }
    }
}

impl<'de> Deserialize<'de> for Bins {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Entry::deserialize(deserializer)? {
            Entry::Number(count) => Ok(Self::Count(count)),
            Entry::List(edges) => Ok(Self::Edges(edges)),
            Entry::Text(word) => Err(de::Error::invalid_type(Unexpected::Str(&word), &"a count, or a list of edges")),
        }
    }
}

/// The length that an input declares is trusted no further than this.
const MOST_RESERVED: usize = 1 << 20;

struct AnyColumn;

impl<'de> Visitor<'de> for AnyColumn {
    type Value = Column;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<Column, A::Error> {
        let mut gaps = 0;
        loop {
            return match entries.next_element::<Option<Entry>>()? {
                None => Ok(Column::Numbers(vec![None; gaps])),
                Some(None) => {
                    gaps += 1;
                    continue;
                }
                Some(Some(Entry::Number(first))) => rest(gaps, Some(first), entries).map(Column::Numbers),
                Some(Some(Entry::Text(first))) => rest(gaps, Some(first), entries).map(Column::Texts),
                Some(Some(Entry::List(Column::Numbers(first)))) => rest(gaps, first, entries).map(Column::Rows),
                Some(Some(Entry::List(_))) => Err(de::Error::custom("a list within a list holds only numbers")),
            };
        }
    }
}

fn rest<'de, T, A>(gaps: usize, first: T, mut entries: A) -> Result<Vec<T>, A::Error>
where
    T: Deserialize<'de> + Default,
    A: SeqAccess<'de>,
{
    let mut all = Vec::with_capacity(gaps + 1 + entries.size_hint().unwrap_or(0).min(MOST_RESERVED));
    all.extend(std::iter::repeat_with(T::default).take(gaps).chain([first]));
    while let Some(entry) = entries.next_element()? {
        all.push(entry);
    }
    Ok(all)
}

enum Entry {
    Number(f64),
    Text(String),
    List(Column),
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyEntry)
    }
}

struct AnyEntry;

impl<'de> Visitor<'de> for AnyEntry {
    type Value = Entry;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a number or text")
    }

    fn visit_i64<E>(self, number: i64) -> Result<Entry, E> {
        Ok(Entry::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Entry, E> {
        Ok(Entry::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Entry, E> {
        Ok(Entry::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Entry, E> {
        Ok(Entry::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, entries: A) -> Result<Entry, A::Error> {
        AnyColumn.visit_seq(entries).map(Entry::List)
    }
}
