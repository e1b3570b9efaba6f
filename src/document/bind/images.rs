//! A picture that a command drew itself, at any setting of that command's controls.

use std::sync::Arc;

use serde::Serialize;

use super::Binder;
use super::attributes::Attributes;
use super::multiples::{self, Setting};
use crate::document::Materials;
use crate::document::tree::{Block, Content, Figure, Mover, Picture, plain_text};
use crate::figure::COLUMN_WIDTH;
use crate::findings::Findings;
use crate::runner::Frame;
use crate::source::{Diagnostics, Error, Result, Span, all};

/// Small multiples are shrunk to no less than this, so that the text in them can be read.
const LEAST_SCALE: f64 = 0.5;
const MOST_ACROSS: usize = 3;

#[derive(Clone, Serialize)]
pub struct ImageView {
    pub run: String,
    pub name: String,
}

pub struct MovingImage {
    pub view: ImageView,
    /// Whether the reader can move it.
    pub live: bool,
    pub printed: Picture,
    /// The settings that the author chose for print, and the pictures of them side by side.
    pub settings: Vec<Setting>,
    pub multiples: Vec<Block>,
}

impl ImageView {
    /// Its picture among the findings of any setting, held to the same rules as the printed one.
    pub fn picture(&self, findings: &Findings, materials: &Materials, span: &Span) -> Result<Picture> {
        let Self { run, name } = self;
        let absent = || span.error(format!("run `{run}` has no image `{name}` at this setting"));
        let image = findings.images.get(name).ok_or_else(absent)?.clone();
        let none = Attributes { label: None, classes: Vec::new(), pairs: Vec::new(), span: span.clone() };
        Binder::new(materials, &Diagnostics::default()).picture(image, String::new(), &none, span)
    }
}

impl MovingImage {
    /// The picture at one setting under its title, as wide as the place that it is given.
    pub fn column(&self, (title, frame): &Setting, materials: &Materials, span: &Span) -> Result<Vec<Block>> {
        let run = &materials.project.runs[&self.view.run];
        let title = materials.label(title, span)?;
        let spoken = plain_text(&title, &[]);
        let picture = match materials.runner {
            _ if *frame == run.printed_frame() => Ok(self.printed.clone()),
            None => Err(Error::reported()),
            Some(runner) => match runner.frame(run, &run.frame(*frame))? {
                Frame::Computed(computed) => self.view.picture(&computed.findings, materials, span),
                Frame::Refused(reason) => Err(span.error(format!("run `{}` fails: {reason}", run.name))),
            },
        };
        let picture = picture.map_err(|error| error.note(format!("that is at {spoken}")))?;
        let alt = format!("{spoken}: {}", self.printed.alt);
        let picture = Picture { alt, width: Some(1.0), drawn_by: None, ..picture };
        Ok(multiples::titled(title, vec![bare_figure(picture, span)]))
    }

    fn side_by_side(&self, materials: &Materials, span: &Span) -> Result<Vec<Block>> {
        let columns: Vec<_> = all(self.settings.iter().map(|setting| self.column(setting, materials, span)))?;
        let own_share = self.printed.image.size().map_or(1.0, |(width, _)| (width / COLUMN_WIDTH).min(1.0));
        let room_for = (1.0 / (LEAST_SCALE * self.printed.width.unwrap_or(own_share))) as usize;
        // One alone is set as one of two would be.
        let across = multiples::even_rows(columns.len(), room_for.min(MOST_ACROSS)).max(2);
        Ok(if columns.is_empty() { Vec::new() } else { vec![multiples::grid(columns, across)] })
    }
}

fn bare_figure(picture: Picture, span: &Span) -> Block {
    let content = Content::Picture(picture);
    Block::Figure(Box::new(Figure { label: None, caption: Vec::new(), content, span: span.clone() }))
}

impl Binder<'_> {
    /// What `image:RUN.NAME` shows.
    pub(super) fn drawn(
        &mut self,
        address: &str,
        attributes: &Attributes,
        alt: String,
        span: &Span,
    ) -> Result<Content> {
        let (run, name, image) = self.finding(address, "image", |findings| &findings.images, span)?;
        let mut of_picture = attributes.clone();
        of_picture.pairs.retain(|(key, _)| !["sliders", "print"].contains(&key.value.as_str()));
        let drawn_by = Some((run.name.clone(), name.clone()));
        let printed = Picture { drawn_by, ..self.picture(image.clone(), alt, &of_picture, span)? };
        let live = attributes.flag("sliders")?.unwrap_or(true) && !run.controls.is_empty();
        let settings = multiples::asked(run, attributes, self.materials)?;
        if !live && settings.is_empty() {
            return Ok(Content::Picture(printed));
        }
        let (view, blocks) = (ImageView { run: run.name.clone(), name }, vec![bare_figure(printed.clone(), span)]);
        let mut image = MovingImage { view, live, printed, settings, multiples: Vec::new() };
        image.multiples = image.side_by_side(self.materials, span)?;
        let readouts = if live { self.readouts(run, &run.readouts, span)? } else { Vec::new() };
        Ok(Content::Moving { mover: Mover::Image(Arc::new(image)), blocks, readouts })
    }
}
