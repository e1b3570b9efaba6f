//! Figures as calls into the theme.

use super::blocks::anchor;
use super::inlines::shown;
use super::{Form, Writer, jpeg, optional, string};
use crate::document::{Content, Figure, Inline, Picture, PlotView, SLIDE_WIDTH};
use crate::figure::{COLUMN_MM, COLUMN_WIDTH};
use crate::svg;

impl<'a> Writer<'a> {
    pub(super) fn figure(&mut self, figure: &'a Figure) {
        self.blame(&figure.span);
        let title = figure.label.as_ref().and_then(|label| label.title.as_ref());
        let kind = if figure.has_caption_above() { "table" } else { "image" };
        let breakable = !matches!(figure.content, Content::Plot { .. } | Content::Picture(_));
        let anchor = anchor(figure.label.as_ref());
        // A letter takes no full stop, so it goes into the caption and not where the title would.
        let letter = figure.label.as_ref().and_then(|label| label.letter.as_ref());
        let title = optional(title.filter(|_| letter.is_none()));
        self.push(format!("#exhibit({kind}, {title}, breakable: {breakable}, [{anchor}])["));
        self.push(letter.map(|letter| format!("#strong({}) ", string(letter))).unwrap_or_default());
        self.inlines(&figure.caption);
        self.push("]");
        match &figure.content {
            Content::Plot { view, alt, readouts } => self.plot(view, alt, readouts),
            Content::Picture(picture) => {
                self.push("[#fit-page(");
                self.picture(picture);
                self.push(")]");
            }
            Content::Table(table) => self.table(table),
            Content::Blocks(blocks) => {
                self.enclosed(&format!("[#figure-blocks(sticky: {})", !figure.has_caption_above()), blocks);
                self.push("]");
            }
            Content::Moving { blocks, readouts, .. } => {
                self.enclosed(&format!("[#figure-blocks(sticky: {})", !figure.has_caption_above()), blocks);
                self.readouts(readouts);
                self.push("]");
            }
        }
    }

    fn image(&mut self, bytes: &'a [u8], extension: &str, alt: &str, share: Option<f64>) {
        let name = format!("picture-{}.{extension}", self.manuscript.files.len());
        let image = |width: &str| format!("image({}, alt: {}, width: {width})", string(&name), string(alt));
        self.push(match share {
            // A percentage would be one of the table's cell, and not of the column.
            Some(share) if self.in_table => {
                format!("layout(room => {})", image(&format!("calc.min(room.width, {:.1}mm)", COLUMN_MM * share)))
            }
            Some(share) => image(&format!("{:.2}%", 100.0 * share)),
            None => image("auto"),
        });
        self.manuscript.files.push((name, svg::printable(bytes)));
    }

    pub(super) fn picture(&mut self, picture: &'a Picture) {
        picture.file.iter().for_each(|file| self.blame(&file.span));
        if jpeg::is_cmyk(&picture.image.bytes) {
            // Typst's own error would not say which picture it is.
            let fault = "this JPEG is in CMYK; save it in RGB";
            return self.push(format!("context panic({})", string(fault)));
        }
        self.image(&picture.image.bytes, picture.image.format.extension(), &picture.alt, picture.width);
    }

    fn plot(&mut self, view: &PlotView, alt: &str, readouts: &'a [(Vec<Inline>, usize)]) {
        let still = &self.stills[view];
        let whole = &still.multiples.as_ref().unwrap_or(&still.printed).whole;
        self.push("[");
        for svg in if still.stacked.is_empty() { std::slice::from_ref(whole) } else { &still.stacked[..] } {
            let column = if self.form == Form::Deck { SLIDE_WIDTH } else { COLUMN_WIDTH };
            self.push("#fit-page(");
            self.image(svg.text.as_bytes(), "svg", alt, Some((svg.width / column / self.share).min(1.0)));
            self.push(")");
        }
        // Readouts describe the printed setting alone.
        if still.multiples.is_none() {
            self.readouts(readouts);
        }
        self.push("]");
    }

    fn readouts(&mut self, readouts: &'a [(Vec<Inline>, usize)]) {
        if !readouts.is_empty() {
            self.push("#readouts(");
            for (label, index) in readouts {
                self.bracketed("(", label);
                self.push(format!(", [{}]), ", shown(&self.printed[*index].shown)));
            }
            self.push(")");
        }
    }
}
