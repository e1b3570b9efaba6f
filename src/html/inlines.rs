//! Running text as HTML.

use super::frames::moved_value;
use super::{Writer, attribute, page_url, text};
use crate::document::{Block, Inline, Piece, Shown, Style, Target};

const OPENING: [char; 4] = ['(', '[', '“', '‘'];
const CLOSING: [char; 11] = [',', '.', ';', ':', '!', '?', ')', ']', '”', '’', '-'];

pub fn shown(shown: &Shown) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Number(number) => {
            number.base() + &number.power().map(|power| format!("<sup>{power}</sup>")).unwrap_or_default()
        }
        Piece::Text(words) => text(words).into_owned(),
    };
    shown.0.iter().map(piece).collect()
}

impl<'a> Writer<'a> {
    pub(super) fn inlines(&mut self, inlines: &'a [Inline]) {
        let is_math =
            |index: Option<usize>| matches!(index.and_then(|index| inlines.get(index)), Some(Inline::Math(_)));
        let words_at = |index: Option<usize>| match index.and_then(|index| inlines.get(index)) {
            Some(Inline::Text(words)) => words.as_str(),
            _ => "",
        };
        for (index, inline) in inlines.iter().enumerate() {
            let (before, after) = (index.checked_sub(1), Some(index + 1));
            match inline {
                Inline::Text(words) => {
                    let words = if is_math(before) { words.trim_start_matches(CLOSING) } else { words };
                    self.push(text(if is_math(after) { words.trim_end_matches(OPENING) } else { words }));
                }
                // A browser would break the line between a formula and the punctuation that touches it.
                Inline::Math(_) => {
                    let (before, after) = (words_at(before), words_at(after));
                    let opening = &before[before.trim_end_matches(OPENING).len()..];
                    let closing = &after[..after.len() - after.trim_start_matches(CLOSING).len()];
                    self.push(format!("<span class=\"formula\">{opening}"));
                    self.inline(inline);
                    self.push(format!("{closing}</span>"));
                }
                _ => self.inline(inline),
            }
        }
    }

    pub(super) fn element(&mut self, tag: &str, attributes: &str, content: &'a [Inline]) {
        self.push(format!("<{tag}{attributes}>"));
        self.inlines(content);
        self.push(format!("</{tag}>"));
    }

    fn inline(&mut self, inline: &'a Inline) {
        match inline {
            Inline::Text(words) => self.push(text(words)),
            Inline::Code(code) => self.push(format!("<code>{}</code>", text(code))),
            Inline::Styled(Style::Emphasis, content) => self.element("em", "", content),
            Inline::Styled(Style::Strong, content) => self.element("strong", "", content),
            Inline::Styled(Style::Underlined, content) => self.element("u", "", content),
            Inline::Styled(Style::Struck, content) => self.element("s", "", content),
            Inline::Styled(Style::Subscript, content) => self.element("sub", "", content),
            Inline::Styled(Style::SmallCaps, content) => self.element("span", " class=\"small-caps\"", content),
            Inline::Styled(Style::Superscript, content) => self.element("sup", "", content),
            Inline::Link { content, .. } if self.in_link => self.inlines(content),
            Inline::Link { target, content } => {
                self.in_link = true;
                self.element("a", &format!(" href=\"{}\"", attribute(&self.url(target))), content);
                self.in_link = false;
            }
            Inline::Picture(image) => self.picture(image),
            Inline::Math(math) if self.quoting && !math.values.is_empty() => self.push(text(&math.formula.text())),
            Inline::Math(math) => self.push(math.formula.mathml()),
            Inline::Value(index) => self.value(*index),
            Inline::Number(number) => self.push(shown(number)),
            Inline::Mention(mention) => self.inlines(&mention.text),
            Inline::Note { .. } if self.quoting => {}
            Inline::Note { number, blocks } => self.note(*number, blocks),
            Inline::Only(audience, content) => {
                self.only(*audience, |writer, class| writer.element("span", class, content))
            }
            Inline::LineBreak => self.push("<br>"),
        }
    }

    pub(super) fn value(&mut self, index: usize) {
        let printed = &self.printed[index];
        self.push(if self.quoting {
            shown(&printed.shown)
        } else if self.moved {
            moved_value(&printed.expression, &printed.value, &printed.shown)
        } else {
            format!("<span class=\"value\" data-value=\"{index}\" tabindex=\"0\">{}</span>", shown(&printed.shown))
        });
    }

    fn url(&self, target: &Target) -> String {
        match target {
            Target::Url(url) => url.clone(),
            Target::Anchor { id, chapter, .. } if self.chapter.is_none_or(|here| here == chapter) => format!("#{id}"),
            Target::Anchor { id, chapter, .. } => format!("{}#{id}", page_url(chapter)),
        }
    }

    /// A note of plain paragraphs stands in its sentence, so that it floats level with its mark.
    fn note(&mut self, number: usize, blocks: &'a [Block]) {
        self.push(format!("<sup class=\"note-mark\">{number}</sup>"));
        if !self.in_paragraph || self.in_link || !blocks.iter().all(|block| matches!(block, Block::Paragraph(_))) {
            return self.late_notes.push((number, blocks));
        }
        self.push(format!("<span class=\"note\" role=\"note\" data-number=\"{number}\">"));
        for block in blocks {
            if let Block::Paragraph(content) = block {
                self.element("span", " class=\"paragraph\"", content);
            }
        }
        self.push("</span>");
    }
}
