//! Words inside a formula: the argument of `\text` and its kin.

use super::vocabulary::{self, Command, TextChange};
use super::{Parser, boxes, join_runs};
use crate::math::Result;
use crate::math::alphabet::{self, Alphabet, Font};
use crate::math::tokens::{Kind, Token};
use crate::math::tree::{Atom, Mark, Node, Row, TextFamily, TextStyle};

/// Commands that stand for a character of text: names and characters alternate.
const CHARACTERS: &str = r"
    # # $ $ % % & & _ _ { { } } textbackslash \ textasciitilde ~ textasciicircum ^ textunderscore _ textbar | textless <
    textgreater > textdollar $ textendash – textemdash — textdegree ° textmu µ textperthousand ‰ dots … ldots … S § P ¶
    dag † ddag ‡ pounds £ euro € copyright © checkmark ✓ ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i ı j ȷ
    textdagger † textdaggerdbl ‡ textbraceleft { textbraceright } textbardbl ‖ textellipsis … textquoteleft ‘
    textquoteright ’ textquotedblleft “ textquotedblright ” textsterling £ texteuro € textcopyright © textregistered ®
    texttrademark ™ textbullet • textperiodcentered · textpm ± texttimes ×";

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

pub fn named_character(name: &str, style: TextStyle) -> Option<Atom> {
    look_up(CHARACTERS, name).or((name == " ").then_some(' ')).map(|c| character(c, style))
}

impl Parser<'_> {
    pub(super) fn text_argument(&mut self, style: TextStyle, owner: &Token) -> Result<Row> {
        let first = self.input.argument_start(owner)?;
        if first.is('{') {
            return self.text_group(style, &first);
        }
        self.input.put_back([first.clone(), first.replaced_by('}')]);
        self.text_group(style, &first)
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

    /// The rest of the group, to which a switch applies.
    fn rest_of_text(&mut self, style: TextStyle, switch: &Token) -> Result<Row> {
        let row = self.text_group(style, switch)?;
        self.input.put_back([switch.replaced_by('}')]);
        Ok(row)
    }

    fn math_in_text(&mut self, read: impl FnOnce(&mut Self) -> Result<Row>) -> Result<Atom> {
        let outer = std::mem::take(&mut self.font);
        let row = read(self)?;
        self.font = outer;
        Ok(Atom::ordinary(Node::Group(row)))
    }

    fn text_item(&mut self, token: &Token, style: &mut TextStyle, row: &mut Row) -> Result<()> {
        self.nested(token, |parser| {
            match &token.kind {
                Kind::Char('{') => row.extend(parser.text_group(*style, token)?),
                Kind::Char('$') => row.push(parser.math_in_text(|parser| parser.row_until("$", token))?),
                Kind::Command(name) if &**name == "(" => {
                    row.push(parser.math_in_text(|parser| parser.row_until(r"\)", token))?);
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
        if let Some(character) = named_character(name, *style) {
            row.push(character);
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
            Command::AlphabetSwitch(Alphabet::Sans) => style.family = TextFamily::Sans,
            Command::AlphabetSwitch(Alphabet::Mono) => style.family = TextFamily::Mono,
            Command::TextSwitch(change) => *style = change.applied_to(*style),
            Command::Size(size) => {
                self.refuse_in_label(token)?;
                let outer = std::mem::replace(&mut self.size, size);
                for mut atom in self.rest_of_text(*style, token)? {
                    boxes::resize(&mut atom, Some(size / outer));
                    row.push(atom);
                }
                self.size = outer;
            }
            Command::Math => row.push(self.math_in_text(|parser| parser.argument(token))?),
            Command::Mark(Mark::Underline) => {
                row.push(Atom::ordinary(Node::Marked(Mark::Underline, self.text_argument(*style, token)?)));
            }
            Command::Enclose(enclosure) => {
                let text = Some(*style).filter(|_| token.command() != Some("boxed"));
                row.push(self.counting_boxes(token, |parser| parser.enclosed(enclosure, text, token))?);
            }
            Command::TextBox(kind) => row.push(self.text_box(kind, *style, token)?),
            Command::Rule => row.push(self.rule(token)?),
            Command::Space(width) => row.push(Atom::ordinary(Node::Space(width))),
            Command::Skip => row.push(Atom::ordinary(Node::Space(self.length(token)?))),
            command @ (Command::Colour | Command::ColourSwitch) => {
                let colour = self.colour(token)?;
                let read = if matches!(command, Command::Colour) { Self::text_argument } else { Self::rest_of_text };
                for mut atom in read(self, *style, token)? {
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
