//! Vets the operands of each operator. Left to itself, Tera ranks NaN above every number and writes null as nothing.

use std::cmp::Ordering;

use tera::Value;

use super::evaluate::{Evaluator, MAX_BYTES, too_large};
use super::expression::Node;
use super::parse::ARITHMETIC;
use super::rounded::{self, Part, as_read, as_text, changed_after_rounding, find, holds_percent, holds_rounded};
use crate::document::printed::EXACT_INTEGERS;
use crate::source::{Error, Result};

/// A value, and the part of the expression that gave it.
#[derive(Clone)]
pub struct Operand<'a> {
    pub value: Value,
    pub node: &'a Node,
}

/// What stands in for a number or a text that there is not.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    Null,
    NotANumber,
    Undefined,
}

fn gap(value: &Value, counts: &impl Fn(&Gap) -> bool) -> Option<Gap> {
    find(value, &|leaf| match rounded::parts(leaf) {
        Some(parts) => parts.iter().find_map(|part| match part {
            Part::Rounded { value, .. } => gap(&Value::from_serializable(value), counts),
            Part::Text(_) => None,
        }),
        None if leaf.is_none() => Some(Gap::Null).filter(counts),
        None if leaf.is_undefined() => Some(Gap::Undefined).filter(counts),
        None => leaf.as_f64().filter(|number| number.is_nan()).map(|_| Gap::NotANumber).filter(counts),
    })
}

impl Operand<'_> {
    fn refuse_gap(&self, usage: &str, counts: impl Fn(&Gap) -> bool) -> Result<()> {
        let Some(gap) = gap(&self.value, &counts) else { return Ok(()) };
        let (what, test) = match gap {
            Gap::Null => ("null", "none"),
            Gap::NotANumber => ("NaN", "nan"),
            Gap::Undefined => ("undefined", "defined"),
        };
        let verb = if self.value.is_array() || self.value.is_map() { "holds" } else { "is" };
        let error = self.node.refuse(format!("{verb} {what}, which cannot be {usage}"));
        Err(error.hint(format!("test for it first, with `is {test}`")))
    }

    /// Refuses null and NaN, inside lists too. `usage` ends the sentence "… which cannot be".
    pub fn check_present(&self, usage: &str) -> Result<()> {
        self.refuse_gap(usage, |_| true)
    }

    /// Refuses rounded numbers as well.
    pub fn check_plain(&self, usage: &str) -> Result<()> {
        self.check_present(usage)?;
        if holds_rounded(&self.value) { Err(changed_after_rounding(self.node)) } else { Ok(()) }
    }

    /// Refuses what cannot be written out. A rounded number can, but not from inside a list.
    pub fn check_text(&self) -> Result<()> {
        if self.value.is_bytes() { self.check_present("used as text") } else { self.check_plain("used as text") }
    }

    /// Refuses an integer that would lose its last digits as a float.
    pub fn check_fits_float(&self) -> Result<()> {
        match self.value.as_i128() {
            Some(whole) if whole as f64 as i128 != whole => {
                Err(self.node.refuse("has more digits than a float holds").hint("use whole numbers throughout"))
            }
            _ => Ok(()),
        }
    }
}

/// Null is false, as an absent value is; NaN is neither true nor false.
pub fn truth(operand: &Operand) -> Result<bool> {
    if operand.value.is_array() || operand.value.is_map() {
        return Ok(operand.value.is_truthy());
    }
    operand.refuse_gap("a condition", |gap| *gap == Gap::NotANumber)?;
    Ok(as_read(&operand.value).is_truthy())
}

/// The values one after another as text, in which rounded numbers stay numbers.
pub fn concatenate<'v>(values: impl IntoIterator<Item = &'v Value>) -> Result<Value> {
    let (mut parts, mut size) = (Vec::new(), 0);
    for value in values {
        if let Some(more) = rounded::parts(value) {
            size += value.len().unwrap_or(0);
            parts.extend(more);
        } else {
            let text = value.to_string();
            size += text.len();
            parts.push(Part::Text(text));
        }
        if size > MAX_BYTES {
            return Err(too_large());
        }
    }
    Ok(rounded::pack(parts))
}

/// Both values as a reader would compare them: a rounded number by its digits, or with text by its spelling.
fn comparable(left: &Value, right: &Value) -> Result<(Value, Value)> {
    if left.is_string() || right.is_string() {
        return Ok((as_text(left), as_text(right)));
    }
    if holds_percent(left) != holds_percent(right) && !left.is_none() && !right.is_none() {
        let error = Error::new("this compares a percentage with a number that is not one");
        return Err(error.hint("put `percent` on both sides, or on neither"));
    }
    Ok((as_read(left), as_read(right)))
}

fn are_equal(left: &Value, right: &Value) -> Result<bool> {
    comparable(left, right).map(|(left, right)| left == right)
}

impl<'a> Evaluator<'a> {
    pub fn negative(&mut self, node: &'a Node) -> Result<Value> {
        let operand = self.operand(node)?;
        operand.check_plain("used as a number")?;
        self.engine.apply("-a", &[("a", &operand.value)])
    }

    pub fn binary(&mut self, operator: &str, node: &'a Node) -> Result<Value> {
        let left = self.operand(&node.operands[0])?;
        match operator {
            "and" | "or" if truth(&left)? == (operator == "or") => Ok(left.value),
            "and" | "or" => self.evaluate(&node.operands[1]),
            _ => self.operand(&node.operands[1]).and_then(|right| self.combine(operator, &left, &right, node)),
        }
    }

    fn combine(&mut self, operator: &str, left: &Operand, right: &Operand, node: &Node) -> Result<Value> {
        if operator == "in" {
            return self.contains(right, left).map(Value::from);
        }
        self.weigh(&left.value)?;
        self.weigh(&right.value)?;
        match operator {
            _ if ARITHMETIC.contains(&operator) => self.arithmetic(operator, left, right, node),
            "~" => {
                left.check_text()?;
                right.check_text()?;
                concatenate([&left.value, &right.value])
            }
            "==" | "!=" => {
                self.check_equatable(left, right)?;
                self.check_equatable(right, left)?;
                Ok((are_equal(&left.value, &right.value)? == (operator == "==")).into())
            }
            _ => ordered(operator, left, right).map(Value::from),
        }
    }

    /// Anything may be compared with a written `none`: that asks whether it is null.
    fn check_equatable(&self, operand: &Operand, other: &Operand) -> Result<()> {
        let asks_for_null = self.is_written_none(operand.node) || self.is_written_none(other.node);
        operand.refuse_gap("compared", |gap| match gap {
            Gap::Null => !asks_for_null,
            Gap::NotANumber => !other.value.is_none(),
            Gap::Undefined => false,
        })
    }

    pub fn contains(&mut self, container: &Operand, wanted: &Operand) -> Result<bool> {
        self.weigh(&wanted.value)?;
        self.check_equatable(wanted, container)?;
        if !container.value.is_map() {
            self.weigh(&container.value)?;
        }
        if let Some(items) = container.value.as_array() {
            if !holds_rounded(&container.value) && !holds_rounded(&wanted.value) {
                return Ok(items.contains(&wanted.value));
            }
            return itertools::process_results(items.iter().map(|item| are_equal(item, &wanted.value)), |mut equal| {
                equal.any(|is_equal| is_equal)
            });
        }
        let (container, wanted) = (as_text(&container.value), as_text(&wanted.value));
        Ok(self.engine.apply("a in b", &[("a", &wanted), ("b", &container)])?.is_truthy())
    }

    fn arithmetic(&mut self, operator: &str, left: &Operand, right: &Operand, node: &Node) -> Result<Value> {
        left.check_plain("used as a number")?;
        right.check_plain("used as a number")?;
        let are_whole = left.value.as_i128().is_some() && right.value.as_i128().is_some();
        let may_overflow = are_whole && ["+", "-", "*", "**"].contains(&operator);
        let hint = may_overflow.then(|| "whole numbers end at 1.7e38; write one as a float, such as `2.0`".to_owned());
        let result = self.engine.apply(&format!("a {operator} b"), &[("a", &left.value), ("b", &right.value)]);
        let result = result.map_err(|error| error.maybe_hint(hint))?;
        let Some(number) = result.as_f64().filter(|_| result.is_f64()) else { return Ok(result) };
        let is_infinite = |operand: &Operand| operand.value.as_f64().is_some_and(f64::is_infinite);
        if number.is_infinite() && !is_infinite(left) && !is_infinite(right) {
            return Err(node.refuse("is too large for a float"));
        }
        // A product or a quotient keeps its leading digits. These may keep only the ones that were lost.
        if ["+", "-", "%", "//"].contains(&operator) && number.abs() <= EXACT_INTEGERS as f64 {
            left.check_fits_float()?;
            right.check_fits_float()?;
        }
        Ok(result)
    }
}

fn ordered(operator: &str, left: &Operand, right: &Operand) -> Result<bool> {
    left.check_present("compared")?;
    right.check_present("compared")?;
    // The spellings of numbers have no useful order.
    let is_spelt = |operand: &Operand| operand.value.is_bytes() && as_read(&operand.value).is_string();
    let is_by_spelling = left.value.is_string() || right.value.is_string() || is_spelt(left) || is_spelt(right);
    let (a, b) = comparable(&left.value, &right.value)?;
    let order = a.partial_cmp(&b).filter(|_| !(is_by_spelling && (left.value.is_bytes() || right.value.is_bytes())));
    let order = order.ok_or_else(|| {
        Error::new(format!("`{}` cannot be compared with `{}`", left.node.span.text(), right.node.span.text()))
    })?;
    Ok(match order {
        Ordering::Less => operator.starts_with('<'),
        Ordering::Equal => operator.ends_with('='),
        Ordering::Greater => operator.starts_with('>'),
    })
}
