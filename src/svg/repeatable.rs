//! Takes out of an SVG what differs each time that it is drawn.

use std::borrow::Cow;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::bytes::{Captures, Regex};

/// Unless told otherwise, matplotlib dates each file and draws its ids by chance. Cairo, which draws for R, goes on
/// counting its ids from one file of a process to the next.
pub fn repeatable(svg: &[u8]) -> Cow<'_, [u8]> {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| varying("[[:alpha:]]+[0-9a-f]{10}|source-[0-9]+"));
    // Other programs name things `image1` too, and may refer to them in ways that are not rewritten.
    static IS_OLD_CAIRO: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"<g id="surface[0-9]+">"#).expect("this is valid"));
    static IN_OLD_CAIRO: LazyLock<Regex> = LazyLock::new(|| varying("(?:surface|image)[0-9]+"));

    let pattern = if IS_OLD_CAIRO.is_match(svg) { &IN_OLD_CAIRO } else { &VARYING };
    let mut ids = IndexSet::new();
    pattern.replace_all(svg, |found: &Captures| {
        let Some(id) = found.get(2) else { return Vec::new() };
        let number = ids.insert_full(id.as_bytes().to_vec()).0;
        [&found[1], format!("drawn-{number}").as_bytes(), &found[3]].concat()
    })
}

/// Matches a date, or one of these ids where it is defined or used.
fn varying(ids: &str) -> Regex {
    Regex::new(&format!(r##"<dc:date>[^<]*</dc:date>|( id="|href="#|url\(#)({ids})([")])"##)).expect("this is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cairos_ids_are_counted_afresh_and_an_authors_are_kept() {
        let drawn = |svg: &str| String::from_utf8(repeatable(svg.as_bytes()).into_owned()).unwrap();
        let old = r##"<image id="image16"/><g id="surface12"><use href="#image16"/></g>"##;
        assert_eq!(drawn(old), r##"<image id="drawn-0"/><g id="drawn-1"><use href="#drawn-0"/></g>"##);
        let new = r##"<image id="source-9"/><use href="#source-9"/>"##;
        assert_eq!(drawn(new), r##"<image id="drawn-0"/><use href="#drawn-0"/>"##);
        let own = r##"<style>#image1 { opacity: 0.5 }</style><image id="image1"/>"##;
        assert_eq!(drawn(own), own);
    }
}
