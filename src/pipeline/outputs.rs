//! Turns drafts into outputs, making only those that differ from the files in place.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use crate::cache::Key;
use crate::draw::{Drawer, Frames};
use crate::html::FrameMarkup;
use crate::progress::Progress;
use crate::publish::{Content, Ledger, Output};
use crate::source::{Diagnostics, Result, all};
use crate::write::Draft;

pub struct Finisher<'a> {
    pub root: &'a Path,
    /// `None` if no file in place may be trusted.
    pub ledger: Option<&'a Ledger>,
    pub drawer: &'a Drawer<'a>,
    pub progress: &'a dyn Progress,
    pub sink: &'a Diagnostics,
}

impl Finisher<'_> {
    /// Each draft comes with whether it is wanted.
    pub fn outputs(&self, drafts: &[(Draft, bool)]) -> Result<Vec<Output>> {
        let mut outputs: Vec<Output> = drafts.par_iter().map(|(draft, wanted)| self.plan(draft, *wanted)).collect();
        // Files with one recipe, such as a PDF and the site's copy of it, are made once.
        let mut unmade: IndexMap<String, Job> = IndexMap::new();
        for (Output { recipe, content, .. }, (draft, _)) in outputs.iter_mut().zip(drafts) {
            if let (Some((key, _)), Content::Made(bytes)) = (recipe, content) {
                unmade.entry(key.to_string()).or_insert((draft, Vec::new())).1.push(bytes);
            }
        }
        // What holds no frames does not wait for them.
        let (without_frames, with_frames): (Vec<_>, Vec<_>) =
            unmade.into_values().partition(|(draft, _)| draft.views.is_empty());
        let views = with_frames.iter().flat_map(|&(draft, _)| &draft.views).collect_vec();
        let made = rayon::join(
            || finish(without_frames, &Frames::default()),
            || finish(with_frames, &self.drawer.frames(views.into_iter(), &FrameMarkup, self.progress, self.sink)?),
        );
        all::<(), ()>([made.0, made.1])?;
        Ok(outputs)
    }

    /// The output of a draft. If it has to be made, it is still empty.
    fn plan(&self, draft: &Draft, wanted: bool) -> Output {
        let frames = draft.views.iter().map(|view| self.drawer.frames_key(view)).collect_vec();
        let recipe = (Key::of("output", &(draft.stamp, frames)), draft.maker.clone());
        let is_current = || {
            draft.warnings_known
                && self.ledger.is_some_and(|ledger| ledger.is_current(self.root, &draft.name, &recipe))
                && draft.views.iter().all(|view| self.drawer.repeat_warnings(view, self.sink))
        };
        let content = match wanted {
            false => Content::Skipped,
            true if is_current() => Content::Current,
            true => Content::Made(Vec::new()),
        };
        Output { name: draft.name.clone(), recipe: Some(recipe), content }
    }
}

/// A draft, and every place that waits for its bytes.
type Job<'a> = (&'a Draft<'a>, Vec<&'a mut Vec<u8>>);

fn finish(jobs: Vec<Job>, frames: &Frames) -> Result<()> {
    let one = |(draft, places): Job| {
        let made = std::iter::repeat_n((draft.finish)(frames)?, places.len());
        places.into_iter().zip(made).for_each(|(place, bytes)| *place = bytes);
        Ok(())
    };
    all(jobs.into_par_iter().with_max_len(1).map(one).collect::<Vec<_>>())
}
