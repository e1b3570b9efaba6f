//! Which runs a run needs, and the order that follows from it.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::{Node, Project, Run};
use crate::source::{Located, Result, all, did_you_mean};

/// The names under a run's `needs`, each once.
pub(super) fn read(run: &Node, known: &IndexSet<&str>) -> Result<Vec<String>> {
    let need = |node: &Node| {
        let Located { value, span } = node.text()?;
        if known.contains(value.as_str()) {
            return Ok(value);
        }
        let others = known.iter().filter(|name| **name != run.name());
        Err(span.error(format!("unknown run `{value}`")).maybe_hint(did_you_mean(&value, others)))
    };
    Ok(run.each_item("needs", need)?.into_iter().unique().collect())
}

/// For each run, the length of the longest chain of needs behind it. Each cycle is an error.
pub(super) fn depths<'a>(runs: &[&'a Node]) -> Result<IndexMap<&'a str, usize>> {
    let runs: IndexMap<&str, &Node> = runs.iter().map(|run| (run.name(), *run)).collect();
    let written = |name: &str| runs[name].get("needs").into_iter().flat_map(Node::items);
    let needs = |name: &str| {
        written(name).filter_map(|item| Some((*runs.get_key_value(item.verbatim().ok()?)?.0, item))).collect_vec()
    };
    let (mut depths, mut cycles) = (IndexMap::new(), Vec::new());
    for start in runs.keys() {
        // The search keeps its own stack, so that a long chain cannot overflow the thread's.
        let mut chain = IndexMap::from([(*start, needs(start))]);
        while let Some((&name, unvisited)) = chain.last_mut() {
            match unvisited.pop().filter(|_| !depths.contains_key(name)) {
                Some((need, _)) if depths.contains_key(need) => {}
                Some((need, item)) => match chain.get_index_of(need) {
                    Some(from) => {
                        let cycle = std::iter::once(&name).chain(chain.keys().skip(from)).join(" → ");
                        let error = item.span.error(format!("`needs` goes round in a cycle: {cycle}"));
                        cycles.push(Err(error.hint("none of these can run first")));
                    }
                    None => drop(chain.insert(need, needs(need))),
                },
                None => {
                    let deepest = needs(name).iter().filter_map(|(need, _)| depths.get(need)).max().copied();
                    depths.insert(name, deepest.map_or(0, |depth| depth + 1));
                    chain.pop();
                }
            }
        }
    }
    all::<(), ()>(cycles).map(|()| depths)
}

impl Project {
    /// The names of the runs that `run` needs, directly or through others.
    pub fn needed_by<'a>(&'a self, run: &'a Run) -> HashSet<&'a str> {
        let (mut found, mut unvisited) = (HashSet::new(), vec![run]);
        while let Some(run) = unvisited.pop() {
            unvisited.extend(run.needs.iter().filter(|name| found.insert(name.as_str())).map(|name| &self.runs[name]));
        }
        found
    }

    pub fn is_needed(&self, run: &Run) -> bool {
        self.runs.values().any(|other| other.needs.contains(&run.name))
    }
}
