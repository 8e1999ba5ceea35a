// Turns pointer, wheel and key input into gestures. Uses neither the DOM nor a clock, so any input
// sequence can be tested. Points are in CSS pixels, and times in milliseconds.

/** @typedef {{ x: number, y: number, at: number, isTouch: boolean }} Press */

/**
 * @typedef {({ type: "down" | "move" | "up" | "cancel", id: number } & Press)
 *   | { type: "leave" }
 *   | { type: "wheel", x: number, y: number, pixels: number }
 *   | { type: "key", key: string, at: number, isShifted: boolean, isHeld: boolean }} Input
 */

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
export const REPEAT_MS = 400;
const REPEAT_DISTANCE = { touch: 30, mouse: 8 };
export const ZOOM_STEP = 1.6;

/** @type {Record<string, [number, number]>} */
const ARROWS = { arrowup: [-1, 0], arrowdown: [1, 0], arrowleft: [0, -1], arrowright: [0, 1] };
/** @type {Record<string, Gesture>} */
const COMMANDS = {
  "+": { type: "zoom", factor: ZOOM_STEP },
  "=": { type: "zoom", factor: ZOOM_STEP },
  "-": { type: "zoom", factor: 1 / ZOOM_STEP },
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
  const maxDistance = press.isTouch ? REPEAT_DISTANCE.touch : REPEAT_DISTANCE.mouse;
  return (
    earlier !== null && press.at - earlier.at < REPEAT_MS && distance(earlier, press) <= maxDistance
  );
}

export class Recogniser {
  /** @type {Map<number, Press>} Where each pointer that is down was last seen. */
  #pointers = new Map();
  /** @type {Press | null} The press that may become a tap: the only pointer, hardly moved. */
  #possibleTap = null;
  /** @type {Press | null} The last tap, with the time of its release. */
  #lastTap = null;
  #lastEnterAt = -Infinity;

  /** Whether any pointer is down. */
  get isHeld() {
    return this.#pointers.size > 0;
  }

  /**
   * @param {Input} input
   * @returns {Gesture[]}
   */
  feed(input) {
    switch (input.type) {
      case "down":
        this.#possibleTap = this.isHeld ? null : input;
        this.#pointers.set(input.id, input);
        return [];
      case "move":
        return this.#move(input);
      case "up":
        return this.#release(input);
      case "cancel":
        if (this.#pointers.delete(input.id)) this.#possibleTap = null;
        return [];
      case "leave":
        return [{ type: "hover", point: null }];
      case "wheel": {
        const { x, y, pixels } = input;
        this.#possibleTap = null;
        return [{ type: "zoom", factor: Math.exp(-Math.max(-1, Math.min(pixels / 500, 1))), x, y }];
      }
      case "key":
        return this.#key(input);
    }
  }

  /**
   * @param {Press & { id: number }} now
   * @returns {Gesture[]}
   */
  #move(now) {
    const before = this.#pointers.get(now.id);
    if (!before) return [{ type: "hover", point: now.isTouch ? null : [now.x, now.y] }];
    if (this.#possibleTap && distance(this.#possibleTap, now) <= TAP_TOLERANCE) return [];
    this.#possibleTap = null;
    this.#pointers.set(now.id, now);
    const count = this.#pointers.size;
    /** @type {Gesture} */
    const pan = { type: "pan", dx: (now.x - before.x) / count, dy: (now.y - before.y) / count };
    const other = [...this.#pointers].find(([id]) => id !== now.id)?.[1];
    if (!other) return [pan];
    const factor = (distance(now, other) || 1) / (distance(before, other) || 1);
    return [pan, { type: "zoom", factor, x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 }];
  }

  /**
   * A tap is placed where the pointer went down, because a finger rolls as it lifts.
   * @param {Press & { id: number }} release
   * @returns {Gesture[]}
   */
  #release(release) {
    if (!this.#pointers.delete(release.id)) return [];
    const press = this.#possibleTap;
    this.#possibleTap = null;
    if (!press || distance(press, release) > TAP_TOLERANCE) return [];
    const { x, y, at, isTouch } = press;
    const isRepeat = isRepeatOf(this.#lastTap, press);
    this.#lastTap = { x, y, at: release.at, isTouch };
    return [{ type: "tap", x, y, at, isTouch, isRepeat }];
  }

  /**
   * @param {Extract<Input, { type: "key" }>} input
   * @returns {Gesture[]} Empty for a key that the board does not use.
   */
  #key({ key, at, isShifted, isHeld }) {
    const name = key.toLowerCase();
    const isEnter = name === "enter" || name === " ";
    const isRepeat = isHeld || at - this.#lastEnterAt < REPEAT_MS;
    this.#lastEnterAt = isEnter ? at : -Infinity;
    if (isEnter) return [{ type: "enter", isRepeat }];
    const stride = isShifted ? 10 : 1;
    const arrow = ARROWS[name];
    if (arrow) return [{ type: "step", rows: arrow[0] * stride, cols: arrow[1] * stride }];
    return name in COMMANDS ? [COMMANDS[name]] : [];
  }
}
