//! The stream of tokens that the parser reads, with macros defined and expanded on the way.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use super::tokens::{Kind, Token, tokenize};
use super::{Computed, MathError, Result, parse};

/// The most tokens that the macros of one formula may produce.
const MAX_EXPANSION: usize = 100_000;

/// Commands that are defined by others, one a line: the name, then the body.
const STANDARD_MACROS: &str = include_str!("standard-macros.txt");

static STANDARD: LazyLock<HashMap<&str, Arc<Macro>>> = LazyLock::new(|| {
    let read = |line: &'static str| {
        let (name, body) = line.split_once(' ')?;
        Some((name, Arc::new(Macro::from_source(body.trim_start()).ok()?)))
    };
    STANDARD_MACROS.lines().filter_map(read).collect()
});

pub const DEFINING_COMMANDS: [&str; 5] = ["newcommand", "renewcommand", "providecommand", "def", "DeclareMathOperator"];

#[derive(Debug)]
struct Macro {
    arguments: usize,
    /// Makes the first argument optional.
    default: Option<Vec<Token>>,
    body: Vec<Token>,
}

impl Macro {
    fn from_source(source: &str) -> Result<Self> {
        let body = tokenize(source, &[])?;
        Ok(Self { arguments: highest_parameter(&body, 9)?, default: None, body })
    }
}

/// Also checks that the braces of `body` balance, and that no `#n` exceeds `declared`.
fn highest_parameter(body: &[Token], declared: usize) -> Result<usize> {
    let (mut highest, mut open) = (0, Vec::new());
    for (index, token) in body.iter().enumerate() {
        match token.kind {
            Kind::Char('{') => open.push(token),
            Kind::Char('}') if open.pop().is_none() => return Err(token.error("this `}` closes nothing")),
            Kind::Char('#') => {
                let number = body.get(index + 1).and_then(parameter_number).filter(|&number| number <= declared);
                highest = highest.max(number.ok_or_else(|| {
                    token.error("`#` must be followed by the number of one of the macro's arguments")
                })?);
            }
            _ => {}
        }
    }
    open.last().map_or(Ok(highest), |brace| Err(brace.error("this `{` is never closed")))
}

fn parameter_number(token: &Token) -> Option<usize> {
    match token.kind {
        Kind::Char(digit @ '1'..='9') => Some(digit as usize - '0' as usize),
        _ => None,
    }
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
        self.insert(name, Macro::from_source(body)?).map_err(|message| MathError::new(0..0, message))
    }

    fn insert(&mut self, name: &str, definition: Macro) -> std::result::Result<(), String> {
        if DEFINING_COMMANDS.contains(&name) {
            return Err(format!("`\\{name}` cannot be redefined"));
        }
        Arc::make_mut(&mut self.0).insert(name.to_owned(), Arc::new(definition));
        Ok(())
    }

    fn get(&self, name: &str) -> Option<Arc<Macro>> {
        self.0.get(name).or_else(|| STANDARD.get(name)).cloned()
    }
}

pub struct Input<'a> {
    /// The next token is last.
    pending: Vec<Token>,
    macros: &'a mut Macros,
    expanded: usize,
}

impl<'a> Input<'a> {
    pub fn new(latex: &str, computed: &[Computed], macros: &'a mut Macros) -> Result<Self> {
        let mut pending = tokenize(latex, computed)?;
        pending.reverse();
        Ok(Self { pending, macros, expanded: 0 })
    }

    pub fn macro_names(&self) -> impl Iterator<Item = &str> {
        let standard = STANDARD_MACROS.lines().filter_map(|line| line.split(' ').next());
        self.macros.0.keys().map(String::as_str).chain(standard.map(|name| name as &str))
    }

    /// The next token that is neither a macro nor a definition.
    pub fn next(&mut self) -> Result<Option<Token>> {
        while let Some(token) = self.pending.pop() {
            if token.command().is_some_and(|name| DEFINING_COMMANDS.contains(&name)) {
                self.definition(&token)?;
            } else if let Some(expansion) = self.expansion(&token)? {
                self.put_back(expansion);
            } else {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    /// As `next`, past white space.
    pub fn next_visible(&mut self) -> Result<Option<Token>> {
        loop {
            match self.next()? {
                Some(token) if token.is(' ') => {}
                other => return Ok(other),
            }
        }
    }

    pub fn put_back(&mut self, tokens: impl IntoIterator<Item = Token, IntoIter: DoubleEndedIterator>) {
        self.pending.extend(tokens.into_iter().rev());
    }

    /// Takes the next token if it is `c`, with no white space before it.
    pub fn take(&mut self, c: char) -> Option<Token> {
        self.pending.pop_if(|token| token.is(c))
    }

    /// Takes the `*` of a starred command, if one follows.
    pub fn star(&mut self) -> bool {
        self.take('*').is_some()
    }

    pub fn skip_spaces(&mut self) {
        while self.take(' ').is_some() {}
    }

    /// The first token of the argument of `owner`. A macro counts as a group, so that all of it is the argument.
    pub fn argument_start(&mut self, owner: &Token) -> Result<Token> {
        let token = self.argument_token(owner)?;
        let Some(expansion) = self.expansion(&token)? else { return Ok(token) };
        self.put_back([token.replaced_by('}')]);
        self.put_back(expansion);
        Ok(token.replaced_by('{'))
    }

    fn argument_token(&mut self, owner: &Token) -> Result<Token> {
        self.skip_spaces();
        let ends_row = |token: &Token| token.is('}') || token.is('&') || token.command() == Some("\\");
        self.pending.pop_if(|token| !ends_row(token)).ok_or_else(|| owner.error(format!("`{owner}` lacks an argument")))
    }

    /// The argument of `owner`, unexpanded and without its braces.
    pub fn raw_argument(&mut self, owner: &Token) -> Result<Vec<Token>> {
        let first = self.argument_token(owner)?;
        if first.is('{') { self.until('}', &first) } else { Ok(vec![first]) }
    }

    /// An argument in square brackets, if one follows.
    pub fn raw_option(&mut self) -> Result<Option<Vec<Token>>> {
        self.skip_spaces();
        self.take('[').map(|open| self.until(']', &open)).transpose()
    }

    /// The tokens before the first `close` outside braces.
    pub fn until(&mut self, close: char, open: &Token) -> Result<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        while let Some(token) = self.pending.pop() {
            match token.kind {
                Kind::Char(c) if c == close && depth == 0 => return Ok(tokens),
                Kind::Char('}') if depth == 0 => break,
                Kind::Char('{') => depth += 1,
                Kind::Char('}') => depth -= 1,
                _ => {}
            }
            tokens.push(token);
        }
        Err(open.error(format!("this `{open}` is never closed")))
    }

    /// What `call` stands for, if it is a macro.
    fn expansion(&mut self, call: &Token) -> Result<Option<Vec<Token>>> {
        let Kind::Command(name) = &call.kind else { return Ok(None) };
        let Some(definition) = self.macros.get(name) else { return Ok(None) };
        let origin = call.origin.clone().or_else(|| Some(Arc::clone(name)));
        let at_call =
            |token: &Token| Token { kind: token.kind.clone(), range: call.range.clone(), origin: origin.clone() };
        let mut arguments = Vec::new();
        if let Some(default) = &definition.default {
            arguments.push(self.raw_option()?.unwrap_or_else(|| default.iter().map(at_call).collect()));
        }
        while arguments.len() < definition.arguments {
            arguments.push(self.raw_argument(call)?);
        }
        self.spend(1 + arguments.iter().flatten().map(Token::weight).sum::<usize>(), call)?;
        let (mut tokens, mut body) = (Vec::new(), definition.body.iter());
        while let Some(token) = body.next() {
            let number = if token.is('#') { body.next().and_then(parameter_number) } else { None };
            let argument = number.map(|number| &arguments[number - 1]);
            self.spend(argument.map_or(token.weight(), |tokens| tokens.iter().map(Token::weight).sum()).max(1), call)?;
            match argument {
                Some(argument) => tokens.extend_from_slice(argument),
                None => tokens.push(at_call(token)),
            }
        }
        Ok(Some(tokens))
    }

    fn spend(&mut self, tokens: usize, call: &Token) -> Result<()> {
        self.expanded += tokens;
        if self.expanded <= MAX_EXPANSION {
            return Ok(());
        }
        let message = format!("macros expand to more than the limit of {MAX_EXPANSION} tokens");
        Err(call.error(message).hint("a macro may not use itself, directly or through others"))
    }

    fn definition(&mut self, command: &Token) -> Result<()> {
        let starred = self.star();
        let mut named = self.raw_argument(command)?;
        named.retain(|token| !token.is(' '));
        let [Token { kind: Kind::Command(name), .. }] = &named[..] else {
            return Err(command.error(format!("`{command}` needs the name of a command, such as `\\norm`")));
        };
        let (arguments, default) = match command.command() {
            Some("def") => (self.parameter_text(command)?, None),
            Some("DeclareMathOperator") => (0, None),
            _ => (self.argument_count(command)?, self.raw_option()?),
        };
        let mut body = self.raw_argument(command)?;
        highest_parameter(&body, arguments)?;
        if command.command() == Some("DeclareMathOperator") {
            let head = tokenize(if starred { r"\operatorname*{" } else { r"\operatorname{" }, &[])?;
            body = head.into_iter().chain(body).chain([command.replaced_by('}')]).collect();
        }
        if command.command() == Some("providecommand") && (self.macros.get(name).is_some() || parse::is_built_in(name))
        {
            return Ok(());
        }
        self.macros.insert(name, Macro { arguments, default, body }).map_err(|message| named[0].error(message))
    }

    /// The `[2]` of a `\newcommand`.
    fn argument_count(&mut self, command: &Token) -> Result<usize> {
        let Some(option) = self.raw_option()? else { return Ok(0) };
        let count = option.iter().map(Token::to_string).collect::<String>().trim().parse().ok();
        count.filter(|&count| count <= 9).ok_or_else(|| command.error("a macro takes from 0 to 9 arguments"))
    }

    /// The `#1#2` of a `\def`.
    fn parameter_text(&mut self, command: &Token) -> Result<usize> {
        let mut count = 0;
        let mut in_order = true;
        while self.take('#').is_some() {
            count += 1;
            in_order &= self.pending.pop().as_ref().and_then(parameter_number) == Some(count);
        }
        self.skip_spaces();
        if in_order && self.pending.last().is_some_and(|token| token.is('{')) {
            return Ok(count);
        }
        Err(command.error(r"`\def` takes only plain arguments, as in `\def\pair#1#2{(#1, #2)}`"))
    }
}
