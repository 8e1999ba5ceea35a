//! Black's bans again, word for word from the rules: every mark is tried, and nothing is cut short.

use std::collections::BTreeSet;

use inarow_protocol::{Cell, Forbidden, RenjuBan};

/// A row and a column, which may be off the board.
pub(crate) type Point = (i64, i64);

const DIRECTIONS: [Point; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    Nobody,
    Black,
    White,
}

pub(crate) struct Naive {
    rows: i64,
    cols: i64,
    cells: Vec<Holder>,
}

/// Four black marks that one more would make exactly five, counted in steps along their line.
struct Four {
    marks: Vec<i64>,
    finish: i64,
}

impl Naive {
    pub(crate) fn new(rows: i64, cols: i64) -> Self {
        Self { rows, cols, cells: vec![Holder::Nobody; (rows * cols) as usize] }
    }

    pub(crate) fn set(&mut self, (row, col): Point, holder: Holder) {
        self.cells[(row * self.cols + col) as usize] = holder;
    }

    pub(crate) fn holds(&self, (row, col): Point, holder: Holder) -> bool {
        let is_on_board = row >= 0 && row < self.rows && col >= 0 && col < self.cols;
        is_on_board && self.cells[(row * self.cols + col) as usize] == holder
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

    /// Why black may not mark `point`, if that is empty.
    pub(crate) fn ban(&mut self, point: Point) -> Option<RenjuBan> {
        self.with_mark(point, |board| {
            if board.is_in_five(point) {
                None
            } else if DIRECTIONS.iter().any(|&way| board.run(point, way).count() > 5) {
                Some(RenjuBan::Overline)
            } else if DIRECTIONS.iter().map(|&way| board.four_count(point, way)).sum::<usize>() > 1
            {
                Some(RenjuBan::DoubleFour)
            } else if DIRECTIONS.iter().filter(|&&way| board.is_three(point, way)).count() > 1 {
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
        DIRECTIONS.iter().any(|&way| self.run(point, way).count() == 5)
    }

    /// A four that can be finished at either end counts once.
    fn four_count(&mut self, point: Point, way: Point) -> usize {
        self.fours(point, way).into_iter().map(|four| four.marks).collect::<BTreeSet<_>>().len()
    }

    /// Each way in which one more mark makes exactly five through `point`.
    fn fours(&mut self, point: Point, way: Point) -> Vec<Four> {
        let four = |finish| {
            let run = self.with_mark(along(point, way, finish), |board| board.run(point, way))?;
            (run.end - run.start == 5 && run.contains(&finish))
                .then(|| Four { marks: run.filter(|&step| step != finish).collect(), finish })
        };
        (-4..=4).filter_map(four).collect()
    }

    /// Whether one more mark, itself neither banned nor a five, makes a four through `point` that can
    /// be finished at either end.
    fn is_three(&mut self, point: Point, way: Point) -> bool {
        (-3..=3).any(|step| {
            let next = along(point, way, step);
            let fours = self.with_mark(next, |board| board.fours(point, way)).unwrap_or_default();
            let is_straight = matches!(&fours[..], [one, other]
                if one.marks == other.marks
                    && one.marks.contains(&step)
                    && other.finish - one.finish == 5);
            is_straight && !self.makes_five(next) && self.ban(next).is_none()
        })
    }

    /// The steps from `point` that its black run covers.
    fn run(&self, point: Point, way: Point) -> std::ops::Range<i64> {
        let (mut first, mut last) = (0, 0);
        while self.holds(along(point, way, first - 1), Holder::Black) {
            first -= 1;
        }
        while self.holds(along(point, way, last + 1), Holder::Black) {
            last += 1;
        }
        first..last + 1
    }

    /// Asks something of the board with a black mark at `point`, if that is empty.
    fn with_mark<T>(&mut self, point: Point, ask: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.holds(point, Holder::Nobody).then(|| {
            self.set(point, Holder::Black);
            let answer = ask(self);
            self.set(point, Holder::Nobody);
            answer
        })
    }
}

fn along((row, col): Point, (down, right): Point, steps: i64) -> Point {
    (row + down * steps, col + right * steps)
}
