//! Carries out a template's actions. A tag that fails is reported, and the rest go on.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::evaluate::Evaluator;
use super::expression::{Expression, Required, on_one_line};
use super::scope::{Entries, Variable};
use super::{Action, Expansion, Fork, Item, Results, Step, Template, rounded};
use crate::document::printed::{Format, Origin, Printed, Shown};
use crate::findings::Value;
use crate::source::{Diagnostics, Error, Result, Span, all};

const MAX_TURNS: usize = 1_000_000;
/// The most bytes that a chapter may grow to, and the least that a printed value counts as.
const MAX_EXPANDED_BYTES: usize = 16 << 20;
const VALUE_BYTES: usize = 8;

struct Runner<'a> {
    items: &'a [Item],
    /// Each item's expression, unless it has a fault that has been reported.
    expressions: Vec<Option<&'a Expression>>,
    sink: &'a Diagnostics,
    evaluator: Evaluator<'a>,
    loops: Vec<Loop<'a>>,
    /// How each fork came out, with the number of times in a row.
    outcomes: BTreeMap<usize, Vec<(Value, usize)>>,
    expansion: Expansion,
    turns: usize,
    bytes: usize,
}

struct Loop<'a> {
    fork: &'a Fork,
    names: &'a [String],
    body: usize,
    entries: Entries,
    index: usize,
    /// How many steps and printed values there were before it.
    before: (usize, usize),
}

impl Template {
    pub fn run(&self, results: &Results, sink: &Diagnostics) -> Expansion {
        let is_spelt_right = |expression: &&Expression| {
            let misspelt = |Required { address, span, through }: &Required| {
                let is_reached = through.as_ref().is_none_or(|variable| results.get(variable).is_some());
                Some(results.misspelling(address).filter(|_| is_reached)?.at(span))
            };
            let checks = expression.required.iter().filter_map(misspelt).map(Err);
            sink.accept(all::<(), ()>(checks)).is_some()
        };
        let mut runner = Runner {
            items: &self.items,
            expressions: self.items.iter().map(|item| item.expression.as_ref().filter(is_spelt_right)).collect(),
            sink,
            evaluator: Evaluator::new(results),
            loops: Vec::new(),
            outcomes: BTreeMap::new(),
            expansion: Expansion {
                steps: Vec::new(),
                printed: Vec::new(),
                decisions: Vec::new(),
                is_complete: self.is_understood,
            },
            turns: 0,
            bytes: 0,
        };
        let mut at = 0;
        while at < self.items.len() {
            at = runner.perform(at);
        }
        Expansion { decisions: runner.decisions(), ..runner.expansion }
    }
}

impl<'a> Runner<'a> {
    /// Performs the item at `at`, and says which comes next.
    fn perform(&mut self, at: usize) -> usize {
        let items = self.items;
        let expression = self.expressions[at].ok_or_else(Error::reported);
        match &items[at].action {
            Action::Text(range) => {
                self.bytes += range.len();
                self.expansion.steps.push(Step::Text(range.clone()));
            }
            Action::Code(range) => {
                self.bytes += VALUE_BYTES;
                self.expansion.steps.push(Step::Value { tag: range.clone(), printed: None });
            }
            Action::Print(tag) => {
                let printed = expression.and_then(|expression| self.print(expression));
                let printed = self.accept(at, printed);
                self.bytes += VALUE_BYTES;
                self.expansion.steps.push(Step::Value { tag: tag.range.clone(), printed });
            }
            Action::Set { name, is_global } => {
                let variable = expression.and_then(|expression| self.variable(expression));
                let variable = self.accept(at, variable).unwrap_or(Variable::Failed);
                self.evaluator.scopes.set(name, variable, *is_global);
            }
            Action::If(fork) => {
                let holds = expression.and_then(|condition| self.evaluator.condition(&condition.root));
                let Some(holds) = self.accept(at, holds) else { return self.skip(at..fork.end) };
                self.record(at, holds.into());
                return if holds { at + 1 } else { fork.otherwise };
            }
            Action::Leave(index) => return items[*index].action.fork().map_or(at + 1, |fork| fork.end),
            Action::For(fork, names) => {
                let entries = expression.and_then(|list| self.evaluator.entries(&list.root, names));
                let Some(entries) = self.accept(at, entries) else { return self.skip(at..fork.end) };
                self.record(at, entries.values().len().into());
                if entries.values().is_empty() {
                    return fork.otherwise;
                }
                self.evaluator.scopes.begin_turn(names, &entries, 0, true);
                let before = (self.expansion.steps.len(), self.expansion.printed.len());
                self.loops.push(Loop { fork, names, body: at + 1, entries, index: 0, before });
            }
            Action::Repeat | Action::Continue => return self.next_turn().unwrap_or(at + 1),
            Action::Break => return self.end_loop().map_or(at + 1, |ended| ended.fork.end),
        }
        at + 1
    }

    /// A tag in a loop is reported for its first failure, and then left alone.
    fn accept<T>(&mut self, at: usize, result: Result<T>) -> Option<T> {
        if result.as_ref().is_err_and(|error| error.span().is_some()) {
            self.expressions[at] = None;
        }
        self.sink.accept(result)
    }

    fn print(&mut self, expression: &'a Expression) -> Result<usize> {
        let (value, span) = (self.evaluator.evaluate(&expression.root)?, &expression.root.span);
        self.evaluator.weigh(&value).map_err(|error| error.at(span))?;
        let printed = rounded::print(expression, &value, self.evaluator.results)?;
        self.bytes += printed.shown.ascii().len().saturating_sub(VALUE_BYTES);
        self.check_limits(span)?;
        self.expansion.printed.push(printed);
        Ok(self.expansion.printed.len() - 1)
    }

    fn variable(&mut self, expression: &'a Expression) -> Result<Variable> {
        let value = self.evaluator.evaluate(&expression.root)?;
        let is_written = value.is_none() && self.evaluator.is_written_none(&expression.root);
        Ok(if is_written { Variable::WrittenNone } else { Variable::Value(value) })
    }

    fn check_limits(&mut self, span: &Span) -> Result<()> {
        self.evaluator.spend(0)?;
        let passed = if self.turns > MAX_TURNS {
            "the loops of this chapter pass the limit of a million turns".to_owned()
        } else if self.bytes > MAX_EXPANDED_BYTES {
            format!("this chapter expands past the limit of {} MB", MAX_EXPANDED_BYTES >> 20)
        } else {
            return Ok(());
        };
        self.evaluator.is_exhausted = true;
        Err(span.error(passed))
    }

    fn end_loop(&mut self) -> Option<Loop<'a>> {
        self.loops.pop().inspect(|_| self.evaluator.scopes.end_turn())
    }

    fn next_turn(&mut self) -> Option<usize> {
        let mut current = self.end_loop()?;
        self.turns += 1;
        if let Err(error) = self.check_limits(&current.fork.statement) {
            self.sink.error(error);
            // What a runaway loop wrote is not worth parsing.
            self.expansion.steps.truncate(current.before.0);
            self.expansion.printed.truncate(current.before.1);
            self.expansion.is_complete = false;
            return Some(current.fork.end);
        }
        current.index += 1;
        if current.index == current.entries.values().len() {
            return Some(current.fork.end);
        }
        self.evaluator.scopes.begin_turn(current.names, &current.entries, current.index, true);
        let body = current.body;
        self.loops.push(current);
        Some(body)
    }

    /// Passes over items of which it is unknown whether they should run, and so forgets what they would set.
    fn skip(&mut self, skipped: Range<usize>) -> usize {
        self.expansion.is_complete = false;
        let (items, mut may_jump) = (self.items, false);
        if let Some(fork) = items[skipped.start].action.fork() {
            self.sink.accept(self.evaluator.spend(skipped.len()).map_err(|error| error.at(&fork.statement)));
        }
        for item in &items[skipped.clone()] {
            match &item.action {
                Action::Set { name, is_global } => self.evaluator.scopes.set(name, Variable::Failed, *is_global),
                Action::Break | Action::Continue => may_jump = true,
                _ => {}
            }
        }
        // The rest of the loop might not have run either.
        match may_jump.then(|| self.end_loop()).flatten() {
            Some(ended) => self.skip(ended.body - 1..ended.fork.end),
            None => skipped.end,
        }
    }

    fn record(&mut self, at: usize, outcome: Value) {
        let outcomes = self.outcomes.entry(at).or_default();
        match outcomes.last_mut() {
            Some((last, times)) if *last == outcome => *times += 1,
            _ => outcomes.push((outcome, 1)),
        }
    }

    /// One entry for each fork, such as `true`, `3 turns` or `false (2 times), true`.
    fn decisions(&self) -> Vec<Printed> {
        let spell = |(outcome, times): &(Value, usize)| {
            let unit = match outcome {
                Value::Int(1) => " turn",
                Value::Int(_) => " turns",
                _ => "",
            };
            if *times == 1 { format!("{outcome}{unit}") } else { format!("{outcome}{unit} ({times} times)") }
        };
        let decision = |(&at, outcomes): (&usize, &Vec<(Value, usize)>)| {
            let (span, expression) =
                (self.items[at].action.fork()?.statement.clone(), self.items[at].expression.as_ref()?);
            let value = Value::from(outcomes.iter().map(spell).join(", "));
            let statement = span.source.span(span.range.start + 2..expression.root.span.range.end);
            Some(Printed {
                expression: on_one_line(&statement).trim_start_matches(['-', ' ']).to_owned(),
                origin: Origin::Derived(expression.origin.addresses().to_vec()),
                shown: Shown::of(&value, Format::Default),
                value,
                span,
            })
        };
        self.outcomes.iter().filter_map(decision).collect()
    }
}
