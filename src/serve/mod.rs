//! The live preview: the last good pages, served on loopback with what the latest build had to say.

mod http;
mod pages;
mod survey;
mod watch;

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::pipeline::Showing;
use crate::progress::longest_under_way;
use crate::source::{Error, Report};
pub use http::listen;
use pages::{Found, Pages};
pub use watch::Watcher;

const SCRIPT: &str = concat!(include_str!("place.js"), include_str!("reword.js"), include_str!("preview.js"));
/// How long a request for the status waits for news.
const PATIENCE: Duration = Duration::from_millis(500);
/// A page that has not asked for the status for this long has been closed.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(3);

/// Shared between the thread that builds and those that answer the browser.
#[derive(Clone, Default)]
pub struct Preview(Arc<(Mutex<State>, Condvar)>);

#[derive(Default)]
struct State {
    pages: Arc<Pages>,
    status: Status,
    building_since: Option<Instant>,
    /// When each page last asked for the status.
    viewed: HashMap<String, Instant>,
    /// A page was asked for that the cache no longer has.
    has_lost_pages: bool,
    /// Goes up at each loss, so that the page is loaded again though it is the same.
    losses: usize,
}

/// What `preview.js` asks for.
#[derive(Clone, Default, Serialize)]
struct Status {
    /// Goes up at each change of this.
    serial: usize,
    /// Of the page that asks; empty until a build has succeeded.
    version: String,
    /// For how many seconds a build has been under way.
    building: Option<f64>,
    /// What has been running longest, and for how many seconds.
    running: Option<(String, u64)>,
    /// How many chapters still lack frames.
    unfinished: usize,
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl State {
    fn version(&self, page: &str) -> String {
        let version = self.pages.version(page);
        if version.is_empty() { version } else { format!("{version}-{}", self.losses) }
    }
}

impl Preview {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        state.status.serial += 1;
        self.0.1.notify_all();
    }

    pub fn begin(&self) {
        self.change(|state| state.building_since = Some(Instant::now()));
    }

    pub fn succeed(&self, showing: Showing, warnings: Vec<String>) {
        self.change(|state| {
            state.status =
                Status { serial: state.status.serial, unfinished: showing.unfinished, warnings, ..Status::default() };
            state.building_since.take_if(|_| showing.unfinished == 0);
            state.losses += usize::from(std::mem::take(&mut state.has_lost_pages));
            state.pages = Arc::new(state.pages.after(showing));
        });
    }

    pub fn fail(&self, Report { errors, warnings }: Report) {
        self.change(|state| {
            state.status = Status { serial: state.status.serial, errors, warnings, ..Status::default() };
            state.building_since = None;
        });
    }

    fn warn(&self, warning: &Error) {
        self.change(|state| state.status.warnings.push(warning.as_warning()));
    }

    pub fn viewed(&self) -> Vec<String> {
        self.state()
            .viewed
            .iter()
            .filter(|(_, at)| at.elapsed() < FORGOTTEN_AFTER)
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// Whether a build would bring them back.
    fn has_lost_pages(&self) -> bool {
        let state = self.state();
        state.has_lost_pages && state.status.errors.is_empty()
    }

    /// Whether the pages are shown, and frames are being drawn for them.
    fn is_drawing_frames(&self) -> bool {
        self.state().status.unfinished > 0
    }

    /// Waits a little for news, if the page has seen this serial.
    fn status(&self, page: &str, seen: Option<usize>) -> Vec<u8> {
        let mut state = self.state();
        state.viewed.retain(|_, at| at.elapsed() < FORGOTTEN_AFTER);
        state.viewed.insert(page.to_owned(), Instant::now());
        let waited = self.0.1.wait_timeout_while(state, PATIENCE, |state| Some(state.status.serial) == seen);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let status = Status {
            version: state.version(page),
            building: state.building_since.map(|since| since.elapsed().as_secs_f64()),
            running: longest_under_way().map(|(what, time)| (what, time.as_secs())),
            ..state.status.clone()
        };
        serde_json::to_vec(&status).expect("plain data is JSON")
    }

    fn lecture(&self) -> Option<Arc<[u8]>> {
        self.state().pages.lecture.clone()
    }

    /// Whatever is found reloads itself when it changes.
    fn page(&self, name: &str) -> Found {
        let state = self.state();
        let (pages, version, is_finished) =
            (Arc::clone(&state.pages), state.version(name), state.building_since.is_none());
        drop(state);
        let mut found = pages.find(name);
        if is_finished && matches!(found, Found::Lost(_) | Found::Page(_, false)) {
            self.state().has_lost_pages = true;
        }
        if let Found::Page(html, _) | Found::Lost(html) | Found::Nothing(html) = &mut found {
            // A browser moves what follows </html> into the body, so this suits any theme's page.html.
            *html += &format!("<script data-version=\"{version}\">\n{SCRIPT}</script>\n");
        }
        found
    }
}
