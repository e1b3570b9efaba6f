//! Tables drawn with bars, with a grid, or with dashes and spaces; and their captions.

use std::ops::Range;

use itertools::Itertools;

use super::atoms::Scanner;
use super::blocks::Start;
use super::lines::{CODE_INDENT, Line, Reader};
use super::tree::{Block, Inline, Table};
use super::{Text, html, inlines};
use crate::document::table::Alignment;

const CAPTION_LEADS: [&str; 2] = [": ", "Table: "];

/// Short rows are filled up, so a small text could make a vast table.
const MAX_CELLS: usize = 500_000;

/// The text of each cell.
type Row = Vec<Text>;

/// A table before its cells are read.
struct Cells {
    head: Row,
    rows: Vec<Row>,
    alignments: Vec<Option<Alignment>>,
}

/// The cells between the bars that lie in no formula or code.
fn split_row(row: &Text) -> Row {
    let bars = Scanner::new(row, 0).scan("|").filter(|(_, atom)| atom.is_none()).map(|(at, _)| at).collect_vec();
    let starts = std::iter::once(0).chain(bars.iter().map(|bar| bar + 1));
    let mut cells = starts.zip(bars.iter().copied().chain([row.len()])).map(|(start, end)| start..end).collect_vec();
    let is_void = |cell: &str| cell.is_empty() || cell.starts_with("<!--") && cell.ends_with("-->");
    cells.pop_if(|last| last.start > 0 && is_void(row[last.clone()].trim()));
    cells.into_iter().skip(usize::from(row.starts_with('|'))).map(|cell| row.slice(cell)).collect()
}

/// The cells of a grid's row, if it has a bar under each corner of `rule`. Any other bar is then text.
fn cut_under_corners(row: &Text, rule: &str) -> Option<Row> {
    let under = rule.chars().zip(row.char_indices()).filter(|(above, _)| *above == '+');
    let bars = under.map(|(_, (at, sign))| (sign == '|').then_some(at)).collect::<Option<Vec<_>>>()?;
    let is_whole = bars.len() == rule.matches('+').count() && bars.last() == Some(&(row.trim_end().len() - 1));
    is_whole.then(|| bars.iter().tuple_windows().map(|(left, right)| row.slice(left + 1..*right)).collect())
}

/// The alignments in a line such as `|:--|--:|` or `+:==+==:+`.
fn ruled_columns(line: Line, corner: char) -> Option<Vec<Option<Alignment>>> {
    let rule = Some(line.content().trim_end()).filter(|rule| rule.contains(corner) && line.indent() < CODE_INDENT)?;
    let rule = rule.strip_prefix(corner).unwrap_or(rule);
    let alignment = |column: &str| {
        let (column, strokes) = (column.trim(), column.trim().trim_matches(':'));
        // Jupyter takes `||` for an empty column.
        let is_rule = (!strokes.is_empty() || column.is_empty() && corner == '|' && rule.contains("-||"))
            && strokes.chars().all(|c| c == '-' || c == '=' && corner == '+');
        is_rule.then_some(match (column.starts_with(':'), column.ends_with(':')) {
            (true, true) => Some(Alignment::Center),
            (true, false) => Some(Alignment::Left),
            (false, true) => Some(Alignment::Right),
            (false, false) => None,
        })
    };
    rule.strip_suffix(corner).unwrap_or(rule).split(corner).map(alignment).collect()
}

/// Each word of a line: its offsets, and the columns that it takes up.
fn words(line: Line) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let (mut at, mut column) = (line.at, 0);
    line.rest.split_inclusive([' ', '\t']).filter_map(move |spaced| {
        let word = spaced.trim_end_matches([' ', '\t']);
        let found = (at..at + word.len(), column..column + word.chars().count());
        at += spaced.len();
        column = if spaced.ends_with('\t') { (found.1.end + 1).next_multiple_of(CODE_INDENT) } else { found.1.end + 1 };
        (!word.is_empty()).then_some(found)
    })
}

/// The columns of a line such as `-----  ---`.
fn dashed_columns(line: Line) -> Option<Vec<Range<usize>>> {
    let is_dashed =
        !line.is_blank() && line.rest.split_whitespace().all(|word| word.len() > 1 && word.bytes().all(|b| b == b'-'));
    (is_dashed && line.indent() < CODE_INDENT).then(|| words(line).map(|(_, columns)| columns).collect())
}

impl<'a> Reader<'a> {
    pub fn table(&mut self, line: Line<'a>) -> Option<Table> {
        let mut cells = match self.start(line) {
            None => self.grid(line).or_else(|| self.piped(line)).or_else(|| self.dashed(line)),
            Some(Start::Rule | Start::IndentedCode) => self.dashed(line),
            Some(_) => None,
        }?;
        let width = cells.alignments.len();
        if width * cells.rows.len() > MAX_CELLS {
            self.log.error(self.span(line).error(format!("this table passes the limit of {MAX_CELLS} cells")));
            cells.rows.clear();
        }
        let mut read = |row: Row| {
            let cells = row.iter().map(|cell| inlines::read(cell, self.depth + 1, true, &mut self.log));
            cells.pad_using(width, |_| Vec::new()).take(width).collect_vec()
        };
        let head = if cells.head.is_empty() { Vec::new() } else { read(cells.head) };
        let rows = cells.rows.into_iter().map(read).collect();
        Some(Table { head, rows, alignments: cells.alignments, caption: None, span: self.span(line) })
    }

    /// Reads the caption that starts at `line`, if it is one, of the table before it or else of the one after it.
    pub fn caption(&mut self, line: Line<'a>, blocks: &mut Vec<Block>) -> bool {
        let Some(lead) = CAPTION_LEADS.iter().find(|lead| line.content().starts_with(**lead)) else { return false };
        let follows_table = matches!(blocks.last(), Some(Block::Table(Table { caption: None, .. })));
        if !follows_table && *lead != ": " {
            return false;
        }
        let text = self.paragraph_text(line.trimmed().skip(lead.len()));
        let mut caption = self.inlines(&text);
        if !follows_table {
            blocks.extend(self.next_filled_line().and_then(|next| self.table(next)).map(Block::Table));
        }
        if let Some(Block::Table(Table { caption: place @ None, .. })) = blocks.last_mut() {
            *place = Some(caption);
            return true;
        }
        let warning = self.span(line).error("this is a caption with no table, or a definition with no term");
        self.log.warn(warning.hint("it is printed as it is"));
        caption.insert(0, Inline::Text(crate::source::Located { value: (*lead).to_owned(), span: self.span(line) }));
        blocks.push(Block::Paragraph(caption));
        true
    }

    fn pipe_columns(&self, head: Line<'a>) -> Option<Vec<Option<Alignment>>> {
        let rule = self.lines_after(head).next().filter(|rule| !rule.content().starts_with("- "))?;
        ruled_columns(rule, '|')
            .filter(|columns| columns.len() == split_row(&self.text.slice(head.content_range())).len())
    }

    pub fn starts_pipe_table(&self, head: Line<'a>) -> bool {
        head.indent() < CODE_INDENT && self.pipe_columns(head).is_some()
    }

    fn piped(&mut self, first: Line<'a>) -> Option<Cells> {
        let alignments = self.pipe_columns(first)?;
        let rule = self.lines_after(first).next()?;
        self.pass(rule);
        let mut rows = Vec::new();
        while let Some(line) = self.current().filter(|line| !line.is_blank() && !line.content().starts_with(": ")) {
            match self.start(line) {
                Some(Start::Comment) => self.comment(line),
                Some(_) => break,
                None if html::starts_with_block_tag(line.content()) && !line.rest.contains('|') => break,
                None => {
                    let mut row = split_row(&self.logical_line(line));
                    while row.len() > alignments.len() && row.pop_if(|cell| cell.trim().is_empty()).is_some() {}
                    if row.len() > alignments.len() {
                        let counts = format!("{} cells, but the table has {} columns", row.len(), alignments.len());
                        let error = self.span(line).error(format!("this row has {counts}"));
                        self.log.fault(error.hint(r"outside math, write `\|` for a bar in a cell"));
                    }
                    rows.push(row);
                }
            }
        }
        Some(Cells { head: split_row(&self.text.slice(first.content_range())), rows, alignments })
    }

    /// A grid whose cells span several rows or columns is not read.
    fn grid(&mut self, top: Line<'a>) -> Option<Cells> {
        let alignments = ruled_columns(top, '+').filter(|_| top.content().starts_with('+'))?;
        let mut cells = Cells { head: Vec::new(), rows: Vec::new(), alignments };
        let (mut row, mut last) = (Row::new(), top);
        for line in self.lines_after(top).take_while(|line| line.content().starts_with(['+', '|'])) {
            last = line;
            if let Some(columns) = ruled_columns(line, '+').filter(|columns| columns.len() == cells.alignments.len()) {
                if line.rest.contains('=') && cells.head.is_empty() && cells.rows.is_empty() {
                    (cells.head, cells.alignments) = (std::mem::take(&mut row), columns);
                } else {
                    cells.rows.push(std::mem::take(&mut row));
                }
                continue;
            }
            let text = self.text.slice(line.content_range());
            let parts = cut_under_corners(&text, top.content()).or_else(|| Some(split_row(&text)));
            let parts =
                parts.filter(|parts| parts.len() == cells.alignments.len() && line.content().starts_with('|'))?;
            row.resize(parts.len(), self.text.fresh());
            for (cell, part) in row.iter_mut().zip(parts) {
                let start = part.len() - part.trim_start().len();
                cell.push_line(&part, start..start + part.trim().len());
            }
        }
        if !row.is_empty() || last.at == top.at {
            return None;
        }
        self.pass(last);
        let lines = cells.rows.iter().flatten().flat_map(|cell| cell.trim().lines().map(move |line| (cell, line)));
        let is_block = |line: &str| line.is_empty() || line.starts_with("```") || self.marker(line).is_some();
        if let Some((cell, _)) = lines.into_iter().find(|(_, line)| is_block(line)) {
            let warning = cell.whole_span().error("a table's cell holds one paragraph, so these lines run together");
            self.log.warn(warning.hint("`<br>` breaks a line"));
        }
        Some(cells)
    }

    /// Pandoc's simple and multiline tables: a line of dashes gives the columns.
    fn dashed(&mut self, first: Line<'a>) -> Option<Cells> {
        let is_dashes = |line: &Line| dashed_columns(*line).is_some();
        let is_text = |line: &Line| !line.is_blank() && !line.content().starts_with(":::");
        let (head, rule) = match dashed_columns(first) {
            None => (vec![first], self.lines_after(first).next()?),
            Some(columns) if columns.len() > 1 => (Vec::new(), first),
            Some(_) => {
                let head = self.lines_after(first).take_while(|line| is_text(line) && !is_dashes(line)).collect_vec();
                let rule = self.lines_after(*head.last()?).next()?;
                (head, rule)
            }
        };
        let columns = dashed_columns(rule).filter(|columns| columns.len() > 1)?;
        let is_framed = is_dashes(&first);
        let body = self.lines_after(rule).take_while(|line| is_text(line) || is_framed && line.is_blank());
        let mut body = body.take_while_inclusive(|line| !is_dashes(line)).collect_vec();
        let bottom = body.pop_if(|line| is_dashes(line));
        if body.first()?.is_blank() || is_framed && bottom.is_none() {
            return None;
        }
        self.pass(bottom.or(body.last().copied())?);
        let is_multiline = body.iter().any(|line| line.is_blank()) || is_framed && !head.is_empty();
        let rows =
            if is_multiline { body.split(|line| line.is_blank()).collect_vec() } else { body.chunks(1).collect() };
        let sample = *head.first().unwrap_or(&body[0]);
        Some(Cells {
            head: if head.is_empty() { Vec::new() } else { self.cut(&head, &columns) },
            rows: rows.into_iter().filter(|lines| !lines.is_empty()).map(|lines| self.cut(lines, &columns)).collect(),
            alignments: (0..columns.len()).map(|column| alignment_over(sample, &columns, column)).collect(),
        })
    }

    fn cut(&self, lines: &[Line], columns: &[Range<usize>]) -> Row {
        let mut row = vec![self.text.fresh(); columns.len()];
        for line in lines {
            for (column, words) in &words(*line).chunk_by(|(_, place)| column_of(place, columns)) {
                let range = words.map(|(range, _)| range).reduce(|first, last| first.start..last.end);
                row[column].push_line(self.text, range.unwrap_or_default());
            }
        }
        row
    }
}

/// A word is never cut: it belongs to the first column that it touches, or else to the one before it.
fn column_of(word: &Range<usize>, columns: &[Range<usize>]) -> usize {
    let next = columns.partition_point(|column| column.end <= word.start);
    if columns.get(next).is_some_and(|column| column.start < word.end) { next } else { next.saturating_sub(1) }
}

/// The side on which the text of `line` is flush with the column's dashes.
fn alignment_over(line: Line, columns: &[Range<usize>], column: usize) -> Option<Alignment> {
    let places = words(line).map(|(_, place)| place).filter(|place| column_of(place, columns) == column);
    let text = places.reduce(|first, last| first.start..last.end)?;
    match (text.start <= columns[column].start, text.end >= columns[column].end) {
        (true, true) => None,
        (true, false) => Some(Alignment::Left),
        (false, true) => Some(Alignment::Right),
        (false, false) => Some(Alignment::Center),
    }
}
