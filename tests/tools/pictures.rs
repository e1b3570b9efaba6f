//! How wide pictures come out, in a browser and on paper.

use itertools::Itertools;

use crate::programs::{output_of, title_in_chromium};
use crate::support::Scratch;

const BLACK: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" width="900" height="300"><rect width="900" height="300"/></svg>"#;
const PROBE: &str = r#"<style>main { width: 660px !important; }</style><script>
  onload = () => (document.title = [...document.images].map((picture) => picture.width));
</script>"#;

#[test]
fn a_width_in_a_table_is_the_same_as_outside_it_and_yields_to_the_cell() {
    let row = |width: u32| {
        let picture = format!("<img src='black.svg' alt='Black' width='{width}'>");
        format!("| A | B |\n|---|---|\n| {picture} | {picture} |\n\n")
    };
    let chapter = format!("# Pictures\n\n{}{}", row(220), row(660));
    let settings = "title = \"T\"\nchapters = [\"a.md\"]\n";
    let project = Scratch::with(&[("companion.toml", settings), ("a.md", &chapter), ("black.svg", BLACK)]);
    project.run(&["build"]).succeeds();

    let title = title_in_chromium(&(project.read("report/a.html") + PROBE));
    let pixels = title.split(',').map(|width| width.parse::<usize>().unwrap()).collect_vec();
    assert!(matches!(pixels[..], [220, 220, 280..=330, 280..=330]), "{pixels:?}");

    // At one pixel to the millimetre, where the column has 132. Nothing else on the page is pure black.
    output_of(project.root(), "pdftoppm", &["-gray", "-r", "25.4", "-singlefile", "report/a.pdf", "page"]);
    let page = std::fs::read(project.path("page.pgm")).unwrap();
    let black = page.split(|&grey| grey > 0).map(<[u8]>::len).filter(|&run| run > 10).collect_vec();
    assert!(matches!(black[..], [43..=45, 43..=45, .., 58..=66, 58..=66]), "{black:?}");
}

#[test]
fn a_picture_that_cannot_be_shown_is_an_error_at_its_line() {
    let settings = "title = \"T\"\nchapters = [\"a.md\"]\n";
    let project = Scratch::with(&[("companion.toml", settings), ("a.md", "# Pictures\n\n![Red.](ink.jpg)\n")]);
    project.write("ink.jpg", include_bytes!("cmyk.jpg"));
    project.run(&["build", "--format", "html"]).succeeds();
    project.run(&["build"]).exits(2, &["this JPEG is in CMYK", "a.md:3:9"]);

    project.write("plot.pdf", include_bytes!("../lectures/beamer.pdf"));
    project.edit("a.md", "ink.jpg", "plot.pdf");
    project.run(&["build"]).exits(2, &["a.md:3:9", "pdftocairo -svg"]);
}

#[test]
fn what_the_pdf_cannot_show_of_an_svg_earns_a_warning_at_its_line() {
    let table = "<switch><foreignObject><table><tr><td>1</td></tr></table></foreignObject><text>1</text></switch>";
    let svg = BLACK.replace("<rect", &format!("{table}<rect fill='oklch(0.5 0.1 20)'"));
    let settings = "title = \"T\"\nchapters = [\"a.md\"]\n";
    let project = Scratch::with(&[("companion.toml", settings), ("a.md", "# A\n\n![B.](b.svg)\n"), ("b.svg", &svg)]);
    for _cold_then_cached in 0..2 {
        project.run(&["build"]).exits(0, &["the colour `oklch(0.5 0.1 20)`", "foreign object", "a.md:3:7"]);
    }
}
