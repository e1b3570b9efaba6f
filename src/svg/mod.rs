//! Rewrites an SVG that was made for a browser, so that typst draws it as a browser does on a light page.

mod colours;
mod labels;
mod repeatable;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

pub use colours::unprintable_colour;
pub use repeatable::repeatable;

use crate::findings::parse_svg;

/// A stretch of the file, and what takes its place.
type Edit = (Range<usize>, String);

/// Any other kind of picture is left as it is.
pub fn printable(bytes: &[u8]) -> Cow<'_, [u8]> {
    static FOR_BROWSERS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"light-dark\(|var\(|<foreignObject").expect("the pattern is valid"));
    let mut bytes = Cow::Borrowed(bytes);
    if FOR_BROWSERS.is_match(&bytes) {
        for edits in [colours::edits, labels::edits] {
            let Some(svg) = parse_svg(&bytes) else { break };
            bytes = edited(svg.input_text(), edits(&svg)).into_bytes().into();
        }
    }
    bytes
}

/// `edits` are in order. One that lies within an earlier one is dropped.
fn edited(text: &str, edits: Vec<Edit>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            result += &text[done..range.start];
            result += &replacement;
            done = range.end;
        }
    }
    result + &text[done..]
}

#[cfg(test)]
mod tests;
