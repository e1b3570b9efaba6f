//! `companion init`

use std::path::Path;

use itertools::Itertools;

use super::counted;
use crate::source::Result;
use crate::starter::{Adopted, adopt};

pub fn execute(root: &Path) -> Result<String> {
    let Adopted { origin, chapters, has_cells, left_out } = adopt(root)?;
    let mut said = format!("Wrote companion.toml with {}, from {origin}.\n", counted(chapters, "chapter"));
    if has_cells {
        said += "They have code cells, so it sets execute = true: building will run their code.\n";
    }
    if !left_out.is_empty() {
        said += &format!("\nNot carried over:\n{}", left_out.iter().map(|setting| format!("  {setting}\n")).join(""));
    }
    Ok(
        said + "\nNext:\n  companion serve    # preview it in a browser\n  companion build    # make HTML and PDF in report/\n"
    )
}
