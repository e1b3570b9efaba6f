//! The table of output formats. Each turns a book into drafts: files that are cheap to describe, and made on demand.

mod html;
mod latex;
mod pdf;
mod site;
mod slides;

use std::sync::OnceLock;

use crate::cache::{Cache, Key};
use crate::document::{self, Chapter, Edition, Materials, Medium, PlotView};
use crate::draw::{Frames, Stills, View};
use crate::progress::Progress;
use crate::project::{Lecture, Project};
use crate::publish::{REPORT, STUDENT_REPORT};
use crate::source::{Diagnostics, Result, Span, read_bytes};
use crate::theme::Theme;

pub const HTML: Format = Format { name: "html", folder: "", open: html::open_pages };
pub const PDF: Format = Format { name: "pdf", folder: "", open: pdf::open_notes };
pub const SLIDES: Format = Format { name: "slides", folder: "slides/", open: slides::open };
const SHEETS: Format = Format { name: "sheets", folder: "sheets/", open: pdf::open_sheets };
const SITE: Format = Format { name: "site", folder: "site/", open: site::open };
pub const LATEX: Format = Format { name: "latex", folder: "latex/", open: latex::open };
pub const FORMATS: [Format; 6] = [HTML, PDF, SLIDES, SHEETS, SITE, LATEX];
/// The half of `SLIDES` that needs no typst.
pub const SLIDES_PREVIEW: Format = Format { open: slides::open_preview, ..SLIDES };

#[derive(Clone, Copy)]
pub struct Format {
    /// As `--format` gives it.
    pub name: &'static str,
    /// Where its files go, within an edition's folder.
    pub folder: &'static str,
    /// Called before anything runs, so that a missing program ends the build at once.
    pub open: for<'a> fn(Context<'a>) -> Result<Box<dyn Writer + 'a>>,
}

/// Whether a file is one that a reader opens, rather than one that another file uses.
pub fn is_entrance(name: &str) -> bool {
    let within = |format: Format| name.split_once(&format!("/{}", format.folder)).map(|(_, rest)| rest);
    within(SITE).is_none_or(|rest| rest == "index.html")
        && within(LATEX).is_none_or(|rest| rest == crate::latex::PACKAGE)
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

    /// The plots that it shows besides those of the notes, or otherwise than they do.
    fn plots(&self, _book: &Book) -> Vec<(PlotView, Span)> {
        Vec::new()
    }

    /// The slowest to finish come first.
    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>>;
}

/// One edition.
pub struct Book<'a> {
    /// With what is for every medium.
    pub whole: Vec<Chapter>,
    pub edition: Edition,
    pub materials: &'a Materials<'a>,
    /// Whether this build was asked for this edition.
    pub wanted: bool,
    media: [OnceLock<Vec<Chapter>>; Medium::COUNT],
}

impl<'a> Book<'a> {
    pub fn new(whole: Vec<Chapter>, edition: Edition, materials: &'a Materials<'a>, wanted: bool) -> Self {
        Self { whole, edition, materials, wanted, media: Default::default() }
    }

    pub fn folder(&self) -> &'static str {
        if self.edition == Edition::Student { STUDENT_REPORT } else { REPORT }
    }

    fn chapters(&self, medium: Medium) -> &[Chapter] {
        self.media[medium as usize].get_or_init(|| document::for_medium(&self.whole, medium, self.materials))
    }

    /// The lecture's PDF, if the project holds it, for each folder whose files link to it.
    fn lecture(&self) -> Result<Option<Draft<'static>>> {
        let project = self.materials.project;
        let copy =
            |file: &String| Ok(Draft::ready(Lecture::COPY.into(), Scope::Shared, read_bytes(&project.root, file)?));
        project.lecture.as_ref().and_then(|lecture| lecture.file.as_ref()).map(copy).transpose()
    }

    fn plots(&self, medium: Medium) -> Vec<(PlotView, Span)> {
        self.chapters(medium).iter().flat_map(|chapter| chapter.inventory.plots.clone()).collect()
    }
}

/// A file that is yet to be made.
pub struct Draft<'a> {
    /// A writer gives it within the format's folder.
    pub name: String,
    pub scope: Scope<'a>,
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

/// What a file belongs to, which tells whether `--chapter` makes it.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Book,
    Chapter(&'a str),
    /// Any chapter's page needs it.
    Shared,
}

impl<'a> Draft<'a> {
    /// One that this program makes by itself.
    fn new(name: String, scope: Scope<'a>, stamp: Key, views: Vec<View>, finish: Box<Finish<'a>>) -> Self {
        Self { name, scope, stamp, maker: String::new(), views, warnings_known: true, finish }
    }

    fn ready(name: String, scope: Scope<'a>, bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Self {
        Self::new(
            name,
            scope,
            Key::of_bytes(bytes.as_ref()),
            Vec::new(),
            Box::new(move |_| Ok(bytes.as_ref().to_vec())),
        )
    }

    /// `folder` ends with a slash.
    pub fn within(self, folder: &str) -> Self {
        Self { name: format!("{folder}{}", self.name), ..self }
    }
}

#[test]
fn a_project_can_name_every_format() {
    assert_eq!(FORMATS.map(|format| format.name), crate::project::FORMAT_NAMES);
}
