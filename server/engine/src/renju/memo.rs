//! Caches whether cells are forbidden to black, while one renju position is being checked.
//!
//! Checking a double three places temporary *trial* marks, and a complex position reaches the same cell many
//! times with different trial marks. A verdict depends only on the cells that were read to compute it. So a
//! cached verdict is valid whenever those cells have the same trial marks.

use std::collections::{HashMap, VecDeque};

use inarow_protocol::Cell;

use super::Verdict;

/// How many cells in each direction can affect a mark's pattern: four to complete a five, plus one beyond.
const REACH: usize = 5;
/// The most verdicts cached for one cell, so that a look-up stays quick.
const MAX_CACHED_PER_CELL: usize = 16;

/// A cache of whether cells are forbidden to black, used while one renju position is checked.
#[derive(Default)]
pub(super) struct Memo {
    /// The temporary (trial) marks on the board, oldest first. Each has the cells read so far to check it.
    trials: Vec<(Cell, Area)>,
    cache: HashMap<Cell, VecDeque<CachedVerdict>>,
}

struct CachedVerdict {
    verdict: Verdict,
    read: Area,
    /// The temporary marks that were on the cells in `read` when the verdict was computed.
    marks: Vec<Cell>,
}

/// A set of cells, as one `u64` for each row. Rows and bits are offset by `REACH`.
struct Area([u64; 52 + 2 * REACH]);

impl Memo {
    /// Records that the verdict on the newest temporary mark depends on the four lines through `cell`.
    pub(super) fn add_dependency(&mut self, cell: Cell) {
        if let Some((_, read)) = self.trials.last_mut() {
            read.add_lines_through(cell);
        }
    }

    /// Returns a cached verdict on `cell`, if the cells that the verdict depends on are unchanged.
    pub(super) fn lookup(&mut self, cell: Cell) -> Option<Verdict> {
        let holds = |found: &&CachedVerdict| {
            trial_marks_in_area(&self.trials, &found.read).eq(found.marks.iter().copied())
        };
        let found = self.cache.get(&cell)?.iter().find(holds)?;
        if let Some((_, read)) = self.trials.last_mut() {
            read.union_with(&found.read);
        }
        Some(found.verdict)
    }

    /// Records that a temporary black mark is being placed on `cell`, to test whether that move is legal.
    pub(super) fn begin_trial(&mut self, cell: Cell) {
        self.trials.push((cell, Area([0; _])));
        self.add_dependency(cell);
    }

    /// Removes the newest temporary mark from `trials`, and caches the verdict on that mark.
    pub(super) fn end_trial(&mut self, verdict: Verdict) {
        let (cell, read) = self.trials.pop().expect("a trial was begun");
        if let Some((_, outer)) = self.trials.last_mut() {
            outer.union_with(&read);
        }
        let marks = trial_marks_in_area(&self.trials, &read).collect();
        let cache = self.cache.entry(cell).or_default();
        cache.truncate(MAX_CACHED_PER_CELL - 1);
        cache.push_front(CachedVerdict { verdict, read, marks });
    }
}

fn trial_marks_in_area(trials: &[(Cell, Area)], area: &Area) -> impl Iterator<Item = Cell> {
    trials.iter().map(|(cell, _)| *cell).filter(|&cell| area.contains(cell))
}

impl Area {
    fn contains(&self, Cell { row, col }: Cell) -> bool {
        self.0[row as usize + REACH] >> (col as usize + REACH) & 1 == 1
    }

    fn add_lines_through(&mut self, Cell { row, col }: Cell) {
        let (row, middle) = (row as usize + REACH, 1_u64 << (col as usize + REACH));
        for step in 0..=REACH {
            let either_side = middle << step | middle >> step;
            self.0[row] |= either_side;
            self.0[row - step] |= middle | either_side;
            self.0[row + step] |= middle | either_side;
        }
    }

    fn union_with(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row |= other);
    }
}
