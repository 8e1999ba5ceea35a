// Draws the empty board: paper, wood or a frame with holes.

import { disc } from "./looks.js";

/** @import { Camera } from "./camera.js" */
/** @import { Look } from "./looks.js" */
/** @import { Palette } from "./palette.js" */
/** @typedef {(pen: CanvasRenderingContext2D, camera: Camera, colour: string) => void} DrawLayer */

/**
 * Fills the board, and clips what is drawn next to it.
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Look} look
 * @param {Palette} palette
 */
export function drawSurface(pen, camera, look, palette) {
  const { left, top, right, bottom } = camera.frame();
  pen.beginPath();
  pen.roundRect(left, top, right - left, bottom - top, palette.radius);
  pen.fillStyle = { paper: palette.paper, stones: palette.wood, discs: palette.frame }[look];
  pen.fill();
  // A plain rectangle is much the cheaper clip, and nothing reaches the corners of a whole board.
  pen.beginPath();
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  if (camera.isFarOut) return;
  if (look === "discs") drawHoles(pen, camera, palette.hole);
  else if (look === "paper") drawGrid(pen, camera, false, palette.grid);
  else {
    drawGrid(pen, camera, true, palette["wood-grid"]);
    if (!camera.roams) drawStars(pen, camera, palette["wood-grid"]);
  }
}

/** @type {DrawLayer} */
function drawHoles(pen, camera, colour) {
  const { top, left, bottom, right } = camera.visible();
  for (let row = top; row <= bottom; row++) {
    for (let col = left; col <= right; col++)
      disc(pen, camera.x(col + 0.5), camera.y(row + 0.5), camera.scale * 0.41, colour);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {boolean} onCrossings Stones sit where lines cross; marks on paper sit between them.
 * @param {string} colour
 */
function drawGrid(pen, camera, onCrossings, colour) {
  const [{ top, left, bottom, right }, frame] = [camera.visible(), camera.frame()];
  const isOpen = !onCrossings && Math.max(camera.rows, camera.cols) <= 5;
  const [inset, skip] = [onCrossings ? 0.5 : isOpen ? 0.06 : 0, isOpen ? 1 : 0];
  const shift = onCrossings ? 0.5 : 0;
  const crisp = (/** @type {number} */ at) =>
    (Math.round(at * devicePixelRatio) + (Math.round(devicePixelRatio) % 2) / 2) / devicePixelRatio;
  // Cut to the view, since a canvas loses precision far outside it.
  const [x0, y0] = [Math.max(camera.x(inset), frame.left), Math.max(camera.y(inset), frame.top)];
  const x1 = Math.min(camera.x(camera.cols - inset), frame.right);
  const y1 = Math.min(camera.y(camera.rows - inset), frame.bottom);
  pen.beginPath();
  for (let row = top + shift + skip; row <= bottom + 1 - skip; row++) {
    pen.moveTo(x0, crisp(camera.y(row)));
    pen.lineTo(x1, crisp(camera.y(row)));
  }
  for (let col = left + shift + skip; col <= right + 1 - skip; col++) {
    pen.moveTo(crisp(camera.x(col)), y0);
    pen.lineTo(crisp(camera.x(col)), y1);
  }
  pen.lineWidth = isOpen ? Math.max(camera.scale / 40, 1.5) : 1;
  pen.strokeStyle = colour;
  pen.stroke();
}

/** @type {DrawLayer} */
function drawStars(pen, camera, colour) {
  const stars = (/** @type {number} */ cells) =>
    cells >= 13 && cells % 2 ? [3.5, cells / 2, cells - 3.5] : [];
  for (const row of stars(camera.rows)) {
    for (const col of stars(camera.cols))
      disc(pen, camera.x(col), camera.y(row), Math.max(camera.scale * 0.09, 2), colour);
  }
}
