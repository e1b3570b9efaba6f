use super::*;
use crate::project::tests::Folder;
use crate::source::Result;

const FINDINGS: &str = r#"{
    "values": {"steps": 688, "loss": 9.7712e-9, "point": [-0.000988, 1e-9], "outcome": "converged", "escape": null,
               "times": [1.5, null], "fit": {"slope": 2.01}, "ratio": 1.0000001,
               "odd": 9007199254740993, "round": 1.5511210043330986e25},
    "tables": {"errors": {"columns": ["n", "error"], "rows": [[10, 0.125]]}}}"#;

fn check(lines: &str) -> Result<Vec<Verdict>> {
    let references = format!("[[check]]\nrun = 'bowl'\nsource = 'Table 1'\n{lines}");
    let settings = "references = ['checks/*.toml']\n[run.bowl]\ncommand = ['x']\nparams.eta = 0.6";
    let project = Folder::with(settings, &[("checks/a.toml", &references)]).load()?;
    Ok(verdicts(&project, &IndexMap::from([("bowl".to_owned(), serde_json::from_str(FINDINGS).unwrap())])))
}

#[test]
fn each_form_passes_a_right_value_and_fails_a_wrong_one() {
    let forms = [
        ("steps", "688", "689"),
        ("steps", "{ value = 700, rel = 0.02 }", "{ value = 700, rel = 0.01 }"),
        ("loss", "9.77e-9", "9.7e-9"),
        ("loss", "{ value = 9.7712e-9, abs = 1e-20 }", "{ value = 9.77e-9, abs = 1e-20 }"),
        ("loss", "{ printed = '9.77 × 10⁻⁹' }", "{ printed = '9.770e−9' }"),
        ("loss", "{ min = 0, max = 1e-8 }", "{ max = 9e-9 }"),
        ("point", "[-0.000988, 0]", "{ value = [-0.000988, 0], each = true }"),
        ("'point[1]'", "1e-9", "0.0"),
        ("times", "[1.5, { none = true }]", "[1.5]"),
        ("outcome", "'converged'", "{ none = true }"),
        ("escape", "{ none = true }", "{ min = 0 }"),
        ("fit.slope", "2.01", "2.02"),
        ("ratio", "1.0", "1"),
        ("odd", "9007199254740993", "9007199254740992"),
        ("odd", "{ value = 9007199254740993, abs = 0.5 }", "{ value = 9007199254740992, abs = 0.5 }"),
        ("odd", "{ min = 9007199254740992 }", "{ max = 9007199254740992 }"),
        ("odd", "{ printed = '9007199254740993' }", "{ printed = '9007199254740992' }"),
        ("round", "{ printed = '1.55e25' }", "{ printed = '15511210043330985984000001' }"),
        ("params.eta", "0.6", "0.7"),
        ("'tables.errors.rows[0][1]'", "0.125", "10"),
    ];
    for (path, right, wrong) in forms {
        let passes = |expected| check(&format!("rel = 1e-3\nexpect.{path} = {expected}")).unwrap()[0].passed;
        assert!(passes(right), "{path} = {right}");
        assert!(!passes(wrong), "{path} = {wrong}");
    }
}

#[test]
fn a_failure_tells_everything_about_the_check() {
    let verdicts = check("expect.loss = { value = 9e-9, rel = 1e-3 }\nexpect.step = { none = true }").unwrap();
    let shown = verdicts.iter().map(|verdict| verdict.failure().to_string()).collect::<String>();
    let phrases = ["`bowl`", "`loss`", "checks/a.toml:4:8", "9e-9", "9.7712e-9", "rel 0.001", "Table 1"];
    for phrase in phrases.into_iter().chain(["no such value", "did you mean `steps`?"]) {
        assert!(shown.contains(phrase), "{phrase} in {shown}");
    }
    assert!(verdicts.iter().all(|verdict| !verdict.passed));
}

#[test]
fn a_check_that_decides_nothing_is_an_error_at_its_line() {
    let cases = [
        ("", 1, "cannot fail"),
        ("expect.loss = {}", 4, "cannot fail"),
        ("expect.loss = 1.5", 4, "needs a tolerance"),
        ("expect.point = [1, 0.5]", 4, "needs a tolerance"),
        ("expect.loss = { value = 1.5, abs = inf }", 4, "finite"),
        ("expect.loss = { min = -inf }", 4, "finite"),
        ("expect.loss = { min = 2, max = 1 }", 4, "cannot pass"),
        ("expect.loss = nan", 4, "NaN"),
        ("rel = 1e6\nexpect.loss = 1.5", 4, "below 1"),
        ("expect.loss = { printed = 1.50 }", 4, "in quotes"),
        ("expect.loss = { printed = '1,5' }", 4, "no comma"),
        ("expect.loss = { printed = '1', rel = 0.1 }", 4, "does not go with"),
        ("expect.loss = { value = 1.5, rell = 0.1 }", 4, "did you mean `rel`?"),
        ("expect.loss = { none = false }", 4, "must be true"),
        ("expect.steps = 1\n[[check]]\nrun = 'bowel'", 6, "did you mean `bowl`?"),
    ];
    for (lines, line, cause) in cases {
        let shown = check(lines).unwrap_err().to_string();
        assert!(shown.contains(&format!("checks/a.toml:{line}:")) && shown.contains(cause), "{lines}: {shown}");
    }
}

#[test]
fn a_run_without_findings_has_no_verdicts() {
    let files = [("r.toml", "[[check]]\nrun = 'a'\nsource = 'S'\nexpect.n = 1")];
    let project = Folder::with("references = 'r.toml'\n[run.a]\ncommand = ['x']", &files).load().unwrap();
    assert!(verdicts(&project, &IndexMap::new()).is_empty());
}
