//! The tree as Typst math, which calls the functions of `prelude.typ`.
//!
//! Characters are written as escapes and nothing is separated by white space, so no text can become Typst syntax.
//! Functions are named in full, so a theme is free to define `accent` or `root` for itself.
//! Every symbol is made ordinary and every space is written out, so the spacing is the same as in the page.

use std::fmt::Write;

use itertools::Itertools;

use super::{Em, hexadecimal};
use crate::math::alphabet;
use crate::math::spacing::{self, MEDIUM, Placed, THICK};
use crate::math::tree::{
    Align, Atom, Class, Enclosure, Frame, Level, Mark, Node, Rule, Scripts, Style, Table, TextFamily, TextStyle,
    UNRESOLVED,
};

/// A formula as short as `1/(1 - \beta)` reads badly across two lines.
const MOST_ATOMS_KEPT_TOGETHER: usize = 8;

/// The most characters in one string. Typst's time grows as the square of a string's length, and PDF/A limits it.
const LONGEST_STRING: usize = 250;

pub fn formula(row: &[Atom], style: Style) -> String {
    if style == Style::Display || row.len() <= MOST_ATOMS_KEPT_TOGETHER {
        return self::row(row, style);
    }
    // Typst breaks a line only after a sign whose class it knows, and then it adds the usual spaces itself.
    let placed = spacing::place(row, style);
    let breaks = |index: usize| {
        let usual = if placed[index].class == Class::Relation { THICK } else { MEDIUM };
        spacing::may_break_after(&placed, index)
            && [&placed[index], &placed[index + 1]].iter().all(|it| it.gap_before == usual)
            && !matches!(placed[index - 1].atom.node, Node::Space(_))
    };
    let mut out = String::new();
    for (index, it) in placed.iter().enumerate() {
        if breaks(index) {
            let class = if it.class == Class::Relation { "relation" } else { "binary" };
            out += &format!("std.math.class(\"{class}\",{})", atom(it.atom, it.style));
        } else {
            out += &gap(if index > 0 && breaks(index - 1) { 0.0 } else { it.gap_before });
            out += &ordinary(it.atom, it.style);
        }
    }
    or_blank(out)
}

fn or_blank(source: String) -> String {
    if source.is_empty() { "texBlank()".to_owned() } else { source }
}

fn gap(width: f64) -> String {
    if width == 0.0 { String::new() } else { format!("#std.h({})", Em(width)) }
}

fn row(row: &[Atom], style: Style) -> String {
    or_blank(atoms(&spacing::place(row, style)))
}

fn atoms(row: &[Placed<'_>]) -> String {
    row.iter().map(|it| gap(it.gap_before) + &ordinary(it.atom, it.style)).collect()
}

/// The atom, hiding from Typst any class that would make it add spaces.
fn ordinary(it: &Atom, style: Style) -> String {
    match &it.node {
        Node::Letter(_)
        | Node::Space(_)
        | Node::Group(_)
        | Node::Computed(..)
        | Node::Fraction { .. }
        | Node::Root { .. } => atom(it, style),
        Node::Middle(_) => atom(it, style),
        Node::Large(_) => format!("texLarge({})", atom(it, style)),
        _ => format!("texOrd({})", atom(it, style)),
    }
}

fn atom(atom: &Atom, style: Style) -> String {
    let mut source = or_blank(node(&atom.node, atom.look.style.unwrap_or(style)));
    if let Some(style) = atom.look.style {
        source = styled(style, &source);
    }
    if let Some(colour) = atom.look.colour {
        source = format!("texTinted(#\"{}\",{source})", hexadecimal(colour));
    }
    if let Some(scale) = atom.look.scale {
        source = format!("texScaled(#{},{source})", Em(scale));
    }
    if atom.look.heavy { format!("texHeavy({source})") } else { source }
}

fn styled(style: Style, source: &str) -> String {
    let function = match style {
        Style::Display => "display",
        Style::Text => "inline",
        Style::Script => "script",
        Style::ScriptScript => "sscript",
    };
    format!("std.math.{function}({source},cramped:#false)")
}

fn escaped(c: char) -> String {
    format!("\\u{{{:x}}}", u32::from(c))
}

fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        if c.is_ascii_alphanumeric() || c == ' ' || c == '.' {
            literal.push(c);
        } else {
            literal += &escaped(c);
        }
    }
    literal + "\""
}

fn node(node: &Node, style: Style) -> String {
    match node {
        Node::Letter(c) => escaped(alphabet::italic(*c)),
        Node::Symbol(text) => match text.chars().exactly_one() {
            Ok(c) if alphabet::italic(c) != c => format!("std.math.upright({})", escaped(c)),
            Ok(c) => escaped(c),
            Err(_) => format!("#std.symbol({})", string(text)),
        },
        Node::Number(text) | Node::Word(text) => in_pieces(text, |text| format!("std.math.upright({})", string(text))),
        Node::Text(text, style) => in_pieces(text, |text| words(text, *style)),
        Node::Reference(_, style) => words(UNRESOLVED, *style),
        Node::Large(c) => escaped(*c),
        Node::Big(c, height) => format!("texSized({},#{})", escaped(*c), Em(*height)),
        Node::Middle(c) => format!("texOrd(std.math.mid({}))", escaped(*c)),
        Node::Extensible(c) => format!("std.math.stretch({})", escaped(*c)),
        Node::Space(width) => gap(*width),
        Node::Group(body) | Node::Computed(_, body) => row(body, style),
        Node::Scripts(scripts) => attached(scripts, style),
        Node::Fraction { numerator, denominator, rule, align } => {
            let [numerator, denominator] = [numerator, denominator].map(|part| row(part, style.of_fraction_parts()));
            match align {
                Align::Centre => {
                    format!("{}({numerator},{denominator})", if *rule { "std.math.frac" } else { "texAtop" })
                }
                side => format!("texSidedFraction(#std.{},{numerator},{denominator})", alignment(*side)),
            }
        }
        Node::Choice(rows) => row(&rows[style as usize], style),
        Node::Rule { width, height, rise } => format!("#texRule({},{},{})", Em(*width), Em(*height), Em(*rise)),
        Node::Root { index: None, body } => format!("std.math.sqrt({})", row(body, style)),
        Node::Root { index: Some(index), body } => {
            format!("std.math.root({},{})", row(index, Style::ScriptScript), row(body, style))
        }
        Node::Fenced { open: Some('('), body, close: Some(')') }
            if let [Atom { node: Node::Fraction { numerator, denominator, rule: false, .. }, .. }] = &body[..] =>
        {
            format!(
                "std.math.binom({},{})",
                row(numerator, style.of_fraction_parts()),
                row(denominator, style.of_fraction_parts())
            )
        }
        Node::Fenced { open, body, close } => {
            let side = |c: &Option<char>, class| {
                c.map_or("texBlank()".to_owned(), |c| format!("std.math.class(\"{class}\",{})", escaped(c)))
            };
            format!(
                "std.math.lr({}{}{})",
                side(open, "opening"),
                atoms(&spacing::place_fenced(body, style)),
                side(close, "closing")
            )
        }
        Node::Marked(mark, body) => marked(*mark, &row(body, style)),
        Node::Enclosed(enclosure, body) => enclosed(*enclosure, &row(body, style), style),
        Node::Table(table) => self::table(table),
    }
}

fn in_pieces(text: &str, write: impl Fn(&str) -> String) -> String {
    if text.chars().count() <= LONGEST_STRING {
        return write(text);
    }
    let pieces = text.chars().chunks(LONGEST_STRING);
    pieces.into_iter().map(|piece| format!("texOrd({})", write(&piece.collect::<String>()))).collect()
}

fn words(text: &str, style: TextStyle) -> String {
    let options = [
        (style.bold, ",weight:\"bold\""),
        (style.italic, ",style:\"italic\""),
        (style.family == TextFamily::SmallCaps, ",features:(\"smcp\",)"),
        (style.family == TextFamily::Mono, ",font:\"DejaVu Sans Mono\",size:0.8em"),
    ];
    format!(
        "#texWords({}{})",
        string(text),
        options.iter().filter(|(applies, _)| *applies).map(|(_, option)| option).join("")
    )
}

fn attached(Scripts { base, below, above, limits }: &Scripts, style: Style) -> String {
    let (placement, lower, upper) = if limits.apply_in(style) { ("limits", "b", "t") } else { ("scripts", "br", "tr") };
    // `attach` would merge the scripts of a base that has its own, unless something stands between them.
    let base =
        if matches!(base.node, Node::Scripts(_)) { ordinary(base, style) + "texBlank()" } else { atom(base, style) };
    let mut source = format!("std.math.attach(std.math.{placement}({base})");
    for (place, script) in [(lower, below), (upper, above)] {
        if let Some(script) = script {
            let _ = write!(source, ",{place}:{}", primes(script).unwrap_or_else(|| row(script, style.of_scripts())));
        }
    }
    source + ")"
}

/// Typst's own primes stand closer than a row of separate ones.
fn primes(script: &[Atom]) -> Option<String> {
    let is_prime = |atom: &Atom| matches!(&atom.node, Node::Symbol(text) if text == "′");
    (script.len() > 1 && script.iter().all(is_prime)).then(|| format!("std.math.primes(#{})", script.len()))
}

fn marked(mark: Mark, body: &str) -> String {
    match mark {
        Mark::Accent(accent) => format!("std.math.accent({body},{},size:#0em,dotless:#false)", escaped(accent)),
        Mark::WideAccent(accent) | Mark::UnderAccent(accent) => {
            format!("std.math.accent({body},{},dotless:#false)", escaped(accent))
        }
        Mark::Overline => format!("std.math.overline({body})"),
        Mark::Underline => format!("std.math.underline({body})"),
        Mark::Over('⎴') => format!("std.math.overbracket({body})"),
        Mark::Under('⎵') => format!("std.math.underbracket({body})"),
        Mark::Over('⏜') => format!("std.math.overparen({body})"),
        Mark::Under('⏝') => format!("std.math.underparen({body})"),
        Mark::Over(_) => format!("std.math.overbrace({body})"),
        Mark::Under(_) => format!("std.math.underbrace({body})"),
    }
}

fn enclosed(enclosure: Enclosure, body: &str, style: Style) -> String {
    match enclosure {
        Enclosure::Strike { rising, falling } => {
            format!("std.math.cancel({body},inverted:#{},cross:#{})", !rising, rising && falling)
        }
        Enclosure::Phantom => format!("#std.hide(${body}$.body)"),
        Enclosure::Frame(Frame::Box) => format!("texBoxed({})", styled(style, body)),
        Enclosure::Frame(Frame::Circle) => format!("texCircled({})", styled(style, body)),
        Enclosure::Frame(Frame::Angle) => format!("texAngled({})", styled(style, body)),
        Enclosure::Frame(Frame::Filled { fill, border }) => {
            let border = border.map_or("none".to_owned(), |border| string(&hexadecimal(border)));
            format!("texFilled(#{},#{border},{})", string(&hexadecimal(fill)), styled(style, body))
        }
        Enclosure::Smash { top, bottom } => format!("texSmashed(#{top},#{bottom},{})", styled(style, body)),
        Enclosure::Raised(rise) => format!("texRaised(#({}),{})", Em(rise), styled(style, body)),
        Enclosure::Mirror => format!("texMirrored({})", styled(style, body)),
        Enclosure::Lap(side) => {
            let overhang = match side {
                Align::Left => 1.0,
                Align::Centre => 0.5,
                Align::Right => 0.0,
            };
            format!("texLapped(#{overhang},{})", styled(style, body))
        }
    }
}

fn alignment(align: Align) -> &'static str {
    match align {
        Align::Left => "left",
        Align::Centre => "center",
        Align::Right => "right",
    }
}

fn table(table: &Table) -> String {
    let array =
        |items: &mut dyn Iterator<Item = String>| format!("({})", items.map(|item| item + ",").collect::<String>());
    let cell = |cell: &[Atom], style: Style| format!("${}$.body", styled(style, &row(cell, style)));
    let columns = array(
        &mut table.columns.iter().map(|column| format!("({},{})", alignment(column.align), Em(column.gap_before))),
    );
    let rows = array(&mut table.rows.iter().map(|row| array(&mut row.cells.iter().map(|it| cell(it, table.style)))));
    let gaps = array(
        &mut table
            .rows
            .iter()
            .map(|row| Em((table.row_gap() + row.extra_gap_after).max(table.row_gap() / 2.0)).to_string()),
    );
    let mut source = format!("#texTabular({columns},{rows},{gaps}");
    if table.style >= Style::Script {
        source += ",small:true";
    }
    match table.level {
        Level::FirstRow => source += ",level:0",
        Level::Middle => {}
        Level::LastRow => source += ",level:-1",
    }
    if table.is_ruled() {
        let spelt = |(edge, rule): (&usize, &Rule)| match rule {
            Rule::Single => format!("({edge},\"single\")"),
            Rule::Double => format!("({edge},\"double\")"),
            Rule::Dashed => format!("({edge},\"dashed\")"),
        };
        let [across, down] =
            [&table.horizontal_rules, &table.vertical_rules].map(|rules| array(&mut rules.iter().map(spelt)));
        source += &format!(",rules:({across},{down})");
    }
    if table.is_tagged() {
        let tags = array(&mut table.rows.iter().map(|row| cell(row.tag.as_deref().unwrap_or_default(), Style::Text)));
        let counted = array(&mut table.rows.iter().map(|row| row.is_counted().to_string()));
        source += &format!(",tags:{tags}.zip({counted})");
    }
    if table.rows.iter().any(|row| row.anchor.is_some()) {
        let anchors = array(&mut table.rows.iter().map(|row| row.anchor.as_deref().map_or("none".to_owned(), string)));
        source += &format!(",anchors:{anchors}");
    }
    source + ")"
}
