//! The files that belong to no one chapter, which are made from every chapter's share.

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Halt;
use super::memo::File;
use super::round::Choice;
use super::writing::{Desk, Job};
use crate::cache::Key;
use crate::document::Materials;
use crate::draw::Stills;
use crate::source::{Diagnostics, Entries};
use crate::write::{Leaf, Volume};

/// What the volumes borrow.
pub struct Binding<'a> {
    materials: Materials<'a>,
    /// An edition, a writer, and their sink.
    places: Vec<(usize, usize, Diagnostics)>,
}

/// One writer's files of one edition.
pub struct Bound<'a> {
    edition: usize,
    writer: usize,
    volume: Volume<'a>,
}

/// Stands in for a writer that cannot say what its files are without reading every chapter.
#[derive(Serialize, Deserialize)]
struct Recollection {
    files: Vec<File>,
    warnings: Entries,
    /// Of the chapters, whose lines the warnings name.
    versions: Key,
}

impl<'a> Desk<'a> {
    pub fn binding(&self) -> Binding<'a> {
        let materials = self.session.materials.branch();
        self.resolved.read.values().for_each(|read| materials.glyphs.absorb(&read.materials.glyphs));
        let is_sound =
            |edition: &usize| (0..self.memos.len()).all(|position| !self.standing(position, *edition).is_broken);
        let places =
            (0..self.session.editions.len()).filter(is_sound).cartesian_product(0..self.session.writers.0.len());
        Binding {
            materials,
            places: places.map(|(edition, writer)| (edition, writer, Diagnostics::default())).collect(),
        }
    }

    pub fn volumes<'v>(
        &'v self,
        binding: &'v Binding,
        leaves: &'v [(usize, Leaf<'v>)],
        stills: &'v Stills,
    ) -> Vec<Bound<'v>> {
        let bound = |&(edition, writer, ref sink): &'v (usize, usize, Diagnostics)| {
            let volume = Volume {
                book: self.book(edition),
                is_asked_for: matches!(self.choice, Choice::Book) && self.session.wants(edition, writer),
                shares: (0..self.memos.len())
                    .map(|position| &self.yield_of(position, edition).shares[writer])
                    .collect(),
                leaves: leaves.iter().filter(|(own, _)| *own == edition).map(|(_, leaf)| leaf).collect(),
                materials: &binding.materials,
                stills,
                sink,
            };
            Bound { edition, writer, volume }
        };
        binding.places.iter().map(bound).collect()
    }

    fn key_of(&self, Bound { edition, writer, volume }: &Bound) -> Key {
        let session = self.session;
        Key::of("volume", &(session.settings, &session.run_keys, edition, writer, volume.is_asked_for, &volume.shares))
    }

    fn versions(&self, edition: usize) -> Key {
        Key::of(
            "versions",
            &(0..self.memos.len()).map(|position| self.standing(position, edition).version).collect_vec(),
        )
    }

    fn recollect(&self, bound: &Bound) -> Option<Vec<File>> {
        let Recollection { files, warnings, versions } = self.session.cache.get(self.key_of(bound))?;
        let is_wanted =
            |file: &&File| self.session.wants(bound.edition, bound.writer) && self.choice.takes(file.scope, None);
        let holds = (warnings.is_empty() || versions == self.versions(bound.edition))
            && files.iter().filter(is_wanted).all(|file| self.session.is_current(&file.name, &file.recipe));
        holds.then(|| bound.volume.sink.extend(&warnings)).map(|()| files)
    }

    /// The files of each volume, and the drafts of those that are wanted.
    pub fn bind<'v>(&'v self, volumes: &'v [Bound<'v>]) -> Result<(Vec<Vec<File>>, Vec<Job<'v>>), Halt> {
        let one = |bound: &'v Bound<'v>| {
            let open = &self.session.writers.0[bound.writer];
            let drafts = open.writer.volume(&bound.volume);
            self.sink.extend(&bound.volume.sink.entries());
            let Some(drafts) = drafts? else {
                return self.recollect(bound).map(|files| (files, Vec::new())).ok_or(Halt::NeedsEveryChapter);
            };
            let folder = open.folder(bound.volume.book.edition);
            let drafts = drafts.into_iter().map(|draft| draft.within(&folder)).collect_vec();
            let files = drafts.iter().map(File::of).collect();
            let wanted = drafts.into_iter().filter(|_| self.session.wants(bound.edition, bound.writer));
            Ok((files, wanted.map(|draft| (draft, None)).collect_vec()))
        };
        let (files, jobs): (_, Vec<_>) =
            volumes.par_iter().map(one).collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
        Ok((files, jobs.into_iter().flatten().collect()))
    }

    /// To be called once its files are finished, or have failed to be.
    pub fn conclude(&self, bound: &Bound, files: Vec<File>, is_finished: bool) -> ((usize, usize), Vec<File>) {
        let recollection =
            Recollection { files, warnings: bound.volume.sink.entries(), versions: self.versions(bound.edition) };
        self.sink.extend(&recollection.warnings);
        if is_finished && bound.volume.is_read() && self.sink.stop_on_error().is_ok() {
            self.session.cache.put(self.key_of(bound), &recollection);
        }
        ((bound.edition, bound.writer), recollection.files)
    }
}
