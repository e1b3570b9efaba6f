//! `sliders` on a cell, and ipywidgets' `interact`.

use serde_json::Value;

use crate::cells::{HTML, cell, project};
use crate::support::{Scratch, assert_contains};

/// The frames of each cell that has any, with their markup put together under `text`.
pub fn frames(project: &Scratch) -> Vec<Vec<Value>> {
    let unpack = |film: &Value| {
        let with_text = |frame: &Value| {
            let parts = frame["parts"].as_array().unwrap().iter();
            let markup: String =
                parts.map(|part| film["fragments"][part.as_u64().unwrap() as usize].as_str().unwrap()).collect();
            let mut frame = frame.clone();
            frame["text"] = crate::notes::html_text(&format!("<main>{markup}</main>")).trim().into();
            frame
        };
        film["frames"].as_array().unwrap().iter().map(with_text).collect()
    };
    crate::notes::films(&project.read("report/one.html")).iter().map(unpack).collect()
}

fn texts(frames: &[Value]) -> Vec<&str> {
    frames.iter().map(|frame| frame["refused"].as_str().or(frame["text"].as_str()).unwrap()).collect()
}

#[test]
fn each_setting_is_a_frame_and_later_cells_see_the_printed_one() {
    let code = "#| label: share\n#| export: [part]\n#| sliders: {n: {from: 0, to: 2}, y: {}}\nn = 1\ny = False\n\
        if n == 2: only_at_two = random.random()\npart = 6 // n\nprint(part, y)";
    let after = cell("print('after', n, part, 'only_at_two' in dir(), random.random() == random.Random(1).random())");
    let project = project(&[cell("import random; random.seed(1)"), cell(code), after].concat(), "");
    project.run(&HTML).exits(0, &["fails at 2 of its 6 settings; at n = 0, y = false: ZeroDivisionError"]);
    let frames = &frames(&project)[0];
    assert_eq!(texts(&frames[2..]), ["6 False", "6 True", "3 False", "3 True"]);
    assert_contains(&frames[5].to_string(), &["companion run run.share --set n=2 --set y=true", ">3<"]);
    assert_contains(&project.markup("one"), &["after 1 6 False True"]);
    project.run(&["run", "share", "--set", "n=3"]).exits(0, &["part  2"]);
}

#[test]
fn a_cell_whose_frames_would_depend_on_their_order_is_refused() {
    for (code, cause) in [
        ("print(random.random())", "another result when it is run again"),
        ("total = total + n; print(total)", "another result when it is run again"),
        ("seen.append(n)", "it changes `seen`"),
        ("if n == 2: seen.append(n)", "it changes `seen`"),
    ] {
        let chapter =
            cell("import random; total = 0; seen = []") + &cell(&format!("#| sliders: {{n: [1, 2]}}\nn = 1\n{code}"));
        project(&chapter, "").run(&HTML).exits(2, &["cannot have sliders", cause, "one.qmd:7:1"]);
    }
}

#[test]
fn widgets_get_controls_with_no_change_to_the_code() {
    let chapter = [
        cell("from ipywidgets import *\nimport random"),
        cell("@interact(a=(0.0, 0.2, 0.1), b=[('One', 1), ('Two', 2)], c=fixed(5))\ndef f(a, b, c): print(a, b, c)"),
        cell("interact_manual(lambda on: on, on=True);"),
        cell("s = IntSlider(1, 1, 2)\ndisplay(HBox([s]), interactive_output(lambda n: print(n * 11), {'n': s}))"),
        cell("interact(lambda n, word: n, n=(0, 1000), word='text');"),
        cell("interact(lambda n: random.random(), n=(0, 3));"),
        cell("print('left at', s.value)"),
    ];
    let project = project(&chapter.concat(), "max_frames = 6");
    project.run(&HTML).exits(0, &["1001 settings are thinned to 6", "other widgets are left out", "gets no controls"]);
    let films = frames(&project);
    assert_eq!(texts(&films[0]), ["0.0 1 5", "0.0 2 5", "0.1 1 5", "0.1 2 5", "0.2 1 5", "0.2 2 5"]);
    assert_eq!([texts(&films[1]), texts(&films[2])], [["False", "True"], ["11", "22"]]);
    assert_eq!(texts(&films[3]), ["0", "200", "500", "600", "800", "1000"]);
    assert_eq!(films.len(), 4);
    assert_contains(&project.markup("one"), &["left at 1", "<span>Two</span>"]);

    project.write("one.qmd", cell("from ipywidgets import interact\ninteract(lambda n: 1 / n, n=(-1, 1));"));
    project.run(&HTML).exits(2, &["ZeroDivisionError", "one.qmd:3:1"]);
}
