//! Blocks of code, and `:::` blocks.

use std::ops::Range;

use itertools::Itertools;

use super::atoms::run_length;
use super::lines::{CODE_INDENT, Line, Reader};
use super::log::Log;
use super::notebook::CODE_MARK;
use super::tree::{AttributeList, Block};
use super::{Text, foreign, leaks};
use crate::source::Flavour;

/// The backticks or tildes with which `text` opens a block of code.
pub fn code_fence(text: &str) -> Option<&str> {
    let length = run_length(text, b'`').max(run_length(text, b'~'));
    (length >= 3 && !(text.starts_with('`') && text[length..].contains('`'))).then(|| &text[..length])
}

/// Whether nothing but colons and a comment is left on a fence's line.
fn is_spent(text: &str) -> bool {
    let rest = text.trim_start_matches(|c: char| c == ':' || c.is_whitespace()).trim_end();
    rest.is_empty() || rest.starts_with("<!--") && rest.ends_with("-->")
}

pub fn is_div_closer(line: Line) -> bool {
    line.indent() < CODE_INDENT && line.content().starts_with(":::") && is_spent(line.content())
}

impl<'a> Reader<'a> {
    pub fn indented_code(&mut self, first: Line<'a>) -> Block {
        let after = self.lines_after(first).take_while(|line| line.is_blank() || line.indent() >= CODE_INDENT);
        let mut lines = std::iter::once(first).chain(after).collect_vec();
        while lines.pop_if(|line| line.is_blank()).is_some() {}
        let last = *lines.last().unwrap_or(&first);
        self.pass(last);
        let (text, span) = (self.code(&lines, CODE_INDENT), self.text.span(first.trimmed().at..last.end()));
        leaks::check_indented_code(&text, &mut self.log);
        self.log.verbatim.push(span.range.clone());
        Block::Code { language: String::new(), attributes: None, text, span }
    }

    pub fn fenced_code(&mut self, first: Line<'a>) -> Block {
        let fence = code_fence(first.content()).unwrap_or_default();
        let closes = |line: &Line| {
            let content = line.content().trim_end();
            line.indent() < CODE_INDENT && content.starts_with(fence) && code_fence(content) == Some(content)
        };
        let lines = self.lines_after(first).take_while(|line| !self.is_cell_break(*line));
        let mut lines = lines.take_while_inclusive(|line| !closes(line)).collect_vec();
        let last = *lines.last().unwrap_or(&first);
        self.pass(last);
        let span = self.text.span(first.trimmed().at..last.end());
        let is_closed = lines.pop_if(|line| closes(line)).is_some();
        let (info, text) = (first.trimmed().skip(fence.len()).content_range(), self.code(&lines, first.indent()));
        let may_be_cell =
            is_closed && (self.text.flavour() != Flavour::Jupyter || self.text[..first.at].ends_with(CODE_MARK));
        if let Some(defaults) = self.log.cell_options.clone().filter(|_| may_be_cell)
            && let Some(cell) = self.cell(&self.text.slice(info.clone()), &text, defaults, &span)
        {
            // A cell may well print Markdown.
            leaks::check_fenced_code(&text, "markdown", fence, &mut self.log);
            return Block::Cell(cell);
        }
        self.log.verbatim.push(span.range.clone());
        let (language, attributes) = self.code_info(info);
        attributes.iter().for_each(|list| leaks::check_attribute_values(list, &mut self.log));
        if is_closed {
            leaks::check_fenced_code(&text, &language, fence, &mut self.log);
        } else {
            let error = span.error("this code block is never closed").hint("end it with a fence like its first");
            if self.line.is_none() || leaks::may_hide(&text) {
                self.log.error(error)
            } else {
                self.log.fault(error)
            }
            self.is_cut_short |= self.line.is_none();
        }
        Block::Code { language, attributes, text, span }
    }

    fn code(&self, lines: &[Line], indent: usize) -> Text {
        let mut code = self.text.fresh();
        lines.iter().for_each(|line| self.push_code(&mut code, line.unindented(indent)));
        code.slice(0..code.len().saturating_sub(1))
    }

    /// The language and attributes in `python`, `{.python #id}`, `python {#id}` or `python key="value"`.
    fn code_info(&mut self, range: Range<usize>) -> (String, Option<AttributeList>) {
        let info = self.text.slice(range);
        let word = info.split([' ', '\t', '{', ',']).next().unwrap_or_default().trim_start_matches('.');
        let rest = info.trim_start_matches('.')[word.len()..].trim_start();
        let at = info.len() - rest.len();
        let read = AttributeList::read(&info, at).or_else(|| AttributeList::read_bare(&info, at..info.len()));
        match read.filter(|(_, end)| info[*end..].trim().is_empty()) {
            Some((mut list, _)) => {
                let names_language = word.is_empty()
                    && list.classes.first().is_some_and(|name| !name.split('.').any(leaks::is_hiding_class));
                let language = if names_language { list.classes.remove(0).to_string() } else { word.to_owned() };
                (language, Some(list))
            }
            None => {
                if !rest.trim().is_empty() {
                    foreign::check_code_info(&info, &mut self.log);
                }
                let language = info.trim_start_matches(['{', '.']).split([' ', '}', ',']).next();
                (language.unwrap_or_default().to_owned(), None)
            }
        }
    }

    pub fn div(&mut self, line: Line<'a>) -> Option<Block> {
        let span = self.span(line);
        if is_div_closer(line) {
            self.pass(line);
            self.stray_closers.push(span);
            return None;
        }
        let attributes = self.div_attributes(line);
        leaks::check_attribute_values(&attributes, &mut self.log);
        let blocks = self.deeper(line, |reader| reader.blocks(true));
        match self.current() {
            Some(closer) => self.pass_fence(closer, closer.at),
            None => self.unclosed_divs.push(span),
        }
        Some(Block::Div { attributes, blocks })
    }

    /// Goes on after a fence's line, of which all from `from` on is no text.
    fn pass_fence(&mut self, line: Line, from: usize) {
        self.log.verbatim.extend((from < line.end()).then(|| self.text.span(from..line.end()).range));
        self.pass(line);
    }

    fn div_attributes(&mut self, line: Line<'a>) -> AttributeList {
        let rest = line.content().trim_start_matches([':', ' ', '\t']);
        let (at, span) = (line.end() - rest.len(), self.span(line));
        let word = at..at + rest.find([' ', '\t', ':', '{']).unwrap_or(rest.len());
        let bare = AttributeList { classes: vec![self.text.slice(word.clone())], ..AttributeList::empty(span.clone()) };
        // `::: {}` only groups its blocks, as for one cell of a layout.
        let empty = rest.starts_with("{}").then(|| (AttributeList::empty(span.clone()), at + 2));
        let (attributes, end) = AttributeList::read(self.text, at).or(empty).unwrap_or((bare, word.end));
        let last = self.lines_from(Some(line)).find(|last| last.end() >= end).unwrap_or(line);
        if is_spent(&self.text[end..last.end()]) {
            self.pass_fence(last, end);
            return attributes;
        }
        self.pass(line);
        if !foreign::check_directive(&self.text.slice(at..line.end()), &mut self.log) {
            let error = span.error("cannot read this block's attributes");
            let error = error.hint("write `::: {.solution}` or `::: {#exr-name}`, alone on its line");
            if leaks::may_hide(line.rest) { self.log.error(error) } else { self.log.fault(error) }
        }
        AttributeList::empty(span)
    }

    /// An opener and a later closer that both lack a partner are one fault.
    pub fn report_unpaired_fences(&mut self) {
        self.unclosed_divs.sort_by_key(|opener| opener.range.start);
        // In a chapter that hides something, one fence too many may be what ends that too soon.
        let report =
            if leaks::hides(self.text) || self.text.contains("::: solution") { Log::error } else { Log::fault };
        let mut openers = self.unclosed_divs.iter().peekable();
        for closer in &self.stray_closers {
            report(
                &mut self.log,
                match openers.next_if(|opener| opener.range.start < closer.range.start) {
                    Some(_) => closer
                        .error("this `:::` is not level with its partner")
                        .hint("indent both fences alike, in the same list item or quote"),
                    None => closer.error("this `:::` closes no block").hint("a block opens with `::: {.name}`"),
                },
            );
        }
        for opener in openers.filter(|_| !self.is_cut_short) {
            report(&mut self.log, opener.error("this `:::` block is never closed").hint("end it with a line of `:::`"));
        }
    }
}
