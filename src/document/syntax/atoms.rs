//! Decides where code, formulas, comments and attribute lists begin and end. Markdown means nothing inside these atoms.
//!
//! Paragraphs, table cells and inline content all ask here, so they cannot disagree.

use std::collections::HashMap;
use std::ops::Range;

use super::Text;
use super::tree::AttributeList;
use crate::source::Flavour;

/// How far ahead a bracket or brace is looked for.
const LOOKAHEAD: usize = 2000;

const DISPLAY_ENVIRONMENTS: [&str; 7] = ["equation", "align", "gather", "multline", "alignat", "flalign", "eqnarray"];
/// MathJax, which sets the math of Jupyter and of Quarto's pages, takes these without dollars too.
const INNER_ENVIRONMENTS: [&str; 10] =
    ["aligned", "gathered", "split", "cases", "array", "matrix", "pmatrix", "bmatrix", "vmatrix", "Bmatrix"];
const DEFINITIONS: [&str; 7] = [
    r"\newcommand",
    r"\renewcommand",
    r"\providecommand",
    r"\DeclareMathOperator",
    r"\DeclarePairedDelimiter",
    r"\def\",
    r"\let\",
];

pub enum Atom {
    /// A backslash and the punctuation after it.
    Escape,
    /// With the range between its delimiters.
    Code(Range<usize>),
    /// Backticks that open nothing.
    Backticks,
    Math {
        latex: Range<usize>,
        display: bool,
    },
    Comment,
    Attributes(AttributeList),
    /// The `](address)` of a link.
    Address,
    /// An opener whose closer is not in the text. It may be on a line that would otherwise start another block.
    Unclosed {
        closer: String,
        reach: Reach,
    },
}

/// How far the closer of an atom is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Within the same list item or quote.
    Inline,
    /// Up to a blank line or a fence.
    Display,
    /// Up to a fence.
    Environment,
    Comment,
}

/// The offset of the bracket that closes the one at the start of `text`.
pub fn closing(text: &str, open: u8, close: u8) -> Option<usize> {
    let (mut depth, mut escaped) = (0, false);
    text.bytes().take(LOOKAHEAD).position(|byte| {
        depth += i32::from(byte == open && !escaped) - i32::from(byte == close && !escaped);
        escaped = byte == b'\\' && !escaped;
        depth == 0
    })
}

/// How many times `byte` stands at the start of `text`.
pub fn run_length(text: &str, byte: u8) -> usize {
    text.bytes().take_while(|&found| found == byte).count()
}

pub struct Scanner<'a> {
    text: &'a Text,
    from: usize,
    /// Where the runs of backticks start, by their length.
    backticks: HashMap<usize, Vec<usize>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a Text, from: usize) -> Self {
        let (mut backticks, mut at) = (HashMap::<_, Vec<_>>::new(), from);
        while let Some(found) = text[at..].find('`') {
            let length = run_length(&text[at + found..], b'`');
            backticks.entry(length).or_default().push(at + found);
            at += found + length;
        }
        Self { text, from, backticks }
    }

    /// Each atom in turn, and each of `others` that lies in none.
    pub fn scan(&self, others: &'a str) -> impl Iterator<Item = (usize, Option<Atom>)> {
        let mut next = self.from;
        std::iter::from_fn(move || {
            loop {
                let at = next + self.text[next..].find(|c| "\\`$<{]".contains(c) || others.contains(c))?;
                let atom = self.atom(at);
                next = atom.as_ref().map_or(at + 1, |(_, end)| *end);
                if atom.is_some() || others.contains(&self.text[at..=at]) {
                    return Some((at, atom.map(|(atom, _)| atom)));
                }
            }
        })
    }

    /// The atom that starts at `at`, and where it ends.
    pub fn atom(&self, at: usize) -> Option<(Atom, usize)> {
        let rest = &self.text[at..];
        match rest.as_bytes().first()? {
            b'\\' => self.bare_latex(at).or_else(|| self.bracket_math(at)).or_else(|| {
                rest[1..].starts_with(|c: char| c.is_ascii_punctuation()).then_some((Atom::Escape, at + 2))
            }),
            b'`' => Some(self.code(at)),
            b'$' if rest.starts_with("$$") => Some(self.display_math(at)),
            b'$' => self.inline_math(at),
            b'<' if rest.starts_with("<!--") => Some(match rest[2..].find("-->") {
                Some(close) => (Atom::Comment, at + close + 5),
                None => unclosed("-->", Reach::Comment, self.text.len()),
            }),
            b'{' => AttributeList::read(self.text, at).map(|(list, end)| (Atom::Attributes(list), end)),
            b']' if rest.starts_with("](") => closing(&rest[1..], b'(', b')')
                .filter(|&close| !rest[..=close].contains([' ', '|']))
                .map(|close| (Atom::Address, at + close + 2)),
            _ => None,
        }
    }

    fn code(&self, at: usize) -> (Atom, usize) {
        let length = run_length(&self.text[at..], b'`');
        let runs = self.backticks.get(&length).map_or(&[][..], Vec::as_slice);
        match runs.get(runs.partition_point(|&start| start <= at)) {
            Some(&close) => (Atom::Code(at + length..close), close + length),
            None => (Atom::Backticks, at + length),
        }
    }

    /// Pandoc's rule, which spares prices: no space just inside the dollars, and no digit after the second.
    fn inline_math(&self, start: usize) -> Option<(Atom, usize)> {
        let (text, mut at) = (self.text, start + 1);
        let opens_spaced = text[at..].starts_with(char::is_whitespace);
        if opens_spaced && text.flavour() == Flavour::Own {
            return None;
        }
        loop {
            let Some(found) = text[at..].find(['$', '\\', '`', '<']) else {
                return (!opens_spaced).then(|| unclosed("$", Reach::Inline, start + 1));
            };
            at += found;
            let rest = &text[at + 1..];
            at = match text.as_bytes()[at] {
                b'$' => {
                    let is_spaced = text[..at].ends_with(char::is_whitespace) && !text[..at].ends_with("\\ ");
                    let is_price = rest.starts_with(|c: char| c.is_ascii_digit())
                        || text.value_at(at + 1).and(text.value_at(start + 1)).is_some();
                    let math = Atom::Math { latex: start + 1..at, display: false };
                    let is_tight = !is_spaced && !opens_spaced;
                    return (!is_price && (is_tight || is_loose_math(text, start + 1..at))).then_some((math, at + 1));
                }
                b'\\' => {
                    // Text inside a formula may hold formulas of its own.
                    let group = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
                    let is_text = (rest.starts_with("text") || rest.starts_with("mbox")) && group.starts_with('{');
                    let close = is_text.then(|| closing(group, b'{', b'}')).flatten();
                    close.map_or(text.ceil_char_boundary(at + 2), |close| text.len() - group.len() + close)
                }
                _ => match self.atom(at) {
                    Some((Atom::Backticks, end)) => end,
                    Some(_) => return None,
                    None => at + 1,
                },
            };
        }
    }

    fn display_math(&self, start: usize) -> (Atom, usize) {
        let mut at = start + 2;
        while let Some(found) = self.text[at..].find(['$', '\\']) {
            at += found;
            if self.text[at..].starts_with("$$") {
                return (Atom::Math { latex: start + 2..at, display: true }, at + 2);
            }
            at = self.text.ceil_char_boundary(at + 1 + usize::from(self.text[at..].starts_with('\\')));
        }
        unclosed("$$", Reach::Display, self.text.len())
    }

    /// `\(…\)` or `\[…\]`, unless these look like escaped brackets around words.
    fn bracket_math(&self, at: usize) -> Option<(Atom, usize)> {
        let rest = &self.text[at..self.text.floor_char_boundary(at + LOOKAHEAD)];
        let display = rest.starts_with(r"\[");
        let (closer, reach) = if display { (r"\]", Reach::Display) } else { (r"\)", Reach::Inline) };
        let after = rest.strip_prefix(if display { r"\[" } else { r"\(" })?;
        let Some((inside, _)) = after.split_once(closer) else { return Some(unclosed(closer, reach, at + 2)) };
        let is_short = !display && !inside.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 2);
        let is_value = !display && self.text.value_at(at + 2).is_some_and(|(_, end)| end == at + 2 + inside.len());
        let has_signs = inside.starts_with([' ', '\n']) || inside.contains(['\\', '^', '_', '=', '+', '<', '>']);
        // Formulas in dollars stand in text, so the brackets around them are only escaped.
        if inside.replace(r"\$", "").contains('$') && !inside.contains(r"\text") && !inside.contains("box") {
            return None;
        }
        let latex = at + 2..at + 2 + inside.len();
        (is_short || is_value || has_signs).then_some((Atom::Math { latex, display }, at + inside.len() + 4))
    }

    /// The macro definitions or the displayed environment with which a line starts.
    fn bare_latex(&self, start: usize) -> Option<(Atom, usize)> {
        let text = self.text;
        let (starts_line, is_loose) = (start == 0 || text[..start].ends_with('\n'), text.flavour() != Flavour::Own);
        if !starts_line && !is_loose {
            return None;
        }
        let math = |end| Some((Atom::Math { latex: start..end, display: true }, end));
        if starts_line && DEFINITIONS.iter().any(|command| text[start..].starts_with(command)) {
            let mut at = start;
            while let Some(found) = text[at..].find(['{', '\n']) {
                at += found;
                if text[at..].starts_with('\n') {
                    return math(at);
                }
                at += closing(&text[at..], b'{', b'}').unwrap_or(0) + 1;
            }
            return math(text.len());
        }
        let name = text[start..].strip_prefix(r"\begin")?;
        let name = name.strip_prefix('{')?.get(..closing(name, b'{', b'}')? - 1)?;
        let is_math = DISPLAY_ENVIRONMENTS.contains(&name.trim_end_matches('*'))
            || is_loose && INNER_ENVIRONMENTS.contains(&name);
        let closer = is_math.then(|| format!(r"\end{{{name}}}"))?;
        match text[start..].find(&closer) {
            Some(close) => math(start + close + closer.len()),
            None => Some(unclosed(&closer, Reach::Environment, text.len())),
        }
    }
}

/// Jupyter allows spaces just inside the dollars. Words between two prices are still no formula.
fn is_loose_math(text: &Text, inside: Range<usize>) -> bool {
    let (opens_another, inside) = (text[inside.end + 1..].starts_with(char::is_alphanumeric), &text[inside]);
    let has_signs = inside.contains(['\\', '^', '_', '=']);
    let mut words = inside.split_whitespace().map(|word| word.trim_matches(['.', ',', ';', ':', '(', ')']));
    let has_words = words.any(|word| word.chars().count() > 1 && word.chars().all(char::is_alphabetic))
        && !inside.contains(r"\text");
    let is_price =
        inside.trim_start().starts_with(|c: char| c.is_ascii_digit()) && (has_words || !has_signs && opens_another);
    let is_math = !is_price && !inside.trim().is_empty() && (has_signs || !has_words && !opens_another);
    match text.flavour() {
        Flavour::Own => false,
        Flavour::Quarto => is_math && has_signs,
        Flavour::Jupyter => is_math,
    }
}

fn unclosed(closer: &str, reach: Reach, end: usize) -> (Atom, usize) {
    (Atom::Unclosed { closer: closer.to_owned(), reach }, end)
}
