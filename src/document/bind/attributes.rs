//! What a list of attributes asks for.

use super::Binder;
use crate::document::Audience;
use crate::document::printed::Shown;
use crate::document::syntax::tree::AttributeList;
use crate::document::syntax::{SOLUTION_WORDS, Text, first_word, may_hide, shown_to_everyone};
use crate::document::tree::{Block, Label};
use crate::math::literal_label;
use crate::source::{Located, Result, Span, all, closest, did_you_mean};

/// The values of these keys may hold `$math$`, which a dollar in a computed value must not open.
const LABEL_KEYS: [&str; 4] = ["title", "name", "fig-alt", "lst-cap"];

const SLIDE_FORMATS: [&str; 3] = ["slides", "revealjs", "beamer"];
pub const NO_SLIDE: &str = "no-slide";

#[derive(Clone)]
pub struct Attributes {
    pub label: Option<Label>,
    pub classes: Vec<Located<String>>,
    pub pairs: Vec<(Located<String>, Located<String>)>,
    pub span: Span,
}

impl Binder<'_> {
    pub(super) fn attributes(&mut self, list: &AttributeList) -> Result<Attributes> {
        let mark = self.materials.project.decimal_mark;
        let mut read = |text: &Text, is_label: bool| {
            let as_label = |shown: &Shown| literal_label(&shown.clone().marked(mark).unicode());
            let spell = |shown: &Shown| if is_label { as_label(shown) } else { shown.unicode() };
            let value = self.spell(text, spell)?.replace("\\\"", "\"");
            Ok(Located { value, span: if text.is_empty() { list.span.clone() } else { text.whole_span() } })
        };
        let id = list.id.as_ref().map(|id| read(id, false)).transpose()?;
        let mut classes: Vec<Located<String>> = all(list.classes.iter().map(|class| read(class, false)))?;
        classes.iter_mut().filter(|class| class.value == "-").for_each(|class| class.value = "unnumbered".into());
        let pair = |(key, value): &(Text, Text)| Ok((read(key, false)?, read(value, LABEL_KEYS.contains(&&**key))?));
        let (label, pairs) = (id.map(|id| Label::new(id.value, &id.span)), all(list.pairs.iter().map(pair))?);
        Ok(Attributes { label, classes, pairs, span: list.span.clone() })
    }

    pub(super) fn optional_attributes(&mut self, list: Option<&AttributeList>, span: &Span) -> Result<Attributes> {
        self.attributes(list.unwrap_or(&AttributeList::empty(span.clone())))
    }

    /// Reports attributes that have no effect. That is never forgiven in those that may be meant to hide something.
    pub(super) fn report_unknown(&mut self, attributes: &Attributes, checked: Result<()>) {
        let keys = attributes.pairs.iter().map(|(key, _)| key);
        let is_grave =
            attributes.is_solution() || attributes.classes.iter().chain(keys).any(|name| may_hide(&name.value));
        self.accept(checked.or_else(|fault| if is_grave { Err(fault) } else { self.sink.forgive(fault) }));
    }

    /// A misspelt `.solution` would hand the answer to students, so a near miss is an error.
    pub(super) fn check_classes(&self, attributes: &Attributes, known: &[&str]) {
        for class in attributes.classes.iter().filter(|class| !known.contains(&class.value.as_str())) {
            let unknown = class.span.error(format!("unknown class `{}`", class.value));
            let is_answer = class.value.split('.').any(|name| SOLUTION_WORDS.contains(&first_word(name).as_str()));
            match is_answer.then(|| "solution".into()).or_else(|| closest(&class.value, known)) {
                // Released projects with such a class must go on building.
                Some(meant) if ["slide", NO_SLIDE].contains(&meant.as_str()) => {
                    self.sink.warn(unknown.hint(format!("did you mean `.{meant}`?")));
                }
                Some(meant) => {
                    let error = unknown.hint(format!("did you mean `.{meant}`?"));
                    self.sink.accept(if may_hide(&meant) { Err(error) } else { self.sink.forgive(error) });
                }
                None => self.sink.warn(unknown.hint("its content is printed as ordinary text")),
            }
        }
        // An id such as `solution-1` or `sol:1` would be taken for a plain anchor.
        if let Some(Label { id, span, .. }) = attributes.label.as_ref().filter(|_| !attributes.is_solution())
            && SOLUTION_WORDS[..3].contains(&first_word(id).as_str())
        {
            self.sink.error(span.error("this id does not make a solution").hint("write `.solution` or `#sol-name`"));
        }
    }
}

impl Attributes {
    pub fn with_only(mut self, keys: &[&str]) -> Self {
        self.pairs.retain(|(key, _)| keys.contains(&key.value.as_str()));
        self
    }

    pub fn is_solution(&self) -> bool {
        self.has_class("solution") || self.label.as_ref().is_some_and(|label| label.prefix() == "sol")
    }

    pub fn is_marginal(&self) -> bool {
        self.has_class("column-margin") || self.has_class("aside")
    }

    pub fn get(&self, key: &str) -> Option<&Located<String>> {
        self.pairs.iter().rfind(|(name, _)| name.value == key).map(|(_, value)| value)
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.classes.iter().any(|name| name.value == class)
    }

    pub fn allow_keys(&self, known: &[&str]) -> Result<()> {
        refuse_others("attribute", self.pairs.iter().map(|(key, _)| key), known)
    }

    pub fn allow_only(&self, classes: &[&str], keys: &[&str]) -> Result<()> {
        all([self.allow_classes(classes), self.allow_keys(keys)])
    }

    pub fn allow_classes(&self, known: &[&str]) -> Result<()> {
        refuse_others("class", &self.classes, known)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        let parse = |flag: &Located<String>| {
            flag.value.parse().map_err(|_| flag.span.error(format!("`{key}` is `true` or `false`")))
        };
        self.get(key).map(parse).transpose()
    }

    /// Who sees a `.content-visible` or `.content-hidden` stretch.
    pub fn audience(&self) -> Result<Option<Audience>> {
        if self.has_class("hidden") {
            return Ok(Some(Audience { html: false, pdf: false, ..Audience::EVERYONE }));
        }
        let hides = self.has_class("content-hidden");
        if !hides && !self.has_class("content-visible") {
            let Some((key, _)) = self.pairs.iter().find(|(key, _)| key.value.to_lowercase().ends_with("profile"))
            else {
                return Ok(None);
            };
            let error = shown_to_everyone(&key.span, "this condition has no class to act on");
            return Err(error.hint("add `.content-visible` or `.content-hidden`"));
        }
        self.allow_keys(&["when-format", "unless-format", "when-profile", "unless-profile"])?;
        let asked = self.get("when-format").or(self.get("unless-format"));
        let (format, projection) = match asked.filter(|format| SLIDE_FORMATS.contains(&format.value.as_str())) {
            Some(_) => (None, self.condition("format", &SLIDE_FORMATS, &[])?),
            None => {
                (self.condition("format", &["html"], &[&["pdf", "typst", "latex"], &SLIDE_FORMATS[..]].concat())?, None)
            }
        };
        let profile = self.condition("profile", &["student"], &["full"])?;
        if hides && format.or(projection).is_some() && profile.is_some() {
            return Err(self.span.error("a block is hidden by format or by profile, not both").hint("nest two blocks"));
        }
        let shown = |condition: Option<bool>| condition.map_or((true, true), |first| (first != hides, first == hides));
        let ((html, pdf), (slides, notes), (student, full)) = (shown(format), shown(projection), shown(profile));
        let always_hidden = hides && format.or(projection).or(profile).is_none();
        Ok(Some(Audience { html: html && !always_hidden, pdf: pdf && !always_hidden, notes, slides, student, full }))
    }

    /// `block`, kept off the slides if that is asked for.
    pub fn placed(&self, block: Block) -> Block {
        if self.has_class(NO_SLIDE) { Block::Only(Audience::NOTES, vec![block]) } else { block }
    }

    /// Whether the condition on `topic`, if there is one, holds for the `first` choice rather than the `second`.
    fn condition(&self, topic: &str, first: &[&str], second: &[&str]) -> Result<Option<bool>> {
        let (choice, negated) = match (self.get(&format!("when-{topic}")), self.get(&format!("unless-{topic}"))) {
            (Some(_), Some(unless)) => {
                return Err(unless.span.error(format!("use `when-{topic}` or `unless-{topic}`, not both")));
            }
            (Some(when), None) => (when, false),
            (None, Some(unless)) => (unless, true),
            (None, None) => return Ok(None),
        };
        refuse_others(topic, [choice], &[first, second].concat())?;
        Ok(Some(first.contains(&choice.value.as_str()) != negated))
    }
}

fn refuse_others<'a>(what: &str, names: impl IntoIterator<Item = &'a Located<String>>, known: &[&str]) -> Result<()> {
    let unknown = names.into_iter().filter(|name| !known.contains(&name.value.as_str()));
    all(unknown.map(|Located { value, span }| {
        Err::<(), _>(span.error(format!("unknown {what} `{value}` here")).maybe_hint(did_you_mean(value, known)))
    }))
}
