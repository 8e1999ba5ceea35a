// What cells are called, and the labels along the board's edges.
//
// A board that the alphabet can span is named as players of gomoku name it: `h8`, with rows counted
// from the bottom. A wider one has numbers both ways, from the top left.

/** @import { Cell } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {{ rows: number, cols: number }} Size */

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const FONT = "11px system-ui, sans-serif";
const [DIGIT_WIDTH, LINE_HEIGHT, GAP] = [7, 12, 3];

/** @param {Size} size */
export const hasLetters = ({ cols }) => cols <= LETTERS.length;

/** @type {(size: Size, row: number) => string} */
const rowLabel = (size, row) => `${hasLetters(size) ? size.rows - row : row + 1}`;

/** @type {(size: Size, col: number) => string} */
const colLabel = (size, col) => (hasLetters(size) ? LETTERS[col] : `${col + 1}`);

/**
 * Such as `h8`, or for a row and a column `250,31`.
 * @param {Size} size
 * @param {Cell} cell
 */
export function cellName(size, [row, col]) {
  const [down, across] = [rowLabel(size, row), colLabel(size, col)];
  return hasLetters(size) ? across + down : `${down},${across}`;
}

/**
 * The cell that a letter and a number name, in either case; null if it is off the board.
 * @param {Size} size One that has letters.
 * @param {string} name
 * @returns {Cell | null}
 */
export function cellNamed({ rows, cols }, name) {
  const [row, col] = [rows - Number(name.slice(1)), LETTERS.indexOf(name[0].toLowerCase())];
  return row >= 0 && row < rows && col >= 0 && col < cols ? [row, col] : null;
}

/**
 * The room that the labels need beside the board.
 * @param {Size} size
 */
export const gutterFor = ({ rows }) => ({
  left: `${rows}`.length * DIGIT_WIDTH + GAP,
  bottom: LINE_HEIGHT + GAP,
});

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {string} colour
 */
export function drawLabels(pen, camera, colour) {
  const [view, frame] = [camera.visible(), camera.frame()];
  Object.assign(pen, { font: FONT, fillStyle: colour, textBaseline: "middle", textAlign: "right" });
  const isFromBottom = hasLetters(camera);
  const flip = (/** @type {number} */ row) => (isFromBottom ? camera.rows - 1 - row : row);
  const [first, last] = [flip(view.top), flip(view.bottom)].sort((a, b) => a - b);
  for (const row of spaced(first, last, LINE_HEIGHT / camera.scale).map(flip)) {
    const y = camera.y(row + 0.5);
    if (y < frame.top + GAP || y > frame.bottom) continue;
    pen.fillText(rowLabel(camera, row), frame.left - GAP, y);
  }
  pen.textAlign = "center";
  const width = (colLabel(camera, view.right).length + 0.5) * DIGIT_WIDTH;
  for (const col of spaced(view.left, view.right, width / camera.scale)) {
    const x = camera.x(col + 0.5);
    if (x < frame.left || x > frame.right - width / 3) continue;
    pen.fillText(colLabel(camera, col), x, frame.bottom + GAP + LINE_HEIGHT / 2);
  }
}

/**
 * The indices from `first` to `last` whose count from 1 is round, at least `gap` apart.
 * @param {number} first
 * @param {number} last
 * @param {number} gap
 */
function spaced(first, last, gap) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(gap)));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= gap) ?? 10);
  const indices = [];
  for (let count = Math.ceil((first + 1) / step) * step; count <= last + 1; count += step)
    indices.push(count - 1);
  return indices;
}
