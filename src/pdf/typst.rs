//! Finds the typst CLI, runs it, and translates what it says.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use itertools::Itertools;

use super::install::{PINNED_VERSION, installed_path};
use super::{Manuscript, log};
use crate::cache::{Cache, Key};
use crate::process::{self, Limits};
use crate::project::Project;
use crate::source::{Diagnostics, Error, Result};

pub const ARGUMENTS: [&str; 5] = ["--color=never", "compile", "--ignore-system-fonts", "--font-path=.", "--root=."];

const LIMITS: Limits = Limits { timeout: Duration::from_secs(600), max_output: 1 << 30 };

/// Each note that moves from a full margin to the foot may fill another page's margin. In the end they all move.
const MOST_ATTEMPTS: usize = 8;

const WAY_OUT: &str = "run `companion setup` to install it, or build with `--format html`, which does not need it";

/// The pinned version without its last number, which may differ.
fn series() -> &'static str {
    PINNED_VERSION.rsplit_once('.').map_or(PINNED_VERSION, |(series, _)| series)
}

pub struct Typst {
    pub path: PathBuf,
    /// As `typst --version` gives it.
    pub version: String,
}

impl Typst {
    /// Looks in `$TYPST`, then on PATH, then where `setup` installs.
    pub fn find(cache: &Cache) -> Result<Self> {
        Self::named(cache).unwrap_or_else(|| Self::search(cache).map_err(|absence| Error::new(absence).hint(WAY_OUT)))
    }

    /// What `$TYPST` names, if it is set.
    pub(super) fn named(cache: &Cache) -> Option<Result<Self>> {
        let named = std::env::var_os("TYPST").filter(|named| !named.is_empty())?;
        let problem = match which::which(&named).ok().and_then(|path| Self::at(path, cache)) {
            Some(typst) if typst.is_supported() => return Some(Ok(typst)),
            Some(typst) => format!("which is {}, not typst {}", typst.version, series()),
            None => "which is not a working typst".into(),
        };
        let error = Error::new(format!("$TYPST names {}, {problem}", named.display()));
        Some(Err(error.hint(format!("unset it and {WAY_OUT}"))))
    }

    /// The first that will do, on PATH or where `setup` installs; or else a sentence on what is there instead.
    pub(super) fn search(cache: &Cache) -> std::result::Result<Self, String> {
        let candidates = which::which_all("typst").into_iter().flatten().chain(installed_path());
        let mut others = Vec::new();
        for path in candidates.filter(|path| path.exists()).unique_by(|path| path.canonicalize().ok()) {
            match Self::at(path.clone(), cache) {
                Some(typst) if typst.is_supported() => return Ok(typst),
                Some(typst) if typst.version.starts_with("typst ") => {
                    others.push(format!("{} is {}", path.display(), typst.version));
                }
                _ => others.push(format!("{} is not a working typst", path.display())),
            }
        }
        Err(match others.is_empty() {
            true => format!("PDFs need typst {}, and none was found", series()),
            false => format!("PDFs need typst {}, but {}", series(), others.join(", and ")),
        })
    }

    fn is_supported(&self) -> bool {
        self.version.starts_with(&format!("typst {}.", series()))
    }

    /// Starting typst takes a good part of an unchanged build's time, so its version is remembered.
    fn at(path: PathBuf, cache: &Cache) -> Option<Self> {
        let (path, file) = (std::path::absolute(&path).ok()?, path.metadata().ok()?);
        let key = Key::of("typst", &(path.to_string_lossy(), file.len(), file.modified().ok()?));
        let ask = || {
            let mut command = Command::new(&path);
            command.arg("--version");
            let finished = process::run(command, Vec::new(), LIMITS)?;
            let version = String::from_utf8_lossy(&finished.stdout).trim().to_owned();
            if finished.status.success() { Ok(version) } else { Err(Error::new(finished.stderr)) }
        };
        Some(Self { version: cache.get_or_compute(key, ask).ok()?, path })
    }

    /// `crowded_out` names the margin notes that are to be footnotes.
    fn command(&self, manuscript: &Manuscript, folder: &Path, crowded_out: &str) -> Command {
        let mut command = Command::new(&self.path);
        command
            .current_dir(folder)
            .args(ARGUMENTS)
            .args(manuscript.standard)
            .arg(format!("--creation-timestamp={}", manuscript.created))
            .arg(format!("--jobs={}", rayon::current_num_threads()))
            .arg(format!("--input=crowded-out={crowded_out}"))
            .args(["--format=pdf", "main.typ", "-"])
            .env_remove("TYPST_IGNORE_EMBEDDED_FONTS")
            .env_remove("TYPST_FEATURES");
        command
    }

    /// The PDF, and what typst said while making it, which has been reported.
    pub fn compile(&self, manuscript: &Manuscript, name: &str, sink: &Diagnostics) -> Result<(Vec<u8>, String)> {
        let unwritable = |cause| Error::new(format!("cannot prepare {name} for typst: {cause}"));
        let folder = process::Scratch::new().map_err(unwritable)?;
        manuscript
            .files()
            .try_for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes))
            .map_err(unwritable)?;
        let run = |crowded_out: &str| {
            process::run(self.command(manuscript, folder.path(), crowded_out), Vec::new(), LIMITS)
                .map_err(|error| error.within(format!("typst, making {name}")))
        };
        let (mut finished, mut crowded_out) = (run("")?, String::new());
        for attempt in 1..=MOST_ATTEMPTS {
            let names = log::crowded_notes(&finished.stderr).join(" ");
            if names.is_empty() {
                break;
            }
            crowded_out = if attempt < MOST_ATTEMPTS { format!("{crowded_out} {names}") } else { "all".into() };
            finished = run(&crowded_out)?;
        }
        let errors = manuscript.report(&finished.stderr, sink);
        if finished.status.success() && finished.stdout.starts_with(b"%PDF") {
            return Ok((finished.stdout, finished.stderr));
        }
        let unexplained = Error::new(format!("typst cannot make {name}, and gives no error ({})", finished.status));
        Err(if errors > 0 { Error::reported() } else { process::with_stderr(unexplained, &finished.stderr) })
    }
}

/// The time that a PDF says it was made, in seconds since 1970: never the clock's, so that builds repeat.
pub fn creation_time(project: &Project) -> Result<i64> {
    if let Some(epoch) = std::env::var("SOURCE_DATE_EPOCH").ok().filter(|epoch| !epoch.is_empty()) {
        const YEAR_10000: i64 = 253_402_300_800;
        let seconds = epoch.trim().parse().ok().filter(|seconds| (0..YEAR_10000).contains(seconds));
        return seconds
            .ok_or_else(|| Error::new(format!("SOURCE_DATE_EPOCH is `{epoch}`, not a number of seconds since 1970")));
    }
    let date =
        project.date.as_ref().and_then(|date| humantime::parse_rfc3339(&format!("{}T00:00:00Z", date.value)).ok());
    Ok(date.and_then(|date| date.duration_since(std::time::UNIX_EPOCH).ok()).map_or(0, |since| since.as_secs() as i64))
}
