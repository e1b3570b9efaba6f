//! Text, emphasis, spans and mentions.

use super::Binder;
use super::attributes::{Attributes, NO_SLIDE};
use crate::document::Audience;
use crate::document::printed::Shown;
use crate::document::syntax::{Text, hides, may_hide, tree as syntax};
use crate::document::tree::{Block, Content, Inline, Mention, MentionItem, Mover};
use crate::source::{Error, Result, Span, all};

const SPAN_CLASSES: [&str; 7] =
    [NO_SLIDE, "solution", "content-visible", "content-hidden", "hidden", "aside", "column-margin"];

/// What a paragraph holds, before its blocks have split it.
pub enum Item {
    Inline(Inline),
    Block(Block, Span),
}

/// Without white space at either end.
pub fn trimmed(mut content: Vec<Inline>) -> Vec<Inline> {
    if let Some(Inline::Text(text)) = content.first_mut() {
        *text = text.trim_start_matches(' ').to_owned();
    }
    if let Some(Inline::Text(text)) = content.last_mut() {
        text.truncate(text.trim_end_matches(' ').len());
    }
    content.retain(|inline| !matches!(inline, Inline::Text(text) if text.is_empty()));
    content
}

/// A block as part of a line, without its number.
fn squeezed(block: Block) -> Option<Inline> {
    match block {
        Block::Equation { math, .. } if math.formula.lines().next().is_none() => Some(Inline::Math(math)),
        Block::Figure(figure) => match figure.content {
            Content::Picture(picture) => Some(Inline::Picture(picture)),
            Content::Moving { mover: Mover::Image(image), .. } => Some(Inline::Picture(image.printed.clone())),
            _ => None,
        },
        Block::Only(Audience::EVERYONE, mut blocks) => blocks.pop().and_then(squeezed),
        Block::Code(code) => Some(Inline::Code(code.text)),
        _ => None,
    }
}

/// Appends text, with each run of white space as one space.
fn push_text(content: &mut Vec<Inline>, more: &str) {
    let more = if matches!(content.last(), Some(Inline::LineBreak)) { more.trim_ascii_start() } else { more };
    if !matches!(content.last(), Some(Inline::Text(_))) {
        content.push(Inline::Text(String::new()));
    }
    if let Some(Inline::Text(text)) = content.last_mut() {
        for c in more.chars() {
            if !c.is_ascii_whitespace() {
                text.push(c);
            } else if !text.ends_with(' ') {
                text.push(' ');
            }
        }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn inlines(&mut self, content: &'a [syntax::Inline]) -> Vec<Inline> {
        let items = self.items(content, false);
        self.settle(items)
    }

    /// The content of a heading or a caption, and the attributes at its end.
    pub(super) fn line_with_attributes(
        &mut self,
        content: &'a [syntax::Inline],
        span: &Span,
    ) -> Result<(Vec<Inline>, Attributes)> {
        let is_space =
            |inline: &syntax::Inline| matches!(inline, syntax::Inline::Text(text) if text.value.trim().is_empty());
        let (content, list) =
            match &content[..content.iter().rposition(|inline| !is_space(inline)).map_or(0, |last| last + 1)] {
                [content @ .., syntax::Inline::Attributes(list, _)] => (content, Some(list)),
                content => (content, None),
            };
        Ok((trimmed(self.inlines(content)), self.optional_attributes(list, span)?))
    }

    /// Items in a place that holds only inline content.
    pub(super) fn settle(&mut self, items: Vec<Item>) -> Vec<Inline> {
        let mut content = Vec::new();
        for item in items {
            match item {
                Item::Inline(Inline::Text(text)) => push_text(&mut content, &text),
                Item::Inline(inline) => content.push(inline),
                Item::Block(Block::Equation { label: None, math }, _)
                    if math.formula.lines().next().is_none() || math.formula.has_tag() =>
                {
                    content.push(Inline::Math(math));
                }
                Item::Block(block, span) => {
                    let fault = span.error("this needs a paragraph of its own");
                    let squeezed = squeezed(block)
                        .ok_or(fault.clone())
                        .and_then(|inline| self.sink.forgive(fault).map(|()| inline));
                    content.extend(self.accept(squeezed));
                }
            }
        }
        content
    }

    /// Where `images_are_alone`, every one is a figure.
    pub(super) fn items(&mut self, content: &'a [syntax::Inline], images_are_alone: bool) -> Vec<Item> {
        let item = |inline| {
            let item = self.item(inline, images_are_alone);
            self.accept(item).flatten()
        };
        content.iter().filter_map(item).collect()
    }

    fn item(&mut self, inline: &'a syntax::Inline, is_alone: bool) -> Result<Option<Item>> {
        let (glyphs, words) = (&self.materials.glyphs, &self.materials.words);
        Ok(Some(Item::Inline(match inline {
            syntax::Inline::Text(text) => {
                glyphs.check(text.value.chars(), &text.span);
                Inline::Text(text.value.clone())
            }
            syntax::Inline::Quote { opens } => {
                Inline::Text(words.get(if *opens { "open_quote" } else { "close_quote" }).into())
            }
            syntax::Inline::Value(slot) => {
                let index = self.slots[*slot].ok_or_else(Error::reported)?;
                if let Some(content) = self.inline_markup(index) {
                    return Ok(Some(Item::Inline(Inline::Only(Audience::EVERYONE, content?))));
                }
                glyphs.check(self.printed[index].shown.unicode().chars(), &self.printed[index].span);
                Inline::Value(index)
            }
            syntax::Inline::Code(code) => Inline::Code(self.shown_text(code)?),
            syntax::Inline::Math { latex, display, attributes, span } => {
                return self.formula(latex, *display, attributes.as_ref(), span);
            }
            syntax::Inline::Styled(style, content) => Inline::Styled(*style, self.inlines(content)),
            syntax::Inline::Link { address, content, span } => self.link(address, content, span)?,
            syntax::Inline::Image(image) => return self.image(image, is_alone).map(Some),
            syntax::Inline::Span { attributes, content } => self.span(attributes, content)?,
            syntax::Inline::Note { content, span } => self.inline_note(content, span)?,
            syntax::Inline::NoteUse { name, span } => self.defined_note(name, span)?,
            syntax::Inline::Mention(mention) => Inline::Mention(self.mention(mention)?),
            syntax::Inline::Attributes(list, typed) => Inline::Text(self.loose_attributes(list, typed)?),
            syntax::Inline::LineBreak => Inline::LineBreak,
            syntax::Inline::Tag(tag) => Inline::Text(self.shown_text(&tag.typed)?),
        })))
    }

    /// Text that is printed as it stands.
    pub(super) fn shown_text(&mut self, text: &Text) -> Result<String> {
        let shown = self.spell(text, Shown::ascii)?;
        self.materials.glyphs.check(shown.chars(), &text.whole_span());
        Ok(shown)
    }

    /// Braces such as `{n=3}` are only text, unless they were clearly meant as attributes.
    fn loose_attributes(&mut self, list: &syntax::AttributeList, typed: &Text) -> Result<String> {
        let Attributes { label, classes, span, .. } = self.attributes(list)?;
        let is_numbered = label.is_some_and(|label| self.materials.words.noun(label.prefix()).is_some());
        if is_numbered || !classes.is_empty() || hides(typed) {
            let error = span.error("these attributes belong to nothing");
            let error =
                error.hint("they go right after a heading, an image, a `$$` formula, a table's caption or `[words]`");
            if may_hide(typed) { Err(error) } else { self.sink.forgive(error) }?;
        }
        self.shown_text(typed)
    }

    fn span(&mut self, list: &syntax::AttributeList, content: &'a [syntax::Inline]) -> Result<Inline> {
        let attributes = self.attributes(list)?;
        let content = if attributes.is_marginal() {
            vec![self.inline_note(content, &attributes.span)?]
        } else {
            self.inlines(content)
        };
        self.check_classes(&attributes, &SPAN_CLASSES);
        let audience = attributes.audience()?;
        if audience.is_none()
            && let Err(warning) = attributes.allow_keys(&[])
        {
            self.sink.warn(warning);
        }
        if let Some(label) = attributes.label.as_ref().filter(|_| !attributes.is_solution()) {
            self.sink.warn(label.span.error("a span cannot be referred to").hint("put the id on a `:::` block"));
        }
        let audience = audience.unwrap_or(Audience::EVERYONE);
        let student = audience.student && !attributes.is_solution();
        let slides = audience.slides && !attributes.has_class(NO_SLIDE);
        Ok(Inline::Only(Audience { student, slides, ..audience }, content))
    }

    fn mention(&mut self, mention: &'a syntax::Mention) -> Result<Mention> {
        let item = |item: &'a syntax::MentionItem| {
            Ok(MentionItem {
                prefix: self.inlines(&item.prefix),
                key: self.spell(&item.key, Shown::ascii)?,
                suffix: self.inlines(&item.suffix),
                short: item.short,
                is_doubtful: item.is_doubtful,
                span: item.span.clone(),
            })
        };
        Ok(Mention { items: all(mention.items.iter().map(item))?, bracketed: mention.bracketed, text: Vec::new() })
    }
}
