//! One panel: where everything goes, and the drawing of any frame there.

use std::sync::{PoisonError, RwLock};

use itertools::izip;

use super::axes::{Axes, EDGE, Metrics};
use super::drawing::Panel;
use super::geometry::{Rect, point};
use super::legend::Key;
use super::placement::{Annotator, CELL, INSET, backing, best_corner};
use super::raster::Raster;
use super::ruler::View;
use super::sketch::Sketch;
use super::style::{Look, Tint, looks};
use super::text::{Anchor, LEADING, Label, shrinking};
use super::{field, marks};
use crate::findings::{Axis, Layer, Legend, Mark, Plot, Scale};
use crate::math::Typesetter;
use crate::source::{Error, Result};

/// Between the frame and what is above it; the top numeral reaches into this.
const HEADROOM: f64 = 9.0;
/// How far a frame's legend may shrink to fit the room above the axes.
const SMALLEST_LEGEND: f64 = 0.7;
const REMEMBERED_FIELDS: usize = 16;

/// The heights of what stands above the frame.
#[derive(Clone, Copy, Default)]
pub struct Header {
    title: f64,
    legend: f64,
}

impl Header {
    /// What `panel` needs above these axes. A legend of several rows goes into a blank corner if there is one.
    pub fn for_panel(panel: &Plot, axes: &Axes, typesetter: &Typesetter) -> Result<Self> {
        let Metrics { text, numerals, .. } = axes.metrics;
        let width = axes.width - 2.0 * EDGE;
        let title = Label::new(panel.title.as_deref().unwrap_or_default(), typesetter)?;
        let key = Key::of(panel, typesetter)?;
        let above = key.in_rows(width, numerals);
        let goes_anywhere = |layer: &Layer| layer.play || layer.is_grid();
        let goes_inside =
            !above.is_one_row() && panel.legend == Legend::Auto && !panel.layers.iter().any(goes_anywhere) && {
                let (frame, looks) = (axes.view.frame, looks(&panel.layers));
                let ink = ink(&sketches(panel, &looks, &axes.view), &looks, frame);
                let column = key.in_column(f64::INFINITY, f64::INFINITY, numerals);
                let fits = column.width < 0.6 * frame.width() && column.height < 0.6 * frame.height();
                fits && best_corner(frame, column.width, column.height, &ink).1
            };
        Ok(Self {
            title: title.fitted(width, 3.0 * LEADING * text, text).height(),
            legend: if goes_inside { 0.0 } else { above.height },
        })
    }

    pub fn max(self, other: Self) -> Self {
        Self { title: self.title.max(other.title), legend: self.legend.max(other.legend) }
    }

    pub fn height(self) -> f64 {
        (EDGE + self.title + self.legend + HEADROOM).ceil()
    }

    /// Puts the titles of neighbouring panels on one line.
    pub fn align_titles(headers: &mut [Self]) {
        let is_titled = |header: &Self| header.title > 0.0;
        let largest = headers.iter().copied().filter(is_titled).fold(Self::default(), Self::max);
        headers.iter_mut().filter(|header| is_titled(header)).for_each(|header| *header = largest);
    }
}

pub struct PanelLayout {
    axes: Axes,
    header: Header,
    pub height: f64,
    axes_part: String,
    /// Contours and heat maps already drawn, with their `z` axis. They are slow, and many frames share each.
    fields: RwLock<Vec<(Layer, Axis, String)>>,
}

impl PanelLayout {
    /// The frame starts at `top`, and there is `depth` below that for it and its labels.
    pub fn new(mut axes: Axes, header: Header, top: f64, depth: f64) -> Self {
        axes.view.frame = axes.view.frame.moved(0.0, top);
        let height = (top + depth + EDGE).ceil();
        Self { axes_part: axes.svg(), axes, header, height, fields: RwLock::default() }
    }

    /// Of x, y and the colours.
    pub fn scales(&self) -> [Scale; 3] {
        let Axes { view, colors, .. } = self.axes;
        [view.x.scale, view.y.scale, colors.map_or(Scale::Linear, |colors| colors.scale)]
    }

    /// The parts are the axes, their labels with the title, each layer, and the legend.
    pub fn draw(&self, panel: &Plot, typesetter: &Typesetter) -> Result<Panel> {
        let Axes { view, metrics, width, .. } = self.axes;
        let looks = looks(&panel.layers);
        let sketches = sketches(panel, &looks, &view);
        let annotator = || {
            let busy = panel.layers.iter().any(|layer| layer.is_grid() || layer.faint);
            Annotator { frame: view.frame, size: metrics.numerals, ink: ink(&sketches, &looks, view.frame), busy }
        };
        let mut page = None;
        let key = Key::of(panel, typesetter)?;
        let legend =
            self.legend_above(&key).unwrap_or_else(|| self.legend_inside(&key, page.get_or_insert_with(annotator)));

        let mut parts = vec![self.axes_part.clone(), self.labels(panel, typesetter)?];
        let mut on_heat_map = false;
        for (layer, look, sketch) in izip!(&panel.layers, &looks, &sketches) {
            on_heat_map |= layer.mark == Mark::Heatmap;
            parts.push(match layer.mark {
                Mark::Contour | Mark::Heatmap => self.field(&panel.z, layer, look)?,
                Mark::Text => {
                    let label = Label::new(layer.text.as_deref().unwrap_or_default(), typesetter)?;
                    match view.place(layer.x[0], layer.y[0]).filter(|&at| view.frame.contains(at)) {
                        Some(at) => page.get_or_insert_with(annotator).write(&label, at, look),
                        None => "<g></g>".into(),
                    }
                }
                _ => sketch.paint(look, on_heat_map && layer.mark != Mark::Band),
            });
        }
        parts.push(legend);
        Ok(Panel { width, height: self.height, text_width: None, parts })
    }

    fn field(&self, z: &Axis, layer: &Layer, look: &Look) -> Result<String> {
        let known = self.fields.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., part)) = known.iter().find(|(other, other_z, _)| (other, other_z) == (layer, z)) {
            return Ok(part.clone());
        }
        drop(known);
        let part = match (layer.mark, self.axes.colors) {
            (Mark::Contour, _) => field::contour(layer, z, &self.axes.view).paint(look, false),
            (_, Some(colors)) => field::heat_map(layer, colors, &self.axes.view),
            (_, None) => {
                let message = "a heat map has no colour scale, because the printed setting has no heat map";
                return Err(Error::new(message).hint("print a setting that has one"));
            }
        };
        let mut known = self.fields.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(0, (layer.clone(), z.clone(), part.clone()));
        known.truncate(REMEMBERED_FIELDS);
        Ok(part)
    }

    /// A place centred over the frame, as far as the edges of the panel allow.
    fn over_frame(&self, top: f64, width: f64, height: f64) -> Rect {
        let frame = self.axes.view.frame;
        let strip = Rect::new(EDGE, top, self.axes.width - 2.0 * EDGE, height);
        Rect::new(frame.centre().x - width / 2.0, top, width, height).pushed_into(strip)
    }

    fn labels(&self, panel: &Plot, typesetter: &Typesetter) -> Result<String> {
        let room = self.header.title.max(HEADROOM + EDGE);
        let title = Label::new(panel.title.as_deref().unwrap_or_default(), typesetter)?;
        let title = title.fitted(self.axes.width - 2.0 * EDGE, room, self.axes.metrics.text);
        let top = self.axes.view.frame.top - self.header.height() + EDGE / 2.0;
        let title = title.svg(self.over_frame(top, title.width(), room).centre(), Anchor::Middle);
        Ok(format!(r#"<g {} fill="currentColor">{title}{}</g>"#, Tint::INK, self.axes.labels_svg(panel, typesetter)?))
    }

    /// `None` if there is no room for it.
    fn legend_above(&self, key: &Key) -> Option<String> {
        let size = self.axes.metrics.numerals;
        let sizes = shrinking(size).take_while(|&smaller| smaller >= SMALLEST_LEGEND * size);
        let mut choices = sizes.map(|size| key.in_rows(self.axes.width - 2.0 * EDGE, size));
        let rows = choices.find(|rows| rows.height <= self.header.legend)?;
        let place = self.over_frame(self.axes.view.frame.top - HEADROOM - rows.height, rows.width, rows.height);
        Some(rows.svg(point(place.left, place.top)))
    }

    fn legend_inside(&self, key: &Key, page: &mut Annotator) -> String {
        let room = page.frame.grown(-INSET);
        let column = key.in_column(room.width(), room.height(), page.size);
        let (place, _) = best_corner(page.frame, column.width, column.height, &page.ink);
        page.ink.mark_rect(place);
        format!("<g>{}{}</g>", backing(place), column.svg(point(place.left, place.top)))
    }
}

/// Text, contours and heat maps have empty ones: they are not in the way of anything.
fn sketches(panel: &Plot, looks: &[Look], view: &View) -> Vec<Sketch> {
    let sketch = |(layer, look): (&Layer, &Look)| match layer.mark {
        Mark::Line => marks::line(layer, look, view),
        Mark::Points => marks::points(layer, view),
        Mark::Arrow => marks::arrows(layer, view),
        Mark::Band => marks::band(layer, view),
        Mark::Rule => marks::rules(layer, view),
        Mark::Text | Mark::Contour | Mark::Heatmap => Sketch::default(),
    };
    panel.layers.iter().zip(looks).map(sketch).collect()
}

fn ink(sketches: &[Sketch], looks: &[Look], frame: Rect) -> Raster {
    let mut ink = Raster::new(frame, CELL);
    for (sketch, look) in sketches.iter().zip(looks).filter(|(_, look)| !look.faint) {
        sketch.occupy(look, &mut ink);
    }
    ink
}
