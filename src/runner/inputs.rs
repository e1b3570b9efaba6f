//! The files that each run may read, as they are at one moment.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use itertools::{EitherOrBoth, Itertools};

use super::named::Root;
use super::stamps::{Hashes, Stamp};
use crate::cache::Key;
use crate::project::{PROJECT_FILE, Project, Run, RunKind, files};
use crate::source::{Error, Result, all};

pub const THEME_FOLDER: &str = "templates/theme";

/// Relative to the project, sorted, and each once.
pub type Stamped = Vec<(PathBuf, Stamp)>;

/// The inputs of one run.
#[derive(Default)]
pub struct Inputs {
    pub files: Stamped,
    /// One for each file: of its content or, if the run is never cached, of its stamp.
    hashes: Vec<u128>,
    /// Why the run cannot start, such as a file that it names and that is not there.
    pub fault: Option<Error>,
    /// Why these may not be all its files.
    pub gap: Option<Error>,
    content: OnceLock<Key>,
    stale_bytecode: OnceLock<bool>,
}

/// One look at the inputs of every run.
pub struct Survey<'a> {
    pub inputs: IndexMap<&'a str, Arc<Inputs>>,
    finder: Finder<'a>,
}

struct Finder<'a> {
    project: &'a Project,
    root: Root,
    /// The files that the book itself is made from.
    book: HashSet<&'a Path>,
    everything: OnceLock<Result<Stamped>>,
}

impl<'a> Survey<'a> {
    pub fn take(project: &'a Project, hashes: &mut Hashes) -> Self {
        let finder = Finder::new(project);
        hashes.look_again();
        let inputs = |run: &'a Run| {
            let mut inputs = finder.inputs(run);
            let hash = |(file, stamp): &(PathBuf, Stamp)| {
                if run.cache { hashes.of_file(file, stamp) } else { stamp.digest(file) }
            };
            inputs.hashes = inputs.files.iter().map(hash).collect();
            (run.name.as_str(), Arc::new(inputs))
        };
        Self { inputs: project.runs.values().map(inputs).collect(), finder }
    }

    /// Every file that a command could leave for another run: those in the project, and those that runs name.
    pub fn within_reach(&self) -> Stamped {
        self.finder.within_reach()
    }

    /// The files within reach that are new or have been touched since they were as `before`.
    pub fn written_since(&self, before: &Stamped) -> Stamped {
        let mut now = Finder::new(self.finder.project).within_reach();
        now.retain(|(file, stamp)| position(before, file).is_none_or(|at| before[at].1 != *stamp));
        now
    }

    pub fn is_read_by_another(&self, run: &Run, file: &Path) -> bool {
        self.inputs.iter().any(|(name, inputs)| *name != run.name && position(&inputs.files, file).is_some())
    }
}

/// The files that the project's runs name, which count even outside it or in a folder that a search skips.
pub fn named_by_runs(project: &Project) -> Vec<PathBuf> {
    Finder::new(project).named_by_any()
}

impl<'a> Finder<'a> {
    fn new(project: &'a Project) -> Self {
        let book = project.book_files().map(Path::new).chain([Path::new(PROJECT_FILE)]).collect();
        Self { project, root: Root::at(&project.root), book, everything: OnceLock::new() }
    }

    fn inputs(&self, run: &Run) -> Inputs {
        let mut inputs = Inputs::default();
        let mut found = stamped(&self.project.root, self.named(run, &mut inputs));
        if matches!(run.kind, RunKind::Command { .. }) && run.inputs.is_none() {
            match self.everything() {
                Ok(everything) => found.extend_from_slice(everything),
                Err(error) => inputs.fault = Some(error.clone()),
            }
        }
        for pattern in &run.not_inputs {
            match files::matcher(pattern) {
                Ok(matcher) => found.retain(|(file, _)| !matcher.is_match(file) && !file.starts_with(&pattern.value)),
                Err(error) => inputs.fault = Some(error),
            }
        }
        Inputs { files: sorted(found), ..inputs }
    }

    /// The files that a run names, in one way or another. What cannot be found is noted in `inputs`.
    fn named(&self, run: &Run, inputs: &mut Inputs) -> Vec<PathBuf> {
        let root = &self.project.root;
        let arguments = match &run.kind {
            RunKind::Builtin(_) | RunKind::Cell => return Vec::new(),
            RunKind::Data { file } => {
                inputs.fault = (!root.join(&file.value).exists()).then(|| files::no_such_file(root, file));
                return vec![file.value.clone().into()];
            }
            RunKind::Command { arguments } => arguments,
        };
        let mut found = Vec::new();
        let patterns = run.inputs.iter().flatten();
        inputs.fault =
            all::<(), ()>(patterns.map(|it| files::matching(root, it).map(|files| found.extend(files)))).err();
        let beside = if run.inputs.is_none() { self.root.beside_script(arguments) } else { Ok(Vec::new()) };
        let beside = beside.map(|files| files.into_iter().filter(|file| !self.is_of_book(file)).collect());
        for files in [self.root.named(run, arguments), beside] {
            match files {
                Ok(files) => found.extend(files),
                Err(error) => inputs.gap = Some(error),
            }
        }
        found
    }

    fn named_by_any(&self) -> Vec<PathBuf> {
        self.project.runs.values().flat_map(|run| self.named(run, &mut Inputs::default())).unique().collect()
    }

    fn within_reach(&self) -> Stamped {
        let mut files = stamped(&self.project.root, self.named_by_any());
        files.extend(self.everything().iter().flatten().cloned());
        sorted(files)
    }

    fn is_of_book(&self, file: &Path) -> bool {
        self.book.contains(file) || file.starts_with(THEME_FOLDER)
    }

    /// Every file in the project but the book's own.
    fn everything(&self) -> &Result<Stamped> {
        self.everything.get_or_init(|| {
            let found = files::under(&self.project.root, "", usize::MAX)
                .map_err(|error| error.hint("list the files that the command reads under `inputs`"))?;
            Ok(stamped(&self.project.root, found.into_iter().filter(|file| !self.is_of_book(file))))
        })
    }
}

pub fn stamped(root: &Path, files: impl IntoIterator<Item = PathBuf>) -> Stamped {
    files.into_iter().filter_map(|file| Stamp::of(&root.join(&file)).map(|stamp| (file, stamp))).collect()
}

fn sorted(mut files: Stamped) -> Stamped {
    files.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    files.dedup_by(|(a, _), (b, _)| a.as_os_str() == b.as_os_str());
    files
}

fn position(files: &Stamped, file: &Path) -> Option<usize> {
    files.binary_search_by(|(other, _)| other.as_os_str().cmp(file.as_os_str())).ok()
}

/// How a run's inputs differ between two surveys.
#[derive(Default)]
pub struct Changes {
    /// Written, added or removed.
    pub touched: Vec<PathBuf>,
    /// Those of them that do not hold what they held.
    pub altered: Vec<PathBuf>,
}

impl Inputs {
    /// One hash of the files' names and contents.
    pub fn content(&self) -> Key {
        *self.content.get_or_init(|| {
            let entry =
                |(file, hash): (&Path, u128)| [file.as_os_str().as_encoded_bytes(), &[0], &hash.to_le_bytes()].concat();
            Key::of_bytes(&self.hashed().flat_map(entry).collect_vec())
        })
    }

    pub fn hashed(&self) -> impl Iterator<Item = (&Path, u128)> {
        self.files.iter().zip(&self.hashes).map(|((file, _), hash)| (file.as_path(), *hash))
    }

    /// One hash of their stamps, which stays the same only for as long as none is touched.
    pub fn stamps(&self) -> Key {
        Key::of_bytes(&self.files.iter().flat_map(|(file, stamp)| stamp.digest(file).to_le_bytes()).collect_vec())
    }

    pub fn changes_since(&self, before: &Self) -> Changes {
        let [before, now] = [before, self].map(|inputs| inputs.files.iter().zip(&inputs.hashes));
        let mut changes = Changes::default();
        for pair in before.merge_join_by(now, |((a, _), _), ((b, _), _)| a.as_os_str().cmp(b.as_os_str())) {
            let (is_touched, is_altered) = match pair {
                EitherOrBoth::Both((file, hash), (same_file, new_hash)) => {
                    (file != same_file || hash != new_hash, hash != new_hash)
                }
                _ => (true, true),
            };
            let ((file, _), _) = pair.into_left();
            changes.touched.extend(is_touched.then(|| file.clone()));
            changes.altered.extend(is_altered.then(|| file.clone()));
        }
        changes
    }

    pub fn have_stale_bytecode(&self, root: &Path) -> bool {
        *self.stale_bytecode.get_or_init(|| has_stale_bytecode(root, &self.files))
    }
}

/// Python trusts a `.pyc` file if it records the size of its source and the second in which that was modified.
/// So it misses an edit that keeps both, and runs the old code.
pub fn has_stale_bytecode(root: &Path, files: &[(PathBuf, Stamp)]) -> bool {
    let is_stale = |(source, stamp): &(PathBuf, Stamp)| {
        let folder = root.join(source).with_file_name("__pycache__");
        let prefix = format!("{}.", source.file_stem().unwrap_or_default().to_string_lossy());
        let second = (stamp.modified.as_secs() as u32).to_le_bytes();
        let compiled = folder.read_dir().into_iter().flatten().flatten();
        compiled.filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix)).any(|entry| {
            Stamp::of(&entry.path()).is_some_and(|compiled| compiled.modified <= stamp.changed)
                && std::fs::read(entry.path()).is_ok_and(|bytes| bytes.get(8..12) == Some(&second))
        })
    };
    files.iter().filter(|(file, _)| file.extension().is_some_and(|end| end == "py")).any(is_stale)
}
