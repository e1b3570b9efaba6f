//! The labels of draw.io, which are HTML, as SVG text. The file's own stand-ins for them are cut short.

use std::fmt::Write;

use html_escape::{encode_double_quoted_attribute, encode_text};
use roxmltree::{Document, Node};

use super::Edit;
use crate::fonts::{self, Face};

const LINE_HEIGHT: f64 = 1.2;
/// Lines break about where they do in the browser, whose sans-serif type is so much wider than ours.
const WIDENING: f64 = 1.1;
const DEEPEST_NESTING: usize = 40;

pub fn edits(svg: &Document) -> Vec<Edit> {
    let edit = |node: Node| {
        let is_switch = node.has_tag_name("switch");
        let first = if is_switch { node.first_element_child()? } else { node };
        let replacement = match first.tag_name().name() {
            // A browser shows this empty group, where others show "Text is not SVG".
            "g" if is_switch && !first.has_children() && first.has_attribute("requiredFeatures") => String::new(),
            "foreignObject" => match first.next_sibling_element().filter(|it| is_switch && it.has_tag_name("image")) {
                Some(photograph) => svg.input_text().get(photograph.range())?.to_owned(),
                None => label(first.first_element_child()?)?,
            },
            _ => return None,
        };
        Some((node.range(), replacement))
    };
    svg.descendants().filter_map(edit).collect()
}

fn property<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut declarations = node.attribute("style")?.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
    declarations.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

fn pixels(node: Node, name: &str) -> Option<f64> {
    property(node, name)?.strip_suffix("px")?.parse().ok()
}

#[derive(Clone, Copy)]
struct Look<'a> {
    size: f64,
    colour: &'a str,
    background: Option<&'a str>,
    is_bold: bool,
    is_italic: bool,
    is_underlined: bool,
    /// `sub`, `super` or `baseline`.
    shift: &'a str,
    wraps: bool,
}

impl<'a> Look<'a> {
    /// `None` for an element that text alone cannot show, such as a table or a formula.
    fn inside(mut self, element: Node<'a, '_>) -> Option<Self> {
        match element.tag_name().name() {
            "b" | "strong" => self.is_bold = true,
            "h1" => (self.is_bold, self.size) = (true, 2.0 * self.size),
            "i" | "em" => self.is_italic = true,
            "u" => self.is_underlined = true,
            "sub" => (self.shift, self.size) = ("sub", 0.8 * self.size),
            "sup" => (self.shift, self.size) = ("super", 0.8 * self.size),
            "div" | "p" | "br" | "span" | "font" | "a" => {}
            _ => return None,
        }
        let of = |name| property(element, name);
        Some(Self {
            size: pixels(element, "font-size").unwrap_or(self.size),
            colour: of("color").or(element.attribute("color")).unwrap_or(self.colour),
            background: of("background-color").filter(|it| it.starts_with(['#', 'r'])).or(self.background),
            is_bold: of("font-weight").map_or(self.is_bold, |weight| ["bold", "600", "700"].contains(&weight)),
            is_italic: of("font-style").map_or(self.is_italic, |style| style == "italic"),
            is_underlined: of("text-decoration").map_or(self.is_underlined, |line| line == "underline"),
            wraps: of("white-space").map_or(self.wraps, |space| space != "nowrap"),
            ..self
        })
    }
}

/// Words, each with the space after it.
type Line<'a> = Vec<(String, Look<'a>)>;

fn width(line: &[(String, Look)]) -> f64 {
    let face = |look: &Look| if look.is_bold { Face::Bold } else { Face::Regular };
    line.iter().map(|(word, look)| look.size * fonts::width(word, face(look))).sum()
}

struct Lines<'a> {
    room: f64,
    full: Vec<Line<'a>>,
    last: Line<'a>,
}

impl<'a> Lines<'a> {
    fn end_line(&mut self) {
        if let Some((word, _)) = self.last.last_mut() {
            word.truncate(word.trim_end().len());
            self.full.push(std::mem::take(&mut self.last));
        }
    }

    fn add_word(&mut self, word: &str, look: Look<'a>) {
        let after_space = self.last.last().is_none_or(|(word, _)| word.ends_with(' '));
        let needed = || width(&self.last) + width(&[(word.trim_end().to_owned(), look)]);
        if word == " " && after_space {
            return;
        }
        if look.wraps && after_space && WIDENING * needed() > self.room {
            self.end_line();
        }
        self.last.push((word.to_owned(), look));
    }

    fn add(&mut self, node: Node<'a, '_>, look: Look<'a>, depth: usize) -> Option<()> {
        if !node.is_element() {
            let text = node.text().filter(|_| node.is_text()).unwrap_or_default().replace(['\n', '\t'], " ");
            text.split_inclusive(' ').for_each(|word| self.add_word(word, look));
            return Some(());
        }
        let look = look.inside(node).filter(|_| depth < DEEPEST_NESTING)?;
        if node.has_tag_name("br") {
            self.last.push((String::new(), look));
        }
        let is_block = ["div", "p", "h1", "br"].contains(&node.tag_name().name());
        if is_block {
            self.end_line();
        }
        node.children().try_for_each(|child| self.add(child, look, depth + 1))?;
        if is_block {
            self.end_line();
        }
        Some(())
    }
}

/// `frame` is a flex box one pixel high, which holds the words at its start, its middle or its end in each direction.
fn label(frame: Node) -> Option<String> {
    let (left, top, room) = (pixels(frame, "margin-left")?, pixels(frame, "padding-top")?, pixels(frame, "width")?);
    let side = |name| match property(frame, name)?.rsplit([' ', '-']).next()? {
        "start" => Some((0.0, "start")),
        "center" => Some((0.5, "middle")),
        "end" => Some((1.0, "end")),
        _ => None,
    };
    let ((across, anchor), (down, _)) = (side("justify-content")?, side("align-items")?);
    let plain = Look {
        size: 12.0,
        colour: "#000",
        background: None,
        is_bold: false,
        is_italic: false,
        is_underlined: false,
        shift: "baseline",
        wraps: true,
    };
    let mut lines = Lines { room, full: Vec::new(), last: Vec::new() };
    lines.add(frame, plain, 0)?;

    let height = |line: &Line| LINE_HEIGHT * line.iter().map(|(_, look)| look.size).fold(0.0, f64::max);
    let (x, mut y) = (left + across * room, top - down * lines.full.iter().map(height).sum::<f64>());
    let mut svg = String::from("<g xml:space=\"preserve\" stroke=\"none\">");
    for line in &lines.full {
        let (width, height) = (width(line), height(line));
        if let Some(fill) = line[0].1.background.map(encode_double_quoted_attribute) {
            let x = x - across * width;
            let _ =
                write!(svg, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#);
        }
        let words: String = line.iter().map(|(word, look)| span(word, look)).collect();
        let _ = write!(svg, r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}">{words}</text>"#, y + 0.78 * height);
        y += height;
    }
    Some(svg + "</g>")
}

fn span(word: &str, look: &Look) -> String {
    let flags = [
        (look.is_bold, r#" font-weight="bold""#),
        (look.is_italic, r#" font-style="italic""#),
        (look.is_underlined, r#" text-decoration="underline""#),
    ];
    format!(
        r#"<tspan font-size="{}" fill="{}" baseline-shift="{}"{}>{}</tspan>"#,
        look.size,
        encode_double_quoted_attribute(look.colour),
        look.shift,
        flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| *flag).collect::<String>(),
        encode_text(word)
    )
}
