//! Parses an expression, with Tera's precedence.

use itertools::Itertools;
use tera::Value;

use super::builtins::{Role, Takes};
use super::expression::{Kind, Node, on_one_line};
use super::tags::{Tag, TokenKind};
use crate::source::{Diagnostics, Error, Result, did_you_mean};

const MAX_DEPTH: usize = 40;
const MAX_OPERATIONS: usize = 256;

const KEYWORDS: [&str; 15] =
    ["and", "or", "not", "in", "is", "if", "else", "for", "true", "false", "True", "False", "none", "None", "null"];

/// How tightly each operator binds on its left and on its right.
const OPERATORS: [(&str, u8, u8); 20] = [
    ("or", 1, 2),
    ("and", 3, 4),
    ("in", 5, 6),
    ("not", 5, 6),
    ("is", 5, 6),
    ("==", 7, 8),
    ("!=", 7, 8),
    ("<", 7, 8),
    ("<=", 7, 8),
    (">", 7, 8),
    (">=", 7, 8),
    ("+", 11, 12),
    ("-", 11, 12),
    ("*", 13, 14),
    ("/", 13, 14),
    ("//", 13, 14),
    ("%", 13, 14),
    ("~", 13, 14),
    ("**", 16, 15),
    ("|", 17, 18),
];
const NOT: u8 = 5;
const NEGATIVE: u8 = 20;
/// Leaves a following `if` to the comprehension.
const NO_CONDITIONAL: u8 = 1;

pub const ARITHMETIC: [&str; 7] = ["+", "-", "*", "/", "//", "%", "**"];

pub struct Parser<'a> {
    tag: &'a Tag,
    sink: &'a Diagnostics,
    at: usize,
    depth: usize,
    operations: usize,
}

impl<'a> Parser<'a> {
    /// Reads `tag` from its token at `at`.
    pub fn new(tag: &'a Tag, at: usize, sink: &'a Diagnostics) -> Self {
        Self { tag, sink, at, depth: 0, operations: 0 }
    }

    /// The expression that fills the rest of the tag.
    pub fn rest(&mut self) -> Result<Node> {
        let node = self.expression(0)?;
        if self.at < self.tag.tokens.len() {
            return Err(self.expected("an operator or the end of the tag"));
        }
        Ok(node)
    }

    /// `NAME in` or `KEY, VALUE in`.
    pub fn loop_variables(&mut self) -> Result<Vec<String>> {
        let mut names = vec![self.variable()?];
        if self.eat(",") {
            names.push(self.variable()?);
        }
        self.expect("in")?;
        Ok(names)
    }

    /// The name that a variable is given.
    pub fn variable(&mut self) -> Result<String> {
        if KEYWORDS.contains(&self.peek()) || self.peek() == "loop" {
            return Err(self.expected("a name for the variable"));
        }
        self.word("a name for the variable").map(str::to_owned)
    }

    pub fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    fn peek(&self) -> &'a str {
        self.tag.word(self.at)
    }

    fn peek_kind(&self) -> Option<TokenKind> {
        self.tag.tokens.get(self.at).map(|token| token.kind)
    }

    fn eat(&mut self, word: &str) -> bool {
        let is_next = self.peek() == word;
        self.at += usize::from(is_next);
        is_next
    }

    fn word(&mut self, what: &str) -> Result<&'a str> {
        if self.peek_kind() != Some(TokenKind::Word) {
            return Err(self.expected(what));
        }
        self.at += 1;
        Ok(self.tag.word(self.at - 1))
    }

    fn expected(&self, what: &str) -> Error {
        let length = self.tag.span.range.len();
        match self.tag.tokens.get(self.at) {
            Some(token) => token.span.error(format!("expected {what}, and found `{}`", token.span.text())),
            None => self.tag.span.part(length - 2..length).error(format!("expected {what} before the end of the tag")),
        }
    }

    /// A node of the tokens from `start` up to here.
    fn node(&self, start: usize, kind: Kind, operands: Vec<Node>) -> Node {
        Node { kind, operands, span: self.tag.span_of(start..self.at) }
    }

    fn expression(&mut self, least_power: u8) -> Result<Node> {
        let start = self.at;
        self.depth += 1;
        self.check_size()?;
        let mut left = self.operand()?;
        loop {
            let operator = OPERATORS.iter().find(|(word, power, _)| *word == self.peek() && *power >= least_power);
            left = match (self.peek(), operator) {
                ("." | "?." | "[" | "?[", _) => self.access(start, left)?,
                ("if", _) if least_power == 0 => self.conditional(start, left)?,
                (_, Some(&(word, _, power))) => self.operation(start, left, word, power)?,
                _ => break,
            };
            self.operations += 1;
            self.check_size()?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn check_size(&self) -> Result<()> {
        if self.depth > MAX_DEPTH || self.operations > MAX_OPERATIONS {
            let limit = format!("{MAX_OPERATIONS} operations, nested {MAX_DEPTH} deep");
            let error = self.tag.span.error(format!("this expression passes the limit of {limit}"));
            return Err(error.hint("split it with `set`"));
        }
        Ok(())
    }

    fn conditional(&mut self, start: usize, value: Node) -> Result<Node> {
        self.expect("if")?;
        let condition = self.expression(0)?;
        self.expect("else")?;
        let otherwise = self.expression(0)?;
        Ok(self.node(start, Kind::Conditional, vec![value, condition, otherwise]))
    }

    fn operation(&mut self, start: usize, left: Node, word: &'static str, power: u8) -> Result<Node> {
        self.at += 1;
        let is_negated = word == "not" || (word == "is" && self.eat("not"));
        let node = match word {
            "|" => self.call(start, Role::Filter, Some(left))?,
            "is" => self.call(start, Role::Test, Some(left))?,
            _ => {
                let word = if is_negated { self.expect("in").map(|()| "in")? } else { word };
                let right = self.expression(power)?;
                if let Some(warning) = misleading(word, &left, &right) {
                    self.sink.warn(warning);
                }
                self.node(start, Kind::Binary(word), vec![left, right])
            }
        };
        Ok(if is_negated { self.node(start, Kind::Not, vec![node]) } else { node })
    }

    fn access(&mut self, start: usize, container: Node) -> Result<Node> {
        let opener = self.peek();
        let container =
            if opener.starts_with('?') { self.node(start, Kind::Optional, vec![container]) } else { container };
        self.at += 1;
        if opener.ends_with('.') {
            let key = self.word("a name").map_err(|error| error.hint("an entry of a list is written `list[0]`"))?;
            return Ok(self.node(start, Kind::Key(key.to_owned()), vec![container]));
        }
        let mut operands = vec![container, if self.peek() == ":" { self.no_bound() } else { self.expression(0)? }];
        let is_slice = self.peek() == ":";
        while is_slice && operands.len() < 4 {
            let is_given = self.eat(":") && ![":", "]"].contains(&self.peek());
            operands.push(if is_given { self.expression(0)? } else { self.no_bound() });
        }
        self.expect("]")?;
        Ok(self.node(start, if is_slice { Kind::Slice } else { Kind::Index }, operands))
    }

    fn no_bound(&self) -> Node {
        self.node(self.at - 1, Kind::Literal(Value::none()), Vec::new())
    }

    fn operand(&mut self) -> Result<Node> {
        let start = self.at;
        if let Some(value) = self.literal()? {
            return Ok(self.node(start, Kind::Literal(value), Vec::new()));
        }
        let (kind, operands) = if self.eat("-") {
            (Kind::Negative, vec![self.expression(NEGATIVE)?])
        } else if self.eat("not") {
            (Kind::Not, vec![self.expression(NOT)?])
        } else if self.eat("(") {
            let inner = self.expression(0)?;
            self.expect(")")?;
            (Kind::Brackets, vec![inner])
        } else if self.eat("[") {
            self.list()?
        } else if self.eat("{") {
            (Kind::Map, self.map()?)
        } else if self.peek_kind() != Some(TokenKind::Word) || KEYWORDS.contains(&self.peek()) {
            let is_latex = self.peek() == "\\";
            let hint = is_latex.then(|| "if this is LaTeX, put no space after the two braces".to_owned());
            return Err(self.expected("a value").maybe_hint(hint));
        } else if self.tag.word(self.at + 1) == "(" {
            return self.call(start, Role::Function, None);
        } else {
            self.at += 1;
            (Kind::Name, Vec::new())
        };
        Ok(self.node(start, kind, operands))
    }

    fn literal(&mut self) -> Result<Option<Value>> {
        let Some(token) = self.tag.tokens.get(self.at) else { return Ok(None) };
        let value = match (token.kind, token.span.text()) {
            (TokenKind::Number, text) => number(text).ok_or_else(|| token.span.error("this number is out of range"))?,
            (TokenKind::Quoted, text) => unquote(text).map_err(|error| error.at(&token.span))?.into(),
            (_, "true" | "True") => true.into(),
            (_, "false" | "False") => false.into(),
            (_, "none" | "None" | "null") => Value::none(),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(value))
    }

    /// Passes the comma after an entry, or stays before the `closer`.
    fn end_entry(&mut self, closer: &str) -> Result<()> {
        if self.eat(",") || self.peek() == closer { Ok(()) } else { Err(self.expected(&format!("`,` or `{closer}`"))) }
    }

    fn spread(&mut self) -> Result<Node> {
        let start = self.at;
        self.expect("...")?;
        let inner = self.expression(0)?;
        Ok(self.node(start, Kind::Spread, vec![inner]))
    }

    fn list(&mut self) -> Result<(Kind, Vec<Node>)> {
        let mut entries = Vec::new();
        while !self.eat("]") {
            let is_spread = self.peek() == "...";
            entries.push(if is_spread { self.spread()? } else { self.expression(0)? });
            if entries.len() == 1 && !is_spread && self.eat("for") {
                let names = self.loop_variables()?;
                entries.push(self.expression(NO_CONDITIONAL)?);
                if self.eat("if") {
                    entries.push(self.expression(NO_CONDITIONAL)?);
                }
                self.expect("]")?;
                return Ok((Kind::Comprehension(names), entries));
            }
            self.end_entry("]")?;
        }
        Ok((Kind::List, entries))
    }

    fn map(&mut self) -> Result<Vec<Node>> {
        let mut entries = Vec::new();
        while !self.eat("}") {
            if self.peek() == "..." {
                entries.push(self.spread()?);
            } else {
                let key = self.literal()?.ok_or_else(|| self.expected("a key in quotes"))?;
                entries.push(self.node(self.at - 1, Kind::Literal(key), Vec::new()));
                self.expect(":")?;
                entries.push(self.expression(0)?);
            }
            self.end_entry("}")?;
        }
        Ok(entries)
    }

    fn call(&mut self, start: usize, role: Role, subject: Option<Node>) -> Result<Node> {
        let name = self.word(&format!("the name of a {}", role.noun()))?;
        let builtin = role.builtins().find(|builtin| builtin.name == name).ok_or_else(|| {
            let error = self.tag.tokens[self.at - 1].span.error(format!("there is no {} `{name}`", role.noun()));
            error.maybe_hint(did_you_mean(name, role.builtins().map(|builtin| builtin.name)))
        })?;
        let (mut names, mut operands) = (Vec::new(), Vec::from_iter(subject));
        let has_arguments = self.eat("(");
        while has_arguments && !self.eat(")") {
            if self.tag.word(self.at + 1) != "=" {
                let hint = builtin.arguments.first().map(|first| format!("write `{name}({first}=…)`"));
                return Err(self.expected("a named argument").maybe_hint(hint));
            }
            let written = self.word("a named argument")?;
            let place = self.tag.span_of(self.at - 1..self.at);
            self.expect("=")?;
            let value = self.expression(0)?;
            self.end_entry(")")?;
            match builtin.arguments.iter().find(|known| **known == written) {
                Some(known) if names.contains(known) => return Err(place.error(format!("`{known}` is given twice"))),
                Some(known) => {
                    names.push(*known);
                    operands.push(value);
                }
                None => {
                    let known = builtin.arguments.iter().map(|known| format!("`{known}`")).join(" and ");
                    let known = if known.is_empty() { "no argument" } else { &known };
                    let error = place.error(format!("`{name}` takes {known}, not `{written}`"));
                    if builtin.takes == Takes::ToRound {
                        return Err(error);
                    }
                    self.sink.warn(error.hint("this is ignored"));
                }
            }
        }
        Ok(self.node(start, Kind::Call(builtin, names), operands))
    }
}

/// A warning for an operation that Tera groups otherwise than a reader would.
fn misleading(operator: &str, left: &Node, right: &Node) -> Option<Error> {
    let whole = left.span.source.span(left.span.range.start..right.span.range.end);
    let (left_text, right_text) = (on_one_line(&left.span), on_one_line(&right.span));
    if operator == "**" && matches!(left.kind, Kind::Negative) {
        let base = on_one_line(&left.operands[0].span);
        let hint = format!("add brackets: `-({base} ** {right_text})` or `({left_text}) ** {right_text}`");
        return Some(whole.error("the minus sign is applied before the power").hint(hint));
    }
    if ["==", "!="].contains(&operator) && matches!(left.kind, Kind::Binary("==" | "!=" | "<" | "<=" | ">" | ">=")) {
        let error = whole.error(format!("this compares `{right_text}` with the true or false of `{left_text}`"));
        return Some(error.hint("join two comparisons with `and`, or add brackets"));
    }
    let (mut subject, mut filter) = (right, None);
    while let Kind::Call(builtin, _) = &subject.kind
        && builtin.role == Role::Filter
    {
        // In `a / b | length`, the filter can only be meant for `b`.
        filter = filter.or(["round", "int", "abs"].contains(&builtin.name).then_some(builtin.name));
        subject = &subject.operands[0];
    }
    let (filter, subject) = (filter.filter(|_| ARITHMETIC.contains(&operator))?, on_one_line(&subject.span));
    let filters = &right_text[subject.len()..];
    let hint = format!(
        "add brackets: `({left_text} {operator} {subject}){filters}` or `{left_text} {operator} ({right_text})`"
    );
    Some(whole.error(format!("`{filter}` applies only to what follows the `{operator}`")).hint(hint))
}

fn number(text: &str) -> Option<Value> {
    if !text.contains(['.', 'e']) {
        return text.parse::<i128>().ok().map(Value::from);
    }
    let number: f64 = text.parse().ok()?;
    let is_zero = !text.split('e').next()?.contains(|c| ('1'..='9').contains(&c));
    (number.is_finite() && (number != 0.0 || is_zero)).then(|| number.into())
}

fn unquote(quoted: &str) -> Result<String> {
    let mut characters = quoted[1..quoted.len() - 1].chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some(escaped @ ('"' | '\'' | '/' | '\\')) => escaped,
            Some(other) => {
                return Err(Error::new(format!("`\\{other}` is not an escape")).hint("write a backslash as `\\\\`"));
            }
        });
    }
    Ok(text)
}
