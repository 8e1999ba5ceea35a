// Keeps a screen that changes by itself from changing what a finger is about to press.

import { REPEAT_MS } from "../../../protocol/js/board/recogniser.js";

const CONTROLS = "main :is(a, button, label, input)";
/** A control that moves less than this is still under the finger. */
const MAX_SHIFT_PX = 12;

/**
 * Creates a guard that makes a control ignore the pointer for a moment after a redraw has added or moved it.
 * Call `beforeRender` and `afterRender` around each redraw.
 */
export function shiftGuard() {
  /** @type {Map<Element, number>} Each control's distance from the top of the window. */
  let tops = new Map();
  /** @type {WeakMap<Element, ReturnType<typeof setTimeout>>} */
  const timers = new WeakMap();
  const measure = () =>
    new Map(
      [...document.querySelectorAll(CONTROLS)].map((at) => [at, at.getBoundingClientRect().top]),
    );

  return {
    beforeRender: () => void (tops = measure()),
    afterRender() {
      const now = measure();
      // If every control is new, the screen has just opened, and `once.js` guards against a double press.
      if (![...now.keys()].some((control) => tops.has(control))) return;
      for (const [control, top] of now) {
        if (Math.abs(top - (tops.get(control) ?? Infinity)) < MAX_SHIFT_PX) continue;
        control.toggleAttribute("data-shifted", true);
        clearTimeout(timers.get(control));
        timers.set(
          control,
          setTimeout(() => control.removeAttribute("data-shifted"), REPEAT_MS),
        );
      }
    },
  };
}

/**
 * Creates a function that picks up to `limit` rows to show. A row keeps its place from one call to the
 * next, and a new row takes the place of one that has gone, so that the others need not move.
 * @returns {<Row extends {key: unknown}>(rows: Row[], limit: number) => Row[]}
 */
export function steadyRows() {
  /** @type {unknown[]} */
  let shownKeys = [];
  return (rows, limit) => {
    const added = rows.filter(({ key }) => !shownKeys.includes(key));
    const kept = shownKeys.flatMap(
      (key) => rows.find((row) => row.key === key) ?? added.shift() ?? [],
    );
    const shown = [...kept, ...added].slice(0, limit);
    shownKeys = shown.map(({ key }) => key);
    return shown;
  };
}
