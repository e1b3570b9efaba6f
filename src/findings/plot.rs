//! A plot as data: axes and layers of marks, never drawing calls.

use serde::{Deserialize, Serialize};

use super::{Column, Layer};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Either axes with layers, or `panels` side by side. Titles and labels may hold `$math$`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plot {
    #[serde(skip_serializing_if = "is_default")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub x: Axis,
    #[serde(skip_serializing_if = "is_default")]
    pub y: Axis,
    /// The colour scale, or in three dimensions the upright axis.
    #[serde(skip_serializing_if = "is_default")]
    pub z: Axis,
    /// One unit is as long across as it is up.
    #[serde(skip_serializing_if = "is_default")]
    pub equal_aspect: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub legend: Legend,
    /// From where a plot in three dimensions is seen.
    #[serde(skip_serializing_if = "is_default")]
    pub view: Option<Viewpoint>,
    /// A slider is meant to push curves out of the frame.
    #[serde(skip_serializing_if = "is_default")]
    pub may_overflow: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub panels: Vec<Plot>,
}

impl Plot {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, ..Self::default() }
    }

    pub fn side_by_side(panels: impl IntoIterator<Item = Plot>) -> Self {
        Self { panels: panels.into_iter().collect(), ..Self::default() }
    }

    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    pub fn color_scale(self, z: Axis) -> Self {
        Self { z, ..self }
    }

    pub fn equal_aspect(self) -> Self {
        Self { equal_aspect: true, ..self }
    }

    pub fn may_overflow(self) -> Self {
        Self { may_overflow: true, ..self }
    }

    pub fn legend(self, legend: Legend) -> Self {
        Self { legend, ..self }
    }

    pub fn layer(self, layer: Layer) -> Self {
        self.layers([layer])
    }

    pub fn layers(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers);
        self
    }

    /// The panels, or the plot itself when it has none.
    pub fn each_panel(&self) -> &[Plot] {
        if self.panels.is_empty() { std::slice::from_ref(self) } else { &self.panels }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Axis {
    #[serde(skip_serializing_if = "is_default")]
    pub label: String,
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Scale,
    #[serde(skip_serializing_if = "is_default")]
    pub range: Option<Column>,
    /// Tick positions, when the round ones chosen automatically will not do; or the order of categories.
    #[serde(skip_serializing_if = "is_default")]
    pub ticks: Option<Column>,
    /// No line, ticks or label: for a diagram such as a simplex.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
}

impl Axis {
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn log(label: impl Into<String>) -> Self {
        Self { scale: Scale::Log, ..Self::linear(label) }
    }

    pub fn hidden() -> Self {
        Self { hidden: true, ..Self::default() }
    }

    pub fn range(self, from: f64, to: f64) -> Self {
        Self { range: Some(Column::of([from, to])), ..self }
    }

    /// The length of a range of numbers.
    pub fn span(&self) -> Option<f64> {
        match self.range.as_ref()?.numbers()? {
            &[from, to] => Some((to? - from?).abs()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    #[default]
    Linear,
    Log,
    /// Evenly spaced names, even where they look like numbers or dates.
    Category,
}

/// In degrees, as matplotlib counts them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Viewpoint {
    /// Round the z axis, from the x axis towards the y axis.
    pub azimuth: f64,
    /// Above the plane of x and y.
    pub elevation: f64,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self { azimuth: -60.0, elevation: 30.0 }
    }
}

/// Where the labels of layers go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Legend {
    /// Wherever it covers no data.
    #[default]
    Auto,
    Above,
    None,
}

impl Legend {
    /// A panel's own setting, or else that of the `outer` plot.
    pub fn or(self, outer: Self) -> Self {
        if self == Self::Auto { outer } else { self }
    }
}
