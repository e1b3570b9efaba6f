//! Runs the author's own program for one frame.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use super::basis::Basis;
use super::{Fault, protocol};
use crate::findings::{Findings, Values};
use crate::process::{self, Failure, Finished, Limits, with_stderr};
use crate::project::Run;
use crate::source::Error;

const MAX_OUTPUT: usize = 64 << 20;
const MAX_REASON: usize = 300;

/// How R, Node and Rust sign off after an error; the cause is further up.
const SIGN_OFFS: [&str; 5] = ["Execution halted", "Calls: ", "Node.js v", "at ", "note: run with `RUST_BACKTRACE"];

pub fn run(
    root: &Path,
    run: &Run,
    arguments: &[String],
    basis: &Basis,
    params: &Values,
    out_dir: &Path,
) -> Result<Findings, Fault> {
    let root =
        root.canonicalize().map_err(|cause| Error::new(format!("cannot enter the project's folder: {cause}")))?;
    let needs = || basis.needs.iter().map(|supply| supply.need());
    let program = &arguments[0];
    let mut command = Command::new(if program.contains('/') { root.join(program) } else { program.into() });
    command.args(&arguments[1..]).current_dir(&root).env("PWD", &root);
    command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTHONHASHSEED", "0");
    if basis.inputs.have_stale_bytecode(&root) {
        command.env("PYTHONPYCACHEPREFIX", out_dir);
    }
    let limits = Limits { timeout: run.timeout, max_output: MAX_OUTPUT };
    let Finished { status, stdout, stderr } =
        process::attempt(command, protocol::request(params, out_dir, needs()), limits)
            .map_err(|failure| failure.error(program, limits).maybe_hint(way_out(&failure, &root, program)))?;
    match status.code() {
        Some(0) => Ok(protocol::findings(&stdout, out_dir).map_err(|error| with_stderr(error, &stderr))?),
        Some(code) => {
            let exited = format!("the command exited with status {code}");
            let folders = needs().map(|need| need.out_dir).chain([out_dir]);
            let reason = last_words(&stderr, &root, folders).unwrap_or_else(|| exited.clone());
            Err(Fault::Refused { reason, error: with_stderr(Error::new(exited), &stderr) })
        }
        None => Err(with_stderr(Error::new(format!("the command was killed ({status})")), &stderr).into()),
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
