//! The top level of `companion.toml`.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::{
    CellSettings, ChapterFile, Lecture, Node, PROJECT_FILE, Project, Run, book, files, needs, references, run,
};
use crate::cache::Key;
use crate::findings::Experiment;
use crate::number::DecimalMark;
use crate::source::{Error, Located, Result, Source, all};

const DEFAULT_MAX_FRAMES: usize = 2000;
const MOST_MAX_FRAMES: usize = 1_000_000;
const FONT_EXTENSIONS: [&str; 4] = ["ttf", "otf", "ttc", "otc"];

pub(super) const KEYS: [&str; 22] = [
    "title",
    "authors",
    "author",
    "date",
    "language",
    "decimal_comma",
    "paper",
    "lecture",
    "formats",
    "chapters",
    "appendices",
    "references",
    "bibliography",
    "csl",
    "fonts",
    "max_frames",
    "words",
    "theorems",
    "macros",
    "run",
    "execute",
    "cells",
];

pub const FORMAT_NAMES: [&str; 6] = ["html", "pdf", "slides", "sheets", "site", "latex"];

/// The author's name for each paper size, and typst's.
const PAPERS: [(&str, &str); 7] = [
    ("a3", "a3"),
    ("a4", "a4"),
    ("a5", "a5"),
    ("b5", "iso-b5"),
    ("letter", "us-letter"),
    ("legal", "us-legal"),
    ("executive", "us-executive"),
];

impl Project {
    /// Reports every fault that does not follow from another. A run's `experiment` is one of the `built_in` ones.
    pub fn load(root: &Path, built_in: &'static [Experiment]) -> Result<Self> {
        if !root.join(PROJECT_FILE).exists() {
            return Err(no_project(root));
        }
        let file = Node::parse(&Source::read(root, PROJECT_FILE)?)?;
        file.with_keys(&KEYS, |file| Self::read(root, file, built_in))
    }

    fn read(root: &Path, file: &Node, built_in: &'static [Experiment]) -> Result<Self> {
        let run_nodes = file.entries_of("run");
        let run_names: IndexSet<&str> = run_nodes.iter().flatten().map(|node| node.name()).collect();
        let reference_lists = file.each_item("references", |entry| named_files(root, entry, &["toml"]));
        let reference_entries = file.get("references").into_iter().flat_map(Node::items);
        let found_files = reference_entries.flat_map(|entry| named_files(root, entry, &["toml"])).flatten();
        let reference_files = found_files.unique().collect_vec();
        let limit = file.optional("max_frames", |node| node.count_up_to(MOST_MAX_FRAMES));
        let max_frames = limit.as_ref().map_or(MOST_MAX_FRAMES, |limit| limit.unwrap_or(DEFAULT_MAX_FRAMES));
        let cells_add_runs = file.get("execute").is_some_and(|execute| execute.flag().unwrap_or(true));
        gather!(
            title = title(file),
            authors = authors(file),
            date = file.optional("date", printed_as_written),
            language = file.optional("language", language),
            decimal_comma = file.optional("decimal_comma", Node::flag),
            paper = file.optional("paper", paper),
            lecture = file.optional("lecture", |node| Lecture::read(root, node)),
            formats = formats(file),
            chapters = book::chapters(root, file),
            listed_bibliography = listed_files(root, file, "bibliography", &["bib"]),
            csl = file.optional("csl", files::path),
            fonts = listed_files(root, file, "fonts", &FONT_EXTENSIONS),
            words = file.each_entry("words", |word| Ok((word.name().to_owned(), word.text()?))),
            theorems = book::theorems(file),
            macros = macros(file),
            cells = CellSettings::read(root, file),
            _limit = limit,
            runs = run_nodes.and_then(|nodes| runs(&nodes, &run_names, built_in, max_frames)),
            _lists = reference_lists,
            references = references::read(root, &reference_files, (!cells_add_runs).then_some(&run_names)),
        );
        let (references, warnings) = references;
        let sources = references.iter().map(|reference| &reference.span.source).dedup_by(|a, b| a.name == b.name);
        let texts = sources.chain([&file.span.source]).map(|source| (&source.name, &*source.text));
        Ok(Self {
            root: root.to_owned(),
            fingerprint: Key::of("project", &texts.collect_vec()),
            title,
            authors,
            date,
            language: language.unwrap_or_else(|| "en".into()),
            decimal_mark: if decimal_comma == Some(true) { DecimalMark::Comma } else { DecimalMark::Point },
            paper: paper.unwrap_or("a4"),
            lecture,
            formats,
            words,
            theorems,
            bibliography: match file.get("bibliography") {
                Some(_) => listed_bibliography,
                None => bibliography_beside(root, &chapters)?,
            },
            chapters,
            csl,
            fonts,
            macros,
            cells,
            max_frames,
            runs,
            references,
            reference_files,
            warnings,
        })
    }
}

fn runs(
    nodes: &[&Node],
    names: &IndexSet<&str>,
    built_in: &'static [Experiment],
    max_frames: usize,
) -> Result<IndexMap<String, Run>> {
    gather!(
        runs = all::<_, Vec<Run>>(nodes.iter().map(|node| run::read(node, names, built_in, max_frames))),
        depths = needs::depths(nodes),
    );
    Ok(runs.into_iter().map(|run| (run.name.clone(), Run { depth: depths[run.name.as_str()], ..run })).collect())
}

fn no_project(root: &Path) -> Error {
    let folder = if root == Path::new(".") { "this folder".into() } else { root.display().to_string() };
    let whole = root.canonicalize().unwrap_or_default();
    let hint = match whole.ancestors().find(|above| above.join(PROJECT_FILE).exists()) {
        Some(above) => format!("there is one in {}; go there, or name it with `-C DIR`", above.display()),
        None => "start one with `companion new DIR`, adopt these files with `companion init`, or use `-C DIR`".into(),
    };
    Error::new(format!("there is no {PROJECT_FILE} in {folder}")).hint(hint)
}

fn title(file: &Node) -> Result<Located<String>> {
    let title = file.require("title", "\"My notes\" at the top")?.text()?;
    if title.value.trim().is_empty() { Err(title.span.error("the title is empty")) } else { Ok(title) }
}

fn authors(file: &Node) -> Result<Vec<Located<String>>> {
    match (file.get("authors"), file.get("author")) {
        (Some(_), Some(second)) => Err(second.key.span.error("give `authors` or `author`, not both")),
        (None, Some(_)) => file.each_item("author", Node::text),
        _ => file.each_item("authors", Node::text),
    }
}

/// Text, a date or a year.
fn printed_as_written(node: &Node) -> Result<Located<String>> {
    node.text().or_else(|error| {
        node.count(0).map(|year| Located { value: year.to_string(), span: node.span.clone() }).map_err(|_| error)
    })
}

fn language(node: &Node) -> Result<String> {
    let tag = node.text()?.value.replace('_', "-");
    let mut parts = tag.split('-');
    let first = parts.next().unwrap_or_default();
    let is_language = (2..=3).contains(&first.len()) && first.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_subtag = |part: &str| (2..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_language && parts.all(is_subtag) {
        Ok(first.to_ascii_lowercase() + &tag[first.len()..])
    } else {
        Err(node.must_be("a language tag such as \"en\" or \"de-CH\""))
    }
}

fn paper(node: &Node) -> Result<&'static str> {
    let written = node.text()?.value.to_lowercase().replace(' ', "-");
    let known = PAPERS.into_iter().find(|(name, typst)| written == *name || written == *typst);
    known.map(|(_, typst)| typst).ok_or_else(|| {
        let error = node.span.error(format!("unknown paper size `{written}`"));
        error.hint(format!("known: {}", PAPERS.iter().map(|(name, _)| name).format(", ")))
    })
}

fn formats(file: &Node) -> Result<Vec<&'static str>> {
    let Some(listed) = file.get("formats") else { return Ok(vec!["html", "pdf"]) };
    let names: Vec<_> = file.each_item("formats", |node| {
        let Located { value, span } = node.text()?;
        FORMAT_NAMES.into_iter().find(|name| *name == value).ok_or_else(|| {
            span.error(format!("unknown format `{value}`")).hint(format!("known: {}", FORMAT_NAMES.join(", ")))
        })
    })?;
    if names.is_empty() { Err(listed.must_be("a list of at least one format")) } else { Ok(names) }
}

fn macros(file: &Node) -> Result<IndexMap<String, Located<String>>> {
    let mut seen = IndexSet::new();
    file.each_entry("macros", |node| {
        let name = node.name().strip_prefix('\\').unwrap_or(node.name());
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            let error = node.key.span.error(format!("{} cannot name a macro", node.key.span.text()));
            return Err(error.hint("use letters only, as in R = '\\mathbb{R}'"));
        }
        if !seen.insert(name) {
            return Err(node.key.span.error(format!("the macro `\\{name}` is defined twice")));
        }
        Ok((name.to_owned(), node.text()?))
    })
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

/// The files that one entry names. Of a folder, only those with one of the `extensions` count.
pub(super) fn named_files(root: &Path, entry: &Node, extensions: &[&str]) -> Result<Vec<String>> {
    let pattern = files::path(entry)?;
    let mut found = files::matching(root, &pattern)?;
    if root.join(&pattern.value).is_dir() || pattern.value.ends_with('*') {
        found.retain(|file| has_extension(file, extensions));
    }
    found.retain(|file| file != Path::new(PROJECT_FILE));
    if found.is_empty() {
        return Err(entry.span.error(format!("`{}` matches no .{} file", pattern.value, extensions.join(" or ."))));
    }
    Ok(found.iter().map(|file| files::name(file)).collect())
}

fn listed_files(root: &Path, file: &Node, key: &str, extensions: &[&str]) -> Result<Vec<String>> {
    Ok(file.each_item(key, |entry| named_files(root, entry, extensions))?.into_iter().flatten().unique().collect())
}

fn bibliography_beside(root: &Path, chapters: &[ChapterFile]) -> Result<Vec<String>> {
    let beside_chapters = chapters.iter().filter_map(|chapter| Some(chapter.path.value.rsplit_once('/')?.0));
    let folders = std::iter::once("").chain(beside_chapters).unique();
    let found = folders.map(|folder| files::under(root, folder, 1)).collect::<Result<Vec<_>>>()?;
    Ok(found.iter().flatten().filter(|file| has_extension(file, &["bib"])).map(|file| files::name(file)).collect())
}
