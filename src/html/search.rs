//! What the page's script searches through.

use itertools::Itertools;
use serde_json::json;

use crate::document::{Chapter, Passage, passages, plain_text};

/// Of the element that holds the index. No heading's id can have the colon by accident.
pub const ID: &str = "companion:search";

/// JSON: for each chapter its title, the address of its page, and its sections with their passages.
pub fn index(chapters: &[Chapter], page_of: impl Fn(&str) -> String) -> String {
    let describe = |chapter: &Chapter| {
        let passages = passages(chapter);
        let section = |passages: &[Passage]| {
            let entries = passages.iter().map(|it| json!([it.anchor, it.rank, it.text])).collect_vec();
            json!({ "title": passages[0].section, "passages": entries })
        };
        let sections = passages.chunk_by(|a, b| a.section == b.section).map(section).collect_vec();
        let title = plain_text(&chapter.title.content, &chapter.printed);
        json!({ "title": title, "page": page_of(&chapter.name), "sections": sections })
    };
    json!(chapters.iter().map(describe).collect_vec()).to_string()
}
