//! Calls the stages in order.
//!
//! ```text
//! project → syntax → run → check → bind → resolve → draw → write → publish
//! ```
//!
//! Each stage reports into the sink and carries on. Up to `resolve` the next stage does too, with whatever there is.
//! From `syntax` to `write`, only the chapters that are due take part; the others stand in with their memos.

mod computing;
mod figures;
mod finishing;
mod formats;
mod memo;
mod preview;
mod resolving;
mod round;
mod session;
mod texts;
mod volumes;
mod writing;

use std::path::Path;

use itertools::Itertools;

pub use preview::{Audience, Previewed, Showing, preview};

use crate::audit::{Coverage, Moved, NUMBERS_FILE, Part, Record, Tally};
use crate::check::{self, Verdict};
use crate::document::{self, Edition, Materials};
use crate::latex;
use crate::progress::Progress;
use crate::publish::{self, Content, Lock, Output};
use crate::source::{Diagnostics, Error, Result, Severity};
use crate::write::Format;
use computing::{Computed, compute};
use memo::Memory;
use round::{Choice, Round};
use session::Session;

pub struct Options {
    /// If there are none, the project's.
    pub formats: Vec<Format>,
    /// The only chapter whose files are made, as the user named it.
    pub chapter: Option<String>,
    /// Build the student edition beside the full one.
    pub student: bool,
    pub cache: bool,
    /// A warning fails the build.
    pub strict: bool,
    pub goal: Goal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Publish,
    /// Write nothing, and say how the tracked files differ.
    Compare,
    /// Leave the pages in the cache, to be put together when they are asked for.
    Preview,
}

pub enum Built {
    ChecksFailed(Vec<Verdict>),
    Done(Summary),
}

pub struct Summary {
    pub runs: usize,
    /// The names of the runs that were not in the cache.
    pub computed: Vec<String>,
    /// How many chapters have code that runs, and how many of them were not in the cache.
    pub scripts: (usize, usize),
    pub checks: usize,
    pub coverage: Tally,
    pub moved: Vec<Moved>,
    pub outputs: Vec<Output>,
    pub removed: Vec<String>,
    /// With `Goal::Compare`: each tracked file that differs, and how.
    pub differences: Vec<(String, &'static str)>,
}

/// Why a round ended early.
enum Halt {
    Failed(Error),
    /// Something is wanted that the memos do not hold.
    NeedsEveryChapter,
    /// This chapter had no code when the code of the book was run.
    HasNewCode(String),
}

impl Halt {
    fn reported() -> Self {
        Error::reported().into()
    }

    fn into_error(self) -> Error {
        match self {
            Self::Failed(error) => error,
            Self::NeedsEveryChapter => unreachable!("a round that has read every chapter needs no more"),
            Self::HasNewCode(path) => Error::new(format!("{path} changed during the build")).hint("build again"),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub fn build(root: &Path, options: &Options, progress: &dyn Progress, sink: &Diagnostics) -> Result<Built> {
    session::hold(root, options, &mut Memory::default(), (progress, sink), |session, mut shelf, lock| {
        let Session { project, verdicts, .. } = session;
        let positions = |name: &String| project.chapters.iter().positions(|chapter| chapter.name == *name).collect();
        let choice = session.chapter.as_ref().map_or(Choice::Book, |name| Choice::Chapters(positions(name)));
        let round = session.round(&mut shelf, &choice, sink).map_err(Halt::into_error);
        if session.has_failed_checks() {
            sink.accept(round);
            return Ok(Built::ChecksFailed(verdicts.clone()));
        }
        session.runner.finish(sink);
        session.cache.trim();
        deliver(session, round?, &choice, &lock, sink).map(Built::Done)
    })
}

/// `report/numbers.json`, and how it differs from the one in place.
fn numbers(session: &Session, round: &Round) -> Result<(Output, Vec<Moved>)> {
    let Session { project, options, .. } = session;
    let has_latex = formats::records_latex(options, project, session.wanted, session.owned);
    let latex = has_latex.then(|| Part::of(&latex::printed(&session.materials)));
    let chapters = project.chapters.iter().zip(&round.memos).map(|(file, memo)| (file.name.as_str(), &memo.numbers));
    let (record, root) = (Record::of(chapters, latex.as_ref(), &session.verdicts), &project.root);
    let json = if options.goal == Goal::Compare { record.to_json_as_stored(root) } else { record.to_json() };
    let is_as_stored = std::fs::read(root.join(NUMBERS_FILE)).is_ok_and(|stored| stored == json.as_bytes());
    let moved = if is_as_stored { Vec::new() } else { record.moved_since(root)? };
    Ok((Output { name: NUMBERS_FILE.into(), recipe: None, content: Content::Made(json.into_bytes()) }, moved))
}

fn deliver(session: &Session, mut round: Round, choice: &Choice, lock: &Lock, sink: &Diagnostics) -> Result<Summary> {
    let Session { project, options, printed, .. } = session;
    let (numbers, moved) = numbers(session, &round)?;
    conclude(options.strict, sink)?;

    let mut made = std::mem::take(&mut round.made);
    let mut output = |name: &String, recipe, wanted: bool| {
        let content = if wanted { made.remove(name).map_or(Content::Current, Content::Made) } else { Content::Skipped };
        Output { name: name.clone(), recipe, content }
    };
    let mut outputs = round.figures.iter().map(|(name, _)| output(name, None, true)).chain([numbers]).collect_vec();
    let files = round.files(session, choice).sorted_by_key(|(.., wanted)| !wanted).unique_by(|(file, ..)| &file.name);
    outputs.extend(files.map(|(file, _, wanted)| output(&file.name, Some(file.recipe.clone()), wanted)));
    let (removed, differences) = match options.goal {
        Goal::Compare => (Vec::new(), publish::differences(&project.root, &outputs)),
        _ => (publish::publish(&project.root, &outputs, session.ledger, lock)?, Vec::new()),
    };
    let tallies = || round.memos.iter().map(|memo| memo.tally);
    Ok(Summary {
        runs: project.runs.len(),
        computed: printed.computed.clone(),
        scripts: (session.cells.len(), printed.chapters_run),
        checks: session.verdicts.len(),
        coverage: Tally { checked: tallies().map(|it| it.checked).sum(), total: tallies().map(|it| it.total).sum() },
        moved,
        outputs,
        removed,
        differences,
    })
}

/// The verdicts, which no fault in a chapter hides; and, if there is no fault, how much of the text they cover.
pub fn check(
    root: &Path,
    use_cache: bool,
    strict: bool,
    progress: &dyn Progress,
    sink: &Diagnostics,
) -> Result<(Vec<Verdict>, Option<Coverage>)> {
    let (_lock, mut project, cache) = session::open(root, true, use_cache, progress)?;
    session::introduce(&project, sink);
    let syntax = document::parse(&mut project, sink);
    let scripts = syntax.iter().filter_map(|chapter| chapter.text.script.as_ref()).collect_vec();
    let Computed { runner, printed, cells } = compute(&project, &scripts, &cache, true, progress, sink)?;
    let materials = Materials::gather(&project, &printed.findings, sink).with_runner(&runner);
    let [chapters] = document::editions(&syntax, [Edition::Full], &materials, &cells, sink);
    sink.accept(materials.glyphs.refuse_controls());
    runner.finish(sink);
    let coverage = sink.stop_on_error().ok().map(|()| Coverage::of(&chapters, &project));
    sink.accept(conclude(strict, sink));
    Ok((check::verdicts(&project, &printed.findings), coverage))
}

/// Fails if there was an error or, with `strict`, a warning.
fn conclude(strict: bool, sink: &Diagnostics) -> Result<()> {
    sink.stop_on_error()?;
    match sink.count(Severity::Warning) {
        1 if strict => Err(Error::new("there is 1 warning, and `--strict` allows none")),
        count @ 2.. if strict => Err(Error::new(format!("there are {count} warnings, and `--strict` allows none"))),
        _ => Ok(()),
    }
}
