//! Each figure as it is printed: at its run's own setting, and as small multiples if the author asked for them.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Drawer;
use crate::document::{Chapter, PlotView};
use crate::figure::{self, Drawing, Layout};
use crate::source::{Diagnostics, Result, Span, all};

#[derive(Default, Serialize, Deserialize)]
pub struct Svg {
    pub width: f64,
    pub text: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Sheet {
    /// Each panel alone, so that a narrow page can stack them.
    pub panels: Vec<Svg>,
    /// All of them as one file.
    pub whole: Svg,
}

impl From<&Drawing> for Sheet {
    fn from(drawing: &Drawing) -> Self {
        let panels: Vec<Svg> =
            drawing.panels.iter().map(|panel| Svg { width: panel.width, text: panel.svg() }).collect();
        let (width, _) = drawing.size();
        Self { panels, whole: Svg { width, text: drawing.standalone() } }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Still {
    pub printed: Sheet,
    /// The same for a place narrower than the column, if that is where it stands.
    narrowed: Option<Sheet>,
    pub multiples: Option<Sheet>,
    /// In such a place, a file for each panel that is printed, so that they can stand one above another.
    pub stacked: Vec<Svg>,
    warnings: Vec<String>,
}

impl Still {
    pub fn in_text(&self) -> &Sheet {
        self.narrowed.as_ref().unwrap_or(&self.printed)
    }
}

pub type Stills = BTreeMap<PlotView, Still>;

/// An empty still for each plot, with which the text can be written before anything is drawn.
pub fn blank_stills(chapters: &[Chapter]) -> Stills {
    let views = chapters.iter().flat_map(|chapter| &chapter.inventory.plots);
    views.map(|(view, _)| (view.clone(), Still::default())).collect()
}

impl Drawer<'_> {
    /// Draws each plot once, however often it is shown. One that cannot be drawn is reported, and left out.
    pub fn stills<'a>(&self, chapters: impl Iterator<Item = &'a Chapter>, sink: &Diagnostics) -> Stills {
        let views = chapters.flat_map(|chapter| &chapter.inventory.plots).collect_vec();
        let first_shown: BTreeMap<_, _> = views.iter().rev().map(|(view, span)| (&view.plots, span)).collect();
        let still = |(view, span): &(PlotView, Span)| {
            let run = &self.materials.project.runs[&view.run];
            let settings = view.multiples.iter().map(|(_, frame)| run.frame(*frame)).collect_vec();
            let key = self.key("still", view.plots.iter().map(|(run, _)| run), &(view, settings));
            let plot = format!("plot `{}`", view.address());
            let drawn = self.cache.get_or_compute(key, || self.still(view));
            let still = sink.accept(drawn.map_err(|error| error.within(&plot).at(span)))?;
            still.warnings.iter().for_each(|warning| sink.warn(first_shown[&view.plots].error(warning).within(&plot)));
            Some((view.clone(), still))
        };
        let distinct = views.iter().copied().sorted_by_key(|(view, _)| view).dedup_by(|a, b| a.0 == b.0).collect_vec();
        distinct.into_par_iter().with_max_len(1).filter_map(still).collect()
    }

    fn still(&self, view: &PlotView) -> Result<Still> {
        let (typesetter, run) = (&self.materials.typesetter, &self.materials.project.runs[&view.run]);
        let printed = self.plot(view, None)?;
        let drawing = Layout::of(&printed, typesetter)?.draw(&printed, typesetter)?;
        let narrowed = || Layout::narrowed(&printed, view.across, typesetter)?.draw(&printed, typesetter);
        let narrowed = (view.across > 1).then(narrowed).transpose()?;
        let setting = |(title, frame): &(String, usize)| {
            Ok((title.clone(), self.plot(view, Some(&self.runner.run(run, &run.frame(*frame))?.findings))?))
        };
        let settings: Vec<_> = all(view.multiples.par_iter().map(setting).collect::<Vec<_>>())?;
        let multiples =
            (!settings.is_empty()).then(|| figure::multiples(&printed, &settings, typesetter)).transpose()?;
        let stacked = narrowed.iter().flat_map(|narrowed| &multiples.as_ref().unwrap_or(narrowed).panels);
        let alone = |panel: &figure::Panel| Sheet::from(&Drawing { panels: vec![panel.clone()], warnings: Vec::new() });
        Ok(Still {
            stacked: stacked.map(|panel| alone(panel).whole).collect(),
            printed: Sheet::from(&drawing),
            narrowed: narrowed.as_ref().map(Sheet::from),
            multiples: multiples.as_ref().map(Sheet::from),
            warnings: drawing.warnings,
        })
    }
}
