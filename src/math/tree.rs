//! A formula as TeX sees it: rows of atoms, whose classes decide the space between them. Lengths are in em.

use std::collections::BTreeMap;

use super::numbering::{Line, Numbering};

/// What a reference shows until it is resolved.
pub const UNRESOLVED: &str = "??";

pub type Row = Vec<Atom>;

#[derive(Clone, Debug)]
pub struct Atom {
    pub class: Class,
    pub node: Node,
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Ordinary,
    Operator,
    Binary,
    Relation,
    Open,
    Close,
    Punctuation,
    Inner,
}

/// What switches such as `\color` and `\displaystyle` did to an atom. What is unset is inherited.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub colour: Option<[u8; 3]>,
    pub style: Option<Style>,
    /// Its size, relative to the row around it.
    pub scale: Option<f64>,
    /// Set on a bold symbol for which Unicode has no bold character.
    pub heavy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Style {
    Display,
    Text,
    Script,
    ScriptScript,
}

impl Style {
    pub fn of_scripts(self) -> Self {
        if self < Self::Script { Self::Script } else { Self::ScriptScript }
    }

    pub fn of_fraction_parts(self) -> Self {
        if self == Self::Display { Self::Text } else { self.of_scripts() }
    }
}

#[derive(Clone, Debug)]
pub enum Node {
    /// A Latin or Greek letter in math italic, by its ordinary code point.
    Letter(char),
    /// One character, perhaps with a variation selector, drawn as it is.
    Symbol(String),
    Number(String),
    /// Upright letters, as in `\sin` or `\mathrm{Var}`.
    Word(String),
    Text(String, TextStyle),
    /// An operator that grows in display style.
    Large(char),
    /// A delimiter of a fixed height.
    Big(char, f64),
    /// A delimiter as high as the `Fenced` around it.
    Middle(char),
    /// An arrow as wide as its limits.
    Extensible(char),
    Space(f64),
    Group(Row),
    /// A number that an experiment computed, and its id.
    Computed(usize, Row),
    /// The number of a labelled line, by its place among the formula's references.
    Reference(usize, TextStyle),
    Scripts(Box<Scripts>),
    Fraction {
        numerator: Row,
        denominator: Row,
        rule: bool,
        /// Where a short numerator stands.
        align: Align,
    },
    /// A row for each `Style`, as from `\mathchoice`.
    Choice(Box<[Row; 4]>),
    /// A filled rectangle, with its foot `rise` above the baseline.
    Rule {
        width: f64,
        height: f64,
        rise: f64,
    },
    Root {
        index: Option<Row>,
        body: Row,
    },
    Fenced {
        open: Option<char>,
        body: Row,
        close: Option<char>,
    },
    Marked(Mark, Row),
    Enclosed(Enclosure, Row),
    Table(Box<Table>),
}

impl Node {
    /// The rows directly inside it.
    pub fn parts_mut(&mut self) -> Vec<&mut [Atom]> {
        let rows: Vec<&mut Row> = match self {
            Self::Scripts(scripts) => {
                let Scripts { base, below, above, .. } = &mut **scripts;
                let scripts = below.iter_mut().chain(above).map(Row::as_mut_slice);
                return scripts.chain([std::slice::from_mut(base)]).collect();
            }
            Self::Group(body)
            | Self::Computed(_, body)
            | Self::Fenced { body, .. }
            | Self::Marked(_, body)
            | Self::Enclosed(_, body) => vec![body],
            Self::Fraction { numerator, denominator, .. } => vec![numerator, denominator],
            Self::Choice(rows) => rows.iter_mut().collect(),
            Self::Root { index, body } => index.iter_mut().chain([body]).collect(),
            Self::Table(table) => {
                table.rows.iter_mut().flat_map(|row| row.cells.iter_mut().chain(&mut row.tag)).collect()
            }
            _ => Vec::new(),
        };
        rows.into_iter().map(Row::as_mut_slice).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextStyle {
    pub bold: bool,
    pub italic: bool,
    pub family: TextFamily,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TextFamily {
    #[default]
    Serif,
    SmallCaps,
    Sans,
    Mono,
}

#[derive(Clone, Debug)]
pub struct Scripts {
    pub base: Atom,
    pub below: Option<Row>,
    pub above: Option<Row>,
    pub limits: Limits,
}

/// When scripts go above and below their base instead of beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limits {
    Never,
    InDisplay,
    Always,
}

impl Limits {
    pub fn apply_in(self, style: Style) -> bool {
        self == Self::Always || self == Self::InDisplay && style == Style::Display
    }
}

/// Something drawn over or under a row. An accent is given by its combining character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Accent(char),
    WideAccent(char),
    Overline,
    Underline,
    /// A wide accent below.
    UnderAccent(char),
    /// A brace, a bracket or a parenthesis on its side.
    Over(char),
    Under(char),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Enclosure {
    Frame(Frame),
    Strike {
        rising: bool,
        falling: bool,
    },
    Phantom,
    /// Takes no width, and hangs out on this side of its place.
    Lap(Align),
    /// Takes no height, or no depth, or neither.
    Smash {
        top: bool,
        bottom: bool,
    },
    Raised(f64),
    Mirror,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Box,
    Circle,
    /// The top and right sides, as actuaries write an annuity's term.
    Angle,
    Filled {
        fill: [u8; 3],
        border: Option<[u8; 3]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Single,
    Double,
    Dashed,
}

/// What of a table stands level with the formula around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    FirstRow,
    Middle,
    LastRow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    /// Each has a cell for every column.
    pub rows: Vec<TableRow>,
    /// Before which columns, and which rows, a rule is drawn; one past the last is the far edge.
    pub vertical_rules: BTreeMap<usize, Rule>,
    pub horizontal_rules: BTreeMap<usize, Rule>,
    pub level: Level,
    pub style: Style,
}

impl Table {
    /// The space between rows that are each at least a line high.
    pub fn row_gap(&self) -> f64 {
        match self.style {
            Style::Display => 0.5,
            Style::Text => 0.2,
            Style::Script | Style::ScriptScript => 0.1,
        }
    }

    pub fn is_tagged(&self) -> bool {
        self.rows.iter().any(|row| row.tag.is_some())
    }

    pub fn is_ruled(&self) -> bool {
        !self.vertical_rules.is_empty() || !self.horizontal_rules.is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub align: Align,
    pub gap_before: f64,
}

#[derive(Clone, Debug, Default)]
pub struct TableRow {
    pub cells: Vec<Row>,
    pub extra_gap_after: f64,
    /// What stands at the right margin.
    pub tag: Option<Row>,
    pub line: Option<Line>,
    pub anchor: Option<String>,
}

impl TableRow {
    pub fn is_counted(&self) -> bool {
        self.line.as_ref().is_some_and(|line| line.numbering == Numbering::Counted)
    }
}

impl Atom {
    pub fn new(class: Class, node: Node) -> Self {
        Self { class, node, look: Look::default() }
    }

    pub fn ordinary(node: Node) -> Self {
        Self::new(Class::Ordinary, node)
    }

    pub fn symbol(class: Class, c: char) -> Self {
        Self::new(class, Node::Symbol(c.into()))
    }

    /// `row` as one atom of `class`.
    pub fn wrapping(class: Class, row: Row) -> Self {
        match <[Atom; 1]>::try_from(row) {
            Ok([only]) if only.look == Look::default() && !matches!(only.node, Node::Space(_)) => {
                Self { class, ..only }
            }
            Ok(only) => Self::new(class, Node::Group(only.into())),
            Err(row) => Self::new(class, Node::Group(row)),
        }
    }
}

/// The table that makes up the whole of `row`, if one does.
pub fn whole_table(row: &[Atom]) -> Option<&Table> {
    match row {
        [Atom { node: Node::Table(table), .. }] => Some(table),
        _ => None,
    }
}
