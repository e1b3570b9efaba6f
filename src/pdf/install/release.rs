//! The archives that typst's makers publish: where they are, what they hash to, and the program inside.

use std::env::consts::{ARCH, OS};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use sha2::{Digest, Sha256};
use url::Url;

use super::PINNED_VERSION;
use super::download::{self, Failure, Limits};
use super::proxy::Variables;
use crate::source::{Error, Result};

/// The variable that takes the place of `RELEASES`.
pub const MIRROR: &str = "COMPANION_TYPST_MIRROR";
const RELEASES: &str = "https://github.com/typst/typst/releases/download";

/// The SHA-256 of each target's archive. They change with `PINNED_VERSION`.
const SUMS: [(&str, &str); 4] = [
    ("x86_64-unknown-linux-musl", "a6d077d0a95eed5a2eba715b2dae06be954f624ccbf85758a03f389ded33118c"),
    ("aarch64-unknown-linux-musl", "5aa8d74a3d906e60ea12a66ac2f37f8eef1b14cbad7182a745e393a10c23dcee"),
    ("x86_64-apple-darwin", "7f9fdd9584866245de9a79e0add8f9236fae6f40a8a45e2c4771ccc14db4e0fa"),
    ("aarch64-apple-darwin", "48f62ed034aa3a7978309579ac6ca00045e2ef0da73114e8af27cfd8e74dc05a"),
];

pub struct Release {
    pub address: Url,
    pub target: &'static str,
    pub sha256: String,
}

impl Release {
    /// None if the mirror is `off`, or if no archive is pinned for this kind of machine.
    pub fn for_this_machine(mirror: Option<&str>) -> Result<Option<Self>> {
        Self::for_machine(ARCH, OS, mirror)
    }

    pub fn for_machine(processor: &str, system: &str, mirror: Option<&str>) -> Result<Option<Self>> {
        let wanted = match system {
            "linux" => format!("{processor}-unknown-linux-musl"),
            "macos" => format!("{processor}-apple-darwin"),
            _ => return Ok(None),
        };
        let pinned = SUMS.into_iter().find(|(target, _)| *target == wanted);
        let Some((target, sha256)) = pinned.filter(|_| mirror != Some("off")) else { return Ok(None) };
        let file = format!("v{PINNED_VERSION}/typst-{target}.tar.xz");
        let Some(mut address) = Url::parse(mirror.unwrap_or(RELEASES)).ok().filter(download::is_web) else {
            return Err(Error::new(format!("${MIRROR} is not an http:// or https:// address"))
                .hint(format!("give the address under which {file} is, or `off`")));
        };
        address.set_path(&format!("{}/{file}", address.path().trim_end_matches('/')));
        Ok(Some(Self { address, target, sha256: sha256.into() }))
    }

    /// Nothing is unpacked, or written to disk, before the sum is known to be right.
    pub fn install(&self, program: &Path, variables: Variables, limits: Limits) -> std::result::Result<(), Failure> {
        let archive = download::fetch(&self.address, variables, limits)?;
        let sha256 = hex::encode(Sha256::digest(&archive));
        if sha256 != self.sha256 {
            return Err(Failure::Faulty(format!(
                "the download is damaged, or is not typst's release\n\
                 the SHA-256 of its {} bytes is {sha256}\nbut should be {}",
                archive.len(),
                self.sha256
            )));
        }
        self.unpack(&archive, program)
            .map_err(|cause| Failure::Faulty(format!("cannot unpack it as {}: {cause}", program.display())))
    }

    fn unpack(&self, archive: &[u8], program: &Path) -> io::Result<()> {
        let wanted = format!("typst-{}/typst", self.target);
        for entry in tar::Archive::new(lzma_rust2::XzReader::new(archive, true)).entries()? {
            let entry = entry?;
            if entry.path()? == Path::new(&wanted) {
                return write_program(entry, program);
            }
        }
        Err(io::Error::other(format!("the archive has no {wanted}")))
    }
}

/// The program gets its name last, so that a build never finds half of one.
fn write_program(mut content: impl Read, path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut content, &mut file)?;
    file.as_file().set_permissions(PermissionsExt::from_mode(0o755))?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
