// Draws one frame of the board.

import { drawLabels } from "./coordinates.js";
import { sideOfMark } from "./game.js";
import { colourOf, disc, lookOf, sprite } from "./looks.js";
import { channelsOf, isDark } from "./palette.js";
import { drawSurface } from "./surface.js";

/** @import { Cell, Rules } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Palette } from "./palette.js" */

/**
 * What is drawn beside the marks.
 * @typedef {object} Overlay
 * @property {boolean} [showsLast] Whether the last mark stands out.
 * @property {number} [arrival] How far the last mark has come in arriving, from 0 to 1.
 * @property {number} [doomed] How many of the latest marks may be taken back.
 * @property {boolean} [isNumbered]
 * @property {Cell[] | null} [line]
 * @property {DrawnMark[]} [ghosts]
 * @property {Cell[]} [banned]
 * @property {Cell | null} [cursor]
 * @property {Cell | null} [aim]
 */

/** @typedef {{side: number, cell: Cell, opacity?: number, isNumbered?: boolean}} DrawnMark */

/** The smallest dot. Each stands for a block of cells, so their number is bounded by the view. */
const SMALLEST_DOT = 3;
const SMALLEST_NUMBER = 6;
const RED = "#e5483a";
/** Dark enough to stand out on the wood of either theme. */
const BAN = "#9c1208";

export class Painter {
  /** @type {Map<number, ImageBitmap>} By side, which is negative for a mark with a number. */
  #sprites = new Map();
  /** Device pixels to a CSS pixel. It is slow to ask for, so it is read once a frame. */
  #ratio = 1;
  #pen;
  #rules;
  #look;
  #camera;
  #marks;
  #palette;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{rules: Rules, camera: Camera, marks: Marks, palette: Palette}} subject
   */
  constructor(canvas, { rules, camera, marks, palette }) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#rules = rules;
    this.#look = lookOf(rules);
    this.#camera = camera;
    this.#marks = marks;
    this.#palette = palette;
  }

  /**
   * @param {[number, number]} size The canvas's, in CSS pixels.
   * @param {Overlay} overlay
   */
  paint(size, overlay) {
    const [pen, camera, { last }] = [this.#pen, this.#camera, this.#marks];
    const { arrival = 1, line, ghosts = [], banned = [], cursor, aim } = overlay;
    const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
    if (pen.canvas.width !== width || pen.canvas.height !== height)
      Object.assign(pen.canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    this.#ratio = devicePixelRatio;
    pen.scale(this.#ratio, this.#ratio);
    if (camera.left) drawLabels(pen, camera, this.#palette.label);

    pen.save();
    pen.lineCap = "round";
    drawSurface(pen, camera, this.#look, this.#palette);
    if (camera.isFarOut) {
      this.#dots();
      if (last) this.#ring([last[1], last[2]], 9);
    } else {
      if (aim) this.#crosshair(aim);
      this.#eachMark(overlay);
      for (const cell of banned) this.#cross(cell);
      for (const ghost of ghosts) this.#mark(ghost);
    }
    if (line && last && arrival === 1) this.#line(line);
    for (const cell of [cursor, aim]) if (cell) this.#ring(cell, Math.max(camera.scale * 0.46, 6));
    pen.restore();
  }

  /** @param {number} number A mark's, from 1. */
  #sideOf(number) {
    return sideOfMark(this.#rules, this.#marks.placed[number - 1][0], number - 1);
  }

  /** @param {Overlay} overlay */
  #eachMark({ showsLast, arrival = 1, doomed = 0, isNumbered = false }) {
    const { top, left, bottom, right } = this.#camera.visible();
    const [{ placed }, numberAt] = [this.#marks, this.#marks.finder(1)];
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) {
        const number = numberAt(row, col);
        if (!number) continue;
        /** @type {DrawnMark} */
        const mark = { side: this.#sideOf(number), cell: [row, col], isNumbered };
        const isLast = number === placed.length;
        if (number > placed.length - doomed) this.#doomed(mark);
        else if (isLast && showsLast) this.#last(mark, arrival);
        else this.#mark(mark);
        if (isNumbered && (arrival === 1 || !isLast)) this.#number(mark, number);
      }
    }
  }

  /**
   * @param {DrawnMark} mark
   * @param {number} arrival
   */
  #last(mark, arrival) {
    const [pen, camera] = [this.#pen, this.#camera];
    const { scale } = camera;
    const [row, col] = mark.cell;
    if (this.#look === "discs") {
      const height = (row - camera.visible().top + 1) * (1 - arrival ** 2);
      this.#mark({ ...mark, cell: [row - height, col] });
      if (arrival === 1) this.#ring([row, col], scale * 0.43, "#ffffff");
      return;
    }
    if (this.#look === "paper") {
      const [x, y] = [camera.x(col + 0.06), camera.y(row + 0.06)];
      pen.fillStyle = this.#palette.last;
      pen.beginPath();
      pen.roundRect(x, y, scale * 0.88, scale * 0.88, scale * 0.09);
      pen.fill();
    }
    this.#mark({ ...mark, opacity: 0.5 + arrival / 2 });
    if (this.#look !== "stones") return;
    if (mark.isNumbered) this.#ring([row, col], scale * 0.44, RED);
    else disc(pen, camera.x(col + 0.5), camera.y(row + 0.5), scale * 0.14, RED);
  }

  /** @param {DrawnMark} mark */
  #doomed(mark) {
    const { scale } = this.#camera;
    this.#mark({ ...mark, opacity: 0.45 });
    this.#pen.setLineDash([scale / 9, scale / 6]);
    this.#ring(mark.cell, scale * 0.45, RED);
    this.#pen.setLineDash([]);
  }

  /** @param {DrawnMark} mark */
  #mark({ side, cell: [row, col], opacity = 1, isNumbered = false }) {
    const pen = this.#pen;
    const camera = this.#camera;
    const ratio = this.#ratio;
    const size = Math.ceil(camera.scale * ratio);
    const key = isNumbered ? -side : side;
    let image = this.#sprites.get(key);
    if (image?.width !== size) {
      image?.close();
      const drawn = sprite(this.#look, this.#palette, side, size, isNumbered);
      this.#sprites.set(key, (image = drawn.transferToImageBitmap()));
    }
    // On whole pixels and at its own size, an image is copied and not resampled, which is far quicker.
    const x = Math.round(camera.x(col + 0.5) * ratio - size / 2) / ratio;
    const y = Math.round(camera.y(row + 0.5) * ratio - size / 2) / ratio;
    if (opacity < 1) pen.globalAlpha = opacity;
    pen.drawImage(image, x, y, size / ratio, size / ratio);
    if (opacity < 1) pen.globalAlpha = 1;
  }

  /**
   * A stone or a disc carries its number. On paper it goes in the cell's corner.
   * @param {DrawnMark} mark
   * @param {number} number
   */
  #number({ side, cell: [row, col] }, number) {
    const [pen, camera, text] = [this.#pen, this.#camera, `${number}`];
    const onPaper = this.#look === "paper";
    const fitting = camera.scale * Math.min(onPaper ? 0.3 : 0.52, 1.2 / text.length);
    if (fitting < SMALLEST_NUMBER) return;
    const size = Math.round(Math.min(fitting, onPaper ? 14 : 22));
    const own = colourOf(this.#look, this.#palette, side);
    pen.font = `600 ${size}px system-ui, sans-serif`;
    pen.fillStyle = onPaper ? own : isDark(own) ? "#fff" : "#111";
    pen.textAlign = onPaper ? "left" : "center";
    pen.textBaseline = onPaper ? "top" : "middle";
    const [across, down] = onPaper ? [0.09, 0.08] : [0.5, 0.53];
    pen.fillText(text, camera.x(col + across), camera.y(row + down));
  }

  /** One pixel for each block of cells, stretched over the view. */
  #dots() {
    const [pen, camera] = [this.#pen, this.#camera];
    const block = 2 ** Math.max(0, Math.ceil(Math.log2(SMALLEST_DOT / camera.scale)));
    const view = camera.visible();
    const [top, left] = [Math.floor(view.top / block), Math.floor(view.left / block)];
    const rows = Math.floor(view.bottom / block) - top + 1;
    const cols = Math.floor(view.right / block) - left + 1;
    const colours = Array.from({ length: this.#rules.players }, (_, index) => {
      const [red, green, blue] = channelsOf(colourOf(this.#look, this.#palette, index + 1));
      // A block is seldom full, so it is fainter than a single mark.
      return (red << 24) | (green << 16) | (blue << 8) | (block > 1 ? 0x99 : 0xff);
    });
    const image = new ImageData(cols, rows);
    const pixels = new DataView(image.data.buffer);
    const numberIn = this.#marks.finder(block);
    for (let row = 0; row < rows; row++) {
      for (let col = 0; col < cols; col++) {
        const number = numberIn(top + row, left + col);
        if (number) pixels.setInt32(4 * (row * cols + col), colours[this.#sideOf(number) - 1]);
      }
    }
    const small = new OffscreenCanvas(cols, rows);
    small.getContext("2d")?.putImageData(image, 0, 0);
    const size = block * camera.scale;
    pen.imageSmoothingEnabled = false;
    pen.drawImage(small, camera.x(left * block), camera.y(top * block), cols * size, rows * size);
  }

  /** @param {Cell} cell One that is banned. */
  #cross([row, col]) {
    const [pen, camera] = [this.#pen, this.#camera];
    const [x, y, arm] = [camera.x(col + 0.5), camera.y(row + 0.5), camera.scale * 0.21];
    // This clears the grid, whose lines would make a star of the cross.
    disc(pen, x, y, camera.scale * 0.36, this.#palette.wood);
    Object.assign(pen, { strokeStyle: BAN, lineWidth: Math.max(2, camera.scale * 0.11) });
    pen.beginPath();
    for (const slope of [1, -1]) {
      pen.moveTo(x - arm, y - arm * slope);
      pen.lineTo(x + arm, y + arm * slope);
    }
    pen.stroke();
  }

  /** @param {Cell[]} ends */
  #line([from, to]) {
    const [pen, camera] = [this.#pen, this.#camera];
    const own = colourOf(this.#look, this.#palette, this.#sideOf(this.#marks.placed.length));
    // On paper it is a highlighter's stroke, since a thin line would merge with the crosses.
    const isBroad = this.#look === "paper" && !camera.isFarOut;
    pen.strokeStyle = { paper: own, stones: RED, discs: "#ffffff" }[this.#look];
    pen.lineWidth = Math.max(2.5, camera.scale * (isBroad ? 0.86 : 0.13));
    pen.globalAlpha = isBroad ? 0.18 : 1;
    pen.beginPath();
    pen.moveTo(camera.x(from[1] + 0.5), camera.y(from[0] + 0.5));
    pen.lineTo(camera.x(to[1] + 0.5) + 0.01, camera.y(to[0] + 0.5));
    pen.stroke();
    pen.globalAlpha = 1;
  }

  /**
   * Shows which cell is under a finger.
   * @param {Cell} cell
   */
  #crosshair([row, col]) {
    const [pen, camera] = [this.#pen, this.#camera];
    const { left, top, right, bottom } = camera.frame();
    Object.assign(pen, { fillStyle: this.#palette.cursor, globalAlpha: 0.22 });
    pen.fillRect(camera.x(col), top, camera.scale, bottom - top);
    if (!this.#rules.gravity) pen.fillRect(left, camera.y(row), right - left, camera.scale);
    pen.globalAlpha = 1;
  }

  /**
   * @param {Cell} cell
   * @param {number} radius
   */
  #ring([row, col], radius, colour = this.#palette.cursor) {
    const [pen, camera] = [this.#pen, this.#camera];
    Object.assign(pen, { strokeStyle: colour, lineWidth: Math.max(2, Math.min(radius / 8, 4)) });
    pen.beginPath();
    const [x, y] = [camera.x(col + 0.5) - radius, camera.y(row + 0.5) - radius];
    pen.roundRect(x, y, 2 * radius, 2 * radius, this.#look === "paper" ? radius / 5 : radius);
    pen.stroke();
  }
}
