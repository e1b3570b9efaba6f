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
        Project::load(self.0.path())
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
fn a_command_line_sets_what_differs_from_the_defaults() {
    let folder = Folder::with("[run.a]\nexperiment = 'fisher'\nparams = { u = 1e-8, r = 1 }", &[]);
    assert_eq!(folder.load().unwrap().runs["a"].command_line(), ["companion", "run", "fisher", "--set", "u=1e-8"]);
    assert_eq!(run("params.n = 1").command_line(), ["companion", "run", "run.a"]);
}
