//! Runs the author's own program for one frame.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Fault;
use super::basis::Basis;
use super::protocol::{self, Answer, Need};
use crate::findings::{Findings, Values};
use crate::process::{self, Failure, Finished, Limits, with_stderr};
use crate::project::Run;
use crate::source::Error;

const MAX_OUTPUT: usize = 64 << 20;
const MAX_REASON: usize = 300;

/// How R, Node and Rust sign off after an error; the cause is further up.
const SIGN_OFFS: [&str; 5] = ["Execution halted", "Calls: ", "Node.js v", "at ", "note: run with `RUST_BACKTRACE"];

/// A run's command, and what it is told besides a frame's parameters.
pub struct Call<'a> {
    root: PathBuf,
    arguments: &'a [String],
    pub run: &'a Run,
    pub basis: &'a Basis,
}

impl<'a> Call<'a> {
    pub fn new(root: &Path, run: &'a Run, arguments: &'a [String], basis: &'a Basis) -> Result<Self, Error> {
        let root =
            root.canonicalize().map_err(|cause| Error::new(format!("cannot enter the project's folder: {cause}")))?;
        Ok(Self { root, arguments, run, basis })
    }

    /// Starts a process for this frame alone.
    pub fn once(&self, params: &Values, out_dir: &Path) -> Result<Findings, Fault> {
        let finished = process::attempt(self.command(out_dir), self.request(params, out_dir), self.limits());
        self.conclude(finished.map_err(|failure| self.error(&failure))?, out_dir)
    }

    pub fn program(&self) -> &str {
        &self.arguments[0]
    }

    pub fn limits(&self) -> Limits {
        Limits { timeout: self.run.timeout, max_output: MAX_OUTPUT }
    }

    pub fn command(&self, out_dir: &Path) -> Command {
        let (root, program) = (&self.root, self.program());
        let mut command = Command::new(if program.contains('/') { root.join(program) } else { program.into() });
        command.args(&self.arguments[1..]).current_dir(root).env("PWD", root);
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTHONHASHSEED", "0");
        if self.basis.inputs.have_stale_bytecode(root) {
            command.env("PYTHONPYCACHEPREFIX", out_dir);
        }
        command
    }

    pub fn request(&self, params: &Values, out_dir: &Path) -> Vec<u8> {
        protocol::request(params, out_dir, self.needs())
    }

    pub fn error(&self, failure: &Failure) -> Error {
        failure.error(self.program(), self.limits()).maybe_hint(way_out(failure, &self.root, self.program()))
    }

    /// What a process that has ended has answered.
    pub fn conclude(&self, Finished { status, stdout, stderr }: Finished, out_dir: &Path) -> Result<Findings, Fault> {
        match status.code() {
            Some(0) => self.read(&stdout, &stderr, out_dir),
            Some(code) => {
                let exited = format!("the command exited with status {code}");
                let reason = self.reason(&stderr, out_dir).unwrap_or_else(|| exited.clone());
                Err(Fault::Refused { reason, error: with_stderr(Error::new(exited), &stderr) })
            }
            None => Err(with_stderr(Error::new(format!("the command was killed ({status})")), &stderr).into()),
        }
    }

    pub fn read(&self, reply: &[u8], stderr: &str, out_dir: &Path) -> Result<Findings, Fault> {
        const REFUSED: &str = "the command refused this setting";
        match protocol::answer(reply, out_dir).map_err(|error| with_stderr(error, stderr))? {
            Answer::Findings(findings) => Ok(findings),
            Answer::Refusal(words) => {
                let reason = self.reason(&words, out_dir);
                let message = reason.as_ref().map_or(REFUSED.into(), |reason| format!("{REFUSED}: {reason}"));
                let error = with_stderr(Error::new(message), stderr);
                Err(Fault::Refused { reason: reason.unwrap_or(REFUSED.into()), error })
            }
        }
    }

    fn needs(&self) -> impl Iterator<Item = Need<'a>> {
        self.basis.needs.iter().map(|supply| supply.need())
    }

    fn reason(&self, words: &str, out_dir: &Path) -> Option<String> {
        last_words(words, &self.root, self.needs().map(|need| need.out_dir).chain([out_dir]))
    }
}

fn way_out(failure: &Failure, root: &Path, program: &str) -> Option<String> {
    let Failure::CannotRun(cause) = failure else {
        return matches!(failure, Failure::TimedOut { .. }).then(|| "if it needs longer, raise `timeout`".into());
    };
    let is_in_project = root.join(program).is_file();
    Some(match cause.kind() {
        ErrorKind::NotFound if is_in_project && !program.contains('/') => {
            format!("write \"./{program}\", or put its interpreter first")
        }
        ErrorKind::NotFound if is_in_project => "its #! line names a missing program, or ends in CRLF".into(),
        ErrorKind::NotFound if program.contains(' ') => {
            "there is no shell: give each word as a string of its own".into()
        }
        ErrorKind::NotFound => "is it installed, and on the PATH?".into(),
        _ => "make it executable, or put its interpreter first".into(),
    })
}

/// The last line of an error message, without the folders that differ between machines.
fn last_words<'a>(stderr: &str, root: &Path, out_dirs: impl Iterator<Item = &'a Path>) -> Option<String> {
    let is_telling = |line: &&str| !line.is_empty() && !SIGN_OFFS.iter().any(|start| line.starts_with(start));
    let line = stderr.rsplit(['\n', '\r']).map(str::trim).find(is_telling)?;
    let line = out_dirs.fold(line.to_owned(), |line, folder| line.replace(&*folder.to_string_lossy(), "out_dir"));
    let root = root.to_string_lossy();
    let line = line.replace(&format!("{root}/"), "").replace(&*root, ".");
    Some(line.chars().filter(|c| !c.is_control()).take(MAX_REASON).collect())
}
