//! The large parts of a page. They wait in the cache, so that a page can be put together without reading its chapters.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::search;
use crate::cache::{Cache, Key};
use crate::fonts;
use crate::source::Result;

/// Stands on both sides of the name of a part. No chapter can hold a control character.
const MARK: char = '\u{1}';
pub(super) const FONTS: &str = "fonts";
pub(super) const DATA: &str = "data";

pub(super) fn marked(part: &str) -> String {
    format!("{MARK}{part}{MARK}")
}

/// Data that a page's scripts unpack.
#[derive(Clone, Serialize, Deserialize)]
pub enum Payload {
    /// The id of its element, and its place in the cache.
    Frames(String, Key),
    /// The place of each chapter's entry.
    Search(Vec<Key>),
}

impl Payload {
    pub fn id(&self) -> &str {
        match self {
            Self::Frames(id, _) => id,
            Self::Search(_) => search::ID,
        }
    }

    /// Gzipped JSON, in base64.
    pub fn data(&self, cache: &Cache) -> Result<String> {
        match self {
            Self::Frames(_, key) => cache.kept(*key),
            Self::Search(keys) => {
                Ok(search::index(&keys.iter().map(|key| cache.kept(*key)).try_collect::<_, Vec<_>, _>()?))
            }
        }
    }

    pub(super) fn element(&self, cache: &Cache) -> Result<String> {
        Ok(format!("<script type=\"application/gzip\" id=\"{}\">{}</script>\n", self.id(), self.data(cache)?))
    }
}

/// A page that is put together when it is asked for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Skeleton {
    /// The place of its text, which has marks for the fonts and the data.
    pub(super) text: Key,
    pub(super) payloads: Vec<Payload>,
}

impl Skeleton {
    /// The page with whatever data there is so far, and whether that is all; `None` if its text is lost.
    pub fn fill(&self, cache: &Cache) -> Option<(String, bool)> {
        let elements = self.payloads.iter().filter_map(|payload| payload.element(cache).ok()).collect_vec();
        let text: String = cache.get(self.text)?;
        let fill = |piece| match piece {
            FONTS => vec![fonts::FACE_CSS],
            DATA => elements.iter().map(String::as_str).collect(),
            _ => vec![piece],
        };
        Some((text.split(MARK).flat_map(fill).collect_vec().concat(), elements.len() == self.payloads.len()))
    }
}
