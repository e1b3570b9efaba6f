//! Which formats a build is concerned with.

use super::{Goal, Options};
use crate::audit::Record;
use crate::document::Edition;
use crate::project::Project;
use crate::publish::{Ledger, Owned, REPORT, STUDENT_REPORT};
use crate::source::{Diagnostics, Error, Result, all};
use crate::write::{Context, FORMATS, Format, LATEX, Writer};

pub fn wanted(options: &Options, project: &Project) -> Result<Vec<Format>> {
    let mut wanted = match options.formats.is_empty() {
        true => FORMATS.into_iter().filter(|format| project.formats.contains(&format.name)).collect(),
        false => options.formats.clone(),
    };
    wanted.retain(|format| !project.chapters.is_empty() || format.name == LATEX.name);
    if wanted.is_empty() {
        let hint =
            "list a chapter under `chapters` in companion.toml, or set `formats = [\"latex\"]`, which needs none";
        return Err(Error::new("there is nothing to build").hint(hint));
    }
    Ok(wanted)
}

/// Whether numbers.json lists the values of the LaTeX package: so long as the project has one, whatever this build makes.
pub fn records_latex(options: &Options, project: &Project, wanted: &[Format], owned: &Owned) -> bool {
    let is_in_place = match options.goal {
        Goal::Compare => Record::lists_latex(&project.root),
        _ => owned.has_any_in(&format!("{REPORT}/{}", LATEX.folder)),
    };
    is_in_place || project.formats.contains(&LATEX.name) || wanted.iter().any(|format| format.name == LATEX.name)
}

/// The wanted formats, and those whose files in place have to be judged; each with whether it is wanted.
pub fn concerned(wanted: &[Format], project: &Project, owned: Option<&Owned>) -> Vec<(Format, bool)> {
    // The notes are always judged, since `report/.outputs` names them whether or not they are made.
    let is_judged = |format: Format, owned: &Owned| match format.folder {
        "" => !project.chapters.is_empty(),
        folder => [REPORT, STUDENT_REPORT].iter().any(|edition| owned.has_any_in(&format!("{edition}/{folder}"))),
    };
    let concern = |format: Format| match wanted.iter().find(|it| it.name == format.name) {
        Some(format) => Some((*format, true)),
        None => owned.is_some_and(|owned| is_judged(format, owned)).then_some((format, false)),
    };
    FORMATS.into_iter().filter_map(concern).collect()
}

/// The full edition; then the students', if it is wanted or an earlier one has to be judged.
pub fn editions(options: &Options, ledger: &Ledger) -> Vec<(Edition, bool)> {
    let is_concerned = options.student || ledger.names().any(|name| name.starts_with(&format!("{STUDENT_REPORT}/")));
    [(Edition::Full, true)].into_iter().chain(is_concerned.then_some((Edition::Student, options.student))).collect()
}

pub struct Writers<'a>(pub Vec<Open<'a>>);

pub struct Open<'a> {
    pub format: Format,
    pub writer: Box<dyn Writer + 'a>,
    pub wanted: bool,
}

impl Open<'_> {
    /// It ends with a slash.
    pub fn folder(&self, edition: Edition) -> String {
        format!("{}/{}", if edition == Edition::Student { STUDENT_REPORT } else { REPORT }, self.format.folder)
    }
}

impl<'w> Writers<'w> {
    pub fn open(formats: &[(Format, bool)], context: Context<'w>, sink: &Diagnostics) -> Result<Self> {
        let open = |&(format, wanted): &(Format, bool)| {
            Ok(Open { format, writer: (format.open)(Context { wanted, ..context }, sink)?, wanted })
        };
        all(formats.iter().map(open)).map(Self)
    }

    pub fn borrow(&self) -> bool {
        self.0.iter().any(|open| open.writer.borrows())
    }
}
