//! Pictures that `companion` did not draw.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::attributes::Attributes;
use super::{Binder, links};
use crate::document::tree::Picture;
use crate::figure::{COLUMN_MM, COLUMN_WIDTH};
use crate::findings::{Image, ImageFormat, parse_svg};
use crate::source::{Located, Result, Severity, Span};
use crate::svg;

impl Binder<'_> {
    pub(super) fn picture(
        &mut self,
        image: Image,
        alt: String,
        attributes: &Attributes,
        span: &Span,
    ) -> Result<Picture> {
        let printable = svg::printable(&image.bytes);
        let parsed = parse_svg(&printable);
        if let Some(colour) = parsed.as_ref().and_then(svg::unprintable_colour) {
            let warning = span.error(format!("a PDF cannot show the colour `{colour}` of this SVG"));
            self.sink.add(Severity::Advice, warning.hint("write it as `#rrggbb`, or export the picture as PNG"));
        }
        for node in parsed.iter().flat_map(roxmltree::Document::descendants) {
            let is_within = |name: &str| node.ancestors().any(|above| above.has_tag_name(name));
            let text = node.text().filter(|text| node.is_text() && !text.trim().is_empty());
            if text.is_some() && is_within("foreignObject") && !is_within("switch") {
                let error = span.error("this SVG holds text as HTML, in a `foreignObject`, which the PDF would lose");
                return Err(error.hint("export it with plain text labels, or as PNG"));
            }
            if let Some(text) = text.filter(|_| is_within("text")) {
                self.materials.glyphs.check(text.chars(), span);
            }
            let mut links = node.attributes().filter(|link| link.name() == "href" && node.has_tag_name("image"));
            if links.any(|link| !link.value().trim_start().starts_with("data:")) {
                return Err(span
                    .error("this SVG links to another picture")
                    .hint("export it with its pictures embedded"));
            }
        }
        self.report_unknown(attributes, attributes.allow_keys(&["fig-alt", "fig-align", "width"]));
        let width = width(attributes).or_else(|fault| self.sink.forgive(fault).map(|()| None))?;
        Ok(Picture { image: Arc::new(image), alt, width, drawn_by: None, file: None })
    }
}

pub fn width(attributes: &Attributes) -> Result<Option<f64>> {
    /// The column's width in each unit.
    const UNITS: [(&str, f64); 6] = [
        ("%", 100.0),
        ("px", COLUMN_WIDTH),
        ("in", COLUMN_MM / 25.4),
        ("cm", COLUMN_MM / 10.0),
        ("mm", COLUMN_MM),
        ("", COLUMN_WIDTH),
    ];

    let Some(width) = attributes.get("width") else { return Ok(None) };
    let share =
        UNITS.iter().find_map(|(unit, column)| Some(width.value.strip_suffix(unit)?.parse::<f64>().ok()? / column));
    let share = share.filter(|share| *share > 0.0).ok_or_else(|| width.span.error("a width looks like `60%`"))?;
    Ok(Some(share.min(1.0)))
}

impl Binder<'_> {
    /// The picture at `url`: a file, a notebook's attachment, or one that is spelt out. A file comes with its path.
    pub(super) fn read_picture(&self, url: &str, span: &Span) -> Result<(Option<Located<String>>, Image)> {
        let name = percent_encoding::percent_decode_str(url.trim()).decode_utf8_lossy();
        let decoded =
            |data: &str| BASE64_STANDARD.decode(data.replace(char::is_whitespace, "")).unwrap_or_else(|_| data.into());
        let (file, bytes) = match name.split_once(':') {
            Some(("attachment", name)) => {
                let data = self.text.and_then(|text| text.notebook.attachment(name, span.range.start));
                (None, decoded(&data.ok_or_else(|| span.error(format!("this cell has no attachment `{name}`")))?))
            }
            Some(("data", rest)) => (None, decoded(rest.split_once(',').map_or("", |(_, data)| data))),
            _ => {
                let root = &self.materials.project.root;
                let name = links::find_file(self.materials, &name, span);
                let bytes = self.materials.files.bytes(root, &name).map_err(|error| error.at(span))?;
                (Some(Located { value: name, span: span.clone() }), bytes)
            }
        };
        let name = file.as_ref().map_or("this", |file| &file.value);
        let format = ImageFormat::of(&bytes).ok_or_else(|| {
            let way_out = "a web page cannot show a PDF as a picture; convert it with `pdftocairo -svg IN.pdf OUT.svg`";
            span.error(format!("{name} is not an SVG, PNG, JPEG, GIF or WebP picture"))
                .maybe_hint(bytes.starts_with(b"%PDF").then(|| way_out.to_owned()))
        })?;
        Ok((file, Image { format, bytes }))
    }
}
