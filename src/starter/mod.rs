//! The small project that `companion new` writes, and the `companion.toml` that `companion init` does.

mod adopt;
mod macros;
mod quarto;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

pub use adopt::{Adopted, adopt};

use crate::source::{Error, Result};

macro_rules! stored {
    ($name:literal) => {
        include_str!(concat!("../../templates/starter/", $name))
    };
}

/// Each file's name and text. None is stored under a hidden name, which git would obey and `cargo package` might skip.
pub const FILES: [(&str, &str); 5] = [
    ("companion.toml", stored!("companion.toml")),
    ("chapters/descent.md", stored!("chapters/descent.md")),
    ("checks/descent.toml", stored!("checks/descent.toml")),
    (".gitignore", stored!("gitignore")),
    (".github/workflows/notes.yml", stored!("workflow.yml")),
];

/// Writes the project into `folder`, which may exist. If anything is in the way, nothing is written.
pub fn create(folder: &Path) -> Result<()> {
    let obstacles = FILES.iter().filter_map(|(name, _)| obstacle(folder, name)).unique().join(", ");
    if !obstacles.is_empty() {
        return Err(Error::new(format!("{} already has {obstacles}", folder.display()))
            .hint("nothing was written; choose another folder, or move what is in the way"));
    }
    FILES.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        write_new(&path, text).map_err(|cause| Error::new(format!("cannot write {}: {cause}", path.display())))
    })
}

/// Whatever already has this name, or is no folder and has the name of one of its folders.
fn obstacle(folder: &Path, name: &'static str) -> Option<&'static str> {
    let is_taken = |part: &&str| folder.join(part).symlink_metadata().is_ok();
    let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
    folders.filter(|part| !folder.join(part).is_dir()).chain([name]).find(is_taken)
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
