//! A computed value or a parameter.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

pub type Values = IndexMap<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// Never, or undefined.
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Map(Values),
}

impl Value {
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The number that `digits` spell, with or without a minus sign, unless holding it would change it.
    pub fn of_integer(digits: &str) -> Option<Self> {
        digits.parse().ok().map(Self::Int).or_else(|| Self::float_of_integer(digits).map(Self::Float))
    }

    /// The float that is exactly `digits`, or that is written so, as JavaScript writes floats up to 1e21.
    pub fn float_of_integer(digits: &str) -> Option<f64> {
        let float: f64 = digits.parse().ok()?;
        let figures = |text: &str| text.trim_start_matches(['-', '+', '0']).to_owned();
        [format!("{float:.0}"), float.to_string()].iter().any(|held| figures(held) == figures(digits)).then_some(float)
    }

    /// The difference of two numbers. Whole ones are subtracted as integers, since a float drops digits past 2⁵³.
    pub fn minus(&self, other: &Self) -> Option<f64> {
        let whole = |value: &Self| match *value {
            Self::Int(number) => Some(i128::from(number)),
            Self::Float(number) if number.fract() == 0.0 && number.abs() < 1e30 => Some(number as i128),
            _ => None,
        };
        match (whole(self), whole(other)) {
            (Some(a), Some(b)) => Some((a - b) as f64),
            _ => Some(self.as_f64()? - other.as_f64()?),
        }
    }

    /// Equality in which 2 and 2.0 are the same.
    pub fn same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(_), Self::Float(_)) | (Self::Float(_), Self::Int(_)) => self.minus(other) == Some(0.0),
            (Self::List(a), Self::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.same_as(b)),
            _ => self == other,
        }
    }
}

/// A derived reader would copy the whole value once for each level of nesting, to try the variants in turn.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        number.try_into().map(Value::Int).map_err(E::custom)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        let mut items = Vec::deserialize(SeqAccessDeserializer::new(items))?;
        items.shrink_to_fit();
        Ok(Value::List(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, entries: A) -> Result<Value, A::Error> {
        let mut entries = Values::deserialize(MapAccessDeserializer::new(entries))?;
        entries.shrink_to_fit();
        Ok(Value::Map(entries))
    }
}

/// The value in full, as TOML would spell it.
impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(number) => write!(out, "{number}"),
            Self::Float(number) if number.is_nan() => out.write_str("nan"),
            Self::Float(number) => write!(out, "{number:?}"),
            Self::Text(text) => write!(out, "{}", serde_json::Value::from(text.as_str())),
            Self::List(items) => write!(out, "[{}]", items.iter().format(", ")),
            Self::Map(entries) => {
                let entry = |(name, value): (&String, &Value)| format!("{} = {value}", Self::from(name.as_str()));
                write!(out, "{{{}}}", entries.iter().map(entry).format(", "))
            }
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        i64::try_from(count).map_or(Self::Float(count as f64), Self::Int)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
