//! A chapter as it is written. Nothing here has been looked up, evaluated or typeset.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Text;
use crate::document::table::Alignment;
use crate::document::tree::{Counting, Style};
use crate::project::{CellOptions, Node};
use crate::source::{Located, Span};

pub enum Block {
    Paragraph(Vec<Inline>),
    Heading {
        level: usize,
        content: Vec<Inline>,
        span: Span,
    },
    List {
        start: Option<(Counting, usize)>,
        tight: bool,
        items: Vec<Vec<Block>>,
    },
    Definitions(Vec<(Vec<Inline>, Vec<Block>)>),
    Quote(Vec<Block>),
    Code {
        language: String,
        attributes: Option<AttributeList>,
        text: Text,
        span: Span,
    },
    Div {
        attributes: AttributeList,
        blocks: Vec<Block>,
    },
    Table(Table),
    NoteDefinition {
        name: Text,
        blocks: Vec<Block>,
        span: Span,
    },
    Rule,
    PageBreak(Span),
    Cell(Arc<Cell>),
    Aligned(Alignment, Vec<Block>),
    Details {
        summary: Vec<Inline>,
        is_open: bool,
        blocks: Vec<Block>,
    },
    /// Rows of cells that hold more than a table's can.
    Grid(Vec<Vec<Vec<Block>>>),
    Anchor(Text),
}

/// A block of code that can be run.
pub struct Cell {
    /// In small letters.
    pub language: String,
    /// Its own, over those of the chapter and the project.
    pub options: CellOptions,
    /// All that it says itself.
    pub table: Node,
    /// As if it stood in a `:::` block of these.
    pub classes: Vec<Located<String>>,
    /// By the option's name; one for each figure or table.
    pub captions: IndexMap<&'static str, Vec<Vec<Inline>>>,
    pub alts: Vec<Text>,
    /// Without the lines of options.
    pub code: Text,
    /// Of its fence in the source.
    pub offset: usize,
    /// Of its code.
    pub span: Span,
}

impl Cell {
    /// An option as it is written, even if YAML takes it for a number or a list.
    pub fn word(&self, key: &str) -> Option<Located<String>> {
        let written = |node: &Node| node.verbatim().map_or_else(|_| node.value().to_string(), str::to_owned);
        self.table.get(key).map(|node| Located { value: written(node), span: node.span.clone() })
    }
}

/// One of HTML's, until it has been paired with its partner.
pub struct Tag {
    /// In small letters.
    pub name: String,
    pub attributes: Vec<(String, Text)>,
    pub is_closing: bool,
    pub typed: Text,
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
    Tag(Box<Tag>),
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
