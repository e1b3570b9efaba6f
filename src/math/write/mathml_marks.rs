//! What is drawn around a row in MathML: delimiters, roots, accents and frames.

use super::mathml::{VISIBLE, Writer, letter_glyph};
use super::{Em, estimate, hexadecimal, spacing_accent};
use crate::math::spacing;
use crate::math::tree::{Align, Atom, Enclosure, Frame, Mark, Node, Style};

/// The width in em of the tilde and the caron, and how many times wider they may be drawn.
const ACCENT_WIDTH: f64 = 0.36;
const WIDEST_ACCENT: f64 = 5.0;

/// The height in em of the math axis, on which fractions and tables are centred.
pub(super) const AXIS: f64 = 0.25;

/// The size of an arrow or of dots that serve as an accent, as in the style sheet.
const SMALL_ACCENT: f64 = 0.55;

impl Writer {
    /// A delimiter that will stretch to about `height`.
    pub(super) fn delimiter(&mut self, c: char, height: f64, attributes: &str) {
        // Chromium gives every size the width of the largest; these classes take the slack back.
        let class = match height {
            ..1.5 if "/\\".contains(c) => r#" class="slash-small""#,
            ..2.0 if "/\\".contains(c) => r#" class="slash-medium""#,
            ..3.1 if "/\\".contains(c) => r#" class="slash-large""#,
            _ if !"()[]{}⟨⟩⌈⌉⌊⌋⟦⟧".contains(c) => "",
            ..1.5 if !"⌈⌉⌊⌋".contains(c) => r#" class="fence-small""#,
            ..2.0 => r#" class="fence-medium""#,
            ..2.7 => r#" class="fence-large""#,
            _ => "",
        };
        self.operator(&format!(r#" stretchy="true" symmetric="true"{class}{attributes}"#), c);
    }

    pub(super) fn big(&mut self, c: char, height: f64) {
        // The font's sizes fall just short of the round figures.
        let size = format!(r#" minsize="{0}" maxsize="{0}""#, Em(height - 0.01));
        self.element("mpadded", "", |writer| writer.delimiter(c, height, &size));
    }

    pub(super) fn fenced(&mut self, open: Option<char>, body: &[Atom], close: Option<char>, style: Style) {
        let height = estimate::height(body, style);
        let side = |writer: &mut Self, c: Option<char>| match c {
            Some(c) if height > estimate::LINE => writer.delimiter(c, height, ""),
            Some(c) => writer.operator(r#" stretchy="false""#, c),
            None => {}
        };
        let outer = std::mem::replace(&mut self.fence_height, height);
        self.element("mrow", "", |writer| {
            side(writer, open);
            writer.atoms(&spacing::place_fenced(body, style), 0..body.len());
            side(writer, close);
        });
        self.fence_height = outer;
    }

    /// The font's prime is small and raised already; TeX's is large, and raised by being a superscript.
    pub(super) fn prime(&mut self) {
        self.element("mpadded", r#" height="0.55em" depth="0" voffset="-0.58em""#, |writer| {
            writer.operator(r#" class="prime""#, '′');
        });
    }

    pub(super) fn root(&mut self, index: Option<&[Atom]>, body: &[Atom], style: Style) {
        self.element(if index.is_some() { "mroot" } else { "msqrt" }, "", |writer| {
            writer.element("mrow", "", |writer| {
                // Over a short letter, the sign would hang far below the baseline.
                writer.leaf("mspace", r#" height="0.6em""#, "");
                writer.contents(body, style);
            });
            index.iter().for_each(|index| writer.row(index, Style::ScriptScript));
        });
    }

    pub(super) fn marked(&mut self, mark: Mark, body: &[Atom], style: Style) {
        let is_one_letter =
            matches!(body, [only] if letter_glyph(only).is_some() && !matches!(only.node, Node::Marked(..)));
        let mut stretched = |name: &str, attributes: &str, c: char| {
            self.element(name, attributes, |writer| {
                writer.element("mrow", "", |writer| writer.contents(body, style));
                writer.operator(r#" stretchy="true" class="wide""#, c);
            });
        };
        match mark {
            Mark::Accent(accent) => self.accent(accent, 1.0, body, style),
            Mark::WideAccent(accent @ '\u{302}') if is_one_letter => self.accent(accent, 1.5, body, style),
            // MathML does not let these two stretch.
            Mark::WideAccent(accent @ ('\u{303}' | '\u{30c}')) => {
                let scale = (0.9 * estimate::width(body, style) / ACCENT_WIDTH).clamp(1.4, WIDEST_ACCENT);
                self.accent(accent, scale, body, style);
            }
            Mark::WideAccent(accent) => stretched("mover", r#" accent="true""#, accent),
            Mark::Over(sign) => stretched("mover", r#" accent="true""#, sign),
            Mark::Under(sign) => stretched("munder", r#" accentunder="true""#, sign),
            Mark::UnderAccent(accent @ '\u{330}') => stretched("munder", r#" accentunder="true""#, accent),
            Mark::UnderAccent(arrow) => stretched("munder", r#" accentunder="true""#, spacing_accent(arrow)),
            Mark::Overline => self.element("mrow", r#" class="overline""#, |writer| writer.contents(body, style)),
            Mark::Underline => self.element("mrow", r#" class="underline""#, |writer| writer.contents(body, style)),
        }
    }

    fn accent(&mut self, accent: char, widening: f64, body: &[Atom], style: Style) {
        let glyph = if let [only] = body { letter_glyph(only) } else { None };
        let skew = glyph.map_or(0.0, |glyph| glyph.accent_at - glyph.advance / 2.0);
        let (class, size) = if accent < '\u{20d0}' { ("", 1.0) } else { (r#" class="small-accent""#, SMALL_ACCENT) };
        let mut css = if skew.abs() < VISIBLE { String::new() } else { format!("translate:{};", Em(skew / size)) };
        if widening > 1.0 {
            css += &format!("scale:{widening:.1} 1.2");
        }
        let css = if css.is_empty() { css } else { format!(r#" style="{css}""#) };
        self.element("mover", r#" accent="true""#, |writer| {
            writer.base(body, style);
            writer.operator(&format!(r#" stretchy="false"{class}{css}"#), spacing_accent(accent));
        });
    }

    pub(super) fn enclosed(&mut self, enclosure: Enclosure, body: &[Atom], style: Style) {
        let content = |writer: &mut Self| writer.element("mrow", "", |writer| writer.contents(body, style));
        let (name, attributes) = match enclosure {
            Enclosure::Raised(rise) => {
                let half = estimate::height(body, style) / 2.0;
                return self.raised(rise, half + AXIS, half - AXIS, content);
            }
            Enclosure::Frame(Frame::Filled { fill, border }) => {
                let border = border.map_or(String::new(), |it| format!(";border:0.05em solid #{}", hexadecimal(it)));
                let attributes = format!(r#" class="filled" style="--fill:#{}{border}""#, hexadecimal(fill));
                return self.element("mrow", &attributes, content);
            }
            Enclosure::Frame(Frame::Box) => ("mrow", r#" class="boxed""#),
            Enclosure::Frame(Frame::Circle) => ("mrow", r#" class="circled""#),
            Enclosure::Frame(Frame::Angle) => ("mrow", r#" class="angled""#),
            Enclosure::Mirror => ("mrow", r#" class="mirrored""#),
            Enclosure::Strike { rising: true, falling: true } => ("mrow", r#" class="struck rising falling""#),
            Enclosure::Strike { rising: true, .. } => ("mrow", r#" class="struck rising""#),
            Enclosure::Strike { .. } => ("mrow", r#" class="struck falling""#),
            Enclosure::Phantom => ("mphantom", ""),
            Enclosure::Smash { top: true, bottom: true } => ("mpadded", r#" height="0" depth="0""#),
            Enclosure::Smash { top: true, .. } => ("mpadded", r#" height="0""#),
            Enclosure::Smash { .. } => ("mpadded", r#" depth="0""#),
            Enclosure::Lap(Align::Left) => ("mpadded", r#" width="0" class="lap-left""#),
            Enclosure::Lap(Align::Centre) => ("mpadded", r#" width="0" class="lap-centre""#),
            Enclosure::Lap(Align::Right) => ("mpadded", r#" width="0""#),
        };
        self.element(name, attributes, content);
    }

    /// Moves up by `rise` something of this height and depth.
    pub(super) fn raised(&mut self, rise: f64, height: f64, depth: f64, content: impl FnOnce(&mut Self)) {
        let [height, depth] = [height + rise, depth - rise].map(|length| Em(length.max(0.0)));
        self.element("mpadded", &format!(r#" voffset="{}" height="{height}" depth="{depth}""#, Em(rise)), content);
    }
}
