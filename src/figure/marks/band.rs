//! The area between `low` and `high`, over `x`.

use itertools::izip;

use super::data::{Data, unbroken};
use super::{Row, Rows, Shape};
use crate::figure::chart::Chart;
use crate::figure::dimension::Places;
use crate::figure::extent::{AIRY, Extent, X, Y};
use crate::figure::fault::Verdict;
use crate::figure::geometry::Point;
use crate::figure::sketch::Sketch;
use crate::figure::style::{Look, Sample};
use crate::figure::thin::{envelope, thin};

pub struct Band<'a> {
    x: Places<'a>,
    low: &'a [Option<f64>],
    high: &'a [Option<f64>],
}

impl<'a> Band<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["low", "high", "label", "color"])?;
        let [low, high] = data.spans(Y)?;
        Ok(Self { x: data.x, low, high })
    }
}

impl Shape for Band<'_> {
    fn look(&self) -> Look {
        Look::of(Sample::Wash)
    }

    fn extend(&self, extent: &mut Extent) {
        let reaches_frame = self.x.iter().flatten().is_sorted() && !extent.equal_aspect;
        extent.add_graph(X, &self.x, &[&[], self.low, self.high], if reaches_frame { [0.0, AIRY[1]] } else { AIRY });
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        let view = &chart.view;
        let outline = |stretch: Vec<(Point, Point)>| {
            let (low, high): (Vec<_>, Vec<_>) = stretch.into_iter().unzip();
            let [low, high] = [low, high].map(|edge| envelope(&edge, view.frame.width()));
            Some(thin(&chart.area(low.into_iter().chain(high.into_iter().rev()).collect())?, false))
        };
        let spans = izip!(self.x.iter(), self.low, self.high);
        let stretches = unbroken(spans.map(|(&x, &low, &high)| view.place(x, low).zip(view.place(x, high))));
        Sketch { areas: stretches.into_iter().filter_map(outline).collect(), ..Sketch::default() }
    }

    fn rows(&self) -> Rows<'_> {
        let spans = izip!(self.x.iter(), self.low, self.high);
        Box::new(spans.map(|(&x, &low, &high)| Row { x, low, high, ..Row::default() }))
    }
}
