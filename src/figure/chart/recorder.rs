//! The plotters backend. It keeps what plotters draws, so that it can be thinned, kept clear of text and written small.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use plotters::coord::Shift;
use plotters::prelude::DrawingArea;
use plotters_backend::text_anchor::Pos;
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};

use crate::figure::geometry::{Point, Rect, point};

/// Plotters works in whole pixels, so it is given very small ones.
const PIXELS_PER_PX: f64 = 100.0;

pub fn pixels(px: f64) -> i32 {
    (px * PIXELS_PER_PX).round() as i32
}

pub fn px((x, y): BackendCoord) -> Point {
    point(f64::from(x) / PIXELS_PER_PX, f64::from(y) / PIXELS_PER_PX)
}

#[derive(Default)]
pub struct Recorder {
    /// Each with its colour, which tells a grid line from an axis.
    pub lines: Vec<((u8, u8, u8), Vec<Point>)>,
    pub areas: Vec<Vec<Point>>,
    pub centres: Vec<Point>,
    pub texts: Vec<(String, Point, Pos)>,
}

/// A recorder that plotters can draw on, and that can be read meanwhile.
#[derive(Default)]
pub struct Recording(Rc<RefCell<Recorder>>);

impl Recording {
    /// A chart on it has the first and the last pixel of each axis on the edges of `place`.
    pub fn area(&self, place: Rect) -> DrawingArea<Recorder, Shift> {
        let [left, top, right, bottom] = [place.left, place.top, place.right, place.bottom].map(pixels);
        DrawingArea::from(&self.0).shrink((left, top), (right - left + 1, bottom - top + 1))
    }

    /// What has been drawn since the last time.
    pub fn take(&self) -> Recorder {
        self.0.take()
    }
}

/// The result of anything that plotters does with a recorder.
pub fn recorded<T, E: std::fmt::Debug>(result: Result<T, E>) -> T {
    result.expect("a recorder cannot fail")
}

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

impl DrawingBackend for Recorder {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (i32::MAX.unsigned_abs(), i32::MAX.unsigned_abs())
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, _: BackendColor) -> Drawn {
        self.centres.push(px(at));
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, _: u32, style: &S, _: bool) -> Drawn {
        self.draw_pixel(centre, style.color())
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Drawn {
        self.lines.push((style.color().rgb, points.into_iter().map(px).collect()));
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, _: bool) -> Drawn {
        self.fill_polygon([from, (to.0, from.1), to, (from.0, to.1)], style)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, _: &S) -> Drawn {
        self.areas.push(corners.into_iter().map(px).collect());
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        self.texts.push((text.to_owned(), px(at), style.anchor()));
        Ok(())
    }

    /// Texts are measured before plotters sees them. If all have one width, it aligns each with its axis.
    fn estimate_text_size<S: BackendTextStyle>(&self, _: &str, _: &S) -> Drawn<(u32, u32)> {
        Ok((1, 1))
    }
}
