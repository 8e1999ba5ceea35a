// Which part of the board is in view. Lengths are CSS pixels, from the canvas's top left corner.

/** @import { Cell } from "../types.js" */

/** The border around the board, in cells. */
const MARGIN = 0.2;
/** Boards up to this many cells a side start whole, and are drawn in full at any size. */
const MAX_COMPACT = 20;
const COMFORTABLE_CELL = 40;
const LARGEST_CELL = 96;
/** On a roaming board, cells smaller than this show marks as dots. */
const DETAILED_CELL = 12;
/** Smaller cells than this do too, if more are in view than can be drawn in full in one frame. */
export const SMALL_CELL = 20;
const MAX_DETAILED_CELLS = 2500;

export class Camera {
  /** The view leaves room for coordinates on its left and below it. */
  left = 0;
  width = 1;
  height = 1;
  /** The size of a cell. */
  scale;

  /** @param {{rows: number, cols: number, gravity: boolean}} rules */
  constructor({ rows, cols, gravity }) {
    this.rows = rows;
    this.cols = cols;
    /** Whether the board is too large to play on whole. */
    this.roams = Math.max(rows, cols) > MAX_COMPACT;
    this.scale = this.roams ? COMFORTABLE_CELL : this.#wholeScale;
    /** The point of the board, in cells, that is in the middle of the view. */
    this.row = gravity ? rows : rows / 2;
    this.col = cols / 2;
  }

  get #wholeScale() {
    return Math.min(this.width / (this.cols + 2 * MARGIN), this.height / (this.rows + 2 * MARGIN));
  }

  get isWhole() {
    return this.scale <= this.#wholeScale;
  }

  get isFarOut() {
    const { scale } = this;
    const count =
      Math.min(this.cols, this.width / scale) * Math.min(this.rows, this.height / scale);
    return this.roams && scale < (count > MAX_DETAILED_CELLS ? SMALL_CELL : DETAILED_CELL);
  }

  /**
   * @param {number} width Of the canvas.
   * @param {number} height
   * @param {{left: number, bottom: number}} gutter
   */
  resize(width, height, { left, bottom } = { left: 0, bottom: 0 }) {
    const staysWhole = this.isWhole && !this.roams;
    this.left = left;
    [this.width, this.height] = [Math.max(1, width - left), Math.max(1, height - bottom)];
    if (staysWhole) this.scale = this.#wholeScale;
    this.zoom(1);
  }

  /**
   * Zooms around a point, which stays where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.left + this.width / 2, y = this.height / 2) {
    const whole = this.#wholeScale;
    const largest = !this.roams && whole >= COMFORTABLE_CELL ? whole : LARGEST_CELL;
    const scale = Math.max(Math.min(this.scale * factor, largest), whole);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.left + this.width / 2 - x) * growth, (this.height / 2 - y) * growth);
  }

  /**
   * Drags the board, no further than its edges.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    /** @type {(middle: number, cells: number, pixels: number) => number} */
    const within = (middle, cells, pixels) => {
      const reach = Math.max(0, cells / 2 + MARGIN - pixels / this.scale / 2);
      return Math.max(cells / 2 - reach, Math.min(middle, cells / 2 + reach));
    };
    this.col = within(this.col - dx / this.scale, this.cols, this.width);
    this.row = within(this.row - dy / this.scale, this.rows, this.height);
  }

  /**
   * Puts a cell in the middle and, on a roaming board, comes close enough to play.
   * @param {Cell} cell
   */
  centre([row, col]) {
    if (this.roams) this.zoom(Math.max(1, COMFORTABLE_CELL / this.scale));
    [this.row, this.col] = [row + 0.5, col + 0.5];
    this.pan(0, 0);
  }

  /**
   * If a cell is not wholly in view, pans to show it with a little around it. Says whether it did.
   * @param {Cell} cell
   */
  reveal([row, col]) {
    /** @type {(at: number, pixels: number) => number} */
    const shift = (at, pixels) => {
      if (at >= this.scale / 2 && at <= pixels - this.scale / 2) return 0;
      const border = Math.min(Math.max(2.5 * this.scale, COMFORTABLE_CELL), pixels / 2);
      return Math.max(border, Math.min(at, pixels - border)) - at;
    };
    const dx = shift(this.x(col + 0.5) - this.left, this.width);
    const dy = shift(this.y(row + 0.5), this.height);
    this.pan(dx, dy);
    return dx !== 0 || dy !== 0;
  }

  /** @param {number} col */
  x(col) {
    return (col - this.col) * this.scale + this.left + this.width / 2;
  }

  /** @param {number} row */
  y(row) {
    return (row - this.row) * this.scale + this.height / 2;
  }

  /**
   * The cell under a point; null if none is shown there.
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    const cell = this.#locate(x, y);
    const isInView = x >= this.left && y <= this.height;
    return isInView && cell.join() === this.clamp(cell).join() ? cell : null;
  }

  /**
   * The nearest cell that is on the board.
   * @param {Cell} cell
   * @returns {Cell}
   */
  clamp([row, col]) {
    return [Math.max(0, Math.min(row, this.rows - 1)), Math.max(0, Math.min(col, this.cols - 1))];
  }

  /** The first and last rows and columns in view. */
  visible() {
    const [top, left] = this.clamp(this.#locate(this.left, 0));
    const [bottom, right] = this.clamp(this.#locate(this.left + this.width, this.height));
    return { top, left, bottom, right };
  }

  /** The part of the board that is in view, with its border. */
  frame() {
    const [left, top] = [Math.max(this.x(-MARGIN), this.left), Math.max(this.y(-MARGIN), 0)];
    const right = Math.min(this.x(this.cols + MARGIN), this.left + this.width);
    const bottom = Math.min(this.y(this.rows + MARGIN), this.height);
    return { left, top, right: Math.max(right, left + 2), bottom: Math.max(bottom, top + 2) };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Cell} It may be off the board.
   */
  #locate(x, y) {
    const row = (y - this.height / 2) / this.scale + this.row;
    const col = (x - this.left - this.width / 2) / this.scale + this.col;
    return [Math.floor(row), Math.floor(col)];
  }
}
