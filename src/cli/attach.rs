//! `companion attach`

use std::path::{Path, PathBuf};

use super::build::{Edition, failed_checks};
use super::{Outcome, Threads, check_overwrite, counted};
use crate::attach;
use crate::pipeline::{self, Built, Goal, Options};
use crate::project::BOOK_PDF;
use crate::project::Project;
use crate::publish::{Ledger, Owned, REPORT, STUDENT_REPORT};
use crate::source::{Error, Result};
use crate::write::{HTML, PDF};

#[derive(clap::Args)]
pub struct Arguments {
    /// The lecture's slides or notes, which are only read
    #[arg(value_name = "LECTURE.pdf")]
    lecture: PathBuf,
    /// Where to write the lecture followed by the notes
    #[arg(short, long, value_name = "OUT.pdf")]
    output: PathBuf,
    /// Attach only this chapter, named as its file is
    #[arg(long, value_name = "NAME")]
    chapter: Option<String>,
    /// `student` attaches the notes without solutions
    #[arg(long, default_value = "full")]
    edition: Edition,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(root: &Path, arguments: &Arguments) -> Result<Outcome> {
    let [lecture, output] = [&arguments.lecture, &arguments.output].map(|path| from_here(root.join(path)));
    let project = Project::load(root, crate::experiments::ALL)?;
    let volume =
        arguments.chapter.as_ref().map_or(Ok(BOOK_PDF.to_owned()), |written| project.chapter_called(written))?;
    attach::check(&lecture, &output)?;
    check_overwrite(&output, "pdf", b"%PDF")?;
    if let Some(name) = Owned::of(root, &Ledger::read(root)).name_of(&output) {
        return Err(Error::new(format!("the next build would replace {name}")).hint("give another name after -o"));
    }

    let student = arguments.edition == Edition::Student;
    let options =
        Options { formats: vec![HTML, PDF], chapter: None, student, cache: true, strict: false, goal: Goal::Publish };
    let (built, _) = arguments.threads.diagnose(|progress, sink| pipeline::build(root, &options, progress, sink));
    if let Built::ChecksFailed(verdicts) = built.ok_or_else(Error::reported)? {
        return Ok(failed_checks(&verdicts));
    }
    let notes = root.join(if student { STUDENT_REPORT } else { REPORT }).join(format!("{volume}.pdf"));
    let pages = attach::attach(&lecture, &notes, &project.title.value, &output)?;
    Ok(format!("Wrote {}, with {}.\n", output.display(), counted(pages, "page")).into())
}

/// `path` without a leading `./`, as the user typed it.
fn from_here(path: PathBuf) -> PathBuf {
    path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).map(Path::to_owned).unwrap_or(path)
}
