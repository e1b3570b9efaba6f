//! What each built-in command means.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::boxes::TextBox;
use super::commands::Infix;
use super::units::Siunitx;
use crate::math::alphabet::Alphabet;
use crate::math::input::{DEFINING_COMMANDS, Input};
use crate::math::spacing::{MEDIUM, THICK, THIN};
use crate::math::tokens::{Token, is_helper};
use crate::math::tree::{Align, Class, Enclosure, Frame, Limits, Mark, Rule, Style, TextFamily};
use crate::math::{MathError, symbols};
use crate::source::closest;

pub const WORD_SPACE: f64 = 1.0 / 3.0;

#[derive(Clone, Copy)]
pub enum Command {
    Symbol(Class, char),
    /// An operator set as its own name, such as `\sin`.
    Function(Limits),
    OperatorName,
    Limits(Limits),
    Class(Class),
    Dots,
    Not,
    Space(f64),
    /// Takes a length.
    Skip,
    Alphabet(Alphabet),
    AlphabetSwitch(Alphabet),
    BoldSymbol,
    Style(Style),
    /// A size of type, relative to the normal one.
    Size(f64),
    Choice,
    /// Math, even among words.
    Math,
    Siunitx(Siunitx),
    Colour,
    ColourSwitch,
    Text(TextChange),
    TextSwitch(TextChange),
    Fraction(Infix, Option<Style>),
    /// A displayed fraction with its numerator to one side.
    SidedFraction(Align),
    GeneralFraction,
    Above,
    Infix(Infix),
    Root,
    Left,
    Middle,
    /// A delimiter of this height.
    Big(Class, f64),
    Mark(Mark),
    Overset,
    Underset,
    Extensible(char),
    Enclose(Enclosure),
    TextBox(TextBox),
    Rule,
    /// A line between the rows of a table.
    RowRule(Rule),
    Begin,
    Tag,
    Label,
    NoNumber,
    Reference {
        brackets: bool,
    },
    Relax,
}

#[derive(Clone, Copy)]
pub enum TextChange {
    Keep,
    Reset,
    Bold,
    Italic,
    Upright,
    Emphasis,
    Family(TextFamily),
}

/// The heights of `\big`, `\Big`, `\bigg` and `\Bigg`.
const BIG: [f64; 4] = [1.2, 1.8, 2.4, 3.0];

/// Names, separated by spaces, and their meaning.
const COMMANDS: &[(&str, Command)] = &[
    (
        "arccos arcsin arctan arg cos cosh cot coth csc deg dim erf erfc exp hom ker lg ln log sec sin sinh tan tanh",
        Command::Function(Limits::Never),
    ),
    ("det gcd inf lim max min Pr sup", Command::Function(Limits::InDisplay)),
    ("operatorname", Command::OperatorName),
    ("limits", Command::Limits(Limits::Always)),
    ("nolimits", Command::Limits(Limits::Never)),
    ("displaylimits", Command::Limits(Limits::InDisplay)),
    ("mathord", Command::Class(Class::Ordinary)),
    ("mathop", Command::Class(Class::Operator)),
    ("mathbin", Command::Class(Class::Binary)),
    ("mathrel", Command::Class(Class::Relation)),
    ("mathopen", Command::Class(Class::Open)),
    ("mathclose", Command::Class(Class::Close)),
    ("mathpunct", Command::Class(Class::Punctuation)),
    ("mathinner", Command::Class(Class::Inner)),
    ("dots", Command::Dots),
    ("not", Command::Not),
    (", thinspace", Command::Space(THIN)),
    (": > medspace", Command::Space(MEDIUM)),
    ("; thickspace", Command::Space(THICK)),
    ("! negthinspace", Command::Space(-THIN)),
    ("negmedspace", Command::Space(-MEDIUM)),
    ("negthickspace", Command::Space(-THICK)),
    ("space nobreakspace", Command::Space(WORD_SPACE)),
    ("enspace enskip", Command::Space(0.5)),
    ("quad", Command::Space(1.0)),
    ("qquad", Command::Space(2.0)),
    ("hspace mspace hskip mskip kern mkern", Command::Skip),
    ("mathnormal", Command::Alphabet(Alphabet::Normal)),
    ("mathrm mathup", Command::Alphabet(Alphabet::Upright)),
    ("mathit", Command::Alphabet(Alphabet::Italic)),
    ("mathbf bold", Command::Alphabet(Alphabet::Bold)),
    ("mathcal", Command::Alphabet(Alphabet::Calligraphic)),
    ("mathscr", Command::Alphabet(Alphabet::Script)),
    ("mathfrak", Command::Alphabet(Alphabet::Fraktur)),
    ("mathbb mathbbm mathds Bbb", Command::Alphabet(Alphabet::Blackboard)),
    ("mathsf", Command::Alphabet(Alphabet::Sans)),
    ("mathsfit", Command::Alphabet(Alphabet::SansItalic)),
    ("mathtt", Command::Alphabet(Alphabet::Mono)),
    ("rm", Command::AlphabetSwitch(Alphabet::Upright)),
    ("it", Command::AlphabetSwitch(Alphabet::Italic)),
    ("bf", Command::AlphabetSwitch(Alphabet::Bold)),
    ("cal", Command::AlphabetSwitch(Alphabet::Calligraphic)),
    ("sf", Command::AlphabetSwitch(Alphabet::Sans)),
    ("tt", Command::AlphabetSwitch(Alphabet::Mono)),
    ("boldsymbol bm pmb mathbfit symbf", Command::BoldSymbol),
    ("displaystyle", Command::Style(Style::Display)),
    ("textstyle", Command::Style(Style::Text)),
    ("scriptstyle", Command::Style(Style::Script)),
    ("scriptscriptstyle", Command::Style(Style::ScriptScript)),
    ("tiny", Command::Size(0.5)),
    ("scriptsize", Command::Size(0.7)),
    ("footnotesize", Command::Size(0.8)),
    ("small", Command::Size(0.9)),
    ("normalsize", Command::Size(1.0)),
    ("large", Command::Size(1.2)),
    ("Large", Command::Size(1.44)),
    ("LARGE", Command::Size(1.728)),
    ("huge", Command::Size(2.074)),
    ("Huge", Command::Size(2.488)),
    ("mathchoice", Command::Choice),
    ("@math", Command::Math),
    ("@num", Command::Siunitx(Siunitx::Number)),
    ("@si", Command::Siunitx(Siunitx::Unit)),
    ("@SI", Command::Siunitx(Siunitx::Quantity)),
    ("@ang", Command::Siunitx(Siunitx::Angle)),
    ("textcolor mathcolor", Command::Colour),
    ("color", Command::ColourSwitch),
    ("text mbox hbox", Command::Text(TextChange::Keep)),
    ("textnormal textmd", Command::Text(TextChange::Reset)),
    ("textbf", Command::Text(TextChange::Bold)),
    ("textit textsl", Command::Text(TextChange::Italic)),
    ("textup", Command::Text(TextChange::Upright)),
    ("emph", Command::Text(TextChange::Emphasis)),
    ("textrm", Command::Text(TextChange::Family(TextFamily::Serif))),
    ("textsc", Command::Text(TextChange::Family(TextFamily::SmallCaps))),
    ("textsf", Command::Text(TextChange::Family(TextFamily::Sans))),
    ("texttt", Command::Text(TextChange::Family(TextFamily::Mono))),
    ("normalfont", Command::TextSwitch(TextChange::Reset)),
    ("bfseries", Command::TextSwitch(TextChange::Bold)),
    ("itshape", Command::TextSwitch(TextChange::Italic)),
    ("upshape", Command::TextSwitch(TextChange::Upright)),
    ("em", Command::TextSwitch(TextChange::Emphasis)),
    ("@leftfrac", Command::SidedFraction(Align::Left)),
    ("@rightfrac", Command::SidedFraction(Align::Right)),
    ("genfrac", Command::GeneralFraction),
    ("above", Command::Above),
    ("frac", Command::Fraction(Infix::Over, None)),
    ("dfrac", Command::Fraction(Infix::Over, Some(Style::Display))),
    ("tfrac", Command::Fraction(Infix::Over, Some(Style::Text))),
    ("binom", Command::Fraction(Infix::Choose('(', ')'), None)),
    ("dbinom", Command::Fraction(Infix::Choose('(', ')'), Some(Style::Display))),
    ("tbinom", Command::Fraction(Infix::Choose('(', ')'), Some(Style::Text))),
    ("over", Command::Infix(Infix::Over)),
    ("atop", Command::Infix(Infix::Atop)),
    ("choose", Command::Infix(Infix::Choose('(', ')'))),
    ("brack", Command::Infix(Infix::Choose('[', ']'))),
    ("brace", Command::Infix(Infix::Choose('{', '}'))),
    ("sqrt", Command::Root),
    ("left", Command::Left),
    ("middle", Command::Middle),
    ("hat", Command::Mark(Mark::Accent('\u{302}'))),
    ("tilde", Command::Mark(Mark::Accent('\u{303}'))),
    ("bar", Command::Mark(Mark::Accent('\u{304}'))),
    ("breve", Command::Mark(Mark::Accent('\u{306}'))),
    ("check", Command::Mark(Mark::Accent('\u{30c}'))),
    ("acute", Command::Mark(Mark::Accent('\u{301}'))),
    ("grave", Command::Mark(Mark::Accent('\u{300}'))),
    ("mathring", Command::Mark(Mark::Accent('\u{30a}'))),
    ("dot", Command::Mark(Mark::Accent('\u{307}'))),
    ("ddot", Command::Mark(Mark::Accent('\u{308}'))),
    ("dddot", Command::Mark(Mark::Accent('\u{20db}'))),
    ("ddddot", Command::Mark(Mark::Accent('\u{20dc}'))),
    ("vec", Command::Mark(Mark::Accent('\u{20d7}'))),
    ("widehat", Command::Mark(Mark::WideAccent('\u{302}'))),
    ("widetilde", Command::Mark(Mark::WideAccent('\u{303}'))),
    ("widecheck", Command::Mark(Mark::WideAccent('\u{30c}'))),
    ("overrightarrow", Command::Mark(Mark::WideAccent('\u{20d7}'))),
    ("overleftarrow", Command::Mark(Mark::WideAccent('\u{20d6}'))),
    ("overleftrightarrow", Command::Mark(Mark::WideAccent('\u{20e1}'))),
    ("overleftharpoon", Command::Mark(Mark::WideAccent('\u{20d0}'))),
    ("overrightharpoon", Command::Mark(Mark::WideAccent('\u{20d1}'))),
    ("underleftarrow", Command::Mark(Mark::UnderAccent('\u{20ee}'))),
    ("underrightarrow", Command::Mark(Mark::UnderAccent('\u{20ef}'))),
    ("underleftrightarrow", Command::Mark(Mark::UnderAccent('\u{34d}'))),
    ("utilde", Command::Mark(Mark::UnderAccent('\u{330}'))),
    ("overline", Command::Mark(Mark::Overline)),
    ("underline underbar", Command::Mark(Mark::Underline)),
    ("overbrace", Command::Mark(Mark::Over('⏞'))),
    ("underbrace", Command::Mark(Mark::Under('⏟'))),
    ("overbracket", Command::Mark(Mark::Over('⎴'))),
    ("underbracket", Command::Mark(Mark::Under('⎵'))),
    ("overgroup overparen", Command::Mark(Mark::Over('⏜'))),
    ("undergroup underparen", Command::Mark(Mark::Under('⏝'))),
    ("overset", Command::Overset),
    ("underset", Command::Underset),
    ("xrightarrow", Command::Extensible('→')),
    ("xleftarrow", Command::Extensible('←')),
    ("xleftrightarrow", Command::Extensible('↔')),
    ("xRightarrow", Command::Extensible('⇒')),
    ("xLeftarrow", Command::Extensible('⇐')),
    ("xLeftrightarrow", Command::Extensible('⇔')),
    ("xmapsto", Command::Extensible('↦')),
    ("xhookrightarrow", Command::Extensible('↪')),
    ("xrightleftharpoons", Command::Extensible('⇌')),
    ("xhookleftarrow", Command::Extensible('↩')),
    ("xleftrightharpoons", Command::Extensible('⇋')),
    ("xrightharpoonup", Command::Extensible('⇀')),
    ("xrightharpoondown", Command::Extensible('⇁')),
    ("xleftharpoonup", Command::Extensible('↼')),
    ("xleftharpoondown", Command::Extensible('↽')),
    ("xtwoheadrightarrow", Command::Extensible('↠')),
    ("xtwoheadleftarrow", Command::Extensible('↞')),
    ("xtofrom xrightleftarrows", Command::Extensible('⇄')),
    ("xlongequal", Command::Extensible('=')),
    ("boxed", Command::Enclose(Enclosure::Frame(Frame::Box))),
    ("angl", Command::Enclose(Enclosure::Frame(Frame::Angle))),
    ("mathreflectbox", Command::Enclose(Enclosure::Mirror)),
    ("reflectbox", Command::TextBox(TextBox::Plain(Enclosure::Mirror))),
    ("textcircled", Command::TextBox(TextBox::Plain(Enclosure::Frame(Frame::Circle)))),
    ("raisebox", Command::TextBox(TextBox::Raised)),
    ("colorbox", Command::TextBox(TextBox::Coloured { has_border: false })),
    ("fcolorbox", Command::TextBox(TextBox::Coloured { has_border: true })),
    ("rule", Command::Rule),
    ("hline", Command::RowRule(Rule::Single)),
    ("hdashline", Command::RowRule(Rule::Dashed)),
    ("cancel", Command::Enclose(Enclosure::Strike { rising: true, falling: false })),
    ("bcancel", Command::Enclose(Enclosure::Strike { rising: false, falling: true })),
    ("xcancel", Command::Enclose(Enclosure::Strike { rising: true, falling: true })),
    ("phantom", Command::Enclose(Enclosure::Phantom)),
    ("smash", Command::Enclose(Enclosure::Smash { top: true, bottom: true })),
    ("mathllap", Command::Enclose(Enclosure::Lap(Align::Left))),
    ("mathclap", Command::Enclose(Enclosure::Lap(Align::Centre))),
    ("mathrlap", Command::Enclose(Enclosure::Lap(Align::Right))),
    ("begin", Command::Begin),
    ("tag", Command::Tag),
    ("label", Command::Label),
    ("notag nonumber", Command::NoNumber),
    ("ref", Command::Reference { brackets: false }),
    ("eqref", Command::Reference { brackets: true }),
    ("relax", Command::Relax),
];

/// Every command in a fixed order, so that suggestions never vary.
static ALL: LazyLock<Vec<(String, Command)>> = LazyLock::new(|| {
    let listed = COMMANDS.iter().flat_map(|&(names, command)| names.split(' ').map(move |name| (name.into(), command)));
    let symbols = symbols::all().map(|(name, class, c)| (name.into(), Command::Symbol(class, c)));
    let sides = [("", Class::Ordinary), ("l", Class::Open), ("r", Class::Close), ("m", Class::Relation)];
    let big = ["big", "Big", "bigg", "Bigg"]
        .into_iter()
        .zip(BIG)
        .flat_map(|(size, height)| sides.map(|(side, class)| (format!("{size}{side}"), Command::Big(class, height))));
    symbols.chain(listed).chain(big).chain([(" ".into(), Command::Space(WORD_SPACE))]).collect()
});

pub fn command(name: &str) -> Option<Command> {
    static BY_NAME: LazyLock<HashMap<&str, Command>> =
        LazyLock::new(|| ALL.iter().map(|(name, command)| (name.as_str(), *command)).collect());
    BY_NAME.get(name).copied()
}

pub fn is_built_in(name: &str) -> bool {
    command(name).is_some()
}

/// The error for a command that has no meaning here.
pub fn unknown(token: &Token, input: &Input<'_>) -> MathError {
    let name = token.command().unwrap_or_default();
    let unsupported = |hint: &str| token.error(format!("`{token}` is not supported in a formula")).hint(hint);
    match name {
        "autoref" | "cref" | "Cref" => unsupported(r"write `\eqref`"),
        "(" | "[" | "]" => unsupported("brackets need no backslash, and the formula is already open"),
        "intertext" | "shortintertext" => unsupported("end the formula, write the text, and start another"),
        "ce" => unsupported(r"write chemistry with `\mathrm`, as in `\mathrm{H_2O}`"),
        "href" | "url" => unsupported("put the link in the text around the formula"),
        _ => {
            let built_in = ALL.iter().map(|(name, _)| name.as_str()).chain(["right", "end"]).chain(DEFINING_COMMANDS);
            let known = input
                .macro_names()
                .chain(built_in)
                .filter(|known| known.len() > 1 && name.len() > 2 && !is_helper(known));
            // `closest` ignores case, so among equals one with the same initial should come first.
            let (alike, others): (Vec<_>, Vec<_>) =
                known.partition(|known| known.bytes().next() == name.bytes().next());
            let hint = match closest(name, alike.into_iter().chain(others)) {
                Some(meant) => format!("did you mean `\\{meant}`?"),
                None => format!("define it with `\\newcommand{{{token}}}{{…}}`"),
            };
            token.error(format!("unknown LaTeX command `{token}`")).hint(hint)
        }
    }
}
