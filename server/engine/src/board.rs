//! The marks on a board and the runs they form, updated in constant time.
//!
//! A *run* is an unbroken line of one side's marks. A new mark can touch a run only at one of its
//! ends, so only the two ends record the run's length, and nothing ever walks along it.
//!
//! ```text
//! before   2 2 . 3 ? 3      a run of two, an empty cell and a run of three
//! after    6 2 2 3 ? 6      the far ends hold the new length, and the new mark holds the 2
//! ```
//!
//! A mark that joins two runs is not an end, so its number is free to record where the joint is.
//! Marks are removed newest first, so by then every number is as that mark left it.

use inarow_protocol::{Cell, Mark, Rules, Seat, Side};

use crate::grid::Grid;

/// The ways a line can lie, in the order that wins are reported. Each points down, or else right.
pub(crate) const AXES: [Axis; 4] = [
    Axis { down: 0, right: 1 },
    Axis { down: 1, right: 0 },
    Axis { down: 1, right: 1 },
    Axis { down: 1, right: -1 },
];

#[derive(Clone, Copy)]
pub(crate) struct Axis {
    down: i32,
    right: i32,
}

// A step off the top or the left wraps round to a cell that is off every board.
impl Axis {
    pub(crate) fn along(self, from: Cell, steps: i32) -> Cell {
        Cell {
            row: from.row.wrapping_add_signed(self.down * steps),
            col: from.col.wrapping_add_signed(self.right * steps),
        }
    }

    fn ahead(self, from: Cell, steps: u32) -> Cell {
        self.along(from, steps.cast_signed())
    }

    fn behind(self, from: Cell, steps: u32) -> Cell {
        self.along(from, -steps.cast_signed())
    }
}

/// How many of a side's marks adjoin a cell along one axis.
#[derive(Clone, Copy)]
struct Reach {
    behind: u32,
    ahead: u32,
}

impl Reach {
    /// The length of the run once the cell is filled.
    fn joined(self) -> u32 {
        self.behind + 1 + self.ahead
    }
}

/// A mark, with what the game needs to take it back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stone {
    pub(crate) cell: Cell,
    pub(crate) seat: Seat,
    pub(crate) side: Side,
    /// What its turn had left just before it was placed.
    pub(crate) marks_left: Option<u8>,
}

impl Stone {
    pub(crate) fn mark(self) -> Mark {
        Mark { seat: self.seat, cell: self.cell }
    }
}

/// A stone that is yet to be placed, with the runs it would join.
pub(crate) struct Placement {
    pub(crate) stone: Stone,
    reaches: [Reach; 4],
}

impl Placement {
    /// The ends of the first run through the stone whose length `wins`.
    pub(crate) fn line(&self, wins: impl Fn(u32) -> bool) -> Option<[Cell; 2]> {
        let (axis, reach) =
            AXES.iter().zip(&self.reaches).find(|(_, reach)| wins(reach.joined()))?;
        Some([axis.behind(self.stone.cell, reach.behind), axis.ahead(self.stone.cell, reach.ahead)])
    }
}

#[derive(Clone, Debug)]
struct Placed {
    stone: Stone,
    /// For each axis, the number described at the top of this module.
    runs: [u32; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct Board {
    /// Oldest first.
    placed: Vec<Placed>,
    /// Each taken cell's place in `placed`, counted from 1.
    places: Grid,
    gravity: bool,
    /// Under gravity, from the first mark on, a single row that counts each column's marks. The box
    /// keeps other games small.
    heights: Option<Box<Grid>>,
}

impl Board {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self {
            placed: Vec::new(),
            places: Grid::new(rules.rows(), rules.cols()),
            gravity: rules.gravity(),
            heights: None,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.placed.len()
    }

    pub(crate) fn empty_cells(&self) -> u64 {
        self.places.area() - self.len() as u64
    }

    /// The stones from `index` on, oldest first.
    pub(crate) fn stones_from(
        &self,
        index: usize,
    ) -> impl ExactSizeIterator<Item = Stone> + DoubleEndedIterator + Clone {
        self.placed.get(index..).unwrap_or_default().iter().map(|placed| placed.stone)
    }

    pub(crate) fn side_at(&self, cell: Cell) -> Option<Side> {
        self.index_at(cell).map(|index| self.placed[index].stone.side)
    }

    /// Under gravity, the lowest empty cell of a column on the board.
    pub(crate) fn landing(&self, col: u32) -> Option<Cell> {
        if !self.gravity {
            return None;
        }
        let height = self.heights.as_ref().map_or(0, |heights| heights.get(Cell { row: 0, col }));
        let cell = Cell { row: self.places.rows().checked_sub(height + 1)?, col };
        self.places.contains(cell).then_some(cell)
    }

    /// Measures the runs around `stone`, whose cell must be empty.
    pub(crate) fn survey(&self, stone: Stone) -> Placement {
        let reaches = std::array::from_fn(|at| {
            let run = |cell| self.ally_at(cell, stone.side).map_or(0, |end| end.runs[at]);
            Reach {
                behind: run(AXES[at].behind(stone.cell, 1)),
                ahead: run(AXES[at].ahead(stone.cell, 1)),
            }
        });
        Placement { stone, reaches }
    }

    /// Adds a stone. The board must not have changed since its survey.
    // With two callers it would not be inlined, and a move would take a fifth longer.
    #[inline(always)]
    pub(crate) fn push(&mut self, Placement { stone, reaches }: Placement) {
        let mut runs = [0; 4];
        for (at, (axis, reach)) in AXES.iter().zip(reaches).enumerate() {
            if reach.behind > 0 {
                *self.run_mut(axis.behind(stone.cell, reach.behind), at) = reach.joined();
            }
            if reach.ahead > 0 {
                *self.run_mut(axis.ahead(stone.cell, reach.ahead), at) = reach.joined();
            }
            let is_joint = reach.behind > 0 && reach.ahead > 0;
            runs[at] = if is_joint { reach.behind } else { reach.joined() };
        }
        self.make_room();
        self.placed.push(Placed { stone, runs });
        let place = u32::try_from(self.len()).expect("a game has fewer than 2^32 marks");
        self.places.set(stone.cell, place);
        self.set_height(stone.cell.col, self.places.rows() - stone.cell.row);
    }

    /// Removes the newest stone.
    pub(crate) fn pop(&mut self) -> Option<Stone> {
        let Placed { stone, runs } = self.placed.pop()?;
        self.places.set(stone.cell, 0);
        self.set_height(stone.cell.col, self.places.rows() - stone.cell.row - 1);
        for (at, (axis, own)) in AXES.iter().zip(runs).enumerate() {
            let adjoins = |cell| self.ally_at(cell, stone.side).is_some();
            let sides = (adjoins(axis.behind(stone.cell, 1)), adjoins(axis.ahead(stone.cell, 1)));
            let mut restore = |end, length| std::mem::replace(self.run_mut(end, at), length);
            match sides {
                (false, false) => {}
                (true, false) => _ = restore(axis.behind(stone.cell, own - 1), own - 1),
                (false, true) => _ = restore(axis.ahead(stone.cell, own - 1), own - 1),
                (true, true) => {
                    let joined = restore(axis.behind(stone.cell, own), own);
                    let ahead = joined - own - 1;
                    restore(axis.ahead(stone.cell, ahead), ahead);
                }
            }
        }
        Some(stone)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.placed.capacity() * size_of::<Placed>()
            + self.places.heap_bytes()
            + self.heights.as_ref().map_or(0, |heights| size_of::<Grid>() + heights.heap_bytes())
    }

    #[inline]
    fn index_at(&self, cell: Cell) -> Option<usize> {
        (self.places.get(cell) as usize).checked_sub(1)
    }

    #[inline]
    fn ally_at(&self, cell: Cell, side: Side) -> Option<&Placed> {
        Some(&self.placed[self.index_at(cell)?]).filter(|placed| placed.stone.side == side)
    }

    fn run_mut(&mut self, end: Cell, axis: usize) -> &mut u32 {
        let index = self.index_at(end).expect("a run ends on a mark");
        &mut self.placed[index].runs[axis]
    }

    fn set_height(&mut self, col: u32, height: u32) {
        if self.gravity {
            let heights =
                self.heights.get_or_insert_with(|| Grid::new(1, self.places.cols()).into());
            heights.set(Cell { row: 0, col }, height);
        }
    }

    /// Doubles the room for stones as `Vec` would, but never beyond the board's area.
    fn make_room(&mut self) {
        if self.len() == self.placed.capacity() {
            let more = self.empty_cells().min(self.len().max(4) as u64);
            self.placed.reserve_exact(more as usize);
        }
    }
}
