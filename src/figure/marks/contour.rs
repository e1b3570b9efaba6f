//! Level curves. Without `levels`, they take round values on the scale of `z`.

use super::data::Data;
use super::grid::Grid;
use super::heat_map::finest;
use super::{Rows, Shape};
use crate::figure::axes::round_values;
use crate::figure::chart::Chart;
use crate::figure::dimension::Dimension;
use crate::figure::extent::{Extent, Z};
use crate::figure::fault::{Verdict, at_most, require};
use crate::figure::field::Field;
use crate::figure::isolines::AtGaps;
use crate::figure::ruler::Ruler;
use crate::figure::sketch::Sketch;
use crate::figure::style::{Look, Sample};
use crate::figure::thin::thin;
use crate::figure::tint::Tint;

const MAX_LEVELS: usize = 200;

pub struct Contour<'a> {
    grid: Grid<'a>,
    levels: &'a [f64],
    z: Dimension,
}

impl<'a> Contour<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "z", "levels", "label", "color", "dash"])?;
        let levels = &data.layer.levels;
        at_most(MAX_LEVELS, levels.len(), "levels", "levels")?;
        require(levels.iter().all(|level| level.is_finite()), "levels", || "a level must be finite".into())?;
        Ok(Self { levels, z: data.dimensions[Z].clone(), grid: Grid::read(data)? })
    }
}

impl Shape for Contour<'_> {
    fn look(&self) -> Look {
        Look { tint: Tint::CONTOUR, width: 0.8, ..Look::of(Sample::Guide) }
    }

    fn extend(&self, extent: &mut Extent) {
        self.grid.extend(extent);
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let view = &chart.view;
        let field = Field::new(self.grid.heights(), view, finest(view), |height| height.is_finite().then_some(height));
        let automatic =
            || round_values(Ruler::fitting(&self.z, field.grid.heights.iter().map(|&height| (height, 0.0))));
        let levels = if self.levels.is_empty() { automatic() } else { self.levels.to_vec() };
        let curves = levels.into_iter().flat_map(|level| field.level_curves(level, AtGaps::Stop));
        let lines = curves.flat_map(|curve| chart.line(&curve)).map(|line| thin(&line, false)).collect();
        Sketch { lines, ..Sketch::default() }
    }

    fn rows(&self) -> Rows<'_> {
        self.grid.rows()
    }

    fn is_grid(&self) -> bool {
        true
    }
}
