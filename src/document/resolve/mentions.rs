//! Turns `@id` into a link, such as "Figure 1.2". Citations have been set before.

use std::collections::HashSet;

use super::index::{Entry, Index};
use super::links;
use crate::document::Edition;
use crate::document::Materials;
use crate::document::tree::{Chapter, Inline, MentionItem, Target};
use crate::document::walk::{Node, walk};
use crate::source::{Diagnostics, Error, Result, closest};

/// Words that may have a capital before a reference and yet do not name its kind.
const LEAD_INS: &str = "see cf compare also but and or in by from of as with per via like unlike recall note use using \
    apply consider e.g i.e siehe vgl nach aus mit laut voir comparer dans par selon véase véanse ver en por según \
    βλ βλέπε πρβλ см ср по из";

pub fn link(chapter: &mut Chapter, index: &Index, edition: Edition, materials: &Materials, sink: &Diagnostics) {
    // An id that is unknown in the full edition has been reported as such, and not as one that students lack.
    let earlier = if edition == Edition::Student { sink.entries() } else { Vec::new() };
    let reported = earlier.iter().filter_map(|(_, error)| Some(format!("{:?}", error.span()?))).collect();
    let linker = Linker { index, edition, materials, sink, reported };
    walk(chapter, |node, _| {
        if let Node::Inline(Inline::Mention(mention)) = node
            && !mention.items.is_empty()
        {
            mention.text = linker.mention(std::mem::take(&mut mention.items), mention.bracketed);
        }
    });
}

/// Joins neighbouring texts, and drops empty ones.
pub fn join_text(inlines: &mut Vec<Inline>) {
    inlines.dedup_by(|next, last| match (last, next) {
        (Inline::Text(last), Inline::Text(next)) => {
            last.push_str(next);
            true
        }
        _ => false,
    });
    inlines.retain(|inline| !matches!(inline, Inline::Text(text) if text.is_empty()));
}

/// A prefix, with the space that parts it from what follows.
pub fn spaced(mut prefix: Vec<Inline>) -> Vec<Inline> {
    let is_open = match prefix.last() {
        Some(Inline::Text(text)) => {
            text.is_empty() || text.ends_with(|c: char| c.is_whitespace() || "([“‘".contains(c))
        }
        last => last.is_none(),
    };
    prefix.extend((!is_open).then(|| Inline::Text(" ".into())));
    prefix
}

struct Linker<'a> {
    index: &'a Index,
    edition: Edition,
    materials: &'a Materials<'a>,
    sink: &'a Diagnostics,
    /// The places that have been reported already.
    reported: HashSet<String>,
}

impl Linker<'_> {
    fn mention(&self, items: Vec<MentionItem>, bracketed: bool) -> Vec<Inline> {
        let is_text = |item: &MentionItem| item.is_doubtful && self.find(&item.key).is_none();
        let keeps_brackets = bracketed && items.iter().all(is_text);
        let words = |words: &str| Inline::Text(words.to_owned());
        let mut text = Vec::from_iter(keeps_brackets.then(|| words("[")));
        for (position, mut item) in items.into_iter().enumerate() {
            let link = if is_text(&item) {
                Some(self.as_text(&mut item, bracketed))
            } else {
                let as_typed = Inline::Text(item.span.text().to_owned());
                let link = self.link(&mut item).or_else(|fault| self.sink.forgive(fault).map(|()| as_typed.clone()));
                Some(self.sink.accept(link).unwrap_or(as_typed))
            };
            text.extend((position > 0).then(|| words(if keeps_brackets { "; " } else { ", " })));
            text.extend(spaced(item.prefix).into_iter().chain(link).chain(item.suffix));
        }
        text.extend(keeps_brackets.then(|| words("]")));
        text
    }

    /// A doubtful key that names nothing stays as it was typed, with a warning unless it is as short as `@5pm`.
    fn as_text(&self, item: &mut MentionItem, bracketed: bool) -> Inline {
        let typed = item.span.text();
        let is_innocent = !bracketed && item.key.len() < 8 && typed.strip_prefix('@') == Some(&item.key);
        if !is_innocent {
            self.sink.warn(self.once(self.unknown(item), item).note("it is printed as text"));
        }
        join_text(&mut item.suffix);
        if let Some(Inline::Text(locator)) = item.suffix.first_mut().filter(|_| !bracketed) {
            *locator = locator.replacen(", ", " [", 1);
            item.suffix.push(Inline::Text("]".into()));
        }
        let minus = if item.short && bracketed { "-" } else { "" };
        // Where a computed value is part of the key, the key holds it and the source does not.
        Inline::Text(if typed.contains(&item.key) {
            format!("{minus}{typed}")
        } else {
            format!("{minus}@{}", item.key)
        })
    }

    fn link(&self, item: &mut MentionItem) -> Result<Inline> {
        let entry = self.find(&item.key).ok_or_else(|| self.once(self.unknown(item), item));
        let Entry { chapter, id, number, title, name, is_equation } = entry?;
        let words = match (number, title) {
            (Some(number), _) if item.short && *is_equation && !item.span.text().starts_with(r"\ref") => {
                Some(format!("({number})"))
            }
            (Some(number), _) if item.short => Some(number.clone()),
            (Some(number), Some(title)) => {
                let own = take_word(&mut item.prefix, title.trim_end_matches(number.as_str()).trim_end());
                Some(own.map_or(title.clone(), |word| format!("{word}\u{a0}{number}")))
            }
            _ => title.clone().or(name.clone()),
        };
        let unnumbered = || {
            let error = item.span.error(format!("`{id}` has no number"));
            self.once(error.hint("give it a prefix such as `fig-`, `tbl-` or `eq-`"), item)
        };
        let target = Target::Anchor { id: id.clone(), chapter: chapter.clone(), span: None };
        Ok(Inline::Link { target, content: vec![Inline::Text(words.ok_or_else(unnumbered)?)] })
    }

    /// `@Fig-a` is `@fig-a`, as at the start of a sentence in Quarto.
    fn find(&self, id: &str) -> Option<&Entry> {
        let lowered = || id.split_once('-').map(|(prefix, rest)| format!("{}-{rest}", prefix.to_lowercase()));
        self.index.get(id).or_else(|| self.index.get(&lowered()?))
    }

    fn once(&self, error: Error, item: &MentionItem) -> Error {
        if self.reported.contains(&format!("{:?}", item.span)) { Error::reported() } else { error }
    }

    fn unknown(&self, MentionItem { key, span, .. }: &MentionItem) -> Error {
        let Ok(works) = self.materials.bibliography.database() else { return Error::reported() };
        if self.edition == Edition::Student {
            return links::missing(key, self.index, self.edition, span);
        }
        let has_prefix = key.split_once('-').is_some_and(|(prefix, _)| self.materials.words.noun(prefix).is_some());
        let (what, otherwise) = if has_prefix || !span.text().contains('@') {
            ("reference", "no label has this id")
        } else {
            ("citation", r"no BibTeX entry has this key; write `\@` for an at sign")
        };
        let meant = closest(key, self.index.ids(None).chain(works.keys()));
        span.error(format!("unknown {what} `{key}`"))
            .hint(meant.map_or(otherwise.to_owned(), |meant| format!("did you mean `{meant}`?")))
    }
}

/// Takes from the end of a prefix the author's own word for `noun`: "Fig" in `[see Fig @fig-a]`, or "Diagram" in
/// `[Diagram @fig-a]`, but not "See" in `[See @fig-a]`.
fn take_word(prefix: &mut Vec<Inline>, noun: &str) -> Option<String> {
    join_text(prefix);
    let is_alone = prefix.len() == 1;
    let Some(Inline::Text(text)) = prefix.last_mut() else { return None };
    let word = text.split_whitespace().next_back()?.to_owned();
    let start = text.trim_end().len() - word.len();
    let (bare, noun) = (word.trim_end_matches('.').to_lowercase(), noun.to_lowercase());
    let is_capitalised = word.starts_with(char::is_uppercase);

    let stem = bare.strip_suffix('s').filter(|stem| !stem.is_empty()).unwrap_or(&bare);
    let mut letters = noun.chars();
    let is_contracted = stem.chars().next() == noun.chars().next() && stem.chars().all(|c| letters.any(|own| own == c));
    let is_short = is_contracted && (is_capitalised || word.ends_with('.') || noun.starts_with(stem) && stem != "the");
    let is_other =
        is_alone && text[..start].trim().is_empty() && is_capitalised && bare.chars().all(char::is_alphabetic);
    let is_noun =
        (is_short || is_other || word.starts_with('§')) && !LEAD_INS.split(' ').any(|lead_in| lead_in == bare);
    is_noun.then(|| text.truncate(start))?;
    Some(word)
}
