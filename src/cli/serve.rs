//! `companion serve`

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::build::Edition;
use super::display::Display;
use super::{Outcome, Threads, counted, print, say};
use crate::pipeline::{self, Audience, Previewed};
use crate::progress::Progress;
use crate::project::{PROJECT_FILE, Project};
use crate::serve::{Preview, Watcher, listen};
use crate::source::{Diagnostics, Result};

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
    preview.begin();
    let author = Author { watcher: Watcher::start(root, preview.clone()), preview, build: Mutex::new(Build::new()) };
    arguments.threads.run(|| pipeline::preview(root, arguments.edition == Edition::Student, &author))
}

/// Whoever watches the pages and the terminal.
struct Author {
    preview: Preview,
    watcher: Watcher,
    build: Mutex<Build>,
}

/// All that one save leads to.
struct Build {
    started: Instant,
    display: Display,
    said: HashSet<String>,
    has_shown: bool,
}

impl Build {
    fn new() -> Self {
        Self { started: Instant::now(), display: Display::new(), said: HashSet::new(), has_shown: false }
    }
}

impl Author {
    fn build(&self) -> MutexGuard<'_, Build> {
        self.build.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Author {
    fn begin(&self, task: &'static str, steps: usize) {
        self.build().display.begin(task, steps);
    }

    fn advance(&self, item: &str) {
        self.build().display.advance(item);
    }

    fn say(&self, message: &str) {
        self.build().display.say(message);
    }
}

impl Audience for Author {
    fn show(&self, outcome: Previewed, sink: &Diagnostics) {
        let (mut report, mut build) = (sink.report(), self.build());
        if let Previewed::ChecksFailed(verdicts) = outcome {
            report.errors.extend(verdicts.iter().filter(|it| !it.passed).map(|it| it.failure().to_string()));
        }
        for message in report.warnings.iter().chain(&report.errors) {
            if build.said.insert(message.clone()) {
                build.display.say(&format!("{message}\n"));
            }
        }
        let Previewed::Done(showing) = outcome else { return self.preview.fail(report) };
        let seconds = build.started.elapsed().as_secs_f64();
        if !std::mem::replace(&mut build.has_shown, true) {
            build.display.say(&format!("{} passed; built in {seconds:.2} s.", counted(showing.checks, "check")));
        } else if showing.unfinished == 0 {
            build.display.say(&format!("Every frame is there after {seconds:.2} s."));
        }
        self.preview.succeed(showing, report.warnings);
    }

    fn viewed(&self) -> Vec<String> {
        self.preview.viewed()
    }

    fn wait(&self) -> Option<Vec<PathBuf>> {
        // This clears the progress bar.
        *self.build() = Build::new();
        if crate::process::is_cancelled() {
            say("A file was saved, so this build is given up.");
        }
        let change = self.watcher.wait();
        self.build().started = Instant::now();
        change
    }
}
