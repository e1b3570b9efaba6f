//! Finding blank places in the frame for text marks and the legend.

use super::geometry::{Point, Rect};
use super::path::path_data;
use super::raster::Raster;
use super::style::Look;
use super::text::{Anchor, Label};
use super::tint::Tint;

/// The size in px of the cells in which ink is tracked.
pub const CELL: f64 = 2.0;
/// Between a legend and the edges of the frame.
pub const INSET: f64 = 8.0;
/// Ways to go from a point, the most pleasing first.
const DIRECTIONS: [(f64, f64); 8] =
    [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (1.0, -1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
const DISTANCES: [f64; 3] = [4.0, 8.0, 14.0];

/// The corner of the frame where a legend hides least, and whether it hides nothing.
pub fn best_corner(frame: Rect, width: f64, height: f64, ink: &Raster) -> (Rect, bool) {
    let inner = frame.grown(-INSET);
    let [top_left, top_right, bottom_right, bottom_left] = inner.corners();
    let places = [top_right, top_left, bottom_right, bottom_left];
    least_inked(places.map(|corner| Rect::around(corner, width, height).pushed_into(inner)), ink, INSET / 2.0)
}

/// The first of the places with least ink in and around them, and whether there is none.
fn least_inked(places: impl IntoIterator<Item = Rect>, ink: &Raster, clearance: f64) -> (Rect, bool) {
    let mut best = (Rect::default(), usize::MAX);
    for place in places {
        let hidden = ink.ink_in(place.grown(clearance));
        if hidden == 0 {
            return (place, true);
        }
        best = std::cmp::min_by_key(best, (place, hidden), |(_, hidden)| *hidden);
    }
    (best.0, false)
}

/// A patch of paper that keeps text legible over whatever lies beneath.
pub fn backing(place: Rect) -> String {
    let data = path_data(|pen| pen.polygon(&place.corners()));
    format!(r#"<path {} stroke="currentColor" stroke-width="40" opacity=".8" d="{data}"/>"#, Tint::PAPER.fill())
}

/// Sets text marks, each clear of the data and of the ones before it.
pub struct Annotator {
    pub frame: Rect,
    pub size: f64,
    pub ink: Raster,
    /// There are contours or a heat map everywhere.
    pub busy: bool,
}

impl Annotator {
    /// On the point if nothing is drawn there, else beside it.
    pub fn write(&mut self, label: &Label, at: Point, look: &Look) -> String {
        let inner = self.frame.grown(-2.0);
        let block = label.fitted(inner.width(), inner.height(), self.size);
        let (width, height) = (block.width(), block.height());
        let beside = DISTANCES.into_iter().flat_map(|distance| {
            DIRECTIONS.map(|(across, down)| {
                let distance = if across * down == 0.0 { distance } else { distance / 2.0 };
                at.moved(across * (width / 2.0 + 1.5 * distance), down * (height / 2.0 + distance))
            })
        });
        let places =
            std::iter::once(at).chain(beside).map(|centre| Rect::around(centre, width, height).pushed_into(inner));
        let (place, is_blank) = least_inked(places, &self.ink, if self.busy { 2.0 } else { 0.5 });
        self.ink.mark_rect(place);
        let patch = if self.busy || !is_blank {
            backing(Rect::around(place.centre(), width, (height - 4.0).max(0.0)))
        } else {
            String::new()
        };
        let opacity = if look.faint { r#" opacity=".6""# } else { "" };
        format!(r#"<g {}{opacity}>{patch}{}</g>"#, look.tint.fill(), block.svg(place.centre(), Anchor::Middle))
    }
}
