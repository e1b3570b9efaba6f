//! From a BibTeX entry to the variables of CSL.

use std::collections::BTreeMap;

use hayagriva::citationberg::json::{Item, Value};
use itertools::Itertools;

use super::database::{Database, Record};
use super::dates::Date;
use super::inserts::{Insert, Inserts};
use super::names;
use super::style::Style;
use super::tex::{self, Letter};
use crate::math::Typesetter;
use crate::source::{Diagnostics, Error, Severity, Span};

/// The entry types that stand for each of CSL's. Any other is a `document`.
const KINDS: [(&str, &str); 12] = [
    ("article-journal", "article review suppperiodical"),
    ("book", "book mvbook collection mvcollection proceedings mvproceedings reference mvreference manual"),
    ("chapter", "inbook incollection bookinbook suppbook suppcollection"),
    ("paper-conference", "inproceedings conference"),
    ("entry-encyclopedia", "inreference"),
    ("thesis", "thesis phdthesis mastersthesis"),
    ("report", "report techreport"),
    ("webpage", "online electronic www"),
    ("manuscript", "unpublished"),
    ("pamphlet", "booklet"),
    ("software", "software"),
    ("dataset", "dataset"),
];

/// Variables that are the text of the first of some fields.
const TEXTS: [(&str, &[&str]); 10] = [
    ("collection-title", &["series"]),
    ("publisher", &["publisher", "school", "institution", "organization", "howpublished"]),
    ("publisher-place", &["address", "location"]),
    ("authority", &["organization", "institution"]),
    ("event-title", &["eventtitle"]),
    ("event-place", &["venue"]),
    ("title-short", &["shorttitle"]),
    ("note", &["note"]),
    ("ISBN", &["isbn"]),
    ("ISSN", &["issn"]),
];

const NUMBERS: [(&str, &[&str]); 7] = [
    ("volume", &["volume"]),
    ("page", &["pages"]),
    ("edition", &["edition"]),
    ("chapter-number", &["chapter"]),
    ("number-of-volumes", &["volumes"]),
    ("number-of-pages", &["pagetotal"]),
    ("version", &["version"]),
];

const GENRES: [(&str, &str); 6] = [
    ("phdthesis", "PhD thesis"),
    ("mastersthesis", "Master’s thesis"),
    ("mathesis", "Master’s thesis"),
    ("candthesis", "Candidate thesis"),
    ("techreport", "Technical report"),
    ("resreport", "Research report"),
];

/// A fault in one of these is an error. Elsewhere, as in the `note` where Zotero puts whole pages, it is a warning.
const MAIN_FIELDS: &str = "author title year date journal journaltitle booktitle series volume number pages edition \
    publisher school institution organization howpublished";

pub struct Work {
    pub key: String,
    pub span: Span,
    pub(super) item: Item,
    pub(super) inserts: Inserts,
    pub(super) date: Date,
    /// Such as "KB15".
    pub(super) label: String,
}

impl Work {
    /// `key` must be in the database.
    pub fn read(key: &str, database: &Database, style: &Style, typesetter: &Typesetter, sink: &Diagnostics) -> Self {
        let record = database.record(key, sink);
        let (inserts, variables) = Default::default();
        let mut reader = Reader { record: &record, style, typesetter, sink, inserts, variables };
        reader.set("id", Some(key.to_owned()));
        reader.set("citation-key", Some(key.to_owned()));
        let kind = reader.kind();
        reader.titles(kind);
        reader.details(kind);
        reader.links();
        let date = reader.date();
        let year = date.parts.first().map(|year| format!("{:02}", year.rem_euclid(100))).unwrap_or_default();
        let label = reader.people().unwrap_or_else(|| key.chars().take(3).collect()) + &year;
        reader.set("citation-label", Some(label.clone()));
        let Reader { inserts, variables, .. } = reader;
        Self { key: key.to_owned(), span: record.span.clone(), item: Item(variables), inserts, date, label }
    }
}

struct Reader<'a> {
    record: &'a Record,
    style: &'a Style,
    typesetter: &'a Typesetter,
    sink: &'a Diagnostics,
    inserts: Inserts,
    variables: BTreeMap<String, Value>,
}

impl Reader<'_> {
    fn set(&mut self, variable: &str, text: Option<String>) {
        self.variables.extend(text.map(|text| (variable.to_owned(), Value::String(text))));
    }

    fn has(&self, field: &str) -> bool {
        self.record.fields.contains_key(field)
    }

    fn letters(&mut self, field: &str, styled: bool) -> Option<Vec<Letter>> {
        let value = self.record.fields.get(field)?;
        let is_main = MAIN_FIELDS.split(' ').any(|main| main == field) || field == "editor" && !self.has("author");
        let severity = if is_main { Severity::Error } else { Severity::Warning };
        let letters = match &value.tex {
            Ok(tex) => {
                let (inserts, typesetter) = (&mut self.inserts, self.typesetter);
                tex::read(tex, tex::Context { inserts, typesetter, span: &value.span, severity, styled })
            }
            Err(error) => vec![Letter { c: self.fault(error), protected: true }],
        };
        Some(letters).filter(|letters| !letters.is_empty())
    }

    fn fault(&mut self, error: &Error) -> char {
        self.inserts.add(Insert::Fault(Severity::Error, error.clone(), String::new()))
    }

    fn text(&mut self, fields: &[&str]) -> Option<String> {
        fields.iter().find_map(|field| self.letters(field, true)).map(|letters| tex::text(&letters))
    }

    fn verbatim(&mut self, field: &str) -> Option<String> {
        let tex = self.record.fields.get(field)?.tex.as_ref();
        Some(tex.map_or_else(|error| self.fault(error).to_string(), |tex| tex::verbatim(tex)))
    }

    fn kind(&mut self) -> &'static str {
        let written = self.record.kind.as_str();
        let known = KINDS.iter().find(|(_, kinds)| kinds.split(' ').any(|kind| kind == written)).map(|(kind, _)| *kind);
        let kind = match (known, self.text(&["entrysubtype"]).as_deref()) {
            (Some("article-journal"), Some("magazine")) => "article-magazine",
            (Some("article-journal"), Some("newspaper")) => "article-newspaper",
            (Some(kind), _) => kind,
            (None, _) if written == "patent" => "patent",
            (None, _) => "document",
        };
        self.set("type", Some(kind.into()));
        let implied = written.ends_with("sthesis") || written == "phdthesis";
        let genre = self.text(&["type"]).or(implied.then(|| written.to_owned()));
        let in_words =
            |genre: String| GENRES.iter().find(|(key, _)| *key == genre).map_or(genre, |(_, words)| (*words).into());
        self.set("genre", genre.map(in_words));
        kind
    }

    /// Sets the names, and gives the letters of a label.
    fn people(&mut self) -> Option<String> {
        let mut initials = None;
        let roles = [
            ("author", "author"),
            ("editor", "editor"),
            ("translator", "translator"),
            ("container-author", "bookauthor"),
        ];
        for (variable, field) in roles {
            let letters = self.letters(field, false).unwrap_or_default();
            let (people, doubtful) = names::read(&letters, &mut self.inserts);
            if let Some(name) = doubtful.filter(|_| initials.is_none() || !self.style.is_default) {
                let warning = self.record.fields[field].span.error(format!("`{name}` is taken for one name"));
                self.sink.warn(warning.hint("separate names with `and`"));
            }
            if !people.is_empty() {
                initials.get_or_insert_with(|| names::initials(&people));
                self.variables.insert(variable.to_owned(), Value::Names(people));
            }
        }
        initials
    }

    fn titles(&mut self, kind: &str) {
        let language = self.text(&["langid", "language"]).map(|language| language.to_lowercase());
        let english = ["en", "american", "british", "canadian", "australian", "usenglish", "ukenglish"];
        let foreign = language.filter(|language| !english.iter().any(|name| language.starts_with(name)));
        let lowers = foreign.is_none() && self.style.locale.is_english();
        self.set("language", foreign);
        let title = self.title(&["title"], "", lowers);
        self.set("title", title);
        let book = (kind != "book").then(|| self.title(&["booktitle"], "book", false)).flatten();
        let container = self.title(&["journaltitle", "journal"], "journal", false).or(book);
        let container = container.or_else(|| self.title(&["maintitle"], "main", false));
        self.set("container-title", container);
    }

    /// A title with its subtitle and addition, whose fields' names start with `level`.
    fn title(&mut self, fields: &[&str], level: &str, lowers: bool) -> Option<String> {
        let mut letters = fields.iter().find_map(|field| self.letters(field, true))?;
        for (mark, field) in [(':', "subtitle"), ('.', "titleaddon")] {
            let Some(more) = self.letters(&format!("{level}{field}"), true) else { continue };
            let is_closed = letters.last().is_some_and(|letter| ".:?!".contains(letter.c));
            let joint = [mark, ' '].into_iter().skip(usize::from(is_closed));
            letters.extend(joint.map(|c| Letter { c, protected: false }).chain(more));
        }
        Some(if self.style.is_default { tex::text(&letters) } else { self.for_recasing(&letters, lowers) })
    }

    /// CSL expects sentence case, from which a style may make title case. Words in braces keep theirs.
    fn for_recasing(&mut self, letters: &[Letter], lowers: bool) -> String {
        let in_word = |letter: &Letter| letter.c.is_alphanumeric() || "'’".contains(letter.c);
        let (mut title, mut starts_sentence) = (String::new(), true);
        for word in letters.chunk_by(|a, b| in_word(a) == in_word(b)) {
            let text = tex::text(word);
            if !in_word(&word[0]) {
                let is_opening = text.chars().all(|c| " “‘\"(".contains(c));
                starts_sentence = starts_sentence && is_opening || text.contains([':', '.', '?', '!']);
                title += &text;
                continue;
            }
            let is_capitalised = word[0].c.is_uppercase() && !word[1..].iter().any(|letter| letter.c.is_uppercase());
            // The first word stays as it is where it can, since works are sorted by it.
            if word.iter().any(|letter| letter.protected) && !(is_capitalised && title.is_empty()) {
                title.push(self.inserts.protect(text));
            } else if lowers && is_capitalised && !starts_sentence && (word.len() > 1 || text == "A") {
                title += &text.to_lowercase();
            } else {
                title += &text;
            }
            starts_sentence = false;
        }
        title
    }

    fn details(&mut self, kind: &str) {
        for (variable, fields) in TEXTS {
            let text = self.text(fields);
            self.set(variable, text);
        }
        let number = match kind {
            _ if kind.starts_with("article") => ("issue", ["number", "issue"].as_slice()),
            "book" | "chapter" | "paper-conference" if self.has("series") => {
                ("collection-number", ["number"].as_slice())
            }
            _ => ("number", ["number"].as_slice()),
        };
        for (variable, fields) in NUMBERS.into_iter().chain([number]) {
            let Some(mut text) = self.text(fields) else { continue };
            if variable == "page" {
                text = text.split(['-', '–', '—']).map(str::trim).filter(|page| !page.is_empty()).join("–");
            }
            let text =
                if is_plain_number(&text) { text.replace('–', "-") } else { self.inserts.protect(text).into() };
            self.set(variable, Some(text));
        }
    }

    fn links(&mut self) {
        let doi = self.verbatim("doi").map(|doi| {
            let bare = doi.rsplit("doi.org/").next().unwrap_or_default();
            bare.strip_prefix("doi:").unwrap_or(bare).to_owned()
        });
        self.set("DOI", doi);
        let on_arxiv =
            self.text(&["archiveprefix", "eprinttype"]).is_some_and(|name| name.eq_ignore_ascii_case("arxiv"));
        let preprint = self.verbatim("eprint").filter(|_| on_arxiv).map(|id| {
            let id = id.trim_start_matches("arXiv:");
            (format!("https://arxiv.org/abs/{id}"), format!("arXiv:{id}"))
        });
        let url = self.verbatim("url").or(preprint.as_ref().map(|(url, _)| url.clone()));
        self.set("URL", url);
        if let Some((url, text)) = preprint.filter(|_| self.style.is_default) {
            let link = self.inserts.add(Insert::Link { url, text });
            self.set("archive_location", Some(link.into()));
        }
    }

    fn date(&mut self) -> Date {
        let [year, full, accessed] =
            ["year", "date", "urldate"].map(|field| self.text(&[field]).map(|text| Date::read(&text)));
        let mut date = match (year, full) {
            (Some(year), Some(full)) if year.parts.first() != full.parts.first() => year,
            (year, full) => full.or(year).unwrap_or_default(),
        };
        if let Some(month) = self.text(&["month"])
            && !date.add_month(&month, self.text(&["day"]).as_deref())
            && !self.style.is_default
        {
            self.sink.warn(self.record.fields["month"].span.error("this month is not understood, and is left out"));
        }
        let original = self.text(&["origdate", "origyear"]).map(|text| Date::read(&text));
        let dates = [("issued", Some(&date)), ("accessed", accessed.as_ref()), ("original-date", original.as_ref())];
        for (variable, date) in dates {
            self.variables.extend(date.and_then(Date::for_csl).map(|date| (variable.to_owned(), Value::Date(date))));
        }
        self.set("status", date.year_text.clone().filter(|_| date.parts.is_empty()));
        date
    }
}

/// Whether `text` is like "12", "12–34, 56" or "2nd". hayagriva would make "TR-2000–5" of "TR-2000-05".
fn is_plain_number(text: &str) -> bool {
    let is_number = |part: &str| {
        !part.starts_with('0') && (1..10).contains(&part.len()) && part.bytes().all(|c| c.is_ascii_digit())
    };
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|ending| text.strip_suffix(ending).is_some_and(is_number));
    is_ordinal || text.split(", ").all(|range| range.splitn(2, '–').all(is_number))
}
