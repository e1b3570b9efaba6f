//! Figures and tables as calls into the theme.

use itertools::Itertools;

use super::blocks::anchor;
use super::inlines::shown;
use super::{Form, Writer, optional, string};
use crate::document::{Cell, Content, Figure, Inline, Picture, PlotView, SLIDE_WIDTH, Table, plain_text};
use crate::figure::{COLUMN_MM, COLUMN_WIDTH};
use crate::fonts::{self, Face};

/// A table of more rows than this may run over a page break.
const MOST_ROWS_KEPT_TOGETHER: usize = 16;
/// In em: what the column holds in the smallest type that is still readable, and the room beside each cell.
const WIDEST_FRAME: f64 = 54.0;
const CELL_PADDING: f64 = 1.2;

impl<'a> Writer<'a> {
    pub(super) fn figure(&mut self, figure: &'a Figure) {
        self.blame(&figure.span);
        let title = figure.label.as_ref().and_then(|label| label.title.as_ref());
        let kind = if figure.has_caption_above() { "table" } else { "image" };
        let breakable = match &figure.content {
            Content::Table(table) if table.is_frame && self.slices(table).len() > 1 => true,
            Content::Table(table) => table.rows.len() > MOST_ROWS_KEPT_TOGETHER || !table.is_terse(self.printed),
            Content::Blocks(_) | Content::Moving { .. } => true,
            Content::Plot { .. } | Content::Picture(_) => false,
        };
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
            Content::Table(table) if table.is_frame => self.frame(table),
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
        self.manuscript.files.push((name, bytes));
    }

    pub(super) fn picture(&mut self, picture: &'a Picture) {
        picture.file.iter().for_each(|file| self.blame(&file.span));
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

    fn table(&mut self, table: &'a Table) {
        let alignments = table.alignments.iter().map(|alignment| format!("{},", alignment.name())).join("");
        self.push(format!(
            "[#data-table(({alignments}), terse: {}, compact: {}, (",
            // The theme measures the rows of a terse table, and divides by their width.
            table.is_terse(self.printed) && !table.rows.is_empty(),
            table.compact
        ));
        if table.head.iter().any(|cell| !cell.content.is_empty()) {
            self.cells(&table.head);
        }
        self.push("),\n");
        table.rows.iter().for_each(|row| self.cells(row));
        self.push(")]");
    }

    /// The columns of each part in which a frame is set. Each part after the first has the first column again.
    fn slices(&self, table: &Table) -> Vec<Vec<usize>> {
        let width = |column: usize| {
            let cells = table.head.get(column).into_iter().chain(table.rows.iter().map(|row| &row[column]));
            let lines = cells.flat_map(|cell| {
                cell.content.split(|inline| matches!(inline, Inline::LineBreak)).map(|line| (line, cell.pad))
            });
            lines
                .map(|(line, pad)| fonts::width(&plain_text(line, self.printed), Face::Regular) + pad)
                .fold(0.0, f64::max)
                + CELL_PADDING
        };
        let widths = (0..table.alignments.len()).map(width).collect_vec();
        let mut slices = vec![vec![0]];
        for column in 1..widths.len() {
            let is_room = |slice: &[usize]| {
                slice.iter().chain([&column]).map(|&it| widths[it]).sum::<f64>() <= WIDEST_FRAME * self.share
            };
            match slices.last_mut() {
                Some(slice) if slice.len() == 1 || is_room(slice) => slice.push(column),
                _ => slices.push(vec![0, column]),
            }
        }
        slices
    }

    fn frame(&mut self, table: &'a Table) {
        self.push("[");
        for columns in self.slices(table) {
            let alignments = columns.iter().map(|&column| format!("{},", table.alignments[column].name())).join("");
            self.push(format!("#data-frame(({alignments}), ("));
            if table.head.iter().any(|cell| !cell.content.is_empty()) {
                self.cells(columns.iter().map(|&column| &table.head[column]));
            }
            self.push("),\n");
            table.rows.iter().for_each(|row| self.cells(columns.iter().map(|&column| &row[column])));
            self.push(")");
        }
        self.push("]");
    }

    fn cells(&mut self, cells: impl IntoIterator<Item = &'a Cell>) {
        let was_in_table = std::mem::replace(&mut self.in_table, true);
        for cell in cells {
            self.push("[");
            self.inlines(&cell.content);
            self.push(if cell.pad > 0.0 { format!("#h({:.3}em)], ", cell.pad) } else { "], ".into() });
        }
        self.in_table = was_in_table;
        self.push("\n");
    }
}
