//! Reads a chapter's Markdown into a tree with spans. It needs no findings.
//!
//! Code decides what is a tag, and a tag may decide what the blocks are, as a loop does that writes a table's rows.
//! Both are settled here, by one reader: it first finds the code, and then reads the text with its tags in place. Only
//! a chapter with an `if` or a `for` is read once more, when it is known which stretches of it follow one another.

mod addresses;
mod atoms;
mod attributes;
mod blocks;
mod brackets;
mod cells;
mod chapter;
mod emphasis;
mod fences;
mod foreign;
mod front_matter;
mod html;
mod includes;
mod inlines;
mod leaks;
mod lines;
mod lists;
mod log;
mod mentions;
mod notebook;
mod paragraphs;
mod script;
mod tables;
mod text;
pub mod tree;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

pub use chapter::ChapterText;
pub use leaks::{SOLUTION_WORDS, first_word, hides, may_hide, shown_to_everyone};
use lines::{CODE_INDENT, Reader};
use log::Log;
pub use log::{MAX_DEPTH, too_deep};

pub use text::Text;
use tree::Block;

use super::template::{Step, Template, tag_length};
use crate::source::{Diagnostics, Severity, Source};

/// A chapter before anything has run.
pub struct Syntax {
    pub text: Arc<ChapterText>,
    pub template: Template,
    /// Missing if conditions or loops have yet to decide on the text.
    pub tree: Option<Tree>,
}

pub struct Tree {
    pub blocks: Vec<Block>,
    /// Whether an error may have cost it some of its text.
    pub is_damaged: bool,
}

impl Syntax {
    pub fn read(text: Arc<ChapterText>, run_names: &[&str], sink: &Diagnostics) -> Self {
        let template = Template::read(&text.source, &text.verbatim, &text.inline_code, run_names, sink);
        let (steps, first_branch) = (template.as_written(), template.first_branch());
        let syntax = Self { text, template, tree: None };
        let tree = syntax.tree_of(&steps, first_branch, sink);
        Self { tree: first_branch.is_none().then_some(tree), ..syntax }
    }

    /// Every word in its tags, among which are the runs that they name.
    pub fn words_in_tags(&self) -> impl Iterator<Item = &str> {
        let text = &self.text.source.text;
        let prose = self.template.as_written().into_iter().filter_map(|step| match step {
            Step::Text(range) => Some(range),
            Step::Value { .. } => None,
        });
        let tags = std::iter::once(0..0).chain(prose).chain(std::iter::once(text.len()..text.len())).tuple_windows();
        tags.flat_map(|(before, after)| text[before.end..after.start].split(|c: char| !c.is_alphanumeric() && c != '_'))
    }

    /// The tree of the text that `steps` make. Past `known_up_to` in the source, what looks like a fault may be none.
    pub fn tree_of(&self, steps: &[Step], known_up_to: Option<usize>, sink: &Diagnostics) -> Tree {
        let ChapterText { source, verbatim, cell_options, .. } = &*self.text;
        let (blocks, mut log) =
            read_text(&text_of(source, steps), Log { cell_options: cell_options.clone(), ..Log::default() });
        for span in std::mem::take(&mut log.unread_tags) {
            let before = &verbatim[..verbatim.partition_point(|code| code.start <= span.range.start)];
            if before.last().is_some_and(|code| code.contains(&span.range.start)) {
                let warning =
                    span.error("this tag is printed as it is, since the tags around it make it look like code");
                log.warn(warning.hint("indent it less, or put the other tags on lines of their own"));
            }
        }
        let is_damaged = log.problems.iter().any(|(severity, ..)| *severity == Severity::Error);
        for (severity, error, read_up_to) in log.problems {
            if known_up_to.is_none_or(|limit| read_up_to < limit) {
                sink.add(severity, error);
            }
        }
        Tree { blocks, is_damaged }
    }
}

/// The blocks of Markdown or HTML that a cell has shown, in which nothing is a tag.
pub fn read_output(source: &Arc<Source>, is_html: bool, sink: &Diagnostics) -> Vec<Block> {
    let text = text_of(source, &[Step::Text(0..source.text.len())]);
    let (blocks, log) = if is_html { html::read_whole(&text) } else { read_text(&text, Log::default()) };
    log.problems.into_iter().for_each(|(severity, error, _)| sink.add(severity, error));
    blocks
}

fn text_of(source: &Arc<Source>, steps: &[Step]) -> Text {
    let (mut text, mut slots) = (Text::empty(source), 0..);
    for step in steps {
        match step {
            Step::Text(range) => text.push_source(range.clone()),
            Step::Value { tag, .. } => text.push_value(tag.clone(), slots.next().unwrap_or_default()),
        }
    }
    text
}

/// The code and comments, in order.
fn verbatim_in(source: &Arc<Source>) -> Vec<Range<usize>> {
    let mut verbatim =
        read_text(&with_likely_tags(source, &[]), Log { is_skimming: true, ..Log::default() }).1.verbatim;
    verbatim.sort_by_key(|range| range.start);
    verbatim
}

/// The source as it would be if all that looks like a tag were one, so that no bar or dollar in a tag moves any code.
fn with_likely_tags(source: &Arc<Source>, inline_code: &[Range<usize>]) -> Text {
    let (mut text, mut copied, mut line_start) = (Text::empty(source), 0, 0);
    for line in source.text.split_inclusive('\n') {
        for (offset, _) in line.match_indices(['{', '`']) {
            let at = line_start + offset;
            if let (Ok(index), true) = (inline_code.binary_search_by_key(&at, |code| code.start), at >= copied) {
                text.push_source(copied..at);
                copied = inline_code[index].end;
                text.push_value(at..copied, 0);
            }
            let tag =
                (at >= copied).then(|| tag_length(&line[offset..])).flatten().map(|length| &line[offset..][..length]);
            match tag.filter(|tag| !tag.contains('`') && !tag.contains("-->")) {
                Some(tag) if tag.starts_with("{%") && offset < CODE_INDENT && line.trim() == tag => {
                    text.push_source(copied..line_start);
                    copied = line_start + line.len();
                }
                Some(tag) => {
                    text.push_source(copied..at);
                    copied = at + tag.len();
                    text.push_value(at..copied, 0);
                }
                None => {}
            }
        }
        line_start += line.len();
    }
    text.push_source(copied..source.text.len());
    text
}

/// A link may be defined below its use, so a text that defines any is read twice.
fn read_text(text: &Text, start: Log) -> (Vec<Block>, Log) {
    let (is_skimming, cell_options) = (start.is_skimming, start.cell_options.clone());
    let read = |log: Log| {
        let mut reader = Reader::new(text, log);
        let (title, start) = front_matter::read(text, &mut reader.log);
        let title =
            title.map(|title| Block::Heading { level: 1, content: reader.phrase(&title), span: title.whole_span() });
        reader.line = reader.line_at(start);
        let blocks = title.into_iter().chain(reader.blocks(false)).collect();
        reader.log.read_up_to = usize::MAX;
        reader.report_unpaired_fences();
        (blocks, reader.log)
    };
    let (blocks, log) = read(start);
    if log.links.is_empty() {
        return (blocks, log);
    }
    let (blocks, mut log) = read(Log { links: log.links, is_skimming, cell_options, ..Log::default() });
    for definition in std::mem::take(&mut log.links).into_values().filter(|definition| !definition.is_used) {
        let warning = definition.span.error("this defines a link that nothing uses, so it is not printed");
        log.warn(warning.hint(r"if it is text, write `\[`"));
    }
    (blocks, log)
}
