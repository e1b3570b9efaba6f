//! What a writer is handed: one chapter at a time, and then what they all gave to the files of the whole book.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Draft, Scope};
use crate::cache::Key;
use crate::document::{self, Chapter, Edition, Materials, Medium, PlotView};
use crate::draw::{Drawer, Stills};
use crate::html::site::Offer;
use crate::html::{Article, Listed};
use crate::project::Lecture;
use crate::source::{Diagnostics, Result, Span, read_bytes};

/// What is the same for every file of one edition.
#[derive(Clone, Copy)]
pub struct Book<'a> {
    pub edition: Edition,
    /// Whether this build was asked for this edition.
    pub wanted: bool,
    pub contents: &'a [Listed],
    pub drawer: &'a Drawer<'a>,
}

/// One edition of one chapter.
pub struct Leaf<'a> {
    pub book: Book<'a>,
    pub position: usize,
    /// With what is for every medium.
    pub whole: &'a Chapter,
    /// The chapters that its deck and sheets may borrow from, in order, and how many of them come before it.
    pub lenders: (Vec<&'a Chapter>, usize),
    pub materials: &'a Materials<'a>,
    /// For what is found only when a file is finished.
    pub late: &'a Diagnostics,
    pub media: [OnceLock<Option<Chapter>>; Medium::COUNT],
}

impl Leaf<'_> {
    /// `None` if it has no deck, or nothing for a sheet.
    pub(super) fn shown_in(&self, medium: Medium) -> Option<&Chapter> {
        let (lenders, earlier) = &self.lenders;
        let extract = || document::for_medium(self.whole, (lenders, *earlier), medium, self.materials);
        self.media[medium as usize].get_or_init(extract).as_ref()
    }

    pub(super) fn notes(&self, medium: Medium) -> &Chapter {
        self.shown_in(medium).expect("every chapter is in the notes")
    }

    pub(super) fn plots(&self, medium: Medium) -> Vec<(PlotView, Span)> {
        self.shown_in(medium).map(|chapter| chapter.inventory.plots.clone()).unwrap_or_default()
    }
}

/// What one chapter gives to one format's files of the whole book.
#[derive(Serialize, Deserialize)]
pub enum Share {
    Nothing,
    Article(Article),
    Offer(Offer),
    /// Those files are made from the chapters themselves, and change if this does.
    Stamp(Key),
}

/// One edition as a whole.
pub struct Volume<'a> {
    pub book: Book<'a>,
    /// Whether this build makes the files that are for no one chapter's sake.
    pub is_asked_for: bool,
    /// One for each chapter.
    pub shares: Vec<&'a Share>,
    /// The chapters that have been read, and their figures.
    pub leaves: Vec<&'a Leaf<'a>>,
    pub stills: &'a Stills,
    pub materials: &'a Materials<'a>,
    pub sink: &'a Diagnostics,
}

impl Volume<'_> {
    pub fn is_read(&self) -> bool {
        self.leaves.len() == self.shares.len()
    }

    /// The lecture's PDF, if the project holds it, for each folder whose files link to it.
    pub(super) fn lecture(&self) -> Result<Option<Draft<'static>>> {
        let project = self.materials.project;
        let copy =
            |file: &String| Ok(Draft::ready(Lecture::COPY.into(), Scope::Shared, read_bytes(&project.root, file)?));
        project.lecture.as_ref().and_then(|lecture| lecture.file.as_ref()).map(copy).transpose()
    }
}
