//! The tree as MathML Core, to be styled by `templates/theme/math.css`.
//!
//! Every space is written out, because browsers' own spacing differs from TeX's and ignores italic corrections.

use html_escape::encode_text;

use super::{Em, estimate, hexadecimal};
use crate::fonts::{self, Glyph};
use crate::math::spacing::{self, Placed};
use crate::math::tree::{self, Align, Atom, Class, Look, Mark, Node, Scripts, Style, TextFamily, TextStyle};
use crate::math::{alphabet, symbols};

/// An inline formula wider than this, in em, may break across lines.
const WIDEST_UNBROKEN: f64 = 7.0;

/// Smaller corrections, in em, do not show.
pub(super) const VISIBLE: f64 = 0.02;

pub fn formula(row: &[Atom], style: Style) -> String {
    let mut writer = Writer::default();
    let placed = spacing::place(row, style);
    if style == Style::Display {
        let class = if tree::whole_table(row).is_some_and(tree::Table::is_tagged) { r#" class="tagged""# } else { "" };
        writer.element("math", &format!(r#" display="block"{class}"#), |writer| writer.atoms(&placed, 0..row.len()));
    } else if row.len() < 3 || estimate::width(row, style) <= WIDEST_UNBROKEN {
        writer.element("math", "", |writer| writer.atoms(&placed, 0..row.len()));
    } else {
        writer.element("math", r#" class="long""#, |writer| {
            let mut start = 0;
            for end in (1..=row.len()).filter(|&end| end == row.len() || spacing::may_break_after(&placed, end - 1)) {
                writer.element("mrow", "", |writer| writer.atoms(&placed, start..end));
                start = end;
            }
        });
    }
    writer.markup
}

/// The metrics of an atom that is one letter, perhaps under an accent.
pub(super) fn letter_glyph(atom: &Atom) -> Option<Glyph> {
    match &atom.node {
        Node::Letter(c) => fonts::math_glyph(alphabet::italic(*c)),
        Node::Symbol(text) => text.chars().next().filter(|c| c.is_alphabetic()).and_then(fonts::math_glyph),
        Node::Group(row) | Node::Marked(Mark::Accent(_), row) if row.len() == 1 => letter_glyph(&row[0]),
        _ => None,
    }
}

fn italic_correction(atom: &Atom) -> f64 {
    letter_glyph(atom).map(|glyph| glyph.italic_correction).filter(|&correction| correction >= VISIBLE).unwrap_or(0.0)
}

/// TeX puts the scripts of every single character at the same heights, but a browser follows the character's ink.
/// These attributes hide the ink that would push them away.
fn trimmed(base: &Atom, below: bool, above: bool) -> Option<&'static str> {
    let (is_deep, is_tall) = match &base.node {
        Node::Letter(c) => ("fgjpqyQβγζημξρϱφϕχψ".contains(*c), false),
        Node::Symbol(_) => (true, letter_glyph(base).is_none()),
        Node::Marked(Mark::Accent(_), _) if letter_glyph(base).is_some() => (true, true),
        _ => (false, false),
    };
    match (below && is_deep, above && is_tall) {
        (true, true) => Some(r#" height="0.66em" depth="0""#),
        (true, false) => Some(r#" depth="0""#),
        (false, true) => Some(r#" height="0.66em""#),
        (false, false) => None,
    }
}

/// Whether the atom is written as a bare `<mo>`, which carries the spaces on both its sides.
fn is_operator(atom: &Atom) -> bool {
    atom.look == Look::default() && matches!(&atom.node, Node::Symbol(_) if atom.class != Class::Ordinary)
}

pub(super) fn style_attributes(style: Style) -> &'static str {
    match style {
        Style::Display => r#" displaystyle="true" scriptlevel="0""#,
        Style::Text => r#" displaystyle="false" scriptlevel="0""#,
        Style::Script => r#" displaystyle="false" scriptlevel="1""#,
        Style::ScriptScript => r#" displaystyle="false" scriptlevel="2""#,
    }
}

#[derive(Default)]
pub(super) struct Writer {
    markup: String,
    /// About how high the innermost `\left…\right` is.
    pub(super) fence_height: f64,
}

impl Writer {
    pub(super) fn element(&mut self, name: &str, attributes: &str, content: impl FnOnce(&mut Self)) {
        self.markup.extend(["<", name, attributes, ">"]);
        content(self);
        self.markup.extend(["</", name, ">"]);
    }

    pub(super) fn leaf(&mut self, name: &str, attributes: &str, text: &str) {
        self.element(name, attributes, |writer| writer.markup += &encode_text(text));
    }

    pub(super) fn operator(&mut self, attributes: &str, c: char) {
        self.leaf("mo", &format!(r#" lspace="0" rspace="0"{attributes}"#), &c.to_string());
    }

    fn space(&mut self, width: f64) {
        if width > 0.0 {
            self.leaf("mspace", &format!(r#" width="{}""#, Em(width)), "");
        } else if width < 0.0 {
            self.leaf("mspace", &format!(r#" style="margin-left:{}""#, Em(width)), "");
        }
    }

    /// Writes the atoms of `row` with no element around them.
    pub(super) fn contents(&mut self, row: &[Atom], style: Style) {
        self.atoms(&spacing::place(row, style), 0..row.len());
    }

    /// Writes `row` as exactly one element.
    pub(super) fn row(&mut self, row: &[Atom], style: Style) {
        match row {
            // Firefox sets a bare `<mtext>` at full size when it is a script.
            [only] if italic_correction(only) == 0.0 && !matches!(only.node, Node::Space(_) | Node::Text(..)) => {
                self.contents(row, style)
            }
            _ => self.element("mrow", "", |writer| writer.contents(row, style)),
        }
    }

    /// Writes the atoms in `range`, each with the space after it, unless an `<mo>` there takes that space.
    pub(super) fn atoms(&mut self, row: &[Placed<'_>], range: std::ops::Range<usize>) {
        let mut owed = 0.0;
        for index in range {
            let Placed { atom, style, .. } = row[index];
            let after = row.get(index + 1).map_or(0.0, |next| next.gap_before);
            if let (true, Node::Symbol(text)) = (is_operator(atom), &atom.node) {
                let length = |width: f64| if width == 0.0 { "0".to_owned() } else { Em(width).to_string() };
                let fixed = if text.is_ascii() && !text.contains(['(', ')', '[', ']', '{', '}', '|']) {
                    ""
                } else {
                    r#" stretchy="false""#
                };
                self.leaf("mo", &format!(r#" lspace="{}" rspace="{}"{fixed}"#, length(owed), length(after)), text);
                owed = 0.0;
            } else {
                self.space(owed);
                self.atom(atom, style);
                owed = italic_correction(atom) + after;
            }
        }
        self.space(owed);
    }

    /// Writes exactly one element, with no italic correction after it.
    fn atom(&mut self, atom: &Atom, style: Style) {
        let Look { colour, style: switched, scale, heavy } = atom.look;
        if atom.look == Look::default() {
            return self.node(atom, style);
        }
        let mut attributes = switched.map_or("", style_attributes).to_owned();
        let classes = [colour.map(|_| "tinted"), heavy.then_some("heavy")].into_iter().flatten().collect::<Vec<_>>();
        if !classes.is_empty() {
            attributes += &format!(r#" class="{}""#, classes.join(" "));
        }
        let tint = colour.map(|colour| format!("--tint:#{}", hexadecimal(colour)));
        let css: Vec<_> = tint.into_iter().chain(scale.map(|scale| format!("font-size:{}", Em(scale)))).collect();
        if !css.is_empty() {
            attributes += &format!(r#" style="{}""#, css.join(";"));
        }
        self.element("mrow", &attributes, |writer| writer.node(atom, switched.unwrap_or(style)));
    }

    /// As `row`, for a base: its italic correction is left to the caller.
    pub(super) fn base(&mut self, row: &[Atom], style: Style) {
        match row {
            [only] if letter_glyph(only).is_some() => self.atom(only, style),
            _ => self.element("mrow", "", |writer| writer.contents(row, style)),
        }
    }

    fn node(&mut self, atom: &Atom, style: Style) {
        match &atom.node {
            Node::Letter(c) => self.leaf("mi", "", &c.to_string()),
            Node::Symbol(text) if text == "′" => self.prime(),
            Node::Symbol(text) if atom.class != Class::Ordinary => {
                self.leaf("mo", r#" lspace="0" rspace="0" stretchy="false""#, text)
            }
            Node::Symbol(text) | Node::Word(text) => {
                let would_slant = matches!(text.chars().collect::<Vec<_>>()[..], [c] if alphabet::italic(c) != c);
                self.leaf("mi", if would_slant { r#" mathvariant="normal""# } else { "" }, text);
            }
            Node::Number(digits) => self.leaf("mn", "", digits),
            Node::Text(text, style) => self.text(text, *style),
            Node::Reference(_, style) => self.text(tree::UNRESOLVED, *style),
            Node::Large(c) => self.operator(r#" movablelimits="false""#, *c),
            Node::Big(c, height) => self.big(*c, *height),
            Node::Middle(c) => self.delimiter(*c, self.fence_height, ""),
            Node::Extensible(c) => self.operator(r#" stretchy="true" class="wide""#, *c),
            Node::Space(width) => self.space(*width),
            Node::Group(row) => self.base(row, style),
            Node::Computed(id, row) => {
                let attributes = format!(r#" class="value" data-value="{id}" tabindex="0""#);
                self.element("mrow", &attributes, |writer| writer.contents(row, style));
            }
            Node::Scripts(scripts) => self.scripts(scripts, style),
            Node::Fraction { numerator, denominator, rule, align } => {
                self.element("mfrac", if *rule { "" } else { r#" linethickness="0""# }, |writer| {
                    let numerator = |writer: &mut Self| writer.row(numerator, style.of_fraction_parts());
                    match align {
                        Align::Centre => numerator(writer),
                        Align::Left => writer.element("mrow", r#" class="numerator-left""#, numerator),
                        Align::Right => writer.element("mrow", r#" class="numerator-right""#, numerator),
                    }
                    writer.row(denominator, style.of_fraction_parts());
                });
            }
            Node::Choice(rows) => self.base(&rows[style as usize], style),
            Node::Rule { width, height, rise } => {
                let size = format!(r#" class="ink" width="{}" height="{}""#, Em(*width), Em(*height));
                self.raised(*rise, *height, 0.0, |writer| writer.leaf("mspace", &size, ""));
            }
            Node::Root { index, body } => self.root(index.as_deref(), body, style),
            Node::Fenced { open, body, close } => self.fenced(*open, body, *close, style),
            Node::Marked(mark, body) => self.marked(*mark, body, style),
            Node::Enclosed(enclosure, body) => self.enclosed(*enclosure, body, style),
            Node::Table(table) => self.table(table),
        }
    }

    fn text(&mut self, text: &str, style: TextStyle) {
        let family = match style.family {
            TextFamily::Serif | TextFamily::Sans => None,
            TextFamily::SmallCaps => Some("small-caps"),
            TextFamily::Mono => Some("mono"),
        };
        let classes: Vec<_> =
            [style.bold.then_some("heavy"), style.italic.then_some("slanted"), family].into_iter().flatten().collect();
        let attributes = if classes.is_empty() { String::new() } else { format!(r#" class="{}""#, classes.join(" ")) };
        // Browsers drop ordinary spaces at either end, and merge those in a run.
        let is_fragile = text.trim() != text || text.contains("  ");
        self.leaf("mtext", &attributes, &if is_fragile { text.replace(' ', "\u{a0}") } else { text.to_owned() });
    }

    fn scripts(&mut self, Scripts { base, below, above, limits }: &Scripts, style: Style) {
        let stacked = limits.apply_in(style);
        let names = if stacked { ["munder", "mover", "munderover"] } else { ["msub", "msup", "msubsup"] };
        let name = names[usize::from(above.is_some()) + usize::from(above.is_some() && below.is_some())];
        let lean = if stacked { 0.0 } else { italic_correction(base) };
        let is_integral = !stacked && matches!(base.node, Node::Large(c) if symbols::is_integral(c));
        self.element(name, if is_integral { r#" class="integral""# } else { "" }, |writer| {
            match base.node {
                _ if !stacked && let Some(trim) = trimmed(base, below.is_some(), above.is_some()) => {
                    writer.element("mpadded", trim, |writer| writer.atom(base, style));
                }
                Node::Space(_) => writer.leaf("mrow", "", ""),
                _ => writer.atom(base, style),
            }
            below.iter().for_each(|below| writer.row(below, style.of_scripts()));
            match above {
                Some(above) if lean > 0.0 => writer.element("mrow", "", |writer| {
                    writer.space(lean / 0.7);
                    writer.contents(above, style.of_scripts());
                }),
                Some(above) => writer.row(above, style.of_scripts()),
                None => {}
            }
        });
    }
}
