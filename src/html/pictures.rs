//! Pictures as HTML, and as the pieces from which frames are joined.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};

use super::controls::controls;
use super::site::picture_file;
use super::{Writer, attribute};
use crate::document::{Block, Content, Inline, MovingImage, Picture};
use crate::figure::COLUMN_WIDTH;
use crate::findings::{Image, ImageFormat};
use crate::source::Result;
use crate::svg::repeatable;

const NOT_IN_ADDRESS: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'"').add(b'&').add(b'<').add(b'>');
const ENCODED_GROUP: &str = "%3Cg ";

fn base64_address(image: &Image) -> String {
    format!("data:{};base64,{}", image.format.media_type(), BASE64_STANDARD.encode(&image.bytes))
}

/// In a frame an SVG stays text, which frames can share and gzip can shrink.
pub fn frame_address(image: &Image) -> String {
    match image.format {
        ImageFormat::Svg => {
            format!("data:{},{}", image.format.media_type(), percent_encode(&repeatable(&image.bytes), NOT_IN_ADDRESS))
        }
        _ => base64_address(image),
    }
}

/// Cuts a frame before every group of an SVG, so that the axes and labels that frames share are stored once.
pub fn pieces(frame: &str) -> impl Iterator<Item = &str> {
    let starts = frame.match_indices(ENCODED_GROUP).map(|(at, _)| at);
    std::iter::once(0).chain(starts).chain([frame.len()]).tuple_windows().map(|(start, end)| &frame[start..end])
}

impl<'a> Writer<'a> {
    pub(super) fn picture(&mut self, picture: &Picture) {
        self.img(picture);
        picture.drawn_by.iter().for_each(|(run, _)| self.fixed_note(run));
    }

    /// For something of `run` that does not move. The script reveals it if the page has controls for that run.
    pub(super) fn fixed_note(&mut self, run: &str) {
        if !self.on_slide && !self.materials.project.runs[run].controls.is_empty() {
            let words = self.word("stays_fixed");
            self.push(format!("<span class=\"stays moving\" data-of=\"{run}\" hidden>{words}</span>"));
        }
    }

    /// `blocks` hold the printed picture, as wide as its place has made it.
    pub(super) fn moving_image(
        &mut self,
        image: &'a MovingImage,
        blocks: &[Block],
        readouts: &'a [(Vec<Inline>, usize)],
    ) -> Result<()> {
        if !image.live {
            self.blocks(&image.multiples)?;
            self.fixed_note(&image.view.run);
            return Ok(());
        }
        // Slides and a site's pages are kept light, and have a PDF for printing.
        let has_print_form = !image.multiples.is_empty() && self.linked.is_none() && !self.on_slide;
        if has_print_form {
            self.push("<div class=\"pictures unmoving\">");
            self.blocks(&image.multiples)?;
            self.push("</div>");
        }
        let moving = if has_print_form { " moving" } else { "" };
        self.push(format!("<div class=\"stage{moving}\"><div class=\"cell-frame\"><figure>"));
        if let [Block::Figure(figure)] = blocks
            && let Content::Picture(printed) = &figure.content
        {
            self.img(printed);
        }
        self.push(format!("</figure></div><span class=\"stays moving\">{}</span>", self.word("stays_fixed")));
        self.push("<p class=\"refusal\" role=\"status\"></p></div>");
        self.readouts(readouts, moving);
        self.push(controls(&self.materials.project.runs[&image.view.run].controls, "", self.materials)?);
        Ok(())
    }

    /// An `img` runs no script of its picture.
    fn img(&mut self, Picture { image, alt, width, .. }: &Picture) {
        let width = match width {
            // A percentage would be one of the table's cell, and not of the column.
            Some(share) if self.in_table => format!(" style=\"width: {:.0}px\"", COLUMN_WIDTH * share),
            Some(share) => format!(" style=\"width: {:.1}%\"", 100.0 * share),
            None => String::new(),
        };
        let (source, loading) = match &mut self.linked {
            Some(linked) => {
                linked.push(image.clone());
                // With its size known, the text does not move when it arrives.
                let size = imagesize::blob_size(&image.bytes).ok();
                let loading =
                    size.map(|it| format!(" width=\"{}\" height=\"{}\" loading=\"lazy\"", it.width, it.height));
                (picture_file(image), loading.unwrap_or_default())
            }
            None if self.moved => (frame_address(image), String::new()),
            None => (base64_address(image), String::new()),
        };
        self.push(format!("<img alt=\"{}\"{width}{loading} src=\"{source}\">", attribute(alt)));
    }
}
