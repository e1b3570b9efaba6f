//! Blocks of code, typed or included from a file.

use super::attributes::Attributes;
use super::{Binder, links};
use crate::document::printed::Shown;
use crate::document::syntax::Text;
use crate::document::syntax::tree::AttributeList;
use crate::document::tree::{Block, Code};
use crate::source::{Located, Result, Severity, Span};

const OWN_KEYS: [&str; 6] = ["include", "start-line", "end-line", "code-line-numbers", "code-fold", "code-summary"];

/// These mean what they would on a `:::` block around the code, as the id and the classes do.
const BLOCK_KEYS: [&str; 5] = ["lst-cap", "when-profile", "unless-profile", "when-format", "unless-format"];

impl Binder<'_> {
    pub(super) fn code(
        &mut self,
        language: &str,
        list: Option<&AttributeList>,
        text: &Text,
        span: &Span,
    ) -> Result<Vec<Block>> {
        let attributes = self.optional_attributes(list, span)?;
        let mut text = self.spell(text, Shown::ascii)?;
        self.materials.glyphs.check(text.chars(), span);
        if let Some(file) = attributes.get("include") {
            match self.included(file, &attributes) {
                Ok(_) if !text.trim().is_empty() => {
                    self.sink.warn(file.span.error("this block has code of its own, so the file is not included"));
                }
                Ok(included) => text = included,
                Err(warning) => self.sink.warn(warning),
            }
        }
        let has_line_numbers = attributes.get("code-line-numbers").is_some_and(|flag| flag.value != "false");
        let summary = attributes.get("code-summary").map_or(self.materials.words.get("code"), |summary| &summary.value);
        let fold = attributes
            .get("code-fold")
            .filter(|fold| fold.value != "false")
            .map(|fold| (summary.to_owned(), fold.value != "show"));
        let code = Block::Code(Code { language: language.to_owned(), text, has_line_numbers, fold });
        // A misspelt condition would change who sees the code.
        if let Err(fault) = attributes.allow_keys(&[&OWN_KEYS[..], &BLOCK_KEYS].concat()) {
            let is_conditional = attributes.audience().is_ok_and(|audience| audience.is_some());
            self.sink.add(if is_conditional { Severity::Error } else { Severity::Warning }, fault);
        }
        Ok(self.div(&attributes.with_only(&BLOCK_KEYS), vec![code]))
    }

    fn included(&self, file: &Located<String>, attributes: &Attributes) -> Result<String> {
        let root = &self.materials.project.root;
        let source = self.materials.files.text(root, &links::find_file(self.materials, &file.value, &file.span));
        let source = source.map_err(|error| error.at(&file.span).hint("the block is printed without it"))?;
        let count = source.text.lines().count();
        let line = |key: &str, least: usize, otherwise: usize| {
            let Some(Located { value, span }) = attributes.get(key) else { return Ok(otherwise) };
            let line = value.parse().ok().filter(|line| (least..=count).contains(line));
            line.ok_or_else(|| span.error(format!("expected a line from {least} to {count}; the file is not included")))
        };
        let first = line("start-line", 1, 1)?;
        let lines: Vec<&str> = source.text.lines().take(line("end-line", first, count)?).skip(first - 1).collect();
        let text = lines.join("\n");
        self.materials.glyphs.check(text.chars(), &source.span(0..source.text.len()));
        Ok(text)
    }
}
