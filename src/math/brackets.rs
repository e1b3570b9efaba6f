//! Brackets around a computed number that would otherwise be misread.
//!
//! The author cannot know whether a value will be 3, −3 or 3 × 10⁴. What counts is what the reader sees beside it, so
//! braces, colours and macros make no difference.

use super::spacing::THICK;
use super::tree::{Atom, Class, Enclosure, Limits, Mark, Node, Row, Scripts, Style};
use super::write::{line, plain};

/// A space this wide, in em, parts a number from anything.
const WIDE_SPACE: f64 = 0.5;

/// What stands to the left of a number.
#[derive(Clone, Copy, Default, PartialEq)]
enum Before {
    /// Anything after which a new expression starts.
    #[default]
    Nothing,
    Sign,
    Slash,
    Function,
    Factor,
    /// A factor that a following digit would seem to continue.
    Digit,
}

/// What stands to the right of a number.
#[derive(Clone, Copy, Default, PartialEq)]
enum After {
    #[default]
    Nothing,
    /// An exponent, a prime or `!`, which binds more tightly than a sign.
    Postfix,
    Subscript,
    Digit,
}

pub fn add(row: &mut Row) {
    Reader::default().row(row, After::Nothing);
}

/// Goes along one line of a formula, from left to right.
#[derive(Clone, Copy, Default)]
struct Reader {
    before: Before,
    /// Whether an odd number of bars have passed, so that the next closes an absolute value.
    in_bars: bool,
    in_subscript: bool,
}

impl Reader {
    fn row(&mut self, row: &mut Row, end: After) {
        let mut afters = vec![end; row.len()];
        for index in (1..row.len()).rev() {
            afters[index - 1] = seen_from_left(&row[index]).unwrap_or(afters[index]);
        }
        for (mut atom, after) in std::mem::take(row).into_iter().zip(afters) {
            if !self.atom(&mut atom, after) {
                row.push(atom);
                continue;
            }
            let look = atom.look;
            let bracket = |class, c| Atom { look, ..Atom::symbol(class, c) };
            row.push(bracket(Class::Open, '('));
            if let Node::Scripts(scripts) = &mut atom.node {
                let mut number = std::mem::replace(&mut scripts.base, bracket(Class::Close, ')'));
                (number.look.scale, scripts.base.look.scale) = (look.scale, None);
                row.push(number);
                row.push(Atom { class: Class::Close, ..atom });
            } else {
                row.extend([atom, bracket(Class::Close, ')')]);
            }
        }
    }

    /// Passes `atom`, and tells whether it is a number, perhaps with scripts, that needs brackets.
    fn atom(&mut self, atom: &mut Atom, after: After) -> bool {
        let mut needed = false;
        match &mut atom.node {
            Node::Computed(_, value) => {
                let text = text_of(value);
                needed = self.misreads(&text, after);
                self.before = after_text(&text);
            }
            Node::Scripts(scripts) => needed = self.scripts(scripts, after),
            Node::Space(width) if *width >= WIDE_SPACE => self.before = Before::Nothing,
            Node::Space(width) if *width >= THICK && self.before == Before::Digit => self.before = Before::Factor,
            Node::Space(_) | Node::Enclosed(Enclosure::Phantom, _) => {}
            Node::Enclosed(Enclosure::Frame(_), body)
            | Node::Marked(Mark::Overline, body)
            | Node::Fenced { body, .. } => {
                add(body);
                self.before = Before::Factor;
            }
            Node::Group(body) | Node::Enclosed(_, body) | Node::Marked(_, body) => self.row(body, after),
            Node::Choice(rows) => {
                let start = *self;
                for row in rows.iter_mut() {
                    *self = start;
                    self.row(row, after);
                }
            }
            Node::Fraction { numerator, denominator, .. } => {
                [numerator, denominator].into_iter().for_each(add);
                self.before = Before::Digit;
            }
            Node::Root { index, body } => {
                index.iter_mut().chain([body]).for_each(add);
                self.before = Before::Digit;
            }
            Node::Table(table) => {
                for row in &mut table.rows {
                    let mut reader = Self::default();
                    for (cell, column) in row.cells.iter_mut().zip(&table.columns) {
                        if column.gap_before > 0.0 {
                            reader = Self::default();
                        }
                        reader.row(cell, After::Nothing);
                    }
                    row.tag.iter_mut().for_each(add);
                }
                self.before = Before::Factor;
            }
            Node::Text(text, _) | Node::Number(text) => self.before = after_text(text),
            Node::Symbol(text) => self.sign(atom.class, text.chars().next().unwrap_or_default()),
            Node::Big(c, _) => self.sign(atom.class, *c),
            Node::Middle(_) | Node::Reference(..) | Node::Rule { .. } => self.before = Before::Nothing,
            Node::Letter(_) | Node::Word(_) | Node::Large(_) | Node::Extensible(_) => self.before = Before::Factor,
        }
        match atom.class {
            Class::Open | Class::Relation | Class::Punctuation => self.before = Before::Nothing,
            Class::Operator => self.before = Before::Function,
            Class::Binary if self.before != Before::Slash => self.before = Before::Sign,
            _ => {}
        }
        needed
    }

    fn sign(&mut self, class: Class, c: char) {
        let is_bar = class == Class::Ordinary && matches!(c, '|' | '‖');
        self.in_bars ^= is_bar;
        self.before = match c {
            '/' | '÷' => Before::Slash,
            '.' | ':' | '$' | '€' | '£' | '¥' | '#' => Before::Nothing,
            // As in the open interval ]−1, 1[.
            ']' if self.before == Before::Nothing => Before::Nothing,
            _ if is_bar && self.in_bars => Before::Nothing,
            _ => Before::Factor,
        };
    }

    fn scripts(&mut self, scripts: &mut Scripts, after: After) -> bool {
        let after = if scripts.limits == Limits::Always { after } else { script_kind(scripts) };
        let needed = self.atom(&mut scripts.base, after);
        for (script, in_subscript) in [(&mut scripts.below, true), (&mut scripts.above, false)] {
            let Some(script) = script else { continue };
            let mut reader = Self { in_subscript, ..Self::default() };
            reader.row(script, After::Nothing);
            if scripts.limits != Limits::Always {
                self.before = if reader.before == Before::Digit { Before::Digit } else { Before::Factor };
            }
        }
        needed
    }

    /// Whether a value that prints as `text` would be misread here.
    fn misreads(&self, text: &str, after: After) -> bool {
        let unsigned = text.trim_start_matches(['−', '-']);
        if !unsigned.starts_with(|c: char| c.is_numeric() || c == '∞') {
            return false;
        }
        let (negative, power) = (unsigned != text, text.contains('^'));
        // Indices stand side by side, as in a₁₂.
        let is_index = self.in_subscript && text.chars().all(char::is_numeric);
        let from_left = match self.before {
            Before::Nothing => false,
            Before::Sign | Before::Factor => negative,
            Before::Function => negative || text.contains('×'),
            Before::Slash => negative || power,
            Before::Digit => !is_index,
        };
        from_left
            || match after {
                After::Nothing => false,
                After::Postfix => negative || power || text.ends_with('%'),
                After::Subscript => power,
                After::Digit => !is_index,
            }
    }
}

fn text_of(row: &[Atom]) -> String {
    plain::formula(&line::pieces(row, Style::Text))
}

fn after_text(text: &str) -> Before {
    match text.chars().next_back() {
        Some('/') => Before::Slash,
        Some('+' | '-' | '−') => Before::Sign,
        Some(c) if c.is_numeric() => Before::Digit,
        Some(c) if c.is_alphabetic() || ")]%∞".contains(c) => Before::Factor,
        _ => Before::Nothing,
    }
}

fn script_kind(scripts: &Scripts) -> After {
    match &scripts.above {
        // A degree sign is a unit: −3°.
        Some(above) if text_of(above).starts_with('∘') => After::Nothing,
        Some(_) => After::Postfix,
        None => After::Subscript,
    }
}

/// How `atom` looks to a number on its left; `None` if it shows nothing.
fn seen_from_left(atom: &Atom) -> Option<After> {
    match &atom.node {
        Node::Space(width) if *width < THICK => None,
        Node::Group(row) | Node::Enclosed(Enclosure::Strike { .. }, row) => row.iter().find_map(seen_from_left),
        Node::Scripts(scripts) => seen_from_left(&scripts.base).or_else(|| Some(script_kind(scripts))),
        Node::Symbol(text) if text == "!" => Some(After::Postfix),
        Node::Number(text) | Node::Text(text, _) if text.starts_with(char::is_numeric) => Some(After::Digit),
        _ => Some(After::Nothing),
    }
}
