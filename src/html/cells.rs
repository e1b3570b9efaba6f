//! A cell with controls, and its frames.
//!
//! The frames are gzipped JSON, like a plot's. Each is the markup of the cell's outputs, in pieces.

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::Writer;
use super::controls::{command_line, controls};
use super::frames::moved_value;
use super::pictures::pieces;
use crate::cache::{Cache, Key};
use crate::cells::{Frame, Movement};
use crate::document::{Block, Inline, Materials, MovingCell, frame_blocks};
use crate::draw::{Stills, packed};
use crate::findings::{Findings, Value, ValuePath};
use crate::source::Result;

pub fn frames_id(cell: &MovingCell) -> String {
    format!("frames-{}", cell.key)
}

impl<'a> Writer<'a> {
    pub(super) fn moving_cell(
        &mut self,
        cell: &MovingCell,
        blocks: &'a [Block],
        readouts: &'a [(Vec<Inline>, usize)],
    ) -> Result<()> {
        self.push("<div class=\"stage\"><div class=\"cell-frame\">");
        self.blocks(blocks)?;
        self.push("</div><p class=\"refusal\" role=\"status\"></p></div>");
        self.readouts(readouts, "");
        self.push(controls(&cell.controls, "", self.materials)?);
        Ok(())
    }
}

pub fn frames_key(cell: &MovingCell) -> Key {
    Key::of("frames of a cell", &(env!("COMPANION_PROGRAM"), cell.key))
}

pub fn keep_frames(cell: &MovingCell, materials: &Materials, cache: &Cache) -> Result<()> {
    if cache.get::<String>(frames_key(cell)).is_some() {
        return Ok(());
    }
    let markup = |frame: &Frame| {
        let (blocks, no_stills) = (frame_blocks(cell, &frame.outputs, materials), Stills::new());
        let mut writer = Writer { moved: true, ..Writer::new(materials, &no_stills, &[]) };
        writer.blocks(&blocks).map(|()| writer.out)
    };
    let markups: Vec<String> = cell.movement.frames.par_iter().map(markup).collect::<Result<_>>()?;
    let mut fragments = IndexSet::new();
    let describe = |(index, (frame, markup)): (usize, (&Frame, &String))| {
        let parts = pieces(markup).map(|piece| fragments.insert_full(piece.to_owned()).0).collect_vec();
        let (command, readouts) = of_run(cell, index, frame, materials).unwrap_or_default();
        json!({ "parts": parts, "refused": frame.refusal, "command": command, "readouts": readouts })
    };
    let frames = cell.movement.frames.iter().zip(&markups).enumerate().map(describe).collect_vec();
    cache.keep(frames_key(cell), &packed(&json!({ "frames": frames, "fragments": fragments }).to_string()));
    Ok(())
}

/// If the cell exports values: the command that gives those of a frame, and the markup of each readout.
fn of_run(cell: &MovingCell, index: usize, frame: &Frame, materials: &Materials) -> Option<(String, Vec<String>)> {
    let (run, dials) = (&materials.project.runs[cell.run.as_ref()?], &cell.movement.dials);
    let mut params = run.params.clone();
    for (dial, stop) in dials.iter().zip(Movement::stops(dials, index)) {
        *ValuePath::parse(&dial.name).unwrap_or_else(|| ValuePath::named(&dial.name)).get_mut(&mut params)? =
            dial.stops[stop].0.clone();
    }
    let findings = Findings { values: frame.values.clone(), ..Findings::default() };
    let readouts = cell.readouts.iter().map(|readout| {
        let value = findings.look_up(&readout.path.value, &params).unwrap_or(Value::Null);
        moved_value(
            &format!("{}.{}", run.name, readout.path.value),
            &value,
            &materials.read_out(readout, &value).marked(materials.project.decimal_mark),
        )
    });
    Some((command_line(run, &params), readouts.collect()))
}
