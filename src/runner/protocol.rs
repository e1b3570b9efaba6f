//! The JSON that a command reads and prints.

use std::path::{Component, Path};

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;

use super::decode::{Misfit, decode};
use crate::findings::{Findings, Image, ImageFormat, Plot, Step, Table, Value, Values};
use crate::source::{Error, Result, read_bytes};

const VERSION: u32 = 1;

/// The most numbers, texts, keys, lists and objects in one reply. Each takes far more memory than it takes text.
const MAX_ITEMS: usize = 5_000_000;

/// Python's words for the floats that JSON lacks.
const NON_FINITE: [(&str, f64); 3] = [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Reply {
    values: Values,
    tables: IndexMap<String, Table>,
    plots: IndexMap<String, Plot>,
    images: IndexMap<String, String>,
}

#[allow(clippy::large_enum_variant, reason = "nearly every answer is the large variant")]
pub enum Answer {
    Findings(Findings),
    /// Why there are none at this setting.
    Refusal(String),
}

/// What a command is told of a run that it needs.
pub struct Need<'a> {
    pub name: &'a str,
    pub values: &'a Values,
    pub out_dir: &'a Path,
}

pub fn request<'a>(params: &Values, out_dir: &Path, needs: impl Iterator<Item = Need<'a>>) -> Vec<u8> {
    let folder = |path: &Path| Value::from(&*path.to_string_lossy());
    let need = |Need { name, values, out_dir }| {
        format!(r#"{}:{{"values":{},"out_dir":{}}}"#, Value::from(name), object(values), folder(out_dir))
    };
    let needs = needs.map(need).join(",");
    let needs = if needs.is_empty() { needs } else { format!(r#","needs":{{{needs}}}"#) };
    let (params, out_dir) = (object(params), folder(out_dir));
    format!("{{\"protocol\":{VERSION},\"params\":{params},\"out_dir\":{out_dir}{needs}}}\n").into_bytes()
}

fn object(entries: &Values) -> String {
    let entry = |(name, value): (&String, &Value)| format!("{}:{}", Value::from(name.as_str()), json(value));
    format!("{{{}}}", entries.iter().map(entry).format(","))
}

/// NaN and infinity are written as they are read, since `null` would be another value.
fn json(value: &Value) -> String {
    match value {
        Value::Float(number) if number.is_nan() => "NaN".into(),
        Value::Float(number) if number.is_infinite() => if *number > 0.0 { "Infinity" } else { "-Infinity" }.into(),
        Value::List(items) => format!("[{}]", items.iter().map(json).format(",")),
        Value::Map(entries) => object(entries),
        plain => serde_json::json!(plain).to_string(),
    }
}

pub fn answer(stdout: &[u8], out_dir: &Path) -> Result<Answer> {
    let mut reply = parse(stdout)?;
    let refusal = if let Value::Map(entries) = &mut reply { entries.shift_remove("refused") } else { None };
    match refusal {
        None | Some(Value::Null) => read(reply, out_dir).map(Answer::Findings),
        Some(Value::Text(reason)) => Ok(Answer::Refusal(reason)),
        Some(other) => Err(Error::new(format!("`refused` must be a text that gives the reason, not {other}"))),
    }
}

pub fn findings(stdout: &[u8], out_dir: &Path) -> Result<Findings> {
    read(parse(stdout)?, out_dir)
}

fn parse(stdout: &[u8]) -> Result<Value> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(stdout);
    if malformed {
        return Err(Error::new("the command's output is not UTF-8 text"));
    }
    if text.trim().is_empty() {
        return Err(Error::new("the command printed nothing").hint("it must print its findings as JSON"));
    }
    let text = quote_odd_numbers(&text)?;
    serde_json::from_str(&text).map_err(|fault| not_json(&text, &fault))
}

fn read(mut reply: Value, out_dir: &Path) -> Result<Findings> {
    let decoded = unquote_odd_numbers(&mut reply, &mut Vec::new()).and_then(|()| decode(reply));
    let Reply { values, tables, plots, images } = decoded.map_err(Misfit::in_findings)?;
    let image = |(name, file): (String, String)| {
        let image = image(out_dir, &file).map_err(|error| error.within(format_args!("at `images.{name}`")))?;
        Ok((name, image))
    };
    Ok(Findings { values, tables, plots, images: images.into_iter().map(image).collect::<Result<_>>()? })
}

/// Puts the numbers that a JSON parser would refuse or round into strings that start with a NUL. It counts the items
/// on the way, so that a reply that is too large is never held.
fn quote_odd_numbers(text: &str) -> Result<String> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || ['-', '+', '.'].contains(&c);
    let mut quoted = String::with_capacity(text.len());
    let (mut in_string, mut escaped, mut copied, mut word_end, mut items) = (false, false, 0, 0, 0);
    for (at, byte) in text.bytes().enumerate() {
        if in_string {
            in_string = escaped || byte != b'"';
            escaped = !escaped && byte == b'\\';
        } else if byte == b'"' {
            in_string = true;
        } else if matches!(byte, b',' | b':' | b'[' | b'{') {
            items += 1;
            if items > MAX_ITEMS {
                let error = Error::new(format!("its findings hold more than the limit of {MAX_ITEMS} items"));
                return Err(
                    error.hint("print what the notes show; save the rest in `out_dir`, for a run that `needs` it")
                );
            }
        } else if at >= word_end && is_in_word(byte.into()) {
            word_end = text[at..].find(|c| !is_in_word(c)).map_or(text.len(), |length| at + length);
            let word = &text[at..word_end];
            if NON_FINITE.iter().any(|(known, _)| word == *known) || is_long_integer(word) {
                quoted.extend([&text[copied..at], r#""\u0000"#, word, "\""]);
                copied = word_end;
            }
        }
    }
    Ok(quoted + &text[copied..])
}

fn is_long_integer(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) && word.parse::<i64>().is_err()
}

/// `steps` lead to `value`. An integer that cannot be held exactly is refused, except in a plot, which only draws it.
fn unquote_odd_numbers(value: &mut Value, steps: &mut Vec<Step>) -> std::result::Result<(), Misfit> {
    let mut within = |step: Step, inner: &mut Value| {
        steps.push(step);
        unquote_odd_numbers(inner, steps).inspect(|()| drop(steps.pop()))
    };
    let word = match value {
        Value::List(items) => {
            return items.iter_mut().enumerate().try_for_each(|(at, item)| within(Step::Index(at), item));
        }
        Value::Map(entries) => {
            return entries.iter_mut().try_for_each(|(key, item)| within(Step::Key(key.clone()), item));
        }
        Value::Text(text) => text.strip_prefix('\0').unwrap_or_default(),
        _ => return Ok(()),
    };
    if let Some((_, number)) = NON_FINITE.iter().find(|(known, _)| word == *known) {
        *value = (*number).into();
    } else if is_long_integer(word) {
        let is_drawn = matches!(steps.first(), Some(Step::Key(key)) if key == "plots");
        let number = if is_drawn { word.parse().ok().map(Value::Float) } else { Value::of_integer(word) };
        let error =
            Error::new(format!("an integer of {} digits cannot be held exactly", word.trim_start_matches('-').len()));
        let error = error.hint("print it as text to keep every digit, or as a float to have it rounded");
        *value = number.ok_or_else(|| Misfit { steps: steps.clone(), error })?;
    }
    Ok(())
}

fn not_json(text: &str, fault: &serde_json::Error) -> Error {
    const CONTEXT: usize = 60;
    let line = text.lines().nth(fault.line().saturating_sub(1)).or(text.lines().last()).unwrap_or_default();
    let start = line.floor_char_boundary(fault.column().saturating_sub(CONTEXT));
    let excerpt = &line[start..line.floor_char_boundary(start + 2 * CONTEXT)];
    let hint = match excerpt.contains("{'") {
        true => "JSON has double quotes; in Python, print json.dumps(findings)",
        false => "print one JSON object, and send anything else to standard error",
    };
    Error::new(format!("the command's output is not JSON: {fault}")).hint(hint).note(format!("it reads: {excerpt}"))
}

fn image(out_dir: &Path, file: &str) -> Result<Image> {
    let relative = Path::new(file).strip_prefix(out_dir).unwrap_or(Path::new(file));
    if !relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(Error::new(format!("{file} is not inside `out_dir`")));
    }
    let name = relative.to_string_lossy();
    let bytes = read_bytes(out_dir, &name).map_err(|error| error.hint("save it in the `out_dir` of the request"))?;
    match ImageFormat::of(&bytes) {
        Some(format) if format == ImageFormat::Svg || imagesize::blob_size(&bytes).is_ok() => {
            Ok(Image { format, bytes })
        }
        _ => Err(Error::new(format!("{name} is not an SVG, PNG, JPEG, GIF or WebP image"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pythons_non_finite_floats_are_read_but_not_inside_strings() {
        let json = br#"{"values": {"a": [NaN, -Infinity,Infinity, -1], "b": "NaN \" Infinity \\", "c": NaN}}"#;
        let values = Value::Map(findings(json, Path::new("")).unwrap().values);
        assert_eq!(values.to_string(), r#"{"a" = [nan, -inf, inf, -1], "b" = "NaN \" Infinity \\", "c" = nan}"#);
    }

    #[test]
    fn a_long_integer_is_exact_or_refused_unless_it_is_only_drawn() {
        const FACTORIAL_25: &str = "15511210043330985984000000";
        let read = |json: &str| findings(json.replace("25!", FACTORIAL_25).as_bytes(), Path::new(""));
        let refusal = |json| read(json).unwrap_err().message().to_owned();
        assert!(refusal(r#"{"values": {"a": [1, -25!]}}"#).contains("`values.a[1]`: an integer of 26 digits"));
        assert!(refusal(r#"{"values": {"a": 18446744073709551615}}"#).contains("20 digits"));
        assert!(refusal(r#"{"tables": {"t": {"columns": ["a"], "rows": [[25!]]}}}"#).contains("`tables.t.rows[0][0]`"));
        let held = r#"{"values": {"a": [9223372036854775807, 18446744073709551616, "25!", 25!.0, 0.25!]},
            "plots": {"p": {"layers": [{"x": [25], "y": [25!]}]}}}"#;
        let held = read(held).unwrap();
        let (rounded, fraction) = (1.5511210043330986e25, 0.15511210043330986);
        let expected = [i64::MAX.into(), 2_f64.powi(64).into(), FACTORIAL_25.into(), rounded.into(), fraction.into()];
        assert_eq!(held.values["a"], Value::List(expected.into()));
        assert_eq!(held.plots["p"].layers[0].y.numbers().unwrap(), [Some(rounded)]);
    }

    #[test]
    fn too_many_items_are_refused_before_they_are_parsed() {
        let json = format!(r#"{{"values": {{"a": [{}"#, "1,".repeat(MAX_ITEMS));
        assert!(findings(json.as_bytes(), Path::new("")).unwrap_err().message().contains("limit of 5000000 items"));
    }
}
