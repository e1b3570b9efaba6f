//! A slide as a call into the theme.

use super::{Writer, optional, string};
use crate::document::{Slide, SlideKind};

impl<'a> Writer<'a> {
    pub(super) fn slide(&mut self, slide: &'a Slide) {
        self.blame(&slide.span);
        self.quoting = true;
        let (kind, number) = (string(slide.kind.name()), optional(slide.number.as_ref()));
        let credits = self.materials.project.credits().filter(|_| slide.kind == SlideKind::Title);
        let credits: String = credits.map(|line| string(&line) + ",").collect();
        self.bracketed(
            &format!("#slide({kind}, {number}, credits: ({credits}), larger: {})", slide.scale.max(1.0)),
            &slide.title,
        );
        self.quoting = false;
        self.enclosed("", &slide.blocks);
    }
}
