//! Walks an expression: names, subscripts, lists, maps and conditions, within a budget of work.

use tera::Value;
use tera::value::Key;

use super::Results;
use super::engine::Engine;
use super::expression::{Kind, Node};
use super::operators::{Operand, truth};
use super::rounded::changed_after_rounding;
use super::scope::{Entries, Scopes, Variable};
use crate::source::{Error, Result, did_you_mean};

/// The most entries and the most bytes of text that one value may hold, and how deep its lists may lie in one another.
const MAX_ENTRIES: usize = 4_000_000;
pub const MAX_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 200;

/// A chapter's budget, in entries of lists handled. A part of an expression, and so many bytes, count as given here.
const MAX_WORK: usize = 250_000_000;
const WORK_OF_NODE: usize = 10;
const BYTES_PER_WORK: usize = 32;

pub struct Evaluator<'a> {
    pub results: &'a Results,
    pub scopes: Scopes<'a>,
    pub engine: Engine,
    work: usize,
    /// A limit has been passed and reported, so nothing more is evaluated.
    pub is_exhausted: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(results: &'a Results) -> Self {
        Self { results, scopes: Scopes::default(), engine: Engine::new(), work: 0, is_exhausted: false }
    }

    pub fn spend(&mut self, work: usize) -> Result<()> {
        if self.is_exhausted {
            return Err(Error::reported());
        }
        self.work += work;
        self.is_exhausted = self.work > MAX_WORK;
        if self.is_exhausted {
            let limit = MAX_WORK / 1_000_000;
            return Err(Error::new(format!("the tags of this chapter pass the limit of {limit} million steps"))
                .hint("compute this in a run"));
        }
        Ok(())
    }

    /// Pays for going through all of `value`.
    pub fn weigh(&mut self, value: &Value) -> Result<()> {
        let (mut entries, mut bytes) = (0, 0);
        let fits = measure(value, 0, &mut entries, &mut bytes);
        self.spend(entries + bytes / BYTES_PER_WORK)?;
        if fits { Ok(()) } else { Err(too_large()) }
    }

    /// The value of `node`, which is undefined only where a `?` allows that.
    pub fn evaluate(&mut self, node: &'a Node) -> Result<Value> {
        let value = self.look_up(node)?;
        let is_access = matches!(node.kind, Kind::Name | Kind::Brackets) || node.container().is_some();
        if value.is_undefined() && is_access && !node.is_optional() {
            return match node.kind {
                Kind::Brackets => self.evaluate(&node.operands[0]),
                _ => Err(self.absent(node)),
            };
        }
        Ok(value)
    }

    pub fn operand(&mut self, node: &'a Node) -> Result<Operand<'a>> {
        Ok(Operand { value: self.evaluate(node)?, node })
    }

    pub fn condition(&mut self, node: &'a Node) -> Result<bool> {
        truth(&self.operand(node)?)
    }

    pub fn entries(&mut self, node: &'a Node, names: &[String]) -> Result<Entries> {
        let value = self.evaluate(node)?;
        if !value.is_array() {
            self.spend(value.len().unwrap_or(0)).map_err(|error| error.at(&node.span))?;
        }
        Entries::of(value, node, names)
    }

    /// Whether the author wrote `none` here, perhaps in a list or through a variable.
    pub fn is_written_none(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Literal(value) => value.is_none(),
            Kind::Name => matches!(self.scopes.get(node.span.text()), Some(Variable::WrittenNone)),
            Kind::Brackets | Kind::List => node.operands.iter().any(|operand| self.is_written_none(operand)),
            _ => false,
        }
    }

    /// The value of `node`, which is undefined if it names something that does not exist.
    pub fn look_up(&mut self, node: &'a Node) -> Result<Value> {
        self.spend(WORK_OF_NODE).and_then(|()| self.dispatch(node)).map_err(|error| error.at(&node.span))
    }

    fn dispatch(&mut self, node: &'a Node) -> Result<Value> {
        let operands = node.operands.as_slice();
        match &node.kind {
            Kind::Literal(value) => Ok(value.clone()),
            Kind::Name => self.name(node.span.text()),
            Kind::Key(_) | Kind::Index | Kind::Slice | Kind::Optional => self.access(node),
            Kind::Brackets => self.look_up(&operands[0]),
            Kind::Spread => self.evaluate(&operands[0]),
            Kind::List => self.list(operands),
            Kind::Map => self.map(operands),
            Kind::Comprehension(names) => self.comprehension(names, operands),
            Kind::Not => self.condition(&operands[0]).map(|holds| Value::from(!holds)),
            Kind::Negative => self.negative(&operands[0]),
            Kind::Binary(operator) => self.binary(operator, node),
            Kind::Conditional => {
                self.condition(&operands[1]).and_then(|holds| self.evaluate(&operands[if holds { 0 } else { 2 }]))
            }
            Kind::Call(builtin, names) => self.call(builtin, names, operands),
        }
    }

    fn name(&self, name: &str) -> Result<Value> {
        match self.scopes.get(name) {
            Some(Variable::Value(value)) => Ok(value),
            Some(Variable::WrittenNone) => Ok(Value::none()),
            Some(Variable::Failed) => Err(Error::reported()),
            None => self.results.run(name),
        }
    }

    fn access(&mut self, node: &'a Node) -> Result<Value> {
        let container = self.look_up(&node.operands[0])?;
        match &node.kind {
            _ if container.is_undefined() || container.is_none() => Ok(Value::undefined()),
            _ if container.is_bytes() => Err(changed_after_rounding(&node.operands[0])),
            Kind::Key(key) => {
                Ok(container.as_map().and_then(|map| map.get(&Key::Str(key)).cloned()).unwrap_or_else(Value::undefined))
            }
            Kind::Optional => Ok(container),
            _ => self.subscript(&container, &node.operands[1..]),
        }
    }

    fn subscript(&mut self, container: &Value, subscripts: &'a [Node]) -> Result<Value> {
        let mut values = Vec::new();
        for node in subscripts {
            let subscript = self.operand(node)?;
            if !self.is_written_none(node) {
                subscript.check_plain("used as a subscript")?;
            }
            values.push(subscript.value);
        }
        let operands: Vec<_> = ["a", "b", "c", "d"].into_iter().zip([container].into_iter().chain(&values)).collect();
        let result = self.engine.apply(if values.len() == 1 { "a[b]" } else { "a[b:c:d]" }, &operands)?;
        let copied = if values.len() == 1 { 0 } else { result.len().unwrap_or(0) };
        self.spend(container.as_str().map_or(copied, str::len))?;
        Ok(result)
    }

    /// Explains the first link of `node` that leads nowhere.
    fn absent(&mut self, node: &'a Node) -> Error {
        let Some(outer) = node.container() else { return node.refuse("does not exist here") };
        let container = match self.evaluate(outer) {
            Ok(container) => container,
            Err(error) => return error,
        };
        let hint = match (&node.kind, container.as_map(), container.as_array()) {
            (Kind::Key(key), Some(map), _) => did_you_mean(key, map.keys().map(Key::to_string)),
            (_, _, Some(items)) => Some(format!("lists count from 0, and this one has length {}", items.len())),
            _ => container.is_none().then(|| format!("`{}` is null", outer.span.text())),
        };
        node.refuse("does not exist here").maybe_hint(hint)
    }

    fn built(&mut self, value: Value) -> Result<Value> {
        self.weigh(&value).map(|()| value)
    }

    fn list(&mut self, nodes: &'a [Node]) -> Result<Value> {
        let mut items = Vec::new();
        for node in nodes {
            let value = self.evaluate(node)?;
            match (&node.kind, value.as_array()) {
                (Kind::Spread, Some(more)) if items.len() + more.len() > MAX_ENTRIES => return Err(too_large()),
                (Kind::Spread, Some(more)) => items.extend_from_slice(more),
                (Kind::Spread, None) => return Err(node.operands[0].refuse("is not a list")),
                _ => items.push(value),
            }
        }
        self.built(items.into())
    }

    fn map(&mut self, nodes: &'a [Node]) -> Result<Value> {
        let (mut map, mut key) = (tera::Map::new(), None);
        for node in nodes {
            let value = self.evaluate(node)?;
            match (key.take(), &node.kind) {
                (Some(key), _) => drop(map.insert(key, value)),
                (None, Kind::Spread) => {
                    map.extend(value.into_map().ok_or_else(|| node.operands[0].refuse("is not a group of values"))?);
                }
                (None, _) => {
                    let text = value.as_str().map(|text| Key::from(text.to_owned()));
                    let any = text.or(value.as_i128().map(Key::from)).or(value.as_bool().map(Key::Bool));
                    key = Some(any.ok_or_else(|| node.refuse("cannot be a key"))?);
                }
            }
        }
        self.built(map.into())
    }

    fn comprehension(&mut self, names: &'a [String], operands: &'a [Node]) -> Result<Value> {
        let entries = self.entries(&operands[1], names)?;
        let (mut items, mut count, mut bytes) = (Vec::new(), 0, 0);
        for index in 0..entries.values().len() {
            self.scopes.begin_turn(names, &entries, index, false);
            let is_kept = operands.get(2).map_or(Ok(true), |condition| self.condition(condition));
            let item = is_kept.and_then(|is_kept| is_kept.then(|| self.evaluate(&operands[0])).transpose());
            self.scopes.end_turn();
            if let Some(item) = item? {
                if !measure(&item, 1, &mut count, &mut bytes) {
                    return Err(too_large());
                }
                items.push(item);
            }
        }
        self.spend(count)?;
        Ok(items.into())
    }
}

pub fn too_large() -> Error {
    let (entries, bytes) = (MAX_ENTRIES / 1_000_000, MAX_BYTES >> 20);
    Error::new(format!(
        "a value here passes the limit of {entries} million entries or {bytes} MB, nested {MAX_DEPTH} deep"
    ))
}

/// Adds up what `value` holds, for as long as that is within the limits.
fn measure(value: &Value, depth: usize, entries: &mut usize, bytes: &mut usize) -> bool {
    *entries += 1;
    *bytes += value.as_str().map(str::as_bytes).or(value.as_bytes()).map_or(0, <[u8]>::len);
    depth <= MAX_DEPTH
        && *entries <= MAX_ENTRIES
        && *bytes <= MAX_BYTES
        && match (value.as_array(), value.as_map()) {
            (Some(items), _) => items.iter().all(|item| measure(item, depth + 1, entries, bytes)),
            (_, Some(map)) => map.values().all(|entry| measure(entry, depth + 1, entries, bytes)),
            _ => true,
        }
}
