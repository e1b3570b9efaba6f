//! The embedded fonts and the sample formulas in a real browser.

use itertools::Itertools;

use crate::programs::title_in_chromium;
use crate::support::Scratch;

/// Puts in the title: each font's state; the formulas that take no room; how many times taller a stretched bracket is
/// than a plain one; and whether a long inline formula stays inside a phone's width.
const PROBE: &str = r#"<script>
  Promise.allSettled([...document.fonts].map((font) => font.load())).then(() => {
    const box = (element) => element.getBoundingClientRect();
    const formulas = [...document.querySelectorAll("math")];
    const brackets = [...document.querySelectorAll("mo")].filter((sign) => sign.textContent === "(").map((sign) => box(sign).height);
    const long = document.querySelector("math.long");
    long.closest("p").style.width = "300px";
    document.title = [
      [...document.fonts].map((font) => font.status),
      formulas.filter((formula) => box(formula).height < 5).length,
      Math.max(...brackets) > 3 * Math.min(...brackets),
      box(long).width <= 300,
    ].join(";");
  });
</script>"#;

#[test]
fn the_fonts_load_and_the_samples_are_laid_out() {
    let samples = [include_str!("../formulas/hard.txt"), include_str!("../formulas/ordinary.txt")];
    let displays = samples.into_iter().flat_map(str::lines).filter(|latex| !latex.contains('«'));
    let long = ["a_1"; 30].join(" + ");
    let chapter =
        format!("# Samples\n\nA sum ${long}$.\n\n{}", displays.map(|latex| format!("$${latex}$$\n\n")).join(""));
    let project = Scratch::with(&[("companion.toml", "title = \"T\"\nchapters = [\"a.md\"]\n"), ("a.md", &chapter)]);
    project.run(&["build"]).succeeds();
    let title = title_in_chromium(&(project.read("report/a.html") + PROBE));
    assert_eq!(title, "loaded,loaded,loaded,loaded;0;true;true");
}
