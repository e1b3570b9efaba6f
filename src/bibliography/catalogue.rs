//! Sets citations and lists of references, through hayagriva.

use std::collections::HashMap;

use hayagriva::citationberg::json::Item;
use hayagriva::citationberg::{Collapse, IndependentStyle};
use hayagriva::{
    BibliographyDriver, BibliographyRequest, CitationItem, CitationRequest, Elem, ElemChild, ElemChildren, ElemMeta,
    LocatorPayload, SpecificLocator,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::locator::Locator;
use super::punctuation::trimmed;
use super::runs::{self, take_names};
use super::style::Style;
use super::work::Work;
use super::{Content, Link, Run};
use crate::source::Diagnostics;

/// `[@a; @b]`, or `@a` in running text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Citation {
    pub cites: Vec<Cite>,
    pub in_prose: bool,
    /// Whether students do not get it.
    pub withheld: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cite {
    /// An index into the catalogue's works.
    pub work: usize,
    pub without_names: bool,
    pub locator: Option<Locator>,
    /// Whether it has a prefix or a suffix, besides the locator.
    pub has_words: bool,
}

/// An entry in a list of references.
pub struct Listed {
    pub work: usize,
    /// Such as "[1]", if the style sets labels apart.
    pub label: Vec<Run>,
    pub text: Vec<Run>,
}

/// By key, each work's place in the style's order, and the letter that tells it from others of its author and year.
pub type Ranking = HashMap<String, (usize, String)>;

/// The works that one list holds.
pub struct Catalogue<'a> {
    works: &'a [Work],
    style: &'a Style,
    sink: &'a Diagnostics,
    by_key: HashMap<&'a str, usize>,
    /// Each work's place in the style's order.
    ranks: Vec<usize>,
    letters: Vec<String>,
}

impl<'a> Catalogue<'a> {
    pub fn new(works: &'a [Work], ranking: &Ranking, style: &'a Style, sink: &'a Diagnostics) -> Self {
        let by_key = works.iter().enumerate().map(|(index, work)| (work.key.as_str(), index)).collect();
        let (ranks, letters) = works.iter().map(|work| ranking.get(&work.key).cloned().unwrap_or_default()).unzip();
        Self { works, style, sink, by_key, ranks, letters }
    }

    /// `works` and `citations` are all those of the book.
    pub fn rank(works: &[Work], citations: &[Citation], style: &Style) -> Ranking {
        if works.is_empty() || !style.is_sorted && !style.has_letters {
            return Ranking::new();
        }
        let unheard = Diagnostics::default();
        let mut catalogue = Catalogue::new(works, &Ranking::new(), style, &unheard);
        let cited = catalogue.in_order(citations);
        let (alone, list) = catalogue.render(&style.csl, cited.iter().map(|&work| catalogue.alone(work, &style.csl)));
        list.iter().enumerate().for_each(|(rank, (work, _))| catalogue.ranks[*work] = rank);
        if style.has_letters && !style.is_numeric {
            let words = |(&work, cite)| (work, runs::plain_text(&catalogue.flatten(cite, work)));
            let words: HashMap<usize, String> = cited.iter().zip(&alone).map(words).collect();
            let alike = catalogue.in_order(citations).into_iter().into_group_map_by(|work| &words[work]);
            for (position, work) in
                alike.values().filter(|alike| alike.len() > 1).flat_map(|alike| alike.iter().enumerate())
            {
                catalogue.letters[*work] = letters_for(position);
            }
        }
        works.iter().map(|work| work.key.clone()).zip(catalogue.ranks.into_iter().zip(catalogue.letters)).collect()
    }

    /// The order in which works get numbers and letters. Those that students never see cited come last, so that both
    /// editions agree on the rest.
    fn in_order(&self, citations: &[Citation]) -> Vec<usize> {
        let cites =
            citations.iter().flat_map(|citation| citation.cites.iter().map(|cite| (citation.withheld, cite.work)));
        let rank = |work: usize| if self.style.is_sorted { self.ranks[work] } else { 0 };
        cites.sorted_by_key(|&(withheld, work)| (withheld, rank(work))).map(|(_, work)| work).unique().collect()
    }

    /// The text of each citation, and the list that they share.
    pub fn list(&self, citations: &[Citation]) -> (Vec<Vec<Run>>, Vec<Listed>) {
        // Unsorted, a list is numbered in the order of first citation; so each work is first cited alone, unseen.
        let mut csl = self.style.csl.clone();
        let mut first = Vec::new();
        if let Some(list) = csl.bibliography.as_mut().filter(|_| self.style.is_numeric) {
            list.sort = None;
            first = self.in_order(citations);
        }
        let requests = first.iter().map(|&work| self.alone(work, &self.style.csl));
        let (texts, list) = self.render(&csl, requests.chain(citations.iter().map(|citation| self.request(citation))));
        let texts =
            texts.into_iter().skip(first.len()).zip(citations).map(|(text, citation)| self.citation(text, citation));
        let listed = |(work, entry): (usize, ElemChildren)| {
            let (label, text) = runs::split_label(self.flatten(&entry, work));
            Listed { work, label, text }
        };
        (texts.collect(), list.into_iter().map(listed).collect())
    }

    fn render<'b>(
        &'b self,
        csl: &'b IndependentStyle,
        requests: impl Iterator<Item = CitationRequest<'b, Item>>,
    ) -> (Vec<ElemChildren>, Vec<(usize, ElemChildren)>) {
        let mut driver = BibliographyDriver::new();
        requests.for_each(|request| driver.citation(request));
        let rendered =
            driver.finish(BibliographyRequest::new(csl, Some(self.style.locale.clone()), &self.style.locales));
        let entries = rendered.bibliography.into_iter().flat_map(|list| list.items);
        (
            rendered.citations.into_iter().map(|citation| citation.citation).collect(),
            entries.map(|entry| (self.by_key[entry.key.as_str()], entry.content)).collect(),
        )
    }

    fn alone<'b>(&'b self, work: usize, csl: &'b IndependentStyle) -> CitationRequest<'b, Item> {
        let items = vec![CitationItem::with_entry(&self.works[work].item)];
        CitationRequest::new(items, csl, Some(self.style.locale.clone()), &self.style.locales, None)
    }

    fn request<'b>(&'b self, citation: &'b Citation) -> CitationRequest<'b, Item> {
        let item = |cite: &'b Cite| {
            let locator =
                cite.locator.as_ref().map(|found| SpecificLocator(found.kind, LocatorPayload::Str(&found.value)));
            CitationItem::with_locator(&self.works[cite.work].item, locator)
        };
        // A range would hide a work's page or words, and sorting would garble the author's sentence.
        let is_bare =
            citation.cites.iter().all(|cite| !cite.has_words && !cite.without_names && cite.locator.is_none());
        let csl = if is_bare { &self.style.csl } else { &self.style.as_written };
        let items = citation.cites.iter().map(item).collect();
        CitationRequest::new(items, csl, Some(self.style.locale.clone()), &self.style.locales, None)
    }

    fn flatten(&self, children: &ElemChildren, work: usize) -> Vec<Run> {
        runs::flatten(children, &self.works[work], &self.letters[work], self.style, self.sink)
    }

    /// hayagriva mixes up the delimiters of "Smith 2010, 2012; Zhu 2015".
    fn mend_delimiters(&self, rendered: &mut ElemChildren) {
        let options = &self.style.csl.citation;
        if options.collapse.is_none_or(|collapse| collapse == Collapse::CitationNumber) {
            return;
        }
        let is_merged = |cite: &Elem| cite.children.find_names().is_none_or(|names| names.children.is_empty());
        for position in 2..rendered.0.len() {
            if let [ElemChild::Elem(last), ElemChild::Text(between), ElemChild::Elem(next)] =
                &mut rendered.0[position - 2..=position]
            {
                let delimiter = if is_merged(next) {
                    options.cite_group_delimiter.as_deref().or(Some(", "))
                } else {
                    options.after_collapse_delimiter.as_deref().filter(|_| is_merged(last))
                };
                between.text = delimiter.or(options.layout.delimiter.as_deref()).unwrap_or_default().to_owned();
            }
        }
    }

    fn citation(&self, mut rendered: ElemChildren, citation: &Citation) -> Vec<Run> {
        self.mend_delimiters(&mut rendered);
        let (mut text, mut names) = (Vec::new(), None);
        for child in rendered.0 {
            match child {
                ElemChild::Elem(Elem { meta: Some(ElemMeta::Entry(position)), mut children, .. }) => {
                    let Cite { work, without_names, .. } = citation.cites[position];
                    let whole = self.flatten(&children, work);
                    let taken = (without_names || citation.in_prose).then(|| take_names(&mut children)).flatten();
                    let rest = trimmed(self.flatten(&children, work), &[' ', ',', ':', '\u{a0}']);
                    let shown = if taken.is_some() && (!rest.is_empty() || !without_names) { rest } else { whole };
                    names = taken;
                    text.push(Run::of(Content::Prefix(position)));
                    text.extend(shown.into_iter().map(|run| Run { link: Some(Link::Work(work)), ..run }));
                    text.push(Run::of(Content::Suffix(position)));
                }
                ElemChild::Text(words) => {
                    text.push(Run { look: runs::look(words.formatting), ..Run::text(words.text) })
                }
                _ => {}
            }
        }
        match citation.cites.as_slice() {
            [cite] if citation.in_prose && !cite.without_names => self.in_prose(names, text, cite),
            _ => text,
        }
    }

    /// "Kingma and Ba (2015)" or "Kingma and Ba [1]", from the citation without its names.
    fn in_prose(&self, names: Option<ElemChildren>, citation: Vec<Run>, cite: &Cite) -> Vec<Run> {
        let gap = match (&names, self.style.is_raised()) {
            (_, true) => "",
            (Some(_), _) => " ",
            (None, _) => "\u{a0}",
        };
        let names = names
            .or_else(|| take_names(&mut hayagriva::standalone_citation(self.alone(cite.work, &self.style.default))));
        let mut text = self.flatten(&names.unwrap_or_default(), cite.work);
        // A style that cites by names alone has nothing more to say.
        if cite.has_words || citation.iter().any(|run| run.link.is_some()) {
            text.push(Run::text(gap));
            text.extend(citation);
        }
        let linked = text.iter().position(|run| cite.has_words && matches!(run.content, Content::Suffix(_)));
        let linked = linked.unwrap_or(text.len());
        text[..linked].iter_mut().for_each(|run| run.link = Some(Link::Work(cite.work)));
        text
    }
}

/// a, b, …, z, aa, ab, …
fn letters_for(position: usize) -> String {
    let last = char::from(b'a' + (position % 26) as u8);
    if position < 26 { last.into() } else { format!("{}{last}", letters_for(position / 26 - 1)) }
}
