//! Paths and patterns, and the files of a project that they name.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use itertools::Itertools;
use walkdir::WalkDir;

use super::Node;
use crate::source::{Error, Located, Result, closest};

pub const MAX_FILES: usize = 200_000;
pub const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Folders at the top of a project that a search does not enter: outputs, and build folders.
pub const TOP_FOLDERS_SKIPPED: [&str; 4] = ["figures", "report", "target", "build"];
const TOOL_FOLDERS: [&str; 2] = ["__pycache__", "node_modules"];
/// A folder that holds one of these is a Python or conda environment, or a build tool's.
const TOOL_FOLDER_MARKS: [&str; 4] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"];

/// Reads a relative path, and spells it with `/` and without `./`.
pub(super) fn path(node: &Node) -> Result<Located<String>> {
    tidy(node.text()?)
}

pub(super) fn tidy(Located { value, span }: Located<String>) -> Result<Located<String>> {
    let value = value.replace('\\', "/");
    if value.trim().is_empty() {
        return Err(span.error("this path is empty"));
    }
    if value.starts_with('/') || value.starts_with("~/") || value.get(1..3) == Some(":/") {
        return Err(span.error(format!("`{value}` is an absolute path")).hint("write it relative to the project"));
    }
    Ok(Located { value: value.split('/').filter(|part| !matches!(*part, "" | ".")).join("/"), span })
}

/// The files that a path, folder or pattern names, relative to `root` and sorted. To name none is an error.
pub fn matching(root: &Path, pattern: &Located<String>) -> Result<Vec<PathBuf>> {
    let written = &pattern.value;
    let found = if root.join(written).is_dir() {
        under(root, written, usize::MAX)?
    } else if root.join(written).exists() {
        vec![written.into()]
    } else if written.contains(WILDCARDS) {
        let parts = written.split('/').collect_vec();
        let fixed = parts.iter().take_while(|part| !part.contains(WILDCARDS)).count();
        let depth = if written.contains("**") { usize::MAX } else { parts.len() - fixed };
        let matcher = matcher(pattern)?;
        under(root, &parts[..fixed].join("/"), depth)?.into_iter().filter(|file| matcher.is_match(file)).collect()
    } else {
        return Err(no_such_file(root, pattern));
    };
    if found.is_empty() {
        let error = pattern.span.error(format!("`{written}` matches no file"));
        return Err(error.hint("patterns start from the folder of companion.toml, and only `**` enters subfolders"));
    }
    Ok(found)
}

pub fn matcher(pattern: &Located<String>) -> Result<GlobMatcher> {
    match GlobBuilder::new(&pattern.value).literal_separator(true).build() {
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(fault) => Err(pattern.span.error(format!("`{}` is not a valid pattern: {}", pattern.value, fault.kind()))),
    }
}

pub fn no_such_file(root: &Path, path: &Located<String>) -> Error {
    let files = under(root, "", 4).unwrap_or_default();
    let namesake = files.iter().find(|file| file.file_name() == Path::new(&path.value).file_name());
    let meant = namesake.map(|file| name(file)).or_else(|| closest(&path.value, files.iter().map(|file| name(file))));
    let error = path.span.error(format!("there is no file `{}`", path.value));
    error.maybe_hint(meant.map(|name| format!("did you mean `{name}`?")))
}

/// A relative path as an author would write it.
pub fn name(file: &Path) -> String {
    file.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The files at most `depth` levels under `folder`, relative to `root` and sorted. Links are followed; what cannot be
/// reached, as through a broken or circular link, is no file.
pub fn under(root: &Path, folder: &str, depth: usize) -> Result<Vec<PathBuf>> {
    let start = root.join(folder);
    let walk = WalkDir::new(&start).follow_links(true).max_depth(depth).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_skipped_folder = || {
            name.starts_with('.')
                || TOOL_FOLDERS.contains(&&*name)
                || (folder.is_empty() && entry.depth() == 1 && TOP_FOLDERS_SKIPPED.contains(&&*name))
                || TOOL_FOLDER_MARKS.iter().any(|mark| entry.path().join(mark).exists())
        };
        entry.depth() == 0 || !if entry.file_type().is_dir() { is_skipped_folder() } else { is_litter(&name) }
    });
    let mut files = walk
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some(Path::new(folder).join(entry.path().strip_prefix(&start).ok()?)))
        .take(MAX_FILES + 1)
        .collect_vec();
    if files.len() > MAX_FILES {
        return Err(Error::new(format!("{} holds more than the limit of {MAX_FILES} files", start.display())));
    }
    files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(files)
}

/// What editors, file managers and git leave beside the author's files.
fn is_litter(name: &str) -> bool {
    [".DS_Store", "Thumbs.db"].contains(&name)
        || ["._", ".#", ".~lock.", "~$", ".git"].iter().any(|start| name.starts_with(start))
        || ["~", "#", ".swp", ".swx"].iter().any(|end| name.ends_with(end))
}
