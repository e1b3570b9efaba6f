//! One panel: where everything goes, and the drawing of any frame there.

use super::advice::{dates_as_numbers, numbers_as_names, out_of_range};
use super::axes::{Axes, EDGE};
use super::content::{Content, uses_z};
use super::data::{guide, series_name};
use super::drawing::Panel;
use super::geometry::{Rect, point};
use super::header::{HEADROOM, Header};
use super::legend::Key;
use super::placement::{Annotator, INSET, backing, best_corner};
use super::scene::{Grids, Painted, Scene};
use super::text::{Anchor, Label, shrinking};
use super::tint::Tint;
use crate::math::Typesetter;
use crate::source::{Error, Result};

/// How far a frame's legend may shrink to fit the room above the axes.
const SMALLEST_LEGEND: f64 = 0.7;

pub struct PanelLayout {
    pub axes: Axes,
    header: Header,
    pub height: f64,
    axes_part: String,
    /// For each layer at the printed setting, the share of its points that is in the frame.
    printed_shares: Vec<f64>,
    grids: Grids,
}

impl PanelLayout {
    /// The frame starts at `top`, and there is `depth` below that for it and its labels.
    pub fn new(mut axes: Axes, header: Header, printed: &Content, top: f64, depth: f64) -> Self {
        axes.view.frame = axes.view.frame.moved(0.0, top);
        let height = (top + depth + EDGE).ceil();
        let printed_shares = Scene::of(printed, axes.view).shares_inside();
        Self { axes_part: axes.svg(), axes, header, height, printed_shares, grids: Grids::default() }
    }

    /// The parts are the axes, their labels with the title, each layer, and the legend.
    pub fn draw(&self, panel: Content, typesetter: &Typesetter) -> Result<Panel> {
        self.admit(&panel)?;
        let renamed = self.axes.with_categories_of(&panel, typesetter)?;
        let axes = renamed.as_ref().unwrap_or(&self.axes);
        let (view, panel) = (axes.view, panel.colored(axes.ramp, axes.view.z));
        let scene = Scene::of(&panel, view);
        let busy = panel.is_filled() || panel.plot.layers.iter().any(|layer| layer.faint);
        let annotator = || Annotator { frame: view.frame, size: axes.metrics.numerals, ink: scene.ink(), busy };
        let mut page = None;
        let key = Key::of(&panel, typesetter)?;
        let legend =
            self.legend_above(&key).unwrap_or_else(|| self.legend_inside(&key, page.get_or_insert_with(annotator)));
        let write = |text: &str, at, look: &_| {
            let label = Label::new(text, typesetter)?;
            Ok(Option::map(at, |at| page.get_or_insert_with(annotator).write(&label, at, look)))
        };
        let unshared = Grids::default();
        let layers = scene.paint(renamed.as_ref().map_or(&self.grids, |_| &unshared), write)?;
        let blanks: Vec<_> = layers.iter().map(|layer| layer.is_blank).collect();
        let advice = [out_of_range(&panel, &view, &blanks), dates_as_numbers(&panel, &view), numbers_as_names(&panel)];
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
        Ok(format!(r#"<g {}>{title}{}</g>"#, Tint::INK.fill(), self.axes.labels_svg(panel.plot, typesetter)?))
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
