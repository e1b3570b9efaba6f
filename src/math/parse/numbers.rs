//! What numbers a line or refers to one: `\tag`, `\label`, `\notag`, `\ref` and `\eqref`.

use super::{Parser, Place, join_runs};
use crate::math::numbering::{Line, Name, Numbering};
use crate::math::tokens::Token;
use crate::math::tree::{Atom, Node, Row, Style, Table, TextStyle};
use crate::math::write::{line, plain};
use crate::math::{MathError, Result};

/// Which lines of a display LaTeX numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    EveryLine,
    /// One number for the whole, on its last line.
    Once,
    /// Those with a label, as between bare `$$`.
    Labelled,
}

/// What the commands on one line said of its number.
#[derive(Default)]
pub struct Marks {
    tag: Option<Tag>,
    label: Option<Name>,
    is_exempt: bool,
}

struct Tag {
    shown: Row,
    /// What a reference prints, unless that depends on another reference.
    text: Option<String>,
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.tag.is_none() && self.label.is_none()
    }
}

fn second_label(label: &Name) -> MathError {
    MathError::new(label.range.clone(), r"a second `\label` for one number")
        .hint(r"`\begin{align}` takes one on each line")
}

/// Gives the rows of `table` their tags and lines. `marks` has an entry for each row.
pub fn number_lines(table: &mut Table, mut marks: Vec<Marks>, counting: Counting, starred: bool) -> Result<()> {
    let asks_for_numbers = marks.iter().any(|it| it.label.is_some() || it.is_exempt);
    if counting == Counting::Once && !marks.is_empty() {
        let numbered = marks.iter().rposition(|it| it.tag.is_some()).unwrap_or(marks.len() - 1);
        let is_exempt = marks.iter().any(|it| it.is_exempt);
        let labels: Vec<_> = marks.iter_mut().filter_map(|it| it.label.take()).collect();
        if let Some(second) = labels.get(1) {
            return Err(second_label(second));
        }
        marks.iter_mut().for_each(|it| it.is_exempt = true);
        (marks[numbered].label, marks[numbered].is_exempt) = (labels.into_iter().next(), is_exempt);
    }
    for (row, Marks { tag, label, is_exempt }) in table.rows.iter_mut().zip(marks) {
        let is_counted = !starred && !is_exempt && (counting != Counting::Labelled || label.is_some());
        let numbering = match (&tag, &label) {
            (None, _) if is_counted && asks_for_numbers => Some(Numbering::Counted),
            (_, None) => None,
            (None, Some(_)) => Some(Numbering::Unnumbered),
            (Some(Tag { text: Some(text), .. }), Some(_)) => Some(Numbering::Tagged(text.clone())),
            (Some(_), Some(label)) => {
                return Err(MathError::new(label.range.clone(), r"a `\tag` that holds a reference cannot be labelled"));
            }
        };
        row.line = numbering.map(|numbering| Line { label, numbering });
        row.tag = tag.map(|tag| tag.shown);
    }
    Ok(())
}

fn bracketed(row: Row, style: TextStyle) -> Row {
    let bracket = |c: char| vec![Atom::ordinary(Node::Text(c.into(), style))];
    join_runs([bracket('('), row, bracket(')')].concat())
}

impl Parser<'_> {
    fn require_display(&self, token: &Token) -> Result<()> {
        if self.place == Place::Display {
            return Ok(());
        }
        Err(token.error(format!("`{token}` needs a displayed formula")).hint("write it between `$$`"))
    }

    pub(super) fn tag(&mut self, token: &Token) -> Result<()> {
        self.require_display(token)?;
        let (bare, references) = (self.input.star(), self.references.len());
        let row = self.text_argument(TextStyle::default(), token)?;
        let text = (references == self.references.len()).then(|| plain::formula(&line::pieces(&row, Style::Text)));
        let shown = if bare { row } else { bracketed(row, TextStyle::default()) };
        match self.marks.tag.replace(Tag { shown, text }) {
            Some(_) => Err(token.error(r"a second `\tag` on one line").hint(r"`\begin{align}` takes one on each line")),
            None => Ok(()),
        }
    }

    pub(super) fn label(&mut self, token: &Token) -> Result<()> {
        self.require_display(token)?;
        let label = self.name(token)?;
        if self.marks.label.is_some() {
            return Err(second_label(&label));
        }
        self.marks.label = Some(label);
        Ok(())
    }

    pub(super) fn exempt_line(&mut self) {
        self.marks.is_exempt = self.place == Place::Display;
    }

    pub(super) fn reference(&mut self, brackets: bool, style: TextStyle, token: &Token) -> Result<Atom> {
        self.refuse_in_label(token)?;
        self.input.star();
        let number = vec![Atom::ordinary(Node::Reference(self.references.len(), style))];
        let name = self.name(token)?;
        self.references.push(name);
        Ok(Atom::ordinary(Node::Group(if brackets { bracketed(number, TextStyle::default()) } else { number })))
    }

    fn name(&mut self, owner: &Token) -> Result<Name> {
        let (name, end) = self.spelt_argument(owner)?;
        match name.trim() {
            "" => Err(owner.error(format!("`{owner}` needs a name"))),
            name => Ok(Name { name: name.to_owned(), range: owner.range.start..end.max(owner.range.end) }),
        }
    }
}
