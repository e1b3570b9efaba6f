//! The files that a command may read.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use itertools::{EitherOrBoth, Itertools};

use super::stamps::Stamp;
use crate::findings::Value;
use crate::project::{PROJECT_FILE, Project, Run, files};
use crate::source::Result;

const THEME_FOLDER: &str = "templates/theme";

/// The inputs of one run as they were at one moment.
pub struct Inputs {
    /// Relative to the project, and sorted.
    pub files: Vec<(PathBuf, Stamp)>,
    stale_bytecode: OnceLock<bool>,
}

/// One look at a project's files, shared by its runs.
pub struct Survey<'a> {
    project: &'a Project,
    everything: Option<Vec<(PathBuf, Stamp)>>,
}

impl<'a> Survey<'a> {
    pub fn of(project: &'a Project) -> Self {
        Self { project, everything: None }
    }

    pub fn inputs(&mut self, run: &Run, arguments: &[String]) -> Result<Inputs> {
        let root = &self.project.root;
        let mut files = match &run.inputs {
            Some(patterns) => {
                let matches = patterns.iter().map(|pattern| files::matching(root, pattern));
                stamped(root, matches.collect::<Result<Vec<_>>>()?.into_iter().flatten())
            }
            None => [self.everything()?.clone(), stamped(root, further_afield(root, run, arguments))].concat(),
        };
        files.extend(stamped(root, named_in(arguments)));
        for pattern in &run.not_inputs {
            let matcher = files::matcher(pattern)?;
            files.retain(|(file, _)| !matcher.is_match(file) && !file.starts_with(&pattern.value));
        }
        files.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
        files.dedup_by(|(a, _), (b, _)| a.as_os_str() == b.as_os_str());
        Ok(Inputs { files, stale_bytecode: OnceLock::new() })
    }

    /// Every file but those that the book itself is made from.
    fn everything(&mut self) -> Result<&Vec<(PathBuf, Stamp)>> {
        if self.everything.is_none() {
            let Project { root, chapters, bibliography, reference_files, .. } = self.project;
            let book = chapters.iter().map(|chapter| &chapter.path.value).chain(bibliography).chain(reference_files);
            let book: HashSet<&Path> = book.map(Path::new).chain([Path::new(PROJECT_FILE)]).collect();
            let found = files::under(root, "", usize::MAX)
                .map_err(|error| error.hint("list the files that the command reads under `inputs`"))?;
            let is_input = |file: &PathBuf| !book.contains(file.as_path()) && !file.starts_with(THEME_FOLDER);
            self.everything = Some(stamped(root, found.into_iter().filter(is_input)));
        }
        Ok(self.everything.get_or_insert_default())
    }
}

fn stamped(root: &Path, files: impl Iterator<Item = PathBuf>) -> Vec<(PathBuf, Stamp)> {
    files.filter_map(|file| Stamp::of(&root.join(&file)).map(|stamp| (file, stamp))).collect()
}

/// The words of a command that could be files, the value in `--option=value` included.
fn named_in(arguments: &[String]) -> impl Iterator<Item = PathBuf> {
    let values = arguments.iter().filter_map(|word| Some(word.split_once('=')?.1));
    let words = arguments.iter().map(String::as_str).chain(values);
    words.map(|word| Path::new(word).components().filter(|part| *part != Component::CurDir).collect())
}

/// What a search of the project may not reach: files named by parameters, and the scripts beside a command's own.
fn further_afield(root: &Path, run: &Run, arguments: &[String]) -> impl Iterator<Item = PathBuf> {
    let stops = run.controls.iter().flat_map(|control| &control.stops).flat_map(|stop| &stop.settings);
    let texts = run.params.values().chain(stops.map(|(_, value)| value)).filter_map(|value| match value {
        Value::Text(text) => Some(text.clone()),
        _ => None,
    });
    let mut found = named_in(&texts.collect_vec()).collect_vec();
    let is_script = |file: &PathBuf| file.extension().is_some() && root.join(file).is_file();
    if let Some(script) = named_in(arguments).find(is_script) {
        let beside = root.join(&script).with_file_name(".").read_dir().into_iter().flatten().flatten();
        let beside = beside.map(|entry| script.with_file_name(entry.file_name()));
        let is_apart = script.components().count() > 1;
        found.extend(beside.filter(|file| is_apart && file.extension() == script.extension()));
    }
    found.into_iter()
}

impl Inputs {
    /// A file that has been touched, added or removed since these were listed.
    pub fn first_change(&self, project: &Project, run: &Run, arguments: &[String]) -> Option<String> {
        let Ok(now) = Survey::of(project).inputs(run, arguments) else { return Some("a file".into()) };
        let pairs = self.files.iter().merge_join_by(&now.files, |(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
        let mut changed = pairs.filter(|pair| !matches!(pair, EitherOrBoth::Both(before, after) if before == after));
        changed.next().map(|pair| files::name(&pair.into_left().0))
    }

    /// Python trusts a `.pyc` file if it records the size of its source and the second in which that was modified.
    /// So it misses an edit that keeps both, and runs the old code.
    pub fn have_stale_bytecode(&self, root: &Path) -> bool {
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
        let mut sources = self.files.iter().filter(|(file, _)| file.extension().is_some_and(|end| end == "py"));
        *self.stale_bytecode.get_or_init(|| sources.any(is_stale))
    }
}
