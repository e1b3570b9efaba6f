//! Labels with math in them: measuring, wrapping and setting them as SVG text.

use itertools::Itertools;

use super::geometry::Point;
use super::path::units;
use crate::fonts::{self, Face};
use crate::math::{LabelPart, MathError, TextRun, Typesetter};
use crate::number::Number;
use crate::source::{Error, Result};

/// From one baseline to the next, in em.
pub const LEADING: f64 = 1.2;
/// From the top of a line to its baseline, in em.
const BASELINE: f64 = 0.88;

/// Words of text and whole formulas; a line may break between any two.
#[derive(Clone, Default)]
pub struct Label {
    words: Vec<Vec<TextRun>>,
}

fn regular(text: &str) -> TextRun {
    TextRun { text: text.into(), face: Face::Regular, size: 1.0, rise: 0.0, space_before: 0.0 }
}

fn advance(runs: &[TextRun]) -> f64 {
    runs.iter().map(|run| run.space_before + run.width()).sum()
}

impl Label {
    pub fn new(source: &str, typesetter: &Typesetter) -> Result<Self> {
        let refused =
            |error: MathError| Error::new(format!("in the label `{source}`: {}", error.message)).maybe_hint(error.hint);
        let parts = typesetter.label(source).map_err(refused)?;
        let (mut words, mut word) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                LabelPart::Math(formula) => word.extend(formula.runs()),
                LabelPart::Text(text) => {
                    for (index, piece) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
                        words.extend((index > 0).then(|| std::mem::take(&mut word)));
                        word.extend((!piece.is_empty()).then(|| regular(piece)));
                    }
                }
            }
        }
        Ok(Self { words: words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect() })
    }

    /// Words with no math in them.
    pub fn plain(text: &str) -> Self {
        Self { words: text.split(' ').map(|word| vec![regular(word)]).collect() }
    }

    pub fn number(number: &Number) -> Self {
        let power = number.power().map(|power| TextRun { size: 0.8, rise: 0.38, ..regular(&power) });
        let base = regular(&number.base().replace('\u{a0}', ""));
        Self { words: vec![std::iter::once(base).chain(power).collect()] }
    }

    /// In em, on one line.
    pub fn width(&self) -> f64 {
        self.wrapped(f64::INFINITY, 1.0).width()
    }

    /// In lines at most `width` px long, except where a single word is longer.
    pub fn wrapped(&self, width: f64, size: f64) -> Block {
        let space = fonts::width(" ", Face::Regular);
        let mut lines: Vec<Line> = Vec::new();
        for word in &self.words {
            let length = advance(word);
            match lines.last_mut() {
                Some(line) if (line.length + space + length) * size <= width => {
                    line.runs.extend(std::iter::once(regular(" ")).chain(word.iter().cloned()));
                    line.length += space + length;
                }
                _ => lines.push(Line { runs: word.clone(), length }),
            }
        }
        Block { lines, size, inherits_style: false }
    }

    /// Wrapped, and then made as much smaller as it takes to fit.
    pub fn fitted(&self, width: f64, height: f64, size: f64) -> Block {
        let blocks = shrinking(size).map(|size| self.wrapped(width, size));
        blocks.find_or_last(|block| block.width() <= width && block.height() <= height + 1e-9).unwrap_or_default()
    }
}

/// Ever smaller text sizes, down to a speck.
pub fn shrinking(size: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(size), |size| Some(size * 0.93)).take_while(|&size| size > 0.2)
}

#[derive(Clone)]
struct Line {
    runs: Vec<TextRun>,
    /// In em.
    length: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

impl Anchor {
    pub fn attribute(self) -> &'static str {
        match self {
            Self::Start => "",
            Self::Middle => r#" text-anchor="middle""#,
            Self::End => r#" text-anchor="end""#,
        }
    }

    /// The share of a line that comes before its anchor.
    pub fn share_before(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

/// Lines of text at one size.
#[derive(Clone, Default)]
pub struct Block {
    lines: Vec<Line>,
    pub size: f64,
    /// The element around it states the size and the anchor, for many at once.
    pub inherits_style: bool,
}

impl Block {
    pub fn width(&self) -> f64 {
        self.lines.iter().map(|line| line.length).fold(0.0, f64::max) * self.size
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * LEADING * self.size
    }

    /// With `at` halfway down the block, at the side that `anchor` names.
    pub fn svg(&self, at: Point, anchor: Anchor) -> String {
        let share_before = anchor.share_before();
        let style = match self.inherits_style {
            true => String::new(),
            false => format!(r#" font-size="{}"{}"#, units(self.size), anchor.attribute()),
        };
        let line = |(index, line): (usize, &Line)| {
            let baseline = at.y - self.height() / 2.0 + (index as f64 * LEADING + BASELINE) * self.size;
            if line.runs.iter().any(|run| matches!(run.face, Face::Math)) {
                return self.run_by_run(&line.runs, at.x - share_before * line.length * self.size, baseline);
            }
            let (x, y) = (units(at.x), units(baseline));
            format!(r#"<text x="{x}" y="{y}"{style}>{}</text>"#, self.spans(&line.runs))
        };
        self.lines.iter().enumerate().map(line).collect()
    }

    /// Typst sets a whole `<text>` upright in the math font if one of its characters needs that font.
    fn run_by_run(&self, runs: &[TextRun], mut left: f64, baseline: f64) -> String {
        let text = |run: &TextRun| {
            let (x, y, size) = (units(left), units(baseline), units(self.size));
            left += (run.space_before + run.width()) * self.size;
            let span = self.spans(std::slice::from_ref(run));
            format!(r#"<text x="{x}" y="{y}" font-size="{size}" xml:space="preserve">{span}</text>"#)
        };
        runs.iter().map(text).collect()
    }

    /// The same, turned about `at` by so many degrees anticlockwise.
    pub fn svg_turned(&self, at: Point, anchor: Anchor, degrees: u8) -> String {
        match degrees {
            0 => self.svg(at, anchor),
            _ => format!(
                r#"<g transform="rotate(-{degrees} {} {})">{}</g>"#,
                units(at.x),
                units(at.y),
                self.svg(at, anchor)
            ),
        }
    }

    #[cfg(test)]
    pub fn plain(&self) -> String {
        let run = |run: &TextRun| format!("{}{}", if run.rise > 0.0 { "^" } else { "" }, run.text);
        self.lines.iter().map(|line| line.runs.iter().map(run).join("")).join("/")
    }

    fn spans(&self, runs: &[TextRun]) -> String {
        let mut svg = String::new();
        let mut risen = 0;
        for run in runs {
            let mut attributes = match run.face {
                Face::Regular => String::new(),
                Face::Italic => r#" font-style="italic""#.into(),
                Face::Bold => r#" font-weight="bold""#.into(),
                Face::Math => format!(r#" font-family="{},{},serif""#, fonts::MATH_FAMILY, fonts::TEXT_FAMILY),
            };
            let [size, across, rise] = [run.size, run.space_before, run.rise].map(|em| units(em * self.size));
            for (name, value, usual) in
                [("font-size", size, units(self.size)), ("dx", across, 0), ("dy", risen - rise, 0)]
            {
                if value != usual {
                    attributes += &format!(r#" {name}="{value}""#);
                }
            }
            risen = rise;
            // XML has no way to write these.
            let text = run.text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
            let text = html_escape::encode_text(&text);
            svg +=
                &if attributes.is_empty() { text.into_owned() } else { format!("<tspan{attributes}>{text}</tspan>") };
        }
        svg
    }
}
