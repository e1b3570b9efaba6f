//! Turns `@id` into links.

use std::collections::BTreeMap;

use super::citations::{Citation, Citations};
use super::numbering::{Entry, Index};
use crate::document::Materials;
use crate::document::tree::{Chapter, Edition, Inline, Mention, MentionItem, Target};
use crate::document::walk::{Node, walk};
use crate::document::words::noun_for;
use crate::source::{Error, Result, Span, all, closest};

pub fn link(
    chapter: &mut Chapter,
    index: &Index,
    citations: &Citations,
    edition: Edition,
    materials: &Materials,
) -> Result<()> {
    let none = BTreeMap::new();
    let linker = Linker { index, citations: citations.get(&chapter.name).unwrap_or(&none), edition, materials };
    let mut results = Vec::new();
    walk(chapter, |node, _| {
        if let Node::Inline(Inline::Mention(mention)) = node {
            results.push(linker.mention(mention).map(|text| mention.text = text));
        }
    });
    all(results)
}

struct Linker<'a> {
    index: &'a Index,
    citations: &'a BTreeMap<String, Citation>,
    edition: Edition,
    materials: &'a Materials<'a>,
}

impl Linker<'_> {
    fn mention(&self, mention: &mut Mention) -> Result<Vec<Inline>> {
        let cites = mention.bracketed && mention.items.iter().any(|item| self.citations.contains_key(&item.key));
        let mut text = Vec::new();
        for (position, item) in mention.items.iter_mut().enumerate() {
            let lead = match (position, cites) {
                (0, true) => "(",
                (0, false) => "",
                (_, true) => "; ",
                (_, false) => ", ",
            };
            let (words, target) = self.item(item, mention.bracketed)?;
            let link = Inline::Link { target, content: vec![Inline::Text(words)] };
            text.push(Inline::Text(lead.into()));
            text.append(&mut item.prefix);
            text.push(link);
            text.append(&mut item.suffix);
        }
        text.extend(cites.then(|| Inline::Text(")".into())));
        Ok(text)
    }

    fn item(&self, item: &MentionItem, bracketed: bool) -> Result<(String, Target)> {
        if let Some(Citation { authors, year, target }) = self.citations.get(&item.key) {
            let words = match (item.short, bracketed) {
                (true, _) => year.clone(),
                (false, true) => format!("{authors}, {year}"),
                (false, false) => format!("{authors} ({year})"),
            };
            return Ok((words, target.clone()));
        }
        let Entry { chapter, label, name, is_equation } = self.entry(&item.key, &item.span)?;
        let words = match &label.number {
            Some(number) if item.short && *is_equation => Some(format!("({number})")),
            Some(number) if item.short => Some(number.clone()),
            _ => label.title.clone().or(name.clone()),
        };
        let unnumbered = || {
            item.span
                .error(format!("`{}` has no number", label.id))
                .hint("give it a prefix such as `fig-`, `tbl-` or `eq-`")
        };
        Ok((
            words.ok_or_else(unnumbered)?,
            Target::Anchor { id: label.id.clone(), chapter: chapter.clone(), span: None },
        ))
    }

    /// `@Fig-a` is `@fig-a`, as at the start of a sentence in Quarto.
    fn entry(&self, id: &str, span: &Span) -> Result<&Entry> {
        let lowered =
            id.split_once('-').map(|(prefix, rest)| format!("{}-{rest}", prefix.to_lowercase())).unwrap_or_default();
        self.index.entries.get(id).or(self.index.entries.get(&lowered)).ok_or_else(|| self.unknown(id, span))
    }

    fn unknown(&self, id: &str, span: &Span) -> Error {
        if self.edition == Edition::Student {
            return span
                .error(format!("`{id}` is not in the student edition"))
                .hint("only a solution may refer to what is inside a solution");
        }
        let is_reference =
            span.text().starts_with('[') || id.split_once('-').is_some_and(|(prefix, _)| noun_for(prefix).is_some());
        let (what, otherwise) = if is_reference {
            ("reference", "no label has this id")
        } else {
            ("citation", r"no BibTeX entry has this key; write `\@` for an at sign")
        };
        let meant = closest(id, self.index.entries.keys().chain(self.materials.bibliography.0.keys()));
        span.error(format!("unknown {what} `{id}`"))
            .hint(meant.map_or(otherwise.to_owned(), |meant| format!("did you mean `{meant}`?")))
    }
}
