// Cell names, and the labels along the board's edges.
//
// A board of up to 26 columns uses gomoku notation: `h8`, with rows counted from the bottom. A
// wider board numbers both rows and columns, from the top left.

/** @import { Cell } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {{ rows: number, cols: number }} Size */

const COLUMN_LETTERS = "abcdefghijklmnopqrstuvwxyz";
const FONT = "11px system-ui, sans-serif";
const DIGIT_WIDTH = 7;
const LINE_HEIGHT = 12;
const LABEL_GAP_PIXELS = 3;

/** Whether the board's columns are labelled with letters. @param {Size} size */
export const hasLetters = ({ cols }) => cols <= COLUMN_LETTERS.length;

/** @type {(size: Size, row: number) => string} */
const rowLabel = (size, row) => `${hasLetters(size) ? size.rows - row : row + 1}`;

/** @type {(size: Size, col: number) => string} */
const colLabel = (size, col) => (hasLetters(size) ? COLUMN_LETTERS[col] : `${col + 1}`);

/**
 * Returns a name such as `h8`, or on a wide board `250,31` (row, column).
 * @param {Size} size
 * @param {Cell} cell
 */
export function cellName(size, [row, col]) {
  const [down, across] = [rowLabel(size, row), colLabel(size, col)];
  return hasLetters(size) ? across + down : `${down},${across}`;
}

/**
 * Parses a name such as `h8` or `H8`. Returns null if the cell is off the board.
 * @param {Size} size A board of up to 26 columns.
 * @param {string} name
 * @returns {Cell | null}
 */
export function parseCell({ rows, cols }, name) {
  const [row, col] = [rows - Number(name.slice(1)), COLUMN_LETTERS.indexOf(name[0].toLowerCase())];
  return row >= 0 && row < rows && col >= 0 && col < cols ? [row, col] : null;
}

/**
 * Returns the space that the labels need beside the board, in pixels.
 * @param {Size} size
 */
export const gutterFor = ({ rows }) => ({
  left: `${rows}`.length * DIGIT_WIDTH + LABEL_GAP_PIXELS,
  bottom: LINE_HEIGHT + LABEL_GAP_PIXELS,
});

/**
 * Draws the row and column labels along the board's edges.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Camera} camera
 * @param {string} colour
 */
export function drawLabels(ctx, camera, colour) {
  const view = camera.visible();
  const frame = camera.frame();
  Object.assign(ctx, { font: FONT, fillStyle: colour, textBaseline: "middle", textAlign: "right" });
  const isFromBottom = hasLetters(camera);
  const flip = (/** @type {number} */ row) => (isFromBottom ? camera.rows - 1 - row : row);
  const [first, last] = [flip(view.top), flip(view.bottom)].sort((a, b) => a - b);
  for (const row of labelIndices(first, last, LINE_HEIGHT / camera.scale).map(flip)) {
    const y = camera.y(row + 0.5);
    if (y < frame.top + LABEL_GAP_PIXELS || y > frame.bottom) continue;
    ctx.fillText(rowLabel(camera, row), frame.left - LABEL_GAP_PIXELS, y);
  }
  ctx.textAlign = "center";
  const width = (colLabel(camera, view.right).length + 0.5) * DIGIT_WIDTH;
  for (const col of labelIndices(view.left, view.right, width / camera.scale)) {
    const x = camera.x(col + 0.5);
    if (x < frame.left || x > frame.right - width / 3) continue;
    ctx.fillText(colLabel(camera, col), x, frame.bottom + LABEL_GAP_PIXELS + LINE_HEIGHT / 2);
  }
}

/**
 * Returns which rows or columns from `first` to `last` get a label: round numbers at least `gap` apart.
 * @param {number} first
 * @param {number} last
 * @param {number} gap
 */
function labelIndices(first, last, gap) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(gap)));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= gap) ?? 10);
  const indices = [];
  for (let count = Math.ceil((first + 1) / step) * step; count <= last + 1; count += step)
    indices.push(count - 1);
  return indices;
}
