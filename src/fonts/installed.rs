//! Looks among this machine's fonts, only to advise the author: no output depends on them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use fontdb::{Database, FaceInfo, Source, Stretch, Style, Weight};
use itertools::Itertools;
use ttf_parser::Face;

#[derive(Clone)]
pub struct InstalledFont {
    family: String,
    path: PathBuf,
    /// A project cannot use such a file as it is.
    in_collection: bool,
}

impl std::fmt::Display for InstalledFont {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { family, path, in_collection } = self;
        let advice = if *in_collection {
            "that file is a collection, so get the font as a single .otf or .ttf"
        } else {
            "copy that file into the project"
        };
        write!(out, "{family} has it, and is installed as {}; {advice}", path.display())
    }
}

/// A font for each of `characters` that some font has.
pub fn installed_with(characters: BTreeSet<char>) -> BTreeMap<char, InstalledFont> {
    let mut database = Database::new();
    if !characters.is_empty() {
        database.load_system_fonts();
    }
    choose(&database, &characters)
}

/// Prefers a file that a project can use, then one that has many of the characters, then a regular face.
fn choose(database: &Database, characters: &BTreeSet<char>) -> BTreeMap<char, InstalledFont> {
    let describe = |info: &FaceInfo| {
        let (Source::File(path) | Source::SharedFile(path, _)) = &info.source else { return None };
        let (in_collection, covered) = database.with_face_data(info.id, |bytes, index| {
            let face = Face::parse(bytes, index).ok()?;
            let is_drawn = |c: &char| face.glyph_index(*c).is_some_and(|glyph| glyph.0 != 0);
            Some((bytes.starts_with(b"ttcf"), characters.iter().copied().filter(is_drawn).collect_vec()))
        })??;
        let is_regular = (info.style, info.weight, info.stretch) == (Style::Normal, Weight::NORMAL, Stretch::Normal);
        let rank = (!in_collection, covered.len(), is_regular, path.clone());
        Some((
            rank,
            InstalledFont { family: info.families.first()?.0.clone(), path: path.clone(), in_collection },
            covered,
        ))
    };
    // A better font comes later, and takes the character's place in the map.
    let fonts = database.faces().filter_map(describe).sorted_by(|a, b| a.0.cmp(&b.0));
    fonts.flat_map(|(_, font, covered)| covered.into_iter().map(move |c| (c, font.clone()))).collect()
}

#[test]
fn the_font_named_has_the_character_and_is_a_regular_one() {
    let folder = tempfile::tempdir().unwrap();
    for (index, bytes) in typst_assets::fonts().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.otf")), bytes).unwrap();
    }
    let mut database = Database::new();
    database.load_fonts_dir(folder.path());
    // Several of these fonts have Georgian, and none has Chinese.
    let chosen = choose(&database, &['ა', '漢'].into());
    assert_eq!(chosen.keys().collect_vec(), [&'ა']);
    let bytes = std::fs::read(&chosen[&'ა'].path).unwrap();
    let face = Face::parse(&bytes, 0).unwrap();
    assert!(face.glyph_index('ა').is_some() && !face.is_bold() && !face.is_italic());
}
