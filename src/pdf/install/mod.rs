//! Installs the pinned typst in the user's cache folder.

mod download;
mod proxy;
mod release;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::download::Failure;
use self::release::Release;
use super::Typst;
use crate::cache::Cache;
use crate::source::{Error, Result};

pub const PINNED_VERSION: &str = "0.15.1";

/// Where a prefix has typst, whichever way installed it.
const PROGRAM: &str = "bin/typst";

fn cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("companion"))
}

fn prefix() -> Option<PathBuf> {
    Some(cache_folder()?.join(format!("typst-{PINNED_VERSION}")))
}

pub fn installed_path() -> Option<PathBuf> {
    Some(prefix()?.join(PROGRAM))
}

/// An environment variable, unless it is blank.
fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// Finds typst, installing it first if there is none of the right version.
pub fn install(say: &dyn Fn(&str)) -> Result<Typst> {
    if let Some(named) = Typst::named(&Cache::disabled()) {
        return named;
    }
    let search = || Typst::search(&Cache::disabled());
    match search() {
        Ok(typst) => return Ok(typst),
        Err(absence) => say(&format!("{absence}.")),
    }
    let (Some(folder), Some(prefix)) = (cache_folder(), prefix()) else {
        return Err(Error::new("there is no home folder to install typst in").hint("set $HOME or $XDG_CACHE_HOME"));
    };
    let _lock = lock(&folder, say).map_err(|cause| Error::new(format!("cannot use {}: {cause}", folder.display())))?;
    for way in [from_conda, from_release, from_source] {
        if let Ok(typst) = search() {
            return Ok(typst);
        }
        // Whatever is there was left by an attempt that did not finish.
        let _ = std::fs::remove_dir_all(&prefix);
        way(&prefix, say)?;
    }
    search().map_err(|absence| {
        Error::new(format!("could not install typst {PINNED_VERSION}"))
            .hint("install it yourself, and put it on PATH or in $TYPST")
            .note(absence)
    })
}

fn lock(folder: &Path, say: &dyn Fn(&str)) -> std::io::Result<File> {
    std::fs::create_dir_all(folder)?;
    let file = File::create(folder.join("lock"))?;
    if file.try_lock().is_err() {
        say("Waiting for another `companion setup`.");
        file.lock()?;
    }
    Ok(file)
}

fn from_conda(prefix: &Path, say: &dyn Fn(&str)) -> Result<()> {
    if let Some(conda) = ["micromamba", "mamba", "conda"].iter().find_map(|name| which::which(name).ok()) {
        say(&format!("Installing typst {PINNED_VERSION} from conda-forge."));
        let create = ["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
        attempt(Command::new(conda).args(create).arg(prefix).arg(format!("typst={PINNED_VERSION}")), say);
    }
    Ok(())
}

/// Only a server that cannot be had leads on to the compiler. Any other fault is for the user to see and to mend.
fn from_release(prefix: &Path, say: &dyn Fn(&str)) -> Result<()> {
    let Some(release) = Release::for_this_machine(variable(release::MIRROR).as_deref())? else { return Ok(()) };
    say(&format!("Downloading {}", download::shown(&release.address)));
    match release.install(&prefix.join(PROGRAM), &variable, download::LIMITS) {
        Ok(()) => Typst::search(&Cache::disabled()).map(drop).map_err(|absence| {
            Error::new(absence).hint("if programs may not run from that folder, set $XDG_CACHE_HOME to another")
        }),
        Err(Failure::Unavailable(reason)) => {
            say(&format!("That did not work: {reason}. ${} can name a mirror.", release::MIRROR));
            Ok(())
        }
        Err(Failure::Faulty(reason)) => Err(Error::new(format!("typst was not installed: {reason}"))
            .hint(format!("try again, or set ${} to another server, or to `off` to compile typst", release::MIRROR))),
    }
}

fn from_source(prefix: &Path, say: &dyn Fn(&str)) -> Result<()> {
    if let Ok(cargo) = which::which("cargo") {
        say(&format!(
            "Compiling typst {PINNED_VERSION} with cargo. This happens once, and takes about 20 minutes on two cores."
        ));
        let install = ["install", "--locked", "typst-cli", "--version", PINNED_VERSION, "--features", "vendor-openssl"];
        attempt(Command::new(cargo).args(install).arg("--root").arg(prefix), say);
    }
    Ok(())
}

fn attempt(installer: &mut Command, say: &dyn Fn(&str)) {
    if !installer.stdout(std::io::stderr()).status().is_ok_and(|status| status.success()) {
        say("That did not work.");
    }
}
