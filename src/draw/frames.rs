//! Everything that a figure or table can show, computed ahead for each setting of its controls.
//!
//! A view's data is gzipped JSON: `fragments`, each piece of markup once; `frames`, which pieces each setting shows;
//! and `csv`. The page only swaps pieces, so it holds no mathematics.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::Drawer;
use super::view::{Subject, View};
use crate::cache::Key;
use crate::document::{Materials, PlotView, Printed, Shown, Table, TableView};
use crate::figure::{self, Canvas, Layout};
use crate::findings::{Findings, Value, Values};
use crate::progress::Progress;
use crate::project::{Run, RunKind};
use crate::runner::Frame;
use crate::source::{Diagnostics, Error, Result, all};

/// How many of a command's failed settings a warning lists.
const MOST_LISTED: usize = 5;

/// How a page writes the parts of a frame that are not SVG.
pub trait Markup: Sync {
    fn command(&self, run: &Run, params: &Values) -> String;
    fn readout(&self, name: &str, value: &Value, shown: &Shown) -> String;
    fn table(&self, table: &Table, printed: &[Printed], materials: &Materials) -> String;
}

/// The encoded data of each view, by id.
#[derive(Default)]
pub struct Frames(BTreeMap<String, String>);

impl Frames {
    pub fn of(&self, view: &View) -> &str {
        &self.0[&view.id()]
    }
}

/// The index of each frame that a run refused, with the reason.
type Refusals = Vec<(usize, String)>;

impl Drawer<'_> {
    /// Gives the warnings of frames that an earlier build drew, without reading them. False if the cache has lost them.
    pub fn repeat_warnings(&self, view: &View, sink: &Diagnostics) -> bool {
        let Some(run) = self.followed(view).filter(|run| may_crash(run)) else { return true };
        self.cache.get(self.refusals_key(view)).map(|refusals| warn_of(run, &refusals, sink)).is_some()
    }

    fn refusals_key(&self, view: &View) -> Key {
        Key::of("refusals", &self.frames_key(view))
    }

    /// Takes what it can from the cache; for the rest, each frame of a run is computed once for all its views.
    pub fn frames<'a>(
        &self,
        views: impl Iterator<Item = &'a View>,
        markup: &dyn Markup,
        progress: &dyn Progress,
        sink: &Diagnostics,
    ) -> Result<Frames> {
        let mut encoded = BTreeMap::new();
        let mut missing: BTreeMap<Option<&String>, Vec<&View>> = BTreeMap::new();
        for view in views.unique_by(|view| view.id()) {
            match self.cache.get(self.frames_key(view)).filter(|_| self.repeat_warnings(view, sink)) {
                Some(data) => drop(encoded.insert(view.id(), data)),
                None => missing.entry(self.followed(view).map(|run| &run.name)).or_default().push(view),
            }
        }
        let groups = missing.into_values().collect_vec();
        let runs = groups.iter().filter_map(|views| self.followed(views[0]));
        progress.begin("Computing frames", runs.map(Run::frame_count).sum());
        let drawn = groups.par_iter().with_max_len(1).map(|views| self.frames_of_run(views, markup, progress, sink));
        encoded.extend(all::<_, Vec<_>>(drawn.collect::<Vec<_>>())?.into_iter().flatten());
        Ok(Frames(encoded))
    }

    /// The id and data of each of `views`, which all follow the same run, or none.
    fn frames_of_run(
        &self,
        views: &[&View],
        markup: &dyn Markup,
        progress: &dyn Progress,
        sink: &Diagnostics,
    ) -> Result<Vec<(String, String)>> {
        let drawers: Vec<_> = all(views.iter().map(|view| ViewDrawer::new(view, self, markup)))?;
        let run = self.followed(views[0]);
        let mut settings = Vec::new();
        if let Some(run) = run {
            let draw = |index| self.setting(run, index, &drawers, markup).inspect(|_| progress.advance(&run.name));
            // A run that hangs would hang at every setting, so no more are started after an error. The error shown is
            // that of the first setting, whichever thread is quickest.
            let drawn = Mutex::new(BTreeMap::new());
            let keep = |index, setting| drawn.lock().expect("nothing panics while holding this").insert(index, setting);
            let indices = (0..run.frame_count()).into_par_iter().with_max_len(1);
            let failure = indices.find_map_first(|index| draw(index).map(|setting| keep(index, setting)).err());
            failure.map_or(Ok(()), Err)?;
            settings.extend(drawn.into_inner().expect("nothing panics while holding this").into_values());
        }
        let refusals: Refusals = settings
            .iter()
            .enumerate()
            .filter_map(|(index, setting)| Some((index, setting.refusal.clone()?)))
            .collect();
        let crashing = run.filter(|run| may_crash(run)).inspect(|run| warn_of(run, &refusals, sink));
        let store = |(position, drawer): (usize, &ViewDrawer)| {
            let frames = settings.iter().map(|setting| {
                setting.views[position].as_ref().map(|drawn| (&setting.command, drawn)).map_err(Error::clone)
            });
            let data = encode(frames.collect::<Result<_>>()?, drawer.csv.as_deref());
            self.cache.put(self.frames_key(drawer.view), &data);
            if crashing.is_some() {
                self.cache.put(self.refusals_key(drawer.view), &refusals);
            }
            Ok((drawer.view.id(), data))
        };
        all(drawers.par_iter().enumerate().map(store).collect::<Vec<_>>())
    }

    fn setting(&self, run: &Run, index: usize, drawers: &[ViewDrawer], markup: &dyn Markup) -> Result<Setting> {
        let params = run.frame(index);
        let frame = (index != run.printed_frame()).then(|| self.runner.frame(run, &params)).transpose()?;
        let command = markup.command(run, &params);
        let findings = match &frame {
            Some(Frame::Refused(reason)) => Err(reason),
            Some(Frame::Computed(computed)) => Ok(&computed.findings),
            None => Ok(&self.materials.findings[&run.name]),
        };
        let draw = |drawer: &ViewDrawer| match findings {
            Ok(findings) => drawer
                .draw(run, &params, findings)
                .map_err(|error| error.at(&drawer.view.span).note(format!("in the frame of: {command}"))),
            Err(reason) => Ok(Drawn::Refused(reason.clone())),
        };
        Ok(Setting { views: drawers.iter().map(draw).collect(), refusal: findings.err().cloned(), command })
    }
}

/// A built-in experiment refuses a setting on purpose. A script that crashed looks like one that refused.
fn may_crash(run: &Run) -> bool {
    matches!(run.kind, RunKind::Command { .. })
}

fn warn_of(run: &Run, refusals: &Refusals, sink: &Diagnostics) {
    if refusals.is_empty() {
        return;
    }
    let message = format!("run `{}` failed at {} of its {} settings", run.name, refusals.len(), run.frame_count());
    let warning = run.span.error(message).hint("the page shows the reason; `--no-cache` tries them again");
    let add_setting = |warning: Error, (index, reason): &(usize, String)| {
        let params = run.frame(*index);
        let moved = params.iter().filter(|(name, value)| !value.same_as(&run.params[*name]));
        warning.note(format!("at {}: {reason}", moved.map(|(name, value)| format!("{name} = {value}")).join(", ")))
    };
    sink.warn(refusals.iter().take(MOST_LISTED).fold(warning, add_setting));
}

type Fragment = Arc<str>;

/// What all the views of a run show at one setting.
struct Setting {
    command: String,
    refusal: Option<String>,
    views: Vec<Result<Drawn>>,
}

/// What one view shows at one setting.
enum Drawn {
    Plot { panels: Vec<Vec<Fragment>>, readouts: Vec<Fragment> },
    Table(Fragment),
    Refused(String),
}

/// Draws one view, at any setting.
struct ViewDrawer<'a> {
    view: &'a View,
    drawer: &'a Drawer<'a>,
    markup: &'a dyn Markup,
    layout: Option<Layout>,
    csv: Option<String>,
    /// Most fragments recur from frame to frame; only one copy is kept.
    seen: Mutex<HashSet<Fragment>>,
}

impl<'a> ViewDrawer<'a> {
    fn new(view: &'a View, drawer: &'a Drawer<'a>, markup: &'a dyn Markup) -> Result<Self> {
        let (mut layout, mut csv) = (None, None);
        if let Subject::Plot(plots) = &view.subject {
            let printed = drawer.plot(plots, None)?;
            let typesetter = &drawer.materials.typesetter;
            let lay_out = || match plots.room {
                Some(room) => Canvas::new(room.width, room.height, false).layout(&printed, typesetter),
                None => Layout::narrowed(&printed, plots.across, typesetter),
            };
            layout = plots.live.then(lay_out).transpose()?;
            csv = plots.room.is_none().then(|| figure::csv(&printed));
        }
        Ok(Self { view, drawer, markup, layout, csv, seen: Mutex::default() })
    }

    fn keep(&self, markup: &str) -> Fragment {
        let mut seen = self.seen.lock().expect("nothing panics while holding this");
        seen.get(markup).cloned().unwrap_or_else(|| {
            let fragment = Fragment::from(markup);
            seen.insert(Arc::clone(&fragment));
            fragment
        })
    }

    fn draw(&self, run: &Run, params: &Values, findings: &Findings) -> Result<Drawn> {
        match (&self.view.subject, &self.layout) {
            (Subject::Plot(view), Some(layout)) => self.plot(view, layout, run, params, findings),
            (Subject::Table(view), _) => self.table(view, findings),
            (Subject::Plot(_), None) => unreachable!("a plot that follows no run has no frames"),
        }
    }

    fn plot(&self, view: &PlotView, layout: &Layout, run: &Run, params: &Values, findings: &Findings) -> Result<Drawn> {
        let plot = match self.drawer.plot(view, Some(findings)) {
            Ok(plot) => plot,
            Err(error) => return Ok(Drawn::Refused(error.message().to_owned())),
        };
        let drawing = layout.draw(&plot, &self.drawer.materials.typesetter)?;
        let panels =
            drawing.panels.iter().map(|panel| panel.parts.iter().map(|part| self.keep(part)).collect()).collect();
        let readouts = run.readouts.iter().map(|readout| {
            let value = &findings.look_up(&readout.path.value, params).unwrap_or(Value::Null);
            let name = format!("{}.{}", run.name, readout.path.value);
            self.keep(&self.markup.readout(&name, value, &Shown::of_readout(readout, value)))
        });
        Ok(Drawn::Plot { panels, readouts: readouts.collect() })
    }

    fn table(&self, view: &TableView, findings: &Findings) -> Result<Drawn> {
        let Some(data) = findings.tables.get(&view.name) else {
            return Ok(Drawn::Refused(format!("run `{}` has no table `{}` at this setting", view.run, view.name)));
        };
        let materials = self.drawer.materials;
        let mut printed = Vec::new();
        let table = Table::computed(data, view, &self.view.span, materials, &mut printed)?;
        Ok(Drawn::Table(self.keep(&self.markup.table(&table, &printed, materials))))
    }
}

fn encode<'a>(frames: Vec<(&'a String, &'a Drawn)>, csv: Option<&str>) -> String {
    let mut fragments: IndexSet<&str> = IndexSet::new();
    let mut number = |parts: &'a [Fragment]| parts.iter().map(|part| fragments.insert_full(part).0).collect_vec();
    let describe = |(command, drawn): (&String, &'a Drawn)| match drawn {
        Drawn::Plot { panels, readouts } => {
            let panels = panels.iter().map(|parts| number(parts)).collect_vec();
            json!({ "command": command, "panels": panels, "readouts": number(readouts) })
        }
        Drawn::Table(table) => json!({ "command": command, "table": number(std::slice::from_ref(table))[0] }),
        Drawn::Refused(reason) => json!({ "command": command, "refused": reason }),
    };
    let frames = frames.into_iter().map(describe).collect_vec();
    packed(&json!({ "frames": frames, "fragments": fragments, "csv": csv }).to_string())
}

/// Gzipped, in base64.
pub fn packed(data: &str) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    BASE64_STANDARD
        .encode(gzip.write_all(data.as_bytes()).and_then(|()| gzip.finish()).expect("writing to memory cannot fail"))
}
