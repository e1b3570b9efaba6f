//! A formula flattened to one line: fractions become a/b, and tables lists.

use crate::fonts::Face;
use crate::math::alphabet;
use crate::math::spacing::{self, Placed, THICK, THIN};
use crate::math::tree::{Atom, Class, Enclosure, Mark, Node, Row, Style, Table, UNRESOLVED};

pub enum Piece {
    Glyphs(String, Face),
    /// In em.
    Gap(f64),
    /// Belong to the piece before.
    Scripts {
        below: Vec<Piece>,
        above: Vec<Piece>,
    },
    /// A combining character, and what it stands over.
    Accented(char, Vec<Piece>),
    /// Takes up room and draws nothing.
    Hidden(Vec<Piece>),
}

pub fn pieces(row: &[Atom], style: Style) -> Vec<Piece> {
    let mut line = Line::default();
    line.row(row, style);
    line.0
}

pub fn collect_characters(pieces: &[Piece], drawn: &mut String) {
    for piece in pieces {
        match piece {
            Piece::Glyphs(text, _) => drawn.push_str(text),
            Piece::Gap(_) => {}
            Piece::Scripts { below, above } => {
                [below, above].into_iter().for_each(|script| collect_characters(script, drawn))
            }
            Piece::Accented(accent, body) => {
                collect_characters(body, drawn);
                drawn.push(*accent);
            }
            Piece::Hidden(body) => collect_characters(body, drawn),
        }
    }
}

/// What `row` holds, once groups around the whole of it are opened.
fn contents(row: &[Atom]) -> &[Atom] {
    match row {
        [Atom { node: Node::Group(inner) | Node::Computed(_, inner), .. }] => contents(inner),
        _ => row,
    }
}

fn is_fraction(row: &[Atom]) -> bool {
    matches!(contents(row), [Atom { node: Node::Fraction { rule: true, .. }, .. }])
}

/// The atoms of `row` that no bracket encloses; a bracketed stretch counts as its closing bracket.
fn outside_brackets(row: &[Atom]) -> Vec<&Atom> {
    let (mut outside, mut depth) = (Vec::new(), 0_usize);
    for atom in contents(row).iter().filter(|atom| !matches!(atom.node, Node::Space(_))) {
        match atom.class {
            Class::Open => depth += 1,
            Class::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        outside.extend((depth == 0).then_some(atom));
    }
    outside
}

/// Whether `row` reads as one factor: a symbol or number with its scripts, a bracket, or a differential such as dx.
fn is_one_factor(row: &[Atom]) -> bool {
    let is_simple = |atom: &Atom| match &atom.node {
        Node::Group(inner) | Node::Computed(_, inner) | Node::Enclosed(_, inner) => is_one_factor(inner),
        Node::Fraction { .. } => false,
        Node::Text(text, _) => !text.trim().contains(' '),
        _ => true,
    };
    let is_differential =
        |atom: &Atom| matches!(&atom.node, Node::Letter('d' | '∂')) || matches!(&atom.node, Node::Word(d) if d == "d");
    match outside_brackets(row)[..] {
        [only] => is_simple(only),
        [first, second] => is_differential(first) && is_simple(second) && second.class == Class::Ordinary,
        _ => is_number(row),
    }
}

fn is_number(row: &[Atom]) -> bool {
    let is_digits = |atom: &Atom| match &atom.node {
        Node::Number(_) => true,
        Node::Symbol(point) => point == ".",
        _ => false,
    };
    contents(row).iter().all(is_digits)
}

/// Whether `row` is a product, which a following slash cannot split.
fn is_one_term(row: &[Atom]) -> bool {
    outside_brackets(row).iter().enumerate().all(|(index, atom)| match (&atom.node, atom.class) {
        (Node::Group(inner) | Node::Computed(_, inner), _) => is_one_term(inner),
        (Node::Fraction { .. }, _) | (_, Class::Relation | Class::Punctuation | Class::Operator) => false,
        (_, class) => class != Class::Binary || index == 0,
    })
}

#[derive(Default)]
struct Line(Vec<Piece>);

impl Line {
    fn glyphs(&mut self, text: impl Into<String>, preferred: Face) {
        let text = text.into();
        let face = [preferred, Face::Math, Face::Regular].into_iter().find(|face| text.chars().all(|c| face.has(c)));
        self.0.push(Piece::Glyphs(text, face.unwrap_or(preferred)));
    }

    fn sign(&mut self, c: char) {
        self.glyphs(c, Face::Regular);
    }

    fn row(&mut self, row: &[Atom], style: Style) {
        let placed = spacing::place(row, style);
        let is_factor = |index: Option<usize>, edge: Class| {
            let neighbour = index.and_then(|index| placed.get(index));
            neighbour.is_some_and(|Placed { atom, .. }| {
                [Class::Ordinary, Class::Inner, Class::Operator, edge].contains(&atom.class)
            })
        };
        for (index, &Placed { atom, style, gap_before, .. }) in placed.iter().enumerate() {
            self.0.extend((gap_before != 0.0).then_some(Piece::Gap(gap_before)));
            let in_product = is_factor(index.checked_sub(1), Class::Close) || is_factor(Some(index + 1), Class::Open);
            self.bracketed_if(in_product && is_fraction(std::slice::from_ref(atom)), |line| {
                line.node(&atom.node, style)
            });
        }
    }

    fn bracketed_if(&mut self, needed: bool, write: impl FnOnce(&mut Self)) {
        self.0.extend(needed.then(|| Piece::Glyphs("(".into(), Face::Regular)));
        write(self);
        self.0.extend(needed.then(|| Piece::Glyphs(")".into(), Face::Regular)));
    }

    fn factor(&mut self, row: &[Atom], style: Style) {
        self.bracketed_if(!is_one_factor(row), |line| line.row(row, style));
    }

    fn node(&mut self, node: &Node, style: Style) {
        match node {
            Node::Letter(c) if Face::Italic.has(*c) => self.glyphs(*c, Face::Italic),
            Node::Letter(c) => self.glyphs(alphabet::italic(*c), Face::Math),
            Node::Symbol(text) | Node::Number(text) | Node::Word(text) => {
                let is_text = text.chars().all(|c| c.is_ascii() || matches!(c, '−' | '×' | '±' | 'Α'..='ω'));
                self.glyphs(text, if is_text { Face::Regular } else { Face::Math });
            }
            Node::Text(text, style) => {
                self.glyphs(
                    text,
                    if style.bold {
                        Face::Bold
                    } else if style.italic {
                        Face::Italic
                    } else {
                        Face::Regular
                    },
                );
            }
            Node::Reference(..) => self.glyphs(UNRESOLVED, Face::Regular),
            Node::Large(c) | Node::Extensible(c) => self.glyphs(*c, Face::Math),
            Node::Big(c, _) | Node::Middle(c) => self.sign(*c),
            Node::Choice(rows) => self.row(&rows[style as usize], style),
            Node::Space(width) | Node::Rule { width, .. } => self.0.push(Piece::Gap(*width)),
            Node::Group(row) | Node::Computed(_, row) => self.row(row, style),
            Node::Scripts(scripts) => {
                let base = std::slice::from_ref(&scripts.base);
                let is_open_ended =
                    is_fraction(base) || matches!(contents(base), [Atom { node: Node::Root { .. }, .. }]);
                self.bracketed_if(is_open_ended, |line| line.node(&scripts.base.node, style));
                let script = |row: &Option<Row>| pieces(row.as_deref().unwrap_or_default(), style.of_scripts());
                self.0.push(Piece::Scripts { below: script(&scripts.below), above: script(&scripts.above) });
            }
            Node::Fraction { numerator, denominator, rule: true, .. } => {
                self.bracketed_if(!is_one_term(numerator), |line| line.row(numerator, style));
                self.sign('/');
                self.factor(denominator, style);
            }
            Node::Fraction { numerator, denominator, rule: false, .. } => {
                self.row(numerator, style);
                self.separator(';');
                self.row(denominator, style);
            }
            Node::Root { index, body } => {
                self.0.extend(
                    index
                        .as_ref()
                        .map(|index| Piece::Scripts { below: Vec::new(), above: pieces(index, Style::Script) }),
                );
                self.sign('√');
                self.factor(body, style);
            }
            Node::Fenced { open, body, close } => {
                open.iter().for_each(|&c| self.sign(c));
                self.row(body, style);
                close.iter().for_each(|&c| self.sign(c));
            }
            Node::Marked(mark, body) => self.marked(*mark, body, style),
            Node::Enclosed(Enclosure::Phantom, body) => self.0.push(Piece::Hidden(pieces(body, style))),
            Node::Enclosed(Enclosure::Strike { .. }, body) => {
                self.0.push(Piece::Accented('\u{338}', pieces(body, style)))
            }
            Node::Enclosed(_, body) => self.row(body, style),
            Node::Table(table) => self.table(table),
        }
    }

    fn marked(&mut self, mark: Mark, body: &[Atom], style: Style) {
        let accent = match mark {
            Mark::Accent(accent) | Mark::WideAccent(accent) | Mark::UnderAccent(accent) => accent,
            Mark::Overline => '\u{304}',
            Mark::Underline => '\u{332}',
            Mark::Over(_) | Mark::Under(_) => return self.factor(body, style),
        };
        let mut inner = Self::default();
        inner.factor(body, style);
        self.0.push(Piece::Accented(accent, inner.0));
    }

    fn separator(&mut self, c: char) {
        self.sign(c);
        self.0.push(Piece::Gap(THIN));
    }

    fn table(&mut self, table: &Table) {
        for (index, row) in table.rows.iter().enumerate() {
            if index > 0 {
                self.separator(';');
            }
            for (cell, column) in row.cells.iter().zip(&table.columns) {
                if column.gap_before > 0.0 {
                    self.separator(',');
                }
                self.row(cell, table.style);
            }
            if let Some(tag) = &row.tag {
                self.0.push(Piece::Gap(THICK));
                self.row(tag, Style::Text);
            }
        }
    }
}
