//! The list of an array's columns, such as `r@{.}l|*{3}{c}`.

use std::collections::BTreeMap;

use super::Parser;
use crate::math::Result;
use crate::math::tokens::{Kind, Token};
use crate::math::tree::{Align, Column, Rule, Table};

#[derive(Default)]
pub struct Columns {
    pub listed: Vec<Listed>,
    rules: BTreeMap<usize, Rule>,
    /// What `@{…}` puts in place of the gap before a column.
    separators: BTreeMap<usize, Vec<Token>>,
}

pub struct Listed {
    pub align: Align,
    /// What `>{…}` puts at the start of each cell, and `<{…}` at its end.
    pub before: Vec<Token>,
    pub after: Vec<Token>,
}

impl Parser<'_> {
    /// Reads the columns that `written` lists.
    pub(super) fn columns(&mut self, written: Vec<Token>, begin: &Token) -> Result<Columns> {
        self.input.put_back([begin.replaced_by('}')]);
        self.input.put_back(written);
        let (mut columns, mut before) = (Columns::default(), Vec::new());
        while let Some(token) = self.input.next_visible()?.filter(|token| !token.is('}')) {
            let edge = columns.listed.len();
            let mut list =
                |align| columns.listed.push(Listed { align, before: std::mem::take(&mut before), after: Vec::new() });
            match token.kind {
                Kind::Char('l') => list(Align::Left),
                Kind::Char('c') => list(Align::Centre),
                Kind::Char('r') => list(Align::Right),
                Kind::Char('|') => add_rule(&mut columns.rules, edge, Rule::Single, &token)?,
                Kind::Char(':') => add_rule(&mut columns.rules, edge, Rule::Dashed, &token)?,
                Kind::Char('@') => columns.separators.entry(edge).or_default().extend(self.input.raw_argument(&token)?),
                Kind::Char('>') => before = self.input.raw_argument(&token)?,
                Kind::Char('<') if let Some(last) = columns.listed.last_mut() => {
                    last.after = self.input.raw_argument(&token)?;
                }
                Kind::Char('*') => {
                    let count: u16 = self
                        .word(&token)?
                        .parse()
                        .map_err(|_| token.error("`*` needs a count and the columns to repeat, as in `*{3}{c}`"))?;
                    let repeated = self.input.raw_argument(&token)?;
                    self.input.spend(usize::from(count) * repeated.len().max(1), &token)?;
                    (0..count).for_each(|_| self.input.put_back(repeated.iter().cloned()));
                }
                _ => {
                    return Err(token
                        .error(format!("`{token}` is not supported in a list of columns"))
                        .hint("use `l`, `c`, `r`, `|` and `@{…}`"));
                }
            }
        }
        Ok(columns)
    }

    /// Gives `table` the rules of `columns`, and a column for each separator that shows something.
    pub(super) fn separate(&mut self, table: &mut Table, columns: Columns, begin: &Token) -> Result<()> {
        table.vertical_rules = columns.rules;
        for (edge, separator) in columns.separators.into_iter().rev().filter(|&(edge, _)| edge <= columns.listed.len())
        {
            table.columns.iter_mut().skip(edge).take(1).for_each(|column| column.gap_before = 0.0);
            if separator.is_empty() || edge > table.columns.len() {
                continue;
            }
            table.columns.insert(edge, Column { align: Align::Centre, gap_before: 0.0 });
            let later = table.vertical_rules.split_off(&(edge + 1));
            table.vertical_rules.extend(later.into_iter().map(|(edge, rule)| (edge + 1, rule)));
            for row in &mut table.rows {
                self.input.spend(separator.len(), begin)?;
                row.cells.insert(edge, self.row_of(separator.clone(), begin)?);
            }
        }
        Ok(())
    }
}

pub fn add_rule(rules: &mut BTreeMap<usize, Rule>, edge: usize, rule: Rule, token: &Token) -> Result<()> {
    let both = match (rules.get(&edge), rule) {
        (None, _) => rule,
        (Some(Rule::Single), Rule::Single) => Rule::Double,
        _ => return Err(token.error("a rule may be single, double or dashed, and no more")),
    };
    rules.insert(edge, both);
    Ok(())
}
