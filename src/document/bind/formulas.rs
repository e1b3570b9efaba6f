//! Typesets a formula with the values that stand in it.

use super::Binder;
use super::attributes::NO_SLIDE;
use super::inlines::Item;
use crate::document::Audience;
use crate::document::printed::Piece;
use crate::document::syntax::Text;
use crate::document::syntax::tree::AttributeList;
use crate::document::tree::{Block, Code, Inline, Label, Math};
use crate::math::Computed;
use crate::number::Number;
use crate::source::{Error, Flavour, Result, Span};

/// The index of the number that stands in for a failed tag, so that the rest of the formula is still checked.
const STAND_IN: usize = usize::MAX;

impl Binder<'_> {
    /// Nothing, if the formula only defines macros.
    pub(super) fn formula(
        &mut self,
        latex: &Text,
        display: bool,
        list: Option<&AttributeList>,
        span: &Span,
    ) -> Result<Option<Item>> {
        let attributes = self.optional_attributes(list, span)?;
        self.report_unknown(&attributes, attributes.allow_only(&[NO_SLIDE], &[]));
        let math = match self.math(latex, display, span) {
            Ok(math) => math,
            Err(fault) => return self.as_source(latex, display, attributes.label, fault).map(Some),
        };
        Ok(match (math.formula.is_empty(), attributes.label.clone()) {
            (true, Some(label)) => return Err(label.span.error("this labels an empty formula")),
            (true, None) => None,
            (false, Some(label)) if math.formula.has_tag() => {
                return Err(label
                    .span
                    .error("this formula would get two numbers")
                    .hint(r"drop its `\tag`, or the label"));
            }
            (false, label) if display => {
                Some(Item::Block(attributes.placed(Block::Equation { label, math }), span.clone()))
            }
            (false, _) => Some(Item::Inline(Inline::Math(math))),
        })
    }

    /// A formula that cannot be set is shown as it was typed, where that is forgiven. Its label still leads to it.
    fn as_source(&mut self, latex: &Text, display: bool, label: Option<Label>, fault: Error) -> Result<Item> {
        if latex.flavour() == Flavour::Own {
            return Err(fault);
        }
        self.sink.warn(fault.note("the formula is printed as it was typed"));
        let text = self.shown_text(latex)?.trim().to_owned();
        if !display {
            return Ok(Item::Inline(Inline::Code(text)));
        }
        let code = Block::Code(Code { language: "latex".into(), text, ..Code::default() });
        let blocks = label.map(Block::Anchor).into_iter().chain([code]).collect();
        Ok(Item::Block(Block::Only(Audience::EVERYONE, blocks), latex.whole_span()))
    }

    fn math(&mut self, latex: &Text, display: bool, span: &Span) -> Result<Math> {
        let computed = |(range, slot): (_, Option<usize>)| {
            let Some(index) = self.slots[slot?] else {
                return Some(Computed {
                    range,
                    index: STAND_IN,
                    latex: "1".to_owned(),
                    number: Some(Number::integer(1)),
                });
            };
            let shown = &self.printed[index].shown;
            let number = if let [Piece::Number(number)] = &shown.0[..] { Some(number.clone()) } else { None };
            let latex = self.markups.get(&index).map_or_else(
                || shown.clone().marked(self.typesetter.decimal_mark).latex(),
                |markup| markup.trim().trim_matches('$').to_owned(),
            );
            Some(Computed { range, index, latex, number })
        };
        let computed: Vec<Computed> = latex.parts().filter_map(computed).collect();
        let parsed = self.repeats.parse(&mut self.typesetter, latex, display, &computed);
        let formula = parsed.map_err(|error| latex.span(error.range).error(error.message).maybe_hint(error.hint))?;
        self.materials.glyphs.check(formula.characters(), span);
        let values: Vec<usize> = formula.values().iter().copied().filter(|index| *index != STAND_IN).collect();
        // A value may shape the formula without being shown in it, as a length does.
        let unshown = computed.iter().map(|value| value.index).filter(|index| !formula.values().contains(index));
        self.spelt_out.extend(unshown.filter(|index| *index != STAND_IN && !formula.is_empty()));
        Ok(Math { values, formula, span: span.clone() })
    }
}
