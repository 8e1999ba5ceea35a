// Turns pointer, wheel and key input into gestures. Uses neither the DOM nor a clock, so any input
// sequence can be tested. Points are in CSS pixels, and times in milliseconds.

/** @typedef {{ x: number, y: number, at: number, isTouch: boolean }} Press */

/**
 * `isRepeat` is true for the second and later presses of a double tap or a held key.
 * @typedef {({ type: "tap", isRepeat: boolean } & Press)
 *   | { type: "enter", isRepeat: boolean }
 *   | { type: "hover", point: [number, number] | null }
 *   | { type: "pan", dx: number, dy: number }
 *   | { type: "zoom", factor: number, x?: number, y?: number }
 *   | { type: "step", rows: number, cols: number }
 *   | { type: "find", whose: "anyone" | "mine" }
 *   | { type: "escape" }} Gesture
 */

/** How far a pointer may move, in pixels, and still count as a tap. */
const TAP_TOLERANCE = 10;
/** The longest gap between the two presses of a double tap or double click. */
export const REPEAT_MS = 400;
const MAX_DOUBLE_PRESS_PIXELS = { touch: 30, mouse: 8 };
const ZOOM_FACTOR_PER_KEY_PRESS = 1.6;

/** @type {Record<string, [number, number]>} */
const ARROW_STEPS = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] };
/** @type {Record<string, Gesture>} */
export const KEY_GESTURES = {
  "+": { type: "zoom", factor: ZOOM_FACTOR_PER_KEY_PRESS },
  "=": { type: "zoom", factor: ZOOM_FACTOR_PER_KEY_PRESS },
  "-": { type: "zoom", factor: 1 / ZOOM_FACTOR_PER_KEY_PRESS },
  l: { type: "find", whose: "anyone" },
  m: { type: "find", whose: "mine" },
  escape: { type: "escape" },
};

/** @type {(a: { x: number, y: number }, b: { x: number, y: number }) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * Whether `press` is close enough to `earlier`, in time and position, to form a double press.
 * @param {Press | null} earlier
 * @param {Press} press
 */
export function isRepeatOf(earlier, press) {
  const maxDistance = press.isTouch ? MAX_DOUBLE_PRESS_PIXELS.touch : MAX_DOUBLE_PRESS_PIXELS.mouse;
  return (
    earlier !== null && press.at - earlier.at < REPEAT_MS && distance(earlier, press) <= maxDistance
  );
}

export class Recogniser {
  /** @type {Map<number, Press>} The latest position of each pointer that is down, by pointer id. */
  #pointers = new Map();
  /** @type {Press | null} The current press, while it is the only pointer and has barely moved. */
  #possibleTap = null;
  /** @type {Press | null} The last tap, with the time of its release. */
  #lastTap = null;
  #lastEnterAt = -Infinity;

  /** Whether any pointer is down. */
  get isHeld() {
    return this.#pointers.size > 0;
  }

  /**
   * Records that a finger or mouse button was pressed.
   * @param {number} id The pointer's id.
   * @param {Press} press
   */
  down(id, press) {
    this.#possibleTap = this.isHeld ? null : press;
    this.#pointers.set(id, press);
  }

  /** Records that a finger is down somewhere else on the page, so that the current press is no tap. */
  pressedElsewhere() {
    this.#possibleTap = null;
  }

  /** Forgets a pointer whose press was interrupted. @param {number} id */
  cancel(id) {
    if (this.#pointers.delete(id)) this.#possibleTap = null;
    return [];
  }

  /**
   * @param {number} id
   * @param {Press} now
   * @returns {Gesture[]}
   */
  move(id, now) {
    const before = this.#pointers.get(id);
    if (!before) return [{ type: "hover", point: now.isTouch ? null : [now.x, now.y] }];
    if (this.#possibleTap && distance(this.#possibleTap, now) <= TAP_TOLERANCE) return [];
    this.#possibleTap = null;
    this.#pointers.set(id, now);
    const count = this.#pointers.size;
    /** @type {Gesture} */
    const pan = { type: "pan", dx: (now.x - before.x) / count, dy: (now.y - before.y) / count };
    const other = [...this.#pointers.values()].find((press) => press !== now);
    if (!other) return [pan];
    const factor = (distance(now, other) || 1) / (distance(before, other) || 1);
    return [pan, { type: "zoom", factor, x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 }];
  }

  /**
   * Handles a pointer's release. A tap uses the position of the press, because a finger shifts as it lifts.
   * @param {number} id
   * @param {Press} release
   * @returns {Gesture[]}
   */
  up(id, release) {
    if (!this.#pointers.delete(id)) return [];
    const press = this.#possibleTap;
    this.#possibleTap = null;
    if (!press || distance(press, release) > TAP_TOLERANCE) return [];
    const isRepeat = isRepeatOf(this.#lastTap, press);
    this.#lastTap = { ...press, at: release.at };
    return [{ type: "tap", ...press, isRepeat }];
  }

  /**
   * @param {{ x: number, y: number, pixels: number }} scroll
   * @returns {Gesture[]}
   */
  wheel({ x, y, pixels }) {
    this.#possibleTap = null;
    return [{ type: "zoom", factor: Math.exp(-Math.max(-1, Math.min(pixels / 500, 1))), x, y }];
  }

  /**
   * @param {Pick<KeyboardEvent, "key" | "timeStamp" | "shiftKey" | "repeat">} event
   * @returns {Gesture[]} Empty for a key that the board does not use.
   */
  key({ key, timeStamp, shiftKey, repeat }) {
    const name = key.toLowerCase();
    const isEnter = name === "enter" || name === " ";
    const isRepeat = repeat || timeStamp - this.#lastEnterAt < REPEAT_MS;
    this.#lastEnterAt = isEnter ? timeStamp : -Infinity;
    if (isEnter) return [{ type: "enter", isRepeat }];
    const stride = shiftKey ? 10 : 1;
    const arrow = ARROW_STEPS[name];
    if (arrow) return [{ type: "step", rows: arrow[0] * stride, cols: arrow[1] * stride }];
    return name in KEY_GESTURES ? [KEY_GESTURES[name]] : [];
  }
}
