//! siunitx: numbers, units and angles, rewritten as plain LaTeX.

use itertools::Itertools;

use super::Parser;
use super::measures::spelling;
use crate::math::Result;
use crate::math::tokens::{Kind, Token};

#[derive(Clone, Copy)]
pub enum Siunitx {
    Number,
    Unit,
    Quantity,
    Angle,
}

/// Names and symbols alternate.
const PREFIXES: &str = "quecto q ronto r yocto y zepto z atto a femto f pico p nano n micro μ milli m centi c deci d
    deca da deka da hecto h kilo k mega M giga G tera T peta P exa E zetta Z yotta Y ronna R quetta Q
    kibi Ki mebi Mi gibi Gi tebi Ti pebi Pi exbi Ei";

const UNITS: &str = r"kilogram kg gram g metre m meter m second s mole mol ampere A kelvin K candela cd becquerel Bq
    degreeCelsius \text{°C} celsius \text{°C} coulomb C farad F gray Gy hertz Hz henry H joule J katal kat lumen lm
    lux lx newton N ohm Ω pascal Pa radian rad siemens S sievert Sv steradian sr tesla T volt V watt W weber Wb
    astronomicalunit au bel B decibel dB dalton Da day d electronvolt eV hectare ha hour h litre L liter L minute min
    neper Np tonne t percent \% bit bit byte B angstrom Å bar bar barn b knot kn mmHg mmHg atomicmassunit u
    degree \text{°} arcminute {}' arcsecond {}'' mohm mΩ kohm kΩ Mohm MΩ";

/// Commands that stand for their own names, with `u` for `μ`.
const ABBREVIATIONS: &str = "A pA nA uA mA kA Hz mHz kHz MHz GHz THz mol fmol pmol nmol umol mmol kmol V pV nV uV mV kV
    hl l ml ul hL L mL uL fg pg ng ug mg g kg W nW uW mW kW MW GW J uJ mJ kJ eV meV keV MeV GeV TeV kWh m pm nm um mm cm
    dm km K dB F fF pF nF uF mF H fH pH nH uH mH C nC uC mC N mN kN MN Pa kPa MPa GPa s as fs ps ns us ms";

const MODIFIERS: [&str; 8] = ["per", "square", "cubic", "squared", "cubed", "raiseto", "tothe", "of"];

/// The shortest run of digits that is set in groups of three.
const GROUPED_FROM: usize = 5;

fn look_up(list: &'static str, name: &str) -> Option<&'static str> {
    list.split_whitespace().tuples().find(|&(known, _)| known == name).map(|(_, symbol)| symbol)
}

fn unit_symbol(name: &str) -> Option<String> {
    let abbreviated = || ABBREVIATIONS.split_whitespace().contains(&name).then(|| name.replace('u', "μ"));
    look_up(UNITS, name).map(str::to_owned).or_else(abbreviated)
}

/// How `\per` is shown.
#[derive(Clone, Copy, PartialEq)]
enum Per {
    Power,
    Symbol,
    Fraction,
}

/// One unit of a product.
#[derive(Default)]
struct Factor {
    symbol: Vec<Token>,
    power: Vec<Token>,
    divides: bool,
}

impl Parser<'_> {
    /// Reads the arguments of `owner`, and puts in their place the LaTeX that sets them.
    pub(super) fn siunitx(&mut self, command: Siunitx, owner: &Token) -> Result<()> {
        let per = per_mode(&spelling(&self.input.raw_argument(owner)?), owner)?;
        let tokens = match command {
            Siunitx::Number => number(&self.expanded(owner)?, false, owner)?,
            Siunitx::Unit => self.unit(per, owner)?,
            Siunitx::Quantity => {
                let (value, unit) = (number(&self.expanded(owner)?, true, owner)?, self.unit(per, owner)?);
                let touches = value.is_empty()
                    || [r"\mathrm{\text{°}}", r"\mathrm{{}'}", r"\mathrm{{}''}"].contains(&&*spelling(&unit));
                [value, owner.spelling(if touches { "" } else { r"\," })?, unit].concat()
            }
            Siunitx::Angle => {
                let (written, mut tokens) = (self.expanded(owner)?, Vec::new());
                let parts = written.split(|token| token.is(';')).collect_vec();
                if parts.len() > 3 {
                    return Err(owner.error("an angle has at most degrees, minutes and seconds"));
                }
                for (part, sign) in parts.iter().zip([r"\text{°}", "{}'", "{}''"]).filter(|(part, _)| !part.is_empty())
                {
                    tokens.extend([number(part, true, owner)?, owner.spelling(sign)?].concat());
                }
                tokens
            }
        };
        self.input.spend(tokens.len(), owner)?;
        self.input.put_back([owner.spelling("{")?, tokens, owner.spelling("}")?].concat());
        Ok(())
    }

    /// The argument of `owner` with its macros expanded, without spaces.
    fn expanded(&mut self, owner: &Token) -> Result<Vec<Token>> {
        let mut tokens = self.input.expanded_argument(owner, |_| false)?;
        tokens.retain(|token| !token.is(' '));
        Ok(tokens)
    }

    fn unit(&mut self, per: Per, owner: &Token) -> Result<Vec<Token>> {
        let is_known =
            |name: &str| MODIFIERS.contains(&name) || look_up(PREFIXES, name).is_some() || unit_symbol(name).is_some();
        let written = self.input.expanded_argument(owner, is_known)?;
        self.input.put_back([owner.replaced_by('}')]);
        self.input.put_back(written);
        let factors = self.factors(owner)?;

        let product = |factors: &[&Factor], signed: bool| -> Result<Vec<Token>> {
            let mut tokens = Vec::new();
            for (index, Factor { symbol, power, divides }) in factors.iter().enumerate() {
                tokens.extend([owner.spelling(if index > 0 { r"\," } else { "" })?, symbol.clone()].concat());
                let power = match &power[..] {
                    _ if !(signed && *divides) => power.clone(),
                    [] => owner.spelling("-1")?,
                    [sign, rest @ ..] if sign.is('-') => rest.to_vec(),
                    _ => [owner.spelling("-")?, power.clone()].concat(),
                };
                if !power.is_empty() {
                    tokens.extend([owner.spelling("^{")?, power, owner.spelling("}")?].concat());
                }
            }
            Ok(tokens)
        };
        let (below, above): (Vec<_>, Vec<_>) = factors.iter().partition(|factor| factor.divides);
        let body = if per == Per::Power || below.is_empty() {
            product(&factors.iter().collect_vec(), true)?
        } else {
            let signs = match (per, below.len()) {
                (Per::Fraction, _) => [r"\frac{", "}{", "}"],
                (_, 1) => ["", "/", ""],
                _ => ["", "/(", ")"],
            };
            let [open, between, close] = signs.map(|sign| owner.spelling(sign));
            let numerator = if above.is_empty() { owner.spelling("1")? } else { product(&above, false)? };
            [open?, numerator, between?, product(&below, false)?, close?].concat()
        };
        Ok([owner.spelling(r"\mathrm{")?, body, owner.spelling("}")?].concat())
    }

    /// Reads units up to the `}` that ends them.
    fn factors(&mut self, owner: &Token) -> Result<Vec<Factor>> {
        let (mut factors, mut next) = (Vec::<Factor>::new(), Factor::default());
        // Whether the last factor is literal text, such as `m/s^2`, that goes on.
        let (mut in_literal, mut depth) = (false, 0);
        while let Some(token) = self.input.next_raw().filter(|token| depth > 0 || !token.is('}')) {
            depth += i32::from(token.is('{')) - i32::from(token.is('}'));
            let name = token.command().unwrap_or_default();
            let follows_sign =
                in_literal && factors.last().and_then(|it| it.symbol.last()).is_some_and(|it| it.is('/'));
            match (name, factors.last_mut()) {
                _ if token.is(' ') => continue,
                ("per", _) => next.divides = true,
                ("square", _) => next.power = owner.spelling("2")?,
                ("cubic", _) => next.power = owner.spelling("3")?,
                ("raiseto", _) => next.power = self.input.raw_argument(&token)?,
                ("squared", Some(last)) => last.power = owner.spelling("2")?,
                ("cubed", Some(last)) => last.power = owner.spelling("3")?,
                ("tothe", Some(last)) => last.power = self.input.raw_argument(&token)?,
                ("of", Some(last)) => last
                    .symbol
                    .extend([owner.spelling("_{")?, self.input.raw_argument(&token)?, owner.spelling("}")?].concat()),
                ("squared" | "cubed" | "tothe" | "of", None) => {
                    return Err(token.error(format!("`{token}` must follow a unit")));
                }
                _ if depth == 0 && (token.is('.') || token.is('~')) => {}
                (_, last) => {
                    let (prefix, unit) = (look_up(PREFIXES, name), unit_symbol(name));
                    let is_literal = prefix.is_none() && unit.is_none();
                    let symbol = match prefix.or(unit.as_deref()) {
                        Some(symbol) => owner.spelling(symbol)?,
                        None => vec![token.clone()],
                    };
                    let is_sign = matches!(token.kind, Kind::Char('^' | '_' | '/' | ')'));
                    let goes_on = is_sign || follows_sign || depth > 0 && in_literal || is_literal && in_literal;
                    match last.filter(|_| goes_on) {
                        Some(last) => last.symbol.extend(symbol),
                        None if prefix.is_some() => next.symbol.extend(symbol),
                        None => {
                            next.symbol.extend(symbol);
                            factors.push(std::mem::take(&mut next));
                        }
                    }
                    in_literal = is_literal || goes_on && (depth > 0 || prefix.is_some());
                    continue;
                }
            }
            in_literal = false;
        }
        if next.divides || !next.power.is_empty() {
            return Err(owner.error("a unit is missing at the end"));
        }
        factors.extend((!next.symbol.is_empty()).then_some(next));
        Ok(factors)
    }
}

/// Any other option might round a number, so none is passed over.
fn per_mode(options: &str, owner: &Token) -> Result<Per> {
    options.split(',').try_fold(Per::Power, |per, option| match option {
        "" | "separate-uncertainty" | "separate-uncertainty=true" | "uncertainty-mode=separate" => Ok(per),
        "per-mode=power" | "per-mode=reciprocal" => Ok(Per::Power),
        "per-mode=symbol" => Ok(Per::Symbol),
        "per-mode=fraction" => Ok(Per::Fraction),
        _ => Err(owner.error(format!("the option `{option}` is not supported")).hint("only `per-mode` is")),
    })
}

/// A number such as `-1.2e3`, `1.23(4)` or `1.2 +- 0.3`. `has_unit` asks for brackets around a sum.
fn number(written: &[Token], has_unit: bool, owner: &Token) -> Result<Vec<Token>> {
    let is_mark = |token: &Token| matches!(token.kind, Kind::Char('e' | 'E' | 'd' | 'D'));
    let (mantissa, exponent) = match written.iter().position(is_mark) {
        Some(at) => (&written[..at], Some(&written[at + 1..])),
        None => (written, None),
    };
    let is_sign = |token: &Token| token.is('+') || token.is('-');
    let invalid = || owner.error(format!("`{}` is not a number", spelling(written))).hint("write it as `1.2e-3`");
    let in_digits = |token: &Token| matches!(token.kind, Kind::Char('0'..='9' | '.' | ','));
    let (mut tokens, mut is_sum) = (Vec::new(), false);
    for run in mantissa.chunk_by(|a, b| in_digits(a) && in_digits(b) || a.is('+') && b.is('-')) {
        let is_plus_minus = run.len() == 2 && run[0].is('+') || run[0].is('±') || run[0].command() == Some("pm");
        is_sum |= is_plus_minus && !tokens.is_empty();
        match &run[0].kind {
            _ if is_plus_minus => tokens.extend(owner.spelling("±")?),
            _ if in_digits(&run[0]) => tokens.extend(owner.spelling(&grouped(&spelling(run)).ok_or_else(invalid)?)?),
            Kind::Char('x') => tokens.extend(owner.spelling("×")?),
            Kind::Char(c) if !"+-−<>≈(){}".contains(*c) => return Err(invalid()),
            _ => tokens.extend_from_slice(run),
        }
    }
    if is_sum && (has_unit || exponent.is_some()) {
        tokens = [owner.spelling("(")?, tokens, owner.spelling(")")?].concat();
    }
    let Some(exponent) = exponent else { return Ok(tokens) };
    let (sign, digits) = exponent.split_at(usize::from(exponent.first().is_some_and(is_sign)));
    let is_digit = |token: &Token| matches!(token.kind, Kind::Char('0'..='9') | Kind::Computed(_));
    if digits.is_empty() || !digits.iter().all(is_digit) {
        return Err(invalid());
    }
    let zeros = digits[..digits.len() - 1].iter().take_while(|token| token.is('0')).count();
    let power = sign.iter().filter(|sign| sign.is('-')).chain(&digits[zeros..]).cloned().collect();
    let times = if mantissa.iter().all(is_sign) { "10^{" } else { "×10^{" };
    Ok([tokens, owner.spelling(times)?, power, owner.spelling("}")?].concat())
}

/// Digits with a point for their decimal marker, and thin spaces in a long run.
fn grouped(digits: &str) -> Option<String> {
    let in_threes = |run: &str, first: usize| {
        let breaks_at = |index: usize| run.len() >= GROUPED_FROM && index > 0 && index % 3 == first;
        run.char_indices().map(|(index, c)| if breaks_at(index) { format!(r"\,{c}") } else { c.into() }).join("")
    };
    match digits.split(['.', ',']).collect_vec()[..] {
        [whole] | [whole, ""] if !whole.is_empty() => Some(in_threes(whole, whole.len() % 3)),
        ["", decimals] if !decimals.is_empty() => Some(format!("0.{}", in_threes(decimals, 0))),
        [whole, decimals] if !whole.is_empty() => {
            Some(format!("{}.{}", in_threes(whole, whole.len() % 3), in_threes(decimals, 0)))
        }
        _ => None,
    }
}
