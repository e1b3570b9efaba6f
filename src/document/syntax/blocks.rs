//! Tells which block a line starts, and reads the simple ones.

use super::atoms::run_length;
use super::fences::{code_fence, is_div_closer};
use super::html;
use super::lines::{CODE_INDENT, Container, Line, Reader};
use super::lists::Marker;
use super::tree::Block;

const PAGE_BREAKS: [&str; 5] = ["{{< pagebreak >}}", "{{<pagebreak>}}", r"\newpage", r"\clearpage", r"\pagebreak"];

/// A block that its first line alone reveals.
pub enum Start {
    IndentedCode,
    FencedCode,
    Div,
    Heading(usize),
    Rule,
    Quote,
    Item(Marker),
    /// With the length of its name.
    NoteDefinition(usize),
    Comment,
    PageBreak,
}

/// The length of the name in the `[^name]` with which `text` starts.
pub fn note_name_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix("[^")?;
    name.find(|c: char| c.is_whitespace() || "[]".contains(c)).filter(|&end| end > 0 && name[end..].starts_with(']'))
}

fn is_rule(text: &str) -> bool {
    let marks = || text.chars().filter(|c| !c.is_ascii_whitespace());
    ['-', '*', '_'].iter().any(|mark| marks().all(|c| c == *mark) && marks().count() >= 3)
}

impl<'a> Reader<'a> {
    pub fn start(&self, line: Line) -> Option<Start> {
        let content = line.content();
        let hashes = run_length(content, b'#');
        let is_heading = (1..=6).contains(&hashes) && content[hashes..].chars().next().is_none_or(char::is_whitespace);
        let note = note_name_length(content).filter(|length| content[length + 3..].starts_with(':'));
        Some(match content {
            // HTML is often indented to show what is inside what.
            _ if self.log.open_elements > 0 && html::starts_with_tag(content) => return None,
            _ if line.indent() >= CODE_INDENT => Start::IndentedCode,
            _ if code_fence(content).is_some() => Start::FencedCode,
            _ if content.starts_with(":::") => Start::Div,
            _ if is_heading => Start::Heading(hashes),
            _ if is_rule(content) => Start::Rule,
            _ if content.starts_with('>') => Start::Quote,
            _ if content.starts_with("<!--") => Start::Comment,
            _ if PAGE_BREAKS.contains(&content.trim_end()) => Start::PageBreak,
            _ => return note.map(Start::NoteDefinition).or_else(|| self.marker(content).map(Start::Item)),
        })
    }

    /// Up to the end of the innermost container or, `in_div`, up to a closing `:::`.
    pub fn blocks(&mut self, in_div: bool) -> Vec<Block> {
        let (mut blocks, mut is_first) = (Vec::new(), true);
        while let Some(line) = self.current() {
            if line.is_blank() {
                self.pass(line);
                continue;
            }
            self.is_loose |= (in_div || !std::mem::take(&mut is_first)) && self.follows_blank(line);
            if in_div && is_div_closer(line) {
                break;
            }
            match self.table(line) {
                Some(table) => blocks.push(Block::Table(table)),
                None => self.block(line, &mut blocks),
            }
        }
        html::arrange(blocks, self.depth, &mut self.log)
    }

    fn block(&mut self, line: Line<'a>, blocks: &mut Vec<Block>) {
        let span = self.span(line);
        let Some(start) = self.start(line) else { return self.paragraph(line, blocks) };
        let block = match start {
            Start::IndentedCode => self.indented_code(line),
            Start::FencedCode => self.fenced_code(line),
            Start::Div => return blocks.extend(self.div(line)),
            Start::Heading(level) => self.heading(line, level),
            Start::Quote => {
                Block::Quote(self.contained(Container::Quote, line.inside(Container::Quote).unwrap_or(line)).0)
            }
            Start::Item(marker) => self.list(line, marker),
            Start::NoteDefinition(length) => {
                let at = line.trimmed().at + 2;
                let first = line.trimmed().skip(length + 4).trimmed();
                let (blocks, _) = self.contained(Container::Indented(CODE_INDENT), first);
                Block::NoteDefinition {
                    name: self.text.slice(at..at + length),
                    blocks,
                    span: self.text.span(at - 2..self.line.map_or(self.text.len(), |next| next.at)),
                }
            }
            Start::Comment => return self.comment(line),
            Start::Rule | Start::PageBreak => {
                self.pass(line);
                if matches!(start, Start::Rule) { Block::Rule } else { Block::PageBreak(span) }
            }
        };
        blocks.push(block);
    }

    fn heading(&mut self, line: Line<'a>, level: usize) -> Block {
        let text = self.logical_line(line.trimmed().skip(level));
        let bare = text.trim_end().trim_end_matches('#');
        let end = if bare.is_empty() || bare.ends_with([' ', '\t']) { bare.len() } else { text.len() };
        Block::Heading { level, content: self.inlines(&text.slice(0..end)), span: self.span(line) }
    }

    /// The last line of the comment with which `line` starts, and where the comment ends.
    pub fn comment_end(&self, line: Line<'a>) -> Option<(Line<'a>, usize)> {
        let end = line.trimmed().at + self.text[line.trimmed().at + 2..].find("-->")? + 5;
        self.lines_from(Some(line)).find(|last| last.end() >= end).map(|last| (last, end))
    }

    /// Skips the comment with which `line` starts.
    pub fn comment(&mut self, line: Line<'a>) {
        let start = line.trimmed().at;
        let found = self.comment_end(line);
        let span = self.text.span(start..found.map_or(self.text.len(), |(_, end)| end));
        self.log.verbatim.push(span.range.clone());
        match found {
            Some((last, end)) if self.text[end..last.end()].trim().is_empty() => self.pass(last),
            Some((last, end)) => self.resume(last, end),
            None => {
                (self.line, self.is_cut_short, self.log.read_up_to) = (None, true, usize::MAX);
                self.log.error(span.error("this comment is never closed").hint("end it with `-->`"));
            }
        }
    }
}
