//! The ids that the author wrote, each of which must be the only one in the book and appear in both outputs.
//!
//! Notebooks, and the pages of a Quarto site, were written to stand alone. There an id may come again in another
//! chapter, and then means that chapter's own.

use std::collections::{HashMap, HashSet};

use super::formulas;
use super::numbering::{Index, slug};
use crate::document::tree::{Block, Chapter, Environment, Heading, Inline, Label, Math, Target};
use crate::document::walk::{Node, walk};
use crate::source::{Diagnostics, Span};

struct Claims<'a> {
    /// Where each id was first written.
    places: HashMap<String, Span>,
    index: &'a mut Index,
    sink: &'a Diagnostics,
}

pub fn claim_written_ids(chapters: &mut [Chapter], index: &mut Index, sink: &Diagnostics) {
    let mut claims = Claims { places: HashMap::new(), index, sink };
    for chapter in chapters {
        let name = chapter.name.clone();
        claims.claim(&mut chapter.title.label, &name, false);
        walk(chapter, |node, place| {
            let is_anchor = matches!(node, Node::Block(Block::Anchor(_)));
            let (mut lines, own) = labels_of(node);
            for label in lines.iter_mut().chain(own) {
                if place.one_medium {
                    sink.error(
                        label.span.error("this is numbered or has an id, so it must appear in both HTML and PDF"),
                    );
                }
                claims.claim(label, &name, is_anchor);
            }
        });
    }
    claims.index.taken = claims.places.into_keys().collect();
}

/// The notes would have nothing to show for one.
pub fn refuse_references_to_slides(chapters: &mut [Chapter], sink: &Diagnostics) {
    let (mut on_slides, mut cited) = (Vec::new(), HashSet::new());
    for chapter in chapters {
        walk(chapter, |node, place| {
            if place.slides_only {
                let (lines, own) = labels_of(node);
                on_slides.extend(lines.into_iter().chain(own.cloned()));
            } else if let Node::Block(Block::Environment(environment)) = node {
                cited.extend(environment.solves.clone());
            } else {
                cited.extend(cited_by(&node));
            }
        });
    }
    for Label { id, span, .. } in on_slides.iter().filter(|label| cited.contains(&label.id)) {
        sink.error(span.error(format!("`{id}` is only on the slides, but the notes refer to it")));
    }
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

impl Claims<'_> {
    fn claim(&mut self, Label { id, span, .. }: &mut Label, chapter: &str, is_anchor: bool) {
        let Some(first) = self.places.get(id).filter(|_| !id.is_empty()) else {
            return drop(self.places.insert(id.clone(), span.clone()));
        };
        let fault = span.error(format!("the id `{id}` is used twice")).note(format!("first at {first:?}"));
        let own = format!("{id}-{}", slug(chapter));
        if span.source.is_forgiven() && first.source.name != span.source.name && !self.places.contains_key(&own) {
            self.index.renamed.insert((chapter.to_owned(), std::mem::replace(id, own.clone())), own.clone());
            self.places.insert(own, span.clone());
        } else if span.source.is_forgiven() && is_anchor {
            // A browser too goes to the first.
            self.sink.warn(fault);
            id.clear();
        } else {
            self.sink.error(fault);
        }
    }
}
