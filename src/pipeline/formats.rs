//! Which formats a build is concerned with, and their drafts of each edition.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Goal, Options};
use crate::audit::Record;
use crate::document::PlotView;
use crate::draw::Stills;
use crate::project::Project;
use crate::publish::{Owned, REPORT, STUDENT_REPORT};
use crate::source::{Diagnostics, Error, Result, Span, all};
use crate::write::{Book, Context, Draft, FORMATS, Format, LATEX, Scope, Writer};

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

/// The wanted formats, and those whose files in place have to be judged.
pub struct Writers<'a>(Vec<Open<'a>>);

struct Open<'a> {
    folder: &'static str,
    writer: Box<dyn Writer + 'a>,
    wanted: bool,
}

impl<'w> Writers<'w> {
    /// Without `owned`, no file in place matters.
    pub fn open(wanted: &[Format], owned: Option<&Owned>, context: Context<'w>) -> Result<Self> {
        // The notes are always judged, since `report/.outputs` names them whether or not they are made.
        let is_judged = |format: Format, owned: &Owned| match format.folder {
            "" => !context.project.chapters.is_empty(),
            folder => [REPORT, STUDENT_REPORT].iter().any(|edition| owned.has_any_in(&format!("{edition}/{folder}"))),
        };
        let formats = FORMATS.into_iter().filter_map(|format| match wanted.iter().find(|it| it.name == format.name) {
            Some(format) => Some((*format, true)),
            None => owned.is_some_and(|owned| is_judged(format, owned)).then_some((format, false)),
        });
        let open = |(format, wanted): (Format, bool)| {
            Ok(Open { folder: format.folder, writer: (format.open)(Context { wanted, ..context })?, wanted })
        };
        all(formats.map(open)).map(Self)
    }

    fn with<'a>(&'a self, editions: &'a [Book<'a>]) -> Vec<(&'a Open<'w>, &'a Book<'a>)> {
        self.0.iter().cartesian_product(editions).collect()
    }

    /// Reports what a wanted format cannot show.
    pub fn check(&self, editions: &[Book], sink: &Diagnostics) {
        for (open, book) in self.with(editions).into_iter().filter(|(open, book)| open.wanted && book.wanted) {
            sink.accept(open.writer.check(book));
        }
    }

    pub fn plots(&self, editions: &[Book]) -> Vec<(PlotView, Span)> {
        let in_notes = editions.iter().flat_map(|book| &book.whole).flat_map(|chapter| chapter.inventory.plots.clone());
        in_notes.chain(self.with(editions).into_iter().flat_map(|(open, book)| open.writer.plots(book))).collect()
    }

    /// Each draft comes with whether it is wanted. Two chapters may both draft a file that they share.
    pub fn drafts<'a>(
        &'a self,
        editions: &'a [Book<'a>],
        stills: &'a Stills,
        chapter: Option<&str>,
        sink: &Diagnostics,
    ) -> Vec<(Draft<'a>, bool)> {
        let is_chosen = |scope| match (scope, chapter) {
            (_, None) | (Scope::Shared, _) => true,
            (Scope::Chapter(own), Some(chosen)) => own == chosen,
            (Scope::Book, Some(_)) => false,
        };
        let drafts = self.with(editions).into_par_iter().flat_map_iter(|(open, book)| {
            let folder = format!("{}/{}", book.folder(), open.folder);
            sink.accept(open.writer.drafts(book, stills)).into_iter().flatten().map(move |draft| {
                let wanted = open.wanted && book.wanted && is_chosen(draft.scope);
                (draft.within(&folder), wanted)
            })
        });
        let drafts: Vec<_> = drafts.collect();
        drafts.into_iter().sorted_by_key(|(_, wanted)| !wanted).unique_by(|(draft, _)| draft.name.clone()).collect()
    }
}
