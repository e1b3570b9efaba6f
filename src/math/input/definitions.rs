//! The commands that define macros.

use super::Input;
use super::macros::{Form, Macro, Parameter, Part, is_latex_macro, parameter_number, parts};
use crate::math::tokens::{Kind, Token};
use crate::math::{Result, parse};

pub const DEFINING_COMMANDS: [&str; 13] = [
    "newcommand",
    "renewcommand",
    "providecommand",
    "DeclareRobustCommand",
    "def",
    "gdef",
    "let",
    "definecolor",
    "DeclareMathOperator",
    "DeclarePairedDelimiter",
    "DeclarePairedDelimiterX",
    "DeclarePairedDelimiterXPP",
    "DeclareSIUnit",
];

/// The number of the argument that holds a paired delimiter's size. No author can write `#0`.
const SIZE: usize = 0;

/// A defined colour is kept as a macro, under a name that no author can type.
pub fn colour_macro(name: &str) -> String {
    format!("@colour {name}")
}

/// The built-in `latex`, as part of a body.
fn fixed(latex: &str, command: &Token) -> Result<Vec<Part>> {
    Ok(command.spelling(latex)?.into_iter().map(Part::Token).collect())
}

fn replaced(body: &[Part], is_replaced: impl Fn(&Part) -> bool, by: &[Part]) -> Vec<Part> {
    body.iter().flat_map(|part| if is_replaced(part) { by } else { std::slice::from_ref(part) }).cloned().collect()
}

impl Input<'_> {
    pub(super) fn definition(&mut self, command: &Token) -> Result<()> {
        let (kind, starred) = (command.command().unwrap_or_default(), self.star());
        let mut named = self.raw_argument(command)?;
        named.retain(|token| !token.is(' '));
        let name = match &named[..] {
            _ if kind == "definecolor" => colour_macro(&named.iter().map(Token::to_string).collect::<String>()),
            [Token { kind: Kind::Command(name), .. }] => name.to_string(),
            _ => return Err(command.error(format!("`{command}` needs the name of a command, such as `\\norm`"))),
        };
        let forms = match kind {
            "let" => self.alias(command)?,
            "def" | "gdef" => vec![self.delimited_form(command)?],
            "definecolor" => {
                let (model, value) = (self.body(command, 0)?, self.body(command, 0)?);
                let body = [fixed("[", command)?, model, fixed("]{", command)?, value, fixed("}", command)?];
                vec![Form::plain([], body.concat())]
            }
            "DeclareMathOperator" => {
                let head = fixed(if starred { r"\operatorname*{" } else { r"\operatorname{" }, command)?;
                vec![Form::plain([], [head, self.body(command, 0)?, fixed("}", command)?].concat())]
            }
            _ if kind.starts_with("DeclarePairedDelimiter") => self.paired_delimiter(kind, command)?,
            _ => self.new_command(command)?,
        };
        let is_taken = self.macros.own(&name).is_some() || is_latex_macro(&name) || parse::is_built_in(&name);
        if !(kind == "providecommand" && is_taken) {
            self.macros.insert(&name, Macro(forms));
        }
        Ok(())
    }

    fn body(&mut self, command: &Token, arguments: usize) -> Result<Vec<Part>> {
        parts(&self.raw_argument(command)?, arguments)
    }

    fn new_command(&mut self, command: &Token) -> Result<Vec<Form>> {
        let (count, default) = (self.argument_count(command)?, self.raw_option()?);
        let body = self.body(command, count)?;
        let Some(default) = default else { return Ok(vec![Form::plain(1..=count, body)]) };
        let is_first = |part: &Part| matches!(part, Part::Argument(1));
        self.spend(default.len() * body.iter().filter(|part| is_first(part)).count(), command)?;
        let without = Form::plain(2..=count, replaced(&body, is_first, &parts(&default, 0)?));
        let mut with = Form::plain(2..=count, body);
        with.pattern.insert(0, Parameter::Bracketed(1, '[', ']'));
        Ok(vec![with, without])
    }

    /// The `[2]` of a `\newcommand`.
    fn argument_count(&mut self, command: &Token) -> Result<usize> {
        let Some(option) = self.raw_option()? else { return Ok(0) };
        let count = option.iter().map(Token::to_string).collect::<String>().trim().parse().ok();
        count.filter(|&count| count <= 9).ok_or_else(|| command.error("a macro takes from 0 to 9 arguments"))
    }

    /// The `(#1, #2){…}` of a `\def`.
    fn delimited_form(&mut self, command: &Token) -> Result<Form> {
        let (mut pattern, mut count) = (Vec::new(), 0);
        while let Some(token) = self.pending.pop_if(|token| !token.is('{') && !token.is('}')) {
            let last = pattern.last_mut();
            match (token.kind, last) {
                (Kind::Char('#'), _) => {
                    count += 1;
                    if self.pending.pop().as_ref().and_then(parameter_number) != Some(count) {
                        return Err(command.error(format!("`{command}` must number its arguments in order, from `#1`")));
                    }
                    pattern.push(Parameter::Argument(count));
                }
                (Kind::Char(' '), _) if self.pending.last().is_some_and(|next| next.is('{')) => {}
                (kind, Some(last @ Parameter::Argument(_))) => *last = Parameter::Until(count, kind),
                (Kind::Char(' '), _) => {}
                (kind, _) => pattern.push(Parameter::Literal(kind)),
            }
        }
        Ok(Form { pattern, body: self.body(command, count)? })
    }

    /// `\let` copies what a command means now, so that the command itself may then be redefined.
    fn alias(&mut self, command: &Token) -> Result<Vec<Form>> {
        self.skip_spaces();
        self.take('=');
        self.skip_spaces();
        let target = self.pending.pop_if(|token| !token.is('{') && !token.is('}'));
        let target = target.ok_or_else(|| command.error(r"`\let` needs two commands, as in `\let\eps\varepsilon`"))?;
        let Some(meaning) = self.macros.meaning(&target) else {
            return Ok(vec![Form::plain([], vec![Part::Token(Token { is_primitive: true, ..target })])]);
        };
        self.spend(meaning.0.iter().map(|form| form.body.len()).sum(), command)?;
        Ok(meaning.0.clone())
    }

    /// As in mathtools: the delimiters keep their size, grow after `*`, or take the size in `[\big]`.
    fn paired_delimiter(&mut self, kind: &str, command: &Token) -> Result<Vec<Form>> {
        let (has_body, has_sides) = (kind != "DeclarePairedDelimiter", kind.ends_with("PP"));
        let count = if has_body { self.argument_count(command)? } else { 1 };
        let mut read = |present: bool| if present { self.body(command, count) } else { Ok(Vec::new()) };
        let (before, open, close, after) = (read(has_sides)?, read(true)?, read(true)?, read(has_sides)?);
        let body = if has_body { read(true)? } else { vec![Part::Argument(1)] };
        let form = |start: Option<Parameter>, helper: &str, size: &[Part]| {
            let is_size = |part: &Part| matches!(part, Part::Token(token) if token.command() == Some("delimsize"));
            let mut call = [before.clone(), fixed(helper, command)?].concat();
            for argument in [size, &open, &close, &replaced(&body, is_size, size)] {
                call.extend([&fixed("{", command)?, argument, &fixed("}", command)?].concat());
            }
            let mut form = Form::plain(1..=count, [call, after.clone()].concat());
            form.pattern.splice(0..0, start);
            Ok(form)
        };
        Ok(vec![
            form(Some(Parameter::Literal(Kind::Char('*'))), r"\@grown", &fixed(r"\middle", command)?)?,
            form(Some(Parameter::Bracketed(SIZE, '[', ']')), r"\@sized", &[Part::Argument(SIZE)])?,
            form(None, r"\@sized", &[])?,
        ])
    }
}
