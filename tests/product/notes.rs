//! Small books, built, and read back as a reader would see them.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use unicode_normalization::UnicodeNormalization;

use crate::support::{Outcome, Scratch};

/// `bowl` is built in; `lab` is a command that prints `lab.json`.
pub const PROJECT: &str = r#"title = "Test notes"
chapters = ["one.md"]

[run.bowl]
experiment = "descent"

[run.lab]
command = ["cat", "lab.json"]
"#;

pub const LAB: &str = r#"{"values": {"tiny": 3.2e-9, "zero": -0.0, "nearly": 999.96, "minus": -3, "never": null, "point": [1, 2.5],
  "hostile": "<b>*x*</b> #panic() $5 @a \\"},
 "tables": {"errors": {"columns": ["$n$", "error"], "rows": [[10, 0.125], [100, 12.5]]},
            "words": {"columns": ["word"], "rows": [["<b>*x*</b> #panic() $5 @a \\"]]}},
 "plots": {"fit": {"x": {"label": "$n$"}, "y": {"label": "error"}, "layers": [{"mark": "line", "x": [1, 2], "y": [3, 4]}]}}}"#;

pub fn book(chapter: &str) -> Scratch {
    Scratch::with(&[("companion.toml", PROJECT), ("lab.json", LAB), ("one.md", chapter)])
}

pub fn built(chapter: &str) -> Scratch {
    let scratch = book(chapter);
    scratch.run(&["build"]).succeeds();
    scratch
}

/// Asserts that the chapter is refused with each of `phrases`, and that nothing is published.
#[track_caller]
pub fn refused(chapter: &str, phrases: &[&str]) -> Outcome {
    let scratch = book(chapter);
    let outcome = scratch.run(&["build", "--format", "html"]).exits(2, phrases);
    assert!(!scratch.path("report").exists());
    outcome
}

/// The markup of a page's chapters, without their data.
pub fn main_markup(page: &str) -> String {
    let main = &page[page.find("<main").unwrap()..page.find("</main>").unwrap()];
    main.split("<script").map(|piece| piece.split_once("</script>").map_or(piece, |(_, after)| after)).collect()
}

/// The frames of each figure, table and cell on a page.
pub fn films(page: &str) -> Vec<serde_json::Value> {
    let unpack = |script: &str| {
        let packed = BASE64_STANDARD.decode(script.split(['>', '<']).nth(1).unwrap()).unwrap();
        serde_json::from_reader(flate2::read::GzDecoder::new(&packed[..])).unwrap()
    };
    page.split("<script type=\"application/gzip\" id=\"frames-").skip(1).map(unpack).collect()
}

pub fn html_text(page: &str) -> String {
    let text: String =
        main_markup(page).split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, after)| after)).collect();
    html_escape::decode_html_entities(&text).into_owned()
}

pub fn pdf_text(path: &Path) -> String {
    let pdf = lopdf::Document::load(path).unwrap();
    pdf.extract_text(&pdf.get_pages().into_keys().collect::<Vec<_>>()).unwrap()
}

/// Without spaces and hyphens, which depend on where lines break, and with math italics as plain letters.
pub fn squeezed(text: &str) -> String {
    text.nfkc().collect::<String>().replace(|c: char| c.is_whitespace() || "-\u{ad}\u{2060}".contains(c), "")
}

impl Scratch {
    /// The squeezed text of `stem.html` and of `stem.pdf` under report/.
    pub fn texts(&self, stem: &str) -> [String; 2] {
        [html_text(&self.read(&format!("report/{stem}.html"))), pdf_text(&self.path(&format!("report/{stem}.pdf")))]
            .map(|text| squeezed(&text))
    }

    #[track_caller]
    pub fn both_show(&self, stem: &str, phrases: &[&str]) {
        for (text, medium) in self.texts(stem).iter().zip(["HTML", "PDF"]) {
            for phrase in phrases {
                assert!(text.contains(&squeezed(phrase)), "the {medium} lacks {phrase:?}:\n{text}");
            }
        }
    }

    #[track_caller]
    pub fn neither_shows(&self, stem: &str, phrases: &[&str]) {
        for (text, medium) in self.texts(stem).iter().zip(["HTML", "PDF"]) {
            for phrase in phrases {
                assert!(!text.contains(&squeezed(phrase)), "the {medium} has {phrase:?}:\n{text}");
            }
        }
    }

    pub fn markup(&self, stem: &str) -> String {
        main_markup(&self.read(&format!("report/{stem}.html")))
    }

    /// A hash of each file under `folders`.
    pub fn snapshot(&self, folders: &[&str]) -> BTreeMap<String, String> {
        let entries = folders.iter().flat_map(|folder| walkdir::WalkDir::new(self.path(folder))).flatten();
        let describe = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(self.root()).unwrap().to_string_lossy().into_owned();
            (name, blake3::hash(&std::fs::read(entry.path()).unwrap()).to_string())
        };
        entries.filter(|entry| entry.file_type().is_file()).map(describe).collect()
    }

    pub fn outputs(&self) -> BTreeMap<String, String> {
        self.snapshot(&["figures", "report"])
    }
}
