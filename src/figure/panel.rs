//! One panel: where everything goes, and the drawing of any frame there.

use std::sync::{PoisonError, RwLock};

use itertools::izip;

use super::advice::{dates_as_numbers, out_of_range};
use super::axes::{Axes, EDGE, Metrics};
use super::chart::{Chart, View};
use super::content::{Content, uses_z};
use super::data::{guide, series_name};
use super::drawing::Panel;
use super::geometry::{Rect, point};
use super::legend::Key;
use super::marks::Mark;
use super::placement::{Annotator, CELL, INSET, backing, best_corner};
use super::raster::Raster;
use super::sketch::Sketch;
use super::style::Look;
use super::text::{Anchor, LEADING, Label, shrinking};
use super::tint::Tint;
use crate::findings::{Axis, Layer, Legend};
use crate::math::Typesetter;
use crate::source::{Error, Result};

/// Between the frame and what is above it; the top numeral reaches into this.
const HEADROOM: f64 = 9.0;
/// How far a frame's legend may shrink to fit the room above the axes.
const SMALLEST_LEGEND: f64 = 0.7;
const REMEMBERED_GRIDS: usize = 16;

/// The heights of what stands above the frame.
#[derive(Clone, Copy, Default)]
pub struct Header {
    title: f64,
    legend: f64,
}

impl Header {
    /// What `panel` needs above these axes. A legend of several rows goes into a blank corner if there is one.
    pub fn for_panel(panel: &Content, axes: &Axes, typesetter: &Typesetter) -> Result<Self> {
        let Metrics { text, numerals, .. } = axes.metrics;
        let width = axes.width - 2.0 * EDGE;
        let title = Label::new(panel.plot.title.as_deref().unwrap_or_default(), typesetter)?;
        let key = Key::of(panel, typesetter)?;
        let above = key.in_rows(width, numerals);
        let goes_anywhere =
            panel.is_filled() || panel.viewpoint.is_some() || panel.plot.layers.iter().any(|it| it.play);
        let goes_inside = !above.is_one_row() && panel.legend == Legend::Auto && !goes_anywhere && {
            let frame = axes.view.frame;
            let ink = ink(&sketches(panel, &chart(panel, axes.view)), &panel.looks, frame);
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
    pub axes: Axes,
    header: Header,
    pub height: f64,
    axes_part: String,
    /// For each layer at the printed setting, the share of its points that is in the frame.
    printed_shares: Vec<f64>,
    /// Grids already drawn, with their `z` axis. They are slow, and many frames share each.
    grids: RwLock<Vec<(Layer, Axis, Painted)>>,
}

/// One layer.
#[derive(Clone)]
struct Painted {
    svg: String,
    is_blank: bool,
    share_inside: f64,
}

impl Painted {
    fn new(sketch: &Sketch, svg: String) -> Self {
        Self { svg, is_blank: sketch.is_blank(), share_inside: sketch.tally.share_inside() }
    }
}

impl PanelLayout {
    /// The frame starts at `top`, and there is `depth` below that for it and its labels.
    pub fn new(mut axes: Axes, header: Header, printed: &Content, top: f64, depth: f64) -> Self {
        axes.view.frame = axes.view.frame.moved(0.0, top);
        let height = (top + depth + EDGE).ceil();
        let sketches = sketches(printed, &chart(printed, axes.view));
        let printed_shares = sketches.iter().map(|sketch| sketch.tally.share_inside()).collect();
        Self { axes_part: axes.svg(), axes, header, height, printed_shares, grids: RwLock::default() }
    }

    /// The parts are the axes, their labels with the title, each layer, and the legend.
    pub fn draw(&self, panel: Content, typesetter: &Typesetter) -> Result<Panel> {
        self.admit(&panel)?;
        let renamed = self.axes.with_categories_of(&panel, typesetter)?;
        let axes = renamed.as_ref().unwrap_or(&self.axes);
        let (view, panel) = (axes.view, panel.colored(axes.ramp, axes.view.z));
        let chart = chart(&panel, view);
        let sketches = sketches(&panel, &chart);
        let annotator = || {
            let busy = panel.is_filled() || panel.plot.layers.iter().any(|layer| layer.faint);
            Annotator {
                frame: view.frame,
                size: axes.metrics.numerals,
                ink: ink(&sketches, &panel.looks, view.frame),
                busy,
            }
        };
        let mut page = None;
        let key = Key::of(&panel, typesetter)?;
        let legend =
            self.legend_above(&key).unwrap_or_else(|| self.legend_inside(&key, page.get_or_insert_with(annotator)));

        let (mut layers, mut is_on_colors) = (Vec::new(), false);
        for (layer, mark, look, sketch) in izip!(&panel.plot.layers, &panel.marks, &panel.looks, &sketches) {
            let draw_grid = || {
                let sketch = mark.draw(&chart, look);
                Painted::new(&sketch, sketch.paint(look, false))
            };
            layers.push(match (&layer.text, sketch.anchor) {
                _ if mark.grid().is_some() && renamed.is_some() => draw_grid(),
                _ if mark.grid().is_some() => self.remembered(layer, &panel.plot.z, draw_grid),
                (Some(text), anchor) => {
                    let label = Label::new(text, typesetter)?;
                    let written = anchor.map(|at| page.get_or_insert_with(annotator).write(&label, at, look));
                    Painted::new(sketch, written.unwrap_or_else(|| "<g></g>".into()))
                }
                (None, _) => Painted::new(sketch, sketch.paint(look, is_on_colors)),
            });
            is_on_colors |= matches!(mark, Mark::HeatMap(_) | Mark::Surface(_));
        }
        let blanks: Vec<_> = layers.iter().map(|layer| layer.is_blank).collect();
        let advice = [out_of_range(&panel, &view, &blanks), dates_as_numbers(&panel, &view)];
        let advice = advice.into_iter().flatten().chain(axes.advice()).collect();
        let pushed_out = self.pushed_out(&panel, &layers);
        let axes_part = renamed.as_ref().map_or_else(|| self.axes_part.clone(), Axes::svg);
        let labels = self.labels(&panel, typesetter)?;
        let parts =
            [axes_part, labels].into_iter().chain(layers.into_iter().map(|it| it.svg)).chain([legend]).collect();
        let guide = guide(&panel, &view);
        Ok(Panel { width: axes.width, height: self.height, text_width: None, parts, guide, pushed_out, advice })
    }

    /// Refuses a frame that needs an axis which the printed setting lacks.
    fn admit(&self, panel: &Content) -> Result<()> {
        let view = self.axes.view;
        if view.viewpoint.is_some() != panel.viewpoint.is_some() && panel.plot.layers.iter().any(|it| !it.x.is_empty())
        {
            let message = "the plot has three dimensions at one setting and two at another";
            return Err(Error::new(message).hint("give it the same axes at every setting"));
        }
        if view.z.is_none() && uses_z(panel.plot) {
            let message = "the plot has no colour scale, because nothing needs one at the printed setting";
            return Err(Error::new(message).hint("print a setting that has a heat map, or a number as a `color`"));
        }
        Ok(())
    }

    fn pushed_out(&self, panel: &Content, layers: &[Painted]) -> Vec<String> {
        let printed = self.printed_shares.iter().copied().chain(std::iter::repeat(1.0));
        let is_lost = |(index, (layer, printed)): &(usize, (&Painted, f64))| {
            layer.share_inside < printed / 2.0 && !panel.plot.may_overflow && !panel.plot.layers[*index].faint
        };
        let lost = layers.iter().zip(printed).enumerate().filter(is_lost);
        lost.map(|(index, _)| series_name(panel.plot, index)).collect()
    }

    fn remembered(&self, layer: &Layer, z: &Axis, draw: impl FnOnce() -> Painted) -> Painted {
        let known = self.grids.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., part)) = known.iter().find(|(other, other_z, _)| (other, other_z) == (layer, z)) {
            return part.clone();
        }
        drop(known);
        let part = draw();
        let mut known = self.grids.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(0, (layer.clone(), z.clone(), part.clone()));
        known.truncate(REMEMBERED_GRIDS);
        part
    }

    /// A place centred over the frame, as far as the edges of the panel allow.
    fn over_frame(&self, top: f64, width: f64, height: f64) -> Rect {
        let frame = self.axes.view.frame;
        let strip = Rect::new(EDGE, top, self.axes.width - 2.0 * EDGE, height);
        Rect::new(frame.centre().x - width / 2.0, top, width, height).pushed_into(strip)
    }

    fn labels(&self, panel: &Content, typesetter: &Typesetter) -> Result<String> {
        let room = self.header.title.max(HEADROOM + EDGE);
        let title = Label::new(panel.plot.title.as_deref().unwrap_or_default(), typesetter)?;
        let title = title.fitted(self.axes.width - 2.0 * EDGE, room, self.axes.metrics.text);
        let top = self.axes.view.frame.top - self.header.height() + EDGE / 2.0;
        let title = title.svg(self.over_frame(top, title.width(), room).centre(), Anchor::Middle);
        Ok(format!(
            r#"<g {} fill="currentColor">{title}{}</g>"#,
            Tint::INK,
            self.axes.labels_svg(panel.plot, typesetter)?
        ))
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

fn chart(panel: &Content, view: View) -> Chart {
    let mut chart = Chart::new(view);
    chart.terrain =
        panel.marks.iter().find_map(|mark| if let Mark::Surface(it) = mark { Some(it.terrain(&view)) } else { None });
    chart
}

/// Grids have empty ones: they are not in the way of anything, and are drawn only if no other frame has the same.
fn sketches(panel: &Content, chart: &Chart) -> Vec<Sketch> {
    let sketch =
        |(mark, look): (&Mark, &Look)| if mark.grid().is_some() { Sketch::default() } else { mark.draw(chart, look) };
    panel.marks.iter().zip(&panel.looks).map(sketch).collect()
}

fn ink(sketches: &[Sketch], looks: &[Look], frame: Rect) -> Raster {
    let mut ink = Raster::new(frame, CELL);
    for (sketch, look) in sketches.iter().zip(looks).filter(|(_, look)| !look.faint) {
        sketch.occupy(look, &mut ink);
    }
    ink
}
