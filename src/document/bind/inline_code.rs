//! The value of `` `{python} x` ``, which is typed and recorded like a tag's.

use super::Binder;
use crate::document::printed::{Format, Origin, Piece, Printed, Shown};
use crate::document::tree::{Block, Inline};
use crate::findings::Value;
use crate::number::Number;
use crate::source::{Result, Span};

/// A float that is written with no more figures than this was rounded by its author.
const MOST_FIGURES_KEPT: usize = 10;

impl Binder<'_> {
    /// The index in `printed` of the inline code at `offset`, unless there is none or it has no value.
    pub(super) fn inline_code(&mut self, offset: usize) -> Option<usize> {
        let (step, found) = (self.step(offset)?, &self.performed?.get(&offset)?.findings.values);
        let (value, span) = (found.get("value")?.clone(), step.lines[0].clone());
        let shown = self.accept(shown(&value, &span))?;
        if let (Value::Text(markup), true) = (&value, found.contains_key("markup") && !shown.has_number()) {
            self.markups.insert(self.printed.len(), markup.clone());
        }
        self.printed.push(Printed { expression: step.code.clone(), origin: Origin::Kernel, value, shown, span });
        Some(self.printed.len() - 1)
    }

    /// The value at `index`, if it is Markdown and makes one paragraph.
    pub(super) fn inline_markup(&mut self, index: usize) -> Option<Result<Vec<Inline>>> {
        let (markup, span) = (self.markups.get(&index)?.clone(), self.printed[index].span.clone());
        self.spelt_out.insert(index);
        let mut blocks = self.markup(&markup, false, &span);
        Some(match (blocks.pop(), blocks.is_empty()) {
            (None, _) => Ok(Vec::new()),
            (Some(Block::Paragraph(content)), true) => Ok(content),
            _ => Err(span.error("this gives more than a line's worth of Markdown").hint("show it from a cell")),
        })
    }
}

fn shown(value: &Value, span: &Span) -> Result<Shown> {
    let refuse = |what: &str| Err(span.error(format!("`{}` is {what}, which cannot be printed", span.text())));
    match value {
        Value::Null => refuse("nothing"),
        Value::Map(_) => refuse("a group of values"),
        Value::Float(number) if number.is_nan() => refuse("NaN"),
        Value::Float(number) if number.is_infinite() => refuse("infinite"),
        Value::Float(number) => {
            let figures = Number::exact(*number).digits.replace('.', "").trim_matches('0').len();
            Ok(Shown::of(value, if figures <= MOST_FIGURES_KEPT { Format::Exact } else { Format::Default }))
        }
        Value::Text(text) if let Some(number) = formatted_number(text) => Ok(Shown(vec![Piece::Number(number)])),
        Value::List(items) => {
            items.iter().try_for_each(|item| shown(item, span).map(drop)).map(|()| Shown::of(value, Format::Default))
        }
        _ => Ok(Shown::of(value, Format::Default)),
    }
}

/// A number that the code has formatted, with just the digits that it has.
fn formatted_number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (digits, exponent) = match unsigned.split_once(['e', 'E']) {
        Some((digits, power)) if power.starts_with(['-', '+']) => (digits, Some(power.parse().ok()?)),
        _ => (unsigned, None),
    };
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    digits.splitn(2, '.').all(is_digits).then(|| Number { negative: unsigned != text, digits: digits.into(), exponent })
}

#[test]
fn inline_values_keep_the_digits_that_their_author_chose() {
    let span = crate::source::Source::new("a", "x").span(0..1);
    let values = [
        (0.1 + 0.2).into(),
        1.23456.into(),
        (2.0 / 3.0).into(),
        "-1.50".into(),
        "2.0e-09".into(),
        "1e5".into(),
        "1.2.3".into(),
    ];
    let expected = ["0.3", "1.23456", "0.6667", "−1.50", "2.0\u{a0}×\u{a0}10⁻⁹", "1e5", "1.2.3"];
    assert_eq!(values.map(|value: Value| shown(&value, &span).unwrap().unicode()), expected);
    assert!(
        [Value::Null, f64::NAN.into(), vec![f64::INFINITY].into()].iter().all(|value| shown(value, &span).is_err())
    );
}
