//! How many samples fall in each bin. A bin holds its left edge, and the last one its right edge too.

use itertools::{Itertools, izip};

use super::data::Data;
use super::{Row, Rows, Shape};
use crate::figure::chart::Chart;
use crate::figure::dimension::{Dimension, Domain, Places};
use crate::figure::extent::{AIRY, Extent, X, Y};
use crate::figure::fault::{Verdict, at_most, require};
use crate::figure::geometry::point;
use crate::figure::ruler::{position, value};
use crate::figure::sketch::{Sketch, Tally};
use crate::figure::style::{Look, Sample};
use crate::figure::thin::thin;
use crate::findings::Bins;

const MAX_BINS: usize = 10_000;
/// With no `bins`, there are about √n, but no more than this.
const MOST_BY_DEFAULT: f64 = 40.0;
/// In seconds.
const DAY: f64 = 86_400.0;
/// Bins at least this many px wide have a line between them.
const WIDE: f64 = 5.0;

pub struct Histogram<'a> {
    samples: Places<'a>,
    count: Option<usize>,
    edges: Vec<f64>,
    density: bool,
    heights: Vec<f64>,
    /// The number of samples that no bin holds.
    strays: usize,
    is_alone: bool,
}

impl<'a> Histogram<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["bins", "density", "label", "color"])?;
        data.holds_numbers(Y, "mark")?;
        let axis = &data.dimensions[X];
        require(data.layer.bins.is_none() || axis.domain.categories().is_none(), "bins", || {
            "each category is a bin of its own".into()
        })?;
        let (mut count, mut edges) = (None, Vec::new());
        match &data.layer.bins {
            Some(Bins::Count(given)) => {
                require(*given >= 1.0 && given.fract() == 0.0, "bins", || format!("there cannot be {given} bins"))?;
                count = Some(*given as usize);
            }
            Some(Bins::Edges(given)) => {
                let places = axis.domain.places("bins", given)?;
                edges =
                    places.iter().filter_map(|&edge| edge.filter(|&it| position(axis.is_log, it).is_some())).collect();
                require(edges.len() == given.len().max(2) && edges.is_sorted_by(|a, b| a < b), "bins", || {
                    "the edges need two or more rising numbers that the axis can show".into()
                })?;
            }
            None => {}
        }
        at_most(MAX_BINS, count.unwrap_or(edges.len().saturating_sub(1)), "bins", "bins")?;
        let density = data.layer.density;
        Ok(Self { samples: data.x, count, edges, density, heights: Vec::new(), strays: 0, is_alone: true })
    }

    fn samples(&self, is_log: bool) -> impl Iterator<Item = f64> {
        self.samples.iter().flatten().copied().filter(move |&sample| position(is_log, sample).is_some())
    }

    fn fill(&mut self, is_log: bool) {
        let (mut counts, mut strays) = (vec![0_u32; self.edges.len().saturating_sub(1)], 0);
        for sample in self.samples(is_log) {
            let after = self.edges.partition_point(|&edge| edge <= sample);
            let after = after - usize::from(self.edges.last() == Some(&sample));
            match after.checked_sub(1).and_then(|bin| counts.get_mut(bin)) {
                Some(count) => *count += 1,
                None => strays += 1,
            }
        }
        // Samples beyond the edges count too, so that the heights can be laid beside a true density.
        let total = self.samples(is_log).count().max(1) as f64;
        let height = |(count, (from, to)): (u32, (&f64, &f64))| {
            if self.density { f64::from(count) / total / (to - from) } else { f64::from(count) }
        };
        self.heights = counts.into_iter().zip(self.edges.iter().tuple_windows()).map(height).collect();
        self.strays = strays;
    }
}

/// Bins that are not given span the samples of all the layers, so that their heights can be compared.
pub fn arrange(mut layers: Vec<&mut Histogram>, axis: &Dimension) {
    let pooled = layers.iter().filter(|layer| layer.edges.is_empty()).flat_map(|layer| layer.samples(axis.is_log));
    let pooled = pooled.collect_vec();
    let ends = pooled.iter().copied().minmax_by(f64::total_cmp).into_option();
    let are_whole = |unit: f64| pooled.iter().all(|sample| (sample / unit).fract() == 0.0);
    let (is_whole, are_days) = (are_whole(1.0), are_whole(DAY));
    let (wanted, is_alone) = (((pooled.len() / layers.len().max(1)) as f64).sqrt(), layers.len() == 1);
    for layer in &mut layers {
        if let (true, Some((least, most))) = (layer.edges.is_empty(), ends) {
            layer.edges = match (layer.count, &axis.domain) {
                (Some(count), _) => even_edges([least, most], count, axis.is_log),
                (None, Domain::Categories { names, .. }) => (0..=names.len()).map(|edge| edge as f64 - 0.5).collect(),
                (None, Domain::Numbers) if !axis.is_log => round_edges([least, most], wanted, is_whole),
                (None, Domain::Moments(_)) if are_days => {
                    round_edges([least / DAY, most / DAY], wanted, true).into_iter().map(|edge| edge * DAY).collect()
                }
                (None, _) => even_edges([least, most], wanted.min(MOST_BY_DEFAULT).ceil() as usize, axis.is_log),
            };
        }
        layer.is_alone = is_alone;
        layer.fill(axis.is_log);
    }
}

/// As NumPy lays them; on a log axis they are even in the logarithm.
fn even_edges(ends: [f64; 2], count: usize, is_log: bool) -> Vec<f64> {
    let ends = match ends {
        [only, other] if only == other && is_log => [only / 2.0, only * 2.0],
        [only, other] if only == other => [only - 0.5, only + 0.5],
        _ => ends,
    };
    let [from, to] = ends.map(|end| position(is_log, end).unwrap_or_default());
    let stride = (to - from) / count as f64;
    let inner = (1..count).map(|edge| value(is_log, from + edge as f64 * stride)).filter(|edge| *edge < ends[1]);
    std::iter::once(ends[0]).chain(inner.filter(|edge| *edge > ends[0])).chain([ends[1]]).dedup().collect()
}

/// Multiples of 1, 2 or 5 times a power of ten. Whole numbers lie inside their bins, so that each holds as many.
fn round_edges([least, most]: [f64; 2], wanted: f64, is_whole: bool) -> Vec<f64> {
    let finest = ((most - least) / (1.4 * wanted).clamp(5.0, MOST_BY_DEFAULT)).max(if is_whole { 1.0 } else { 0.0 });
    let finest = if is_whole && most - least <= MOST_BY_DEFAULT { 1.0 } else { finest };
    let exponent = libm::log10(finest).floor();
    // Dividing by a whole power of ten rounds correctly: the third tenth is 0.3.
    let power = libm::exp10(exponent.abs());
    let scaled = |multiple: f64| if exponent < 0.0 { multiple / power } else { multiple * power };
    let unit = [1.0, 2.0, 5.0].into_iter().find(|&unit| scaled(unit) >= finest).unwrap_or(10.0);
    let (first, shift) = ((least / scaled(unit)).floor() - 1.0, if is_whole { 0.5 } else { 0.0 });
    let edges =
        (0..MOST_BY_DEFAULT as u32 + 5).map(|edge| scaled((first + f64::from(edge)) * unit) - shift).collect_vec();
    let from = edges.partition_point(|&edge| edge <= least).checked_sub(1);
    match from.and_then(|from| edges.get(from..=edges.partition_point(|&edge| edge < most))) {
        Some(edges) if edges.len() > 1 && edges.is_sorted_by(|a, b| a < b && b.is_finite()) => edges.to_vec(),
        _ => even_edges([least, most], 1, false),
    }
}

impl Shape for Histogram<'_> {
    fn look(&self) -> Look {
        Look::of(Sample::Block)
    }

    fn extend(&self, extent: &mut Extent) {
        extent.add(X, self.samples.iter().copied().filter(|_| self.strays == 0), 0.0);
        extent.stretch(X, self.edges.iter().copied().map(Some), AIRY[X] / 2.0);
        let bins = izip!(&self.edges, self.edges.iter().skip(1), &self.heights);
        let shown = bins.filter(|(from, to, _)| extent.shows(X, Some(**from)) || extent.shows(X, Some(**to)));
        extent.add_lengths(Y, shown.map(|(.., height)| *height).collect());
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let (view, mut sketch) = (&chart.view, Sketch::default());
        let floor = view.y.share_or_floor(0.0);
        let edges = self.edges.iter().filter_map(|&edge| view.x.share(edge)).collect_vec();
        let tops = self.heights.iter().map(|&height| view.y.share_or_floor(height));
        let bins =
            izip!(&edges, edges.iter().skip(1), tops).map(|(&from, &to, top)| [point(from, top), point(to, top)]);
        let bins = bins.collect_vec();
        let (Some([start, _]), Some([_, end])) = (bins.first(), bins.last()) else { return sketch };
        let outline = [&[point(start.x, floor)], bins.as_flattened(), &[point(end.x, floor)]].concat();
        sketch.lines.extend(chart.line(&outline).iter().map(|line| thin(line, false)));
        sketch.blocks.extend(bins.iter().filter_map(|&[from, to]| chart.block([point(from.x, floor), to])));
        // Lines between the bins of several layers would only clutter.
        if self.is_alone && (end.x - start.x).abs() * view.frame.width() >= WIDE * bins.len() as f64 {
            let nearer = |a: f64, b: f64| if (a - floor).abs() < (b - floor).abs() { a } else { b };
            let walls = bins.iter().tuple_windows().map(|([_, a], [b, _])| point(a.x, nearer(a.y, b.y)));
            sketch
                .lines
                .extend(walls.filter(|top| top.y != floor).flat_map(|top| chart.line(&[point(top.x, floor), top])));
        }
        let filled = bins.iter().filter(|[from, _]| from.y != floor);
        Sketch { tally: Tally::of(filled.map(|[from, to]| from.towards(*to, 0.5))), ..sketch }
    }

    fn rows(&self) -> Rows<'_> {
        let bins = izip!(&self.edges, self.edges.iter().skip(1), &self.heights);
        Box::new(bins.map(|(&from, &to, &height)| Row {
            x: Some(from),
            x_end: Some(to),
            y: Some(height),
            ..Row::default()
        }))
    }

    fn warning(&self) -> Option<String> {
        let (strays, all) = (self.strays, self.samples.iter().flatten().count());
        (strays > 0).then(|| format!("{strays} of its {all} samples lie beyond the edges in `bins`, and are not drawn"))
    }
}
