//! Pages that share their fonts and scripts, and fetch their data when it is needed.
//!
//! Data comes as scripts, since a page that is opened from a disk may load nothing else.

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::contents::{Listed, Quoted};
use super::{Page, Payload, Supplies, attribute, page_url, search, text, url_stem};
use crate::cache::Key;
use crate::document::Chapter;
use crate::findings::Image;
use crate::fonts;
use crate::source::Result;

const ASSETS: &str = "assets";
const STYLES: &str = "style.css";
const SCRIPTS: &str = "script.js";
const EMBEDDED_FONT: &str = "url(data:font/woff2;base64,";

/// A file of another format, beside a chapter's page.
pub struct Download {
    pub words: String,
    pub folder: &'static str,
    /// What follows the chapter's name.
    pub ending: &'static str,
}

pub fn downloads(chapter: &Chapter, files: &[Download]) -> String {
    let link = |Download { words, folder, ending }: &Download| {
        format!("<a href=\"{folder}/{}{ending}\">{}</a>", url_stem(&chapter.name), text(words))
    };
    format!("<p class=\"formats\">{}</p>\n", files.iter().map(link).format(" "))
}

pub fn picture_file(image: &Image) -> String {
    format!("{ASSETS}/{}.{}", Key::of_bytes(&image.bytes), image.format.extension())
}

/// What a chapter gives to the pages that are about the whole site.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    sections: Vec<Quoted>,
    downloads: String,
    search: Key,
}

pub fn search_index(offers: &[&Offer]) -> Payload {
    Payload::Search(offers.iter().map(|offer| offer.search).collect())
}

impl Payload {
    pub fn file(&self) -> String {
        format!("{ASSETS}/{}.js", self.id().trim_start_matches("companion:"))
    }

    /// The script that puts `data` where a page of one file has it.
    pub fn as_script(&self, data: &str) -> String {
        format!("document.getElementById(\"{}\").textContent = \"{data}\";\n", self.id())
    }
}

impl Page<'_> {
    /// With `is_eager`, the frames are fetched before the theme's scripts run.
    pub fn on_site(&self, is_eager: bool) -> Result<String> {
        let place = |payload: &Payload| {
            let (id, file) = (payload.id(), payload.file());
            match is_eager && id != search::ID {
                true => {
                    format!("<script type=\"application/gzip\" id=\"{id}\"></script><script src=\"{file}\"></script>\n")
                }
                false => format!("<script type=\"application/gzip\" id=\"{id}\" data-file=\"{file}\"></script>\n"),
            }
        };
        let places = self.payloads.iter().chain([&Payload::Search(Vec::new())]).map(place).join("");
        let scripts = format!("{places}<script src=\"{ASSETS}/{SCRIPTS}\"></script>\n");
        self.render(&format!("@import \"{ASSETS}/{STYLES}\";"), &scripts, "")
    }
}

impl<'a> Supplies<'a> {
    /// The files that every page uses, by name.
    pub fn shared_files(self) -> Vec<(String, Vec<u8>)> {
        let mut files = Vec::new();
        // Each font leaves the style sheet for a file of its own, so that the text does not wait for it.
        let faces = fonts::FACE_CSS.split(EMBEDDED_FONT).enumerate().map(|(index, part)| {
            let Some((data, rest)) = part.split_once(')').filter(|_| index > 0) else { return part.to_owned() };
            let name = format!("font-{index}.woff2");
            files.push((name.clone(), BASE64_STANDARD.decode(data).expect("the build script wrote base64")));
            format!("url({name}){}", rest.replacen('}', ";font-display:swap}", 1))
        });
        let styles = self.styles(&faces.collect::<String>());
        let scripts = format!("\"use strict\";\n{}", self.layout.look.scripts);
        files.extend([(STYLES.to_owned(), styles.into_bytes()), (SCRIPTS.to_owned(), scripts.into_bytes())]);
        files.into_iter().map(|(name, bytes)| (format!("{ASSETS}/{name}"), bytes)).collect()
    }

    pub fn offer(self, chapter: &Chapter, downloads: String) -> Offer {
        let search = self.search_entry(chapter, &page_url(&chapter.name));
        Offer { sections: Quoted::sections(chapter, self.materials), downloads, search }
    }

    /// Each chapter with its sections and its downloads.
    pub fn landing(self, offers: &[&Offer]) -> Result<Page<'a>> {
        let entry = |(Listed { name, part, title, .. }, offer): (&Listed, &&Offer)| {
            let url = page_url(name);
            let number = |heading: &Quoted| {
                heading.title.iter().map(|title| format!("<span class=\"number\">{}</span> ", text(title))).join("")
            };
            let part = part.iter().map(|part| format!("<h2 class=\"part\">{}{}</h2>\n", number(part), part.html));
            // "References" and "Checks" say nothing of what a chapter is about.
            let sections = offer.sections.iter().filter(|section| !section.is_back_matter);
            let link = |it: &Quoted| format!("<li><a href=\"{url}#{}\">{}</a></li>", attribute(&it.id), it.html);
            format!(
                "{}<section><h2>{}<a href=\"{url}\">{}</a></h2>\n<ul>{}</ul>\n{}</section>\n",
                part.format(""),
                number(title),
                title.html,
                sections.map(link).format(" "),
                offer.downloads
            )
        };
        let entries = self.contents.iter().zip(offers).map(entry);
        self.page(None, format!("<div class=\"landing\">\n{}</div>\n", entries.format("")))
    }
}
