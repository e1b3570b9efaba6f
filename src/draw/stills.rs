//! Each figure as it is printed: at its run's own setting, and as small multiples if the author asked for them.

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Drawer;
use crate::document::{Chapter, PlotView, Room};
use crate::figure::{self, COLUMN_WIDTH, Canvas, Drawing, Layout};
use crate::runner::Frame;
use crate::source::{Diagnostics, Result, Severity, Span, all};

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

impl Sheet {
    /// In rows no wider than `column`, to be shown `zoom` times as large as it is drawn.
    fn within(drawing: &Drawing, column: f64, zoom: f64) -> Self {
        let panels = drawing.panels.iter().map(|panel| Svg {
            width: if zoom == 1.0 { panel.width } else { (zoom * panel.width).floor() },
            text: panel.svg(),
        });
        Self {
            panels: panels.collect(),
            whole: Svg { width: zoom * drawing.size(column).0, text: drawing.standalone(column) },
        }
    }
}

impl From<&Drawing> for Sheet {
    fn from(drawing: &Drawing) -> Self {
        Self::within(drawing, COLUMN_WIDTH, 1.0)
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
    advice: Vec<String>,
}

impl Still {
    pub fn in_text(&self) -> &Sheet {
        self.narrowed.as_ref().unwrap_or(&self.printed)
    }
}

pub type Stills = BTreeMap<PlotView, Still>;

/// An empty still for each plot, with which the text can be written before anything is drawn.
pub fn blank_stills(chapter: &Chapter) -> Stills {
    chapter.inventory.plots.iter().map(|(view, _)| (view.clone(), Still::default())).collect()
}

/// Gives each plot's warnings where it is first shown among `views`.
pub fn tell_warnings(stills: &Stills, views: &[(PlotView, Span)], sink: &Diagnostics) {
    let first_shown: BTreeMap<_, _> = views.iter().rev().map(|(view, span)| (&view.plots, span)).collect();
    for (view, still) in views.iter().filter_map(|(view, _)| stills.get_key_value(view)) {
        let located = |message| first_shown[&view.plots].error(message).within(format!("plot `{}`", view.address()));
        still.warnings.iter().for_each(|warning| sink.warn(located(warning)));
        still.advice.iter().for_each(|advice| sink.add(Severity::Advice, located(advice)));
    }
}

impl Drawer<'_> {
    /// Draws each plot once, however often it is shown. One that cannot be drawn is reported, and left out.
    pub fn stills(&self, views: &[(PlotView, Span)], sink: &Diagnostics) -> Stills {
        let still = |(view, span): &(PlotView, Span)| {
            let run = &self.materials.project.runs[&view.run];
            let settings = view.multiples.iter().map(|(_, frame)| run.frame(*frame)).collect_vec();
            let key = self.key("still", view.plots.iter().map(|(run, _)| run), &(view, settings));
            let plot = format!("plot `{}`", view.address());
            let drawn = self
                .cache
                .get_or_compute(key, || view.room.map_or_else(|| self.still(view), |room| self.for_slide(view, room)));
            Some((view.clone(), sink.accept(drawn.map_err(|error| error.within(&plot).at(span)))?))
        };
        let distinct = views.iter().sorted_by_key(|(view, _)| view).dedup_by(|a, b| a.0 == b.0).collect_vec();
        distinct.into_par_iter().with_max_len(1).filter_map(still).collect()
    }

    /// The author may not have chosen these settings, so one that has no such plot is passed over.
    fn for_slide(&self, view: &PlotView, room: Room) -> Result<Still> {
        let (typesetter, run) = (&self.materials.typesetter, &self.materials.project.runs[&view.run]);
        let (printed, canvas) =
            (self.plot(view, None)?, Canvas::new(room.width, room.height, !view.multiples.is_empty()));
        let setting = |(title, frame): &(String, usize)| {
            Ok(match self.runner.frame(run, &run.frame(*frame))? {
                Frame::Computed(computed) => {
                    self.plot(view, Some(&computed.findings)).ok().map(|it| (title.clone(), it))
                }
                Frame::Refused(_) => None,
            })
        };
        let settings: Vec<_> = all(view.multiples.par_iter().map(setting).collect::<Vec<_>>())?;
        let (settings, (first, count)) = (settings.into_iter().flatten().collect_vec(), room.panels);
        let drawing = match settings.is_empty() {
            true => canvas.layout(&printed, typesetter)?.draw(&printed, typesetter)?,
            false => canvas.multiples(&printed, &settings, first..first + count, typesetter)?,
        };
        Ok(Still { printed: Sheet::within(&drawing, canvas.width, canvas.zoom), ..Still::default() })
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
            advice: drawing.panels.into_iter().flat_map(|panel| panel.advice).collect(),
            warnings: drawing.warnings,
        })
    }
}
