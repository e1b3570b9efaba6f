//! Where a link or a file's name leads.

use std::path::{Component, Path, PathBuf};

use super::Binder;
use crate::document::printed::Shown;
use crate::document::syntax::{Text, tree as syntax};
use crate::document::tree::{Inline, Mention, Target};
use crate::document::{Audience, Materials};
use crate::source::{Flavour, Result, Span};

const SOURCE_EXTENSIONS: [&str; 3] = ["md", "qmd", "ipynb"];

/// The places in the project that `name` may mean where it stands at `span`: beside the chapter, then from the root.
fn candidates(name: &str, span: &Span) -> [PathBuf; 2] {
    let name = name.trim_start_matches('/');
    [Path::new(&span.source.name).with_file_name(name), PathBuf::from(name)]
}

pub fn find_file(Materials { project, files, .. }: &Materials, name: &str, span: &Span) -> String {
    let [beside, from_root] = candidates(name, span);
    if files.exists(&project.root, &beside) { beside } else { from_root }.to_string_lossy().into_owned()
}

/// Without its extension, and with each `..` taken.
fn bare(path: &Path) -> PathBuf {
    let mut bare = PathBuf::new();
    for component in path.with_extension("").components() {
        if !(component == Component::CurDir || component == Component::ParentDir && bare.pop()) {
            bare.push(component);
        }
    }
    bare
}

/// An address that stands bare in a link's words is no link of its own.
fn unlinked(inline: Inline) -> Vec<Inline> {
    match inline {
        Inline::Link { content, .. } => content,
        Inline::Styled(style, content) => vec![Inline::Styled(style, content.into_iter().flat_map(unlinked).collect())],
        // As in `[@name](address)`.
        Inline::Mention(Mention { items, bracketed: false, .. })
            if items[0].span.source.flavour == Flavour::Jupyter =>
        {
            vec![Inline::Text(items[0].span.text().to_owned())]
        }
        other => vec![other],
    }
}

impl<'a> Binder<'a> {
    pub(super) fn link(&mut self, address: &Text, content: &'a [syntax::Inline], span: &Span) -> Result<Inline> {
        let (is_wordless, mut content) = (content.is_empty(), self.inlines(content));
        let url = self.spell(address, Shown::ascii)?;
        let scheme = url.split_once(':').map(|(scheme, _)| scheme.trim().to_lowercase()).unwrap_or_default();
        let (file, id) = url.split_once('#').unwrap_or((&url, ""));
        let anchor = |chapter| Target::Anchor { id: id.to_owned(), chapter, span: Some(span.clone()) };
        if url.is_empty()
            || is_wordless && !url.starts_with('#') && !["plot", "table", "image"].contains(&scheme.as_str())
        {
            self.sink.forgive(span.error("a link needs both words and an address"))?;
            content.extend(is_wordless.then(|| Inline::Text(url.clone())));
        }
        let target = match scheme.replace(char::is_control, "").as_str() {
            _ if url.starts_with('#') => anchor(String::new()),
            "plot" | "table" | "image" => {
                return Err(span
                    .error("this is a link, where a figure seems meant")
                    .hint("put `!` before the bracket"));
            }
            _ if url.is_empty() => return Ok(Inline::Only(Audience::EVERYONE, content)),
            "javascript" | "vbscript" | "data" => {
                self.sink.forgive(span.error(format!("a link cannot use `{scheme}:`")))?;
                return Ok(Inline::Only(Audience::EVERYONE, content));
            }
            _ => self.chapter_at(file, span).map_or_else(|| Target::Url(url.clone()), anchor),
        };
        Ok(Inline::Link { target, content: content.into_iter().flat_map(unlinked).collect() })
    }

    /// The name of the chapter whose source or page `file` is.
    fn chapter_at(&self, file: &str, span: &Span) -> Option<String> {
        let file = percent_encoding::percent_decode_str(file).decode_utf8_lossy();
        let extension = Path::new(&*file).extension().filter(|_| !file.contains(':'))?.to_str()?;
        let is_source = SOURCE_EXTENSIONS.contains(&extension);
        let chapters = || self.materials.project.chapters.iter().map(|chapter| &chapter.path.value);
        let is_at = |path: &PathBuf| chapters().find(|chapter| bare(Path::new(chapter)) == bare(path));
        let found = candidates(&file, span).iter().find_map(is_at).filter(|_| is_source || extension == "html");
        if found.is_none() && is_source {
            let warning = span.error(format!("{file} is no chapter of this book, so the link may lead nowhere"));
            self.sink.warn(warning.hint("list it under `chapters` in companion.toml, or give its address on the web"));
        }
        found.map(|path| self.materials.project.chapter_name(path))
    }
}
