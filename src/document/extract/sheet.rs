//! A chapter's exercises with what they cite, and its solutions alone.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Works, cited, edited, ids_of};
use crate::document::Materials;
use crate::document::printed::Printed;
use crate::document::resolve::hiding::{has_answers, remove_answers};
use crate::document::tree::{Block, Chapter, Content, Environment, Heading, Inline, Label};
use crate::document::walk::{Node, walk_blocks};

/// Even in the full edition these hold no answer, since they are handed out.
pub fn problems(mut book: Vec<Chapter>, position: usize, materials: &Materials) -> Option<Chapter> {
    for Chapter { title, blocks, .. } in &mut book {
        title.content = edited(std::mem::take(&mut title.content), remove_answers);
        remove_answers(blocks);
    }
    let (works, citable) = (Works::of(&mut book), citable(&mut book));
    let mut chapter = book.swap_remove(position);
    let mut exercises = take_boxes(&mut chapter.blocks, |inner| inner.kind == "exercise");
    let mut present = HashSet::new();
    walk_blocks(&mut exercises, |node, _| present.extend(ids_of(node)));
    let mut blocks = Vec::new();
    for exercise in exercises {
        let mut group = vec![exercise];
        for id in cited(&mut group) {
            let Some((block, printed)) = citable.get(&id).filter(|_| !present.contains(&id)) else { continue };
            let mut borrowed = vec![block.clone()];
            walk_blocks(&mut borrowed, |node, _| present.extend(ids_of(node)));
            adopt_values(&mut borrowed, printed, &mut chapter.printed);
            group.extend(borrowed);
        }
        blocks.extend(group);
    }
    sheet(chapter, "exercises", blocks, &works, materials)
}

/// An exercise that has its answer among its own words is given whole.
pub fn solutions(mut book: Vec<Chapter>, position: usize, materials: &Materials) -> Option<Chapter> {
    let works = Works::of(&mut book);
    let holds_answer = |exercise: &Environment| {
        let mut words = exercise.blocks.clone();
        take_boxes(&mut words, Environment::is_solution);
        has_answers(&mut words)
    };
    let mut chapter = book.swap_remove(position);
    let is_wanted = |inner: &Environment| inner.is_solution() || inner.kind == "exercise" && holds_answer(inner);
    let blocks = take_boxes(&mut chapter.blocks, is_wanted);
    sheet(chapter, "solutions", blocks, &works, materials)
}

/// Removes and returns the wanted boxes, however deep they lie, in reading order.
pub fn take_boxes(blocks: &mut Vec<Block>, is_wanted: impl Fn(&Environment) -> bool) -> Vec<Block> {
    let mut taken = Vec::new();
    walk_blocks(blocks, |node, _| {
        if let Node::Block(block) = node
            && matches!(block, Block::Environment(inner) if is_wanted(inner))
        {
            taken.push(std::mem::replace(block, Block::Only(crate::document::Audience::EVERYONE, Vec::new())));
        }
    });
    taken
}

/// The figures, equations and theorems of the book by their ids, each with its chapter's values. A panel's id leads to
/// its whole figure.
fn citable(book: &mut [Chapter]) -> HashMap<String, (Block, Arc<Vec<Printed>>)> {
    let mut found = HashMap::new();
    for Chapter { blocks, printed, .. } in book {
        walk_blocks(blocks, |node, _| {
            let Node::Block(block) = node else { return };
            let mut ids = Vec::new();
            match block {
                Block::Figure(_) => walk_blocks(&mut vec![block.clone()], |node, _| ids.extend(ids_of(node))),
                Block::Environment(inner) if inner.kind == "exercise" => {}
                Block::Equation { .. } | Block::Environment(_) => ids = ids_of(Node::Block(block)),
                _ => {}
            }
            for id in ids {
                found.entry(id).or_insert_with(|| (block.clone(), Arc::clone(printed)));
            }
        });
    }
    found
}

/// Makes the values in `blocks`, which index `theirs`, index `own`.
fn adopt_values(blocks: &mut Vec<Block>, theirs: &[Printed], own: &mut Arc<Vec<Printed>>) {
    let mut adopt = |index: &mut usize| {
        Arc::make_mut(own).push(theirs[*index].clone());
        *index = own.len() - 1;
    };
    walk_blocks(blocks, |node, _| match node {
        Node::Inline(Inline::Value(index)) => adopt(index),
        Node::Inline(Inline::Math(math)) | Node::Block(Block::Equation { math, .. }) => {
            math.values.iter_mut().for_each(&mut adopt)
        }
        Node::Block(Block::Figure(figure)) => {
            if let Content::Plot { readouts, .. } | Content::Moving { readouts, .. } = &mut figure.content {
                readouts.iter_mut().for_each(|(_, index)| adopt(index));
            }
        }
        _ => {}
    });
}

/// `word` is the key of what the title gains.
fn sheet(
    mut chapter: Chapter,
    word: &str,
    mut blocks: Vec<Block>,
    works: &Works,
    materials: &Materials,
) -> Option<Chapter> {
    if blocks.is_empty() {
        return None;
    }
    let words = &materials.words;
    chapter.title.content.push(Inline::Text(format!(": {}", words.get(word))));
    let (label, content) = (
        Label::new("list of references", &chapter.title.label.span),
        vec![Inline::Text(words.get("references").into())],
    );
    let heading = Block::Heading(Heading { level: 2, label, numbered: false, content });
    let back_matter = works.cited_in(&mut blocks).map(|list| vec![heading, list]).unwrap_or_default();
    Some(Chapter { blocks, back_matter, part: None, ..chapter })
}
