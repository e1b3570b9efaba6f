//! Lists the works that each chapter cites.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::back_heading;
use super::numbering::Index;
use crate::document::Materials;
use crate::document::tree::{Block, Chapter, Inline, Target};
use crate::document::walk::{Node, walk};
use crate::source::Result;

/// How a work is cited, and where its entry is.
pub struct Citation {
    pub authors: String,
    pub year: String,
    pub target: Target,
}

/// By chapter name, then by key.
pub type Citations = BTreeMap<String, BTreeMap<String, Citation>>;

/// Each chapter gets its own list, unless the book has a `::: {#refs}` block, which then holds them all.
pub fn list(chapters: &mut [Chapter], materials: &Materials, index: &mut Index) -> Result<Citations> {
    let mut cited = Vec::new();
    let mut shared_list = None;
    for (position, chapter) in chapters.iter_mut().enumerate() {
        let mut keys = BTreeSet::new();
        walk(chapter, |node, _| match node {
            Node::Inline(Inline::Mention(mention)) => keys.extend(mention.items.iter().map(|item| item.key.clone())),
            Node::Block(Block::Bibliography(_)) => shared_list = shared_list.or(Some(position)),
            _ => {}
        });
        keys.retain(|key| materials.bibliography.0.contains_key(key) && !index.entries.contains_key(key));
        cited.push(keys);
    }
    let works = in_order(cited.iter().flatten().unique(), materials);
    let mut citations = Citations::new();
    let mut ids = BTreeMap::new();
    let mut lists = vec![Vec::new(); chapters.len()];
    for (key, authors, year) in works {
        for (position, chapter) in chapters.iter().enumerate().filter(|(position, _)| cited[*position].contains(key)) {
            let home = shared_list.unwrap_or(position);
            if let Entry::Vacant(place) = ids.entry((home, key)) {
                let id = place.insert(index.fresh_id(&format!("ref {key}")));
                lists[home].push((id.clone(), materials.bibliography.0[key].describe(&year, materials)?));
            }
            let target =
                Target::Anchor { id: ids[&(home, key)].clone(), chapter: chapters[home].name.clone(), span: None };
            let citation = Citation { authors: authors.clone(), year: year.clone(), target };
            citations.entry(chapter.name.clone()).or_default().insert(key.clone(), citation);
        }
    }
    for (chapter, mut list) in chapters.iter_mut().zip(lists).filter(|(_, list)| !list.is_empty()) {
        if shared_list.is_none() {
            let heading = back_heading("references", chapter, materials, index);
            chapter.back_matter.extend([Block::Heading(heading), Block::Bibliography(Vec::new())]);
        }
        walk(chapter, |node, _| {
            if let Node::Block(Block::Bibliography(entries)) = node {
                *entries = std::mem::take(&mut list);
            }
        });
    }
    Ok(citations)
}

/// Key, authors and year, sorted; works that would be cited alike get 2015a, 2015b.
fn in_order<'a>(keys: impl Iterator<Item = &'a String>, materials: &Materials) -> Vec<(&'a String, String, String)> {
    let work = |key: &String| &materials.bibliography.0[key];
    let mut works =
        keys.map(|key| (key, work(key).authors(materials.words.get("and")), work(key).year())).collect_vec();
    works.sort_by_cached_key(|(key, authors, year)| (authors.to_lowercase(), year.clone(), *key));
    for alike in works.chunk_by_mut(|a, b| (&a.1, &a.2) == (&b.1, &b.2)).filter(|alike| alike.len() > 1) {
        alike.iter_mut().zip('a'..='z').for_each(|((.., year), letter)| year.push(letter));
    }
    works
}
