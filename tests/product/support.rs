//! Scratch projects, and the binary run inside them.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::time::Duration;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// `$COMPANION` can name an optimised binary, for the tests that compute much.
pub fn binary() -> PathBuf {
    let named = std::env::var_os("COMPANION").map(|named| Path::new(REPOSITORY).join(named));
    named.unwrap_or_else(|| env!("CARGO_BIN_EXE_companion").into())
}

/// Keeps a test that runs `setup` where typst is missing from downloading it.
pub const NO_DOWNLOAD: (&str, &str) = ("COMPANION_TYPST_MIRROR", "off");

pub fn companion() -> Command {
    let mut command = Command::new(binary());
    command.envs([NO_DOWNLOAD]);
    command
}

/// What a finished command left behind.
#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0, &[])
    }

    /// Asserts the exit status, and that each of `phrases` was printed.
    #[track_caller]
    pub fn exits(self, status: i32, phrases: &[&str]) -> Self {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, Some(status), "{printed}");
        assert_contains(&printed, phrases);
        self
    }
}

#[track_caller]
pub fn assert_contains(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "missing {phrase:?} in:\n{}", text.chars().take(6000).collect::<String>());
    }
}

/// Waits for something that is bound to happen. The limit only keeps a broken build from hanging the tests.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let mut attempts = (0..3000).map(|_| std::thread::sleep(Duration::from_millis(20)));
    let Some(found) = attempts.find_map(|()| attempt()) else { panic!("never happened: {what}") };
    found
}

#[track_caller]
pub fn send_signal(process: &Child, signal: &str) {
    let kill = format!("kill -s {signal} {}", process.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// A project in a temporary folder.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            scratch.write(name, text);
        }
        scratch
    }

    /// The `parts` of a folder of the repository, without hidden files and outputs.
    pub fn copy_of(folder: &str, parts: &[&str]) -> Self {
        Self::copy(folder, parts, |name| !name.starts_with('.') && !["figures", "report"].contains(&name))
    }

    /// A project in tests/released/, with all its files.
    pub fn released(name: &str) -> Self {
        Self::copy(&format!("tests/released/{name}"), &["."], |_| true)
    }

    fn copy(folder: &str, parts: &[&str], is_copied: fn(&str) -> bool) -> Self {
        let (scratch, folder) = (Self::with(&[]), Path::new(REPOSITORY).join(folder));
        let is_copied = |entry: &walkdir::DirEntry| is_copied(&entry.file_name().to_string_lossy());
        let walk = |part| walkdir::WalkDir::new(folder.join(part)).into_iter().filter_entry(is_copied);
        for file in parts.iter().flat_map(walk).map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(&folder).unwrap().to_str().unwrap();
            scratch.write(name, std::fs::read(file.path()).unwrap());
        }
        scratch
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Replaces `old`, which must be there, in a file.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert_contains(&text, &[old]);
        self.write(name, text.replacen(old, new, 1));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = companion();
        command.arg("-C").arg(self.root()).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }
}
