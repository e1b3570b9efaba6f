//! All that the chapters of one edition know of each other: ids, numbers and what can be referred to.
//!
//! Whatever a chapter tells or asks is logged with its answer. A later build replays that log in place of reading the
//! chapter, and reads it only if an answer has changed.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::links::local_names;
use crate::document::tree::Label;
use crate::source::Span;

/// Something that can be referred to.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub chapter: String,
    pub id: String,
    pub number: Option<String>,
    pub title: Option<String>,
    /// What a reference says when there is no number.
    pub name: Option<String>,
    /// An equation's number alone is written in brackets.
    pub is_equation: bool,
}

/// The words and the id of a heading to which the author gave no id; with no words, the chapter's title.
pub type Alias = (Option<String>, String);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Count {
    Parts,
    Chapters,
    /// Those with a letter.
    Appendices,
    /// Those without one too.
    AllAppendices,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Deed {
    /// A written id, and whether it was free.
    Claim(Arc<str>, bool),
    /// A written id, and the one that stands for it.
    Rename(String, String),
    /// A wish, and the id that it got.
    Fresh(String, Arc<str>),
    /// How much was added, and the total.
    Count(Count, usize, usize),
    Register(Arc<Entry>),
    Alias(Arc<Alias>),
    Cite(Arc<str>),
    IsCited(String, bool),
    Find(String, Option<Arc<Entry>>),
    /// A chapter, a name in it, and the id that it stands for.
    FindIn(String, String, Option<Arc<Entry>>),
}

#[derive(Default)]
pub struct Index {
    /// The chapter whose turn it is, and its position.
    here: (Arc<str>, usize),
    log: RefCell<Vec<Deed>>,
    entries: HashMap<Arc<str>, Arc<Entry>>,
    /// The position of the chapter that has each id and, if that has been read, where it is written.
    taken: HashMap<Arc<str>, (usize, Option<Span>)>,
    /// The last suffix tried for each wish that was taken.
    suffixes: HashMap<String, usize>,
    counts: HashMap<Count, usize>,
    aliases: HashMap<Arc<str>, Vec<Arc<Alias>>>,
    /// By chapter and written id, the id that stands for one which an earlier chapter has too.
    renamed: HashMap<(String, String), String>,
    cited: HashSet<Arc<str>>,
    /// By chapter, what `local_names` gave when it was first needed.
    names: RefCell<HashMap<String, std::collections::HashMap<String, String>>>,
    /// The positions of the chapters that have to be read after all.
    pub needed: Vec<usize>,
}

pub fn slug(words: &str) -> String {
    let slug = words.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).join("-");
    if slug.is_empty() { "section".to_owned() } else { slug }
}

impl Index {
    /// With room for this many ids.
    pub fn with_capacity(ids: usize) -> Self {
        Self { entries: HashMap::with_capacity(ids), taken: HashMap::with_capacity(ids), ..Self::default() }
    }

    pub fn turn_to(&mut self, chapter: &str, position: usize) {
        self.here = (chapter.into(), position);
    }

    pub fn here(&self) -> &str {
        &self.here.0
    }

    pub fn take_log(&mut self) -> Vec<Deed> {
        self.log.take()
    }

    fn note(&self, deed: Deed) {
        self.log.borrow_mut().push(deed);
    }

    /// Does all that is in `log` again, and says whether every answer was the same.
    pub fn replay(&mut self, log: &[Deed]) -> bool {
        let mut is_same = true;
        for deed in log {
            is_same &= match deed {
                Deed::Claim(id, was_free) => self.take(id, None) == *was_free,
                Deed::Fresh(wish, id) => self.free_id(wish, Some(id)) == *id,
                Deed::Count(what, more, total) => self.add(*what, *more) == *total,
                Deed::IsCited(id, was_cited) => self.cited.contains(id.as_str()) == *was_cited,
                Deed::Find(id, found) => self.entries.get(id.as_str()) == found.as_ref(),
                Deed::FindIn(chapter, name, found) => self.named_in(chapter, name) == found.as_ref(),
                Deed::Rename(..) | Deed::Register(_) | Deed::Alias(..) | Deed::Cite(_) => {
                    self.learn(deed);
                    true
                }
            };
        }
        is_same
    }

    fn learn(&mut self, deed: &Deed) {
        match deed {
            Deed::Register(entry) => {
                let known = self.taken.get_key_value(entry.id.as_str());
                let id = known.map_or_else(|| entry.id.as_str().into(), |(id, _)| Arc::clone(id));
                self.entries.entry(id).or_insert_with(|| Arc::clone(entry));
            }
            Deed::Alias(alias) => self.aliases.entry(Arc::clone(&self.here.0)).or_default().push(Arc::clone(alias)),
            Deed::Rename(written, own) => {
                drop(self.renamed.insert((self.here.0.to_string(), written.clone()), own.clone()))
            }
            Deed::Cite(id) => drop(self.cited.insert(Arc::clone(id))),
            _ => {}
        }
    }

    fn tell(&mut self, deed: Deed) {
        self.learn(&deed);
        self.note(deed);
    }

    fn take(&mut self, id: &Arc<str>, span: Option<&Span>) -> bool {
        let count = self.taken.len();
        self.taken.entry(Arc::clone(id)).or_insert_with(|| (self.here.1, span.cloned()));
        self.taken.len() > count
    }

    /// Whether a written id was free.
    pub fn claim(&mut self, id: &str, span: &Span) -> bool {
        let id = Arc::from(id);
        let is_free = self.take(&id, Some(span));
        self.note(Deed::Claim(id, is_free));
        is_free
    }

    pub fn is_claimed_here(&self, id: &str) -> bool {
        self.taken.get(id).is_some_and(|(position, _)| *position == self.here.1)
    }

    /// Where a claimed id is written. If that chapter has not been read, it is now needed.
    pub fn first_place(&mut self, id: &str) -> Option<Span> {
        let (position, span) = self.taken.get(id)?;
        self.needed.extend(span.is_none().then_some(*position));
        span.clone()
    }

    pub fn rename(&mut self, written: String, own: String) {
        self.tell(Deed::Rename(written, own));
    }

    /// `likely` spares an allocation.
    fn free_id(&mut self, slug: &str, likely: Option<&Arc<str>>) -> Arc<str> {
        let mut id = likely.filter(|id| ***id == *slug).map_or_else(|| slug.into(), Arc::clone);
        while !self.take(&id, None) {
            let suffix = self.suffixes.entry(slug.to_owned()).and_modify(|suffix| *suffix += 1).or_insert(2);
            id = format!("{slug}-{suffix}").into();
        }
        id
    }

    /// An id like `wish` that nothing else in the book has.
    pub fn fresh_id(&mut self, wish: &str) -> String {
        let slug = slug(wish);
        let id = self.free_id(&slug, None);
        self.note(Deed::Fresh(slug, Arc::clone(&id)));
        id.to_string()
    }

    fn add(&mut self, what: Count, more: usize) -> usize {
        *self.counts.entry(what).and_modify(|count| *count += more).or_insert(more)
    }

    /// How many there are so far, with one more if `is_another`.
    pub fn count(&mut self, what: Count, is_another: bool) -> usize {
        let total = self.add(what, is_another.into());
        self.note(Deed::Count(what, is_another.into(), total));
        total
    }

    pub fn register(&mut self, label: &Label, name: Option<String>) {
        self.tell(Deed::Register(Arc::new(Entry { name, ..self.entry_for(label) })));
    }

    pub fn register_equation(&mut self, label: &Label) {
        self.tell(Deed::Register(Arc::new(Entry { is_equation: true, ..self.entry_for(label) })));
    }

    fn entry_for(&self, Label { id, number, title, .. }: &Label) -> Entry {
        let (id, number, title) = (id.clone(), number.clone(), title.clone());
        Entry { chapter: self.here.0.to_string(), id, number, title, name: None, is_equation: false }
    }

    pub fn add_alias(&mut self, words: Option<&str>, id: &str) {
        self.tell(Deed::Alias(Arc::new((words.map(str::to_owned), id.to_owned()))));
    }

    /// The notes refer to `id`.
    pub fn cite(&mut self, id: &str) {
        self.tell(Deed::Cite(id.into()));
    }

    pub fn is_cited(&self, id: &str) -> bool {
        let is_cited = self.cited.contains(id);
        self.note(Deed::IsCited(id.to_owned(), is_cited));
        is_cited
    }

    /// The id that a written one stands for in this chapter.
    pub fn local(&self, id: &str) -> String {
        self.renamed.get(&(self.here.0.to_string(), id.to_owned())).map_or(id, String::as_str).to_owned()
    }

    /// What a written id means in this chapter.
    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.find(&self.local(id))
    }

    /// A chapter's own entries follow from the rest of its log.
    pub fn find(&self, id: &str) -> Option<&Entry> {
        let found = self.entries.get(id);
        if found.is_none_or(|entry| entry.chapter != *self.here.0) {
            self.note(Deed::Find(id.to_owned(), found.cloned()));
        }
        found.map(Arc::as_ref)
    }

    /// What a link means by `name` in `chapter`: an id, or a heading's words as some tool would spell them.
    pub fn find_in(&self, chapter: &str, name: &str) -> Option<&Entry> {
        let found = self.named_in(chapter, name);
        self.note(Deed::FindIn(chapter.to_owned(), name.to_owned(), found.cloned()));
        found.map(Arc::as_ref)
    }

    fn named_in(&self, chapter: &str, name: &str) -> Option<&Arc<Entry>> {
        let id = self.renamed.get(&(chapter.to_owned(), name.to_owned())).map_or(name, String::as_str);
        self.entries.get(id).filter(|entry| entry.chapter == chapter).or_else(|| {
            let mut names = self.names.borrow_mut();
            let aliases = self.aliases.get(chapter)?;
            let names = names.entry(chapter.to_owned()).or_insert_with(|| local_names(aliases));
            // Jupyter keeps a heading's capitals and signs in its id.
            self.entries.get(names.get(name).or_else(|| names.get(&slug(name)))?.as_str())
        })
    }

    /// The ids of one chapter or of all, sorted, for a hint.
    pub fn ids(&self, chapter: Option<&str>) -> impl Iterator<Item = &String> {
        let entries = self.entries.values().filter(move |entry| chapter.is_none_or(|name| name == entry.chapter));
        entries.map(|entry| &entry.id).sorted_unstable()
    }
}
