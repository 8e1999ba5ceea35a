//! Finds the cells where renju forbids black to play, by examining the four lines through each cell.

use inarow_protocol::{Cell, Forbidden, RenjuBan};

/// The (row, column) steps of the four line directions: right, down, down-right and down-left.
pub(super) const DIRECTIONS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];
/// How many cells are read on each side of a mark: four to find five in a row, and one more to find six.
const REACH: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum CellContent {
    Empty,
    Black,
    /// A white mark, or a point off the board.
    Blocked,
}

/// A stretch of a row, column or diagonal, centred on the black mark being tested.
type Line = [CellContent; 2 * REACH + 1];

/// A renju board, padded with blocked points so that reading a line never goes out of bounds.
pub(super) struct Bans {
    rows: u32,
    cols: u32,
    points: Vec<CellContent>,
}

impl Bans {
    pub(super) fn new(rows: u32, cols: u32) -> Self {
        let area = (rows as usize + 2 * REACH) * (cols as usize + 2 * REACH);
        let mut bans = Self { rows, cols, points: vec![CellContent::Blocked; area] };
        bans.all_cells().for_each(|cell| bans.set_point(cell, CellContent::Empty));
        bans
    }

    pub(super) fn place(&mut self, cell: Cell, is_black: bool) {
        self.set_point(cell, if is_black { CellContent::Black } else { CellContent::Blocked });
    }

    /// Returns the cells that black may not play, row by row.
    pub(super) fn forbidden(&mut self) -> Vec<Forbidden> {
        let cells = self.all_cells();
        cells
            .filter_map(|cell| {
                Some(Forbidden { cell, ban: self.renju_ban_at(self.point_index(cell))? })
            })
            .collect()
    }

    /// Returns the renju rule that forbids black to play at index `at` of the padded board, if any.
    fn renju_ban_at(&mut self, at: usize) -> Option<RenjuBan> {
        if self.points[at] != CellContent::Empty || self.makes_five_in_a_row(at) {
            return None;
        }
        let lines = self.lines_through(at);
        if lines.iter().any(|line| run_length(line) > 5) {
            return Some(RenjuBan::Overline);
        }
        if lines.iter().map(count_fours).sum::<usize>() > 1 {
            return Some(RenjuBan::DoubleFour);
        }
        if lines.iter().filter(|line| straight_fours(line).next().is_some()).count() < 2 {
            return None;
        }
        self.points[at] = CellContent::Black;
        let strides = strides(self.cols);
        let is_three = |&(line, stride): &(&Line, usize)| {
            straight_fours(line)
                .map(|place| at + place * stride - REACH * stride)
                .any(|next| !self.makes_five_in_a_row(next) && self.renju_ban_at(next).is_none())
        };
        let threes = lines.iter().zip(strides).filter(is_three).count();
        self.points[at] = CellContent::Empty;
        (threes > 1).then_some(RenjuBan::DoubleThree)
    }

    fn makes_five_in_a_row(&self, at: usize) -> bool {
        self.lines_through(at).iter().any(|line| run_length(line) == 5)
    }

    fn lines_through(&self, at: usize) -> [Line; 4] {
        strides(self.cols).map(|stride| {
            std::array::from_fn(|place| match place {
                REACH => CellContent::Black,
                _ => self.points[at + place * stride - REACH * stride],
            })
        })
    }

    fn all_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows * cols).map(move |at| Cell { row: at / cols, col: at % cols })
    }

    fn set_point(&mut self, cell: Cell, point: CellContent) {
        let at = self.point_index(cell);
        self.points[at] = point;
    }

    fn point_index(&self, Cell { row, col }: Cell) -> usize {
        (row as usize + REACH) * (self.cols as usize + 2 * REACH) + col as usize + REACH
    }
}

/// For each direction, the distance in `points` between a cell and its neighbour.
fn strides(cols: u32) -> [usize; 4] {
    let width = cols.cast_signed() + 2 * REACH as i32;
    DIRECTIONS.map(|(down, right)| (down * width + right) as usize)
}

/// Returns how many consecutive black marks pass through the middle of the line.
fn run_length(line: &Line) -> usize {
    let is_black = |point: &&CellContent| **point == CellContent::Black;
    line[..REACH].iter().rev().take_while(is_black).count()
        + line[REACH..].iter().take_while(is_black).count()
}

/// Yields each empty position, with the line as it would be with a black mark there.
/// Yields nothing if the line has fewer than `min_marks` black marks.
fn next_marks(line: &Line, min_marks: usize) -> impl Iterator<Item = (usize, Line)> {
    let marks = line.iter().filter(|&&point| point == CellContent::Black).count();
    let places = if marks >= min_marks { 1..2 * REACH } else { 0..0 };
    places.filter(|&place| line[place] == CellContent::Empty).map(|place| {
        let mut next = *line;
        next[place] = CellContent::Black;
        (place, next)
    })
}

fn count_moves_that_make_five(line: &Line) -> usize {
    next_marks(line, 4).filter(|(_, next)| run_length(next) == 5).count()
}

/// Whether the line has four black marks in a row that can become exactly five at either end.
fn is_straight_four(line: &Line) -> bool {
    run_length(line) == 4 && count_moves_that_make_five(line) == 2
}

/// Counts renju's fours in the line: sets of four black marks that one more mark would make five in a row.
fn count_fours(line: &Line) -> usize {
    if is_straight_four(line) { 1 } else { count_moves_that_make_five(line) }
}

/// Yields the positions where one more black mark makes a straight four: four in a row, open at both ends.
fn straight_fours(line: &Line) -> impl Iterator<Item = usize> {
    let makes_one = |(_, next): &(usize, Line)| run_length(line) < 4 && is_straight_four(next);
    next_marks(line, 3).filter(makes_one).map(|(place, _)| place)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns why black may not play the cell marked `?`, if it is banned. In `picture`, `X` is a black mark.
    fn ban_in_picture(picture: &[&str]) -> Option<RenjuBan> {
        let mut bans = Bans::new(picture.len() as u32, picture[0].len() as u32);
        let points = picture.concat();
        let mut asked = None;
        for (cell, point) in bans.all_cells().zip(points.chars()) {
            match point {
                '.' => {}
                '?' => asked = Some(cell),
                _ => bans.place(cell, point == 'X'),
            }
        }
        bans.forbidden().iter().find(|forbidden| forbidden.cell == asked.unwrap()).map(|it| it.ban)
    }

    #[test]
    fn one_line_can_hold_an_overline_or_two_fours() {
        assert_eq!(ban_in_picture(&["XXX?XX"]), Some(RenjuBan::Overline));
        assert_eq!(ban_in_picture(&["X.X?X.X"]), Some(RenjuBan::DoubleFour));
        assert_eq!(ban_in_picture(&["XX.X?X.X"]), None);
        assert_eq!(ban_in_picture(&[".XX?X."]), None);
        assert_eq!(ban_in_picture(&["XX?XX"]), None);
    }

    #[test]
    fn a_three_counts_only_if_it_can_be_made_a_straight_four() {
        #[rustfmt::skip]
        let mut picture = [
            "......",
            "...X..",
            "...X..",
            ".XX?..",
            "......",
            "......",
        ];
        assert_eq!(ban_in_picture(&picture), Some(RenjuBan::DoubleThree));
        // The row's three no longer counts: extending it to an open four would make an illegal six in column 4.
        picture = ["....X.", "...XX.", "...XX.", ".XX?..", "....X.", "....X."];
        assert_eq!(ban_in_picture(&picture), None);
    }
}
