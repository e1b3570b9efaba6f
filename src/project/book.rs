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
    let main = file.require("chapters", "[\"lecture-1.md\"] above the first [table]");
    gather!(
        main = main.and_then(|_| file.each_item("chapters", |entry| listed(root, entry, false))),
        appendices = file.each_item("appendices", |entry| listed(root, entry, true)),
    );
    let found = main.into_iter().chain(appendices);
    let mut chapters = IndexMap::new();
    all::<(), ()>(found.flatten().map(|chapter| {
        let Located { value, span } = chapter.path.clone();
        let earlier = chapters.insert(value.clone(), chapter);
        earlier.map_or(Ok(()), |_| Err(span.error(format!("the chapter `{value}` is listed twice"))))
    }))?;
    Ok(chapters.into_values().collect())
}

/// A file or a pattern, or `{ part = "Title", chapters = […] }`.
fn listed(root: &Path, entry: &Node, is_appendix: bool) -> Result<Vec<ChapterFile>> {
    if !entry.is_table() {
        let chapter =
            |value| ChapterFile { path: Located { value, span: entry.span.clone() }, part: None, is_appendix };
        return Ok(named_files(root, entry, &["md"])?.into_iter().map(chapter).collect());
    }
    entry.with_keys(&["part", "chapters"], |entry| {
        let member = |member: &Node| member.verbatim().map(drop).and_then(|()| listed(root, member, is_appendix));
        gather!(
            title = entry.require("part", "\"Foundations\"").and_then(Node::text),
            members = entry.require("chapters", "[\"lecture-1.md\"]").and_then(|_| entry.each_item("chapters", member)),
        );
        let mut chapters: Vec<_> = members.into_iter().flatten().collect();
        chapters.first_mut().ok_or_else(|| entry.span.error("this part has no chapters"))?.part = Some(title);
        Ok(chapters)
    })
}

/// The word for each prefix, as in `clm = "Claim"`.
pub(super) fn theorems(file: &Node) -> Result<IndexMap<String, Located<String>>> {
    file.each_entry("theorems", |node| {
        if node.name().is_empty() || !node.name().bytes().all(|byte| byte.is_ascii_lowercase()) {
            let error = node.key.span.error(format!("{} cannot be the prefix of an id", node.key.span.text()));
            return Err(error.hint("use small letters only, as in clm = \"Claim\""));
        }
        Ok((node.name().to_owned(), node.text()?))
    })
}
