//! What `_quarto.yml` says of a book or a website, as our settings. Whatever is not taken is listed.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::adopt::{Group, Settings, chapters_under};
use super::macros::macros_in;
use crate::findings::Value;
use crate::project::{CellOptions, Node, files};
use crate::source::{Located, Result, Source};

struct Reader<'a> {
    root: &'a Path,
    file: &'a Node,
    /// The offsets of the keys that have been taken.
    taken: HashSet<usize>,
    listed: HashSet<String>,
    left_out: Vec<String>,
}

pub fn read(root: &Path, source: &Arc<Source>) -> Result<Settings> {
    let file = Node::parse_yaml(&source.text, &|range| source.span(range))?;
    let mut reader = Reader { root, file: &file, taken: HashSet::new(), listed: HashSet::new(), left_out: Vec::new() };
    let mut settings = Settings {
        title: reader.text(&["book.title", "website.title", "title", "project.title"]),
        ..Settings::default()
    };
    reader.take(&["project.type"]);
    let name = |author: &Node| author.get("name").unwrap_or(author).verbatim().ok().map(Value::from);
    let authors = reader.take(&["book.author", "book.authors", "author", "authors"]);
    let list = |node: &Node, read: &dyn Fn(&Node) -> Option<Value>| {
        Value::List(node.items().iter().filter_map(read).collect())
    };
    // A date that Quarto works out as it renders would make each build differ.
    let is_fixed = |date: &Value| !["today", "now", "last-modified"].iter().any(|word| *date == Value::from(*word));
    let date = reader.text(&["book.date", "date"]);
    reader.left_out.extend(date.iter().filter(|date| !is_fixed(date)).map(|date| format!("date: {date}")));
    let others = [
        ("authors", authors.map(|authors| list(authors, &name))),
        ("date", date.filter(is_fixed)),
        ("language", reader.text(&["lang"])),
        ("bibliography", reader.take(&["bibliography"]).map(|files| list(files, &name))),
        ("csl", reader.text(&["csl"])),
    ];
    settings.others.extend(others.into_iter().filter_map(|(key, value)| Some((key, value?))));

    let lists = ["book.chapters", "website.sidebar", "website.navbar.left", "website.navbar.right", "project.render"];
    for list in lists.into_iter().filter_map(|path| reader.take(&[path])).collect_vec() {
        reader.chapters(list, &mut settings.chapters)?;
    }
    reader.take(&["book.appendices"]).map_or(Ok(()), |list| reader.chapters(list, &mut settings.appendices))?;

    let mut cells = IndexMap::new();
    for option in
        CellOptions::tables_in(&file).flat_map(|table| CellOptions::KEYS.iter().filter_map(|key| table.get(key)))
    {
        reader.taken.insert(option.key.span.range.start);
        cells.insert(option.name().to_owned(), option.value());
    }
    settings.cells = cells.into_iter().collect();
    settings.macros = header_macros(root, &file).into_iter().map(|(name, body)| (name, body.into())).collect();
    let rest = reader.untaken(&file, "");
    Ok(Settings { left_out: reader.left_out.into_iter().chain(rest).collect(), ..settings })
}

/// Those of the pages or, if they have none, those of the PDF.
fn header_macros(root: &Path, file: &Node) -> IndexMap<String, String> {
    let of_format = |format: &str| {
        let tables = [Some(file), file.get("format").and_then(|formats| formats.get(format))].into_iter().flatten();
        let includes = tables.flat_map(|table| ["include-in-header", "include-before-body"].map(|key| table.get(key)));
        let text = |entry: &Node| match entry.get("text") {
            Some(text) => text.verbatim().ok().map(str::to_owned),
            None => Some(Source::read(root, entry.get("file").unwrap_or(entry).verbatim().ok()?).ok()?.text.clone()),
        };
        includes.flatten().flat_map(Node::items).filter_map(text).flat_map(|text| macros_in(&text)).collect()
    };
    ["html", "pdf"].into_iter().map(of_format).find(|macros: &IndexMap<_, _>| !macros.is_empty()).unwrap_or_default()
}

impl<'a> Reader<'a> {
    /// The first of `paths` that is there.
    fn take(&mut self, paths: &[&str]) -> Option<&'a Node> {
        let found = paths.iter().find_map(|path| path.split('.').try_fold(self.file, |node, key| node.get(key)))?;
        self.taken.insert(found.key.span.range.start);
        Some(found)
    }

    fn text(&mut self, paths: &[&str]) -> Option<Value> {
        self.take(paths)
            .filter(|node| ![Value::Null, "".into()].contains(&node.value()))
            .map(|node| node.verbatim().unwrap_or(node.span.text()).into())
    }

    /// Parts inside a part join it.
    fn chapters(&mut self, entry: &Node, groups: &mut Vec<Group>) -> Result<()> {
        let Ok(table) = entry.entries() else {
            return match entry.verbatim() {
                Ok(name) => {
                    self.files(name, entry).map(|files| groups.extend((!files.is_empty()).then_some((None, files))))
                }
                _ if matches!(entry.value(), Value::List(_)) => {
                    entry.items().iter().try_for_each(|item| self.chapters(item, groups))
                }
                _ => Ok(()),
            };
        };
        let mut title = ["part", "section"].iter().find_map(|key| table.get(*key)?.verbatim().ok()).map(str::to_owned);
        let mut inner = Vec::new();
        // A part may be a page of its own, which then opens it.
        if let Some(page) = title.take_if(|title| self.root.join(title).is_file()) {
            let text = Source::read(self.root, &page)?.text.clone();
            let heading = text.lines().find_map(|line| line.strip_prefix("# ").or(line.strip_prefix("title:")));
            title = Some(
                heading
                    .and_then(|heading| heading.split(" {").next())
                    .unwrap_or(&page)
                    .trim_matches([' ', '"', '\''])
                    .to_owned(),
            );
            inner.push((None, self.files(&page, entry)?));
        }
        for list in ["href", "file", "auto", "chapters", "contents", "menu"].iter().filter_map(|key| table.get(*key)) {
            self.chapters(list, &mut inner)?;
        }
        match title.filter(|_| inner.iter().any(|(_, files)| !files.is_empty())) {
            Some(title) => groups.push((Some(title), inner.into_iter().flat_map(|(_, files)| files).collect())),
            None => groups.extend(inner),
        }
        Ok(())
    }

    /// The chapters that a name, a folder or a pattern stands for, apart from those listed before.
    fn files(&mut self, name: &str, entry: &Node) -> Result<Vec<String>> {
        let name = name.trim_start_matches("./").trim_matches('/');
        let is_source = |name: &str| [".qmd", ".md", ".ipynb", ".Rmd"].iter().any(|end| name.ends_with(end));
        let mut found = match name {
            "---" => return Ok(Vec::new()),
            "auto" => chapters_under(self.root, "")?,
            _ if self.root.join(name).is_dir() => chapters_under(self.root, name)?,
            _ if is_source(name) && self.root.join(name).is_file() => vec![name.to_owned()],
            _ if name.contains(files::WILDCARDS) && !name.starts_with('!') => {
                // Quarto's patterns match at any depth.
                let matcher = files::matcher(&Located { value: format!("**/{name}"), span: entry.span.clone() })?;
                chapters_under(self.root, "")?.into_iter().filter(|file| matcher.is_match(file)).collect()
            }
            _ => Vec::new(),
        };
        if found.is_empty() {
            self.left_out.push(format!("the entry `{name}`, which is no chapter here"));
        }
        found.retain(|file| self.listed.insert(file.clone()));
        Ok(found)
    }

    fn has_taken_within(&self, node: &Node) -> bool {
        node.entries()
            .into_iter()
            .flat_map(IndexMap::values)
            .any(|entry| self.taken.contains(&entry.key.span.range.start) || self.has_taken_within(entry))
    }

    fn untaken(&self, node: &Node, prefix: &str) -> Vec<String> {
        let entries = node.entries().into_iter().flat_map(IndexMap::values);
        let names = |entry: &Node| match format!("{prefix}{}", entry.name()) {
            path if self.has_taken_within(entry) => self.untaken(entry, &format!("{path}.")),
            path => vec![path],
        };
        entries.filter(|entry| !self.taken.contains(&entry.key.span.range.start)).flat_map(names).collect()
    }
}
