// The board as a control: it shows a scene, and reports the cell that its user means to play.
// It knows how marks fall, to show where one would land, and no other rule.

import { Camera, SMALL_CELL } from "./camera.js";
import { gutterFor } from "./coordinates.js";
import { sideOfMark } from "./game.js";
import { listen } from "./input.js";
import { Intent } from "./intent.js";
import { Marks } from "./marks.js";
import { Painter } from "./painter.js";
import { Recogniser } from "./recogniser.js";

/** @import { Cell, Mark, Rules } from "../types.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Gesture } from "./recogniser.js" */

/**
 * @typedef {object} Scene
 * @property {Mark[]} moves
 * @property {number} count How many of `moves` to show.
 * @property {Cell[] | null} line
 * @property {number} doomed How many of the latest marks may be taken back.
 * @property {Cell[]} pending Marks that are sent, and not yet answered.
 * @property {number | null} seat The viewer's.
 * @property {Cell[]} banned
 * @property {boolean} isPlayable
 * @property {boolean} isNumbered
 * @property {boolean} confirms Whether every move takes a second press.
 */

/**
 * @typedef {object} Owner
 * @property {(cell: Cell) => boolean} admits Whether a cell can be played. If not, it says why.
 * @property {(cell: Cell) => void} play
 * @property {(cell: Cell) => void} describe Called when the keyboard reaches a cell.
 * @property {() => void} aimed Called when `aim` or `queried` may have changed.
 * @property {AbortSignal} signal Ends the view.
 */

/** A touch on a smaller cell than this may have been meant for its neighbour. */
const FINGERTIP = 40;
/** A press this soon after the view has moved by itself was aimed at what was there before. */
const REACTION_MS = 350;
/** The least that an arrow key moves the cursor, in pixels, when the view is far out. */
const FAR_STRIDE = 12;
const [FALL_MS, APPEAR_MS] = [260, 100];

export class View {
  marks = new Marks();
  #recogniser = new Recogniser();
  #intent = new Intent();
  /** @type {Scene | null} */
  #scene = null;
  /** @type {[number, number] | null} The canvas's, once it is laid out. */
  #size = null;
  /** @type {Cell | null} */
  #hovered = null;
  /** @type {Cell | null} A finger cannot hover, so its last touch stands in until the next mark. */
  #touched = null;
  /** @type {Cell | null} A new mark that the view will turn to once nothing holds it still. */
  #unseen = null;
  #showsCursor = false;
  #shiftedAt = -Infinity;
  #arrivedAt = -Infinity;
  #frame = 0;
  /** @type {Cell} */
  #cursor;
  #canvas;
  #rules;
  #owner;
  #camera;
  #painter;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Rules} rules
   * @param {Palette} palette
   * @param {Owner} owner
   */
  constructor(canvas, rules, palette, owner) {
    const [camera, { signal }] = [new Camera(rules), owner];
    this.#canvas = canvas;
    this.#rules = rules;
    this.#owner = owner;
    this.#camera = camera;
    this.#painter = new Painter(canvas, { rules, camera, marks: this.marks, palette });
    this.#cursor = camera.clamp([Math.floor(camera.row), Math.floor(camera.col)]);

    const handle = (/** @type {Gesture[]} */ gestures) => this.handle(gestures);
    listen(canvas, this.#recogniser, { takesWheel: camera.roams, handle, signal });
    canvas.addEventListener("blur", () => handle([{ type: "escape" }]), { signal });
    // A touch that stops a page from scrolling lands wherever the board has got to.
    const { host } = /** @type {ShadowRoot} */ (canvas.getRootNode());
    const noteScroll = (/** @type {Event} */ { target }) => {
      if (target instanceof Node && target.contains(host)) this.#shiftedAt = performance.now();
    };
    document.addEventListener("scroll", noteScroll, { capture: true, signal });
    const observer = new ResizeObserver(() => this.#resize());
    observer.observe(canvas);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      cancelAnimationFrame(this.#frame);
    });
  }

  get roams() {
    return this.#camera.roams;
  }

  /** The cell that waits for a second press. */
  get aim() {
    return this.#located(this.#intent.aim);
  }

  /** The banned cell that the mouse, the keyboard or a finger is on. */
  get queried() {
    const cell = this.#hovered ?? (this.#showsCursor ? this.#cursor : this.#touched);
    return this.#located(cell && this.#isBanned(cell) ? cell : null);
  }

  /** @param {Cell} cell */
  #isBanned([row, col]) {
    return Boolean(this.#scene?.banned.some((cell) => cell[0] === row && cell[1] === col));
  }

  /**
   * A cell, and whether it is in the upper half of the view.
   * @param {Cell | null} cell
   */
  #located(cell) {
    return cell && { cell, isHigh: this.#camera.y(cell[0] + 0.5) < this.#camera.height / 2 };
  }

  /** @param {Palette} palette */
  recolour(palette) {
    const subject = { rules: this.#rules, camera: this.#camera, marks: this.marks, palette };
    this.#painter = new Painter(this.#canvas, subject);
    this.#redraw();
  }

  /** @param {Scene} scene */
  show(scene) {
    const [before, lastBefore] = [this.#scene, this.marks.last];
    this.#scene = scene;
    this.marks.sync(scene.moves, scene.count);
    const { last } = this.marks;
    const isLastNew = last?.join() !== lastBefore?.join();
    if (isLastNew) this.#touched = null;
    if (last && !before) {
      this.#cursor = [last[1], last[2]];
    } else if (last && before && isLastNew) {
      const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
      if (scene.count === before.count + 1 && !isStill) this.#arrivedAt = performance.now();
      // Under free turns, a view that followed the play would never hold still.
      const follows = this.#rules.turns === "strict" || scene.count < scene.moves.length;
      if (follows) this.#unseen = [last[1], last[2]];
    }
    const { aim } = this.#intent;
    if (aim && (!scene.isPlayable || this.marks.at(aim))) this.#intent.drop();
    this.#follow();
    this.#redraw();
  }

  /** @param {Gesture[]} gestures */
  handle(gestures) {
    const [aimBefore, queriedBefore] = [this.#intent.aim, this.queried?.cell.join()];
    for (const gesture of gestures) this.#obey(gesture);
    if (this.#intent.aim !== aimBefore || this.queried?.cell.join() !== queriedBefore)
      this.#owner.aimed();
    this.#follow();
    this.#redraw();
  }

  /** @param {Gesture} gesture */
  #obey(gesture) {
    const camera = this.#camera;
    switch (gesture.type) {
      case "tap": {
        const cell = camera.cellAt(gesture.x, gesture.y);
        this.#showsCursor = false;
        this.#touched = gesture.isTouch ? cell : null;
        if (!cell) return this.#intent.drop();
        const isCramped = gesture.isTouch && camera.scale < FINGERTIP;
        const hasShifted = gesture.at - this.#shiftedAt < REACTION_MS;
        const invitesZoom = camera.roams && (isCramped || camera.scale < SMALL_CELL);
        this.#cursor = cell;
        return this.#choose(cell, {
          isRepeat: gesture.isRepeat,
          isCramped,
          hasShifted,
          invitesZoom,
        });
      }
      case "enter":
        // Focus can come unasked, and the view can turn away, so only a cursor in sight plays.
        if (!this.#showsCursor || camera.reveal(this.#cursor)) return this.#point(this.#cursor);
        return gesture.isRepeat ? undefined : this.#choose(this.#cursor);
      case "step": {
        const stride = camera.isFarOut ? Math.ceil(FAR_STRIDE / camera.scale) : 1;
        const [row, col] = this.#cursor;
        return this.#point([row + gesture.rows * stride, col + gesture.cols * stride]);
      }
      case "find":
        return this.#find(gesture.whose);
      case "hover":
        this.#hovered = gesture.point && camera.cellAt(...gesture.point);
        return;
      case "pan":
        this.#hovered = this.#unseen = null;
        return camera.pan(gesture.dx, gesture.dy);
      case "zoom":
        this.#hovered = null;
        return camera.zoom(gesture.factor, gesture.x, gesture.y);
      case "escape":
        [this.#showsCursor, this.#touched] = [false, null];
        return this.#intent.drop();
    }
  }

  /**
   * @param {Cell} pressed
   * @param {{isRepeat?: boolean, isCramped?: boolean, hasShifted?: boolean, invitesZoom?: boolean}} how
   */
  #choose(pressed, { isRepeat = false, isCramped = false, ...doubts } = {}) {
    const [cell, { isFarOut }] = [this.#landing(pressed), this.#camera];
    const isDoubtful = isCramped || Boolean(this.#scene?.confirms);
    const verdict = this.#intent.judge({ cell, isRepeat, isFarOut, isDoubtful, ...doubts });
    if (verdict === "nothing") return;
    if (verdict === "zoom") return this.#camera.centre(pressed);
    if (!this.#owner.admits(cell)) return this.#intent.drop();
    if (verdict !== "play") return;
    this.#unseen = null;
    this.#owner.play(cell);
  }

  /** @param {Cell} cell Where the keyboard's cursor goes. */
  #point(cell) {
    this.#cursor = this.#camera.clamp(cell);
    [this.#showsCursor, this.#hovered, this.#unseen] = [true, null, null];
    this.#intent.drop();
    this.#camera.reveal(this.#cursor);
    this.#owner.describe(this.#cursor);
  }

  /** @param {"anyone" | "mine"} whose */
  #find(whose) {
    const isWanted = (/** @type {Mark} */ [seat]) => whose !== "mine" || seat === this.#scene?.seat;
    const mark = this.marks.placed.findLast(isWanted);
    if (!mark) return;
    this.#camera.centre([mark[1], mark[2]]);
    this.#point([mark[1], mark[2]]);
  }

  #follow() {
    if (!this.#unseen || !this.#size || this.#recogniser.isHeld || this.#intent.aim) return;
    const hasShifted = this.#camera.reveal(this.#unseen);
    if (hasShifted) [this.#shiftedAt, this.#hovered] = [performance.now(), null];
    this.#unseen = null;
  }

  /**
   * @param {Cell} cell
   * @returns {Cell}
   */
  #landing([row, col]) {
    if (!this.#rules.gravity) return [row, col];
    const falling = this.#scene?.pending.filter((cell) => cell[1] === col && !this.marks.at(cell));
    const height = this.marks.inColumn(col) + (falling?.length ?? 0);
    return [Math.max(0, this.#rules.rows - 1 - height), col];
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#canvas;
    if (!clientWidth || !clientHeight) return;
    this.#camera.resize(clientWidth, clientHeight, gutterFor(this.#rules));
    if (this.#size) this.#shiftedAt = performance.now();
    else this.#camera.centre(this.#cursor);
    this.#size = [clientWidth, clientHeight];
    this.#paint();
  }

  #redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  }

  #paint() {
    if (!this.#scene || !this.#size) return;
    const { line, pending, seat, count, isPlayable } = this.#scene;
    const { aim } = this.#intent;
    const cursor = this.#showsCursor ? this.#cursor : this.queried?.cell;
    const pointed = isPlayable && !aim && !this.queried && (this.#hovered ?? cursor);
    const ghosts = [...pending, ...(aim ? [aim] : [])]
      .map((cell) => ({ cell, opacity: 0.6 }))
      .concat(pointed ? [{ cell: this.#landing(pointed), opacity: 0.28 }] : [])
      .filter(({ cell }) => !this.marks.at(cell))
      .map((ghost, ahead) => ({
        ...ghost,
        side: sideOfMark(this.#rules, seat ?? 1, count + ahead),
      }));
    const duration = this.#rules.gravity ? FALL_MS : APPEAR_MS;
    const arrival = Math.min(1, (performance.now() - this.#arrivedAt) / duration);
    const showsLast = !line || arrival < 1;
    this.#painter.paint(this.#size, { ...this.#scene, showsLast, arrival, ghosts, cursor, aim });
    this.#canvas.classList.toggle("zoomed", !this.#camera.isWhole);
    this.#canvas.classList.toggle("playable", isPlayable);
    if (arrival < 1) this.#redraw();
  }
}
