//! The table that ends a chapter: what was checked, against what, and how closely.

mod closeness;
mod listing;
mod places;
mod selection;

use itertools::Itertools;

use super::back_heading;
use super::book::{Book, Live};
use crate::document::Materials;
use crate::document::table::{Alignment, Table};
use crate::document::tree::{Block, Content, Figure, Inline, Target};
use crate::project::Reference;
use crate::source::Result;
use places::Places;
pub use selection::{Checks, Uses};

impl Checks<'_> {
    /// Gives its table to each chapter that has checks. Each trace must have its `uses`.
    pub fn append(&self, book: &mut Book) {
        let shown = self.shown(&book.seats.iter().map(|seat| &seat.trace().uses).collect_vec());
        book.settle(|trace| self.listed(&trace.uses, &shown), |trace| &trace.checks, |trace, now| trace.checks = now);
        book.pass(|Live { chapter, materials, sink, trace, .. }, index| {
            let references = self.references(&trace.checks);
            let table = (!references.is_empty()).then(|| table(&references, &Places::of(chapter, index), materials));
            let Some(table) = table.and_then(|table| sink.accept(table)) else { return };
            let (span, content) = (chapter.title.label.span.clone(), Content::Table(table));
            let heading = back_heading("checks", chapter, materials, index);
            chapter.inventory.sections.push(heading.clone());
            chapter.back_matter.extend([
                Block::Heading(heading),
                Block::Paragraph(vec![Inline::Text(materials.words.get("checks_intro").to_owned())]),
                Block::Figure(Box::new(Figure { label: None, caption: Vec::new(), content, span })),
            ]);
        });
    }
}

fn table(references: &[&Reference], places: &Places, materials: &Materials) -> Result<Table> {
    let rows = references.chunk_by(|one, next| share_a_row(one, next)).map(|row| cells(row, places, materials));
    let subject = if references.iter().any(|reference| reference.what.is_some()) { "what" } else { "reference_values" };
    let head =
        [subject, "checked_against", "how_closely"].map(|key| vec![Inline::Text(materials.words.get(key).into())]);
    Ok(Table { lists_checks: true, ..Table::new(head.into(), rows.try_collect()?, &[Some(Alignment::Left); 3], &[]) })
}

fn share_a_row(one: &Reference, next: &Reference) -> bool {
    let same_subject = match (&one.what, &next.what) {
        (Some(one), Some(next)) => one.value == next.value,
        (None, None) => one.run == next.run,
        _ => false,
    };
    same_subject && one.source == next.source
}

fn cells(references: &[&Reference], places: &Places, materials: &Materials) -> Result<Vec<Vec<Inline>>> {
    let Reference { what, source, span, .. } = references[0];
    let mut subject = match what {
        Some(what) => materials.label(&what.value, &what.span)?,
        None => listing::of(references, materials),
    };
    if let Some(place) = places.first_of(references) {
        let target = Target::Anchor { id: place.id.clone(), chapter: places.chapter.clone(), span: None };
        let link = Inline::Link { target, content: vec![Inline::Text(place.title.clone())] };
        subject.extend([Inline::Text(" (".into()), link, Inline::Text(")".into())]);
    }
    let expectations = references.iter().map(|reference| &reference.expected);
    let closeness = closeness::in_words(expectations, &materials.words).marked(materials.project.decimal_mark);
    Ok(vec![subject, materials.label(source, span)?, vec![Inline::Number(closeness)]])
}
