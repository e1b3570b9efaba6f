//! `report/numbers.json`: each number as printed and each check's verdict, the same on every machine.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::check::Verdict;
use crate::document::{Chapter, DASH, Origin, Printed};
use crate::findings::Value;
use crate::source::{Error, Result, Source, Span};

pub const NUMBERS_FILE: &str = "report/numbers.json";
const FORMAT: u32 = 2;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Name {
    /// Empty for a value of the LaTeX package.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    chapter: String,
    /// The expression as written, filters included.
    value: String,
    /// Counts from 1 the numbers that one expression gives, as in a loop; left out for the first.
    #[serde(default = "first", skip_serializing_if = "is_first")]
    nth: usize,
}

fn first() -> usize {
    1
}

fn is_first(nth: &usize) -> bool {
    *nth == first()
}

#[derive(Serialize, Deserialize)]
struct Number {
    #[serde(flatten)]
    name: Name,
    printed: String,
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

/// One of the file's lists of values: each as it is printed, and where.
#[derive(Default)]
struct List(BTreeMap<Name, (String, Span)>);

impl List {
    fn add<'a>(&mut self, chapter: &str, values: impl IntoIterator<Item = &'a Printed>) {
        let (mut counts, mut seen) = (HashMap::new(), BTreeSet::new());
        for printed in values {
            // Whatever words stand for a missing value, they are not a number that has moved.
            let is_missing = printed.value == Value::Null && matches!(printed.origin, Origin::Exact(_));
            let text = if is_missing { DASH.to_owned() } else { printed.shown.ascii() };
            let is_repeat =
                matches!(printed.origin, Origin::Exact(_)) && !seen.insert((&printed.expression, text.clone()));
            if !is_repeat {
                let nth = *counts.entry(&printed.expression).and_modify(|count| *count += 1).or_insert(first());
                let name = Name { chapter: chapter.to_owned(), value: printed.expression.clone(), nth };
                self.0.insert(name, (text, printed.span.clone()));
            }
        }
    }

    fn to_json(&self) -> String {
        array(self.0.iter().map(|(name, (printed, _))| Number { name: name.clone(), printed: printed.clone() }))
    }

    fn moved_since(&self, stored: serde_json::Value) -> impl Iterator<Item = Moved> {
        let compare = |Number { name, printed: old }: Number| {
            let (new, span) = self.0.get(&name).filter(|(new, _)| *new != old)?;
            Some(Moved { expression: name.value, old, new: new.clone(), span: span.clone() })
        };
        serde_json::from_value::<Vec<Number>>(stored).unwrap_or_default().into_iter().filter_map(compare)
    }
}

pub struct Record {
    numbers: List,
    indirect: List,
    /// The values of the LaTeX package, if the project has one.
    latex: Option<List>,
    checks: BTreeSet<Check>,
}

/// A printed number that differs from the last build's.
pub struct Moved {
    pub expression: String,
    pub old: String,
    pub new: String,
    pub span: Span,
}

impl Record {
    pub fn of(chapters: &[Chapter], verdicts: &[Verdict]) -> Self {
        let (mut numbers, mut indirect) = (List::default(), List::default());
        for chapter in chapters {
            numbers.add(&chapter.name, chapter.values().map(|(_, printed)| printed));
            indirect.add(&chapter.name, &chapter.indirect);
        }
        let check = |Verdict { reference, passed, .. }: &Verdict| Check {
            run: reference.run.clone(),
            value: reference.path.to_string(),
            source: reference.source.clone(),
            passed: *passed,
        };
        Self { numbers, indirect, latex: None, checks: verdicts.iter().map(check).collect() }
    }

    pub fn add_latex(&mut self, values: &[Printed]) {
        self.latex.get_or_insert_default().add("", values);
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
        let (numbers, checks) = (self.numbers.to_json(), array(self.checks.iter()));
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
        Ok(moved.sorted_by_key(|moved| (moved.span.source.name.clone(), moved.span.range.start)).collect())
    }
}

/// A JSON array with one entry a line.
fn array(entries: impl Iterator<Item = impl Serialize>) -> String {
    let mut lines = entries.map(|entry| format!("\n{}", serde_json::to_string(&entry).expect("plain data is JSON")));
    format!("[{}\n]", lines.join(","))
}
