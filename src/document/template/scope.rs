//! The variables of `set` and `for`, with Tera's scopes: what a turn of a loop sets lasts for that turn.

use std::collections::BTreeMap;

use tera::Value;

use super::expression::Node;
use crate::source::Result;

pub const LOOP_FIELDS: [&str; 5] = ["index", "index0", "first", "last", "length"];

#[derive(Clone)]
pub enum Variable {
    Value(Value),
    /// The author wrote `none`. Unlike a null from a run, this is meant to be compared with.
    WrittenNone,
    /// Its value is unknown because of a fault that has been reported.
    Failed,
}

/// What a loop or a comprehension goes through.
pub struct Entries {
    /// Empty unless both a key and a value are asked for.
    keys: Vec<Value>,
    list: Value,
}

impl Entries {
    pub fn of(value: Value, node: &Node, names: &[String]) -> Result<Self> {
        let (keys, list) = match (value.as_map(), value.as_str()) {
            (Some(map), _) => {
                let keys = map.keys().filter(|_| names.len() == 2).cloned().map(Value::from);
                (keys.collect(), map.values().cloned().collect::<Vec<_>>().into())
            }
            _ if names.len() == 2 => {
                return Err(node.refuse("is not a group of named values").hint("use one variable"));
            }
            (_, Some(text)) => (Vec::new(), text.chars().collect::<Vec<_>>().into()),
            _ if value.is_array() => (Vec::new(), value),
            _ if value.is_none() => return Err(node.refuse("is null, and a loop needs a list")),
            _ => return Err(node.refuse("is not a list")),
        };
        Ok(Self { keys, list })
    }

    pub fn values(&self) -> &[Value] {
        self.list.as_array().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Scopes<'a> {
    global: BTreeMap<&'a str, Variable>,
    turns: Vec<Turn<'a>>,
}

struct Turn<'a> {
    variables: BTreeMap<&'a str, Variable>,
    /// The index and the length that `loop` gives. A comprehension has none.
    position: Option<(usize, usize)>,
}

impl<'a> Scopes<'a> {
    pub fn get(&self, name: &str) -> Option<Variable> {
        if name == "loop" {
            let (index, length) = self.turns.iter().rev().find_map(|turn| turn.position)?;
            let values: [Value; 5] =
                [(index + 1).into(), index.into(), (index == 0).into(), (index + 1 == length).into(), length.into()];
            let fields: tera::Map = LOOP_FIELDS.into_iter().map(Into::into).zip(values).collect();
            return Some(Variable::Value(fields.into()));
        }
        self.turns.iter().rev().find_map(|turn| turn.variables.get(name)).or_else(|| self.global.get(name)).cloned()
    }

    pub fn set(&mut self, name: &'a str, variable: Variable, is_global: bool) {
        match self.turns.last_mut() {
            Some(turn) if !is_global => turn.variables.insert(name, variable),
            _ => self.global.insert(name, variable),
        };
    }

    pub fn begin_turn(&mut self, names: &'a [String], entries: &Entries, index: usize, is_loop: bool) {
        let values = entries.keys.get(index).into_iter().chain(entries.values().get(index));
        let variables = names.iter().map(String::as_str).zip(values.cloned().map(Variable::Value)).collect();
        self.turns.push(Turn { variables, position: is_loop.then_some((index, entries.values().len())) });
    }

    pub fn end_turn(&mut self) {
        self.turns.pop();
    }
}
