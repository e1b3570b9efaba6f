//! Running text as Typst. Everything is a string or a call, never bare markup.

use super::{Writer, string};
use crate::document::{Inline, Math, Piece, Shown, Style, Target, plain_text};

pub fn equation(math: &Math, block: bool) -> String {
    format!(
        "math.equation(block: {block}, alt: {}, $ {} $.body)",
        string(&math.formula.description()),
        math.formula.typst()
    )
}

pub fn shown(shown: &Shown) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Number(number) => match number.power() {
            Some(power) => format!("#power({}, {})", string(&number.base()), string(&power)),
            None => format!("#{}", string(&number.base())),
        },
        Piece::Text(words) => format!("#{}", string(words)),
    };
    shown.0.iter().map(piece).collect()
}

impl<'a> Writer<'a> {
    pub(super) fn inlines(&mut self, inlines: &'a [Inline]) {
        for inline in inlines {
            match self.quoting.then(|| self.in_bookmark(inline)).flatten() {
                Some(words) => {
                    self.push(format!("#bookmarked({})[", string(&words)));
                    self.inline(inline);
                    self.push("]");
                }
                None => self.inline(inline),
            }
        }
    }

    /// What a bookmark has for `inline`, if its characters alone would say something else.
    fn in_bookmark(&self, inline: &Inline) -> Option<String> {
        let words = plain_text(std::slice::from_ref(inline), self.printed);
        let script =
            |sign| if words.chars().count() > 1 { format!("{sign}({words})") } else { format!("{sign}{words}") };
        match inline {
            Inline::Styled(Style::Superscript, _) => Some(script('^')),
            Inline::Styled(Style::Subscript, _) => Some(script('_')),
            Inline::Text(_) | Inline::Code(_) | Inline::Styled(..) | Inline::Link { .. } | Inline::Mention(_) => None,
            _ => Some(words),
        }
    }

    /// `before[content]`
    pub(super) fn bracketed(&mut self, before: &str, content: &'a [Inline]) {
        self.push(format!("{before}["));
        self.inlines(content);
        self.push("]");
    }

    fn inline(&mut self, inline: &'a Inline) {
        match inline {
            Inline::Text(words) if words.is_empty() => {}
            Inline::Text(words) => self.push(format!("#{}", string(words))),
            Inline::Code(code) => self.push(format!("#raw({})", string(code))),
            Inline::Styled(Style::Emphasis, content) => self.bracketed("#emph", content),
            Inline::Styled(Style::Strong, content) => self.bracketed("#strong", content),
            Inline::Styled(Style::Underlined, content) => self.bracketed("#underline", content),
            Inline::Styled(Style::Struck, content) => self.bracketed("#strike", content),
            Inline::Styled(Style::Subscript, content) => self.bracketed("#sub", content),
            Inline::Styled(Style::SmallCaps, content) => self.bracketed("#smallcaps", content),
            Inline::Styled(Style::Superscript, content) => self.bracketed("#super", content),
            Inline::Link { target, content } => self.link(target, content),
            Inline::Picture(picture) => {
                self.push("#in-line(");
                self.picture(picture);
                self.push(")");
            }
            Inline::Math(math) => {
                self.blame(&math.span);
                self.push(format!("#{}", equation(math, false)));
            }
            Inline::Value(index) => self.push(shown(&self.printed[*index].shown)),
            Inline::Number(number) => self.push(shown(number)),
            Inline::Mention(mention) => self.inlines(&mention.text),
            Inline::Note { number, .. } if self.quoting || self.marks_only => {
                self.push(format!("#note-mark({number})"))
            }
            Inline::Note { number, blocks } => self.in_margin(&format!("#note({number}, "), blocks),
            Inline::Only(..) => unreachable!("the book has been made for one medium"),
            Inline::LineBreak => self.push("#linebreak()"),
        }
    }

    /// A reference into a chapter that is not in this PDF keeps its words, but has nowhere to lead.
    fn link(&mut self, target: &Target, content: &'a [Inline]) {
        let destination = match target {
            _ if self.in_link || self.quoting => None,
            Target::Url(url) => Some(string(url)),
            Target::Anchor { id, chapter, .. } => {
                self.only_chapter.is_none_or(|name| name == chapter).then(|| format!("label({})", string(id)))
            }
        };
        let Some(destination) = destination else { return self.inlines(content) };
        self.in_link = true;
        self.bracketed(&format!("#link({destination})"), content);
        self.in_link = false;
    }
}
