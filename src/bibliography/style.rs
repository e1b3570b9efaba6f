//! Finds the CSL style, and readies it for hayagriva.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use hayagriva::archive::{self, ArchivedStyle};
use hayagriva::citationberg::json::{Item, Value};
use hayagriva::citationberg::taxonomy::{Locator, NumberVariable, Term, Variable};
use hayagriva::citationberg::{self, IndependentStyle, Locale, LocaleCode, SortKey, StyleClass, TermForm};
use hayagriva::{CitationItem, CitationRequest, ElemChildren, ElemMeta, LocatorPayload, SpecificLocator};

use super::adapt;
use crate::project::Project;
use crate::source::{Error, Located, Result, Source, closest};

pub struct Style {
    pub(super) csl: IndependentStyle,
    /// The style for a citation with words of the author's in it, whose works are neither sorted nor merged.
    pub(super) as_written: IndependentStyle,
    /// The default style, which names the authors in running text where a citation is only a number.
    pub(super) default: IndependentStyle,
    pub(super) locale: LocaleCode,
    pub(super) locales: Vec<Locale>,
    pub(super) is_default: bool,
    pub(super) is_numeric: bool,
    /// Whether the list has an order other than that of first citation.
    pub(super) is_sorted: bool,
    /// Whether works that would be cited alike get 2015a, 2015b.
    pub(super) has_letters: bool,
    pub(super) has_locators: bool,
}

/// The style that the `csl` setting names.
pub fn named(project: &Project, name: &Located<String>) -> Result<IndependentStyle> {
    let style = if let Some(file) = project.style_file() {
        from_file(&Source::read(&project.root, file).map_err(|error| error.at(&name.span))?)?
    } else {
        ArchivedStyle::by_name(&name.value).map(ArchivedStyle::get).ok_or_else(|| {
            let meant = closest(&name.value, ArchivedStyle::all().iter().flat_map(|style| style.names()));
            let otherwise = "give a style such as `ieee`, `apa` or `chicago-author-date`, or a .csl file";
            let error = name.span.error(format!("unknown citation style `{}`", name.value));
            error.hint(meant.map_or(otherwise.to_owned(), |meant| format!("did you mean `{meant}`?")))
        })?
    };
    usable(style).map_err(|error| error.at(&name.span))
}

fn usable(style: citationberg::Style) -> Result<IndependentStyle> {
    match style {
        citationberg::Style::Dependent(style) => {
            let parent = &style.parent_link.href;
            let missing = || Error::new(format!("this style only points to {parent}")).hint("use that style's file");
            usable(ArchivedStyle::by_id(parent).ok_or_else(missing)?.get())
        }
        citationberg::Style::Independent(style) if style.settings.class == StyleClass::Note => {
            let error = Error::new("this style puts citations in footnotes, which is not supported");
            Err(error.hint("choose one that cites in the text, such as `chicago-author-date` or `ieee`"))
        }
        citationberg::Style::Independent(style) if style.bibliography.is_none() => {
            Err(Error::new("this style has no list of references").hint("choose one with a `<bibliography>`"))
        }
        citationberg::Style::Independent(style) => Ok(style),
    }
}

fn from_file(source: &Arc<Source>) -> Result<citationberg::Style> {
    let document = roxmltree::Document::parse(&source.text).map_err(|error| {
        let lines = source.text.split_inclusive('\n').take((error.pos().row as usize).saturating_sub(1));
        let at = lines.map(str::len).sum();
        source.span(at..at + 1).error(format!("cannot read this style: {error}"))
    })?;
    let root = document.root_element();
    let macros = root.children().filter(|node| node.has_tag_name("macro"));
    let macros = macros.filter_map(|node| Some((node.attribute("name")?, node))).collect();
    check_calls(root, &macros, &mut Vec::new(), &mut HashSet::new(), source)?;
    citationberg::Style::from_xml(&source.text).map_err(|error| {
        let place = error.path.map(|path| format!("in `{path}`"));
        source.span(root.range()).error(format!("cannot read this style: {}", error.source)).maybe_hint(place)
    })
}

/// hayagriva passes over a macro that is missing, and never returns from one that calls itself.
fn check_calls<'a>(
    node: roxmltree::Node<'a, 'a>,
    macros: &BTreeMap<&'a str, roxmltree::Node<'a, 'a>>,
    open: &mut Vec<&'a str>,
    checked: &mut HashSet<&'a str>,
    source: &Arc<Source>,
) -> Result<()> {
    for call in node.descendants() {
        let Some(name) = call.attribute("macro").filter(|name| !checked.contains(name)) else { continue };
        let span = source.span(call.range());
        let body = macros.get(name).ok_or_else(|| span.error(format!("the style has no macro `{name}`")))?;
        if open.contains(&name) {
            return Err(span.error(format!("the macro `{name}` calls itself")));
        }
        open.push(name);
        check_calls(*body, macros, open, checked, source)?;
        checked.extend(open.pop());
    }
    Ok(())
}

impl Style {
    /// `and` is the project's own word, which the default style uses.
    pub(super) fn new(chosen: Option<IndependentStyle>, language: &str, and: Option<&str>) -> Self {
        let term = and.map(|and| {
            format!(r#"<locale><terms><term name="and">{}</term></terms></locale>"#, html_escape::encode_text(and))
        });
        let xml = include_str!("default.csl").replace("<!-- own terms -->", &term.unwrap_or_default());
        let default = IndependentStyle::from_xml(&xml).expect("default.csl is valid");
        let is_default = chosen.is_none();
        let mut csl = chosen.unwrap_or_else(|| default.clone());

        // hayagriva tells apart no more than three sets of works, so `catalogue` gives the letters.
        let has_letters = std::mem::take(&mut csl.citation.disambiguate_add_year_suffix);
        csl.citation.disambiguate_add_names &= !has_letters;
        csl.citation.disambiguate_add_givenname &= !has_letters;
        adapt::sort_authors_by_alphabet(&mut csl, &default);
        adapt::spell_out_names(&mut csl);
        adapt::mark_labels(&mut csl);
        let first_key = csl.bibliography.iter().flat_map(|list| &list.sort).find_map(|sort| sort.keys.first());
        let number = Variable::Number(NumberVariable::CitationNumber);
        let is_sorted =
            first_key.is_some_and(|key| !matches!(key, SortKey::Variable { variable, .. } if *variable == number));

        // A British style stays British in a book whose language is only "en".
        let own = csl.default_locale.clone().filter(|own| own.0.starts_with(&format!("{language}-")));
        let locale = own.unwrap_or_else(|| LocaleCode(language.to_owned()));
        let locales = locales_for(language);
        let sample = sample_citation(&csl, &locales);
        let is_numeric = sample.find_meta(&ElemMeta::CitationNumber).is_some();
        let has_own_locators = format!("{sample:#}").contains(SAMPLE_PAGE);
        if is_numeric && !has_own_locators {
            adapt::add_locator(&mut csl, &default);
        }
        let has_locators = is_numeric || has_own_locators;

        let mut as_written = csl.clone();
        let citation = &mut as_written.citation;
        (citation.sort, citation.collapse, citation.cite_group_delimiter) = (None, None, None);
        // In "(6, p. 3,7)" the next work would read as a page. In "[6, p. 3], [7]" it would not.
        let is_unclear = |delimiter: &str| delimiter == "," || delimiter == ", " && citation.layout.prefix.is_some();
        if is_numeric && citation.layout.delimiter.as_deref().is_some_and(is_unclear) {
            citation.layout.delimiter = Some("; ".into());
        }
        Self { csl, as_written, default, locale, locales, is_default, is_numeric, is_sorted, has_letters, has_locators }
    }

    /// Where terms and options are looked for: in the style, in the book's language, and in English.
    fn applicable_locales(&self) -> impl Iterator<Item = &Locale> {
        let base = self.locale.0.split('-').next().map(|base| LocaleCode(base.to_owned()));
        let own =
            [Some(self.locale.clone()), base, None].map(|code| self.csl.locale.iter().find(|own| own.lang == code));
        let general = [Some(self.locale.clone()), self.locale.fallback(), Some(LocaleCode::en_us())]
            .map(|code| self.locales.iter().find(|locale| locale.lang == code));
        own.into_iter().chain(general).flatten()
    }

    /// A term's spellings, singular and plural, with the one that is printed first.
    pub(super) fn spellings(&self, term: Term, form: TermForm) -> impl Iterator<Item = &str> {
        let terms = self.applicable_locales().filter_map(move |locale| locale.term(term, form));
        terms.flat_map(|term| [term.single(), term.multiple()]).flatten().filter(|word| !word.is_empty())
    }

    pub(super) fn has_stops_inside_quotes(&self) -> bool {
        self.applicable_locales().find_map(|locale| locale.style_options?.punctuation_in_quote).unwrap_or(false)
    }

    /// Whether a citation is raised, and so follows its word with no space.
    pub fn is_raised(&self) -> bool {
        self.csl.citation.layout.vertical_align == Some(citationberg::VerticalAlign::Sup)
    }
}

/// The locales of a language, and that of English. To decode all 64 would take longer than a small build.
pub(super) fn locales_for(language: &str) -> Vec<Locale> {
    /// Each is a CBOR map whose first value is its language tag.
    const TAG_OFFSET: usize = 12;
    let base = language.split('-').next().unwrap_or_default();
    let is_wanted = |bytes: &&&[u8]| [base, "en-US"].iter().any(|tag| bytes[TAG_OFFSET..].starts_with(tag.as_bytes()));
    let decode = |bytes: &&[u8]| ciborium::from_reader(*bytes).expect("hayagriva's locales are valid");
    archive::LOCALES.iter().filter(is_wanted).map(decode).collect()
}

const SAMPLE_PAGE: &str = "7654321";

fn sample_citation(csl: &IndependentStyle, locales: &[Locale]) -> ElemChildren {
    let item = Item(
        [("type", "book"), ("title", "Title")].map(|(name, text)| (name.into(), Value::String(text.into()))).into(),
    );
    let page = SpecificLocator(Locator::Page, LocatorPayload::Str(SAMPLE_PAGE));
    let items = vec![CitationItem::with_locator(&item, Some(page))];
    hayagriva::standalone_citation(CitationRequest::from_items(items, csl, locales))
}
