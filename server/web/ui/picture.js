// Small canvas pictures: a side's mark, a board, and a QR code.

import {
  Camera,
  Marks,
  Painter,
  drawSprite,
  marksInTurn,
  styleOf,
  watchPalette,
} from "../../../protocol/js/board/internals.js";
import { generate } from "../vendor/lean-qr/nano.js";
import { html } from "../vendor/lit-html/lit-html.js";
import { redraw } from "./redraw.js";

/** @import { Overlay } from "../../../protocol/js/board/internals.js" */
/** @import { Mark, Rules, State } from "../../../protocol/js/types.js" */

const MARK_PICTURE_PIXELS = 96;
const PREVIEW_BOARD_PIXELS = 104;
const GAME_BOARD_PIXELS = 360;
/** A stronger grid than a room's, so that it shows on a projector. It suits both colour schemes. */
const GRID_COLOUR = "#8a857899";

/** Incremented when the palette changes, so that every picture is repainted. */
let paletteVersion = 0;
const palette = watchPalette(document.body, () => {
  paletteVersion++;
  redraw();
});

/** @typedef {(canvas: HTMLCanvasElement, width: number) => void} Paint `width` is 0 until the picture is laid out. */

/** An element with a canvas that is repainted only when `subject.key` or the element's width changes. */
class Picture extends HTMLElement {
  #canvas = document.createElement("canvas");
  #key = "";
  #width = 0;
  /** @type {Paint} */
  #paint = () => {};
  #observer = new ResizeObserver(([{ contentRect }]) => {
    this.#width = Math.round(contentRect.width);
    this.#paint(this.#canvas, this.#width);
  });

  connectedCallback() {
    this.#observer.observe(this);
  }

  disconnectedCallback() {
    this.#observer.disconnect();
  }

  /** @param {{key: string, paint: Paint}} subject */
  set subject({ key, paint }) {
    if (key === this.#key) return;
    this.#key = key;
    this.#paint = paint;
    paint(this.#canvas, this.#width);
    this.replaceChildren(this.#canvas);
  }
}
customElements.define("small-picture", Picture);

/**
 * @param {string} classes
 * @param {unknown[]} parts The picture's inputs. It is repainted when they change.
 * @param {Paint} paint
 */
function cachedCanvasView(classes, parts, paint) {
  const subject = { key: JSON.stringify([paletteVersion, ...parts]), paint };
  return html`<small-picture
    class=${classes}
    aria-hidden="true"
    .subject=${subject}
  ></small-picture>`;
}

/**
 * Renders a small picture of a side's mark, such as an X or a black stone.
 * @param {Rules} rules
 * @param {number | null | undefined} side Null or undefined until a swap2 opening has assigned the sides.
 */
export const markPicture = (rules, side) =>
  cachedCanvasView(side ? "mark" : "mark undecided", [styleOf(rules), side], (canvas) => {
    canvas.width = canvas.height = MARK_PICTURE_PIXELS;
    if (!side) return;
    const sprite = drawSprite(styleOf(rules), palette(), side, MARK_PICTURE_PIXELS);
    canvas.getContext("2d")?.drawImage(sprite, 0, 0);
  });

/**
 * @param {HTMLCanvasElement} canvas
 * @param {{rules: Rules, moves: Mark[], pixels: number}} board
 * @param {Overlay} overlay
 */
function paintBoard(canvas, { rules, moves, pixels }, overlay) {
  const camera = new Camera(rules);
  const marks = new Marks();
  camera.resize(pixels, pixels);
  camera.zoom(0);
  marks.sync(moves, moves.length);
  const painter = new Painter(canvas, {
    rules,
    camera,
    marks,
    palette: { ...palette(), grid: GRID_COLOUR },
  });
  painter.paint([pixels, pixels], overlay);
}

/**
 * @param {Rules} rules
 * @param {Mark[]} moves
 * @param {Overlay} overlay
 */
export const samplePicture = (rules, moves, overlay) =>
  cachedCanvasView("preview", [rules, moves, overlay], (canvas) =>
    paintBoard(canvas, { rules, moves, pixels: PREVIEW_BOARD_PIXELS }, overlay),
  );

/** The position from which games under these rules start. @param {Rules} rules */
export const startPicture = (rules) =>
  samplePicture(rules, marksInTurn(rules, rules.start ?? []), {});

/**
 * A game's current position, with its last mark or winning line highlighted.
 * @param {Rules} rules
 * @param {State | null | undefined} state Without a state, the board is empty.
 */
export function gamePicture(rules, state) {
  const moves = state?.moves ?? [];
  const line = state?.status.state === "won" ? state.status.line : null;
  // Paint at the size shown, because scaling a canvas makes its grid lines faint and uneven.
  return cachedCanvasView(
    "position",
    [rules, moves.length, moves.at(-1), line],
    (canvas, width) => {
      const pixels = width || GAME_BOARD_PIXELS;
      paintBoard(canvas, { rules, moves, pixels }, { line, showsLast: !line });
    },
  );
}

/** @param {string} text */
export const qrPicture = (text) =>
  cachedCanvasView("qr", [text], (canvas) =>
    generate(text).toCanvas(canvas, { on: [0, 0, 0], off: [255, 255, 255], pad: 4 }),
  );
