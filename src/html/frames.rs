//! The parts of a slider's frame that are HTML.

use super::controls::command_line;
use super::pictures::{frame_address, pieces};
use super::{Writer, attribute, inlines, provenance};
use crate::document::{Materials, Printed, Shown, Table};
use crate::draw::{Markup, Stills};
use crate::findings::{Image, Value, Values};
use crate::project::Run;

pub struct FrameMarkup;

impl Markup for FrameMarkup {
    fn command(&self, run: &Run, params: &Values) -> String {
        command_line(run, params)
    }

    fn readout(&self, name: &str, value: &Value, shown: &Shown) -> String {
        moved_value(name, value, shown)
    }

    fn table(&self, table: &Table, printed: &[Printed], materials: &Materials) -> String {
        let no_stills = Stills::new();
        let mut writer = Writer { moved: true, ..Writer::new(materials, &no_stills, printed) };
        writer.table(table);
        writer.out
    }

    fn image(&self, image: &Image) -> Vec<String> {
        pieces(&frame_address(image)).map(str::to_owned).collect()
    }
}

/// A number at a setting other than the printed one. It has no reference, and carries its own provenance.
pub fn moved_value(name: &str, value: &Value, shown: &Shown) -> String {
    let (name, full, shown) = (attribute(name), provenance::in_full(value), inlines::shown(shown));
    format!(
        "<span class=\"value\" data-name=\"{name}\" data-full=\"{}\" tabindex=\"0\">{shown}</span>",
        attribute(&full)
    )
}
