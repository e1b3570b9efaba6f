//! Finds the page or chapter at the start of what follows a key, so that the style can set it in its own way.

use hayagriva::citationberg::TermForm;
use hayagriva::citationberg::taxonomy::Locator as Kind;

use super::style::Style;

const KINDS: [Kind; 15] = [
    Kind::Page,
    Kind::Chapter,
    Kind::Section,
    Kind::Equation,
    Kind::Figure,
    Kind::Table,
    Kind::Appendix,
    Kind::Volume,
    Kind::Part,
    Kind::Book,
    Kind::Paragraph,
    Kind::Line,
    Kind::Column,
    Kind::Note,
    Kind::Verse,
];

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Locator {
    pub(super) kind: Kind,
    pub(super) value: String,
}

impl Style {
    /// The locator in a suffix such as ", pp. 3–5 and after", and the rest. A style that prints none finds none.
    pub fn locator<'a>(&self, suffix: &'a str) -> Option<(Locator, &'a str)> {
        if !self.has_locators {
            return None;
        }
        let text = suffix.strip_prefix(',').unwrap_or(suffix).trim_start();
        let labelled = KINDS.into_iter().find_map(|kind| {
            let forms = [TermForm::Long, TermForm::Short, TermForm::Symbol];
            forms.into_iter().flat_map(|form| self.spellings(kind.into(), form)).find_map(|label| {
                let (written, rest) = text.split_at_checked(label.len())?;
                let is_whole = !(label.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic));
                let found = (is_whole && written.to_lowercase() == label.to_lowercase()).then_some(rest)?;
                Some((kind, numbers(found.trim_start())?))
            })
        });
        let bare = || Some((Kind::Page, numbers(text).filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))?));
        let (kind, (value, rest)) = labelled.or_else(bare)?;
        Some((Locator { kind, value: value.to_owned() }, rest))
    }
}

/// Splits off numbers such as "3", "2.1", "iv–vi" or "33–35, 38".
fn numbers(text: &str) -> Option<(&str, &str)> {
    let is_number = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit())
            || !word.is_empty() && word.chars().all(|c| "ivxlcIVXLC-–".contains(c))
    };
    let (mut start, mut end) = (0, 0);
    loop {
        let rest = &text[start..];
        let word = rest.split(|c: char| !c.is_alphanumeric() && !".-–".contains(c)).next()?.trim_end_matches('.');
        if !is_number(word) {
            break;
        }
        end = start + word.len();
        if !text[end..].starts_with(", ") {
            break;
        }
        start = end + 2;
    }
    // A range that is cut short goes on in a formula or a computed value; and hayagriva would make "3–5" of "3–05".
    let value = &text[..end];
    let has_padding = value.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.starts_with('0'));
    (end > 0 && !value.ends_with(['-', '–']) && !has_padding).then(|| text.split_at(end))
}
