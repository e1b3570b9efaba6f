//! Arguments that are not math: names, lengths and colours.

use itertools::Itertools;

use super::{Parser, value_row};
use crate::math::alphabet::Font;
use crate::math::tokens::{Kind, Token};
use crate::math::tree::Style;
use crate::math::write::{line, plain};
use crate::math::{MathError, Result};
use crate::source::did_you_mean;

/// The longest space, in em.
const MAX_LENGTH: f64 = 100.0;

/// In em, at LaTeX's default size of 10 pt.
const UNITS: [(&str, f64); 10] = [
    ("em", 1.0),
    ("ex", 0.431),
    ("mu", 1.0 / 18.0),
    ("pt", 0.1),
    ("bp", 0.1004),
    ("px", 0.1004),
    ("pc", 1.2),
    ("mm", 0.2845),
    ("cm", 2.845),
    ("in", 7.227),
];

/// The colours that the xcolor package always defines, and the other spelling of one.
const COLOURS: [(&str, u32); 20] = [
    ("red", 0xff0000),
    ("green", 0x00ff00),
    ("blue", 0x0000ff),
    ("cyan", 0x00aeef),
    ("magenta", 0xec008c),
    ("yellow", 0xfff200),
    ("orange", 0xff8000),
    ("purple", 0xbf0040),
    ("violet", 0x800080),
    ("teal", 0x008080),
    ("brown", 0xbf8040),
    ("olive", 0x808000),
    ("lime", 0xbfff00),
    ("pink", 0xffbfbf),
    ("black", 0x000000),
    ("darkgray", 0x404040),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("lightgray", 0xbfbfbf),
    ("white", 0xffffff),
];

pub fn spelling(tokens: &[Token]) -> String {
    tokens.iter().filter(|token| !token.is(' ')).join("")
}

/// A length such as `3pt`, in em.
pub fn length_of(written: &str, owner: &Token) -> Result<f64> {
    let scaled = |&(unit, size): &(&str, f64)| Some(written.strip_suffix(unit)?.parse::<f64>().ok()? * size);
    match UNITS.iter().find_map(scaled) {
        Some(length) if length.abs() <= MAX_LENGTH => Ok(length),
        Some(_) => Err(owner.error(format!("`{written}` is longer than the limit of {MAX_LENGTH} em"))),
        None => Err(owner.error(format!("`{owner}` needs a length, not `{written}`")).hint("such as `3pt` or `0.5em`")),
    }
}

impl Parser<'_> {
    /// The argument of `owner` as it is spelt once macros are expanded, without spaces.
    pub(super) fn word(&mut self, owner: &Token) -> Result<String> {
        Ok(self.spelt_argument(owner)?.0.replace(' ', ""))
    }

    /// The argument of `owner` as it is spelt once macros are expanded, and the byte at which it ends.
    pub(super) fn spelt_argument(&mut self, owner: &Token) -> Result<(String, usize)> {
        let spelt = |token: &Token| match &token.kind {
            Kind::Computed(value) if value.number.is_none() => {
                value_row(value, Font::default(), token).map(|row| plain::formula(&line::pieces(&row, Style::Text)))
            }
            _ => Ok(token.to_string()),
        };
        let first = self.input.argument_start(owner)?;
        if !first.is('{') {
            return Ok((spelt(&first)?, first.range.end));
        }
        let (mut word, mut depth) = (String::new(), 0);
        while let Some(token) = self.input.next()? {
            depth += i32::from(token.is('{')) - i32::from(token.is('}'));
            if depth < 0 {
                return Ok((word, token.range.end));
            }
            word += &spelt(&token)?;
        }
        Err(first.error("this `{` is never closed"))
    }

    /// A length in braces, or bare as after `\kern`.
    pub(super) fn length(&mut self, owner: &Token) -> Result<f64> {
        if matches!(owner.command(), Some("hspace" | "mspace")) {
            self.input.take('*');
            let written = self.word(owner)?;
            return length_of(written.split("plus").flat_map(|it| it.split("minus")).next().unwrap_or_default(), owner);
        }
        if self.input.ahead().next().is_some_and(|token| token.is('{')) {
            return length_of(&self.word(owner)?, owner);
        }
        let length = length_of(&self.bare_length()?, owner);
        // A skip may say how far it stretches and shrinks, which a formula never does.
        for keyword in ["plus", "minus"].into_iter().filter(|_| matches!(owner.command(), Some("hskip" | "mskip"))) {
            self.input.skip_spaces();
            if self.input.ahead().take(keyword.len()).join("") == keyword {
                keyword.chars().for_each(|c| drop(self.input.take(c)));
                if self.bare_length()?.ends_with("fi") {
                    while self.input.take('l').is_some() {}
                }
            }
        }
        length
    }

    fn bare_length(&mut self) -> Result<String> {
        let (mut written, mut letters) = (String::new(), 0);
        while letters < 2
            && let Some(Token { kind: Kind::Char(c), .. }) = self.input.next_visible()?
        {
            letters += usize::from(!"+-.0123456789".contains(c));
            written.push(c);
        }
        Ok(written)
    }

    pub(super) fn colour(&mut self, owner: &Token) -> Result<[u8; 3]> {
        self.refuse_in_label(owner)?;
        let mut model = self.input.raw_option()?.map(|model| spelling(&model));
        let mut written = self.word(owner)?;
        if model.is_none() && self.input.recall_colour(&written, owner)? {
            model = self.input.raw_option()?.map(|model| spelling(&model));
            written = self.word(owner)?;
        }
        // `red!20` is 20% of red, and the rest white.
        let (written, share) = match written.split_once('!').map(|(name, share)| (name, share.parse::<u8>())) {
            Some((name, Ok(share @ 0..=100))) => (name.to_owned(), f64::from(share) / 100.0),
            _ => (written, 1.0),
        };
        let split = |rgb: u32| [(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8];
        let hexadecimal = |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6).map(split);
        let channels = |full: f64| {
            let channel = |text: &str| text.parse().ok().filter(|value| (0.0..=full).contains(value));
            let values: Vec<f64> = written.split(',').map(channel).collect::<Option<_>>()?;
            <[f64; 3]>::try_from(values).ok().map(|rgb| rgb.map(|value| (value / full * 255.0).round() as u8))
        };
        let colour = match model.as_deref() {
            Some("HTML") => hexadecimal(&written),
            Some("rgb") => channels(1.0),
            Some("gray") => written
                .parse()
                .ok()
                .filter(|it| (0.0..=1.0).contains(it))
                .map(|it: f64| [(it * 255.0).round() as u8; 3]),
            Some("RGB") => channels(255.0),
            Some(model) => {
                return Err(owner
                    .error(format!("unknown colour model `{model}`"))
                    .hint("use `HTML`, `rgb`, `RGB` or `gray`"));
            }
            None => match written.strip_prefix('#') {
                Some(digits) => hexadecimal(digits),
                None => COLOURS.iter().find(|(name, _)| *name == written).map(|&(_, rgb)| split(rgb)),
            },
        };
        let tinted = |channel: u8| (255.0 - share * f64::from(255 - channel)).round() as u8;
        colour.map(|rgb| rgb.map(tinted)).ok_or_else(|| {
            let hint = did_you_mean(&written, COLOURS.map(|(name, _)| name)).filter(|_| model.is_none());
            MathError { hint, ..owner.error(format!("unknown colour `{written}`")) }
        })
    }
}
