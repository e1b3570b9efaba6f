//! Words inside a formula: the argument of `\text` and its kin.

use super::vocabulary::{self, Command, TextChange};
use super::{Parser, join_runs};
use crate::math::Result;
use crate::math::alphabet::{self, Alphabet, Font};
use crate::math::tokens::{Kind, Token};
use crate::math::tree::{Atom, Node, Row, TextFamily, TextStyle};

/// Commands that stand for a character of text: names and characters alternate.
const CHARACTERS: &str = r"
    # # $ $ % % & & _ _ { { } } textbackslash \ textasciitilde ~ textasciicircum ^ textunderscore _ textbar | textless <
    textgreater > textdollar $ textendash – textemdash — textdegree ° textmu µ textperthousand ‰ dots … ldots … S § P ¶
    dag † ddag ‡ pounds £ euro € copyright © checkmark ✓ ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı";

/// Accent commands, and their combining characters.
const ACCENTS: &str = "` \u{300} ' \u{301} ^ \u{302} ~ \u{303} = \u{304} u \u{306} . \u{307} \" \u{308} r \u{30a} \
    H \u{30b} v \u{30c} c \u{327}";

fn look_up(list: &str, name: &str) -> Option<char> {
    let mut pairs = itertools::Itertools::tuples(list.split_ascii_whitespace());
    pairs.find(|&(known, _)| known == name).and_then(|(_, c): (&str, &str)| c.chars().next())
}

impl TextChange {
    pub(super) fn applied_to(self, style: TextStyle) -> TextStyle {
        match self {
            Self::Keep => style,
            Self::Reset => TextStyle::default(),
            Self::Bold => TextStyle { bold: true, ..style },
            Self::Italic => TextStyle { italic: true, ..style },
            Self::Upright => TextStyle { italic: false, ..style },
            Self::Emphasis => TextStyle { italic: !style.italic, ..style },
            Self::Family(family) => TextStyle { family, ..style },
        }
    }
}

fn character(c: char, style: TextStyle) -> Atom {
    Atom::ordinary(match style.family {
        TextFamily::Sans if c.is_ascii_alphanumeric() => {
            Node::Text(alphabet::sans_serif(c, style).into(), TextStyle::default())
        }
        _ => Node::Text(c.into(), style),
    })
}

impl Parser<'_> {
    pub(super) fn text_argument(&mut self, style: TextStyle, owner: &Token) -> Result<Row> {
        let first = self.input.argument_start(owner)?;
        let mut row = Row::new();
        if first.is('{') {
            return self.text_group(style, &first);
        }
        self.text_item(&first, &mut style.clone(), &mut row)?;
        Ok(row)
    }

    fn text_group(&mut self, mut style: TextStyle, open: &Token) -> Result<Row> {
        let mut row = Row::new();
        loop {
            match self.input.next()? {
                Some(token) if token.is('}') => return Ok(join_runs(row)),
                Some(token) => self.text_item(&token, &mut style, &mut row)?,
                None => return Err(open.error("this `{` is never closed")),
            }
        }
    }

    fn text_item(&mut self, token: &Token, style: &mut TextStyle, row: &mut Row) -> Result<()> {
        self.nested(token, |parser| {
            match &token.kind {
                Kind::Char('{') => row.extend(parser.text_group(*style, token)?),
                Kind::Char('$') => {
                    let outer = std::mem::take(&mut parser.font);
                    row.push(Atom::ordinary(Node::Group(parser.row_until("$", token)?)));
                    parser.font = outer;
                }
                Kind::Char(c) => row.push(character(parser.ligature(*c, *style), *style)),
                Kind::Command(name) => parser.text_command(name, token, style, row)?,
                Kind::Computed(value) => {
                    row.push(parser.computed(value, Font { bold: style.bold, ..Font::default() }, token)?);
                }
            }
            Ok(())
        })
    }

    /// TeX's spellings of dashes and quotation marks.
    fn ligature(&mut self, c: char, style: TextStyle) -> char {
        let mut doubled = || self.input.take(c).is_some();
        match c {
            '~' => ' ',
            _ if style.family == TextFamily::Mono => c,
            '-' if doubled() => {
                if doubled() {
                    '—'
                } else {
                    '–'
                }
            }
            '`' => {
                if doubled() {
                    '“'
                } else {
                    '‘'
                }
            }
            '\'' => {
                if doubled() {
                    '”'
                } else {
                    '’'
                }
            }
            _ => c,
        }
    }

    fn text_command(&mut self, name: &str, token: &Token, style: &mut TextStyle, row: &mut Row) -> Result<()> {
        if let Some(c) = look_up(CHARACTERS, name).or((name == " ").then_some(' ')) {
            row.push(character(c, *style));
            return Ok(());
        }
        if let Some(accent) = look_up(ACCENTS, name) {
            row.extend(self.text_argument(*style, token)?);
            row.push(character(accent, *style));
            return Ok(());
        }
        if name == "symbol" {
            let c = self.word(token)?.parse().ok().and_then(char::from_u32).filter(|c| !c.is_control());
            row.push(character(
                c.ok_or_else(|| token.error(r"`\symbol` needs the decimal code of a character"))?,
                *style,
            ));
            return Ok(());
        }
        match vocabulary::command(name).ok_or_else(|| vocabulary::unknown(token, &self.input))? {
            Command::Text(change) => row.extend(self.text_argument(change.applied_to(*style), token)?),
            Command::AlphabetSwitch(Alphabet::Upright) => *style = TextStyle::default(),
            Command::AlphabetSwitch(Alphabet::Bold) => style.bold = true,
            Command::AlphabetSwitch(Alphabet::Italic) => style.italic = true,
            Command::Space(width) => row.push(Atom::ordinary(Node::Space(width))),
            Command::Skip => row.push(Atom::ordinary(Node::Space(self.length(token)?))),
            Command::Colour => {
                let colour = self.colour(token)?;
                for mut atom in self.text_argument(*style, token)? {
                    atom.look.colour.get_or_insert(colour);
                    row.push(atom);
                }
            }
            Command::Reference { brackets } => row.push(self.reference(brackets, *style, token)?),
            Command::Label => self.label(token)?,
            Command::NoNumber => self.exempt_line(),
            Command::Relax => {}
            _ => {
                return Err(token
                    .error(format!("`{token}` is math, and this is text"))
                    .hint("put it between dollars, or outside the braces"));
            }
        }
        Ok(())
    }
}
