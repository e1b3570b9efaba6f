//! Sections, paragraphs and boxes as calls into the theme.

use super::inlines::equation;
use super::{Form, Writer, optional, string};
use crate::document::{
    Block, Chapter, Code, Content, Counting, Environment, GridCell, Heading, Inline, Label, List, ListedWork, Node,
    look_through,
};

/// A place for links to land.
pub fn anchor(label: Option<&Label>) -> String {
    label
        .filter(|label| !label.id.is_empty())
        .map(|label| format!("#anchor({})", string(&label.id)))
        .unwrap_or_default()
}

fn longest_line(text: &str) -> usize {
    text.lines().map(|line| line.chars().count()).max().unwrap_or(0)
}

/// A formula, or a box about as wide as a table or code must be to read well.
fn rigid_part(node: &Node) -> Option<String> {
    const SHORT_FORMULA: f64 = 6.0;
    let wide = |em: usize| Some(format!("box(width: {em}em)"));
    match node {
        Node::Block(Block::Equation { math, .. }) => Some(equation(math, true)),
        Node::Inline(Inline::Math(math)) if math.formula.size().0 > SHORT_FORMULA => Some(equation(math, false)),
        Node::Block(Block::Code(Code { text, .. }) | Block::Output(_, text)) => wide(longest_line(text) / 3),
        Node::Block(Block::Figure(figure)) if let Content::Table(table) = &figure.content => {
            wide(4 * table.alignments.len())
        }
        _ => None,
    }
}

impl<'a> Writer<'a> {
    pub(super) fn chapter(&mut self, chapter: &'a Chapter) {
        self.printed = &chapter.printed;
        if self.form == Form::Deck {
            return self.blocks(&chapter.blocks);
        }
        if let Some(part) = chapter.part.as_ref().filter(|_| self.form == Form::Book) {
            self.blame(&part.label.span);
            self.bracketed(&format!("#part({})", optional(part.label.title.as_ref())), &part.content);
            self.push("\n");
        }
        self.push("#new-chapter()\n");
        // A letter alone could be read as the title's first word.
        let label = &chapter.title.label;
        self.heading(&chapter.title, if chapter.is_appendix { &label.title } else { &label.number });
        self.push("\n\n");
        self.blocks_with_floats(&chapter.blocks);
        if !self.solutions.is_empty() {
            self.push(format!("#section(2, none)[#{}]\n\n", string(self.materials.words.get("solutions"))));
        }
        while let Some((label, solution)) = self.solutions.pop_front() {
            self.environment(solution, &format!("#anchor({})", string(&label)));
            self.push("\n\n");
        }
        self.blocks(&chapter.back_matter);
    }

    fn blocks(&mut self, blocks: &'a [Block]) {
        for (position, block) in blocks.iter().enumerate() {
            self.block(block, blocks.get(position + 1));
            self.push("\n\n");
        }
    }

    /// `before[blocks]`
    pub(super) fn enclosed(&mut self, before: &str, blocks: &'a [Block]) {
        self.push(format!("{before}["));
        self.blocks(blocks);
        self.manuscript.main.truncate(self.manuscript.main.trim_end().len());
        self.push("]");
    }

    /// Completes the `call` for a note. The theme measures what is rigid in it, to see if the margin has room.
    pub(super) fn in_margin(&mut self, call: &str, blocks: &'a [Block]) {
        let mut rigid = String::new();
        look_through(blocks, |node| rigid.extend(rigid_part(&node).map(|part| part + ",")));
        self.in_note = true;
        self.enclosed(&format!("{call}formulas: ({rigid}))"), blocks);
        self.in_note = false;
    }

    pub(super) fn block(&mut self, block: &'a Block, next: Option<&Block>) {
        match block {
            Block::Heading(heading) => self.heading(heading, &heading.label.number),
            // A sentence that leads into a formula stays on the formula's page; in a note, on the line of its number.
            Block::Paragraph(content) if !self.in_note && matches!(next, Some(Block::Equation { .. })) => {
                self.bracketed("#lead-in", content)
            }
            Block::Paragraph(content) => self.inlines(content),
            Block::List(list) => self.list(list),
            Block::Definitions(entries) => self.definitions(entries),
            Block::PageBreak(_) => self.push("#pagebreak(weak: true)"),
            Block::Quote(blocks) => self.enclosed("#quote(block: true)", blocks),
            Block::Code(Code { language, text, has_line_numbers, .. }) => {
                let language = optional(Some(language).filter(|name| !name.is_empty()));
                let code = format!("raw(block: true, lang: {language}, {})", string(text));
                self.push(format!("#listing({}, numbered: {has_line_numbers}, {code})", longest_line(text)));
            }
            Block::Output(channel, text) => {
                let kind = string(&format!("{channel:?}").to_lowercase());
                self.push(format!("#cell-output({}, {kind}, {})", longest_line(text), string(text)));
            }
            Block::Notice(words) => self.push(format!("#notice({})", string(words))),
            Block::Aligned(alignment, blocks) => self.enclosed(&format!("#aligned({})", alignment.name()), blocks),
            Block::Rule => self.push("#rule()"),
            Block::Equation { label, math } => {
                self.blame(&math.span);
                let number = label.as_ref().and_then(|label| label.number.as_ref());
                let number = optional(number.filter(|_| !math.formula.has_tag()));
                self.push(format!("#displayed({number}, [{}], {})", anchor(label.as_ref()), equation(math, true)));
            }
            Block::Figure(figure) => self.figure(figure),
            Block::Environment(solution)
                if solution.is_solution() && matches!(self.form, Form::Book | Form::Chapter) =>
            {
                self.defer(solution)
            }
            Block::Environment(environment) => self.environment(environment, ""),
            Block::Margin(blocks) => self.in_margin("#margin-block(", blocks),
            Block::Grid(rows) => rows.iter().for_each(|row| self.grid_row(row)),
            Block::Only(..) => unreachable!("the book has been made for one medium"),
            Block::Anchor(label) => self.push(anchor(Some(label))),
            Block::Bibliography(works) => self.works(works),
            Block::Slide(slide) => self.slide(slide),
        }
    }

    fn works(&mut self, works: &'a [ListedWork]) {
        if works.iter().all(|work| work.label.is_empty()) {
            for work in works {
                self.bracketed(&format!("#work({})", string(&work.id)), &work.text);
                self.push("\n");
            }
            return;
        }
        self.push("#labelled-works(");
        for ListedWork { id, label, text } in works {
            self.bracketed(&format!("({}, ", string(id)), label);
            self.bracketed(", ", text);
            self.push("),\n");
        }
        self.push(")\n");
    }

    fn heading(&mut self, Heading { level, label, content, .. }: &'a Heading, number: &Option<String>) {
        self.blame(&label.span);
        if *level == 0 {
            return self.bracketed(&format!("{}#run-in", anchor(Some(label))), content);
        }
        self.quoting = true;
        self.bracketed(&format!("#section({level}, {})", optional(number.as_ref())), content);
        self.quoting = false;
        self.push(format!("#label({})", string(&label.id)));
        self.notes_apart(content);
    }

    /// The notes of `content`, which itself has only their marks.
    pub(super) fn notes_apart(&mut self, content: &'a [Inline]) {
        for inline in content {
            match inline {
                Inline::Note { number, blocks } => self.in_margin(&format!("#margin-block(number: {number}, "), blocks),
                Inline::Styled(_, content) | Inline::Link { content, .. } => self.notes_apart(content),
                Inline::Mention(mention) => self.notes_apart(&mention.text),
                _ => {}
            }
        }
    }

    fn list(&mut self, list: &'a List) {
        let tight = list.tight;
        self.push(match list.start {
            None => format!("#list(tight: {tight})"),
            Some((counting, start)) => {
                let pattern =
                    if counting == Counting::Digits { "1.".into() } else { format!("({})", counting.first()) };
                format!("#enum(tight: {tight}, start: {start}, numbering: \"{pattern}\")")
            }
        });
        list.items.iter().for_each(|item| self.enclosed("", item));
    }

    fn definitions(&mut self, entries: &'a [(Vec<Inline>, Vec<Block>)]) {
        self.push("#definitions(");
        for (term, meaning) in entries {
            self.bracketed("terms.item", term);
            self.enclosed("", meaning);
            self.push(", ");
        }
        self.push(")");
    }

    fn grid_row(&mut self, cells: &'a [GridCell]) {
        let shares: String = cells.iter().map(|cell| format!("{:.6}fr,", cell.share)).collect();
        self.push(format!("#side-by-side(({shares}))"));
        let whole = self.share;
        for cell in cells {
            self.share = whole * cell.share;
            self.enclosed("", &cell.blocks);
        }
        self.share = whole;
        self.push("\n");
    }

    /// Leaves a pointer where the solution stood. Its label has a space, which no author's id can have.
    fn defer(&mut self, solution: &'a Environment) {
        self.solution_count += 1;
        let label = format!("solution {}", self.solution_count);
        let (heading, page) = (string(&solution.heading), string(self.materials.words.get("page")));
        self.push(format!("#see-solution({}, {heading}, {page})", string(&label)));
        self.solutions.push_back((label, solution));
    }

    fn environment(&mut self, environment: &'a Environment, more_anchors: &str) {
        let heading = format!("#{}", string(&environment.heading));
        let heading = environment
            .solves
            .as_ref()
            .map_or(heading.clone(), |id| format!("#link(label({}))[{heading}]", string(id)));
        let anchors = anchor(environment.label.as_ref());
        let call = match environment.kind.as_str() {
            "algorithm" => "#algorithm(".to_owned(),
            kind => format!("#boxed({}, ", string(kind)),
        };
        self.bracketed(&format!("{call}[{anchors}{more_anchors}{heading}])"), &environment.title);
        self.enclosed("", &environment.blocks);
    }
}
