//! YAML as the same tree that TOML gives, so that a cell's options are read by the rules of `companion.toml`.

use std::ops::Range;

use indexmap::IndexMap;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::{Location, Spanned};

use super::{Content, Node};
use crate::findings::Value;
use crate::source::{Located, Result, Span};

enum Yaml {
    Scalar(Value),
    List(Vec<Spanned<Yaml>>),
    Map(IndexMap<Spanned<String>, Spanned<Yaml>>),
}

impl Node {
    /// `place` gives the span of a range of `text`, which need not be one stretch of a file.
    pub fn parse_yaml(text: &str, place: &dyn Fn(Range<usize>) -> Span) -> Result<Self> {
        let span = |location: &Location| {
            let start = text.floor_char_boundary(location.span().byte_offset().unwrap_or(0) as usize);
            place(start..text.ceil_char_boundary(start + location.span().byte_len().unwrap_or(0) as usize))
        };
        // YAML 1.1 would read the variables `n` and `y` as false and true.
        let options = serde_saphyr::options! { strict_booleans: true };
        let parsed = serde_saphyr::from_str_with_options(text, options).map_err(|fault| {
            let at = fault.location().map_or_else(|| place(0..text.len()), |location| span(&location));
            at.error("this is not valid YAML").note(fault.without_snippet().to_string())
        })?;
        Ok(convert(Located { value: String::new(), span: place(0..0) }, parsed, &span))
    }
}

fn convert(key: Located<String>, parsed: Spanned<Yaml>, span: &dyn Fn(&Location) -> Span) -> Node {
    let content = match parsed.value {
        Yaml::Scalar(value) => Content::Scalar(value),
        Yaml::List(items) => Content::List(items.into_iter().map(|item| convert(key.clone(), item, span)).collect()),
        Yaml::Map(entries) => {
            let entry = |(name, value): (Spanned<String>, _)| {
                (name.value.clone(), convert(Located { span: span(&name.referenced), value: name.value }, value, span))
            };
            Content::Table(entries.into_iter().map(entry).collect())
        }
    };
    Node { key, span: span(&parsed.referenced), content }
}

impl<'de> Deserialize<'de> for Yaml {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(AnyYaml)
    }
}

struct AnyYaml;

type Read<E> = std::result::Result<Yaml, E>;

impl<'de> Visitor<'de> for AnyYaml {
    type Value = Yaml;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Read<E> {
        Ok(Yaml::Scalar(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Read<E> {
        Ok(Yaml::Scalar(value.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Read<E> {
        Ok(Yaml::Scalar(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Read<E> {
        Ok(Yaml::Scalar(i64::try_from(number).map_or_else(|_| number.to_string().into(), Value::Int)))
    }

    fn visit_f64<E>(self, number: f64) -> Read<E> {
        Ok(Yaml::Scalar(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Read<E> {
        Ok(Yaml::Scalar(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Read<A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(items)).map(Yaml::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Read<A::Error> {
        Deserialize::deserialize(MapAccessDeserializer::new(entries)).map(Yaml::Map)
    }
}
