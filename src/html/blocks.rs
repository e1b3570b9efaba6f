//! Sections, paragraphs and boxes as HTML.

use super::{Writer, attribute, provenance, script_json, text};
use crate::document::{
    Audience, Block, Chapter, Environment, GridCell, Heading, Inline, Inventory, Label, List, ListedWork,
};
use crate::draw::packed;
use crate::source::Result;

pub fn id(label: Option<&Label>) -> String {
    label
        .filter(|label| !label.id.is_empty())
        .map(|label| format!(" id=\"{}\"", attribute(&label.id)))
        .unwrap_or_default()
}

impl<'a> Writer<'a> {
    pub(super) fn start_article(&mut self, chapter: &Chapter) {
        let sources = script_json(&provenance::of(chapter, self.materials));
        let (kind, sources) = match self.linked {
            Some(_) => (r#"type="application/gzip" id="companion:provenance""#, packed(&sources)),
            None => (r#"type="application/json""#, sources),
        };
        self.push(format!("<article>\n<script {kind} class=\"provenance\">{sources}</script>\n"));
    }

    /// `below_title` is markup.
    pub(super) fn article(mut self, chapter: &'a Chapter, below_title: &str) -> Result<Self> {
        let Inventory { plots, live_images, .. } = &chapter.inventory;
        let of_plots = plots.iter().filter(|(view, _)| view.live).map(|(view, _)| view.run.as_str());
        self.controlled = of_plots.chain(live_images.iter().map(|(view, _)| view.run.as_str())).collect();
        self.start_article(chapter);
        if let Some(part) = chapter.part.as_ref().filter(|_| self.chapter.is_none()) {
            self.part(part);
        }
        self.heading(&chapter.title);
        self.push(below_title);
        self.write_late_notes()?;
        self.blocks(&chapter.blocks)?;
        if self.has_solutions {
            self.push(format!("<h2 class=\"answers\" hidden>{}</h2>\n", self.word("solutions")));
        }
        self.push("<div class=\"back-matter\">\n");
        self.blocks(&chapter.back_matter)?;
        self.push("</div>\n</article>\n");
        Ok(self)
    }

    pub(super) fn blocks(&mut self, blocks: &'a [Block]) -> Result<()> {
        blocks.iter().try_for_each(|block| {
            self.block(block)?;
            self.push("\n");
            self.write_late_notes()
        })
    }

    fn wrapped(&mut self, tag: &str, attributes: &str, blocks: &'a [Block]) -> Result<()> {
        self.push(format!("<{tag}{attributes}>"));
        self.blocks(blocks)?;
        self.push(format!("</{tag}>"));
        Ok(())
    }

    /// Writes what is for the screen alone, or for print alone, where a link may have lost its target.
    pub(super) fn only<T>(&mut self, audience: Audience, write: impl FnOnce(&mut Self, &str) -> T) -> T {
        let (is_on_paper, was_in_link) = (audience == Audience::ON_PAPER, self.in_link);
        self.in_link |= is_on_paper;
        let written = write(self, if is_on_paper { " class=\"on-paper\"" } else { " class=\"on-screen\"" });
        self.in_link = was_in_link;
        written
    }

    fn write_late_notes(&mut self) -> Result<()> {
        std::mem::take(&mut self.late_notes).into_iter().try_for_each(|(number, blocks)| {
            self.wrapped("div", &format!(" class=\"note\" role=\"note\" data-number=\"{number}\""), blocks)
        })
    }

    fn block(&mut self, block: &'a Block) -> Result<()> {
        match block {
            Block::Heading(heading) => self.heading(heading),
            Block::Paragraph(content) => self.paragraph(content),
            Block::List(list) => self.list(list)?,
            Block::Definitions(entries) => self.definitions(entries)?,
            Block::PageBreak(_) => self.push("<div class=\"page-break\"></div>"),
            Block::Quote(blocks) => self.wrapped("blockquote", "", blocks)?,
            Block::Code(code) => self.code(code),
            Block::Output(channel, printed) => self.output(*channel, printed),
            Block::Notice(words) => self.push(format!("<p class=\"notice\">{}</p>", text(words))),
            Block::Aligned(alignment, blocks) => {
                self.wrapped("div", &format!(" class=\"aligned-{}\"", alignment.name()), blocks)?
            }
            Block::Rule => self.push("<hr>"),
            Block::Equation { label, math } => {
                let number = label.as_ref().and_then(|label| label.number.as_ref()).filter(|_| !math.formula.has_tag());
                let number =
                    number.map(|number| format!("<span class=\"number\">({number})</span>")).unwrap_or_default();
                let (id, mathml) = (id(label.as_ref()), math.formula.mathml());
                self.push(format!("<div class=\"equation\"{id}><div class=\"scrolls\">{mathml}</div>{number}</div>"));
            }
            Block::Figure(figure) => self.figure(figure)?,
            Block::Environment(environment) => self.environment(environment)?,
            Block::Margin(blocks) => self.wrapped("div", " class=\"note\" role=\"note\"", blocks)?,
            Block::Grid(rows) => self.grid(rows)?,
            Block::Only(audience, blocks) => {
                self.only(*audience, |writer, class| writer.wrapped("div", class, blocks))?
            }
            Block::Anchor(label) => self.push(format!("<span{}></span>", id(Some(label)))),
            Block::Bibliography(works) => self.works(works),
            Block::Slide(slide) => self.slide(slide)?,
        }
        Ok(())
    }

    fn works(&mut self, works: &'a [ListedWork]) {
        let has_labels = works.iter().any(|work| !work.label.is_empty());
        self.push(if has_labels { "<div class=\"labelled-works\">" } else { "" });
        for ListedWork { id, label, text } in works {
            self.push(format!("<p class=\"work\" id=\"{}\">", attribute(id)));
            if has_labels {
                self.element("span", "", label);
                self.push(" ");
                self.element("span", "", text);
            } else {
                self.inlines(text);
            }
            self.push("</p>");
        }
        self.push(if has_labels { "</div>" } else { "" });
    }

    fn paragraph(&mut self, content: &'a [Inline]) {
        self.in_paragraph = true;
        self.element("p", "", content);
        self.in_paragraph = false;
    }

    fn part(&mut self, Heading { label, content, .. }: &'a Heading) {
        let number = label.title.as_ref().map(|title| format!("<span class=\"number\">{}</span> ", text(title)));
        self.push(format!("<h1 class=\"part\"{}>{}", id(Some(label)), number.unwrap_or_default()));
        self.inlines(content);
        self.push("</h1>\n");
    }

    fn grid(&mut self, rows: &'a [Vec<GridCell>]) -> Result<()> {
        for row in rows {
            self.push("<div class=\"row\">");
            for GridCell { share, blocks } in row {
                self.wrapped("div", &format!(" class=\"cell\" style=\"--share: {share:.4}\""), blocks)?;
            }
            self.push("</div>");
        }
        Ok(())
    }

    fn heading(&mut self, Heading { level, label, content, .. }: &'a Heading) {
        if *level == 0 {
            return self.element("p", &format!(" class=\"run-in\"{}", id(Some(label))), content);
        }
        let number = if *level == 1 { &label.title } else { &label.number };
        let number = number
            .as_ref()
            .map(|number| format!("<span class=\"number\">{}</span> ", text(number)))
            .unwrap_or_default();
        self.push(format!("<h{level}{}>{number}", id(Some(label))));
        self.inlines(content);
        self.push(format!("</h{level}>"));
    }

    fn list(&mut self, list: &'a List) -> Result<()> {
        let (tag, start) = match list.start {
            None => ("ul", String::new()),
            Some((counting, start)) => ("ol", format!(" type=\"{}\" start=\"{start}\"", counting.first())),
        };
        self.push(format!("<{tag}{start}{}>", if list.tight { " class=\"tight\"" } else { "" }));
        list.items.iter().try_for_each(|item| self.wrapped("li", "", item))?;
        self.push(format!("</{tag}>"));
        Ok(())
    }

    fn definitions(&mut self, entries: &'a [(Vec<Inline>, Vec<Block>)]) -> Result<()> {
        self.push("<dl class=\"definitions\">");
        for (term, meaning) in entries {
            self.element("dt", "", term);
            self.wrapped("dd", "", meaning)?;
        }
        self.push("</dl>");
        Ok(())
    }

    fn environment(&mut self, environment: &'a Environment) -> Result<()> {
        let (outer, head) = if environment.folded.is_some() { ("details", "summary") } else { ("div", "p") };
        self.has_solutions |= environment.is_solution();
        // `.note` is the margin's.
        let kind = if environment.kind == "note" { "callout" } else { &environment.kind };
        let open = if environment.folded == Some(false) { " open" } else { "" };
        self.push(format!("<{outer} class=\"box {kind}\"{}{open}>", id(environment.label.as_ref())));
        self.push(format!("<{head} class=\"box-title\"><b>{}</b> ", text(&environment.heading)));
        self.inlines(&environment.title);
        self.push(format!("</{head}>\n"));
        self.write_late_notes()?;
        self.blocks(&environment.blocks)?;
        self.push(format!("</{outer}>"));
        Ok(())
    }
}
