//! Cuts what is too tall for one slide between its blocks, items, rows, lines or sentences.

use itertools::Itertools;

use super::measure::{BOX_TITLE, CODE_PADDING, GAP, INDENT, Measure, code_line};
use super::sentences::sentences;
use crate::document::Table;
use crate::document::slide::{SLIDE_HEIGHT, SLIDE_WIDTH};
use crate::document::tree::{Block, Code, Content, Environment, Figure, List};
use crate::document::walk::{Node, walk_blocks};

/// About ten slides of each.
const MOST_LINES: usize = 180;
const MOST_ROWS: usize = 120;
/// A slide may shrink by this much rather than leave a line for the next.
const SLACK: f64 = 1.08;

/// Nobody projects a long printout or table. `more` says where the rest is. True if anything was cut.
pub fn shorten(blocks: &mut Vec<Block>, more: &str) -> bool {
    let mut is_shortened = false;
    let is_cut = |block: &mut Block| match block {
        Block::Output(_, text) => {
            let end = text.match_indices('\n').nth(MOST_LINES - 1).map(|(at, _)| at).filter(|at| at + 1 < text.len());
            end.map(|end| text.truncate(end)).is_some()
        }
        Block::Figure(figure) => match &mut figure.content {
            Content::Table(table) if table.rows.len() > MOST_ROWS => {
                table.rows.truncate(MOST_ROWS);
                table.live = None;
                true
            }
            _ => false,
        },
        _ => false,
    };
    walk_blocks(blocks, |node, _| {
        let Node::Blocks(list) = node else { return };
        let with_notice = |mut block| {
            let notice = is_cut(&mut block).then(|| Block::Notice(more.to_owned()));
            is_shortened |= notice.is_some();
            [block].into_iter().chain(notice)
        };
        *list = std::mem::take(list).into_iter().flat_map(with_notice).collect();
    });
    is_shortened
}

pub fn into_slides(mut blocks: Vec<Block>, measure: Measure) -> Vec<Vec<Block>> {
    let mut slides = Vec::new();
    while !blocks.is_empty() {
        let is_last = measure.blocks(&blocks, SLIDE_WIDTH).height <= SLACK * SLIDE_HEIGHT;
        let space = Space { measure, width: SLIDE_WIDTH, height: SLIDE_HEIGHT, is_empty: true };
        slides.push(if is_last { std::mem::take(&mut blocks) } else { space.take_blocks(&mut blocks) });
    }
    slides
}

/// What is left of a slide.
#[derive(Clone, Copy)]
struct Space<'a> {
    measure: Measure<'a>,
    width: f64,
    height: f64,
    /// Nothing is on it yet, so it has to take something, even if that is too tall.
    is_empty: bool,
}

impl Space<'_> {
    fn inside(self, indent: f64, above: f64) -> Self {
        Self { width: self.width - indent, height: self.height - above, ..self }
    }

    /// How many of these fit, one below another.
    fn count(self, heights: impl Iterator<Item = f64>, gap: f64) -> usize {
        let bottoms = heights.scan(-gap, |bottom, height| {
            *bottom += gap + height;
            Some(*bottom)
        });
        bottoms.take_while(|bottom| *bottom <= self.height).count()
    }

    fn take<T>(self, items: &mut Vec<T>, height: impl Fn(&T) -> f64, gap: f64) -> Option<Vec<T>> {
        let count = self.count(items.iter().map(height), gap).max(self.is_empty.into());
        (0 < count && count < items.len()).then(|| items.drain(..count).collect())
    }

    /// Takes from the front of `blocks` as much as fits.
    fn take_blocks(self, blocks: &mut Vec<Block>) -> Vec<Block> {
        let count = self.count(blocks.iter().map(|block| self.measure.block(block, self.width).height), GAP);
        let mut taken = blocks.drain(..count).collect_vec();
        let used = self.measure.blocks(&taken, self.width).height;
        let rest = Self { is_empty: self.is_empty && used == 0.0, ..self.inside(0.0, used + GAP) };
        let Some(next) = blocks.first_mut() else { return taken };
        // What would fit on a slide of its own is not cut.
        if rest.is_empty || self.measure.block(next, self.width).height > SLIDE_HEIGHT - BOX_TITLE {
            match rest.take_part(next) {
                Some(part) => taken.push(part),
                None if rest.is_empty => taken.push(blocks.remove(0)),
                None => {}
            }
        } else if let (Block::Equation { .. }, [_, .., Block::Paragraph(_)]) = (&next, &taken[..]) {
            // The words that lead into a formula go with it.
            blocks.splice(..0, taken.pop());
        }
        taken
    }

    /// Cuts off the start of `block`, if some but not all of it fits.
    fn take_part(self, block: &mut Block) -> Option<Block> {
        let (measure, width) = (self.measure, self.width);
        Some(match block {
            Block::Paragraph(content) => {
                let mut rest = sentences(content.clone());
                let height = |count: usize| measure.block(&Block::Paragraph(rest[..count].concat()), width).height;
                let count = (1..rest.len()).take_while(|&count| height(count) <= self.height).last()?;
                let part = rest.drain(..count).flatten().collect();
                *content = rest.concat();
                Block::Paragraph(part)
            }
            Block::List(list) => {
                let items = self.take(&mut list.items, |item| measure.blocks(item, width - INDENT).height, GAP)?;
                let part = List { items, ..*list };
                list.start.iter_mut().for_each(|(_, first)| *first += part.items.len());
                Block::List(part)
            }
            Block::Definitions(all) => {
                Block::Definitions(self.take(all, |it| measure.definition(it, width).height, GAP)?)
            }
            Block::Bibliography(all) => {
                Block::Bibliography(self.take(all, |it| measure.work(&it.text, width).height, GAP)?)
            }
            Block::Grid(rows) => Block::Grid(self.take(rows, |row| measure.grid_row(row, width).height, GAP)?),
            Block::Code(code) => {
                // Each part would count its lines from 1.
                let text = self.take_lines(&mut code.text)?;
                code.has_line_numbers = false;
                Block::Code(Code { text, language: code.language.clone(), ..Code::default() })
            }
            Block::Output(channel, text) => Block::Output(*channel, self.take_lines(text)?),
            Block::Quote(blocks) => Block::Quote(self.inside(INDENT, 0.0).take_some(blocks)?),
            Block::Environment(environment) => {
                let blocks = self.inside(INDENT, BOX_TITLE).take_some(&mut environment.blocks)?;
                Block::Environment(Environment { blocks, ..environment.clone() })
            }
            Block::Figure(figure) => {
                let inside = self.inside(0.0, measure.caption(figure, width));
                let content = match &mut figure.content {
                    Content::Blocks(blocks) => Content::Blocks(inside.take_some(blocks)?),
                    Content::Table(table) => Content::Table(inside.take_rows(table)?),
                    _ => return None,
                };
                let (label, caption, span) = (figure.label.clone(), figure.caption.clone(), figure.span.clone());
                Block::Figure(Box::new(Figure { label, caption, content, span }))
            }
            _ => return None,
        })
    }

    fn take_some(self, blocks: &mut Vec<Block>) -> Option<Vec<Block>> {
        let taken = self.take_blocks(blocks);
        if blocks.is_empty() {
            *blocks = taken;
            return None;
        }
        (!taken.is_empty()).then_some(taken)
    }

    fn take_lines(self, text: &mut String) -> Option<String> {
        let mut lines = text.lines().collect_vec();
        let part = self.inside(0.0, CODE_PADDING).take(&mut lines, |line| code_line(line, self.width), 0.0)?.join("\n");
        *text = lines.join("\n");
        Some(part)
    }

    /// Each part has the head. A frame would bring back all the rows, so none follows its controls.
    fn take_rows(self, table: &mut Table) -> Option<Table> {
        let (heights, _) = self.measure.table_rows(table, self.width);
        let most = self.count(heights.into_iter(), 0.0).saturating_sub(1).max(self.is_empty.into());
        if most == 0 || most >= table.rows.len() {
            return None;
        }
        // The parts are of about one length.
        let count = table.rows.len().div_ceil(table.rows.len().div_ceil(most));
        table.live = None;
        let rows = table.rows.drain(..count).collect();
        Some(Table { rows, ..table.clone() })
    }
}
