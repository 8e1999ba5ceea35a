// What a game's marks look like. Each side has a shape or a number of its own, so that colour is
// never the only difference.

import { hasColours, sideCount } from "./game.js";
import { isDark } from "./palette.js";

/** @import { Rules } from "../types.js" */
/** @import { Palette } from "./palette.js" */
/** @typedef {"paper" | "stones" | "discs"} Look */

const COLOURS = {
  stones: "#141416 #e4e2da",
  discs: "#e5483a #f6c634 #3fb86b #f08c2e #b583f0 #4fd0d8 #ff8cc6 #bccb55 #c79470 #b4bfcc",
  paper: "#d2452f #1f6fc4 #258a4a #b57500 #8a4bc9 #0e8c94 #cc3a8a #6c7a12 #8b5a3c #4d5866",
  darkPaper: "#ff8672 #6db3ff #62cf88 #f2bd4b #c29bff #4fd0d8 #ff8cc6 #bccb55 #d1a07f #b4bfcc",
};

/** Outlines within a square from -10 to 10. */
const SHAPES = [
  "M-7-7 7 7M7-7-7 7",
  "M0-8a8 8 0 1 0 .01 0Z",
  "M0-8 8.5 7H-8.5Z",
  "M-7-7H7V7H-7Z",
  "M0-9 8 0 0 9-8 0Z",
  "M0-8.5V8.5M-8.5 0H8.5",
  "M0-9 2.5-3 9-2.5 4 1.8 5.5 8 0 4.7-5.5 8-4 1.8-9-2.5-2.5-3Z",
  "M0 8C-14-2-5-12 0-4 5-12 14-2 0 8Z",
  "M-7-8H7L-7 8H7Z",
  "M-8-4H8M-8 4H8",
];
const FILLED = [4, 6, 7];

/**
 * @param {Rules} rules
 * @returns {Look}
 */
export function lookOf(rules) {
  if (rules.gravity) return "discs";
  if (hasColours(rules)) return "stones";
  return sideCount(rules) <= 2 && rules.win_length >= 5 && Math.min(rules.rows, rules.cols) >= 7
    ? "stones"
    : "paper";
}

/**
 * @param {Look} look
 * @param {Palette} palette
 * @param {number} side
 */
export function colourOf(look, palette, side) {
  const usual = COLOURS[look === "paper" && isDark(palette.paper) ? "darkPaper" : look].split(" ");
  const index = (side - 1) % usual.length;
  return palette.sides[index] ?? usual[index];
}

/**
 * A side's mark, filling a cell of `size` device pixels.
 * @param {Look} look
 * @param {Palette} palette
 * @param {number} side
 * @param {number} size
 * @param {boolean} [isNumbered] Whether to leave room for a number.
 */
export function sprite(look, palette, side, size, isNumbered = false) {
  const canvas = new OffscreenCanvas(size, size);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(size / 32, 0, 0, size / 32, size / 2, size / 2);
  pen.lineCap = pen.lineJoin = "round";
  const colour = colourOf(look, palette, side);
  if (look === "paper") {
    if (isNumbered) pen.scale(0.8, 0.8);
    drawSymbol(pen, side, colour, size > 150 ? 2.3 : 3);
  } else if (look === "stones") {
    const shine = pen.createRadialGradient(-5, -6, 1, -2, -2, 17);
    shine.addColorStop(0, isDark(colour) ? "#ffffff42" : "#ffffff");
    shine.addColorStop(1, "#ffffff00");
    Object.assign(pen, { shadowColor: "#0007", shadowBlur: size / 20, shadowOffsetY: size / 40 });
    disc(pen, 0, 0, 14.2, colour);
    pen.shadowColor = "transparent";
    disc(pen, 0, 0, 14.2, shine);
  } else {
    disc(pen, 0, 0, 13.4, colour);
    pen.lineWidth = 1.6;
    pen.strokeStyle = "#00000018";
    pen.stroke(new Path2D("M0-12.6a12.6 12.6 0 1 0 .01 0Z"));
    pen.scale(0.55, 0.55);
    drawSymbol(pen, side, isNumbered ? "#00000014" : "#00000059", 3.4);
  }
  return canvas;
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {number} side
 * @param {string} colour
 * @param {number} weight
 */
function drawSymbol(pen, side, colour, weight) {
  const shape = SHAPES[side - 1];
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = weight;
  if (!shape) {
    Object.assign(pen, { font: "700 19px system-ui, sans-serif", textAlign: "center" });
    pen.fillText(`${side}`, 0, 7);
  } else if (FILLED.includes(side - 1)) {
    pen.scale(1.2, 1.2);
    pen.fill(new Path2D(shape));
  } else {
    pen.stroke(new Path2D(shape));
  }
}

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string | CanvasGradient} fill
 */
export function disc(pen, x, y, radius, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
