// The marks on the board, indexed so that drawing time depends only on the visible area.

/** @import { Cell, Mark } from "../types.js" */

/** @typedef {Map<number, Map<number, number>>} Blocks Mark numbers, by column and then by row. */

const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

export class Marks {
  /** @type {Mark[]} The marks, in the order played. A mark's number is its index plus 1. */
  placed = [];
  /**
   * For each block size in use, the number of the first mark placed in each square block of cells.
   * Marks are removed newest first, so a block is empty once the block's first mark is removed.
   * @type {Map<number, Blocks>}
   */
  #blocks = new Map([[1, new Map()]]);

  get last() {
    return this.placed.at(-1);
  }

  /**
   * Makes `placed` equal the first `count` marks of `moves`, in time proportional to the number of changes.
   * @param {Mark[]} moves
   * @param {number} count
   */
  sync(moves, count) {
    const { placed } = this;
    while (placed.length > count || placed.at(-1) !== moves[placed.length - 1]) {
      const [, row, col] = /** @type {Mark} */ (placed.pop());
      for (const [size, blocks] of this.#blocks) {
        const column = blocks.get(Math.floor(col / size));
        const blockRow = Math.floor(row / size);
        if (column?.get(blockRow) === placed.length + 1) column.delete(blockRow);
      }
    }
    for (const mark of moves.slice(placed.length, count)) {
      placed.push(mark);
      for (const [size, blocks] of this.#blocks)
        recordFirstMarkInBlock(blocks, mark, placed.length, size);
    }
  }

  /** Returns how many marks are in a column. @param {number} col */
  countInColumn(col) {
    return this.#blocks.get(1)?.get(col)?.size ?? 0;
  }

  /**
   * @param {Cell} cell
   * @returns {Mark | undefined}
   */
  at([row, col]) {
    return this.placed[(this.blockLookup(1)(row, col) ?? 0) - 1];
  }

  /**
   * Returns the marked cell that is nearest to a cell, if one is within `reach` cells of it.
   * @param {Cell} cell
   * @param {number} reach
   */
  nearest([row, col], reach) {
    /** @type {Cell | undefined} */
    let nearest;
    for (const [, markRow, markCol] of this.placed) {
      const distance = Math.hypot(markRow - row, markCol - col);
      if (distance > reach) continue;
      nearest = [markRow, markCol];
      reach = distance;
    }
    return nearest;
  }

  /**
   * Returns the length of the longest straight run through the last mark.
   * @param {(seat: number, index: number) => number} sideOf A run's marks all have the same side.
   */
  longestRunThroughLast(sideOf) {
    const { placed, last } = this;
    if (!last) return 0;
    const [seat, row, col] = last;
    const numberAt = this.blockLookup(1);
    const side = sideOf(seat, placed.length - 1);
    const countFromLast = (/** @type {number} */ down, /** @type {number} */ across) => {
      for (let steps = 1; ; steps++) {
        const number = numberAt(row + steps * down, col + steps * across);
        if (!number || sideOf(placed[number - 1][0], number - 1) !== side) return steps - 1;
      }
    };
    return Math.max(
      ...DIRECTIONS.map(
        ([down, across]) => countFromLast(down, across) + 1 + countFromLast(-down, -across),
      ),
    );
  }

  /**
   * Returns a lookup function for square blocks of `size` by `size` cells. Given a block's row and
   * column, the function returns the move number of the first mark in that block.
   * @param {number} size
   * @returns {(row: number, col: number) => number | undefined}
   */
  blockLookup(size) {
    const blocks = this.#blocks.get(size) ?? new Map();
    if (!this.#blocks.has(size)) {
      this.placed.forEach((mark, index) => recordFirstMarkInBlock(blocks, mark, index + 1, size));
      this.#blocks.set(size, blocks);
    }
    return (row, col) => blocks.get(col)?.get(row);
  }
}

/** @type {(blocks: Blocks, mark: Mark, number: number, size: number) => void} */
function recordFirstMarkInBlock(blocks, [, row, col], number, size) {
  const [blockRow, blockCol] = [Math.floor(row / size), Math.floor(col / size)];
  const column = blocks.get(blockCol) ?? new Map();
  blocks.set(blockCol, column);
  if (!column.has(blockRow)) column.set(blockRow, number);
}
