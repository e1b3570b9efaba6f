//! `report/numbers.json`: each number as printed and each check's verdict, the same on every machine.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::check::Verdict;
use crate::document::{Chapter, DASH, Origin, Printed};
use crate::findings::Value;
use crate::source::{Error, Result, Source};

pub const NUMBERS_FILE: &str = "report/numbers.json";
const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Number<T: AsRef<str> + Default> {
    /// Empty for a value of the LaTeX package.
    #[serde(default, skip_serializing_if = "is_empty")]
    chapter: T,
    /// The expression as written, filters included.
    value: T,
    /// Counts from 1 the numbers that one expression gives, as in a loop; left out for the first.
    #[serde(default = "first", skip_serializing_if = "is_first")]
    nth: usize,
    printed: T,
}

fn is_empty(text: &impl AsRef<str>) -> bool {
    text.as_ref().is_empty()
}

fn first() -> usize {
    1
}

fn is_first(nth: &usize) -> bool {
    *nth == first()
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Check {
    run: String,
    value: String,
    source: String,
    passed: bool,
}

#[derive(Deserialize)]
struct Stored {
    format: u32,
    #[serde(default)]
    numbers: serde_json::Value,
    #[serde(default)]
    indirect: serde_json::Value,
    #[serde(default)]
    latex: serde_json::Value,
}

impl Stored {
    /// The record in place, unless it is missing or damaged.
    fn read(root: &Path) -> Option<Self> {
        serde_json::from_str(&Source::read(root, NUMBERS_FILE).ok()?.text).ok()
    }
}

/// A value as it is printed, and where.
#[derive(Serialize, Deserialize)]
struct Entry(String, usize, String, Place);

#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    /// Its source's name and its offset there, for sorting.
    order: (String, usize),
}

/// One chapter's part of one of the file's lists, by expression and `nth`.
#[derive(Default, Serialize, Deserialize)]
pub struct Part(Vec<Entry>);

impl Part {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Printed>) -> Self {
        let (mut counts, mut seen, mut entries) = (HashMap::new(), BTreeSet::new(), Vec::new());
        for Printed { expression, value, origin, shown, span, .. } in values {
            // Whatever words stand for a missing value, they are not a number that has moved.
            let is_missing = *value == Value::Null && matches!(origin, Origin::Exact(_));
            let text = if is_missing { DASH.to_owned() } else { shown.ascii() };
            let is_repeat = matches!(origin, Origin::Exact(_)) && !seen.insert((expression, text.clone()));
            if !is_repeat {
                let nth = *counts.entry(expression).and_modify(|count| *count += 1).or_insert(first());
                let place = Place { file: span.file().to_owned(), line: span.line(), order: span.place() };
                entries.push(Entry(expression.clone(), nth, text, place));
            }
        }
        entries.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        Self(entries)
    }
}

/// What one chapter prints, and what shapes it without being printed.
#[derive(Serialize, Deserialize)]
pub struct Numbers(Part, Part);

impl Numbers {
    pub fn of(chapter: &Chapter) -> Self {
        Self(Part::of(chapter.values().map(|(_, printed)| printed)), Part::of(&chapter.indirect))
    }
}

/// One of the file's lists of values, by chapter.
#[derive(Default)]
struct List<'a>(BTreeMap<&'a str, &'a Part>);

impl List<'_> {
    fn to_json(&self) -> String {
        array(self.0.iter().flat_map(|(chapter, part)| {
            let number = |Entry(value, nth, printed, _): &'_ Entry| {
                serde_json::to_string(&Number { chapter: *chapter, value, nth: *nth, printed })
            };
            part.0.iter().map(number)
        }))
    }

    fn moved_since(&self, stored: serde_json::Value) -> impl Iterator<Item = Moved> {
        let compare = |Number { chapter, value, nth, printed: old }: Number<String>| {
            let Part(entries) = self.0.get(chapter.as_str())?;
            let Entry(_, _, new, place) =
                &entries[entries.binary_search_by_key(&(&value, nth), |it| (&it.0, it.1)).ok()?];
            (*new != old).then(|| Moved { expression: value, old, new: new.clone(), place: place.clone() })
        };
        serde_json::from_value::<Vec<_>>(stored).unwrap_or_default().into_iter().filter_map(compare)
    }
}

pub struct Record<'a> {
    numbers: List<'a>,
    indirect: List<'a>,
    /// The values of the LaTeX package, if the project has one.
    latex: Option<List<'a>>,
    checks: BTreeSet<Check>,
}

/// A printed number that differs from the last build's.
pub struct Moved {
    pub expression: String,
    pub old: String,
    pub new: String,
    pub place: Place,
}

impl<'a> Record<'a> {
    pub fn of(
        chapters: impl Iterator<Item = (&'a str, &'a Numbers)>,
        latex: Option<&'a Part>,
        verdicts: &[Verdict],
    ) -> Self {
        let (mut numbers, mut indirect) = (List::default(), List::default());
        for (chapter, Numbers(printed, unprinted)) in chapters {
            numbers.0.insert(chapter, printed);
            indirect.0.insert(chapter, unprinted);
        }
        let check = |Verdict { reference, passed, .. }: &Verdict| Check {
            run: reference.run.clone(),
            value: reference.path.to_string(),
            source: reference.source.clone(),
            passed: *passed,
        };
        let latex = latex.map(|values| List([("", values)].into()));
        Self { numbers, indirect, latex, checks: verdicts.iter().map(check).collect() }
    }

    /// Whether the record in place has the values of a LaTeX package.
    pub fn lists_latex(root: &Path) -> bool {
        Stored::read(root).is_some_and(|stored| stored.latex.is_array())
    }

    pub fn to_json(&self) -> String {
        self.to_json_in(FORMAT)
    }

    /// What the record in place should hold. An older format is not out of date for what it never recorded.
    pub fn to_json_as_stored(&self, root: &Path) -> String {
        self.to_json_in(Stored::read(root).map_or(FORMAT, |stored| stored.format.clamp(1, FORMAT)))
    }

    fn to_json_in(&self, format: u32) -> String {
        let (numbers, checks) = (self.numbers.to_json(), array(self.checks.iter().map(serde_json::to_string)));
        let indirect = if format > 1 { format!("\"indirect\": {},\n", self.indirect.to_json()) } else { String::new() };
        let latex = self.latex.iter().map(|values| format!("\"latex\": {},\n", values.to_json())).join("");
        format!("{{\n\"format\": {format},\n\"numbers\": {numbers},\n{indirect}{latex}\"checks\": {checks}\n}}\n")
    }

    /// Compares with the record in place. One that is missing or damaged has nothing to compare; a newer one is kept safe.
    pub fn moved_since(&self, root: &Path) -> Result<Vec<Moved>> {
        let Some(Stored { format, numbers, indirect, latex }) = Stored::read(root) else { return Ok(Vec::new()) };
        if format > FORMAT {
            let error =
                Error::new(format!("{NUMBERS_FILE} has format {format}, and this companion knows format {FORMAT}"));
            return Err(error.hint("upgrade companion, or delete the file"));
        }
        let moved = self.numbers.moved_since(numbers).chain(self.indirect.moved_since(indirect));
        let moved = moved.chain(self.latex.as_ref().map(|values| values.moved_since(latex)).into_iter().flatten());
        Ok(moved.sorted_by_key(|moved| moved.place.order.clone()).collect())
    }
}

/// A JSON array with one entry a line.
fn array(entries: impl Iterator<Item = serde_json::Result<String>>) -> String {
    let mut lines = entries.map(|entry| format!("\n{}", entry.expect("plain data is JSON")));
    format!("[{}\n]", lines.join(","))
}
