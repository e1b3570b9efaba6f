use itertools::Itertools;
use math_core::{LatexToMathML, MathDisplay};

use super::*;

/// Where TeX's glyph has more than one fair code point, and math-core chose another.
const OTHER_CHOICES: &str = "varnothing surd triangledown blacktriangle blacktriangledown Box Diamond \
    circledR models triangleleft triangleright ldots";

#[test]
fn symbols_agree_with_an_independent_converter() {
    let converter = LatexToMathML::default();
    let (mut compared, mut different) = (0, Vec::new());
    for (name, _, c) in crate::math::symbols::all() {
        let Ok(theirs) = converter.convert_with_local_state(&format!(r"\{name}"), MathDisplay::Inline) else {
            continue;
        };
        let page = roxmltree::Document::parse(&theirs.mathml).unwrap();
        let drawn: String = page.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect();
        compared += 1;
        if !drawn.chars().any(|theirs| theirs == c || alphabet::italic(theirs) == c && !theirs.is_ascii()) {
            different.push(name);
        }
    }
    assert!(compared > 350, "{compared}");
    assert_eq!(different.join(" "), OTHER_CHOICES);
}

#[test]
fn every_symbol_has_one_meaning_and_a_glyph() {
    assert_eq!(crate::math::symbols::all().map(|(name, ..)| name).duplicates().collect_vec(), [""; 0]);
    let formulas = crate::math::symbols::all().map(|(name, _, c)| {
        assert!(crate::fonts::Face::Math.has(c), "{name}");
        parsed(&format!(r"a \{name} b"), false)
    });
    assert_typst_accepts(&formulas.collect_vec());
}

#[test]
fn every_standard_macro_parses() {
    let called = |name: &str| {
        let calls = [r"{1}{2}{3}", r"{\sqrt}{2}", "{}{}{x}"].map(|arguments| format!(r"a \{name}{arguments}"));
        calls.iter().find_map(|latex| attempt(latex, true).ok()).unwrap_or_else(|| parsed(&calls[0], true))
    };
    let formulas = input::built_in_names().unique().map(called).collect_vec();
    for formula in &formulas {
        assert_valid_mathml(formula);
        assert!(formula.characters().all(crate::fonts::covers), "{}", formula.text());
    }
    assert_typst_accepts(&formulas);
}
