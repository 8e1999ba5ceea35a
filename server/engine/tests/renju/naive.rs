//! A slow implementation of black's forbidden moves that follows the rules literally, with no
//! shortcuts.

use std::collections::BTreeSet;

use inarow_protocol::{Cell, Forbidden, RenjuBan};

/// A row and a column, which may be off the board.
pub(crate) type Point = (i64, i64);

const DIRECTIONS: [Point; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CellState {
    Empty,
    Black,
    White,
}

pub(crate) struct Naive {
    rows: i64,
    cols: i64,
    cells: Vec<CellState>,
}

/// Four black marks that one more mark, at `finish`, would turn into exactly five. Both fields are
/// offsets along their line.
struct Four {
    marks: Vec<i64>,
    finish: i64,
}

impl Naive {
    pub(crate) fn new(rows: i64, cols: i64) -> Self {
        Self { rows, cols, cells: vec![CellState::Empty; (rows * cols) as usize] }
    }

    pub(crate) fn set(&mut self, (row, col): Point, state: CellState) {
        self.cells[(row * self.cols + col) as usize] = state;
    }

    pub(crate) fn cell_is(&self, (row, col): Point, state: CellState) -> bool {
        let is_on_board = row >= 0 && row < self.rows && col >= 0 && col < self.cols;
        is_on_board && self.cells[(row * self.cols + col) as usize] == state
    }

    pub(crate) fn forbidden(&mut self) -> Vec<Forbidden> {
        let cols = self.cols;
        let points = (0..self.rows * cols).map(|at| (at / cols, at % cols));
        let forbidden = |(row, col)| {
            let cell = Cell { row: row as u32, col: col as u32 };
            Some(Forbidden { cell, ban: self.ban((row, col))? })
        };
        points.filter_map(forbidden).collect()
    }

    /// Returns why black may not play at `point`, or `None` if black may or the point is taken.
    pub(crate) fn ban(&mut self, point: Point) -> Option<RenjuBan> {
        self.with_mark(point, |board| {
            if board.is_in_five(point) {
                None
            } else if DIRECTIONS.iter().any(|&direction| board.run(point, direction).count() > 5) {
                Some(RenjuBan::Overline)
            } else if DIRECTIONS
                .iter()
                .map(|&direction| board.four_count(point, direction))
                .sum::<usize>()
                > 1
            {
                Some(RenjuBan::DoubleFour)
            } else if DIRECTIONS
                .iter()
                .filter(|&&direction| board.is_three(point, direction))
                .count()
                > 1
            {
                Some(RenjuBan::DoubleThree)
            } else {
                None
            }
        })?
    }

    pub(crate) fn makes_five(&mut self, point: Point) -> bool {
        self.with_mark(point, |board| board.is_in_five(point)) == Some(true)
    }

    fn is_in_five(&self, point: Point) -> bool {
        DIRECTIONS.iter().any(|&direction| self.run(point, direction).count() == 5)
    }

    /// A four that can be finished at either end counts once.
    fn four_count(&mut self, point: Point, direction: Point) -> usize {
        self.fours(point, direction)
            .into_iter()
            .map(|four| four.marks)
            .collect::<BTreeSet<_>>()
            .len()
    }

    /// Returns each four in `direction` that one more mark would turn into exactly five through
    /// `point`.
    fn fours(&mut self, point: Point, direction: Point) -> Vec<Four> {
        let four = |finish| {
            let run = self
                .with_mark(along(point, direction, finish), |board| board.run(point, direction))?;
            (run.end - run.start == 5 && run.contains(&finish))
                .then(|| Four { marks: run.filter(|&step| step != finish).collect(), finish })
        };
        (-4..=4).filter_map(four).collect()
    }

    /// Whether one more mark, itself neither banned nor a five, makes a four through `point` that can
    /// be finished at either end.
    fn is_three(&mut self, point: Point, direction: Point) -> bool {
        (-3..=3).any(|step| {
            let next = along(point, direction, step);
            let fours =
                self.with_mark(next, |board| board.fours(point, direction)).unwrap_or_default();
            let is_straight = matches!(&fours[..], [one, other]
                if one.marks == other.marks
                    && one.marks.contains(&step)
                    && other.finish - one.finish == 5);
            is_straight && !self.makes_five(next) && self.ban(next).is_none()
        })
    }

    /// Returns the offsets from `point` that its unbroken line of black marks covers.
    fn run(&self, point: Point, direction: Point) -> std::ops::Range<i64> {
        let (mut first, mut last) = (0, 0);
        while self.cell_is(along(point, direction, first - 1), CellState::Black) {
            first -= 1;
        }
        while self.cell_is(along(point, direction, last + 1), CellState::Black) {
            last += 1;
        }
        first..last + 1
    }

    /// Calls `query` with a black mark temporarily at `point`. Returns `None` if the point is not
    /// empty.
    fn with_mark<T>(&mut self, point: Point, query: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.cell_is(point, CellState::Empty).then(|| {
            self.set(point, CellState::Black);
            let answer = query(self);
            self.set(point, CellState::Empty);
            answer
        })
    }
}

fn along((row, col): Point, (down, right): Point, steps: i64) -> Point {
    (row + down * steps, col + right * steps)
}
