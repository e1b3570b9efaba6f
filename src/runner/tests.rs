use super::schedule::Printed;
use super::*;
use crate::findings::{Column, ImageFormat, Value};
use crate::progress::Progress;
use crate::project::tests::Folder;

const SCRIPT: &str = r#". lib/model.sh; echo "{\"values\": {\"n\": $N}}""#;

fn folder(keys: &str) -> Folder {
    let settings = format!("references = 'r.toml'\n[run.a]\ncommand = ['sh', './fit.sh']\n{keys}");
    Folder::with(&settings, &[("fit.sh", SCRIPT), ("lib/model.sh", "N=1"), ("r.toml", "")])
}

struct Unwatched;

impl Progress for Unwatched {
    fn begin(&self, _: &'static str, _: usize) {}
    fn advance(&self, _: &str) {}
    fn say(&self, _: &str) {}
}

/// Computes the printed settings, does `task`, and finishes. Also returns the warnings and errors, as they are shown.
pub fn with_runner<T>(folder: &Folder, task: impl FnOnce(&Runner, Printed) -> T) -> (T, String) {
    let (project, cache) = (folder.load().unwrap(), Cache::at(&folder.path(".companion/cache")));
    let (runner, sink) = (Runner::new(&project, &cache), Diagnostics::default());
    let done = task(&runner, runner.run_all(true, &Unwatched, &sink));
    runner.finish(&sink);
    let report = sink.report();
    (done, [report.warnings, report.errors].concat().join("\n"))
}

/// The value `n`, and whether it came from the cache.
fn build(folder: &Folder) -> (String, bool) {
    let (printed, said) = with_runner(folder, |_, printed| printed);
    (printed.findings.get("a").expect(&said).values["n"].to_string(), printed.computed.is_empty())
}

fn key(folder: &Folder) -> Key {
    let (key, said) = with_runner(folder, |runner, _| runner.key(&runner.project.runs["a"], &Values::new()));
    assert_eq!(said, "");
    key
}

/// A frame other than the printed one.
fn other_frame(runner: &Runner) -> Result<Frame> {
    runner.frame(&runner.project.runs["a"], &Values::from([("other".to_owned(), true.into())]))
}

#[test]
fn an_edit_to_an_imported_file_is_seen_even_with_its_size_and_time_kept() {
    let folder = folder("");
    assert_eq!([build(&folder), build(&folder)], [("1".into(), false), ("1".into(), true)]);
    let modified = folder.path("lib/model.sh").metadata().unwrap().modified().unwrap();
    folder.write("lib/model.sh", "N=2");
    std::fs::File::open(folder.path("lib/model.sh")).unwrap().set_modified(modified).unwrap();
    assert_eq!(build(&folder), ("2".into(), false));
}

#[test]
fn the_book_its_outputs_and_tools_folders_are_not_inputs() {
    let folder = folder("[run.lab]\ndata = 'lab.csv'");
    folder.write("lab.csv", "a\n1");
    let before = key(&folder);
    let book = ["text/a.md", "r.toml", "refs.bib", "templates/theme/a.css", "figures/a.svg", "report/a.html"];
    let tools = [".git/HEAD", "lib/__pycache__/a.pyc", "env/pyvenv.cfg", "env/lib/a.py", "target/a", ".fit.sh.swp"];
    for name in book.into_iter().chain(tools) {
        folder.write(name, "# new");
        assert_eq!(key(&folder), before, "{name}");
    }
    for name in ["lab.csv", "lib/figures/a.py", ".env", "text/b.md"] {
        let before = key(&folder);
        folder.write(name, "a\n2");
        assert_ne!(key(&folder), before, "{name}");
    }
}

#[test]
fn files_beside_the_script_or_named_by_a_parameter_are_watched_in_any_folder() {
    let settings = "[run.a]\ncommand = ['sh', 'figures/fit.sh']\nparams.file = 'build/data.txt'";
    let folder =
        Folder::with(settings, &[("figures/fit.sh", "echo {}"), ("figures/model.sh", ""), ("build/data.txt", "")]);
    for (name, is_watched) in [("figures/model.sh", true), ("build/data.txt", true), ("figures/a.svg", false)] {
        let before = key(&folder);
        folder.write(name, "new");
        assert_eq!(key(&folder) != before, is_watched, "{name}");
    }
}

#[test]
fn inputs_narrow_what_is_watched_but_never_hide_the_script() {
    let folder = folder("inputs = ['lib/*.sh']");
    build(&folder);
    folder.write("notes.txt", "new");
    assert_eq!(build(&folder), ("1".into(), true));
    folder.write("fit.sh", &SCRIPT.replace("$N", "7"));
    assert_eq!(build(&folder), ("7".into(), false));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_bad_ones_do_no_harm() {
    let (folder, outside) = (folder(""), tempfile::tempdir().unwrap());
    for (target, link) in [(outside.path(), "shared"), ("..".as_ref(), "lib/up"), ("nowhere".as_ref(), "broken")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let before = key(&folder);
    std::fs::write(outside.path().join("a.py"), "").unwrap();
    assert_ne!(key(&folder), before);
}

#[cfg(unix)]
#[test]
fn what_lies_beside_the_target_of_a_linked_script_is_an_input() {
    let (folder, outside) = (folder(""), Folder::with("", &[("code/fit.sh", "echo {}")]));
    std::fs::remove_file(folder.path("fit.sh")).unwrap();
    std::os::unix::fs::symlink(outside.path("code/fit.sh"), folder.path("fit.sh")).unwrap();
    for (name, is_watched) in [("code/helper.sh", true), ("code/lib/table.json", true), ("elsewhere.sh", false)] {
        let before = key(&folder);
        outside.write(name, "new");
        assert_eq!(key(&folder) != before, is_watched, "{name}");
    }
}

#[test]
fn whatever_a_word_or_a_parameter_names_is_an_input() {
    let outside = Folder::with("", &[("data/a.csv", "")]);
    let names = [
        "params.folder = 'DATA'",
        "params.files = [{ path = 'DATA/a.csv' }]",
        "params.pattern = 'DATA/*.csv'",
        "params.file = 'DATA/a.csv'\ninputs = []",
        "params.file = 'none'\nsliders.file = ['DATA/a.csv']",
    ];
    let runs = names.map(|keys| format!("command = ['echo', '{{}}']\n{keys}"));
    for run in runs.into_iter().chain(["command = ['sh', '-c', 'echo {}', '--from=DATA']".into()]) {
        let folder =
            Folder::with(&format!("[run.a]\n{run}").replace("DATA", outside.path("data").to_str().unwrap()), &[]);
        let before = key(&folder);
        outside.write("data/a.csv", &run);
        assert_ne!(key(&folder), before, "{run}");
    }
}

#[test]
fn a_parameter_that_happens_to_name_the_outputs_does_not_watch_them() {
    let folder = folder("params = { a = '.', b = 'report', c = '', d = '/' }");
    let before = key(&folder);
    folder.write("report/a.html", "new");
    assert_eq!(key(&folder), before);
}

#[test]
fn a_file_edited_during_the_frames_leaves_nothing_stale_once_the_edit_is_undone() {
    let n = |runner: &Runner| match other_frame(runner).unwrap() {
        Frame::Computed(computed) => computed.findings.values["n"].clone(),
        Frame::Refused(reason) => panic!("{reason}"),
    };
    for is_cut_short in [false, true] {
        let folder = folder("");
        let (project, cache) = (folder.load().unwrap(), Cache::at(&folder.path(".companion/cache")));
        let (runner, sink) = (Runner::new(&project, &cache), Diagnostics::default());
        runner.run_all(true, &Unwatched, &sink);
        folder.write("lib/model.sh", "N=22");
        assert_eq!(n(&runner), Value::Int(22));
        if !is_cut_short {
            runner.finish(&sink);
            assert!(sink.report().warnings[0].contains("lib/model.sh changed while run `a` was going"));
        }
        folder.write("lib/model.sh", "N=1");
        assert_eq!(with_runner(&folder, |runner, _| n(runner)), (Value::Int(1), String::new()));
        assert_eq!(build(&folder), ("1".into(), true));
    }
}

#[test]
fn a_build_that_is_cut_short_keeps_its_frames_if_no_input_was_touched() {
    let folder = folder("");
    let is_cached = || {
        let (project, cache) = (folder.load().unwrap(), Cache::at(&folder.path(".companion/cache")));
        let runner = Runner::new(&project, &cache);
        runner.run_all(true, &Unwatched, &Diagnostics::default());
        matches!(other_frame(&runner), Ok(Frame::Computed(Computed { cached: true, .. })))
    };
    assert_eq!([is_cached(), is_cached()], [false, true]);
}

#[test]
fn a_script_that_writes_into_the_project_is_cached_once_that_file_is_left_out() {
    for (keys, is_cached) in [("", false), ("inputs = ['!out']", true), ("inputs = ['!out']\ncache = false", false)] {
        let folder = folder(keys);
        folder.write("lib/model.sh", "N=1; mkdir -p out; echo ran >> out/log");
        assert_eq!([build(&folder).1, build(&folder).1], [false, is_cached], "{keys}");
    }
}

#[test]
fn an_uncached_run_has_a_new_key_in_each_build() {
    let folder = folder("cache = false");
    assert_ne!(key(&folder), key(&folder));
}

#[test]
fn non_finite_floats_and_images_survive_the_cache() {
    let folder = folder("");
    let script = r#"out=$(sed 's/.*"out_dir":"\(.*\)"}/\1/'); echo '<svg/>' > "$out/a.svg"
        echo "{\"values\": {\"n\": [-Infinity, NaN, 0.1, 2.0]}, \"images\": {\"a\": \"$out/a.svg\"}}""#;
    folder.write("fit.sh", script);
    assert_eq!(build(&folder), ("[-inf, nan, 0.1, 2.0]".into(), false));
    assert_eq!(build(&folder), ("[-inf, nan, 0.1, 2.0]".into(), true));
    let image = with_runner(&folder, |_, printed| printed.findings["a"].images["a"].clone()).0;
    assert_eq!((image.format, image.bytes.as_slice()), (ImageFormat::Svg, &b"<svg/>\n"[..]));
}

#[test]
fn a_refusal_is_one_line_without_local_paths_and_other_faults_stop_the_build() {
    let folder = folder("");
    let frame = |script: &str| {
        folder.write("fit.sh", &format!("grep -q other || exec echo {{}}\n{script}"));
        with_runner(&folder, |runner, _| match other_frame(runner) {
            Ok(Frame::Refused(reason)) => Ok(reason),
            Ok(Frame::Computed(_)) => Ok("computed".into()),
            Err(error) => Err(error.message().to_owned()),
        })
        .0
    };
    let complaint = r#"printf 'Traceback\nno %s/a.csv\nExecution halted\n' "$PWD" >&2; exit 1"#;
    assert_eq!(frame(complaint), Ok("no a.csv".into()));
    assert_eq!(frame("exit 3"), Ok("the command exited with status 3".into()));
    assert!(frame("echo hello").unwrap_err().contains("not JSON"));
    assert!(frame("kill -9 $$").unwrap_err().contains("killed"));
}

#[test]
fn a_new_plot_changes_the_key_but_reruns_nothing() {
    let folder = Folder::with("[run.a]\ndata = 'a.csv'", &[("a.csv", "t,u\n1,2")]);
    let compute = || with_runner(&folder, |_, printed| printed).0;
    let (first, before) = (compute(), key(&folder));
    let settings = std::fs::read_to_string(folder.path("companion.toml")).unwrap();
    folder.write("companion.toml", &(settings + "\nplots.p = { x = 't', y = 'u' }"));
    assert!(
        first.computed == ["a"] && compute().computed.is_empty() && compute().findings["a"].plots.contains_key("p")
    );
    assert_ne!(key(&folder), before);
}

#[test]
fn a_column_is_found_in_any_case_if_only_one_matches() {
    let settings = "[run.a]\ndata = 'a.csv'\nplots.p = { x = 'time', y = 'u' }";
    let x = |text| {
        let folder = Folder::with(settings, &[("a.csv", text)]);
        let (x, said) =
            with_runner(&folder, |_, printed| Some(printed.findings.get("a")?.plots["p"].layers[0].x.clone()));
        x.ok_or(said)
    };
    assert_eq!(x("TIME,u\n1,2"), Ok(Column::of([1.0])));
    assert_eq!(x("TIME,time,u\n1,5,2"), Ok(Column::of([5.0])));
    assert!(x("TIME,Time,u\n1,5,2").unwrap_err().contains("there is no column `time`"));
}

#[test]
fn a_warning_about_a_data_file_is_given_in_every_build() {
    let folder = Folder::with("[run.a]\ndata = 'a.csv'", &[("a.csv", "a,71\nb,64")]);
    for _ in 0..2 {
        assert!(with_runner(&folder, |_, _| ()).1.contains("`71` looks like data"));
    }
}
