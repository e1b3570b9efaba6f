//! The table of checks that ends a chapter.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::back_heading;
use super::numbering::Index;
use crate::document::Edition;
use crate::document::Materials;
use crate::document::printed::{Format, Origin, Shown};
use crate::document::table::Table;
use crate::document::tree::{Block, Chapter, Content, Figure, Inline};
use crate::findings::Value;
use crate::number::DecimalMark;
use crate::project::{self, Expected, Reference, Wording};
use crate::source::Result;

/// A longer list is only counted.
const MOST_LISTED: usize = 4;

/// One row for each run and source. Any value could be an answer, so students see only those that their text prints.
pub fn append(chapter: &mut Chapter, edition: Edition, materials: &Materials, index: &mut Index) -> Result<()> {
    let printed: HashSet<_> = chapter
        .values()
        .filter_map(
            |(_, printed)| if let Origin::Exact(at) = &printed.origin { Some((&at.run, &at.path)) } else { None },
        )
        .collect();
    let is_printed =
        |reference: &Reference| reference.path.and_holders().any(|path| printed.contains(&(&reference.run, &path)));
    let belongs = |reference: &&Reference| {
        chapter.inventory.runs.contains(&reference.run) && (edition == Edition::Full || is_printed(reference))
    };
    let mut groups: IndexMap<(&String, &String), Vec<&Reference>> = IndexMap::new();
    for reference in materials.project.references.iter().filter(belongs) {
        groups.entry((&reference.run, &reference.source)).or_default().push(reference);
    }
    if groups.is_empty() {
        return Ok(());
    }
    groups.sort_by_key(|(run, _), _| materials.project.runs.get_index_of(*run));
    let rows = groups.values().map(|references| row(references, materials)).collect::<Result<_>>()?;
    let word = |key: &str| vec![Inline::Text(materials.words.get(key).to_owned())];
    let head = ["run", "reference_values", "tolerance", "source"].map(word).into();
    let content = Content::Table(Table { compact: true, ..Table::new(head, rows, &[], &[]) });
    let table = Figure { label: None, caption: Vec::new(), content, span: chapter.title.label.span.clone() };
    let heading = back_heading("checks", chapter, materials, index);
    chapter.inventory.sections.push(heading.clone());
    chapter.back_matter.extend([
        Block::Heading(heading),
        Block::Paragraph(word("checks_intro")),
        Block::Figure(Box::new(table)),
    ]);
    Ok(())
}

fn row(references: &[&Reference], materials: &Materials) -> Result<Vec<Vec<Inline>>> {
    let Reference { run, source, span, .. } = references[0];
    let (say, mark) = (|phrase: &str| materials.words.translated(phrase), materials.project.decimal_mark);
    let mut values = Shown::default();
    for (position, reference) in references.iter().enumerate() {
        values.push_text(&format!("{}{} ", if position > 0 { "; " } else { "" }, reference.path));
        values.0.extend(expected(reference, &say, mark).marked(mark).0);
    }
    materials.glyphs.check(values.unicode().chars(), span);
    let tolerances = references.iter().map(|reference| mark.put_in(&tolerance(reference, &say))).unique().join("; ");
    let text = |text: &str| vec![Inline::Text(text.to_owned())];
    Ok(vec![text(run), vec![Inline::Number(values)], text(&tolerances), materials.label(source, span)?])
}

fn expected(reference: &Reference, say: Wording, mark: DecimalMark) -> Shown {
    let mut shown = Shown::default();
    match &reference.expected {
        Expected::Exact(Value::List(items)) | Expected::Near { value: Value::List(items), .. }
            if count(items) > MOST_LISTED =>
        {
            shown.push_text(&format!("({}\u{a0}{})", count(items), say("entries")));
        }
        Expected::Exact(value) | Expected::Near { value, .. } => {
            shown.push_text("=\u{a0}");
            shown.0.extend(Shown::of(value, Format::Exact).0);
        }
        Expected::Between { .. } => shown.push_text(&mark.put_in(&reference.expected_in(say))),
        _ => shown.push_text(&format!("=\u{a0}{}", mark.put_in(&reference.expected_in(say)).replace('-', "−"))),
    }
    shown
}

fn count(items: &[Value]) -> usize {
    items.iter().map(|item| if let Value::List(row) = item { count(row) } else { 1 }).sum()
}

/// In few words; the page gives it in full beside each number.
fn tolerance(reference: &Reference, say: Wording) -> String {
    match &reference.expected {
        Expected::Printed(figure) if project::Figure::parse(figure).is_some_and(|it| !it.is_too_fine()) => {
            say("last digit")
        }
        Expected::Between { .. } => say("bounds"),
        _ => reference.tolerance_in(say),
    }
}
