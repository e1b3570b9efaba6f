//! Finds where `[words](#id)` and `[words](other.md#id)` lead.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::index::{Alias, Entry, Index, slug};
use crate::document::Edition;
use crate::document::tree::{Chapter, Inline, Target};
use crate::document::walk::{Node, walk};
use crate::source::{Diagnostics, Error, Span, did_you_mean};

const NOT_FOR_STUDENTS: &str = "it is not in the student edition; only what is hidden too may refer to it";

pub fn follow(chapter: &mut Chapter, index: &Index, edition: Edition, sink: &Diagnostics) {
    walk(chapter, |node, _| {
        let Node::Inline(link) = node else { return };
        let Inline::Link { target: Target::Anchor { id, chapter, span: Some(span) }, .. } = link else { return };
        let written = percent_encoding::percent_decode_str(id).decode_utf8_lossy().into_owned();
        let found = if chapter.is_empty() {
            index.find_in(index.here(), &written).or_else(|| in_book(&written, index)).or_else(|| {
                sink.accept(sink.forgive(missing(&written, index, edition, span))).and(index.find_in(index.here(), ""))
            })
        } else {
            // The chapter is there, so the link still has somewhere to lead.
            index.find_in(chapter, &written).or_else(|| {
                sink.warn(not_in_chapter(&written, chapter, index, span));
                index.find_in(chapter, "")
            })
        };
        if let Some(entry) = found {
            (*id, *chapter) = (entry.id.clone(), entry.chapter.clone());
        }
    });
}

/// The id that each name stands for within a chapter, whatever other chapters have taken. No name is its title.
pub fn local_names(aliases: &[Arc<Alias>]) -> HashMap<String, String> {
    let title = aliases.iter().map(Arc::as_ref).filter(|(words, _)| words.is_none());
    let mut names: HashMap<_, _> = title.map(|(_, id)| (String::new(), id.clone())).collect();
    for spell in [pandoc_id, slug] {
        let mut repeats = HashMap::new();
        for (words, id) in aliases.iter().map(Arc::as_ref).filter_map(|(words, id)| Some((words.as_ref()?, id))) {
            let name = spell(words);
            let repeat = *repeats.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
            names.entry(if repeat == 0 { name } else { format!("{name}-{repeat}") }).or_insert_with(|| id.clone());
        }
    }
    names
}

/// The id that Pandoc, and so Quarto, gives to a heading.
fn pandoc_id(words: &str) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || c.is_whitespace() || "_-.".contains(c);
    let id = words.to_lowercase().replace(|c| !is_kept(c), "").split_whitespace().join("-");
    let id = id.trim_start_matches(|c: char| !c.is_alphabetic());
    if id.is_empty() { "section".to_owned() } else { id.to_owned() }
}

/// As in a reference, the prefix may have a capital.
fn in_book<'a>(id: &str, index: &'a Index) -> Option<&'a Entry> {
    let lowered = id.split_once('-').map(|(prefix, rest)| format!("{}-{rest}", prefix.to_lowercase()));
    index.find(id).or_else(|| index.find(&lowered?))
}

/// `id` is not in `chapter`, which is there.
fn not_in_chapter(id: &str, chapter: &str, index: &Index, span: &Span) -> Error {
    let elsewhere = in_book(id, index).map(|entry| format!("it is in the chapter `{}`", entry.chapter));
    span.error(format!("the chapter `{chapter}` has no `{id}`, so this link leads to its start"))
        .maybe_hint(elsewhere.or_else(|| did_you_mean(id, index.ids(Some(chapter)))))
}

/// Nothing in this edition has the id. The message is the same in both, so a fault that both have is told once.
pub fn missing(id: &str, index: &Index, edition: Edition, span: &Span) -> Error {
    let hint = match edition {
        Edition::Student => NOT_FOR_STUDENTS.into(),
        Edition::Full => did_you_mean(id, index.ids(None)).unwrap_or("no label or heading has this id".into()),
    };
    span.error(format!("unknown reference `{id}`")).hint(hint)
}

/// The examples are those of Pandoc's manual, under `auto_identifiers`.
#[test]
fn headings_get_the_ids_that_pandoc_gives_them() {
    for (words, id) in [
        ("Heading identifiers in HTML", "heading-identifiers-in-html"),
        ("Maître d'hôtel", "maître-dhôtel"),
        ("Dogs?--in my house?", "dogs--in-my-house"),
        ("HTML, S5, or RTF?", "html-s5-or-rtf"),
        ("3. Applications", "applications"),
        ("33", "section"),
    ] {
        assert_eq!(pandoc_id(words), id);
    }
}
