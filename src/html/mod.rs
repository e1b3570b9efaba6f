//! Writes a chapter, the whole book or a deck as HTML that needs no network.

mod blocks;
mod cells;
mod code;
mod contents;
mod controls;
mod figures;
mod frames;
mod inlines;
mod page;
mod payload;
mod pictures;
mod provenance;
mod search;
pub mod site;
mod slides;

use std::collections::BTreeSet;
use std::sync::Arc;

use html_escape::{encode_double_quoted_attribute as attribute, encode_text as text};

pub use contents::Listed;
pub use frames::FrameMarkup;
pub use page::{Article, Layout, Page, Supplies};
pub use payload::{Payload, Skeleton};

use crate::cache::Cache;
use crate::document::{Block, Materials, Printed};
use crate::draw::Stills;
use crate::findings::Image;

/// A chapter's name as part of an address.
fn url_stem(chapter: &str) -> impl std::fmt::Display {
    const UNSAFE: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    percent_encoding::utf8_percent_encode(chapter, UNSAFE)
}

pub fn page_url(chapter: &str) -> String {
    format!("{}.html", url_stem(chapter))
}

/// JSON that cannot close the script element around it.
fn script_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("plain data is JSON").replace('<', "\\u003c")
}

struct Writer<'a> {
    materials: &'a Materials<'a>,
    stills: &'a Stills,
    printed: &'a [Printed],
    /// For coloured code.
    cache: Option<&'a Cache>,
    /// The only chapter on the page, if it is not the whole book.
    chapter: Option<&'a String>,
    out: String,
    /// Notes that cannot stand where they are called, and follow the block instead.
    late_notes: Vec<(usize, &'a [Block])>,
    in_paragraph: bool,
    in_link: bool,
    in_table: bool,
    /// Writing a heading again, in the contents: no notes, and nothing to focus.
    quoting: bool,
    /// Writing a frame away from the printed setting.
    moved: bool,
    /// The runs that some figure of the chapter already has controls for.
    controlled: BTreeSet<&'a str>,
    /// On a site, the pictures so far, which are files of their own.
    linked: Option<Vec<Arc<Image>>>,
    on_slide: bool,
    has_solutions: bool,
}

impl<'a> Writer<'a> {
    fn new(materials: &'a Materials<'a>, stills: &'a Stills, printed: &'a [Printed]) -> Self {
        Self {
            materials,
            stills,
            printed,
            cache: None,
            chapter: None,
            out: String::new(),
            late_notes: Vec::new(),
            in_paragraph: false,
            in_link: false,
            in_table: false,
            quoting: false,
            moved: false,
            controlled: BTreeSet::new(),
            linked: None,
            on_slide: false,
            has_solutions: false,
        }
    }

    fn push(&mut self, html: impl AsRef<str>) {
        self.out.push_str(html.as_ref());
    }

    fn word(&self, key: &str) -> String {
        attribute(self.materials.words.get(key)).into_owned()
    }
}
