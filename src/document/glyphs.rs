//! Notes the characters that none of the book's fonts has, which a PDF would show as blank boxes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use itertools::Itertools;

use crate::fonts::{self, ProjectFont};
use crate::project::Project;
use crate::source::{Diagnostics, Error, Result, Span, all};

/// By file and position: the span, and the characters in it that no font has.
type Missing = BTreeMap<(String, usize), (Span, BTreeSet<char>)>;

pub const STAND_IN: char = '□';

#[derive(Default)]
pub struct Glyphs {
    pub project_fonts: Arc<Vec<ProjectFont>>,
    /// A font of the project could not be read, so nobody knows what is missing.
    is_incomplete: bool,
    missing: Mutex<Missing>,
}

impl Glyphs {
    pub fn of(project: &Project, sink: &Diagnostics) -> Self {
        let read = |name: &String| sink.accept(ProjectFont::read(&project.root, name));
        let project_fonts = Arc::new(project.fonts.iter().filter_map(read).collect_vec());
        Self { is_incomplete: project_fonts.len() < project.fonts.len(), project_fonts, missing: Mutex::default() }
    }

    /// With the same fonts, and what is missing so far.
    pub fn branch(&self) -> Self {
        Self { project_fonts: Arc::clone(&self.project_fonts), missing: Mutex::new(self.missing().clone()), ..*self }
    }

    /// Takes on what another chapter lacks, whose text is shown with this one's.
    pub fn absorb(&self, other: &Self) {
        let theirs = other.missing().clone();
        self.missing().extend(theirs);
    }

    fn missing(&self) -> MutexGuard<'_, Missing> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `characters` were written, or are printed, at `span`.
    pub fn check(&self, characters: impl IntoIterator<Item = char>, span: &Span) {
        let is_drawn = |c: char| {
            c.is_ascii_graphic()
                || c.is_ascii_whitespace()
                || fonts::covers(c)
                || self.project_fonts.iter().any(|font| font.covers(c))
        };
        let lacking = characters.into_iter().filter(|&c| !is_drawn(c)).collect_vec();
        if !lacking.is_empty() {
            let place = span.place();
            self.missing().entry(place).or_insert_with(|| (span.clone(), BTreeSet::new())).1.extend(lacking);
        }
    }

    /// The first character of each stretch of missing ones that are of interest, and where it stands.
    fn stretches(&self, is_of_interest: impl Fn(char) -> bool) -> Vec<(char, Span)> {
        let at_place = |(span, lacking): &(Span, BTreeSet<char>)| {
            let is_lacking = |c: char| lacking.contains(&c) && is_of_interest(c);
            let text = span.text();
            let starts = text.char_indices().filter(|&(at, c)| is_lacking(c) && !text[..at].ends_with(is_lacking));
            let mut found = starts.map(|(at, c)| (c, span.part(at..at + c.len_utf8()))).collect_vec();
            // What a value or a plot prints is not in the source.
            if found.is_empty() {
                found.extend(lacking.iter().find(|&&c| is_of_interest(c)).map(|&c| (c, span.clone())));
            }
            found
        };
        self.missing().values().flat_map(at_place).collect()
    }

    /// The missing characters of texts that are forgiven them.
    pub fn forgiven(&self) -> BTreeSet<char> {
        self.missing()
            .values()
            .filter(|(span, _)| span.source.is_forgiven())
            .flat_map(|(_, lacking)| lacking)
            .copied()
            .collect()
    }

    /// An error for each control character, which no format can show.
    pub fn refuse_controls(&self) -> Result<()> {
        let places = self.stretches(is_control).into_iter();
        all(places.map(|(c, span)| Err::<(), _>(no_font(c, &span).hint("it is a control character; delete it"))))
    }

    /// An error for each missing character that is among those `shown`, which are only asked for if one is missing.
    pub fn refuse_among(&self, shown: impl FnOnce() -> BTreeSet<char>, sink: &Diagnostics) -> Result<()> {
        if self.is_incomplete || self.missing().is_empty() {
            return Ok(());
        }
        let shown = shown();
        let places = self.stretches(|c| shown.contains(&c) && !is_control(c));
        let installed = fonts::installed_with(places.iter().map(|(c, _)| *c).collect());
        let refuse = |(c, span): &(char, Span)| {
            let error = no_font(*c, span).hint("for a PDF, add a font that has it under `fonts` in companion.toml");
            let error = if span.source.is_forgiven() {
                error.note(format!("the PDF shows {STAND_IN} in its place"))
            } else {
                error
            };
            sink.forgive(match installed.get(c) {
                Some(font) => error.note(font.to_string()),
                None => error.note("`--format html` leaves the choice of a font to the browser"),
            })
        };
        all(places.iter().map(refuse))
    }
}

/// XML refuses the last two along with the controls.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}')
}

fn no_font(c: char, span: &Span) -> Error {
    span.error(format!("no font has the character `{}` (U+{:04X})", c.escape_debug(), u32::from(c)))
}
