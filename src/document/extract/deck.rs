//! Chooses what of a chapter goes on its slides. The rest is for the speaker.

use super::measure::{GAP, Measure};
use super::sentences::{is_continuation, sentences};
use super::sheet::take_boxes;
use super::sorting::{
    as_title, contents, holds_exhibit, is_numbered, is_shown, refers_to, take_asides, take_slides, without_notes,
};
use super::{Works, multiples, split};
use crate::document::resolve::hiding::{has_answers, remove_answers};
use crate::document::slide::{SLIDE_HEIGHT, SLIDE_WIDTH};
use crate::document::tree::{Block, Chapter, Environment, Heading, Inline, List, Target, plain_text};
use crate::document::walk::{Node, walk_blocks};
use crate::document::{Audience, Materials, Slide, SlideKind};
use crate::source::Span;

/// The title slide lists the sections, unless there are more.
const MOST_LISTED: usize = 12;
/// A formula is introduced by as many sentences as fit in the second count of characters, and by no fewer than the first.
const LEAD_LENGTHS: (usize, usize) = (45, 200);

/// `is_live` says that the deck is for a screen: it has controls and speaker notes, and needs no small multiples.
pub fn of(mut book: Vec<Chapter>, position: usize, is_live: bool, materials: &Materials) -> Option<Chapter> {
    let works = Works::of(&mut book);
    let mut chapter = Some(book.swap_remove(position)).filter(|chapter| chapter.has_slides)?;
    let mut deck = Deck::new(&chapter.title, Measure { materials, printed: &chapter.printed, is_live });
    walk_blocks(&mut chapter.blocks, |node, _| {
        deck.shows_every_formula &= !matches!(node, Node::Block(block) if is_numbered(block));
    });
    deck.read(std::mem::take(&mut chapter.blocks));
    let blocks = deck.finish(&works).into_iter().map(|slide| Block::Slide(Box::new(slide))).collect();
    let title = Heading { content: as_title(chapter.title.content), ..chapter.title };
    Some(Chapter { title, blocks, back_matter: Vec::new(), part: None, ..chapter })
}

struct Deck<'a> {
    measure: Measure<'a>,
    slides: Vec<Slide>,
    /// An empty slide under the current heading.
    blank: Slide,
    /// Whether that heading is on no slide yet.
    is_heading_unshown: bool,
    /// What the speaker says before the next slide.
    speech: Vec<Block>,
    /// Whether the last slide holds formulas or output, and takes more.
    is_open: bool,
    /// The title slide's list.
    sections: Vec<Vec<Block>>,
    answer_count: usize,
    /// An author who numbers no formula has not said which ones matter.
    shows_every_formula: bool,
}

impl<'a> Deck<'a> {
    fn new(title: &Heading, measure: Measure<'a>) -> Self {
        let blank = Slide::new(as_title(title.content.clone()), Vec::new(), &title.label.span);
        let slides = vec![Slide { kind: SlideKind::Title, number: title.label.title.clone(), ..blank.clone() }];
        let (speech, sections) = (Vec::new(), Vec::new());
        Self {
            measure,
            slides,
            blank,
            is_heading_unshown: false,
            speech,
            is_open: false,
            sections,
            answer_count: 0,
            shows_every_formula: true,
        }
    }

    fn last(&mut self) -> &mut Slide {
        self.slides.last_mut().expect("a deck starts with its title")
    }

    fn read(&mut self, blocks: Vec<Block>) {
        // The sentences of the paragraph just read that are on no slide.
        let mut lead: Vec<Vec<Inline>> = Vec::new();
        let mut blocks = blocks.into_iter().peekable();
        let is_notice = |block: &Block| matches!(block, Block::Notice(_));
        while let Some(block) = blocks.next() {
            let before = std::mem::take(&mut lead);
            match block {
                Block::Heading(heading) if heading.level > 0 => self.start_section(heading),
                Block::Paragraph(ref content) => {
                    lead = sentences(without_notes(content.clone()));
                    self.say(block);
                }
                Block::Equation { .. } if self.shows_every_formula || is_numbered(&block) => {
                    let mut group = Vec::from_iter(self.introduction(before));
                    self.say(block.clone());
                    // The speaker's copy comes later in the deck, so it is the one that loses the id.
                    group.push(block);
                    let after = blocks.next_if(|next| matches!(next, Block::Paragraph(it) if is_continuation(it)));
                    if let Some(Block::Paragraph(content)) = &after {
                        lead = sentences(without_notes(content.clone()));
                        group.push(Block::Paragraph(lead.remove(0)));
                    }
                    self.show(group, true);
                    self.last().notes.extend(after);
                }
                Block::Code(code) => {
                    let is_text =
                        |next: &Block| matches!(next, Block::Output(..) | Block::Equation { label: None, .. });
                    let mut group: Vec<_> = std::iter::from_fn(|| blocks.next_if(is_text)).collect();
                    if group.is_empty() || matches!(code.fold, Some((_, true))) {
                        self.say(Block::Code(code));
                    } else {
                        group.insert(0, Block::Code(code));
                    }
                    group.extend(blocks.next_if(|next| !group.is_empty() && is_notice(next)));
                    self.show(group, true);
                }
                Block::Output(..) => self.show([block].into_iter().chain(blocks.next_if(is_notice)).collect(), true),
                Block::Figure(_) | Block::Grid(_) if holds_exhibit(&block) => {
                    let notice = blocks.next_if(is_notice);
                    self.show([block].into_iter().chain(notice).collect(), false);
                }
                Block::Environment(ref inner) if inner.is_solution() => {
                    self.as_answer(|deck| deck.show(vec![block], false))
                }
                Block::Environment(ref inner) if is_shown(inner) => self.show(vec![block], false),
                Block::Only(Audience { student: false, notes, .. }, inner) => {
                    self.as_answer(|deck| if notes { deck.read(inner) } else { deck.show_written(inner) })
                }
                Block::Only(_, inner) => self.show_written(inner),
                Block::PageBreak(_) | Block::Rule | Block::Bibliography(_) => self.is_open = false,
                other if holds_exhibit(&other) => self.read(contents(other)),
                other => self.say(other),
            }
        }
    }

    /// The last sentences before a formula.
    fn introduction(&self, mut before: Vec<Vec<Inline>>) -> Option<Block> {
        let mut words = before.pop()?;
        let length = |words: &[Inline]| plain_text(words, self.measure.printed).chars().count();
        let (least, most) = LEAD_LENGTHS;
        while let Some(earlier) =
            before.pop_if(|earlier| length(&words) < least || length(earlier) + length(&words) <= most)
        {
            words.splice(..0, earlier);
        }
        Some(Block::Paragraph(words))
    }

    /// What is said right after a slide, and refers to it, belongs to that slide.
    fn say(&mut self, block: Block) {
        let is_about_last = self.speech.is_empty() && refers_to(&block, &mut self.last().blocks);
        let mut said = vec![block];
        let written = take_slides(&mut said);
        if is_about_last { &mut self.last().notes } else { &mut self.speech }.extend(said);
        self.show_slides(written);
    }

    /// A note on a title is for the speaker.
    fn take_title(&mut self, content: Vec<Inline>) -> Vec<Inline> {
        self.speech.extend(take_asides(&mut vec![Block::Paragraph(content.clone())]));
        as_title(content)
    }

    fn start_section(&mut self, Heading { level, label, content, .. }: Heading) {
        self.end_section();
        let title = self.take_title(content);
        self.blank = Slide {
            number: label.number.clone(),
            answer: self.blank.answer,
            ..Slide::new(title.clone(), Vec::new(), &label.span)
        };
        self.is_heading_unshown = level > 2;
        if level == 2 {
            let target = Target::Anchor { id: label.id.clone(), chapter: String::new(), span: None };
            let entry = vec![Block::Paragraph(vec![Inline::Link { target, content: title }])];
            self.sections.extend(self.blank.answer.is_none().then_some(entry));
            self.slides.push(Slide {
                kind: SlideKind::Section,
                blocks: vec![Block::Anchor(label)],
                ..self.blank.clone()
            });
        }
    }

    /// A subsection that is all prose still gets a slide, for the speaker to say it under.
    fn end_section(&mut self) {
        if std::mem::take(&mut self.is_heading_unshown) && !self.speech.is_empty() {
            self.slides.push(Slide { kind: SlideKind::Section, ..self.blank.clone() });
        }
        let speech = std::mem::take(&mut self.speech);
        self.last().notes.extend(speech);
        self.is_open = false;
    }

    fn as_answer(&mut self, add: impl FnOnce(&mut Self)) {
        self.answer_count += 1;
        let outer = self.blank.clone();
        (self.blank.answer, self.is_open) = (outer.answer.or(Some(self.answer_count)), false);
        add(self);
        (self.blank, self.is_open) = (outer, false);
    }

    /// What the author wrote for the slides alone is shown whole. A heading that starts it is its title.
    fn show_written(&mut self, mut blocks: Vec<Block>) {
        let title = match blocks.first_mut() {
            Some(Block::Heading(heading)) => std::mem::take(&mut heading.content),
            _ => Vec::new(),
        };
        self.show_under(title, self.blank.span.clone(), blocks);
    }

    fn show_slides(&mut self, written: Vec<Slide>) {
        for Slide { title, mut blocks, span, .. } in written {
            // With only a title, it is still a slide.
            blocks.push(Block::Paragraph(Vec::new()));
            self.show_under(title, span, blocks);
        }
    }

    fn show_under(&mut self, title: Vec<Inline>, span: Span, blocks: Vec<Block>) {
        let section = self.blank.clone();
        self.blank.span = span;
        if !title.is_empty() {
            (self.blank.number, self.blank.title) = (None, self.take_title(title));
        }
        self.show(blocks, false);
        self.blank = section;
    }

    /// What holds an answer is shown without it first.
    fn show(&mut self, mut blocks: Vec<Block>, joins: bool) {
        if self.blank.answer.is_some() || !has_answers(&mut blocks) {
            return self.add(blocks, joins);
        }
        let solutions = take_boxes(&mut blocks, Environment::is_solution);
        let answered = has_answers(&mut blocks).then(|| blocks.clone());
        remove_answers(&mut blocks);
        self.add(blocks, joins);
        for answer in answered.into_iter().chain(solutions.into_iter().map(|solution| vec![solution])) {
            self.as_answer(|deck| deck.add(answer, false));
        }
    }

    fn add(&mut self, mut blocks: Vec<Block>, joins: bool) {
        let written = take_slides(&mut blocks);
        self.speech.extend(take_asides(&mut blocks));
        let is_shortened = split::shorten(&mut blocks, self.measure.materials.words.get("more_in_notes"));
        if !blocks.is_empty() {
            self.place(blocks, joins);
            self.last().is_shortened |= is_shortened;
        }
        self.show_slides(written);
    }

    /// With `joins`, the blocks go on the last slide if that is open and has room.
    fn place(&mut self, blocks: Vec<Block>, joins: bool) {
        let (measure, speech) = (self.measure, std::mem::take(&mut self.speech));
        let height = |blocks: &[Block]| measure.blocks(blocks, SLIDE_WIDTH).height;
        if joins && self.is_open && height(&self.last().blocks) + GAP + height(&blocks) <= SLIDE_HEIGHT {
            // A notice that comes again, as that of saved output does, is given once.
            if let Some(Block::Notice(new)) = blocks.last() {
                self.last().blocks.pop_if(|old| matches!(old, Block::Notice(old) if old == new));
            }
            self.last().blocks.extend(blocks);
            return self.last().notes.extend(speech);
        }
        let first = self.slides.len();
        for mut blocks in split::into_slides(blocks, measure) {
            let further = multiples::in_place_of_controls(&mut blocks, measure);
            let slides = [blocks].into_iter().chain(further).map(|blocks| Slide { blocks, ..self.blank.clone() });
            self.slides.extend(slides.collect::<Vec<_>>());
        }
        self.slides[first].notes = speech;
        (self.is_open, self.is_heading_unshown) = (joins, false);
    }

    fn finish(mut self, works: &Works) -> Vec<Slide> {
        self.end_section();
        let mut shown = self.slides.iter().flat_map(|slide| slide.blocks.clone()).collect();
        let title = vec![Inline::Text(self.measure.materials.words.get("references").into())];
        self.show_under(title, self.blank.span.clone(), Vec::from_iter(works.cited_in(&mut shown)));
        if (2..=MOST_LISTED).contains(&self.sections.len()) {
            self.slides[0].blocks.push(Block::List(List { start: None, tight: true, items: self.sections }));
        }
        for index in 1..self.slides.len() {
            if let [.., before, slide] = &mut self.slides[..=index]
                && slide.notes.is_empty()
            {
                // A slide that the author put in between has taken the words about this one.
                slide.notes = before.notes.iter().filter(|said| refers_to(said, &mut slide.blocks)).cloned().collect();
            }
        }
        for slide in &mut self.slides {
            if slide.kind == SlideKind::Content {
                self.measure.fill(slide);
            }
            slide.notes.retain(|_| self.measure.is_live);
        }
        self.slides
    }
}
