//! Visits every node of a chapter in reading order.

use super::Audience;
use super::tree::{Block, Chapter, Content, Figure, Inline};

pub enum Node<'a> {
    Block(&'a mut Block),
    Inline(&'a mut Inline),
    /// A whole sequence, before its members, so that a visitor can remove some.
    Blocks(&'a mut Vec<Block>),
    Inlines(&'a mut Vec<Inline>),
}

/// What surrounds a node.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// In one edition only, as a solution is.
    pub withheld: bool,
    /// Shown in HTML only or in the PDF only.
    pub one_medium: bool,
    /// Left out of the notes.
    pub slides_only: bool,
    /// Inside a list, a box or the like.
    pub nested: bool,
}

impl Place {
    fn within(self, audience: Audience) -> Self {
        let one_medium = self.one_medium || audience.html != audience.pdf;
        let slides_only = self.slides_only || !audience.notes;
        Self { withheld: self.withheld || audience.student != audience.full, one_medium, slides_only, ..self }
    }

    fn nested(self) -> Self {
        Self { nested: true, ..self }
    }
}

type Visit<'a> = dyn FnMut(Node<'_>, Place) + 'a;

/// A node is visited before its children, and may replace them.
pub fn walk(chapter: &mut Chapter, mut visit: impl FnMut(Node<'_>, Place)) {
    inlines(&mut chapter.title.content, Place::default(), &mut visit);
    blocks(&mut chapter.blocks, Place::default(), &mut visit);
    blocks(&mut chapter.back_matter, Place::default(), &mut visit);
}

pub fn walk_blocks(list: &mut Vec<Block>, mut visit: impl FnMut(Node<'_>, Place)) {
    blocks(list, Place::default(), &mut visit);
}

/// As `walk_blocks`, for a visitor that only reads: it is shown a copy.
pub fn look_through(list: &[Block], mut visit: impl FnMut(Node<'_>)) {
    walk_blocks(&mut list.to_vec(), |node, _| visit(node));
}

fn blocks(list: &mut Vec<Block>, place: Place, visit: &mut Visit<'_>) {
    visit(Node::Blocks(list), place);
    for block in list {
        visit(Node::Block(block), place);
        match block {
            Block::Heading(heading) => inlines(&mut heading.content, place, visit),
            Block::Paragraph(content) => inlines(content, place, visit),
            Block::List(list) => list.items.iter_mut().for_each(|item| blocks(item, place.nested(), visit)),
            Block::Definitions(entries) => {
                for (term, meaning) in entries {
                    inlines(term, place.nested(), visit);
                    blocks(meaning, place.nested(), visit);
                }
            }
            Block::Quote(content) | Block::Margin(content) => blocks(content, place.nested(), visit),
            Block::Aligned(_, content) => blocks(content, place.nested(), visit),
            Block::Grid(rows) => {
                rows.iter_mut().flatten().for_each(|cell| blocks(&mut cell.blocks, place.nested(), visit));
            }
            Block::Only(audience, content) => blocks(content, place.within(*audience), visit),
            Block::Environment(environment) => {
                let place = Place { withheld: place.withheld || environment.is_solution(), ..place.nested() };
                inlines(&mut environment.title, place, visit);
                blocks(&mut environment.blocks, place, visit);
            }
            Block::Figure(content) => figure(content, place, visit),
            Block::Slide(slide) => {
                inlines(&mut slide.title, place, visit);
                blocks(&mut slide.blocks, place.nested(), visit);
                blocks(&mut slide.notes, place.nested(), visit);
            }
            Block::Code(_)
            | Block::Output(..)
            | Block::Notice(_)
            | Block::Rule
            | Block::PageBreak(_)
            | Block::Equation { .. }
            | Block::Anchor(_)
            | Block::Bibliography(_) => {}
        }
    }
}

fn figure(figure: &mut Figure, place: Place, visit: &mut Visit<'_>) {
    let caption_is_above = figure.has_caption_above();
    if caption_is_above {
        inlines(&mut figure.caption, place, visit);
    }
    match &mut figure.content {
        Content::Blocks(content) | Content::Moving { blocks: content, .. } => blocks(content, place.nested(), visit),
        Content::Table(table) => {
            for cell in table.head.iter_mut().chain(table.rows.iter_mut().flatten()) {
                inlines(&mut cell.content, place, visit);
            }
        }
        Content::Plot { .. } | Content::Picture(_) => {}
    }
    if !caption_is_above {
        inlines(&mut figure.caption, place, visit);
    }
}

fn inlines(list: &mut Vec<Inline>, place: Place, visit: &mut Visit<'_>) {
    visit(Node::Inlines(list), place);
    for inline in list {
        visit(Node::Inline(inline), place);
        match inline {
            Inline::Styled(_, content) | Inline::Link { content, .. } => inlines(content, place, visit),
            Inline::Only(audience, content) => inlines(content, place.within(*audience), visit),
            Inline::Note { blocks: content, .. } => blocks(content, place.nested(), visit),
            Inline::Mention(mention) => {
                for item in &mut mention.items {
                    inlines(&mut item.prefix, place, visit);
                    inlines(&mut item.suffix, place, visit);
                }
                inlines(&mut mention.text, place, visit);
            }
            _ => {}
        }
    }
}
