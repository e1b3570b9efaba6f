//! A cell at every setting of its sliders. Each frame starts from the variables that the printed one started from.

use std::sync::Arc;

use itertools::Itertools;

use super::collect::{Collector, describe, size};
use super::literal::substituted;
use super::output::{Dial, Frame, Movement, Output};
use super::session::Session;
use super::{Performed, Step};
use crate::findings::{Findings, Value};
use crate::project::{Control, Run};
use crate::source::{Error, Result};

const MAX_FRAMES_BYTES: usize = 512 << 20;

impl Session<'_> {
    pub fn slide(&mut self, step: &Step, run: &Run) -> Result<Performed> {
        self.tell("save", &["steady"])?;
        let mut printed = self.cell(step, &step.code)?;
        let data = self.ask("fingerprints", &[])?;
        let frame = Frame { outputs: printed.outputs, values: printed.findings.values.clone(), refusal: None };
        self.check_repeats(step, &frame, &data)?;

        let mut frames = Frames::default();
        for index in 0..run.frame_count() {
            let code = substituted(&step.code, &step.literals, &run.frame(index), &self.script.language);
            let moved = if index == run.printed_frame() { Ok(frame.clone()) } else { self.moved(step, &code) };
            frames.push(moved.map_err(|error| error.note(format!("at {}", setting(&dials(run), index))))?)?;
        }
        // Later cells see what this leaves.
        self.tell("restore", &[])?;
        self.check_repeats(step, &frame, &data)?;
        self.tell("save", &[])?;

        if frames.list.iter().all_equal() {
            printed.warnings.push("this cell shows the same at every setting of its sliders".into());
        }
        Ok(Performed { outputs: vec![frames.finish(dials(run), &mut printed.warnings)], ..printed })
    }

    fn moved(&mut self, step: &Step, code: &str) -> Result<Frame> {
        self.tell("restore", &[])?;
        let mut frame = frame_of(self.execute(code)?);
        if frame.refusal.is_none() {
            frame.values = self.exports(step)?.values;
        }
        Ok(frame)
    }

    /// Runs the printed setting again, which must give `first` and leave the `data` of earlier cells as it was.
    fn check_repeats(&mut self, step: &Step, first: &Frame, data: &Findings) -> Result<()> {
        let refusal = |cause: &str| step.span().error(format!("this cell cannot have sliders: {cause}"));
        let again = self
            .cell(step, &step.code)
            .map_err(|error| error.note("that is when the cell is run again, for its sliders"))?;
        let now = self.ask("fingerprints", &[])?;
        if let (Some(Value::Map(before)), Some(Value::Map(now))) =
            (data.values.get("variables"), now.values.get("variables"))
            && let Some((name, _)) = before.iter().find(|(name, hash)| now.get(*name) != Some(hash))
        {
            let error = refusal(&format!("it changes `{name}` each time that it is run"));
            return Err(
                error.hint(format!("make `{name}` in this cell, with a seed if it is a generator, or work on a copy"))
            );
        }
        if (Frame { outputs: again.outputs, values: again.findings.values, refusal: None }) != *first {
            let error = refusal("it gives another result when it is run again");
            return Err(error.hint("seed any random generator in this cell, and do not change what the cell reads"));
        }
        Ok(())
    }
}

fn dials(run: &Run) -> Vec<Dial> {
    let dial = |control: &Control| Dial {
        name: control.name.clone(),
        label: control.label.value.clone(),
        kind: control.kind,
        stops: control.stops.iter().map(|stop| (stop.value.clone(), stop.label.clone())).collect(),
        printed: control.printed,
    };
    run.controls.iter().map(dial).collect()
}

fn setting(dials: &[Dial], frame: usize) -> String {
    let stops = dials.iter().zip(Movement::stops(dials, frame));
    stops.map(|(dial, stop)| format!("{} = {}", dial.name, dial.stops[stop].0)).join(", ")
}

pub fn frame_of(shown: Collector) -> Frame {
    match &shown.exception {
        Some(exception) => Frame { refusal: describe(exception).lines().next().map(Into::into), ..Frame::default() },
        None => Frame { outputs: shown.finish().outputs, ..Frame::default() },
    }
}

#[derive(Default)]
pub struct Frames {
    list: Vec<Frame>,
    bytes: usize,
}

impl Frames {
    pub fn push(&mut self, frame: Frame) -> Result<()> {
        self.bytes += frame.outputs.iter().map(size).sum::<usize>();
        self.list.push(frame);
        if self.bytes > MAX_FRAMES_BYTES {
            let error = Error::new(format!("this cell's frames pass the limit of {} MB", MAX_FRAMES_BYTES >> 20));
            return Err(error.hint("use fewer stops, or lower `max_frames` in companion.toml"));
        }
        Ok(())
    }

    pub fn finish(self, dials: Vec<Dial>, warnings: &mut Vec<String>) -> Output {
        let refusals = self.list.iter().enumerate().filter_map(|(index, frame)| Some((index, frame.refusal.as_ref()?)));
        if let refusals @ [(index, reason), ..] = &refusals.collect_vec()[..] {
            let (count, all, first) = (refusals.len(), self.list.len(), setting(&dials, *index));
            warnings.push(format!("this cell fails at {count} of its {all} settings; at {first}: {reason}"));
        }
        Output::Moving(Arc::new(Movement::new(dials, self.list)))
    }
}
