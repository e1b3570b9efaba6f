//! Gives numbers and ids to figures, tables, equations, boxes and notes, and lists all that can be referred to.

use std::collections::HashMap;
use std::sync::Arc;

use super::book::Live;
use super::formulas;
use super::index::Index;
use super::outline::letters;
use crate::document::tree::{Block, Chapter, Content, Environment, Figure, Inline, Label, Math};
use crate::document::walk::{Node, walk, walk_blocks};
use crate::document::words::{Words, noun_for};
use crate::math::{Numbering, ResolvedLine};
use crate::source::Diagnostics;

pub fn number(Live { chapter, materials, sink, .. }: &mut Live, index: &mut Index) {
    let mut counter = Counter {
        index,
        words: &materials.words,
        sink,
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

/// A reference to what an error took out of a chapter is no further error.
pub fn register_lost_ids(chapter: &Chapter, index: &mut Index) {
    for id in &chapter.lost_ids {
        let label = Label { number: Some(id.clone()), ..Label::new(id, &chapter.title.label.span) };
        index.register(&Label { title: Some(id.clone()), ..label }, None);
    }
}

struct Counter<'a> {
    index: &'a mut Index,
    words: &'a Words,
    sink: &'a Diagnostics,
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
                self.index.register(label, None);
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
            label.id = self.index.local(&label.id);
            let id = (!label.id.is_empty()).then(|| label.id.clone());
            if id.is_some() {
                self.index.register_equation(&label);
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
        self.index.register_equation(whole);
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
            self.index.register(label, None);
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
        self.index.register(label, Some(heading.clone()));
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
        let named = environment.label.as_ref().and_then(|label| self.index.get(&label.id.replacen("sol-", "exr-", 1)));
        let last = if slides_only { &self.exercise } else { &self.exercise_in_notes };
        let exercise = named.filter(|entry| entry.chapter == self.index.here()).map(|it| (&it.id, &it.number));
        let exercise = exercise.or(last.as_ref().map(|label| (&label.id, &label.number)));
        let number = exercise.and_then(|(_, number)| number.clone());
        environment.solves = exercise.map(|(id, _)| id.clone());
        environment.heading = number
            .as_ref()
            .map_or(self.words.get("solution").to_owned(), |number| self.words.numbered("solution", number));
        if let Some(label) = &mut environment.label {
            (label.number, label.title) = (number, Some(environment.heading.clone()));
            self.index.register(label, None);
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
