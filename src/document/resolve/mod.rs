//! Makes one edition of the book: leaves out what is not for its readers, numbers the rest, and links it up.

mod checks;
mod citations;
mod inventory;
mod mentions;
mod numbering;

use super::Materials;
use super::tree::{Block, Chapter, Edition, Heading, Inline, Label};
use super::walk::{Node, walk};
use crate::source::Result;

pub fn resolve(chapters: &[Chapter], edition: Edition, materials: &Materials) -> Result<Vec<Chapter>> {
    let mut chapters = chapters.to_vec();
    for chapter in &mut chapters {
        leave_out(chapter, edition);
    }
    let mut index = numbering::number(&mut chapters, &materials.words)?;
    let citations = citations::list(&mut chapters, materials, &mut index)?;
    for chapter in &mut chapters {
        mentions::link(chapter, &index, &citations, edition, materials)?;
    }
    for chapter in &mut chapters {
        chapter.inventory = inventory::take(chapter);
        checks::append(chapter, edition, materials, &mut index)?;
    }
    Ok(chapters)
}

/// Empties whatever is not for this edition's readers.
fn leave_out(chapter: &mut Chapter, edition: Edition) {
    let nothing = super::Audience::EVERYONE;
    walk(chapter, |node, _| match node {
        Node::Block(block) => match block {
            Block::Only(audience, _) if !audience.includes(edition) => *block = Block::Only(nothing, Vec::new()),
            Block::Environment(solution) if solution.is_solution() && edition == Edition::Student => {
                *block = Block::Only(nothing, Vec::new());
            }
            _ => {}
        },
        Node::Inline(Inline::Only(audience, content)) if !audience.includes(edition) => content.clear(),
        _ => {}
    });
}

/// The heading of a part of the back matter, whose word has the key `word`.
fn back_heading(word: &str, chapter: &Chapter, materials: &Materials, index: &mut numbering::Index) -> Heading {
    let label = Label::new(index.fresh_id(&format!("{word} {}", chapter.name)), &chapter.title.label.span);
    Heading { level: 2, label, numbered: false, content: vec![Inline::Text(materials.words.get(word).into())] }
}
