//! The code that a chapter runs: its cells and its inline expressions, in the order of the source.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use regex::Regex;

use super::notebook::Notebook;
use super::tree::Cell;
use crate::cells::{Literal, Script, Step, Tolerance};
use crate::project::{Content, Node, Run};
use crate::source::{Diagnostics, Flavour, Located, Result, Source, Span, all};

/// Quarto draws these itself; no kernel does.
const NOT_FOR_KERNELS: [&str; 4] = ["ojs", "mermaid", "dot", "tikz"];

static INLINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"`(?:\{(python|r|julia)\}|r)[^\S\n]+([^`\n]*[^`\s])[^\S\n]*`").expect("it is valid"));

/// `` `{python} x` ``, or knitr's `` `r x` ``.
pub struct InlineCode {
    pub range: Range<usize>,
    language: String,
    code: Span,
}

/// All that looks like inline code, though some of it may stand in other code or in a comment.
pub fn inline_code(source: &Arc<Source>) -> Vec<InlineCode> {
    let text = &source.text;
    let has_r = source.flavour != Flavour::Jupyter
        && ["```{r}", "```{r ", "```{r,", "```{R"].iter().any(|fence| text.contains(fence));
    let read = |found: regex::Captures| {
        let range = found.get_match().range();
        let is_alone = !text[..range.start].ends_with(['`', '\\']) && !text[range.end..].starts_with('`');
        let language = found.get(1).map(|name| name.as_str()).or(has_r.then_some("r")).filter(|_| is_alone)?;
        Some(InlineCode { range, language: language.to_owned(), code: source.span(found.get(2)?.range()) })
    };
    INLINE.captures_iter(text).filter_map(read).collect()
}

pub struct Code<'a> {
    pub source: &'a Source,
    pub notebook: &'a Notebook,
    pub cells: &'a [Arc<Cell>],
    pub inline: &'a [InlineCode],
    /// As the front matter names it.
    pub kernel: Option<String>,
}

impl Code<'_> {
    /// None, if there is nothing to run.
    pub fn script(self, max_frames: usize, sink: &Diagnostics) -> Option<Script> {
        let cells = self.cells.iter().filter(|cell| cell.options.eval).collect_vec();
        let languages = cells.iter().map(|cell| &cell.language).chain(self.inline.iter().map(|code| &code.language));
        let languages = languages.filter(|language| !NOT_FOR_KERNELS.contains(&language.as_str()));
        let language = languages.min_by_key(|language| (*language != "python", *language != "r"));
        let (cells, others): (Vec<_>, Vec<_>) = cells.into_iter().partition(|cell| Some(&cell.language) == language);
        for cell in others {
            let warning = cell.span.error(format!("this {} cell is printed as code, and not run", cell.language));
            sink.warn(warning.maybe_hint(
                language.map(|language| format!("a chapter has one kernel, and this one's is {language}")),
            ));
        }
        let language = language?;
        let steps = cells.into_iter().map(|cell| Ok(self.cell_step(cell, max_frames, sink)));
        let steps = steps.chain(self.inline.iter().map(|code| inline_step(code, language)));
        let steps = steps.filter_map(|step| sink.accept(step)).sorted_by_key(|step| step.offset).collect_vec();
        let kernel = self.kernel.or(self.notebook.kernel.clone());
        (!steps.is_empty()).then(|| Script {
            chapter: self.source.name.clone(),
            language: language.clone(),
            kernel,
            steps,
        })
    }

    /// A cell with faulty sliders or exports goes on without them, so that what follows from the fault is not reported.
    fn cell_step(&self, cell: &Cell, max_frames: usize, sink: &Diagnostics) -> Step {
        let saved = self.notebook.saved.get(&cell.offset).and_then(|outputs| outputs.as_array());
        let tolerance = match saved.into_iter().flatten().find_map(|output| output["ename"].as_str()) {
            _ if cell.options.error => Tolerance::Any,
            Some(name) => Tolerance::Saved(name.to_owned()),
            None => Tolerance::None,
        };
        let ends = cell.code.match_indices('\n').map(|(at, _)| at).chain([cell.code.len()]);
        let lines = ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end));
        let lines = lines.map(|line| if cell.code.is_empty() { cell.span.clone() } else { cell.code.span(line) });
        let exports = sink.accept(cell.table.each_item("export", variable)).unwrap_or_default();
        let moving = literals(cell).and_then(|literals| Ok((run_of(cell, &exports, &literals, max_frames)?, literals)));
        let (run, literals) =
            sink.accept(moving).unwrap_or_else(|| (run_of(cell, &exports, &[], max_frames).ok().flatten(), Vec::new()));
        Step {
            offset: cell.offset,
            is_inline: false,
            code: cell.code.to_string(),
            lines: lines.collect(),
            tolerance,
            figure_size: cell.options.figure_size,
            run,
            exports,
            literals,
        }
    }
}

fn literals(cell: &Cell) -> Result<Vec<Literal>> {
    // A slider may move one entry of a list.
    let moved = cell.table.entries_of("sliders")?.into_iter().map(|slider| Located {
        value: slider.name().split('[').next().unwrap_or_default().to_owned(),
        span: slider.key.span.clone(),
    });
    all(moved.unique_by(|name| name.value.clone()).map(|name| Literal::find(&cell.code, &name)))
}

fn variable(node: &Node) -> Result<Located<String>> {
    let is_name = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let name =
        node.verbatim().ok().filter(is_name).ok_or_else(|| node.must_be("a list of variables, such as [a, b]"))?;
    Ok(Located { value: name.to_owned(), span: node.span.clone() })
}

fn run_of(cell: &Cell, exports: &[Located<String>], literals: &[Literal], max_frames: usize) -> Result<Option<Run>> {
    if exports.is_empty() && literals.is_empty() {
        return Ok(None);
    }
    let key = match (cell.word("label"), exports.first()) {
        (Some(Located { value, span }), _) => {
            let name = ["fig-", "tbl-"].iter().find_map(|prefix| value.strip_prefix(prefix)).unwrap_or(&value);
            Located { value: name.replace('-', "_"), span }
        }
        (None, Some(export)) => {
            return Err(export
                .span
                .error("a cell that exports needs a label")
                .hint("add `#| label: NAME`, which names its run"));
        }
        (None, None) => cell.table.key.clone(),
    };
    let params = literals.iter().map(|literal| (literal.variable.clone(), literal.value.clone())).collect();
    let mut options = Node { key, ..cell.table.clone() };
    if let Content::Table(entries) = &mut options.content {
        entries.retain(|key, _| key == "readouts" || key == "sliders" && !literals.is_empty());
    }
    Run::of_cell(&options, params, max_frames).map(Some)
}

fn inline_step(inline: &InlineCode, language: &str) -> Result<Step> {
    if inline.language != language {
        return Err(inline
            .code
            .error(format!("this is {} code, and the chapter's kernel is {language}", inline.language)));
    }
    Ok(Step {
        offset: inline.range.start,
        is_inline: true,
        code: inline.code.text().to_owned(),
        lines: vec![inline.code.clone()],
        tolerance: Tolerance::None,
        figure_size: [None; 2],
        exports: Vec::new(),
        run: None,
        literals: Vec::new(),
    })
}
