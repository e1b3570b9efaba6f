//! The link to the main lecture notes, which these accompany.

use std::path::{Component, Path};

use percent_encoding::percent_decode_str;

use super::Node;
use crate::publish::REPORT;
use crate::source::{Error, Located, Result};

pub struct Lecture {
    pub title: Option<Located<String>>,
    /// As a page or a PDF links to it.
    pub url: String,
    /// A PDF of the project, relative to the root, which is published as `COPY` beside whatever links to it.
    pub file: Option<String>,
    /// Set if the address is relative, and leads to nothing that is there or will be.
    pub dead_link: Option<Error>,
}

impl Lecture {
    /// Not the file's own name, which a chapter's PDF may well have.
    pub const COPY: &str = "linked-lecture.pdf";

    pub(super) fn read(root: &Path, node: &Node) -> Result<Self> {
        if !node.is_table() {
            return Self::at(root, node);
        }
        node.with_keys(&["title", "url"], |node| {
            gather!(
                title = node.optional("title", Node::text),
                lecture = node.require("url", "\"https://…\"").and_then(|url| Self::at(root, url))
            );
            Ok(Self { title, ..lecture })
        })
    }

    fn at(root: &Path, address: &Node) -> Result<Self> {
        let url = address.text()?.value.trim().to_owned();
        let scheme = url.split(['/', '?', '#']).next().and_then(|start| Some(start.split_once(':')?.0));
        let is_web = |scheme: &str| ["http", "https"].contains(&scheme.to_lowercase().as_str());
        if url.is_empty() || !scheme.is_none_or(is_web) {
            return Err(address.must_be("an http or https address, or a relative link"));
        }
        let as_written = Self { title: None, url: url.clone(), file: None, dead_link: None };
        if scheme.is_some() || url.starts_with('/') {
            return Ok(as_written);
        }
        let (path, place) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
        let path = percent_decode_str(path).decode_utf8_lossy().into_owned();
        // A link counts from the pages' folder, which may not exist yet.
        let from_pages = path.strip_prefix("../").map_or_else(|| format!("{REPORT}/{path}"), str::to_owned);
        let is_own_pdf = |file: &&String| {
            let is_inside = Path::new(file).components().all(|part| part != Component::ParentDir);
            let is_output = Path::new(file).starts_with(REPORT);
            is_inside && !is_output && file.to_lowercase().ends_with(".pdf") && root.join(file).is_file()
        };
        if let Some(file) = [&path, &from_pages].into_iter().find(is_own_pdf) {
            return Ok(Self { url: format!("{}{place}", Self::COPY), file: Some(file.clone()), ..as_written });
        }
        let warning =
            address.span.error(format!("the link to the lecture leads to {from_pages}, which does not exist"));
        let hint = "name a PDF in the project, which is then published with the notes, or give a full address";
        Ok(Self { dead_link: (!root.join(&from_pages).exists()).then(|| warning.hint(hint)), ..as_written })
    }
}
