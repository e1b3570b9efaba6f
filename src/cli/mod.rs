//! Arguments, progress and exit status.

mod attach;
mod build;
mod check;
mod columns;
mod display;
mod init;
mod list;
mod new;
mod run;
mod serve;
mod verdicts;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::progress::Progress;
use crate::source::{Diagnostics, Error, Report, Result};
use display::Display;

/// Lecture notes with computed figures: what is printed is what was computed, or the build fails and says where.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 success; 1 a check failed or --locked found a difference; 2 anything else."
)]
struct CommandLine {
    /// The project's folder
    #[arg(short = 'C', value_name = "DIR", default_value = ".", global = true)]
    directory: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a small working project
    New(new::Arguments),
    /// Write a companion.toml for the Quarto project, notebooks or Markdown in this folder
    Init,
    /// Preview the notes in a browser, rebuilding at each save; publish nothing
    Serve(serve::Arguments),
    /// Run the experiments, check them, and publish figures/ and report/
    Build(build::Arguments),
    /// Run the experiments and compare them with the references; publish nothing
    Check(check::Arguments),
    /// Run one experiment and print its findings
    Run(run::Arguments),
    /// List the built-in experiments, or describe one
    List(list::Arguments),
    /// Build the notes and append them to a lecture's PDF
    Attach(attach::Arguments),
    /// Install typst, which makes the PDFs, if it is missing
    Setup,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
struct Threads {
    /// How many experiments to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Threads {
    fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // A waiting thread takes on other work, so its stack holds several jobs at once.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from)).stack_size(64 << 20).build();
        pool.map_err(|cause| Error::new(format!("cannot start threads: {cause}")))?.install(work)
    }

    /// Does `work` with a progress bar, then shows its warnings and errors. They are returned too.
    fn diagnose<T: Send>(
        &self,
        work: impl FnOnce(&dyn Progress, &Diagnostics) -> Result<T> + Send,
    ) -> (Option<T>, Diagnostics) {
        let sink = Diagnostics::default();
        let done = sink.accept(self.run(|| work(&Display::new(), &sink)));
        show(&sink);
        (done, sink)
    }
}

fn show(sink: &Diagnostics) {
    let Report { warnings, errors } = sink.report();
    warnings.iter().chain(&errors).for_each(|message| say(format_args!("{message}\n")));
}

/// Refuses to write over a file of another kind, which a slip of the hand has named. `start` is how this kind begins.
fn check_overwrite(file: &Path, extension: &str, start: &[u8]) -> Result<()> {
    let is_named_so = file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
    let holds_other = || std::fs::read(file).is_ok_and(|bytes| !bytes.is_empty() && !bytes.starts_with(start));
    if !is_named_so && file.is_file() && holds_other() {
        let error = Error::new(format!("{} exists, and would be lost", file.display()));
        return Err(error.hint(format!("name the file to write, such as out.{extension}")));
    }
    Ok(())
}

/// "1 check", "2 checks"
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What a command has to say on standard output, and whether all was as it should be.
struct Outcome {
    output: String,
    status: Status,
}

#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    /// A check failed, or `--locked` found a difference.
    Disagreement = 1,
    Failure = 2,
}

impl From<String> for Outcome {
    fn from(output: String) -> Self {
        Self { output, status: Status::Success }
    }
}

fn execute(root: &Path, command: Command) -> Result<Outcome> {
    crate::process::stop_children_on_interrupt();
    match command {
        Command::New(arguments) => new::execute(root, &arguments).map(Outcome::from),
        Command::Init => init::execute(root).map(Outcome::from),
        Command::Serve(arguments) => serve::execute(root, &arguments),
        Command::Build(arguments) => build::execute(root, &arguments),
        Command::Check(arguments) => check::execute(root, &arguments),
        Command::Attach(arguments) => attach::execute(root, &arguments),
        Command::Setup => {
            let typst = crate::pdf::install(&|message| say(message))?;
            Ok(format!("{} is at {}\n", typst.version, typst.path.display()).into())
        }
        Command::Run(arguments) => run::execute(root, arguments).map(Outcome::from),
        Command::List(arguments) => list::execute(root, arguments).map(Outcome::from),
        Command::Completions { shell } => Ok(completions(shell).into()),
    }
}

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "companion", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// Runs the `companion` command with this process's arguments.
pub fn run_command_line() -> ExitCode {
    let CommandLine { directory, command } = CommandLine::parse();
    let outcome = execute(&directory, command).and_then(|outcome| print(&outcome.output).map(|()| outcome));
    let status = outcome.map(|outcome| outcome.status).unwrap_or_else(|error| {
        error.split().for_each(say);
        Status::Failure
    });
    ExitCode::from(status as u8)
}

/// Writes a result to standard output. A reader that has seen enough, such as `head`, is no error.
fn print(output: &str) -> Result<()> {
    match std::io::stdout().write_all(output.as_bytes()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error, without the panic of `eprintln!` when that is closed or full.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}
