//! Draws what the findings show: each figure as it is printed, and each frame that a control can move it to.

mod film;
mod frames;
mod remarks;
mod stills;
mod view;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

pub use film::{Markup, packed};
pub use frames::Frames;
pub use stills::{Sheet, Stills, blank_stills};
pub use view::{View, image_id, plot_id, table_id};

use crate::cache::{Cache, Key};
use crate::document::{Chapter, Materials, PlotView};
use crate::figure;
use crate::findings::{Findings, Plot};
use crate::project::{Run, RunKind};
use crate::runner::Runner;
use crate::source::{Error, Result};

/// Draws figures from findings, and knows what a drawing depends on. Every run must have its findings.
pub struct Drawer<'a> {
    materials: &'a Materials<'a>,
    runner: &'a Runner<'a>,
    cache: &'a Cache,
    run_keys: BTreeMap<&'a String, Key>,
}

impl<'d> Drawer<'d> {
    pub fn new(materials: &'d Materials<'d>, runner: &'d Runner<'d>, cache: &'d Cache) -> Self {
        let key = |run: &'d Run| {
            // A script may answer differently when it is run again, and its figures must match the numbers in print.
            let answer = matches!(run.kind, RunKind::Command { .. }).then(|| &materials.findings[&run.name]);
            (&run.name, Key::of("printed run", &(runner.key(run, &run.params), answer)))
        };
        Self { materials, runner, cache, run_keys: materials.project.runs.values().map(key).collect() }
    }

    /// The key of something made from `runs` and from `details`.
    fn key<'a>(&self, kind: &str, runs: impl Iterator<Item = &'a String>, details: &impl Serialize) -> Key {
        let runs = runs.map(|name| self.run_keys[name]).collect_vec();
        let macros = self.materials.project.macros.iter().map(|(name, body)| (name, &body.value)).collect_vec();
        Key::of(kind, &(env!("COMPANION_PROGRAM"), runs, macros, self.materials.project.decimal_mark, details))
    }

    /// The view's plots overlaid, with `moved` as the findings of the run that it follows.
    fn plot(&self, view: &PlotView, moved: Option<&Findings>) -> Result<Plot> {
        let find = |(run, name): &(String, String)| {
            let findings = moved.filter(|_| *run == view.run).unwrap_or(&self.materials.findings[run]);
            findings
                .plots
                .get(name)
                .ok_or_else(|| Error::new(format!("run `{run}` has no plot `{name}` at this setting")))
        };
        figure::overlay(&view.plots.iter().map(find).collect::<Result<Vec<_>>>()?)
    }
}

/// Notes the characters of plots that no font has, at the figure that shows them.
pub fn check_characters(chapters: &[Chapter], materials: &Materials) {
    for (view, span) in chapters.iter().flat_map(|chapter| &chapter.inventory.plots) {
        materials.glyphs.check(characters(view, materials), span);
    }
}

/// The characters of a figure's labels and titles.
pub fn characters<'a>(view: &'a PlotView, materials: &'a Materials) -> impl Iterator<Item = char> {
    let plots = view.plots.iter().filter_map(|(run, name)| materials.findings.get(run)?.plots.get(name));
    let titles = view.multiples.iter().map(|(title, _)| title.as_str());
    plots.flat_map(figure::texts).chain(titles).flat_map(str::chars)
}
