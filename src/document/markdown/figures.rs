//! What an image in the Markdown shows: a run's plot, table or picture, or a picture file.

use comrak::Node;
use comrak::nodes::{NodeLink, NodeValue};
use indexmap::IndexMap;

use super::Parser;
use super::attributes::Attributes;
use super::inlines::{Item, trimmed};
use super::lift::Construct;
use super::{multiples, pictures};
use crate::document::mapped::{self, Part};
use crate::document::printed::{Address, Origin, Printed, Shown};
use crate::document::tree::{Block, Content, Figure, Inline, Picture, PlotView, plain_text};
use crate::findings::Findings;
use crate::project::Run;
use crate::source::{Error, Result, Span, did_you_mean};

impl<'a, 'arena> Parser<'a, 'arena> {
    pub(super) fn image(&mut self, node: Node<'arena>, link: &NodeLink) -> Result<Item<'a>> {
        let whole = self.span(node);
        let url = self.restored(&link.url);
        let span = whole.text().rfind(&url).map_or(whole.clone(), |at| whole.part(at..at + url.len()));
        let attributes = self.take_attributes(node).unwrap_or(Attributes::none(&whole));
        attributes.allow_classes(&[])?;
        if let Some(side) = attributes.get("fig-align").filter(|side| side.value != "center") {
            self.warnings.push(side.span.error("figures are always centred"));
        }
        let caption = trimmed(self.inlines(node)?);
        let alt = match attributes.get("fig-alt") {
            Some(alt) => plain_text(&self.materials.label_with(&self.typesetter, &alt.value, &alt.span)?, &[]),
            None => plain_text(&caption, &self.printed),
        };
        let alt = [alt, self.restored(&link.title), url.clone()]
            .into_iter()
            .find(|alt| !alt.trim().is_empty())
            .unwrap_or_default();
        let content = match url.split_once(':') {
            Some(("plot", names)) => self.plot(names, &attributes, alt, &span)?,
            Some(("table", name)) => Content::Table(self.computed_table(name, &attributes, &span)?),
            Some(("image", name)) => {
                let (run, name, image) = self.finding(name, "image", |findings| &findings.images, &span)?;
                let drawn_by = Some((run.name.clone(), name));
                Content::Picture(Picture { drawn_by, ..self.picture(image.clone(), alt, &attributes, &span)? })
            }
            _ => {
                let (file, image) = pictures::read(&self.materials.project.root, &url, &span)?;
                let picture = Picture { file: Some(file), ..self.picture(image, alt, &attributes, &span)? };
                if attributes.label.is_none() && !is_alone(node) {
                    return Ok(Item::Inline(Inline::Picture(picture)));
                }
                Content::Picture(picture)
            }
        };
        Ok(Item::Block(Block::Figure(Box::new(Figure { label: attributes.label, caption, content, span })), whole))
    }

    /// Removes the attributes that follow an image from the text.
    fn take_attributes(&self, image: Node<'arena>) -> Option<Attributes> {
        let next = image.following_siblings().skip(1).find(|node| node.data().value != NodeValue::SoftBreak)?;
        let mut data = next.data_mut();
        let NodeValue::Text(text) = &mut data.value else { return None };
        let (range, Part::Lifted(index)) = mapped::parts(text.trim_start()).next()? else { return None };
        let Construct::Attributes(attributes) = &self.markdown.lifted.get(index)?.construct else { return None };
        *text = text.trim_start()[range.end..].to_owned().into();
        Some(attributes.clone())
    }

    /// Looks up `RUN.NAME` among the plots, tables or images.
    pub(super) fn finding<T>(
        &self,
        address: &str,
        what: &str,
        among: impl Fn(&'a Findings) -> &'a IndexMap<String, T>,
        span: &Span,
    ) -> Result<(&'a Run, String, &'a T)> {
        let runs = &self.materials.project.runs;
        let (run, name) = address.split_once('.').ok_or_else(|| span.error(format!("write `{what}:RUN.NAME`")))?;
        let run = runs
            .get(run)
            .ok_or_else(|| span.error(format!("there is no run `{run}`")).maybe_hint(did_you_mean(run, runs.keys())))?;
        let known = among(self.materials.findings.get(&run.name).ok_or_else(Error::reported)?);
        let missing = || {
            span.error(format!("run `{}` has no {what} `{name}`", run.name))
                .maybe_hint(did_you_mean(name, known.keys()))
        };
        Ok((run, name.to_owned(), known.get(name).ok_or_else(missing)?))
    }

    fn plot(&mut self, names: &str, attributes: &Attributes, alt: String, span: &Span) -> Result<Content> {
        attributes.allow_keys(&["fig-alt", "fig-align", "sliders", "print"])?;
        let mut plots = Vec::new();
        for address in names.split('+') {
            let (run, name, _) = self.finding(address, "plot", |findings| &findings.plots, span)?;
            plots.push((run, name));
        }
        let run = plots.iter().find(|(run, _)| !run.controls.is_empty()).unwrap_or(&plots[0]).0;
        let wants_controls = attributes.flag("sliders")?.unwrap_or(true);
        let view = PlotView {
            plots: plots.into_iter().map(|(run, name)| (run.name.clone(), name)).collect(),
            run: run.name.clone(),
            across: 1,
            live: wants_controls && !run.controls.is_empty(),
            multiples: attributes.get("print").map_or(Ok(Vec::new()), |settings| multiples::frames(run, settings))?,
        };
        let readouts = if wants_controls { self.readouts(run, span)? } else { Vec::new() };
        Ok(Content::Plot { view, alt, readouts })
    }

    fn readouts(&mut self, run: &Run, figure: &Span) -> Result<Vec<(Vec<Inline>, usize)>> {
        let findings = &self.materials.findings[&run.name];
        let mut readouts = Vec::new();
        for readout in &run.readouts {
            let (path, span) = (&readout.path.value, &readout.path.span);
            let value = &findings.look_up(path, &run.params).expect("the runner has found each readout");
            let label = readout.label.clone().unwrap_or_else(|| path.to_string().replace('_', " "));
            let address = Address { run: run.name.clone(), path: path.clone() };
            let shown = Shown::of_readout(readout, value);
            self.materials.glyphs.check(shown.unicode().chars(), span);
            readouts.push((self.materials.label(&label, span)?, self.printed.len()));
            self.printed.push(Printed {
                expression: format!("{address} (readout)"),
                origin: Origin::Exact(address),
                value: value.clone(),
                shown,
                span: figure.clone(),
            });
        }
        Ok(readouts)
    }
}

/// Whether nothing but images stands in this one's paragraph.
fn is_alone(image: Node<'_>) -> bool {
    let is_not_text = |node: Node<'_>| match &node.data().value {
        NodeValue::Text(text) => text.trim().is_empty(),
        other => matches!(other, NodeValue::Image(_) | NodeValue::SoftBreak),
    };
    image
        .parent()
        .is_some_and(|parent| parent.data().value == NodeValue::Paragraph && parent.children().all(is_not_text))
}
