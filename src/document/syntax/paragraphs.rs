//! Finds the end of a paragraph, and what the paragraph turns out to be: a heading, a term or a link's definition.

use itertools::Itertools;

use super::atoms::{Atom, Reach, Scanner};
use super::blocks::Start;
use super::fences::code_fence;
use super::lines::{CODE_INDENT, Line, Reader};
use super::lists::definition_marker;
use super::tree::{Block, Inline};
use super::{Text, addresses, foreign, html, inlines};

/// How many lines ahead the end of a formula is looked for.
const MAX_FORMULA_LINES: usize = 2000;

/// The same for `\[`, which is more often an escaped bracket.
const MAX_BRACKET_LINES: usize = 50;

impl<'a> Reader<'a> {
    pub fn inlines(&mut self, text: &Text) -> Vec<Inline> {
        inlines::read(text, self.depth, false, &mut self.log)
    }

    /// For text that is no block's, such as a cell's caption.
    pub fn phrase(&mut self, text: &Text) -> Vec<Inline> {
        html::pair(self.inlines(text), &mut Vec::new(), &mut self.log)
    }

    pub fn paragraph(&mut self, first: Line<'a>, blocks: &mut Vec<Block>) {
        if self.caption(first, blocks) {
            return;
        }
        let text = addresses::take_definitions(self.paragraph_text(first), &mut self.log);
        if text.is_empty() {
            return;
        }
        foreign::check_lines(&text, &mut self.log);
        if let Some((line, level)) = self.current().and_then(|line| Some((line, underline_level(line)?))) {
            self.pass(line);
            return blocks.push(Block::Heading { level, content: self.inlines(&text), span: text.whole_span() });
        }
        let content = self.inlines(&text);
        let meaning = if text.contains('\n') { None } else { self.meaning() };
        match (meaning, blocks.last_mut()) {
            (Some(meaning), Some(Block::Definitions(entries))) => entries.push((content, meaning)),
            (Some(meaning), _) => blocks.push(Block::Definitions(vec![(content, meaning)])),
            (None, _) => blocks.push(Block::Paragraph(content)),
        }
    }

    pub fn paragraph_text(&mut self, first: Line<'a>) -> Text {
        let (mut text, mut settled) = (self.text.slice(first.content_range()), 0);
        self.pass(first);
        loop {
            if let Some(line) = self.line.filter(|line| !self.interrupts(*line, &text)) {
                text.push_line(self.text, line.content_range());
                self.pass(line);
            } else if let Some(end) = self.close_atom(&mut text, settled, true) {
                settled = end;
            } else {
                return text;
            }
        }
    }

    /// A heading's or a table row's one line, unless a comment or a displayed formula carries it further.
    pub fn logical_line(&mut self, line: Line<'a>) -> Text {
        let (mut text, mut settled) = (self.text.slice(line.content_range()), 0);
        self.pass(line);
        while let Some(end) = self.close_atom(&mut text, settled, false) {
            settled = end;
        }
        text
    }

    /// Whether `line` ends the paragraph that holds `so_far`.
    fn interrupts(&self, line: Line<'a>, so_far: &str) -> bool {
        let is_inside = self.is_inside(line);
        let starts_block = match self.start(line) {
            None if !is_inside && html::starts_with_block_tag(line.content()) => true,
            None => definition_marker(line).is_some() && !(is_inside && so_far.contains('\n')),
            Some(Start::IndentedCode) => false,
            Some(Start::Item(marker)) => marker.interrupts(line, so_far, is_inside),
            Some(Start::Comment) => {
                self.comment_end(line).is_none_or(|(last, end)| self.text[end..last.end()].trim().is_empty())
            }
            Some(_) => true,
        };
        line.is_blank()
            || starts_block
            || is_inside && (underline_level(line).is_some() || self.starts_pipe_table(line))
    }

    /// If `text` leaves a formula or comment open past `from`, takes the lines up to its end, whatever they look like.
    fn close_atom(&mut self, text: &mut Text, from: usize, in_paragraph: bool) -> Option<usize> {
        let open = |(at, atom)| match atom {
            Some(Atom::Unclosed { closer, reach }) if in_paragraph || reach != Reach::Inline => {
                Some((at, closer, reach))
            }
            _ => None,
        };
        let openers = Scanner::new(text, from).scan("").filter_map(open).unique_by(|open| open.1.clone()).collect_vec();
        let (lines, end, reach) = openers.into_iter().find_map(|(at, closer, reach)| {
            let most = match closer.as_str() {
                "-->" => usize::MAX,
                r"\]" | r"\)" => MAX_BRACKET_LINES,
                _ => MAX_FORMULA_LINES,
            };
            let lines = self.lines_from(self.line).take(most).take_while(|line| self.is_within(reach, *line));
            let lines = lines.take_while_inclusive(|line| !line.rest.contains(&closer)).collect_vec();
            lines.last().filter(|last| reach == Reach::Comment || last.rest.contains(&closer))?;
            let mut longer = text.slice(at..text.len());
            lines.iter().for_each(|line| longer.push_line(self.text, line.content_range()));
            match Scanner::new(&longer, 0).atom(0)? {
                (Atom::Math { .. } | Atom::Comment, end) => Some((lines, at + end, reach)),
                (_, end) => (reach == Reach::Comment).then_some((lines, at + end, reach)),
            }
        })?;
        if reach == Reach::Inline && !self.containers.is_empty() && matches!(self.start(lines[0]), Some(Start::Item(_)))
        {
            let warning = self.span(lines[0]).error("this line goes on with a formula, and is no list item");
            self.log.warn(warning.hint(r"write `\$` for a dollar, or keep the formula on one line"));
        }
        lines.iter().for_each(|line| text.push_line(self.text, line.content_range()));
        self.pass(*lines.last()?);
        Some(end)
    }

    /// No formula reaches over a fence, so that a stray dollar cannot undo a solution's.
    fn is_within(&self, reach: Reach, line: Line) -> bool {
        let bare = line.rest.trim_start_matches([' ', '\t', '>', '-', '*', '+']);
        let is_fence = bare.starts_with(":::") || code_fence(bare).is_some() || self.is_cell_break(line);
        match reach {
            Reach::Comment => true,
            Reach::Environment => !is_fence,
            Reach::Display => !is_fence && !line.is_blank(),
            Reach::Inline => !is_fence && !line.is_blank() && self.is_inside(line) && !bare.starts_with(['|', '#']),
        }
    }
}

/// The level of the heading that `line` underlines.
fn underline_level(line: Line) -> Option<usize> {
    let is_all = |mark: char| line.content().trim_end().chars().all(|c| c == mark);
    let level = ['=', '-'].into_iter().position(is_all)? + 1;
    (line.indent() < CODE_INDENT && !line.is_blank()).then_some(level)
}
