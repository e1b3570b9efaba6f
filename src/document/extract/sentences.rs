//! Cuts running text into sentences.

use crate::document::resolve::join_text;
use crate::document::tree::Inline;

/// Words whose full stop ends no sentence, besides single letters.
const ABBREVIATIONS: [&str; 10] = ["al", "cf", "ch", "dr", "eq", "fig", "pp", "prof", "sec", "vs"];

/// Each keeps the space after it, so together they are the text again.
pub fn sentences(mut content: Vec<Inline>) -> Vec<Vec<Inline>> {
    join_text(&mut content);
    let (mut done, mut current) = (Vec::new(), Vec::new());
    for inline in content {
        let Inline::Text(text) = inline else {
            current.push(inline);
            continue;
        };
        let mut start = 0;
        for end in text.match_indices(' ').map(|(at, _)| at + 1).filter(|&end| ends_sentence(&text, end)) {
            current.push(Inline::Text(text[start..end].to_owned()));
            done.push(std::mem::take(&mut current));
            start = end;
        }
        current.extend((start < text.len()).then(|| Inline::Text(text[start..].to_owned())));
    }
    done.extend((!current.is_empty()).then_some(current));
    done
}

/// `end` follows a space.
fn ends_sentence(text: &str, end: usize) -> bool {
    let before = text[..end - 1].trim_end_matches([')', '”', '’']);
    let Some(stem) = before.strip_suffix(['.', '?', '!']) else { return false };
    let word = stem.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_abbreviation = word.chars().count() == 1 || ABBREVIATIONS.contains(&word.to_lowercase().as_str());
    !is_abbreviation && !text[end..].starts_with(char::is_lowercase)
}

/// Whether the text goes on with a sentence that began before it, as "where…" does after a formula.
pub fn is_continuation(content: &[Inline]) -> bool {
    matches!(content.first(), Some(Inline::Text(text)) if text.starts_with(char::is_lowercase))
}

#[test]
fn a_sentence_ends_at_a_stop_that_is_no_abbreviation() {
    let text = "See Fig. 2, e.g. Its left. Why? (It is so.) A. Smith et al. Wrote 1.5 pages. and more";
    let cut = sentences(vec![Inline::Text(text.into())]);
    let cut: Vec<_> = cut.iter().map(|sentence| crate::document::plain_text(sentence, &[])).collect();
    assert_eq!(
        cut,
        ["See Fig. 2, e.g. Its left. ", "Why? ", "(It is so.) ", "A. Smith et al. Wrote 1.5 pages. and more"]
    );
}
