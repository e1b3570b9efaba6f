//! The last good pages, and what stands in for one that is not there.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use html_escape::encode_text;
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::cache::{Cache, Key};
use crate::html::Skeleton;
use crate::pipeline::Showing;
use crate::project::BOOK_PAGE;

const DECKS: &str = crate::write::SLIDES.folder;

#[derive(Default)]
pub struct Pages {
    skeletons: BTreeMap<String, (Skeleton, Key)>,
    /// The name and title of each.
    chapters: Vec<(String, String)>,
    /// By a name that is gone, the one that its chapter has now.
    renamed: HashMap<String, String>,
    pub lecture: Option<Arc<[u8]>>,
    cache: Arc<Cache>,
}

pub enum Found {
    /// Its HTML, and whether it has all its frames.
    Page(String, bool),
    /// The address of the page under its chapter's new name.
    Moved(String),
    /// The cache no longer has it.
    Lost(String),
    Nothing(String),
}

impl Pages {
    pub fn after(&self, Showing { pages, chapters, lecture, cache, .. }: Showing) -> Self {
        let skeletons = pages.into_iter().map(|(name, skeleton, version)| (name, (skeleton, version))).collect();
        let mut renamed = self.renamed.clone();
        for (old, new) in renamings(&self.chapters, &chapters) {
            renamed.values_mut().filter(|name| *name == old).for_each(|name| name.clone_from(new));
            renamed.insert(old.clone(), new.clone());
        }
        Self { skeletons, chapters, renamed, lecture, cache }
    }

    /// Changes whenever what is found under `name` does. It is empty until a build has succeeded.
    pub fn version(&self, name: &str) -> String {
        match self.skeletons.get(name) {
            Some((_, version)) => version.to_string(),
            None if self.chapters.is_empty() => String::new(),
            None => Key::of("list", &(&self.chapters, self.skeletons.keys().collect_vec())).to_string(),
        }
    }

    pub fn find(&self, name: &str) -> Found {
        if let Some((skeleton, _)) = self.skeletons.get(name) {
            let lost = || Found::Lost(plain_page("This page is being built again."));
            return skeleton.fill(&self.cache).map_or_else(lost, |(html, is_whole)| Found::Page(html, is_whole));
        }
        let (folder, file) = name.strip_prefix(DECKS).map_or(("", name), |file| (DECKS, file));
        let new_name = file.strip_suffix(".html").and_then(|old| self.renamed.get(old));
        if let Some(new) = new_name.filter(|new| self.skeletons.contains_key(&format!("{folder}{new}.html"))) {
            return Found::Moved(address(folder, new));
        }
        match name {
            _ if self.chapters.is_empty() => {
                Found::Nothing(plain_page("The notes will appear here as soon as a build succeeds."))
            }
            _ if name.trim_end_matches('/') == DECKS.trim_end_matches('/') => {
                Found::Page(self.list("The slides of each chapter:", DECKS), true)
            }
            _ if name == format!("{BOOK_PAGE}.html") => {
                Found::Page(self.list("This book is too long to preview on one page. Its chapters:", ""), true)
            }
            _ => Found::Nothing(self.list("There is no such page. These are the chapters:", folder)),
        }
    }

    fn list(&self, words: &str, folder: &str) -> String {
        let present =
            self.chapters.iter().filter(|(name, _)| self.skeletons.contains_key(&format!("{folder}{name}.html")));
        let link = |(name, title): &(String, String)| {
            format!("<li><a href=\"{}\">{}</a>", address(folder, name), encode_text(title))
        };
        plain_page(&format!("{words}<ol>{}</ol>", present.map(link).format("\n")))
    }
}

fn address(folder: &str, chapter: &str) -> String {
    format!("/{folder}{}", utf8_percent_encode(&format!("{chapter}.html"), NON_ALPHANUMERIC))
}

/// A chapter that has gone is taken for the new one with its title, or for the only new one if it alone has gone.
fn renamings<'a>(before: &'a [(String, String)], now: &'a [(String, String)]) -> Vec<(&'a String, &'a String)> {
    let only_in = |these: &'a [(String, String)], those: &'a [(String, String)]| {
        let names: std::collections::HashSet<_> = those.iter().map(|(name, _)| name).collect();
        these.iter().filter(|(name, _)| !names.contains(name)).collect_vec()
    };
    let (gone, new) = (only_in(before, now), only_in(now, before));
    let successor = |(old, title): &&'a (String, String)| {
        let is_same = |(_, new_title): &&&(String, String)| new_title == title || (gone.len(), new.len()) == (1, 1);
        new.iter().filter(is_same).exactly_one().ok().map(|(name, _)| (old, name))
    };
    gone.iter().filter_map(successor).collect()
}

fn plain_page(html: &str) -> String {
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta name=\"color-scheme\" content=\"light dark\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>companion</title>\n<link rel=\"icon\" href=\"data:,\">\n\
         <main style=\"max-width: 40rem; margin: 3rem auto; padding: 0 1rem; font: 1rem/1.7 system-ui\">{html}</main>\n"
    )
}
