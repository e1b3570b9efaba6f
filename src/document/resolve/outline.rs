//! Numbers and names the parts, chapters, appendices and sections.

use super::book::Live;
use super::index::{Count, Index};
use crate::document::printed::Printed;
use crate::document::tree::{Block, Chapter, Heading, Inline, Label, plain_text};
use crate::document::walk::{Node, walk};
use crate::document::words::Words;
use crate::source::Diagnostics;

/// a to z, then aa, ab and so on, for a count from 1.
pub fn letters(count: usize) -> String {
    if count == 0 {
        return String::new();
    }
    letters((count - 1) / 26) + &"abcdefghijklmnopqrstuvwxyz"[(count - 1) % 26..][..1]
}

fn roman(mut count: usize) -> String {
    const NUMERALS: [(usize, &str); 9] =
        [(100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")];
    let mut written = String::new();
    for (value, numeral) in NUMERALS {
        written += &numeral.repeat(count / value);
        count %= value;
    }
    written
}

pub fn number(live: &mut Live, index: &mut Index) {
    take_place(live, index);
    let Live { chapter, materials, sink, .. } = live;
    let (word, counted) =
        if chapter.is_appendix { ("appendix", Count::Appendices) } else { ("chapter", Count::Chapters) };
    let count = chapter.title.numbered.then(|| index.count(counted, true));
    let number = count.map(|it| if chapter.is_appendix { letters(it).to_uppercase() } else { it.to_string() });
    let printed = chapter.printed.clone();
    let open = vec![Section { level: 0, number: number.clone(), children: 0 }];
    let mut outline = Outline { index, words: &materials.words, sink, printed: &printed, open };
    outline.name(&mut chapter.title, word, number);
    outline.index.add_alias(None, &chapter.title.label.id);
    walk(chapter, |node, place| match node {
        Node::Block(Block::Heading(heading)) if place.nested || place.one_medium || place.slides_only => {
            outline.run_in(heading)
        }
        Node::Block(Block::Heading(heading)) => outline.section(heading),
        _ => {}
    });
}

/// Gives ids to the part's title, and to the headings that are no sections.
pub fn name_the_rest(chapter: &mut Chapter, index: &mut Index) {
    let printed = chapter.printed.clone();
    if let Some(part) = &mut chapter.part {
        part.label.id = index.fresh_id(&format!("part {}", plain_text(&part.content, &[])));
    }
    walk(chapter, |node, place| match node {
        Node::Block(Block::Heading(heading))
            if heading.label.id.is_empty() && !place.one_medium && !place.slides_only =>
        {
            let words = plain_text(&heading.content, &printed);
            heading.label.id = index.fresh_id(&words);
            index.add_alias(Some(&words), &heading.label.id);
            index.register(&heading.label, Some(words));
        }
        _ => {}
    });
}

/// Marks an appendix, or a chapter that starts a part, as the project lists it.
fn take_place(Live { file, chapter, materials, sink, .. }: &mut Live, index: &mut Index) {
    chapter.is_appendix |= file.is_appendix;
    let is_first_appendix = chapter.is_appendix && index.count(Count::AllAppendices, true) == 1;
    if let Some(title) = &file.part {
        let number = roman(index.count(Count::Parts, true));
        let (number, heading) = (Some(number.clone()), Some(materials.words.numbered("part", &number)));
        let label = Label { number, title: heading, ..Label::new("", &title.span) };
        let content = sink.accept(materials.label(&title.value, &title.span)).unwrap_or_default();
        chapter.part = Some(Heading { level: 1, label, numbered: true, content });
    } else if is_first_appendix && index.count(Count::Parts, false) > 0 {
        // The appendices would otherwise seem to belong to the last part.
        let content = vec![Inline::Text(materials.words.get("appendices").to_owned())];
        chapter.part = Some(Heading { level: 1, label: Label::new("", &file.path.span), numbered: false, content });
    }
}

struct Section {
    /// As the author wrote it.
    level: usize,
    number: Option<String>,
    /// How many numbered sections it holds so far.
    children: usize,
}

struct Outline<'a> {
    index: &'a mut Index,
    words: &'a Words,
    sink: &'a Diagnostics,
    printed: &'a [Printed],
    open: Vec<Section>,
}

impl Outline<'_> {
    fn name(&mut self, heading: &mut Heading, word: &str, number: Option<String>) {
        let (name, label) = (plain_text(&heading.content, self.printed), &mut heading.label);
        if label.id.is_empty() {
            label.id = self.index.fresh_id(&name);
            self.index.add_alias(Some(&name), &label.id);
        } else if let Some(noun) = self.words.noun(label.prefix()).filter(|noun| *noun != "section") {
            let (prefix, meant) = (label.prefix(), self.words.get(noun));
            let seen = if noun == "solution" { " that students see" } else { "" };
            let warning = label.span.error(format!("`{prefix}-` stands for \"{meant}\", but this is a heading{seen}"));
            self.sink.warn(warning.hint("start a heading's id with `sec-`, or move this id to a `:::` block"));
        }
        label.title = number.as_ref().map(|number| self.words.numbered(word, number));
        label.number = number;
        self.index.register(label, Some(name));
    }

    fn run_in(&mut self, heading: &mut Heading) {
        heading.level = 0;
        if !heading.label.id.is_empty() {
            self.name(heading, "section", None);
        }
    }

    /// A heading's level becomes its depth in the outline, so that none is skipped.
    fn section(&mut self, heading: &mut Heading) {
        self.open.retain(|section| section.level < heading.level);
        let number = self.open.last_mut().filter(|_| heading.numbered).and_then(|parent| {
            parent.children += 1;
            Some(format!("{}.{}", parent.number.as_ref()?, parent.children))
        });
        self.open.push(Section { level: heading.level, number: number.clone(), children: 0 });
        heading.level = self.open.len().min(6);
        self.name(heading, "section", number);
    }
}

#[test]
fn counts_are_written_as_letters_and_as_roman_numerals() {
    assert_eq!([1, 26, 27, 52, 703].map(letters), ["a", "z", "aa", "az", "aaa"]);
    assert_eq!([1, 4, 9, 14, 49, 88].map(roman), ["I", "IV", "IX", "XIV", "XLIX", "LXXXVIII"]);
}
