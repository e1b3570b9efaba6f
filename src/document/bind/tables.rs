//! Tables written in Markdown, and tables of runs.

use itertools::Itertools;

use super::Binder;
use super::attributes::{Attributes, NO_SLIDE};
use super::inlines::trimmed;
use crate::document::printed::Format;
use crate::document::syntax::tree as syntax;
use crate::document::table::{Table, TableView};
use crate::document::tree::{Block, Content, Figure, Inline};
use crate::number::MAX_DIGITS;
use crate::source::{Result, Span};

impl<'a> Binder<'a> {
    pub(super) fn written_table(&mut self, table: &'a syntax::Table) -> Result<Block> {
        let mut row = |cells: &'a Vec<Vec<_>>| cells.iter().map(|cell| trimmed(self.inlines(cell))).collect();
        let (head, rows): (Vec<_>, _) = (row(&table.head), table.rows.iter().map(row).collect());
        let is_frame = self.text.is_none();
        let head = if is_frame { head.into_iter().map(wrapped).collect() } else { head };
        let content = Content::Table(Table { is_frame, ..Table::new(head, rows, &table.alignments, &self.printed) });
        let (caption, attributes) =
            self.line_with_attributes(table.caption.as_deref().unwrap_or_default(), &table.span)?;
        self.report_unknown(&attributes, attributes.allow_only(&[NO_SLIDE], &[]));
        let figure = Figure { label: attributes.label.clone(), caption, content, span: table.span.clone() };
        Ok(attributes.placed(Block::Figure(Box::new(figure))))
    }

    pub(super) fn computed_table(&mut self, address: &str, attributes: &Attributes, span: &Span) -> Result<Table> {
        self.accept(attributes.allow_keys(&["digits", "decimals", "sliders", "fig-alt"]));
        let (run, name, data) = self.finding(address, "table", |findings| &findings.tables, span)?;
        let view = TableView { run: run.name.clone(), name, formats: formats(attributes, data.columns.len())? };
        let table = Table::computed(data, &view, span, self.materials, &mut self.printed)?;
        let is_live = attributes.flag("sliders")?.unwrap_or(true) && !run.controls.is_empty();
        Ok(Table { live: is_live.then_some(view), ..table })
    }
}

/// A frame's rows are not wrapped, so a long head would make its column far wider than its numbers.
fn wrapped(head: Vec<Inline>) -> Vec<Inline> {
    const LONGEST_LINE: usize = 20;
    let lines = |inline| {
        let Inline::Text(text) = inline else { return vec![inline] };
        let join = |line: String, word: String| {
            if line.chars().count() + word.chars().count() < LONGEST_LINE {
                Ok(format!("{line} {word}"))
            } else {
                Err((line, word))
            }
        };
        Itertools::intersperse(text.split(' ').map(str::to_owned).coalesce(join).map(Inline::Text), Inline::LineBreak)
            .collect()
    };
    head.into_iter().flat_map(lines).collect()
}

fn formats(attributes: &Attributes, columns: usize) -> Result<Vec<Format>> {
    let (counts, least, format): (_, _, fn(usize) -> Format) =
        match (attributes.get("digits"), attributes.get("decimals")) {
            (Some(_), Some(decimals)) => return Err(decimals.span.error("give `digits` or `decimals`, not both")),
            (Some(digits), None) => (digits, 1, Format::Significant),
            (None, Some(decimals)) => (decimals, 0, Format::Fixed),
            (None, None) => return Ok(Vec::new()),
        };
    let parse =
        |count: &str| count.trim().parse().ok().filter(|count| (least..=MAX_DIGITS).contains(count)).map(format);
    let formats: Option<Vec<Format>> = counts.value.split(',').map(parse).collect();
    formats.filter(|formats| [1, columns].contains(&formats.len())).ok_or_else(|| {
        counts
            .span
            .error(format!("expected a count from {least} to {MAX_DIGITS}, or one for each of the {columns} columns"))
    })
}
