// The 15 × 15 gomoku board that the Bun, Colyseus and boardgame.io servers share.

/** The number of rows, and of columns. */
export const SIZE = 15;
export const EMPTY = 0;
const WIN_LENGTH = 5;
const LINE_DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

/** @typedef {ArrayLike<number>} Cells The seat that marked each cell, or `EMPTY`, row by row. */

/** @param {number} index */
const inBounds = (index) => Number.isInteger(index) && index >= 0 && index < SIZE;

/**
 * Returns the error code for a move to a cell, or null if the move is legal.
 * @param {Cells} cells
 * @param {number} row
 * @param {number} col
 */
export function moveError(cells, row, col) {
  if (!inBounds(row) || !inBounds(col)) return "out_of_bounds";
  return cells[row * SIZE + col] === EMPTY ? null : "occupied";
}

/**
 * Returns whether the mark in a cell is part of a winning line.
 * @param {Cells} cells
 * @param {number} row
 * @param {number} col
 */
export function wins(cells, row, col) {
  return LINE_DIRECTIONS.some(([down, right]) => {
    const ahead = runLength(cells, row, col, down, right);
    return ahead + 1 + runLength(cells, row, col, -down, -right) >= WIN_LENGTH;
  });
}

/**
 * Counts the same player's consecutive marks beyond a cell, in one direction.
 * @param {Cells} cells
 * @param {number} row
 * @param {number} col
 * @param {number} down
 * @param {number} right
 */
function runLength(cells, row, col, down, right) {
  const seat = cells[row * SIZE + col];
  for (let count = 0; ; count++) {
    row += down;
    col += right;
    if (!inBounds(row) || !inBounds(col) || cells[row * SIZE + col] !== seat) return count;
  }
}
