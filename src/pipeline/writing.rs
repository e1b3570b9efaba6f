//! Checks, draws and writes the chapters that are due.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::figures::{self, Figure};
use super::finishing::Made;
use super::memo::{File, Memo, Standing, Yield};
use super::resolving::Resolved;
use super::round::Choice;
use super::session::Session;
use super::{Goal, Halt};
use crate::cache::Key;
use crate::draw::{self, Stills};
use crate::process::is_cancelled;
use crate::source::{Diagnostics, Result};
use crate::write::{Book, Draft, Leaf, Share};

pub struct Written {
    pub position: usize,
    pub yields: Vec<Yield>,
    pub figures: Vec<Figure>,
    pub is_finished: bool,
}

/// The state of one attempt at the book's files.
pub struct Desk<'a> {
    pub session: &'a Session<'a>,
    pub memos: &'a [Option<Arc<Memo>>],
    pub resolved: &'a Resolved<'a>,
    pub choice: &'a Choice,
    pub sink: &'a Diagnostics,
    pub written: BTreeMap<usize, Written>,
    pub volumes: HashMap<(usize, usize), Vec<File>>,
    pub figures: Vec<(String, Key)>,
    pub made: Made,
}

/// A draft in a wanted format and edition, and the chapter that it is for.
pub type Job<'a> = (Draft<'a>, Option<usize>);

impl<'a> Desk<'a> {
    pub fn new(
        session: &'a Session<'a>,
        memos: &'a [Option<Arc<Memo>>],
        resolved: &'a Resolved<'a>,
        choice: &'a Choice,
        sink: &'a Diagnostics,
    ) -> Self {
        let (written, volumes, figures, made) = Default::default();
        Self { session, memos, resolved, choice, sink, written, volumes, figures, made }
    }

    fn recalled(&self, position: usize) -> &'a Memo {
        self.memos[position].as_ref().expect("a chapter with no memo is due")
    }

    pub fn standing(&self, position: usize, edition: usize) -> &'a Standing {
        self.resolved.editions[edition]
            .standings
            .get(&position)
            .unwrap_or_else(|| &self.recalled(position).standings[edition])
    }

    pub fn yield_of(&self, position: usize, edition: usize) -> &Yield {
        &self.written.get(&position).map_or_else(|| &self.recalled(position).yields, |it| &it.yields)[edition]
    }

    pub fn book(&self, edition: usize) -> Book<'a> {
        let (which, wanted) = self.session.editions[edition];
        Book {
            edition: which,
            wanted,
            contents: &self.resolved.editions[edition].contents,
            drawer: &self.session.drawer,
        }
    }

    fn leaf(&self, position: usize, edition: usize) -> Leaf<'a> {
        let (arranged, read) = (&self.resolved.editions[edition], &self.resolved.read[&position]);
        let lenders = &arranged.lenders[&position];
        lenders.iter().for_each(|lender| read.materials.glyphs.absorb(&self.resolved.read[lender].materials.glyphs));
        let earlier = lenders.partition_point(|lender| *lender < position);
        Leaf {
            book: self.book(edition),
            whole: &arranged.chapters[&position],
            lenders: (lenders.iter().map(|lender| &arranged.chapters[lender]).collect(), earlier),
            materials: &read.materials,
            late: &read.late,
            media: Default::default(),
            position,
        }
    }

    fn sink_of(&self, position: usize) -> &'a Diagnostics {
        &self.resolved.read[&position].sink
    }

    /// Passes on what these chapters have to say, and stops if that or anything before was an error.
    fn hear(&self, batch: &[usize]) -> Result<(), Halt> {
        batch.iter().for_each(|position| self.sink.extend(&self.sink_of(*position).entries()));
        let may_go_on = !is_cancelled() && !self.session.has_failed_checks();
        if may_go_on { Ok(self.sink.stop_on_error()?) } else { Err(Halt::reported()) }
    }

    /// With the last batch come the files of the whole book.
    pub fn write(&mut self, batch: &[usize], is_last: bool) -> Result<(), Halt> {
        let places = (0..self.session.editions.len()).cartesian_product(batch.iter().copied());
        let sound = places.filter(|&(edition, position)| !self.standing(position, edition).is_broken);
        let leaves = sound.map(|(edition, position)| (edition, self.leaf(position, edition))).collect_vec();
        leaves.par_iter().for_each(|(edition, leaf)| self.check(*edition, leaf));
        self.sink.accept(self.session.materials.glyphs.refuse_controls());
        self.hear(batch)?;

        let stills = self.draw(&leaves);
        self.hear(batch)?;
        let own_jobs = self.draft(batch, &leaves, &stills);
        self.hear(batch)?;

        // A preview writes no figures, and any other build has just one batch.
        if self.session.options.goal != Goal::Preview {
            let pictures = self.take_figures(&leaves, &stills);
            self.settle_figures(&pictures)?;
        }
        let binding = is_last.then(|| self.binding());
        let volumes = binding.as_ref().map(|binding| self.volumes(binding, &leaves, &stills)).unwrap_or_default();
        // Those of the whole book take longest, so they start first.
        let (files, mut jobs) = self.bind(&volumes)?;
        jobs.extend(own_jobs);
        let made = self.finish(&jobs);
        let volumes =
            volumes.iter().zip(files).map(|(bound, files)| self.conclude(bound, files, made.is_ok())).collect();
        let finished = batch.iter().copied().filter(|position| self.tell_late(*position, &jobs)).collect_vec();
        drop(jobs);
        self.made.extend(made?);
        self.volumes = volumes;
        self.written.values_mut().for_each(|written| written.is_finished |= finished.contains(&written.position));
        self.hear(batch)
    }

    fn check(&self, edition: usize, leaf: &Leaf) {
        let (session, sink) = (self.session, self.sink_of(leaf.position));
        if edition == 0 {
            sink.accept(figures::refuse_as_pictures(
                &leaf.whole.inventory.picture_files,
                &session.project.root,
                session.owned,
            ));
        }
        draw::check_characters(leaf.whole, leaf.materials);
        sink.accept(leaf.materials.glyphs.refuse_controls());
        for (_, open) in session.writers.0.iter().enumerate().filter(|(writer, _)| session.wants(edition, *writer)) {
            sink.accept(open.writer.check(leaf, sink));
        }
    }

    fn draw(&self, leaves: &[(usize, Leaf)]) -> Stills {
        let plots_of = |(_, leaf): &(usize, Leaf)| {
            let others = self.session.writers.0.iter().flat_map(|open| open.writer.plots(leaf));
            leaf.whole.inventory.plots.iter().cloned().chain(others).collect_vec()
        };
        let plots: Vec<_> = leaves.par_iter().map(plots_of).collect();
        let stills = self.session.drawer.stills(&plots.concat(), self.sink);
        for ((_, leaf), plots) in leaves.iter().zip(&plots) {
            draw::tell_warnings(&stills, plots, self.sink_of(leaf.position));
        }
        stills
    }

    fn draft<'d>(&mut self, batch: &[usize], leaves: &'d [(usize, Leaf<'d>)], stills: &'d Stills) -> Vec<Job<'d>>
    where
        'a: 'd,
    {
        let session = self.session;
        let tasks = session.writers.0.iter().enumerate().cartesian_product(leaves).collect_vec();
        let drafted: Vec<_> = tasks
            .par_iter()
            .map(|((_, open), (_, leaf))| self.sink_of(leaf.position).accept(open.writer.chapter(leaf, stills)))
            .collect();
        for &position in batch {
            let yields = session.editions.iter().map(|_| Yield::default()).collect();
            self.written.insert(position, Written { position, yields, figures: Vec::new(), is_finished: false });
        }
        let mut jobs = Vec::new();
        for (((writer, open), (edition, leaf)), drafted) in tasks.into_iter().zip(drafted) {
            let ((drafts, share), folder) =
                (drafted.unwrap_or((Vec::new(), Share::Nothing)), open.folder(leaf.book.edition));
            let drafts = drafts.into_iter().map(|draft| draft.within(&folder)).collect_vec();
            if let Some(Written { yields, .. }) = self.written.get_mut(&leaf.position) {
                yields[*edition].files.push(drafts.iter().map(File::of).collect());
                yields[*edition].shares.push(share);
            }
            jobs.extend(
                drafts.into_iter().filter(|_| session.wants(*edition, writer)).map(|it| (it, Some(leaf.position))),
            );
        }
        jobs
    }

    /// Returns their content, by its hash.
    fn take_figures<'d>(&mut self, leaves: &'d [(usize, Leaf)], stills: &'d Stills) -> HashMap<Key, &'d [u8]> {
        let mut pictures = HashMap::new();
        for (_, leaf) in leaves.iter().filter(|(edition, _)| *edition == 0) {
            let figures = figures::of_chapter(leaf.whole, stills);
            pictures.extend(figures.iter().map(|(figure, bytes)| (figure.content, *bytes)));
            if let Some(written) = self.written.get_mut(&leaf.position) {
                written.figures = figures.into_iter().map(|(figure, _)| figure).collect();
            }
        }
        pictures
    }

    fn settle_figures(&mut self, pictures: &HashMap<Key, &[u8]>) -> Result<(), Halt> {
        let of_chapter =
            |position| self.written.get(&position).map_or_else(|| &self.recalled(position).figures, |it| &it.figures);
        self.figures = figures::files((0..self.memos.len()).flat_map(of_chapter))?;
        let session = self.session;
        for (name, content) in &self.figures {
            let is_in_place =
                || session.ledger.has_written(name, *content) && session.hashes().of_name(name) == content.short();
            match pictures.get(content) {
                Some(bytes) => drop(self.made.insert(name.clone(), bytes.to_vec())),
                None if is_in_place() => {}
                None => return Err(Halt::NeedsEveryChapter),
            }
        }
        Ok(())
    }
}
