//! What is kept of a chapter, so that a later build need not read it: what it was made from, and all that it gave.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::figures::Figure;
use crate::audit::{Numbers, Tally};
use crate::cache::{Cache, Key};
use crate::document::Trace;
use crate::html::{Listed, Skeleton};
use crate::project::Project;
use crate::source::{Entries, Located};
use crate::write::{Draft, Scope, Share};

#[derive(Serialize, Deserialize)]
pub struct Memo {
    pub basis: Basis,
    pub has_script: bool,
    /// These two have an entry for each edition.
    pub standings: Vec<Standing>,
    pub yields: Vec<Yield>,
    pub warnings: Entries,
    /// Those of its frames and PDFs; `None` until these have been made.
    pub late_warnings: Option<Entries>,
    pub figures: Vec<Figure>,
    pub picture_files: Vec<Located<String>>,
    pub numbers: Numbers,
    pub tally: Tally,
}

/// All that a chapter was made from, other than the rest of the book.
#[derive(Serialize, Deserialize)]
pub struct Basis {
    pub settings: Key,
    pub files: Vec<(String, u128)>,
    pub runs: Vec<(String, Key)>,
    pub cells: Option<Key>,
}

/// A chapter's place in one edition.
#[derive(Serialize, Deserialize)]
pub struct Standing {
    pub trace: Trace,
    pub listed: Listed,
    /// Changes whenever its tree may have.
    pub version: Key,
    /// A hash of the book's contents, and of the versions of the chapters that it borrows from.
    pub surroundings: Option<Key>,
    /// It has errors in an edition that nobody asked for, which is then simply out of date.
    pub is_broken: bool,
}

/// What the writers made of one edition of a chapter. Each list has an entry for each writer.
#[derive(Default, Serialize, Deserialize)]
pub struct Yield {
    pub files: Vec<Vec<File>>,
    pub shares: Vec<Share>,
}

/// What is left of a draft.
#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub scope: Scope,
    pub recipe: (Key, String),
    pub skeleton: Option<Skeleton>,
}

impl File {
    pub fn of(Draft { name, scope, stamp, maker, skeleton, .. }: &Draft) -> Self {
        Self { name: name.clone(), scope: *scope, recipe: (*stamp, maker.clone()), skeleton: skeleton.clone() }
    }
}

/// The memos that this process has at hand, which spares a preview the reading of them.
#[derive(Default)]
pub struct Memory(HashMap<Key, Arc<Memo>>);

/// The latest memo of each chapter, which may be out of date.
pub struct Shelf<'a> {
    cache: &'a Cache,
    memory: &'a mut Memory,
    keys: Vec<Key>,
}

impl<'a> Shelf<'a> {
    /// Builds that differ in `request` have memos of their own.
    pub fn open(project: &Project, request: Key, cache: &'a Cache, memory: &'a mut Memory) -> Self {
        let keys: Vec<_> = project.chapters.iter().map(|file| Key::of("memo", &(request, &file.path.value))).collect();
        let recall = |key: &Key| Some((*key, memory.0.get(key).cloned().or_else(|| cache.get(*key))?));
        memory.0 = keys.par_iter().filter_map(recall).collect();
        Self { cache, memory, keys }
    }

    pub fn get(&self, position: usize) -> Option<&Arc<Memo>> {
        self.memory.0.get(&self.keys[position])
    }

    pub fn put(&mut self, memos: &[(usize, Arc<Memo>)]) {
        let (cache, keys) = (self.cache, &self.keys);
        memos.par_iter().for_each(|(position, memo)| cache.put(keys[*position], memo));
        self.memory.0.extend(memos.iter().map(|(position, memo)| (keys[*position], Arc::clone(memo))));
    }

    pub fn clear(&mut self) {
        self.memory.0.clear();
    }
}
