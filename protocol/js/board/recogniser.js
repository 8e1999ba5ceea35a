// Turns pointers, the wheel and keys into gestures. It touches neither the page nor a clock, so any
// sequence of input can be tested. Points are CSS pixels, and times are milliseconds.

/** @typedef {{ x: number, y: number, at: number, isTouch: boolean }} Press */

/**
 * @typedef {({ type: "down" | "move" | "up" | "cancel", id: number } & Press)
 *   | { type: "leave" }
 *   | { type: "wheel", x: number, y: number, pixels: number }
 *   | { type: "key", key: string, at: number, isShifted: boolean, isHeld: boolean }} Input
 */

/**
 * `isRepeat` marks the second and later presses of a burst: a double tap, or a key held down.
 * @typedef {({ type: "tap", isRepeat: boolean } & Press)
 *   | { type: "enter", isRepeat: boolean }
 *   | { type: "hover", point: [number, number] | null }
 *   | { type: "pan", dx: number, dy: number }
 *   | { type: "zoom", factor: number, x?: number, y?: number }
 *   | { type: "step", rows: number, cols: number }
 *   | { type: "find", whose: "anyone" | "mine" }
 *   | { type: "escape" }} Gesture
 */

/** How far a press may wander and still be a tap. */
const SLOP = 10;
export const REPEAT_MS = 400;
const REPEAT_REACH = { touch: 30, mouse: 8 };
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
 * Whether `press` comes so soon after `earlier`, and so near it, that the two are one intention.
 * @param {Press | null} earlier
 * @param {Press} press
 */
export function repeats(earlier, press) {
  const reach = press.isTouch ? REPEAT_REACH.touch : REPEAT_REACH.mouse;
  return earlier !== null && press.at - earlier.at < REPEAT_MS && distance(earlier, press) <= reach;
}

export class Recogniser {
  /** @type {Map<number, Press>} Where each pointer that is down was last seen. */
  #pointers = new Map();
  /** @type {Press | null} The press that is still a tap: alone so far, and hardly moved. */
  #candidate = null;
  /** @type {Press | null} Timed from when it lifted. */
  #lastTap = null;
  #lastEnterAt = -Infinity;

  /** Whether anything is pressing on the board. */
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
        this.#candidate = this.isHeld ? null : input;
        this.#pointers.set(input.id, input);
        return [];
      case "move":
        return this.#move(input);
      case "up":
        return this.#lift(input);
      case "cancel":
        if (this.#pointers.delete(input.id)) this.#candidate = null;
        return [];
      case "leave":
        return [{ type: "hover", point: null }];
      case "wheel": {
        const { x, y, pixels } = input;
        this.#candidate = null;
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
    if (this.#candidate && distance(this.#candidate, now) <= SLOP) return [];
    this.#candidate = null;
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
   * A finger rolls as it lifts, so a tap is where it came down.
   * @param {Press & { id: number }} lift
   * @returns {Gesture[]}
   */
  #lift(lift) {
    if (!this.#pointers.delete(lift.id)) return [];
    const press = this.#candidate;
    this.#candidate = null;
    if (!press || distance(press, lift) > SLOP) return [];
    const { x, y, at, isTouch } = press;
    const isRepeat = repeats(this.#lastTap, press);
    this.#lastTap = { x, y, at: lift.at, isTouch };
    return [{ type: "tap", x, y, at, isTouch, isRepeat }];
  }

  /**
   * @param {Extract<Input, { type: "key" }>} input
   * @returns {Gesture[]} Nothing for a key that is not the board's.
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
