//! The palette and the colour scale. `figure.css` has the shades for a dark page.

use plotters::prelude::{RGBColor, ViridisRGB};

use crate::findings::Color;

/// A colour for a light page, and the means by which a style sheet changes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Named { class: &'static str, shade: &'static str },
    Scaled { light: RGBColor, dark: RGBColor },
}

impl Tint {
    pub const INK: Self = Self::Named { class: "ink", shade: "#24262b" };
    pub const PAPER: Self = Self::Named { class: "paper", shade: "#fff" };
    pub const NUMERALS: Self = Self::Named { class: "numerals", shade: "#4a4e55" };
    pub const AXIS: Self = Self::Named { class: "axis", shade: "#85898f" };
    pub const CONTOUR: Self = Self::Named { class: "contour", shade: "#c2c5ca" };
    pub const GRID: Self = Self::Named { class: "grid", shade: "#ebebea" };
    /// The lines on a surface, whose colours are the same on any page.
    pub const MESH: Self = Self::Scaled { light: RGBColor(255, 255, 255), dark: RGBColor(255, 255, 255) };

    pub fn of(color: Color) -> Self {
        let (class, shade) = match color {
            Color::Blue => ("blue", "#1c64b0"),
            Color::Orange => ("orange", "#dd7510"),
            Color::Green => ("green", "#0e8f6e"),
            Color::Purple => ("purple", "#a4509f"),
            Color::Red => ("red", "#bf2f38"),
            Color::Sky => ("sky", "#3ba3dc"),
            Color::Grey => ("grey", "#767b83"),
            Color::Ink => return Self::INK,
        };
        Self::Named { class, shade }
    }

    /// The attributes that fill an element with it.
    pub fn fill(self) -> String {
        match self {
            Self::Scaled { light, dark } if light == dark => format!(r#"fill="{}""#, hex(light)),
            _ => format!(r#"{self} fill="currentColor""#),
        }
    }
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The attributes that make it the `currentColor` of an element.
impl std::fmt::Display for Tint {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Named { class, shade } => write!(out, r#"class="tint-{class}" color="{shade}""#),
            Self::Scaled { light, dark } if light == dark => write!(out, r#"color="{}""#, hex(light)),
            Self::Scaled { light, dark } => {
                write!(out, r#"class="tint-scaled" color="{}" style="--dark:{}""#, hex(light), hex(dark))
            }
        }
    }
}

/// A stretch of viridis, whose lightness rises steadily, in colour or in grey.
#[derive(Clone, Copy, PartialEq)]
pub enum Ramp {
    Full,
    /// For lines: without the end that would be lost against the page.
    Strokes,
}

impl Ramp {
    /// Beyond 0 and 1, the nearest colour.
    pub fn at(self, share: f64) -> Tint {
        let stretches = if self == Self::Full { [(0.0, 1.0); 2] } else { [(0.0, 0.72), (0.3, 1.0)] };
        let [light, dark] =
            stretches.map(|(from, to)| ViridisRGB::get_color(from + (to - from) * share.clamp(0.0, 1.0)));
        Tint::Scaled { light, dark }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::style::COLOR_CYCLE;

    #[test]
    fn the_style_sheet_has_a_dark_shade_for_every_tint() {
        let sheet = include_str!("../../templates/theme/figure.css");
        let fixed = [Tint::INK, Tint::NUMERALS, Tint::AXIS, Tint::CONTOUR, Tint::GRID, Tint::of(Color::Grey)];
        for tint in COLOR_CYCLE.map(Tint::of).into_iter().chain(fixed).chain([Ramp::Strokes.at(0.0)]) {
            let attributes = tint.to_string();
            let class = attributes.split('"').nth(1).unwrap();
            assert_eq!(sheet.matches(&format!(".{class} {{")).count(), 2, "{class}");
        }
    }
}
