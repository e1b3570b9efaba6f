//! The files that cells may read, and the packages that their kernels have.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Script;
use crate::cache::{Cache, Key};
use crate::project::{PROJECT_FILE, Project, files};
use crate::runner::{Hashes, Stamp, THEME_FOLDER, has_stale_bytecode};
use crate::source::{Result, all};

/// Files that hold prose count only if the code names them, or is seen to open them.
const PROSE: [&str; 4] = ["md", "qmd", "ipynb", "bib"];

/// The files that a chapter's code has to do with, by their absolute paths. Only Python tells which it opens.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Opened {
    /// Before it wrote them, if it did.
    pub read: BTreeSet<PathBuf>,
    pub written: BTreeSet<PathBuf>,
    /// Those whose paths stand in the code, since R or a library in C opens files unseen.
    pub named: BTreeSet<PathBuf>,
}

impl Opened {
    /// Those whose content the results may depend on.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.read.union(&self.named)
    }

    /// Each entry is `r` or `w`, a path, and a zero byte.
    pub fn from_log(log: &[u8]) -> Self {
        let mut opened = Self::default();
        for (mode, path) in String::from_utf8_lossy(log).split('\0').filter_map(|entry| entry.split_at_checked(1)) {
            if mode == "w" {
                opened.written.insert(path.into());
            } else if !opened.written.contains(Path::new(path)) {
                opened.read.insert(path.into());
            }
        }
        opened
    }
}

/// The hash of each file at one moment, by its absolute path.
pub type Survey = BTreeMap<PathBuf, u128>;

pub struct Files<'a> {
    project: &'a Project,
    /// Absolute.
    pub root: PathBuf,
    hashes: Hashes,
    pub has_stale_bytecode: bool,
}

impl<'a> Files<'a> {
    pub fn new(project: &'a Project, cache: &Cache) -> Self {
        let root = project.root.canonicalize().unwrap_or_else(|_| project.root.clone());
        Self { project, hashes: Hashes::new(cache, &root, "cells"), root, has_stale_bytecode: false }
    }

    /// The files that are listed under `inputs` or, if none are, all but the book's own.
    pub fn survey(&mut self) -> Result<Survey> {
        let (root, settings) = (&self.project.root, &self.project.cells);
        let mut found = if settings.inputs.is_empty() {
            let book: BTreeSet<&Path> =
                self.project.book_files().map(Path::new).chain([Path::new(PROJECT_FILE)]).collect();
            let is_prose =
                |file: &Path| file.extension().is_some_and(|found| PROSE.iter().any(|prose| found == *prose));
            let found = files::under(root, "", usize::MAX);
            let mut found =
                found.map_err(|error| error.hint("list the files that cells read under `inputs` in [cells]"))?;
            found.retain(|file| !(book.contains(&**file) || is_prose(file) || file.starts_with(THEME_FOLDER)));
            found
        } else {
            all::<_, Vec<_>>(settings.inputs.iter().map(|pattern| files::matching(root, pattern)))?.concat()
        };
        for pattern in &settings.not_inputs {
            let matcher = files::matcher(pattern)?;
            found.retain(|file| !matcher.is_match(file) && !file.starts_with(&pattern.value));
        }
        let paths = found.into_iter().map(|file| self.root.join(file));
        let stamped = paths.filter_map(|path| Stamp::of(&path).map(|stamp| (path, stamp))).collect_vec();
        self.has_stale_bytecode = has_stale_bytecode(&self.root, &stamped);
        self.hashes.look_again();
        Ok(stamped
            .into_iter()
            .map(|(path, stamp)| (self.hashes.of_file(&path, &stamp), path))
            .map(|(hash, path)| (path, hash))
            .collect())
    }

    /// The files, chapters apart, that a string or a word in the script is the path of.
    pub fn named_in(&self, script: &Script) -> BTreeSet<PathBuf> {
        let pieces = script.steps.iter().flat_map(|step| step.code.split(['"', '\'', '\n']));
        let words =
            pieces.flat_map(|piece| piece.split(' ').chain([piece])).filter(|word| word.contains(['.', '/'])).unique();
        let paths = words.filter_map(|word| self.root.join(&script.chapter).parent()?.join(word).canonicalize().ok());
        let is_chapter =
            |path: &PathBuf| self.project.chapters.iter().any(|chapter| self.root.join(&chapter.path.value) == *path);
        paths.filter(|path| path.is_file() && !is_chapter(path)).collect()
    }

    /// Zero if there is no such file.
    pub fn hash(&mut self, path: &Path) -> u128 {
        Stamp::of(path).map_or(0, |stamp| self.hashes.of_file(path, &stamp))
    }

    pub fn save(&mut self, cache: &Cache) {
        self.hashes.save(cache);
    }
}

pub fn digest(survey: &Survey) -> Key {
    let entries = survey
        .iter()
        .flat_map(|(path, hash)| [path.as_os_str().as_encoded_bytes(), &[0], &hash.to_le_bytes()].concat());
    Key::of_bytes(&entries.collect_vec())
}

pub fn changes(before: &Survey, after: &Survey) -> BTreeSet<PathBuf> {
    before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path)).cloned().collect()
}

/// Changes whenever a package is installed in, upgraded in or removed from one of `folders`.
pub fn packages(folders: &[PathBuf]) -> Key {
    let entries = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
    let describe = |path: PathBuf| {
        let marks = [path.join("RECORD"), path.join("DESCRIPTION"), path.join("__init__.py"), path.clone()];
        let stamp = marks.iter().find_map(|mark| Stamp::of(mark)).map(|stamp| stamp.modified);
        (path.to_string_lossy().into_owned(), stamp)
    };
    let packages = entries.filter(|entry| entry.file_name() != "__pycache__").map(|entry| describe(entry.path()));
    Key::of("packages", &packages.sorted().collect_vec())
}
