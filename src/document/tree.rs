//! The one tree from which every output is written.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Serialize;

use super::audience::Audience;
use super::bind::{ImageView, MovingCell, MovingImage};
use super::printed::{Printed, Shown};
use super::slide::{Room, Slide};
use super::table::{Alignment, Table, TableView};
use crate::cells::Channel;
use crate::findings::Image;
use crate::math::Formula;
use crate::source::{Located, Span};

#[derive(Clone)]
pub struct Chapter {
    /// The name of its outputs, which is its file's unless that is taken.
    pub name: String,
    pub title: Heading,
    /// The title of the part that starts with this chapter; set from the project when the book is resolved.
    pub part: Option<Heading>,
    /// Whether its title says so; when the book is resolved, also whether the project lists it as one.
    pub is_appendix: bool,
    /// False if its title is marked `.no-slide`.
    pub has_slides: bool,
    pub blocks: Vec<Block>,
    /// The list of references and the table of checks.
    pub back_matter: Vec<Block>,
    /// Every value that the source prints in any edition; `Inline::Value` indexes it.
    pub printed: Arc<Vec<Printed>>,
    /// Values that shape the chapter without being set as numbers: how conditions and loops came out, and what is
    /// written into alt text, titles, ids and addresses.
    pub indirect: Vec<Printed>,
    /// If an error cost the chapter some of its text, the ids that may have been there.
    pub lost_ids: Vec<String>,
    /// The cells whose outputs are those that were saved with the notebook.
    pub saved_cells: Vec<Span>,
    pub inventory: Inventory,
}

/// What one edition of a chapter holds.
#[derive(Clone, Default)]
pub struct Inventory {
    pub values: BTreeSet<usize>,
    pub runs: BTreeSet<String>,
    pub plots: Vec<(PlotView, Span)>,
    /// Pictures drawn by commands and cells, with the names of their files under `figures/`.
    pub pictures: Vec<(String, Arc<Image>)>,
    pub picture_files: Vec<Located<String>>,
    pub live_tables: Vec<(TableView, Span)>,
    pub live_images: Vec<(ImageView, Span)>,
    pub moving_cells: Vec<Arc<MovingCell>>,
    pub sections: Vec<Heading>,
}

impl Chapter {
    /// With nothing below its title.
    pub fn title_only(&self) -> Self {
        Self {
            name: self.name.clone(),
            title: self.title.clone(),
            part: self.part.clone(),
            printed: Arc::clone(&self.printed),
            is_appendix: self.is_appendix,
            ..Self::empty(&self.title.label.span)
        }
    }

    pub(super) fn empty(span: &Span) -> Self {
        Self {
            name: String::new(),
            title: Heading { level: 1, label: Label::new("", span), numbered: false, content: Vec::new() },
            part: None,
            is_appendix: false,
            has_slides: false,
            blocks: Vec::new(),
            back_matter: Vec::new(),
            printed: Arc::default(),
            indirect: Vec::new(),
            lost_ids: Vec::new(),
            saved_cells: Vec::new(),
            inventory: Inventory::default(),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = (usize, &Printed)> {
        self.inventory.values.iter().map(|&index| (index, &self.printed[index]))
    }
}

#[derive(Clone)]
pub enum Block {
    Heading(Heading),
    Paragraph(Vec<Inline>),
    List(List),
    /// Terms, each with its meaning.
    Definitions(Vec<(Vec<Inline>, Vec<Block>)>),
    Quote(Vec<Block>),
    Code(Code),
    /// Text that a cell has shown.
    Output(Channel, String),
    /// A line in small type that says why something is not shown, or not recomputed.
    Notice(String),
    Aligned(Alignment, Vec<Block>),
    Rule,
    PageBreak(Span),
    Equation {
        label: Option<Label>,
        math: Math,
    },
    Figure(Box<Figure>),
    Environment(Environment),
    Margin(Vec<Block>),
    /// Rows of blocks that stand side by side.
    Grid(Vec<Vec<GridCell>>),
    /// No writer sees one, except for a page's `ON_SCREEN` and `ON_PAPER`. With `Audience::EVERYONE` it only keeps its
    /// blocks together, in one cell of a grid.
    Only(Audience, Vec<Block>),
    /// A place that links can point to.
    Anchor(Label),
    Bibliography(Vec<ListedWork>),
    /// A deck is a list of these. Before that, it is one that the author wrote.
    Slide(Box<Slide>),
}

#[derive(Clone, Default)]
pub struct Code {
    pub language: String,
    pub text: String,
    pub has_line_numbers: bool,
    /// If the reader can fold it: what stands for it then, and whether it starts folded.
    pub fold: Option<(String, bool)>,
}

/// An entry in a list of references.
#[derive(Clone)]
pub struct ListedWork {
    pub id: String,
    /// Such as "[1]"; empty if the style has no labels.
    pub label: Vec<Inline>,
    pub text: Vec<Inline>,
}

#[derive(Clone)]
pub enum Inline {
    Text(String),
    Code(String),
    Styled(Style, Vec<Inline>),
    Link {
        target: Target,
        content: Vec<Inline>,
    },
    Picture(Picture),
    Math(Math),
    /// An index into `Chapter::printed`.
    Value(usize),
    /// A number that is not traced to a run, such as a reference value.
    Number(Shown),
    Mention(Mention),
    Note {
        number: usize,
        blocks: Vec<Block>,
    },
    Only(Audience, Vec<Inline>),
    LineBreak,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Emphasis,
    Strong,
    Struck,
    Subscript,
    Superscript,
    SmallCaps,
    Underlined,
}

#[derive(Clone)]
pub enum Target {
    Url(String),
    /// A link that the author wrote has a `span`, and is looked up when the book is resolved. Until then `chapter`
    /// is empty unless the link names one, and an empty `id` means that chapter's title.
    Anchor {
        id: String,
        chapter: String,
        span: Option<Span>,
    },
}

#[derive(Clone)]
pub struct Math {
    pub formula: Arc<Formula>,
    /// The computed values inside it.
    pub values: Vec<usize>,
    /// The formula in the source.
    pub span: Span,
}

/// `@id` or `[see @id; @other]`: references to labels or to the bibliography.
#[derive(Clone)]
pub struct Mention {
    pub items: Vec<MentionItem>,
    pub bracketed: bool,
    /// What is printed, once it is resolved. Resolving moves each item's prefix and suffix here, and leaves no items.
    pub text: Vec<Inline>,
}

#[derive(Clone)]
pub struct MentionItem {
    pub key: String,
    /// What is typed before the key, such as `see `.
    pub prefix: Vec<Inline>,
    /// What is typed after the key, such as `, p. 3`; the same for `@key [p. 3]`, which is not bracketed.
    pub suffix: Vec<Inline>,
    /// Only the number, or only the year.
    pub short: bool,
    /// Not a plain `@name`, so with an unknown key it is only text, as `@5pm` is.
    pub is_doubtful: bool,
    pub span: Span,
}

/// The name of a thing that can be referred to.
#[derive(Clone)]
pub struct Label {
    pub id: String,
    pub span: Span,
    /// Such as "1.2"; set when the book is resolved.
    pub number: Option<String>,
    /// Such as "Figure 1.2".
    pub title: Option<String>,
    /// Such as "(a)", for a figure inside another.
    pub letter: Option<String>,
}

impl Label {
    pub fn new(id: impl Into<String>, span: &Span) -> Self {
        Self { id: id.into(), span: span.clone(), number: None, title: None, letter: None }
    }

    /// The part of the id before its first hyphen, such as `fig`.
    pub fn prefix(&self) -> &str {
        self.id.split_once('-').map_or("", |(prefix, _)| prefix)
    }
}

#[derive(Clone)]
pub struct Heading {
    /// 1 for a chapter. Zero for a heading inside another block, which is no section.
    pub level: usize,
    /// Its id is empty until the book is resolved, if the author gave none.
    pub label: Label,
    pub numbered: bool,
    pub content: Vec<Inline>,
}

#[derive(Clone)]
pub struct List {
    /// How a numbered list counts, and its first number.
    pub start: Option<(Counting, usize)>,
    pub tight: bool,
    pub items: Vec<Vec<Block>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Counting {
    Digits,
    Letters,
    Roman,
}

impl Counting {
    /// How it writes one, which is also how HTML and Typst name it.
    pub fn first(self) -> char {
        match self {
            Self::Digits => '1',
            Self::Letters => 'a',
            Self::Roman => 'i',
        }
    }
}

#[derive(Clone)]
pub struct GridCell {
    /// Its width, as a share of the row.
    pub share: f64,
    pub blocks: Vec<Block>,
}

/// A figure, table or listing, with its caption.
#[derive(Clone)]
pub struct Figure {
    pub label: Option<Label>,
    pub caption: Vec<Inline>,
    pub content: Content,
    pub span: Span,
}

impl Figure {
    pub fn has_caption_above(&self) -> bool {
        let prefix = self.label.as_ref().map_or("", Label::prefix);
        matches!(
            (&self.content, prefix),
            (Content::Table(_), _) | (Content::Blocks(_) | Content::Moving { .. }, "tbl" | "lst")
        )
    }

    /// What its caption starts with: "Figure 1.2." or "(a)".
    pub fn lead(&self) -> Option<String> {
        let label = self.label.as_ref()?;
        label.letter.clone().or(label.title.as_ref().map(|title| format!("{title}.")))
    }
}

#[derive(Clone)]
pub enum Content {
    Plot {
        view: PlotView,
        alt: String,
        readouts: Vec<(Vec<Inline>, usize)>,
    },
    Picture(Picture),
    Table(Table),
    Blocks(Vec<Block>),
    /// What a cell or a command with controls shows at its printed setting.
    Moving {
        mover: Mover,
        blocks: Vec<Block>,
        readouts: Vec<(Vec<Inline>, usize)>,
    },
}

#[derive(Clone)]
pub enum Mover {
    Cell(Arc<MovingCell>),
    Image(Arc<MovingImage>),
}

impl Mover {
    /// The run that reproduces it, if there is one.
    pub fn run(&self) -> Option<&str> {
        match self {
            Self::Cell(cell) => cell.run.as_deref(),
            Self::Image(image) => Some(&image.view.run),
        }
    }
}

/// Which plots a figure shows, and how.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PlotView {
    /// Run and plot names, in the order in which they are overlaid.
    pub plots: Vec<(String, String)>,
    /// The run whose readouts and controls the figure has.
    pub run: String,
    /// Whether the reader can move it.
    pub live: bool,
    /// The frames shown as small multiples in print, each with its title.
    pub multiples: Vec<(String, usize)>,
    /// How many figures as wide as this one fit across the column; set when the book is resolved.
    pub across: usize,
    /// On a slide, what there is to fill.
    pub room: Option<Room>,
}

#[derive(Clone)]
pub struct Picture {
    pub image: Arc<Image>,
    pub alt: String,
    /// As a share of the column.
    pub width: Option<f64>,
    /// The run and image names, if a command drew it.
    pub drawn_by: Option<(String, String)>,
    /// Its path in the project, if it was read from there.
    pub file: Option<Located<String>>,
}

/// An exercise, solution, theorem, algorithm, proof, callout, or details that can be folded.
#[derive(Clone)]
pub struct Environment {
    /// The key of its word, such as `exercise`.
    pub kind: String,
    pub label: Option<Label>,
    /// Such as "Exercise 1.2"; set when the book is resolved.
    pub heading: String,
    pub title: Vec<Inline>,
    pub blocks: Vec<Block>,
    /// For a solution, the id of its exercise.
    pub solves: Option<String>,
    /// If the reader can fold it, whether it starts folded.
    pub folded: Option<bool>,
}

impl Environment {
    pub fn is_solution(&self) -> bool {
        self.kind == "solution"
    }
}

/// Inline content as plain text, for titles and alt text.
pub fn plain_text(inlines: &[Inline], printed: &[Printed]) -> String {
    let text = |inline: &Inline| match inline {
        Inline::Text(text) | Inline::Code(text) => text.clone(),
        Inline::Styled(_, content) | Inline::Link { content, .. } => plain_text(content, printed),
        Inline::Only(audience, content) if [Audience::EVERYONE, Audience::ON_SCREEN].contains(audience) => {
            plain_text(content, printed)
        }
        Inline::Mention(mention) => plain_text(&mention.text, printed),
        Inline::Picture(picture) => picture.alt.clone(),
        Inline::Math(math) => math.formula.text(),
        Inline::Value(index) => printed[*index].shown.unicode(),
        Inline::Number(shown) => shown.unicode(),
        Inline::LineBreak => " ".into(),
        Inline::Note { .. } | Inline::Only(..) => String::new(),
    };
    inlines.iter().map(text).collect()
}
