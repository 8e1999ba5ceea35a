// The board's pan and zoom. Positions are in CSS pixels, measured from the canvas's top left corner.

/** @import { Cell } from "../types.js" */

/** The width of the border around the board, in cells. */
const MARGIN = 0.2;
/** A board with at most this many rows and columns starts fully visible, and never shows marks as dots. */
const MAX_SMALL_BOARD_EDGE = 20;
const DEFAULT_CELL_PIXELS = 40;
const MAX_CELL_PIXELS = 96;
/** On a large board, marks are drawn as dots when cells are smaller than this. */
const MIN_DETAILED_PIXELS = 12;
/** Replaces `MIN_DETAILED_PIXELS` when over `MAX_DETAILED_CELLS` cells are visible, to keep drawing fast. */
export const SMALL_CELL_PIXELS = 20;
/** With more cells than this in view, small cells are drawn in less detail. */
const MAX_DETAILED_CELLS = 2500;

/** Tracks which part of the board is visible, and converts between cells and pixels. */
export class Camera {
  /** The width in pixels of the row labels, which are drawn to the left of the board. */
  left = 0;
  width = 1;
  height = 1;
  /** The size of a cell, in pixels. */
  scale;

  /** @param {{rows: number, cols: number, gravity: boolean}} rules */
  constructor({ rows, cols, gravity }) {
    this.rows = rows;
    this.cols = cols;
    /** Whether the board is too large to play on without zooming and panning. */
    this.isLarge = Math.max(rows, cols) > MAX_SMALL_BOARD_EDGE;
    this.scale = this.isLarge ? DEFAULT_CELL_PIXELS : this.#scaleToFitBoard;
    /** `row` and `col` are the board position, in cells, at the centre of the view. */
    this.row = gravity ? rows : rows / 2;
    this.col = cols / 2;
  }

  get #scaleToFitBoard() {
    return Math.min(this.width / (this.cols + 2 * MARGIN), this.height / (this.rows + 2 * MARGIN));
  }

  get showsWholeBoard() {
    return this.scale <= this.#scaleToFitBoard;
  }

  get isZoomedOut() {
    const { scale } = this;
    const count =
      Math.min(this.cols, this.width / scale) * Math.min(this.rows, this.height / scale);
    return (
      this.isLarge && scale < (count > MAX_DETAILED_CELLS ? SMALL_CELL_PIXELS : MIN_DETAILED_PIXELS)
    );
  }

  /**
   * @param {number} width The canvas's width.
   * @param {number} height
   * @param {{left: number, bottom: number}} gutter
   */
  resize(width, height, { left, bottom } = { left: 0, bottom: 0 }) {
    const keepsFit = this.showsWholeBoard && !this.isLarge;
    this.left = left;
    [this.width, this.height] = [Math.max(1, width - left), Math.max(1, height - bottom)];
    if (keepsFit) this.scale = this.#scaleToFitBoard;
    this.zoom(1);
  }

  /**
   * Zooms by `factor`, keeping the point (`x`, `y`) at the same place on screen.
   * @param {number} factor
   */
  zoom(factor, x = this.left + this.width / 2, y = this.height / 2) {
    const fitScale = this.#scaleToFitBoard;
    const largest = !this.isLarge && fitScale >= DEFAULT_CELL_PIXELS ? fitScale : MAX_CELL_PIXELS;
    const scale = Math.max(Math.min(this.scale * factor, largest), fitScale);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.left + this.width / 2 - x) * growth, (this.height / 2 - y) * growth);
  }

  /**
   * Moves the board by `dx` and `dy` pixels, stopping at the board's edges.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    /** @type {(middle: number, cells: number, pixels: number) => number} */
    const clampCentre = (middle, cells, pixels) => {
      const reach = Math.max(0, cells / 2 + MARGIN - pixels / this.scale / 2);
      return Math.max(cells / 2 - reach, Math.min(middle, cells / 2 + reach));
    };
    this.col = clampCentre(this.col - dx / this.scale, this.cols, this.width);
    this.row = clampCentre(this.row - dy / this.scale, this.rows, this.height);
  }

  /**
   * Centres a cell and, on a large board, zooms in far enough to play.
   * @param {Cell} cell
   */
  centre([row, col]) {
    if (this.isLarge) this.zoom(Math.max(1, DEFAULT_CELL_PIXELS / this.scale));
    [this.row, this.col] = [row + 0.5, col + 0.5];
    this.pan(0, 0);
  }

  /**
   * Pans to bring a cell into view, unless the cell is already fully visible. Returns whether the view moved.
   * @param {Cell} cell
   */
  reveal([row, col]) {
    /** @type {(at: number, pixels: number) => number} */
    const panNeededToShow = (at, pixels) => {
      if (at >= this.scale / 2 && at <= pixels - this.scale / 2) return 0;
      const border = Math.min(Math.max(2.5 * this.scale, DEFAULT_CELL_PIXELS), pixels / 2);
      return Math.max(border, Math.min(at, pixels - border)) - at;
    };
    const dx = panNeededToShow(this.x(col + 0.5) - this.left, this.width);
    const dy = panNeededToShow(this.y(row + 0.5), this.height);
    this.pan(dx, dy);
    return dx !== 0 || dy !== 0;
  }

  /** Returns the x pixel of a column's left edge. @param {number} col */
  x(col) {
    return (col - this.col) * this.scale + this.left + this.width / 2;
  }

  /** Returns the y pixel of a row's top edge. @param {number} row */
  y(row) {
    return (row - this.row) * this.scale + this.height / 2;
  }

  /**
   * Returns the cell under a point of the canvas, or null if no cell is shown there.
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    const cell = this.#unclampedCellAt(x, y);
    const isInView = x >= this.left && y <= this.height;
    return isInView && cell.join() === this.clamp(cell).join() ? cell : null;
  }

  /**
   * Returns the cell on the board that is nearest to the given cell.
   * @param {Cell} cell
   * @returns {Cell}
   */
  clamp([row, col]) {
    return [Math.max(0, Math.min(row, this.rows - 1)), Math.max(0, Math.min(col, this.cols - 1))];
  }

  /** Returns the first and last visible rows and columns. */
  visible() {
    const [top, left] = this.clamp(this.#unclampedCellAt(this.left, 0));
    const [bottom, right] = this.clamp(this.#unclampedCellAt(this.left + this.width, this.height));
    return { top, left, bottom, right };
  }

  /** Returns the rectangle, in pixels, of the visible part of the board and its border. */
  frame() {
    const [left, top] = [Math.max(this.x(-MARGIN), this.left), Math.max(this.y(-MARGIN), 0)];
    const right = Math.min(this.x(this.cols + MARGIN), this.left + this.width);
    const bottom = Math.min(this.y(this.rows + MARGIN), this.height);
    return { left, top, right: Math.max(right, left + 2), bottom: Math.max(bottom, top + 2) };
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Cell} The cell at the point, which may be off the board.
   */
  #unclampedCellAt(x, y) {
    const row = (y - this.height / 2) / this.scale + this.row;
    const col = (x - this.left - this.width / 2) / this.scale + this.col;
    return [Math.floor(row), Math.floor(col)];
  }
}
