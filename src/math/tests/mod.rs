mod computed;
mod errors;
mod labels;
mod meaning;
mod numbering;
mod odd_input;
mod packages;
mod symbols;

use std::process::Command;

use super::*;
use crate::cache::Cache;
use crate::pdf::Typst;

const SAMPLES: [&str; 2] =
    [include_str!("../../../tests/formulas/hard.txt"), include_str!("../../../tests/formulas/ordinary.txt")];

/// Parses `latex`, in which `«…»` stands for a computed value that prints as the LaTeX inside.
fn attempt(latex: &str, display: bool) -> Result<Formula> {
    let computed = latex.match_indices('«').zip(latex.match_indices('»')).enumerate();
    let computed = computed.map(|(index, ((start, open), (end, close)))| Computed {
        range: start..end + close.len(),
        index,
        latex: latex[start + open.len()..end].to_owned(),
        number: None,
    });
    Typesetter::default().parse(latex, display, &computed.collect::<Vec<_>>())
}

fn parsed(latex: &str, display: bool) -> Formula {
    attempt(latex, display).unwrap_or_else(|error| panic!("{latex}: {error:?}"))
}

fn text(latex: &str) -> String {
    parsed(latex, true).text()
}

fn assert_same(one: &str, other: &str) {
    let [first, second] = [one, other].map(|latex| parsed(latex, true));
    assert_eq!((first.mathml(), first.typst()), (second.mathml(), second.typst()), "{one}");
}

/// Checks that the MathML is well formed, and that every element with fixed arguments has just those.
fn assert_valid_mathml(formula: &Formula) {
    let mathml = formula.mathml();
    for element in roxmltree::Document::parse(&mathml).unwrap().descendants() {
        let expected = match element.tag_name().name() {
            "mfrac" | "mroot" | "msub" | "msup" | "munder" | "mover" => 2,
            "msubsup" | "munderover" => 3,
            _ => continue,
        };
        assert_eq!(element.children().count(), expected, "{mathml}");
    }
}

/// The height in points that typst gives a displayed formula.
fn printed_height(latex: &str) -> f64 {
    let source = format!(
        "{TYPST_PRELUDE}\n#set page(width: auto, height: auto, margin: 0pt)\n$ {} $",
        parsed(latex, true).typst()
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("one.typ"), source).unwrap();
    let output = Command::new(Typst::find(&Cache::disabled()).unwrap().path)
        .args(["compile", "--ignore-system-fonts", "--format", "svg", "one.typ", "-"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    let svg = String::from_utf8(output.stdout).unwrap();
    let page = roxmltree::Document::parse(&svg).unwrap();
    page.root_element().attribute("height").unwrap().trim_end_matches("pt").parse().unwrap()
}

#[test]
fn an_operator_without_limits_grows_in_a_printed_display() {
    assert!(printed_height(r"\int f") > 1.5 * printed_height(r"\textstyle\int f"));
}

/// Checks that typst sets all of `formulas` without a warning, to the PDF standards that the notes claim.
fn assert_typst_accepts(formulas: &[Formula]) {
    let mut source =
        format!("{TYPST_PRELUDE}\n#set document(title: \"t\", date: datetime(year: 2000, month: 1, day: 1))\n");
    source += "#let (accent, root, class, frac, display, script, limits, mid, stretch) = (none,) * 9\n";
    for formula in formulas {
        let alt = format!("a{}", formula.description());
        source +=
            &format!("#math.equation(block: {}, alt: {alt:?}, $ {} $.body)\n\n", formula.display, formula.typst());
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.typ"), source).unwrap();
    let output = Command::new(Typst::find(&Cache::disabled()).unwrap().path)
        .args(["compile", "--ignore-system-fonts", "--pdf-standard", "ua-1,a-2b", "all.typ"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn every_sample_is_set_in_both_outputs() {
    let lines = || SAMPLES.into_iter().flat_map(str::lines);
    let inline = lines().filter(|latex| !latex.contains(r"\tag") && !latex.starts_with(r"a = b \\"));
    let formulas: Vec<_> =
        lines().map(|latex| parsed(latex, true)).chain(inline.map(|latex| parsed(latex, false))).collect();
    for formula in &formulas {
        assert_valid_mathml(formula);
        assert!(formula.characters().all(crate::fonts::covers), "{}", formula.text());
    }
    assert_typst_accepts(&formulas);
}
