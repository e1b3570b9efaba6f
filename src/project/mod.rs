//! Reads and validates `companion.toml` and the reference files.

/// Binds each name to the value of its result or, if any of them failed, returns every error.
macro_rules! gather {
    ($($name:ident = $result:expr),+ $(,)?) => {
        let ($($name,)+) = ($($result,)+);
        $crate::source::all::<(), ()>([$($name.as_ref().map(|_| ()).map_err(Clone::clone)),+])?;
        let ($($name,)+) = ($($name?,)+);
    };
}

mod book;
mod cell_options;
mod cells;
mod controls;
mod coverage;
mod expected;
pub mod files;
mod frames;
mod lecture;
mod model;
mod needs;
mod node;
mod readouts;
mod references;
mod run;
mod setting;
mod settings;
mod stops;
#[cfg(test)]
pub mod tests;
mod yaml;

pub use book::{BOOK_PAGE, BOOK_PDF, ChapterFile};
pub use cell_options::{CellOptions, Shows};
pub use cells::CellSettings;
pub use coverage::{Cover, References};
pub use expected::{Expected, Figure, Wording};
pub use frames::frame_at;
pub use lecture::Lecture;
pub use model::*;
pub use node::{Content, Node};
pub use readouts::Readout;
pub use setting::Setting;
#[cfg(test)]
pub use settings::FORMAT_NAMES;

pub const PROJECT_FILE: &str = "companion.toml";
