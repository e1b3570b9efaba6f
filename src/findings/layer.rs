//! One layer of a plot, as it is written in findings. `figure/marks` gives each kind its meaning.

use serde::{Deserialize, Serialize};

use super::plot::is_default;
use super::{Bins, Column, Paint, Series};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkKind {
    #[default]
    Line,
    Points,
    Arrow,
    Band,
    Rule,
    Text,
    Bars,
    Histogram,
    Box,
    Contour,
    #[serde(alias = "heat_map", alias = "heat map", alias = "heat-map")]
    Heatmap,
    Surface,
}

/// The palette. Each colour has a light and a dark shade, and they stay distinct under colour blindness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Color {
    Blue,
    Orange,
    Green,
    Purple,
    Red,
    Sky,
    #[serde(alias = "gray")]
    Grey,
    /// The colour of the text.
    #[serde(alias = "black")]
    Ink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "dash-dot is the usual name")]
pub enum Dash {
    Solid,
    Dashed,
    Dotted,
    DashDot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Cross,
    Star,
    Ring,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layer {
    pub mark: MarkKind,
    /// The legend entry.
    #[serde(skip_serializing_if = "is_default")]
    pub label: Option<String>,
    /// What the figure's CSV calls a layer that has no entry in the legend.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Column::is_empty")]
    pub x: Column,
    #[serde(skip_serializing_if = "Column::is_empty")]
    pub y: Column,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub low: Series,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub high: Series,
    #[serde(skip_serializing_if = "Column::is_empty")]
    pub z: Column,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub levels: Vec<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub bins: Option<Bins>,
    #[serde(skip_serializing_if = "is_default")]
    pub density: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub stack: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub color: Option<Paint>,
    #[serde(skip_serializing_if = "is_default")]
    pub dash: Option<Dash>,
    /// On a line, a small marker at each point that the eye can tell from the last.
    #[serde(skip_serializing_if = "is_default")]
    pub marker: Option<Marker>,
    /// Drawn thin and pale, as background to the other layers.
    #[serde(skip_serializing_if = "is_default")]
    pub faint: bool,
    /// The reader may play this line point by point.
    #[serde(skip_serializing_if = "is_default")]
    pub play: bool,
    /// The step number of each point of a played line, when they are not 0, 1, 2, ….
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<u64>,
}

impl Layer {
    fn through<Y: Into<Option<f64>>>(mark: MarkKind, points: impl IntoIterator<Item = (f64, Y)>) -> Self {
        let (x, y) = points.into_iter().map(|(x, y)| (Some(x), y.into())).unzip();
        Self { mark, x: Column::Numbers(x), y: Column::Numbers(y), ..Self::default() }
    }

    fn grid(mark: MarkKind, x: &[f64], y: &[f64], height: impl Fn(f64, f64) -> Option<f64>) -> Self {
        let z = y.iter().map(|&y| x.iter().map(|&x| height(x, y)).collect()).collect();
        Self { mark, x: Column::of(x.to_vec()), y: Column::of(y.to_vec()), z: Column::Rows(z), ..Self::default() }
    }

    pub fn line<Y: Into<Option<f64>>>(points: impl IntoIterator<Item = (f64, Y)>) -> Self {
        Self::through(MarkKind::Line, points)
    }

    pub fn points<Y: Into<Option<f64>>>(points: impl IntoIterator<Item = (f64, Y)>) -> Self {
        Self::through(MarkKind::Points, points)
    }

    pub fn arrow(from: (f64, f64), to: (f64, f64)) -> Self {
        Self::through(MarkKind::Arrow, [from, to])
    }

    /// A band through (x, low, high).
    pub fn band(spans: impl IntoIterator<Item = (f64, f64, f64)>) -> Self {
        let (x, low, high) = spans.into_iter().map(|(x, low, high)| (Some(x), Some(low), Some(high))).collect();
        Self { mark: MarkKind::Band, x: Column::Numbers(x), low, high, ..Self::default() }
    }

    pub fn vertical_rule(x: f64) -> Self {
        Self { mark: MarkKind::Rule, x: Column::of([x]), ..Self::default() }
    }

    pub fn horizontal_rule(y: f64) -> Self {
        Self { mark: MarkKind::Rule, y: Column::of([y]), ..Self::default() }
    }

    pub fn text(at: (f64, f64), text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::through(MarkKind::Text, [at]) }
    }

    #[cfg(test)]
    pub fn contour(x: &[f64], y: &[f64], levels: Vec<f64>, height: impl Fn(f64, f64) -> f64) -> Self {
        Self { levels, ..Self::grid(MarkKind::Contour, x, y, |x, y| Some(height(x, y))) }
    }

    pub fn heatmap(x: &[f64], y: &[f64], height: impl Fn(f64, f64) -> Option<f64>) -> Self {
        Self::grid(MarkKind::Heatmap, x, y, height)
    }

    /// Adds an error bar (low, high) to each point.
    pub fn error_bars(self, bars: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let (low, high) = bars.into_iter().map(|(low, high)| (Some(low), Some(high))).unzip();
        Self { low, high, ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn color(self, color: Color) -> Self {
        Self { color: Some(Paint::Named(color)), ..self }
    }

    pub fn dash(self, dash: Dash) -> Self {
        Self { dash: Some(dash), ..self }
    }

    pub fn marker(self, marker: Marker) -> Self {
        Self { marker: Some(marker), ..self }
    }

    pub fn faint(self) -> Self {
        Self { faint: true, ..self }
    }

    /// Lets the reader play the line; `steps` numbers its points.
    pub fn played(self, steps: impl IntoIterator<Item = u64>) -> Self {
        Self { play: true, steps: steps.into_iter().collect(), ..self }
    }
}
