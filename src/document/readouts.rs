//! How a readout shows a value: as a number, or in the author's words.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::Materials;
use super::printed::{Format, Shown};
use crate::findings::Value;
use crate::project::Readout;
use crate::source::{Diagnostics, Severity, closest};

/// A readout that names things may have another name in every frame.
const MOST_ADVISED: usize = 5;

/// Such as `step_limit` or `stepLimit`.
static IDENTIFIER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[[:alpha:]][[:alnum:]]*(?:_[[:alnum:]]+)+|[a-z]{2,}(?:[A-Z][a-z]+)+)$").expect("this is valid")
});

impl Materials<'_> {
    pub fn read_out(&self, readout: &Readout, value: &Value) -> Shown {
        let mut shown = Shown::default();
        match (readout.words_for(value), value) {
            (Some(words), _) => shown.push_text(words),
            (None, Value::Null) => shown.push_text(self.words.get("no_value")),
            (None, Value::List(items)) => shown.push_list(items, |item| self.read_out(readout, item)),
            (None, Value::Int(_)) => shown = Shown::of(value, Format::Default),
            (None, _) => shown = Shown::of(value, readout.digits.map_or(Format::Default, Format::Significant)),
        }
        shown
    }
}

/// The names from a program that a reader would be shown for `value`.
pub fn unworded(readout: &Readout, value: &Value) -> Vec<String> {
    match value {
        Value::Text(text) if readout.words_for(value).is_none() && IDENTIFIER.is_match(text) => vec![text.clone()],
        Value::List(items) => items.iter().flat_map(|item| unworded(readout, item)).collect(),
        _ => Vec::new(),
    }
}

pub fn advise_words(readout: &Readout, names: impl IntoIterator<Item = String>, sink: &Diagnostics) {
    let path = &readout.path.value;
    for name in names.into_iter().unique().take(MOST_ADVISED) {
        let advice = readout.path.span.error(format!("the readout `{path}` shows `{name}` to readers"));
        let hint = match closest(&name, readout.words.keys()) {
            Some(near) => format!("give it words; is `{near}` meant for it?"),
            None => format!("give it words: {{ value = \"{path}\", words = {{ {name} = \"…\" }} }}"),
        };
        sink.add(Severity::Advice, advice.hint(hint));
    }
}
