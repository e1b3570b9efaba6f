//! A child process and its descendants, which end together.

use std::collections::BTreeSet;
use std::io;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The leaders of the families that are alive.
static LEADERS: Mutex<BTreeSet<u32>> = Mutex::new(BTreeSet::new());

fn leaders() -> MutexGuard<'static, BTreeSet<u32>> {
    LEADERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program about to end. The lock is never released, so no other child starts, and none is reported as having
/// failed.
pub fn kill_all() {
    let leaders = leaders();
    kill_families(leaders.iter().copied().collect());
    std::mem::forget(leaders);
}

static IS_CANCELLED: AtomicBool = AtomicBool::new(false);

/// Gives up the build that is under way: its children are killed, and no other starts until `resume`.
pub fn cancel() {
    let leaders = leaders();
    IS_CANCELLED.store(true, Ordering::SeqCst);
    kill_families(leaders.iter().copied().collect());
}

pub fn resume() {
    IS_CANCELLED.store(false, Ordering::SeqCst);
}

pub fn is_cancelled() -> bool {
    IS_CANCELLED.load(Ordering::SeqCst)
}

/// Dropping this kills whatever is left of the family.
pub struct Family {
    child: Option<u32>,
    watchdog: Option<Child>,
}

impl Family {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut family = Self { child: None, watchdog: None };
        let mut leaders = leaders();
        if is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let child = family.start(command)?;
        family.child = Some(child.id());
        leaders.extend(family.leaders());
        Ok((family, child))
    }

    /// The child counts as a leader too, because a program such as `timeout` starts a process group of its own.
    fn leaders(&self) -> impl Iterator<Item = u32> {
        self.child.into_iter().chain(self.watchdog.as_ref().map(Child::id))
    }

    /// Starts the child in the process group of a watchdog, which kills the group when its standard input closes.
    /// That happens however this program ends, even by SIGKILL.
    #[cfg(unix)]
    fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        const WATCHDOG: &str = r#"trap '' HUP INT TERM; read child; read end; kill -s KILL -- ${child:+"-$child"} 0"#;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG]).env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let watchdog = self.watchdog.insert(shell.process_group(0).spawn()?);
        let child = command.process_group(watchdog.id().cast_signed()).spawn()?;
        if let Some(pipe) = &mut watchdog.stdin {
            let _ = writeln!(pipe, "{}", child.id());
        }
        Ok(child)
    }

    #[cfg(not(unix))]
    fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        let mut leaders = leaders();
        kill_families(self.leaders().collect());
        for leader in self.leaders() {
            leaders.remove(&leader);
        }
        drop(leaders);
        if let Some(watchdog) = &mut self.watchdog {
            let _ = watchdog.wait();
        }
    }
}

/// All are found before any is killed, since an orphan can no longer be traced to its family.
#[cfg(unix)]
fn kill_families(leaders: Vec<u32>) {
    let mut members = leaders;
    let mut searched = 0;
    while let Some(&member) = members.get(searched) {
        members.extend(children(member));
        searched += 1;
    }
    // Whichever member has left the group leads a group of its own.
    for member in members {
        let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(member.cast_signed()), nix::sys::signal::SIGKILL);
    }
}

/// As Linux lists them; elsewhere there are none.
#[cfg(unix)]
fn children(parent: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| id.parse().ok()).collect()
}

#[cfg(not(unix))]
fn kill_families(leaders: Vec<u32>) {
    for leader in leaders {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &leader.to_string()]).output();
    }
}
