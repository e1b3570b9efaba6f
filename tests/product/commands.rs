//! Runs that are the author's own programs, or files of data.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, send_signal};

fn project(keys: &str, script: &str) -> Scratch {
    let settings = format!("title = 'T'\nchapters = ['a.md']\n[run.fit]\ncommand = ['sh', 'fit.sh']\n{keys}");
    Scratch::with(&[("companion.toml", &settings), ("a.md", ""), ("fit.sh", script)])
}

fn findings(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.succeeds().stdout).unwrap()
}

#[test]
fn a_command_gets_its_parameters_and_later_settings_win() {
    let project =
        project("params = { start = [1, 2], word = 'a' }", r#"echo "{\"values\": $(cat)}" | sed s/params/got/"#);
    let sets = ["--set", "start=[3, 4]", "--set", "start[1]=.5", "--set", "word=two words"];
    let values = &findings(project.run(&[&["run", "fit", "--json"], &sets[..]].concat()))["values"];
    assert_eq!((&values["protocol"], &values["got"]), (&json!(1), &json!({"start": [3, 0.5], "word": "two words"})));
    project.run(&["run", "fit", "--set", "strat=1"]).exits(2, &["did you mean `start`?"]);
}

#[test]
fn a_command_need_not_read_its_request() {
    let project = project(&format!("params.long = '{}'", "x".repeat(1 << 20)), r#"echo '{"values": {"n": NaN}}'"#);
    assert_eq!(findings(project.run(&["run", "run.fit", "--json"]))["values"], json!({"n": null}));
    project.run(&["run", "run.fit"]).exits(0, &["n  nan"]);
}

#[test]
fn a_failure_names_the_run_and_ends_with_its_standard_error() {
    let scripts = [
        ("echo oh no >&2; exit 1", "exited with status 1"),
        ("echo oh no >&2; echo fitting; echo {}", "it reads: fitting"),
        ("echo oh no >&2", "printed nothing"),
    ];
    for (script, cause) in scripts {
        project("", script).run(&["run", "fit"]).exits(2, &["run `fit`", "companion.toml:3:6", cause, "oh no"]);
    }
    project("", "yes").run(&["run", "fit"]).exits(2, &["run `fit`", "limit of 64 MB"]);
    let project = project("", "");
    project.edit("companion.toml", "'sh', ", "");
    project.run(&["run", "fit"]).exits(2, &["cannot run `fit.sh`", "./fit.sh"]);
}

#[test]
fn a_fault_in_the_findings_is_named_by_its_path() {
    let cases: [(&str, &[&str]); 11] = [
        ("[]", &["expected an object, found a list"]),
        (r#"{"value": {}}"#, &["unknown key `value`", "did you mean `values`?"]),
        (r#"{"values": {"plots": 1}}"#, &["`values.plots`"]),
        (r#"{"tables": {"t": {"columns": ["a"], "rows": [[1], [1, 2]]}}}"#, &["`tables.t.rows[1]`", "2 cells"]),
        (r#"{"plots": {"../p": {}}}"#, &["\"../p\" cannot be a name"]),
        (r#"{"plots": {"p": {}, "P": {}}}"#, &["share a file"]),
        (r#"{"plots": {"p": {"layers": [{"mark": "lines"}]}}}"#, &["`plots.p.layers[0].mark`", "`line`?"]),
        (r#"{"plots": {"p": {"layers": [{"x": [1, "2"]}]}}}"#, &["`plots.p.layers[0].x[1]`", "expected a number"]),
        (r#"{"plots": {"p": {"layers": [{"x": [1, 2], "y": [1]}]}}}"#, &["`plots.p.layers[0].y`", "length"]),
        (r#"{"images": {"a": "a.svg"}}"#, &["`images.a`", "out_dir"]),
        (r#"{"images": {"a": "../a.svg"}}"#, &["not inside `out_dir`"]),
    ];
    for (json, phrases) in cases {
        project("", &format!("echo '{json}'")).run(&["run", "fit"]).exits(2, &["run `fit`"]).exits(2, phrases);
    }
}

/// Starts a script whose `child` holds a named pipe open, ends the run with `signal`, and returns once every holder of
/// the pipe is gone. A survivor would write to it. Only SIGKILL may leave a scratch folder.
fn stop(keys: &str, child: &str, signal: Option<&str>) -> Outcome {
    let project = project(keys, &child.replace("LINGER", "sh -c 'echo up; sleep 60; echo survived'"));
    project.write("fit.sh", format!("exec 3>&1 >.pipe\n{}", project.read("fit.sh")));
    assert!(Command::new("mkfifo").arg(project.path(".pipe")).status().unwrap().success());
    let temporary = Scratch::with(&[]);
    let mut command = project.command(&["run", "fit"]);
    let running =
        command.env("TMPDIR", temporary.root()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut pipe = BufReader::new(std::fs::File::open(project.path(".pipe")).unwrap());
    let mut written = String::new();
    if let Some(signal) = signal {
        pipe.read_line(&mut written).unwrap();
        send_signal(&running, signal);
    }
    pipe.read_to_string(&mut written).unwrap();
    assert!(!written.contains("survived"));
    let outcome = running.wait_with_output().unwrap().into();
    if signal != Some("KILL") {
        assert_eq!(temporary.root().read_dir().unwrap().count(), 0);
    }
    outcome
}

#[test]
fn no_descendant_outlives_the_run() {
    let stubborn = "trap '' INT TERM; echo thinking >&2; LINGER & wait";
    stop("timeout = 2", stubborn, None).exits(2, &["run `fit`", "timed out after 2 s", "`timeout`", "thinking"]);
    stop("", "LINGER & echo {} >&3", None).succeeds();
    for signal in ["INT", "TERM"] {
        stop("", stubborn, Some(signal)).exits(2, &[]);
    }
    assert_eq!(stop("", stubborn, Some("KILL")).status, None);
}

#[test]
fn nor_does_one_of_a_persistent_command() {
    stop("persistent = true", "LINGER & while read request; do echo {} >&3; done", None).succeeds();
    stop("persistent = true", "trap '' INT; read request; echo {} >&3; LINGER", Some("INT")).exits(2, &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn nor_does_one_that_leaves_the_process_group() {
    stop("", "setsid LINGER & wait", Some("TERM")).exits(2, &[]);
    // The request is sent once the watchdog knows the child.
    assert_eq!(stop("", "read request; exec timeout 100 LINGER", Some("KILL")).status, None);
}

fn lab(plot: &str) -> Outcome {
    let settings = format!("title = 'T'\nchapters = ['a.md']\n[run.lab]\ndata = 'lab.csv'\n[run.lab.plots.p]\n{plot}");
    let data = "Cooling;;;\n\ntime;temp;room;note\n0;80,5;20;lid on\n5;;21;\n";
    Scratch::with(&[("companion.toml", &settings), ("a.md", ""), ("lab.csv", data)]).run(&["run", "lab", "--json"])
}

#[test]
fn columns_are_plotted_with_no_script() {
    let plot = |keys| findings(lab(keys))["plots"]["p"].clone();
    let line = json!({"mark": "line", "x": [0.0, 5.0], "y": [80.5, null]});
    let expected = json!({"x": {"label": "time"}, "y": {"label": "temp"}, "layers": [line]});
    assert_eq!(plot("x = 'time'\ny = 'temp'"), expected);
    assert_eq!(plot("layers = [{ x = 'time', y = 'temp' }]"), expected);
    assert_eq!(plot("panels = [{ x = 'time', y = 'temp' }]")["panels"], json!([expected]));

    let both = plot("x = 'time'\ny = { column = ['temp', 'room'], label = '$T$', scale = 'log' }\nmark = 'points'");
    assert_eq!(both["y"], json!({"label": "$T$", "scale": "log"}));
    assert_eq!(both["layers"][1], json!({"mark": "points", "label": "room", "x": [0.0, 5.0], "y": [20.0, 21.0]}));
}

#[test]
fn a_fault_in_such_a_plot_is_shown_at_its_key() {
    lab("x = 'time'\ny = 'tmp'").exits(2, &["companion.toml:7:5", "did you mean `temp`?"]);
    lab("x = 'time'\ny = 'note'").exits(2, &["companion.toml:7:5", "column `note` holds text"]);
    lab("x = 'time'\ny = 'temp'\nmark = 'point'").exits(2, &["companion.toml:8:1", "did you mean `points`?"]);
    lab("layers = [{ x = 'time', y = 'temp', colour = 'red' }]").exits(2, &["companion.toml:6:37", "`color`?"]);
    lab("layers = [{ x = 'time', y = [1] }]").exits(2, &["companion.toml:6:25", "its length is 1"]);
}
