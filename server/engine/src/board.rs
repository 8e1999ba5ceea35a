//! The marks on a board and the runs they form, updated in constant time.
//!
//! A *run* is an unbroken line of one side's marks. A new mark can touch a run only at an end, so only the
//! two end marks store the run's length, and no code has to scan a run.
//!
//! ```text
//! before   2 2 . 3 ? 3      a run of two, an empty cell and a run of three
//! after    6 2 2 3 ? 6      the far ends hold the new length, and the new mark holds the 2
//! ```
//!
//! A mark that joins two runs stores the length of the run behind it, so that an undo can split the joined
//! run again. Marks are removed newest first, so an undo finds the numbers exactly as the mark's placement
//! left them.

use inarow_protocol::{Cell, Mark, Rules, Seat, Side};

use crate::grid::Grid;

/// The four directions of a line, in the order in which wins are reported. Each points down or right.
pub(crate) const AXES: [Axis; 4] = [
    Axis { down: 0, right: 1 },
    Axis { down: 1, right: 0 },
    Axis { down: 1, right: 1 },
    Axis { down: 1, right: -1 },
];

/// The direction of a row, column or diagonal, as one step down and to the right.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    down: i32,
    right: i32,
}

// Stepping past row 0 or column 0 wraps round to a huge `u32`, which is outside every board.
impl Axis {
    /// The cell that is `steps` cells from `from` in this direction, or backwards if `steps` is negative.
    pub(crate) fn along(self, from: Cell, steps: i32) -> Cell {
        Cell {
            row: from.row.wrapping_add_signed(self.down * steps),
            col: from.col.wrapping_add_signed(self.right * steps),
        }
    }

    fn cell_ahead(self, from: Cell, steps: u32) -> Cell {
        self.along(from, steps.cast_signed())
    }

    fn cell_behind(self, from: Cell, steps: u32) -> Cell {
        self.along(from, -steps.cast_signed())
    }
}

/// The lengths of the two unbroken lines of one colour that touch a cell, from behind and ahead on one axis.
#[derive(Clone, Copy)]
struct AdjacentRuns {
    behind: u32,
    ahead: u32,
}

impl AdjacentRuns {
    /// The length of the single line that results when a mark in the cell joins the two adjacent lines.
    fn joined(self) -> u32 {
        self.behind + 1 + self.ahead
    }
}

/// A mark, with the extra state that is needed to undo it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stone {
    pub(crate) cell: Cell,
    pub(crate) seat: Seat,
    pub(crate) side: Side,
    /// How many marks the player still had to place in the turn, just before placing this mark.
    pub(crate) marks_left: Option<u8>,
}

impl Stone {
    pub(crate) fn mark(self) -> Mark {
        Mark { seat: self.seat, cell: self.cell }
    }
}

/// A mark that is about to be placed, with the lengths of the same side's adjacent lines on each axis.
pub(crate) struct Placement {
    pub(crate) stone: Stone,
    adjacent: [AdjacentRuns; 4],
}

impl Placement {
    /// Returns the end cells of the first unbroken line through the new mark whose length satisfies `wins`.
    pub(crate) fn line(&self, wins: impl Fn(u32) -> bool) -> Option<[Cell; 2]> {
        let (axis, run) = AXES.iter().zip(&self.adjacent).find(|(_, run)| wins(run.joined()))?;
        Some([
            axis.cell_behind(self.stone.cell, run.behind),
            axis.cell_ahead(self.stone.cell, run.ahead),
        ])
    }
}

#[derive(Clone, Debug)]
struct PlacedStone {
    stone: Stone,
    /// For each axis, the length of the line that ends at this mark. The module's docs cover inner marks.
    runs: [u32; 4],
}

#[derive(Clone, Debug)]
pub(crate) struct Board {
    /// The marks on the board, oldest first.
    placed: Vec<PlacedStone>,
    /// For each taken cell, its index in `placed` plus 1.
    index_by_cell: Grid,
    gravity: bool,
    /// In a game with gravity, the number of marks in each column, as a grid of one row. It is boxed and
    /// allocated lazily, so that games without gravity stay small.
    heights: Option<Box<Grid>>,
}

impl Board {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self {
            placed: Vec::new(),
            index_by_cell: Grid::new(rules.rows(), rules.cols()),
            gravity: rules.gravity(),
            heights: None,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.placed.len()
    }

    pub(crate) fn empty_cells(&self) -> u64 {
        self.index_by_cell.area() - self.len() as u64
    }

    /// The stones from `index` on, oldest first.
    pub(crate) fn stones_from(
        &self,
        index: usize,
    ) -> impl ExactSizeIterator<Item = Stone> + DoubleEndedIterator + Clone {
        self.placed.get(index..).unwrap_or_default().iter().map(|placed| placed.stone)
    }

    pub(crate) fn side_at(&self, cell: Cell) -> Option<Side> {
        self.stone_index_at(cell).map(|index| self.placed[index].stone.side)
    }

    /// The lowest empty cell of column `col`. `None` without gravity, or for a full or nonexistent column.
    pub(crate) fn landing(&self, col: u32) -> Option<Cell> {
        if !self.gravity {
            return None;
        }
        let height = self.heights.as_ref().map_or(0, |heights| heights.get(Cell { row: 0, col }));
        let cell = Cell { row: self.index_by_cell.rows.checked_sub(height + 1)?, col };
        self.index_by_cell.contains(cell).then_some(cell)
    }

    /// Measures the same side's unbroken lines next to `stone`. The stone's cell must be empty.
    pub(crate) fn plan_placement(&self, stone: Stone) -> Placement {
        let adjacent = std::array::from_fn(|at| {
            let run = |cell| self.stone_of_side_at(cell, stone.side).map_or(0, |end| end.runs[at]);
            AdjacentRuns {
                behind: run(AXES[at].cell_behind(stone.cell, 1)),
                ahead: run(AXES[at].cell_ahead(stone.cell, 1)),
            }
        });
        Placement { stone, adjacent }
    }

    /// Adds a stone. The board must not have changed since [`Self::plan_placement`].
    // Inlining is forced, because every move calls this and the compiler would not inline it.
    #[inline(always)]
    pub(crate) fn push(&mut self, Placement { stone, adjacent }: Placement) {
        let mut runs = [0; 4];
        for (at, (axis, run)) in AXES.iter().zip(adjacent).enumerate() {
            if run.behind > 0 {
                *self.run_length_mut(axis.cell_behind(stone.cell, run.behind), at) = run.joined();
            }
            if run.ahead > 0 {
                *self.run_length_mut(axis.cell_ahead(stone.cell, run.ahead), at) = run.joined();
            }
            let is_joint = run.behind > 0 && run.ahead > 0;
            runs[at] = if is_joint { run.behind } else { run.joined() };
        }
        self.grow_if_full();
        self.placed.push(PlacedStone { stone, runs });
        let place = u32::try_from(self.len()).expect("a game has fewer than 2^32 marks");
        self.index_by_cell.set(stone.cell, place);
        self.set_column_height(stone.cell.col, self.index_by_cell.rows - stone.cell.row);
    }

    /// Removes the newest stone.
    pub(crate) fn pop(&mut self) -> Option<Stone> {
        let PlacedStone { stone, runs } = self.placed.pop()?;
        self.index_by_cell.set(stone.cell, 0);
        self.set_column_height(stone.cell.col, self.index_by_cell.rows - stone.cell.row - 1);
        for (at, (axis, own)) in AXES.iter().zip(runs).enumerate() {
            let adjoins = |cell| self.stone_of_side_at(cell, stone.side).is_some();
            let sides =
                (adjoins(axis.cell_behind(stone.cell, 1)), adjoins(axis.cell_ahead(stone.cell, 1)));
            let mut restore = |end, length| std::mem::replace(self.run_length_mut(end, at), length);
            match sides {
                (false, false) => {}
                (true, false) => _ = restore(axis.cell_behind(stone.cell, own - 1), own - 1),
                (false, true) => _ = restore(axis.cell_ahead(stone.cell, own - 1), own - 1),
                (true, true) => {
                    let joined = restore(axis.cell_behind(stone.cell, own), own);
                    let ahead = joined - own - 1;
                    restore(axis.cell_ahead(stone.cell, ahead), ahead);
                }
            }
        }
        Some(stone)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.placed.capacity() * size_of::<PlacedStone>()
            + self.index_by_cell.heap_bytes()
            + self.heights.as_ref().map_or(0, |heights| size_of::<Grid>() + heights.heap_bytes())
    }

    #[inline]
    fn stone_index_at(&self, cell: Cell) -> Option<usize> {
        (self.index_by_cell.get(cell) as usize).checked_sub(1)
    }

    #[inline]
    fn stone_of_side_at(&self, cell: Cell, side: Side) -> Option<&PlacedStone> {
        Some(&self.placed[self.stone_index_at(cell)?]).filter(|placed| placed.stone.side == side)
    }

    fn run_length_mut(&mut self, end: Cell, axis: usize) -> &mut u32 {
        let index = self.stone_index_at(end).expect("a run ends on a mark");
        &mut self.placed[index].runs[axis]
    }

    fn set_column_height(&mut self, col: u32, height: u32) {
        if self.gravity {
            let heights =
                self.heights.get_or_insert_with(|| Grid::new(1, self.index_by_cell.cols).into());
            heights.set(Cell { row: 0, col }, height);
        }
    }

    /// Doubles the capacity of `placed` as `Vec` would, but never beyond the board's area.
    fn grow_if_full(&mut self) {
        if self.len() == self.placed.capacity() {
            let more = self.empty_cells().min(self.len().max(4) as u64);
            self.placed.reserve_exact(more as usize);
        }
    }
}
