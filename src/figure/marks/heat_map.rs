//! A colour for each height, and the bar that shows the scale.

use itertools::Itertools;

use super::data::Data;
use super::grid::Grid;
use super::{Rows, Shape};
use crate::figure::chart::{Chart, View};
use crate::figure::dimension::Domain;
use crate::figure::extent::{Extent, X, Y, Z};
use crate::figure::fault::Verdict;
use crate::figure::field::Field;
use crate::figure::geometry::{Point, Rect};
use crate::figure::isolines::AtGaps;
use crate::figure::ruler::{position, value};
use crate::figure::sketch::Sketch;
use crate::figure::style::{Look, Sample};
use crate::figure::thin::thin;
use crate::figure::tint::{Ramp, Tint};

const SHADES: u8 = 40;
/// Of nodes closer than this many px, only one is used.
const FINEST: f64 = 1.5;
/// Cells at least this many px long are drawn as the rectangles they are; a finer grid stands for a smooth surface.
const COARSE: f64 = 12.0;
/// A spike is drawn at least this many px wide, in its own colour.
const SPIKE: f64 = 3.0;
/// A map with more spikes than this is noise, and none of them stands out.
const MOST_SPIKES: usize = 2_000;

pub struct HeatMap<'a> {
    grid: Grid<'a>,
    is_log: [bool; 2],
    has_categories: bool,
}

impl<'a> HeatMap<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "z"])?;
        let has_categories = data.dimensions.iter().any(|axis| matches!(axis.domain, Domain::Categories { .. }));
        Ok(Self { is_log: [X, Y].map(|side| data.dimensions[side].is_log), has_categories, grid: Grid::read(data)? })
    }
}

/// `FINEST` as shares of the two axes.
pub fn finest(view: &View) -> [f64; 2] {
    [FINEST / view.frame.width(), FINEST / view.frame.height()]
}

fn tint(ramp: Ramp, shade: u8) -> Tint {
    ramp.at(f64::from(shade) / f64::from(SHADES - 1))
}

impl Shape for HeatMap<'_> {
    fn look(&self) -> Look {
        Look { width: 0.0, ..Look::of(Sample::Guide) }
    }

    /// The first and last cells end half a cell beyond their centres.
    fn extend(&self, extent: &mut Extent) {
        self.grid.extend(extent);
        let heights = self.grid.heights();
        for (side, places) in [(X, heights.x), (Y, heights.y)] {
            let is_log = self.is_log[side];
            let beyond = |end: Option<f64>, next: Option<f64>| {
                let (end, next) = (position(is_log, end?)?, position(is_log, next?)?);
                Some(value(is_log, end + (end - next) / 2.0))
            };
            if let (Some(&[first, second]), Some(&[before, last])) = (places.first_chunk(), places.last_chunk()) {
                extent.stretch(side, [beyond(first, second), beyond(last, before)], 0.0);
            }
        }
        extent.add(Z, self.grid.values(), 0.0);
    }

    /// Each shade covers all the ground at least that high, and the next is painted over it, so no seams show.
    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let (view, frame) = (&chart.view, chart.view.frame);
        let field = Field::new(self.grid.heights(), view, finest(view), |z| Some(view.z?.share(z)?.clamp(-1.0, 2.0)));
        let cell = [frame.width() / field.across.len() as f64, frame.height() / field.up.len() as f64];
        let (field, is_stepped) = (field.with_rim(), self.has_categories || cell.iter().all(|&side| side >= COARSE));
        let outlines = |shade: u8| {
            let level = if shade == 0 { -1.0 } else { f64::from(shade) / f64::from(SHADES) };
            let smooth = || field.level_curves(level, AtGaps::Skirt).collect_vec();
            let outlines = if is_stepped { field.cell_outlines(level).collect() } else { smooth() };
            outlines.into_iter().filter_map(|corners| Some(thin(&chart.area(corners)?, false))).collect_vec()
        };
        let mut shades = (0..SHADES).map(|shade| (tint(Ramp::Full, shade), outlines(shade))).collect_vec();
        shades.dedup_by(|above, below| (above.1 == below.1).then(|| below.0 = above.0).is_some());
        shades.retain(|(_, outlines)| !outlines.is_empty());
        // Shading that runs smoothly between nodes would give a lone height too little of its own colour to be seen.
        let is_spiked = field.spikes.len() <= MOST_SPIKES && (!is_stepped || cell.iter().any(|&side| side < SPIKE));
        let shade = |spike: &Point| ((spike.z * f64::from(SHADES)) as u8).min(SHADES - 1);
        let spikes = field.spikes.iter().filter(|_| is_spiked).sorted_by_key(|spike| shade(spike));
        for (shade, spikes) in &spikes.chunk_by(|spike| shade(spike)) {
            let square = |at: Point| Rect::around(at, cell[0].max(SPIKE), cell[1].max(SPIKE)).pushed_into(frame);
            let centres = chart.points(spikes.map(|&at| Point { z: 0.0, ..at }));
            shades
                .push((tint(Ramp::Full, shade), centres.into_iter().map(|at| square(at).corners().to_vec()).collect()));
        }
        Sketch { shades, ..Sketch::default() }
    }

    fn rows(&self) -> Rows<'_> {
        self.grid.rows()
    }

    fn is_grid(&self) -> bool {
        true
    }
}

/// The shades of a colour scale, from the bottom of `bar` to its top.
pub fn color_bar(bar: Rect, ramp: Ramp) -> String {
    let step = |shade: u8| {
        let above = Rect { bottom: bar.bottom - bar.height() * f64::from(shade) / f64::from(SHADES), ..bar };
        (tint(ramp, shade), vec![above.corners().to_vec()])
    };
    Sketch { shades: (0..SHADES).map(step).collect(), ..Sketch::default() }.shades_svg()
}
