//! The words that `companion` itself puts on the page, in the project's language.

use std::collections::BTreeMap;

use super::glyphs::Glyphs;
use crate::project::Project;
use crate::source::{Diagnostics, did_you_mean};

/// The prefixes of ids that can be referred to, with the key of each one's word.
const NOUNS: [(&str, &str); 14] = [
    ("sec", "section"),
    ("fig", "figure"),
    ("tbl", "table"),
    ("eq", "equation"),
    ("exr", "exercise"),
    ("sol", "solution"),
    ("thm", "theorem"),
    ("lem", "lemma"),
    ("cor", "corollary"),
    ("prp", "proposition"),
    ("def", "definition"),
    ("exm", "example"),
    ("cnj", "conjecture"),
    ("rem", "remark"),
];

pub fn noun_for(prefix: &str) -> Option<&'static str> {
    NOUNS.iter().find(|(known, _)| *known == prefix).map(|(_, noun)| *noun)
}

#[derive(serde::Serialize)]
pub struct Words(BTreeMap<String, String>);

impl Words {
    /// English, then the project's language if it is built in, then the project's own `[words]`.
    pub fn of(project: &Project, glyphs: &Glyphs, sink: &Diagnostics) -> Self {
        let mut languages: BTreeMap<String, BTreeMap<String, String>> =
            toml::from_str(include_str!("words.toml")).expect("words.toml is valid");
        let mut words = languages.remove("en").unwrap_or_default();
        words.extend(
            project.language.split('-').next().and_then(|language| languages.remove(language)).unwrap_or_default(),
        );
        for (key, word) in &project.words {
            if !words.contains_key(key) {
                let error = word.span.error(format!("`{key}` is not a word that can be set"));
                sink.error(error.maybe_hint(did_you_mean(key, words.keys())));
                continue;
            }
            glyphs.check(word.value.chars(), &word.span);
            words.insert(key.clone(), word.value.clone());
        }
        Self(words)
    }

    pub fn get(&self, key: &str) -> &str {
        &self.0[key]
    }

    /// Such as "Figure 1.2", kept on one line.
    pub fn numbered(&self, key: &str, number: &str) -> String {
        format!("{}\u{a0}{number}", self.get(key))
    }
}

#[test]
fn every_language_has_every_word_and_a_font_for_it() {
    let languages: BTreeMap<String, BTreeMap<String, String>> = toml::from_str(include_str!("words.toml")).unwrap();
    for (language, words) in &languages {
        assert!(words.keys().eq(languages["en"].keys()), "{language}");
        assert!(words.values().flat_map(|word| word.chars()).all(crate::fonts::covers), "{language}");
    }
}
