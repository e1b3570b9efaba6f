//! Calls the stages in order.
//!
//! ```text
//! project → syntax → run → check → bind → resolve → draw → write → publish
//! ```
//!
//! Each stage reports into the sink and carries on. Up to `resolve` the next stage does too, with whatever there is.

mod computing;
mod figures;
mod formats;
mod outputs;

use std::path::Path;

use crate::audit::{Coverage, Moved, NUMBERS_FILE, Record};
use crate::cache::Cache;
use crate::check::{self, Verdict};
use crate::document::{self, Chapter, Edition, Materials, Syntax};
use crate::draw::{self, Drawer};
use crate::latex;
use crate::progress::Progress;
use crate::project::Project;
use crate::publish::{self, Content, Ledger, Lock, Output, Owned, STUDENT_REPORT};
use crate::source::{Diagnostics, Error, Result, Severity};
use crate::theme::Theme;
use crate::write::{Book, Context, Format};
use computing::{Computed, compute};
use formats::Writers;
use outputs::Finisher;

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
    /// Only return the outputs, every one of them made.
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
    pub coverage: Coverage,
    pub moved: Vec<Moved>,
    pub outputs: Vec<Output>,
    pub removed: Vec<String>,
    /// With `Goal::Compare`: each tracked file that differs, and how.
    pub differences: Vec<(String, &'static str)>,
}

pub fn build(root: &Path, options: &Options, progress: &dyn Progress, sink: &Diagnostics) -> Result<Built> {
    let (lock, mut project, cache) = open(root, options.goal != Goal::Compare, options.cache, progress)?;
    let wanted = formats::wanted(options, &project)?;
    let chapter = options.chapter.as_ref().map(|written| project.chapter_called(written)).transpose()?;
    let syntax = parse(&mut project, sink);
    let theme = Theme::load(root, sink);
    let ledger = if options.goal == Goal::Preview { Ledger::default() } else { Ledger::read(root) };
    let owned = Owned::of(root, &ledger);
    let context = Context { project: &project, theme: &theme, cache: &cache, progress, sink, wanted: true };
    let writers = Writers::open(&wanted, (options.goal != Goal::Preview).then_some(&owned), context)?;

    // A script may take an hour, which is not spent on a build that has already failed.
    let Computed { runner, printed, cells } =
        compute(&project, &syntax, &cache, sink.stop_on_error().is_ok(), progress, sink)?;
    let verdicts = check::verdicts(&project, &printed.findings);

    let materials = Materials::gather(&project, &printed.findings, sink).with_runner(&runner);
    let editions = editions(&document::bind(&syntax, &materials, &cells, sink), &materials, options, &ledger, sink);
    let full = &editions[0].whole;
    sink.accept(figures::refuse_as_pictures(full, root, &owned));
    editions.iter().for_each(|edition| draw::check_characters(&edition.whole, &materials));
    sink.accept(materials.glyphs.refuse_controls());
    writers.check(&editions, sink);
    if verdicts.iter().any(|verdict| !verdict.passed) {
        return Ok(Built::ChecksFailed(verdicts));
    }
    sink.stop_on_error()?;

    let drawer = Drawer::new(&materials, &runner, &cache);
    let stills = drawer.stills(&writers.plots(&editions), sink);
    sink.stop_on_error()?;

    let mut outputs = sink.accept(figures::files(full, &stills)).unwrap_or_default();
    let mut record = Record::of(full, &verdicts);
    if formats::records_latex(options, &project, &wanted, &owned) {
        record.add_latex(&latex::printed(&materials));
    }
    let moved = sink.accept(record.moved_since(root)).unwrap_or_default();
    let json = if options.goal == Goal::Compare { record.to_json_as_stored(root) } else { record.to_json() };
    let content = Content::Made(json.into_bytes());
    outputs.push(Output { name: NUMBERS_FILE.into(), recipe: None, content });
    let drafts = writers.drafts(&editions, &stills, chapter.as_deref(), sink);
    sink.stop_on_error()?;
    let finisher = Finisher { root, ledger: options.cache.then_some(&ledger), drawer: &drawer, progress, sink };
    outputs.extend(sink.accept(finisher.outputs(&drafts)).unwrap_or_default());
    runner.finish(sink);
    cache.trim();
    conclude(options.strict, sink)?;

    let (removed, differences) = match options.goal {
        Goal::Publish => (publish::publish(root, &outputs, &ledger, &lock)?, Vec::new()),
        Goal::Compare => (Vec::new(), publish::differences(root, &outputs)),
        Goal::Preview => Default::default(),
    };
    Ok(Built::Done(Summary {
        runs: project.runs.len(),
        computed: printed.computed.clone(),
        scripts: (cells.len(), printed.chapters_run),
        checks: verdicts.len(),
        coverage: Coverage::of(full, &project),
        moved,
        outputs,
        removed,
        differences,
    }))
}

/// The verdicts, which no fault in a chapter hides; and, if there is no fault, how much of the text they cover.
pub fn check(
    root: &Path,
    use_cache: bool,
    strict: bool,
    progress: &dyn Progress,
    sink: &Diagnostics,
) -> Result<(Vec<Verdict>, Option<Coverage>)> {
    let (_lock, mut project, cache) = open(root, true, use_cache, progress)?;
    let syntax = parse(&mut project, sink);
    let Computed { runner, printed, cells } = compute(&project, &syntax, &cache, true, progress, sink)?;
    let materials = Materials::gather(&project, &printed.findings, sink).with_runner(&runner);
    let chapters =
        document::resolve(&document::bind(&syntax, &materials, &cells, sink), Edition::Full, &materials, sink);
    sink.accept(materials.glyphs.refuse_controls());
    let coverage = sink.stop_on_error().ok().map(|()| Coverage::of(&chapters, &project));
    sink.accept(conclude(strict, sink));
    Ok((check::verdicts(&project, &printed.findings), coverage))
}

fn open(root: &Path, may_write: bool, use_cache: bool, progress: &dyn Progress) -> Result<(Lock, Project, Cache)> {
    let lock = publish::lock(root, progress)?;
    if may_write {
        publish::recover(root, &lock)?;
    }
    let project = Project::load(root, crate::experiments::ALL)?;
    if may_write {
        publish::prepare_state(root);
    }
    let folder = root.join(publish::STATE).join("cache");
    let cache = match (may_write, use_cache) {
        (false, _) => Cache::disabled(),
        (true, true) => Cache::at(&folder),
        (true, false) => Cache::emptied(&folder),
    };
    Ok((lock, project, cache))
}

fn parse(project: &mut Project, sink: &Diagnostics) -> Vec<Syntax> {
    project.warnings.iter().for_each(|warning| sink.warn(warning.clone()));
    sink.order_files(project.chapters.iter().map(|chapter| chapter.path.value.clone()));
    document::parse(project, sink)
}

/// The full edition; then the students', if it is asked for or an earlier one has to be judged.
fn editions<'a>(
    bound: &[Chapter],
    materials: &'a Materials<'a>,
    options: &Options,
    ledger: &Ledger,
    sink: &Diagnostics,
) -> Vec<Book<'a>> {
    let book = |edition, wanted, sink: &Diagnostics| {
        Book::new(document::resolve(bound, edition, materials, sink), edition, materials, wanted)
    };
    let mut editions = vec![book(Edition::Full, true, sink)];
    if options.student {
        editions.push(book(Edition::Student, true, sink));
    } else if ledger.names().any(|name| name.starts_with(&format!("{STUDENT_REPORT}/"))) {
        // An edition that was not asked for and no longer builds is simply out of date.
        let unheard = Diagnostics::default();
        let earlier = book(Edition::Student, false, &unheard);
        editions.extend(unheard.stop_on_error().ok().map(|()| earlier));
    }
    editions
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
