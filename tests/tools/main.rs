//! Tests that need more than Rust and typst: Python, R, Chromium, TeX, poppler or qpdf. `make test-full` runs them.

mod attach;
mod cells;
mod cells_cache;
mod cells_frames;
mod chapters;
mod example;
mod formulas;
mod latex;
mod marks;
#[path = "../product/notes.rs"]
mod notes;
mod oracle;
mod persistent;
mod pictures;
mod play;
mod programs;
mod python;
#[path = "../product/support.rs"]
mod support;
mod tutorial;
