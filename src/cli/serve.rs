//! `companion serve`

use std::path::Path;
use std::time::Instant;

use super::build::{Edition, show_failures};
use super::{Outcome, Threads, counted, print, say};
use crate::pipeline::{self, Built, Goal, Options};
use crate::project::{PROJECT_FILE, Project};
use crate::publish::{REPORT, STUDENT_REPORT};
use crate::serve::{Preview, Watcher, listen};
use crate::source::Result;
use crate::write::{HTML, SLIDES_PREVIEW};

#[derive(clap::Args)]
pub struct Arguments {
    /// The port on 127.0.0.1; 0 picks a free one [default: the first free one from 4400]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// `student` shows the notes without solutions
    #[arg(long, default_value = "full")]
    edition: Edition,
    #[command(flatten)]
    threads: Threads,
}

/// Returns only if the preview cannot start.
pub fn execute(root: &Path, arguments: &Arguments) -> Result<Outcome> {
    // Any other fault in the project can be mended while the page shows it.
    if !root.join(PROJECT_FILE).exists() {
        Project::load(root, crate::experiments::ALL)?;
    }
    let preview = Preview::default();
    let address = listen(arguments.port, preview.clone())?;
    print(&format!("Previewing at http://{address}/ until you press Ctrl-C. The slides are under /slides/.\n"))?;
    let mut watcher = Watcher::new(root);
    loop {
        rebuild(root, arguments, &preview);
        watcher.wait_for_change(|warning| preview.warn(warning));
    }
}

fn rebuild(root: &Path, arguments: &Arguments, preview: &Preview) {
    let student = arguments.edition == Edition::Student;
    let options = Options {
        formats: vec![HTML, SLIDES_PREVIEW],
        chapter: None,
        student,
        cache: true,
        strict: false,
        goal: Goal::Preview,
    };
    let started = Instant::now();
    preview.begin();
    let (built, sink) = arguments.threads.diagnose(|progress, sink| pipeline::build(root, &options, progress, sink));
    let mut report = sink.report();
    match built {
        Some(Built::Done(summary)) => {
            let seconds = started.elapsed().as_secs_f64();
            say(format!("{} passed; built in {seconds:.2} s.", counted(summary.checks, "check")));
            preview.succeed(summary.outputs, if student { STUDENT_REPORT } else { REPORT }, report.warnings);
        }
        Some(Built::ChecksFailed(verdicts)) => {
            show_failures(&verdicts);
            let failed = verdicts.iter().filter(|verdict| !verdict.passed);
            report.errors.extend(failed.map(|verdict| verdict.failure().to_string()));
            preview.fail(report);
        }
        None => preview.fail(report),
    }
}
