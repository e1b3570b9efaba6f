//! The LaTeX package, with a PDF of each figure and a file for each table.

use std::sync::Arc;

use itertools::Itertools;

use super::pdf::Compiler;
use super::{Book, Context, Draft, Scope, Writer};
use crate::document::{Edition, PlotView};
use crate::draw::{self, Stills};
use crate::figure::{COLUMN_MM, COLUMN_WIDTH};
use crate::findings::Image;
use crate::latex::{self, PACKAGE, Selection};
use crate::pdf::Manuscript;
use crate::source::{Error, Result, Span};

struct Latex<'a>(Compiler<'a>);

pub fn open<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Latex(Compiler::open(context)?)))
}

/// A project with no chapter has nothing to hide.
fn has_everything(book: &Book) -> bool {
    book.edition == Edition::Full || book.whole.is_empty()
}

/// The pictures that commands and cells drew, by the stems of their files.
fn pictures<'a>(book: &'a Book) -> Vec<(String, &'a Image, &'a Span)> {
    let shown = book.whole.iter().flat_map(|chapter| {
        let stem = |file: &str| file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
        chapter
            .inventory
            .pictures
            .iter()
            .map(move |(file, image)| (stem(file), Arc::as_ref(image), &chapter.title.label.span))
    });
    let runs = book.materials.findings.iter().filter(|_| has_everything(book));
    let drawn = runs.flat_map(|(run, findings)| {
        findings
            .images
            .iter()
            .map(move |(name, image)| (format!("{run}-{name}"), image, &book.materials.project.runs[run].span))
    });
    drawn.chain(shown).unique_by(|(stem, ..)| stem.clone()).collect()
}

impl Writer for Latex<'_> {
    fn check(&self, book: &Book) -> Result<()> {
        let (plots, materials) = (self.plots(book), book.materials);
        plots.iter().for_each(|(view, span)| materials.glyphs.check(draw::characters(view, materials), span));
        let shown = || plots.iter().flat_map(|(view, _)| draw::characters(view, materials)).collect();
        materials.glyphs.refuse_controls()?;
        materials.glyphs.refuse_among(shown, self.0.context.sink)
    }

    /// Those that the chapters show, overlays among them, and for the full edition all others.
    fn plots(&self, book: &Book) -> Vec<(PlotView, Span)> {
        let shown = book.whole.iter().flat_map(|chapter| &chapter.inventory.plots);
        let shown = shown.map(|(view, span)| (PlotView::still(view.plots.clone()), span.clone()));
        let others = book.materials.findings.iter().filter(|_| has_everything(book)).flat_map(|(run, findings)| {
            let span = &book.materials.project.runs[run].span;
            findings.plots.keys().map(move |name| (PlotView::still(vec![(run.clone(), name.clone())]), span.clone()))
        });
        shown.chain(others).unique_by(|(view, _)| view.address()).collect()
    }

    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let materials = book.materials;
        let plots = self.plots(book).into_iter().map(|(view, span)| {
            let svg = &stills[&view].printed.whole;
            let width = Some(svg.width * COLUMN_MM / COLUMN_WIDTH);
            (
                view.address(),
                view.file_stem(),
                Manuscript::of_picture(svg.text.as_bytes(), "svg", width, &span, materials),
            )
        });
        let pictures = pictures(book).into_iter().map(|(stem, image, span)| {
            let is_of_run = |(run, name): &(&str, &str)| {
                materials.findings.get(*run).is_some_and(|it| it.images.contains_key(*name))
            };
            let name =
                stem.split_once('-').filter(is_of_run).map_or(stem.clone(), |(run, name)| format!("{run}.{name}"));
            (name, stem, Manuscript::of_picture(&image.bytes, image.format.extension(), None, span, materials))
        });
        let figures = plots
            .chain(pictures)
            .map(|(name, stem, manuscript)| (name, format!("{stem}.pdf"), manuscript))
            .collect_vec();
        let selection = if has_everything(book) { Selection::ALL } else { Selection::printed_in(&book.whole) };
        let tables = latex::tables(materials, &selection)?;
        let files = figures.iter().map(|(_, file, _)| file).chain(tables.iter().map(|table| &table.file));
        if let Some(file) = files.duplicates_by(|file| file.to_lowercase()).next() {
            return Err(Error::new(format!("two figures or tables would both be written to {file}")).hint("rename one"));
        }

        let listed = figures.iter().map(|(name, file, _)| (name.as_str(), file.as_str()));
        let mut drafts =
            vec![Draft::ready(PACKAGE.into(), Scope::Book, latex::package(materials, &selection, listed, &tables))];
        drafts.extend(tables.into_iter().filter_map(|table| Some(Draft::ready(table.file, Scope::Book, table.text?))));
        drafts
            .extend(figures.into_iter().map(|(_, file, manuscript)| self.0.draft(manuscript, file, Scope::Book, book)));
        Ok(drafts)
    }
}
