// The marks on the board, indexed so that drawing costs what is visible and not what is placed.

/** @import { Cell, Mark } from "../types.js" */

/** @typedef {Map<number, Map<number, number>>} Blocks Marks' numbers, by row and then by column. */

export class Marks {
  /** @type {Mark[]} A mark's number, from 1, is its place here. */
  placed = [];
  /**
   * For each size of square block that has been asked about, the first mark in each block. Marks
   * go in the reverse of the order that they came, so a block is empty once its first has gone.
   * @type {Map<number, Blocks>}
   */
  #blocks = new Map([[1, new Map()]]);
  /** @type {Map<number, number>} */
  #columnCounts = new Map();

  get last() {
    return this.placed.at(-1);
  }

  /**
   * Catches up with the first `count` of `moves`, in time that follows the change.
   * @param {Mark[]} moves
   * @param {number} count
   */
  sync(moves, count) {
    const { placed } = this;
    while (placed.length > count || placed.at(-1) !== moves[placed.length - 1]) {
      const mark = /** @type {Mark} */ (placed.pop());
      for (const [size, blocks] of this.#blocks) {
        const [row, col] = [rowOf(blocks, mark, size), Math.floor(mark[2] / size)];
        if (row.get(col) === placed.length + 1) row.delete(col);
      }
      this.#columnCounts.set(mark[2], this.inColumn(mark[2]) - 1);
    }
    for (const mark of moves.slice(placed.length, count)) {
      placed.push(mark);
      for (const [size, blocks] of this.#blocks) add(blocks, mark, placed.length, size);
      this.#columnCounts.set(mark[2], this.inColumn(mark[2]) + 1);
    }
  }

  /** @param {number} col */
  inColumn(col) {
    return this.#columnCounts.get(col) ?? 0;
  }

  /**
   * @param {Cell} cell
   * @returns {Mark | undefined}
   */
  at([row, col]) {
    return this.placed[(this.finder(1)(row, col) ?? 0) - 1];
  }

  /**
   * A way to find the number of a mark in each block of `size` by `size` cells. Blocks are counted
   * as cells are.
   * @param {number} size
   * @returns {(row: number, col: number) => number | undefined}
   */
  finder(size) {
    const blocks = this.#blocks.get(size) ?? new Map();
    if (!this.#blocks.has(size)) {
      this.placed.forEach((mark, index) => add(blocks, mark, index + 1, size));
      this.#blocks.set(size, blocks);
    }
    return (row, col) => blocks.get(row)?.get(col);
  }
}

/**
 * @param {Blocks} blocks
 * @param {Mark} mark
 * @param {number} size
 */
function rowOf(blocks, mark, size) {
  const number = Math.floor(mark[1] / size);
  const row = blocks.get(number) ?? new Map();
  blocks.set(number, row);
  return row;
}

/**
 * @param {Blocks} blocks
 * @param {Mark} mark
 * @param {number} number
 * @param {number} size
 */
function add(blocks, mark, number, size) {
  const [row, col] = [rowOf(blocks, mark, size), Math.floor(mark[2] / size)];
  if (!row.has(col)) row.set(col, number);
}
