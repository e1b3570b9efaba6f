//! TeX's spacing between atoms (The TeXbook, chapter 18 and appendix G), which every writer follows.

use super::tree::Class::{self, *};
use super::tree::{Atom, Node, Style};

pub const THIN: f64 = 3.0 / 18.0;
pub const MEDIUM: f64 = 4.0 / 18.0;
pub const THICK: f64 = 5.0 / 18.0;

/// An atom in its row.
pub struct Placed<'a> {
    pub atom: &'a Atom,
    /// The atom's class, except that a sign with nothing to combine is ordinary.
    pub class: Class,
    pub style: Style,
    pub gap_before: f64,
}

pub fn place(row: &[Atom], style: Style) -> Vec<Placed<'_>> {
    place_after(None, row, style)
}

/// As `place`, for a row between delimiters.
pub fn place_fenced(row: &[Atom], style: Style) -> Vec<Placed<'_>> {
    place_after(Some(Open), row, style)
}

fn place_after(mut previous: Option<Class>, row: &[Atom], style: Style) -> Vec<Placed<'_>> {
    let is_space = |atom: &Atom| matches!(atom.node, Node::Space(_));
    let mut placed = Vec::with_capacity(row.len());
    for (index, atom) in row.iter().enumerate() {
        let style = atom.look.style.unwrap_or(style);
        if is_space(atom) {
            placed.push(Placed { atom, class: Ordinary, style, gap_before: 0.0 });
            continue;
        }
        let next = row[index + 1..].iter().find(|atom| !is_space(atom)).map(|atom| atom.class);
        let has_operands = matches!(previous, Some(Ordinary | Close | Inner))
            && !matches!(next, None | Some(Relation | Close | Punctuation));
        let class = if atom.class == Binary && !has_operands { Ordinary } else { atom.class };
        let gap_before = previous.map_or(0.0, |previous| gap(previous, class, style)) * atom.look.scale.unwrap_or(1.0);
        placed.push(Placed { atom, class, style, gap_before });
        previous = Some(class);
    }
    placed
}

fn gap(left: Class, right: Class, style: Style) -> f64 {
    match (left, right) {
        (Ordinary | Operator | Close | Inner, Operator) | (Operator, Ordinary) => THIN,
        _ if style >= Style::Script => 0.0,
        (Binary, _) | (_, Binary) => MEDIUM,
        (Punctuation, _) => THIN,
        (Open, _) | (Relation, Relation | Close | Punctuation) | (Inner, Close) => 0.0,
        (Relation, _) | (_, Relation) => THICK,
        (Inner, _) | (_, Inner) => THIN,
        _ => 0.0,
    }
}

/// Whether a line may break after the atom at `index`: after a relation or a binary operator, as in TeX.
pub fn may_break_after(row: &[Placed<'_>], index: usize) -> bool {
    matches!(row[index].class, Relation | Binary)
        && index > 0
        && row.get(index + 1).is_some_and(|next| next.gap_before > 0.0)
}
