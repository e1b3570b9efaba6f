//! Makes the files that are wanted and differ from those in place, and the frames that they hold.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::writing::{Desk, Job};
use super::{Goal, Halt};
use crate::html::FrameMarkup;
use crate::source::{Diagnostics, Result, all};
use crate::write::Draft;

/// By name, each file that had to be made.
pub type Made = HashMap<String, Vec<u8>>;

impl Desk<'_> {
    pub fn finish(&self, jobs: &[Job]) -> Result<Made, Halt> {
        let session = self.session;
        let chosen =
            jobs.iter().filter(|(draft, chapter)| self.choice.takes(draft.scope, *chapter)).map(|(draft, _)| draft);
        let keep_frames = |drafts: &[&Draft]| {
            session.drawer.keep_frames(
                drafts.iter().flat_map(|draft| &draft.views).collect(),
                &FrameMarkup,
                session.progress,
            )
        };
        if session.options.goal == Goal::Preview {
            return Ok(keep_frames(&chosen.collect_vec()).map(|()| Made::new())?);
        }
        let unheard = Diagnostics::default();
        let is_due = |draft: &&Draft| {
            !(draft.warnings_known
                && session.is_current(&draft.name, &(draft.stamp, draft.maker.clone()))
                && draft.views.iter().all(|view| session.drawer.tell_remarks(view, &unheard)))
        };
        // What holds no frames does not wait for them.
        let (without_frames, with_frames): (Vec<_>, Vec<_>) =
            chosen.unique_by(|draft| &draft.name).filter(is_due).partition(|draft| draft.views.is_empty());
        let made =
            rayon::join(|| make(&without_frames), || keep_frames(&with_frames).and_then(|()| make(&with_frames)));
        match all::<_, Vec<_>>([made.0, made.1]) {
            Err(_) if session.cache.has_lost() && self.written.len() < self.memos.len() => Err(Halt::NeedsEveryChapter),
            made => Ok(made?.into_iter().flatten().collect()),
        }
    }

    /// Gives the chapter's late warnings, and says whether those are all that it has.
    pub fn tell_late(&self, position: usize, jobs: &[Job]) -> bool {
        let (drawer, late) = (&self.session.drawer, &self.resolved.read[&position].late);
        let own = jobs.iter().filter(|(_, chapter)| *chapter == Some(position));
        let mut views = own.flat_map(|(draft, _)| &draft.views).unique_by(|view| view.id());
        // After most edits, a preview finds the frames as they were.
        let is_finished = self.choice.has(position)
            || self.session.options.goal == Goal::Preview && views.clone().all(|view| drawer.has_frames(view));
        let is_told = is_finished && views.all(|view| drawer.tell_remarks(view, late));
        self.sink.extend(late.entries().iter().filter(|_| is_finished));
        is_told
    }
}

/// Files with one stamp, such as a PDF and the site's copy of it, are made once.
fn make(drafts: &[&Draft]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut alike: IndexMap<_, Vec<&Draft>> = IndexMap::new();
    drafts.iter().for_each(|draft| alike.entry(draft.stamp).or_default().push(draft));
    let one = |drafts: Vec<&Draft>| {
        let copies = std::iter::repeat_n((drafts[0].finish)()?, drafts.len());
        Ok(drafts.iter().map(|draft| draft.name.clone()).zip(copies).collect_vec())
    };
    let made = alike.into_values().collect_vec().into_par_iter().with_max_len(1).map(one).collect::<Vec<_>>();
    Ok(all::<_, Vec<_>>(made)?.into_iter().flatten().collect())
}
