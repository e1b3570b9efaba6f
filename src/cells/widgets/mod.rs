//! Plays the browser's part for ipywidgets: keeps each widget's state, and moves the controls through their stops.

mod stops;

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::collect::Collector;
use super::output::{Dial, Frame, Movement, Output};
use super::session::Session;
use super::sliders::{Frames, frame_of};
use super::{Performed, Step};
use crate::source::Result;
use stops::Input;

#[derive(Default)]
pub struct Widgets {
    states: HashMap<String, Json>,
    /// What each `Output` widget shows.
    screens: HashMap<String, Collector>,
    /// The `Output` widgets that take what a request shows, each with that request's id. The innermost is last.
    capturing: IndexMap<String, String>,
}

/// The widgets that are shown together, by their ids.
#[derive(Default)]
struct Panel {
    inputs: Vec<(String, Input)>,
    screens: Vec<String>,
    /// The button of `interact_manual`.
    button: Option<String>,
    /// Whether it has a widget that cannot be set ahead of time, such as a box for text.
    has_others: bool,
    has_progress_bar: bool,
}

impl Widgets {
    pub fn hear(&mut self, content: &Json) {
        let (Some(id), Some(changes)) = (content["comm_id"].as_str(), content["data"]["state"].as_object()) else {
            return;
        };
        let state = self.states.entry(id.to_owned()).or_insert_with(|| json!({}));
        changes.iter().for_each(|(key, value)| state[key] = value.clone());
        match changes.get("msg_id").and_then(Json::as_str) {
            Some("") => drop(self.capturing.shift_remove(id)),
            Some(request) => drop(self.capturing.insert(id.to_owned(), request.to_owned())),
            None => {}
        }
        if let Some(outputs) = changes.get("outputs").and_then(Json::as_array) {
            let mut screen = Collector::default();
            outputs.iter().for_each(|output| screen.take(output["output_type"].as_str().unwrap_or_default(), output));
            self.screens.insert(id.to_owned(), screen);
        }
    }

    pub fn capturing(&mut self, request: &str) -> Option<&mut Collector> {
        let (id, _) = self.capturing.iter().rfind(|(_, taken)| *taken == request)?;
        Some(self.screens.entry(id.clone()).or_default())
    }

    fn gather(&self, id: &str, panel: &mut Panel, depth: usize) {
        let Some(state) = self.states.get(id).filter(|_| depth < 20) else { return panel.has_others = true };
        match (state["_model_name"].as_str().unwrap_or_default(), state["children"].as_array()) {
            (_, Some(children)) => {
                let ids = children.iter().filter_map(|child| child.as_str()?.strip_prefix("IPY_MODEL_"));
                ids.for_each(|child| self.gather(child, panel, depth + 1));
            }
            ("OutputModel", _) => panel.screens.push(id.to_owned()),
            ("ButtonModel", _) if state["description"] == "Run Interact" => panel.button = Some(id.to_owned()),
            ("FloatProgressModel" | "IntProgressModel", _) => panel.has_progress_bar = true,
            _ => match Input::of(state) {
                Some(input) => panel.inputs.push((id.to_owned(), input)),
                None => panel.has_others = true,
            },
        }
    }

    fn panel(&self, ids: &[&String]) -> Panel {
        let mut panel = Panel::default();
        ids.iter().for_each(|id| self.gather(id, &mut panel, 0));
        panel
    }

    fn frame(&self, panel: &Panel) -> Frame {
        let parts = panel.screens.iter().filter_map(|id| self.screens.get(id)).cloned().map(frame_of).collect_vec();
        let refusal = parts.iter().find_map(|part| part.refusal.clone());
        Frame { refusal, outputs: parts.into_iter().flat_map(|part| part.outputs).collect(), ..Frame::default() }
    }
}

impl Session<'_> {
    /// Puts frames, or else what can be shown, in the place of each widget among a cell's outputs.
    pub fn interact(&mut self, step: &Step, mut performed: Performed) -> Result<Performed> {
        let shown = std::mem::take(&mut performed.outputs);
        // With `interactive_output`, the controls and what they move are displayed apart.
        let is_part = |id: &&String| {
            let panel = self.widgets.panel(&[id]);
            panel.inputs.is_empty() != panel.screens.is_empty()
        };
        let ids = shown.iter().filter_map(|output| if let Output::Widget(id) = output { Some(id) } else { None });
        let parts = ids.filter(is_part).collect_vec();
        for output in &shown {
            let panel = match output {
                Output::Widget(id) if parts.last() == Some(&id) => self.widgets.panel(&parts),
                Output::Widget(id) if parts.contains(&id) => continue,
                Output::Widget(id) => self.widgets.panel(&[id]),
                other => {
                    performed.outputs.push(other.clone());
                    continue;
                }
            };
            let outputs = self.show_panel(step, panel, &mut performed.warnings)?;
            performed.outputs.extend(outputs);
        }
        Ok(performed)
    }

    fn show_panel(&mut self, step: &Step, mut panel: Panel, warnings: &mut Vec<String>) -> Result<Vec<Output>> {
        if panel.screens.is_empty() {
            return Ok((!panel.has_progress_bar).then_some(Output::Unshown).into_iter().collect());
        }
        if panel.has_others {
            warnings.push(
                "only sliders, choices and check boxes work offline; this cell's other widgets are left out".into(),
            );
        }
        self.press(&panel)?;
        let exception = panel.screens.iter().find_map(|id| self.widgets.screens.get(id)?.exception.clone());
        if let Some(exception) = exception {
            return match step.tolerance {
                super::Tolerance::Any => {
                    Ok(vec![Output::Text(super::Channel::Exception, super::collect::describe(&exception))])
                }
                _ => Err(self.raised(step, &exception)),
            };
        }
        let printed = self.widgets.frame(&panel);
        panel.inputs.retain(|(_, input)| input.count() > 1);
        if panel.inputs.is_empty() {
            return Ok(printed.outputs);
        }
        let inputs = panel.inputs.iter().map(|(_, input)| input).collect_vec();
        let dials = stops::dials(&inputs, self.project.max_frames, warnings);
        self.tell("save", &[])?;
        let frames = self.sweep(&panel, &dials, &printed)?;
        self.tell("restore", &[])?;
        Ok(match frames {
            Some(frames) => vec![frames.finish(dials, warnings)],
            None => {
                warnings.push(
                    "this widget gets no controls, since it gives another result when it is set as before; \
                     seed any random generator inside its function"
                        .into(),
                );
                printed.outputs
            }
        })
    }

    /// Every frame, unless they depend on their order. The controls end as they began.
    fn sweep(&mut self, panel: &Panel, dials: &[Dial], printed: &Frame) -> Result<Option<Frames>> {
        let home = dials.iter().map(|dial| dial.printed).collect_vec();
        let (mut stops, mut frames) = (home.clone(), Frames::default());
        let mut go_to = |wanted: &[usize]| {
            for (position, (id, input)) in panel.inputs.iter().enumerate() {
                if std::mem::replace(&mut stops[position], wanted[position]) != wanted[position] {
                    let state = input.state(&dials[position].stops[wanted[position]].0);
                    let data = json!({ "method": "update", "state": state, "buffer_paths": [] });
                    self.request("comm_msg", &json!({ "comm_id": id, "data": data }))?;
                }
            }
            self.press(panel).map(|()| self.widgets.frame(panel))
        };
        for index in 0..dials.iter().map(|dial| dial.stops.len()).product() {
            frames.push(go_to(&Movement::stops(dials, index))?)?;
            // After two frames one control has moved, so a hopeless widget costs no more.
            if index == 1 && go_to(&home)? != *printed {
                return Ok(None);
            }
        }
        Ok((go_to(&home)? == *printed).then_some(frames))
    }

    fn press(&mut self, panel: &Panel) -> Result<()> {
        let click = json!({ "method": "custom", "content": { "event": "click" } });
        panel
            .button
            .iter()
            .try_for_each(|id| self.request("comm_msg", &json!({ "comm_id": id, "data": click })).map(drop))
    }
}
