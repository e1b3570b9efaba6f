//! Each table of a run as a `tabular`.

use itertools::Itertools;

use super::values::piece;
use super::{Selection, escape, refusal};
use crate::document::{Alignment, Materials, Origin, Table, TableView};
use crate::findings;
use crate::project::Run;
use crate::source::{Result, all};

/// A `tabular` stands on one page.
pub const MOST_CELLS: usize = 2000;

pub struct Tabular {
    name: String,
    pub file: String,
    /// None if the table is too large.
    pub text: Option<String>,
}

impl Tabular {
    pub(super) fn definition(&self) -> String {
        match self.text {
            Some(_) => format!("\\companion@define{{table}}{{{}}}{{{}}}\n", self.name, self.file),
            None => refusal("table", &self.name, &format!("has more than {MOST_CELLS} cells")),
        }
    }
}

pub fn tables(materials: &Materials, selection: &Selection) -> Result<Vec<Tabular>> {
    let runs = materials.findings.iter().map(|(run, findings)| (&materials.project.runs[run], findings));
    let tables = runs.flat_map(|(run, findings)| findings.tables.iter().map(move |(name, data)| (run, name, data)));
    let tables: Vec<_> = all(tables.map(|(run, name, data)| tabular(run, name, data, materials, selection)))?;
    Ok(tables.into_iter().flatten().collect())
}

/// None if it is not selected.
fn tabular(
    run: &Run,
    name: &str,
    data: &findings::Table,
    materials: &Materials,
    selection: &Selection,
) -> Result<Option<Tabular>> {
    let mut tabular =
        Tabular { name: format!("{}.{name}", run.name), file: format!("{}-{name}.tex", run.name), text: None };
    if data.rows.len() * data.columns.len() > MOST_CELLS {
        return Ok(selection.is_all().then_some(tabular));
    }
    let (view, mut cells) =
        (TableView { run: run.name.clone(), name: name.to_owned(), formats: Vec::new() }, Vec::new());
    let Table { alignments, .. } = Table::computed(data, &view, &run.span, materials, &mut cells)?;
    let mut addresses = cells.iter().map(|cell| &cell.origin).flat_map(Origin::addresses);
    if !selection.is_all() && (cells.is_empty() || !addresses.all(|address| selection.has(address))) {
        return Ok(None);
    }
    let columns = alignments.iter().map(|side| if *side == Alignment::Right { 'r' } else { 'l' }).collect_vec();
    let row = |row: &Vec<findings::Value>| {
        let cell = |(at, value)| format!("\\companion@cell{{{}}}{{{}}}{{{}}}", at + 1, columns[at], piece(value));
        format!("{} \\\\\n", row.iter().enumerate().map(cell).format(" &\n  "))
    };
    let head = data.columns.iter().map(|head| escape::label(head)).join(" & ");
    tabular.text = Some(format!(
        "% Written by companion; the next build undoes any edit.\n\\companion@columns{{{}}}%\n{}\
         \\begin{{tabular}}{{{}}}\n\\toprule\\relax\n{head} \\\\\n\\midrule\n{}\\bottomrule\n\\end{{tabular}}%\n",
        columns.len(),
        macros(&data.columns.concat(), materials),
        columns.iter().format(""),
        data.rows.iter().map(row).format("")
    ));
    Ok(Some(tabular))
}

/// Defines those of the project's macros that `heads` may need.
fn macros(heads: &str, materials: &Materials) -> String {
    let macros = &materials.project.macros;
    let is_used = |name: &String| heads.contains(&format!("\\{name}"));
    let define = |(name, body): (&String, &crate::source::Located<String>)| {
        let count = (1..=9).rfind(|number| body.value.contains(&format!("#{number}"))).unwrap_or(0);
        let arguments = (1..=count).map(|number| format!("#{number}")).join("");
        format!("\\def\\{name}{arguments}{{{}}}%\n", escape::math(&body.value))
    };
    if macros.keys().any(is_used) { macros.iter().map(define).collect() } else { String::new() }
}
