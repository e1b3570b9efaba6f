//! The syntax tree of an expression.

use itertools::Itertools;

use super::builtins::Builtin;
use crate::document::printed::{Address, Origin};
use crate::source::{Error, Span};

/// A tag's expression, with what can be known of it before anything runs.
pub struct Expression {
    pub root: Node,
    pub origin: Origin,
    /// The values that it names and that must exist, even in a branch that is not taken.
    pub required: Vec<Required>,
    /// Its last filter is Tera's `round`, so the digits that are left are the ones wanted.
    pub keeps_digits: bool,
}

pub struct Required {
    pub address: Address,
    pub span: Span,
    /// The value of the variable through which it is named. If that is missing, the fault is not here.
    pub through: Option<Address>,
}

pub struct Node {
    pub kind: Kind,
    pub operands: Vec<Node>,
    pub span: Span,
}

pub enum Kind {
    Literal(tera::Value),
    Name,
    /// `a.key`.
    Key(String),
    /// `a[b]`.
    Index,
    /// `a[b:c:d]`, with `none` for a bound that is left out.
    Slice,
    /// The `a?` of `a?.key` or `a?[b]`.
    Optional,
    /// `(a)`.
    Brackets,
    List,
    /// Its operands are keys and values in turn, and spreads.
    Map,
    /// `...a`, in a list or a map.
    Spread,
    /// `[a for NAMES in b if c]`.
    Comprehension(Vec<String>),
    Not,
    Negative,
    Binary(&'static str),
    /// `a if b else c`.
    Conditional,
    /// A filter, test or function, with the names of its arguments. Those are the last operands.
    Call(&'static Builtin, Vec<&'static str>),
}

impl Node {
    /// What this is a key, an entry or a slice of.
    pub fn container(&self) -> Option<&Self> {
        matches!(self.kind, Kind::Key(_) | Kind::Index | Kind::Slice | Kind::Optional).then(|| &self.operands[0])
    }

    /// This, its container, that one's container, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |node| node.container())
    }

    /// Whether a `?` allows for its absence.
    pub fn is_optional(&self) -> bool {
        self.chain().any(|node| matches!(node.kind, Kind::Optional))
    }

    /// An error that says something of this part of the expression.
    pub fn refuse(&self, cause: impl std::fmt::Display) -> Error {
        self.span.error(format!("`{}` {cause}", on_one_line(&self.span)))
    }
}

pub fn on_one_line(span: &Span) -> String {
    span.text().split_whitespace().join(" ")
}
