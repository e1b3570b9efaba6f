//! The marks that summarise samples, against NumPy and matplotlib; and the manual's pictures of every mark.

use crate::programs::output_of;
use crate::support::Scratch;

const SAMPLES: &str = r#"
import json, numpy as np
random = np.random.default_rng(5)
sets = [random.normal(size=501), random.exponential(size=64).round(1), random.poisson(3, 200) + 1e9, np.ones(3), [2.5]]
if __name__ == "__main__":
    layers = lambda x: [
        {"mark": "histogram", "x": x, "bins": 10},
        {"mark": "histogram", "x": x, "bins": 7, "density": True},
        {"mark": "box", "x": [0] * len(x), "y": x},
    ]
    plots = {f"p{n}": {"panels": [{"layers": [it]} for it in layers(list(x))]} for n, x in enumerate(sets)}
    print(json.dumps({"plots": plots}))
"#;

const COMPARE: &str = r#"
import csv, numpy as np
from matplotlib.cbook import boxplot_stats
from samples import sets
for n, x in enumerate(sets):
    rows = list(csv.DictReader(open(f"p{n}.csv")))
    column = lambda panel, head: [float(row[head]) for row in rows if row["panel"] == panel]
    for panel, bins, density in [("1", 10, False), ("2", 7, True)]:
        heights, edges = np.histogram(x, bins, density=density)
        np.testing.assert_allclose(column(panel, "y"), heights, rtol=1e-12)
        np.testing.assert_allclose(column(panel, "x") + column(panel, "x_end")[-1:], edges, rtol=1e-15)
    box = boxplot_stats(x)[0]
    levels = [box[level] for level in ["whislo", "q1", "med", "q3", "whishi"]]
    np.testing.assert_allclose(column("3", "y"), levels + sorted(box["fliers"]), rtol=1e-14)
    print("alike")
"#;

#[test]
fn bins_and_boxes_are_those_of_numpy_and_matplotlib() {
    let settings = "title = 'T'\nchapters = []\n[run.a]\ncommand = ['python3', 'samples.py']";
    let project = Scratch::with(&[("companion.toml", settings), ("samples.py", SAMPLES), ("compare.py", COMPARE)]);
    let plots = ["p0", "p1", "p2", "p3", "p4"].map(|plot| (plot, project.run(&["run", "a", "--csv", plot]).succeeds()));
    plots.iter().for_each(|(plot, printed)| project.write(&format!("{plot}.csv"), &printed.stdout));
    assert_eq!(output_of(project.root(), "python3", &["compare.py"]), "alike\n".repeat(5));
}

#[test]
fn the_manual_shows_every_mark_as_it_is_drawn_now() {
    let project = Scratch::copy_of("examples/gallery", &["."]);
    let built = project.run(&["build", "--format", "html"]).succeeds();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    let manual = include_str!("../../docs/plots.md");
    let (script, settings) = (project.read("gallery.py"), project.read("companion.toml"));
    let rows = manual.lines().skip_while(|line| !line.starts_with("| `mark` |")).skip(3);
    let marks: Vec<_> = rows.map_while(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert!(marks.len() > 10, "{marks:?}");
    for mark in marks {
        assert!(script.contains(&format!("\"{mark}\"")) || settings.contains(mark), "the gallery lacks `{mark}`");
    }
    for shown in manual.split("../examples/gallery/").skip(1).filter_map(|rest| rest.split(')').next()) {
        let committed = std::fs::read_to_string(format!("{}/examples/gallery/{shown}", env!("CARGO_MANIFEST_DIR")));
        assert!(committed.unwrap() == project.read(shown), "{shown} is out of date: build examples/gallery");
    }
}
