//! Tokens to tree: rows, groups and scripts. Commands, text and tables have files of their own.

mod boxes;
mod columns;
mod commands;
mod measures;
mod numbers;
mod table;
mod text;
mod units;
mod vocabulary;

use super::alphabet::Font;
use super::input::{Input, Macros};
use super::tokens::{Kind, Token};
use super::tree::{Atom, Class, Limits, Look, Node, Row, Scripts, TextStyle};
use super::{Computed, Formula, MathError, Name, Result, brackets, symbols};

use vocabulary::Command;
pub use vocabulary::is_built_in;

/// How deep groups, arguments and environments may nest.
pub const MAX_DEPTH: usize = 32;

/// How deep tables, frames and the like may nest. Typst lays out the inside of each several times.
pub const MAX_BOX_DEPTH: usize = 6;

/// Where a formula stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Display,
    Inline,
    Label,
}

pub fn formula(input: Input<'_>, place: Place) -> Result<Formula> {
    let mut parser = Parser::new(input, place);
    let mut row = parser.whole()?;
    if !parser.values.is_empty() {
        brackets::add(&mut row);
    }
    let Parser { values, references, .. } = parser;
    // A copy has no spare capacity, which would be half the memory of a book full of formulas.
    let row = row.as_slice().to_vec().into();
    Ok(Formula { row, display: place == Place::Display, values, references, written: Default::default() })
}

struct Parser<'a> {
    input: Input<'a>,
    place: Place,
    font: Font,
    /// The size of type that `\large` and its kin have set.
    size: f64,
    depth: usize,
    /// The depth of the innermost `\left`.
    fence_depth: Option<usize>,
    /// How deep boxes nest in what has been read of the current one.
    boxes: usize,
    /// What waits for the end of the line.
    marks: numbers::Marks,
    /// The `\begin` of each environment whose lines have tags or labels.
    tagged: Vec<Token>,
    values: Vec<usize>,
    references: Vec<Name>,
}

/// A row while it is read.
#[derive(Default)]
struct Draft {
    atoms: Row,
    /// The switches in force.
    look: Look,
    /// Where scripts would go on the last atom.
    limits: Option<Limits>,
    /// Whether the last atom is a `Scripts` that may take its other script.
    takes_script: bool,
    /// What came before `\over` or `\choose`, and that command.
    numerator: Option<(Row, commands::Infix)>,
}

impl Draft {
    fn push(&mut self, mut atom: Atom) {
        atom.look.colour = atom.look.colour.or(self.look.colour);
        atom.look.style = atom.look.style.or(self.look.style);
        boxes::resize(&mut atom, self.look.scale);
        (self.limits, self.takes_script) = (None, false);
        append(&mut self.atoms, atom);
    }

    fn push_with_limits(&mut self, atom: Atom, limits: Limits) {
        self.push(atom);
        self.limits = Some(limits);
    }

    /// The scripts of the last atom, which gets some if it has none.
    fn scripts(&mut self) -> Box<Scripts> {
        let last = self.atoms.pop_if(|atom| !matches!(atom.node, Node::Space(_)));
        match last {
            Some(Atom { node: Node::Scripts(scripts), .. }) if self.takes_script => scripts,
            _ => {
                let mut base = last.unwrap_or(Atom::ordinary(Node::Group(Row::new())));
                // The base and its scripts are resized together.
                base.look.scale = None;
                Box::new(Scripts { base, below: None, above: None, limits: self.limits.unwrap_or(Limits::Never) })
            }
        }
    }

    fn finish(self) -> Row {
        match self.numerator {
            Some((numerator, infix)) => vec![infix.fraction(numerator, self.atoms)],
            None => self.atoms,
        }
    }
}

/// Adds `atom` to `row`, joining digits into numbers, and upright letters into words.
fn append(row: &mut Row, mut atom: Atom) {
    let joins = |other: &Atom| other.look == atom.look && [other.class, atom.class] == [Class::Ordinary; 2];
    let is_decimal_point = match &row[..] {
        [.., whole @ Atom { node: Node::Number(_), .. }, point @ Atom { node: Node::Symbol(sign), .. }] => {
            sign == "." && joins(whole) && joins(point)
        }
        _ => false,
    };
    let joins_last = row.last().is_some_and(joins);
    if is_decimal_point && let Node::Number(digits) = &mut atom.node {
        row.pop();
        digits.insert(0, '.');
    }
    match (row.last_mut().filter(|_| joins_last).map(|last| &mut last.node), &atom.node) {
        (Some(Node::Number(run)), Node::Number(more)) | (Some(Node::Word(run)), Node::Word(more)) => run.push_str(more),
        (Some(Node::Text(run, style)), Node::Text(more, same)) if style == same => run.push_str(more),
        _ => row.push(atom),
    }
}

fn join_runs(atoms: Row) -> Row {
    let mut row = Row::new();
    atoms.into_iter().for_each(|atom| append(&mut row, atom));
    row
}

fn ends_row(token: &Token) -> bool {
    matches!(token.kind, Kind::Char('}' | '&' | '$'))
        || matches!(token.command(), Some("\\" | "cr" | "end" | "right" | ")"))
}

/// The error for a token that ends a row where none may end.
fn misplaced(token: &Token) -> MathError {
    match token.to_string().as_str() {
        "}" => token.error("this `}` closes nothing"),
        "&" => token
            .error("`&` separates columns, and there are none here")
            .hint(r"use `\begin{aligned}`, or `\&` for the sign"),
        "$" => token.error("`$` cannot stand inside a formula").hint(r"write `\$` for a dollar"),
        r"\right" => token.error(r"this `\right` has no `\left`"),
        r"\)" => token.error(r"this `\)` has no `\(`").hint("brackets need no backslash"),
        r"\end" => token.error(r"this `\end` has no `\begin`"),
        _ => token.error("a line cannot end here").hint(r"use `\begin{aligned}` or `\substack`"),
    }
}

impl<'a> Parser<'a> {
    fn new(input: Input<'a>, place: Place) -> Self {
        Self {
            input,
            place,
            font: Font::default(),
            size: 1.0,
            depth: 0,
            fence_depth: None,
            boxes: 0,
            marks: numbers::Marks::default(),
            tagged: Vec::new(),
            values: Vec::new(),
            references: Vec::new(),
        }
    }

    /// The value that `token` stands for, to be shown.
    fn computed(&mut self, value: &Computed, font: Font, token: &Token) -> Result<Atom> {
        if !self.values.contains(&value.index) {
            self.values.push(value.index);
        }
        Ok(Atom::ordinary(Node::Computed(value.index, value_row(value, font, token)?)))
    }

    /// Reads atoms up to the token that ends the row, or to the end of the formula.
    fn row(&mut self) -> Result<(Row, Option<Token>)> {
        let (font, size, mut draft) = (self.font, self.size, Draft::default());
        let end = loop {
            match self.input.next_visible()? {
                Some(token) if !ends_row(&token) => self.item(&token, &mut draft)?,
                end => break end,
            }
        };
        (self.font, self.size) = (font, size);
        Ok((draft.finish(), end))
    }

    /// Reads a row that `open` began and that `close` must end.
    fn row_until(&mut self, close: &str, open: &Token) -> Result<Row> {
        match self.row()? {
            (row, Some(end)) if end.to_string() == close => Ok(row),
            (_, Some(end)) if close == "}" && (end.is('&') || end.is('$') || end.command() == Some("\\")) => {
                Err(misplaced(&end))
            }
            _ => Err(open.error(format!("this `{open}` is never closed")).hint(format!("add `{close}`"))),
        }
    }

    fn nested<T>(&mut self, token: &Token, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > MAX_DEPTH {
            let error = token.error(format!("the formula nests deeper than the limit of {MAX_DEPTH} levels"));
            return Err(if token.origin.is_some() { error.hint("a macro may not use itself") } else { error });
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads an atom that may count towards `MAX_BOX_DEPTH`.
    fn counting_boxes(&mut self, token: &Token, read: impl FnOnce(&mut Self) -> Result<Atom>) -> Result<Atom> {
        let beside = std::mem::take(&mut self.boxes);
        let atom = read(self)?;
        let is_plain_fence = token.command() == Some("left")
            && matches!(&atom.node, Node::Fenced { body, .. } if !body.iter().any(|it| matches!(it.node, Node::Middle(_))));
        self.boxes = beside.max(self.boxes + usize::from(!is_plain_fence));
        if self.boxes > MAX_BOX_DEPTH {
            return Err(
                token.error(format!("environments and boxes nest deeper than the limit of {MAX_BOX_DEPTH} levels"))
            );
        }
        Ok(atom)
    }

    fn item(&mut self, token: &Token, draft: &mut Draft) -> Result<()> {
        self.nested(token, |parser| match &token.kind {
            Kind::Char('{') => parser.row_until("}", token).map(|row| draft.push(Atom::ordinary(Node::Group(row)))),
            Kind::Char('^' | '_' | '\'' | '’') => parser.script(token, draft),
            Kind::Char('#') => {
                Err(token.error("`#` stands for an argument, outside any macro").hint(r"write `\#` for the sign"))
            }
            Kind::Char('\u{300}'..='\u{36f}' | '\u{20d0}'..='\u{20ff}') => Err(token
                .error("a combining accent cannot be typed in a formula")
                .hint(r"use `\hat`, `\bar` or the like")),
            Kind::Char('~') => parser.command(Command::Space(vocabulary::WORD_SPACE), token, draft),
            Kind::Char(c) => {
                let (class, c) = symbols::typed(*c);
                parser.command(Command::Symbol(class, c), token, draft)
            }
            Kind::Command(name) => match vocabulary::command(name) {
                Some(command) => parser.command(command, token, draft),
                None => text::named_character(name, TextStyle::default())
                    .map(|character| draft.push(character))
                    .ok_or_else(|| vocabulary::unknown(token, &parser.input)),
            },
            Kind::Computed(value) => parser.computed(value, parser.font, token).map(|value| draft.push(value)),
        })
    }

    /// The argument of `owner`: a group, or one token with its own arguments.
    fn argument(&mut self, owner: &Token) -> Result<Row> {
        let first = self.input.argument_start(owner)?;
        if first.is('{') {
            return self.row_until("}", &first);
        }
        if ends_row(&first) || first.is('^') || first.is('_') {
            return Err(owner.error(format!("`{owner}` lacks an argument")));
        }
        let (font, mut draft) = (self.font, Draft::default());
        self.item(&first, &mut draft)?;
        self.font = font;
        if draft.atoms.is_empty() {
            return Err(first.error(format!("`{first}` cannot be the argument of `{owner}`")).hint("add braces"));
        }
        Ok(draft.finish())
    }

    /// An argument in square brackets, if one follows.
    fn option(&mut self, owner: &Token) -> Result<Option<Row>> {
        self.input.raw_option()?.map(|tokens| self.row_of(tokens, owner)).transpose()
    }

    /// Reads `tokens` as a group.
    fn row_of(&mut self, tokens: Vec<Token>, owner: &Token) -> Result<Row> {
        self.input.put_back([owner.replaced_by('}')]);
        self.input.put_back(tokens);
        self.row_until("}", owner)
    }

    fn script(&mut self, token: &Token, draft: &mut Draft) -> Result<()> {
        let mut scripts = draft.scripts();
        let slot = if token.is('_') { &mut scripts.below } else { &mut scripts.above };
        if slot.is_some() {
            let kind = if token.is('_') { "subscript" } else { "superscript" };
            return Err(token
                .error(format!("a second {kind} on the same symbol"))
                .hint("add braces to show what belongs to what"));
        }
        *slot = Some(if token.is('_') || token.is('^') { self.argument(token)? } else { self.primes()? });
        let look = Look { style: scripts.base.look.style, ..Look::default() };
        draft.push(Atom { class: scripts.base.class, node: Node::Scripts(scripts), look });
        draft.takes_script = true;
        Ok(())
    }

    /// The superscript that a prime starts: more primes, and perhaps an exponent.
    fn primes(&mut self) -> Result<Row> {
        let mut row = vec![Atom::symbol(Class::Ordinary, '′')];
        while self.input.take('\'').or_else(|| self.input.take('’')).is_some() {
            row.push(row[0].clone());
        }
        if let Some(caret) = self.input.take('^') {
            row.extend(self.argument(&caret)?);
        }
        Ok(row)
    }
}

/// Reads a computed value apart from the formula, out of the reach of the author's macros.
fn value_row(value: &Computed, font: Font, token: &Token) -> Result<Row> {
    let read = |macros| Parser { font, ..Parser::new(Input::new(&value.latex, &[], macros)?, Place::Inline) }.whole();
    read(&mut Macros::default()).map_err(|error| token.error(error.message))
}
