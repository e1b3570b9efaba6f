//! Makes one edition of the book: leaves out what is not for its readers, numbers the rest, and links it up.

mod book;
mod checks;
mod citations;
mod formulas;
pub(super) mod hiding;
pub(super) mod ids;
mod index;
pub(super) mod inventory;
mod links;
mod mentions;
mod numbering;
mod outline;
mod placement;

pub use book::{Member, Trace, Unread};
pub(super) use mentions::join_text;

use itertools::Itertools;

use super::Materials;
use super::tree::{Block, Chapter, Heading, Inline, Label};
use super::walk::{Node, look_through, walk};
use crate::document::{Edition, Medium};
use crate::source::Span;
use book::{Book, Live};
use index::Index;

/// One edition, numbered and linked: each chapter that was read, with its trace. There is a member for every chapter.
///
/// With `has_failed`, an error has been reported that may have cost a chapter some of its text.
pub fn resolve<'a>(
    members: Vec<Member<'a>>,
    edition: Edition,
    materials: &'a Materials<'a>,
    has_failed: bool,
) -> Result<Vec<Option<(Chapter, Trace)>>, Unread> {
    let mut book = Book::new(&materials.project.chapters, members);
    book.pass(|Live { chapter, sink, .. }, index| {
        hiding::keep_edition(chapter, edition);
        placement::fit(chapter, sink);
        ids::claim_written_ids(chapter, index, sink);
    });
    book.pass(outline::number);
    // These come after the sections, so that a section gets the plain form of an id that both would like.
    book.pass(|live, index| outline::name_the_rest(&mut live.chapter, index));
    book.pass(numbering::number);
    book.pass(|live, index| {
        if has_failed {
            numbering::register_lost_ids(&live.chapter, index);
        }
    });
    book.pass(|live, index| {
        links::follow(&mut live.chapter, index, edition, live.sink);
        live.trace.cited = citations::Cited::by(live, index);
    });
    citations::list(&mut book, materials);
    book.pass(|Live { chapter, materials, sink, .. }, index| {
        formulas::fill_references(chapter, index, edition, sink);
        mentions::link(chapter, index, edition, materials, sink);
        ids::tell_references(chapter, index);
    });
    let checks = checks::Checks::of(materials.project, edition);
    book.pass(|Live { chapter, sink, trace, .. }, index| {
        ids::refuse_references_to_slides(chapter, index, sink);
        chapter.inventory = inventory::take(chapter);
        (trace.uses, trace.lenders) = (checks.uses(chapter), lenders(chapter, index));
    });
    checks.append(&mut book);
    book.finish()
}

/// The other chapters that hold what the exercises refer to.
fn lenders(chapter: &mut Chapter, index: &Index) -> Vec<String> {
    let mut cited = Vec::new();
    walk(chapter, |node, _| {
        if let Node::Block(block) = node
            && matches!(&*block, Block::Environment(inner) if inner.kind == "exercise")
        {
            look_through(std::slice::from_ref(block), |node| cited.extend(ids::cited_by(&node)));
        }
    });
    let owners = cited.iter().filter_map(|id| index.find(id)).map(|entry| &entry.chapter);
    owners.filter(|name| **name != chapter.name).unique().cloned().collect()
}

/// Blocks that no chapter holds, as a page shows them to anyone: nothing is numbered, and a mention stays as typed.
pub fn detached(blocks: Vec<Block>, span: &Span) -> Vec<Block> {
    let mut chapter = Chapter { blocks, ..Chapter::empty(span) };
    hiding::keep_edition(&mut chapter, Edition::Student);
    hiding::keep_medium(&mut chapter, Medium::Html);
    hiding::drop_marks(&mut chapter);
    walk(&mut chapter, |node, _| match node {
        Node::Inline(Inline::Mention(mention)) => {
            mention.text = mention.items.drain(..).map(|item| Inline::Text(item.span.text().to_owned())).collect();
        }
        Node::Block(Block::Heading(heading)) => heading.level = 0,
        _ => {}
    });
    chapter.blocks
}

/// The heading of a part of the back matter, whose word has the key `word`.
fn back_heading(word: &str, chapter: &Chapter, materials: &Materials, index: &mut Index) -> Heading {
    let label = Label::new(index.fresh_id(&format!("{word} {}", chapter.name)), &chapter.title.label.span);
    Heading { level: 2, label, numbered: false, content: vec![Inline::Text(materials.words.get(word).into())] }
}
