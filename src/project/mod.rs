//! Reads and validates `companion.toml` and the reference files.

mod book;
mod controls;
mod expected;
pub mod files;
mod frames;
mod model;
mod node;
mod references;
mod run;
mod setting;
mod settings;
mod stops;
#[cfg(test)]
pub mod tests;

pub use book::ChapterFile;
pub use expected::{Expected, Figure};
pub use model::*;
pub use node::{Content, Node};
pub use setting::Setting;

pub const PROJECT_FILE: &str = "companion.toml";
