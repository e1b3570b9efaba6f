//! Turns a chapter's text and tags into a list of actions, and reports every fault that needs no findings.

use std::ops::Range;
use std::sync::Arc;

use super::expression::{Expression, Node};
use super::names::Names;
use super::parse::Parser;
use super::tags::{Malformed, Tag, opens_tag, read_tag, removed_range, word_length};
use super::{Action, Fork, Item, Template};
use crate::document::printed::Origin;
use crate::source::{Diagnostics, Error, Result, Source, Span, closest, did_you_mean};

const STATEMENTS: [&str; 10] =
    ["if", "elif", "else", "endif", "for", "endfor", "set", "set_global", "break", "continue"];

const MAX_NESTING: usize = 100;

struct Reader<'a> {
    source: &'a Arc<Source>,
    sink: &'a Diagnostics,
    names: Names<'a>,
    items: Vec<Item>,
    open: Vec<Block>,
    open_raw: Option<Span>,
    /// Past a statement that could not be read, it is unknown what is nested in what, and what guards what.
    is_understood: bool,
    has_runs: bool,
}

/// An `if` or a `for` whose end has not come yet.
struct Block {
    word: &'static str,
    span: Span,
    /// The indices of its `if` and each `elif`, or of its `for`.
    forks: Vec<usize>,
    has_else: bool,
    is_inside_loop: bool,
}

impl Template {
    /// Nothing is a tag in the sorted ranges `verbatim`. Those of `inline_code` are sorted too.
    pub fn read(
        source: &Arc<Source>,
        verbatim: &[Range<usize>],
        inline_code: &[Range<usize>],
        run_names: &[&str],
        sink: &Diagnostics,
    ) -> Self {
        let names = Names::new(run_names);
        let mut reader = Reader {
            source,
            sink,
            names,
            items: Vec::new(),
            open: Vec::new(),
            open_raw: None,
            is_understood: true,
            has_runs: !run_names.is_empty(),
        };
        let text = source.text.as_str();
        let (mut stretch_start, mut at) = (0, 0);
        while let Some(found) = text[at..].find(['{', '`']) {
            at += found;
            if let Ok(index) = inline_code.binary_search_by_key(&at, |code| code.start) {
                reader.text(stretch_start..at);
                reader.push(Action::Code(inline_code[index].clone()), None);
                (stretch_start, at) = (inline_code[index].end, inline_code[index].end);
                continue;
            }
            let next_verbatim = verbatim.get(verbatim.partition_point(|range| range.end <= at));
            if let Some(range) = next_verbatim.filter(|range| range.contains(&at)) {
                at = text.ceil_char_boundary(range.end);
                continue;
            }
            match reader.tag_at(at) {
                Ok(tag) => {
                    let removed = removed_range(text, &tag);
                    reader.text(stretch_start..removed.start);
                    (stretch_start, at) = (removed.end, removed.end);
                    reader.tag(&tag);
                }
                Err(end) => at = end,
            }
        }
        reader.text(stretch_start..text.len());
        reader.finish()
    }
}

impl Reader<'_> {
    /// The tag at the brace at `at`, or else where to go on looking.
    fn tag_at(&mut self, at: usize) -> std::result::Result<Tag, usize> {
        let source = self.source;
        let text = &source.text[at..];
        if self.open_raw.is_some()
            && !(text.starts_with("{%") && text[2..].trim_start_matches('-').trim_start().starts_with("endraw"))
        {
            return Err(at + 1);
        }
        let read = match self.cramped(at) {
            Some(error) => {
                let end = read_tag(source, at).map_or_else(|malformed| malformed.end, |tag| tag.span.range.end);
                Err(Malformed { error, end })
            }
            None if opens_tag(text) && !self.is_another_tools(at) => read_tag(source, at),
            None => return Err(at + 1),
        };
        read.map_err(|Malformed { error, end }| {
            self.sink.error(error);
            if text.starts_with("{%") {
                self.lose_track(&source.text[at..end]);
            }
            end
        })
    }

    /// In a text that was written for Quarto or Jupyter, braces are a tag only if they name something of ours.
    fn is_another_tools(&self, at: usize) -> bool {
        if !self.source.is_forgiven() {
            return false;
        }
        let Ok(tag) = read_tag(self.source, at) else {
            let inside = self.source.text[at + 2..].trim_start_matches(['-', ' ']);
            return !self.names.is_run(&inside[..word_length(inside)]);
        };
        let words = || (0..tag.tokens.len()).map(|index| tag.word(index));
        let is_latex = words().any(|word| word == "\\");
        let is_ours = match tag.prints {
            true => {
                words().any(|word| self.names.is_run(word) || self.names.is_variable(word))
                    || self.has_runs && tag.word(1) == "."
            }
            false => STATEMENTS.iter().chain(&["raw", "endraw"]).any(|known| *known == tag.word(0)),
        };
        if !is_ours && !is_latex {
            self.sink.warn(tag.span.error("this names no run, so it is printed as it is"));
        }
        !is_ours || is_latex
    }

    /// A tag typed without its space would be printed as it stands, in place of the number.
    fn cramped(&self, at: usize) -> Option<Error> {
        let (opener, after) = self.source.text[at..].split_at_checked(2)?;
        let name = after.strip_prefix('-').unwrap_or(after);
        let (word, rest) = name.split_at(word_length(name));
        let is_cramped = match opener {
            "{{" if self.names.is_variable(word) => {
                rest.trim_start_matches(' ').starts_with("}}") || rest.starts_with(['[', '.'])
            }
            "{{" => self.names.is_run(word) && rest.strip_prefix('.').is_some_and(|rest| word_length(rest) > 0),
            "{%" => STATEMENTS.contains(&word),
            _ => false,
        };
        is_cramped.then(|| {
            let span = self.source.span(at..self.source.text.len() - rest.len());
            span.error(format!("a tag needs a space after `{opener}`")).hint(format!("write `{opener} {word}…`"))
        })
    }

    /// Gives up on a statement. Later tags may use what it meant to declare.
    fn lose_track(&mut self, statement: &str) {
        self.is_understood = false;
        self.declare_all(statement);
    }

    fn declare_all(&mut self, statement: &str) {
        for word in statement.split(|c: char| !(c.is_alphanumeric() || c == '_')) {
            if !word.is_empty() && !self.names.is_run(word) {
                self.names.declare(word, Origin::Derived(Vec::new()));
            }
        }
    }

    fn push(&mut self, action: Action, expression: Option<Expression>) {
        self.items.push(Item { action, expression });
    }

    fn text(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.push(Action::Text(range), None);
        }
    }

    fn is_in_loop(&self) -> bool {
        self.open.last().is_some_and(|block| block.is_inside_loop || (block.word == "for" && !block.has_else))
    }

    fn expression(&mut self, parsed: Result<Node>) -> Option<Expression> {
        let is_in_loop = self.is_in_loop() || !self.is_understood;
        let resolved = parsed.and_then(|root| self.names.resolve(root, is_in_loop));
        self.sink.accept(resolved).filter(|_| self.is_understood)
    }

    /// Reports a statement that is out of place, unless that may be due to one that could not be read.
    fn misplaced(&self, error: Error) {
        if self.is_understood {
            self.sink.error(error);
        }
    }

    fn tag(&mut self, tag: &Tag) {
        let mut parser = Parser::new(tag, usize::from(!tag.prints), self.sink);
        match tag.word(0) {
            _ if tag.prints => {
                let expression = self.expression(parser.rest());
                self.push(Action::Print(tag.span.clone()), expression);
            }
            "raw" => self.open_raw = Some(tag.span.clone()),
            "endraw" if self.open_raw.is_none() => self.misplaced(tag.span.error("this `endraw` closes no `raw`")),
            "endraw" => self.open_raw = None,
            "set" | "set_global" => self.set(tag, parser),
            "for" => self.begin_loop(tag, parser),
            "if" => {
                let condition = self.expression(parser.rest());
                self.begin("if", tag, Action::If(fork(tag)), condition);
            }
            "elif" => {
                let condition = self.expression(parser.rest());
                self.alternative(tag, Some(Item { action: Action::If(fork(tag)), expression: condition }));
            }
            word if STATEMENTS.contains(&word) && tag.tokens.len() > 1 => {
                let hint = (word == "else" && tag.word(1) == "if").then(|| "write `elif`".to_owned());
                self.sink.error(tag.tokens[1].span.error(format!("nothing can follow `{word}`")).maybe_hint(hint));
                self.lose_track("");
            }
            "else" => self.alternative(tag, None),
            "endif" | "endfor" => self.end(tag),
            word @ ("break" | "continue") if !self.is_in_loop() => {
                self.misplaced(tag.span.error(format!("this `{word}` is not in a loop")));
            }
            "break" => self.push(Action::Break, None),
            "continue" => self.push(Action::Continue, None),
            word => {
                let error = tag.tokens[0].span.error(format!("`{word}` is not a statement that chapters can use"));
                self.sink.error(error.maybe_hint(did_you_mean(word, STATEMENTS)));
                if closest(word, STATEMENTS.iter().chain(&["end", "elseif"])).is_some() {
                    self.lose_track(tag.span.text());
                }
            }
        }
    }

    fn set(&mut self, tag: &Tag, mut parser: Parser) {
        let name = match parser.variable() {
            Ok(name) => name,
            Err(error) => return self.sink.error(error),
        };
        let equals = parser.expect("=").map_err(|error| error.hint("write `set NAME = VALUE`"));
        let expression = self.expression(equals.and_then(|()| parser.rest()));
        let origin = expression.as_ref().map_or(Origin::Derived(Vec::new()), |expression| expression.origin.clone());
        self.names.declare(&name, origin);
        self.push(Action::Set { name, is_global: tag.word(0) == "set_global" }, expression);
    }

    fn begin_loop(&mut self, tag: &Tag, mut parser: Parser) {
        let names = parser.loop_variables().map_err(|error| error.hint("a loop is written `for NAME in LIST`"));
        let list = self.expression(names.clone().and_then(|_| parser.rest()));
        let names = names.inspect_err(|_| self.declare_all(tag.span.text())).unwrap_or_default();
        for name in &names {
            let addresses = list.iter().flat_map(|list| list.origin.addresses());
            self.names.declare(name, Origin::Derived(addresses.cloned().collect()));
        }
        self.begin("for", tag, Action::For(fork(tag), names), list);
    }

    fn begin(&mut self, word: &'static str, tag: &Tag, action: Action, expression: Option<Expression>) {
        if self.open.len() == MAX_NESTING {
            self.misplaced(tag.span.error(format!("this is nested deeper than the limit of {MAX_NESTING} levels")));
            self.lose_track("");
        }
        let (span, is_inside_loop) = (tag.span.clone(), self.is_in_loop());
        self.open.push(Block { word, span, forks: vec![self.items.len()], has_else: false, is_inside_loop });
        self.push(action, expression);
    }

    /// Begins an `elif`, or with no `condition` an `else`.
    fn alternative(&mut self, tag: &Tag, condition: Option<Item>) {
        let Some(mut block) = self.open.pop_if(|block| !block.has_else && (block.word == "if" || condition.is_none()))
        else {
            let fault = match self.open.last() {
                Some(block) if block.has_else => "comes after an `else`",
                _ => "belongs to no `if`",
            };
            self.misplaced(tag.span.error(format!("this `{}` {fault}", tag.word(0))));
            return self.lose_track("");
        };
        self.end_branch(&block);
        block.has_else = condition.is_none();
        block.forks.extend(condition.is_some().then_some(self.items.len()));
        self.items.extend(condition);
        self.open.push(block);
    }

    /// Ends the body of the latest fork of `block`.
    fn end_branch(&mut self, block: &Block) {
        let index = block.forks[block.forks.len() - 1];
        self.push(if block.word == "for" { Action::Repeat } else { Action::Leave(index) }, None);
        let next = self.items.len();
        if let Action::If(fork) | Action::For(fork, _) = &mut self.items[index].action {
            fork.otherwise = next;
        }
    }

    fn end(&mut self, tag: &Tag) {
        let closer = tag.word(0);
        let left_open = self.open.iter().rev().take(MAX_NESTING).position(|block| block.word == &closer[3..]);
        for _ in 0..left_open.unwrap_or(0) {
            self.close_unclosed();
        }
        let Some(block) = self.open.pop() else {
            return self.misplaced(tag.span.error(format!("this `{closer}` closes nothing")));
        };
        if left_open.is_none() {
            let error =
                tag.span.error(format!("this `{closer}` ends the `{}` of line {}", block.word, block.span.line()));
            self.misplaced(error.hint(format!("write `end{}`", block.word)));
            self.lose_track("");
        }
        self.close(&block);
    }

    fn close(&mut self, block: &Block) {
        if !block.has_else {
            self.end_branch(block);
        }
        let end = self.items.len();
        for &index in &block.forks {
            if let Action::If(fork) | Action::For(fork, _) = &mut self.items[index].action {
                fork.end = end;
            }
        }
    }

    /// Where the innermost block was meant to end is unknown, so none of it will run.
    fn close_unclosed(&mut self) {
        let Some(block) = self.open.pop() else { return };
        let error = block.span.error(format!("this `{}` is never closed", block.word));
        self.misplaced(error.hint(format!("add `{{% end{} %}}`", block.word)));
        self.items[block.forks[0]].expression = None;
        self.close(&block);
    }

    fn finish(mut self) -> Template {
        if let Some(span) = self.open_raw.take() {
            self.misplaced(span.error("this `raw` is never closed").hint("add `{% endraw %}`"));
            self.lose_track("");
        }
        while !self.open.is_empty() {
            self.close_unclosed();
        }
        Template { items: self.items, is_understood: self.is_understood }
    }
}

/// A fork whose targets are filled in when its branch and its block end.
fn fork(tag: &Tag) -> Fork {
    Fork { statement: tag.span.clone(), otherwise: 0, end: 0 }
}
