//! One view at each setting, and the data from which a page shows it.
//!
//! The data is gzipped JSON: `fragments`, each piece of markup once; `frames`, which pieces each setting shows; and
//! `csv`, the numbers of the printed setting. The page only swaps pieces, so it holds no mathematics.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::json;

use super::Drawer;
use super::view::{Subject, View};
use crate::document::{ImageView, Materials, PlotView, Printed, Shown, Table, TableView, unworded};
use crate::figure::{self, Canvas, Drawing, Layout};
use crate::findings::{Findings, Image, Plot, Value, Values};
use crate::project::Run;
use crate::source::Result;

/// How a page writes the parts of a frame that are not SVG.
pub trait Markup: Sync {
    fn command(&self, run: &Run, params: &Values) -> String;
    fn readout(&self, name: &str, value: &Value, shown: &Shown) -> String;
    fn table(&self, table: &Table, printed: &[Printed], materials: &Materials) -> String;
    /// The address that holds the image, in pieces that other frames may share.
    fn image(&self, image: &Image) -> Vec<String>;
}

type Fragment = Arc<str>;

/// What one view shows at one setting.
pub(super) struct Drawn {
    pub stage: Stage,
    readouts: Vec<Fragment>,
    /// Each name from a program that a readout shows, with the position of that readout.
    pub unworded: Vec<(usize, String)>,
}

pub(super) enum Stage {
    Plot {
        panels: Vec<Vec<Fragment>>,
        /// For `tracing.js`, if the figure offers a CSV.
        guide: Option<Fragment>,
        /// The names of the curves that have mostly left the frame.
        pushed_out: Vec<String>,
    },
    Table(Fragment),
    /// No pieces stand for the printed image, which the page has already.
    Image(Vec<Fragment>),
    Refused(String),
}

impl Drawn {
    pub fn refused(reason: &str) -> Self {
        Self::bare(Stage::Refused(reason.to_owned()))
    }

    /// All its fragments.
    fn lists(&self) -> Vec<&[Fragment]> {
        let mut lists = match &self.stage {
            Stage::Plot { panels, guide, .. } => panels.iter().map(Vec::as_slice).chain([guide.as_slice()]).collect(),
            Stage::Table(table) => vec![std::slice::from_ref(table)],
            Stage::Image(parts) => vec![&parts[..]],
            Stage::Refused(_) => Vec::new(),
        };
        lists.push(&self.readouts);
        lists
    }

    fn bare(stage: Stage) -> Self {
        Self { stage, readouts: Vec::new(), unworded: Vec::new() }
    }
}

/// Draws one view, at any setting.
pub(super) struct ViewDrawer<'a> {
    view: &'a View,
    drawer: &'a Drawer<'a>,
    markup: &'a dyn Markup,
    layout: Option<Layout>,
    /// If the figure offers a CSV.
    printed_plot: Option<Plot>,
    printed_image: Vec<String>,
    /// Most fragments recur from frame to frame; only one copy is kept.
    seen: Mutex<HashSet<Fragment>>,
}

impl<'a> ViewDrawer<'a> {
    pub fn new(view: &'a View, drawer: &'a Drawer<'a>, markup: &'a dyn Markup) -> Result<Self> {
        let (mut layout, mut printed_plot, mut printed_image) = (None, None, Vec::new());
        let materials = &drawer.materials;
        match &view.subject {
            Subject::Plot(plots) => {
                let (printed, typesetter) = (drawer.plot(plots, None)?, &materials.typesetter);
                let lay_out = || match plots.room {
                    Some(room) => Canvas::new(room.width, room.height, false).layout(&printed, typesetter),
                    None => Layout::narrowed(&printed, plots.across, typesetter),
                };
                layout = plots.live.then(lay_out).transpose()?;
                printed_plot = plots.room.is_none().then_some(printed);
            }
            Subject::Image(image) => {
                printed_image =
                    markup.image(&image.picture(&materials.findings[&image.run], materials, &view.span)?.image);
            }
            Subject::Table(_) => {}
        }
        Ok(Self { view, drawer, markup, layout, printed_plot, printed_image, seen: Mutex::default() })
    }

    fn keep(&self, markup: &str) -> Fragment {
        let mut seen = self.seen.lock().expect("nothing panics while holding this");
        seen.get(markup).cloned().unwrap_or_else(|| {
            let fragment = Fragment::from(markup);
            seen.insert(Arc::clone(&fragment));
            fragment
        })
    }

    pub fn draw(&self, run: &Run, params: &Values, findings: &Findings) -> Result<Drawn> {
        let stage = match (&self.view.subject, &self.layout) {
            (Subject::Plot(view), Some(layout)) => self.plot(view, layout, findings),
            (Subject::Plot(_), None) => unreachable!("a plot that follows no run has no frames"),
            (Subject::Table(view), _) => self.table(view, findings),
            (Subject::Image(view), _) => Ok(self.image(view, findings)),
        };
        let mut drawn = Drawn::bare(stage.map_err(|error| error.at(&self.view.span))?);
        if matches!(drawn.stage, Stage::Plot { .. } | Stage::Image(_)) {
            for (position, readout) in run.readouts.iter().enumerate() {
                let value = &findings.look_up(&readout.path.value, params).unwrap_or(Value::Null);
                let (name, materials) = (format!("{}.{}", run.name, readout.path.value), &self.drawer.materials);
                let shown = materials.read_out(readout, value).marked(materials.project.decimal_mark);
                drawn.readouts.push(self.keep(&self.markup.readout(&name, value, &shown)));
                drawn.unworded.extend(unworded(readout, value).into_iter().map(|name| (position, name)));
            }
        }
        Ok(drawn)
    }

    fn plot(&self, view: &PlotView, layout: &Layout, findings: &Findings) -> Result<Stage> {
        let plot = match self.drawer.plot(view, Some(findings)) {
            Ok(plot) => plot,
            Err(error) => return Ok(Stage::Refused(error.message().to_owned())),
        };
        let drawing = layout.draw(&plot, &self.drawer.materials.typesetter)?;
        let panels = drawing.panels.iter().map(|panel| panel.parts.iter().map(|part| self.keep(part)).collect());
        Ok(Stage::Plot {
            panels: panels.collect(),
            guide: self.printed_plot.as_ref().map(|printed| self.keep(&guide(view, &plot, printed, &drawing))),
            pushed_out: drawing.panels.into_iter().flat_map(|panel| panel.pushed_out).unique().collect(),
        })
    }

    fn table(&self, view: &TableView, findings: &Findings) -> Result<Stage> {
        let Some(data) = findings.tables.get(&view.name) else {
            return Ok(Stage::Refused(format!("run `{}` has no table `{}` at this setting", view.run, view.name)));
        };
        let materials = &self.drawer.materials;
        let mut printed = Vec::new();
        let table = Table::computed(data, view, &self.view.span, materials, &mut printed)?;
        Ok(Stage::Table(self.keep(&self.markup.table(&table, &printed, materials))))
    }

    fn image(&self, view: &ImageView, findings: &Findings) -> Stage {
        match view.picture(findings, &self.drawer.materials, &self.view.span).map(|it| self.markup.image(&it.image)) {
            Ok(pieces) if pieces == self.printed_image => Stage::Image(Vec::new()),
            Ok(pieces) => Stage::Image(pieces.iter().map(|piece| self.keep(piece)).collect()),
            Err(error) => Stage::Refused(error.message().to_owned()),
        }
    }

    /// Each frame comes with the command that reproduces it.
    pub fn encode(&self, frames: &[(&String, &Drawn)]) -> String {
        // The versions of one part stand together, since gzip finds only the likenesses that are near.
        let placed =
            frames.iter().flat_map(|(_, drawn)| drawn.lists().into_iter().enumerate()).flat_map(|(list, parts)| {
                parts.iter().enumerate().map(move |(position, part)| ((list, position), &**part))
            });
        let fragments: IndexSet<&str> = placed.sorted_by_key(|(place, _)| *place).map(|(_, part)| part).collect();
        let number = |part: &Fragment| fragments.get_index_of(&**part);
        let numbers = |parts: &[Fragment]| parts.iter().map(number).collect_vec();
        let describe = |(command, Drawn { stage, readouts, .. }): &(&String, &Drawn)| match stage {
            Stage::Plot { panels, guide, .. } => {
                let (panels, guide) = (panels.iter().map(|it| numbers(it)).collect_vec(), guide.as_ref().map(number));
                json!({ "command": command, "panels": panels, "readouts": numbers(readouts), "guide": guide })
            }
            Stage::Table(table) => json!({ "command": command, "table": number(table) }),
            Stage::Image(parts) => {
                json!({ "command": command, "parts": numbers(parts), "readouts": numbers(readouts) })
            }
            Stage::Refused(reason) => json!({ "command": command, "refused": reason }),
        };
        let frames = frames.iter().map(describe).collect_vec();
        let csv = self.printed_plot.as_ref().map(figure::csv);
        packed(&json!({ "frames": frames, "fragments": fragments, "csv": csv }).to_string())
    }
}

/// JSON with which the page makes the CSV of a frame: how to read each panel, which of its layers hold the very numbers
/// of the printed setting, and the name by which `companion run` gives them all.
fn guide(view: &PlotView, plot: &Plot, printed: &Plot, drawing: &Drawing) -> String {
    let unchanged = |(panel, printed): (&Plot, &Plot)| {
        panel.layers.iter().zip(&printed.layers).positions(|(layer, printed)| layer == printed).collect_vec()
    };
    let unchanged = json!(plot.each_panel().iter().zip(printed.each_panel()).map(unchanged).collect_vec());
    let name = json!(view.plots.iter().find(|(run, _)| *run == view.run).map(|(_, name)| name));
    let panels = drawing.panels.iter().map(|panel| &panel.guide).join(",");
    format!(r#"{{"name":{name},"unchanged":{unchanged},"panels":[{panels}]}}"#)
}

/// Gzipped, in base64.
pub fn packed(data: &str) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    BASE64_STANDARD
        .encode(gzip.write_all(data.as_bytes()).and_then(|()| gzip.finish()).expect("writing to memory cannot fail"))
}
