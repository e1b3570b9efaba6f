//! A computed value as it is printed, and where it came from.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::findings::{Value, ValuePath};
use crate::number::{DecimalMark, Number};
use crate::project::{Cover, Project, Reference};
use crate::source::Span;

/// A value, parameter or table of one run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Address {
    pub run: String,
    pub path: ValuePath,
}

impl Address {
    pub fn is_parameter(&self) -> bool {
        self.path.name == "params"
    }

    /// Whether the reference is for this value, a part of it, or a list that it is in.
    pub fn overlaps(&self, Reference { run, path, .. }: &Reference) -> bool {
        self.run == *run && (self.path.contains(path) || path.contains(&self.path))
    }

    /// The references that cover this value. One for a whole list is narrowed to the entry meant.
    pub fn references<'a>(&self, project: &'a Project) -> impl Iterator<Item = Cover<'a>> + use<'a> {
        project.references.covering(&self.run, &self.path)
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}.{}", self.run, self.path)
    }
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// The value at this address, unchanged but for rounding.
    Exact(Address),
    /// Worked out in the chapter from these.
    Derived(Vec<Address>),
    /// Inline code, evaluated by the chapter's kernel.
    Kernel,
}

impl Origin {
    pub fn addresses(&self) -> &[Address] {
        match self {
            Self::Exact(address) => std::slice::from_ref(address),
            Self::Derived(addresses) => addresses,
            Self::Kernel => &[],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Printed {
    /// As the author wrote it, with its filters.
    pub expression: String,
    pub origin: Origin,
    pub value: Value,
    pub shown: Shown,
    pub span: Span,
}

/// Up to here a float holds every integer.
pub const EXACT_INTEGERS: u64 = 1 << f64::MANTISSA_DIGITS;

/// Whether writing out its whole part would show digits that a float does not hold.
pub fn has_lost_digits(number: f64) -> bool {
    number.abs() >= EXACT_INTEGERS as f64
        && format!("{:.0}", number.abs()).trim_end_matches('0').len() > f64::DIGITS as usize
}

/// How the floats in a value are rounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Format {
    #[default]
    Default,
    Exact,
    Significant(usize),
    Fixed(usize),
    Scientific(usize),
    Percent(usize),
}

impl Format {
    fn float(self, number: f64) -> Number {
        match self {
            Self::Default => Number::float(number),
            Self::Exact => Number::exact(number),
            Self::Significant(figures) => Number::significant(number, figures),
            Self::Fixed(decimals) => Number::fixed(number, decimals),
            Self::Scientific(figures) => Number::scientific(number, figures),
            Self::Percent(decimals) => Number::fixed(100.0 * number, decimals),
        }
    }

    /// An integer is rounded from its own digits, since a float may not hold them all.
    fn integer(self, number: i128) -> Number {
        let whole = Number { negative: number < 0, digits: number.unsigned_abs().to_string(), exponent: None };
        match self {
            Self::Default | Self::Exact | Self::Fixed(0) => whole,
            Self::Significant(figures) if whole.digits.len() <= figures => whole,
            Self::Fixed(decimals) => Number { digits: format!("{}.{}", whole.digits, "0".repeat(decimals)), ..whole },
            _ if number.unsigned_abs() <= u128::from(EXACT_INTEGERS / 100) => self.float(number as f64),
            Self::Percent(decimals) => {
                let fixed = Self::Fixed(decimals).integer(number);
                Number { digits: format!("{}00{}", whole.digits, &fixed.digits[whole.digits.len()..]), ..whole }
            }
            Self::Significant(figures) | Self::Scientific(figures) => {
                let written = format!("{:.*e}", figures.saturating_sub(1), number.unsigned_abs());
                let (digits, exponent) = written.split_once('e').unwrap_or((&written, ""));
                Number { digits: digits.to_owned(), exponent: exponent.parse().ok(), ..whole }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Piece {
    Number(Number),
    Text(String),
}

/// Rounded numbers and plain text, for each output to set in its own way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown(pub Vec<Piece>);

/// What stands for `null` in a table.
pub const DASH: &str = "–";

impl Shown {
    pub fn of(value: &Value, format: Format) -> Self {
        let mut shown = Self::default();
        shown.push(value, format);
        shown
    }

    /// An integer of any size that an expression can give.
    pub fn of_integer(number: i128, format: Format) -> Self {
        let mut shown = Self(vec![Piece::Number(format.integer(number))]);
        shown.push_text(if matches!(format, Format::Percent(_)) { "%" } else { "" });
        shown
    }

    /// For the reader. Beside decimal commas, semicolons part the entries of a list.
    pub fn marked(self, mark: DecimalMark) -> Self {
        let parts_with_semicolons = mark == DecimalMark::Comma && self.has_number();
        let marked = |piece| match piece {
            Piece::Number(number) => Piece::Number(number.marked(mark)),
            Piece::Text(text) if parts_with_semicolons && text == ", " => Piece::Text("; ".into()),
            text => text,
        };
        Self(self.0.into_iter().map(marked).collect())
    }

    fn push(&mut self, value: &Value, format: Format) {
        match value {
            Value::Null => self.push_text(DASH),
            Value::Int(number) => self.0.push(Piece::Number(format.integer((*number).into()))),
            Value::Float(number) => self.0.push(Piece::Number(format.float(*number))),
            Value::Text(text) => self.push_text(text),
            Value::Bool(_) | Value::Map(_) => self.push_text(&value.to_string()),
            Value::List(items) => self.push_list(items, |item| Self::of(item, format)),
        }
        if matches!(format, Format::Percent(_)) && value.as_f64().is_some() {
            self.push_text("%");
        }
    }

    pub fn push_list(&mut self, items: &[Value], show: impl Fn(&Value) -> Self) {
        self.push_text("(");
        for (index, item) in items.iter().enumerate() {
            self.push_text(if index > 0 { ", " } else { "" });
            self.0.extend(show(item).0);
        }
        self.push_text(")");
    }

    pub fn push_text(&mut self, text: &str) {
        if !text.is_empty() {
            self.0.push(Piece::Text(text.replace(['\n', '\r', '\t'], " ")));
        }
    }

    pub fn has_number(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Number(_)))
    }

    fn spell(&self, number: impl Fn(&Number) -> String, text: impl Fn(&str) -> String) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Number(value) => number(value),
            Piece::Text(value) => text(value),
        };
        self.0.iter().map(spell).join("")
    }

    pub fn unicode(&self) -> String {
        self.spell(Number::unicode, str::to_owned)
    }

    pub fn ascii(&self) -> String {
        self.spell(Number::to_string, str::to_owned)
    }

    pub fn latex(&self) -> String {
        self.spell(Number::latex, |text| match text {
            "(" | ")" | ", " | "; " => text.to_owned(),
            _ => crate::math::text_latex(text),
        })
    }
}
