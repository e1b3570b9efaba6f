//! The typefaces that the page, the PDF and the figures share. The build script takes them from typst's own bundle.

mod installed;
mod project;

pub use installed::installed_with;
pub use project::ProjectFont;

pub const TEXT_FAMILY: &str = "Libertinus Serif";
pub const MATH_FAMILY: &str = "New Computer Modern Math";

/// `@font-face` rules that carry the four faces as WOFF2.
pub const FACE_CSS: &str = include_str!(concat!(env!("OUT_DIR"), "/faces.css"));

/// The advance assumed for a character that only a project's own font has.
const UNKNOWN_ADVANCE: f64 = 1.0;

/// Sorted records of a character's code and the three lengths of its `Glyph`, in thousandths of an em.
#[derive(Clone, Copy)]
struct Metrics(&'static [u8]);

macro_rules! metrics {
    ($font:literal) => {
        Metrics(include_bytes!(concat!(env!("OUT_DIR"), "/", $font, ".metrics")))
    };
}

static REGULAR: Metrics = metrics!("LibertinusSerif-Regular");
static ITALIC: Metrics = metrics!("LibertinusSerif-Italic");
static BOLD: Metrics = metrics!("LibertinusSerif-Bold");
static MATH: Metrics = metrics!("NewCMMath-Book");
static MONO: Metrics = metrics!("DejaVuSansMono");

impl Metrics {
    fn of(self, c: char) -> Option<Glyph> {
        let (records, _) = self.0.as_chunks::<4>().0.as_chunks::<4>();
        let at = records.binary_search_by_key(&u32::from(c), |[code, ..]| u32::from_le_bytes(*code)).ok()?;
        let [_, advance, italic_correction, accent_at] =
            records[at].map(|it| f64::from(i32::from_le_bytes(it)) / 1000.0);
        Some(Glyph { advance, italic_correction, accent_at })
    }
}

/// Lengths in em.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub advance: f64,
    /// How far a slanted glyph leans out past its advance.
    pub italic_correction: f64,
    /// How far from the glyph's origin the middle of an accent belongs.
    pub accent_at: f64,
}

pub fn math_glyph(c: char) -> Option<Glyph> {
    MATH.of(c)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    Regular,
    Italic,
    Bold,
    Math,
}

impl Face {
    /// Whether this face itself, with no fallback, has `c`.
    pub fn has(self, c: char) -> bool {
        self.metrics().of(c).is_some()
    }

    fn metrics(self) -> Metrics {
        match self {
            Self::Regular => REGULAR,
            Self::Italic => ITALIC,
            Self::Bold => BOLD,
            Self::Math => MATH,
        }
    }
}

/// The advance of `text` in em, without kerning. What `face` lacks is measured in the font that stands in for it.
pub fn width(text: &str, face: Face) -> f64 {
    let glyph = |c| [face.metrics(), REGULAR, MATH, MONO].into_iter().find_map(|font| font.of(c));
    text.chars().filter(|&c| !is_invisible(c)).map(|c| glyph(c).map_or(UNKNOWN_ADVANCE, |glyph| glyph.advance)).sum()
}

/// Whether a bundled font can draw `c`, or `c` needs no glyph.
pub fn covers(c: char) -> bool {
    matches!(c, ' '..='~') || is_invisible(c) || [REGULAR, MATH, MONO].into_iter().any(|font| font.of(c).is_some())
}

/// Line ends, tabs, soft hyphens, joiners, direction marks and variation selectors, which steer layout and draw nothing.
fn is_invisible(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{fe00}'..='\u{fe0f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_come_from_the_fonts() {
        // Computer Modern's digits are half an em wide, and its plus sign seven ninths.
        assert!((width("12+", Face::Math) - 1.778).abs() < 1e-9);
        assert!(width("m", Face::Bold) > width("m", Face::Regular));
        assert!(width("i", Face::Italic) < 0.4);
        assert_eq!(width("\u{1d53c}\u{200d}", Face::Regular), width("\u{1d53c}", Face::Math));
    }

    #[test]
    fn european_scripts_and_math_are_covered_and_others_are_not() {
        assert!("aéőßηЖ∇𝜃ℝ─\n\u{200d}\u{fe0f}".chars().all(covers));
        assert!(!"漢🦀\u{0}\u{7}".chars().any(covers));
    }
}
