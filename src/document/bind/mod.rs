//! Gives a chapter's syntax its meaning: puts in the runs' values, figures and tables, and typesets the formulas.

mod attributes;
mod blocks;
mod cells;
mod code;
mod divs;
mod figures;
mod formulas;
mod images;
mod inline_code;
mod inlines;
mod layout;
mod links;
pub(super) mod multiples;
mod notes;
mod outputs;
mod pictures;
mod tables;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

pub use images::{ImageView, MovingImage};
pub use outputs::{MovingCell, frame};

use super::Materials;
use super::printed::{Printed, Shown};
use super::syntax::{ChapterText, Syntax, Text};
use super::template::{Results, Step};
use super::tree::{Block, Chapter, Heading, Inline, Inventory, Label};
use crate::cells::{Performances, Performed, Script};
use crate::math::{Repeats, Typesetter};
use crate::source::{Diagnostics, Error, Result, Span};

struct Binder<'a> {
    materials: &'a Materials<'a>,
    sink: &'a Diagnostics,
    /// None for what a cell has shown.
    text: Option<&'a ChapterText>,
    /// What the chapter's code gave, if it was run to its end.
    performed: Option<&'a BTreeMap<usize, Arc<Performed>>>,
    saved_cells: Vec<Span>,
    /// The values that are Markdown, by their indices in `printed`.
    markups: BTreeMap<usize, String>,
    /// The book's macros, and those that this chapter has defined so far.
    typesetter: Typesetter,
    repeats: Repeats,
    printed: Vec<Printed>,
    /// For each slot in the text, its index in `printed`; none if its tag failed.
    slots: Vec<Option<usize>>,
    /// The values that became plain text, as in alt text or an address.
    spelt_out: BTreeSet<usize>,
    /// By lower-case name.
    notes: BTreeMap<String, notes::Definition<'a>>,
    in_note: bool,
    in_slide: bool,
    /// How much text the notes have added by being used more than once.
    repeated_bytes: usize,
    depth: usize,
    /// The headings that ask to be appendices.
    appendix_marks: Vec<Span>,
    /// The headings that ask to be kept off the slides.
    no_slide_marks: Vec<Span>,
    /// Whether something was left out for an error.
    is_damaged: bool,
}

pub fn chapter(
    syntax: &Syntax,
    materials: &Materials,
    results: &Results,
    cells: &Performances,
    sink: &Diagnostics,
) -> Chapter {
    syntax.words_in_tags().for_each(|word| materials.findings.note(word));
    let expansion = syntax.template.run(results, sink);
    let unrolled;
    let tree = match &syntax.tree {
        Some(tree) => tree,
        None => {
            unrolled = syntax.tree_of(&expansion.steps, (!expansion.is_complete).then_some(0), sink);
            &unrolled
        }
    };
    let (text, source) = (&syntax.text, &syntax.text.source);
    let mut binder = Binder {
        text: Some(text),
        performed: cells.get(&source.name),
        printed: expansion.printed,
        is_damaged: tree.is_damaged || !expansion.is_complete,
        ..Binder::new(materials, sink)
    };
    binder.is_damaged |= text.script.is_some() && binder.performed.is_none();
    for step in &expansion.steps {
        if let Step::Value { tag, printed } = step {
            let slot = printed.or_else(|| binder.inline_code(tag.start));
            binder.slots.push(slot);
        }
    }
    binder.collect_notes(&tree.blocks, super::Audience::EVERYONE);
    let mut blocks = binder.blocks(&tree.blocks);
    binder.warn_of_unused_notes();

    let name = materials.project.chapter_name(&source.name);
    let title = take_title(&mut blocks).unwrap_or_else(|| Heading {
        level: 1,
        label: Label::new("", &source.span(0..0)),
        numbered: true,
        content: vec![Inline::Text(name.clone())],
    });
    let is_appendix = binder.is_appendix(&title);
    let has_slides = !binder.take_no_slide_mark(&title);
    if !binder.no_slide_marks.is_empty() {
        binder.keep_sections_off_slides(&mut blocks);
    }
    let spelt_out = binder.spelt_out.iter().map(|&index| binder.printed[index].clone());
    let marked = |value: Printed| Printed { shown: value.shown.marked(materials.project.decimal_mark), ..value };
    Chapter {
        name,
        title,
        part: None,
        is_appendix,
        has_slides,
        blocks,
        back_matter: Vec::new(),
        indirect: expansion.decisions.into_iter().chain(spelt_out).collect(),
        lost_ids: if binder.is_damaged { typed_ids(&source.text) } else { Vec::new() },
        printed: Arc::new(binder.printed.into_iter().map(marked).collect()),
        saved_cells: binder.saved_cells,
        inventory: Inventory::default(),
    }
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

/// Whatever in the source looks like an id, read or not.
fn typed_ids(source: &str) -> Vec<String> {
    let after_signs = ["{#", " #", r"\label{"].into_iter().flat_map(|sign| source.split(sign).skip(1));
    after_signs.filter_map(|rest| rest.split([' ', '\n', '}']).next()).map(str::to_owned).collect()
}

impl<'a> Binder<'a> {
    fn new(materials: &'a Materials<'a>, sink: &'a Diagnostics) -> Self {
        Self {
            materials,
            sink,
            text: None,
            performed: None,
            saved_cells: Vec::new(),
            markups: BTreeMap::new(),
            typesetter: materials.typesetter.clone(),
            repeats: Repeats::default(),
            printed: Vec::new(),
            slots: Vec::new(),
            spelt_out: BTreeSet::new(),
            notes: BTreeMap::new(),
            in_note: false,
            in_slide: false,
            repeated_bytes: 0,
            depth: 0,
            appendix_marks: Vec::new(),
            no_slide_marks: Vec::new(),
            is_damaged: false,
        }
    }

    fn script(&self) -> Option<&'a Script> {
        self.text?.script.as_ref()
    }

    fn step(&self, offset: usize) -> Option<&'a crate::cells::Step> {
        let steps = &self.script()?.steps;
        steps.get(steps.binary_search_by_key(&offset, |step| step.offset).ok()?)
    }

    /// The value, if there is one; otherwise the error is reported, and the chapter goes on without.
    fn accept<T>(&mut self, result: Result<T>) -> Option<T> {
        self.is_damaged |= result.is_err();
        self.sink.accept(result)
    }

    /// `text` with its values as `spell` writes them.
    fn spell(&mut self, text: &Text, spell: impl Fn(&Shown) -> String) -> Result<String> {
        let part = |(range, slot): (Range<usize>, Option<usize>)| {
            let Some(slot) = slot else { return Ok(text[range].to_owned()) };
            let index = self.slots[slot].ok_or_else(Error::reported)?;
            self.spelt_out.insert(index);
            Ok(spell(&self.printed[index].shown))
        };
        text.parts().map(part).collect()
    }

    fn is_appendix(&self, title: &Heading) -> bool {
        let is_title = |mark: &&Span| mark.range.contains(&title.label.span.range.start);
        for mark in self.appendix_marks.iter().filter(|mark| !is_title(mark)) {
            let warning = mark.error("only a whole chapter can be an appendix, so this stays a section");
            self.sink.warn(warning.hint("move it to a file of its own, under `appendices` in companion.toml"));
        }
        self.appendix_marks.iter().any(|mark| is_title(&mark))
    }
}
