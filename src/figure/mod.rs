//! Plots as SVG.
//!
//! A `Layout` fixes the axes from the printed frame. Each layer of any frame is then placed on them (`ruler`), clipped
//! (`geometry`), thinned (`thin`) and drawn through plotters (`pen`), which so never sees a value that it would clamp.

mod axes;
mod data;
mod drawing;
mod field;
mod gaps;
mod geometry;
mod isolines;
mod layout;
mod legend;
mod marks;
mod multiples;
mod overlay;
mod panel;
mod pen;
mod placement;
mod raster;
mod room;
mod ruler;
mod sketch;
mod style;
mod text;
mod thin;
mod ticks;

pub use data::{csv, texts};
pub use drawing::{COLUMN_MM, COLUMN_WIDTH, Drawing, Panel, SIGNATURE};
pub use layout::Layout;
pub use multiples::multiples;
pub use overlay::overlay;
pub use room::Canvas;

#[cfg(test)]
mod tests;
