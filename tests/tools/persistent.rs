//! Persistent commands in Python and R, starting from the examples in docs/findings.md.

use crate::support::Scratch;

const BUILD: &[&str] = &["build", "--format", "html"];

fn example(language: &str) -> &'static str {
    let (_, section) = include_str!("../../docs/findings.md").split_once("## One process for many frames").unwrap();
    section.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

fn project() -> Scratch {
    let table = "readouts = ['p']\n";
    let settings = format!("title = 'T'\nchapters = 'a.md'\n{}{table}", example("toml"));
    let files = [("companion.toml", &*settings), ("tail.py", example("python")), ("tail.R", example("r"))];
    Scratch::with(&[&files[..], &[("a.md", "![P](image:tail.p)")]].concat())
}

/// Adds an image to the reply, so that the page has frames.
fn in_python() -> Scratch {
    let project = project();
    project.edit("tail.py", "from scipy", "import matplotlib.pyplot as plt\nimport numpy as np\nfrom scipy");
    let draw = r#"plt.clf(); plt.plot(rng.normal(size=5), "o")
    reply["images"] = {"p": json.loads(line)["out_dir"] + "/p.svg"}; plt.savefig(reply["images"]["p"])
    print("#;
    project.edit("tail.py", "print(", &format!("rng = np.random.default_rng(1)\n    {draw}"));
    project
}

#[test]
fn the_examples_give_the_tail_of_students_t() {
    let project = project();
    for command in [r#""python3", "tail.py""#, r#""Rscript", "tail.R""#] {
        project.edit("companion.toml", r#""python3", "tail.py""#, command);
        project.run(&["run", "tail", "--json"]).exits(0, &[r#""p":0.06966298"#]);
        project.run(&["run", "tail", "--set", "df=0"]).exits(2, &["df must be positive"]);
    }
}

#[test]
fn matplotlibs_ids_are_no_state_but_a_generator_seeded_once_is() {
    let project = in_python();
    project.run(BUILD).exits(0, &["df must be positive"]);
    project.edit("tail.py", "rng = np.random.default_rng(1)\n    ", "");
    project.edit("tail.py", "for line", "rng = np.random.default_rng(1)\nfor line");
    project.run(BUILD).exits(2, &["`images.p` changed", "seed"]);
}

#[test]
fn nor_are_the_ids_that_r_counts_up() {
    let project = project();
    project.edit("companion.toml", r#""python3", "tail.py""#, r#""Rscript", "tail.R""#);
    let draw = r#"reply$images <- list(p = file.path(jsonlite::fromJSON(line)$out_dir, "p.svg"))
  svg(reply$images$p); plot(1:5, (1:5)^df); rasterImage(as.raster(diag(2)), 1, 1, 2, 2); dev.off()
  writeLines("#;
    project.edit("tail.R", "writeLines(", draw);
    project.run(BUILD).exits(0, &["df must be positive"]);
}
