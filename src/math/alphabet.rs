//! Math alphabets: which character a letter becomes under `\mathbf`, `\mathcal` and the like.

use codex::styling::{MathStyle, to_style};

use super::tree::{Atom, Class, Node, TextStyle};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alphabet {
    #[default]
    Normal,
    Upright,
    Italic,
    Bold,
    Calligraphic,
    Script,
    Fraktur,
    Blackboard,
    Sans,
    SansItalic,
    Mono,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Font {
    pub alphabet: Alphabet,
    /// Under `\boldsymbol`, which also emboldens operators and keeps letters italic.
    pub bold: bool,
}

impl Font {
    pub fn atom(self, class: Class, c: char) -> Atom {
        let slants = c.is_ascii_alphabetic() || matches!(c, 'α'..='ω' | 'ϵ' | 'ϑ' | 'ϰ' | 'ϕ' | 'ϱ' | 'ϖ' | '∂');
        let styled: String = to_style(c, self.style(slants, c)).collect();
        let unchanged = styled.chars().eq([c]);
        let is_text = c.is_alphabetic()
            && !matches!(c, '\u{370}'..='\u{3ff}' | '\u{2100}'..='\u{214f}' | '\u{1d400}'..='\u{1d7ff}');
        let text = |italic| {
            Node::Text(
                c.into(),
                TextStyle { italic, bold: self.bold || self.alphabet == Alphabet::Bold, ..Default::default() },
            )
        };
        let node = match self.alphabet {
            Alphabet::Italic if c.is_ascii_alphanumeric() => text(true),
            Alphabet::Normal | Alphabet::Italic if slants && !self.bold => Node::Letter(c),
            _ if c.is_ascii_digit() => Node::Number(styled),
            _ if c.is_ascii_alphabetic() && unchanged => Node::Word(styled),
            _ if is_text && unchanged => text(self.alphabet == Alphabet::Italic),
            _ => Node::Symbol(styled),
        };
        let mut atom = Atom::new(class, node);
        atom.look.heavy = self.bold && unchanged && matches!(atom.node, Node::Symbol(_));
        atom
    }

    fn style(self, slants: bool, c: char) -> MathStyle {
        let slants = slants || self.alphabet == Alphabet::Italic && matches!(c, 'Α'..='Ω');
        let (plain, bold) = match self.alphabet {
            Alphabet::Normal | Alphabet::Italic if slants => (MathStyle::Italic, MathStyle::BoldItalic),
            Alphabet::Normal | Alphabet::Italic | Alphabet::Upright => (MathStyle::Plain, MathStyle::Bold),
            Alphabet::Bold => (MathStyle::Bold, MathStyle::Bold),
            Alphabet::Calligraphic if c.is_ascii_uppercase() => (MathStyle::Script, MathStyle::BoldScript),
            Alphabet::Script if c.is_ascii_uppercase() => (MathStyle::Roundhand, MathStyle::BoldScript),
            Alphabet::Calligraphic | Alphabet::Script => (MathStyle::Script, MathStyle::BoldScript),
            Alphabet::Fraktur => (MathStyle::Fraktur, MathStyle::BoldFraktur),
            Alphabet::Blackboard => (MathStyle::DoubleStruck, MathStyle::DoubleStruck),
            Alphabet::Sans => (MathStyle::SansSerif, MathStyle::SansSerifBold),
            Alphabet::SansItalic => (MathStyle::SansSerifItalic, MathStyle::SansSerifBoldItalic),
            Alphabet::Mono => (MathStyle::Monospace, MathStyle::Monospace),
        };
        if self.bold { bold } else { plain }
    }
}

/// The math italic form of a `Node::Letter`.
pub fn italic(letter: char) -> char {
    to_style(letter, MathStyle::Italic).next().unwrap_or(letter)
}

/// No sans-serif text font is bundled, so such text borrows the math font's letters.
pub fn sans_serif(c: char, style: TextStyle) -> char {
    let style = match (style.bold, style.italic) {
        (false, false) => MathStyle::SansSerif,
        (false, true) => MathStyle::SansSerifItalic,
        (true, false) => MathStyle::SansSerifBold,
        (true, true) => MathStyle::SansSerifBoldItalic,
    };
    to_style(c, style).next().unwrap_or(c)
}
