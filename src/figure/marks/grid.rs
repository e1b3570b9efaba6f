//! What contours, heat maps and surfaces share: heights on a grid.

use std::borrow::Cow;

use itertools::{Itertools, izip};

use super::data::Data;
use super::{Row, Rows};
use crate::figure::dimension::Places;
use crate::figure::extent::{Extent, X, Y};
use crate::figure::fault::{Verdict, at_most, require};
use crate::figure::field::Heights;
use crate::findings::{Column, Series};

/// In a grid that is made from a list of points.
const MAX_NODES: usize = 2_000_000;

pub struct Grid<'a> {
    x: Places<'a>,
    y: Places<'a>,
    z: Cow<'a, [Series]>,
}

impl<'a> Grid<'a> {
    /// `z` has a list for each `y`; or, as a table's columns do, a number for each pair of `x` and `y`.
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        let z = match &data.layer.z {
            Column::Rows(rows) => &rows[..],
            Column::Numbers(heights) if heights.is_empty() => &[],
            Column::Numbers(heights) => return Self::from_points(&data, heights),
            Column::Texts(_) => return Err(("z[0]".into(), "expected a number, found text".into())),
        };
        for (side, key, places) in [(X, "x", &data.x), (Y, "y", &data.y)] {
            let is_ordered = places.is_sorted_by(|a, b| a < b) || places.is_sorted_by(|a, b| a > b);
            let are_names = data.dimensions[side].domain.categories().is_some();
            let is_finite = places.iter().all(|place| place.is_some_and(f64::is_finite));
            require(
                is_finite && (is_ordered || are_names && places.iter().flatten().map(|it| it.to_bits()).all_unique()),
                key,
                || "the side of a grid needs finite numbers that all rise or all fall, or names that differ".into(),
            )?;
        }
        require(z.len() == data.y.len(), "z", || {
            format!("it has {} rows, but needs one for each of the {} in `y`", z.len(), data.y.len())
        })?;
        z.iter().enumerate().try_for_each(|(index, row)| data.as_long_as_x(&format!("z[{index}]"), row.len()))?;
        Ok(Self { x: data.x, y: data.y, z: Cow::Borrowed(z) })
    }

    fn from_points(data: &Data, heights: &[Option<f64>]) -> Verdict<Self> {
        data.as_long_as_x("y", data.y.len())?;
        data.as_long_as_x("z", heights.len())?;
        let [x, y] = [&data.x, &data.y].map(|places| {
            places
                .iter()
                .flatten()
                .filter(|it| it.is_finite())
                .map(|it| it + 0.0)
                .sorted_by(f64::total_cmp)
                .dedup()
                .collect_vec()
        });
        at_most(MAX_NODES, x.len() * y.len(), "z", "pairs of one `x` and one `y`")?;
        require(x.len() * y.len() <= 8 * heights.len().max(32), "z", || {
            format!(
                "{} points with {} values of `x` and {} of `y` do not lie on a grid",
                heights.len(),
                x.len(),
                y.len()
            )
        })?;
        let mut z = vec![vec![None; x.len()]; y.len()];
        for (index, (&across, &up, &height)) in izip!(data.x.iter(), data.y.iter(), heights).enumerate() {
            let line = |lines: &[f64], place: Option<f64>| {
                lines.binary_search_by(|it| it.total_cmp(&(place.unwrap_or(f64::NAN) + 0.0))).ok()
            };
            let Some((row, column)) = line(&y, up).zip(line(&x, across)) else { continue };
            require(std::mem::replace(&mut z[row][column], height).is_none(), &format!("z[{index}]"), || {
                let [x, y] =
                    [(X, x[column]), (Y, y[row])].map(|(side, place)| data.dimensions[side].domain.text(place));
                format!("it is the second height at x = {x}, y = {y}")
            })?;
        }
        let [x, y] = [x, y].map(|lines| lines.into_iter().map(Some).collect());
        Ok(Self { x, y, z: Cow::Owned(z) })
    }

    pub fn heights(&self) -> Heights<'_> {
        Heights { x: &self.x, y: &self.y, z: &self.z }
    }

    pub fn values(&self) -> impl Iterator<Item = Option<f64>> {
        self.z.iter().flatten().copied()
    }

    pub fn extend(&self, extent: &mut Extent) {
        extent.add(X, self.x.iter().copied(), 0.0);
        extent.add(Y, self.y.iter().copied(), 0.0);
    }

    pub fn rows(&self) -> Rows<'_> {
        Box::new(
            self.y
                .iter()
                .zip(self.z.iter())
                .flat_map(|(&y, row)| self.x.iter().zip(row).map(move |(&x, &z)| Row { x, y, z, ..Row::default() })),
        )
    }
}
