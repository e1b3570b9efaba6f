//! Matrices and aligned lines as MathML.

use html_escape::encode_double_quoted_attribute;

use super::mathml::{Writer, style_attributes};
use super::mathml_marks::AXIS;
use super::{Em, estimate};
use crate::math::tree::{Align, Level, Rule, Style, Table, TableRow};

/// The space between a rule at the table's edge and the cells, in em.
const RULE_MARGIN: f64 = 0.5;

impl Writer {
    pub(super) fn table(&mut self, table: &Table) {
        let rows = || table.rows.iter().enumerate();
        let (level, others): (_, Vec<_>) = match table.level {
            Level::Middle => return self.rows(table, rows().map(|row| (row, true))),
            Level::FirstRow => (rows().next(), rows().skip(1).map(|row| (row, false)).collect()),
            Level::LastRow => (rows().next_back(), rows().rev().skip(1).map(|row| (row, false)).collect()),
        };
        // MathML Core centres every table. Unseen copies of the other rows bring the chosen one to the centre.
        let cells = level.into_iter().flat_map(|(_, row)| &row.cells);
        let half = cells.map(|cell| estimate::height(cell, table.style)).fold(0.0, f64::max) / 2.0;
        let shown = rows().map(|row| (row, true));
        if table.level == Level::FirstRow {
            let trim = format!(r#" height="{}""#, Em(half + AXIS));
            self.element("mpadded", &trim, |writer| writer.rows(table, others.into_iter().chain(shown)));
        } else {
            let trim = format!(r#" depth="{}""#, Em(half - AXIS));
            self.element("mpadded", &trim, |writer| writer.rows(table, shown.chain(others)));
        }
    }

    /// Writes rows, each with its index and whether it is seen.
    fn rows<'a>(&mut self, table: &Table, rows: impl Iterator<Item = ((usize, &'a TableRow), bool)>) {
        let tagged = table.is_tagged();
        let strut = if table.style < Style::Script {
            r#" height="0.75em" depth="0.25em""#
        } else {
            r#" height="0.57em" depth="0.14em""#
        };
        self.element("mtable", style_attributes(table.style), |writer| {
            for ((index, row), is_seen) in rows {
                let attributes = match &row.anchor {
                    _ if !is_seen => r#" class="unseen""#.to_owned(),
                    Some(id) => format!(r#" id="{}""#, encode_double_quoted_attribute(id)),
                    None => String::new(),
                };
                writer.element("mtr", &attributes, |writer| {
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
                        let class =
                            if row.is_counted() { r#" class="glue tag counted""# } else { r#" class="glue tag""# };
                        writer.element("mtd", class, |writer| writer.contents(tag, Style::Text));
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
    let is_padded = table.is_ruled() || table.level != Level::Middle;
    let between = |edge: usize| if is_padded || (1..rows).contains(&edge) { table.row_gap() / 2.0 } else { 0.0 };
    let below = between(row + 1) + if row + 1 < rows { table.rows[row].extra_gap_after } else { 0.0 };
    let padding =
        [between(row), beside(column + 1), below.max(0.0), beside(column)].map(|length| Em(length).to_string());
    let align = match table.columns[column].align {
        Align::Left => Some("flush-left".to_owned()),
        Align::Centre => None,
        Align::Right => Some("flush-right".to_owned()),
    };
    let rules = [
        ("left", table.vertical_rules.get(&column)),
        ("right", table.vertical_rules.get(&columns).filter(|_| column + 1 == columns)),
        ("above", table.horizontal_rules.get(&row)),
        ("below", table.horizontal_rules.get(&rows).filter(|_| row + 1 == rows)),
    ];
    let rules = rules.into_iter().filter_map(|(side, rule)| match rule? {
        Rule::Single => Some(format!("rule-{side}")),
        Rule::Double => Some(format!("double-{side}")),
        Rule::Dashed => Some(format!("dashed-{side}")),
    });
    let classes: Vec<_> = align.into_iter().chain(rules).collect();
    let class = if classes.is_empty() { String::new() } else { format!(r#" class="{}""#, classes.join(" ")) };
    format!(r#"{class} style="padding:{}""#, padding.join(" "))
}
