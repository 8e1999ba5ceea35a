// Guards against a click that was meant for content that has just been replaced.

import { REPEAT_MS } from "../../../protocol/js/board/internals.js";
import { redraw } from "./redraw.js";

/**
 * Returns a function to call on every redraw with a key that identifies the content. The function
 * returns true for `REPEAT_MS` after the key changes, during which clicks should be ignored.
 * @returns {(key: string) => boolean}
 */
export function clickGuard() {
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
