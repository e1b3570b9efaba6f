//! A resolved book as indented text, with every string that it holds.

use itertools::Itertools;

use crate::document::{Audience, Block, Cell, Chapter, Code, Content, Figure, Heading, Inline, Label, Style, Target};

pub fn of(chapters: &[Chapter]) -> String {
    let chapter = |chapter: &Chapter| {
        let outline = Outline(chapter);
        let is_untitled = chapter.title.label.span.range.is_empty() && chapters.len() == 1;
        let title = if is_untitled { String::new() } else { outline.heading(&chapter.title) };
        let indirect =
            chapter.indirect.iter().map(|value| format!("recorded {} = {}\n", value.expression, value.shown.ascii()));
        title + &outline.blocks(&chapter.blocks) + &outline.blocks(&chapter.back_matter) + &indirect.collect::<String>()
    };
    chapters.iter().map(chapter).collect()
}

fn node(name: &str, inside: &str) -> String {
    format!("{}\n{}", name.trim_end(), inside.lines().map(|line| format!("  {line}\n")).join(""))
}

fn label(label: Option<&Label>) -> String {
    let words = label.into_iter().flat_map(|label| [format!("#{}", label.id), label.title.clone().unwrap_or_default()]);
    words.filter(|word| word.len() > 1).map(|word| format!(" {word}")).join("")
}

fn only(Audience { html, pdf, notes, slides, full, student }: Audience) -> String {
    let lacking =
        [(html, "html"), (pdf, "pdf"), (notes, "notes"), (slides, "slides"), (full, "full"), (student, "student")];
    format!("not-for-{}", lacking.iter().filter(|(has, _)| !has).map(|(_, name)| name).join("-"))
}

struct Outline<'a>(&'a Chapter);

impl Outline<'_> {
    fn heading(&self, heading: &Heading) -> String {
        format!("heading {}{}: {}\n", heading.level, label(Some(&heading.label)), self.inlines(&heading.content))
    }

    fn blocks(&self, blocks: &[Block]) -> String {
        blocks.iter().map(|block| self.block(block)).join("")
    }

    fn block(&self, block: &Block) -> String {
        match block {
            Block::Heading(heading) => self.heading(heading),
            Block::Paragraph(content) => format!("¶ {}\n", self.inlines(content)),
            Block::List(list) => {
                let start = list.start.map(|(counting, first)| format!(" counted {} from {first}", counting.first()));
                let name = format!("{}list{}", if list.tight { "" } else { "loose " }, start.unwrap_or_default());
                node(&name, &list.items.iter().map(|item| node("item", &self.blocks(item))).join(""))
            }
            Block::Definitions(entries) => entries
                .iter()
                .map(|(term, meaning)| node(&format!("term {}", self.inlines(term)), &self.blocks(meaning)))
                .join(""),
            Block::Quote(blocks) => node("quote", &self.blocks(blocks)),
            Block::Code(Code { language, text, has_line_numbers, fold }) => {
                let fold = fold.as_ref().map(|(summary, _)| format!(" under {summary}")).unwrap_or_default();
                format!("code {language} {text:?}{}{fold}\n", if *has_line_numbers { " numbered" } else { "" })
            }
            Block::Output(channel, text) => format!("output {channel:?} {text:?}\n"),
            Block::Notice(words) => format!("notice {words}\n"),
            Block::Aligned(alignment, blocks) => node(alignment.name(), &self.blocks(blocks)),
            Block::Rule => "rule\n".into(),
            Block::PageBreak(_) => "page break\n".into(),
            Block::Equation { label: name, math } => {
                format!("equation{}: {}\n", label(name.as_ref()), math.formula.text())
            }
            Block::Figure(figure) => self.figure(figure),
            Block::Environment(inner) => {
                let folded = if inner.folded == Some(true) { "folded " } else { "" };
                let name =
                    format!("{folded}{}{} {}", inner.kind, label(inner.label.as_ref()), self.inlines(&inner.title));
                node(&name, &self.blocks(&inner.blocks))
            }
            Block::Margin(blocks) => node("margin", &self.blocks(blocks)),
            Block::Grid(rows) => rows
                .iter()
                .map(|row| node("side by side", &row.iter().map(|cell| self.blocks(&cell.blocks)).join("")))
                .join(""),
            Block::Only(audience, blocks) => node(&only(*audience), &self.blocks(blocks)),
            Block::Anchor(name) => format!("anchor{}\n", label(Some(name))),
            Block::Slide(slide) => {
                let answer = if slide.answer.is_some() { "covered " } else { "" };
                let name = format!("{answer}{} slide {}", slide.kind.name(), self.inlines(&slide.title));
                let notes = (!slide.notes.is_empty()).then(|| node("spoken", &self.blocks(&slide.notes)));
                node(&name, &(self.blocks(&slide.blocks) + &notes.unwrap_or_default()))
            }
            Block::Bibliography(works) => {
                works.iter().map(|work| format!("work {}\n", self.inlines(&work.text))).join("")
            }
        }
    }

    fn figure(&self, figure: &Figure) -> String {
        let row = |cells: &Vec<Cell>| cells.iter().map(|cell| self.inlines(&cell.content)).join(" ¦ ");
        let content = match &figure.content {
            Content::Plot { view, alt, .. } => format!("plot {:?} alt {alt:?}", view.plots),
            Content::Picture(picture) => format!("picture alt {:?}", picture.alt),
            Content::Table(table) => {
                let alignments = table.alignments.iter().map(|alignment| alignment.name()).join(" ¦ ");
                let head = (!table.head.is_empty()).then(|| format!("head {}", row(&table.head)));
                [alignments].into_iter().chain(head).chain(table.rows.iter().map(row)).join("\n")
            }
            Content::Blocks(blocks) | Content::Moving { blocks, .. } => self.blocks(blocks),
        };
        node(&format!("figure{} {}", label(figure.label.as_ref()), self.inlines(&figure.caption)), &content)
    }

    fn inlines(&self, inlines: &[Inline]) -> String {
        inlines.iter().map(|inline| self.inline(inline)).join("")
    }

    fn inline(&self, inline: &Inline) -> String {
        let (name, inside) = match inline {
            Inline::Text(text) => return text.replace('\u{a0}', "␣"),
            Inline::Mention(mention) => return self.inlines(&mention.text),
            Inline::LineBreak => return "↵".into(),
            Inline::Code(code) => ("code".into(), code.clone()),
            Inline::Styled(style, content) => (style_name(*style).into(), self.inlines(content)),
            Inline::Link { target: Target::Url(url), content } => (format!("link→{url}"), self.inlines(content)),
            Inline::Link { target: Target::Anchor { id, chapter, .. }, content } => {
                (format!("link→{chapter}#{id}"), self.inlines(content))
            }
            Inline::Picture(picture) => ("picture".into(), picture.alt.clone()),
            Inline::Math(math) => (format!("math{}", "+value".repeat(math.values.len())), math.formula.text()),
            Inline::Value(index) => ("value".into(), self.0.printed[*index].shown.unicode()),
            Inline::Number(shown) => ("number".into(), shown.unicode()),
            Inline::Note { number, blocks } => {
                (format!("note{number}"), self.blocks(blocks).lines().map(str::trim).join(" "))
            }
            Inline::Only(audience, content) => (only(*audience), self.inlines(content)),
        };
        format!("‹{name} {inside}›")
    }
}

fn style_name(style: Style) -> &'static str {
    match style {
        Style::Emphasis => "em",
        Style::Strong => "strong",
        Style::Struck => "struck",
        Style::Subscript => "sub",
        Style::Superscript => "sup",
        Style::SmallCaps => "caps",
        Style::Underlined => "underlined",
    }
}
