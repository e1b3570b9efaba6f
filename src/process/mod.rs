//! Runs another program within limits, and leaves none of its processes behind.

mod family;
mod resident;
mod scratch;

use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub use family::{Family, cancel, is_cancelled, resume};
pub use resident::{Heard, Resident};
pub use scratch::Scratch;

use crate::source::{Error, Result};

/// How much of the end of standard error is kept, in bytes.
const STDERR_KEPT: usize = 256 << 10;
/// How long to wait for the pipes of a program that has ended, which a daemon that it started may hold open.
const LINGER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Limits {
    pub timeout: Duration,
    /// In bytes of standard output.
    pub max_output: usize,
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Why a program did not finish. It has been stopped.
pub enum Failure {
    CannotRun(io::Error),
    TimedOut { stderr: String },
    TooMuchOutput,
}

enum Event {
    Output(Vec<u8>),
    Diagnostics(Vec<u8>),
    Ended(io::Result<ExitStatus>),
}

/// Held by work that an interrupt has to wait for.
static UNINTERRUPTED: Mutex<()> = Mutex::new(());

/// Does short `work` that must not be left half done. An interrupt takes effect before it or after it.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _held = UNINTERRUPTED.lock().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// From now on Ctrl-C, SIGTERM and SIGHUP stop every child, remove their folders, and end this program with status 2.
pub fn stop_children_on_interrupt() {
    // This fails only if a handler is installed already.
    let _ = ctrlc::set_handler(|| {
        uninterrupted(|| {
            family::kill_all();
            scratch::remove_all();
            std::process::exit(2)
        })
    });
}

/// Runs `command` with `input` on its standard input. Whatever its exit status, it has finished.
pub fn run(command: Command, input: Vec<u8>, limits: Limits) -> Result<Finished> {
    let program = command.get_program().to_string_lossy().into_owned();
    attempt(command, input, limits).map_err(|failure| failure.error(&program, limits))
}

/// Like `run`, for a caller that tells failures apart.
pub fn attempt(mut command: Command, input: Vec<u8>, limits: Limits) -> std::result::Result<Finished, Failure> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (family, mut child) = Family::spawn(&mut command).map_err(Failure::CannotRun)?;
    let (sender, events) = mpsc::sync_channel(16);
    if let Some(mut stdin) = child.stdin.take() {
        thread::spawn(move || stdin.write_all(&input));
    }
    forward(child.stdout.take(), sender.clone(), Event::Output);
    forward(child.stderr.take(), sender.clone(), Event::Diagnostics);
    thread::spawn(move || sender.send(Event::Ended(child.wait())).is_ok());

    let (mut stdout, mut stderr, mut status) = (Vec::new(), Vec::new(), None);
    let mut deadline = Instant::now() + limits.timeout;
    let mut family = Some(family);
    while let Some(Ok(event)) = deadline.checked_duration_since(Instant::now()).map(|left| events.recv_timeout(left)) {
        match event {
            Event::Output(bytes) if stdout.len() + bytes.len() > limits.max_output => {
                return Err(Failure::TooMuchOutput);
            }
            Event::Output(bytes) => stdout.extend(bytes),
            Event::Diagnostics(bytes) => keep_end(&mut stderr, bytes),
            Event::Ended(ended) => {
                status = Some(ended.map_err(Failure::CannotRun)?);
                drop(family.take());
                deadline = Instant::now() + LINGER;
            }
        }
    }
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    match status {
        Some(status) => Ok(Finished { status, stdout, stderr }),
        None => Err(Failure::TimedOut { stderr }),
    }
}

fn keep_end(stderr: &mut Vec<u8>, more: Vec<u8>) {
    stderr.extend(more);
    if stderr.len() > 2 * STDERR_KEPT {
        stderr.drain(..stderr.len() - STDERR_KEPT);
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, sender: SyncSender<Event>, event: fn(Vec<u8>) -> Event) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) if sender.send(event(buffer[..count].to_vec())).is_ok() => {}
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    });
}

impl Failure {
    pub fn error(&self, program: &str, limits: Limits) -> Error {
        match self {
            Self::CannotRun(cause) => Error::new(format!("cannot run `{program}`: {cause}")),
            Self::TimedOut { stderr } => {
                let seconds = limits.timeout.as_secs_f64();
                with_stderr(Error::new(format!("`{program}` timed out after {seconds} s")), stderr)
            }
            Self::TooMuchOutput => {
                Error::new(format!("`{program}` printed more than the limit of {} MB", limits.max_output >> 20))
            }
        }
    }
}

/// Adds the last lines of a program's standard error to `error`.
pub fn with_stderr(error: Error, stderr: &str) -> Error {
    const LINES: usize = 20;
    const WIDTH: usize = 400;
    let lines: Vec<&str> = stderr.trim_end().lines().collect();
    if lines.is_empty() {
        return error;
    }
    let tail = lines[lines.len().saturating_sub(LINES)..].iter().map(|line| &line[..line.floor_char_boundary(WIDTH)]);
    error.note(format!("its standard error ends:\n{}", tail.collect::<Vec<_>>().join("\n")))
}
