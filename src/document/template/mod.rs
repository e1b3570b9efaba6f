//! A chapter's tags: which stretches of its text, and which values, follow one another.
//!
//! Reading needs no findings, and turns the tags into a flat list of actions. Running that list gives ranges of the
//! source and typed values, so no text is rewritten and no value is ever spelt as a marker.
//!
//! Expressions are Tera's. Its syntax tree is private, so `parse` builds our own; `evaluate` walks that, vets every
//! operand, and has Tera apply each operator, filter and test.

mod builtins;
mod engine;
mod evaluate;
mod expression;
mod filters;
mod names;
mod operators;
mod parse;
mod read;
mod results;
mod rounded;
mod run;
mod scope;
mod tags;
#[cfg(test)]
mod tests;

use std::ops::Range;

use expression::Expression;
pub use results::Results;
pub use tags::tag_length;

use super::printed::Printed;
use crate::source::Span;

pub struct Template {
    items: Vec<Item>,
    /// Whether every statement that could steer the text was understood.
    is_understood: bool,
}

/// A part of the chapter, by its range in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Text(Range<usize>),
    /// A whole `{{ … }}`, or inline code. `printed` indexes `Expansion::printed`, if it is a tag that has a value.
    Value {
        tag: Range<usize>,
        printed: Option<usize>,
    },
}

pub struct Expansion {
    pub steps: Vec<Step>,
    pub printed: Vec<Printed>,
    /// For each `if`, `elif` and `for` that was reached, how it came out each time.
    pub decisions: Vec<Printed>,
    /// False if a condition or a loop could not be evaluated, so that text is missing.
    pub is_complete: bool,
}

struct Item {
    action: Action,
    /// Missing where the action needs none, or where a fault has been reported.
    expression: Option<Expression>,
}

enum Action {
    Text(Range<usize>),
    Print(Span),
    /// Inline code, whose value comes from the chapter's kernel.
    Code(Range<usize>),
    Set {
        name: String,
        is_global: bool,
    },
    If(Fork),
    /// Ends a branch by going on after the `endif` of the `If` at this index.
    Leave(usize),
    For(Fork, Vec<String>),
    /// Ends a loop's body.
    Repeat,
    Break,
    Continue,
}

/// Where a condition or a loop leads, as indices of items.
struct Fork {
    statement: Span,
    /// The next `elif` or the `else`; failing both, the end.
    otherwise: usize,
    end: usize,
}

impl Action {
    fn fork(&self) -> Option<&Fork> {
        match self {
            Self::If(fork) | Self::For(fork, _) => Some(fork),
            _ => None,
        }
    }
}

impl Template {
    /// Where in the source the first `if` or `for` is.
    pub fn first_branch(&self) -> Option<usize> {
        self.items.iter().find_map(|item| item.action.fork()).map(|fork| fork.statement.range.start)
    }

    /// Every stretch of text and every `{{ … }}` once, in the order of the source.
    pub fn as_written(&self) -> Vec<Step> {
        let step = |item: &Item| match &item.action {
            Action::Text(range) => Some(Step::Text(range.clone())),
            Action::Code(range) => Some(Step::Value { tag: range.clone(), printed: None }),
            Action::Print(tag) => Some(Step::Value { tag: tag.range.clone(), printed: None }),
            _ => None,
        };
        self.items.iter().filter_map(step).collect()
    }
}
