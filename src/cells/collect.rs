//! Gathers the outputs of one cell or widget from a kernel's messages, or from a notebook, and cuts a flood short.

use serde_json::Value as Json;

use super::output::{Channel, Output, choose, has_kind, joined};
use super::{Performed, terminal};

const MAX_LINES: usize = 500;
const MAX_TEXT_BYTES: usize = 50_000;
const MAX_OUTPUTS: usize = 100;
/// Of one picture, table or piece of Markdown.
const MAX_OUTPUT_BYTES: usize = 16 << 20;

#[derive(Clone, Default)]
pub struct Collector {
    /// Each with the id under which it may be updated.
    outputs: Vec<(Output, Option<String>)>,
    clears_at_next: bool,
    is_flooded: bool,
    /// Whether a picture stands for something that needs JavaScript.
    has_still: bool,
    /// The name and the message of the last exception.
    pub exception: Option<(String, String)>,
}

impl Collector {
    /// `kind` is the type of a message or of a saved output, which have the same fields.
    pub fn take(&mut self, kind: &str, content: &Json) {
        let id = content["transient"]["display_id"].as_str().map(str::to_owned);
        let chosen = || choose(&content["data"], &content["metadata"]);
        if matches!(kind, "stream" | "display_data" | "execute_result" | "error") && self.clears_at_next {
            *self = Self::default();
        }
        match kind {
            "clear_output" if content["wait"] == true => self.clears_at_next = true,
            "clear_output" => *self = Self::default(),
            "stream" if content["name"] == "stderr" => self.stream(Channel::Warnings, &joined(&content["text"])),
            "stream" => self.stream(Channel::Printed, &joined(&content["text"])),
            "display_data" | "execute_result" => {
                let Some(output) = chosen() else { return };
                self.has_still |=
                    matches!(output, Output::Picture { .. }) && has_kind(&content["data"], "application/vnd.");
                self.push(output, id);
            }
            "update_display_data" => {
                let places = self.outputs.iter_mut().filter(|(_, known)| *known == id);
                places.for_each(|(output, _)| *output = chosen().unwrap_or(Output::Markdown(String::new())));
            }
            "error" => self.raise(content),
            _ => {}
        }
    }

    pub fn raise(&mut self, content: &Json) {
        let [name, message] = ["ename", "evalue"].map(|key| terminal::tidy(&joined(&content[key])));
        let exception = (name, message);
        self.push(Output::Text(Channel::Exception, describe(&exception)), None);
        self.exception = Some(exception);
    }

    fn push(&mut self, output: Output, id: Option<String>) {
        // Jupyter shows a figure twice if it is also the cell's value.
        if matches!(output, Output::Picture { .. }) && self.outputs.last().is_some_and(|(last, _)| *last == output) {
            return;
        }
        if self.outputs.len() < MAX_OUTPUTS && size(&output) <= MAX_OUTPUT_BYTES {
            self.outputs.push((output, id));
        } else {
            self.is_flooded = true;
        }
    }

    /// How the two streams interleave depends on timing, so between other outputs each is kept in one piece.
    fn stream(&mut self, channel: Channel, more: &str) {
        let is_stream = |output: &Output| matches!(output, Output::Text(Channel::Printed | Channel::Warnings, _));
        let start = self.outputs.iter().rposition(|(output, _)| !is_stream(output)).map_or(0, |last| last + 1);
        let open = self.outputs[start..].iter_mut().find_map(|(output, _)| match output {
            Output::Text(known, text) if *known == channel => Some(text),
            _ => None,
        });
        match open {
            // Escapes take room that the limit does not count.
            Some(text) if text.len() > 20 * MAX_TEXT_BYTES => self.is_flooded = true,
            Some(text) => terminal::append(text, more),
            None => {
                let mut text = String::new();
                terminal::append(&mut text, more);
                text.truncate(text.floor_char_boundary(MAX_OUTPUT_BYTES));
                self.push(Output::Text(channel, text), None);
                self.outputs[start..].sort_by_key(|(output, _)| matches!(output, Output::Text(Channel::Printed, _)));
            }
        }
    }

    pub fn finish(mut self) -> Performed {
        let (mut lines, mut bytes, mut outputs) = (MAX_LINES, MAX_TEXT_BYTES, Vec::new());
        for (output, _) in self.outputs {
            let Output::Text(channel, text) = output else {
                outputs.push(output);
                continue;
            };
            let mut text = terminal::tidy(&text);
            let kept: usize = text.split_inclusive('\n').take(lines).map(str::len).sum();
            let kept = text.floor_char_boundary(kept.min(bytes));
            (lines, bytes) = (lines - text[..kept].lines().count(), bytes - kept);
            if kept < text.len() {
                self.is_flooded = true;
                text.replace_range(text[..kept].trim_end().len().., "\n[…]");
            }
            outputs.extend((kept > 0).then_some(Output::Text(channel, text)));
        }
        let flood = format!(
            "this cell's output is cut at the limit of {MAX_LINES} lines, {} kB of text, {MAX_OUTPUTS} outputs \
             or {} MB in one",
            MAX_TEXT_BYTES / 1000,
            MAX_OUTPUT_BYTES >> 20
        );
        let still =
            self.has_still.then(|| "an output of this cell needs JavaScript, so it is shown as a still".to_owned());
        Performed {
            outputs,
            warnings: self.is_flooded.then_some(flood).into_iter().chain(still).collect(),
            ..Performed::default()
        }
    }
}

pub fn size(output: &Output) -> usize {
    match output {
        Output::Text(_, text) | Output::Markdown(text) | Output::Html(text) | Output::Picture { data: text, .. } => {
            text.len()
        }
        _ => 0,
    }
}

/// R calls every exception `ERROR`, and says the rest in the message.
pub fn describe((name, message): &(String, String)) -> String {
    match (name.as_str(), message.as_str()) {
        (only, "") | ("ERROR", only) => only.to_owned(),
        _ => format!("{name}: {message}"),
    }
}

/// A notebook cell's `outputs`.
pub fn saved_outputs(outputs: &Json) -> Performed {
    let mut collector = Collector::default();
    for output in outputs.as_array().into_iter().flatten() {
        collector.take(output["output_type"].as_str().unwrap_or_default(), output);
    }
    collector.finish()
}
