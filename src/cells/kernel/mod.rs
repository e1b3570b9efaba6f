//! A Jupyter kernel in a process of its own, reached through sockets in a private folder.

mod find;
mod wire;

use std::fs::File;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tokio::runtime::Runtime;
use zeromq::{DealerSocket, Socket, SocketRecv, SocketSend, SubSocket};

pub use find::Launcher;
pub use wire::Message;
use wire::Signer;

use crate::process::{Family, Scratch, with_stderr};
use crate::source::{Error, Result};

const STARTING_TIME: Duration = Duration::from_secs(120);
/// How often a silent kernel is looked at, to see if it is alive.
const PULSE: Duration = Duration::from_millis(50);
const LOG: &str = "kernel.log";

/// The fields are dropped in this order: the processes end before their folder goes.
pub struct Kernel {
    shell: DealerSocket,
    broadcast: SubSocket,
    runtime: Runtime,
    signer: Signer,
    process: Process,
}

struct Process {
    family: Option<Family>,
    child: Child,
    scratch: Scratch,
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.family.take());
        let _ = self.child.wait();
    }
}

impl Process {
    fn check_alive(&mut self) -> Result<()> {
        let Ok(Some(status)) = self.child.try_wait() else { return Ok(()) };
        let log = std::fs::read(self.scratch.path().join(LOG)).unwrap_or_default();
        Err(with_stderr(Error::new(format!("the kernel died ({status})")), &String::from_utf8_lossy(&log)))
    }
}

fn unreachable_kernel(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot reach the kernel: {cause}"))
}

impl Kernel {
    /// `prepare` may add to the command, given the private folder.
    pub fn start(launcher: &Launcher, folder: &Path, prepare: impl FnOnce(&mut Command, &Path)) -> Result<Self> {
        let (scratch, signer) = (crate::runner::scratch()?, Signer::new());
        let (sockets, connection) = (scratch.path().join("socket"), scratch.path().join("connection.json"));
        let settings = json!({
            "transport": "ipc", "ip": sockets, "key": signer.key(), "signature_scheme": "hmac-sha256",
            "shell_port": 1, "iopub_port": 2, "stdin_port": 3, "control_port": 4, "hb_port": 5,
        });
        let mut command = launcher.command(&connection);
        prepare(&mut command, scratch.path());
        let mut spawn = || {
            #[cfg(unix)]
            std::fs::set_permissions(scratch.path(), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            std::fs::write(&connection, settings.to_string())?;
            let log = File::create(scratch.path().join(LOG))?;
            command.current_dir(folder).env("PWD", folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
            Family::spawn(&mut command)
        };
        let (family, child) = spawn().map_err(|cause| Error::new(format!("cannot start the kernel: {cause}")))?;
        let mut process = Process { family: Some(family), child, scratch };

        // The sockets' own retries would add up to a second of waiting.
        let addresses = [1, 2].map(|port| format!("{}-{port}", sockets.display()));
        let deadline = Instant::now() + STARTING_TIME;
        while !addresses.iter().all(|address| Path::new(address).exists()) && Instant::now() < deadline {
            process.check_alive()?;
            std::thread::sleep(PULSE / 10);
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(unreachable_kernel)?;
        let connect = async {
            let (mut shell, mut broadcast) = (DealerSocket::new(), SubSocket::new());
            shell.connect(&format!("ipc://{}", addresses[0])).await?;
            broadcast.connect(&format!("ipc://{}", addresses[1])).await?;
            broadcast.subscribe("").await.map(|()| (shell, broadcast))
        };
        let connected = runtime.block_on(async { tokio::time::timeout_at(deadline.into(), connect).await });
        process.check_alive()?;
        let (shell, broadcast) = connected.map_err(unreachable_kernel)?.map_err(unreachable_kernel)?;
        let mut kernel = Self { shell, broadcast, runtime, signer, process };
        kernel.greet(deadline).map(|()| kernel)
    }

    /// What is broadcast before the subscription takes hold is lost, so this asks until it hears an answer there.
    fn greet(&mut self, deadline: Instant) -> Result<()> {
        while Instant::now() < deadline {
            let id = self.send("kernel_info_request", &json!({}))?;
            let mut is_answered = false;
            while Instant::now() < deadline {
                match self.receive()? {
                    Some(message) if message.kind == "status" => return Ok(()),
                    Some(message) => is_answered |= message.parent == id,
                    None if is_answered => break,
                    None => {}
                }
            }
        }
        Err(Error::new(format!("the kernel did not answer within {} s", STARTING_TIME.as_secs())))
    }

    pub fn folder(&self) -> &Path {
        self.process.scratch.path()
    }

    fn send(&mut self, kind: &str, content: &Json) -> Result<String> {
        let (id, frames) = self.signer.pack(kind, content);
        let sent = self.runtime.block_on(self.shell.send(frames));
        self.process.check_alive().and(sent.map(|()| id).map_err(unreachable_kernel))
    }

    /// The next message on either socket, unless there is none for a moment.
    fn receive(&mut self) -> Result<Option<Message>> {
        let next = async {
            tokio::select! {
                biased;
                Ok(frames) = self.broadcast.recv() => Some(frames),
                Ok(frames) = self.shell.recv() => Some(frames),
                () = tokio::time::sleep(PULSE) => None,
            }
        };
        match self.runtime.block_on(next) {
            Some(frames) => self.signer.unpack(&frames).map(Some),
            None => self.process.check_alive().map(|()| None),
        }
    }

    /// Sends a message, and passes on all that it causes until the kernel is idle again.
    pub fn request(
        &mut self,
        kind: &str,
        content: &Json,
        timeout: Duration,
        mut hear: impl FnMut(Message),
    ) -> Result<()> {
        let (id, deadline) = (self.send(kind, content)?, Instant::now() + timeout);
        let (mut is_idle, mut is_answered) = (false, !kind.ends_with("_request"));
        while !(is_idle && is_answered) {
            if Instant::now() > deadline {
                let error = Error::new(format!("the code timed out after {} s", timeout.as_secs_f64()));
                return Err(error.hint("if it needs longer, raise `timeout` under [cells] in companion.toml"));
            }
            // A widget's state counts whichever request has changed it.
            let is_ours = |message: &Message| message.parent == id || message.kind.starts_with("comm_");
            if let Some(message) = self.receive()?.filter(is_ours) {
                is_idle |= message.content["execution_state"] == "idle";
                is_answered |= message.kind.ends_with("_reply");
                hear(message);
            }
        }
        Ok(())
    }
}
