//! The one-line form as positioned runs of text, for the `tspan`s of a figure's label.

use super::line::Piece;
use super::spacing_accent;
use crate::fonts::{self, Face};

const SCRIPT_SIZE: f64 = 0.8;
const SMALLEST_SIZE: f64 = 0.66;
const SUPERSCRIPT_RISE: f64 = 0.38;
const SUBSCRIPT_DROP: f64 = 0.18;
/// A subscript drops further under a superscript.
const PAIRED_SUBSCRIPT_DROP: f64 = 0.27;
/// How much higher an accent sits on a tall letter than on an x.
const ASCENDER: f64 = 0.23;
/// How far the italic leans, for each em of height.
const SLANT: f64 = 0.2;

/// Each run starts where the one before ended, plus `space_before`. The last ends at the formula's right edge.
#[derive(Clone, Debug, PartialEq)]
pub struct TextRun {
    pub text: String,
    pub face: Face,
    /// Relative to the base size.
    pub size: f64,
    /// Above the baseline, in em of the base size.
    pub rise: f64,
    /// In em of the base size; may be negative.
    pub space_before: f64,
}

impl TextRun {
    /// The advance in em of the base size, without `space_before`.
    pub fn width(&self) -> f64 {
        self.size * fonts::width(&self.text, self.face)
    }
}

pub fn formula(pieces: &[Piece]) -> Vec<TextRun> {
    let mut strip = Strip::of(pieces, 1.0, 0.0);
    // Only a run can carry a space that the author put at the end.
    if strip.gap > 0.0 {
        let mut last = TextRun { text: "\u{a0}".into(), face: Face::Regular, size: 1.0, rise: 0.0, space_before: 0.0 };
        last.space_before = -last.width();
        strip.push(last);
    }
    strip.runs
}

/// Runs, and the gap after the last of them.
#[derive(Default)]
struct Strip {
    runs: Vec<TextRun>,
    gap: f64,
}

impl Strip {
    fn of(pieces: &[Piece], size: f64, rise: f64) -> Self {
        let mut strip = Self::default();
        for piece in pieces {
            match piece {
                Piece::Glyphs(text, face) => strip.glyphs(text, *face, size, rise),
                Piece::Gap(width) => strip.gap += width * size,
                Piece::Scripts { below, above } => strip.scripts(below, above, size, rise),
                Piece::Accented(accent, body) => strip.accented(*accent, Self::of(body, size, rise), size, rise),
                Piece::Hidden(body) => strip.gap += Self::of(body, size, rise).width(),
            }
        }
        strip
    }

    fn width(&self) -> f64 {
        self.runs.iter().map(|run| run.space_before + run.width()).sum::<f64>() + self.gap
    }

    /// How far the last letter leans out over what follows.
    fn overhang(&self) -> f64 {
        let last = self.runs.last().filter(|run| run.face == Face::Italic && self.gap == 0.0);
        last.map_or(0.0, |run| match run.text.chars().next_back() {
            Some('f') => 0.15 * run.size,
            Some(c) if c.is_uppercase() || "dljβδθζξ".contains(c) => 0.06 * run.size,
            _ => 0.02 * run.size,
        })
    }

    fn glyphs(&mut self, text: &str, face: Face, size: f64, rise: f64) {
        if face != Face::Italic && self.runs.last().is_some_and(|last| last.size == size && last.rise == rise) {
            self.gap += self.overhang();
        }
        // SVG drops spaces at the ends of a run.
        let (rest, ink) = (text.trim_start(), text.trim());
        self.gap += size * fonts::width(&text[..text.len() - rest.len()], face);
        if !ink.is_empty() {
            self.push(TextRun { text: ink.to_owned(), face, size, rise, space_before: 0.0 });
        }
        self.gap += size * fonts::width(&rest[ink.len()..], face);
    }

    fn push(&mut self, mut run: TextRun) {
        run.space_before += std::mem::take(&mut self.gap);
        match self.runs.last_mut() {
            Some(last)
                if run.space_before == 0.0 && (last.face, last.size, last.rise) == (run.face, run.size, run.rise) =>
            {
                last.text += &run.text;
            }
            _ => self.runs.push(run),
        }
    }

    fn append(&mut self, other: Self) {
        other.runs.into_iter().for_each(|run| self.push(run));
        self.gap += other.gap;
    }

    /// Sets both from the same point, the wider last.
    fn overlay(&mut self, one: Self, other: Self) {
        let (narrow, wide) = if one.width() <= other.width() { (one, other) } else { (other, one) };
        let back = narrow.width();
        self.append(narrow);
        self.gap -= back;
        self.append(wide);
    }

    fn shifted(self, by: f64) -> Self {
        let mut strip = Self { runs: Vec::new(), gap: by };
        strip.append(self);
        strip
    }

    fn scripts(&mut self, below: &[Piece], above: &[Piece], size: f64, rise: f64) {
        let small = (size * SCRIPT_SIZE).max(SMALLEST_SIZE);
        let drop = if above.is_empty() { SUBSCRIPT_DROP } else { PAIRED_SUBSCRIPT_DROP };
        let lower = Self::of(below, small, rise - drop * size);
        if above.is_empty() {
            return self.append(lower);
        }
        // A prime is drawn raised already.
        let is_primes = above.iter().all(|piece| matches!(piece, Piece::Glyphs(text, _) if text == "′"));
        let upper = if is_primes {
            Self::of(above, size, rise)
        } else {
            Self::of(above, small, rise + SUPERSCRIPT_RISE * size)
        };
        self.overlay(lower, upper.shifted(self.overhang()));
    }

    fn accented(&mut self, accent: char, body: Self, size: f64, rise: f64) {
        let is_short = |c: char| "acegmnopqrsuvwxyzαγεϵηικμνοπρστυφχω".contains(c);
        let over = |run: &TextRun| run.rise - rise + if run.text.chars().all(is_short) { 0.0 } else { ASCENDER * size };
        let lift = body.runs.iter().map(over).fold(0.0, f64::max);
        let is_slanted = body.runs.last().is_some_and(|run| run.face == Face::Italic);
        let lean = if is_slanted { SLANT * (0.3 * size + lift) } else { 0.0 };
        let (c, face, scale, lift, lean) = match (accent, spacing_accent(accent)) {
            ('\u{338}', _) => ('/', Face::Regular, 1.0, 0.0, 0.0),
            ('\u{332}', _) => ('_', Face::Regular, 1.0, 0.0, 0.0),
            ('\u{330}', c) => (c, Face::Regular, 1.0, -0.75 * size, 0.0),
            ('\u{20ee}' | '\u{20ef}' | '\u{34d}', arrow) => (arrow, Face::Math, 0.5, -0.35 * size, 0.0),
            (_, '…') => ('…', Face::Regular, 0.7, lift + 0.55 * size, lean),
            (_, arrow @ ('←' | '→' | '↔' | '↼' | '⇀')) => (arrow, Face::Math, 0.5, lift + 0.48 * size, lean),
            (_, c) => (c, Face::Regular, 1.0, lift, lean),
        };
        let mark = TextRun { text: c.into(), face, size: size * scale, rise: rise + lift, space_before: 0.0 };
        let (offset, width) = ((body.width() - mark.width()) / 2.0 + lean, mark.width());
        self.push(TextRun { space_before: offset, ..mark });
        self.gap -= offset + width;
        self.append(body);
    }
}
