//! Commands that frame, hide, move or resize what they hold, and rules.

use super::Parser;
use super::measures::{length_of, spelling};
use crate::math::Result;
use crate::math::tokens::Token;
use crate::math::tree::{Atom, Enclosure, Frame, Node, Style, TextStyle};

/// The commands whose argument is text even in a formula.
#[derive(Clone, Copy)]
pub enum TextBox {
    Plain(Enclosure),
    Raised,
    Coloured { has_border: bool },
}

/// Multiplies the size of `atom`.
pub fn resize(atom: &mut Atom, factor: Option<f64>) {
    if let Some(factor) = factor {
        atom.look.scale = Some(factor * atom.look.scale.unwrap_or(1.0));
    }
}

impl Parser<'_> {
    /// `text` is the style of the words around it, if it stands among words.
    pub(super) fn enclosed(
        &mut self,
        mut enclosure: Enclosure,
        text: Option<TextStyle>,
        owner: &Token,
    ) -> Result<Atom> {
        if let Some(open) = self.input.take('[') {
            enclosure = match (enclosure, spelling(&self.input.until(']', &open)?).as_str()) {
                (Enclosure::Smash { .. }, sides @ ("t" | "b" | "tb")) => {
                    Enclosure::Smash { top: sides != "b", bottom: sides != "t" }
                }
                (_, option) => return Err(open.error(format!("`{owner}` has no option `{option}`"))),
            };
        }
        let mut row = match text {
            Some(style) => self.text_argument(style, owner)?,
            None => self.argument(owner)?,
        };
        if matches!(enclosure, Enclosure::Frame(_) | Enclosure::Mirror) {
            self.refuse_in_label(owner)?;
        }
        if enclosure == Enclosure::Frame(Frame::Box) {
            for atom in &mut row {
                atom.look.style.get_or_insert(Style::Display);
            }
        }
        Ok(Atom::ordinary(Node::Enclosed(enclosure, row)))
    }

    pub(super) fn text_box(&mut self, kind: TextBox, style: TextStyle, owner: &Token) -> Result<Atom> {
        let enclosure = match kind {
            TextBox::Plain(enclosure) => enclosure,
            TextBox::Raised => Enclosure::Raised(length_of(&self.word(owner)?, owner)?),
            TextBox::Coloured { has_border } => {
                let border = has_border.then(|| self.colour(owner)).transpose()?;
                Enclosure::Frame(Frame::Filled { border, fill: self.colour(owner)? })
            }
        };
        self.counting_boxes(owner, |parser| parser.enclosed(enclosure, Some(style), owner))
    }

    pub(super) fn rule(&mut self, owner: &Token) -> Result<Atom> {
        self.refuse_in_label(owner)?;
        let rise = self.input.raw_option()?.map_or(Ok(0.0), |rise| length_of(&spelling(&rise), owner))?;
        let mut length = || Ok(length_of(&self.word(owner)?, owner)?.max(0.0));
        Ok(Atom::ordinary(Node::Rule { width: length()?, height: length()?, rise }))
    }
}
