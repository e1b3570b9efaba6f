//! The writers. `plain` and `runs` both start from the one-line form that `line` makes.

pub mod estimate;
pub mod line;
pub mod mathml;
mod mathml_marks;
mod mathml_table;
pub mod plain;
pub mod runs;
pub mod typst;

/// A length that prints in em, to a thousandth.
struct Em(f64);

impl std::fmt::Display for Em {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}em", (self.0 * 1000.0).round() / 1000.0 + 0.0)
    }
}

fn hexadecimal([red, green, blue]: [u8; 3]) -> String {
    format!("{red:02x}{green:02x}{blue:02x}")
}

/// The stand-alone character that looks like the combining `accent`.
fn spacing_accent(accent: char) -> char {
    match accent {
        '\u{300}' => '`',
        '\u{301}' => '´',
        '\u{302}' => 'ˆ',
        '\u{303}' => '˜',
        '\u{304}' => '¯',
        '\u{306}' => '˘',
        '\u{307}' => '˙',
        '\u{308}' => '¨',
        '\u{30a}' => '˚',
        '\u{30c}' => 'ˇ',
        '\u{330}' => '˜',
        '\u{20d0}' => '↼',
        '\u{20d1}' => '⇀',
        '\u{20d6}' | '\u{20ee}' => '←',
        '\u{20d7}' | '\u{20ef}' => '→',
        '\u{20db}' => '…',
        '\u{20e1}' | '\u{34d}' => '↔',
        other => other,
    }
}
