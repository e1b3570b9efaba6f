//! Who a stretch of text is for, and the outputs that are made of a book.

/// The outputs in which a stretch of text appears: those that match on all three counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Audience {
    pub html: bool,
    pub pdf: bool,
    pub notes: bool,
    pub slides: bool,
    pub full: bool,
    pub student: bool,
}

impl Audience {
    pub const EVERYONE: Self = Self { html: true, pdf: true, notes: true, slides: true, full: true, student: true };
    pub const NOTES: Self = Self { slides: false, ..Self::EVERYONE };
    pub const SLIDES: Self = Self { notes: false, ..Self::EVERYONE };
    /// For an HTML page, which shows the one on a screen and the other in print. They are of no edition, so no
    /// author's text has them, and are given once the edition is settled.
    pub const ON_PAPER: Self = Self { full: false, student: false, ..Self::NOTES };
    pub const ON_SCREEN: Self = Self { pdf: false, ..Self::ON_PAPER };

    pub fn is_for_page(self) -> bool {
        self == Self::ON_SCREEN || self == Self::ON_PAPER
    }

    pub fn includes(self, edition: Edition) -> bool {
        (self.html || self.pdf) && if edition == Edition::Student { self.student } else { self.full }
    }

    pub fn is_for(self, medium: Medium) -> bool {
        let is_on_screen = matches!(medium, Medium::Html | Medium::HtmlSlides);
        let is_projected = matches!(medium, Medium::HtmlSlides | Medium::PdfSlides);
        (if is_on_screen { self.html } else { self.pdf }) && if is_projected { self.slides } else { self.notes }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    Full,
    Student,
}

/// What a book is made into. The first two are the notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Html,
    Pdf,
    HtmlSlides,
    PdfSlides,
    Problems,
    Solutions,
}

impl Medium {
    pub const COUNT: usize = Self::Solutions as usize + 1;
}
