//! A deck as HTML.

use itertools::Itertools;

use super::{Writer, text};
use crate::document::{Chapter, Slide, SlideKind, plain_text};
use crate::source::Result;

impl<'a> Writer<'a> {
    pub(super) fn deck(mut self, chapter: &'a Chapter) -> Result<String> {
        self.on_slide = true;
        self.start_article(chapter);
        self.blocks(&chapter.blocks)?;
        self.push("</article>\n");
        Ok(self.out)
    }

    pub(super) fn slide(&mut self, slide: &'a Slide) -> Result<()> {
        let (kind, title) = (slide.kind.name(), super::attribute(&plain_text(&slide.title, self.printed)).into_owned());
        let answer = slide.answer.map(|answer| format!(" data-answer=\"{answer}\"")).unwrap_or_default();
        let tag = if slide.kind == SlideKind::Title { "h1" } else { "h2" };
        self.push(format!(
            "<div class=\"slide {kind}-slide\" role=\"group\" aria-label=\"{title}\"{answer}>\n<header><{tag}>"
        ));
        self.push(slide.number.iter().map(|it| format!("<span class=\"number\">{}</span> ", text(it))).join(""));
        self.inlines(&slide.title);
        self.push(format!("</{tag}>"));
        if slide.kind == SlideKind::Title {
            let lines = self.materials.project.credits().map(|line| text(&line).into_owned());
            self.push(format!("<p>{}</p>", lines.format("<br>")));
        }
        self.push(format!(
            "</header>\n<div class=\"room\"><div class=\"matter\" style=\"--larger: {}\">\n",
            slide.scale.max(1.0)
        ));
        self.blocks(&slide.blocks)?;
        self.push("</div></div>\n");
        if slide.answer.is_some() {
            self.push(format!(
                "<button type=\"button\" class=\"reveal\">{} <kbd>S</kbd></button>\n",
                self.word("show_solution")
            ));
        }
        self.push("<div class=\"speech\">\n");
        self.blocks(&slide.notes)?;
        self.push("</div>\n</div>");
        Ok(())
    }
}
