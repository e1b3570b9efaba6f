//! What a cell or inline code has given, as our own nodes.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::Binder;
use super::layout::{self, Layout};
use crate::cache::Key;
use crate::cells::{Channel, Dial, Movement, Output};
use crate::document::syntax::read_output;
use crate::document::syntax::tree::Cell;
use crate::document::tree::{Block, Content, Figure, Mover, Picture, plain_text};
use crate::document::{Materials, advise_words, unworded};
use crate::figure::COLUMN_WIDTH;
use crate::findings::{Image, ImageFormat, Value, ValuePath};
use crate::math::literal_label;
use crate::project::{Control, Readout, Shows, Stop};
use crate::source::{Diagnostics, Flavour, Located, Span, Splice};

/// What a cell's options say about showing its outputs.
#[derive(Clone, Serialize)]
pub struct Manner {
    pub shows: Shows,
    pub warning: bool,
    /// One for each picture; the last serves for any more.
    pub alts: Vec<String>,
    pub width: Option<f64>,
    pub layout: Option<Layout>,
}

/// All that is needed to show a cell at any setting of its controls.
pub struct MovingCell {
    /// Changes whenever a frame's markup would.
    pub key: Key,
    pub movement: Arc<Movement>,
    pub controls: Vec<Control>,
    /// If the cell exports values.
    pub run: Option<String>,
    pub readouts: Vec<Readout>,
    pub span: Span,
    manner: Manner,
}

/// Whatever is wrong with a frame has a stand-in, and is told of the printed one.
pub fn frame(cell: &MovingCell, outputs: &[Output], materials: &Materials) -> Vec<Block> {
    let unheard = Diagnostics::default();
    let blocks = Binder::new(materials, &unheard).outputs(outputs, &cell.manner, None, &cell.span);
    if unheard.stop_on_error().is_err() {
        return vec![Block::Notice(materials.words.get("no_output").to_owned())];
    }
    layout::figures_arranged(cell.manner.layout.clone(), blocks)
}

/// pandas gives a long frame's size in a line below it.
fn with_size_as_caption(mut blocks: Vec<Block>) -> Vec<Block> {
    if let [Block::Figure(frame), Block::Paragraph(size)] = &mut blocks[..]
        && matches!(frame.content, Content::Table(_))
        && frame.caption.is_empty()
        && plain_text(size, &[]).ends_with(" columns")
    {
        frame.caption = std::mem::take(size);
        blocks.pop();
    }
    blocks
}

impl Binder<'_> {
    pub(super) fn outputs(
        &mut self,
        outputs: &[Output],
        manner: &Manner,
        cell: Option<&Cell>,
        span: &Span,
    ) -> Vec<Block> {
        let (mut blocks, mut alts) = (Vec::new(), manner.alts.iter());
        let figure =
            |content| Block::Figure(Box::new(Figure { label: None, caption: Vec::new(), content, span: span.clone() }));
        for output in outputs {
            match (output, manner.shows) {
                (Output::Text(Channel::Warnings, _), _) if !manner.warning => {}
                (Output::Text(Channel::Printed | Channel::Value, _), Shows::Exhibits) => {}
                (Output::Text(Channel::Printed, text), Shows::Markdown) | (Output::Markdown(text), _) => {
                    blocks.extend(self.markup(text, false, span));
                }
                (Output::Text(channel, text), _) => {
                    self.materials.glyphs.check(text.chars(), span);
                    blocks.push(Block::Output(*channel, text.clone()));
                }
                (Output::Html(html), _) => blocks.extend(with_size_as_caption(self.markup(html, true, span))),
                (Output::Picture { format, data, width }, _) => {
                    let bytes = match format {
                        ImageFormat::Svg => data.clone().into_bytes(),
                        _ => BASE64_STANDARD.decode(data).unwrap_or_default(),
                    };
                    let alt = alts.next().or(manner.alts.last()).filter(|alt| !alt.trim().is_empty());
                    blocks.push(figure(Content::Picture(Picture {
                        image: Arc::new(Image { format: *format, bytes }),
                        alt: alt.map_or(self.materials.words.get("figure"), String::as_str).to_owned(),
                        width: manner.width.or(width.map(|pixels| (pixels / COLUMN_WIDTH).clamp(0.01, 1.0))),
                        drawn_by: None,
                        file: None,
                    })));
                }
                (Output::Unshown | Output::Widget(_), _) => {
                    let warning = span.error("an output of this cell needs JavaScript, so it is not shown");
                    self.sink
                        .warn(warning.hint(
                            "plotly draws a still if kaleido is installed; `interact` works with execute = true",
                        ));
                    blocks.push(Block::Notice(self.materials.words.get("unshown").to_owned()));
                }
                (Output::Script, _) => self.sink.warn(span.error("this cell shows a script, which is left out")),
                (Output::Moving(movement), _) => blocks.push(figure(self.moving(movement, manner, cell, span))),
            }
        }
        blocks
    }

    /// Markdown or HTML that the code at `span` has given. Its macros last for the rest of the chapter.
    pub(super) fn markup(&mut self, markup: &str, is_html: bool, span: &Span) -> Vec<Block> {
        let mut text = Splice::default();
        text.push(&format!("the output of {}, line {}", span.file(), span.line()), 1, markup);
        let tree = read_output(&text.finish(&span.source.name, Flavour::Jupyter), is_html, self.sink);
        let mut binder =
            Binder { typesetter: std::mem::take(&mut self.typesetter), ..Binder::new(self.materials, self.sink) };
        binder.collect_notes(&tree, crate::document::Audience::EVERYONE);
        let blocks = binder.blocks(&tree);
        self.typesetter = binder.typesetter;
        blocks
    }

    fn moving(&mut self, movement: &Arc<Movement>, manner: &Manner, cell: Option<&Cell>, span: &Span) -> Content {
        let printed = movement.printed();
        let blocks =
            layout::figures_arranged(manner.layout.clone(), self.outputs(&printed.outputs, manner, None, span));
        let step = cell.and_then(|cell| self.step(cell.offset)).filter(|_| !printed.values.is_empty());
        let run =
            step.and_then(|step| step.run.as_ref()).filter(|run| self.materials.findings.get(&run.name).is_some());
        let specs = match run {
            Some(run) if cell.is_some_and(|cell| cell.table.get("readouts").is_some()) => run.readouts.clone(),
            Some(run) => {
                let single =
                    printed.values.iter().filter(|(_, value)| !matches!(value, Value::List(_) | Value::Map(_)));
                let path = |name| Located { value: ValuePath::named(name), span: run.span.clone() };
                single.map(|(name, _)| Readout::plain(path(name))).collect()
            }
            None => Vec::new(),
        };
        let readouts = run.map(|run| self.readouts(run, &specs, span)).and_then(|readouts| self.accept(readouts));
        for readout in &specs {
            let values = movement.frames.iter().filter_map(|frame| readout.path.value.get(&frame.values));
            advise_words(readout, values.flat_map(|value| unworded(readout, value)), self.sink);
        }
        let run = run.map(|run| run.name.clone());
        let shown: Vec<_> = specs.iter().map(Readout::manner).collect();
        let macros: Vec<_> = self.materials.project.macros.iter().map(|(name, body)| (name, &body.value)).collect();
        let mark = self.materials.project.decimal_mark;
        let key = Key::of("moving cell", &(movement.key, manner, &run, shown, macros, &self.materials.words, mark));
        let controls = movement.dials.iter().map(|dial| self.control(dial, span)).collect();
        let (movement, manner, span) = (Arc::clone(movement), manner.clone(), span.clone());
        let cell = Arc::new(MovingCell { key, movement, controls, run, readouts: specs, span, manner });
        Content::Moving { mover: Mover::Cell(cell), blocks, readouts: readouts.unwrap_or_default() }
    }

    fn control(&self, dial: &Dial, span: &Span) -> Control {
        // A widget's label may hold dollars that make no formula.
        let label =
            |label: &String| self.materials.label(label, span).map_or_else(|_| literal_label(label), |_| label.clone());
        let stop = |(place, (value, name)): (usize, &(Value, Option<String>))| Stop {
            value: value.clone(),
            label: name.as_ref().map(label),
            settings: Vec::new(),
            place,
            moves: Vec::new(),
        };
        Control {
            name: dial.name.clone(),
            label: Located { value: label(&dial.label), span: span.clone() },
            kind: dial.kind,
            stops: dial.stops.iter().enumerate().map(stop).collect(),
            printed: dial.printed,
        }
    }
}
