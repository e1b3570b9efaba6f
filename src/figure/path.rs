//! Any number of shapes as the data of one SVG `<path>`, in relative moves.
//!
//! Plotters' own SVG backend writes an element with a full set of attributes for each shape, in absolute coordinates.
//! This is several times smaller, which matters when a page holds thousands of frames.

use std::fmt::Write;

use super::geometry::Point;

/// Whole numbers are shortest, so a unit of the SVG's `viewBox` is a tenth of a px.
pub const UNITS_PER_PX: f64 = 10.0;

pub fn units(px: f64) -> i32 {
    (px * UNITS_PER_PX).round() as i32
}

/// The `d` attribute of whatever `draw` draws. Colours and widths are left to the element that holds it.
pub fn path_data(draw: impl FnOnce(&mut Pen)) -> String {
    let mut pen = Pen { data: String::new(), at: (0, 0), command: 'm' };
    draw(&mut pen);
    pen.data
}

pub struct Pen {
    data: String,
    at: (i32, i32),
    command: char,
}

fn offset(from: Point, (across, down): (i32, i32)) -> (i32, i32) {
    (units(from.x) + across, units(from.y) + down)
}

impl Pen {
    pub fn line(&mut self, points: &[Point]) {
        self.trace(points.iter().map(|&at| offset(at, (0, 0))));
    }

    pub fn polygon(&mut self, corners: &[Point]) {
        self.close(corners.iter().map(|&at| offset(at, (0, 0))));
    }

    /// A polygon whose corners are given in units from `centre`, so that every copy has the same shape.
    pub fn stamp(&mut self, centre: Point, corners: &[(i32, i32)]) {
        self.close(corners.iter().map(|&corner| offset(centre, corner)));
    }

    /// The shortest stroke there is, which a round cap turns into a disc.
    pub fn dot(&mut self, centre: Point) {
        self.trace([(0, 0), (1, 0)].map(|end| offset(centre, end)));
    }

    pub fn circle(&mut self, centre: Point, radius: f64) {
        let radius = units(radius);
        self.trace([offset(centre, (-radius, 0))]);
        for across in [2 * radius, -2 * radius] {
            self.write('a', &[radius, radius, 0, 1, 0, across, 0]);
        }
    }

    fn close(&mut self, corners: impl Iterator<Item = (i32, i32)>) {
        let mut corners = corners.peekable();
        if let Some(&first) = corners.peek() {
            self.trace(corners);
            self.write('z', &[]);
            self.at = first;
        }
    }

    fn trace(&mut self, points: impl IntoIterator<Item = (i32, i32)>) {
        for (index, to) in points.into_iter().enumerate() {
            match (index, to.0 - self.at.0, to.1 - self.at.1) {
                (0, across, down) => self.write('m', &[across, down]),
                (_, across, 0) => self.write('h', &[across]),
                (_, 0, down) => self.write('v', &[down]),
                (_, across, down) => self.write('l', &[across, down]),
            }
            self.at = to;
        }
    }

    fn write(&mut self, command: char, numbers: &[i32]) {
        // Further pairs after a move or a line are lines, with no letter needed.
        let implied = command == 'l' && matches!(self.command, 'm' | 'l');
        if !implied {
            self.data.push(command);
        }
        for (index, number) in numbers.iter().enumerate() {
            let separator = if *number >= 0 && (implied || index > 0) { " " } else { "" };
            write!(self.data, "{separator}{number}").expect("writing to a string cannot fail");
        }
        self.command = command;
    }
}

#[cfg(test)]
mod tests {
    use super::super::geometry::point;
    use super::*;

    #[test]
    fn shapes_become_relative_moves_in_tenths_of_a_px() {
        let data = path_data(|pen| {
            pen.line(&[point(1.0, 2.0), point(2.0, 1.0), point(3.04, 3.0), point(3.0, 4.0), point(2.0, 5.0)]);
            pen.stamp(point(5.0, 5.0), &[(0, -2), (2, 2), (-2, 2)]);
            pen.dot(point(6.0, 6.0));
        });
        assert_eq!(data, "m10 20 10-10 10 20v10l-10 10m30-2 2 4h-4zm10 12h1");
    }
}
