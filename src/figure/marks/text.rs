//! Words at one point. `placement` finds them a blank place there, once all else is drawn.

use super::data::{Data, entry};
use super::{Row, Rows, Shape};
use crate::figure::chart::Chart;
use crate::figure::dimension::Places;
use crate::figure::extent::{AIRY, Extent, X, Z};
use crate::figure::fault::{Verdict, require};
use crate::figure::sketch::Sketch;
use crate::figure::style::{Look, Sample};
use crate::figure::tint::Tint;

pub struct Text<'a> {
    x: Places<'a>,
    y: Places<'a>,
    z: &'a [Option<f64>],
}

impl<'a> Text<'a> {
    pub fn read(data: Data<'a, '_>) -> Verdict<Self> {
        data.takes(&["y", "z", "text", "color"])?;
        require(data.layer.text.is_some(), "text", || "the mark `text` needs `text`, the words to write".into())?;
        require(data.x.len() == 1, "x", || format!("a text stands at one point, not {}", data.x.len()))?;
        Ok(Self { z: data.heights()?, x: data.x, y: data.y })
    }
}

impl Shape for Text<'_> {
    fn look(&self) -> Look {
        Look { tint: Tint::INK, ..Look::of(Sample::Guide) }
    }

    fn extend(&self, extent: &mut Extent) {
        extent.add_graph(X, &self.x, &[&self.y], if extent.equal_aspect { [0.12, 0.12] } else { AIRY });
        extent.add(Z, self.z.iter().copied(), 0.0);
    }

    fn draw(&self, chart: &Chart, _: &Look) -> Sketch {
        Sketch {
            anchor: chart.points(chart.view.places([&self.x, &self.y, self.z]).flatten()).pop(),
            ..Sketch::default()
        }
    }

    fn rows(&self) -> Rows<'_> {
        Box::new(std::iter::once(Row { x: self.x[0], y: self.y[0], z: entry(self.z, 0), ..Row::default() }))
    }
}
