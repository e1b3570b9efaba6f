//! The files under `figures/`.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use crate::document::Chapter;
use crate::draw::Stills;
use crate::publish::{Content, FIGURES, Output, Owned};
use crate::source::{Error, Result, all};

/// A chapter is read before the figures are written, so it would show the one from the build before.
pub fn refuse_as_pictures(chapters: &[Chapter], root: &Path, owned: &Owned) -> Result<()> {
    let pictures = chapters.iter().flat_map(|chapter| &chapter.inventory.picture_files);
    all(pictures.map(|file| {
        owned.name_of(&root.join(&file.value)).map_or(Ok(()), |name| {
            let error = file.span.error(format!("{name} is an output of the build"));
            Err(error.hint("write `plot:RUN.NAME` or `image:RUN.NAME`"))
        })
    }))
}

pub fn files(chapters: &[Chapter], stills: &Stills) -> Result<Vec<Output>> {
    let mut files: Vec<(String, &[u8])> = Vec::new();
    let views = chapters.iter().flat_map(|chapter| &chapter.inventory.plots).map(|(view, _)| view);
    let mut multiples_so_far = BTreeMap::new();
    for view in views.unique_by(|view| (&view.plots, &view.multiples)) {
        let (stem, still) = (view.file_stem(), &stills[view]);
        files.push((format!("{stem}.svg"), still.printed.whole.text.as_bytes()));
        if let Some(multiples) = &still.multiples {
            let count = *multiples_so_far.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
            let suffix = if count > 1 { format!("-{count}") } else { String::new() };
            files.push((format!("{stem}.multiples{suffix}.svg"), multiples.whole.text.as_bytes()));
        }
    }
    let pictures = chapters.iter().flat_map(|chapter| &chapter.inventory.pictures);
    files.extend(pictures.map(|(name, image)| (name.clone(), image.bytes.as_slice())));
    let files = files.into_iter().unique().collect_vec();
    all::<(), ()>(files.iter().duplicates_by(|(name, _)| name.to_lowercase()).map(|(name, _)| {
        let error = Error::new(format!("two figures would both be written to {FIGURES}/{name}"));
        Err(error.hint("rename one of the plots or images"))
    }))?;
    let output = |(name, bytes): (String, &[u8])| Output {
        name: format!("{FIGURES}/{name}"),
        recipe: None,
        content: Content::Made(bytes.to_vec()),
    };
    Ok(files.into_iter().map(output).collect())
}
