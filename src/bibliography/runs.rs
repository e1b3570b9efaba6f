//! Flattens what hayagriva renders into runs of text, and puts the inserts back.

use hayagriva::citationberg::taxonomy::OtherTerm;
use hayagriva::citationberg::{Display, FontStyle, FontVariant, FontWeight, TermForm, VerticalAlign};
use hayagriva::{Elem, ElemChild, ElemChildren, ElemMeta, Formatted, Formatting};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::adapt::LABEL_END;
use super::inserts::Insert;
use super::names::OTHERS;
use super::punctuation::{self, trimmed};
use super::style::Style;
use super::work::Work;
use super::{Content, Link, Look, Run, Script};
use crate::source::Diagnostics;

/// What a DOI may hold and an address may not.
const UNSAFE_IN_DOI: &AsciiSet = &CONTROLS.add(b'<').add(b'>').add(b'#').add(b'?').add(b'"');

pub fn look(formatting: Formatting) -> Look {
    Look {
        italic: formatting.font_style == FontStyle::Italic,
        bold: formatting.font_weight == FontWeight::Bold,
        small_caps: formatting.font_variant == FontVariant::SmallCaps,
        script: match formatting.vertical_align {
            VerticalAlign::Sup => Some(Script::Above),
            VerticalAlign::Sub => Some(Script::Below),
            _ => None,
        },
    }
}

/// Removes the first list of names, or whatever stands in its place.
pub fn take_names(children: &mut ElemChildren) -> Option<ElemChildren> {
    children.0.iter_mut().find_map(|child| match child {
        ElemChild::Elem(Elem { meta: Some(ElemMeta::Names(_)), children, .. }) => Some(std::mem::take(children)),
        ElemChild::Elem(element) => take_names(&mut element.children),
        _ => None,
    })
}

/// `letter` tells the work from others that are cited alike.
pub fn flatten(children: &ElemChildren, work: &Work, letter: &str, style: &Style, sink: &Diagnostics) -> Vec<Run> {
    let mut writer = Writer { work, style, sink, letter: Some(letter), runs: Vec::new(), last_name_end: 0 };
    writer.children(children, None);
    punctuation::tidy(writer.runs, style.has_stops_inside_quotes())
}

struct Writer<'a> {
    work: &'a Work,
    style: &'a Style,
    sink: &'a Diagnostics,
    /// Until the year has been written.
    letter: Option<&'a str>,
    runs: Vec<Run>,
    last_name_end: usize,
}

impl Writer<'_> {
    fn children(&mut self, children: &ElemChildren, meta: Option<&ElemMeta>) {
        for child in &children.0 {
            match child {
                ElemChild::Text(Formatted { text, formatting }) => {
                    let text = self.with_year(&punctuation::mend(text), meta);
                    self.text(&text, look(*formatting), None);
                }
                ElemChild::Link { text, url } => self.link(&text.text, look(text.formatting), url),
                ElemChild::Elem(element) => self.element(element, meta),
                // Only other kinds of item and of locator give these.
                ElemChild::Markup(_) | ElemChild::Transparent { .. } => {}
            }
        }
    }

    fn element(&mut self, element: &Elem, outer: Option<&ElemMeta>) {
        let is_name = matches!(element.meta, Some(ElemMeta::Name(..)));
        if is_name && format!("{element:#}") == OTHERS {
            self.runs.truncate(self.last_name_end);
            let et_al = self.style.spellings(OtherTerm::EtAl.into(), TermForm::Long).next().unwrap_or_default();
            return self.text(&format!(" {et_al}"), Look::default(), None);
        }
        if matches!(element.meta, Some(ElemMeta::Names(_))) {
            self.last_name_end = self.runs.len();
        }
        let gap = if element.display.is_some() { " " } else { "" };
        self.text(gap, Look::default(), None);
        self.children(&element.children, element.meta.as_ref().or(outer));
        if element.display == Some(Display::LeftMargin) {
            self.runs.push(Run::text(LABEL_END));
        }
        self.text(gap, Look::default(), None);
        if is_name {
            self.last_name_end = self.runs.len();
        }
    }

    /// Adds the letter to the first year in an entry, and writes a year such as "1984–1986" or "in press" as typed.
    fn with_year(&mut self, text: &str, meta: Option<&ElemMeta>) -> String {
        let Work { date, label, .. } = self.work;
        let Some(letter) = self.letter else { return text.to_owned() };
        let (candidates, typed) = match (meta, date.parts.first()) {
            (Some(ElemMeta::CitationLabel), _) => (vec![label.clone()], None),
            (Some(ElemMeta::Date), Some(year)) => (vec![year.to_string()], date.year_text.as_ref()),
            (_, None) => {
                let terms =
                    [TermForm::Short, TermForm::Long].map(|form| self.style.spellings(OtherTerm::NoDate.into(), form));
                (
                    date.year_text.iter().cloned().chain(terms.into_iter().flatten().map(str::to_owned)).collect(),
                    date.year_text.as_ref(),
                )
            }
            _ => (Vec::new(), None),
        };
        let Some(year) = candidates.iter().find(|year| text.contains(*year)) else { return text.to_owned() };
        // After a label comes the year itself, which needs no letter.
        self.letter = (meta == Some(&ElemMeta::CitationLabel)).then_some("");
        text.replacen(year, &format!("{}{letter}", typed.unwrap_or(year)), 1)
    }

    fn link(&mut self, text: &str, look: Look, url: &str) {
        let url = match url.strip_prefix("https://doi.org/") {
            Some(doi) => format!("https://doi.org/{}", utf8_percent_encode(doi, UNSAFE_IN_DOI)),
            None => url.to_owned(),
        };
        let is_web = ["http://", "https://", "ftp://"].iter().any(|scheme| url.starts_with(scheme));
        let link = is_web.then_some(Link::Url(url));
        if let Some(Run { content: Content::Text(before), .. }) = self.runs.last_mut()
            && before.ends_with("doi:")
        {
            before.truncate(before.len() - "doi:".len());
            self.text("doi:", look, link.as_ref());
        }
        self.text(text, look, link.as_ref());
    }

    fn text(&mut self, text: &str, look: Look, link: Option<&Link>) {
        let inserts = &self.work.inserts;
        let run = |content| Run { content, look, link: link.cloned() };
        for piece in text.split_inclusive(|c| inserts.get(c).is_some()) {
            let words = piece.trim_end_matches(|c| inserts.get(c).is_some());
            self.runs.extend((!words.is_empty()).then(|| run(Content::Text(words.to_owned()))));
            match piece.chars().next_back().and_then(|c| inserts.get(c)) {
                Some(Insert::Styled(inner, text)) => self.text(text, look.with(*inner), link),
                Some(Insert::Link { url, text }) => self.link(text, look, url),
                Some(Insert::Math(formula)) => self.runs.push(run(Content::Math(formula.clone()))),
                Some(Insert::Fault(severity, error, shown)) => {
                    self.sink.add(*severity, error.clone());
                    self.runs.push(run(Content::Text(shown.clone())));
                }
                None => {}
            }
        }
    }
}

/// An entry's label, if it has one, and the rest.
pub fn split_label(runs: Vec<Run>) -> (Vec<Run>, Vec<Run>) {
    let (mut label, mut rest) = (Vec::new(), Vec::new());
    for run in runs {
        let Content::Text(text) = &run.content else {
            rest.push(run);
            continue;
        };
        for (position, piece) in text.split(LABEL_END).enumerate() {
            if position > 0 && label.is_empty() {
                label = std::mem::take(&mut rest);
            }
            rest.push(Run { content: Content::Text(piece.to_owned()), ..run.clone() });
        }
    }
    (trimmed(label, &[' ']), trimmed(rest, &[' ']))
}

pub fn plain_text(runs: &[Run]) -> String {
    let text = |run: &Run| match &run.content {
        Content::Text(text) => text.clone(),
        Content::Math(formula) => formula.text(),
        Content::Prefix(_) | Content::Suffix(_) => String::new(),
    };
    runs.iter().map(text).collect()
}
