//! A fenced block that is a cell: its language, its options and its code.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use regex::Regex;

use super::lines::Reader;
use super::notebook::class_of_tag;
use super::tree::{Cell, Inline};
use super::{Text, foreign, front_matter};
use crate::findings::Value;
use crate::project::{CellOptions, Content, Node, Shows};
use crate::source::{Located, Result, Span, did_you_mean};

const OPTION_MARKS: [&str; 5] = ["#|", "# |", "//|", "%%|", "--|"];
const CAPTIONS: [&str; 5] = ["fig-cap", "fig-subcap", "tbl-cap", "tbl-subcap", "lst-cap"];
const OWN_KEYS: [&str; 13] = [
    "label",
    "export",
    "sliders",
    "readouts",
    "fig-alt",
    "out-width",
    "layout",
    "layout-ncol",
    "layout-nrow",
    "lst-label",
    "column",
    "classes",
    "tags",
];
/// What editors write, and what steers only the other tools' caches and file formats.
const IDLE_KEYS: [&str; 16] = [
    "vscode",
    "colab",
    "id",
    "outputId",
    "execution",
    "executionInfo",
    "ExecuteTime",
    "jupyter",
    "scrolled",
    "collapsed",
    "cache",
    "freeze",
    "fig-format",
    "fig-dpi",
    "fig-pos",
    "fig-align",
];

/// In knitr's `{r name, echo=FALSE}`: a key with its value, or a word alone.
static HEADER_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"([\w.-]+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|c\([^)]*\)|[^,\s]+)|[^,\s=]+"#).expect("it is valid")
});

/// The language in `{python}` or `{r name, echo=FALSE}`, and the range of what follows it.
pub fn header(info: &str) -> Option<(&str, Range<usize>)> {
    let inside = info.trim_end().strip_prefix('{')?.strip_suffix('}')?;
    let language = inside.split([' ', ',']).next()?;
    let is_name =
        language.starts_with(char::is_alphabetic) && language.chars().all(|c| c.is_alphanumeric() || c == '+');
    (is_name && !foreign::is_directive(language)).then_some((language, 1 + language.len()..1 + inside.len()))
}

fn header_value(written: &str) -> Value {
    match written.strip_prefix("c(").and_then(|list| list.strip_suffix(')')) {
        Some(items) => Node::parse_value(&format!("[{items}]")),
        None => Node::parse_value(written),
    }
    .unwrap_or_else(|| written.trim_matches('"').into())
}

fn node(key: &str, value: Value, span: &Span) -> Node {
    let content = match value {
        Value::List(items) => Content::List(items.into_iter().map(|item| node(key, item, span)).collect()),
        scalar => Content::Scalar(scalar),
    };
    Node { key: Located { value: key.to_owned(), span: span.clone() }, span: span.clone(), content }
}

/// The YAML in the first lines of a cell, and where the code starts.
fn option_lines(text: &Text) -> (Text, usize) {
    let (mut yaml, mut at) = (text.fresh(), 0);
    for line in text.split_inclusive('\n') {
        match OPTION_MARKS.iter().find_map(|mark| line.strip_prefix(mark)) {
            Some(rest) => yaml.push_slice(
                text,
                at + line.len() - rest.strip_prefix([' ', '\u{a0}']).unwrap_or(rest).len()..at + line.len(),
            ),
            None if line.trim().is_empty() => {}
            None => break,
        }
        at += line.len();
    }
    (yaml, at)
}

impl Reader<'_> {
    /// `info` is what follows the fence, and `text` what is inside it.
    pub fn cell(&mut self, info: &Text, text: &Text, defaults: CellOptions, whole: &Span) -> Option<Arc<Cell>> {
        let (language, rest) = header(info)?;
        let (yaml, start) = option_lines(text);
        let code = text.slice(start..text.trim_end().len().max(start));
        let span = if code.is_empty() { whole.clone() } else { code.whole_span() };
        // A caption may hold tags.
        let options_end = if code.is_empty() { whole.range.end - 1 } else { span.range.start };
        self.log.verbatim.extend([whole.range.start..info.whole_span().range.end, options_end..whole.range.end]);

        let entries = self.option_entries(&info.slice(rest), &yaml);
        let key = Located { value: "cell".into(), span: span.clone() };
        let table = Node { key, span: span.clone(), content: Content::Table(entries) };
        let mut cell = Cell {
            language: language.to_lowercase(),
            options: defaults,
            classes: Vec::new(),
            captions: IndexMap::new(),
            alts: table.get("fig-alt").iter().flat_map(|node| node.items()).map(|alt| located(alt, &yaml)).collect(),
            code,
            offset: whole.range.start,
            span,
            table,
        };
        cell.options
            .update(&cell.table)
            .and_then(|()| apply_tags(&mut cell))
            .unwrap_or_else(|error| self.log.error(error));
        for key in CAPTIONS {
            let mut read = |caption: &Node| -> Vec<Inline> { self.phrase(&located(caption, &yaml)) };
            cell.captions
                .insert(key, cell.table.get(key).iter().flat_map(|node| node.items()).map(&mut read).collect());
        }
        let cell = Arc::new(cell);
        self.log.cells.push(Arc::clone(&cell));
        Some(cell)
    }

    fn option_entries(&mut self, header: &Text, yaml: &Text) -> IndexMap<String, Node> {
        let mut entries = Vec::new();
        for found in HEADER_OPTION.captures_iter(header) {
            let (word, span) = (&found[0], header.span(found.get_match().range()));
            entries.push(match (found.get(1).zip(found.get(2)), word.strip_prefix('.')) {
                (Some((key, value)), _) => node(key.as_str(), header_value(value.as_str()), &span),
                (None, Some(class)) => node("classes", class.into(), &span),
                (None, None) => node("label", word.trim_matches(['#', '"', '\'']).into(), &span),
            });
        }
        match (!yaml.trim().is_empty()).then(|| Node::parse_yaml(yaml, &|range| yaml.span(range))) {
            Some(Ok(Node { content: Content::Table(table), .. })) => entries.extend(table.into_values()),
            Some(Ok(other)) => {
                self.log.warn(other.span.error("this is no option").hint("one looks like `#| echo: false`"))
            }
            Some(Err(error)) => self.log.error(error.hint("put text that holds `:` or `\\` in 'single quotes'")),
            None => {}
        }
        let known = [&CellOptions::KEYS[..], &CAPTIONS, &OWN_KEYS].concat();
        let mut table = IndexMap::<String, Node>::new();
        for mut entry in entries {
            entry.key.value = entry.name().replace('.', "-");
            let name = entry.name().to_owned();
            if !known.contains(&name.as_str()) && !IDLE_KEYS.contains(&name.as_str()) {
                let warning = entry.key.span.error(format!("unknown cell option `{name}`"));
                self.log.warn(warning.maybe_hint(did_you_mean(&name, &known)));
            }
            if let Some(earlier) = table.get(&name).filter(|_| ["classes", "tags"].contains(&name.as_str())) {
                entry.content = Content::List([earlier.items(), entry.items()].concat());
            }
            table.insert(name, entry);
        }
        table
    }
}

/// An option's text as stretches of the source, so that its tags and its errors keep their places.
fn located(option: &Node, yaml: &Text) -> Text {
    let written = match option.value() {
        Value::Text(text) => text.trim().to_owned(),
        // `fig-subcap: true` asks only for letters.
        Value::Null | Value::Bool(_) => String::new(),
        other => other.to_string(),
    };
    let mut text = yaml.fresh();
    match yaml.offset_of(option.span.range.start) {
        Some(at) => {
            text = front_matter::located(&written, yaml, at).unwrap_or_else(|| front_matter::as_typed(yaml, at))
        }
        None => text.push_str(&written, &option.span),
    }
    text
}

/// Jupyter's tags, and the options that put the whole cell in a `:::` block.
fn apply_tags(cell: &mut Cell) -> Result<()> {
    let word = |node: &Node| Ok(Located { value: node.verbatim()?.to_owned(), span: node.span.clone() });
    for Located { value, span } in cell.table.each_item("tags", word)? {
        cell.classes.extend(class_of_tag(&value).map(|class| Located { value: class.into(), span }));
        match value.replace('_', "-").as_str() {
            "remove-input" => cell.options.echo = false,
            "remove-output" => cell.options.shows = Shows::Nothing,
            "remove-stderr" => cell.options.warning = false,
            "hide-input" | "hide-cell" => cell.options.folded = Some(true),
            "raises-exception" => cell.options.error = true,
            "skip-execution" => cell.options.eval = false,
            _ => {}
        }
    }
    for Located { value, span } in cell.table.each_item("classes", word)? {
        let class = |name: &str| Located { value: name.trim_start_matches('.').to_owned(), span: span.clone() };
        cell.classes.extend(value.split_whitespace().map(class));
    }
    let margin = cell.table.optional("column", word)?.filter(|column| column.value == "margin");
    cell.classes.extend(margin.map(|column| Located { value: "column-margin".into(), ..column }));
    Ok(())
}
