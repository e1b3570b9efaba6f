//! Rough sizes of rows in em, for the choices that the page must make before a browser has laid them out.

use super::{line, runs};
use crate::math::symbols;
use crate::math::tree::{Atom, Mark, Node, Style};

/// The height of a row of plain symbols.
pub const LINE: f64 = 1.0;
/// Between two symbols, on average.
const SPACE: f64 = 0.1;

pub fn width(row: &[Atom], style: Style) -> f64 {
    runs::formula(&line::pieces(row, style)).iter().map(|run| run.space_before + run.width()).sum()
}

/// As `width`, but the parts of a fraction and the rows of a table stand one above another.
pub fn stacked_width(row: &[Atom], style: Style) -> f64 {
    let of = |row: &[Atom]| stacked_width(row, style);
    let atom_width = |atom: &Atom| match &atom.node {
        Node::Group(body) | Node::Fenced { body, .. } | Node::Enclosed(_, body) => of(body),
        Node::Fraction { numerator, denominator, .. } => of(numerator).max(of(denominator)),
        Node::Table(table) => table.rows.iter().map(|row| row.cells.iter().map(|it| of(it)).sum()).fold(0.0, f64::max),
        _ => width(std::slice::from_ref(atom), style) + SPACE,
    };
    row.iter().map(atom_width).sum()
}

pub fn height(row: &[Atom], style: Style) -> f64 {
    row.iter()
        .map(|atom| atom_height(atom, atom.look.style.unwrap_or(style)) * atom.look.scale.unwrap_or(1.0))
        .fold(LINE, f64::max)
}

fn atom_height(atom: &Atom, style: Style) -> f64 {
    let display = style == Style::Display;
    match &atom.node {
        Node::Large(c) if display => {
            if symbols::is_integral(*c) {
                2.2
            } else {
                1.4
            }
        }
        Node::Large(_) => 1.1,
        Node::Choice(rows) => height(&rows[style as usize], style),
        Node::Rule { height, .. } => *height,
        Node::Big(_, height) => *height,
        Node::Group(body) | Node::Computed(_, body) | Node::Fenced { body, .. } | Node::Enclosed(_, body) => {
            height(body, style)
        }
        Node::Marked(Mark::Over(_) | Mark::Under(_), body) => height(body, style) + 0.8,
        Node::Root { body, .. } | Node::Marked(_, body) => height(body, style) + 0.2,
        Node::Scripts(scripts) => {
            let script =
                [&scripts.below, &scripts.above].into_iter().flatten().map(|row| height(row, style.of_scripts()));
            let share = if scripts.limits.apply_in(style) { 1.3 } else { 0.3 };
            atom_height(&scripts.base, style) + share * script.fold(LINE, f64::max)
        }
        Node::Fraction { numerator, denominator, .. } => {
            let parts = height(numerator, style.of_fraction_parts()) + height(denominator, style.of_fraction_parts());
            parts * if display { 1.1 } else { 0.65 }
        }
        Node::Table(table) => table.rows.len() as f64 * if table.style < Style::Script { 1.2 } else { 0.6 },
        _ => LINE,
    }
}
