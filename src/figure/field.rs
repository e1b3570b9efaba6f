//! Heights on a grid, in shares of the axes, and no finer than can be seen.

use std::ops::Range;

use itertools::Itertools;

use super::chart::{View, is_inside};
use super::geometry::{Point, point};
use super::isolines::{AtGaps, Crossing, Grid};
use super::ruler::Ruler;
use crate::findings::Series;

/// A height stands out if it is this share of the whole scale above, or below, nearly all its neighbours.
const STANDS_OUT: f64 = 0.15;
/// A line of sight is followed in strides of this share of the box.
const STRIDE: f64 = 1.0 / 64.0;

/// `z[row][column]` is the height at (`x[column]`, `y[row]`).
pub struct Heights<'a> {
    pub x: &'a [Option<f64>],
    pub y: &'a [Option<f64>],
    pub z: &'a [Series],
}

/// The columns or rows of a layer that matter within the frame.
struct Lines {
    /// The index in the layer and the share of each, in rising order of shares.
    all: Vec<(usize, f64)>,
    /// Those that are kept, each with the ones that it stands for.
    kept: Vec<(usize, Range<usize>)>,
}

impl Lines {
    fn new(places: &[Option<f64>], ruler: Ruler, finest: f64) -> Self {
        let shares = places.iter().enumerate().filter_map(|(index, place)| Some((index, ruler.share((*place)?)?)));
        let mut all = shares.sorted_by(|a, b| a.1.total_cmp(&b.1)).collect_vec();
        all.truncate(all.partition_point(|line| line.1 <= 1.0) + 1);
        all.drain(..all.partition_point(|line| line.1 < 0.0).saturating_sub(1));
        let spaced = (0..all.len()).dedup_by(|&kept, &next| all[next].1 - all[kept].1 < finest);
        let kept = spaced.chain(all.len().checked_sub(1)).dedup().collect_vec();
        let halfway = kept.iter().tuple_windows().map(|(a, b)| (a + b) / 2 + 1);
        let bounds = std::iter::once(0).chain(halfway).chain([all.len()]).tuple_windows().map(|(from, to)| from..to);
        Self { kept: kept.iter().copied().zip(bounds).collect(), all }
    }

    fn shares(&self) -> Vec<f64> {
        self.kept.iter().map(|(line, _)| self.all[*line].1).collect()
    }
}

pub struct Field {
    pub across: Vec<f64>,
    pub up: Vec<f64>,
    pub grid: Grid,
    /// Peaks, pits and ridges no wider than a cell, each at its own place and with its height as `z`.
    pub spikes: Vec<Point>,
}

impl Field {
    /// Of lines closer than `finest` only one is kept, but a spike between them takes the place of the nearest node.
    pub fn new(heights: Heights, view: &View, finest: [f64; 2], scaled: impl Fn(f64) -> Option<f64>) -> Self {
        let (columns, rows) = (Lines::new(heights.x, view.x, finest[0]), Lines::new(heights.y, view.y, finest[1]));
        let node = |row: usize, column: usize| {
            let ((row, y), (column, x)) = (rows.all[row], columns.all[column]);
            Some(Point { x, y, z: scaled(heights.z[row][column]?)?, step: 0.0 })
        };
        let blocks = || rows.kept.iter().cartesian_product(&columns.kept);
        let sampled = blocks().map(|(row, column)| node(row.0, column.0).map_or(f64::NAN, |at| at.z)).collect();
        let grid = Grid { columns: columns.kept.len(), heights: sampled };
        let extremes = blocks().map(|(row, column)| {
            let nodes = row.1.clone().cartesian_product(column.1.clone()).filter_map(|(row, column)| node(row, column));
            nodes.minmax_by(|a, b| a.z.total_cmp(&b.z)).into_option()
        });
        let extremes = extremes.collect_vec();
        let halves = extremes.iter().flatten().flat_map(|(low, high)| [low.z / 2.0, high.z / 2.0]);
        let slack = halves.minmax().into_option().map_or(0.0, |(low, high)| 2.0 * STANDS_OUT * (high - low));
        let mut field = Self { across: columns.shares(), up: rows.shares(), grid, spikes: Vec::new() };
        let spikes = extremes.into_iter().enumerate().filter_map(|(index, extremes)| {
            let (low, high) = extremes?;
            let is_spike = |(at, way): &(Point, f64)| field.stands_out(index, |other| way * (at.z - other) <= slack);
            Some((index, [(high, 1.0), (low, -1.0)].into_iter().find(is_spike)?.0))
        });
        for (index, spike) in spikes.collect_vec() {
            field.grid.heights[index] = spike.z;
            field.spikes.push(spike);
        }
        field
    }

    /// A node on a ridge has two of its eight neighbours beside it; one on a slope or a cliff has at least three.
    fn stands_out(&self, index: usize, comes_near: impl Fn(f64) -> bool) -> bool {
        let columns = self.grid.columns;
        let near = |at: usize, count: usize| at.saturating_sub(1)..count.min(at + 2);
        let block = near(index / columns, self.up.len()).cartesian_product(near(index % columns, columns));
        let neighbours = block.map(|(row, column)| row * columns + column).filter(|&other| other != index);
        let alike = neighbours.clone().filter(|&other| comes_near(self.grid.heights[other]));
        3 * alike.count() < neighbours.count()
    }

    /// Repeats the outer nodes at the edges of their cells, and puts gaps there too, so that every outline closes.
    pub fn with_rim(self) -> Self {
        /// The row or column that it repeats, and its share.
        type Line = (Option<usize>, f64);
        let rimmed = |shares: &[f64]| -> Vec<Line> {
            let (Some(first), Some(last)) = (shares.first(), shares.last()) else { return Vec::new() };
            let half_cell = |pair: Option<&[f64; 2]>| pair.map_or(1.0, |[a, b]| b - a) / 2.0;
            let (start, end) = (first - half_cell(shares.first_chunk()), last + half_cell(shares.last_chunk()));
            let inner = shares.iter().enumerate().map(|(index, &share)| (Some(index), share));
            let rim = [(Some(shares.len() - 1), end), (None, end)];
            [(None, start), (Some(0), start)].into_iter().chain(inner).chain(rim).collect()
        };
        let (columns, rows) = (rimmed(&self.across), rimmed(&self.up));
        let height = |(row, column): (&Line, &Line)| {
            row.0.zip(column.0).map_or(f64::NAN, |(row, column)| self.node(row, column).z)
        };
        let grid =
            Grid { columns: columns.len(), heights: rows.iter().cartesian_product(&columns).map(height).collect() };
        let [across, up] = [columns, rows].map(|lines| lines.into_iter().map(|line| line.1).collect());
        Self { across, up, grid, ..self }
    }

    /// Its `z` is NaN at a gap.
    pub fn node(&self, row: usize, column: usize) -> Point {
        Point { z: self.grid.heights[row * self.grid.columns + column], ..point(self.across[column], self.up[row]) }
    }

    fn spot(&self, index: usize) -> Point {
        point(self.across[index % self.grid.columns], self.up[index / self.grid.columns])
    }

    /// The curves along which the height is `level`; next to a gap, they pass halfway.
    pub fn level_curves(&self, level: f64, at_gaps: AtGaps) -> impl Iterator<Item = Vec<Point>> {
        let interpolated = move |Crossing { high, low }: Crossing| {
            let [top, foot] = [high, low].map(|node| self.grid.heights[node] / 2.0);
            let share = (top - level / 2.0) / (top - foot);
            self.spot(high).towards(self.spot(low), if share.is_nan() { 0.5 } else { share })
        };
        self.grid.isolines(level, at_gaps).into_iter().map(move |curve| curve.into_iter().map(interpolated).collect())
    }

    /// The outlines of the whole cells that reach `level`: through the middle of each square that a curve crosses.
    pub fn cell_outlines(&self, level: f64) -> impl Iterator<Item = Vec<Point>> {
        let columns = self.grid.columns;
        let middle = move |(a, b): (Crossing, Crossing)| {
            let (column, row) = [a.high, a.low, b.high, b.low].iter().fold((usize::MAX, usize::MAX), |least, node| {
                (least.0.min(node % columns), least.1.min(node / columns))
            });
            self.spot(row * columns + column).towards(self.spot((row + 1) * columns + column + 1), 0.5)
        };
        let curves = self.grid.isolines(level, AtGaps::Skirt).into_iter();
        curves.map(move |curve| curve.into_iter().tuple_windows().map(middle).collect())
    }

    /// Between nodes, it is bilinear.
    fn height_below(&self, at: Point) -> Option<f64> {
        let cell = |shares: &[f64], share: f64| {
            let index = shares.partition_point(|&line| line <= share).checked_sub(1)?;
            Some((index, (share - shares[index]) / (shares.get(index + 1)? - shares[index])))
        };
        let ((column, across), (row, up)) = (cell(&self.across, at.x)?, cell(&self.up, at.y)?);
        let along = |row: usize| self.node(row, column).towards(self.node(row, column + 1), across);
        Some(along(row).towards(along(row + 1), up).z)
    }

    /// Whether the line of sight from `at` passes through the surface, by more than thinning could account for.
    pub fn hides(&self, at: Point, towards_eye: Point) -> bool {
        const CLEARANCE: f64 = 0.02;
        let sight = (0..).map(|stride| {
            let far = f64::from(stride) * STRIDE;
            Point { z: at.z + far * towards_eye.z, ..at.moved(far * towards_eye.x, far * towards_eye.y) }
        });
        let gaps = sight.take_while(|&at| is_inside(at)).filter_map(|at| Some(at.z - self.height_below(at)?));
        let mut gaps = gaps.filter(|gap| !gap.is_nan()).peekable();
        // What lies on the surface counts as lying on top of it.
        let is_under = gaps.peek().is_some_and(|&gap| gap < -2.0 * CLEARANCE);
        gaps.any(|gap| if is_under { gap > 0.0 } else { gap < -2.0 * CLEARANCE })
    }
}
