//! A chapter's file, before its tags are read: they may name runs that the cells of any chapter make.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::log::Log;
use super::notebook::Notebook;
use super::script::{Code, inline_code};
use super::{includes, read_text, text_of, with_likely_tags};
use crate::cells::Script;
use crate::document::template::Template;
use crate::project::{CellOptions, ChapterFile, Project};
use crate::source::{Consulted, Diagnostics, Flavour, Result, Source};

pub struct ChapterText {
    pub source: Arc<Source>,
    pub notebook: Notebook,
    pub script: Option<Script>,
    /// Its file, and those that it includes.
    pub files: Consulted,
    /// The options that its cells start from; none, if they are only blocks of code.
    pub(super) cell_options: Option<CellOptions>,
    /// The code and comments, in which nothing is a tag.
    pub(super) verbatim: Vec<Range<usize>>,
    pub(super) inline_code: Vec<Range<usize>>,
}

impl ChapterText {
    pub fn read(project: &Project, ChapterFile { path, .. }: &ChapterFile, sink: &Diagnostics) -> Option<Self> {
        let files = Consulted::default();
        let text = files.text(&project.root, &path.value).and_then(|file| Self::of(project, file, files, sink));
        sink.accept(text.map_err(|error| error.at(&path.span)))
    }

    pub fn of(project: &Project, file: Arc<Source>, files: Consulted, sink: &Diagnostics) -> Result<Self> {
        let (source, notebook) = match file.flavour {
            Flavour::Jupyter => Notebook::read(&file, sink)?,
            _ => (includes::expand(&project.root, &files, file, sink)?, Notebook::default()),
        };
        let may_run = project.cells.runs(&source.name);
        let cell_options = (project.cells.execute || source.is_forgiven()).then(|| project.cells.options.clone());
        let mut inline = if may_run { inline_code(&source) } else { Vec::new() };
        let skim =
            |text| read_text(&text, Log { is_skimming: true, cell_options: cell_options.clone(), ..Log::default() }).1;
        let Log { mut verbatim, mut cells, kernel, is_disabled, .. } =
            skim(with_likely_tags(&source, &inline.iter().map(|code| code.range.clone()).collect_vec()));
        verbatim.sort_by_key(|range| range.start);
        inline.retain(|code| {
            let around = verbatim.get(verbatim.partition_point(|range| range.end <= code.range.start));
            !is_disabled && around.is_none_or(|range| !range.contains(&code.range.start))
        });
        let inline_code = inline.iter().map(|code| code.range.clone()).collect_vec();

        let mut script = None;
        if may_run && !is_disabled {
            if !cells.is_empty() {
                // Only now is it known what in the code merely looks like a tag.
                let template = Template::read(&source, &verbatim, &inline_code, &["any"], &Diagnostics::default());
                cells = skim(text_of(&source, &template.as_written())).cells;
            }
            let code = Code { source: &source, notebook: &notebook, cells: &cells, inline: &inline, kernel };
            script = code.script(project.max_frames, sink);
        } else if let Some(cell) = cells.iter().find(|cell| cell.options.eval).filter(|_| !project.cells.execute)
            && !notebook.saved.values().any(|outputs| outputs.get(0).is_some())
        {
            let warning = cell.span.error("this chapter's code is printed, and not run");
            sink.warn(warning.hint("to run it, set execute = true in companion.toml"));
        }
        Ok(Self { source, notebook, script, files, cell_options, verbatim, inline_code })
    }
}
