use itertools::Itertools;

use super::*;

fn printed(body: &str) -> String {
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>"#);
    String::from_utf8(printable(svg.as_bytes()).into_owned()).unwrap()
}

fn fill(sheet: &str, fill: &str) -> String {
    let svg = printed(&format!(r#"<style>{sheet}</style><rect fill="{fill}"/>"#));
    let svg = parse_svg(svg.as_bytes()).unwrap();
    unprintable_colour(&svg).map_or_else(
        || svg.root_element().last_element_child().unwrap().attribute("fill").unwrap().to_owned(),
        |colour| format!("cannot print {colour}"),
    )
}

fn label(html: &str) -> String {
    let frame =
        "align-items: unsafe center; justify-content: unsafe center; width: 90px; padding-top: 9px; margin-left: 1px";
    printed(&format!(
        r#"<switch><foreignObject><div style="{frame}">{html}</div></foreignObject><text>Cut...</text></switch>"#
    ))
}

fn lines(svg: &str) -> Vec<String> {
    let svg = parse_svg(svg.as_bytes()).unwrap();
    let lines = svg.descendants().filter(|node| node.has_tag_name("text"));
    lines.map(|line| line.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()).join("")).collect()
}

#[test]
fn colours_are_those_of_a_light_page() {
    assert_eq!(fill("", "light-dark(rgb(1, 2, 3), var(--dark, #121212))"), "rgb(1, 2, 3)");
    assert_eq!(fill("", "var(--absent, light-dark(red, blue))"), "red");
    let themed = "@media (prefers-color-scheme: dark) { :root { --ink: white } } :root { --ink: navy; }";
    assert_eq!(fill(themed, "var(--ink, red)"), "navy");
    assert_eq!(fill("<![CDATA[ g > a { --ink: navy; fill: var(--ink) } ]]>", "var(--ink)"), "navy");
    assert_eq!(lines(&printed("<text>var(--x, y)</text>")), ["var(--x, y)"]);
}

#[test]
fn a_colour_that_cannot_be_settled_is_named() {
    assert_eq!(fill(".a { --ink: red } .b { --ink: blue }", "var(--ink)"), "cannot print var(--ink)");
    assert_eq!(fill("", "oklch(0.5 0.1 20)"), "cannot print oklch(0.5 0.1 20)");
    assert!(fill("a { --x: var(--x) var(--x) }", "var(--x)").starts_with("cannot print var(--x)"));
    assert_eq!(fill("", "light-dark(red"), "red");
}

#[test]
fn a_label_keeps_all_its_words_and_wraps_in_its_box() {
    let svg = label("<div>Compute the <b>gradient</b> &lt; y<br/><br/>H<sub>2</sub>O</div>");
    assert_eq!(lines(&svg), ["Compute the", "gradient < y", "", "H2O"]);
    assert!(!svg.contains("foreignObject"));
    assert_eq!(lines(&label(r#"<div style="white-space: nowrap">one two three four five six</div>"#)).len(), 1);
}

#[test]
fn a_label_that_is_more_than_text_is_left_for_typst_to_warn_of() {
    assert!(label("<table><tr><td>1</td></tr></table>").contains("<foreignObject"));
}
