//! The printed numbers: which have references, and which have moved since the last build.

mod coverage;
mod record;

pub use coverage::{Coverage, Tally};
pub use record::{Moved, NUMBERS_FILE, Numbers, Part, Record};
