//! The files that a command's words and parameters name, and those beside its script, wherever they lie.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use crate::findings::Value;
use crate::project::{Run, files};
use crate::source::{Located, Result};

/// A longer text is no path.
const MAX_PATH: usize = 4096;

/// A project's folder with its links resolved, so that `..` means what it means to a command.
pub struct Root(PathBuf);

impl Root {
    pub fn at(folder: &Path) -> Self {
        Self(folder.canonicalize().unwrap_or_else(|_| folder.to_owned()))
    }

    /// The files, folders and patterns among a command's words and parameters, at any stop of its sliders.
    pub fn named(&self, run: &Run, arguments: &[String]) -> Result<Vec<PathBuf>> {
        let stops = run.controls.iter().flat_map(|control| &control.stops).flat_map(|stop| &stop.settings);
        let params = run.params.values().chain(stops.map(|(_, value)| value)).flat_map(texts);
        let mut found = Vec::new();
        for path in paths(arguments.iter().map(String::as_str).chain(params)) {
            let written = path.to_string_lossy();
            if self.0.join(&path).is_dir() {
                found.extend(self.in_folder(&path)?);
            } else if self.0.join(&path).exists() {
                found.push(path);
            } else if written.contains('/') && written.contains(files::WILDCARDS) {
                // Text that only looks like a pattern, such as a formula, matches nothing.
                let pattern = Located { value: written.into_owned(), span: run.span.clone() };
                found.extend(files::matching(&self.0, &pattern).unwrap_or_default());
            }
        }
        Ok(found)
    }

    /// What lies beside a command's script and, if that is a link, beside its target.
    pub fn beside_script(&self, arguments: &[String]) -> Result<Vec<PathBuf>> {
        let texts =
            paths(arguments.iter().map(String::as_str)).filter(|path| is_text(&self.0.join(path))).collect_vec();
        // An interpreter may be a script as well, but it lies among all the programs of the machine.
        let script = texts.iter().find(|path| path.extension().is_some());
        let Some(script) = script.or_else(|| texts.iter().find(|path| path.is_relative())) else {
            return Ok(Vec::new());
        };
        let (link, mut found) = (self.0.join(script), Vec::new());
        for script in [link.canonicalize().unwrap_or_else(|_| link.clone()), link].into_iter().dedup() {
            let Some(folder) = script.parent().and_then(|folder| self.relative(folder)) else { continue };
            if folder.as_os_str().is_empty() {
                continue;
            } else if is_above(&folder) || files::TOP_FOLDERS_SKIPPED.iter().any(|name| folder == Path::new(name)) {
                // These folders hold outputs too, so only other scripts count.
                let beside = files::under(&self.0, &folder.to_string_lossy(), 2)?.into_iter();
                let beside = beside.filter(|file| file.extension() == script.extension());
                found.extend(beside.filter_map(|file| self.relative(&self.0.join(file))));
            } else {
                found.extend(self.in_folder(&folder)?);
            }
        }
        Ok(found)
    }

    /// Never the build's own outputs: of a folder that holds the project, only the files directly in it count.
    fn in_folder(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let Some(folder) = self.relative(&self.0.join(folder)) else { return Ok(Vec::new()) };
        match &*folder.to_string_lossy() {
            "" | "figures" | "report" => Ok(Vec::new()),
            name => files::under(&self.0, name, if is_above(&folder) { 1 } else { usize::MAX }),
        }
    }

    /// The way from the project to where `path` really is.
    fn relative(&self, path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().ok()?;
        let shared = self.0.components().zip(path.components()).take_while(|(a, b)| a == b).count();
        let up = self.0.components().skip(shared).map(|_| Component::ParentDir);
        Some(up.chain(path.components().skip(shared)).collect())
    }
}

fn is_above(folder: &Path) -> bool {
    folder.components().all(|part| part == Component::ParentDir)
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::Text(text) => vec![text],
        Value::List(items) => items.iter().flat_map(texts).collect(),
        Value::Map(entries) => entries.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// Each word as a path, and so too the value in `--option=value`.
fn paths<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = PathBuf> {
    let words = words.flat_map(|word| std::iter::once(word).chain(word.split_once('=').map(|(_, value)| value)));
    let path = |word: &str| match word.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))) {
        Some(path) => path,
        None => Path::new(word).components().filter(|part| *part != Component::CurDir).collect(),
    };
    words.filter(|word| word.len() <= MAX_PATH && *word != "/").unique().map(path)
}

fn is_text(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && std::fs::File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).is_ok()
        && !start.contains(&0)
}
