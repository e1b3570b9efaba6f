//! `{{< include file >}}`, alone on its line, stands for the text of that file.

use std::path::Path;
use std::sync::Arc;

use super::verbatim_in;
use crate::source::{Consulted, Diagnostics, MAX_FILE_BYTES, Result, Source, Span, Splice};

const MAX_DEPTH: usize = 20;
const MAX_FILES: usize = 10_000;

fn included_name(line: &str) -> Option<&str> {
    let words = line.trim().strip_prefix("{{<")?.strip_suffix(">}}")?.trim().strip_prefix("include")?;
    words.starts_with(' ').then(|| words.trim().trim_matches(['"', '\'']))
}

struct Includer<'a> {
    root: &'a Path,
    files: &'a Consulted,
    chapter: &'a Source,
    sink: &'a Diagnostics,
    text: Splice,
    depth: usize,
    count: usize,
}

pub fn expand(root: &Path, files: &Consulted, chapter: Arc<Source>, sink: &Diagnostics) -> Result<Arc<Source>> {
    if !chapter.text.lines().any(|line| included_name(line).is_some()) {
        return Ok(chapter);
    }
    let mut includer = Includer { root, files, chapter: &chapter, sink, text: Splice::default(), depth: 0, count: 0 };
    includer.copy(&chapter, "")?;
    Ok(includer.text.finish(&chapter.name, chapter.flavour))
}

impl Includer<'_> {
    fn copy(&mut self, file: &Arc<Source>, indent: &str) -> Result<()> {
        let (verbatim, mut end, mut is_new_part) = (verbatim_in(file), 0, true);
        for (index, line) in file.text.split_inclusive('\n').enumerate() {
            end += line.len();
            let span = file.span(end - line.trim_start().len()..end);
            // Quarto includes into code too, which is how it shows a script.
            let around = verbatim.get(verbatim.partition_point(|range| range.end <= span.range.start));
            let is_inert = around
                .filter(|range| range.contains(&span.range.start))
                .is_some_and(|range| !self.chapter.is_forgiven() || file.text[range.clone()].starts_with("<!--"));
            match included_name(line)
                .filter(|_| !is_inert)
                .map(|name| self.read(name, file, &span))
                .transpose()?
                .flatten()
            {
                Some(included) => {
                    self.depth += 1;
                    self.copy(&included, &format!("{indent}{}", &line[..line.len() - line.trim_start().len()]))?;
                    (self.depth, is_new_part) = (self.depth - 1, true);
                }
                None if std::mem::take(&mut is_new_part) => {
                    self.text.push(&file.name, index + 1, &format!("{indent}{line}"))
                }
                None => self.text.add(&format!("{indent}{line}")),
            }
        }
        Ok(())
    }

    /// The file is looked for beside the one that names it, then beside the chapter, then from the root.
    fn read(&mut self, name: &str, from: &Source, span: &Span) -> Result<Option<Arc<Source>>> {
        self.count += 1;
        if self.depth == MAX_DEPTH || self.count > MAX_FILES || self.text.end() as u64 > MAX_FILE_BYTES {
            let limits = format!("{MAX_DEPTH} levels, {MAX_FILES} files or {} MB", MAX_FILE_BYTES >> 20);
            return Err(span
                .error(format!("the includes pass the limit of {limits}"))
                .hint("does a file include itself?"));
        }
        let beside = [&from.name, &self.chapter.name].map(|file| Path::new(file).with_file_name(name));
        let found = beside.into_iter().find(|path| path.is_relative() && self.files.exists(self.root, path));
        let path = found.map_or(name.trim_start_matches('/').to_owned(), |path| path.to_string_lossy().into_owned());
        match self.files.text(self.root, &path).map_err(|error| error.at(span)) {
            // Such a line has always been printed in a Markdown chapter.
            Err(warning) if !self.chapter.is_forgiven() => {
                self.sink.warn(warning);
                Ok(None)
            }
            read => read.map(Some),
        }
    }
}
