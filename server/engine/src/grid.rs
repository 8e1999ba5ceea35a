//! A number for each cell of a rectangle of any size.

use foldhash::quality::RandomState;
use hashbrown::HashMap;
use inarow_protocol::Cell;

/// The most cells that a grid stores as an array (4 KiB). A larger grid uses a hash map.
const MAX_DENSE_AREA: u64 = 32 * 32;

/// A number for each cell, 0 until it is set.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(crate) rows: u32,
    pub(crate) cols: u32,
    storage: Storage,
}

#[derive(Clone, Debug)]
enum Storage {
    /// Nothing has been set, so nothing is allocated.
    Unallocated,
    /// Every cell, row by row.
    Dense(Box<[u32]>),
    /// Stores only the cells that are not 0. The hasher is randomly seeded, because otherwise players could
    /// choose cells that collide. Foldhash's `fast` hasher is avoided: with some seeds it nearly doubles a
    /// move's time.
    Sparse(HashMap<Cell, u32, RandomState>),
}

impl Grid {
    pub(crate) fn new(rows: u32, cols: u32) -> Self {
        Self { rows, cols, storage: Storage::Unallocated }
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
        match &self.storage {
            Storage::Dense(cells) if self.contains(cell) => cells[array_index(cell, self.cols)],
            Storage::Sparse(cells) => cells.get(&cell).copied().unwrap_or(0),
            Storage::Dense(_) | Storage::Unallocated => 0,
        }
    }

    pub(crate) fn set(&mut self, cell: Cell, value: u32) {
        debug_assert!(self.contains(cell), "{cell} is outside the grid");
        match &mut self.storage {
            Storage::Dense(cells) => cells[array_index(cell, self.cols)] = value,
            Storage::Sparse(cells) if value == 0 => _ = cells.remove(&cell),
            Storage::Sparse(cells) => _ = cells.insert(cell, value),
            Storage::Unallocated => {
                self.storage = match self.area() {
                    area @ ..=MAX_DENSE_AREA => Storage::Dense(vec![0; area as usize].into()),
                    _ => Storage::Sparse(HashMap::default()),
                };
                self.set(cell, value);
            }
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        match &self.storage {
            Storage::Unallocated => 0,
            Storage::Dense(cells) => size_of_val::<[u32]>(cells),
            Storage::Sparse(cells) => cells.allocation_size(),
        }
    }
}

fn array_index(cell: Cell, cols: u32) -> usize {
    (cell.row * cols + cell.col) as usize
}
