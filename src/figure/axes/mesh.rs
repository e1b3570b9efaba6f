//! Has plotters draw the grid, the axis lines and the ticks, and say where the numerals go.

use plotters::prelude::{LabelAreaPosition, RGBColor, TRANSPARENT};
use plotters_backend::text_anchor::{HPos, VPos};

use super::side::{Side, TICK};
use crate::figure::chart::{Recorder, Recording, flat_chart, pixels, recorded, solid_chart};
use crate::figure::geometry::{Point, Rect};
use crate::figure::path::{path_data, units};
use crate::figure::text::{Anchor, Block};
use crate::figure::tint::Tint;
use crate::findings::Viewpoint;

const MINOR_TICK: f64 = 2.2;
/// This only tells grid lines from others in a recording; their colour comes from the theme.
const GRID_PEN: RGBColor = RGBColor(1, 0, 0);

#[derive(Default)]
pub struct Mesh<'a> {
    grid: Vec<Vec<Point>>,
    pub lines: Vec<Vec<Point>>,
    pub numerals: Vec<Numeral<'a>>,
}

pub struct Numeral<'a> {
    /// The index of its axis.
    pub side: usize,
    block: &'a Block,
    at: Point,
    anchor: Anchor,
    tilt: u8,
}

impl Numeral<'_> {
    /// If it is level.
    pub fn place(&self) -> Rect {
        let width = self.block.width();
        Rect::around(self.at.moved((0.5 - self.anchor.share_before()) * width, 0.0), width, self.block.height())
    }
}

/// Plotters can set neither math nor exponents, so for a text it is given the axis and the tick that it belongs to.
fn key(side: usize) -> impl Fn(&f64) -> String {
    move |share| format!("{side} {share}")
}

impl<'a> Mesh<'a> {
    /// With the y axis at `beside`. An axis of categories has no grid lines.
    pub fn add_flat(&mut self, frame: Rect, sides: [&'a Side; 2], beside: LabelAreaPosition, has_grid: bool) {
        let areas = [LabelAreaPosition::Bottom, beside].into_iter().zip(sides).filter(|(_, side)| side.shown);
        let areas: Vec<_> = areas.map(|(area, _)| area).collect();
        for (is_major, tick) in [(true, TICK), (false, MINOR_TICK)] {
            let recording = Recording::default();
            let mut chart = flat_chart(&recording, frame, sides.map(|side| side.graduation(is_major)), &areas);
            let (x_key, y_key) = (key(0), key(1));
            let mut mesh = chart.configure_mesh();
            mesh.bold_line_style(GRID_PEN).set_all_tick_mark_size(pixels(tick));
            mesh.x_label_formatter(&x_key).y_label_formatter(&y_key);
            if !is_major || !has_grid || sides[0].stride > 0 {
                mesh.disable_x_mesh();
            }
            if !is_major || !has_grid || sides[1].stride > 0 {
                mesh.disable_y_mesh();
            }
            recorded(mesh.draw());
            let mut drawn = recording.take();
            // The axis lines are there already.
            drawn.lines.retain(|(_, line)| is_major || line[0].distance(line[1]) < TICK);
            self.add(drawn, &sides);
        }
    }

    pub fn add_solid(&mut self, frame: Rect, sides: [&'a Side; 3], viewpoint: Viewpoint) {
        let (recording, [x_key, y_key, z_key]) = (Recording::default(), [0, 1, 2].map(key));
        let mut chart = solid_chart(&recording, frame, sides.map(|side| side.graduation(true)), viewpoint);
        let mut axes = chart.configure_axes();
        axes.bold_grid_style(GRID_PEN).axis_panel_style(TRANSPARENT).tick_size(pixels(TICK));
        recorded(axes.x_formatter(&x_key).y_formatter(&z_key).z_formatter(&y_key).draw());
        self.add(recording.take(), &sides);
        // Where two axes meet, their last numerals may too.
        let mut taken: Vec<Rect> = Vec::new();
        self.numerals.retain(|numeral| {
            let place = numeral.place();
            let is_free = taken.iter().all(|other| !other.overlaps(place.grown(-0.5)));
            taken.extend(is_free.then_some(place));
            is_free
        });
    }

    fn add(&mut self, drawn: Recorder, sides: &[&'a Side]) {
        for ((red, green, blue), line) in drawn.lines {
            if RGBColor(red, green, blue) == GRID_PEN { &mut self.grid } else { &mut self.lines }.push(line);
        }
        for (key, at, alignment) in drawn.texts {
            let Some((side, share)) = key.split_once(' ') else { continue };
            let (Ok(side), Ok(share)) = (side.parse::<usize>(), share.parse::<f64>()) else { continue };
            let Some((_, block)) = sides[side].labelled().find(|tick| tick.0.clamp(0.0, 1.0) == share) else {
                continue;
            };
            let (tilt, half) = (sides[side].tilt, block.height() / 2.0);
            let (anchor, down) = match (alignment.h_pos, alignment.v_pos) {
                _ if tilt > 0 => (Anchor::End, half * libm::cos(f64::from(tilt).to_radians())),
                (_, VPos::Top) => (Anchor::Middle, half - 0.17 * block.size),
                (_, VPos::Bottom) => (Anchor::Middle, -half),
                (HPos::Left, _) => (Anchor::Start, 0.0),
                (HPos::Center | HPos::Right, _) => (Anchor::End, 0.0),
            };
            self.numerals.push(Numeral { side, block, at: at.moved(0.0, down), anchor, tilt });
        }
    }

    /// `between` lies above the lines and below the numerals.
    pub fn svg(&self, between: &str, size: f64) -> String {
        let strokes = |tint: Tint, lines: &[Vec<Point>]| match path_data(|pen| lines.iter().for_each(|it| pen.line(it)))
        {
            data if data.is_empty() => data,
            data => format!(r#"<path {tint} stroke="currentColor" stroke-width="{}" d="{data}"/>"#, units(0.8)),
        };
        let shared = |numeral: &Numeral| if numeral.block.inherits_style { numeral.anchor } else { Anchor::Start };
        let group = |alike: &[Numeral]| {
            let texts: String = alike.iter().map(|it| it.block.svg_turned(it.at, it.anchor, it.tilt)).collect();
            format!("<g{}>{texts}</g>", shared(&alike[0]).attribute())
        };
        let numerals: String = self.numerals.chunk_by(|a, b| shared(a) == shared(b)).map(group).collect();
        let (grid, lines) = (strokes(Tint::GRID, &self.grid), strokes(Tint::AXIS, &self.lines));
        format!(
            r#"<g fill="none">{grid}{lines}{between}<g {} font-size="{}">{numerals}</g></g>"#,
            Tint::NUMERALS.fill(),
            units(size)
        )
    }
}
