//! Text files, positions in them, and errors that point at those positions.

mod consulted;
mod diagnostics;
mod error;
mod excerpt;
mod splice;
mod suggest;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use consulted::Consulted;
pub use diagnostics::{Diagnostics, Entries, Report, Severity};
pub use error::{Error, Result, all};
use splice::Part;
pub use splice::Splice;
pub use suggest::{closest, did_you_mean};

/// The largest text file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// A text file with `\n` line ends and no byte-order mark.
#[derive(Debug)]
pub struct Source {
    /// The path as the author wrote it, relative to the project.
    pub name: String,
    pub text: String,
    pub flavour: Flavour,
    line_starts: Vec<usize>,
    /// Empty unless it is spliced.
    parts: Vec<Part>,
    /// How many bytes came before this text, if it is an excerpt.
    skipped: usize,
}

/// What a text was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    Own,
    Quarto,
    /// A notebook, or what a cell prints.
    Jupyter,
}

impl Flavour {
    fn of(name: &str) -> Self {
        match Path::new(name).extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "qmd" || extension == "rmd" => Self::Quarto,
            Some(extension) if extension == "ipynb" => Self::Jupyter,
            _ => Self::Own,
        }
    }
}

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        Arc::new(Self::plain(name.into(), with_plain_line_ends(text)))
    }

    fn plain(name: String, text: String) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { flavour: Flavour::of(&name), name, text, line_starts, parts: Vec::new(), skipped: 0 }
    }

    /// Whether it was written for a tool that shows what it can of a faulty text. Such a text gets a warning and a
    /// visible stand-in for any fault that neither changes a number nor shows a solution.
    pub fn is_forgiven(&self) -> bool {
        self.flavour != Flavour::Own
    }

    fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Reads the file `name` under `root`.
    pub fn read(root: &Path, name: &str) -> Result<Arc<Self>> {
        Self::decode(name, &read_bytes(root, name)?)
    }

    fn decode(name: &str, bytes: &[u8]) -> Result<Arc<Self>> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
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

    /// Its source's name and where it starts, by which messages are ordered.
    pub fn place(&self) -> (String, usize) {
        (self.source.name.clone(), self.source.skipped + self.range.start)
    }

    /// The file or the cell that it starts in: its name, its first line's number, and its range.
    fn home(&self) -> (&str, usize, Range<usize>) {
        let Source { name, text, parts, .. } = &*self.source;
        let (before, after) = parts.split_at(parts.partition_point(|part| part.start <= self.range.start));
        let end = after.first().map_or(text.len(), |next| next.start);
        before.last().map_or((name, 1, 0..end), |part| (&part.name, part.first_line, part.start..end))
    }

    /// The name of the file, and of the cell if that is a notebook.
    pub fn file(&self) -> &str {
        self.home().0
    }

    /// The line of the first character in its file or cell, counted from 1.
    pub fn line(&self) -> usize {
        let (_, first_line, range) = self.home();
        first_line + self.source.line_of(self.range.start) - self.source.line_of(range.start)
    }

    /// The column of the first character, counted from 1.
    pub fn column(&self) -> usize {
        self.source.text[self.source.line_starts[self.source.line_of(self.range.start) - 1]..self.range.start]
            .chars()
            .count()
            + 1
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
        write!(out, "{}:{}:{}", self.file(), self.line(), self.column())
    }
}

/// Something the author wrote, and where.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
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
