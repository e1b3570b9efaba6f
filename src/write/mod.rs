//! The table of output formats. Each turns chapters into drafts: files that are cheap to describe, and made on demand.

mod html;
mod latex;
mod leaf;
mod pdf;
mod site;
mod slides;

use serde::{Deserialize, Serialize};

pub use leaf::{Book, Leaf, Share, Volume};

use crate::cache::{Cache, Key};
use crate::document::PlotView;
use crate::draw::{Stills, View};
use crate::html::Skeleton;
use crate::progress::Progress;
use crate::project::Project;
use crate::source::{Diagnostics, Result, Span};
use crate::theme::Theme;

pub const HTML: Format = Format { name: "html", folder: "", open: html::open_pages };
pub const PDF: Format = Format { name: "pdf", folder: "", open: pdf::open_notes };
pub const SLIDES: Format = Format { name: "slides", folder: "slides/", open: slides::open };
const SHEETS: Format = Format { name: "sheets", folder: "sheets/", open: pdf::open_sheets };
const SITE: Format = Format { name: "site", folder: "site/", open: site::open };
pub const LATEX: Format = Format { name: "latex", folder: "latex/", open: latex::open };
pub const FORMATS: [Format; 6] = [HTML, PDF, SLIDES, SHEETS, SITE, LATEX];
/// The pages, and the half of `SLIDES` that needs no typst.
pub const PREVIEWED: [Format; 2] =
    [Format { open: html::open_preview, ..HTML }, Format { open: slides::open_preview, ..SLIDES }];

#[derive(Clone, Copy)]
pub struct Format {
    /// As `--format` gives it.
    pub name: &'static str,
    /// Where its files go, within an edition's folder.
    pub folder: &'static str,
    /// Called before anything runs, so that a missing program ends the build at once.
    pub open: for<'a> fn(Context<'a>, &Diagnostics) -> Result<Box<dyn Writer + 'a>>,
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
    /// False if the drafts will only be compared with the files in place, and none finished.
    pub wanted: bool,
}

pub trait Writer: Sync {
    /// Whatever its files depend on besides the project and this program.
    fn circumstances(&self) -> String {
        String::new()
    }

    /// Whether it shows, with one chapter, parts of others.
    fn borrows(&self) -> bool {
        false
    }

    /// Finds what this format cannot show. Nothing is drawn yet, and the book may have other faults.
    fn check(&self, _leaf: &Leaf, _sink: &Diagnostics) -> Result<()> {
        Ok(())
    }

    /// The plots that it shows besides those of the notes, or otherwise than they do.
    fn plots(&self, _leaf: &Leaf) -> Vec<(PlotView, Span)> {
        Vec::new()
    }

    fn chapter<'a>(&'a self, leaf: &'a Leaf<'a>, stills: &'a Stills) -> Result<(Vec<Draft<'a>>, Share)>;

    /// The files that belong to no one chapter; `None` if it takes every chapter to tell, and some have not been read.
    fn volume<'a>(&'a self, _volume: &'a Volume<'a>) -> Result<Option<Vec<Draft<'a>>>> {
        Ok(Some(Vec::new()))
    }
}

/// A file that is yet to be made.
pub struct Draft<'a> {
    /// A writer gives it within the format's folder.
    pub name: String,
    pub scope: Scope,
    /// Changes whenever the file would, given the same maker.
    pub stamp: Key,
    /// The version of any program besides this one that makes it.
    pub maker: String,
    /// The views whose frames it holds, in the chapters that have been read.
    pub views: Vec<View>,
    /// False if it has to be made again just to learn what there is to warn of.
    pub warnings_known: bool,
    /// In a preview, which never finishes a page.
    pub skeleton: Option<Skeleton>,
    pub finish: Box<Finish<'a>>,
}

type Finish<'a> = dyn Fn() -> Result<Vec<u8>> + Send + Sync + 'a;

/// What a file belongs to, which tells whether `--chapter` makes it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Scope {
    Book,
    Chapter,
    /// Any chapter's page needs it.
    Shared,
}

impl<'a> Draft<'a> {
    /// One that this program makes by itself.
    fn new(name: String, scope: Scope, stamp: Key, finish: Box<Finish<'a>>) -> Self {
        let (maker, views) = Default::default();
        Self { name, scope, stamp, maker, views, warnings_known: true, skeleton: None, finish }
    }

    fn ready(name: String, scope: Scope, bytes: impl AsRef<[u8]> + Send + Sync + 'a) -> Self {
        Self::new(name, scope, Key::of_bytes(bytes.as_ref()), Box::new(move || Ok(bytes.as_ref().to_vec())))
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
