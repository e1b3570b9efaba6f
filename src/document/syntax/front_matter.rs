//! A Quarto chapter may give its title, and options for its cells, in a block of YAML.

use std::ops::Range;

use indexmap::IndexMap;
use serde::de::IgnoredAny;

use super::Text;
use super::log::Log;
use crate::project::{CellOptions, Node};
use crate::source::{Result, did_you_mean};

const CELL_KEYS: [&str; 3] = ["execute", "jupyter", "engine"];
const OPENER: &str = "---\n";

#[derive(serde::Deserialize)]
struct FrontMatter {
    title: Option<String>,
}

/// The key with which a line of YAML starts, perhaps in quotes.
fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once(':')?.0.trim_end().trim_matches(['"', '\'']);
    (!key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))).then_some(key)
}

/// The range of the YAML, and where the chapter goes on.
fn extent(text: &str) -> Option<(Range<usize>, usize)> {
    let start = text.len()
        - text.trim_start_matches('\n').strip_prefix("---")?.trim_start_matches(' ').strip_prefix('\n')?.len();
    key_of(text[start..].lines().find(|line| !line.starts_with('#'))?)?;
    let mut end = start;
    text[start..].split_inclusive('\n').find_map(|line| {
        end += line.len();
        [OPENER.trim_end(), "..."].contains(&line.trim_end()).then(|| (start..end - line.len(), end))
    })
}

/// The title, if there is one, and the offset at which the chapter's text starts.
pub fn read(text: &Text, log: &mut Log) -> (Option<Text>, usize) {
    let Some((range, end)) = extent(text) else { return (None, 0) };
    let yaml = text.slice(range);
    log.read_up_to = yaml.whole_span().range.end;
    let reads_cells = log.cell_options.is_some();
    if reads_cells && let Ok(settings) = Node::parse_yaml(&yaml, &|range| yaml.span(range)) {
        read_cell_settings(&settings, log).unwrap_or_else(|error| log.error(error));
    }
    let (mut at, mut title_at) = (0, None);
    for line in yaml.split_inclusive('\n') {
        match key_of(line) {
            Some("title") => title_at = line.find(':').map(|colon| at + colon + 1),
            Some(key) if reads_cells && (CELL_KEYS.contains(&key) || CellOptions::KEYS.contains(&key)) => {}
            Some(key) => {
                let warning =
                    yaml.span(at..at + key.len()).error(format!("`{key}` has no effect in a chapter's front matter"));
                log.warn(warning.hint("settings live in companion.toml"));
            }
            None => {}
        }
        at += line.len();
    }
    let parsed = serde_saphyr::from_str::<IndexMap<String, IgnoredAny>>(&yaml)
        .and_then(|_| serde_saphyr::from_str::<FrontMatter>(&yaml));
    let title = match (parsed, title_at) {
        (Ok(FrontMatter { title: Some(title) }), Some(at)) => located(title.trim(), &yaml, at).or_else(|| {
            let warning = yaml.span(at..at + 1).error("YAML would read this title's backslashes as escapes");
            log.warn(warning.hint("it is taken as it is typed; put it in single quotes"));
            Some(as_typed(&yaml, at))
        }),
        (Ok(_), _) => None,
        (Err(error), _) => {
            let line = error.location().map_or(0, |place| place.line().saturating_sub(1) as usize);
            let at = yaml.split_inclusive('\n').take(line).map(str::len).sum();
            let warning = yaml.span(at..yaml.len()).error("this front matter is not valid YAML");
            let warning = warning.note(error.without_snippet().to_string());
            // What `execute` says may be that the code is not to be shown, or not to be run.
            match reads_cells && yaml.lines().any(|line| key_of(line) == Some("execute")) {
                true => log.error(warning),
                false => log.warn(warning.hint("the title's line is taken as it is typed")),
            }
            title_at.map(|at| as_typed(&yaml, at))
        }
    };
    (title.filter(|title| !title.is_empty()), end)
}

fn read_cell_settings(settings: &Node, log: &mut Log) -> Result<()> {
    let kernel =
        settings.get("jupyter").map(|node| node.get("kernelspec").and_then(|spec| spec.get("name")).unwrap_or(node));
    log.kernel = kernel.and_then(|name| name.verbatim().ok()).map(str::to_owned);
    let execute = settings.get("execute");
    let switch = execute.map(|execute| execute.get("enabled").unwrap_or(execute));
    log.is_disabled = switch.is_some_and(|switch| switch.flag().is_ok_and(|is_on| !is_on));
    let known = [&CellOptions::KEYS[..], &["enabled", "freeze", "cache", "daemon"]].concat();
    for entry in execute.and_then(|execute| execute.entries().ok()).into_iter().flat_map(IndexMap::values) {
        if !known.contains(&entry.name()) {
            let warning = entry.key.span.error(format!("unknown cell option `{}`", entry.name()));
            log.warn(warning.maybe_hint(did_you_mean(entry.name(), &known)));
        }
    }
    log.cell_options
        .iter_mut()
        .try_for_each(|options| CellOptions::tables_in(settings).try_for_each(|table| options.update(table)))
}

/// `title` as stretches of the YAML from `at` on, so that its tags and its errors keep their places. Nothing, if a
/// backslash was LaTeX's rather than YAML's, as in `"$\theta$"`.
pub fn located(title: &str, yaml: &Text, mut at: usize) -> Option<Text> {
    let mut located = yaml.fresh();
    // The last stretch grows for as long as it can, so that a tag stays in one piece.
    let mut stretch = at..at;
    for wanted in title.chars() {
        let is_wanted = |c: char| c == wanted || c.is_ascii_whitespace() && wanted.is_ascii_whitespace();
        let (offset, found) = yaml[at..].char_indices().find(|&(offset, c)| {
            let escapes = c == '\\' && yaml[at + offset + 1..].starts_with(char::is_alphabetic);
            is_wanted(c) || escapes && !yaml[..at + offset].ends_with('\\')
        })?;
        at += offset;
        if at > stretch.end || !is_wanted(found) {
            located.push_slice(yaml, std::mem::replace(&mut stretch, at..at));
        }
        if is_wanted(found) {
            at += found.len_utf8();
            stretch.end = at;
            continue;
        }
        let length = [(r"\u", 6), (r"\U", 10)].into_iter().find(|(escape, _)| yaml[at..].starts_with(escape))?.1;
        located.push_str(&wanted.to_string(), &yaml.span(at..at + length));
        at += length;
        stretch = at..at;
    }
    located.push_slice(yaml, stretch);
    Some(located)
}

/// The rest of the line from `at`, without its quotes.
pub fn as_typed(yaml: &Text, at: usize) -> Text {
    let line = yaml[at..].lines().next().unwrap_or_default();
    let unquoted = ['"', '\''].iter().find_map(|&quote| line.trim().strip_prefix(quote)?.strip_suffix(quote));
    let start = at + line.len() - line.trim_start().len() + usize::from(unquoted.is_some());
    yaml.slice(start..start + unquoted.unwrap_or(line.trim()).len())
}
