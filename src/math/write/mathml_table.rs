//! Matrices and aligned lines as MathML.

use html_escape::encode_double_quoted_attribute;

use super::Em;
use super::mathml::{Writer, style_attributes};
use crate::math::tree::{Align, Style, Table};

/// The space between a rule at the table's edge and the cells, in em.
const RULE_MARGIN: f64 = 0.5;

impl Writer {
    pub(super) fn table(&mut self, table: &Table) {
        let tagged = table.is_tagged();
        let strut = if table.style < Style::Script {
            r#" height="0.75em" depth="0.25em""#
        } else {
            r#" height="0.57em" depth="0.14em""#
        };
        self.element("mtable", style_attributes(table.style), |writer| {
            for (index, row) in table.rows.iter().enumerate() {
                let id = row.anchor.as_ref().map(|id| format!(r#" id="{}""#, encode_double_quoted_attribute(id)));
                writer.element("mtr", &id.unwrap_or_default(), |writer| {
                    if tagged {
                        writer.element("mtd", r#" class="glue""#, |_| {});
                    }
                    for (column, cell) in row.cells.iter().enumerate() {
                        writer.element("mtd", &cell_attributes(table, index, column), |writer| {
                            if column == 0 {
                                writer.leaf("mspace", strut, "");
                            }
                            writer.contents(cell, table.style);
                        });
                    }
                    if tagged {
                        let tag = row.tag.as_deref().unwrap_or_default();
                        writer.element("mtd", r#" class="glue tag""#, |writer| writer.contents(tag, Style::Text));
                    }
                });
            }
        });
    }
}

fn cell_attributes(table: &Table, row: usize, column: usize) -> String {
    let (rows, columns) = (table.rows.len(), table.columns.len());
    let beside = |edge: usize| match table.columns.get(edge) {
        Some(column) if edge > 0 => column.gap_before / 2.0,
        _ if table.is_ruled() => RULE_MARGIN,
        _ => 0.0,
    };
    let between = |edge: usize| if table.is_ruled() || (1..rows).contains(&edge) { table.row_gap() / 2.0 } else { 0.0 };
    let below = between(row + 1) + if row + 1 < rows { table.rows[row].extra_gap_after } else { 0.0 };
    let padding =
        [between(row), beside(column + 1), below.max(0.0), beside(column)].map(|length| Em(length).to_string());
    let classes = [
        (table.columns[column].align == Align::Left, "flush-left"),
        (table.columns[column].align == Align::Right, "flush-right"),
        (table.vertical_rules.contains(&column), "rule-left"),
        (column + 1 == columns && table.vertical_rules.contains(&columns), "rule-right"),
        (table.horizontal_rules.binary_search(&row).is_ok(), "rule-above"),
        (row + 1 == rows && table.horizontal_rules.contains(&rows), "rule-below"),
    ];
    let classes: Vec<_> = classes.into_iter().filter_map(|(applies, class)| applies.then_some(class)).collect();
    let class = if classes.is_empty() { String::new() } else { format!(r#" class="{}""#, classes.join(" ")) };
    format!(r#"{class} style="padding:{}""#, padding.join(" "))
}
