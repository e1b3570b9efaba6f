//! Turns drafts into outputs, making only those that differ from the files in place.

use std::path::Path;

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
        let unmade = outputs.iter_mut().zip(drafts).filter_map(|(output, (draft, _))| match &mut output.content {
            Content::Made(bytes) => Some((draft, bytes)),
            _ => None,
        });
        // What holds no frames does not wait for them.
        let (without_frames, with_frames): (Vec<_>, Vec<_>) = unmade.partition(|(draft, _)| draft.views.is_empty());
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

fn finish(drafts: Vec<(&Draft, &mut Vec<u8>)>, frames: &Frames) -> Result<()> {
    let one = |(draft, bytes): (&Draft, &mut Vec<u8>)| (draft.finish)(frames).map(|made| *bytes = made);
    all(drafts.into_par_iter().with_max_len(1).map(one).collect::<Vec<_>>())
}
