//! Text files, positions in them, and errors that point at those positions.

mod diagnostics;
mod error;
mod suggest;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use diagnostics::{Diagnostics, Report, Severity};
pub use error::{Error, Result, all};
pub use suggest::{closest, did_you_mean};

/// The largest text file that is read, in bytes.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// A text file with `\n` line ends and no byte-order mark.
#[derive(Debug)]
pub struct Source {
    /// The path as the author wrote it, relative to the project.
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Arc::new(Self { name: name.into(), text, line_starts })
    }

    /// Reads the file `name` under `root`.
    pub fn read(root: &Path, name: &str) -> Result<Arc<Self>> {
        let bytes = read_bytes(root, name)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self::new(name, &text);
        if malformed {
            let at = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(source.span(at..at).error(format!("{name} is not UTF-8 text")).hint("save the file as UTF-8"));
        }
        Ok(source)
    }

    /// The span of a byte range, widened to whole characters and cut to the text.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        Span { source: Arc::clone(self), range: start..self.text.ceil_char_boundary(range.end).max(start) }
    }
}

/// Reads the regular file `name` under `root`, refusing one past the size limit.
pub fn read_bytes(root: &Path, name: &str) -> Result<Vec<u8>> {
    let path = root.join(name);
    let unreadable = |cause: std::io::Error| Error::new(format!("cannot read {name}: {cause}"));
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::new(format!("cannot read {name}: it is not a file")));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Error::new(format!("{name} is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)));
    }
    std::fs::read(&path).map_err(unreadable)
}

/// A stretch of a source file.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// The line of the first character, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts.partition_point(|&start| start <= self.range.start)
    }

    /// The column of the first character, counted from 1.
    pub fn column(&self) -> usize {
        self.source.text[self.source.line_starts[self.line() - 1]..self.range.start].chars().count() + 1
    }

    /// The part of this span at a byte range counted from its start.
    pub fn part(&self, range: Range<usize>) -> Span {
        self.source.span(self.range.start + range.start..self.range.start + range.end)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}

/// Something the author wrote, and where.
#[derive(Clone, Debug)]
pub struct Located<T> {
    pub value: T,
    pub span: Span,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_shows_place_cause_and_way_out() {
        let source = Source::new("a.md", "one\r\nIt täkes {{ bowl.step }} steps.\r\n");
        let at = source.text.find("bowl").unwrap();
        let shown = source.span(at..at + 9).error("no value `step`").hint("did you mean `bowl.steps`?").to_string();
        assert!(shown.contains("error: no value `step`"), "{shown}");
        assert!(shown.contains("a.md:2:13"), "{shown}");
        assert!(shown.contains("^^^^^^^^^ did you mean `bowl.steps`?"), "{shown}");
    }

    #[test]
    fn byte_order_marks_vanish_and_other_encodings_are_named() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("bom.md"), b"\xef\xbb\xbfa\r\nb").unwrap();
        std::fs::write(folder.path().join("latin.md"), b"a\ncaf\xe9").unwrap();
        assert_eq!(Source::read(folder.path(), "bom.md").unwrap().text, "a\nb");
        let shown = Source::read(folder.path(), "latin.md").unwrap_err().to_string();
        assert!(shown.contains("latin.md:2:4") && shown.contains("UTF-8"), "{shown}");
    }
}
