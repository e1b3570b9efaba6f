//! Pictures that `companion` did not draw.

use std::path::Path;
use std::sync::Arc;

use super::attributes::Attributes;
use super::{Binder, links};
use crate::document::tree::Picture;
use crate::findings::{Image, ImageFormat, parse_svg};
use crate::source::{self, Located, Result, Span};

impl Binder<'_> {
    pub(super) fn picture(&self, image: Image, alt: String, attributes: &Attributes, span: &Span) -> Result<Picture> {
        for node in parse_svg(&image.bytes).iter().flat_map(roxmltree::Document::descendants) {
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
        Ok(Picture { image: Arc::new(image), alt, width: width(attributes)?, drawn_by: None, file: None })
    }
}

fn width(attributes: &Attributes) -> Result<Option<f64>> {
    /// The column's width in each unit.
    const UNITS: [(&str, f64); 6] =
        [("%", 100.0), ("px", 660.0), ("in", 5.2), ("cm", 13.2), ("mm", 132.0), ("", 660.0)];
    attributes.allow_keys(&["fig-alt", "fig-align", "width"])?;
    let Some(width) = attributes.get("width") else { return Ok(None) };
    let share =
        UNITS.iter().find_map(|(unit, column)| Some(width.value.strip_suffix(unit)?.parse::<f64>().ok()? / column));
    let share = share.filter(|share| *share > 0.0).ok_or_else(|| width.span.error("a width looks like `60%`"))?;
    Ok(Some(share.min(1.0)))
}

/// The file's path in the project, and its content.
pub fn read(root: &Path, url: &str, span: &Span) -> Result<(Located<String>, Image)> {
    if url.contains("://") || url.starts_with("data:") {
        return Err(span
            .error("a picture must be a file, so that the notes work offline")
            .hint("save it in the project"));
    }
    let name = &links::find_file(root, &percent_encoding::percent_decode_str(url).decode_utf8_lossy(), span);
    let bytes = source::read_bytes(root, name).map_err(|error| error.at(span))?;
    let format = ImageFormat::of(&bytes)
        .ok_or_else(|| span.error(format!("{name} is not an SVG, PNG, JPEG, GIF or WebP picture")))?;
    Ok((Located { value: name.to_owned(), span: span.clone() }, Image { format, bytes }))
}
