//! What a style must pass on untouched: formulas, links, styled or protected words, and faults.
//!
//! hayagriva's CSL items hold plain strings only, so each insert travels as one character of the private planes, and
//! is put back when the text has been rendered. `tex` lets no such character of the author's through.

use super::Look;
use crate::math::Formula;
use crate::source::{Error, Severity};

const FIRST: u32 = 0xF_0000;

pub enum Insert {
    /// The text may hold earlier inserts.
    Styled(Look, String),
    Link {
        url: String,
        text: String,
    },
    Math(Formula),
    /// Reported if it comes to be printed, with the text that stands in its place.
    Fault(Severity, Error, String),
}

#[derive(Default)]
pub struct Inserts(Vec<Insert>);

impl Inserts {
    pub fn add(&mut self, insert: Insert) -> char {
        self.0.push(insert);
        char::from_u32(FIRST + self.0.len() as u32 - 1).unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    pub fn protect(&mut self, text: String) -> char {
        self.add(Insert::Styled(Look::default(), text))
    }

    pub fn get(&self, c: char) -> Option<&Insert> {
        self.0.get(u32::from(c).checked_sub(FIRST)? as usize)
    }
}

pub fn is_reserved(c: char) -> bool {
    u32::from(c) >= FIRST || c.is_control()
}
