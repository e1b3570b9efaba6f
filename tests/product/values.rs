//! Values that shape a chapter without being printed in it are recorded too.

use crate::notes::book;

const LOCKED: [&str; 4] = ["build", "--locked", "--format", "html"];

#[test]
fn locked_fails_when_a_condition_or_a_loop_comes_out_differently() {
    let notes = book("{% if lab.nearly < 1000 %}Under.{% endif %}\n\n{% for x in lab.point %}Again. {% endfor %}\n");
    notes.run(&["build", "--format", "html"]).succeeds();
    notes.edit("lab.json", "999.96", "999.5");
    notes.run(&LOCKED).exits(0, &["up to date"]);
    notes.edit("lab.json", "999.5", "1000.5");
    notes.edit("lab.json", "[1, 2.5]", "[1]");
    notes
        .run(&LOCKED)
        .exits(1, &["one.md:1  if lab.nearly < 1000: true → false", "one.md:3  for x in lab.point: 2 turns → 1 turn"]);
}

#[test]
fn locked_fails_when_a_value_in_alt_text_changes() {
    let notes = book("![](plot:lab.fit){fig-alt=\"It ends at {{ lab.minus }}\"}");
    notes.run(&["build", "--format", "html"]).succeeds();
    notes.run(&LOCKED).exits(0, &["up to date"]);
    notes.edit("lab.json", "\"minus\": -3", "\"minus\": -4");
    notes.run(&LOCKED).exits(1, &["one.md:1  lab.minus: -3 → -4"]);
}

#[test]
fn a_record_of_format_1_is_judged_by_what_it_holds() {
    let notes = book("{% if lab.minus < 0 %}It is {{ lab.minus }}.{% endif %}");
    notes.run(&["build", "--format", "html"]).succeeds();
    let number = r#"{"chapter":"one","value":"lab.minus","printed":"-3"}"#;
    notes.write(
        "report/numbers.json",
        format!("{{\n\"format\": 1,\n\"numbers\": [\n{number}\n],\n\"checks\": [\n]\n}}\n"),
    );
    notes.run(&LOCKED).exits(0, &["up to date"]);
    notes.edit("lab.json", "\"minus\": -3", "\"minus\": -4");
    notes.run(&LOCKED).exits(1, &["lab.minus: -3 → -4", "report/numbers.json is out of date"]);
}
