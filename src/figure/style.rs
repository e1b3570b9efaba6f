//! The look that each layer gets.

use std::collections::BTreeMap;

use super::marks::Mark;
use super::tint::{Ramp, Tint};
use crate::findings::{Color, Dash, Layer, Marker, Paint};

pub const COLOR_CYCLE: [Color; 6] = [Color::Blue, Color::Orange, Color::Green, Color::Purple, Color::Red, Color::Sky];
const DASH_CYCLE: [Dash; 4] = [Dash::Solid, Dash::Dashed, Dash::DashDot, Dash::Dotted];
const MARKER_CYCLE: [Marker; 5] = [Marker::Circle, Marker::Square, Marker::Triangle, Marker::Diamond, Marker::Cross];
const FILL_CYCLE: [Fill; 5] = [Fill::Dense, Fill::Pale, Fill::Rising, Fill::Crossed, Fill::Falling];

/// How a layer is shown in the legend, which is also how it is told from others of its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    Stroke,
    Arrow,
    Marker,
    Block,
    /// A pale area, which takes the colour of its line.
    Wash,
    /// Not a series, so it is dealt no colour.
    Guide,
}

/// The inside of a block. Hatching takes over where greyscale has no more tones that can be told apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    Dense,
    Pale,
    Rising,
    Falling,
    Crossed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub sample: Sample,
    pub tint: Tint,
    pub dash: Dash,
    pub marker: Option<Marker>,
    pub fill: Fill,
    /// Of lines, in px.
    pub width: f64,
    /// Of markers, in px.
    pub radius: f64,
    pub faint: bool,
    /// The value whose colour `on_scale` gives it.
    pub scaled: Option<f64>,
}

impl Look {
    pub fn of(sample: Sample) -> Self {
        let (tint, dash, fill) = (Tint::of(Color::Grey), Dash::Solid, Fill::Dense);
        Self { sample, tint, dash, marker: None, fill, width: 1.1, radius: 2.1, faint: false, scaled: None }
    }

    /// With what the layer says of itself.
    fn stated(self, layer: &Layer) -> Self {
        Self {
            tint: if let Some(Paint::Named(color)) = layer.color { Tint::of(color) } else { self.tint },
            scaled: if let Some(Paint::Scaled(value)) = layer.color { Some(value) } else { None },
            dash: layer.dash.unwrap_or(self.dash),
            marker: layer.marker.or(self.marker),
            width: if layer.faint { self.width.min(1.0) } else { self.width },
            faint: layer.faint,
            ..self
        }
    }

    pub fn on_scale(self, ramp: Ramp, share: impl Fn(f64) -> Option<f64>) -> Self {
        Self { tint: self.scaled.and_then(share).map_or(self.tint, |share| ramp.at(share)), ..self }
    }
}

/// Layers that name no colour take the next one not in use, and the next dash or marker. Blocks always take a fill.
pub fn looks(layers: &[Layer], marks: &[Mark]) -> Vec<Look> {
    let is_free = |color: &Color| layers.iter().all(|layer| layer.color != Some(Paint::Named(*color)));
    let free: Vec<_> = COLOR_CYCLE.into_iter().filter(is_free).collect();
    let colors = if free.is_empty() { &COLOR_CYCLE[..] } else { &free };
    let (mut dealt, mut strokes, mut scatters, mut blocks) = (0, 0, 0, 0);
    let mut by_label: BTreeMap<&str, Look> = BTreeMap::new();
    let mut looks = Vec::with_capacity(layers.len());
    for (layer, mark) in layers.iter().zip(marks) {
        let mut look = mark.look().stated(layer);
        let is_background = layer.label.is_none() && (layer.faint || look.sample == Sample::Wash);
        let namesake = layer.label.as_deref().and_then(|label| by_label.get(label));
        let twin = namesake.filter(|namesake| namesake.sample == look.sample);
        if look.sample == Sample::Block && !is_background && look.scaled.is_none() {
            look.fill = twin.map_or_else(|| next(&FILL_CYCLE, &mut blocks), |twin| twin.fill);
        }
        match (namesake, twin) {
            _ if layer.color.is_some() || look.sample == Sample::Guide || is_background => {}
            (_, Some(&twin)) => {
                (look.tint, look.scaled, look.dash) = (twin.tint, twin.scaled, layer.dash.unwrap_or(twin.dash));
                look.marker = layer.marker.or(twin.marker);
            }
            (Some(namesake), _) => (look.tint, look.scaled) = (namesake.tint, namesake.scaled),
            (None, _) => {
                look.tint = Tint::of(next(colors, &mut dealt));
                match (look.sample, layer.dash, layer.marker) {
                    (Sample::Stroke | Sample::Arrow, None, None) => look.dash = next(&DASH_CYCLE, &mut strokes),
                    (Sample::Marker, _, None) => look.marker = Some(next(&MARKER_CYCLE, &mut scatters)),
                    _ => {}
                }
            }
        }
        if let Some(label) = &layer.label {
            by_label.entry(label).or_insert(look);
        }
        looks.push(look);
    }
    tint_bands_like_their_lines(layers, &mut looks);
    looks
}

fn next<T: Copy>(cycle: &[T], dealt: &mut usize) -> T {
    *dealt += 1;
    cycle[(*dealt - 1) % cycle.len()]
}

/// A band with neither colour nor label belongs to the line after it, or else the one before.
fn tint_bands_like_their_lines(layers: &[Layer], looks: &mut [Look]) {
    for (index, layer) in layers.iter().enumerate() {
        if looks[index].sample == Sample::Wash && layer.color.is_none() && layer.label.is_none() {
            let mut neighbours = [Some(index + 1), index.checked_sub(1)].into_iter().filter_map(|at| looks.get(at?));
            if let Some(&line) = neighbours.find(|look| look.sample == Sample::Stroke) {
                (looks[index].tint, looks[index].scaled) = (line.tint, line.scaled);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn looks(layers: &[Layer]) -> Vec<Look> {
        super::looks(layers, &crate::figure::marks::read(layers, &Default::default(), false).unwrap())
    }

    fn line() -> Layer {
        Layer::line([(0.0, 0.0)])
    }

    #[test]
    fn unstyled_layers_differ_in_colour_and_in_dash_or_marker() {
        let points = || Layer::points([(0.0, 0.0)]);
        let looks = looks(&[line(), line().color(Color::Orange), line(), points(), points()]);
        let tints = [Color::Blue, Color::Orange, Color::Green, Color::Purple, Color::Red].map(Tint::of);
        assert_eq!(looks.iter().map(|look| look.tint).collect::<Vec<_>>(), tints);
        assert_ne!(looks[0].dash, looks[2].dash);
        assert_ne!(looks[3].marker, looks[4].marker);
    }

    #[test]
    fn bands_and_namesakes_share_a_colour() {
        let looks = looks(&[line(), Layer::band([]), line().label("fit"), line().label("fit")]);
        assert_ne!(looks[0].tint, looks[2].tint);
        assert_eq!(looks[1].tint, looks[2].tint);
        assert_eq!(looks[2], looks[3]);
    }
}
