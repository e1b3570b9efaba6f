//! A span is stored with just its first line, which is all that a message shows.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::splice::Part;
use super::{Source, Span};

#[derive(Serialize, Deserialize)]
struct Excerpt {
    source: String,
    skipped: usize,
    file: String,
    line: usize,
    text: String,
    range: Range<usize>,
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (source, start) = (&*self.source, self.range.start);
        let line = source.line_of(start);
        let (from, to) =
            (source.line_starts[line - 1], source.line_starts.get(line).map_or(source.text.len(), |at| *at));
        let excerpt = Excerpt {
            source: source.name.clone(),
            skipped: source.skipped + from,
            file: self.file().to_owned(),
            line: self.line(),
            text: source.text[from..to].to_owned(),
            range: start - from..self.range.end.min(to) - from,
        };
        excerpt.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Excerpt { source, skipped, file, line, text, range } = Excerpt::deserialize(deserializer)?;
        let parts = vec![Part { start: 0, name: file, first_line: line }];
        Ok(Arc::new(Source { skipped, parts, ..Source::plain(source, text) }).span(range))
    }
}

#[test]
fn a_stored_error_reads_as_it_did() {
    let mut splice = super::Splice::default();
    splice.push("a.md", 1, &"ä line\n".repeat(9));
    splice.push("_b.md", 98, "one\n\nthree\n");
    let spliced = splice.finish("a.md", super::Flavour::Own);
    for source in [spliced, Source::new("c.md", &format!("{}no end", "x\n".repeat(9)))] {
        for start in 0..source.text.len() {
            let span = source.span(start..start + 5);
            let stored: Span = rmp_serde::from_slice(&rmp_serde::to_vec(&span).unwrap()).unwrap();
            assert_eq!(stored.error("x").hint("y").to_string(), span.error("x").hint("y").to_string());
            assert_eq!(stored.place(), span.place());
        }
    }
}
