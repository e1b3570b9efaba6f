//! A program that stays alive, and answers each line on its standard input with a line on its standard output.

use std::io::{self, Write};
use std::mem::take;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Event, Failure, Family, Finished, LINGER, forward, keep_end};

/// The two pipes are read apart. So after a reply we write this to the program's standard error ourselves, and what
/// comes before it belongs to that reply.
const MARK: u8 = 0;

enum Order {
    Send(Vec<u8>),
    Mark,
}

pub enum Heard {
    Line {
        line: Vec<u8>,
        stderr: String,
    },
    /// It has fallen silent after a whole reply with no end of line.
    OpenLine,
    /// It has ended, with less than a line on its standard output.
    End(Finished),
}

/// Dropping this kills the program and its descendants.
pub struct Resident {
    family: Option<Family>,
    /// Dropping this closes the program's standard input.
    orders: Option<Sender<Order>>,
    events: Receiver<Event>,
    max_output: usize,
    deadline: Instant,
    /// What has not been taken as a line. It never starts with white space, so blank lines are no replies.
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    awaits_mark: bool,
    status: Option<ExitStatus>,
}

impl Resident {
    /// `max_output` is in bytes, for each reply.
    pub fn start(mut command: Command, max_output: usize) -> Result<Self, Failure> {
        let (stderr, mut marks) = io::pipe().map_err(Failure::CannotRun)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(marks.try_clone().map_err(Failure::CannotRun)?);
        let (family, mut child) = Family::spawn(&mut command).map_err(Failure::CannotRun)?;
        let ((sender, events), (orders, to_do)) = (mpsc::sync_channel(16), mpsc::channel());
        let mut stdin = child.stdin.take().expect("it is piped");
        thread::spawn(move || {
            for order in to_do {
                // A program that has closed its end is noticed by what it does next.
                let _ = match order {
                    Order::Send(line) => stdin.write_all(&line),
                    Order::Mark => marks.write_all(&[MARK]),
                };
            }
        });
        forward(child.stdout.take(), sender.clone(), Event::Output);
        forward(Some(stderr), sender.clone(), Event::Diagnostics);
        thread::spawn(move || sender.send(Event::Ended(child.wait())).is_ok());
        Ok(Self {
            family: Some(family),
            orders: Some(orders),
            events,
            max_output,
            deadline: Instant::now(),
            stdout: Vec::new(),
            stderr: Vec::new(),
            awaits_mark: false,
            status: None,
        })
    }

    /// `request` ends its line.
    pub fn send(&self, request: Vec<u8>) {
        self.order(Order::Send(request));
    }

    /// `is_whole` says whether some output lacks nothing but the end of its line. After a timeout the program is still
    /// running, and can be heard again.
    pub fn hear(&mut self, timeout: Duration, is_whole: fn(&[u8]) -> bool) -> Result<Heard, Failure> {
        self.allow(timeout);
        let mut searched = 0;
        loop {
            if let Some(length) = self.stdout[searched..].iter().position(|byte| *byte == b'\n') {
                let rest = self.stdout.split_off(searched + length).trim_ascii_start().to_vec();
                let line = std::mem::replace(&mut self.stdout, rest);
                return Ok(Heard::Line { line, stderr: self.stderr_so_far()? });
            }
            searched = self.stdout.len();
            if self.listen(Instant::now() + LINGER)? {
                continue;
            }
            match self.status {
                Some(status) => {
                    return Ok(Heard::End(Finished { status, stdout: take(&mut self.stdout), stderr: self.stderr() }));
                }
                None if is_whole(&self.stdout) => return Ok(Heard::OpenLine),
                None if Instant::now() >= self.deadline => return Err(Failure::TimedOut { stderr: self.stderr() }),
                None => {}
            }
        }
    }

    /// What it has printed since its last reply, as far as that has arrived. Its standard error until now is dropped.
    pub fn surplus(&mut self) -> Result<&[u8], Failure> {
        // A program that never stops talking must not keep us here.
        for event in self.events.try_iter().take(32).collect::<Vec<_>>() {
            self.absorb(event)?;
        }
        self.stderr.clear();
        Ok(&self.stdout)
    }

    /// Tells it that there are no more requests.
    pub fn hang_up(&mut self) {
        self.orders = None;
    }

    /// Gives it `grace` to end by itself, and returns the start of anything that it printed after its last reply.
    pub fn end(mut self, grace: Duration) -> Vec<u8> {
        self.hang_up();
        self.allow(grace);
        while self.stdout.is_empty() && matches!(self.listen(self.deadline), Ok(true)) {}
        self.stdout
    }

    fn allow(&mut self, time: Duration) {
        self.deadline = Instant::now() + if self.status.is_some() { LINGER } else { time };
    }

    fn order(&self, order: Order) {
        if let Some(orders) = &self.orders {
            let _ = orders.send(order);
        }
    }

    /// Takes in one event. False if none came by `limit` or the deadline, or no more can come.
    fn listen(&mut self, limit: Instant) -> Result<bool, Failure> {
        let left = limit.min(self.deadline).checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout);
        let event = left.and_then(|left| self.events.recv_timeout(left));
        event.map_or(Ok(false), |event| self.absorb(event).map(|()| true))
    }

    fn absorb(&mut self, event: Event) -> Result<(), Failure> {
        match event {
            Event::Output(bytes) if self.stdout.len() + bytes.len() > self.max_output => {
                return Err(Failure::TooMuchOutput);
            }
            Event::Output(bytes) if self.stdout.is_empty() => self.stdout.extend(bytes.trim_ascii_start()),
            Event::Output(bytes) => self.stdout.extend(bytes),
            Event::Diagnostics(mut bytes) => {
                self.awaits_mark &= !bytes.contains(&MARK);
                bytes.retain(|byte| *byte != MARK);
                keep_end(&mut self.stderr, bytes);
            }
            Event::Ended(ended) => {
                self.status = Some(ended.map_err(Failure::CannotRun)?);
                (self.family, self.orders) = (None, None);
                self.deadline = Instant::now() + LINGER;
            }
        }
        Ok(())
    }

    fn stderr_so_far(&mut self) -> Result<String, Failure> {
        self.order(Order::Mark);
        (self.awaits_mark, self.deadline) = (true, Instant::now() + LINGER);
        while self.awaits_mark && self.listen(self.deadline)? {}
        Ok(self.stderr())
    }

    fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr).into_owned()
    }
}
