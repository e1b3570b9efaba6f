//! Notes in the margin.

use super::Binder;
use crate::document::Audience;
use crate::document::printed::Shown;
use crate::document::syntax::{Text, tree as syntax};
use crate::document::tree::{Block, Inline};
use crate::document::walk::{Node, walk_blocks};
use crate::source::{Result, Span, did_you_mean};

/// A note is set in full wherever it is used.
const MAX_REPEATED_BYTES: usize = 1 << 20;

/// `[^name]: …`.
pub struct Definition<'a> {
    blocks: &'a [syntax::Block],
    /// A note that is defined inside a solution is as secret as the solution, wherever it is used.
    audience: Audience,
    span: &'a Span,
    is_used: bool,
}

/// The content of the margin note at `span`, which has no margin of its own.
pub fn in_margin(mut blocks: Vec<Block>, span: &Span) -> Result<Vec<Block>> {
    let mut holds_note = false;
    walk_blocks(&mut blocks, |node, _| {
        holds_note |= matches!(node, Node::Block(Block::Margin(_)) | Node::Inline(Inline::Note { .. }));
    });
    if holds_note { Err(span.error("a note cannot hold another note")) } else { Ok(blocks) }
}

/// The lists of blocks directly inside `block`.
fn inner_blocks(block: &syntax::Block) -> Vec<&[syntax::Block]> {
    match block {
        syntax::Block::List { items, .. } => items.iter().map(Vec::as_slice).collect(),
        syntax::Block::Definitions(entries) => entries.iter().map(|(_, meaning)| meaning.as_slice()).collect(),
        syntax::Block::Quote(blocks)
        | syntax::Block::Aligned(_, blocks)
        | syntax::Block::Details { blocks, .. }
        | syntax::Block::Div { blocks, .. }
        | syntax::Block::NoteDefinition { blocks, .. } => vec![blocks],
        syntax::Block::Grid(rows) => rows.iter().flatten().map(Vec::as_slice).collect(),
        _ => Vec::new(),
    }
}

fn depth(blocks: &[syntax::Block]) -> usize {
    blocks.iter().flat_map(inner_blocks).map(|inner| 1 + depth(inner)).max().unwrap_or(0)
}

impl<'a> Binder<'a> {
    pub(super) fn collect_notes(&mut self, blocks: &'a [syntax::Block], outer: Audience) {
        for block in blocks {
            let mut audience = outer;
            match block {
                syntax::Block::NoteDefinition { name, blocks, span } => {
                    let Ok(name) = self.spell(name, Shown::ascii) else { continue };
                    if self
                        .notes
                        .insert(name.to_lowercase(), Definition { blocks, audience, span, is_used: false })
                        .is_some()
                    {
                        self.sink.error(span.error(format!("the note `[^{name}]` is defined twice")));
                    }
                }
                // Faults in the attributes are reported when the block is bound.
                syntax::Block::Div { attributes, .. } => {
                    let is_for_students = |attributes: super::attributes::Attributes| {
                        let audience = attributes.audience().ok().flatten().unwrap_or(Audience::EVERYONE);
                        audience.includes(crate::document::Edition::Student) && !attributes.is_solution()
                    };
                    audience.student &= self.attributes(attributes).is_ok_and(is_for_students);
                }
                _ => {}
            }
            inner_blocks(block).into_iter().for_each(|inner| self.collect_notes(inner, audience));
        }
    }

    pub(super) fn warn_of_unused_notes(&self) {
        for (name, note) in self.notes.iter().filter(|(_, note)| !note.is_used && !self.is_damaged) {
            self.sink.warn(note.span.error(format!("nothing refers to the note `[^{name}]`, so it is not printed")));
        }
    }

    pub(super) fn inline_note(&mut self, content: &'a [syntax::Inline], span: &Span) -> Result<Inline> {
        Ok(Inline::Note { number: 0, blocks: in_margin(self.paragraph(content), span)? })
    }

    /// With no such note, `[^a-z]` is text.
    pub(super) fn defined_note(&mut self, name: &Text, span: &Span) -> Result<Inline> {
        let name = self.spell(name, Shown::ascii)?;
        let Some(note) = self.notes.get_mut(&name.to_lowercase()) else {
            let warning = span.error(format!("the note `[^{name}]` is not defined, so this is printed as it is"));
            let hint = did_you_mean(&name, self.notes.keys()).unwrap_or(r"write `\[` for a bracket".to_owned());
            self.sink.warn(warning.hint(hint));
            self.materials.glyphs.check(name.chars(), span);
            return Ok(Inline::Text(format!("[^{name}]")));
        };
        self.repeated_bytes += if std::mem::replace(&mut note.is_used, true) { note.span.range.len() } else { 0 };
        let Definition { blocks, audience, span: definition, .. } = *note;
        if self.in_note {
            return Err(span.error("a note cannot hold another note"));
        }
        if self.repeated_bytes > MAX_REPEATED_BYTES {
            let limit = MAX_REPEATED_BYTES >> 20;
            return Err(definition.error(format!("the repeats of this chapter's notes pass the limit of {limit} MB")));
        }
        self.check_depth(1 + depth(blocks), span)?;
        self.in_note = true;
        let blocks = self.nested(blocks);
        self.in_note = false;
        let note = Inline::Note { number: 0, blocks: in_margin(blocks, span)? };
        Ok(if audience == Audience::EVERYONE { note } else { Inline::Only(audience, vec![note]) })
    }
}
