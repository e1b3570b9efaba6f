//! What a reference expects of a value.

use itertools::Itertools;

use super::Reference;
use crate::findings::Value;
use crate::number::Number;

#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Exact(Value),
    /// |got − value| ≤ rel·|value| + abs. In a list, |value| is the largest entry's, or with `each` the entry's own.
    Near {
        value: Value,
        rel: Option<f64>,
        abs: Option<f64>,
        each: bool,
    },
    /// Ends included; at least one is given.
    Between {
        min: Option<f64>,
        max: Option<f64>,
    },
    /// Never, or undefined.
    None,
    /// A figure as a book prints it, good to half a unit in its last digit.
    Printed(String),
}

/// A printed figure, as numbers.
#[derive(Debug, PartialEq)]
pub struct Figure {
    pub value: f64,
    /// Half a unit in the last digit.
    pub margin: f64,
    /// The digits, if the figure is an integer written out in full.
    pub integer: Option<String>,
}

impl Figure {
    /// Reads `56`, `−0.080`, `12 000`, `2.1e26`, `3.2 × 10^-9` or `3.2×10⁻⁹`.
    pub fn parse(printed: &str) -> Option<Self> {
        const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺";
        let lower = |c: char| RAISED.chars().zip("0123456789-+".chars()).find(|(up, _)| *up == c).map_or(c, |it| it.1);
        let mut text = printed.replace(['−', '–'], "-").replace(r"\times", "×").replace(r"\cdot", "×");
        text.retain(|c| !c.is_whitespace() && c != '{' && c != '}');
        if let Some(at) = text.find(|c| RAISED.contains(c)) {
            text = format!("{}^{}", &text[..at], text[at..].chars().map(lower).collect::<String>());
        }
        let text = text.replace(['x', '*', '·', '⋅'], "×").replace("×10^", "e").replace('E', "e");
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let last_place = i64::from(exponent.parse::<i16>().ok()?) - decimals as i64;
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
        let margin = format!("0.5e{last_place}").parse::<f64>().ok().filter(|margin| margin.is_finite())?;
        let is_integer = text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
        Some(Self { value, margin, integer: is_integer.then_some(text) })
    }

    /// How far a value may lie from the figure. A tie may have been rounded either way, and neither side of it is
    /// exact in binary.
    pub fn allowed(&self) -> f64 {
        self.margin + f64::EPSILON * self.value.abs()
    }

    /// Whether the figure goes on past the digits that a float has, so that its last cannot be checked.
    pub fn is_too_fine(&self) -> bool {
        self.allowed() > 2.0 * self.margin
    }
}

/// A bound or a tolerance, without needless digits.
fn short(number: f64) -> String {
    Number::exact(number).to_string()
}

/// Gives an English phrase in the reader's language.
pub type Wording<'a> = &'a dyn Fn(&str) -> String;

impl Reference {
    pub fn expected_text(&self) -> String {
        self.expected_in(&str::to_owned)
    }

    pub fn tolerance_text(&self) -> String {
        self.tolerance_in(&str::to_owned)
    }

    pub fn expected_in(&self, say: Wording) -> String {
        match &self.expected {
            Expected::Exact(value) | Expected::Near { value, .. } => value.to_string(),
            Expected::Between { min: Some(min), max: Some(max) } => {
                format!("{} {} {}", short(*min), say("to"), short(*max))
            }
            Expected::Between { min: Some(min), .. } => format!("{} {}", say("at least"), short(*min)),
            Expected::Between { max, .. } => format!("{} {}", say("at most"), short(max.unwrap_or(f64::INFINITY))),
            Expected::None => say("none"),
            Expected::Printed(figure) => figure.clone(),
        }
    }

    pub fn tolerance_in(&self, say: Wording) -> String {
        match &self.expected {
            Expected::Near { value: list @ Value::List(_), each, .. } => {
                let measure = say(if *each { "of each entry" } else { "of the largest entry" });
                self.expected.tolerance_of(list, Some(measure), say)
            }
            Expected::Exact(value) | Expected::Near { value, .. } => self.expected.tolerance_of(value, None, say),
            Expected::None => say("exact"),
            Expected::Between { .. } => say("within the bounds"),
            Expected::Printed(figure) => match Figure::parse(figure) {
                Some(figure) if !figure.is_too_fine() => format!("±{} ({})", short(figure.margin), say("as printed")),
                Some(figure @ Figure { integer: None, .. }) => format!("±{}", Number::float(figure.allowed())),
                _ => say("exact"),
            },
        }
    }
}

impl Expected {
    /// The tolerance on `value`, which is what is expected or a part of it. `measure` says what `rel` is a fraction of.
    pub(super) fn tolerance_of(&self, value: &Value, measure: Option<String>, say: Wording) -> String {
        let is_measured = matches!(value, Value::List(_)) || value.as_f64().is_some_and(f64::is_finite);
        match self {
            Self::Near { rel, abs, .. } if is_measured => {
                let rel = rel.map(|rel| [say("rel"), short(rel)].into_iter().chain(measure).join(" "));
                rel.into_iter().chain(abs.map(|abs| format!("{} {}", say("abs"), short(abs)))).join(" + ")
            }
            _ => say("exact"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_figure_is_good_to_half_its_last_digit() {
        let figures = [
            ("56", 56.0, 0.5),
            ("−0.080", -0.08, 0.0005),
            ("12\u{202f}000", 12000.0, 0.5),
            ("2.1E26", 2.1e26, 5e24),
            ("3.2 × 10^−9", 3.2e-9, 5e-11),
            ("3.2×10⁻⁹", 3.2e-9, 5e-11),
            (r"3.20 \times 10^{12}", 3.2e12, 5e9),
        ];
        for (printed, value, margin) in figures {
            assert_eq!(Figure::parse(printed).map(|it| (it.value, it.margin)), Some((value, margin)), "{printed}");
        }
        for unclear in ["", "1,234", "inf", "nan", "about 5", "10^3", "0e999", "5²"] {
            assert_eq!(Figure::parse(unclear), None, "{unclear}");
        }
    }
}
