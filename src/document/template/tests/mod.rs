//! Templates run in process against fixed findings.

mod expressions;
mod properties;
mod statements;

use itertools::Itertools;

use super::{Expansion, Results, Step, Template};
use crate::findings::{Value, Values};
use crate::source::{Diagnostics, Severity, Source};

/// The run `a` has these values, a NaN and an infinity. The run `failed` has no findings.
const FINDINGS: &str = r#"{"x": 0.501, "y": 0.499, "n": 3, "total": 10, "mean": 2.6, "tiny": 3.2e-9, "never": null,
    "word": "fit", "list": [3, 1, 2], "floats": [0.126, 0.5], "gaps": [1, null], "big": 9007199254740993,
    "fit": {"slope": 2.5, "offset": -1}, "rows": [[2, "b", null], [1, "a", 0.5], [3, "b", 0.25]], "params": {"eta": 0.6}}"#;

fn findings() -> Values {
    let mut values: Values = serde_json::from_str(FINDINGS).unwrap();
    values.insert("nan".into(), f64::NAN.into());
    values.insert("inf".into(), f64::INFINITY.into());
    values.insert("nans".into(), Value::from([1.0, f64::NAN]));
    values
}

struct Outcome {
    /// With `?` for each tag that failed.
    text: String,
    /// Each as `column: message`, with `warning` first if it is one.
    problems: Vec<String>,
    template: Template,
    expansion: Expansion,
}

fn run(chapter: &str) -> Outcome {
    run_with(chapter, findings())
}

fn run_with(chapter: &str, values: Values) -> Outcome {
    let (source, sink) = (Source::new("one.md", chapter), Diagnostics::default());
    let template = Template::read(&source, &[], &[], &["a", "failed"], &sink);
    let expansion = template.run(&Results::of([("a".into(), Some(values)), ("failed".into(), None)]), &sink);
    let spell = |step: &Step| match step {
        Step::Text(range) => source.text[range.clone()].to_owned(),
        Step::Value { printed, .. } => printed.map_or("?".into(), |index| expansion.printed[index].shown.ascii()),
    };
    let problems = sink.entries().into_iter().map(|(severity, error)| {
        let column = error.span().expect("every problem has a place").column();
        format!("{}{column}: {}", if severity == Severity::Warning { "warning " } else { "" }, error.message())
    });
    Outcome { text: expansion.steps.iter().map(spell).join(""), problems: problems.collect(), template, expansion }
}

/// Checks each chapter's text and how each of its problems begins, and shows all the cases that fail.
#[track_caller]
fn check<'a>(cases: impl IntoIterator<Item = (String, &'a str, &'a [&'a str])>) {
    let mut wrong = cases.into_iter().filter_map(|(chapter, text, problems)| {
        let found = run(&chapter);
        let agrees = found.problems.len() == problems.len()
            && found.problems.iter().zip(problems).all(|(found, wanted)| found.starts_with(wanted));
        (found.text != text || !agrees).then(|| format!("{chapter}\n  gave {:?} and {:?}", found.text, found.problems))
    });
    let wrong = wrong.join("\n");
    assert!(wrong.is_empty(), "{wrong}");
}
