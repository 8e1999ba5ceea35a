//! Black's bans in renju.
//!
//! A *four* is a line that one more mark makes exactly five. A *three* is one that one more mark makes
//! a *straight four*, which can be finished at either end, where that mark is itself neither banned nor
//! a five. That last clause makes the rule recursive.

mod memo;

use inarow_protocol::{Cell, Forbidden, RenjuBan};

use self::memo::Memo;
use crate::board::AXES;

/// Unused bits before a line's first cell, so that looking back needs no bounds check.
const MARGIN: i32 = 4;
/// The recursive calls that judging one cell may make. Crafted positions can need exponentially many.
const CALLS_PER_CELL: u32 = 32;
/// A further budget, with a [`Memo`], shared in reading order by the cells that need more. A cell that
/// is still undecided when it runs out is allowed.
const SHARED_CALLS: u32 = 20_000;

/// Judges black's bans. It holds each row, column and diagonal of the board as bits.
#[derive(Clone)]
pub struct Referee {
    rows: u32,
    cols: u32,
    /// `rows + cols` lines for each of the four axes.
    lines: Vec<Line>,
}

/// Cell `i` of a line is bit `i + MARGIN`, so 52 cells fit with their margins. A cell in neither set is
/// white's, or off the board.
#[derive(Clone, Copy, Default)]
struct Line {
    black: u64,
    empty: u64,
}

/// What a black mark makes along one line.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Five,
    Overline,
    /// One line can hold two, as in `X.XXX.X`. A straight four is one.
    Fours(u8),
    /// The offsets along the line of the cells that would make this three a straight four.
    Three([Option<i32>; 2]),
    Nothing,
}

/// What a black mark makes, over all four lines.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Five,
    Banned(RenjuBan),
    Allowed,
}

/// The recursive calls that are left, and the memo to use, if any.
struct Budget {
    calls_left: u32,
    memo: Option<Memo>,
}

struct OutOfBudget;

impl Referee {
    /// An empty board of up to 52×52.
    pub fn new(rows: u32, cols: u32) -> Self {
        let lines = vec![Line::default(); AXES.len() * (rows + cols) as usize];
        let mut referee = Self { rows, cols, lines };
        referee.cells().for_each(|cell| referee.clear(cell));
        referee
    }

    /// Marks an empty cell.
    pub fn place(&mut self, cell: Cell, is_black: bool) {
        for (line, at) in self.lines_through(cell) {
            self.lines[line].empty &= !(1 << at);
            self.lines[line].black |= u64::from(is_black) << at;
        }
    }

    /// Empties a cell.
    pub fn clear(&mut self, cell: Cell) {
        for (line, at) in self.lines_through(cell) {
            self.lines[line].empty |= 1 << at;
            self.lines[line].black &= !(1 << at);
        }
    }

    /// Whether a quick check proves that black may mark an empty cell. It nearly always decides.
    pub fn is_surely_allowed(&mut self, cell: Cell) -> bool {
        matches!(self.judge_quickly(cell), Ok(Verdict::Five | Verdict::Allowed))
    }

    /// Why black may not mark an empty cell, if it may not.
    pub(crate) fn ban(&mut self, cell: Cell) -> Option<RenjuBan> {
        match self.judge_quickly(cell) {
            Ok(verdict) => verdict.ban(),
            Err(OutOfBudget) => self.verdicts().find(|(judged, _)| *judged == cell)?.1,
        }
    }

    pub(crate) fn forbidden(&mut self) -> Vec<Forbidden> {
        self.verdicts().filter_map(|(cell, ban)| Some(Forbidden { cell, ban: ban? })).collect()
    }

    pub(crate) fn has_allowed_cell(&mut self) -> bool {
        self.verdicts().any(|(_, ban)| ban.is_none())
    }

    /// Each empty cell in reading order, with its ban.
    fn verdicts(&mut self) -> impl Iterator<Item = (Cell, Option<RenjuBan>)> {
        let mut shared = Budget { calls_left: SHARED_CALLS, memo: Some(Memo::default()) };
        self.cells().filter_map(move |cell| {
            let (line, at) = self.lines_through(cell)[0];
            self.lines[line].is_empty(at).then(|| {
                let verdict = self.judge_quickly(cell).or_else(|_| self.judge(cell, &mut shared));
                (cell, verdict.ok().and_then(Verdict::ban))
            })
        })
    }

    fn judge_quickly(&mut self, cell: Cell) -> Result<Verdict, OutOfBudget> {
        self.judge(cell, &mut Budget { calls_left: CALLS_PER_CELL, memo: None })
    }

    fn judge(&mut self, cell: Cell, budget: &mut Budget) -> Result<Verdict, OutOfBudget> {
        budget.calls_left = budget.calls_left.checked_sub(1).ok_or(OutOfBudget)?;
        if let Some(memo) = &mut budget.memo {
            memo.add_dependency(cell);
        }
        let shapes = self.lines_through(cell).map(|(line, at)| self.lines[line].shape(at));
        let (mut fours, mut threes) = (0, 0);
        for shape in shapes {
            match shape {
                Shape::Five => return Ok(Verdict::Five),
                Shape::Fours(count) => fours += count,
                Shape::Three(_) => threes += 1,
                Shape::Overline | Shape::Nothing => {}
            }
        }
        Ok(if shapes.contains(&Shape::Overline) {
            Verdict::Banned(RenjuBan::Overline)
        } else if fours >= 2 {
            Verdict::Banned(RenjuBan::DoubleFour)
        } else if threes >= 2 {
            self.try_mark(cell, shapes, threes, budget)?
        } else {
            Verdict::Allowed
        })
    }

    /// Judges a mark that appears to make several threes, by placing it temporarily.
    fn try_mark(
        &mut self,
        cell: Cell,
        shapes: [Shape; 4],
        apparent: u8,
        budget: &mut Budget,
    ) -> Result<Verdict, OutOfBudget> {
        if let Some(memo) = &mut budget.memo {
            match memo.lookup(cell) {
                Some(verdict) => return Ok(verdict),
                None => memo.begin_trial(cell),
            }
        }
        self.place(cell, true);
        let verdict = self.judge_threes(cell, shapes, apparent, budget);
        self.clear(cell);
        // The memo is left unbalanced if the budget ran out, but it is then never used again.
        if let (Some(memo), Ok(verdict)) = (&mut budget.memo, &verdict) {
            memo.end_trial(*verdict);
        }
        verdict
    }

    /// Finds out whether two of the `apparent` threes through the mark at `cell` are real.
    fn judge_threes(
        &mut self,
        cell: Cell,
        shapes: [Shape; 4],
        mut apparent: u8,
        budget: &mut Budget,
    ) -> Result<Verdict, OutOfBudget> {
        let mut real = 0;
        'lines: for (axis, shape) in AXES.into_iter().zip(shapes) {
            let Shape::Three(completions) = shape else { continue };
            if real == 2 || apparent < 2 {
                break;
            }
            for step in completions.into_iter().flatten() {
                if self.judge(axis.along(cell, step), budget)? == Verdict::Allowed {
                    real += 1;
                    continue 'lines;
                }
            }
            apparent -= 1;
        }
        Ok(if real == 2 { Verdict::Banned(RenjuBan::DoubleThree) } else { Verdict::Allowed })
    }

    fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| Cell { row, col }))
    }

    /// For each axis, the line through `cell` and the cell's bit in it.
    fn lines_through(&self, Cell { row, col }: Cell) -> [(usize, i32); 4] {
        let line_and_bit = |axis: u32, line: u32, place: u32| {
            ((axis * (self.rows + self.cols) + line) as usize, place.cast_signed() + MARGIN)
        };
        [
            line_and_bit(0, row, col),
            line_and_bit(1, col, row),
            line_and_bit(2, row + self.cols - 1 - col, row),
            line_and_bit(3, row + col, row),
        ]
    }
}

impl Verdict {
    fn ban(self) -> Option<RenjuBan> {
        match self {
            Self::Banned(ban) => Some(ban),
            Self::Five | Self::Allowed => None,
        }
    }
}

impl Line {
    fn is_empty(self, at: i32) -> bool {
        self.empty >> at & 1 == 1
    }

    /// The line with one more black mark, if that cell is empty.
    fn with(self, at: i32) -> Option<Self> {
        let bit = 1 << at;
        self.is_empty(at).then_some(Self { black: self.black | bit, empty: self.empty & !bit })
    }

    /// The length of the black run through `at`, and the cells just beyond its ends.
    fn run(self, at: i32) -> (i32, [i32; 2]) {
        let ahead = (self.black >> at).trailing_ones().cast_signed();
        let behind = (self.black << (63 - at)).leading_ones().cast_signed();
        (ahead + behind - 1, [at - behind, at + ahead])
    }

    /// How many more marks would each make exactly five through `at`.
    fn ways_to_five(self, at: i32) -> u8 {
        let makes_five = |end| self.with(end).is_some_and(|line| line.run(at).0 == 5);
        self.run(at).1.map(makes_five).into_iter().map(u8::from).sum()
    }

    fn is_straight_four(self, at: i32) -> bool {
        self.run(at).0 == 4 && self.ways_to_five(at) == 2
    }

    fn shape(self, at: i32) -> Shape {
        // Every shape needs two other marks within four cells, and most lines have none.
        let near = (self.black >> (at - 4)) & 0b1_1111_1111;
        let Some(line) = self.with(at).filter(|_| near.count_ones() >= 2) else {
            return Shape::Nothing;
        };
        let (length, ends) = line.run(at);
        let completes = |end: &i32| line.with(*end).is_some_and(|line| line.is_straight_four(at));
        match (length, line.ways_to_five(at)) {
            (5, _) => Shape::Five,
            (6.., _) => Shape::Overline,
            (4, 1..) => Shape::Fours(1),
            (_, ways @ 1..) => Shape::Fours(ways),
            _ => match ends.map(|end| Some(end).filter(completes).map(|end| end - at)) {
                [None, None] => Shape::Nothing,
                completions => Shape::Three(completions),
            },
        }
    }
}
