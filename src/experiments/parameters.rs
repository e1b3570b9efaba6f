//! Declares an experiment's parameters once: name, type, default and meaning.

pub use crate::findings::Refusal;
use crate::findings::{Value, Values};
use crate::source::did_you_mean;

/// Refuses `parameter` with `complaint` unless `holds`.
pub fn require(holds: bool, parameter: &str, complaint: impl std::fmt::Display) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::of(parameter, complaint)) }
}

/// A type that a parameter can have.
pub trait ParameterType: Sized + Into<Value> {
    fn accepts() -> String;
    fn from_value(value: &Value) -> Option<Self>;
}

impl ParameterType for f64 {
    fn accepts() -> String {
        "a finite number".into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        value.as_f64().filter(|number| number.is_finite())
    }
}

impl ParameterType for usize {
    fn accepts() -> String {
        "a whole number, zero or more".into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(number) => number.try_into().ok(),
            // People write a large count as 1e5.
            Value::Float(number) if number.fract() == 0.0 && (0.0..1e15).contains(&number) => Some(number as usize),
            _ => None,
        }
    }
}

impl ParameterType for bool {
    fn accepts() -> String {
        "true or false".into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Bool(value) = value { Some(*value) } else { None }
    }
}

impl ParameterType for Vec<f64> {
    fn accepts() -> String {
        "a list of finite numbers".into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(f64::from_value).collect()
    }
}

impl<const N: usize> ParameterType for [f64; N] {
    fn accepts() -> String {
        format!("a list of {N} finite numbers")
    }

    fn from_value(value: &Value) -> Option<Self> {
        Vec::from_value(value)?.try_into().ok()
    }
}

pub fn read_one<T: ParameterType>(given: &Values, name: &str, default: T) -> Result<T, Refusal> {
    let Some(value) = given.get(name) else { return Ok(default) };
    T::from_value(value).ok_or_else(|| Refusal::of(name, format!("must be {}, not {value}", T::accepts())))
}

pub fn refuse_unknown(given: &Values, known: &[&str]) -> Result<(), Refusal> {
    match given.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(Refusal::of(name, format!("is unknown; {}", did_you_mean(name, known).unwrap_or_default()))),
        None => Ok(()),
    }
}

/// Declares `struct Parameters` from lines of the form `name: Type = default,`, each under a one-line doc comment.
macro_rules! parameters {
    ($(#[doc = $meaning:literal] $name:ident: $type:ty = $default:expr,)*) => {
        #[derive(Clone, Debug)]
        pub struct Parameters {
            $(#[doc = $meaning] pub $name: $type,)*
        }

        impl Parameters {
            pub fn describe() -> Vec<$crate::findings::Parameter> {
                use $crate::experiments::parameters::ParameterType;
                vec![$($crate::findings::Parameter {
                    name: stringify!($name),
                    meaning: $meaning.trim(),
                    default: <$type as Into<$crate::findings::Value>>::into($default),
                    accepts: <$type>::accepts(),
                    fits: |value| <$type as ParameterType>::from_value(value).is_some(),
                },)*]
            }

            pub fn read(given: &$crate::findings::Values) -> Result<Self, $crate::experiments::Refusal> {
                $crate::experiments::parameters::refuse_unknown(given, &[$(stringify!($name)),*])?;
                Ok(Self { $($name: $crate::experiments::parameters::read_one(given, stringify!($name), $default)?,)* })
            }
        }
    };
}

/// Makes an enum usable as a parameter, given the word for each variant.
macro_rules! choices {
    ($type:ty { $($word:literal => $variant:ident,)* }) => {
        impl From<$type> for $crate::findings::Value {
            fn from(choice: $type) -> Self {
                match choice {
                    $(<$type>::$variant => $word.into(),)*
                }
            }
        }

        impl $crate::experiments::parameters::ParameterType for $type {
            fn accepts() -> String {
                format!("one of {}", [$($word),*].join(", "))
            }

            fn from_value(value: &$crate::findings::Value) -> Option<Self> {
                let $crate::findings::Value::Text(word) = value else { return None };
                match word.as_str() {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
