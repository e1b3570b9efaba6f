//! The LaTeX package, with a PDF of each figure and a file for each table.

use std::sync::Arc;

use itertools::Itertools;

use super::pdf::Compiler;
use super::{Context, Draft, Leaf, Scope, Share, Volume, Writer};
use crate::cache::Key;
use crate::document::{Edition, PlotView};
use crate::draw::{self, Stills};
use crate::figure::{COLUMN_MM, COLUMN_WIDTH};
use crate::findings::Image;
use crate::latex::{self, PACKAGE, Selection};
use crate::pdf::Manuscript;
use crate::source::{Diagnostics, Error, Result, Span};

struct Latex<'a>(Compiler<'a>);

pub fn open<'a>(context: Context<'a>, _: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    Ok(Box::new(Latex(Compiler::open(context)?)))
}

/// A project with no chapter has nothing to hide.
fn has_everything(volume: &Volume) -> bool {
    volume.book.edition == Edition::Full || volume.leaves.is_empty()
}

/// The pictures that commands and cells drew, by the stems of their files.
fn pictures<'a>(volume: &'a Volume) -> Vec<(String, &'a Image, &'a Span)> {
    let shown = volume.leaves.iter().flat_map(|Leaf { whole, .. }| {
        let stem = |file: &str| file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
        whole
            .inventory
            .pictures
            .iter()
            .map(move |(file, image)| (stem(file), Arc::as_ref(image), &whole.title.label.span))
    });
    let runs = volume.materials.findings.iter().filter(|_| has_everything(volume));
    let drawn = runs.flat_map(|(run, findings)| {
        let span = &volume.materials.project.runs[run].span;
        findings.images.iter().map(move |(name, image)| (format!("{run}-{name}"), image, span))
    });
    drawn.chain(shown).unique_by(|(stem, ..)| stem.clone()).collect()
}

/// Those that the chapters show, overlays among them, and for the full edition all others.
fn plots(volume: &Volume) -> Vec<(PlotView, Span)> {
    let shown = volume.leaves.iter().flat_map(|leaf| &leaf.whole.inventory.plots);
    let shown = shown.map(|(view, span)| (PlotView::still(view.plots.clone()), span.clone()));
    let others = volume.materials.findings.iter().filter(|_| has_everything(volume)).flat_map(|(run, findings)| {
        let span = &volume.materials.project.runs[run].span;
        findings.plots.keys().map(move |name| (PlotView::still(vec![(run.clone(), name.clone())]), span.clone()))
    });
    shown.chain(others).unique_by(|(view, _)| view.address()).collect()
}

fn check_characters(plots: &[(PlotView, Span)], Volume { materials, sink, .. }: &Volume) -> Result<()> {
    plots.iter().for_each(|(view, span)| materials.glyphs.check(draw::characters(view, materials), span));
    let shown = || plots.iter().flat_map(|(view, _)| draw::characters(view, materials)).collect();
    materials.glyphs.refuse_controls()?;
    materials.glyphs.refuse_among(shown, sink)
}

impl Writer for Latex<'_> {
    fn circumstances(&self) -> String {
        self.0.circumstances()
    }

    fn chapter<'a>(&'a self, Leaf { whole, book, .. }: &'a Leaf<'a>, _: &'a Stills) -> Result<(Vec<Draft<'a>>, Share)> {
        let plots = whole.inventory.plots.iter().map(|(view, _)| &view.plots).collect_vec();
        let pictures = whole.inventory.pictures.iter().map(|(file, image)| (file, Key::of_bytes(&image.bytes)));
        let selection = (book.edition == Edition::Student).then(|| Selection::printed_in([*whole].into_iter()));
        Ok((Vec::new(), Share::Stamp(Key::of("latex", &(plots, pictures.collect_vec(), selection)))))
    }

    fn volume<'a>(&'a self, volume: &'a Volume<'a>) -> Result<Option<Vec<Draft<'a>>>> {
        if !volume.is_read() {
            return Ok(None);
        }
        let (Volume { materials, sink, book, .. }, plots) = (volume, plots(volume));
        if self.0.context.wanted && book.wanted {
            check_characters(&plots, volume)?;
        }
        let stills = book.drawer.stills(&plots, sink);
        sink.stop_on_error()?;
        draw::tell_warnings(&stills, &plots, sink);
        let plots = plots.into_iter().map(|(view, span)| {
            let svg = &stills[&view].printed.whole;
            let width = Some(svg.width * COLUMN_MM / COLUMN_WIDTH);
            (
                view.address(),
                view.file_stem(),
                Manuscript::of_picture(svg.text.as_bytes(), "svg", width, &span, materials),
            )
        });
        let pictures = pictures(volume).into_iter().map(|(stem, image, span)| {
            let is_of_run = |(run, name): &(&str, &str)| {
                materials.findings.get(run).is_some_and(|it| it.images.contains_key(*name))
            };
            let name =
                stem.split_once('-').filter(is_of_run).map_or(stem.clone(), |(run, name)| format!("{run}.{name}"));
            (name, stem, Manuscript::of_picture(&image.bytes, image.format.extension(), None, span, materials))
        });
        let figures = plots
            .chain(pictures)
            .map(|(name, stem, manuscript)| (name, format!("{stem}.pdf"), manuscript))
            .collect_vec();
        let chapters = volume.leaves.iter().map(|leaf| leaf.whole);
        let selection = if has_everything(volume) { Selection::ALL } else { Selection::printed_in(chapters) };
        let tables = latex::tables(materials, &selection)?;
        let files = figures.iter().map(|(_, file, _)| file).chain(tables.iter().map(|table| &table.file));
        if let Some(file) = files.duplicates_by(|file| file.to_lowercase()).next() {
            return Err(Error::new(format!("two figures or tables would both be written to {file}")).hint("rename one"));
        }

        let listed = figures.iter().map(|(name, file, _)| (name.as_str(), file.as_str()));
        let mut drafts =
            vec![Draft::ready(PACKAGE.into(), Scope::Book, latex::package(materials, &selection, listed, &tables))];
        drafts.extend(tables.into_iter().filter_map(|table| Some(Draft::ready(table.file, Scope::Book, table.text?))));
        drafts.extend(
            figures.into_iter().map(|(_, file, manuscript)| self.0.draft(manuscript, file, Scope::Book, *book, sink)),
        );
        Ok(Some(drafts))
    }
}
