//! What one page says of the other chapters.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Writer, page_url};
use crate::document::{Block, Chapter, Heading, Materials, plain_text};
use crate::draw::Stills;

/// A heading, ready to stand inside a link.
#[derive(Clone, Serialize, Deserialize)]
pub struct Quoted {
    pub id: String,
    number: Option<String>,
    /// Such as "Chapter 2".
    pub title: Option<String>,
    pub html: String,
    pub is_back_matter: bool,
}

impl Quoted {
    fn of(heading: &Heading, chapter: &Chapter, materials: &Materials) -> Self {
        let no_stills = Stills::new();
        let mut writer =
            Writer { in_link: true, quoting: true, ..Writer::new(materials, &no_stills, &chapter.printed) };
        writer.inlines(&heading.content);
        let label = heading.label.clone();
        let is_back_matter =
            chapter.back_matter.iter().any(|it| matches!(it, Block::Heading(it) if it.label.id == label.id));
        Self { id: label.id, number: label.number, title: label.title, html: writer.out, is_back_matter }
    }

    pub fn sections(chapter: &Chapter, materials: &Materials) -> Vec<Self> {
        chapter.inventory.sections.iter().map(|section| Self::of(section, chapter, materials)).collect()
    }
}

/// A chapter, as every page lists it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listed {
    pub name: String,
    pub part: Option<Quoted>,
    pub title: Quoted,
    /// As the chapters before and after it call it.
    pub plain_title: String,
}

impl Listed {
    pub fn of(chapter: &Chapter, materials: &Materials) -> Self {
        let appendix = chapter.title.label.title.iter().filter(|_| chapter.is_appendix).cloned();
        Self {
            name: chapter.name.clone(),
            part: chapter.part.as_ref().map(|part| Quoted::of(part, chapter, materials)),
            title: Quoted::of(&chapter.title, chapter, materials),
            plain_title: appendix.chain([plain_text(&chapter.title.content, &chapter.printed)]).join(": "),
        }
    }

    /// It has `sections` if it is on the page.
    pub(super) fn in_contents<'a>(&'a self, sections: Option<&'a [Quoted]>) -> Entry<'a> {
        let link = |Quoted { id, number, title, html, .. }: &'a Quoted| {
            let url = if sections.is_some() { format!("#{id}") } else { page_url(&self.name) };
            Link { url, number, title, html }
        };
        let sections = sections.unwrap_or_default().iter().map(link).collect();
        Entry { part: self.part.as_ref().map(link), title: link(&self.title), sections }
    }

    pub(super) fn as_neighbour(&self) -> serde_json::Value {
        json!({ "url": page_url(&self.name), "title": self.plain_title })
    }
}

/// One of a layout's `contents`.
#[derive(Serialize)]
pub(super) struct Entry<'a> {
    part: Option<Link<'a>>,
    title: Link<'a>,
    sections: Vec<Link<'a>>,
}

#[derive(Serialize)]
struct Link<'a> {
    url: String,
    number: &'a Option<String>,
    title: &'a Option<String>,
    html: &'a str,
}
