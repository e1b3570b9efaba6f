//! Finds where `[words](#id)` and `[words](other.md#id)` lead.

use std::collections::HashMap;

use itertools::Itertools;

use super::numbering::{Entry, Index, slug};
use crate::document::Edition;
use crate::document::tree::{Chapter, Inline, Target};
use crate::document::walk::{Node, walk};
use crate::source::{Diagnostics, Error, Span, did_you_mean};

const NOT_FOR_STUDENTS: &str = "it is not in the student edition; only what is hidden too may refer to it";

pub fn follow(chapters: &mut [Chapter], index: &Index, edition: Edition, sink: &Diagnostics) {
    let names = chapters.iter().map(|chapter| (chapter.name.clone(), local_names(chapter, index))).collect();
    let places = Places { index, names };
    for chapter in chapters {
        let here = chapter.name.clone();
        walk(chapter, |node, _| {
            let Node::Inline(link) = node else { return };
            let Inline::Link { target: Target::Anchor { id, chapter, span: Some(span) }, .. } = link else { return };
            let written = percent_encoding::percent_decode_str(id).decode_utf8_lossy().into_owned();
            let found = if chapter.is_empty() {
                let found = places.in_chapter(&here, &written).or_else(|| places.in_book(&written));
                found.or_else(|| {
                    sink.accept(sink.forgive(missing(&written, index, edition, span))).and(places.in_chapter(&here, ""))
                })
            } else {
                // The chapter is there, so the link still has somewhere to lead.
                places.in_chapter(chapter, &written).or_else(|| {
                    sink.warn(places.not_in_chapter(&written, chapter, span));
                    places.in_chapter(chapter, "")
                })
            };
            if let Some(entry) = found {
                (*id, *chapter) = (entry.label.id.clone(), entry.chapter.clone());
            }
        });
    }
}

/// The id that each name stands for within a chapter, whatever other chapters have taken. No name is its title.
fn local_names(chapter: &Chapter, index: &Index) -> HashMap<String, String> {
    let mut names = HashMap::from([(String::new(), chapter.title.label.id.clone())]);
    let headings = index.unnamed_headings.get(&chapter.name).map_or(&[][..], Vec::as_slice);
    for spell in [pandoc_id, slug] {
        let mut repeats = HashMap::new();
        for (words, id) in headings {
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

struct Places<'a> {
    index: &'a Index,
    /// By chapter.
    names: HashMap<String, HashMap<String, String>>,
}

impl Places<'_> {
    fn in_chapter(&self, chapter: &str, name: &str) -> Option<&Entry> {
        let own = self.index.get(chapter, name).filter(|entry| entry.chapter == chapter);
        // Jupyter keeps a heading's capitals and signs in its id.
        let names = self.names.get(chapter)?;
        own.or_else(|| self.index.entries.get(names.get(name).or_else(|| names.get(&slug(name)))?))
    }

    /// As in a reference, the prefix may have a capital.
    fn in_book(&self, id: &str) -> Option<&Entry> {
        let lowered = id.split_once('-').map(|(prefix, rest)| format!("{}-{rest}", prefix.to_lowercase()));
        self.index.entries.get(id).or_else(|| self.index.entries.get(&lowered?))
    }

    /// `id` is not in `chapter`, which is there.
    fn not_in_chapter(&self, id: &str, chapter: &str, span: &Span) -> Error {
        let own = self.index.entries.iter().filter(|(_, entry)| entry.chapter == chapter).map(|(id, _)| id);
        let elsewhere = self.in_book(id).map(|entry| format!("it is in the chapter `{}`", entry.chapter));
        span.error(format!("the chapter `{chapter}` has no `{id}`, so this link leads to its start"))
            .maybe_hint(elsewhere.or_else(|| did_you_mean(id, own)))
    }
}

/// Nothing in this edition has the id. The message is the same in both, so a fault that both have is told once.
pub fn missing(id: &str, index: &Index, edition: Edition, span: &Span) -> Error {
    let hint = match edition {
        Edition::Student => NOT_FOR_STUDENTS.into(),
        Edition::Full => did_you_mean(id, index.entries.keys()).unwrap_or("no label or heading has this id".into()),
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
