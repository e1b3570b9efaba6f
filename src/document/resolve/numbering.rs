//! Gives numbers and ids to sections, figures, tables, equations, exercises and notes.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use crate::document::printed::Printed;
use crate::document::tree::{Block, Chapter, Content, Environment, Heading, Inline, Label, plain_text};
use crate::document::walk::{Node, Place, walk};
use crate::document::words::{Words, noun_for};
use crate::source::{Result, all};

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
    taken: HashSet<String>,
    /// The last suffix tried for each wish.
    suffixes: HashMap<String, usize>,
}

impl Index {
    /// An id like `wish` that nothing else in the book has.
    pub fn fresh_id(&mut self, wish: &str) -> String {
        let slug = wish.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join("-");
        let slug = if slug.is_empty() { "section".to_owned() } else { slug };
        let suffix = self.suffixes.entry(slug.clone()).or_insert(1);
        let mut id = slug.clone();
        while !self.taken.insert(id.clone()) {
            *suffix += 1;
            id = format!("{slug}-{suffix}");
        }
        id
    }
}

fn label_of(block: &Block) -> Option<&Label> {
    match block {
        Block::Heading(Heading { label, .. }) | Block::Anchor(label) => Some(label),
        Block::Equation { label, .. } | Block::Environment(Environment { label, .. }) => label.as_ref(),
        Block::Figure(figure) => figure.label.as_ref(),
        _ => None,
    }
}

/// Visits every node, and gathers the errors.
fn try_walk(chapter: &mut Chapter, mut visit: impl FnMut(Node<'_>, Place) -> Result<()>) -> Result<()> {
    let mut errors = Vec::new();
    walk(chapter, |node, place| errors.extend(visit(node, place).err()));
    all(errors.into_iter().map(Err::<(), _>))
}

pub fn number(chapters: &mut [Chapter], words: &Words) -> Result<Index> {
    let mut index = Index { taken: written_ids(chapters)?, ..Index::default() };
    let mut chapter_count = 0;
    for chapter in chapters {
        chapter_count += usize::from(chapter.title.numbered);
        let (name, printed) = (chapter.name.clone(), chapter.printed.clone());
        let number = chapter.title.numbered.then(|| chapter_count.to_string());
        let mut counter = Counter {
            index: &mut index,
            words,
            chapter: &name,
            printed: &printed,
            number,
            counts: HashMap::new(),
            outline: Vec::new(),
            exercise: None,
        };
        counter.title(&mut chapter.title);
        try_walk(chapter, |node, place| counter.structure(node, place))?;
        // What students do not get is numbered last, so that both editions agree on the rest.
        for withheld in [false, true] {
            try_walk(chapter, |node, place| if place.withheld == withheld { counter.count(node) } else { Ok(()) })?;
        }
        try_walk(chapter, |node, _| counter.solution(node))?;
    }
    Ok(index)
}

/// The ids that the author wrote, each of which must be the only one in the book and appear in both outputs.
fn written_ids(chapters: &mut [Chapter]) -> Result<HashSet<String>> {
    let mut labels: HashMap<String, Label> = HashMap::new();
    let mut claim = |label: &Label| match labels.insert(label.id.clone(), label.clone()) {
        Some(first) if !label.id.is_empty() => Err(label
            .span
            .error(format!("the id `{}` is used twice", label.id))
            .note(format!("first at {:?}", first.span))),
        _ => Ok(()),
    };
    for chapter in chapters {
        claim(&chapter.title.label)?;
        try_walk(chapter, |node, place| match node {
            Node::Block(block) => match label_of(block) {
                Some(label) if place.one_medium && (!label.id.is_empty() || !matches!(block, Block::Heading(_))) => {
                    Err(label.span.error("this is numbered or has an id, so it must appear in both HTML and PDF"))
                }
                label => label.map_or(Ok(()), &mut claim),
            },
            _ => Ok(()),
        })?;
    }
    Ok(labels.into_keys().collect())
}

struct Counter<'a> {
    index: &'a mut Index,
    words: &'a Words,
    chapter: &'a str,
    printed: &'a [Printed],
    /// The chapter's own number.
    number: Option<String>,
    counts: HashMap<&'static str, usize>,
    /// For each open section: its level as written, its number, and how many numbered ones it holds so far.
    outline: Vec<(usize, Option<String>, usize)>,
    /// The last exercise seen.
    exercise: Option<Label>,
}

impl Counter<'_> {
    fn register(&mut self, label: &Label, name: Option<String>) {
        self.index.entries.insert(
            label.id.clone(),
            Entry { chapter: self.chapter.to_owned(), label: label.clone(), name, is_equation: label.prefix() == "eq" },
        );
    }

    fn name_heading(&mut self, heading: &mut Heading, word: &str, number: Option<String>) {
        let name = plain_text(&heading.content, self.printed);
        if heading.label.id.is_empty() {
            heading.label.id = self.index.fresh_id(&name);
        }
        heading.label.title = number.as_ref().map(|number| self.words.numbered(word, number));
        heading.label.number = number;
        self.register(&heading.label, Some(name));
    }

    fn title(&mut self, title: &mut Heading) {
        self.name_heading(title, "chapter", self.number.clone());
        self.outline.push((0, self.number.clone(), 0));
    }

    /// A heading's level becomes its depth in the outline, so that none is skipped.
    fn structure(&mut self, node: Node<'_>, place: Place) -> Result<()> {
        match node {
            Node::Block(Block::Heading(heading)) if place.nested || place.one_medium => {
                heading.level = 0;
                if !heading.label.id.is_empty() {
                    self.name_heading(heading, "section", None);
                }
            }
            Node::Block(Block::Heading(heading)) => {
                self.outline.retain(|(level, ..)| *level < heading.level);
                let number = self.outline.last_mut().filter(|_| heading.numbered).and_then(|(_, parent, count)| {
                    *count += 1;
                    Some(format!("{}.{count}", parent.as_ref()?))
                });
                self.outline.push((heading.level, number.clone(), 0));
                heading.level = self.outline.len().min(6);
                self.name_heading(heading, "section", number);
            }
            Node::Block(Block::Anchor(label)) => self.register(label, None),
            _ => {}
        }
        Ok(())
    }

    fn next(&mut self, noun: &'static str) -> usize {
        *self.counts.entry(noun).and_modify(|count| *count += 1).or_insert(1)
    }

    /// Numbers `label` if its prefix names one of `nouns`; any other id is only an anchor.
    fn count_label(&mut self, label: &mut Label, nouns: &[&str]) -> Result<()> {
        if let Some(noun) = noun_for(label.prefix()) {
            if !nouns.contains(&noun) {
                return Err(label
                    .span
                    .error(format!("`{}-` is the prefix for a {noun}, and this is none", label.prefix())));
            }
            self.assign(label, noun);
        }
        self.register(label, None);
        Ok(())
    }

    fn assign(&mut self, label: &mut Label, noun: &'static str) {
        let count = self.next(noun);
        let number = self.number.as_ref().map_or(count.to_string(), |chapter| format!("{chapter}.{count}"));
        label.title = Some(self.words.numbered(noun, &number));
        label.number = Some(number);
    }

    fn count(&mut self, node: Node<'_>) -> Result<()> {
        match node {
            Node::Inline(Inline::Note { number, .. }) => *number = self.next("note"),
            Node::Block(Block::Equation { label: Some(label), .. }) => self.count_label(label, &["equation"])?,
            Node::Block(Block::Figure(figure)) => {
                let nouns: &[&str] =
                    if matches!(figure.content, Content::Plot { .. }) { &["figure"] } else { &["figure", "table"] };
                figure.label.as_mut().map_or(Ok(()), |label| self.count_label(label, nouns))?;
            }
            Node::Block(Block::Environment(environment)) if !environment.is_solution() => {
                environment.heading = self.words.get(environment.kind).to_owned();
                if let Some(label) = &mut environment.label {
                    if environment.kind == "exercise" || noun_for(label.prefix()) == Some(environment.kind) {
                        self.assign(label, environment.kind);
                    }
                    if let Some(title) = &label.title {
                        environment.heading.clone_from(title);
                    }
                    if label.id.is_empty() {
                        label.id = self.index.fresh_id(&environment.heading);
                    }
                    self.register(label, Some(environment.heading.clone()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `#sol-x` solves `#exr-x`; any other solution solves the last exercise before it.
    fn solution(&mut self, node: Node<'_>) -> Result<()> {
        let Node::Block(Block::Environment(environment)) = node else { return Ok(()) };
        if environment.kind == "exercise" {
            self.exercise.clone_from(&environment.label);
        }
        if !environment.is_solution() {
            return Ok(());
        }
        let named =
            environment.label.as_ref().and_then(|label| self.index.entries.get(&label.id.replacen("sol-", "exr-", 1)));
        let exercise =
            named.filter(|entry| entry.chapter == self.chapter).map(|entry| &entry.label).or(self.exercise.as_ref());
        let number = exercise.and_then(|exercise| exercise.number.clone());
        environment.solves = exercise.map(|exercise| exercise.id.clone());
        environment.heading = number
            .as_ref()
            .map_or(self.words.get("solution").to_owned(), |number| self.words.numbered("solution", number));
        if let Some(label) = &mut environment.label {
            (label.number, label.title) = (number, Some(environment.heading.clone()));
            self.register(label, None);
        }
        Ok(())
    }
}
