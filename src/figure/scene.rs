//! The marks of one frame, drawn on its chart and then painted as SVG.

use std::sync::{PoisonError, RwLock};

use itertools::izip;

use super::chart::{Chart, View};
use super::content::Content;
use super::geometry::Point;
use super::marks::Mark;
use super::placement::CELL;
use super::raster::Raster;
use super::sketch::Sketch;
use super::style::Look;
use crate::findings::{Axis, Layer};
use crate::source::Result;

const REMEMBERED_GRIDS: usize = 16;

pub struct Scene<'a> {
    panel: &'a Content<'a>,
    chart: Chart,
    /// Those of grids are empty: they are not in the way of anything, and are drawn only if no other frame has them.
    sketches: Vec<Sketch>,
}

/// One layer.
#[derive(Clone)]
pub struct Painted {
    pub svg: String,
    pub is_blank: bool,
    pub share_inside: f64,
}

impl Painted {
    fn new(sketch: &Sketch, svg: String) -> Self {
        Self { svg, is_blank: sketch.is_blank(), share_inside: sketch.tally.share_inside() }
    }
}

impl<'a> Scene<'a> {
    pub fn of(panel: &'a Content<'a>, view: View) -> Self {
        let terrain = |mark: &Mark| if let Mark::Surface(surface) = mark { Some(surface.terrain(&view)) } else { None };
        let chart = Chart::new(view, panel.marks.iter().find_map(terrain));
        let sketch =
            |(mark, look): (&Mark, &Look)| if mark.is_grid() { Sketch::default() } else { mark.draw(&chart, look) };
        Self { sketches: panel.marks.iter().zip(&panel.looks).map(sketch).collect(), panel, chart }
    }

    /// For each layer, the share of its points that is in the frame.
    pub fn shares_inside(&self) -> Vec<f64> {
        self.sketches.iter().map(|sketch| sketch.tally.share_inside()).collect()
    }

    /// What text should keep clear of.
    pub fn ink(&self) -> Raster {
        let mut ink = Raster::new(self.chart.view.frame, CELL);
        for (sketch, look) in self.sketches.iter().zip(&self.panel.looks).filter(|(_, look)| !look.faint) {
            sketch.occupy(look, &mut ink);
        }
        ink
    }

    /// `write` sets a text, if its place is in the frame.
    pub fn paint(
        &self,
        grids: &Grids,
        mut write: impl FnMut(&str, Option<Point>, &Look) -> Result<Option<String>>,
    ) -> Result<Vec<Painted>> {
        let Content { plot, marks, looks, .. } = self.panel;
        let (mut layers, mut is_on_colors) = (Vec::new(), false);
        for (layer, mark, look, sketch) in izip!(&plot.layers, marks, looks, &self.sketches) {
            layers.push(match &layer.text {
                Some(text) => {
                    Painted::new(sketch, write(text, sketch.anchor, look)?.unwrap_or_else(|| "<g></g>".into()))
                }
                None if mark.is_grid() => grids.remembered(layer, &plot.z, || {
                    let sketch = mark.draw(&self.chart, look);
                    Painted::new(&sketch, sketch.paint(look, false))
                }),
                None => Painted::new(sketch, sketch.paint(look, is_on_colors)),
            });
            is_on_colors |= matches!(mark, Mark::HeatMap(_) | Mark::Surface(_));
        }
        Ok(layers)
    }
}

/// Grids already painted on one set of axes, each with its `z` axis. They are slow, and many frames share each.
#[derive(Default)]
pub struct Grids(RwLock<Vec<(Layer, Axis, Painted)>>);

impl Grids {
    fn remembered(&self, layer: &Layer, z: &Axis, draw: impl FnOnce() -> Painted) -> Painted {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., part)) = known.iter().find(|(other, other_z, _)| (other, other_z) == (layer, z)) {
            return part.clone();
        }
        drop(known);
        let part = draw();
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(0, (layer.clone(), z.clone(), part.clone()));
        known.truncate(REMEMBERED_GRIDS);
        part
    }
}
