//! One `[run.NAME]` table.

use std::time::Duration;

use indexmap::IndexSet;
use itertools::{Either, Itertools};

use super::{Content, Dialect, Node, Readout, Run, RunKind, Setting, controls, files, needs, settings};
use crate::findings::{Experiment, Value};
use crate::source::{Error, Located, Result, Span, all, did_you_mean};

pub(super) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_TIMEOUT_SECONDS: f64 = 1e7;

/// Words that mean something else in a chapter's tags.
const TERA_WORDS: [&str; 18] = [
    "and", "or", "not", "in", "is", "if", "else", "true", "false", "True", "False", "none", "None", "null", "loop",
    "self", "break", "continue",
];

const COMMON_KEYS: [&str; 3] = ["readouts", "plots", "cache"];
/// The key that makes each kind of run, and the keys that go with it.
const KINDS: [(&str, &[&str]); 3] = [
    ("experiment", &["params", "sliders", "presets", "preset_label"]),
    ("command", &["params", "sliders", "presets", "preset_label", "needs", "inputs", "timeout", "persistent"]),
    (
        "data",
        &[
            "needs",
            "delimiter",
            "decimal",
            "header_row",
            "columns",
            "encoding",
            "skip_rows",
            "keep_totals",
            "missing",
            "text",
        ],
    ),
];

/// `names` are those of all the project's runs.
pub(super) fn read(
    node: &Node,
    names: &IndexSet<&str>,
    built_in: &'static [Experiment],
    max_frames: usize,
) -> Result<Run> {
    if !node.is_table() {
        return Err(node.key.span.error("a run needs a name").hint("start it with a line such as [run.bowl]"));
    }
    let keys = KINDS.iter().flat_map(|(key, own)| std::iter::once(key).chain(*own)).chain(&COMMON_KEYS);
    let mut keys = keys.copied().unique().collect_vec();
    keys.extend(settings::KEYS.iter().filter(|key| node.get(key).is_some()));
    node.with_keys(&keys, |node| {
        let movable = kind(node, built_in).and_then(|kind| {
            let setting = setting(node, &kind)?;
            Ok((controls::read(node, &setting, max_frames)?, setting, kind))
        });
        gather!(
            _name = check_name(node.name(), &node.key.span),
            _keys = check_keys(node),
            movable = movable,
            needs = needs::read(node, names),
            patterns = node.each_item("inputs", input),
            readouts = node.each_item("readouts", Readout::read),
            plots = node.optional("plots", Node::entries),
            cache = node.optional("cache", Node::flag),
            timeout = node.optional("timeout", timeout),
            persistent = node.optional("persistent", Node::flag),
            dialect = dialect(node),
        );
        let (controls, setting, kind) = movable;
        let (not_inputs, inputs): (Vec<_>, Vec<_>) = patterns.into_iter().partition_map(|it| it);
        let lists_inputs = node.get("inputs").is_some() && (not_inputs.is_empty() || !inputs.is_empty());
        Ok(Run {
            name: node.name().to_owned(),
            span: node.key.span.clone(),
            kind,
            needs,
            depth: 0,
            params: setting.values,
            controls,
            readouts,
            param_spans: node.each_entry("params", |param| Ok((param.name().to_owned(), param.span.clone())))?,
            plots: plots.cloned().unwrap_or_default(),
            cache: cache.unwrap_or(true),
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
            persistent: persistent.unwrap_or(false),
            inputs: lists_inputs.then_some(inputs),
            not_inputs,
            dialect,
        })
    })
}

pub(super) fn check_name(name: &str, span: &Span) -> Result<()> {
    let is_identifier =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let error = span.error(format!("`{name}` cannot name a run"));
    if !is_identifier {
        Err(error.hint("a run's name is an identifier: letters a to z, digits and `_`, with no digit first"))
    } else if TERA_WORDS.contains(&name) {
        Err(error.hint("it is a keyword in a chapter's {{ … }} tags"))
    } else {
        Ok(())
    }
}

/// The key that says what to run, and the keys that go with it.
fn source(node: &Node) -> Option<(&Node, &'static [&'static str])> {
    KINDS.iter().find_map(|(key, own)| Some((node.get(key)?, *own)))
}

fn check_keys(node: &Node) -> Result<()> {
    node.refuse_keys(|key| {
        if settings::KEYS.contains(&key) {
            let error = Error::new(format!("unknown key `{key}` in a run"));
            return Some(error.hint("it is a setting of the project: move it above the first [table]"));
        }
        let (source, own) = source(node)?;
        let belongs = key == source.name() || own.contains(&key) || COMMON_KEYS.contains(&key);
        (!belongs).then(|| Error::new(format!("a run with `{}` cannot have `{key}`", source.name())))
    })
}

/// Whether a data file exists is left to the runner, since another run may write it.
fn kind(node: &Node, built_in: &'static [Experiment]) -> Result<RunKind> {
    let Some((source, _)) = source(node) else {
        let error = node.key.span.error(format!("run `{}` does not say what to run", node.name()));
        return Err(error.hint("give it an `experiment`, a `command` or `data`"));
    };
    match source.name() {
        "experiment" => builtin(source, built_in),
        "command" => command(source),
        _ => Ok(RunKind::Data { file: files::path(source)? }),
    }
}

fn builtin(node: &Node, built_in: &'static [Experiment]) -> Result<RunKind> {
    let name = node.text()?.value;
    built_in.iter().find(|experiment| experiment.name == name).map(RunKind::Builtin).ok_or_else(|| {
        let hint = did_you_mean(&name, built_in.iter().map(|experiment| experiment.name));
        node.span.error(format!("unknown experiment `{name}`")).maybe_hint(hint)
    })
}

fn command(node: &Node) -> Result<RunKind> {
    let Content::List(words) = &node.content else {
        let words = node.verbatim().unwrap_or("python3 fit.py").split_whitespace().collect_vec();
        return Err(node.must_be("a list of words").hint(format!("there is no shell; write {}", Value::from(words))));
    };
    let arguments: Vec<String> = all(words.iter().map(|word| word.verbatim().map(str::to_owned)))?;
    if arguments.first().is_none_or(String::is_empty) {
        return Err(node.span.error("the command names no program"));
    }
    Ok(RunKind::Command { arguments })
}

fn setting(node: &Node, kind: &RunKind) -> Result<Setting> {
    let params = node.entries_of("params")?;
    let mut setting = match kind {
        RunKind::Builtin(experiment) => Setting::defaults(experiment),
        _ => Setting::new(params.iter().map(|param| (param.name().to_owned(), Value::Null)).collect(), None),
    };
    all::<(), ()>(params.into_iter().map(|param| {
        let path = setting.path(param.name()).map_err(|error| error.at(&param.key.span))?;
        setting.values = setting.with(&path, &param.value()).map_err(|error| error.at(&param.span))?;
        Ok(())
    }))?;
    Ok(setting)
}

/// A pattern to leave out, written `!pattern`, goes left; one to take in goes right.
pub(super) fn input(node: &Node) -> Result<Either<Located<String>, Located<String>>> {
    let Located { value, span } = node.text()?;
    let pattern = files::tidy(Located { value: value.strip_prefix('!').unwrap_or(&value).to_owned(), span })?;
    Ok(if value.starts_with('!') { Either::Left(pattern) } else { Either::Right(pattern) })
}

pub(super) fn timeout(node: &Node) -> Result<Duration> {
    let seconds = node.number().ok().filter(|seconds| *seconds > 0.0 && *seconds <= MAX_TIMEOUT_SECONDS);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| node.must_be("a number of seconds, above 0 and up to 1e7"))
}

fn dialect(node: &Node) -> Result<Dialect> {
    let delimiter = |node: &Node| match node.verbatim()?.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] if byte != b'"' && (byte.is_ascii_punctuation() || byte == b'\t' || byte == b' ') => Ok(byte),
        _ => Err(node.must_be("one character such as \",\" or \";\", or \"tab\"")),
    };
    let decimal = |node: &Node| match node.verbatim()? {
        "." => Ok('.'),
        "," => Ok(','),
        _ => Err(node.must_be("\".\" or \",\"")),
    };
    let encoding = |node: &Node| {
        let known = encoding_rs::Encoding::for_label_no_replacement(node.verbatim()?.as_bytes());
        known.map(|known| known.name().to_owned()).ok_or_else(|| node.must_be("an encoding such as \"windows-1252\""))
    };
    let word = |node: &Node| Ok(node.verbatim().unwrap_or(node.span.text()).to_owned());
    let column = |name: &Node| match node.get("header_row") {
        Some(_) => {
            Err(name.key.span.error("`columns` is for a file with no header, so it does not go with `header_row`"))
        }
        None => word(name),
    };
    gather!(
        delimiter = node.optional("delimiter", delimiter),
        decimal = node.optional("decimal", decimal),
        header_row = node.optional("header_row", |node| node.count(1)),
        columns = node.each_item("columns", column),
        encoding = node.optional("encoding", encoding),
        skip_rows = node.each_item("skip_rows", |node| node.count(1)),
        keep_totals = node.optional("keep_totals", Node::flag),
        missing = node.each_item("missing", word),
        text = node.each_item("text", word),
    );
    Ok(Dialect { delimiter, decimal, header_row, columns, encoding, skip_rows, keep_totals, missing, text })
}
