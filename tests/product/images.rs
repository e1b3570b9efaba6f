//! A command's own image, at the settings of its sliders.

use itertools::Itertools;

use crate::notes::{films, pdf_text, squeezed};
use crate::support::{Scratch, assert_contains};

/// The image is the same for 3 and 4, but for an id and a date such as matplotlib writes. At 5 there is none.
const SCRIPT: &str = r##"read -r request
field() { printf '%s' "$request" | sed "s/.*\"$1\": *\"\{0,1\}\([^\",}]*\).*/\1/"; }
n=$(field n)
[ "$n" = 6 ] && { echo 'too many' >&2; exit 1; }
[ "$n" = 5 ] && { echo '{"values": {"square": 25}}'; exit; }
cat > "$(field out_dir)/p.svg" <<SVG
<svg xmlns="http://www.w3.org/2000/svg" xmlns:dc="http://purl.org/dc/elements/1.1/" width="400" height="200">
<metadata><dc:date>2026-01-0$n</dc:date></metadata><clipPath id="p${n}123456789"><rect width="400" height="200"/></clipPath>
<g id="axes"><text x="20" y="40">Shared axes</text></g>
<g clip-path="url(#p${n}123456789)"><text x="20" y="90">Drawing $((n > 3 ? 3 : n))</text></g></svg>
SVG
echo '{"values": {"square": '$((n * n))'}, "images": {"p": "p.svg"}}'
"##;

fn project(stops: &str, chapter: &str) -> Scratch {
    let settings = format!(
        "title = 'T'\nchapters = ['one.md']\n[run.a]\ncommand = ['sh', 'a.sh']\nparams.n = 2\n\
         sliders.n = {stops}\nreadouts = ['square']\n"
    );
    let chapter = format!("# One\n\n## Part\n\n{chapter}\n");
    Scratch::with(&[("companion.toml", &settings), ("a.sh", SCRIPT), ("one.md", &chapter)])
}

fn text_of(project: &Scratch, pdf: &str) -> String {
    squeezed(&pdf_text(&project.path(pdf)))
}

#[test]
fn each_distinct_image_is_stored_once() {
    let project = project("[1, 2, 3, 4]", "![First.](image:a.p){#fig-a}\n\n![Again.](image:a.p){width=40%}");
    project.run(&["build", "--strict"]).succeeds();
    let [film] = &films(&project.read("report/one.html"))[..] else { panic!("two figures have one set of frames") };
    let parts = film["frames"].as_array().unwrap().iter().map(|frame| frame["parts"].to_string()).collect_vec();
    assert_eq!(parts, ["[0,1,2]", "[]", "[0,1,3]", "[0,1,3]"]);
    let stored = film["fragments"].to_string();
    assert_eq!(["Shared", "Drawing 1", "Drawing 2", "Drawing 3"].map(|it| stored.matches(it).count()), [1, 1, 0, 1]);
    assert_contains(&text_of(&project, "report/one.pdf"), &["Drawing2square4"]);
    assert_contains(&project.read("figures/a-p.svg"), &["Drawing 2"]);
}

#[test]
fn a_moving_image_keeps_its_width_beside_another() {
    let pair = "<table><tr><td>\n\n![Moves.](image:a.p){width=30%}\n\n</td><td>\n\n\
                ![Stays.](image:a.p){width=30% sliders=false}\n\n</td></tr></table>";
    let project = project("[1, 2]", pair);
    project.run(&["build", "--format", "html"]).succeeds();
    let markup = project.markup("one");
    let widths = markup.split("<img ").skip(1).map(|image| image.split('"').nth(3).unwrap()).collect_vec();
    assert_eq!(widths, ["width: 60.0%"; 2]);
}

#[test]
fn print_shows_the_chosen_settings_on_paper_and_on_slides() {
    let project = project("[1, 2, 3]", "![Three.](image:a.p){#fig-a print=\"n=1; n=3\"}");
    project.run(&["build", "--strict", "--format", "pdf", "--format", "slides"]).succeeds();
    let (notes, deck) = (text_of(&project, "report/one.pdf"), text_of(&project, "report/slides/one.pdf"));
    assert_contains(&notes, &["n=1", "n=3", "Drawing1", "Drawing3", "Figure1.1.Three."]);
    assert!(!notes.contains("Drawing2") && !notes.contains("square"), "{notes}");
    assert_contains(&deck, &["Drawing2", "Drawing1", "Drawing3", "Atseveralsettings."]);

    // Where the author names none, a deck shows typical settings.
    project.edit("one.md", " print=\"n=1; n=3\"", "");
    project.run(&["build", "--format", "slides"]).succeeds();
    assert_eq!(text_of(&project, "report/slides/one.pdf").matches("Drawing").count(), 4);
}

#[test]
fn an_image_that_cannot_move_computes_no_frames_and_says_so() {
    let project =
        project("[2, 6]", "![Held.](image:a.p){sliders=false}\n\n![Chosen.](image:a.p){sliders=false print=\"n=2\"}");
    assert!(!project.run(&["build", "--strict"]).succeeds().stderr.contains("too many"));
    let page = project.read("report/one.html");
    assert_eq!((films(&page).len(), project.markup("one").matches("Fixed at the printed setting").count()), (0, 2));
}

#[test]
fn settings_without_the_image_are_advised_of_in_every_build_and_refused_for_print() {
    let project = project("[2, 5, 6]", "![A.](image:a.p)");
    for _ in 0..2 {
        let advice = ["one.md:5", "at n = 5: run `a` has no image `p` at this setting", "at n = 6: too many"];
        project.run(&["build", "--strict", "--format", "html"]).exits(0, &advice);
    }
    for (setting, fault) in [("5", "has no image `p`"), ("6", "too many"), ("7", "has no stop at 7")] {
        project.write("one.md", format!("# One\n\n![A.](image:a.p){{print=\"n={setting}\"}}\n"));
        project.run(&["build"]).exits(2, &["one.md:3", fault]);
    }
}
