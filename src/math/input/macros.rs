//! What a macro is, and the macros that are built in.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crate::math::tokens::{Kind, Token, tokenize, tokenize_built_in};
use crate::math::{MathError, Result};

/// Commands of LaTeX and amsmath that are defined by others. The file explains its form.
const LATEX: &str = include_str!("latex.txt");

/// Commands of packages that an author may never have loaded, and whose names are therefore free.
const PACKAGES: &str = include_str!("packages.txt");

type Table = HashMap<&'static str, Arc<Macro>>;

static BUILT_IN: LazyLock<[Table; 2]> = LazyLock::new(|| [LATEX, PACKAGES].map(table));

/// The ways to call a macro. The first that fits what follows is taken.
#[derive(Clone, Debug, Default)]
pub struct Macro(pub Vec<Form>);

#[derive(Clone, Debug)]
pub struct Form {
    pub pattern: Vec<Parameter>,
    pub body: Vec<Part>,
}

#[derive(Clone, Debug)]
pub enum Parameter {
    /// This token must come next.
    Literal(Kind),
    /// A group or one token, as the argument of this number.
    Argument(usize),
    /// All up to this token, outside braces.
    Until(usize, Kind),
    /// All between these brackets.
    Bracketed(usize, char, char),
}

#[derive(Clone, Debug)]
pub enum Part {
    Token(Token),
    Argument(usize),
}

/// Where a form's arguments lie among the tokens after the macro's name, and how many of those it takes.
#[derive(Default)]
pub struct Call {
    pub arguments: [Range<usize>; 10],
    pub length: usize,
}

impl Form {
    /// A form with the undelimited arguments `numbers`.
    pub fn plain(numbers: impl IntoIterator<Item = usize>, body: Vec<Part>) -> Self {
        Self { pattern: numbers.into_iter().map(Parameter::Argument).collect(), body }
    }

    /// A form that takes as many arguments as its body uses.
    fn implied(body: &[Token]) -> Result<Self> {
        let body = parts(body, 9)?;
        let used = body.iter().map(|part| if let Part::Argument(number) = part { *number } else { 0 });
        Ok(Self::plain(1..=used.max().unwrap_or(0), body))
    }

    /// Matches the form against `pending`, whose next token is last. The ranges count from that end.
    pub fn call(&self, pending: &[Token]) -> Result<Option<Call>> {
        let (ahead, mut call, mut at) = (Ahead(pending), Call::default(), 0);
        for parameter in &self.pattern {
            while !matches!(parameter, Parameter::Until(..)) && ahead.get(at).is_some_and(|token| token.is(' ')) {
                at += 1;
            }
            let Some(next) = ahead.get(at) else { return Ok(None) };
            let enclosed = |close: char, nests: Option<char>| {
                let end = ahead.find(at + 1, &Kind::Char(close), nests);
                end.map(|end| at + 1..end).ok_or_else(|| next.error(format!("this `{next}` is never closed")))
            };
            let (number, range, closed) = match parameter {
                Parameter::Literal(kind) if next.kind == *kind => {
                    at += 1;
                    continue;
                }
                Parameter::Argument(number) if next.is('{') => (number, enclosed('}', None)?, true),
                Parameter::Argument(number) if !next.ends_cell() => (number, at..at + 1, false),
                Parameter::Bracketed(number, open, close) if next.is(*open) => {
                    (number, enclosed(*close, Some(*open))?, true)
                }
                Parameter::Until(number, kind) if let Some(end) = ahead.find(at, kind, None) => (number, at..end, true),
                _ => return Ok(None),
            };
            at = range.end + usize::from(closed);
            call.arguments[*number] = range;
        }
        Ok(Some(Call { length: at, ..call }))
    }
}

/// Tokens whose next is last.
struct Ahead<'a>(&'a [Token]);

impl Ahead<'_> {
    fn get(&self, index: usize) -> Option<&Token> {
        self.0.iter().nth_back(index)
    }

    /// The first `wanted` from `start` on that is outside braces and closes no `nests`, within the current group.
    fn find(&self, start: usize, wanted: &Kind, nests: Option<char>) -> Option<usize> {
        let (mut braces, mut open) = (0_usize, 0);
        for (index, token) in self.0.iter().rev().enumerate().skip(start) {
            match token.kind {
                _ if braces == 0 && token.kind == *wanted && open == 0 => return Some(index),
                _ if braces == 0 && token.kind == *wanted => open -= 1,
                Kind::Char('{') => braces += 1,
                Kind::Char('}') => braces = braces.checked_sub(1)?,
                // LaTeX's optional arguments end at the first `]`.
                Kind::Char('(') if braces == 0 && nests == Some('(') => open += 1,
                _ => {}
            }
        }
        None
    }
}

/// A macro's body. Its braces must balance, and no `#n` may exceed `declared`.
pub fn parts(body: &[Token], declared: usize) -> Result<Vec<Part>> {
    let (mut parts, mut open, mut tokens) = (Vec::new(), Vec::new(), body.iter().peekable());
    while let Some(token) = tokens.next() {
        match token.kind {
            Kind::Char('{') => open.push(token),
            Kind::Char('}') if open.pop().is_none() => return Err(token.error("this `}` closes nothing")),
            Kind::Char('#') if tokens.next_if(|next| next.is('#')).is_none() => {
                let number = tokens.next().and_then(parameter_number).filter(|&number| number <= declared);
                let unknown = || token.error("`#` must be followed by the number of one of the macro's arguments");
                parts.push(Part::Argument(number.ok_or_else(unknown)?));
                continue;
            }
            _ => {}
        }
        parts.push(Part::Token(token.clone()));
    }
    open.last().map_or(Ok(parts), |brace| Err(brace.error("this `{` is never closed")))
}

pub fn parameter_number(token: &Token) -> Option<usize> {
    match token.kind {
        Kind::Char(digit @ '1'..='9') => Some(digit as usize - '0' as usize),
        _ => None,
    }
}

/// The lines of a file of macros, each as its names and the rest.
fn lines(file: &'static str) -> impl Iterator<Item = (std::str::Split<'static, char>, &'static str)> {
    let lines = file.lines().filter(|line| !line.starts_with('%')).filter_map(|line| line.split_once(' '));
    lines.map(|(names, rest)| (names.split(','), rest.trim_start()))
}

fn built_in_form(line: &str) -> Result<Form> {
    let Some((pattern, body)) = line.split_once("=>") else { return Form::implied(&tokenize_built_in(line)?) };
    let (tokens, mut pattern) = (tokenize_built_in(pattern.trim())?, Vec::new());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let Some(number) = tokens.next_if(|_| token.is('#')).as_ref().and_then(parameter_number) else {
            pattern.push(Parameter::Literal(token.kind));
            continue;
        };
        let end = tokens.next_if(|next| matches!(next.kind, Kind::Char(']' | ')' | '}' | '|'))).map(|end| end.kind);
        let parameter = match (pattern.last(), end) {
            (Some(&Parameter::Literal(Kind::Char(open @ ('[' | '(')))), Some(Kind::Char(close @ (']' | ')')))) => {
                pattern.pop();
                Parameter::Bracketed(number, open, close)
            }
            (_, Some(end)) => Parameter::Until(number, end),
            (_, None) => Parameter::Argument(number),
        };
        pattern.push(parameter);
    }
    Ok(Form { pattern, body: parts(&tokenize_built_in(body.trim())?, 9)? })
}

fn table(file: &'static str) -> Table {
    let mut table = Table::new();
    for (names, line) in lines(file) {
        for name in names {
            Arc::make_mut(table.entry(name).or_default()).0.extend(built_in_form(line).ok());
        }
    }
    table
}

/// The names of the built-in macros that an author can type, in a fixed order.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    [LATEX, PACKAGES].into_iter().flat_map(lines).flat_map(|(names, _)| names).filter(|name| !name.starts_with('@'))
}

pub fn is_latex_macro(name: &str) -> bool {
    BUILT_IN[0].contains_key(name)
}

/// The author's macros.
#[derive(Clone, Debug, Default)]
pub struct Macros(Arc<BTreeMap<String, Arc<Macro>>>);

impl Macros {
    pub fn define(&mut self, name: &str, body: &str) -> Result<()> {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Err(MathError::new(0..0, format!("`{name}` cannot name a macro"))
                .hint("use the letters A to Z only, with no backslash"));
        }
        self.insert(name, Macro(vec![Form::implied(&tokenize(body, &[])?)?]));
        Ok(())
    }

    /// Whether nothing has been defined since one was cloned from the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn insert(&mut self, name: &str, definition: impl Into<Arc<Macro>>) {
        Arc::make_mut(&mut self.0).insert(name.to_owned(), definition.into());
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(super) fn own(&self, name: &str) -> Option<&Arc<Macro>> {
        self.0.get(name)
    }

    /// What `token` stands for, if it is a macro. The author's own comes first.
    pub(super) fn meaning(&self, token: &Token) -> Option<Arc<Macro>> {
        let name = token.command().filter(|_| !token.is_primitive)?;
        self.own(name).or_else(|| BUILT_IN.iter().find_map(|table| table.get(name))).cloned()
    }
}

#[test]
fn every_line_of_the_built_in_macros_is_a_form() {
    for (_, line) in [LATEX, PACKAGES].into_iter().flat_map(lines) {
        assert_eq!(built_in_form(line).err(), None, "{line}");
    }
    assert_eq!(built_in_names().find(|name| crate::math::parse::is_built_in(name)), None);
}
