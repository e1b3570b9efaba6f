//! Numbered lines and references to them. A formula says which it has; the book counts, and hands the numbers back.

use std::ops::Range;
use std::sync::Arc;

use super::Formula;
use super::tree::{self, Atom, Node, TextStyle};

/// The argument of a `\label`, `\ref` or `\eqref`.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// As it was written, such as `eq:update`.
    pub name: String,
    /// The command with its argument, in bytes of the LaTeX that was given.
    pub range: Range<usize>,
}

/// A line of a display that wants a number, or has a label, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub label: Option<Name>,
    pub numbering: Numbering,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Numbering {
    /// It takes the next equation number.
    Counted,
    /// It has a `\tag`, which a reference prints: this plain text, without the brackets.
    Tagged(String),
    /// It has a label but no number, as in `align*`, so a reference to it has nothing to print.
    Unnumbered,
}

/// What the book decided for one `Line`.
#[derive(Clone, Debug, Default)]
pub struct ResolvedLine {
    /// Such as "1.2", without brackets. Only a `Numbering::Counted` line shows it.
    pub number: Option<String>,
    /// The line's `id` in the page and its label in Typst.
    pub id: Option<String>,
}

impl Formula {
    /// From top to bottom. A formula with no `\label`, `\notag` or `\nonumber` has none.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        tree::whole_table(&self.row).into_iter().flat_map(|table| &table.rows).filter_map(|row| row.line.as_ref())
    }

    /// Every `\ref` and `\eqref`, in the order written.
    pub fn references(&self) -> &[Name] {
        &self.references
    }

    /// The formula with its numbers at the right margin and an anchor for each `id`.
    ///
    /// `lines` has an entry for each of `lines()`, and `references` a number without brackets for each of
    /// `references()`. A line past the end of its list shows no number, and a reference shows `??`.
    pub fn resolved(&self, lines: &[ResolvedLine], references: &[String]) -> Self {
        let mut row = (*self.row).clone();
        fill_references(&mut row, references);
        if let [Atom { node: Node::Table(table), .. }] = &mut row[..] {
            for (row, resolved) in table.rows.iter_mut().filter(|row| row.line.is_some()).zip(lines) {
                row.anchor.clone_from(&resolved.id);
                if let Some(number) = resolved.number.as_ref().filter(|_| row.is_counted()) {
                    row.tag = Some(vec![Atom::ordinary(Node::Text(format!("({number})"), TextStyle::default()))]);
                }
            }
        }
        Self { row: Arc::new(row), written: Default::default(), ..self.clone() }
    }
}

fn fill_references(row: &mut [Atom], numbers: &[String]) {
    for atom in row {
        if let Node::Reference(index, style) = atom.node
            && let Some(number) = numbers.get(index)
        {
            atom.node = Node::Text(number.clone(), style);
        }
        atom.node.parts_mut().into_iter().for_each(|part| fill_references(part, numbers));
    }
}
