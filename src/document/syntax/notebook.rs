//! Reads a Jupyter notebook as one text of Markdown and fenced cells, in which each line knows its cell.
//!
//! One text lets a `:::` block or a link's definition reach across cells, as it does in Quarto.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::atoms::run_length;
use crate::cells::joined;
use crate::source::{Diagnostics, Flavour, Result, Source, Splice};

/// Stands between two cells. It ends a list, and any comment, code or formula that is left open.
pub const CELL_BREAK: &str = "<!-- next cell -->";
/// Stands before a code cell's fence. A fence that was typed in a Markdown cell is not run.
pub const CODE_MARK: &str = "<!-- code cell -->\n";

/// What a notebook holds besides its text. Any other chapter has an empty one.
#[derive(Default)]
pub struct Notebook {
    pub kernel: Option<String>,
    /// Each code cell's `outputs`, by the offset of its fence.
    pub saved: BTreeMap<usize, Json>,
    attachments: Vec<(Range<usize>, Json)>,
}

/// The class that one of Jupyter's tags stands for.
pub fn class_of_tag(tag: &str) -> Option<&'static str> {
    match tag.to_lowercase().replace('_', "-").as_str() {
        "solution" | "solutions" | "answer" | "hide-solution" => Some("solution"),
        "remove-cell" => Some("hidden"),
        "exercise" => Some("exercise"),
        _ => None,
    }
}

fn fenced(text: &str) -> String {
    "`".repeat(text.lines().map(|line| run_length(line.trim_start(), b'`') + 1).fold(3, usize::max))
}

impl Notebook {
    pub fn read(file: &Arc<Source>, sink: &Diagnostics) -> Result<(Arc<Source>, Self)> {
        let mut json: Json = serde_json::from_str(&file.text).map_err(|fault| {
            let line: usize = file.text.split_inclusive('\n').take(fault.line().saturating_sub(1)).map(str::len).sum();
            let at = line + fault.column().saturating_sub(1);
            file.span(at..at).error(format!("{} is not a notebook: {fault}", file.name))
        })?;
        let Json::Array(cells) = json.get_mut("cells").map(Json::take).unwrap_or_default() else {
            let error = file.span(0..0).error(format!("{} is not a notebook of format 4", file.name));
            return Err(error.hint("open it in Jupyter, and save it again"));
        };
        let metadata = &json["metadata"];
        let language = metadata["language_info"]["name"].as_str().or(metadata["kernelspec"]["language"].as_str());
        let language = language.unwrap_or("python").replace(|c: char| !(c.is_ascii_alphanumeric() || c == '+'), "");
        let kernel = metadata["kernelspec"]["name"].as_str().map(str::to_owned);
        let (mut text, mut notebook) = (Splice::default(), Self { kernel, ..Self::default() });
        for (index, cell) in cells.into_iter().enumerate() {
            let name = format!("{}, cell {}", file.name, index + 1);
            if !(cell["source"].is_string()
                || cell["source"].as_array().is_some_and(|lines| lines.iter().all(Json::is_string)))
            {
                return Err(file.span(0..0).error(format!("{name} has no text under `source`")));
            }
            notebook.add(cell, &name, &language, &mut text);
        }
        let source = text.finish(&file.name, Flavour::Jupyter);
        if let Some(at) = source.text.find("BEGIN SOLUTION") {
            let warning = source.span(at..at + 14).error("nbgrader's marks hide nothing here");
            sink.warn(warning.hint("to keep a cell from students, tag it `solution`"));
        }
        Ok((source, notebook))
    }

    fn add(&mut self, mut cell: Json, name: &str, language: &str, text: &mut Splice) {
        let (source, start) = (joined(&cell["source"]), text.end());
        if source.trim().is_empty() {
            return;
        }
        let tags = cell["metadata"]["tags"].as_array().into_iter().flatten().filter_map(Json::as_str);
        let tags = tags.map(|tag| tag.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")).collect_vec();
        let (classes, fence) = (tags.iter().filter_map(|tag| class_of_tag(tag)).join(" ."), fenced(&source));
        let is_code = cell["cell_type"] == "code";
        let is_boxed = !classes.is_empty() && !is_code;
        if is_boxed {
            text.push(name, 1, &format!("::: {{.{classes}}}"));
        }
        if is_code {
            text.push(name, 1, CODE_MARK);
            self.saved.insert(text.end(), cell["outputs"].take());
            let tags = tags.iter().map(|tag| format!("'{tag}'")).join(",");
            text.push(name, 1, &format!("{fence}{{{language} tags=c({tags})}}"));
            text.push(name, 1, &source);
            text.add(&fence);
        } else if cell["cell_type"] == "markdown" || start == 0 && source.starts_with("---") {
            text.push(name, 1, &source);
        } else {
            text.push(name, 1, &fence);
            text.push(name, 1, &source);
            text.add(&fence);
        }
        text.add(&format!("\n{CELL_BREAK}\n{}\n", if is_boxed { ":::\n" } else { "" }));
        self.attachments.push((start..text.end(), cell["attachments"].take()));
    }

    /// The base64 of the picture `name`, which is attached to the cell at `offset`.
    pub fn attachment(&self, name: &str, offset: usize) -> Option<String> {
        let (_, attached) = self.attachments.get(self.attachments.partition_point(|(cell, _)| cell.end <= offset))?;
        attached[name].as_object()?.values().next().map(joined)
    }
}
