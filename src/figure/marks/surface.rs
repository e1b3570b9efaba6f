//! A surface in three dimensions, coloured by its height.

use itertools::Itertools;

use super::data::Data;
use super::grid::Grid;
use super::{Rows, Shape};
use crate::figure::chart::{Chart, View, towards_eye};
use crate::figure::extent::{Extent, Z};
use crate::figure::fault::Verdict;
use crate::figure::field::Field;
use crate::figure::sketch::{Sketch, Tally};
use crate::figure::style::{Look, Sample};
use crate::figure::tint::{Ramp, Tint};

/// At most about this many cells lie along each side. A page has to redraw all of them as a slider moves.
const CELLS: f64 = 32.0;
const SHADES: f64 = 24.0;

pub struct Surface<'a> {
    grid: Grid<'a>,
}

impl<'a> Surface<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "z"])?;
        Grid::read(data).map(|grid| Self { grid })
    }

    pub fn terrain(&self, view: &View) -> Field {
        Field::new(self.grid.heights(), view, [0.99 / CELLS; 2], |height| Some(view.z?.share(height)?.clamp(-1e6, 1e6)))
    }
}

impl Shape for Surface<'_> {
    fn look(&self) -> Look {
        Look { tint: Tint::MESH, width: 0.4, ..Look::of(Sample::Guide) }
    }

    fn extend(&self, extent: &mut Extent) {
        self.grid.extend(extent);
        extent.add(Z, self.grid.values(), 0.0);
    }

    /// From the far corner to the near one. No cell hides another on its diagonal, so there each shade is one path.
    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let Some((field, viewpoint)) = chart.terrain.as_ref().zip(chart.view.viewpoint) else {
            return Sketch::default();
        };
        let eye = towards_eye(viewpoint);
        let [rows, columns] = [&field.up, &field.across].map(|lines| 0..lines.len().saturating_sub(1));
        let cells = rows.cartesian_product(columns).filter_map(|(row, column)| {
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, across)| field.node(row + up, column + across));
            let height = Some(corners.iter().map(|at| at.z / 4.0).sum::<f64>()).filter(|height| !height.is_nan())?;
            let nearness = (row as f64 * eye.y.signum() + column as f64 * eye.x.signum()) as i32;
            Some(((nearness, (height.clamp(0.0, 1.0) * SHADES).round() as u8), chart.area(corners.to_vec())?))
        });
        let groups = cells.sorted_by_key(|(order, _)| *order).chunk_by(|(order, _)| *order);
        let shades = groups.into_iter().map(|((_, shade), cells)| {
            (Ramp::Full.at(f64::from(shade) / SHADES), cells.map(|(_, corners)| corners).collect())
        });
        let nodes =
            (0..field.up.len()).cartesian_product(0..field.across.len()).map(|(row, column)| field.node(row, column));
        Sketch { shades: shades.collect(), tally: Tally::of(nodes.filter(|at| !at.z.is_nan())), ..Sketch::default() }
    }

    fn rows(&self) -> Rows<'_> {
        self.grid.rows()
    }

    fn is_grid(&self) -> bool {
        true
    }
}
