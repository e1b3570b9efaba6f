//! Lines and columns: environments and `\\`.

use std::collections::BTreeMap;

use super::columns::{Columns, Listed, add_rule};
use super::measures::{length_of, spelling};
use super::numbers::{Counting, Marks, number_lines};
use super::vocabulary::{self, Command};
use super::{Parser, Place, misplaced};
use crate::math::tokens::{Kind, Token};
use crate::math::tree::{self, Align, Atom, Class, Column, Level, Node, Row, Style, Table, TableRow};
use crate::math::{MathError, Result};
use crate::source::closest;

/// The most cells in one table, counting those left empty.
const MAX_CELLS: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Centred columns, with this gap.
    Matrix(f64),
    /// Columns that an argument lists.
    Array,
    Cases,
    /// Pairs of columns that meet at a relation, with this gap between pairs.
    Aligned(f64),
    /// Three columns, with the relation in the middle.
    Equations,
    Lines,
}

#[derive(Clone, Copy)]
struct Environment {
    layout: Layout,
    style: Style,
    open: Option<char>,
    close: Option<char>,
    /// Set if it is a whole display, whose lines may have numbers.
    counting: Option<Counting>,
}

const fn plain(layout: Layout, style: Style) -> Environment {
    Environment { layout, style, open: None, close: None, counting: None }
}

const fn matrix(open: char, close: char) -> Environment {
    Environment { open: Some(open), close: Some(close), ..plain(Layout::Matrix(1.0), Style::Text) }
}

const fn display(layout: Layout, counting: Counting) -> Environment {
    Environment { counting: Some(counting), ..plain(layout, Style::Display) }
}

const ENVIRONMENTS: [(&str, Environment); 30] = [
    ("matrix", plain(Layout::Matrix(1.0), Style::Text)),
    ("pmatrix", matrix('(', ')')),
    ("bmatrix", matrix('[', ']')),
    ("Bmatrix", matrix('{', '}')),
    ("vmatrix", matrix('|', '|')),
    ("Vmatrix", matrix('‖', '‖')),
    ("smallmatrix", plain(Layout::Matrix(0.4), Style::Script)),
    ("psmallmatrix", Environment { layout: Layout::Matrix(0.4), style: Style::Script, ..matrix('(', ')') }),
    ("bsmallmatrix", Environment { layout: Layout::Matrix(0.4), style: Style::Script, ..matrix('[', ']') }),
    ("vsmallmatrix", Environment { layout: Layout::Matrix(0.4), style: Style::Script, ..matrix('|', '|') }),
    ("array", plain(Layout::Array, Style::Text)),
    ("darray", plain(Layout::Array, Style::Display)),
    ("subarray", plain(Layout::Array, Style::Script)),
    ("cases", Environment { open: Some('{'), ..plain(Layout::Cases, Style::Text) }),
    ("dcases", Environment { open: Some('{'), ..plain(Layout::Cases, Style::Display) }),
    ("rcases", Environment { close: Some('}'), ..plain(Layout::Cases, Style::Text) }),
    ("drcases", Environment { close: Some('}'), ..plain(Layout::Cases, Style::Display) }),
    ("aligned", plain(Layout::Aligned(2.0), Style::Display)),
    ("alignedat", plain(Layout::Aligned(0.0), Style::Display)),
    ("split", plain(Layout::Aligned(2.0), Style::Display)),
    ("gathered", plain(Layout::Lines, Style::Display)),
    ("multlined", plain(Layout::Lines, Style::Display)),
    ("flalign", display(Layout::Aligned(2.0), Counting::EveryLine)),
    ("displaymath", display(Layout::Lines, Counting::Labelled)),
    ("align", display(Layout::Aligned(2.0), Counting::EveryLine)),
    ("alignat", display(Layout::Aligned(0.0), Counting::EveryLine)),
    ("eqnarray", display(Layout::Equations, Counting::EveryLine)),
    ("gather", display(Layout::Lines, Counting::EveryLine)),
    ("multline", display(Layout::Lines, Counting::Once)),
    ("equation", display(Layout::Lines, Counting::Once)),
];

impl Layout {
    /// `listed` holds the alignments that the environment's argument gave.
    fn column(self, index: usize, listed: &[Listed]) -> Option<Column> {
        let (align, gap) = match self {
            Self::Matrix(gap) => (listed.first().map_or(Align::Centre, |column| column.align), gap),
            Self::Array => (listed.get(index)?.align, 1.0),
            Self::Cases => (*[Align::Left; 2].get(index)?, 1.0),
            Self::Aligned(gap) => {
                if index.is_multiple_of(2) {
                    (Align::Right, gap)
                } else {
                    (Align::Left, 0.0)
                }
            }
            Self::Equations => (*[Align::Right, Align::Centre, Align::Left].get(index)?, 0.5),
            Self::Lines => (*[Align::Centre].get(index)?, 0.0),
        };
        Some(Column { align, gap_before: if index == 0 { 0.0 } else { gap } })
    }
}

/// Makes a table of one cell, with nothing else to show, into that cell.
fn simplified(mut table: Table) -> Row {
    let is_ruled = table.is_ruled();
    match &mut table.rows[..] {
        [] => Row::new(),
        [TableRow { cells, tag: None, line: None, .. }] if cells.len() == 1 && !is_ruled => cells.remove(0),
        _ => vec![Atom::ordinary(Node::Table(Box::new(table)))],
    }
}

fn has_tags_or_labels(table: &Table) -> bool {
    table.is_tagged() || table.rows.iter().filter_map(|row| row.line.as_ref()).any(|line| line.label.is_some())
}

impl Parser<'_> {
    /// The whole formula. A display may have several lines.
    pub(super) fn whole(&mut self) -> Result<Row> {
        let (row, end, has_own_tags) = if self.place == Place::Display {
            let (table, end) = self.table(display(Layout::Lines, Counting::Labelled), false, &[])?;
            let has_own_tags = has_tags_or_labels(&table);
            (simplified(table), end, has_own_tags)
        } else {
            let (row, end) = self.row()?;
            (row, end, false)
        };
        match (end, self.tagged.as_slice()) {
            (Some(end), _) => Err(misplaced(&end)),
            (None, []) => Ok(row),
            (None, [_]) if !has_own_tags && tree::whole_table(&row).is_some_and(has_tags_or_labels) => Ok(row),
            (None, [begin, ..]) => {
                Err(begin.error(r"an environment whose lines have a `\tag` or a `\label` must be the whole formula"))
            }
        }
    }

    pub(super) fn environment(&mut self, begin: &Token) -> Result<Atom> {
        let name = self.word(begin)?;
        let stem = name.strip_suffix('*').unwrap_or(&name);
        let known =
            ENVIRONMENTS.iter().find(|(known, kind)| *known == stem && (stem == name || kind.layout != Layout::Cases));
        let &(_, environment) = known.ok_or_else(|| {
            let hint =
                closest(&name, ENVIRONMENTS.map(|(name, _)| name)).map(|meant| format!("did you mean `{meant}`?"));
            MathError { hint, ..begin.error(format!("unknown environment `{name}`")) }
        })?;
        let level = self.level(environment);
        let columns = self.column_argument(&name, environment, begin)?;
        if environment.layout == Layout::Array && columns.listed.is_empty() {
            return Err(begin.error(format!("`{name}` needs its columns, as in `\\begin{{{name}}}{{cc}}`")));
        }
        // A `\label` before `\begin{align}` belongs to the formula around it.
        let outer = environment.counting.map(|_| std::mem::take(&mut self.marks));
        let (mut table, end) = self.table(environment, stem != name, &columns.listed)?;
        if let Some(outer) = outer {
            self.marks = outer;
        }
        match end {
            Some(end) if end.command() == Some("end") && self.word(&end)? == name => {}
            Some(end) if end.is('$') => return Err(misplaced(&end)),
            end => {
                return Err(end
                    .as_ref()
                    .unwrap_or(begin)
                    .error(format!("`\\begin{{{name}}}` lacks its `\\end{{{name}}}`")));
            }
        }
        if has_tags_or_labels(&table) {
            self.tagged.push(begin.clone());
        }
        table.level = level;
        self.separate(&mut table, columns, begin)?;
        let body = if table.rows.is_empty() || matches!(stem, "equation" | "displaymath") {
            simplified(table)
        } else {
            vec![Atom::ordinary(Node::Table(Box::new(table)))]
        };
        Ok(match environment {
            Environment { open: None, close: None, .. } => Atom::wrapping(Class::Ordinary, body),
            Environment { open, close, .. } => Atom::new(Class::Inner, Node::Fenced { open, body, close }),
        })
    }

    /// Reads the arguments that follow `\begin{name}`, and gives the one that lists columns.
    fn column_argument(&mut self, name: &str, environment: Environment, begin: &Token) -> Result<Columns> {
        let written = match environment.layout {
            Layout::Array => self.input.raw_argument(begin)?,
            Layout::Matrix(_) if name.ends_with('*') => self.input.raw_option()?.unwrap_or_default(),
            Layout::Aligned(0.0) if self.word(begin)?.parse::<usize>().is_err() => {
                return Err(
                    begin.error(format!("`{name}` needs its number of column pairs, as in `\\begin{{{name}}}{{2}}`"))
                );
            }
            _ => Vec::new(),
        };
        self.columns(written, begin)
    }

    /// Reads `[t]`, `[c]` or `[b]`. Any other bracket belongs to the first cell.
    fn level(&mut self, environment: Environment) -> Level {
        let has_option = matches!(environment.layout, Layout::Aligned(_) | Layout::Lines | Layout::Array);
        let level = match self.input.ahead().take(3).map(Token::to_string).collect::<String>().as_str() {
            _ if !has_option || environment.counting.is_some() => return Level::Middle,
            "[t]" => Level::FirstRow,
            "[c]" => Level::Middle,
            "[b]" => Level::LastRow,
            _ => return Level::Middle,
        };
        (0..3).for_each(|_| drop(self.input.next_raw()));
        level
    }

    /// Reads lines up to the token that ends the table, or to the end of the formula.
    fn table(&mut self, environment: Environment, starred: bool, listed: &[Listed]) -> Result<(Table, Option<Token>)> {
        let Environment { layout, style, .. } = environment;
        let columns = (0..listed.len().max(1)).map_while(|index| layout.column(index, listed)).collect();
        let mut table = Table {
            columns,
            rows: Vec::new(),
            vertical_rules: BTreeMap::new(),
            horizontal_rules: BTreeMap::new(),
            level: Level::Middle,
            style,
        };
        let mut marks = Vec::new();
        let end = loop {
            self.horizontal_rule(&mut table)?;
            let (mut line, end) = self.line(&mut table, layout, listed)?;
            marks.extend(environment.counting.map(|_| std::mem::take(&mut self.marks)));
            let Some(line_end) = end.as_ref().filter(|end| matches!(end.command(), Some("\\" | "cr"))) else {
                let is_blank =
                    marks.last().is_none_or(Marks::is_empty) && matches!(&line.cells[..], [only] if only.is_empty());
                table.rows.extend((!is_blank).then_some(line));
                break end;
            };
            line.extra_gap_after = self.extra_gap(line_end)?;
            table.rows.push(line);
        };
        for row in &mut table.rows {
            row.cells.resize(table.columns.len(), Row::new());
        }
        if let Some(counting) = environment.counting {
            marks.truncate(table.rows.len());
            number_lines(&mut table, marks, counting, starred)?;
        }
        Ok((table, end))
    }

    fn line(&mut self, table: &mut Table, layout: Layout, listed: &[Listed]) -> Result<(TableRow, Option<Token>)> {
        let mut line = TableRow::default();
        loop {
            let (mut cell, end) = self.cell(listed.get(line.cells.len()), line.cells.is_empty())?;
            if matches!(layout, Layout::Aligned(_)) && line.cells.len() % 2 == 1 && !cell.is_empty() {
                // As in amsmath, so that a leading `=` or `+` keeps its spaces.
                cell.insert(0, Atom::ordinary(Node::Group(Row::new())));
            }
            line.cells.push(cell);
            if let Some(end) = end.as_ref().filter(|_| (table.rows.len() + 1) * table.columns.len() > MAX_CELLS) {
                return Err(end.error(format!("the table has more than the limit of {MAX_CELLS} cells")));
            }
            let Some(ampersand) = end.as_ref().filter(|end| end.is('&')) else { return Ok((line, end)) };
            if line.cells.len() == table.columns.len() {
                table.columns.push(layout.column(line.cells.len(), listed).ok_or_else(|| match layout {
                    Layout::Lines => misplaced(ampersand),
                    _ => ampersand.error(format!("this line has more than its {} columns", line.cells.len())),
                })?);
            }
        }
    }

    fn cell(&mut self, column: Option<&Listed>, starts_line: bool) -> Result<(Row, Option<Token>)> {
        let next = self.input.ahead().next().filter(|next| !starts_line || next.command() != Some("end")).cloned();
        let (Some(Listed { before, after, .. }), Some(next)) = (column, next) else { return self.row() };
        self.input.spend(before.len() + after.len(), &next)?;
        self.input.put_back(before.iter().cloned());
        let (mut cell, end) = self.row()?;
        cell.extend(self.row_of(after.clone(), &next)?);
        Ok((cell, end))
    }

    fn horizontal_rule(&mut self, table: &mut Table) -> Result<()> {
        loop {
            let next = self.input.next_visible()?;
            let command = next.as_ref().and_then(Token::command).and_then(vocabulary::command);
            let (Some(token), Some(Command::RowRule(rule))) = (&next, command) else {
                self.input.put_back(next);
                return Ok(());
            };
            add_rule(&mut table.horizontal_rules, table.rows.len(), rule, token)?;
        }
    }

    /// The `[3pt]` after a `\\`. After a space, a bracket that holds no length starts the next line instead.
    fn extra_gap(&mut self, line_end: &Token) -> Result<f64> {
        self.input.take('*');
        let is_character = |token: &&Token| matches!(token.kind, Kind::Char(c) if c != ']');
        let ahead: String = self.input.ahead().take(12).take_while(is_character).map(Token::to_string).collect();
        if ahead.strip_prefix(" [").is_some_and(|length| length_of(length, line_end).is_ok()) {
            self.input.skip_spaces();
        }
        let Some(open) = self.input.take('[') else { return Ok(0.0) };
        length_of(&spelling(&self.input.until(']', &open)?), line_end)
    }
}
