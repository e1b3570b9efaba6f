//! Parses a chapter's expanded Markdown into the document tree.

mod attributes;
mod blocks;
mod delimit;
mod divs;
mod figures;
mod foreign;
mod front_matter;
mod inlines;
mod layout;
mod lift;
mod multiples;
mod pictures;
mod tables;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use comrak::Node;
use comrak::nodes::NodeValue;

pub use delimit::closing;

use super::Materials;
use super::mapped::Mapped;
use super::printed::Printed;
use super::tree::{Block, Chapter, Heading, Inline, Inventory, Label};
use super::verbatim::{line_starts, markdown_options};
use crate::math::Typesetter;
use crate::source::{Error, Result, Span, did_you_mean};

/// How deep lists, quotes, blocks and emphasis may lie inside one another. Typst can set no deeper.
const MAX_DEPTH: usize = 20;

pub fn parse(
    name: &str,
    expanded: &Mapped,
    printed: Vec<Printed>,
    materials: &Materials,
) -> Result<(Chapter, Vec<Error>)> {
    let mut warnings = Vec::new();
    let markdown = lift::lift(&front_matter::as_heading(expanded, &mut warnings), &printed)?;
    let arena = comrak::Arena::new();
    let root = comrak::parse_document(&arena, &markdown.text.text, &markdown_options());
    let mut parser = Parser {
        materials,
        markdown: &markdown,
        line_starts: line_starts(&markdown.text.text),
        typesetter: materials.typesetter.clone(),
        printed,
        notes: BTreeMap::new(),
        in_note: false,
        depth: 0,
        warnings,
    };
    parser.collect_notes(root)?;
    let mut blocks = parser.blocks(root)?;
    let title = take_title(&mut blocks).unwrap_or_else(|| Heading {
        level: 1,
        label: Label::new("", &expanded.span(0..0)),
        numbered: true,
        content: vec![Inline::Text(name.to_owned())],
    });
    let printed = Arc::new(parser.printed);
    let chapter = Chapter {
        name: name.to_owned(),
        title,
        part: None,
        is_appendix: false,
        blocks,
        back_matter: Vec::new(),
        printed,
        indirect: Vec::new(),
        inventory: Inventory::default(),
    };
    Ok((chapter, parser.warnings))
}

/// The first heading is the chapter's title, if it is of the top level.
fn take_title(blocks: &mut Vec<Block>) -> Option<Heading> {
    let (index, title) = blocks.iter().enumerate().find_map(|(index, block)| match block {
        Block::Heading(heading) => Some((index, heading.clone())),
        _ => None,
    })?;
    (title.level == 1).then(|| {
        blocks.remove(index);
        title
    })
}

struct Parser<'a, 'arena> {
    materials: &'a Materials<'a>,
    markdown: &'a lift::Markdown,
    line_starts: Vec<usize>,
    /// The book's macros, and those that this chapter has defined so far.
    typesetter: Typesetter,
    printed: Vec<Printed>,
    /// Footnote definitions, by lower-case name.
    notes: BTreeMap<String, Node<'arena>>,
    in_note: bool,
    depth: usize,
    warnings: Vec<Error>,
}

impl<'arena> Parser<'_, 'arena> {
    fn range(&self, node: Node<'arena>) -> Range<usize> {
        let position = node.data().sourcepos;
        let text = &self.markdown.text.text;
        let offset = |line: usize, column: usize| {
            self.line_starts.get(line.saturating_sub(1)).map_or(text.len(), |start| start + column)
        };
        let start = text.floor_char_boundary(offset(position.start.line, position.start.column.saturating_sub(1)));
        start..text.ceil_char_boundary(offset(position.end.line, position.end.column)).max(start)
    }

    fn span(&self, node: Node<'arena>) -> Span {
        self.markdown.text.span(self.range(node))
    }

    fn check_depth(&self, extra: usize, node: Node<'arena>) -> Result<()> {
        if self.depth + extra > MAX_DEPTH {
            return Err(self.span(node).error(format!("this is nested deeper than the limit of {MAX_DEPTH} levels")));
        }
        Ok(())
    }

    /// Parses what lies `levels` further down.
    fn deeper<T>(
        &mut self,
        levels: usize,
        node: Node<'arena>,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.check_depth(levels, node)?;
        self.depth += levels;
        let parsed = parse(self);
        self.depth -= levels;
        parsed
    }

    fn collect_notes(&mut self, root: Node<'arena>) -> Result<()> {
        let mut used = HashSet::new();
        for node in root.descendants() {
            match &node.data().value {
                NodeValue::FootnoteDefinition(note) if self.notes.insert(note.name.to_lowercase(), node).is_some() => {
                    return Err(self.span(node).error(format!("the note `[^{}]` is defined twice", note.name)));
                }
                NodeValue::FootnoteReference(note) => drop(used.insert(note.name.to_lowercase())),
                _ => {}
            }
        }
        if let Some(unknown) =
            self.markdown.note_uses.iter().find(|name| !self.notes.contains_key(&name.value.to_lowercase()))
        {
            let error = unknown.span.error(format!("the note `[^{}]` is not defined", unknown.value));
            return Err(error.maybe_hint(did_you_mean(&unknown.value, self.notes.keys())));
        }
        for (name, node) in self.notes.iter().filter(|(name, _)| !used.contains(*name)) {
            let warning =
                self.span(node).error(format!("nothing refers to the note `[^{name}]`, so it is not printed"));
            self.warnings.push(warning);
        }
        Ok(())
    }
}
