//! Finished figures, as SVG for a page or for a file.

use super::path::units;
use crate::fonts::TEXT_FAMILY;

/// Marks a file as one that a build may replace.
pub const SIGNATURE: &str = "<!-- Drawn by companion; the next build undoes any edit. -->";

/// The width of the text, in px.
pub const COLUMN_WIDTH: f64 = 660.0;
/// The same on A4 paper.
pub const COLUMN_MM: f64 = 132.0;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Drawing {
    pub panels: Vec<Panel>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Panel {
    /// In px. The coordinates in `parts` are tenths of a px.
    pub width: f64,
    pub height: f64,
    /// For a strip that holds only centred text: how wide that is. A narrow page may cut off the rest.
    pub text_width: Option<f64>,
    /// One `<g>` each, in painting order. They have no ids, so any number of figures can share a page.
    pub parts: Vec<String>,
    /// JSON with which a page can read the data back from the parts; see `data::guide`.
    pub guide: String,
    /// The curves of which this frame has lost most of what the printed setting shows.
    pub pushed_out: Vec<String>,
    /// What is amiss, but was drawn in the same way by earlier releases or is hard to avoid.
    pub advice: Vec<String>,
}

/// The size of an `<svg>`, and what all its parts inherit.
fn root_attributes(width: f64, height: f64) -> String {
    format!(
        r#"viewBox="0 0 {} {}" width="{width}" height="{height}" font-family="{TEXT_FAMILY},Linux Libertine,Times New Roman,serif" stroke-linecap="round" stroke-linejoin="round""#,
        units(width),
        units(height)
    )
}

impl Panel {
    /// For use within HTML. Its children are exactly the parts.
    pub fn svg(&self) -> String {
        let strip =
            self.text_width.map(|width| format!(r#" style="--text-width: {}""#, width.ceil())).unwrap_or_default();
        format!(
            r#"<svg class="plot" {}{strip}>{}</svg>"#,
            root_attributes(self.width, self.height),
            self.parts.concat()
        )
    }
}

impl Drawing {
    /// The panels, wrapped into rows no wider than `column`.
    fn rows(&self, column: f64) -> Vec<Vec<&Panel>> {
        let mut rows: Vec<Vec<&Panel>> = Vec::new();
        for panel in &self.panels {
            match rows.last_mut() {
                Some(row) if row_width(row) + panel.width <= column => row.push(panel),
                _ => rows.push(vec![panel]),
            }
        }
        rows
    }

    /// The width and height of `standalone`, in px.
    pub fn size(&self, column: f64) -> (f64, f64) {
        let rows = self.rows(column);
        (rows.iter().map(|row| row_width(row)).fold(0.0, f64::max), rows.iter().map(|row| row_height(row)).sum())
    }

    /// A complete SVG file, on white.
    pub fn standalone(&self, column: f64) -> String {
        let (width, height) = self.size(column);
        let mut svg =
            format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {}>\n{SIGNATURE}\n", root_attributes(width, height));
        svg += &format!("<rect width=\"{}\" height=\"{}\" fill=\"#fff\"/>\n", units(width), units(height));
        let mut top = 0.0;
        for row in self.rows(column) {
            let mut left = 0.0;
            for panel in &row {
                svg += &format!(
                    "<g transform=\"translate({} {})\">\n{}\n</g>\n",
                    units(left),
                    units(top),
                    panel.parts.join("\n")
                );
                left += panel.width;
            }
            top += row_height(&row);
        }
        svg + "</svg>\n"
    }
}

fn row_width(row: &[&Panel]) -> f64 {
    row.iter().map(|panel| panel.width).sum()
}

fn row_height(row: &[&Panel]) -> f64 {
    row.iter().map(|panel| panel.height).fold(0.0, f64::max)
}
