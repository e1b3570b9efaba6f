//! The files under `figures/`.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::document::Chapter;
use crate::draw::Stills;
use crate::publish::{FIGURES, Owned};
use crate::source::{Error, Located, Result, all};

/// A chapter is read before the figures are written, so it would show the one from the build before.
pub fn refuse_as_pictures(pictures: &[Located<String>], root: &Path, owned: &Owned) -> Result<()> {
    all(pictures.iter().map(|file| {
        owned.name_of(&root.join(&file.value)).map_or(Ok(()), |name| {
            let error = file.span.error(format!("{name} is an output of the build"));
            Err(error.hint("write `plot:RUN.NAME` or `image:RUN.NAME`"))
        })
    }))
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Figure {
    /// Of small multiples, only the stem: they are numbered through the book.
    name: String,
    /// Which settings they show.
    multiples: Option<Key>,
    pub content: Key,
}

pub fn of_chapter<'a>(chapter: &'a Chapter, stills: &'a Stills) -> Vec<(Figure, &'a [u8])> {
    let figure = |name, multiples, bytes: &'a [u8]| (Figure { name, multiples, content: Key::of_bytes(bytes) }, bytes);
    let mut figures = Vec::new();
    for view in chapter.inventory.plots.iter().map(|(view, _)| view).unique_by(|view| (&view.plots, &view.multiples)) {
        let (stem, still) = (view.file_stem(), &stills[view]);
        figures.push(figure(format!("{stem}.svg"), None, still.printed.whole.text.as_bytes()));
        let settings = || Some(Key::of("multiples", &(&view.plots, &view.multiples)));
        figures.extend(still.multiples.iter().map(|it| figure(stem.clone(), settings(), it.whole.text.as_bytes())));
    }
    figures.extend(chapter.inventory.pictures.iter().map(|(name, image)| figure(name.clone(), None, &image.bytes)));
    figures
}

/// The name of each file, and the hash of its content.
pub fn files<'a>(figures: impl Iterator<Item = &'a Figure>) -> Result<Vec<(String, Key)>> {
    let mut multiples_so_far = HashMap::new();
    let named = |figure: &'a Figure| {
        let Figure { name, multiples, content } = figure;
        let ending = match multiples.map(|_| *multiples_so_far.entry(name).and_modify(|count| *count += 1).or_insert(1))
        {
            None => String::new(),
            Some(1) => ".multiples.svg".into(),
            Some(count) => format!(".multiples-{count}.svg"),
        };
        (format!("{FIGURES}/{name}{ending}"), *content)
    };
    let files = figures.unique_by(|it| (&it.name, it.multiples, it.content)).map(named).unique().collect_vec();
    all::<(), ()>(files.iter().duplicates_by(|(name, _)| name.to_lowercase()).map(|(name, _)| {
        Err(Error::new(format!("two figures would both be written to {name}"))
            .hint("rename one of the plots or images"))
    }))?;
    Ok(files)
}
