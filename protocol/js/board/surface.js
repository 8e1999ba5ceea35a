// Draws the empty board: paper, wood or a frame with holes.

import { fillCircle } from "./sprites.js";

/** @import { Camera } from "./camera.js" */
/** @import { BoardStyle } from "./sprites.js" */
/** @import { Palette } from "./palette.js" */
/** @typedef {(ctx: CanvasRenderingContext2D, camera: Camera, colour: string) => void} DrawLayer */

/**
 * Draws the empty board, and sets the clip for whatever is drawn afterwards.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Camera} camera
 * @param {BoardStyle} style
 * @param {Palette} palette
 */
export function drawSurface(ctx, camera, style, palette) {
  const { left, top, right, bottom } = camera.frame();
  ctx.beginPath();
  ctx.roundRect(left, top, right - left, bottom - top, palette.radius);
  ctx.fillStyle = { paper: palette.paper, stones: palette.wood, discs: palette.frame }[style];
  ctx.fill();
  // A rectangle is much faster to clip to than rounded corners, which marks do not reach anyway.
  ctx.beginPath();
  ctx.rect(left, top, right - left, bottom - top);
  ctx.clip();
  if (camera.isZoomedOut) return;
  if (style === "discs") drawHoles(ctx, camera, palette.hole);
  else if (style === "paper") drawGrid(ctx, camera, false, palette.grid);
  else {
    drawGrid(ctx, camera, true, palette["wood-grid"]);
    if (!camera.isLarge) drawStars(ctx, camera, palette["wood-grid"]);
  }
}

/** @type {DrawLayer} */
function drawHoles(ctx, camera, colour) {
  const { top, left, bottom, right } = camera.visible();
  for (let row = top; row <= bottom; row++) {
    for (let col = left; col <= right; col++)
      fillCircle(ctx, camera.x(col + 0.5), camera.y(row + 0.5), camera.scale * 0.41, colour);
  }
}

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Camera} camera
 * @param {boolean} onCrossings Whether marks go on the lines' crossings, as stones do.
 * @param {string} colour
 */
function drawGrid(ctx, camera, onCrossings, colour) {
  const { top, left, bottom, right } = camera.visible();
  const frame = camera.frame();
  const hasNoBorder = !onCrossings && Math.max(camera.rows, camera.cols) <= 5;
  const [inset, skip] = [onCrossings ? 0.5 : hasNoBorder ? 0.06 : 0, hasNoBorder ? 1 : 0];
  const shift = onCrossings ? 0.5 : 0;
  const snapToPixel = (/** @type {number} */ at) =>
    (Math.round(at * devicePixelRatio) + (Math.round(devicePixelRatio) % 2) / 2) / devicePixelRatio;
  // Clamp the lines to the view, since a canvas loses precision far outside it.
  const [x0, y0] = [Math.max(camera.x(inset), frame.left), Math.max(camera.y(inset), frame.top)];
  const x1 = Math.min(camera.x(camera.cols - inset), frame.right);
  const y1 = Math.min(camera.y(camera.rows - inset), frame.bottom);
  ctx.beginPath();
  for (let row = top + shift + skip; row <= bottom + 1 - skip; row++) {
    ctx.moveTo(x0, snapToPixel(camera.y(row)));
    ctx.lineTo(x1, snapToPixel(camera.y(row)));
  }
  for (let col = left + shift + skip; col <= right + 1 - skip; col++) {
    ctx.moveTo(snapToPixel(camera.x(col)), y0);
    ctx.lineTo(snapToPixel(camera.x(col)), y1);
  }
  ctx.lineWidth = hasNoBorder ? Math.max(camera.scale / 40, 1.5) : 1;
  ctx.strokeStyle = colour;
  ctx.stroke();
}

/** @type {DrawLayer} */
function drawStars(ctx, camera, colour) {
  const stars = (/** @type {number} */ cells) =>
    cells >= 13 && cells % 2 ? [3.5, cells / 2, cells - 3.5] : [];
  for (const row of stars(camera.rows)) {
    for (const col of stars(camera.cols))
      fillCircle(ctx, camera.x(col), camera.y(row), Math.max(camera.scale * 0.09, 2), colour);
  }
}
