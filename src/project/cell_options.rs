//! The options that a cell may set for itself, and that a chapter or the project may set for all its cells.

use super::Node;
use crate::findings::Value;
use crate::source::{Result, all};

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Shows {
    Output,
    /// What the cell prints is Markdown.
    Markdown,
    /// Figures and tables, but no text.
    Exhibits,
    Nothing,
}

#[derive(Clone)]
pub struct CellOptions {
    pub echo: bool,
    pub eval: bool,
    pub include: bool,
    pub shows: Shows,
    pub warning: bool,
    pub error: bool,
    /// If the reader can fold the code, whether it starts folded.
    pub folded: Option<bool>,
    pub summary: Option<String>,
    pub line_numbers: bool,
    /// Width and height, in inches.
    pub figure_size: [Option<f64>; 2],
}

impl Default for CellOptions {
    fn default() -> Self {
        Self {
            echo: true,
            eval: true,
            include: true,
            shows: Shows::Output,
            warning: true,
            error: false,
            folded: None,
            summary: None,
            line_numbers: false,
            figure_size: [None; 2],
        }
    }
}

/// With the spellings of YAML 1.1 and of R.
fn flag(node: &Node) -> Result<bool> {
    match node.verbatim().map(str::to_lowercase).as_deref() {
        Ok("true" | "t" | "yes" | "on") => Ok(true),
        Ok("false" | "f" | "no" | "off") => Ok(false),
        _ => node.flag(),
    }
}

fn inches(node: &Node) -> Result<Option<f64>> {
    let size =
        node.number().ok().or_else(|| node.verbatim().ok()?.parse().ok()).filter(|size| (0.1..=100.0).contains(size));
    size.map(Some).ok_or_else(|| node.must_be("a number of inches, from 0.1 to 100"))
}

impl CellOptions {
    pub const KEYS: [&str; 13] = [
        "echo",
        "eval",
        "include",
        "output",
        "results",
        "warning",
        "message",
        "error",
        "code-fold",
        "code-summary",
        "code-line-numbers",
        "fig-width",
        "fig-height",
    ];

    /// The tables in Quarto's settings that may hold such options, each of which overrides those before it.
    pub fn tables_in(settings: &Node) -> impl Iterator<Item = &Node> {
        let page = settings.get("format").and_then(|formats| formats.get("html"));
        let knitr = settings.get("knitr").and_then(|knitr| knitr.get("opts_chunk"));
        [Some(settings), knitr, page, settings.get("execute")].into_iter().flatten()
    }

    /// Takes those entries of a table that are such options.
    pub fn update(&mut self, table: &Node) -> Result<()> {
        all(Self::KEYS.iter().filter_map(|key| table.get(key)).map(|node| self.set(node)))
    }

    fn set(&mut self, node: &Node) -> Result<()> {
        match (node.name(), node.verbatim().unwrap_or_default()) {
            ("echo", word) => self.echo = word == "fenced" || flag(node)?,
            ("eval", _) => self.eval = flag(node)?,
            ("include", _) => self.include = flag(node)?,
            ("output" | "results", "asis") => self.shows = Shows::Markdown,
            ("results", "hide") => self.shows = Shows::Exhibits,
            ("results", "markup" | "hold") => self.shows = Shows::Output,
            ("output" | "results", _) => self.shows = if flag(node)? { Shows::Output } else { Shows::Nothing },
            ("warning", _) => self.warning = flag(node)?,
            // Messages and warnings come on one stream, so either option can silence it.
            ("message", _) => self.warning &= flag(node)?,
            ("error", _) => self.error = flag(node)?,
            ("code-fold", "show") => self.folded = Some(false),
            ("code-fold", word) => self.folded = (word == "hide" || word != "none" && flag(node)?).then_some(true),
            ("code-summary", _) => self.summary = Some(node.verbatim()?.to_owned()),
            // Slides give the lines to highlight here.
            ("code-line-numbers", _) => self.line_numbers = flag(node).unwrap_or(node.value() != Value::Null),
            ("fig-width", _) => self.figure_size[0] = inches(node)?,
            _ => self.figure_size[1] = inches(node)?,
        }
        Ok(())
    }
}
