//! What formulas need from the book: a label for each numbered line, and a number for each `\eqref`.

use std::sync::Arc;

use super::index::Index;
use super::links::missing;
use crate::document::Edition;
use crate::document::tree::{Block, Chapter, Inline, Label, Math};
use crate::document::walk::{Node, walk};
use crate::math::{Name, Numbering};
use crate::source::{Diagnostics, Span};

/// A name that comes out of a macro is blamed on the whole formula.
fn span_of(Name { name, .. }: &Name, Math { span, .. }: &Math) -> Span {
    span.text().find(&format!("{{{name}}}")).map_or(span.clone(), |at| span.part(at + 1..at + 1 + name.len()))
}

/// A label for each line that has a number or a name. Its id is empty if it has no name.
pub fn lines(math: &Math) -> Vec<(Label, Numbering)> {
    let label = |name: &Name| Label::new(&name.name, &span_of(name, math));
    let lines = math.formula.lines();
    lines.map(|line| (line.label.as_ref().map_or(Label::new("", &math.span), label), line.numbering.clone())).collect()
}

pub fn fill_references(chapter: &mut Chapter, index: &Index, edition: Edition, sink: &Diagnostics) {
    walk(chapter, |node, _| {
        let (Node::Inline(Inline::Math(math)) | Node::Block(Block::Equation { math, .. })) = node else { return };
        let number = |name: &Name| {
            let span = span_of(name, math);
            let entry = index.get(&name.name).ok_or_else(|| missing(&name.name, index, edition, &span));
            let unnumbered = || span.error(format!("`{}` has no number", name.name));
            let number = entry.and_then(|entry| entry.number.clone().ok_or_else(unnumbered));
            sink.accept(number.or_else(|fault| sink.forgive(fault).map(|()| "?".to_owned()))).unwrap_or_default()
        };
        let numbers: Vec<String> = math.formula.references().iter().map(number).collect();
        if !numbers.is_empty() {
            math.formula = Arc::new(math.formula.resolved(&[], &numbers));
        }
    });
}
