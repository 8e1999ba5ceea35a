//! Verdicts that are remembered while one position is judged.
//!
//! Judging a double three tries further marks, and a tangled position reaches the same cell by many
//! paths, each with other trial marks on the board. A verdict depends only on the cells that were read
//! to reach it, so it holds again whenever those cells have the same trial marks.

use std::collections::{HashMap, VecDeque};

use inarow_protocol::Cell;

use super::Verdict;

/// How far a mark's shape is read each way: to the end of a five, and one cell more.
const REACH: usize = 5;
/// A cell keeps only its latest findings, so that looking for one stays quick.
const FINDINGS_PER_CELL: usize = 16;

#[derive(Default)]
pub(super) struct Memo {
    /// The trial marks on the board, oldest first, each with the cells read so far to judge it.
    trials: Vec<(Cell, Area)>,
    findings: HashMap<Cell, VecDeque<Finding>>,
}

struct Finding {
    verdict: Verdict,
    read: Area,
    /// The trial marks that were on those cells.
    marks: Vec<Cell>,
}

/// A set of cells, as a word for each row. Rows and bits are shifted by `REACH`.
struct Area([u64; 52 + 2 * REACH]);

impl Memo {
    /// Notes that the latest trial mark's verdict depends on the lines through `cell`.
    pub(super) fn note_reading(&mut self, cell: Cell) {
        if let Some((_, read)) = self.trials.last_mut() {
            read.add_lines_through(cell);
        }
    }

    /// An earlier verdict on `cell` that still holds.
    pub(super) fn recall(&mut self, cell: Cell) -> Option<Verdict> {
        let holds = |found: &&Finding| {
            marks_within(&self.trials, &found.read).eq(found.marks.iter().copied())
        };
        let found = self.findings.get(&cell)?.iter().find(holds)?;
        if let Some((_, read)) = self.trials.last_mut() {
            read.add(&found.read);
        }
        Some(found.verdict)
    }

    pub(super) fn begin_trial(&mut self, cell: Cell) {
        self.trials.push((cell, Area([0; _])));
        self.note_reading(cell);
    }

    /// Remembers the verdict on the latest trial mark.
    pub(super) fn end_trial(&mut self, verdict: Verdict) {
        let (cell, read) = self.trials.pop().expect("a trial was begun");
        if let Some((_, outer)) = self.trials.last_mut() {
            outer.add(&read);
        }
        let marks = marks_within(&self.trials, &read).collect();
        let findings = self.findings.entry(cell).or_default();
        findings.truncate(FINDINGS_PER_CELL - 1);
        findings.push_front(Finding { verdict, read, marks });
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
