//! One run feeding another: through `needs`, or through a file of the project.

use super::tests::with_runner;
use super::*;
use crate::project::tests::Folder;

/// Every script starts so. It counts its starts in a hidden folder, which is no input.
const PRELUDE: &str = r#"request=$(cat); mkdir -p .log results; echo "$0" >> .log/starts
n=$(echo "$request" | sed 's/.*"params":{"n":\([0-9]*\).*/\1/')
out=$(echo "$request" | sed 's/"needs".*//; s/.*"out_dir":"\([^"]*\)".*/\1/')
needed=$(echo "$request" | sed 's/.*"out_dir":"\([^"]*\)".*/\1/')
answer() { echo "{\"values\": {\"n\": $1}}"; }
set -e
"#;

/// For each run: its name, its further keys, and its script.
fn project(runs: &[(&str, &str, &str)]) -> Folder {
    let table = |(name, keys, _): &(&str, &str, &str)| format!("[run.{name}]\ncommand = ['sh', '{name}']\n{keys}\n");
    let folder = Folder::with(&runs.iter().map(table).join(""), &[]);
    runs.iter().for_each(|(name, _, script)| folder.write(name, &format!("{PRELUDE}{script}")));
    folder
}

fn edit(folder: &Folder, name: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(folder.path(name)).unwrap();
    assert!(text.contains(old), "{text}");
    folder.write(name, &text.replace(old, new));
}

struct Built {
    /// Each run's `n`, as in `a=1 b=2`.
    answers: String,
    /// The scripts that were started, in alphabetical order.
    starts: String,
    said: String,
}

fn build(folder: &Folder) -> Built {
    folder.write(".log/starts", "");
    let (printed, said) = with_runner(folder, |_, printed| printed);
    let answers = printed.findings.iter().map(|(name, found)| format!("{name}={}", found.values["n"])).join(" ");
    Built {
        answers,
        said,
        starts: std::fs::read_to_string(folder.path(".log/starts")).unwrap().lines().sorted().join(" "),
    }
}

const TRAIN: &str = r#"mkdir "$out/deep"; echo $((2 * n)) > "$out/deep/model"; answer 0"#;
const USE: &str = r#"answer $(cat "$needed/deep/model")"#;

#[test]
fn a_run_gets_the_files_of_one_that_it_needs_from_the_cache_too() {
    let folder =
        project(&[("use", "needs = 'train'\ninputs = []", USE), ("train", "params.n = 1\ninputs = []", TRAIN)]);
    let expect = |answers: &str, starts: &str| {
        let built = build(&folder);
        assert_eq!([built.answers, built.starts, built.said], [answers, starts, ""]);
    };
    expect("use=2 train=0", "train use");
    expect("use=2 train=0", "");
    edit(&folder, "use", "set -e", "set -eu");
    expect("use=2 train=0", "use");
    edit(&folder, "train", "set -e", "set -eu");
    expect("use=2 train=0", "train");
    edit(&folder, "companion.toml", "n = 1", "n = 4");
    expect("use=8 train=0", "train use");
    let model = folder.path(".companion/cache").join(Key::of_bytes(b"8\n").to_string());
    std::fs::write(model, "9\n").unwrap();
    expect("use=8 train=0", "train");
}

#[test]
fn every_frame_gets_the_values_of_the_printed_setting_with_paths_that_still_lead_somewhere() {
    let train =
        r#"echo 7 > "$out/model"; echo "{\"values\": {\"n\": $n, \"odd\": [NaN, -Infinity], \"at\": \"$out/model\"}}""#;
    let reader = r#"echo "$request" | grep -qF '"needs":{"train":{"values":{"n":1,"odd":[NaN,-Infinity],'
        answer $((n * $(cat "$(echo "$request" | sed 's/.*"at":"\([^"]*\)".*/\1/')")))"#;
    let folder = project(&[
        ("train", "params.n = 1\nsliders.n = [1, 2]", train),
        ("use", "needs = 'train'\nparams.n = 1\nsliders.n = [1, 3]", reader),
    ]);
    assert_eq!(build(&folder).answers, "train=1 use=7");
    let (n, said) = with_runner(&folder, |runner, _| {
        let run = &runner.project.runs["use"];
        runner.run(run, &run.frame(1)).unwrap().findings.values["n"].to_string()
    });
    assert_eq!([n, said], ["21", ""]);
}

#[test]
fn a_run_whose_need_failed_is_skipped_without_a_second_error() {
    let folder =
        project(&[("a", "", "exit 3"), ("b", "needs = 'a'", ""), ("c", "needs = 'b'", ""), ("d", "", "answer 1")]);
    let Built { answers, starts, said } = build(&folder);
    assert_eq!([answers, starts], ["d=1", "a d"]);
    assert_eq!(said.matches("error:").count(), 1, "{said}");
}

#[test]
fn a_run_may_not_change_the_files_that_it_is_given() {
    let meddler = r#"echo 55 >> "$needed/deep/model"; answer 1"#;
    let folder = project(&[("train", "params.n = 1", TRAIN), ("use", "needs = 'train'", meddler)]);
    for _ in 0..2 {
        assert!(build(&folder).said.contains("run `use`: deep/model in the `out_dir` of run `train` was changed"));
    }
}

#[test]
fn one_run_alone_starts_only_what_it_needs() {
    let reader = r#"answer $((n + $(cat "$needed/deep/model")))"#;
    let folder = project(&[
        ("train", "params.n = 1", TRAIN),
        ("use", "needs = 'train'\nparams.n = 1", reader),
        ("x", "", "exit 1"),
    ]);
    let (params, sink) = (Values::from([("n".to_owned(), 40_i64.into())]), Diagnostics::default());
    assert_eq!(run_alone(folder.load().unwrap(), "use", &params, &sink).unwrap().values["n"].to_string(), "42");
    assert!(sink.entries().is_empty());
}

/// It leaves the file half written for a moment, as any program does.
const WRITER: &str = "printf 1 > results/model; sleep 0.05; echo $n >> results/model; answer $n";
const READER: &str = "n=$(cat results/model); answer $n";

#[test]
fn a_reader_of_another_runs_file_is_never_stale() {
    let keys = [
        ("", ""),
        ("inputs = ['!results']", ""),
        ("inputs = []", "inputs = ['results/model']"),
        ("inputs = []", "cache = false"),
    ];
    for ((writes, reads), reader_first) in keys.into_iter().cartesian_product([false, true]) {
        let writes = format!("params.n = 1\n{writes}");
        let mut runs = [("train", writes.as_str(), WRITER), ("use", reads, READER)];
        runs.rotate_left(reader_first.into());
        let folder = project(&runs);
        // Going back to 1 finds the writer in the cache, while the file is that of 2.
        for (old, new) in [(1, 1), (1, 2), (2, 1)] {
            edit(&folder, "companion.toml", &format!("n = {old}"), &format!("n = {new}"));
            let Built { answers, said, .. } = build(&folder);
            assert!(answers.contains(&format!("use=1{new}")), "{answers} with {runs:?}: {said}");
            assert!(said.contains(r#"needs = ["train"]"#) && !said.contains("error"), "{runs:?}: {said}");
            assert!(!said.contains("`train` was computed again"), "{runs:?}: {said}");
        }
        std::fs::remove_file(folder.path("results/model")).unwrap();
        assert!(build(&folder).answers.contains("use=11"));
    }
}

#[test]
fn a_data_file_may_be_written_by_a_run_and_needs_ends_the_warning() {
    for needs in ["", "needs = 'train'"] {
        let keys = format!("params.n = 1\ninputs = []\n[run.lab]\ndata = 'results/a.csv'\n{needs}");
        let folder = project(&[("train", &keys, r#"printf 'x\n%s\n' $n > results/a.csv; answer 0"#)]);
        for n in [1, 5] {
            edit(&folder, "companion.toml", "n = 1", &format!("n = {n}"));
            let (sum, said) = with_runner(&folder, |_, printed| printed.findings["lab"].values["sum"].to_string());
            assert_eq!((sum, said.contains("needs = ")), (format!(r#"{{"x" = {n}}}"#), needs.is_empty()), "{said}");
        }
        assert!(with_runner(&folder, |_, printed| printed.computed).0.is_empty());
    }
}

#[test]
fn a_change_passes_along_a_chain_of_files_that_is_listed_backwards() {
    let folder = project(&[
        ("d", "", "n=$(cat results/c); answer $n"),
        ("c", "", "cat results/b > results/c; answer 0"),
        ("b", "", "cat results/a > results/b; answer 0"),
        ("a", "params.n = 1", "echo $n > results/a; answer 0"),
    ]);
    assert_eq!(build(&folder).answers, "d=1 c=0 b=0 a=0");
    edit(&folder, "companion.toml", "n = 1", "n = 2");
    assert_eq!(build(&folder).answers, "d=2 c=0 b=0 a=0");
}

#[test]
fn runs_that_only_keep_logs_come_to_rest_and_a_loop_through_files_is_an_error() {
    let logger = "echo ran >> results/$0; answer 1";
    let Built { answers, starts, said } = build(&project(&[("a", "", logger), ("b", "", logger)]));
    assert_eq!([answers, starts], ["a=1 b=1", "a a a b b b"]);
    assert!(!said.contains("error"), "{said}");

    let counter = "echo ran >> results/count; answer $(wc -l < results/count)";
    let said = build(&project(&[("a", "", counter), ("b", "", counter)])).said;
    assert!(said.contains("error: run `a` gives other findings each time"), "{said}");
}

#[test]
fn frames_that_read_what_other_frames_overwrite_are_refused() {
    let sliding = "params.n = 1\nsliders.n = [1, 2]";
    let readers = [(READER, true), ("answer $n", false)];
    for ((reader, is_refused), keys) in readers.into_iter().cartesian_product(["", "needs = 'train'\ninputs = []"]) {
        let folder = project(&[
            ("train", &format!("{sliding}\ninputs = []"), WRITER),
            ("use", &format!("{sliding}\n{keys}"), reader),
        ]);
        let ((), said) = with_runner(&folder, |runner, _| {
            for run in runner.project.runs.values() {
                runner.run(run, &run.frame(1)).unwrap();
            }
        });
        assert_eq!(said.contains("error: the frames of run `use` depend on results/model"), is_refused, "{said}");
    }
}
