//! From BibTeX files and a CSL style to the text of citations and of lists of references.
//!
//! `syntax` and `database` read the files, `work` turns a cited entry into CSL's variables, and `catalogue` has
//! hayagriva set them in the `style`.

mod adapt;
mod catalogue;
mod database;
mod dates;
mod inserts;
mod locator;
mod names;
mod punctuation;
mod runs;
mod style;
mod symbols;
mod syntax;
#[cfg(test)]
mod tests;
mod tex;
mod work;

use std::path::PathBuf;
use std::sync::OnceLock;

use hayagriva::citationberg::IndependentStyle;

pub use catalogue::{Catalogue, Citation, Cite, Listed, Ranking};
pub use database::Database;
pub use style::Style;
pub use work::Work;

use crate::math::Formula;
use crate::project::Project;
use crate::source::{Diagnostics, Result, Source, read_bytes};

/// The project's files and style, which are read when they are first needed.
pub struct Bibliography {
    root: PathBuf,
    files: Vec<String>,
    chosen: Option<IndependentStyle>,
    language: String,
    and: Option<String>,
    database: OnceLock<Result<Database>>,
    style: OnceLock<Style>,
}

impl Bibliography {
    pub fn of(project: &Project, sink: &Diagnostics) -> Self {
        Self {
            root: project.root.clone(),
            files: project.bibliography.clone(),
            chosen: project.csl.as_ref().and_then(|name| sink.accept(style::named(project, name))),
            language: project.language.clone(),
            and: project.words.get("and").map(|word| word.value.clone()),
            database: OnceLock::new(),
            style: OnceLock::new(),
        }
    }

    /// Reads now what the first citation would wait for. A fault is kept until something is cited.
    pub fn prepare(&self) {
        if !self.files.is_empty() && self.database().is_ok() {
            self.style();
        }
    }

    pub fn database(&self) -> Result<&Database> {
        let read = || {
            let mut database = Database::default();
            for name in &self.files {
                // Bytes that are not UTF-8 are a fault only in a field that is printed.
                database.add(&Source::new(name, &encoding_rs::UTF_8.decode(&read_bytes(&self.root, name)?).0));
            }
            Ok(database)
        };
        self.database.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    pub fn style(&self) -> &Style {
        self.style.get_or_init(|| Style::new(self.chosen.clone(), &self.language, self.and.as_deref()))
    }
}

/// A stretch of a citation or an entry that looks the same throughout.
#[derive(Clone)]
pub struct Run {
    pub content: Content,
    pub look: Look,
    pub link: Option<Link>,
}

#[derive(Clone)]
pub enum Content {
    Text(String),
    Math(Formula),
    /// The place for the author's words before, or after, the cite at this position.
    Prefix(usize),
    Suffix(usize),
}

#[derive(Clone, PartialEq, Eq)]
pub enum Link {
    Url(String),
    /// The entry of the catalogue's work with this index.
    Work(usize),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Look {
    pub italic: bool,
    pub bold: bool,
    pub small_caps: bool,
    pub script: Option<Script>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    Above,
    Below,
}

impl Run {
    fn of(content: Content) -> Self {
        Self { content, look: Look::default(), link: None }
    }

    fn text(text: impl Into<String>) -> Self {
        Self::of(Content::Text(text.into()))
    }
}

impl Look {
    /// Emphasis within italics is upright.
    fn with(self, inner: Self) -> Self {
        Self {
            italic: self.italic != inner.italic,
            bold: self.bold || inner.bold,
            small_caps: self.small_caps || inner.small_caps,
            script: inner.script.or(self.script),
        }
    }
}
