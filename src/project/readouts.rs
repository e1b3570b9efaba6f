//! A run's `readouts`.

use indexmap::IndexMap;

use super::Node;
use crate::findings::{Value, ValuePath};
use crate::number::MAX_DIGITS;
use crate::source::{Located, Result};

/// A value shown beside a figure, following its controls.
#[derive(Clone)]
pub struct Readout {
    pub path: Located<ValuePath>,
    /// May hold `$math$`.
    pub label: Option<String>,
    /// Significant figures.
    pub digits: Option<usize>,
    /// What to show in place of a value, by that value as it is written.
    pub words: IndexMap<String, String>,
    /// What to show where there is no value.
    pub missing: Option<String>,
}

impl Readout {
    pub fn plain(path: Located<ValuePath>) -> Self {
        Self { path, label: None, digits: None, words: IndexMap::new(), missing: None }
    }

    pub(super) fn read(node: &Node) -> Result<Self> {
        let path = |named: &Node| {
            let path = ValuePath::parse(named.verbatim()?);
            let value = path.ok_or_else(|| named.must_be("a name such as \"point[0]\""))?;
            Ok(Located { value, span: named.span.clone() })
        };
        if !node.is_table() {
            return path(node).map(Self::plain);
        }
        node.with_keys(&["value", "label", "digits", "words", "missing"], |node| {
            gather!(
                path = node.require("value", "\"steps\"").and_then(path),
                label = node.optional("label", Node::text),
                digits = node.optional("digits", |digits| digits.count_up_to(MAX_DIGITS)),
                words = node.each_entry("words", |entry| Ok((entry.name().to_owned(), wording(entry)?))),
                missing = node.optional("missing", wording),
            );
            Ok(Self { path, label: label.map(|label| label.value), digits, words, missing })
        })
    }

    /// The author's words for `value`, if there are any.
    pub fn words_for(&self, value: &Value) -> Option<&String> {
        match value {
            Value::Null => self.missing.as_ref(),
            Value::Float(number) if number.is_nan() => self.missing.as_ref(),
            Value::Text(text) => self.words.get(text),
            Value::Bool(flag) => self.words.get(&flag.to_string()),
            Value::Int(whole) => self.words.get(&whole.to_string()),
            Value::Float(number) => self.words.iter().find(|(key, _)| key.parse() == Ok(*number)).map(|(_, it)| it),
            Value::List(_) | Value::Map(_) => None,
        }
    }

    /// All that decides how a value is shown, for a key in the cache.
    pub fn manner(&self) -> impl serde::Serialize {
        (self.path.value.to_string(), self.digits, &self.words, &self.missing)
    }
}

fn wording(node: &Node) -> Result<String> {
    if node.is_table() && node.name().parse::<i64>().is_ok() {
        return Err(node.must_be("text in quotes").hint("a key with a decimal point needs quotes, as in \"0.5\""));
    }
    let text = node.text()?.value;
    if text.trim().is_empty() { Err(node.span.error("these words are empty")) } else { Ok(text) }
}
