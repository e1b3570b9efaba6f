//! The marks. Each has a file, which says what it takes, how far it reaches, how it is drawn, and its rows of data.

mod arrow;
mod band;
mod bars;
mod boxes;
mod contour;
mod data;
mod grid;
mod heat_map;
mod histogram;
mod line;
mod points;
mod rule;
mod slots;
mod surface;
mod text;

use itertools::Itertools;

pub use arrow::add_head;
pub use heat_map::color_bar;
pub use line::play_together;

use self::data::Data;
use super::chart::Chart;
use super::dimension::Dimension;
use super::extent::Extent;
use super::fault::{Verdict, require, under};
use super::sketch::Sketch;
use super::style::Look;
use crate::findings::{Layer, MarkKind};

pub enum Mark<'a> {
    Line(line::Line<'a>),
    Points(points::Points<'a>),
    Arrow(arrow::Arrow<'a>),
    Band(band::Band<'a>),
    Rule(rule::Rule<'a>),
    Text(text::Text<'a>),
    Bars(bars::Bars<'a>),
    Histogram(histogram::Histogram<'a>),
    Box(boxes::Boxes),
    Contour(contour::Contour<'a>),
    HeatMap(heat_map::HeatMap<'a>),
    Surface(surface::Surface<'a>),
}

pub trait Shape {
    /// Before a colour, dash, marker or fill is stated or dealt.
    fn look(&self) -> Look;

    fn extend(&self, extent: &mut Extent);

    fn draw(&self, chart: &Chart, look: &Look) -> Sketch;

    fn rows(&self) -> Rows<'_>;

    /// Whether it has heights on a grid, which cover the frame.
    fn is_grid(&self) -> bool {
        false
    }

    /// What it could not draw as it was asked to.
    fn warning(&self) -> Option<String> {
        None
    }
}

pub type Rows<'a> = Box<dyn Iterator<Item = Row> + 'a>;

/// One line of a figure's CSV, in places.
#[derive(Default)]
pub struct Row {
    pub step: Option<u64>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub z: Option<f64>,
    /// Where the bin that starts at `x` ends.
    pub x_end: Option<f64>,
    pub note: String,
}

impl<'a> std::ops::Deref for Mark<'a> {
    type Target = dyn Shape + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Line(mark) => mark,
            Self::Points(mark) => mark,
            Self::Arrow(mark) => mark,
            Self::Band(mark) => mark,
            Self::Rule(mark) => mark,
            Self::Text(mark) => mark,
            Self::Bars(mark) => mark,
            Self::Histogram(mark) => mark,
            Self::Box(mark) => mark,
            Self::Contour(mark) => mark,
            Self::HeatMap(mark) => mark,
            Self::Surface(mark) => mark,
        }
    }
}

impl<'a> Mark<'a> {
    fn read(data: Data<'a, '_>) -> Verdict<Self> {
        match data.layer.mark {
            MarkKind::Line => line::Line::read(data).map(Self::Line),
            MarkKind::Points => points::Points::read(data).map(Self::Points),
            MarkKind::Arrow => arrow::Arrow::read(data).map(Self::Arrow),
            MarkKind::Band => band::Band::read(data).map(Self::Band),
            MarkKind::Rule => rule::Rule::read(data).map(Self::Rule),
            MarkKind::Text => text::Text::read(data).map(Self::Text),
            MarkKind::Bars => bars::Bars::read(data).map(Self::Bars),
            MarkKind::Histogram => histogram::Histogram::read(data).map(Self::Histogram),
            MarkKind::Box => boxes::Boxes::read(data).map(Self::Box),
            MarkKind::Contour => contour::Contour::read(data).map(Self::Contour),
            MarkKind::Heatmap => heat_map::HeatMap::read(data).map(Self::HeatMap),
            MarkKind::Surface => surface::Surface::read(data).map(Self::Surface),
        }
    }
}

/// As it is spelt in JSON.
pub fn name(kind: MarkKind) -> String {
    format!("{kind:?}").to_lowercase()
}

/// Whether a layer makes its plot one in three dimensions.
pub fn stands_in_space(layer: &Layer) -> bool {
    let takes_z = matches!(layer.mark, MarkKind::Line | MarkKind::Points | MarkKind::Text);
    layer.mark == MarkKind::Surface || takes_z && !layer.z.is_empty()
}

/// The marks of one panel. Some then settle their room, bins or size among their own kind.
pub fn read<'a>(layers: &'a [Layer], dimensions: &[Dimension; 3], is_solid: bool) -> Verdict<Vec<Mark<'a>>> {
    let first_surface = layers.iter().position(|layer| layer.mark == MarkKind::Surface);
    let mark = |(index, layer): (usize, &'a Layer)| {
        let read = || {
            let mark = Mark::read(Data::read(layer, dimensions)?)?;
            require(!is_solid || stands_in_space(layer) || layer.x.is_empty() && layer.y.is_empty(), "z", || {
                "a plot in three dimensions holds only a surface, and lines, points and text that have a `z`".into()
            })?;
            require(layer.mark != MarkKind::Surface || first_surface == Some(index), "mark", || {
                "a panel holds one surface; put another in a panel of its own".into()
            })?;
            Ok(mark)
        };
        read().map_err(under(format_args!("layers[{index}]")))
    };
    let mut marks: Vec<Mark> = layers.iter().enumerate().map(mark).try_collect()?;
    let (mut points, mut bars, mut boxes, mut histograms) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for mark in &mut marks {
        match mark {
            Mark::Points(mark) => points.push(mark),
            Mark::Bars(mark) => bars.push(mark),
            Mark::Box(mark) => boxes.push(mark),
            Mark::Histogram(mark) => histograms.push(mark),
            _ => {}
        }
    }
    points::arrange(points);
    bars::arrange(bars, dimensions);
    boxes::arrange(boxes, dimensions);
    histogram::arrange(histograms, &dimensions[0]);
    Ok(marks)
}
