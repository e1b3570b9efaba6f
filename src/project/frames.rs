//! The frames of a run: one for each combination of stops, with the last control moving fastest.

use itertools::Itertools;

use super::{Control, Run, RunKind, Setting};
use crate::findings::{Value, ValuePath, Values};

pub(super) fn assign(params: &mut Values, path: &ValuePath, value: &Value) {
    if let Some(place) = path.get_mut(params) {
        *place = value.clone();
    }
}

impl Control {
    /// How many frames it takes for each setting of the other controls.
    pub fn places(&self) -> usize {
        self.stops.iter().map(|stop| stop.place + 1).max().unwrap_or(1)
    }
}

/// The frame in which each control is at the stop given for it.
pub fn frame_at(controls: &[Control], stops: impl IntoIterator<Item = usize>) -> usize {
    controls.iter().zip(stops).fold(0, |frame, (control, stop)| frame * control.places() + control.stops[stop].place)
}

impl Run {
    pub fn frame_count(&self) -> usize {
        self.controls.iter().map(Control::places).product()
    }

    pub fn printed_frame(&self) -> usize {
        frame_at(&self.controls, self.controls.iter().map(|control| control.printed))
    }

    /// The parameters of one frame.
    pub fn frame(&self, index: usize) -> Values {
        let mut params = self.params.clone();
        let mut stride = self.frame_count();
        for control in &self.controls {
            let places = control.places();
            stride /= places;
            let stop = control.stops.iter().find(|stop| stop.place == index / stride % places);
            for (path, value) in stop.into_iter().flat_map(|stop| &stop.settings) {
                assign(&mut params, path, value);
            }
        }
        params
    }

    /// How one frame differs from the printed one, such as `eta = 2, kappa = 5`.
    pub fn setting_of(&self, index: usize) -> String {
        let moved = self.frame(index).into_iter().filter(|(name, value)| !value.same_as(&self.params[name]));
        moved.map(|(name, value)| format!("{name} = {value}")).join(", ")
    }

    /// The unquoted words of a command that reproduces the printed setting. A further `--set` overrides them.
    pub fn command_line(&self) -> Vec<String> {
        let mut words = vec!["companion".to_owned(), "run".to_owned()];
        match self.kind {
            RunKind::Builtin(experiment) if self.plots.is_empty() => {
                let defaults = Setting::defaults(experiment).values;
                let changed = self.params.iter().filter(|(name, value)| !value.same_as(&defaults[*name]));
                words.push(experiment.name.to_owned());
                words.extend(changed.flat_map(|(name, value)| ["--set".to_owned(), format!("{name}={value}")]));
            }
            _ => words.push(format!("run.{}", self.name)),
        }
        words
    }
}
