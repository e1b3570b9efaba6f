//! Gives numbers and ids to figures, tables, equations, boxes and notes, and lists all that can be referred to.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use super::formulas;
use super::ids::claim_written_ids;
use super::outline::{self, letters};
use crate::document::Materials;
use crate::document::tree::{Block, Chapter, Content, Environment, Figure, Inline, Label, Math};
use crate::document::walk::{Node, walk, walk_blocks};
use crate::document::words::{Words, noun_for};
use crate::math::{Numbering, ResolvedLine};
use crate::source::Diagnostics;

/// Something that can be referred to.
pub struct Entry {
    pub chapter: String,
    pub label: Label,
    /// What a reference says when there is no number.
    pub name: Option<String>,
    /// An equation's number alone is written in brackets.
    pub is_equation: bool,
}

#[derive(Default)]
pub struct Index {
    pub entries: BTreeMap<String, Entry>,
    /// For each chapter, the words and the id of each heading to which the author gave no id.
    pub unnamed_headings: HashMap<String, Vec<(String, String)>>,
    /// By chapter and written id, the id that stands for one which an earlier chapter has too.
    pub renamed: HashMap<(String, String), String>,
    pub taken: HashSet<String>,
    /// The last suffix tried for each wish.
    suffixes: HashMap<String, usize>,
}

pub fn slug(words: &str) -> String {
    let slug = words.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join("-");
    if slug.is_empty() { "section".to_owned() } else { slug }
}

impl Index {
    /// An id like `wish` that nothing else in the book has.
    pub fn fresh_id(&mut self, wish: &str) -> String {
        let slug = slug(wish);
        let suffix = self.suffixes.entry(slug.clone()).or_insert(1);
        let mut id = slug.clone();
        while !self.taken.insert(id.clone()) {
            *suffix += 1;
            id = format!("{slug}-{suffix}");
        }
        id
    }

    /// What `id` means in `chapter`.
    pub fn get(&self, chapter: &str, id: &str) -> Option<&Entry> {
        self.entries.get(&self.local(chapter, id))
    }

    fn local(&self, chapter: &str, id: &str) -> String {
        self.renamed.get(&(chapter.to_owned(), id.to_owned())).map_or(id, String::as_str).to_owned()
    }

    pub fn register(&mut self, chapter: &str, label: &Label, name: Option<String>) -> &mut Entry {
        let entry = || Entry { chapter: chapter.to_owned(), label: label.clone(), name, is_equation: false };
        self.entries.entry(label.id.clone()).or_insert_with(entry)
    }

    pub fn add_alias(&mut self, chapter: &str, words: &str, id: &str) {
        self.unnamed_headings.entry(chapter.to_owned()).or_default().push((words.to_owned(), id.to_owned()));
    }
}

pub fn number(chapters: &mut [Chapter], materials: &Materials, sink: &Diagnostics) -> Index {
    let mut index = Index::default();
    claim_written_ids(chapters, &mut index, sink);
    outline::number(chapters, materials, &mut index, sink);
    for chapter in chapters.iter_mut() {
        let mut counter = Counter {
            index: &mut index,
            words: &materials.words,
            sink,
            chapter: chapter.name.clone(),
            number: chapter.title.label.number.clone(),
            counts: HashMap::new(),
            exercise: None,
            exercise_in_notes: None,
        };
        // What only one edition has is numbered late, and what only the slides have last, so that all agree on the rest.
        for turn in [(false, false), (false, true), (true, false), (true, true)] {
            walk(chapter, |node, place| {
                if (place.slides_only, place.withheld) == turn {
                    counter.count(node);
                }
            });
        }
        walk(chapter, |node, place| counter.solution(node, place.slides_only));
    }
    // A reference to what an error took out of a chapter is no further error.
    for chapter in chapters.iter().filter(|_| sink.stop_on_error().is_err()) {
        for id in &chapter.lost_ids {
            let label = Label { number: Some(id.clone()), ..Label::new(id, &chapter.title.label.span) };
            index.register(&chapter.name, &Label { title: Some(id.clone()), ..label }, None);
        }
    }
    index
}

struct Counter<'a> {
    index: &'a mut Index,
    words: &'a Words,
    sink: &'a Diagnostics,
    chapter: String,
    /// The chapter's own number.
    number: Option<String>,
    counts: HashMap<String, usize>,
    /// The last exercise seen.
    exercise: Option<Label>,
    exercise_in_notes: Option<Label>,
}

impl Counter<'_> {
    fn next(&mut self, noun: &str) -> usize {
        *self.counts.entry(noun.to_owned()).and_modify(|count| *count += 1).or_insert(1)
    }

    fn assign(&mut self, label: &mut Label, noun: &str) {
        let count = self.next(noun);
        let number = self.number.as_ref().map_or(count.to_string(), |chapter| format!("{chapter}.{count}"));
        label.title = Some(self.words.numbered(noun, &number));
        label.number = Some(number);
    }

    /// Numbers `label` if its prefix names one of `nouns`; any other id is only an anchor.
    fn count_label(&mut self, label: &mut Label, nouns: &[&str]) {
        let Some(noun) = self.words.noun(label.prefix()) else { return };
        if nouns.contains(&noun) {
            return self.assign(label, noun);
        }
        let fault = label.span.error(format!(
            "`{}-` stands for \"{}\", and this is none",
            label.prefix(),
            self.words.get(noun)
        ));
        if noun_for(label.prefix()) == Some("solution") {
            self.sink.error(fault.hint("to hide it from students, put it inside `::: {.solution}`"));
            // So that a reference to it is not a second error.
            label.title = Some(label.id.clone());
        } else {
            self.sink.warn(fault.hint("it gets no number"));
        }
    }

    fn count(&mut self, node: Node<'_>) {
        match node {
            Node::Inline(Inline::Note { number, .. }) => *number = self.next("margin note"),
            Node::Block(Block::Anchor(label)) if !label.id.is_empty() => {
                self.index.register(&self.chapter, label, None);
            }
            Node::Block(Block::Equation { label, math }) => self.equation(label.as_mut(), math),
            Node::Inline(Inline::Math(math)) => self.equation(None, math),
            Node::Block(Block::Figure(figure)) => self.figure(figure),
            Node::Block(Block::Environment(environment)) if !environment.is_solution() => self.environment(environment),
            _ => {}
        }
    }

    /// Numbered lines count with the other equations. The id of a display that has some refers to the first.
    fn equation(&mut self, whole: Option<&mut Label>, math: &mut Math) {
        let (mut lines, mut first) = (Vec::new(), None);
        for (mut label, numbering) in formulas::lines(math) {
            match numbering {
                Numbering::Counted => self.assign(&mut label, "equation"),
                Numbering::Tagged(tag) => {
                    (label.title, label.number) = (Some(self.words.numbered("equation", &tag)), Some(tag));
                }
                Numbering::Unnumbered => {}
            }
            label.id = self.index.local(&self.chapter, &label.id);
            let id = (!label.id.is_empty()).then(|| label.id.clone());
            if id.is_some() {
                self.index.register(&self.chapter, &label, None).is_equation = true;
            }
            lines.push(ResolvedLine { number: label.number.clone(), id });
            first = first.or(label.number.is_some().then_some(label));
        }
        if !lines.is_empty() {
            math.formula = Arc::new(math.formula.resolved(&lines, &[]));
        }
        let Some(whole) = whole else { return };
        match first.filter(|_| noun_for(whole.prefix()) != Some("solution")) {
            Some(line) => (whole.number, whole.title) = (line.number, line.title),
            None => self.count_label(whole, &["equation"]),
        }
        self.index.register(&self.chapter, whole, None).is_equation = true;
    }

    fn figure(&mut self, figure: &mut Figure) {
        let Some(label) = &mut figure.label else { return };
        if label.letter.is_none() {
            let nouns: &[&str] = match figure.content {
                Content::Plot { .. } => &["figure"],
                _ => &["figure", "table", "listing", "algorithm"],
            };
            self.count_label(label, nouns);
            if let Content::Blocks(blocks) = &mut figure.content {
                letter_panels(label, blocks);
            }
        }
        if !label.id.is_empty() {
            self.index.register(&self.chapter, label, None);
        }
    }

    fn environment(&mut self, Environment { kind, label, heading, .. }: &mut Environment) {
        if kind != "details" {
            *heading = self.words.get(kind).to_owned();
        }
        let Some(label) = label else { return };
        if kind == "exercise" {
            self.assign(label, kind);
        } else {
            self.count_label(label, &[kind]);
        }
        if let Some(title) = &label.title {
            heading.clone_from(title);
        }
        if label.id.is_empty() {
            label.id = self.index.fresh_id(heading);
        }
        self.index.register(&self.chapter, label, Some(heading.clone()));
    }

    /// `#sol-x` solves `#exr-x`; any other solution solves the last exercise that its readers have seen.
    fn solution(&mut self, node: Node<'_>, slides_only: bool) {
        let Node::Block(Block::Environment(environment)) = node else { return };
        if environment.kind == "exercise" {
            self.exercise.clone_from(&environment.label);
            if !slides_only {
                self.exercise_in_notes.clone_from(&environment.label);
            }
        }
        if !environment.is_solution() {
            return;
        }
        let named = environment
            .label
            .as_ref()
            .and_then(|label| self.index.get(&self.chapter, &label.id.replacen("sol-", "exr-", 1)));
        let last = if slides_only { &self.exercise } else { &self.exercise_in_notes };
        let exercise = named.filter(|entry| entry.chapter == self.chapter).map(|entry| &entry.label).or(last.as_ref());
        let number = exercise.and_then(|exercise| exercise.number.clone());
        environment.solves = exercise.map(|exercise| exercise.id.clone());
        environment.heading = number
            .as_ref()
            .map_or(self.words.get("solution").to_owned(), |number| self.words.numbered("solution", number));
        if let Some(label) = &mut environment.label {
            (label.number, label.title) = (number, Some(environment.heading.clone()));
            self.index.register(&self.chapter, label, None);
        }
    }
}

/// The figures inside a numbered figure share its number, as in "Figure 1.2 (a)".
fn letter_panels(whole: &Label, blocks: &mut Vec<Block>) {
    let (Some(number), Some(title)) = (&whole.number, &whole.title) else { return };
    let mut count = 0;
    for withheld in [false, true] {
        walk_blocks(blocks, |node, place| {
            if let Node::Block(Block::Figure(panel)) = node
                && let Some(label) = &mut panel.label
                && place.withheld == withheld
                && noun_for(label.prefix()) != Some("solution")
            {
                count += 1;
                let letter = format!("({})", letters(count));
                label.number = Some(format!("{number}\u{a0}{letter}"));
                label.title = Some(format!("{title}\u{a0}{letter}"));
                label.letter = Some(letter);
            }
        });
    }
}
