//! A chapter as it is written. Nothing here has been looked up, evaluated or typeset.

use super::Text;
use crate::document::table::Alignment;
use crate::document::tree::{Counting, Style};
use crate::source::{Located, Span};

pub enum Block {
    Paragraph(Vec<Inline>),
    Heading { level: usize, content: Vec<Inline>, span: Span },
    List { start: Option<(Counting, usize)>, tight: bool, items: Vec<Vec<Block>> },
    Definitions(Vec<(Vec<Inline>, Vec<Block>)>),
    Quote(Vec<Block>),
    Code { language: String, attributes: Option<AttributeList>, text: Text, span: Span },
    Div { attributes: AttributeList, blocks: Vec<Block> },
    Table(Table),
    NoteDefinition { name: Text, blocks: Vec<Block>, span: Span },
    Rule,
    PageBreak(Span),
}

pub struct Table {
    /// Empty if the table has no header.
    pub head: Vec<Vec<Inline>>,
    pub rows: Vec<Vec<Vec<Inline>>>,
    pub alignments: Vec<Option<Alignment>>,
    pub caption: Option<Vec<Inline>>,
    pub span: Span,
}

pub enum Inline {
    Text(Located<String>),
    /// A straight double quote, which is curled in the book's language.
    Quote {
        opens: bool,
    },
    /// The slot of a `{{ … }}` tag.
    Value(usize),
    Code(Text),
    Math {
        latex: Text,
        display: bool,
        attributes: Option<AttributeList>,
        span: Span,
    },
    Styled(Style, Vec<Inline>),
    Link {
        address: Text,
        content: Vec<Inline>,
        span: Span,
    },
    Image(Box<Image>),
    Span {
        attributes: AttributeList,
        content: Vec<Inline>,
    },
    Note {
        content: Vec<Inline>,
        span: Span,
    },
    NoteUse {
        name: Text,
        span: Span,
    },
    Mention(Mention),
    /// Attributes that follow nothing of their own; they may end a heading or a caption.
    Attributes(AttributeList, Text),
    LineBreak,
}

pub struct Image {
    pub address: Text,
    pub title: Text,
    pub caption: Vec<Inline>,
    pub attributes: Option<AttributeList>,
    pub span: Span,
}

pub struct Mention {
    pub items: Vec<MentionItem>,
    pub bracketed: bool,
}

pub struct MentionItem {
    pub key: Text,
    pub prefix: Vec<Inline>,
    pub suffix: Vec<Inline>,
    pub short: bool,
    /// Not a plain `@name`, so it may be no more than text, as `@5pm` is.
    pub is_doubtful: bool,
    pub span: Span,
}

/// `{#id .class key="value"}`.
pub struct AttributeList {
    pub id: Option<Text>,
    pub classes: Vec<Text>,
    pub pairs: Vec<(Text, Text)>,
    pub span: Span,
}
