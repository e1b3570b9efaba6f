//! `companion build`

use std::path::Path;
use std::time::Instant;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;

use super::{Outcome, Status, Threads, counted, say};
use crate::check::Verdict;
use crate::pipeline::{self, Built, Goal, Options, Summary};
use crate::publish::{Content, FIGURES};
use crate::source::{Error, Result};
use crate::write::{FORMATS, Format, is_entrance};

#[derive(clap::Args)]
pub struct Arguments {
    /// The outputs to make; html alone needs no typst [default: `formats` in companion.toml, or html,pdf]
    #[arg(long, value_delimiter = ',', value_parser = formats())]
    format: Vec<Format>,
    /// Make only the files of this chapter
    #[arg(long, value_name = "NAME")]
    chapter: Option<String>,
    /// `student` also writes report/student/, without solutions
    #[arg(long, default_value = "full")]
    edition: Edition,
    #[command(flatten)]
    threads: Threads,
    /// Empty the cache, and compute everything afresh
    #[arg(long)]
    no_cache: bool,
    /// Compute everything afresh, write nothing, and fail if figures/ or report/numbers.json is out of date
    #[arg(long)]
    locked: bool,
    /// Fail on a warning, before anything is published
    #[arg(long)]
    strict: bool,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let named = |name: String| FORMATS.into_iter().find(|format| format.name == name).ok_or("no such format");
    PossibleValuesParser::new(FORMATS.map(|format| format.name)).try_map(named)
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Edition {
    Full,
    Student,
}

pub fn execute(root: &Path, arguments: &Arguments) -> Result<Outcome> {
    let options = Options {
        formats: arguments.format.clone(),
        chapter: arguments.chapter.clone(),
        strict: arguments.strict,
        student: arguments.edition == Edition::Student,
        cache: !arguments.no_cache && !arguments.locked,
        goal: if arguments.locked { Goal::Compare } else { Goal::Publish },
    };
    let started = Instant::now();
    let (built, _) = arguments.threads.diagnose(|progress, sink| pipeline::build(root, &options, progress, sink));
    Ok(match built.ok_or_else(Error::reported)? {
        Built::ChecksFailed(verdicts) => failed_checks(&verdicts),
        Built::Done(summary) if arguments.locked => compared(&summary),
        Built::Done(summary) => published(root, &summary, started).into(),
    })
}

pub fn show_failures(verdicts: &[Verdict]) -> usize {
    verdicts.iter().filter(|verdict| !verdict.passed).inspect(|verdict| say(format!("{}\n", verdict.failure()))).count()
}

pub fn failed_checks(verdicts: &[Verdict]) -> Outcome {
    let output =
        format!("{} of {} failed; nothing was published.\n", show_failures(verdicts), counted(verdicts.len(), "check"));
    Outcome { output, status: Status::Disagreement }
}

fn moved(summary: &Summary) -> String {
    if summary.moved.is_empty() {
        return String::new();
    }
    let lines = summary.moved.iter().map(|moved| {
        format!("  {}:{}  {}: {} → {}\n", moved.place.file, moved.place.line, moved.expression, moved.old, moved.new)
    });
    format!("{} moved:\n{}", counted(summary.moved.len(), "printed number"), lines.format(""))
}

fn compared(summary: &Summary) -> Outcome {
    if summary.differences.is_empty() {
        return format!(
            "{} passed. figures/ and report/numbers.json are up to date.\n",
            counted(summary.checks, "check")
        )
        .into();
    }
    let files = summary.differences.iter().map(|(name, how)| format!("{name} {how}\n")).join("");
    Outcome {
        output: format!("{}{files}Run `companion build` and commit the result.\n", moved(summary)),
        status: Status::Disagreement,
    }
}

fn published(root: &Path, summary: &Summary, started: Instant) -> String {
    let Summary { runs, computed, scripts: (scripts, scripts_run), checks, coverage, outputs, removed, .. } = summary;
    let cells = (*scripts > 0).then(|| {
        format!("Cells of {} ({scripts_run} run, {} cached).\n", counted(*scripts, "chapter"), scripts - scripts_run)
    });
    let figures = outputs.iter().filter(|output| output.name.starts_with(FIGURES)).count();
    let pages = outputs.iter().filter(|output| output.recipe.is_some() && !matches!(output.content, Content::Skipped));
    let pages = pages.filter(|page| is_entrance(&page.name));
    let path = |name: &str| root.join(name).strip_prefix(".").map_or(root.join(name), Path::to_owned);
    format!(
        "{}{}{}{} ({} computed, {} cached), {}, {} passed, in {:.2} s.\n{}\n{}",
        moved(summary),
        removed
            .iter()
            .filter(|name| is_entrance(name))
            .map(|it| format!("Removed {it}, which is out of date.\n"))
            .join(""),
        cells.unwrap_or_default(),
        counted(*runs, "run"),
        computed.len(),
        runs - computed.len(),
        counted(figures, "figure"),
        counted(*checks, "check"),
        started.elapsed().as_secs_f64(),
        super::check::tally(*coverage),
        pages.map(|page| format!("  {}\n", path(&page.name).display())).join(""),
    )
}
