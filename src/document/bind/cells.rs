//! A cell: its code, and its outputs with the captions and labels that its options give them.

use itertools::Itertools;

use super::attributes::Attributes;
use super::inlines::trimmed;
use super::layout::{self, Layout};
use super::outputs::Manner;
use super::{Binder, pictures};
use crate::cells::saved_outputs;
use crate::document::syntax::tree::Cell;
use crate::document::tree::{Block, Code, Content, Figure, Inline, Label, plain_text};
use crate::project::Shows;
use crate::source::{Located, Result, Span};

/// The figures or the tables of one cell.
struct Exhibits {
    /// `fig` or `tbl`.
    prefix: &'static str,
    label: Option<Label>,
    captions: Vec<Vec<Inline>>,
    subcaptions: Vec<Vec<Inline>>,
}

fn figure(content: Content, span: &Span) -> Block {
    Block::Figure(Box::new(Figure { label: None, caption: Vec::new(), content, span: span.clone() }))
}

/// The options `keys` of a cell, each under the name of the attribute that means the same.
fn attributes(cell: &Cell, keys: &[(&str, &str)]) -> Attributes {
    let pair = |(option, key): &(&str, &str)| {
        let value = cell.word(option)?;
        Some((Located { value: (*key).to_owned(), span: value.span.clone() }, value))
    };
    Attributes {
        label: None,
        classes: Vec::new(),
        pairs: keys.iter().filter_map(pair).collect(),
        span: cell.span.clone(),
    }
}

fn label_of(cell: &Cell, option: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Option<Label>> {
    let label = cell.word(option).map(|id| Label::new(id.value, &id.span)).filter(|label| is_wanted(label.prefix()));
    match label {
        Some(label) if !label.id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) => {
            Err(label.span.error("a label is made of letters, digits, `-`, `_` and `.`"))
        }
        label => Ok(label),
    }
}

impl<'a> Binder<'a> {
    pub(super) fn cell(&mut self, cell: &'a Cell) -> Result<Vec<Block>> {
        if !cell.options.include {
            return Ok(Vec::new());
        }
        let mut blocks = Vec::from_iter(self.cell_code(cell)?);
        if cell.options.shows != Shows::Nothing {
            blocks.extend(self.cell_outputs(cell)?);
        }
        let words = &self.materials.words;
        let is_box =
            |prefix: &str| words.noun(prefix).is_some() && !["fig", "tbl", "lst", "sec", "eq"].contains(&prefix);
        let label = label_of(cell, "label", is_box)?;
        Ok(self.div(&Attributes { label, classes: cell.classes.clone(), ..attributes(cell, &[]) }, blocks))
    }

    fn cell_code(&mut self, cell: &'a Cell) -> Result<Option<Block>> {
        let options = &cell.options;
        // The source of a diagram is all that can be shown of it.
        let is_foreign = self.script().is_some_and(|script| script.language != cell.language) && options.eval;
        if cell.code.is_empty() || !(options.echo || is_foreign && cell.table.get("echo").is_none()) {
            return Ok(None);
        }
        let summary = options.summary.clone().unwrap_or_else(|| self.materials.words.get("code").to_owned());
        self.materials.glyphs.check(cell.code.chars(), &cell.span);
        let code = Block::Code(Code {
            language: cell.language.clone(),
            text: cell.code.to_string(),
            has_line_numbers: options.line_numbers,
            fold: options.folded.map(|is_folded| (summary, is_folded)),
        });
        let label = label_of(cell, "lst-label", |_| true)?.or(label_of(cell, "label", |prefix| prefix == "lst")?);
        Ok(Some(match (label, self.captions(cell, "lst-cap").pop()) {
            (None, None) => code,
            (label, caption) => {
                let (caption, content) = (caption.unwrap_or_default(), Content::Blocks(vec![code]));
                Block::Figure(Box::new(Figure { label, caption, content, span: cell.span.clone() }))
            }
        }))
    }

    fn captions(&mut self, cell: &'a Cell, key: &str) -> Vec<Vec<Inline>> {
        cell.captions[key].iter().map(|caption| trimmed(self.inlines(caption))).collect()
    }

    fn cell_outputs(&mut self, cell: &'a Cell) -> Result<Vec<Block>> {
        let mut exhibits = |prefix| {
            Ok(Exhibits {
                prefix,
                label: label_of(cell, "label", |found| found == prefix)?,
                captions: self.captions(cell, &format!("{prefix}-cap")),
                subcaptions: self.captions(cell, &format!("{prefix}-subcap")),
            })
        };
        let [figures, tables]: [Exhibits; 2] = [exhibits("fig")?, exhibits("tbl")?];
        let asked = attributes(cell, &layout::KEYS.map(|key| (key, key)));
        let mut layout = Layout::asked(&asked).map_err(|warning| self.sink.warn(warning)).ok().flatten();
        let width = pictures::width(&attributes(cell, &[("out-width", "width")]));
        let mut alts = cell.alts.iter().map(|alt| self.shown_text(alt)).collect::<Result<Vec<_>>>()?;
        if alts.is_empty() {
            let captions =
                if figures.subcaptions.iter().all(Vec::is_empty) { &figures.captions } else { &figures.subcaptions };
            alts = captions.iter().map(|caption| plain_text(caption, &self.printed)).collect();
        }
        let manner = Manner {
            shows: cell.options.shows,
            warning: cell.options.warning,
            alts,
            width: width.map_err(|warning| self.sink.warn(warning)).ok().flatten(),
            layout: layout.clone(),
        };

        let performed = self.performed.and_then(|steps| steps.get(&cell.offset));
        let saved =
            self.text.and_then(|text| text.notebook.saved.get(&cell.offset)).filter(|_| self.script().is_none());
        let saved = saved.map(saved_outputs).filter(|saved| !saved.outputs.is_empty());
        saved.iter().flat_map(|saved| &saved.warnings).for_each(|warning| self.sink.warn(cell.span.error(warning)));
        let shown = performed.map(|performed| &**performed).or(saved.as_ref());
        let mut blocks =
            shown.map(|shown| self.outputs(&shown.outputs, &manner, Some(cell), &cell.span)).unwrap_or_default();
        let is_saved = saved.is_some() && !blocks.is_empty();
        if blocks
            .iter()
            .any(|block| matches!(block, Block::Figure(figure) if matches!(figure.content, Content::Moving { .. })))
        {
            layout = None;
        }
        for exhibits in [figures, tables] {
            self.caption(exhibits, &mut blocks, &mut layout, shown.is_some(), &cell.span);
        }
        blocks = layout::figures_arranged(layout, blocks);
        if is_saved {
            self.saved_cells.push(cell.span.clone());
            blocks.push(Block::Notice(self.materials.words.get("saved").to_owned()));
        }
        Ok(blocks)
    }

    /// Gives the outputs their captions and labels. `layout` is taken if they become the panels of one figure.
    fn caption(
        &self,
        exhibits: Exhibits,
        blocks: &mut Vec<Block>,
        layout: &mut Option<Layout>,
        has_run: bool,
        span: &Span,
    ) {
        let Exhibits { prefix, label, mut captions, subcaptions } = exhibits;
        if label.is_none() && captions.is_empty() && subcaptions.is_empty() {
            return;
        }
        let is_meant = |block: &Block| match block {
            Block::Figure(figure) => match figure.content {
                Content::Picture(_) => prefix == "fig",
                Content::Table(_) => prefix == "tbl" && figure.label.is_none(),
                _ => figure.label.is_none(),
            },
            _ => false,
        };
        if !blocks.iter().any(is_meant) {
            let shown = blocks
                .extract_if(.., |block| !matches!(block, Block::Output(crate::cells::Channel::Warnings, _)))
                .collect_vec();
            if shown.is_empty() && has_run {
                self.sink.warn(span.error("this cell shows nothing for its label or caption"));
            }
            let absent = || {
                vec![Block::Notice(self.materials.words.get(if has_run { "no_output" } else { "not_run" }).to_owned())]
            };
            let count = if shown.is_empty() { captions.len().max(subcaptions.len()).max(1) } else { 1 };
            let content = Content::Blocks(if shown.is_empty() { absent() } else { shown });
            blocks.extend(std::iter::repeat_n(figure(content, span), count));
        }
        let places = blocks.iter().positions(is_meant).collect_vec();
        let is_whole = captions.len() <= 1 || !subcaptions.is_empty();
        let own_captions = if is_whole { subcaptions } else { std::mem::take(&mut captions) };
        if own_captions.len() > places.len() {
            self.sink.warn(span.error(format!(
                "this cell has {} captions for {} outputs",
                own_captions.len(),
                places.len()
            )));
        }
        let has_panels = is_whole && (places.len() > 1 || own_captions.iter().any(|caption| !caption.is_empty()));
        let is_lettered = !own_captions.is_empty() && (has_panels || !is_whole);
        let mut own_captions = own_captions.into_iter();
        for (index, &place) in places.iter().enumerate().filter(|_| is_lettered) {
            let Block::Figure(part) = &mut blocks[place] else { continue };
            part.caption = own_captions.next().unwrap_or_default();
            part.label = label.as_ref().map(|label| Label::new(format!("{}-{}", label.id, index + 1), &label.span));
        }
        if has_panels {
            let mut panels = places.iter().rev().map(|&place| blocks.remove(place)).collect_vec();
            panels.reverse();
            blocks.insert(places[0], figure(Content::Blocks(layout::arranged(layout.take(), panels)), span));
        }
        if let (true, Block::Figure(whole)) = (is_whole, &mut blocks[places[0]]) {
            whole.label = label;
            whole.caption = captions.pop().unwrap_or_else(|| std::mem::take(&mut whole.caption));
        }
    }
}
