//! Remembers what each command's findings last came from, so as to say why it is run again.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Runner;
use super::basis::{Basis, Origin};
use crate::cache::Key;
use crate::project::{Run, files};

/// Any more of one kind are only counted.
const MOST_NAMED: usize = 3;

/// Hashes, by name.
type Hashed = BTreeMap<String, Key>;

#[derive(PartialEq, Serialize, Deserialize)]
struct Grounds {
    program: String,
    command: Key,
    params: Hashed,
    needs: Hashed,
    /// Where the cache has the list of files, which may be long and which an unchanged build never reads.
    files: Key,
}

impl Grounds {
    fn of(run: &Run, basis: &Basis) -> Option<Self> {
        let Origin::Command { arguments } = &basis.origin else { return None };
        basis.is_cached.then(|| Self {
            program: env!("COMPANION_PROGRAM").to_owned(),
            command: Key::of("words", &(arguments, run.persistent)),
            params: run.params.iter().map(|(name, value)| (name.clone(), Key::of("value", value))).collect(),
            needs: basis.needs.iter().map(|need| (need.run.clone(), need.key)).collect(),
            files: Key::of("list of inputs", &basis.inputs.content()),
        })
    }
}

fn key(run: &Run) -> Key {
    Key::of("grounds of a run", &run.name)
}

fn list_files(basis: &Basis) -> BTreeMap<String, u128> {
    basis.inputs.hashed().map(|(file, hash)| (files::name(file), hash)).collect()
}

impl Runner<'_> {
    /// To be called when the run has findings, from the cache or not.
    pub(super) fn remember(&self, run: &Run, basis: &Basis) {
        let Some(now) = Grounds::of(run, basis) else { return };
        if self.cache.get::<Grounds>(key(run)).as_ref() != Some(&now) {
            // Runs often have the same inputs.
            let is_new = self.fresh_keys().insert(now.files);
            if is_new {
                self.cache.put(now.files, &list_files(basis));
            }
            self.cache.put(key(run), &now);
        }
    }

    /// One line, if the run has had findings before and something has changed since.
    pub(super) fn reason_to_rerun(&self, run: &Run, basis: &Basis) -> Option<String> {
        let (now, before) = (Grounds::of(run, basis)?, self.cache.get::<Grounds>(key(run))?);
        let mut causes = Vec::new();
        causes.extend((now.command != before.command).then(|| "its command changed".to_owned()));
        causes.extend(differences(&before.params, &now.params, |name| format!("parameter `{name}`")));
        if let Some(listed) = (now.files != before.files).then(|| self.cache.get(before.files)).flatten() {
            causes.extend(differences(&listed, &list_files(basis), |name| name.escape_debug().to_string()));
        }
        causes.extend(differences(&before.needs, &now.needs, |name| format!("run `{name}`")));
        causes.extend((now.program != before.program).then(|| "companion itself changed".to_owned()));
        (!causes.is_empty()).then(|| format!("Running `{}` again: {}.", run.name, causes.join("; ")))
    }
}

/// A clause each for what has changed, been added and been removed.
fn differences<T: PartialEq>(
    before: &BTreeMap<String, T>,
    now: &BTreeMap<String, T>,
    show: fn(&str) -> String,
) -> Vec<String> {
    let changed = now.keys().filter(|name| before.get(*name).is_some_and(|old| *old != now[*name])).collect_vec();
    let added = now.keys().filter(|name| !before.contains_key(*name)).collect_vec();
    let removed = before.keys().filter(|name| !now.contains_key(*name)).collect_vec();
    let clause = |(names, one, many): (Vec<&String>, &str, &str)| {
        let mut shown = names.iter().take(MOST_NAMED).map(|name| show(name)).collect_vec();
        shown.extend((names.len() > MOST_NAMED).then(|| format!("{} more", names.len() - MOST_NAMED)));
        Some(match shown.split_last()? {
            (only, []) => format!("{only} {one}"),
            (last, others) => format!("{} and {last} {many}", others.join(", ")),
        })
    };
    let kinds = [(changed, "changed", "changed"), (added, "was added", "were added"), (removed, "is gone", "are gone")];
    kinds.into_iter().filter_map(clause).collect()
}
