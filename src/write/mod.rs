//! The table of output formats. Each turns a book into drafts: files that are cheap to describe, and made on demand.

mod html;
mod pdf;

use crate::cache::{Cache, Key};
use crate::document::{Chapter, Materials, Medium};
use crate::draw::{Frames, Stills, View};
use crate::progress::Progress;
use crate::project::Project;
use crate::source::{Diagnostics, Result};
use crate::theme::Theme;

pub const HTML: Format = Format { name: "html", medium: Medium::Html, open: html::open };
pub const PDF: Format = Format { name: "pdf", medium: Medium::Pdf, open: pdf::open };
pub const FORMATS: [Format; 2] = [HTML, PDF];

#[derive(Clone, Copy)]
pub struct Format {
    /// As `--format` gives it.
    pub name: &'static str,
    pub medium: Medium,
    /// Called before anything runs, so that a missing program ends the build at once.
    pub open: for<'a> fn(Context<'a>) -> Result<Box<dyn Writer + 'a>>,
}

/// What a writer works with.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub project: &'a Project,
    pub theme: &'a Theme,
    pub cache: &'a Cache,
    pub progress: &'a dyn Progress,
    pub sink: &'a Diagnostics,
    /// False if the drafts will only be compared with the files in place, and none finished.
    pub wanted: bool,
}

pub trait Writer: Sync {
    /// Finds what this format cannot show. Nothing is drawn yet, and the book may have other faults.
    fn check(&self, _book: &Book) -> Result<()> {
        Ok(())
    }

    /// The slowest to finish come first.
    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>>;
}

/// One edition, holding only what is for the writer's medium.
pub struct Book<'a> {
    pub chapters: Vec<Chapter>,
    pub materials: &'a Materials<'a>,
    /// Where its files go.
    pub folder: &'static str,
    /// Whether this build was asked for this edition in this format.
    pub wanted: bool,
}

impl Book<'_> {
    /// The whole book as `whole`, then each chapter: the position of the chapter, and the name of the file.
    fn volumes(&self, whole: &str, extension: &str) -> Vec<(Option<usize>, String)> {
        let chapters = self.chapters.iter().enumerate().map(|(position, chapter)| (Some(position), &*chapter.name));
        let volumes = std::iter::once((None, whole)).chain(chapters);
        volumes.map(|(position, stem)| (position, format!("{}/{stem}.{extension}", self.folder))).collect()
    }
}

/// A file that is yet to be made.
pub struct Draft<'a> {
    pub name: String,
    /// Changes whenever the file would, given the same frames and the same maker.
    pub stamp: Key,
    /// The version of any program besides this one that makes it.
    pub maker: String,
    /// The views whose frames it holds.
    pub views: Vec<View>,
    /// False if it has to be made again just to learn what there is to warn of.
    pub warnings_known: bool,
    pub finish: Box<Finish<'a>>,
}

type Finish<'a> = dyn Fn(&Frames) -> Result<Vec<u8>> + Send + Sync + 'a;
