//! Plots as SVG.
//!
//! A plot is read into `marks` (`content`), and a `Layout` fixes the `axes` from the printed frame. Each mark of any
//! frame then draws itself on a plotters `chart`, and what comes out is thinned and written as compact SVG (`sketch`).

mod advice;
mod axes;
mod chart;
mod clock;
mod content;
mod data;
mod dimension;
mod drawing;
mod extent;
mod fault;
mod field;
mod gaps;
mod geometry;
mod header;
mod isolines;
mod layout;
mod legend;
mod marks;
mod multiples;
mod overlay;
mod panel;
mod path;
mod placement;
mod raster;
mod room;
mod ruler;
mod scene;
mod sketch;
mod style;
mod text;
mod thin;
mod tint;

pub use clock::is_moment;
pub use content::validate;
pub use data::{csv, texts};
pub use drawing::{COLUMN_MM, COLUMN_WIDTH, Drawing, Panel, SIGNATURE};
pub use layout::Layout;
pub use multiples::multiples;
pub use overlay::overlay;
pub use room::Canvas;

#[cfg(test)]
mod tests;
