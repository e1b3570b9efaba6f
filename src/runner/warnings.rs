//! What the author is told about files that change during a build.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::project::{Run, RunKind, files};
use crate::source::Error;

pub fn disturbed(run: &Run, file: &Path) -> Error {
    let file = files::name(file);
    let message = format!("{file} changed while run `{}` was going, so its results are not cached", run.name);
    run.span.error(message).hint(format!("if the command does not read that file, add \"!{file}\" to its `inputs`"))
}

pub fn fed(run: &Run, file: &Path, writers: &[&str]) -> Error {
    let (name, names) = (files::name(file), writers.iter().map(|name| format!("`{name}`")).join(" or "));
    let message = format!("run `{}` was computed again, since {name} changed while run {names} was going", run.name);
    run.span.error(message).hint(way_out(run, file, writers))
}

pub fn never_at_rest(run: &Run, feeder: Option<(&PathBuf, Vec<&str>)>) -> Error {
    let message = format!("run `{}` gives other findings each time, and other runs keep changing its inputs", run.name);
    run.span.error(message).maybe_hint(feeder.map(|(file, writers)| way_out(run, file, &writers)))
}

fn way_out(run: &Run, file: &Path, writers: &[&str]) -> String {
    let needs = format!("add needs = [\"{}\"]", if let [writer] = writers { writer } else { "THE WRITER" });
    match run.kind {
        RunKind::Command { .. } => {
            let file = files::name(file);
            format!("if it reads {file}, {needs}; if not, add \"!{file}\" to its `inputs`")
        }
        _ => needs,
    }
}

pub fn fed_by_frames(run: &Run, file: &Path, writer: &str) -> Error {
    let message = format!(
        "the frames of run `{}` depend on {}, which the frames of run `{writer}` overwrite",
        run.name,
        files::name(file)
    );
    run.span.error(message).hint(format!("save it in the `out_dir` of `{writer}`, and read it there through `needs`"))
}

pub fn untracked(run: &Run, cause: &Error) -> Error {
    let error = run.span.error(format!("run `{}` is computed in every build: {}", run.name, cause.message()));
    error.hint("name a smaller folder, or set cache = false")
}
