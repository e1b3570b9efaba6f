//! The ids that the author wrote, each of which must be the only one in the book and appear in both outputs.
//!
//! Notebooks, and the pages of a Quarto site, were written to stand alone. There an id may come again in another
//! chapter, and then means that chapter's own.

use itertools::Itertools;

use super::formulas;
use super::index::{Index, slug};
use crate::document::tree::{Block, Chapter, Environment, Heading, Inline, Label, Math, Target};
use crate::document::walk::{Node, walk};
use crate::source::Diagnostics;

pub fn claim_written_ids(chapter: &mut Chapter, index: &mut Index, sink: &Diagnostics) {
    claim(&mut chapter.title.label, false, index, sink);
    walk(chapter, |node, place| {
        let is_anchor = matches!(node, Node::Block(Block::Anchor(_)));
        let (mut lines, own) = labels_of(node);
        for label in lines.iter_mut().chain(own) {
            if place.one_medium {
                sink.error(label.span.error("this is numbered or has an id, so it must appear in both HTML and PDF"));
            }
            claim(label, is_anchor, index, sink);
        }
    });
}

/// Tells the index what the notes refer to.
pub fn tell_references(chapter: &mut Chapter, index: &mut Index) {
    let mut cited = Vec::new();
    walk(chapter, |node, place| match node {
        _ if place.slides_only => {}
        Node::Block(Block::Environment(environment)) => cited.extend(environment.solves.clone()),
        node => cited.extend(cited_by(&node)),
    });
    cited.iter().unique().for_each(|id| index.cite(id));
}

/// The notes would have nothing to show for one.
pub fn refuse_references_to_slides(chapter: &mut Chapter, index: &Index, sink: &Diagnostics) {
    walk(chapter, |node, place| {
        let (lines, own) = if place.slides_only { labels_of(node) } else { Default::default() };
        for Label { id, span, .. } in lines.iter().chain(own.as_deref()).filter(|label| index.is_cited(&label.id)) {
            sink.error(span.error(format!("`{id}` is only on the slides, but the notes refer to it")));
        }
    });
}

/// The ids that a link or a formula refers to.
pub fn cited_by(node: &Node<'_>) -> Vec<String> {
    match node {
        Node::Inline(Inline::Link { target: Target::Anchor { id, .. }, .. }) => vec![id.clone()],
        Node::Inline(Inline::Math(math)) | Node::Block(Block::Equation { math, .. }) => {
            math.formula.references().iter().map(|name| name.name.clone()).collect()
        }
        _ => Vec::new(),
    }
}

/// Those of a formula's lines, and the node's own.
pub fn labels_of(node: Node<'_>) -> (Vec<Label>, Option<&mut Label>) {
    let of_lines = |math: &Math| formulas::lines(math).into_iter().map(|(label, _)| label).collect();
    let own = match node {
        Node::Inline(Inline::Math(math)) => return (of_lines(math), None),
        Node::Block(Block::Equation { label, math }) => return (of_lines(math), label.as_mut()),
        Node::Block(Block::Heading(Heading { label, .. })) => (!label.id.is_empty()).then_some(label),
        Node::Block(Block::Anchor(label)) => Some(label),
        Node::Block(Block::Environment(Environment { label, .. })) => label.as_mut(),
        Node::Block(Block::Figure(figure)) => figure.label.as_mut(),
        _ => None,
    };
    (Vec::new(), own)
}

fn claim(Label { id, span, .. }: &mut Label, is_anchor: bool, index: &mut Index, sink: &Diagnostics) {
    if id.is_empty() || index.claim(id, span) {
        return;
    }
    let is_in_same_file =
        index.is_claimed_here(id) && index.first_place(id).is_some_and(|first| first.source.name == span.source.name);
    let own = format!("{id}-{}", slug(index.here()));
    if span.source.is_forgiven() && !is_in_same_file && index.claim(&own, span) {
        return index.rename(std::mem::replace(id, own.clone()), own);
    }
    let Some(first) = index.first_place(id) else { return };
    let fault = span.error(format!("the id `{id}` is used twice")).note(format!("first at {first:?}"));
    if span.source.is_forgiven() && is_anchor {
        // A browser too goes to the first.
        sink.warn(fault);
        id.clear();
    } else {
        sink.error(fault);
    }
}
