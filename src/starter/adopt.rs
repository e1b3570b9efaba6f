//! A `companion.toml` for chapters that are there already.

use std::io::Write;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::quarto;
use crate::findings::Value;
use crate::project::{PROJECT_FILE, files};
use crate::source::{Error, Result, Source};

const IGNORED: [&str; 7] = [
    "/report/*.html",
    "/report/*.pdf",
    "/report/slides/",
    "/report/sheets/",
    "/report/site/",
    "/report/student/",
    ".companion/",
];
/// Markdown files that are about a repository, and no chapter of it.
const NOT_CHAPTERS: [&str; 8] =
    ["readme", "license", "licence", "contributing", "changelog", "code_of_conduct", "authors", "citation"];

/// A fenced cell, inline code, or a notebook's code cell.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[ >]*```+ *\{(?:python|r|R|julia)[ ,}]|`\{(?:python|r|julia)\} |"cell_type": *"code""#)
        .expect("it is valid")
});

pub struct Adopted {
    /// Where the settings came from.
    pub origin: &'static str,
    pub chapters: usize,
    pub has_cells: bool,
    pub left_out: Vec<String>,
}

/// Chapters that follow one another, and the title of their part if they make one.
pub type Group = (Option<String>, Vec<String>);

#[derive(Default)]
pub struct Settings {
    pub title: Option<Value>,
    pub others: Vec<(&'static str, Value)>,
    pub chapters: Vec<Group>,
    pub appendices: Vec<Group>,
    pub cells: Vec<(String, Value)>,
    pub macros: Vec<(String, Value)>,
    pub left_out: Vec<String>,
}

/// Changes no file but `.gitignore`.
pub fn adopt(root: &Path) -> Result<Adopted> {
    if root.join(PROJECT_FILE).symlink_metadata().is_ok() {
        return Err(Error::new(format!("there is a {PROJECT_FILE} here already")).hint("nothing was written"));
    }
    let quarto_file = ["_quarto.yml", "_quarto.yaml"].into_iter().find(|name| root.join(name).exists());
    let mut settings =
        quarto_file.map(|name| quarto::read(root, &Source::read(root, name)?)).transpose()?.unwrap_or_default();
    if settings.chapters.is_empty() {
        settings.chapters.push((None, chapters_under(root, "")?));
    }
    let chapters = settings.chapters.iter().chain(&settings.appendices).flat_map(|(_, files)| files).collect_vec();
    if chapters.is_empty() {
        return Err(
            Error::new("there is no .qmd, .ipynb or .md chapter here").hint("`companion new DIR` starts a project")
        );
    }
    let has_cells =
        chapters.iter().any(|name| Source::read(root, name).is_ok_and(|source| CODE.is_match(&source.text)));
    let unwritable = |name: &str, cause| Error::new(format!("cannot write {name}: {cause}"));
    super::write_new(&root.join(PROJECT_FILE), &toml(root, &settings, has_cells))
        .map_err(|cause| unwritable(PROJECT_FILE, cause))?;
    ignore_outputs(&root.join(".gitignore")).map_err(|cause| unwritable(".gitignore", cause))?;
    let origin = quarto_file.unwrap_or("the files in this folder");
    Ok(Adopted { origin, chapters: chapters.len(), has_cells, left_out: settings.left_out })
}

/// In the order that a reader expects: `index` first, and `2` before `10`.
pub fn chapters_under(root: &Path, folder: &str) -> Result<Vec<String>> {
    let found = files::under(root, folder, usize::MAX)?.iter().map(|file| files::name(file)).collect_vec();
    let is_chapter = |name: &String| {
        let Some((stem, extension)) = name.rsplit_once('.') else { return false };
        // Quarto passes over names with an underscore first, and leaves a notebook beside a source that it has run.
        let is_private = name.split('/').any(|part| part.starts_with(['_', '.']));
        let has_source = extension != "qmd" && root.join(format!("{stem}.qmd")).exists();
        let is_about = extension == "md"
            && NOT_CHAPTERS.contains(&stem.rsplit('/').next().unwrap_or(stem).to_lowercase().as_str());
        ["qmd", "ipynb", "md"].contains(&extension) && !is_private && !has_source && !is_about
    };
    let order = |name: &String| {
        let runs = name
            .to_lowercase()
            .chars()
            .chunk_by(char::is_ascii_digit)
            .into_iter()
            .map(|(is_number, run)| {
                let run: String = run.collect();
                if is_number { format!("{run:0>20}") } else { run }
            })
            .join("");
        format!("/{runs}").replace("/index.", "/ ")
    };
    Ok(found.into_iter().filter(is_chapter).sorted_by_cached_key(order).collect())
}

fn toml(root: &Path, settings: &Settings, has_cells: bool) -> String {
    let folder =
        || root.canonicalize().ok()?.file_name().map(|name| name.to_string_lossy().replace(['-', '_'], " ").into());
    let title = settings.title.clone().or_else(folder).unwrap_or("Notes".into());
    let mut lines = vec![format!("title = {title}")];
    lines.extend(settings.others.iter().map(|(key, value)| format!("{key} = {value}")));
    if has_cells {
        lines.push("# Building runs the code in the chapters.\nexecute = true".into());
    }
    for (key, groups) in [("chapters", &settings.chapters), ("appendices", &settings.appendices)] {
        let entries = |(part, files): &Group| match part {
            Some(part) => {
                vec![format!("{{ part = {}, chapters = {} }}", Value::from(part.as_str()), Value::from(files.clone()))]
            }
            None => files.iter().map(|file| Value::from(file.as_str()).to_string()).collect(),
        };
        let entries = groups.iter().flat_map(entries).map(|entry| format!("  {entry},\n")).join("");
        lines.extend((!entries.is_empty()).then(|| format!("{key} = [\n{entries}]")));
    }
    for (name, table) in [("cells", &settings.cells), ("macros", &settings.macros)] {
        lines.extend((!table.is_empty()).then(|| format!("\n[{name}]")));
        lines.extend(table.iter().map(|(key, value)| format!("{key} = {value}")));
    }
    lines.join("\n") + "\n"
}

fn ignore_outputs(file: &Path) -> std::io::Result<()> {
    let present = String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned();
    let lacking = IGNORED.iter().filter(|pattern| !present.lines().any(|line| line.trim() == **pattern));
    let start = if present.is_empty() || present.ends_with('\n') { "" } else { "\n" };
    let lines = lacking.map(|pattern| format!("{pattern}\n")).join("");
    std::fs::OpenOptions::new().create(true).append(true).open(file)?.write_all(format!("{start}{lines}").as_bytes())
}
