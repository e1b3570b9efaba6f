//! Reads the content of a paragraph, heading or cell from left to right.

use std::ops::Range;

use super::atoms::{Atom, Reach, Scanner, run_length};
use super::brackets::{Bracket, Opener};
use super::emphasis::{Marks, Token, nest};
use super::log::{Log, MAX_DEPTH, too_deep};
use super::tree::{AttributeList, Inline};
use super::{Text, addresses, foreign, html, leaks};
use crate::source::Flavour;

const VIDEO: &str = "{{< video ";

pub struct InlineReader<'a> {
    pub text: &'a Text,
    pub log: &'a mut Log,
    pub tokens: Vec<Token>,
    /// The brackets that are still open.
    pub openers: Vec<Opener>,
    /// The offset of the last opening bracket.
    pub last_opener: usize,
    /// The offset of the last link, which no earlier bracket can make into a link again.
    pub last_link: Option<usize>,
    scanner: Scanner<'a>,
    /// How many spaces have been passed.
    word: usize,
    in_cell: bool,
    /// One warning tells of all the LaTeX in a paragraph.
    has_latex: bool,
}

/// `depth` is that of the block that holds the text.
pub fn read(text: &Text, depth: usize, in_cell: bool, log: &mut Log) -> Vec<Inline> {
    if log.is_skimming && !text.contains(['`', '<']) {
        return Vec::new();
    }
    let mut reader = InlineReader {
        text,
        log,
        tokens: Vec::new(),
        openers: Vec::new(),
        last_opener: 0,
        last_link: None,
        scanner: Scanner::new(text, 0),
        word: 0,
        in_cell,
        has_latex: false,
    };
    let mut at = text.len() - text.trim_ascii_start().len();
    while at < text.trim_ascii_end().len() {
        at = reader.step(at);
    }
    for (stray, span) in reader.openers.iter().filter_map(|opener| Some((opener.at, opener.before_hidden?))) {
        leaks::check_stray_bracket(text, stray, span, reader.log);
    }
    let nested = nest(reader.tokens, text);
    if nested.depth > 0 && depth + nested.depth > MAX_DEPTH {
        log.error(too_deep(&text.whole_span()));
    }
    nested.content
}

/// `--` is an en dash and `---` an em dash; a longer run is made of as few kinds as can be.
fn dashes(length: usize) -> String {
    let en_dashes = match length % 3 {
        _ if length == 1 => return "-".to_owned(),
        0 => 0,
        _ if length.is_multiple_of(2) => length / 2,
        2 => 1,
        _ => 2,
    };
    "—".repeat((length - 2 * en_dashes) / 3) + &"–".repeat(en_dashes)
}

impl InlineReader<'_> {
    /// Reads whatever starts at `at`, and says where it ends.
    fn step(&mut self, at: usize) -> usize {
        let text = self.text;
        if let Some((slot, end)) = text.value_at(at) {
            return self.push(Inline::Value(slot), end);
        }
        let rest = &text[at..];
        let found = match rest.as_bytes()[0] {
            b']' => self.close_bracket(at),
            b'[' => Some(self.open_bracket(Bracket::Plain, at, 1)),
            b'!' if rest.starts_with("![") && !rest.starts_with("![^") => {
                Some(self.open_bracket(Bracket::Image, at, 2))
            }
            b'^' if rest.starts_with("^[") => Some(self.open_bracket(Bracket::Note, at, 2)),
            b'*' | b'_' | b'~' | b'^' | b'\'' | b'"' => {
                let marks = Marks::at(text, at, self.word);
                let end = marks.range.end;
                self.tokens.push(Token::Marks(marks));
                Some(end)
            }
            b' ' | b'\t' | b'\n' => Some(self.space(at)),
            b'-' => Some(self.push_text(&dashes(run_length(rest, b'-')), at..at + run_length(rest, b'-'))),
            b'.' if rest.starts_with("...") => Some(self.push_text("…", at..at + 3)),
            b'&' => addresses::entity(rest).map(|(decoded, length)| self.push_text(&decoded, at..at + length)),
            b'@' => self.mention(at),
            b'\\' | b'`' | b'$' | b'<' | b'{' => self.atom(at).or_else(|| self.other_sign(at)),
            b':' if rest.starts_with(":::") => {
                leaks::check_loose_fence(text, at, self.log);
                Some(self.literal(at..at + run_length(rest, b':')))
            }
            _ => addresses::bare_link(text, at).map(|(link, end)| self.push(link, end)),
        };
        let letters = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        found.unwrap_or_else(|| self.literal(at..text.ceil_char_boundary(at + letters.max(1))))
    }

    pub fn push(&mut self, inline: Inline, end: usize) -> usize {
        self.tokens.push(Token::Inline(inline, 0));
        end
    }

    pub fn push_text(&mut self, more: &str, range: Range<usize>) -> usize {
        let follows_bracket = self.openers.last().is_some_and(|opener| opener.token + 1 == self.tokens.len());
        match self.tokens.last_mut() {
            Some(Token::Text(text, so_far)) if !follows_bracket => {
                text.push_str(more);
                so_far.end = range.end;
            }
            _ => self.tokens.push(Token::Text(more.to_owned(), range.clone())),
        }
        range.end
    }

    fn literal(&mut self, range: Range<usize>) -> usize {
        self.push_text(&self.text[range.clone()], range)
    }

    fn space(&mut self, at: usize) -> usize {
        let end = self.text.len() - self.text[at..].trim_start_matches([' ', '\t', '\n']).len();
        self.word += 1;
        if self.text[at..end].contains("  \n") {
            self.push(Inline::LineBreak, end)
        } else {
            self.push_text(" ", at..end)
        }
    }

    /// The attributes that follow `at`, on the same line or the next.
    pub fn attributes_after(&self, at: usize) -> (Option<AttributeList>, usize) {
        let rest = self.text[at..].trim_start_matches([' ', '\t']);
        let start = self.text.len() - rest.strip_prefix('\n').unwrap_or(rest).len();
        AttributeList::read(self.text, start).map_or((None, at), |(list, end)| (Some(list), end))
    }

    fn atom(&mut self, at: usize) -> Option<usize> {
        let (atom, end) = self.scanner.atom(at)?;
        let span = self.text.span(at..end);
        Some(match atom {
            Atom::Escape => self.push_text(&self.text[at + 1..end], at..end),
            Atom::Backticks | Atom::Address => self.literal(at..end),
            Atom::Code(inside) => {
                let code = self.code(inside);
                leaks::check_code_span(&code, self.text[at..].starts_with("```"), self.log);
                self.log.verbatim.push(span.range);
                self.push(Inline::Code(code), end)
            }
            Atom::Math { latex, display } => {
                let (attributes, end) = if display { self.attributes_after(end) } else { (None, end) };
                let latex = self.text.slice(latex);
                if leaks::check_formula(&latex, self.log) {
                    return Some(end);
                }
                self.push(Inline::Math { latex, display, attributes, span }, end)
            }
            Atom::Comment => {
                self.log.verbatim.push(span.range);
                end
            }
            Atom::Attributes(list) => self.push(Inline::Attributes(list, self.text.slice(at..end)), end),
            Atom::Unclosed { closer, reach } => {
                let (what, hint) = match reach {
                    Reach::Comment => ("comment", "end it with `-->`".to_owned()),
                    Reach::Environment => ("environment", format!("end it with `{closer}`")),
                    _ if closer == "$$" => ("`$$`", "a formula cannot hold a blank line".to_owned()),
                    _ => return Some(self.push_text(&self.text[end - 1..end], at..end)),
                };
                let error = span.error(format!("this {what} is never closed")).hint(hint);
                if reach != Reach::Comment && span.source.is_forgiven() {
                    self.log.warn(error);
                    return Some(self.literal(at..at + 2));
                }
                self.log.verbatim.extend((reach == Reach::Comment).then(|| span.range.clone()));
                self.log.error(error);
                end
            }
        })
    }

    /// One space on each side is padding, a line end is a space, and in a table `\|` is a bar.
    fn code(&self, mut inside: Range<usize>) -> Text {
        let (text, is_space) = (self.text, |c| c == ' ' || c == '\n');
        let typed = &text[inside.clone()];
        if typed.starts_with(is_space) && typed.ends_with(is_space) && !typed.chars().all(is_space) {
            inside = inside.start + 1..inside.end - 1;
        }
        let (mut code, mut from) = (text.fresh(), inside.start);
        for (offset, found) in text[inside.clone()].match_indices(['\n', '\\']) {
            let at = inside.start + offset;
            if found == "\n" || self.in_cell && text[at..].starts_with(r"\|") {
                code.push_slice(text, from..at);
                code.push_str(if found == "\n" { " " } else { "" }, &text.span(at..at + 1));
                from = at + 1;
            }
        }
        code.push_slice(text, from..inside.end);
        code
    }

    /// A sign that could have begun an atom, and does not.
    fn other_sign(&mut self, at: usize) -> Option<usize> {
        let (text, rest) = (self.text, &self.text[at..]);

        match rest.as_bytes()[0] {
            b'\\' if rest.starts_with("\\\n") => Some(self.push(Inline::LineBreak, at + 2)),
            b'\\' if rest.trim_end() == "\\" && text.flavour() == Flavour::Quarto => Some(text.len()),
            b'\\' if rest.starts_with("\\ ") => Some(self.push_text("\u{a0}", at..at + 2)),
            b'\\' => self.latex_reference(at).or_else(|| {
                self.has_latex |= foreign::check_command(text, at, self.has_latex, self.log);
                None
            }),
            b'<' => {
                let (inline, end) = addresses::angled_link(text, at).or_else(|| html::read_tag(text, at, self.log))?;
                Some(self.push(inline, end))
            }
            b'{' if let Some((address, _)) =
                rest.strip_prefix(VIDEO).and_then(|rest| rest[..rest.floor_char_boundary(500)].split_once(">}}")) =>
            {
                let (start, end) = (at + VIDEO.len(), at + VIDEO.len() + address.len() + 3);
                self.log.warn(text.span(at..end).error("a video is shown as a link"));
                Some(self.push(
                    addresses::self_link(text, start..start + address.find(' ').unwrap_or(address.len()), ""),
                    end,
                ))
            }
            b'{' => {
                foreign::check_brace(text, at, self.log);
                None
            }
            _ => None,
        }
    }
}
