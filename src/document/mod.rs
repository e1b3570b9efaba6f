//! From a chapter's source to the one tree that every output is written from.
//!
//! `syntax` reads the Markdown and `template` the tags, before anything has run. `bind` puts in what the runs found,
//! `resolve` numbers and links one edition, and `extract` takes from it the notes, a deck or a sheet.

mod audience;
mod bind;
mod extract;
mod glyphs;
mod materials;
mod passages;
mod printed;
mod readouts;
mod resolve;
mod slide;
mod syntax;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod walk;
mod words;

use itertools::Itertools;
use rayon::prelude::*;

pub use audience::{Audience, Edition, Medium};
pub use bind::{ImageView, MovingCell, MovingImage};
pub use extract::for_medium;
pub use glyphs::STAND_IN;
pub use materials::{Found, Materials};
pub use passages::{Passage, passages};
pub use printed::{Address, DASH, Format, Origin, Piece, Printed, Shown, has_lost_digits};
pub use readouts::{advise_words, unworded};
pub use resolve::{Member, Trace, Unread, resolve};
pub use slide::{Room, SLIDE_WIDTH, Slide, SlideKind};
pub use syntax::{ChapterText, Syntax};
pub use table::{Alignment, Cell, Table, TableView};
pub use tree::*;
pub use walk::{Node, look_through};

use crate::cells::Performances;
use crate::project::Project;
use crate::source::Diagnostics;

/// Adds to the project the runs that the chapters' cells make.
pub fn add_runs<'a>(project: &mut Project, texts: impl Iterator<Item = &'a ChapterText>, sink: &Diagnostics) {
    let steps = texts.flat_map(|text| &text.script).flat_map(|script| &script.steps);
    for run in steps.filter(|step| !step.exports.is_empty()).flat_map(|step| &step.run) {
        sink.accept(project.add_cell(run));
    }
    // After an error, some cell may be missing.
    if sink.stop_on_error().is_ok() {
        sink.accept(project.refuse_references_to_unknown_runs());
    }
}

/// Every chapter that can be read. The runs that its cells make are added to the project.
pub fn parse(project: &mut Project, sink: &Diagnostics) -> Vec<Syntax> {
    let texts: Vec<_> = project.chapters.par_iter().filter_map(|file| ChapterText::read(project, file, sink)).collect();
    add_runs(project, texts.iter(), sink);
    let run_names = project.runs.keys().map(String::as_str).collect_vec();
    texts.into_par_iter().map(|text| Syntax::read(text.into(), &run_names, sink)).collect()
}

/// Each chapter with all its editions' content, not yet numbered. Each comes with its own materials and sink.
pub fn bind(
    chapters: &[(&Syntax, &Materials, &Diagnostics)],
    shared: &Materials,
    cells: &Performances,
) -> Vec<Chapter> {
    let bind = || {
        let words = chapters.iter().flat_map(|(syntax, ..)| syntax.words_in_tags());
        let results = template::Results::new(shared.project, &shared.findings, words);
        let one = |(syntax, materials, sink): &(&Syntax, &Materials, &Diagnostics)| {
            bind::chapter(syntax, materials, &results, cells, sink)
        };
        chapters.par_iter().map(one).collect()
    };
    rayon::join(bind, || shared.bibliography.prepare()).0
}

/// Editions of a book whose chapters have all been parsed; or no chapters, if one of them could not be.
pub fn editions<const N: usize>(
    syntax: &[Syntax],
    editions: [Edition; N],
    materials: &Materials,
    cells: &Performances,
    sink: &Diagnostics,
) -> [Vec<Chapter>; N] {
    let bound = bind(&syntax.iter().map(|syntax| (syntax, materials, sink)).collect_vec(), materials, cells);
    editions.map(|edition| {
        let members = bound.iter().map(|chapter| Member::Read(chapter.clone(), materials, sink)).collect_vec();
        // With a chapter missing, every reference into it would be an error.
        let is_whole = members.len() == materials.project.chapters.len();
        let resolved = is_whole.then(|| resolve(members, edition, materials, sink.stop_on_error().is_err()).ok());
        resolved.flatten().into_iter().flatten().flatten().map(|(chapter, _)| chapter).collect()
    })
}

/// What a cell shows at one setting of its controls, ready for a page.
pub fn frame_blocks(cell: &MovingCell, outputs: &[crate::cells::Output], materials: &Materials) -> Vec<Block> {
    resolve::detached(bind::frame(cell, outputs, materials), &cell.span)
}
