//! Reads the TeX of a field, and the HTML that Crossref puts in titles.

use unicode_normalization::char::compose;

use super::inserts::{Insert, Inserts, is_reserved};
use super::symbols::{ACCENTS, SYMBOLS};
use super::{Look, Script};
use crate::math::Typesetter;
use crate::source::{Error, Severity, Span};

const MAX_DEPTH: usize = 100;

/// How exporters disguise the brackets of an HTML tag, and an entity.
const DISGUISES: [(&str, &str); 6] = [
    (r"$\less$", "<"),
    (r"$\greater$", ">"),
    (r"{\textless}", "<"),
    (r"{\textgreater}", ">"),
    (r"{\&}amp;", "&"),
    (r"$\mathplus$", "+"),
];

const LIGATURES: [(&str, char); 6] = [("---", '—'), ("--", '–'), ("``", '“'), ("''", '”'), ("!`", '¡'), ("?`", '¿')];

#[derive(Clone, Copy)]
pub struct Letter {
    pub c: char,
    /// In braces, which keep its case and keep a name whole.
    pub protected: bool,
}

pub fn text(letters: &[Letter]) -> String {
    letters.iter().map(|letter| letter.c).collect()
}

/// A URL or DOI, in which only the escapes that exporters add mean anything.
pub fn verbatim(tex: &str) -> String {
    let tex = tex.replace(r"\url", "").replace(r"\textasciitilde", "~").replace(r"\textunderscore", "_");
    tex.chars().filter(|&c| !"\\{}".contains(c) && !c.is_whitespace() && !is_reserved(c)).collect()
}

pub struct Context<'a> {
    pub inserts: &'a mut Inserts,
    pub typesetter: &'a Typesetter,
    /// The field, and how grave a fault in it is.
    pub span: &'a Span,
    pub severity: Severity,
    /// Whether a choice of typeface is kept. It is not in names, which a style takes apart.
    pub styled: bool,
}

pub fn read(tex: &str, context: Context<'_>) -> Vec<Letter> {
    let tex = DISGUISES.iter().fold(tex.to_owned(), |tex, (disguise, plain)| tex.replace(disguise, plain));
    let mut letters = Reader { rest: &tex, context, depth: 0, in_quote: false }.until("");
    letters.dedup_by(|a, b| a.c == ' ' && b.c == ' ');
    letters.pop_if(|letter| letter.c == ' ');
    letters.into_iter().skip_while(|letter| letter.c == ' ').collect()
}

struct Reader<'a, 'b> {
    rest: &'b str,
    context: Context<'a>,
    depth: usize,
    in_quote: bool,
}

fn plain(text: &str) -> Vec<Letter> {
    text.chars().map(|c| Letter { c, protected: false }).collect()
}

fn one(c: char) -> Vec<Letter> {
    vec![Letter { c, protected: false }]
}

/// The look of a command such as `emph`, of a declaration such as `em`, or of an HTML tag.
fn look(name: &str) -> Option<Look> {
    let plain = Look::default();
    Some(match name {
        "emph" | "textit" | "textsl" | "mkbibemph" | "mkbibitalic" => Look { italic: true, ..plain },
        "em" | "it" | "sl" | "itshape" | "slshape" | "<i>" | "<em>" | "<italic>" => Look { italic: true, ..plain },
        "textbf" | "mkbibbold" | "bf" | "bfseries" | "<b>" | "<strong>" => Look { bold: true, ..plain },
        "textsubscript" | "<sub>" | "<inf>" => Look { script: Some(Script::Below), ..plain },
        "textsuperscript" | "<sup>" => Look { script: Some(Script::Above), ..plain },
        "textsc" | "sc" | "scshape" | "<scp>" | "<sc>" => Look { small_caps: true, ..plain },
        _ => return None,
    })
}

impl<'b> Reader<'_, 'b> {
    fn eat(&mut self, wanted: &str) -> bool {
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'b str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn insert(&mut self, insert: Insert) -> Vec<Letter> {
        one(self.context.inserts.add(insert))
    }

    fn fault(&mut self, error: Error, shown: &str) -> Vec<Letter> {
        let field = self.context.span;
        let place = field.text().find(shown).map_or(field.clone(), |at| field.part(at..at + shown.len()));
        self.insert(Insert::Fault(self.context.severity, error.at(&place), shown.to_owned()))
    }

    /// Reads up to the end of the group, or past the closing `tag` if there is one.
    fn until(&mut self, tag: &str) -> Vec<Letter> {
        let mut letters = Vec::new();
        while !(self.rest.is_empty()
            || self.depth > 0 && self.rest.starts_with('}')
            || !tag.is_empty() && self.eat(tag))
        {
            letters.extend(self.next());
        }
        letters
    }

    fn next(&mut self) -> Vec<Letter> {
        if self.depth > MAX_DEPTH {
            self.rest = "";
            return self.fault(Error::new(format!("this is nested more than {MAX_DEPTH} deep")), "");
        }
        self.depth += 1;
        let letters = self.token();
        self.depth -= 1;
        letters
    }

    fn token(&mut self) -> Vec<Letter> {
        if let Some((_, c)) = LIGATURES.iter().find(|(written, _)| self.eat(written)) {
            return one(*c);
        }
        let Some(c) = self.rest.chars().next() else { return Vec::new() };
        let written = self.take(c.len_utf8());
        match c {
            '{' => self.group(),
            '}' | '\u{ad}' | '\u{200b}' | '\u{feff}' => Vec::new(),
            '\\' => self.command(),
            '$' => self.math_until("$").unwrap_or_else(|| one(c)),
            '<' => self.tag().unwrap_or_else(|| one(c)),
            '&' => self.entity(),
            '`' => {
                self.in_quote = true;
                one('‘')
            }
            '\'' if !self.rest.starts_with(char::is_alphabetic) && std::mem::take(&mut self.in_quote) => one('’'),
            '\u{a0}' => one(c),
            _ if c == '~' || c.is_whitespace() => one(' '),
            char::REPLACEMENT_CHARACTER => {
                self.fault(Error::new("this is not UTF-8 text").hint("save the file as UTF-8"), written)
            }
            _ if is_reserved(c) => {
                self.fault(Error::new(format!("the character U+{:04X} cannot be printed", u32::from(c))), "")
            }
            _ => one(c),
        }
    }

    /// As in BibTeX, braces around a command, as in `{\"O}`, do not protect its case.
    fn group(&mut self) -> Vec<Letter> {
        let is_special = self.rest.starts_with('\\');
        let mut letters = self.until("");
        self.eat("}");
        letters.iter_mut().for_each(|letter| letter.protected |= !is_special || !letter.c.is_alphabetic());
        letters
    }

    fn argument(&mut self) -> Vec<Letter> {
        self.rest = self.rest.trim_start();
        if self.rest.starts_with('}') { Vec::new() } else { self.next() }
    }

    fn raw_argument(&mut self) -> &'b str {
        let mut depth = 0;
        let last = self.rest.find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth <= 0
        });
        match last.filter(|_| self.rest.starts_with('{')) {
            Some(last) => &self.take(last + 1)[1..last],
            None => "",
        }
    }

    fn command(&mut self) -> Vec<Letter> {
        let length = self.rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        let name = self.take(if length == 0 { self.rest.ceil_char_boundary(1) } else { length });
        if length > 0 {
            self.rest = self.rest.trim_start();
        }
        if let Some((_, mark)) = ACCENTS.iter().find(|(command, _)| *command == name) {
            return self.accent(name, *mark);
        }
        if let Some((_, symbol)) = SYMBOLS.iter().find(|(commands, _)| commands.split(' ').any(|known| known == name)) {
            return plain(symbol);
        }
        if let Some(look) = look(name) {
            let takes_argument = name == "emph" || name.starts_with("text") || name.starts_with("mkbib");
            let letters = if takes_argument { self.argument() } else { self.until("") };
            return self.styled(look, letters);
        }
        match name {
            "&" => self.entity(),
            "%" | "$" | "#" | "_" | "{" | "}" => plain(name),
            _ if name.trim().is_empty() => one(' '),
            "(" => self.math_until(r"\)").unwrap_or_else(|| one('(')),
            "ensuremath" => {
                let latex = self.raw_argument();
                self.math(latex)
            }
            "url" | "path" | "href" | "doi" => self.link(name),
            "enquote" | "mkbibquote" => [one('“'), self.argument(), one('”')].concat(),
            "noopsort" | "noop" | "hspace" | "vphantom" => {
                self.raw_argument();
                Vec::new()
            }
            "unicode" => {
                let code = self.raw_argument();
                let number = code.strip_prefix('x').map_or(code.parse(), |hex| u32::from_str_radix(hex, 16));
                let c = number.ok().and_then(char::from_u32).filter(|&c| !is_reserved(c));
                c.map_or_else(|| self.fault(Error::new(format!("no character has the number `{code}`")), code), one)
            }
            _ => self.math_symbol(name),
        }
    }

    /// A symbol such as `\alpha` or `\textalpha`, or one of the project's macros.
    fn math_symbol(&mut self, name: &str) -> Vec<Letter> {
        let parse = |name: &str| self.context.typesetter.clone().parse(&format!("\\{name}"), false, &[]).ok();
        match parse(name).or_else(|| parse(name.strip_prefix("text")?)) {
            Some(formula) if formula.is_empty() => Vec::new(),
            Some(formula) => self.insert(Insert::Math(formula)),
            None => {
                let error = Error::new(format!("unknown command `\\{name}` in this entry"));
                self.fault(
                    error.hint("write out what it stands for, or define it under [macros]"),
                    &format!("\\{name}"),
                )
            }
        }
    }

    fn accent(&mut self, name: &str, mark: char) -> Vec<Letter> {
        let mut letters = plain(&text(&self.argument()));
        let Some(first) = letters.first_mut() else { return plain(name) };
        let base = match first.c {
            'ı' => 'i',
            'ȷ' => 'j',
            other => other,
        };
        match compose(base, mark) {
            Some(composed) => first.c = composed,
            None => letters.insert(1, Letter { c: mark, protected: false }),
        }
        letters
    }

    fn styled(&mut self, look: Look, letters: Vec<Letter>) -> Vec<Letter> {
        if self.context.styled && !letters.is_empty() {
            self.insert(Insert::Styled(look, text(&letters)))
        } else {
            letters
        }
    }

    fn link(&mut self, command: &str) -> Vec<Letter> {
        let address = verbatim(self.raw_argument());
        let (url, text) = match command {
            "href" => (address, text(&self.argument())),
            "doi" => (format!("https://doi.org/{address}"), format!("doi:{address}")),
            _ => (address.clone(), address),
        };
        self.insert(Insert::Link { url, text })
    }

    fn math_until(&mut self, closer: &str) -> Option<Vec<Letter>> {
        let (length, _) = self.rest.match_indices(closer).find(|(at, _)| !self.rest[..*at].ends_with('\\'))?;
        let latex = self.take(length);
        self.eat(closer);
        Some(self.math(latex))
    }

    fn math(&mut self, latex: &str) -> Vec<Letter> {
        match self.context.typesetter.clone().parse(latex, false, &[]) {
            Ok(formula) if formula.is_empty() => Vec::new(),
            Ok(formula) => self.insert(Insert::Math(formula)),
            Err(error) => {
                self.fault(Error::new(format!("in `${latex}$`: {}", error.message)).maybe_hint(error.hint), latex)
            }
        }
    }

    /// Reads on from a `<`, if it opens a tag that is known.
    fn tag(&mut self) -> Option<Vec<Letter>> {
        let inside = &self.rest[..self.rest[..self.rest.floor_char_boundary(200)].find('>')?];
        if inside.trim_start_matches('/').starts_with("mml:") {
            self.take(inside.len() + 1);
            let warning = self.context.span.error("the MathML in this field is printed as plain text");
            let fault = Insert::Fault(Severity::Warning, warning.hint("write it as `$…$`"), String::new());
            return Some(self.insert(fault));
        }
        let look = look(&format!("<{}>", inside.to_lowercase()))?;
        let closer = format!("</{inside}>");
        self.rest[..self.rest.floor_char_boundary(2000)].find(&closer)?;
        self.take(inside.len() + 1);
        let letters = self.until(&closer);
        Some(self.styled(look, letters))
    }

    /// Reads on from an `&`.
    fn entity(&mut self) -> Vec<Letter> {
        let length = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '#').unwrap_or(0);
        let written = format!("&{};", &self.rest[..length]);
        let decoded = html_escape::decode_html_entities(&written);
        if !self.rest[length..].starts_with(';') || decoded == written || decoded.contains(is_reserved) {
            return one('&');
        }
        self.take(length + 1);
        plain(&decoded)
    }
}
