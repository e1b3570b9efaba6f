//! A folder that can be put on any web server. It has its own copies of the files that its pages link to.

use itertools::Itertools;
use rayon::prelude::*;

use super::html::Html;
use super::pdf::{Compiler, DECKS, NOTES, PROBLEMS, SOLUTIONS, Series};
use super::{Book, Context, Draft, Scope, Writer, slides};
use crate::document::{Chapter, Medium, PlotView};
use crate::draw::Stills;
use crate::html::site::{self, Download};
use crate::html::{Payload, Supplies};
use crate::project::BOOK_PAGE;
use crate::source::{Result, Span, all};

const SLIDES: &str = "slides";
/// The PDFs other than the slides, each with its folder.
const PAPERS: [(Series, &str); 3] = [(NOTES, "notes"), (PROBLEMS, "sheets"), (SOLUTIONS, "sheets")];

struct Site<'a> {
    html: Html<'a>,
    pdf: Compiler<'a>,
    slides: Box<dyn Writer + 'a>,
}

pub fn open<'a>(context: Context<'a>) -> Result<Box<dyn Writer + 'a>> {
    let html = Html::open(context, "page.html", &context.theme.pages);
    Ok(Box::new(Site { html, pdf: Compiler::open(context)?, slides: slides::open(context)? }))
}

fn downloads(book: &Book, chapter: &Chapter) -> String {
    let word = |key: &str| book.materials.words.get(key).to_owned();
    let [notes, problems, solutions] = PAPERS.map(|(series, folder)| (series.medium, folder, series.ending));
    let offers = [
        ("PDF".to_owned(), notes),
        (word("slides"), (Medium::HtmlSlides, SLIDES, ".html")),
        (format!("{} (PDF)", word("slides")), (DECKS.medium, SLIDES, DECKS.ending)),
        (word("exercises"), problems),
        (word("solutions"), solutions),
    ];
    let offered =
        offers.into_iter().filter(|(_, (medium, ..))| book.chapters(*medium).iter().any(|it| it.name == chapter.name));
    site::downloads(
        chapter,
        &offered.map(|(words, (_, folder, ending))| Download { words, folder, ending }).collect_vec(),
    )
}

fn data<'a>(payload: Payload<'a>, scope: Scope<'a>, supplies: Supplies<'a>) -> Draft<'a> {
    let (name, stamp, views) = (payload.file(), payload.stamp(), Vec::from_iter(payload.view()));
    let finish = Box::new(move |frames: &_| Ok(payload.as_script(&payload.data(frames, supplies)?).into_bytes()));
    Draft::new(name, scope, stamp, views, finish)
}

impl Writer for Site<'_> {
    fn check(&self, book: &Book) -> Result<()> {
        all(PAPERS.map(|(series, _)| self.pdf.check(book, series)).into_iter().chain([self.slides.check(book)]))
    }

    fn plots(&self, book: &Book) -> Vec<(PlotView, Span)> {
        self.slides.plots(book)
    }

    fn drafts<'a>(&'a self, book: &'a Book<'a>, stills: &'a Stills) -> Result<Vec<Draft<'a>>> {
        let (supplies, chapters) = (self.html.supplies(book, stills)?, book.chapters(Medium::Html));
        // A project's own copy of this script may not know how to fetch frames.
        let is_eager = self.pdf.context.theme.is_own("explore.js");
        let downloads = chapters.iter().map(|chapter| downloads(book, chapter)).collect_vec();
        let of_chapter = |(position, chapter): (usize, &'a Chapter)| {
            let (page, scope) =
                (supplies.chapter(chapters, position, Some(&downloads[position]))?, Scope::Chapter(&chapter.name));
            let mut drafts = vec![Draft::ready(format!("{}.html", chapter.name), scope, page.on_site(is_eager)?)];
            drafts.extend(
                page.pictures.iter().map(|image| Draft::ready(site::picture_file(image), scope, image.bytes.clone())),
            );
            drafts.extend(page.payloads.into_iter().map(|payload| data(payload, scope, supplies)));
            Ok(drafts)
        };
        let pages: Vec<_> = all(chapters.par_iter().enumerate().map(of_chapter).collect::<Vec<_>>())?;

        let landing = supplies.landing(chapters, &downloads)?.on_site(is_eager)?;
        let shared = supplies.shared_files().into_iter().chain([(format!("{BOOK_PAGE}.html"), landing.into_bytes())]);
        let mut drafts = shared.map(|(name, text)| Draft::ready(name, Scope::Shared, text)).collect_vec();
        drafts.push(data(site::search_index(chapters), Scope::Shared, supplies));
        drafts.extend(pages.into_iter().flatten());
        for folder in ["", "notes/", "sheets/"] {
            drafts.extend(book.lecture()?.map(|copy| copy.within(folder)));
        }
        let papers = PAPERS.map(|(series, folder)| (self.pdf.series(book, stills, series), folder));
        for (copies, folder) in papers.into_iter().chain([(self.slides.drafts(book, stills)?, SLIDES)]) {
            drafts.extend(copies.into_iter().map(|draft| draft.within(&format!("{folder}/"))));
        }
        Ok(drafts)
    }
}
