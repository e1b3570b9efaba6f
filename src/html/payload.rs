//! The large parts of a page. They wait in the cache, so that a page can be put together without reading its chapters.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::search;
use crate::cache::{Cache, Key};
use crate::fonts;
use crate::source::Result;

/// No chapter can hold a control character.
pub(super) const FONTS_MARK: &str = "\u{1}fonts\u{1}";
pub(super) const DATA_MARK: &str = "\u{1}data\u{1}";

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
        let text = cache.get::<String>(self.text)?.replacen(FONTS_MARK, fonts::FACE_CSS, 1);
        Some((text.replacen(DATA_MARK, &elements.concat(), 1), elements.len() == self.payloads.len()))
    }
}
