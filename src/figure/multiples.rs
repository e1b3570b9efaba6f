//! Small multiples: on paper, a few settings side by side stand in for a slider.

use itertools::Itertools;

use super::axes::{EDGE, Metrics};
use super::content::{Content, contents};
use super::drawing::{COLUMN_WIDTH, Drawing, Panel};
use super::geometry::point;
use super::layout::{Layout, panel_width};
use super::legend::{Key, entries};
use super::text::{Anchor, Label};
use super::tint::Tint;
use crate::findings::{Legend, Plot};
use crate::math::Typesetter;
use crate::source::Result;

/// Draws each titled setting on the axes of `printed`. A legend that all of them share appears once, at the top.
pub fn multiples(printed: &Plot, settings: &[(String, Plot)], typesetter: &Typesetter) -> Result<Drawing> {
    let panel_count = printed.each_panel().len();
    let is_lone = panel_count == 1;
    let width = panel_width(if is_lone { settings.len() } else { panel_count });
    let mut frames =
        settings.iter().map(|(title, plot)| if is_lone { titled(plot, title) } else { plot.clone() }).collect_vec();
    let size = Metrics::for_width(width).numerals;
    let mut drawing =
        Drawing { panels: take_shared_legends(&mut frames, COLUMN_WIDTH, size, typesetter)?, warnings: Vec::new() };
    let layout = Layout::with_room_for(printed, &frames.iter().collect_vec(), Metrics::for_width(width), typesetter)?;
    for ((title, _), frame) in settings.iter().zip(&frames) {
        if !is_lone {
            drawing.panels.push(title_strip(&Label::new(title, typesetter)?, Metrics::for_width(width).text));
        }
        let Drawing { panels, warnings } = layout.draw(frame, typesetter)?;
        drawing.panels.extend(panels);
        if drawing.warnings.is_empty() {
            drawing.warnings = warnings;
        }
    }
    Ok(drawing)
}

/// If all `frames` have the same legends, they lose them to the strips returned, which together are `width` wide.
pub(super) fn take_shared_legends(
    frames: &mut [Plot],
    width: f64,
    size: f64,
    typesetter: &Typesetter,
) -> Result<Vec<Panel>> {
    let read: Vec<Vec<Content>> = frames.iter().map(|frame| contents(frame, &[])).try_collect()?;
    let [first, others @ ..] = &read[..] else { return Ok(Vec::new()) };
    let is_alike = |frame: &Vec<Content>| frame.iter().map(entries).eq(first.iter().map(entries));
    // A colour on a scale is known only once the axes are.
    if others.is_empty()
        || first.len() > 3
        || !others.iter().all(is_alike)
        || first.iter().any(Content::has_scaled_looks)
    {
        return Ok(Vec::new());
    }
    let keys: Vec<Key> = first.iter().map(|panel| Key::of(panel, typesetter)).try_collect()?;
    drop(read);
    for frame in frames {
        frame.legend = Legend::None;
        frame.panels.iter_mut().for_each(|panel| panel.legend = Legend::None);
    }
    let strips = keys.iter().map(|key| legend_strip(key, width / keys.len() as f64, size));
    Ok(if keys.iter().all(Key::is_empty) { Vec::new() } else { strips.collect() })
}

/// The panels of a plot as plots of their own.
pub(super) fn panels_of(plot: &Plot) -> impl Iterator<Item = Plot> {
    plot.each_panel().iter().map(|panel| panel.clone().legend(panel.legend.or(plot.legend)))
}

pub(super) fn titled(plot: &Plot, title: &str) -> Plot {
    let panels = panels_of(plot).map(|panel| {
        let title = panel.title.as_ref().map_or_else(|| title.to_owned(), |own| format!("{own}, {title}"));
        panel.title(title)
    });
    Plot::side_by_side(panels)
}

fn legend_strip(key: &Key, width: f64, size: f64) -> Panel {
    let rows = key.in_rows(width - 2.0 * EDGE, size);
    Panel {
        width,
        height: (rows.height + EDGE).ceil(),
        text_width: Some(rows.width + 2.0 * EDGE),
        parts: vec![rows.svg(point((width - rows.width) / 2.0, EDGE / 2.0))],
        ..Panel::default()
    }
}

/// As wide as the text, so it starts a new row.
fn title_strip(title: &Label, size: f64) -> Panel {
    let block = title.fitted(COLUMN_WIDTH - 2.0 * EDGE, f64::INFINITY, size);
    let text = block.svg(point(COLUMN_WIDTH / 2.0, EDGE + block.height() / 2.0), Anchor::Middle);
    let parts = vec![format!(r#"<g {}>{text}</g>"#, Tint::INK.fill())];
    Panel {
        width: COLUMN_WIDTH,
        height: (block.height() + EDGE).ceil(),
        text_width: Some(block.width() + 2.0 * EDGE),
        parts,
        ..Panel::default()
    }
}
