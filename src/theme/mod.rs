//! The page layouts, styles and scripts: compiled in, unless the project has a file of the same name.
//!
//! A project's file may be older than this program, so the built-in one supplies whatever it lacks.

mod comments;
mod css;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::cache::Key;
use crate::source::{Diagnostics, Source};

const FOLDER: &str = "templates/theme";

macro_rules! embedded {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../templates/theme/", $name)))),*]
    };
}

const BUILT_IN: [(&str, &str); 30] = embedded![
    "page.html",
    "style.css",
    "controls.css",
    "structure.css",
    "math.css",
    "figure.css",
    "cells.css",
    "site.css",
    "slides.css",
    "custom.css",
    "address.js",
    "page.js",
    "places.js",
    "print.js",
    "packed.js",
    "play.js",
    "widgets.js",
    "player.js",
    "tracing.js",
    "saving.js",
    "exhibit.js",
    "explore.js",
    "cells.js",
    "search.js",
    "speaker.js",
    "slides.js",
    "slides.html",
    "fitting.typ",
    "notes.typ",
    "slides.typ"
];

/// Pages and decks share all other styles and scripts.
const PAGES_ONLY: [&str; 4] = ["site.css", "places.js", "print.js", "search.js"];
const DECKS_ONLY: [&str; 4] = ["slides.css", "speaker.js", "slides.js", "slides.typ"];

#[derive(Default)]
pub struct Theme {
    files: BTreeMap<&'static str, Arc<Source>>,
    /// The names of the files that the project has changed.
    own: Vec<&'static str>,
    pub pages: Look,
    pub decks: Look,
}

/// All that one kind of document is dressed in.
#[derive(Default)]
pub struct Look {
    /// The files that typst is given, by name.
    pub typst: Vec<(String, Arc<Source>)>,
    pub styles: String,
    pub scripts: String,
}

impl Theme {
    pub fn load(root: &Path, sink: &Diagnostics) -> Self {
        let mut theme = Self::default();
        // The files are joined in the order in which they build on one another.
        for (name, built_in) in BUILT_IN {
            let path = format!("{FOLDER}/{name}");
            let own = root.join(&path).exists().then(|| sink.accept(Source::read(root, &path))).flatten();
            let own = own.filter(|own| own.text != built_in);
            let file = own.clone().unwrap_or_else(|| Source::new(format!("the built-in {name}"), built_in));
            let looks =
                [(&mut theme.pages, DECKS_ONLY.contains(&name)), (&mut theme.decks, PAGES_ONLY.contains(&name))];
            for (look, _) in looks.into_iter().filter(|(_, is_for_other)| !is_for_other) {
                look.add(name, &file, own.is_some().then_some(built_in));
            }
            theme.own.extend(own.map(|_| name));
            theme.files.insert(name, file);
        }
        theme
    }

    pub fn file(&self, name: &str) -> &Arc<Source> {
        &self.files[name]
    }

    pub fn fingerprint(&self) -> Key {
        Key::of("theme", &self.own.iter().map(|name| (name, &*self.files[name].text)).collect::<Vec<_>>())
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.own.contains(&name)
    }
}

impl Look {
    /// `replaced` is the built-in text, if `file` is the project's.
    fn add(&mut self, name: &str, file: &Arc<Source>, replaced: Option<&str>) {
        let code = || if replaced.is_some() { file.text.to_string() } else { comments::without_comments(&file.text) };
        match (name.rsplit('.').next(), replaced) {
            (Some("css"), _) => {
                let lacking = replaced.map(|built_in| css::lacking(built_in, &file.text)).unwrap_or_default();
                self.styles += &format!("{}\n{lacking}", code());
            }
            (Some("js"), _) => self.scripts += &format!("{}\n", code()),
            (Some("typ"), None) => self.typst.push((name.to_owned(), Arc::clone(file))),
            (Some("typ"), Some(built_in)) => {
                let own = format!("own-{name}");
                let beneath = Source::new(format!("the built-in {name}"), &beneath_own(built_in, &own));
                self.typst.extend([(name.to_owned(), beneath), (own, Arc::clone(file))]);
            }
            _ => {}
        }
    }
}

/// The built-in Typst theme, with the project's definitions in place of its own. The functions that remain use the
/// project's colours and lengths, but one another rather than the project's helpers, which may take other arguments.
fn beneath_own(built_in: &str, own: &str) -> String {
    let mut text = format!(
        "#import \"{own}\" as own-theme\n\
         #let own-value(name, built-in) = {{\n  \
           let own = dictionary(own-theme).at(name, default: none)\n  \
           if type(own) == type(built-in) and type(own) != function {{ own }} else {{ built-in }}\n\
         }}\n"
    );
    let mut last_value: Option<&str> = None;
    for line in built_in.split_inclusive('\n') {
        if let Some(definition) = line.strip_prefix("#let ") {
            text.extend(last_value.map(|name| format!("#let {name} = own-value(\"{name}\", {name})\n")));
            last_value = definition.split_once(" =").map(|(name, _)| name).filter(|name| !name.contains('('));
        }
        text += line;
    }
    format!("{text}\n#import \"{own}\": *\n")
}
