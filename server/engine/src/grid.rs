//! A number for each cell of a rectangle of any size.

use foldhash::quality::RandomState;
use hashbrown::HashMap;
use inarow_protocol::Cell;

/// The largest area kept as an array, which then takes 4 KiB.
const MAX_DENSE_AREA: u64 = 32 * 32;

/// A number for each cell, 0 until it is set.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    rows: u32,
    cols: u32,
    store: Store,
}

#[derive(Clone, Debug)]
enum Store {
    /// Nothing has been set, so nothing is allocated.
    Blank,
    /// Every cell, row by row.
    Dense(Box<[u32]>),
    /// The cells that are not 0. Players choose the keys, so the hasher's random seed matters.
    /// Foldhash's faster hasher is uneven on neighbouring cells: some seeds nearly double a move.
    Sparse(HashMap<Cell, u32, RandomState>),
}

impl Grid {
    pub(crate) fn new(rows: u32, cols: u32) -> Self {
        Self { rows, cols, store: Store::Blank }
    }

    pub(crate) fn rows(&self) -> u32 {
        self.rows
    }

    pub(crate) fn cols(&self) -> u32 {
        self.cols
    }

    pub(crate) fn area(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.col < self.cols
    }

    /// The number at `cell`, which is 0 outside the rectangle.
    #[inline]
    pub(crate) fn get(&self, cell: Cell) -> u32 {
        match &self.store {
            Store::Dense(cells) if self.contains(cell) => cells[offset(cell, self.cols)],
            Store::Sparse(cells) => cells.get(&cell).copied().unwrap_or(0),
            Store::Dense(_) | Store::Blank => 0,
        }
    }

    pub(crate) fn set(&mut self, cell: Cell, value: u32) {
        debug_assert!(self.contains(cell), "{cell} is outside the grid");
        match &mut self.store {
            Store::Dense(cells) => cells[offset(cell, self.cols)] = value,
            Store::Sparse(cells) if value == 0 => _ = cells.remove(&cell),
            Store::Sparse(cells) => _ = cells.insert(cell, value),
            Store::Blank => {
                self.store = match self.area() {
                    area @ ..=MAX_DENSE_AREA => Store::Dense(vec![0; area as usize].into()),
                    _ => Store::Sparse(HashMap::default()),
                };
                self.set(cell, value);
            }
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        match &self.store {
            Store::Blank => 0,
            Store::Dense(cells) => size_of_val::<[u32]>(cells),
            Store::Sparse(cells) => cells.allocation_size(),
        }
    }
}

fn offset(cell: Cell, cols: u32) -> usize {
    (cell.row * cols + cell.col) as usize
}
