//! Everything that a figure or table can show, computed ahead for each setting of its controls.

use std::collections::BTreeMap;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::Drawer;
use super::film::{Drawn, Markup, ViewDrawer};
use super::remarks::Remarks;
use super::view::View;
use crate::cache::Key;
use crate::process::is_cancelled;
use crate::progress::Progress;
use crate::project::Run;
use crate::runner::Frame;
use crate::source::{Diagnostics, Error, Result, all};

/// What all the views of a run show at one setting.
struct Setting {
    command: String,
    /// Why the run has no findings here.
    refusal: Option<String>,
    views: Vec<Result<Drawn>>,
}

impl Drawer<'_> {
    /// Gives the warnings of frames that have been drawn, without reading them. False if the cache has none such.
    pub fn tell_remarks(&self, view: &View, sink: &Diagnostics) -> bool {
        let tell = |remarks: Remarks| self.followed(view).map(|run| remarks.tell(view, run, sink));
        self.cache.get(self.remarks_key(view)).map(tell).is_some()
    }

    fn remarks_key(&self, view: &View) -> Key {
        Key::of("remarks", &self.frames_key(view))
    }

    pub fn has_frames(&self, view: &View) -> bool {
        self.cache.get::<Remarks>(self.remarks_key(view)).is_some()
            && self.cache.get::<String>(self.frames_key(view)).is_some()
    }

    /// Sees to it that the cache has the frames of `views`. Each frame of a run is computed once for all its views.
    pub fn keep_frames(&self, views: Vec<&View>, markup: &dyn Markup, progress: &dyn Progress) -> Result<()> {
        let distinct = views.into_iter().unique_by(|view| view.id()).collect_vec();
        let mut missing: BTreeMap<Option<&String>, Vec<&View>> = BTreeMap::new();
        for view in distinct.into_par_iter().filter(|view| !self.has_frames(view)).collect::<Vec<_>>() {
            missing.entry(self.followed(view).map(|run| &run.name)).or_default().push(view);
        }
        let groups = missing.into_values().collect_vec();
        let runs = groups.iter().filter_map(|views| self.followed(views[0]));
        progress.begin("Computing frames", runs.map(Run::frame_count).sum());
        let drawn = groups.par_iter().with_max_len(1).map(|views| self.frames_of_run(views, markup, progress));
        all(drawn.collect::<Vec<_>>())
    }

    /// The views all follow the same run, or none.
    fn frames_of_run(&self, views: &[&View], markup: &dyn Markup, progress: &dyn Progress) -> Result<()> {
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
        let store = |(position, drawer): (usize, &ViewDrawer)| {
            let view = views[position];
            let drawn = settings.iter().map(|setting| setting.views[position].as_ref().map_err(Error::clone));
            let drawn = drawn.collect::<Result<Vec<_>>>()?;
            let data = drawer.encode(&settings.iter().map(|it| &it.command).zip(drawn.iter().copied()).collect_vec());
            self.cache.keep(self.frames_key(view), &data);
            let remarks = Remarks::of(settings.iter().map(|setting| &setting.refusal), &drawn, data.len());
            self.cache.keep(self.remarks_key(view), &remarks);
            Ok(())
        };
        all(drawers.par_iter().enumerate().map(store).collect::<Vec<_>>())
    }

    fn setting(&self, run: &Run, index: usize, drawers: &[ViewDrawer], markup: &dyn Markup) -> Result<Setting> {
        if is_cancelled() {
            return Err(Error::reported());
        }
        let params = run.frame(index);
        let frame = (index != run.printed_frame()).then(|| self.runner.frame(run, &params)).transpose()?;
        let command = markup.command(run, &params);
        let findings = match &frame {
            Some(Frame::Refused(reason)) => Err(reason),
            Some(Frame::Computed(computed)) => Ok(&computed.findings),
            None => Ok(&self.materials.findings[&run.name]),
        };
        let draw = |drawer: &ViewDrawer| match findings {
            Ok(findings) => {
                drawer.draw(run, &params, findings).map_err(|error| error.note(format!("in the frame of: {command}")))
            }
            Err(reason) => Ok(Drawn::refused(reason)),
        };
        Ok(Setting { views: drawers.iter().map(draw).collect(), refusal: findings.err().cloned(), command })
    }
}
