//! LaTeX math, parsed once into a tree from which MathML, Typst, plain text and figure labels are all written.
//!
//! Computed values come beside the LaTeX, as [`Computed`], so nothing that an author types can pass for one. They get
//! brackets wherever they would be misread.
//!
//! A formula does not know its own numbers. [`Formula::lines`] and [`Formula::references`] say what it needs, and
//! [`Formula::resolved`] gives the formula to print once the book has counted.

mod alphabet;
mod brackets;
mod input;
mod label;
mod numbering;
mod parse;
mod spacing;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod write;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use label::{LabelPart, literal_label, split_label};
pub use numbering::{Name, Numbering, ResolvedLine};
pub use write::runs::TextRun;

use crate::number::{DecimalMark, Number};
use input::{Input, Macros};
use parse::Place;
use tree::{Atom, Node, Row, Style};

/// What `Formula::typst` relies on; it goes once at the top of a Typst document.
pub const TYPST_PRELUDE: &str = include_str!("write/prelude.typ");

/// The longest formula or macro, in bytes.
const MAX_BYTES: usize = 50_000;

/// The longest description of a formula, in characters. PDF/A allows a string 32,767 bytes, and a character takes four.
const MAX_DESCRIPTION: usize = 8_000;

type Result<T> = std::result::Result<T, MathError>;

#[derive(Clone, Debug, PartialEq)]
pub struct MathError {
    /// Bytes of the LaTeX that was given. A fault inside a macro points at the macro's use.
    pub range: Range<usize>,
    pub message: String,
    pub hint: Option<String>,
}

impl MathError {
    fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, message: message.into(), hint: None }
    }

    fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

/// A computed value inside a formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Computed {
    /// The bytes of the formula that stand for the value, such as `{{ run.x }}`. They are never read.
    pub range: Range<usize>,
    /// Which of the chapter's printed values it is.
    pub index: usize,
    /// The value as it is printed. The author's macros do not apply to it.
    pub latex: String,
    /// Set if the value is one number, which may then also serve in a length or a label's name.
    pub number: Option<Number>,
}

/// Parses formulas, and remembers the macros that they define. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Typesetter {
    macros: Macros,
    /// What the point in a number is set as, whether the number is typed or computed.
    pub decimal_mark: DecimalMark,
}

impl Typesetter {
    pub fn new(decimal_mark: DecimalMark) -> Self {
        Self { decimal_mark, ..Self::default() }
    }

    /// Defines `\name`. It takes as many arguments as the highest `#n` in `body`, to which an error's range refers.
    pub fn define(&mut self, name: &str, body: &str) -> Result<()> {
        self.macros.define(name, body)
    }

    /// `computed` lists the values in `latex` in order; their ranges do not overlap.
    pub fn parse(&mut self, latex: &str, display: bool, computed: &[Computed]) -> Result<Formula> {
        self.parse_in(latex, if display { Place::Display } else { Place::Inline }, computed)
    }

    fn parse_in(&mut self, latex: &str, place: Place, computed: &[Computed]) -> Result<Formula> {
        let mut formula = parse::formula(Input::new(latex, computed, &mut self.macros)?, place)?;
        if self.decimal_mark != DecimalMark::Point {
            mark_decimals(Arc::make_mut(&mut formula.row).as_mut_slice(), self.decimal_mark);
        }
        Ok(formula)
    }
}

/// The formulas that have been parsed since a macro was last defined. A chapter repeats many, and holds each once.
#[derive(Default)]
pub struct Repeats {
    macros: Macros,
    formulas: HashMap<(String, bool), Arc<Formula>>,
}

impl Repeats {
    /// As `Typesetter::parse`, always with the same typesetter.
    pub fn parse(
        &mut self,
        by: &mut Typesetter,
        latex: &str,
        display: bool,
        computed: &[Computed],
    ) -> Result<Arc<Formula>> {
        if !self.macros.is_same(&by.macros) {
            *self = Self { macros: by.macros.clone(), formulas: HashMap::new() };
        }
        let key = computed.is_empty().then(|| (latex.to_owned(), display));
        if let Some(formula) = key.as_ref().and_then(|key| self.formulas.get(key)) {
            return Ok(Arc::clone(formula));
        }
        let formula = Arc::new(by.parse(latex, display, computed)?);
        self.formulas.extend(key.map(|key| (key, Arc::clone(&formula))));
        Ok(formula)
    }
}

fn mark_decimals(row: &mut [Atom], mark: DecimalMark) {
    for atom in row {
        if let Node::Number(digits) = &mut atom.node {
            *digits = mark.put_in(digits);
        }
        atom.node.parts_mut().into_iter().for_each(|part| mark_decimals(part, mark));
    }
}

#[derive(Clone, Debug)]
pub struct Formula {
    row: Arc<Row>,
    display: bool,
    values: Vec<usize>,
    references: Vec<Name>,
    written: Written,
}

/// Each form is written once, though the formula stands in its chapter and in the whole book, in each edition.
#[derive(Clone, Debug, Default)]
struct Written {
    mathml: OnceLock<String>,
    typst: OnceLock<String>,
    text: OnceLock<String>,
}

impl Formula {
    /// Whether there is nothing to show, as when the formula only defines macros.
    pub fn is_empty(&self) -> bool {
        self.row.is_empty()
    }

    /// Whether a line shows a `\tag` or, once resolved, a number. The formula then spans the column.
    pub fn has_tag(&self) -> bool {
        tree::whole_table(&self.row).is_some_and(tree::Table::is_tagged)
    }

    /// The `index` of each computed value that it shows, which may have come from a macro of an earlier formula.
    pub fn values(&self) -> &[usize] {
        &self.values
    }

    /// A whole `<math>` element.
    pub fn mathml(&self) -> String {
        self.written.mathml.get_or_init(|| write::mathml::formula(&self.row, self.style())).clone()
    }

    /// Typst math, without the surrounding dollars.
    pub fn typst(&self) -> String {
        self.written.typst.get_or_init(|| write::typst::formula(&self.row, self.style())).clone()
    }

    /// One line of plain text, such as `η = 3.2 × 10^(−9)`.
    pub fn text(&self) -> String {
        let text =
            self.written.text.get_or_init(|| write::plain::formula(&write::line::pieces(&self.row, Style::Text)));
        if text.is_empty() && !self.is_empty() { "blank".to_owned() } else { text.clone() }
    }

    /// As `text`, cut short to what a PDF can hold as alternative text.
    pub fn description(&self) -> String {
        let text = self.text();
        text.char_indices().nth(MAX_DESCRIPTION).map_or(text.clone(), |(end, _)| format!("{}…", &text[..end]))
    }

    /// One line of positioned text, for a figure's label.
    pub fn runs(&self) -> Vec<TextRun> {
        write::runs::formula(&write::line::pieces(&self.row, Style::Text))
    }

    /// About how wide and how high it is, in em.
    pub fn size(&self) -> (f64, f64) {
        (write::estimate::stacked_width(&self.row, self.style()), write::estimate::height(&self.row, self.style()))
    }

    /// Every character that needs a glyph.
    pub fn characters(&self) -> impl Iterator<Item = char> + use<> {
        let mut drawn = String::new();
        write::line::collect_characters(&write::line::pieces(&self.row, Style::Text), &mut drawn);
        drawn.chars().collect::<Vec<_>>().into_iter()
    }

    fn style(&self) -> Style {
        if self.display { Style::Display } else { Style::Text }
    }
}

/// The command that stands for a symbol in a formula, without its backslash.
pub fn command_for(symbol: char) -> Option<&'static str> {
    symbols::all().find(|(.., c)| *c == symbol).map(|(name, ..)| name)
}

/// LaTeX that sets `text` literally, whatever it holds.
pub fn text_latex(text: &str) -> String {
    let literal = |c: char| match c {
        _ if c.is_whitespace() => r"\ ".to_owned(),
        _ if c.is_ascii_punctuation() => format!(r"\symbol{{{}}}", u32::from(c)),
        _ => c.to_string(),
    };
    format!(r"\text{{{}}}", text.chars().map(literal).collect::<String>())
}
