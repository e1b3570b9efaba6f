//! Calls filters, tests and functions: the four that round are ours, and Tera's get vetted values.

use itertools::Itertools;
use tera::Value;

use super::builtins::{Builtin, Role, Takes};
use super::evaluate::Evaluator;
use super::expression::Node;
use super::operators::{Operand, concatenate, truth};
use super::rounded::{self, Part, as_read, as_text, changed_after_rounding, check_whole_digits, holds_rounded};
use crate::document::printed::Format;
use crate::number::{DEFAULT_FIGURES, MAX_DIGITS};
use crate::source::{Error, Result};

struct Call<'a> {
    role: Role,
    name: &'static str,
    arguments: Vec<(&'static str, Operand<'a>)>,
}

impl<'a> Call<'a> {
    fn argument(&self, name: &str) -> Option<&Operand<'a>> {
        self.arguments.iter().find(|(given, _)| *given == name).map(|(_, operand)| operand)
    }

    fn required(&self, name: &str) -> Result<&Operand<'a>> {
        self.argument(name).ok_or_else(|| Error::new(format!("`{}` needs `{name}=…`", self.name)))
    }
}

impl<'a> Evaluator<'a> {
    pub fn call(&mut self, builtin: &Builtin, names: &[&'static str], operands: &'a [Node]) -> Result<Value> {
        let (subject, arguments) = operands.split_at(operands.len() - names.len());
        let subject = match subject.first() {
            Some(node) if builtin.takes == Takes::Absent => Some(Operand { value: self.look_up(node)?, node }),
            Some(node) => Some(self.operand(node)?),
            None => None,
        };
        let mut call = Call { role: builtin.role, name: builtin.name, arguments: Vec::new() };
        for (name, node) in names.iter().zip(arguments) {
            call.arguments.push((name, self.operand(node)?));
        }
        match subject {
            Some(subject) if builtin.role == Role::Test => self.test(builtin.takes, &call, &subject),
            Some(subject) => self.filter(builtin.takes, &call, &subject),
            None => self.ask_tera(&call, call.name, &Value::none()),
        }
    }

    /// Has Tera apply `name`, with the arguments of `call`.
    fn ask_tera(&mut self, call: &Call, name: &str, subject: &Value) -> Result<Value> {
        let mut operands = vec![("a", subject)];
        for (name, argument) in &call.arguments {
            // `get` hands its `default` on as it is.
            if *name != "default" {
                argument.check_plain("used as an argument")?;
            }
            operands.push((name, &argument.value));
        }
        let arguments = call.arguments.iter().map(|(name, _)| format!("{name}={name}")).join(", ");
        let operation = match call.role {
            Role::Filter => format!("a | {name}({arguments})"),
            Role::Test => format!("a is {name}({arguments})"),
            Role::Function => format!("{name}({arguments})"),
        };
        let result = self.engine.apply(&operation, &operands).map_err(|error| error.within(format!("`{name}`")))?;
        // These only pick out a value that is there already.
        if !["first", "last", "nth", "get"].contains(&name) {
            self.weigh(&result)?;
        }
        Ok(result)
    }

    fn test(&mut self, takes: Takes, call: &Call, subject: &Operand) -> Result<Value> {
        let value = match takes {
            _ if call.name == "containing" => return self.contains(subject, call.required("pat")?).map(Value::from),
            Takes::Number => subject.check_present("used as a number").map(|()| as_read(&subject.value))?,
            Takes::Text => subject.check_text().map(|()| as_text(&subject.value))?,
            _ if subject.value.is_bytes() => as_read(&subject.value),
            _ => subject.value.clone(),
        };
        self.ask_tera(call, call.name, &value)
    }

    fn filter(&mut self, takes: Takes, call: &Call, subject: &Operand) -> Result<Value> {
        if !matches!(takes, Takes::Absent | Takes::Entries) || call.name == "join" {
            self.weigh(&subject.value)?;
        }
        match takes {
            Takes::ToRound => return round(call, subject),
            Takes::Absent => return default(call, subject),
            Takes::Text => return self.text_filter(call, subject),
            Takes::Number => check_number(call.name, subject)?,
            _ if subject.value.is_bytes() => return Err(changed_after_rounding(subject.node)),
            _ if subject.value.is_none() => subject.check_present("used as a list")?,
            Takes::Ordered => check_keys(call, subject)?,
            Takes::Entries | Takes::Anything => {}
        }
        let result = match call.name {
            "join" => join(call, subject)?,
            name => self.ask_tera(call, name, &subject.value)?,
        };
        Ok(match result.as_map() {
            // Tera gives the groups in an order that changes from one build to the next.
            Some(groups) if call.name == "group_by" => {
                groups.clone().sorted_by(|a, _, b, _| a.cmp(b)).collect::<tera::Map>().into()
            }
            _ => result,
        })
    }

    /// Changes the text around rounded numbers, and refuses to change their digits.
    fn text_filter(&mut self, call: &Call, subject: &Operand) -> Result<Value> {
        subject.check_text()?;
        let Some(parts) = rounded::parts(&subject.value) else { return self.change_text(call, call.name, subject) };
        let mut changed = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let name = match (call.name, index == 0, index + 1 == parts.len()) {
                ("truncate" | "split" | "wordcount" | "indent", ..) => {
                    return Err(changed_after_rounding(subject.node));
                }
                ("trim", true, false) => Some("trim_start"),
                ("trim", false, true) => Some("trim_end"),
                ("trim" | "trim_start", false, _) | ("trim_end", _, false) => None,
                ("capitalize", false, _) => Some("lower"),
                (name, ..) => Some(name),
            };
            let before = Operand { value: part.ascii().into(), node: subject.node };
            let after = name.map_or(Ok(before.value.clone()), |name| self.change_text(call, name, &before))?;
            changed.push(match part {
                Part::Text(_) => after,
                _ if after.as_str().is_some_and(|text| text.eq_ignore_ascii_case(&part.ascii())) => {
                    rounded::pack([part.clone()])
                }
                _ => return Err(changed_after_rounding(subject.node)),
            });
        }
        concatenate(&changed)
    }

    fn change_text(&mut self, call: &Call, name: &str, subject: &Operand) -> Result<Value> {
        if name != "replace" {
            return self.ask_tera(call, name, &subject.value);
        }
        // This is not left to Tera, since what is put in may be rounded.
        let (text, from, to) = (text_of(subject)?, text_of(call.required("from")?)?, call.required("to")?);
        to.check_text()?;
        let stretches = text.split(from).map(Value::from).collect_vec();
        let replaced = concatenate(Itertools::intersperse(stretches.iter(), &to.value))?;
        self.weigh(&replaced).map(|()| replaced)
    }
}

fn text_of<'v>(operand: &'v Operand) -> Result<&'v str> {
    operand.check_plain("used as text")?;
    operand.value.as_str().ok_or_else(|| operand.node.refuse("is not text"))
}

fn round(call: &Call, subject: &Operand) -> Result<Value> {
    let Call { name, .. } = *call;
    let (least, default) = if matches!(name, "sig" | "sci") { (1, DEFAULT_FIGURES) } else { (0, 0) };
    let count = call.argument("n").map_or(Some(default), |count| usize::try_from(count.value.clone()).ok());
    let count = count
        .filter(|count| (least..=MAX_DIGITS).contains(count))
        .ok_or_else(|| Error::new(format!("`{name}` takes `n` from {least} to {MAX_DIGITS}")))?;
    if holds_rounded(&subject.value) {
        return Err(changed_after_rounding(subject.node));
    }
    if subject.value.is_string() || subject.value.is_bool() {
        return Err(Error::new(format!("`{name}` rounds a number, and this is not one")));
    }
    let format = match name {
        "sig" => Format::Significant(count),
        "sci" => Format::Scientific(count),
        "fixed" => Format::Fixed(count),
        _ => Format::Percent(count),
    };
    if matches!(format, Format::Fixed(_) | Format::Percent(_)) {
        check_whole_digits(&subject.value, subject.node)?;
    }
    Ok(rounded::pack([Part::of(&subject.value, format)]))
}

fn default(call: &Call, subject: &Operand) -> Result<Value> {
    let fallback = call.required("value")?;
    let replaces_false = call.argument("boolean").map_or(Ok(false), truth)?;
    let is_kept = if replaces_false { truth(subject)? } else { !subject.value.is_undefined() };
    Ok(if is_kept { subject } else { fallback }.value.clone())
}

fn join(call: &Call, subject: &Operand) -> Result<Value> {
    let items = subject.value.as_array().ok_or_else(|| subject.node.refuse("is not a list"))?;
    subject.check_present("used as text")?;
    if items.iter().any(|item| !item.is_bytes() && holds_rounded(item)) {
        return Err(changed_after_rounding(subject.node));
    }
    let separator = Value::from(call.argument("sep").map_or(Ok(""), text_of)?);
    concatenate(Itertools::intersperse(items.iter(), &separator))
}

fn check_number(name: &str, subject: &Operand) -> Result<()> {
    subject.check_plain("used as a number")?;
    match name {
        "round" => subject.check_fits_float(),
        "int" => check_whole_digits(&subject.value, subject.node),
        _ => Ok(()),
    }
}

/// Vets what a list is sorted or grouped by, which may be one column of its rows.
fn check_keys(call: &Call, subject: &Operand) -> Result<()> {
    let attribute = call.argument("attribute").and_then(|attribute| attribute.value.as_str());
    let keys = match (attribute, subject.value.as_array()) {
        (Some(path), Some(items)) => {
            items.iter().filter_map(|item| item.get_from_path(path)).cloned().collect_vec().into()
        }
        _ => subject.value.clone(),
    };
    if holds_rounded(&keys) {
        return Err(changed_after_rounding(subject.node));
    }
    if call.name == "unique" { Ok(()) } else { Operand { value: keys, node: subject.node }.check_present("compared") }
}
