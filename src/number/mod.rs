//! How numbers are printed.

/// Significant figures of a float when the author names none.
pub const DEFAULT_FIGURES: usize = 4;
/// The most digits that a format may ask for.
pub const MAX_DIGITS: usize = 17;

/// Powers of ten from this one up, and below `SMALLEST_PLAIN`, are written as such.
const FIRST_SCIENTIFIC: i32 = 6;
const SMALLEST_PLAIN: i32 = -4;

/// What parts a number's whole from its fraction, for the reader. Programs always get a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub enum DecimalMark {
    #[default]
    Point,
    Comma,
}

impl DecimalMark {
    /// `text` with this mark for each point that comes before a digit.
    pub fn put_in(self, text: &str) -> String {
        let is_decimal = |at: usize| self == Self::Comma && text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
        text.char_indices().map(|(at, c)| if c == '.' && is_decimal(at) { ',' } else { c }).collect()
    }
}

/// A rounded number: `digits` × 10^`exponent`. Each output sets it in its own markup.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Number {
    pub negative: bool,
    /// Digits with at most one decimal mark, or `∞`, or `NaN`.
    pub digits: String,
    pub exponent: Option<i32>,
}

impl Number {
    pub fn integer(value: i64) -> Self {
        Self { negative: value < 0, digits: value.unsigned_abs().to_string(), exponent: None }
    }

    /// Four significant figures, without trailing zeros.
    pub fn float(value: f64) -> Self {
        Self::significant(value, DEFAULT_FIGURES).trimmed()
    }

    /// The shortest digits that read back as exactly `value`.
    pub fn exact(value: f64) -> Self {
        Self::from_scientific(value, &format!("{:e}", value.abs()), true)
    }

    /// Exactly `figures` significant figures, as a power of ten if very large or small.
    pub fn significant(value: f64, figures: usize) -> Self {
        Self::from_scientific(value, &format!("{:.*e}", figures.saturating_sub(1), value.abs()), true)
    }

    /// Exactly `figures` significant figures, always as a power of ten.
    pub fn scientific(value: f64, figures: usize) -> Self {
        Self::from_scientific(value, &format!("{:.*e}", figures.saturating_sub(1), value.abs()), false)
    }

    /// Exactly `decimals` digits after the point.
    pub fn fixed(value: f64, decimals: usize) -> Self {
        if !value.is_finite() {
            return Self::not_finite(value);
        }
        let digits = format!("{:.decimals$}", value.abs());
        Self { negative: value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)), digits, exponent: None }
    }

    /// Without zeros at the end of the fraction.
    pub fn trimmed(mut self) -> Self {
        if self.digits.contains('.') {
            self.digits.truncate(self.digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        self
    }

    /// For the reader, once nothing more is to be done with its digits.
    pub fn marked(self, mark: DecimalMark) -> Self {
        Self { digits: mark.put_in(&self.digits), ..self }
    }

    fn digits_with_point(&self) -> String {
        self.digits.replace(',', ".")
    }

    fn not_finite(value: f64) -> Self {
        Self { negative: value < 0.0, digits: if value.is_nan() { "NaN" } else { "∞" }.into(), exponent: None }
    }

    /// `written` is the magnitude of `value` as Rust's `{:e}` gives it.
    fn from_scientific(value: f64, written: &str, may_be_plain: bool) -> Self {
        if value == 0.0 {
            return Self::integer(0);
        }
        let Some((mantissa, Ok(exponent))) = written.split_once('e').map(|(m, e)| (m, e.parse::<i32>())) else {
            return Self::not_finite(value);
        };
        let negative = value < 0.0;
        if !(may_be_plain && (SMALLEST_PLAIN..FIRST_SCIENTIFIC).contains(&exponent)) {
            return Self { negative, digits: mantissa.to_owned(), exponent: Some(exponent) };
        }
        let figures = mantissa.replace('.', "");
        let digits = match usize::try_from(exponent + 1) {
            Ok(whole) if whole >= figures.len() => format!("{figures:0<whole$}"),
            Ok(whole) if whole > 0 => format!("{}.{}", &figures[..whole], &figures[whole..]),
            _ => format!("0.{}{figures}", "0".repeat(exponent.unsigned_abs() as usize - 1)),
        };
        Self { negative, digits, exponent: None }
    }

    /// Everything before the exponent, with a true minus sign: `−3.2 × 10`, or `10` alone for an exact power.
    pub fn base(&self) -> String {
        let sign = if self.negative { "−" } else { "" };
        match (self.exponent, self.digits.as_str()) {
            (None, digits) => format!("{sign}{digits}"),
            (Some(_), "1") => format!("{sign}10"),
            (Some(_), digits) => format!("{sign}{digits}\u{a0}×\u{a0}10"),
        }
    }

    /// The exponent with a true minus sign.
    pub fn power(&self) -> Option<String> {
        self.exponent.map(|exponent| exponent.to_string().replace('-', "−"))
    }

    /// Plain text, with the exponent in superscript characters.
    pub fn unicode(&self) -> String {
        const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
        let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize]);
        self.base() + &self.power().unwrap_or_default().chars().map(raise).collect::<String>()
    }

    /// With a point, which a formula sets as the book's decimal mark.
    pub fn latex(&self) -> String {
        let sign = if self.negative { "-" } else { "" };
        match (self.exponent, self.digits_with_point().as_str()) {
            (None, "∞") => format!(r"{sign}\infty"),
            (None, "NaN") => r"\text{NaN}".into(),
            (None, digits) => format!("{sign}{digits}"),
            (Some(exponent), "1") => format!("{sign}10^{{{exponent}}}"),
            (Some(exponent), digits) => format!(r"{sign}{digits}\times10^{{{exponent}}}"),
        }
    }
}

/// ASCII, as a program would read it: `-3.2e-9`.
impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}", if self.negative { "-" } else { "" }, self.digits_with_point().replace('∞', "inf"))?;
        self.exponent.map_or(Ok(()), |exponent| write!(out, "e{exponent}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_and_zero_has_no_sign() {
        assert_eq!(Number::significant(999.96, 3).to_string(), "1000");
        assert_eq!(Number::significant(-0.0, 3).to_string(), "0");
        assert_eq!(Number::fixed(-0.001, 2).to_string(), "0.00");
        assert_eq!(Number::significant(0.8, 2).to_string(), "0.80");
        assert_eq!(Number::significant(0.00099996, 3).to_string(), "0.00100");
        assert_eq!(Number::float(0.6).to_string(), "0.6");
        assert_eq!(Number::float(82.453237).to_string(), "82.45");
        assert_eq!(Number::float(-123456.0).to_string(), "-123500");
        assert_eq!(Number::exact(0.1 + 0.2).to_string(), "0.30000000000000004");
    }

    #[test]
    fn only_the_reader_gets_a_decimal_comma() {
        let number = Number::float(-3.2e-9).marked(DecimalMark::Comma);
        assert_eq!(number.unicode(), "−3,2\u{a0}×\u{a0}10⁻⁹");
        assert_eq!([number.to_string(), number.latex()], ["-3.2e-9", r"-3.2\times10^{-9}"]);
        assert_eq!(DecimalMark::Comma.put_in("rel. 0.5 + abs. 1.5e-9"), "rel. 0,5 + abs. 1,5e-9");
    }

    #[test]
    fn small_and_large_numbers_are_powers_of_ten() {
        assert_eq!(Number::float(3.2e-9).unicode(), "3.2\u{a0}×\u{a0}10⁻⁹");
        assert_eq!(Number::float(-3.2e-9).latex(), r"-3.2\times10^{-9}");
        assert_eq!(Number::float(1e6).latex(), "10^{6}");
        assert_eq!(Number::float(f64::NEG_INFINITY).unicode(), "−∞");
        assert_eq!(Number::integer(i64::MIN).to_string(), "-9223372036854775808");
    }
}
