//! The verdicts of `companion check`, for other programs to read.

use itertools::Itertools;
use serde_json::json;

use crate::check::Verdict;
use crate::source::Error;

pub fn json(verdicts: &[Verdict]) -> serde_json::Value {
    let entry = |verdict: &Verdict| {
        let reference = &verdict.reference;
        json!({
            "run": reference.run,
            "value": reference.path.to_string(),
            "passed": verdict.passed,
            "expected": reference.expected_text(),
            "got": verdict.got,
            "got_text": verdict.got_text(),
            "tolerance": reference.tolerance_text(),
            "source": reference.source,
            "file": reference.span.source.name,
            "line": reference.span.line(),
        })
    };
    let failed = failures(verdicts);
    json!({"passed": verdicts.len() - failed, "failed": failed, "checks": verdicts.iter().map(entry).collect_vec()})
}

/// One test suite, with a class for each run, a case for each reference, and one for each error.
pub fn junit(verdicts: &[Verdict], errors: &[Error]) -> String {
    let cases: String = verdicts.iter().map(test_case).chain(errors.iter().map(error_case)).collect();
    let (tests, failures, errors) = (verdicts.len() + errors.len(), failures(verdicts), errors.len());
    let counts = format!(r#"name="companion" tests="{tests}" failures="{failures}" errors="{errors}""#);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites {counts}>\n  <testsuite {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn failures(verdicts: &[Verdict]) -> usize {
    verdicts.iter().filter(|verdict| !verdict.passed).count()
}

fn test_case(verdict: &Verdict) -> String {
    let reference = &verdict.reference;
    let opening = format!(
        r#"    <testcase classname="{}" name="{}" file="{}" line="{}""#,
        escape(&reference.run),
        escape(&format!("{} ({})", reference.path, reference.source)),
        escape(&reference.span.source.name),
        reference.span.line(),
    );
    if verdict.passed {
        return format!("{opening}/>\n");
    }
    let message = escape(&format!("expected {}, got {}", reference.expected_text(), verdict.got_text()));
    let details = escape(&verdict.failure().to_string());
    format!("{opening}>\n      <failure message=\"{message}\">{details}</failure>\n    </testcase>\n")
}

fn error_case(error: &Error) -> String {
    let (message, details) = (escape(error.message()), escape(&error.to_string()));
    format!(
        "    <testcase classname=\"companion\" name=\"check\">\n      \
         <error message=\"{message}\">{details}</error>\n    </testcase>\n"
    )
}

/// XML cannot hold most control characters, even escaped.
fn escape(text: &str) -> String {
    let is_forbidden = |c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_double_quoted_attribute(&text.replace(is_forbidden, "\u{fffd}")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::findings::Findings;
    use crate::project::tests::Folder;

    #[test]
    fn reports_hold_each_verdict_and_keep_text_as_text() {
        let references = "[[check]]\nrun = 'a'\nsource = 'A & \"B\"'\nexpect = { n = 1, word = '<b>' }";
        let folder = Folder::with("references = 'r.toml'\n[run.a]\ncommand = ['x']", &[("r.toml", references)]);
        let findings = Findings::default().value("n", 1_i64).value("word", "]]>\u{1}\u{ffff}");
        let verdicts = crate::check::verdicts(&folder.load().unwrap(), &[("a".to_owned(), findings)].into());

        let report = json(&verdicts);
        assert_eq!([&report["passed"], &report["failed"], &report["checks"][0]["got"]], [1, 1, 1]);
        assert_eq!(report["checks"][1]["passed"], false);

        let xml = junit(&verdicts, &[Error::new("<a> & \u{1b}")]);
        let xml = roxmltree::Document::parse(&xml).unwrap();
        let cases = xml.descendants().filter(|node| node.has_tag_name("testcase")).collect_vec();
        assert_eq!(xml.root_element().attribute("failures"), Some("1"));
        assert_eq!((cases[0].attribute("name"), cases[0].has_children()), (Some("n (A & \"B\")"), false));
        assert!(cases[1].first_element_child().unwrap().attribute("message").unwrap().starts_with("expected \"<b>\""));
        assert_eq!(cases[2].first_element_child().unwrap().attribute("message"), Some("<a> & \u{fffd}"));
    }
}
