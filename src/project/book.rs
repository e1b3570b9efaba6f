//! The shape of the book in `companion.toml`: its chapters, parts and appendices, and its own kinds of theorem.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexMap;

use super::Node;
use super::settings::named_files;
use crate::source::{Located, Result, all};

/// The names of the whole book's outputs, which no chapter may take.
pub const BOOK_PAGE: &str = "index";
pub const BOOK_PDF: &str = "notes";

pub struct ChapterFile {
    /// The name of its outputs.
    pub name: String,
    /// Relative to the root.
    pub path: Located<String>,
    /// The title of the part that starts with this chapter.
    pub part: Option<Located<String>>,
    pub is_appendix: bool,
}

pub(super) fn chapters(root: &Path, file: &Node) -> Result<Vec<ChapterFile>> {
    gather!(
        main = file.each_item("chapters", |entry| listed(root, entry, false)),
        appendices = file.each_item("appendices", |entry| listed(root, entry, true)),
    );
    let found = main.into_iter().chain(appendices);
    let mut chapters = IndexMap::new();
    all::<(), ()>(found.flatten().map(|chapter| {
        let Located { value, span } = chapter.path.clone();
        let earlier = chapters.insert(value.clone(), chapter);
        earlier.map_or(Ok(()), |_| Err(span.error(format!("the chapter `{value}` is listed twice"))))
    }))?;
    let mut taken = HashSet::from([BOOK_PAGE, BOOK_PDF].map(String::from));
    all(chapters
        .into_values()
        .map(|chapter| Ok(ChapterFile { name: free_name(&chapter.path, &mut taken)?, ..chapter })))
}

/// The file's name without its extension or, if that is taken, with its folder. Names are compared without case, as
/// some file systems compare them.
fn free_name(path: &Located<String>, taken: &mut HashSet<String>) -> Result<String> {
    let file = Path::new(&path.value);
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    if stem.is_empty() || stem.starts_with('.') {
        return Err(path.span.error("a chapter's file name cannot be empty or start with a dot"));
    }
    let folder = file.parent().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
    let folder = folder.filter(|name| !name.starts_with('.'));
    let with_folder = match stem.eq_ignore_ascii_case(BOOK_PAGE) {
        true => folder.or(Some("home".into())),
        false => folder.map(|folder| format!("{folder}-{stem}")),
    };
    [Some(stem), with_folder].into_iter().flatten().find(|name| taken.insert(name.to_lowercase())).ok_or_else(|| {
        let error = path.span.error(format!("the outputs of {} would collide with others of the book", path.value));
        error.hint("rename the chapter's file")
    })
}

/// A file or a pattern, or `{ part = "Title", chapters = […] }`.
fn listed(root: &Path, entry: &Node, is_appendix: bool) -> Result<Vec<ChapterFile>> {
    if !entry.is_table() {
        let chapter = |value| ChapterFile {
            name: String::new(),
            path: Located { value, span: entry.span.clone() },
            part: None,
            is_appendix,
        };
        // Beside Markdown, notebooks are likely to be an author's scratch work.
        let found = named_files(root, entry, &["md"])
            .or_else(|error| named_files(root, entry, &["qmd", "ipynb"]).or(Err(error)));
        return Ok(found?.into_iter().map(chapter).collect());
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
