//! A chapter as plain text, for a reader to search.

use itertools::Itertools;

use super::Audience;
use super::tree::{Block, Chapter, Content, Heading, Inline, plain_text};
use super::walk::{Node, walk};

pub struct Passage {
    /// The id of the nearest place at or before it.
    pub anchor: String,
    /// The heading that it stands under, with its number.
    pub section: String,
    /// 2 for a heading, 1 for a caption or a box's title, and 0 for anything else.
    pub rank: u8,
    pub text: String,
}

pub fn passages(chapter: &Chapter) -> Vec<Passage> {
    let words = |content: &[Inline]| plain_text(content, &chapter.printed);
    let place_of = |Heading { label, content, .. }: &Heading| {
        (label.id.clone(), label.number.iter().chain([&words(content)]).join(" "))
    };
    let (mut section_id, mut section) = place_of(&chapter.title);
    let mut anchor = section_id.clone();
    let mut found = vec![Passage { anchor: anchor.clone(), section: section.clone(), rank: 2, text: section.clone() }];
    walk(&mut chapter.clone(), |node, place| {
        let Node::Block(block) = node else { return };
        if let Block::Only(Audience::ON_PAPER, unseen) = block {
            unseen.clear();
        }
        if !place.nested {
            anchor.clone_from(&section_id);
        }
        let (label, texts) = match &*block {
            Block::Heading(heading) if heading.level > 0 => {
                (section_id, section) = place_of(heading);
                (Some(&heading.label), vec![(2, section.clone())])
            }
            Block::Heading(heading) => (Some(&heading.label), vec![(1, words(&heading.content))]),
            Block::Paragraph(content) => (None, vec![(0, words(content))]),
            Block::Code(code) => (None, vec![(0, code.text.clone())]),
            Block::Definitions(entries) => (None, entries.iter().map(|(term, _)| (1, words(term))).collect()),
            Block::Bibliography(works) => (None, works.iter().map(|work| (0, words(&work.text))).collect()),
            Block::Environment(inner) => {
                (inner.label.as_ref(), vec![(1, format!("{} {}", inner.heading, words(&inner.title)))])
            }
            Block::Figure(figure) => {
                let mut texts = vec![(1, figure.lead().into_iter().chain([words(&figure.caption)]).join(" "))];
                if let Content::Table(table) = &figure.content
                    && !table.is_frame
                {
                    let cells = table.head.iter().chain(table.rows.iter().flatten());
                    texts.push((0, cells.map(|cell| words(&cell.content)).join(" ")));
                }
                (figure.label.as_ref(), texts)
            }
            _ => return,
        };
        if let Some(label) = label.filter(|label| !label.id.is_empty()) {
            anchor.clone_from(&label.id);
        }
        let texts = texts.into_iter().map(|(rank, text)| (rank, text.split_whitespace().join(" ")));
        let passage = |(rank, text)| Passage { anchor: anchor.clone(), section: section.clone(), rank, text };
        found.extend(texts.filter(|(_, text)| !text.is_empty()).map(passage));
    });
    found
}
