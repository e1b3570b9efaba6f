//! The stream of tokens that the parser reads, with macros defined and expanded on the way.

mod definitions;
mod macros;

use std::sync::Arc;

pub use definitions::DEFINING_COMMANDS;
pub use macros::{Macros, built_in_names};

use super::tokens::{Kind, Token, is_helper, tokenize};
use super::{Computed, Result};
use macros::{Macro, Parameter, Part};

/// The most tokens that the macros of one formula may produce.
const MAX_EXPANSION: usize = 100_000;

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
        self.macros.names().chain(built_in_names().map(|name| name as &str))
    }

    /// The next token that is neither a macro nor a definition.
    pub fn next(&mut self) -> Result<Option<Token>> {
        self.next_keeping(|_| false)
    }

    /// As `next`, but a command that `is_kept` is not taken for a macro.
    fn next_keeping(&mut self, is_kept: impl Fn(&str) -> bool) -> Result<Option<Token>> {
        while let Some(token) = self.pending.pop() {
            let Some(name) = token.command().filter(|name| !is_kept(name)) else { return Ok(Some(token)) };
            if let Some(meaning) = self.macros.meaning(&token) {
                let expansion = self.expansion(&meaning, &token)?;
                self.put_back(expansion);
            } else if DEFINING_COMMANDS.contains(&name) {
                self.definition(&token)?;
            } else {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }

    pub fn next_raw(&mut self) -> Option<Token> {
        self.pending.pop()
    }

    /// The tokens to come, unexpanded.
    pub fn ahead(&self) -> impl Iterator<Item = &Token> + Clone {
        self.pending.iter().rev()
    }

    /// If the author defined the colour `name`, puts its model and value next.
    pub fn recall_colour(&mut self, name: &str, owner: &Token) -> Result<bool> {
        let Some(meaning) = self.macros.own(&definitions::colour_macro(name)).cloned() else { return Ok(false) };
        let expansion = self.expansion(&meaning, owner)?;
        self.put_back(expansion);
        Ok(true)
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
        let Some(meaning) = self.macros.meaning(&token) else { return Ok(token) };
        let mut expansion = self.expansion(&meaning, &token)?;
        let mut end = self.pending.len();
        // A built-in macro may leave its arguments to a helper.
        loop {
            self.put_back(expansion);
            let helper = self.pending.last().filter(|next| next.command().is_some_and(is_helper));
            let Some((meaning, helper)) = helper.and_then(|it| self.macros.meaning(it)).zip(helper.cloned()) else {
                break;
            };
            self.pending.pop();
            expansion = self.expansion(&meaning, &helper)?;
            end = end.min(self.pending.len());
        }
        self.pending.insert(end, token.replaced_by('}'));
        Ok(token.replaced_by('{'))
    }

    fn argument_token(&mut self, owner: &Token) -> Result<Token> {
        self.skip_spaces();
        self.pending
            .pop_if(|token| !token.ends_cell())
            .ok_or_else(|| owner.error(format!("`{owner}` lacks an argument")))
    }

    /// The argument of `owner` without its braces. Its macros are expanded, but for those that `is_kept`.
    pub fn expanded_argument(&mut self, owner: &Token, is_kept: impl Fn(&str) -> bool) -> Result<Vec<Token>> {
        let written = self.raw_argument(owner)?;
        self.put_back([owner.replaced_by('}')]);
        self.put_back(written);
        let (mut tokens, mut depth) = (Vec::new(), 0);
        while let Some(token) = self.next_keeping(&is_kept)?.filter(|token| depth > 0 || !token.is('}')) {
            depth += i32::from(token.is('{')) - i32::from(token.is('}'));
            tokens.push(token);
        }
        Ok(tokens)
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

    /// Takes the arguments of the macro that `name` calls, and gives what it stands for.
    fn expansion(&mut self, meaning: &Macro, name: &Token) -> Result<Vec<Token>> {
        let mut fitting = meaning.0.iter().map(|form| Ok(form.call(&self.pending)?.map(|call| (form, call))));
        let Some((form, call)) = fitting.find_map(Result::transpose).transpose()? else {
            let mut parameters = meaning.0.last().into_iter().flat_map(|form| &form.pattern);
            let fault = if parameters.all(|it| matches!(it, Parameter::Argument(_))) {
                "lacks an argument"
            } else {
                "is not followed by the brackets or signs that it expects"
            };
            return Err(name.error(format!("`{name}` {fault}")));
        };
        let taken: Vec<_> = self.pending.drain(self.pending.len() - call.length..).rev().collect();
        self.spend(1 + taken.iter().map(Token::weight).sum::<usize>(), name)?;
        let origin = name.origin.clone().or_else(|| name.command().map(Arc::from));
        let mut tokens = Vec::new();
        for part in &form.body {
            let start = tokens.len();
            match part {
                Part::Argument(number) => tokens.extend_from_slice(&taken[call.arguments[*number].clone()]),
                Part::Token(token) => {
                    tokens.push(Token { range: name.range.clone(), origin: origin.clone(), ..token.clone() });
                }
            }
            self.spend(tokens[start..].iter().map(Token::weight).sum::<usize>().max(1), name)?;
        }
        Ok(tokens)
    }

    /// Counts tokens that were not in the source.
    pub fn spend(&mut self, tokens: usize, call: &Token) -> Result<()> {
        self.expanded += tokens;
        if self.expanded <= MAX_EXPANSION {
            return Ok(());
        }
        let message = format!("macros expand to more than the limit of {MAX_EXPANSION} tokens");
        Err(call.error(message).hint("a macro may not use itself, directly or through others"))
    }
}
