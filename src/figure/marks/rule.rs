//! A vertical line at each `x`, and a horizontal one at each `y`.

use super::data::Data;
use super::{Row, Rows, Shape};
use crate::figure::chart::Chart;
use crate::figure::dimension::Places;
use crate::figure::extent::{AIRY, Extent, X, Y};
use crate::figure::fault::{Verdict, at_most};
use crate::figure::geometry::point;
use crate::figure::sketch::Sketch;
use crate::figure::style::{Look, Sample};
use crate::findings::Dash;

const MAX_RULES: usize = 10_000;

pub struct Rule<'a> {
    x: Places<'a>,
    y: Places<'a>,
}

impl<'a> Rule<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "label", "color", "dash"])?;
        at_most(MAX_RULES, data.x.len(), "x", "rules")?;
        at_most(MAX_RULES, data.y.len(), "y", "rules")?;
        Ok(Self { x: data.x, y: data.y })
    }
}

impl Shape for Rule<'_> {
    fn look(&self) -> Look {
        Look { dash: Dash::Dashed, ..Look::of(Sample::Guide) }
    }

    fn extend(&self, extent: &mut Extent) {
        extent.add(X, self.x.iter().copied(), AIRY[X]);
        extent.add(Y, self.y.iter().copied(), AIRY[Y]);
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let upright = self.x.iter().filter_map(|&x| chart.view.x.share(x?)).map(|x| [point(x, 0.0), point(x, 1.0)]);
        let level = self.y.iter().filter_map(|&y| chart.view.y.share(y?)).map(|y| [point(0.0, y), point(1.0, y)]);
        Sketch { lines: upright.chain(level).flat_map(|rule| chart.line(&rule)).collect(), ..Sketch::default() }
    }

    fn rows(&self) -> Rows<'_> {
        let upright = self.x.iter().map(|&x| Row { x, ..Row::default() });
        Box::new(upright.chain(self.y.iter().map(|&y| Row { y, ..Row::default() })))
    }
}
