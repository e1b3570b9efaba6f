//! Takes a list of names apart, by BibTeX's rules.

use hayagriva::citationberg::json::{LiteralName, NameItem, NameValue};
use itertools::Itertools;

use super::inserts::Inserts;
use super::tex::{Letter, text};

/// The name that stands for BibTeX's `and others`, and is printed as "et al."
pub const OTHERS: &str = "\u{1}";

type Word<'a> = &'a [Letter];

/// The names; and the first, if any, that has too many commas to be one.
pub fn read(letters: &[Letter], inserts: &mut Inserts) -> (Vec<NameValue>, Option<String>) {
    let is_and = |word: &Word<'_>| !word[0].protected && text(word).eq_ignore_ascii_case("and");
    let space = Letter { c: ' ', protected: false };
    let names = split(letters, ' ').split(is_and).map(|words| words.join(&space)).collect_vec();
    let (mut read, mut doubtful) = (Vec::new(), None);
    for name in &names {
        let parts = split(name, ',').into_iter().map(|part| split(part, ' ')).filter(|part| !part.is_empty());
        let parts = parts.collect_vec();
        read.push(match parts.as_slice() {
            [] => continue,
            _ if ["others", "et al.", "et al"].contains(&text(name).to_lowercase().as_str()) => literal(OTHERS.into()),
            _ if parts.iter().any(|part| joined(part).starts_with("family=")) => keyed(&parts),
            [words] => {
                let last = words.len() - 1;
                let is_particle = |word: &Word<'_>| !word[0].protected && word[0].c.is_lowercase();
                let (given, family) = words.split_at(words[..last].iter().position(is_particle).unwrap_or(last));
                person(joined(family), joined(given), String::new())
            }
            [family, given] => person(joined(family), joined(given), String::new()),
            [family, suffix, given] => person(joined(family), joined(given), joined(suffix)),
            _ => literal(doubtful.insert(text(name)).clone()),
        });
    }
    for name in &mut read {
        if let NameValue::Item(NameItem { given: Some(given), .. }) = name {
            *given = for_initials(given, inserts);
        }
    }
    (read, doubtful)
}

/// hayagriva would take "D.E." for one initial, and would shorten "Shun-ichi" to "S.-ichi".
fn for_initials(given: &str, inserts: &mut Inserts) -> String {
    let mut mended = String::new();
    for c in given.chars() {
        if c.is_uppercase() && mended.ends_with('.') {
            mended.push(' ');
        } else if c.is_lowercase() && mended.ends_with('-') {
            mended.pop();
            mended.push(inserts.protect("-".into()));
        }
        mended.push(c);
    }
    mended
}

fn split(letters: &[Letter], separator: char) -> Vec<Word<'_>> {
    letters.split(|letter| letter.c == separator && !letter.protected).filter(|part| !part.is_empty()).collect()
}

fn joined(words: &[Word<'_>]) -> String {
    words.iter().map(|word| text(word)).join(" ")
}

fn literal(literal: String) -> NameValue {
    NameValue::Literal(LiteralName { literal })
}

/// biblatex's `family=Berg, given=Jan, prefix=van den`, which Better BibTeX writes.
fn keyed(parts: &[Vec<Word<'_>>]) -> NameValue {
    let part = |key: &str| {
        parts.iter().find_map(|part| Some(joined(part).strip_prefix(key)?.trim().to_owned())).unwrap_or_default()
    };
    person(format!("{} {}", part("prefix="), part("family=")).trim().to_owned(), part("given="), part("suffix="))
}

fn person(family: String, given: String, suffix: String) -> NameValue {
    if given.is_empty() && suffix.is_empty() {
        return literal(family);
    }
    // hayagriva guesses particles, and leaves them out of citations, unless it is given one.
    let (particle, last) = family.rsplit_once(' ').unzip();
    NameValue::Item(NameItem {
        family: last.unwrap_or(&family).to_owned(),
        given: Some(given).filter(|given| !given.is_empty()),
        non_dropping_particle: particle.map(str::to_owned),
        dropping_particle: None,
        suffix: Some(suffix).filter(|suffix| !suffix.is_empty()),
        comma_suffix: None,
    })
}

/// The letters that a label such as "KB15" takes from the names, as in BibTeX's `alpha`.
pub fn initials(names: &[NameValue]) -> String {
    let family = |name: &NameValue| match name {
        NameValue::Literal(name) => name.literal.replace(OTHERS, "+"),
        NameValue::Item(name) => name.family.clone(),
    };
    let firsts = |names: &[NameValue]| names.iter().filter_map(|name| family(name).chars().next()).collect::<String>();
    match names {
        [only] => family(only).chars().take(3).collect(),
        _ if names.len() > 4 => firsts(&names[..3]) + "+",
        _ => firsts(names),
    }
}
