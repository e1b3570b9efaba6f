//! Draws what the findings show: each figure as it is printed, and each frame that a control can move it to.

mod film;
mod frames;
mod remarks;
mod stills;
mod view;

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

pub use film::{Markup, packed};
pub use stills::{Sheet, Stills, blank_stills, tell_warnings};
pub use view::{View, image_id, plot_id, table_id};

use crate::cache::{Cache, Key};
use crate::document::{Chapter, Materials, PlotView};
use crate::figure;
use crate::findings::{Findings, Plot};
use crate::project::{Project, RunKind};
use crate::runner::Runner;
use crate::source::{Error, Result};

/// By name, a hash of all that a page can show of each run that has findings.
pub type RunKeys<'a> = HashMap<&'a str, Key>;

pub fn run_keys<'a>(project: &'a Project, findings: &'a IndexMap<String, Findings>, runner: &Runner) -> RunKeys<'a> {
    let key = |(name, findings): (&'a String, &Findings)| {
        let run = &project.runs[name];
        // A script may answer differently when it is run again, and its figures must match the numbers in print.
        let answer = matches!(run.kind, RunKind::Command { .. } | RunKind::Cell).then_some(findings);
        (name.as_str(), Key::of("printed run", &(runner.key(run, &run.params), answer)))
    };
    findings.iter().collect_vec().into_par_iter().map(key).collect()
}

/// Draws figures from findings, and knows what a drawing depends on. Every run must have its findings.
pub struct Drawer<'a> {
    materials: Materials<'a>,
    runner: &'a Runner<'a>,
    cache: &'a Cache,
    run_keys: &'a RunKeys<'a>,
}

impl<'d> Drawer<'d> {
    pub fn new(materials: &Materials<'d>, runner: &'d Runner<'d>, cache: &'d Cache, run_keys: &'d RunKeys<'d>) -> Self {
        Self { materials: materials.branch(), runner, cache, run_keys }
    }

    /// The key of something made from `runs` and from `details`.
    fn key<'a>(&self, kind: &str, runs: impl Iterator<Item = &'a String>, details: &impl Serialize) -> Key {
        let runs = runs.map(|name| self.run_keys[name.as_str()]).collect_vec();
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
pub fn check_characters(chapter: &Chapter, materials: &Materials) {
    for (view, span) in &chapter.inventory.plots {
        materials.glyphs.check(characters(view, materials), span);
    }
}

/// The characters of a figure's labels and titles.
pub fn characters<'a>(view: &'a PlotView, materials: &'a Materials) -> impl Iterator<Item = char> {
    let plots = view.plots.iter().filter_map(|(run, name)| materials.findings.get(run)?.plots.get(name));
    let titles = view.multiples.iter().map(|(title, _)| title.as_str());
    plots.flat_map(figure::texts).chain(titles).flat_map(str::chars)
}
