//! LaTeX source as TeX's tokens.

use std::ops::Range;
use std::sync::Arc;

use super::{Computed, MAX_BYTES, MathError, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Without its backslash.
    Command(Arc<str>),
    /// Any run of white space is one `' '`.
    Char(char),
    Computed(Arc<Computed>),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    /// The macro from whose body the token came.
    pub origin: Option<Arc<str>>,
    /// Set by `\let` on a command that keeps its built-in meaning, whatever macro takes its name.
    pub is_primitive: bool,
}

impl Token {
    fn new(kind: Kind, range: Range<usize>) -> Self {
        Self { kind, range, origin: None, is_primitive: false }
    }

    /// Whether it ends a group, a cell or a line, and so cannot be an argument.
    pub fn ends_cell(&self) -> bool {
        self.is('}') || self.is('&') || self.command() == Some("\\")
    }

    /// The built-in `latex` in this token's place.
    pub fn spelling(&self, latex: &str) -> Result<Vec<Self>> {
        let in_place = |token: Self| Self { kind: token.kind, is_primitive: false, ..self.clone() };
        let tokens = tokenize_built_in(latex).map_err(|error| self.error(error.message))?;
        Ok(tokens.into_iter().map(in_place).collect())
    }

    pub fn is(&self, c: char) -> bool {
        self.kind == Kind::Char(c)
    }

    pub fn command(&self) -> Option<&str> {
        match &self.kind {
            Kind::Command(name) => Some(name),
            Kind::Char(_) | Kind::Computed(_) => None,
        }
    }

    /// About how many tokens it stands for.
    pub fn weight(&self) -> usize {
        if let Kind::Computed(value) = &self.kind { value.latex.len().max(1) } else { 1 }
    }

    /// The character `c` in this token's place.
    pub fn replaced_by(&self, c: char) -> Self {
        Self { kind: Kind::Char(c), ..self.clone() }
    }

    pub fn error(&self, message: impl std::fmt::Display) -> MathError {
        let within = self
            .origin
            .as_ref()
            .filter(|_| !self.command().is_some_and(is_helper))
            .map(|name| format!(" (in `\\{name}`)"))
            .unwrap_or_default();
        MathError::new(self.range.clone(), format!("{message}{within}"))
    }
}

impl std::fmt::Display for Token {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.kind {
            // The author knows a helper only by the macro that used it.
            Kind::Command(name) => {
                write!(out, "\\{}", self.origin.as_ref().filter(|_| is_helper(name)).unwrap_or(name))
            }
            Kind::Char(c) => write!(out, "{c}"),
            Kind::Computed(value) => match &value.number {
                Some(number) => write!(out, "{number}"),
                None => write!(out, "{}", value.latex),
            },
        }
    }
}

pub fn tokenize(latex: &str, computed: &[Computed]) -> Result<Vec<Token>> {
    let length = computed.iter().fold(latex.len(), |length, value| length - value.range.len() + value.latex.len());
    if length > MAX_BYTES {
        return Err(MathError::new(
            0..latex.len(),
            format!("the formula is longer than the limit of {MAX_BYTES} bytes"),
        ));
    }
    let mut tokens = Vec::with_capacity(length);
    let (mut at, mut in_comment) = (0, false);
    for value in computed {
        in_comment = stretch(latex, at..value.range.start, in_comment, &mut tokens)?;
        if !in_comment {
            tokens.push(Token::new(Kind::Computed(value.clone().into()), value.range.clone()));
        }
        at = value.range.end;
    }
    stretch(latex, at..latex.len(), in_comment, &mut tokens)?;
    Ok(tokens)
}

/// Whether a command is one that only built-in LaTeX can name, such as `\@fenced`.
pub fn is_helper(name: &str) -> bool {
    name.len() > 1 && name.starts_with('@')
}

/// As `tokenize`, but `\@` and the letters after it are one command.
pub fn tokenize_built_in(latex: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::<Token>::new();
    for token in tokenize(latex, &[])? {
        match (tokens.last_mut().map(|last| &mut last.kind), &token.kind) {
            (Some(Kind::Command(name)), Kind::Char(c)) if name.starts_with('@') && c.is_ascii_alphabetic() => {
                *name = format!("{name}{c}").into();
            }
            _ => tokens.push(token),
        }
    }
    Ok(tokens)
}

/// Adds the tokens of a stretch with no computed value in it, and tells whether it ends inside a comment.
fn stretch(whole: &str, range: Range<usize>, mut in_comment: bool, tokens: &mut Vec<Token>) -> Result<bool> {
    let (latex, mut at) = (&whole[..range.end], range.start);
    let blanks_from = |at: usize| latex.len() - at - latex[at..].trim_start().len();
    while let Some(c) = latex[at..].chars().next() {
        if in_comment {
            in_comment = c != '\n';
            at += if in_comment { c.len_utf8() } else { blanks_from(at) };
            continue;
        }
        let (kind, length, skipped) = match c {
            '%' => {
                let after_value = range.start > 0 && latex[range.start..at].trim_matches([' ', '\t']).is_empty();
                check_comment(whole, at, after_value)?;
                in_comment = true;
                continue;
            }
            '\\' => {
                let name = command_name(&latex[at + 1..])
                    .ok_or_else(|| MathError::new(at..at + 1, "this backslash starts no command"))?;
                let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic());
                let kind = Kind::Command(if name.trim().is_empty() { " " } else { name }.into());
                (kind, 1 + name.len(), if is_word { blanks_from(at + 1 + name.len()) } else { 0 })
            }
            _ if c.is_whitespace() => (Kind::Char(' '), blanks_from(at), 0),
            _ if c.is_control() => {
                let message = format!("the formula holds the control character U+{:04X}", u32::from(c));
                return Err(MathError::new(at..at + c.len_utf8(), message)
                    .hint("in a TOML or Python string, write LaTeX with doubled backslashes"));
            }
            _ => (Kind::Char(c), c.len_utf8(), 0),
        };
        tokens.push(Token::new(kind, at..at + length));
        at += length + skipped;
    }
    Ok(in_comment)
}

/// The letters at the start of `text`, or else its first character.
fn command_name(text: &str) -> Option<&str> {
    let letters = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    Some(&text[..letters.max(text.chars().next()?.len_utf8())])
}

/// Refuses a `%` that more likely means per cent, since a comment would silently take the rest of the line.
fn check_comment(latex: &str, at: usize, after_value: bool) -> Result<()> {
    if latex[at..].contains('\n') && !after_value && !latex[..at].ends_with(|c: char| c.is_ascii_digit()) {
        return Ok(());
    }
    Err(MathError::new(at..at + 1, "`%` starts a comment, which would hide what follows")
        .hint(r"write `\%` for per cent"))
}
