//! What the author should know about the frames of one view. It is cached without places, and told in every build.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::film::{Drawn, Stage};
use super::view::{Subject, View};
use crate::document::advise_words;
use crate::project::{Run, RunKind};
use crate::source::{Diagnostics, Error, Severity};

/// How many settings a warning lists.
const MOST_LISTED: usize = 5;
/// An image whose frames take more bytes than this makes a page slow to load.
const HEAVY: usize = 10_000_000;

/// The index of a frame, and what is wrong there.
type Fault = (usize, String);

#[derive(Serialize, Deserialize)]
pub(super) struct Remarks {
    /// Where the run has no findings.
    refusals: Vec<Fault>,
    /// Where it has findings, but none that this view can show.
    gaps: Vec<Fault>,
    /// Where most of a curve has left the frame.
    overflows: Vec<Fault>,
    unworded: BTreeSet<(usize, String)>,
    bytes: usize,
}

impl Remarks {
    /// From the run's refusal of each frame, what the view drew there, and the size of its data.
    pub fn of<'a>(refusals: impl Iterator<Item = &'a Option<String>>, drawn: &[&Drawn], bytes: usize) -> Self {
        let unworded = drawn.iter().flat_map(|drawn| drawn.unworded.clone()).collect();
        let mut remarks = Self { refusals: Vec::new(), gaps: Vec::new(), overflows: Vec::new(), unworded, bytes };
        for (index, (refusal, drawn)) in refusals.zip(drawn).enumerate() {
            match (refusal, &drawn.stage) {
                (Some(reason), _) => remarks.refusals.push((index, reason.clone())),
                (None, Stage::Refused(reason)) => remarks.gaps.push((index, reason.clone())),
                (None, Stage::Plot { pushed_out, .. }) if !pushed_out.is_empty() => {
                    remarks.overflows.push((index, pushed_out.iter().map(|name| format!("`{name}`")).join(", ")));
                }
                _ => {}
            }
        }
        remarks
    }

    pub fn tell(&self, view: &View, run: &Run, sink: &Diagnostics) {
        let is_image = matches!(view.subject, Subject::Image(_));
        let share = |faults: &[Fault]| format!("{} of its {} settings", faults.len(), run.frame_count());
        // A built-in experiment refuses a setting on purpose. A script that crashed looks like one that refused.
        if !self.refusals.is_empty() && matches!(run.kind, RunKind::Command { .. }) {
            let warning = run.span.error(format!("run `{}` failed at {}", run.name, share(&self.refusals)));
            let warning = warning.hint("the page shows the reason; `--no-cache` tries them again");
            // Released projects that show only an image never ran these settings.
            sink.add(
                if is_image { Severity::Advice } else { Severity::Warning },
                listing(warning, &self.refusals, run),
            );
        }
        if is_image && !self.gaps.is_empty() {
            let advice = view.span.error(format!("this image cannot be shown at {}", share(&self.gaps)));
            sink.add(Severity::Advice, listing(advice, &self.gaps, run));
        }
        // A slide has the same figure on other axes, and would say much the same again.
        if !self.overflows.is_empty() && matches!(&view.subject, Subject::Plot(plot) if plot.room.is_none()) {
            let advice = view.span.error(format!("most of a curve leaves this figure at {}", share(&self.overflows)));
            let hint = "give the axis a `range` that holds it, or set `may_overflow` on the plot if that is the point";
            sink.add(Severity::Advice, listing(advice.hint(hint), &self.overflows, run));
        }
        if is_image && self.bytes > HEAVY {
            let advice =
                view.span.error(format!("the frames of this image add {} MB to the page", self.bytes / 1_000_000));
            sink.add(
                Severity::Advice,
                advice.hint("save it as SVG or smaller, use fewer stops, or set `sliders=false`"),
            );
        }
        for (position, names) in &self.unworded.iter().chunk_by(|(position, _)| *position) {
            advise_words(&run.readouts[position], names.map(|(_, name)| name.clone()), sink);
        }
    }
}

fn listing(warning: Error, faults: &[Fault], run: &Run) -> Error {
    let add = |warning: Error, (index, fault): &Fault| warning.note(format!("at {}: {fault}", run.setting_of(*index)));
    faults.iter().take(MOST_LISTED).fold(warning, add)
}
