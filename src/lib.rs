//! Lecture notes with computed figures: what is printed is what was computed, or the build fails and says where.
//!
//! The interface of this crate is its command line; see the README.

mod attach;
mod audit;
mod bibliography;
mod cache;
mod cells;
mod check;
mod cli;
mod document;
mod draw;
mod experiments;
mod figure;
mod findings;
mod fonts;
mod html;
mod latex;
mod math;
mod number;
mod numerics;
mod pdf;
mod pipeline;
mod process;
mod progress;
mod project;
mod publish;
mod runner;
mod serve;
mod source;
mod starter;
mod svg;
mod theme;
mod write;

pub use cli::run_command_line;
