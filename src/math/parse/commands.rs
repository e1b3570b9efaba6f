//! What each command reads, and the atoms that it adds to the row.

use super::measures::length_of;
use super::vocabulary::{self, Command};
use super::{Draft, Parser, Place};
use crate::math::alphabet::{Alphabet, Font};
use crate::math::spacing::THICK;
use crate::math::tokens::{Kind, Token};
use crate::math::tree::{Align, Atom, Class, Enclosure, Limits, Mark, Node, Row, Scripts, Style, TextStyle};
use crate::math::{Result, symbols};

/// The ways of setting one row over another.
#[derive(Clone, Copy, PartialEq)]
pub enum Infix {
    Over,
    Atop,
    Choose(char, char),
}

impl Infix {
    pub fn fraction(self, numerator: Row, denominator: Row) -> Atom {
        let stack =
            Atom::ordinary(Node::Fraction { numerator, denominator, rule: self == Self::Over, align: Align::Centre });
        match self {
            Self::Choose(open, close) => {
                Atom::ordinary(Node::Fenced { open: Some(open), body: vec![stack], close: Some(close) })
            }
            Self::Over | Self::Atop => stack,
        }
    }
}

impl Parser<'_> {
    pub(super) fn command(&mut self, command: Command, token: &Token, draft: &mut Draft) -> Result<()> {
        match command {
            Command::Symbol(Class::Operator, c) => {
                let limits = if symbols::is_integral(c) { Limits::Never } else { Limits::InDisplay };
                draft.push_with_limits(Atom::new(Class::Operator, Node::Large(c)), limits);
            }
            Command::Symbol(_, '÷') if self.is_divergence(draft) => {
                self.input.put_back(token.spelling(r"\@divergence")?)
            }
            Command::Symbol(class, c) => draft.push(self.font.atom(class, c)),
            Command::Function(limits) => {
                let name = token.command().unwrap_or_default().to_owned();
                draft.push_with_limits(Atom::new(Class::Operator, Node::Word(name)), limits);
                if limits == Limits::Never {
                    self.power_of_function(token)?;
                }
            }
            Command::OperatorName => {
                let limits = if self.input.star() { Limits::InDisplay } else { Limits::Never };
                draft.push_with_limits(self.operator_name(token)?, limits);
            }
            Command::Limits(limits) => set_limits(limits, token, draft)?,
            Command::Class(Class::Operator) => {
                draft.push_with_limits(Atom::wrapping(Class::Operator, self.argument(token)?), Limits::InDisplay);
            }
            Command::Class(class) => draft.push(Atom::wrapping(class, self.argument(token)?)),
            Command::Dots => draft.push(self.dots()?),
            Command::Not => draft.push(self.negation(token)?),
            Command::Space(width) => draft.push(Atom::ordinary(Node::Space(width))),
            Command::Skip => draft.push(Atom::ordinary(Node::Space(self.length(token)?))),
            Command::Alphabet(alphabet) => {
                draft.push(Atom::wrapping(Class::Ordinary, self.argument_in(Font { alphabet, ..self.font }, token)?));
            }
            Command::AlphabetSwitch(alphabet) => self.font.alphabet = alphabet,
            Command::BoldSymbol => {
                let row = self.argument_in(Font { bold: true, ..self.font }, token)?;
                draft.push(Atom::wrapping(operator_class(&row), row));
            }
            Command::Style(style) => draft.look.style = Some(style),
            Command::Size(size) => {
                self.refuse_in_label(token)?;
                draft.look.scale = Some(draft.look.scale.unwrap_or(1.0) * size / self.size);
                self.size = size;
            }
            Command::Choice => {
                let rows = [self.argument(token)?, self.argument(token)?, self.argument(token)?, self.argument(token)?];
                draft.push(Atom::new(operator_class(&rows[0]), Node::Choice(rows.into())));
            }
            Command::Math => {
                let tokens = self.input.raw_argument(token)?;
                self.input.put_back(tokens);
            }
            Command::Siunitx(command) => self.siunitx(command, token)?,
            Command::TextSwitch(_) => {
                return Err(token
                    .error(format!("`{token}` is for text, and this is math"))
                    .hint(r"put it inside `\text{…}`"));
            }
            Command::RowRule(_) => {
                return Err(token.error(format!("`{token}` must start a row of an array or a matrix")));
            }
            Command::ColourSwitch => draft.look.colour = Some(self.colour(token)?),
            Command::Colour => {
                let colour = self.colour(token)?;
                for mut atom in self.argument(token)? {
                    atom.look.colour.get_or_insert(colour);
                    draft.push(atom);
                }
            }
            Command::Text(_) if token.command() == Some("hbox") && self.input.take('t').is_some() => {
                return Err(token.error(r"`\hbox to` is not supported").hint(r"use `\text` and `\hspace`"));
            }
            Command::Text(change) => {
                let row = self.text_argument(change.applied_to(TextStyle::default()), token)?;
                draft.push(Atom::wrapping(Class::Ordinary, row));
            }
            Command::Fraction(infix, style) => draft.push(self.fraction(infix, style, token)?),
            Command::SidedFraction(side) => {
                let (numerator, denominator) = (self.argument(token)?, self.argument(token)?);
                let mut fraction = Atom::ordinary(Node::Fraction { numerator, denominator, rule: true, align: side });
                fraction.look.style = Some(Style::Display);
                draft.push(Atom::wrapping(Class::Ordinary, vec![fraction]));
            }
            Command::GeneralFraction => draft.push(self.general_fraction(token)?),
            Command::Above => {
                let infix = if self.length(token)? == 0.0 { Infix::Atop } else { Infix::Over };
                self.command(Command::Infix(infix), token, draft)?;
            }
            Command::Infix(_) if draft.numerator.is_some() => {
                return Err(token.error(format!("a second `{token}` in one group is ambiguous")).hint("add braces"));
            }
            Command::Infix(infix) => draft.numerator = Some((std::mem::take(&mut draft.atoms), infix)),
            Command::Root => {
                let index = self.option(token)?.filter(|index| !index.is_empty());
                draft.push(Atom::ordinary(Node::Root { index, body: self.argument(token)? }));
            }
            Command::Left => draft.push(self.counting_boxes(token, |parser| parser.fenced(token))?),
            Command::Middle if self.fence_depth != Some(self.depth - 1) => {
                return Err(token.error(r"`\middle` must stand directly between `\left` and `\right`"));
            }
            Command::Middle => {
                draft.push(Atom::ordinary(self.delimiter(token)?.map_or(Node::Space(0.0), Node::Middle)))
            }
            Command::Big(class, height) => {
                draft.push(Atom::new(class, self.delimiter(token)?.map_or(Node::Space(0.0), |c| Node::Big(c, height))));
            }
            Command::Mark(mark @ (Mark::Over(sign) | Mark::Under(sign))) => {
                // The options of a bracket give only the thickness and the height of its stroke.
                while matches!(sign, '⎴' | '⎵') && self.input.raw_option()?.is_some() {}
                draft.push_with_limits(
                    Atom::new(Class::Inner, Node::Marked(mark, self.argument(token)?)),
                    Limits::Always,
                );
            }
            Command::Mark(mark) => draft.push(Atom::ordinary(Node::Marked(mark, self.argument(token)?))),
            Command::Overset | Command::Underset => {
                draft.push(self.stacked(matches!(command, Command::Overset), token)?)
            }
            Command::Extensible(arrow) => draft.push(self.extensible(arrow, token)?),
            Command::Enclose(enclosure) => {
                draft.push(self.counting_boxes(token, |parser| parser.enclosed(enclosure, None, token))?)
            }
            Command::TextBox(kind) => draft.push(self.text_box(kind, TextStyle::default(), token)?),
            Command::Rule => draft.push(self.rule(token)?),
            Command::Begin => draft.push(self.counting_boxes(token, |parser| parser.environment(token))?),
            Command::Tag => self.tag(token)?,
            Command::Label => self.label(token)?,
            Command::NoNumber => self.exempt_line(),
            Command::Reference { brackets } => draft.push(self.reference(brackets, TextStyle::default(), token)?),
            Command::Relax => {}
        }
        Ok(())
    }

    pub(super) fn refuse_in_label(&self, token: &Token) -> Result<()> {
        if self.place == Place::Label {
            Err(token.error(format!("`{token}` is not supported in a label")))
        } else {
            Ok(())
        }
    }

    /// `\div` is the divergence of the physics package where it cannot divide: before a vector, or with no dividend.
    fn is_divergence(&self, draft: &Draft) -> bool {
        let next = self.input.ahead().take(4).find(|token| !matches!(token.kind, Kind::Char(' ' | '{' | '(')));
        let lacks_dividend = match draft.atoms.last() {
            // After a bar, `÷ n` says what is done to both sides of an equation.
            Some(Atom { node: Node::Symbol(sign), .. }) if sign == "∣" => false,
            Some(last) => matches!(last.class, Class::Relation | Class::Binary | Class::Operator),
            None => self.place == Place::Display && self.depth == 1,
        };
        next.is_some_and(|next| match (&next.kind, next.command()) {
            (_, Some("vb" | "va" | "vu" | "vec" | "grad" | "curl")) => true,
            (Kind::Char('a'..='z' | 'A'..='Z'), _) | (_, Some("mathbf" | "bm" | "boldsymbol")) => lacks_dividend,
            _ => false,
        })
    }

    /// The physics package writes sin²(x) as `\sin[2](x)`.
    fn power_of_function(&mut self, owner: &Token) -> Result<()> {
        let ahead: String = self.input.ahead().take(4).map(Token::to_string).collect();
        if let [b'[', b'2'..=b'9', b']', b'('] = ahead.as_bytes()
            && let Some(power) = self.input.raw_option()?
        {
            self.input.put_back([vec![owner.replaced_by('^')], power].concat());
        }
        Ok(())
    }

    /// `\genfrac`: two delimiters, the rule's thickness, a style from 0 to 3, and the two parts.
    fn general_fraction(&mut self, owner: &Token) -> Result<Atom> {
        let mut side = || {
            let written = self.input.raw_argument(owner)?;
            if written.is_empty() {
                return Ok(None);
            }
            self.input.put_back(written);
            self.delimiter(owner)
        };
        let (open, close, thickness) = (side()?, side()?, self.word(owner)?);
        let infix =
            if !thickness.is_empty() && length_of(&thickness, owner)? == 0.0 { Infix::Atop } else { Infix::Over };
        let style = match self.word(owner)?.as_str() {
            "" => None,
            "0" => Some(Style::Display),
            "1" => Some(Style::Text),
            "2" => Some(Style::Script),
            "3" => Some(Style::ScriptScript),
            other => return Err(owner.error(format!("the style of `{owner}` is 0, 1, 2 or 3, not `{other}`"))),
        };
        let body = vec![self.fraction(infix, None, owner)?];
        let mut whole = Atom::ordinary(Node::Fenced { open, body, close });
        whole.look.style = style;
        Ok(Atom::wrapping(Class::Ordinary, vec![whole]))
    }

    fn argument_in(&mut self, font: Font, owner: &Token) -> Result<Row> {
        let outer = std::mem::replace(&mut self.font, font);
        let row = self.argument(owner);
        self.font = outer;
        row
    }

    fn operator_name(&mut self, owner: &Token) -> Result<Atom> {
        let mut row = self.argument_in(Font { alphabet: Alphabet::Upright, ..self.font }, owner)?;
        for atom in &mut row {
            if matches!(&atom.node, Node::Symbol(sign) if sign == "−") {
                *atom = Atom::ordinary(Node::Word("-".into()));
            }
        }
        Ok(Atom::wrapping(Class::Operator, row))
    }

    /// As in amsmath, dots before an operator or a relation are centred.
    fn dots(&mut self) -> Result<Atom> {
        let next = self.input.next_visible()?;
        let class = next.as_ref().and_then(symbol_of).map(|(class, _)| class);
        self.input.put_back(next);
        let centred = matches!(class, Some(Class::Binary | Class::Relation | Class::Operator));
        Ok(self.font.atom(Class::Inner, if centred { '⋯' } else { '…' }))
    }

    fn negation(&mut self, owner: &Token) -> Result<Atom> {
        // Spaces here only nudge TeX's slash into place.
        let mut row = Row::new();
        while row.iter().all(|atom| matches!(atom.node, Node::Space(_))) {
            row = self.argument(owner)?;
        }
        let class =
            row.iter().find(|atom| !matches!(atom.node, Node::Space(_))).map_or(Class::Ordinary, |atom| atom.class);
        if let [Atom { node: Node::Symbol(symbol), .. }] = &row[..]
            && let Some(negated) = symbol.chars().next().and_then(symbols::negated)
        {
            return Ok(self.font.atom(class, negated));
        }
        Ok(Atom::new(class, Node::Enclosed(Enclosure::Strike { rising: true, falling: false }, row)))
    }

    fn fraction(&mut self, infix: Infix, style: Option<Style>, owner: &Token) -> Result<Atom> {
        let mut fraction = infix.fraction(self.argument(owner)?, self.argument(owner)?);
        fraction.look.style = style;
        Ok(Atom::wrapping(Class::Ordinary, vec![fraction]))
    }

    fn fenced(&mut self, left: &Token) -> Result<Atom> {
        let open = self.delimiter(left)?;
        let outer = self.fence_depth.replace(self.depth);
        let body = self.row_until(r"\right", left)?;
        self.fence_depth = outer;
        let right = Token { kind: Kind::Command("right".into()), ..left.clone() };
        Ok(Atom::new(Class::Inner, Node::Fenced { open, body, close: self.delimiter(&right)? }))
    }

    /// The delimiter after `owner`; `None` for the empty one, a full stop.
    fn delimiter(&mut self, owner: &Token) -> Result<Option<char>> {
        let lacking = |place: &Token| {
            place
                .error(format!("`{owner}` must be followed by a delimiter"))
                .hint(r"such as `(`, `\{`, `|` or, for none, `.`")
        };
        let mut token = self.input.next_visible()?.ok_or_else(|| lacking(owner))?;
        if token.is('{') {
            let inside = self.input.until('}', &token)?;
            token = <[Token; 1]>::try_from(inside).map(|[only]| only).map_err(|_| lacking(&token))?;
        }
        if token.is('.') {
            return Ok(None);
        }
        symbol_of(&token).and_then(|(_, c)| symbols::as_delimiter(c)).map(Some).ok_or_else(|| lacking(&token))
    }

    fn stacked(&mut self, over: bool, owner: &Token) -> Result<Atom> {
        let (script, base) = (Some(self.argument(owner)?), self.argument(owner)?);
        let (above, below) = if over { (script, None) } else { (None, script) };
        let base = Atom::wrapping(operator_class(&base), base);
        Ok(Atom::new(base.class, Node::Scripts(Box::new(Scripts { base, below, above, limits: Limits::Always }))))
    }

    fn extensible(&mut self, arrow: char, owner: &Token) -> Result<Atom> {
        let margin = || Atom::ordinary(Node::Space(2.0 * THICK));
        let padded = |row: Row| (!row.is_empty()).then(|| [vec![margin()], row, vec![margin()]].concat());
        let (below, above) = (self.option(owner)?.and_then(padded), padded(self.argument(owner)?));
        if below.is_none() && above.is_none() {
            return Ok(Atom::symbol(Class::Relation, arrow));
        }
        let base = Atom::new(Class::Relation, Node::Extensible(arrow));
        Ok(Atom::new(Class::Relation, Node::Scripts(Box::new(Scripts { base, below, above, limits: Limits::Always }))))
    }
}

fn set_limits(limits: Limits, token: &Token, draft: &mut Draft) -> Result<()> {
    match draft.atoms.last_mut() {
        Some(Atom { class: Class::Operator, node: Node::Scripts(scripts), .. }) if draft.takes_script => {
            scripts.limits = limits
        }
        Some(_) if draft.limits.is_some() => draft.limits = Some(limits),
        _ => return Err(token.error(format!("`{token}` must follow an operator")).hint(r"make one with `\mathop{…}`")),
    }
    Ok(())
}

fn symbol_of(token: &Token) -> Option<(Class, char)> {
    match &token.kind {
        Kind::Char('{' | '}') | Kind::Computed(_) => None,
        Kind::Char(c) => Some(symbols::typed(*c)),
        Kind::Command(name) => match vocabulary::command(name)? {
            Command::Symbol(class, c) => Some((class, c)),
            _ => None,
        },
    }
}

/// The class that `\boldsymbol` and `\overset` inherit from their argument.
fn operator_class(row: &[Atom]) -> Class {
    match row {
        [only] => only.class,
        [_, ..] if row.iter().all(|atom| atom.class == Class::Relation) => Class::Relation,
        _ => Class::Ordinary,
    }
}
