//! The live preview: the last good pages, kept in memory and served on loopback with what the latest build had to say.

mod http;
mod watch;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use crate::cache::Key;
use crate::project::Lecture;
use crate::publish::{Content, Output};
use crate::source::{Error, Report};
pub use http::listen;
pub use watch::Watcher;

const DECKS: &str = crate::write::SLIDES.folder;
const SCRIPT: &str = concat!(include_str!("place.js"), include_str!("preview.js"));

/// Shared between the thread that builds and those that answer the browser.
#[derive(Clone, Default)]
pub struct Preview(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    pages: BTreeMap<String, Vec<u8>>,
    status: Status,
}

/// What `preview.js` asks for.
#[derive(Default, Serialize)]
struct Status {
    /// A hash of the pages; empty until a build has succeeded.
    version: String,
    building: bool,
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl Preview {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self) {
        self.state().status.building = true;
    }

    /// Replaces the pages with the HTML files of the edition in `folder`, and the lecture that they link to.
    pub fn succeed(&self, outputs: Vec<Output>, folder: &str, warnings: Vec<String>) {
        let page = |output: Output| match (output.name.strip_prefix(&format!("{folder}/")), output.content) {
            (Some(name), Content::Made(bytes)) if name.ends_with(".html") || name == Lecture::COPY => {
                Some((name.to_owned(), bytes))
            }
            _ => None,
        };
        let mut pages: BTreeMap<_, _> = outputs.into_iter().filter_map(page).collect();
        let list = list_of_decks(pages.keys().filter_map(|name| name.strip_prefix(DECKS))).into_bytes();
        pages.extend([DECKS, DECKS.trim_end_matches('/')].map(|name| (name.to_owned(), list.clone())));
        let hashes: Vec<_> = pages.iter().map(|(name, bytes)| (name, Key::of_bytes(bytes))).collect();
        let status = Status { version: Key::of("preview", &hashes).to_string(), warnings, ..Status::default() };
        *self.state() = State { pages, status };
    }

    pub fn fail(&self, Report { errors, warnings }: Report) {
        let status = &mut self.state().status;
        status.building = false;
        status.errors = errors;
        status.warnings = warnings;
    }

    pub fn warn(&self, warning: &Error) {
        self.state().status.warnings.push(warning.as_warning());
    }

    fn status(&self) -> Vec<u8> {
        serde_json::to_vec(&self.state().status).expect("plain data is JSON")
    }

    fn lecture(&self) -> Option<Vec<u8>> {
        self.state().pages.get(Lecture::COPY).cloned()
    }

    /// Whether there is such a page, and it or a stand-in. Either one reloads when the pages change.
    fn page(&self, name: &str) -> (bool, Vec<u8>) {
        let State { pages, status } = &*self.state();
        let page = pages.get(name);
        let mut html = page.cloned().unwrap_or_else(|| stand_in(!pages.is_empty()).into_bytes());
        // A browser moves what follows </html> into the body, so this suits any theme's page.html.
        html.extend(format!("<script data-version=\"{}\">\n{SCRIPT}</script>\n", status.version).bytes());
        (page.is_some(), html)
    }
}

fn stand_in(has_other_pages: bool) -> String {
    let text = if has_other_pages {
        r#"There is no such page. <a href="/">Go to the start of the notes.</a>"#
    } else {
        "The notes will appear here as soon as a build succeeds."
    };
    plain_page(text)
}

fn list_of_decks<'a>(files: impl Iterator<Item = &'a str>) -> String {
    let link = |file: &str| {
        let address = percent_encoding::utf8_percent_encode(file, percent_encoding::NON_ALPHANUMERIC);
        format!("<a href=\"/{DECKS}{address}\">{}</a><br>", html_escape::encode_text(file.trim_end_matches(".html")))
    };
    plain_page(&format!("The slides of each chapter:<br>{}", files.map(link).collect::<String>()))
}

fn plain_page(text: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta name=\"color-scheme\" content=\"light dark\">\n\
         <title>companion</title>\n<link rel=\"icon\" href=\"data:,\">\n\
         <p style=\"margin: 3rem; font-family: system-ui\">{text}</p>\n"
    )
}
