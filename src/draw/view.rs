//! The plots, tables and images of a page that come with data: their names, and what their frames depend on.

use itertools::Itertools;

use super::Drawer;
use crate::cache::Key;
use crate::document::{Chapter, ImageView, PlotView, TableView};
use crate::project::{Readout, Run, Stop};
use crate::source::Span;

#[derive(Clone)]
pub struct View {
    pub(super) subject: Subject,
    pub(super) span: Span,
}

#[derive(Clone)]
pub(super) enum Subject {
    Plot(PlotView),
    Table(TableView),
    Image(ImageView),
}

pub fn plot_id(view: &PlotView) -> String {
    let narrowed = if view.across > 1 { format!("-{}", view.across) } else { String::new() };
    format!("frames-{}{narrowed}", Key::of("plot", &(&view.plots, view.live, view.room)))
}

pub fn table_id(view: &TableView) -> String {
    format!("frames-{}", Key::of("table", view))
}

pub fn image_id(view: &ImageView) -> String {
    format!("frames-{}", Key::of("image", view))
}

impl PlotView {
    /// At least one plot, at the printed setting and at the width of the notes.
    pub fn still(plots: Vec<(String, String)>) -> Self {
        let run = plots[0].0.clone();
        Self { plots, run, live: false, multiples: Vec::new(), across: 1, room: None }
    }

    /// A slide offers no downloads, so there only a figure that moves needs any.
    pub fn has_data(&self) -> bool {
        self.live || self.room.is_none()
    }

    /// As the chapter names it: `a.p+b.q`.
    pub fn address(&self) -> String {
        self.plots.iter().map(|(run, name)| format!("{run}.{name}")).join("+")
    }

    /// `a-p+b-q`, to which an extension is added.
    pub fn file_stem(&self) -> String {
        self.plots.iter().map(|(run, name)| format!("{run}-{name}")).join("+")
    }
}

impl View {
    pub fn all_in(chapter: &Chapter) -> impl Iterator<Item = Self> {
        let plots = chapter.inventory.plots.iter().filter(|(view, _)| view.has_data());
        let plots = plots.map(|(view, span)| (Subject::Plot(view.clone()), span));
        let tables = chapter.inventory.live_tables.iter().map(|(view, span)| (Subject::Table(view.clone()), span));
        let images = chapter.inventory.live_images.iter().map(|(view, span)| (Subject::Image(view.clone()), span));
        plots.chain(tables).chain(images).map(|(subject, span)| Self { subject, span: span.clone() })
    }

    /// Names what is shown, not the result, so it is the same in every build.
    pub fn id(&self) -> String {
        match &self.subject {
            Subject::Plot(view) => plot_id(view),
            Subject::Table(view) => table_id(view),
            Subject::Image(view) => image_id(view),
        }
    }
}

impl<'a> Drawer<'a> {
    /// The run whose controls `view` follows.
    pub(super) fn followed(&self, view: &View) -> Option<&'a Run> {
        let name = match &view.subject {
            Subject::Plot(view) => view.live.then_some(&view.run)?,
            Subject::Table(TableView { run, .. }) | Subject::Image(ImageView { run, .. }) => run,
        };
        Some(&self.materials.project.runs[name])
    }

    /// Changes whenever the frames of `view` would.
    pub fn frames_key(&self, view: &View) -> Key {
        let runs = match &view.subject {
            Subject::Plot(view) => view.plots.iter().map(|(run, _)| run).collect(),
            Subject::Table(TableView { run, .. }) | Subject::Image(ImageView { run, .. }) => vec![run],
        };
        let movement = self.followed(view).map(|run| {
            let settings =
                |stop: &Stop| stop.settings.iter().map(|(path, value)| format!("{path}={value}")).collect_vec();
            let stops =
                run.controls.iter().map(|control| (control.printed, control.stops.iter().map(settings).collect_vec()));
            let readouts = run.readouts.iter().map(Readout::manner);
            (stops.collect_vec(), readouts.collect_vec(), self.materials.words.get("no_value"))
        });
        self.key("frames", runs.into_iter(), &(view.id(), movement))
    }
}
