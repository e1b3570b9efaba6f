//! The shape of the book in `companion.toml`: its chapters, parts and appendices, and its own kinds of theorem.

use std::path::Path;

use indexmap::IndexMap;

use super::Node;
use super::settings::named_files;
use crate::source::{Located, Result, all};

pub struct ChapterFile {
    /// Relative to the root.
    pub path: Located<String>,
    /// The title of the part that starts with this chapter.
    pub part: Option<Located<String>>,
    pub is_appendix: bool,
}

pub(super) fn chapters(root: &Path, file: &Node) -> Result<Vec<ChapterFile>> {
    let main = file.require("chapters", "[\"lecture-1.md\"] above the first [table]")?.items().iter();
    let appendices = file.get("appendices").into_iter().flat_map(Node::items);
    let entries = main.map(|entry| (entry, false)).chain(appendices.map(|entry| (entry, true)));
    let found: Vec<_> = all(entries.map(|(entry, is_appendix)| listed(root, entry, is_appendix)))?;
    let mut chapters = IndexMap::new();
    all::<(), ()>(found.into_iter().flatten().map(|chapter| {
        let Located { value, span } = chapter.path.clone();
        let earlier = chapters.insert(value.clone(), chapter);
        earlier.map_or(Ok(()), |_| Err(span.error(format!("the chapter `{value}` is listed twice"))))
    }))?;
    Ok(chapters.into_values().collect())
}

/// A file or a pattern, or `{ part = "Title", chapters = […] }`.
fn listed(root: &Path, entry: &Node, is_appendix: bool) -> Result<Vec<ChapterFile>> {
    let (mut part, mut entries) = (None, std::slice::from_ref(entry));
    if entry.is_table() {
        entry.allow_only(&["part", "chapters"])?;
        part = Some(entry.require("part", "\"Foundations\"")?.text()?);
        entries = entry.require("chapters", "[\"lecture-1.md\"]")?.items();
        if entries.is_empty() {
            return Err(entry.span.error("this part has no chapters"));
        }
    }
    let names: Vec<_> = all(entries.iter().map(|entry| Ok((entry, named_files(root, entry, &["md"])?))))?;
    let paths = names
        .into_iter()
        .flat_map(|(entry, names)| names.into_iter().map(|value| Located { value, span: entry.span.clone() }));
    Ok(paths.map(|path| ChapterFile { path, part: part.take(), is_appendix }).collect())
}

/// The word for each prefix, as in `clm = "Claim"`.
pub(super) fn theorems(file: &Node) -> Result<IndexMap<String, Located<String>>> {
    all(file.entries_of("theorems")?.into_iter().map(|node| {
        if node.name().is_empty() || !node.name().bytes().all(|byte| byte.is_ascii_lowercase()) {
            let error = node.key.span.error(format!("{} cannot be the prefix of an id", node.key.span.text()));
            return Err(error.hint("use small letters only, as in clm = \"Claim\""));
        }
        Ok((node.name().to_owned(), node.text()?))
    }))
}
