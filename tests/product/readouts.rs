//! The words of readouts.

use crate::notes::films;
use crate::support::{Scratch, assert_contains};

/// Its `end` is missing at 0 and a name at the other stops.
const SCRIPT: &str = r#"case "$(cat)" in
  *'"n":0'*) end=null ;; *'"n":1'*) end='"done"' ;; *'"n":2'*) end='"step_limit"' ;; *) end='"timedOut"' ;;
esac
echo '{"values": {"end": '$end', "flags": [true, null], "half": 0.5}, "plots": {"p": {"layers": [{"x": [0, 1], "y": [0, 1]}]}}}'
"#;

fn project(printed: u8, readouts: &str) -> Scratch {
    let settings = format!(
        "title = 'T'\nchapters = ['one.md']\n[run.a]\ncommand = ['sh', 'a.sh']\nparams.n = {printed}\n\
         sliders.n = [0, 1, 2, 3]\nreadouts = [{readouts}]\n"
    );
    Scratch::with(&[("companion.toml", &settings), ("a.sh", SCRIPT), ("one.md", "# One\n\n![A.](plot:a.p)\n")])
}

fn frames(project: &Scratch) -> String {
    films(&project.read("report/one.html"))[0]["fragments"].to_string()
}

#[test]
fn words_stand_for_values_in_print_and_in_every_frame() {
    let project = project(
        2,
        "{ value = 'end', words = { step_limit = 'ran <b>out', timedOut = 'too slow' }, missing = 'never' }, \
         { value = 'flags', words.true = 'yes' }, { value = 'half', words = { '0.50' = 'a half' } }",
    );
    assert_eq!(project.run(&["build", "--strict"]).succeeds().stderr.matches("warning").count(), 0);
    project.both_show("one", &["ran <b>out", "(yes, no value)", "a half"]);
    assert_contains(&frames(&project), &[">never<", ">done<", ">ran &lt;b&gt;out<", ">too slow<"]);

    project.edit("companion.toml", "'never'", "'not yet'");
    project.run(&["build", "--format", "html"]).succeeds();
    assert_contains(&frames(&project), &[">not yet<"]);
}

#[test]
fn a_missing_value_reads_in_the_language_of_the_notes_and_is_recorded_as_before() {
    let project = project(0, "'end'");
    project.edit("companion.toml", "chapters", "words.no_value = 'kein Wert'\nchapters");
    project.run(&["build"]).succeeds();
    project.both_show("one", &["kein Wert"]);
    assert_contains(&frames(&project), &[">kein Wert<"]);
    assert_contains(&project.read("report/numbers.json"), &[r#""printed":"–""#]);
}

#[test]
fn a_name_without_words_earns_advice_in_every_build() {
    let project = project(1, "{ value = 'end', words.step_limt = 'ran out' }");
    for _ in 0..2 {
        let advice = ["the readout `end` shows `step_limit`", "is `step_limt` meant", "`timedOut`", "companion.toml:7"];
        let built = project.run(&["build", "--strict", "--format", "html"]).exits(0, &advice);
        assert_eq!(built.stderr.matches("warning:").count(), 2, "{}", built.stderr);
    }
}

#[test]
fn faulty_words_are_refused_at_their_place() {
    let project = project(1, "{ value = 'end', words = { a = 1, b = ' ', 0.5 = 'half' }, missing = false }");
    let faults = ["`a` must be text", "these words are empty", "needs quotes", "`missing` must be text", "toml:7"];
    project.run(&["build"]).exits(2, &faults);
}
