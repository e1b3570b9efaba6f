use super::*;
use crate::findings::Value;
use crate::source::Result;

/// A project in a temporary folder, with `settings` after its title and chapter.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(settings: &str, files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write(PROJECT_FILE, &format!("title = 'T'\nchapters = ['.\\text\\a.md']\n{settings}"));
        folder.write("text/a.md", "");
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn load(&self) -> Result<Project> {
        Project::load(self.0.path(), crate::experiments::ALL)
    }
}

fn run(keys: &str) -> Run {
    Folder::with(&format!("[run.a]\ncommand = ['x']\n{keys}"), &[]).load().unwrap().runs.swap_remove("a").unwrap()
}

fn stops(control: &Control) -> String {
    Value::List(control.stops.iter().map(|stop| stop.value.clone()).collect()).to_string()
}

#[test]
fn settings_are_read_in_each_of_their_forms() {
    let settings = r"author = 'A'
        date = 2026-03-01
        language = 'DE_CH'
        paper = 'Letter'
        lecture = '../main.pdf'
        fonts = 'fonts'
        macros = { '\R' = '\mathbb{R}', E = 'x' }";
    let files = ["b.bib", "text/a.bib", "other/c.bib", "fonts/x/A.OTF", "fonts/OFL.txt"].map(|name| (name, ""));
    let project = Folder::with(settings, &files).load().unwrap();
    assert_eq!(project.chapters[0].path.value, "text/a.md");
    assert_eq!((project.authors[0].value.as_str(), project.date.unwrap().value.as_str()), ("A", "2026-03-01"));
    assert_eq!((project.language.as_str(), project.paper), ("de-CH", "us-letter"));
    assert_eq!(project.lecture.unwrap().url, "../main.pdf");
    assert_eq!(project.bibliography, ["b.bib", "text/a.bib"]);
    assert_eq!(project.fonts, ["fonts/x/A.OTF"]);
    assert!(project.macros.keys().eq(["R", "E"]));
}

#[test]
fn frames_count_with_the_last_control_fastest() {
    let run = run("params = { start = [1, 0.25], method = 'b', flag = true, seed = 2 }
        sliders.'start[1]' = { from = 0.1, to = 0.3, step = 0.1 }
        sliders.method = { values = ['a', 'b'], labels = ['$A$', '$B$'] }
        sliders.flag = {}
        sliders.seed = { from = 1, to = 3 }");
    use ControlKind::*;
    assert!(run.controls.iter().map(|control| control.kind).eq([Slider, Choice, Toggle, Seed]));
    assert_eq!(stops(&run.controls[0]), "[0.1, 0.2, 0.25, 0.3]");
    assert_eq!(run.controls[1].stops[1].label.as_deref(), Some("$B$"));
    assert_eq!((run.frame_count(), run.printed_frame()), (48, 2 * 12 + 6 + 3 + 1));
    assert_eq!(run.frame(run.printed_frame()), run.params);
    let expected = r#"{"start" = [1, 0.2], "method" = "a", "flag" = false, "seed" = 3}"#;
    assert_eq!(Value::Map(run.frame(14)).to_string(), expected);
}

#[test]
fn the_printed_setting_takes_its_place_among_listed_values() {
    let listed = |values| stops(&run(&format!("params.n = 2\nsliders.n = {values}")).controls[0]);
    assert_eq!(listed("[1, 4]"), "[1, 2, 4]");
    assert_eq!(listed("[4, 1]"), "[4, 2, 1]");
    assert_eq!(listed("[1.0, 2.0]"), "[1.0, 2]");
}

#[test]
fn a_preset_moves_the_slider_of_a_parameter_that_has_one() {
    let run = run("params = { eta = 0.5, kappa = 50 }
        sliders.eta = [0.5, 1.0]
        presets.round = { kappa = 2, label = 'Round' }
        presets.wild = { eta = 0.75, kappa = 9 }");
    assert_eq!(stops(&run.controls[0]), r#"["printed", "round", "wild"]"#);
    assert_eq!(stops(&run.controls[1]), "[0.5, 0.75, 1.0]");
    assert!(run.controls[0].stops.iter().map(|stop| &stop.moves[..]).eq([[(1, 0)], [(1, 0)], [(1, 1)]]));
    assert_eq!(Value::Map(run.frame(2 * 3 + 1)).to_string(), r#"{"eta" = 0.75, "kappa" = 9}"#);
    assert_eq!(Value::Map(run.frame(2 * 3)).to_string(), r#"{"eta" = 0.5, "kappa" = 9}"#);
    assert_eq!(run.frame(run.printed_frame()), run.params);
}

#[test]
fn a_preset_that_only_moves_sliders_adds_no_frames() {
    let run = run("params = { eta = 0.5, kappa = 50 }
        sliders.eta = [0.5, 1.0, 2.0]
        presets = { fast.eta = 2.0, round.kappa = 2, both = { eta = 1.0, kappa = 2 } }");
    assert!(run.controls[0].stops.iter().map(|stop| stop.place).eq([0, 0, 1, 1]));
    assert_eq!(run.frame_count(), 2 * 3);
    assert_eq!(run.setting_of(frame_at(&run.controls, [1, 2])), "eta = 2.0");
    assert_eq!(run.setting_of(frame_at(&run.controls, [3, 1])), "eta = 1.0, kappa = 2");
}

#[test]
fn a_command_line_sets_what_differs_from_the_defaults() {
    let folder = Folder::with("[run.a]\nexperiment = 'fisher'\nparams = { u = 1e-8, r = 1 }", &[]);
    assert_eq!(folder.load().unwrap().runs["a"].command_line(), ["companion", "run", "fisher", "--set", "u=1e-8"]);
    assert_eq!(run("params.n = 1").command_line(), ["companion", "run", "run.a"]);
}

#[test]
fn parts_appendices_theorems_and_a_style_are_read() {
    let folder = Folder::with("", &["b/1.md", "b/2.md", "z.md"].map(|name| (name, "")));
    let settings = "title = 'T'
        chapters = ['text/a.md', { part = 'Later', chapters = ['b/*.md'] }]
        appendices = 'z.md'
        csl = 'ieee'
        theorems.clm = 'Claim'";
    folder.write(PROJECT_FILE, settings);
    let project = folder.load().unwrap();
    let chapters =
        project.chapters.iter().map(|it| (&*it.path.value, it.part.as_ref().map(|part| &*part.value), it.is_appendix));
    let expected =
        [("text/a.md", None, false), ("b/1.md", Some("Later"), false), ("b/2.md", None, false), ("z.md", None, true)];
    assert_eq!(chapters.collect::<Vec<_>>(), expected);
    assert_eq!((&*project.csl.unwrap().value, &*project.theorems["clm"].value), ("ieee", "Claim"));
}

/// Requires an error on just those lines of the files that have a comment, which is a part of its message.
#[track_caller]
fn refuses(files: &[(&str, &str)]) {
    let errors = Folder::with("", files).load().err().unwrap().split();
    let mut found: Vec<_> = errors.map(|error| (error.span().unwrap().clone(), error.message().to_owned())).collect();
    for (name, text) in files {
        for (line, phrase) in (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, text.split_once("# ")?.1)))
        {
            let at = found
                .iter()
                .position(|(at, message)| at.source.name == *name && at.line() == line && message.contains(phrase));
            found.remove(at.unwrap_or_else(|| panic!("no {phrase:?} at {name}:{line} in {found:#?}")));
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn faults_in_the_shape_of_the_book_are_located() {
    let settings = "title = 'T'
        chapters = [
          { part = 'Empty', chapters = [] }, # no chapters
          { chapters = ['text/a.md'] }, # `part` is missing
          { part = 'Outer', chapters = [{ part = 'Inner' }] }, # must be text
        ]
        appendices = ['z.md'] # no file `z.md`
        csl = 1 # must be text
        theorems.Clm = 'Claim' # cannot be the prefix";
    refuses(&[(PROJECT_FILE, settings)]);
    refuses(&[(PROJECT_FILE, "title = 'T'\nchapters = 'text/a.md'\nappendices = 'text/*.md' # listed twice")]);
}

#[test]
fn every_independent_fault_is_reported_and_none_that_follows() {
    let settings = "titel = 'T' # unknown key `titel`
        chapters = ['text/a.md']
        paper = 'a44' # unknown paper
        references = ['r.toml', 'gone.toml', 's.toml'] # no file `gone.toml`
        [run.a]
        experiment = 'fischer' # unknown experiment
        params.u = 1
        cache = 'no' # true or false
        [run.b]
        comand = ['x'] # unknown key `comand`
        parms = { n = 1, m = 2 } # unknown key `parms`
        sliders.n = { from = 0, to = 'x' } # finite number
        sliders.m = { from = 0, to = 4, stpe = 0.5 } # unknown key `stpe`
        presets.p.k = 1 # unknown parameter `k`
        needs = ['a', 'z'] # unknown run `z`
        [run.c]
        experiment = 'fisher'
        params.uu = 1 # unknown parameter
        params.r = 'x' # finite number
        needs = 'a' # cannot have `needs`";
    let references = "[[check]]
        run = 'a'
        source = 'S'
        rell = 1e-3 # unknown key `rell`
        expect.x = 1.5
        expect.y = nan # NaN
        [[check]]
        run = 'd' # unknown run
        source = '' # empty
        rel = 2 # below 1
        expect.x = 1.5
        expect.y = { max = 9007199254740993 } # cannot hold all these digits";
    let too_long = "[[check]]\nexpect.a = 15511210043330985984000000 # too large";
    refuses(&[(PROJECT_FILE, settings), ("r.toml", references), ("s.toml", too_long)]);
}

#[test]
fn needs_give_an_order_and_each_cycle_is_an_error() {
    let runs = |needs: &[&str]| {
        let run = |(name, needs)| format!("run.{name}.command = ['x']\nrun.{name}.needs = {needs}\n");
        format!("title = 'T'\nchapters = 'text/a.md'\n{}", ('a'..).zip(needs).map(run).collect::<String>())
    };
    let project =
        Folder::with("", &[(PROJECT_FILE, &runs(&["['b', 'd']", "['c', 'c']", "[]", "'c'"]))]).load().unwrap();
    assert!(project.runs.values().map(|run| run.depth).eq([2, 1, 0, 1]));
    assert_eq!(project.needed_by(&project.runs["a"]), ["b", "c", "d"].into());
    refuses(&[(PROJECT_FILE, &runs(&["'b'", "'c'", "'b' # cycle: c → b → c", "'d' # cycle: d → d"]))]);
}
