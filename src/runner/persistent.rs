//! Has one process of a command give many frames: a request a line, and a reply a line.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::IgnoredAny;

use super::audit::{Transcript, new_id};
use super::command::Call;
use super::{Fault, Runner, scratch};
use crate::findings::{Findings, Values};
use crate::process::{Failure, Heard, Resident};
use crate::source::Error;

const ONE_LINE: &str = "print each reply as JSON on one line, and anything else to standard error";
const IN_TURN: &str = "a persistent command must read one line at a time, as `for line in sys.stdin` does, and flush \
                       each reply with its newline";
/// How long a run's first reply may take before the command is suspected of waiting for the end of its input.
const PATIENCE: Duration = Duration::from_secs(3);
/// How long a process may take to end once its input has.
const GRACE: Duration = Duration::from_secs(2);

/// A process, which answers in turn.
pub struct Worker {
    id: usize,
    process: Resident,
    replies: usize,
    transcript: Arc<Transcript>,
}

impl Runner<'_> {
    pub(super) fn ask_persistent(&self, call: &Call, params: &Values, out_dir: &Path) -> Result<Findings, Fault> {
        let transcript = &call.basis.transcript;
        let (answer, crowded_out) = self.pool.lend(transcript.id, |place| {
            let answer = ask(place, call, params, out_dir);
            if let Some(worker) = place {
                call.basis.await_audit(self.cache);
                transcript.note(worker.id, params, answer.as_ref().ok(), out_dir);
            }
            answer
        });
        dismiss(crowded_out);
        answer.and_then(|findings| transcript.take_fault().map_or(Ok(findings), |error| Err(error.into())))
    }
}

/// Asks the worker in `place`, or a new one, and leaves it there if it can go on.
pub fn ask(place: &mut Option<Worker>, call: &Call, params: &Values, out_dir: &Path) -> Result<Findings, Fault> {
    let (began, timeout) = (Instant::now(), call.run.timeout);
    let is_only_frame = call.run.controls.is_empty();
    let mut worker = place.take().map_or_else(|| Worker::start(call, out_dir), Ok)?;
    worker.check_silence(call)?;
    worker.process.send(call.request(params, out_dir));
    let patience = match (is_only_frame, worker.transcript.has_replies()) {
        (true, _) => Duration::ZERO,
        (false, true) => timeout,
        (false, false) => PATIENCE.min(timeout / 4),
    };
    let mut heard = worker.hear(patience);
    // This harms no command but for the cost of a start, and makes one answer that would otherwise wait for ever.
    let hangs_up = patience < timeout && matches!(heard, Err(Failure::TimedOut { .. }));
    if hangs_up {
        worker.process.hang_up();
        heard = worker.hear(timeout - patience);
    }
    let answer = match heard.map_err(|failure| explain(&failure, call))? {
        Heard::Line { line, stderr } => worker.read(call, &line, &stderr, out_dir),
        Heard::OpenLine => return Err(open_line().into()),
        Heard::End(ended) if ended.status.success() && worker.replies == 1 => return Err(no_loop().into()),
        // What ended it may have been an earlier request, so only a new process can tell what this setting does.
        Heard::End(_) if worker.replies > 0 => return ask(place, call, params, out_dir),
        Heard::End(ended) => {
            let findings = call.conclude(ended, out_dir)?;
            return if is_only_frame { Ok(findings) } else { Err(no_loop().into()) };
        }
    };
    if matches!(answer, Err(Fault::Failed(_))) {
        return answer;
    }
    if hangs_up {
        let took = began.elapsed();
        dismiss([worker]);
        *place = if is_only_frame { None } else { Some(Worker::proven(call, params, timeout.min(3 * took))?) };
    } else {
        *place = Some(worker);
    }
    answer
}

impl Worker {
    fn start(call: &Call, out_dir: &Path) -> Result<Self, Error> {
        let mut command = call.command(out_dir);
        command.env("PYTHONUNBUFFERED", "1");
        let process = Resident::start(command, call.limits().max_output).map_err(|failure| call.error(&failure))?;
        Ok(Self { id: new_id(), process, replies: 0, transcript: Arc::clone(&call.basis.transcript) })
    }

    /// One that has answered for `params` within `time`, with its input left open.
    fn proven(call: &Call, params: &Values, time: Duration) -> Result<Self, Fault> {
        let out_dir = scratch()?;
        let mut worker = Self::start(call, out_dir.path())?;
        worker.process.send(call.request(params, out_dir.path()));
        match worker.hear(time) {
            Ok(Heard::Line { .. }) => Ok(Self { replies: 1, ..worker }),
            Ok(Heard::OpenLine) => Err(open_line().into()),
            Ok(Heard::End(ended)) => call.conclude(ended, out_dir.path()).and(Err(no_loop().into())),
            Err(Failure::TimedOut { .. }) => {
                Err(Error::new("the command replies only once its standard input is closed").hint(IN_TURN).into())
            }
            Err(failure) => Err(call.error(&failure).into()),
        }
    }

    fn hear(&mut self, timeout: Duration) -> Result<Heard, Failure> {
        let is_whole = |output: &[u8]| output.starts_with(b"{") && serde_json::from_slice::<IgnoredAny>(output).is_ok();
        self.process.hear(timeout, is_whole)
    }

    fn read(&mut self, call: &Call, line: &[u8], stderr: &str, out_dir: &Path) -> Result<Findings, Fault> {
        self.replies += 1;
        match call.read(line, stderr, out_dir) {
            Err(Fault::Failed(error)) if line.trim_ascii_end().ends_with(b"}") => Err(self.spoil(error)),
            Err(Fault::Failed(error)) => Err(self.spoil(error.hint(ONE_LINE))),
            answer => self.check_silence(call).and(answer),
        }
    }

    /// What a new process prints is judged as its first reply.
    fn check_silence(&mut self, call: &Call) -> Result<(), Fault> {
        if self.replies == 0 {
            return Ok(());
        }
        let surplus = self.process.surplus().map_err(|failure| call.error(&failure))?;
        let error = (!surplus.is_empty()).then(|| unasked(surplus));
        error.map_or(Ok(()), |error| Err(self.spoil(error)))
    }

    /// Replies may be out of step from here back, so none of them can stay in the cache.
    fn spoil(&self, error: Error) -> Fault {
        self.transcript.spoil();
        Fault::Failed(error)
    }
}

/// Lets them end, side by side. Only then is it certain that each printed as many lines as it was sent.
pub fn dismiss(workers: impl IntoIterator<Item = Worker>) {
    let mut workers = Vec::from_iter(workers);
    workers.iter_mut().for_each(|worker| worker.process.hang_up());
    for Worker { process, transcript, .. } in workers {
        let surplus = process.end(GRACE);
        if !surplus.is_empty() {
            transcript.fault(unasked(&surplus));
        }
    }
}

/// A command that has replied before is known to read and flush as it should.
fn explain(failure: &Failure, call: &Call) -> Error {
    match failure {
        Failure::TimedOut { .. } if !call.basis.transcript.has_replies() => {
            call.error(failure).hint(format!("{IN_TURN}; if it needs longer, raise `timeout`"))
        }
        _ => call.error(failure),
    }
}

fn open_line() -> Error {
    let error = Error::new("the command's reply does not end with a newline");
    error.hint("end each reply with one; in Python, print(json.dumps(findings), flush=True)")
}

fn no_loop() -> Error {
    let error = Error::new("the command ended after one reply");
    error.hint("loop over the lines of standard input, as `for line in sys.stdin` does, or remove `persistent`")
}

fn unasked(output: &[u8]) -> Error {
    let excerpt: String =
        String::from_utf8_lossy(output).lines().next().unwrap_or_default().chars().take(120).collect();
    let error = Error::new("the command printed more lines than it was sent requests");
    error.hint(ONE_LINE).note(format!("after a reply came: {excerpt}"))
}
