//! What an image in the Markdown shows: a run's plot, table or picture, or a picture file.

use indexmap::IndexMap;

use super::attributes::{Attributes, NO_SLIDE};
use super::inlines::{Item, trimmed};
use super::{Binder, multiples};
use crate::document::Audience;
use crate::document::printed::{Address, Origin, Printed, Shown};
use crate::document::readouts::{advise_words, unworded};
use crate::document::syntax::tree::Image;
use crate::document::table::Alignment;
use crate::document::tree::{Block, Content, Figure, Inline, Picture, PlotView, Style, Target, plain_text};
use crate::document::walk::{Node, walk_blocks};
use crate::findings::Findings;
use crate::project::{Readout, Run};
use crate::source::{Error, Result, Severity, Span, did_you_mean};

impl<'a> Binder<'a> {
    /// `is_alone` says that nothing but images stands in its paragraph.
    pub(super) fn image(&mut self, image: &'a Image, is_alone: bool) -> Result<Item> {
        let caption = trimmed(self.inlines(&image.caption));
        let url = self.spell(&image.address, Shown::ascii)?;
        let span = if url.is_empty() { image.span.clone() } else { image.address.whole_span() };
        let attributes = self.optional_attributes(image.attributes.as_ref(), &image.span)?;
        self.report_unknown(&attributes, attributes.allow_classes(&[NO_SLIDE]));
        if let Some(side) = attributes.get("fig-align").filter(|side| side.value != "center") {
            self.sink.warn(side.span.error("figures are always centred"));
        }
        let alt = match attributes.get("fig-alt") {
            Some(alt) => plain_text(&self.label(alt), &[]),
            None => plain_text(&caption, &self.printed),
        };
        let described = [alt, self.spell(&image.title, Shown::ascii)?].into_iter().find(|alt| !alt.trim().is_empty());
        let name = if url.starts_with("data:") { self.materials.words.get("figure") } else { &url };
        let alt = described.clone().unwrap_or_else(|| name.to_owned());
        // Alt text that is empty on purpose marks an ornament.
        if described.is_none()
            && attributes.get("fig-alt").is_none()
            && !["plot:", "table:", "image:"].iter().any(|kind| url.starts_with(kind))
        {
            let warning = span.error("this picture has no alt text");
            let hint = "describe it in a caption, `fig-alt` or `alt`, for readers who cannot see it";
            self.sink.add(Severity::Advice, warning.hint(hint));
        }
        let content = match url.split_once(':') {
            Some(("plot", names)) => self.plot(names, &attributes, alt, &span)?,
            Some(("table", name)) => Content::Table(self.computed_table(name, &attributes, &span)?),
            Some(("image", name)) => self.drawn(name, &attributes, alt, &span)?,
            _ => match self.picture_or_stand_in(&url, alt, &attributes, &span)? {
                shown if attributes.label.is_none() && !is_alone => {
                    self.spell_out(caption);
                    let is_kept_off = attributes.has_class(NO_SLIDE);
                    return Ok(Item::Inline(if is_kept_off {
                        Inline::Only(Audience::NOTES, vec![shown])
                    } else {
                        shown
                    }));
                }
                Inline::Picture(picture) => Content::Picture(picture),
                stand_in => {
                    Content::Blocks(vec![Block::Aligned(Alignment::Center, vec![Block::Paragraph(vec![stand_in])])])
                }
            },
        };
        let figure = Figure { label: attributes.label.clone(), caption, content, span };
        Ok(Item::Block(attributes.placed(Block::Figure(Box::new(figure))), image.span.clone()))
    }

    /// Nothing is fetched, so a picture on the web becomes a link.
    fn picture_or_stand_in(&mut self, url: &str, alt: String, attributes: &Attributes, span: &Span) -> Result<Inline> {
        let words = vec![Inline::Text(format!("[{alt}]"))];
        let address = url.trim().strip_prefix("//").map_or(url.trim().to_owned(), |rest| format!("https://{rest}"));
        let stand_in = if ["http://", "https://"].iter().any(|scheme| address.to_lowercase().starts_with(scheme)) {
            let warning = span.error("this picture is on the web, so it is shown as a link");
            self.sink.warn(warning.hint("save it in the project, so that the notes work offline"));
            Inline::Link { target: Target::Url(address), content: words }
        } else {
            let read = self.read_picture(url, span);
            match read
                .and_then(|(file, image)| Ok(Picture { file, ..self.picture(image, alt.clone(), attributes, span)? }))
            {
                Ok(picture) => return Ok(Inline::Picture(picture)),
                Err(fault) => self.sink.forgive(fault).map(|()| Inline::Styled(Style::Emphasis, words))?,
            }
        };
        self.materials.glyphs.check(alt.chars(), span);
        Ok(stand_in)
    }

    /// The values of a caption that is only alt text.
    fn spell_out(&mut self, caption: Vec<Inline>) {
        walk_blocks(&mut vec![Block::Paragraph(caption)], |node, _| match node {
            Node::Inline(Inline::Value(index)) => self.spelt_out.extend([*index]),
            Node::Inline(Inline::Math(math)) => self.spelt_out.extend(&math.values),
            _ => {}
        });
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
        self.accept(attributes.allow_keys(&["fig-alt", "fig-align", "sliders", "print"]));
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
            room: None,
            live: wants_controls && !run.controls.is_empty(),
            multiples: multiples::asked(run, attributes, self.materials)?,
        };
        let readouts = if wants_controls { self.readouts(run, &run.readouts, span)? } else { Vec::new() };
        Ok(Content::Plot { view, alt, readouts })
    }

    pub(super) fn readouts(
        &mut self,
        run: &Run,
        wanted: &[Readout],
        figure: &Span,
    ) -> Result<Vec<(Vec<Inline>, usize)>> {
        let findings = &self.materials.findings[&run.name];
        let mut readouts = Vec::new();
        for readout in wanted {
            let (path, span) = (&readout.path.value, &readout.path.span);
            let value = &findings.look_up(path, &run.params).expect("the runner has found each readout");
            let label = readout.label.clone().unwrap_or_else(|| path.to_string().replace('_', " "));
            let address = Address { run: run.name.clone(), path: path.clone() };
            let shown = self.materials.read_out(readout, value);
            advise_words(readout, unworded(readout, value), self.sink);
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
