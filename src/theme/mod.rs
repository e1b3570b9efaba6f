//! The page layouts, styles and scripts: compiled in, unless the project has a file of the same name.
//!
//! A project's file may be older than this program, so the built-in one supplies whatever it lacks.

mod css;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::source::{Diagnostics, Source};

const FOLDER: &str = "templates/theme";

macro_rules! embedded {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../templates/theme/", $name)))),*]
    };
}

const BUILT_IN: [(&str, &str); 13] = embedded![
    "page.html",
    "style.css",
    "controls.css",
    "structure.css",
    "math.css",
    "figure.css",
    "cells.css",
    "custom.css",
    "page.js",
    "play.js",
    "explore.js",
    "cells.js",
    "notes.typ"
];

const OWN_TYPST: &str = "own.typ";

pub struct Theme {
    files: BTreeMap<&'static str, Arc<Source>>,
    /// The files that typst is given, by name. The text imports from `theme.typ`.
    pub typst: Vec<(&'static str, Arc<Source>)>,
    pub styles: String,
    pub scripts: String,
}

impl Theme {
    pub fn load(root: &Path, sink: &Diagnostics) -> Self {
        let mut theme =
            Self { files: BTreeMap::new(), typst: Vec::new(), styles: String::new(), scripts: String::new() };
        // The files are joined in the order in which they build on one another.
        for (name, built_in) in BUILT_IN {
            let path = format!("{FOLDER}/{name}");
            let own = root.join(&path).exists().then(|| sink.accept(Source::read(root, &path))).flatten();
            let file = own.clone().unwrap_or_else(|| Source::new(format!("the built-in {name}"), built_in));
            match (name.rsplit('.').next(), own) {
                (Some("css"), own) => {
                    let own = own.filter(|own| own.text != built_in);
                    let lacking = own.map(|own| css::lacking(built_in, &own.text)).unwrap_or_default();
                    theme.styles += &format!("{}\n{lacking}", file.text);
                }
                (Some("js"), _) => theme.scripts += &format!("{}\n", file.text),
                (Some("typ"), None) => theme.typst.push(("theme.typ", Arc::clone(&file))),
                (Some("typ"), Some(own)) => {
                    let beneath = Source::new(format!("the built-in {name}"), &beneath_own(built_in));
                    theme.typst.extend([("theme.typ", beneath), (OWN_TYPST, own)]);
                }
                _ => {}
            }
            theme.files.insert(name, file);
        }
        theme
    }

    pub fn file(&self, name: &str) -> &Arc<Source> {
        &self.files[name]
    }
}

/// The built-in Typst theme, with the project's definitions in place of its own. The functions that remain use the
/// project's colours and lengths, but one another rather than the project's helpers, which may take other arguments.
fn beneath_own(built_in: &str) -> String {
    let mut text = format!(
        "#import \"{OWN_TYPST}\" as own-theme\n\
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
    format!("{text}\n#import \"{OWN_TYPST}\": *\n")
}
