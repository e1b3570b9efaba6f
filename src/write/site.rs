//! A folder that can be put on any web server. It has its own copies of the files that its pages link to.

use itertools::Itertools;

use super::html::Html;
use super::pdf::{Compiler, DECKS, NOTES, PROBLEMS, SOLUTIONS, Series};
use super::{Context, Draft, Leaf, Scope, Share, Volume, Writer, slides};
use crate::cache::{Cache, Key};
use crate::document::{Medium, PlotView};
use crate::draw::{Stills, View};
use crate::html::Payload;
use crate::html::site::{self, Download};
use crate::project::BOOK_PAGE;
use crate::source::{Diagnostics, Result, Span, all};

const SLIDES: &str = "slides";
/// The PDFs other than the slides, each with its folder.
const PAPERS: [(Series, &str); 3] = [(NOTES, "notes"), (PROBLEMS, "sheets"), (SOLUTIONS, "sheets")];

struct Site<'a> {
    html: Html<'a>,
    pdf: Compiler<'a>,
    slides: Box<dyn Writer + 'a>,
}

pub fn open<'a>(context: Context<'a>, sink: &Diagnostics) -> Result<Box<dyn Writer + 'a>> {
    let html = Html::pages(context, sink);
    Ok(Box::new(Site { html, pdf: Compiler::open(context)?, slides: slides::open(context, sink)? }))
}

fn downloads(leaf: &Leaf) -> String {
    let word = |key: &str| leaf.materials.words.get(key).to_owned();
    let [notes, problems, solutions] = PAPERS.map(|(series, folder)| (series.medium, folder, series.ending));
    let offers = [
        ("PDF".to_owned(), notes),
        (word("slides"), (Medium::HtmlSlides, SLIDES, ".html")),
        (format!("{} (PDF)", word("slides")), (DECKS.medium, SLIDES, DECKS.ending)),
        (word("exercises"), problems),
        (word("solutions"), solutions),
    ];
    let offered = offers.into_iter().filter(|(_, (medium, ..))| leaf.shown_in(*medium).is_some());
    let files = offered.map(|(words, (_, folder, ending))| Download { words, folder, ending });
    site::downloads(leaf.whole, &files.collect_vec())
}

fn data(payload: Payload, scope: Scope, cache: &Cache) -> Draft<'_> {
    let (name, stamp) = (payload.file(), Key::of("payload", &(env!("COMPANION_PROGRAM"), &payload)));
    Draft::new(name, scope, stamp, Box::new(move || Ok(payload.as_script(&payload.data(cache)?).into_bytes())))
}

impl Site<'_> {
    /// A project's own copy of this script may not know how to fetch frames.
    fn is_eager(&self) -> bool {
        self.pdf.context.theme.is_own("explore.js")
    }
}

impl Writer for Site<'_> {
    fn circumstances(&self) -> String {
        self.pdf.circumstances()
    }

    fn borrows(&self) -> bool {
        true
    }

    fn check(&self, leaf: &Leaf, sink: &Diagnostics) -> Result<()> {
        let papers = PAPERS.map(|(series, _)| self.pdf.check(leaf, series, sink));
        all(papers.into_iter().chain([self.slides.check(leaf, sink)]))
    }

    fn plots(&self, leaf: &Leaf) -> Vec<(PlotView, Span)> {
        [self.slides.plots(leaf), leaf.plots(PROBLEMS.medium), leaf.plots(SOLUTIONS.medium)].concat()
    }

    fn chapter<'a>(&'a self, leaf: &'a Leaf<'a>, stills: &'a Stills) -> Result<(Vec<Draft<'a>>, Share)> {
        let (supplies, chapter) = (self.html.supplies(leaf.book, leaf.materials, stills)?, leaf.notes(Medium::Html));
        let downloads = downloads(leaf);
        let page = supplies.chapter(chapter, leaf.position, Some(&downloads))?;
        let mut drafts =
            vec![Draft::ready(format!("{}.html", chapter.name), Scope::Chapter, page.on_site(self.is_eager())?)];
        let pictures = page.pictures.iter();
        drafts
            .extend(pictures.map(|image| Draft::ready(site::picture_file(image), Scope::Chapter, image.bytes.clone())));
        let mut views = View::all_in(chapter).into_group_map_by(View::id);
        drafts.extend(page.payloads.into_iter().map(|payload| Draft {
            views: views.remove(payload.id()).unwrap_or_default(),
            ..data(payload, Scope::Chapter, supplies.cache)
        }));
        let papers = PAPERS.map(|(series, folder)| (Vec::from_iter(self.pdf.of_chapter(leaf, stills, series)), folder));
        for (copies, folder) in papers.into_iter().chain([(self.slides.chapter(leaf, stills)?.0, SLIDES)]) {
            drafts.extend(copies.into_iter().map(|draft| draft.within(&format!("{folder}/"))));
        }
        Ok((drafts, Share::Offer(supplies.offer(chapter, downloads))))
    }

    fn volume<'a>(&'a self, volume: &'a Volume<'a>) -> Result<Option<Vec<Draft<'a>>>> {
        let supplies = self.html.supplies(volume.book, volume.materials, volume.stills)?;
        let offer = |share: &&'a Share| if let Share::Offer(offer) = share { Some(offer) } else { None };
        let offers = volume.shares.iter().filter_map(offer).collect_vec();
        let landing = supplies.landing(&offers)?.on_site(self.is_eager())?;
        let shared = supplies.shared_files().into_iter().chain([(format!("{BOOK_PAGE}.html"), landing.into_bytes())]);
        let mut drafts = shared.map(|(name, text)| Draft::ready(name, Scope::Shared, text)).collect_vec();
        drafts.push(data(site::search_index(&offers), Scope::Shared, supplies.cache));
        for folder in ["", "notes/", "sheets/"] {
            drafts.extend(volume.lecture()?.map(|copy| copy.within(folder)));
        }
        Ok(Some(drafts))
    }
}
