//! Sets each citation, and lists the works that are cited.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::back_heading;
use super::book::{Book, Live, Seat, Trace};
use super::index::Index;
use super::mentions::{self, spaced};
use crate::bibliography::{self, Catalogue, Citation, Cite, Content, Link, Listed, Look, Ranking, Run, Script, Work};
use crate::cache::Key;
use crate::document::Materials;
use crate::document::tree::{Block, Chapter, Inline, ListedWork, Math, Mention, MentionItem, Style, Target};
use crate::document::walk::{Node, walk};
use crate::source::Diagnostics;

/// The citations of a chapter, or of the book, in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Cited {
    /// What each cite's `work` indexes.
    keys: IndexSet<String>,
    citations: Vec<Citation>,
    /// Whether there is a `::: {#refs}` block.
    has_list: bool,
}

impl Cited {
    pub fn by(Live { chapter, materials, sink, .. }: &mut Live, index: &Index) -> Self {
        let (bibliography, mut cited) = (&materials.bibliography, Self::default());
        let is_work = |key: &str| {
            index.find(key).is_none() && sink.accept(bibliography.database()).is_some_and(|works| works.has(key))
        };
        walk(chapter, |node, place| match node {
            Node::Inline(Inline::Mention(mention)) if mention.items.iter().any(|item| is_work(&item.key)) => {
                keep_works(mention, is_work);
                let cites = mention.items.iter_mut().map(|item| cite(item, &mut cited.keys, bibliography.style()));
                let cites = cites.collect();
                cited.citations.push(Citation { cites, in_prose: !mention.bracketed, withheld: place.withheld });
            }
            Node::Block(Block::Bibliography(_)) => cited.has_list = true,
            _ => {}
        });
        cited
    }

    fn in_book(book: &Book) -> Self {
        let mut all = Self::default();
        for Self { keys, citations, .. } in book.seats.iter().map(|seat| &seat.trace().cited) {
            for mut citation in citations.iter().cloned() {
                citation.cites.iter_mut().for_each(|it| it.work = all.keys.insert_full(keys[it.work].clone()).0);
                all.citations.push(citation);
            }
        }
        all
    }

    fn works(&self, Materials { bibliography, typesetter, .. }: &Materials, sink: &Diagnostics) -> Vec<Work> {
        let Ok(database) = bibliography.database() else { return Vec::new() };
        self.keys.iter().map(|key| Work::read(key, database, bibliography.style(), typesetter, sink)).collect()
    }

    /// It takes setting every work, so it is kept for as long as they are first cited in the same order.
    fn ranking(&self, materials: &Materials) -> Ranking {
        let cites = self.citations.iter().flat_map(|it| it.cites.iter().map(|cite| (it.withheld, cite.work)));
        let rank = || {
            let works = self.works(materials, &Diagnostics::default());
            Catalogue::rank(&works, &self.citations, materials.bibliography.style())
        };
        let order = (&self.keys, cites.unique().collect_vec());
        if self.keys.is_empty() { Ranking::new() } else { materials.remembered("ranking", &order, rank) }
    }
}

/// Each chapter gets its own list, unless the book has a `::: {#refs}` block, which then holds them all.
pub fn list(book: &mut Book, materials: &Materials) {
    let all = Cited::in_book(book);
    let ranking = all.ranking(materials);
    let home = book.seats.iter().position(|seat| seat.trace().cited.has_list).filter(|_| !all.keys.is_empty());
    let shared = home.map(|home| Key::of("citations", &(home, &all)));
    let bearing = |Trace { cited, .. }: &Trace| {
        let own = cited.keys.iter().sorted_by_key(|key| ranking.get(*key));
        let own = || Key::of("works", &own.map(|key| (key, ranking.get(key).map(|it| &it.1))).collect_vec());
        (cited.has_list || !cited.keys.is_empty()).then(|| shared.unwrap_or_else(own))
    };
    book.settle(bearing, |trace| &trace.bearing, |trace, now| trace.bearing = now);
    match home {
        Some(home) => list_for_book(book, home, &all, &ranking),
        None => book.pass(|live, index| list_for_chapter(live, &ranking, index)),
    }
}

fn list_for_chapter(live: &mut Live, ranking: &Ranking, index: &mut Index) {
    let Live { chapter, materials, sink, trace: Trace { cited, .. }, .. } = live;
    if cited.citations.is_empty() {
        return;
    }
    let works = cited.works(materials, sink);
    let (texts, listed) = Catalogue::new(&works, ranking, materials.bibliography.style(), sink).list(&cited.citations);
    let setter = Setter { works: &works, ids: &ids(&listed, &works, index), home: &chapter.name.clone(), materials };
    setter.citations(chapter, &cited.keys, texts);
    let heading = back_heading("references", chapter, materials, index);
    chapter.back_matter.extend([Block::Heading(heading), Block::Bibliography(Vec::new())]);
    setter.entries(chapter, listed);
}

/// A citation may depend on those before it, so all of them are set if any is needed.
fn list_for_book(book: &mut Book, home: usize, all: &Cited, ranking: &Ranking) {
    let (files, mut set) = (book.files, None);
    let home_name = &files[home].name;
    book.pass(|Live { chapter, materials, sink, .. }, index| {
        if chapter.name == *home_name {
            let works = all.works(materials, sink);
            let catalogue = Catalogue::new(&works, ranking, materials.bibliography.style(), sink);
            let (texts, listed) = catalogue.list(&all.citations);
            let ids = ids(&listed, &works, index);
            Setter { works: &works, ids: &ids, home: home_name, materials }.entries(chapter, listed);
            set = Some((works, ids, texts.into_iter()));
        }
    });
    let Some((works, ids, mut texts)) = set else {
        return book.unread.needed.extend(book.seats.iter().any(|seat| matches!(seat, Seat::Live(_))).then_some(home));
    };
    for seat in &mut book.seats {
        let own = texts.by_ref().take(seat.trace().cited.citations.len()).collect();
        if let Seat::Live(Live { chapter, materials, trace, .. }) = seat {
            Setter { works: &works, ids: &ids, home: home_name, materials }.citations(chapter, &all.keys, own);
            trace.home = Some(home_name.clone()).filter(|name| *name != chapter.name);
        }
    }
}

fn ids(listed: &[Listed], works: &[Work], index: &mut Index) -> HashMap<usize, String> {
    listed.iter().map(|entry| (entry.work, index.fresh_id(&format!("ref {}", works[entry.work].key)))).collect()
}

/// In `[see @fig-a; @key]`, whatever is not a work becomes part of the words beside one.
fn keep_works(mention: &mut Mention, is_work: impl Fn(&str) -> bool) {
    let mut others = Vec::new();
    let separator = || Inline::Text("; ".into());
    for mut item in std::mem::take(&mut mention.items) {
        if is_work(&item.key) {
            item.prefix.splice(..0, others.drain(..).flat_map(|other| [other, separator()]));
            mention.items.push(item);
        } else {
            others.push(Inline::Mention(Mention { items: vec![item], bracketed: true, text: Vec::new() }));
        }
    }
    if let Some(last) = mention.items.last_mut() {
        last.suffix.extend(others.into_iter().flat_map(|other| [separator(), other]));
    }
}

/// Takes the locator out of the item's suffix, if the style sets it.
fn cite(item: &mut MentionItem, keys: &mut IndexSet<String>, style: &bibliography::Style) -> Cite {
    mentions::join_text(&mut item.prefix);
    mentions::join_text(&mut item.suffix);
    let mut locator = None;
    if let Some(Inline::Text(suffix)) = item.suffix.first_mut()
        && let Some((found, rest)) = style.locator(suffix)
    {
        (locator, *suffix) = (Some(found), rest.to_owned());
        mentions::join_text(&mut item.suffix);
    }
    let has_words = !item.prefix.is_empty() || !item.suffix.is_empty();
    Cite { work: keys.insert_full(item.key.clone()).0, without_names: item.short, locator, has_words }
}

/// Makes the tree's nodes for one list of references and the citations that lead to it.
struct Setter<'a> {
    works: &'a [Work],
    ids: &'a HashMap<usize, String>,
    /// The chapter that holds the list.
    home: &'a String,
    materials: &'a Materials<'a>,
}

impl Setter<'_> {
    /// `texts` are in the order of the walk. A citation that is set has no items left.
    fn citations(&self, chapter: &mut Chapter, keys: &IndexSet<String>, texts: Vec<Vec<Run>>) {
        let (mut texts, is_raised) = (texts.into_iter(), self.materials.bibliography.style().is_raised());
        let cites = |mention: &Mention| mention.items.first().is_some_and(|item| keys.contains(&item.key));
        walk(chapter, |node, _| match node {
            Node::Inlines(list) if is_raised => {
                for position in 1..list.len() {
                    if let [Inline::Text(before), Inline::Mention(mention)] = &mut list[position - 1..=position]
                        && cites(mention)
                        && mention.bracketed
                        && mention.items[0].prefix.is_empty()
                    {
                        before.truncate(before.trim_end().len());
                    }
                }
            }
            Node::Inline(Inline::Mention(mention)) if cites(mention) => {
                let runs = texts.next().unwrap_or_default();
                mention.text = self.inlines(runs, None, &mut std::mem::take(&mut mention.items));
            }
            _ => {}
        });
    }

    fn entries(&self, chapter: &mut Chapter, listed: Vec<Listed>) {
        let mut entries = listed.into_iter().map(|entry| self.entry(entry)).collect_vec();
        walk(chapter, |node, _| {
            if let Node::Block(Block::Bibliography(list)) = node {
                *list = std::mem::take(&mut entries);
            }
        });
    }

    fn entry(&self, Listed { work, label, text }: Listed) -> ListedWork {
        let [label, text] = [label, text].map(|runs| self.inlines(runs, Some(work), &mut []));
        ListedWork { id: self.ids[&work].clone(), label, text }
    }

    /// `listed` is the work whose entry this is; `items` are those of a citation.
    fn inlines(&self, runs: Vec<Run>, listed: Option<usize>, items: &mut [MentionItem]) -> Vec<Inline> {
        let mut inlines = Vec::new();
        for (link, runs) in &runs.into_iter().chunk_by(|run| run.link.clone()) {
            let (work, target) = match link {
                Some(Link::Work(work)) => {
                    let target = Target::Anchor { id: self.ids[&work].clone(), chapter: self.home.clone(), span: None };
                    (Some(work), Some(target))
                }
                Some(Link::Url(url)) => (listed, Some(Target::Url(url))),
                None => (listed, None),
            };
            let mut content = Vec::new();
            for (look, runs) in &runs.chunk_by(|run| run.look) {
                let mut plain = runs.flat_map(|run| self.content(run.content, work, items)).collect();
                mentions::join_text(&mut plain);
                content.extend(styled(look, plain));
            }
            match target {
                Some(target) => inlines.push(Inline::Link { target, content }),
                None => inlines.extend(content),
            }
        }
        inlines
    }

    fn content(&self, content: Content, work: Option<usize>, items: &mut [MentionItem]) -> Vec<Inline> {
        // A citation's brackets and commas are of no one work, and are blamed on its key.
        let span = work.map_or_else(|| items[0].span.clone(), |work| self.works[work].span.clone());
        match content {
            Content::Text(text) => {
                self.materials.glyphs.check(text.chars(), &span);
                vec![Inline::Text(text)]
            }
            Content::Math(formula) => {
                self.materials.glyphs.check(formula.characters(), &span);
                vec![Inline::Math(Math { formula: Arc::new(formula), values: Vec::new(), span })]
            }
            Content::Prefix(position) => spaced(std::mem::take(&mut items[position].prefix)),
            Content::Suffix(position) => std::mem::take(&mut items[position].suffix),
        }
    }
}

fn styled(Look { italic, bold, small_caps, script }: Look, content: Vec<Inline>) -> Vec<Inline> {
    let script = script.map(|script| if script == Script::Above { Style::Superscript } else { Style::Subscript });
    let styles = [
        small_caps.then_some(Style::SmallCaps),
        italic.then_some(Style::Emphasis),
        bold.then_some(Style::Strong),
        script,
    ];
    styles.into_iter().flatten().fold(content, |content, style| vec![Inline::Styled(style, content)])
}
