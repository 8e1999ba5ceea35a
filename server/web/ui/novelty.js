// A press on something that has only just appeared was meant for what it replaced.

import { REPEAT_MS } from "../../../protocol/js/board/internals.js";
import { redraw } from "./redraw.js";

/**
 * Gives a function to call on every redraw, with a key for what is in some place on the screen. It
 * says whether that is too new to be pressed on purpose.
 * @returns {(key: string) => boolean}
 */
export function novelty() {
  /** @type {{key: string, isNew: boolean} | undefined} */
  let shown;
  return (key) => {
    if (shown?.key === key) return shown.isNew;
    const entry = { key, isNew: true };
    shown = entry;
    setTimeout(() => {
      entry.isNew = false;
      redraw();
    }, REPEAT_MS);
    return true;
  };
}
