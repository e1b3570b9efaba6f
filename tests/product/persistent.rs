//! Commands of which one process serves many frames.

use crate::support::{Outcome, Scratch};

const BUILD: &[&str] = &["build", "--format", "html", "--jobs", "1"];

/// `body` is run for each request, with its parameter in `$n`; `reply X` gives findings that show X.
fn project(body: &str) -> Scratch {
    let settings = "title = 'T'\nchapters = 'a.md'\n[run.fit]\ncommand = ['sh', 'fit.sh']\npersistent = true
        params.n = 1\nsliders.n = [1, 2, 3, 4, 5]";
    let script = format!(
        r#"mkdir -p .log; echo start >> .log/starts; count=0
        reply() {{ printf '{{"values": {{"y": %s}}, "tables": {{"t": {{"columns": ["y"], "rows": [[%s]]}}}}}}\n' $1 $1; }}
        while read -r line; do
            n=${{line#*'"n":'}}; n=${{n%%\}}*}}; count=$((count + 1))
            {body}
        done"#
    );
    Scratch::with(&[("companion.toml", settings), ("fit.sh", &script), ("a.md", "{{ fit.y }}\n\n![Y](table:fit.t)")])
}

fn starts(project: &Scratch) -> usize {
    project.read(".log/starts").lines().count()
}

/// The second build must not find anything in the cache that lets it pass.
#[track_caller]
fn fails_twice(body: &str, phrases: &[&str]) -> Outcome {
    let project = project(body);
    project.run(BUILD).exits(2, phrases);
    project.run(BUILD).exits(2, phrases).exits(2, &["run `fit`", "companion.toml:3"])
}

#[test]
fn one_process_gives_the_page_that_many_do_and_another_checks_it() {
    let [kept, once] = [(); 2].map(|()| project("reply $((n * 11))"));
    once.edit("companion.toml", "persistent = true", "");
    for project in [&kept, &kept, &once] {
        project.run(BUILD).succeeds();
    }
    assert_eq!([starts(&kept), starts(&once)], [2, 5]);
    assert!(kept.read("report/a.html") == once.read("report/a.html"));
    kept.run(&["run", "fit", "--set", "n=7"]).exits(0, &["y  77"]);
    assert_eq!(starts(&kept), 3);
}

#[test]
fn a_refusal_keeps_the_process_and_an_exit_replaces_it() {
    let refusing = project(r#"if [ $n = 3 ]; then echo '{"refused": "three is odd"}'; else reply $n; fi"#);
    refusing.run(BUILD).exits(0, &["warning", "three is odd"]);
    assert_eq!(starts(&refusing), 2);
    refusing.run(&["run", "fit", "--set", "n=3"]).exits(2, &["at n = 3", "refused this setting: three is odd"]);

    let exiting = project("if [ $n = 3 ]; then echo no three >&2; exit 1; fi; reply $n");
    exiting.run(BUILD).exits(0, &["warning", "no three"]);
    fails_twice("if [ $n = 3 ]; then kill -s KILL $$; fi; reply $n", &["at n = 3", "was killed"]);
}

#[test]
fn standard_error_goes_with_its_own_request() {
    let body = "echo about $n >&2; if [ $n = 3 ]; then echo oops; else reply $n; fi";
    let failed = fails_twice(body, &["at n = 3", "not JSON", "it reads: oops", "about 3"]);
    assert!(!failed.stderr.contains("about 2"), "{}", failed.stderr);
}

#[test]
fn blank_lines_crlf_and_a_script_that_never_ends_do_no_harm() {
    for body in [r#"printf '\n%s\r\n\r\n' "$(reply $n)""#, "reply $n; trap 'sleep 900' EXIT"] {
        project(body).run(&[BUILD, &["--strict"]].concat()).succeeds();
    }
}

#[test]
fn a_script_that_does_not_loop_is_told_to() {
    for body in ["reply $n; exit", r#"printf %s "$(reply $n)"; exit"#] {
        fails_twice(body, &["ended after one reply", "loop over the lines"]);
    }
}

#[test]
fn no_other_line_passes_for_a_reply() {
    fails_twice(r"printf '{\n}\n'", &["not JSON", "on one line"]);
    // Whether the extra line or the wrong answer is noticed first depends on timing, and so does the message.
    fails_twice("reply $n; reply $n", &[]);
    fails_twice("reply $n; if [ $n = 2 ]; then read -r next; reply 2; fi; [ $n != 4 ] || reply 4", &[]);
    let late = project("reply 0; read -r end; reply $n");
    late.run(&["run", "fit"]).exits(2, &["more lines than it was sent requests"]);
    project(r#"printf %s "$(reply $n)""#).run(BUILD).exits(2, &["does not end with a newline"]);
    project("yes | tr -d '\\n'").run(BUILD).exits(2, &["limit of 64 MB"]);
}

#[test]
fn a_script_that_waits_for_the_end_of_its_input_is_told_from_one_that_is_slow_or_hangs() {
    let build = |body: &str| {
        let project = project(body);
        project.edit("companion.toml", "params", "timeout = 3\nparams");
        project.run(BUILD)
    };
    build("cat > /dev/null; reply $n").exits(2, &["only once its standard input is closed", "one line at a time"]);
    build("if mkdir .log/once; then sleep 1; fi; reply $n").succeeds();
    let hung = build("[ $n != 3 ] || sleep 900; reply $n");
    assert!(!hung.stderr.contains("one line at a time"), "{}", hung.stderr);
    hung.exits(2, &["at n = 3", "timed out after 3 s", "raise `timeout`", "companion.toml:3"]);
}

#[test]
fn state_that_is_kept_between_requests_is_an_error() {
    let phrases = ["`values.y` changed", "in another order", "seed"];
    fails_twice("reply $count", &phrases);
    fails_twice("reply ${first:=$n}", &phrases);
    fails_twice("[ $n != 5 ] || exit 1; reply $count", &phrases);
}

#[test]
fn frames_that_were_never_checked_are_not_kept() {
    let project = project("if [ $n = 5 ] && mkdir .log/once; then kill -s KILL $PPID; exit; fi; reply $count");
    assert_eq!(project.run(BUILD).status, None);
    project.run(BUILD).exits(2, &["`values.y` changed"]);
}

#[test]
fn a_process_is_not_used_once_its_inputs_have_changed() {
    let project = project("reply ${factor:=$(cat factor.txt)}");
    let writer = "\n[run.write]\ncommand = ['sh', '-c', 'echo 22 > factor.txt; echo {}']\ninputs = []";
    project.write("companion.toml", project.read("companion.toml") + writer);
    project.write("factor.txt", "11");
    project.run(BUILD).succeeds();
    project.run(&["check"]).exits(0, &["fit.y = 22"]);
}

#[test]
fn only_a_command_can_be_persistent() {
    let project = project("");
    project.edit("companion.toml", "command = ['sh', 'fit.sh']", "data = 'a.csv'");
    project.run(BUILD).exits(2, &["a run with `data` cannot have `persistent`", "companion.toml:5:1"]);
}
