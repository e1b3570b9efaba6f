//! Curves that leave their frame.

use crate::support::Scratch;

/// A line as steep as the parameter `a`. Further keys of the plot come from the file `more`.
const SCRIPT: &str = r#"a=$(sed 's/.*"a": *\([0-9]*\).*/\1/')
layer='{"label": "ramp", "x": [0, 1, 2, 3, 4], "y": [0, '$a', '$((2 * a))', '$((3 * a))', '$((4 * a))']}'
echo '{"plots": {"p": {'"$(cat more)"'"layers": ['"$layer"']}}}'
"#;

fn project(more: &str) -> Scratch {
    let settings =
        "title = 'T'\nchapters = ['one.md']\n[run.r]\ncommand = ['sh', 'r.sh']\nparams.a = 2\nsliders.a = [1, 2, 9]";
    let chapter = "# One\n\n![First.](plot:r.p)\n\n![Again.](plot:r.p)\n\n![Held.](plot:r.p){sliders=false}\n";
    Scratch::with(&[("companion.toml", settings), ("r.sh", SCRIPT), ("more", more), ("one.md", chapter)])
}

const BUILD: [&str; 6] = ["build", "--strict", "--format", "html", "--format", "slides"];

#[test]
fn the_author_is_told_once_at_the_figure_whether_the_frames_are_new_cached_or_not_needed() {
    let project = project("");
    let advice = ["most of a curve leaves this figure at 1 of its 3 settings", "at a = 9: `ramp`", "one.md:3"];
    for edit in ["First", "Edited", "Edited"] {
        project.write("one.md", project.read("one.md").replace("First", edit));
        assert_eq!(project.run(&BUILD).exits(0, &advice).stderr.matches("warning:").count(), 1);
    }
}

#[test]
fn a_range_that_holds_the_curve_or_may_overflow_settles_it() {
    for more in [r#""y": {"range": [0, 36]},"#, r#""may_overflow": true,"#] {
        assert!(!project(more).run(&BUILD).succeeds().stderr.contains("warning"), "{more}");
    }
}

#[test]
fn a_plot_wholly_outside_its_range_earns_advice_in_every_build() {
    let project = project(r#""y": {"range": [100, 200]},"#);
    for _ in 0..2 {
        project.run(&BUILD).exits(0, &["none of the data is in the frame", "one.md:3"]);
    }
}
