//! One slide of a deck.

use serde::Serialize;

use super::tree::{Block, Inline};
use crate::source::Span;

/// The room below a slide's title, in px of a slide 1280 wide and 720 high. The themes use the same.
pub const SLIDE_WIDTH: f64 = 1152.0;
pub const SLIDE_HEIGHT: f64 = 560.0;

#[derive(Clone)]
pub struct Slide {
    pub kind: SlideKind,
    /// Such as "1.2", before the title.
    pub number: Option<String>,
    pub title: Vec<Inline>,
    pub blocks: Vec<Block>,
    /// For the speaker alone.
    pub notes: Vec<Block>,
    /// The slides of one answer share a number here. They stay covered until the speaker reveals them.
    pub answer: Option<usize>,
    /// How much larger than usual the content is set or, below 1, about how far it has to shrink.
    pub scale: f64,
    /// Whether it ends a table or a printout that goes on in the notes.
    pub is_shortened: bool,
    /// Of what fits worst, or else of its heading.
    pub span: Span,
}

impl Slide {
    pub fn new(title: Vec<Inline>, blocks: Vec<Block>, span: &Span) -> Self {
        let (kind, span) = (SlideKind::Content, span.clone());
        Self {
            kind,
            number: None,
            title,
            blocks,
            notes: Vec::new(),
            answer: None,
            scale: 1.0,
            is_shortened: false,
            span,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SlideKind {
    Title,
    Section,
    Content,
}

impl SlideKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Section => "section",
            Self::Content => "content",
        }
    }
}

/// The part of a slide that a plot is drawn to fill, in px.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Room {
    pub width: u32,
    pub height: u32,
    /// Whether its controls stand beside it, rather than below.
    pub is_beside_controls: bool,
    /// For small multiples: the first of the plot's panels that are shown, and how many are.
    pub panels: (usize, usize),
}
