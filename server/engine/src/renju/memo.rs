//! Caches verdicts while one position is being judged.
//!
//! Judging a double three tries further marks, and a tangled position reaches the same cell by many
//! paths, each with other trial marks on the board. A verdict depends only on the cells that were read
//! to reach it, so it holds again whenever those cells have the same trial marks.

use std::collections::{HashMap, VecDeque};

use inarow_protocol::Cell;

use super::Verdict;

/// How many cells each way a mark's shape depends on: to the end of a five, and one more.
const REACH: usize = 5;
/// The most verdicts cached for one cell, so that a look-up stays quick.
const MAX_CACHED_PER_CELL: usize = 16;

#[derive(Default)]
pub(super) struct Memo {
    /// The trial marks on the board, oldest first, each with the cells read so far to judge it.
    trials: Vec<(Cell, Area)>,
    cache: HashMap<Cell, VecDeque<CachedVerdict>>,
}

struct CachedVerdict {
    verdict: Verdict,
    read: Area,
    /// The trial marks that were on those cells.
    marks: Vec<Cell>,
}

/// A set of cells, as one `u64` for each row. Rows and bits are offset by `REACH`.
struct Area([u64; 52 + 2 * REACH]);

impl Memo {
    /// Records that the latest trial mark's verdict depends on the lines through `cell`.
    pub(super) fn add_dependency(&mut self, cell: Cell) {
        if let Some((_, read)) = self.trials.last_mut() {
            read.add_lines_through(cell);
        }
    }

    /// An earlier verdict on `cell` that still holds.
    pub(super) fn lookup(&mut self, cell: Cell) -> Option<Verdict> {
        let holds = |found: &&CachedVerdict| {
            marks_within(&self.trials, &found.read).eq(found.marks.iter().copied())
        };
        let found = self.cache.get(&cell)?.iter().find(holds)?;
        if let Some((_, read)) = self.trials.last_mut() {
            read.add(&found.read);
        }
        Some(found.verdict)
    }

    pub(super) fn begin_trial(&mut self, cell: Cell) {
        self.trials.push((cell, Area([0; _])));
        self.add_dependency(cell);
    }

    /// Remembers the verdict on the latest trial mark.
    pub(super) fn end_trial(&mut self, verdict: Verdict) {
        let (cell, read) = self.trials.pop().expect("a trial was begun");
        if let Some((_, outer)) = self.trials.last_mut() {
            outer.add(&read);
        }
        let marks = marks_within(&self.trials, &read).collect();
        let cache = self.cache.entry(cell).or_default();
        cache.truncate(MAX_CACHED_PER_CELL - 1);
        cache.push_front(CachedVerdict { verdict, read, marks });
    }
}

fn marks_within(trials: &[(Cell, Area)], area: &Area) -> impl Iterator<Item = Cell> {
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

    fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row |= other);
    }
}
