//! Finds the names in an expression, so that no unknown one passes and each value's origin is known.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::builtins::{Role, Takes};
use super::expression::{Expression, Kind, Node, Required};
use super::scope::LOOP_FIELDS;
use crate::document::printed::{Address, Origin};
use crate::findings::{Step, ValuePath};
use crate::source::{Result, Span, all, did_you_mean};

/// The names that the tags so far have introduced.
pub struct Names<'a> {
    runs: &'a [&'a str],
    /// Where the variables of `for` and `set` get their values.
    variables: BTreeMap<String, Origin>,
    /// The paths whose absence the author has allowed for.
    optional: HashSet<String>,
}

/// A name with its keys and subscripts.
struct Use<'a> {
    name: &'a Span,
    whole: &'a Node,
    /// The keys and literal indices before any computed subscript.
    steps: Vec<Step>,
    is_literal: bool,
    is_optional: bool,
    /// It is the variable of a comprehension.
    is_bound: bool,
}

impl<'a> Names<'a> {
    pub fn new(runs: &'a [&'a str]) -> Self {
        Self { runs, variables: BTreeMap::new(), optional: HashSet::new() }
    }

    pub fn is_run(&self, name: &str) -> bool {
        self.runs.contains(&name)
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.variables.contains_key(name)
    }

    pub fn declare(&mut self, name: &str, origin: Origin) {
        self.variables.insert(name.to_owned(), origin);
    }

    pub fn resolve(&mut self, root: Node, is_in_loop: bool) -> Result<Expression> {
        let mut uses = Vec::new();
        collect(&root, false, &mut Vec::new(), &mut uses);
        self.optional.extend(uses.iter().filter(|found| found.is_optional).map(Use::path));
        let mut required = Vec::new();
        let origins: Vec<Origin> = all(uses.iter().map(|found| self.trace(found, is_in_loop, &mut required)))?;
        let unrounded = match root.kind {
            Kind::Call(builtin, _) if builtin.takes == Takes::ToRound => &root.operands[0],
            _ => &root,
        };
        let origin = match origins.as_slice() {
            [exact @ Origin::Exact(_)] if std::ptr::eq(uses[0].whole, unrounded) => exact.clone(),
            _ => Origin::Derived(origins.iter().flat_map(Origin::addresses).cloned().sorted().dedup().collect()),
        };
        Ok(Expression { keeps_digits: last_filter(&root) == Some("round"), root, origin, required })
    }

    /// Where `found` leads, or why it leads nowhere.
    fn trace(&self, found: &Use, is_in_loop: bool, required: &mut Vec<Required>) -> Result<Origin> {
        let (name, path) = (found.name.text(), found.path());
        let may_be_absent =
            (1..=path.len()).filter_map(|end| path.get(..end)).any(|start| self.optional.contains(start));
        let address = match (self.variables.get(name), found.steps.split_first()) {
            _ if found.is_bound => return Ok(Origin::Derived(Vec::new())),
            (_, Some((Step::Key(key), _))) if name == "loop" && is_in_loop && !LOOP_FIELDS.contains(&key.as_str()) => {
                let error = found.whole.span.error(format!("`loop` has no `{key}`"));
                return Err(error.maybe_hint(did_you_mean(key, LOOP_FIELDS)));
            }
            _ if name == "loop" && is_in_loop => return Ok(Origin::Derived(Vec::new())),
            (Some(Origin::Exact(address)), _) => {
                let mut address = address.clone();
                address.path.steps.extend_from_slice(&found.steps);
                address
            }
            (Some(derived), _) => return Ok(derived.clone()),
            (None, Some((Step::Key(key), steps))) if self.is_run(name) => {
                Address { run: name.to_owned(), path: ValuePath { name: key.clone(), steps: steps.to_vec() } }
            }
            _ if may_be_absent || self.is_run(name) => return Ok(Origin::Derived(Vec::new())),
            _ => {
                let known = self.runs.iter().copied().chain(self.variables.keys().map(String::as_str));
                let error = found.name.error(format!("there is no run or variable `{name}`"));
                return Err(error.maybe_hint(did_you_mean(name, known)));
            }
        };
        if !may_be_absent {
            let through = self.variables.get(name).and_then(|origin| origin.addresses().first()).cloned();
            required.push(Required { address: address.clone(), span: found.whole.span.clone(), through });
        }
        Ok(if found.is_literal { Origin::Exact(address) } else { Origin::Derived(vec![address]) })
    }
}

impl Use<'_> {
    fn path(&self) -> String {
        let path = ValuePath { name: self.name.text().to_owned(), steps: self.steps.clone() };
        format!("{path}{}", if self.is_literal { "" } else { "[…]" })
    }
}

fn collect<'a>(node: &'a Node, is_optional: bool, bound: &mut Vec<&'a str>, uses: &mut Vec<Use<'a>>) {
    let chain = node.chain().collect_vec();
    if let Some((name @ Node { kind: Kind::Name, .. }, links)) = chain.split_last() {
        let steps = links.iter().rev().filter(|link| !matches!(link.kind, Kind::Optional)).map(|link| step(link));
        uses.push(Use {
            name: &name.span,
            whole: node,
            is_literal: steps.clone().all(|step| step.is_some()),
            steps: steps.map_while(|step| step).collect(),
            is_optional: is_optional || node.is_optional(),
            is_bound: bound.contains(&name.span.text()),
        });
        for subscript in links.iter().flat_map(|link| &link.operands[1..]) {
            collect(subscript, false, bound, uses);
        }
        return;
    }
    for (index, operand) in node.operands.iter().enumerate() {
        let outer = bound.len();
        let is_optional = match &node.kind {
            Kind::Call(builtin, _) => index == 0 && builtin.takes == Takes::Absent,
            Kind::Brackets => is_optional,
            _ => false,
        };
        if let Kind::Comprehension(names) = &node.kind
            && index != 1
        {
            bound.extend(names.iter().map(String::as_str));
        }
        collect(operand, is_optional, bound, uses);
        bound.truncate(outer);
    }
}

fn step(link: &Node) -> Option<Step> {
    match (&link.kind, link.operands.get(1).map(|subscript| &subscript.kind)) {
        (Kind::Key(key), _) => Some(Step::Key(key.clone())),
        (Kind::Index, Some(Kind::Literal(value))) => match value.as_str() {
            Some(key) => Some(Step::Key(key.to_owned())),
            None => Some(Step::Index(value.as_u64()?.try_into().ok()?)),
        },
        _ => None,
    }
}

/// The name of the filter that is written last.
fn last_filter(node: &Node) -> Option<&'static str> {
    match node.kind {
        Kind::Call(builtin, _) if builtin.role == Role::Filter => {
            node.operands[1..].iter().rev().find_map(last_filter).or(Some(builtin.name))
        }
        _ => node.operands.iter().rev().find_map(last_filter),
    }
}
