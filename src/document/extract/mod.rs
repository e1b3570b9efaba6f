//! Takes from a resolved edition what one medium shows: the notes, a deck, or a sheet. Numbers stay as they are.

mod deck;
mod fill;
mod measure;
mod multiples;
mod printing;
mod sentences;
mod sheet;
mod sorting;
mod split;

use std::collections::HashSet;

use itertools::Itertools;

use super::resolve::ids::{cited_by, labels_of};
use super::resolve::{hiding, inventory};
use super::tree::{Block, Chapter, Inline, Target};
use super::walk::{Node, walk, walk_blocks};
use super::{Materials, Medium};

/// What a writer for `medium` is handed: nothing if the chapter has no deck, or nothing for a sheet.
///
/// `lenders` are the chapters that it may borrow from, in order and without itself; `earlier` of them come before it.
pub fn for_medium(
    chapter: &Chapter,
    (lenders, earlier): (&[&Chapter], usize),
    medium: Medium,
    materials: &Materials,
) -> Option<Chapter> {
    let shown = |chapter: &Chapter| {
        let mut chapter = chapter.clone();
        if medium == Medium::Html {
            printing::keep_both_wordings(&mut chapter);
        }
        hiding::keep_medium(&mut chapter, medium);
        if matches!(medium, Medium::Pdf | Medium::Problems | Medium::Solutions) {
            multiples::on_paper(&mut chapter);
        }
        chapter
    };
    let (before, after) = lenders.split_at(earlier);
    let book = || before.iter().chain([&chapter]).chain(after).map(|chapter| shown(chapter)).collect_vec();
    let mut made = match medium {
        Medium::Html | Medium::Pdf => shown(chapter),
        Medium::HtmlSlides | Medium::PdfSlides => deck::of(book(), earlier, medium == Medium::HtmlSlides, materials)?,
        Medium::Problems => sheet::problems(book(), earlier, materials)?,
        Medium::Solutions => sheet::solutions(book(), earlier, materials)?,
    };
    hiding::drop_marks(&mut made);
    if !matches!(medium, Medium::Html | Medium::Pdf) {
        stand_alone(&mut made);
    }
    made.inventory = inventory::take(&mut made);
    Some(made)
}

/// What is repeated keeps its id only the first time, and a reference to what is absent keeps only its words.
fn stand_alone(chapter: &mut Chapter) {
    let mut present = HashSet::new();
    walk(chapter, |node, _| match node {
        Node::Block(Block::Bibliography(works)) => present.extend(works.iter().map(|work| work.id.clone())),
        // The lines of a formula cannot give up their ids, so nothing links to them.
        node => {
            labels_of(node).1.filter(|label| !present.insert(label.id.clone())).into_iter().for_each(|it| it.id.clear())
        }
    });
    let here = chapter.name.clone();
    walk(chapter, |node, _| match node {
        Node::Inlines(list) => {
            let unlinked = |inline| match inline {
                Inline::Link { target: Target::Anchor { id, .. }, content } if !present.contains(&id) => content,
                other => vec![other],
            };
            *list = std::mem::take(list).into_iter().flat_map(unlinked).collect();
        }
        Node::Inline(Inline::Link { target: Target::Anchor { chapter, .. }, .. }) => chapter.clone_from(&here),
        Node::Block(Block::Environment(environment)) => drop(environment.solves.take_if(|id| !present.contains(id))),
        _ => {}
    });
}

/// The ids that `blocks` refer to, in the order of their first mention.
fn cited(blocks: &mut Vec<Block>) -> Vec<String> {
    let mut ids = Vec::new();
    walk_blocks(blocks, |node, _| ids.extend(cited_by(&node)));
    ids.into_iter().unique().collect()
}

/// `content` after a change that is made to blocks.
fn edited(content: Vec<Inline>, change: impl FnOnce(&mut Vec<Block>)) -> Vec<Inline> {
    let mut blocks = vec![Block::Paragraph(content)];
    change(&mut blocks);
    if let Some(Block::Paragraph(content)) = blocks.pop() { content } else { Vec::new() }
}

/// The ids of a node, and of its lines.
fn ids_of(node: Node<'_>) -> Vec<String> {
    let (lines, own) = labels_of(node);
    lines.into_iter().chain(own.cloned()).map(|label| label.id).filter(|id| !id.is_empty()).collect()
}

/// Every entry in the lists of references of some chapters.
struct Works(Vec<super::ListedWork>);

impl Works {
    fn of(book: &mut [Chapter]) -> Self {
        let mut works = Vec::new();
        for chapter in book {
            walk(chapter, |node, _| {
                if let Node::Block(Block::Bibliography(list)) = node {
                    works.append(list);
                }
            });
        }
        Self(works)
    }

    /// A list of those that `blocks` cite, if they cite any.
    fn cited_in(&self, blocks: &mut Vec<Block>) -> Option<Block> {
        let ids: HashSet<String> = cited(blocks).into_iter().collect();
        let works = self.0.iter().filter(|work| ids.contains(&work.id)).cloned().collect_vec();
        (!works.is_empty()).then_some(Block::Bibliography(works))
    }
}
