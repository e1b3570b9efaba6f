//! Tables written in Markdown, and tables of runs.

use super::Binder;
use super::attributes::Attributes;
use super::inlines::trimmed;
use crate::document::printed::Format;
use crate::document::syntax::tree as syntax;
use crate::document::table::{Table, TableView};
use crate::document::tree::{Block, Content, Figure};
use crate::number::MAX_DIGITS;
use crate::source::{Result, Span};

impl<'a> Binder<'a> {
    pub(super) fn written_table(&mut self, table: &'a syntax::Table) -> Result<Block> {
        let mut row = |cells: &'a Vec<Vec<_>>| cells.iter().map(|cell| trimmed(self.inlines(cell))).collect();
        let (head, rows) = (row(&table.head), table.rows.iter().map(row).collect());
        let is_frame = self.text.is_none();
        let content = Content::Table(Table { is_frame, ..Table::new(head, rows, &table.alignments, &self.printed) });
        let (caption, attributes) =
            self.line_with_attributes(table.caption.as_deref().unwrap_or_default(), &table.span)?;
        self.report_unknown(&attributes, attributes.allow_only(&[], &[]));
        Ok(Block::Figure(Box::new(Figure { label: attributes.label, caption, content, span: table.span.clone() })))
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
