//! Sets each citation, and lists the works that are cited.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::back_heading;
use super::mentions::{self, spaced};
use super::numbering::Index;
use crate::bibliography::{self, Catalogue, Citation, Cite, Content, Link, Listed, Look, Run, Script, Work};
use crate::document::Materials;
use crate::document::tree::{Block, Chapter, Inline, ListedWork, Math, Mention, MentionItem, Style, Target};
use crate::document::walk::{Node, walk};
use crate::source::Diagnostics;

/// Each chapter gets its own list, unless the book has a `::: {#refs}` block, which then holds them all.
pub fn list(chapters: &mut [Chapter], materials: &Materials, index: &mut Index, sink: &Diagnostics) {
    let bibliography = &materials.bibliography;
    let (mut keys, mut shared_list) = (IndexSet::new(), None);
    let is_work = |key: &str| {
        !index.entries.contains_key(key) && sink.accept(bibliography.database()).is_some_and(|works| works.has(key))
    };
    let mut citations: Vec<Vec<Citation>> = Vec::new();
    for (position, chapter) in chapters.iter_mut().enumerate() {
        let mut own = Vec::new();
        walk(chapter, |node, place| match node {
            Node::Inline(Inline::Mention(mention)) if mention.items.iter().any(|item| is_work(&item.key)) => {
                keep_works(mention, is_work);
                let cites = mention.items.iter_mut().map(|item| cite(item, &mut keys, bibliography.style())).collect();
                own.push(Citation { cites, in_prose: !mention.bracketed, withheld: place.withheld });
            }
            Node::Block(Block::Bibliography(_)) => shared_list = shared_list.or(Some(position)),
            _ => {}
        });
        citations.push(own);
    }
    let Some(database) = (!keys.is_empty()).then(|| bibliography.database().ok()).flatten() else { return };
    let style = bibliography.style();
    let works = keys.iter().map(|key| Work::read(key, database, style, &materials.typesetter, sink)).collect_vec();
    let catalogue = Catalogue::new(&works, &citations.iter().flatten().collect_vec(), style, sink);

    let sharing = if shared_list.is_some() { chapters.len() } else { 1 };
    for (chapters, citations) in chapters.chunks_mut(sharing).zip(citations.chunks(sharing)) {
        if citations.iter().all(Vec::is_empty) {
            continue;
        }
        let (texts, listed) = catalogue.list(&citations.iter().flatten().collect_vec());
        let home = shared_list.unwrap_or(0);
        let ids = listed.iter().map(|entry| (entry.work, index.fresh_id(&format!("ref {}", works[entry.work].key))));
        let setter = Setter { works: &works, ids: ids.collect(), home: chapters[home].name.clone(), materials };
        let mut texts = texts.into_iter();
        for chapter in chapters.iter_mut() {
            setter.citations(chapter, &keys, &mut texts, style.is_raised());
        }
        let chapter = &mut chapters[home];
        if shared_list.is_none() {
            let heading = back_heading("references", chapter, materials, index);
            chapter.back_matter.extend([Block::Heading(heading), Block::Bibliography(Vec::new())]);
        }
        let mut entries = listed.into_iter().map(|entry| setter.entry(entry)).collect_vec();
        walk(chapter, |node, _| {
            if let Node::Block(Block::Bibliography(list)) = node {
                *list = std::mem::take(&mut entries);
            }
        });
    }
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
    ids: HashMap<usize, String>,
    /// The chapter that holds the list.
    home: String,
    materials: &'a Materials<'a>,
}

impl Setter<'_> {
    /// `texts` are in the order of the walk. A citation that is set has no items left.
    fn citations(
        &self,
        chapter: &mut Chapter,
        keys: &IndexSet<String>,
        texts: &mut impl Iterator<Item = Vec<Run>>,
        is_raised: bool,
    ) {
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
