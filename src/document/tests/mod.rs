//! The front end, in process: from the text of a book to its resolved tree and its diagnostics.

mod cases;
mod leaks;
mod outline;
mod properties;
mod splitting;

use indexmap::IndexMap;

use super::{Chapter, Edition, Materials, Medium};
use crate::findings::{Findings, Plot, Table, Value};
use crate::project::PROJECT_FILE;
use crate::project::tests::Folder;
use crate::source::{Diagnostics, Error, Severity};

/// `lab` has the findings below; `absent` has none, as when a run fails.
const RUNS: &str = "[run.lab]\ncommand = ['lab']\n[run.absent]\ncommand = ['absent']\n";

fn findings() -> IndexMap<String, Findings> {
    let mut lab = Findings::default()
        .value("n", 688_i64)
        .value("minus", -3_i64)
        .value("loss", 0.125)
        .value("none", Value::List(Vec::new()))
        .value("word", "*a* $5 | `b` ø @c");
    let rows = vec![vec![Value::Int(10), Value::Float(0.5)], vec![Value::Int(100), Value::Float(0.25)]];
    lab.tables.insert("errors".into(), Table { columns: vec!["n".into(), "error".into()], rows });
    lab.plots.insert("fit".into(), Plot::default());
    IndexMap::from([("lab".to_owned(), lab)])
}

struct Outcome {
    full: Vec<Chapter>,
    student: Vec<Chapter>,
    sink: Diagnostics,
}

impl Outcome {
    fn has_errors(&self) -> bool {
        self.sink.count(Severity::Error) > 0
    }
}

/// Every `.md`, `.qmd` or `.ipynb` file is a chapter unless its name starts with `_`, and a `companion.toml` adds settings.
fn read(files: &[(&str, &str)]) -> Outcome {
    read_for(None, files)
}

/// With a medium, each edition is what a writer for it is handed.
fn read_for(medium: Option<Medium>, files: &[(&str, &str)]) -> Outcome {
    let folder = Folder::with("", files);
    let chapters: Vec<&str> = files
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| [".md", ".qmd", ".ipynb"].iter().any(|end| name.ends_with(end)) && !name.starts_with('_'))
        .collect();
    let settings = files.iter().find(|(name, _)| *name == PROJECT_FILE).map_or("", |(_, text)| text);
    folder.write(PROJECT_FILE, &format!("title = 'T'\nchapters = {chapters:?}\n{settings}\n{RUNS}"));
    folder.write("dot.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>");
    let (mut project, findings, sink) = (folder.load().unwrap(), findings(), Diagnostics::default());
    sink.order_files(chapters.iter().map(|name| (*name).to_owned()));
    if files.iter().any(|(_, text)| text.contains("absent.")) {
        sink.error(Error::new("the run `absent` failed"));
    }
    let syntax = super::parse(&mut project, &sink);
    let materials = Materials::gather(&project, &findings, &sink);
    let editions = super::editions(&syntax, [Edition::Full, Edition::Student], &materials, &Default::default(), &sink);
    let [full, student] = editions.map(|chapters| {
        let Some(medium) = medium else { return chapters };
        let shown = |(position, chapter)| {
            let mut others: Vec<_> = chapters.iter().collect();
            others.remove(position);
            super::for_medium(chapter, (&others, position), medium, &materials)
        };
        chapters.iter().enumerate().filter_map(shown).collect()
    });
    Outcome { full, student, sink }
}
